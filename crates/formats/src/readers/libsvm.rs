//! LIBSVM's and SVMlight's format: a label, then `index:value` for each feature that is not zero.
//!
//! Index 1 is column `x1`, and the label is a last column named `class`.

use super::cells::{Cells, Grammar, Syntax};
use steelyard_data::SparseMatrix;

use crate::columns::cell::Cell;
use crate::columns::layout::{Field, Kind, Layout, MAX_COLUMNS};
use crate::error::{Result, quoted};
use crate::memory::Budget;
use crate::text::blocks::{Block, Blocks, Position, records};
use crate::text::dialect::Dialect;
use crate::text::number::Notation;
use crate::text::stream::Text;
use crate::{Format, ReadOptions};

/// What a column takes before any cell is read: its name in several lists and indexes.
const COLUMN_BYTES: f64 = 500.0;

fn without_comment(line: &str) -> &str {
    line.split('#').next().unwrap_or(line).trim()
}

pub(crate) fn is_row(line: &str) -> bool {
    !without_comment(line).is_empty()
}

/// A row's label, which new rows may lack, and its pairs.
fn parts(line: &str) -> (&str, impl Iterator<Item = Result<(u64, &str), String>>) {
    let mut words = without_comment(line).split_ascii_whitespace().peekable();
    let label = words.next_if(|word| !word.contains(':')).unwrap_or("");
    let pair = |word| {
        let (index, value) = str::split_once(word, ':').filter(|(_, value)| !value.is_empty())?;
        Some((index.parse().ok()?, value))
    };
    // A query's number, for ranking, is no feature.
    let pairs = words.filter(|word| !word.starts_with("qid:")).map(move |word| {
        pair(word).ok_or_else(|| {
            format!("{} is not of the form index:value, as 3:0.5 is; mend it", quoted(word))
        })
    });
    (label, pairs)
}

/// Whether the first row that has more than a label has this form.
pub(crate) fn recognise(head: &str) -> bool {
    let mut rows = head.split(['\n', '\r']).filter(|line| is_row(line));
    let is_number = |text| Notation::POINT.parse(text).is_some();
    let telling = rows.find(|line| !is_number(without_comment(line)));
    telling.is_some_and(|line| {
        let (label, pairs) = parts(line);
        let mut pairs = pairs.peekable();
        !label.contains([',', ';'])
            && pairs.peek().is_some()
            && pairs.all(|pair| pair.is_ok_and(|(_, value)| value.parse::<f64>().is_ok()))
    })
}

/// The rows and indices that a file holds.
#[derive(Default)]
struct Extent {
    rows: usize,
    entries: usize,
    last_index: u64,
    has_zero: bool,
}

impl Extent {
    fn of(block: &Block, text: &Text) -> Result<Self> {
        let mut extent = Self::default();
        let all = records(block.text(&text.source)?, block.start, Dialect::LINES);
        for record in all.filter(|record| is_row(record.text)) {
            let place = || text.source.place().line(record.start.line);
            let (label, pairs) = parts(record.text);
            if label.contains(',') {
                return Err(place().invalid("the row has several labels; give each row one"));
            }
            for pair in pairs {
                let (index, _) = pair.map_err(|problem| place().invalid(problem))?;
                if index >= MAX_COLUMNS as u64 {
                    return Err(place().too_large(format!(
                        "the index {index} asks for that many columns, and a table must have fewer than {MAX_COLUMNS}; number the features from 1 without gaps, or select fewer"
                    )));
                }
                extent.last_index = extent.last_index.max(index);
                extent.has_zero |= index == 0;
                extent.entries += 1;
            }
            extent.rows += 1;
        }
        Ok(extent)
    }
}

/// Reads the file once for its highest index. Any `expected` columns beyond that are all zeros.
pub(crate) fn layout(
    text: &Text,
    options: &ReadOptions,
    expected: &[&str],
) -> Result<(Layout, Syntax)> {
    let mut all = Extent::default();
    Blocks::new(text, Position::START, Dialect::LINES)?.parse_all(
        |block| Extent::of(block, text),
        |part| {
            all.rows += part.rows;
            all.entries += part.entries;
            all.last_index = all.last_index.max(part.last_index);
            all.has_zero |= part.has_zero;
            Ok(())
        },
    )?;
    let index_of = |name: &&str| name.strip_prefix('x')?.parse().ok().filter(|&i| i < MAX_COLUMNS);
    let indices: Option<Vec<usize>> = expected.iter().map(index_of).collect();
    let wants_zero = indices.iter().flatten().any(|&index| index == 0);
    if all.has_zero && !wants_zero && indices.as_ref().is_some_and(|wanted| !wanted.is_empty()) {
        return Err(text.source.place().ambiguous(
            "its indices start at 0, but the model's features are numbered from 1; write it with indices from 1 (zero_based=False in scikit-learn)",
        ));
    }
    let first = usize::from(!(all.has_zero || wants_zero));
    let wanted = match &indices {
        Some(indices) => indices.iter().copied().max().unwrap_or(0),
        None => expected.len() + first - 1,
    };
    let last = wanted.max(all.last_index as usize);
    let is_sparse = options.keep_sparse && SparseMatrix::suits(all.rows, last, all.entries);
    let budget = Budget { file: text.source.name(), limit: options.max_memory };
    budget.check(last as f64 * COLUMN_BYTES, || format!("naming its {last} features"))?;
    if expected.is_empty() && !is_sparse {
        budget.check(all.rows as f64 * last as f64 * size_of::<f64>() as f64, || {
            format!("filling in the zeros of its {} rows of {last} features", all.rows)
        })?;
    }
    // A model with names of its own can only be matched by position.
    let field = |name: String, kind| Field { named: indices.is_some(), ..Field::named(name, kind) };
    let mut fields: Vec<_> =
        (first..=last).map(|i| field(format!("x{i}"), Kind::Numeric)).collect();
    fields.push(field("class".to_owned(), Kind::SeemsText));
    let layout = Layout {
        own_label: Some(fields.len() - 1),
        is_sparse,
        ..Layout::new(Format::Libsvm, fields)
    };
    let (dialect, start) = (Dialect::LINES, Position::START);
    Ok((layout, Syntax { grammar: Grammar::Libsvm, dialect, preamble: String::new(), start }))
}

/// The index of the first feature: 1 in LIBSVM, but 0 by default in scikit-learn.
pub(crate) fn first_index(fields: &[Field]) -> usize {
    usize::from(fields[0].name != "x0")
}

/// A row's `qid:7`, if it has one.
pub(crate) fn query(line: &str) -> Option<&str> {
    without_comment(line).split_ascii_whitespace().find(|word| word.starts_with("qid:"))
}

pub(super) fn cells<'a>(fields: &'a [Field], record: &'a str) -> Result<Cells<'a>, String> {
    let (label, pairs) = parts(record);
    let first = first_index(fields);
    let entry = |(index, value): (u64, &'a str)| {
        ((index as usize).wrapping_sub(first), Cell::Bare(value.into()))
    };
    let mut entries: Vec<_> = pairs.map(|pair| pair.map(entry)).collect::<Result<_, _>>()?;
    entries.push((fields.len() - 1, Cell::Bare(label.into())));
    Cells::sparse(entries, fields)
}
