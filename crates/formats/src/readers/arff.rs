//! Weka's ARFF, dense and sparse, and KEEL's variant of it.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use super::cells::{Cells, Comments, Grammar, Syntax, next_cell};
use crate::Format;
use crate::columns::cell::Cell;
use crate::columns::layout::{Field, Kind, Layout};
use crate::error::{Place, Result, quoted};
use crate::text::blocks::{Blocks, Position, records};
use crate::text::dialect::{Dialect, arff_string};
use crate::text::stream::Text;
use crate::text::time::format_of_java_pattern;

/// The longest header: room for a million attributes.
const MAX_HEADER: usize = 64 << 20;

/// Whether a text starts, after its comments, as these formats do.
pub(crate) fn recognise(head: &str) -> bool {
    let mut lines = head.split(['\n', '\r']).filter(|line| is_row(line));
    lines.next().is_none_or(|line| matches!(&*keyword(line).0, "@relation" | "@attribute"))
}

pub(crate) fn is_row(line: &str) -> bool {
    !matches!(line.trim_start().bytes().next(), None | Some(b'%'))
}

/// A line's first word in lower case, and the rest.
pub(crate) fn keyword(line: &str) -> (String, &str) {
    let line = line.trim();
    let end = line.find(|c: char| c.is_whitespace() || "[{%".contains(c)).unwrap_or(line.len());
    (line[..end].to_lowercase(), line[end..].trim_start())
}

/// The characters outside quotes, each with its offset and whether it starts a word.
fn unquoted(line: &str) -> impl Iterator<Item = (usize, char, bool)> {
    let (mut rest, mut starts_word) = (line, true);
    std::iter::from_fn(move || {
        let c = rest.chars().next()?;
        let found = (line.len() - rest.len(), c, starts_word);
        rest = match c {
            '\'' | '"' if starts_word => arff_string(rest).map_or("", |(_, after)| after),
            _ => &rest[c.len_utf8()..],
        };
        starts_word = c.is_whitespace() || ",{".contains(c);
        Some(found)
    })
}

/// A line without any comment at its end. A percent sign in quotes starts none.
fn without_comment(line: &str, comments: Comments) -> &str {
    if memchr::memchr(b'%', line.as_bytes()).is_none() {
        return line.trim();
    }
    let comment = unquoted(line)
        .find(|&(_, c, starts_word)| c == '%' && (starts_word || comments == Comments::Anywhere));
    line[..comment.map_or(line.len(), |(offset, ..)| offset)].trim()
}

/// Whether values have tabs or spaces between them, which Weka allows in place of commas.
fn is_spaced(values: &str) -> bool {
    !unquoted(values).any(|(_, c, _)| c == ',')
}

/// What the lines above `@data` declare.
#[derive(Default)]
struct Declarations {
    fields: Vec<Field>,
    inputs: Option<Vec<String>>,
    outputs: Option<Vec<String>>,
    /// Whether anything that only KEEL writes was seen.
    is_keel: bool,
    /// Whether any attribute has a weight other than 1.
    has_weights: bool,
}

impl Declarations {
    fn add(&mut self, word: &str, rest: &str) -> Result<(), String> {
        match word {
            "@relation" => {}
            "@attribute" => {
                let field = self.attribute(rest)?;
                self.fields.push(field);
            }
            "@input" | "@inputs" => (self.inputs, self.is_keel) = (Some(list(rest)?), true),
            "@output" | "@outputs" => (self.outputs, self.is_keel) = (Some(list(rest)?), true),
            _ => {
                return Err(format!(
                    "{} cannot start a line above @data; declare each column with @attribute, and start a comment with %",
                    quoted(word)
                ));
            }
        }
        Ok(())
    }

    fn attribute(&mut self, text: &str) -> Result<Field, String> {
        let (name, rest) = if text.starts_with(['\'', '"']) {
            arff_string(text).map_err(|fault| fault.to_string())?
        } else {
            let end = text.find(|c: char| c.is_whitespace() || c == '{').unwrap_or(text.len());
            (text[..end].to_owned(), &text[end..])
        };
        let (rest, weight) =
            split_weight(rest).filter(|(kind, _)| !kind.is_empty()).unwrap_or((rest, 1.0));
        self.has_weights |= weight != 1.0;
        let (word, details) = keyword(rest);
        self.is_keel |= details.starts_with('[');
        let enclosed = |open, close| details.strip_prefix(open)?.strip_suffix(close);
        let kind = match (&*word, enclosed('{', '}').or(enclosed('[', ']'))) {
            ("", Some(values)) => Kind::Nominal(list(values)?),
            ("numeric" | "real", _) => Kind::Numeric,
            ("integer", _) => Kind::Whole,
            ("string" | "date", _) => Kind::SeemsText,
            // KEEL lets a nominal attribute leave its values to the data.
            ("", None) if details.is_empty() && !name.is_empty() => Kind::SeemsText,
            ("relational", _) => {
                return Err("relational attributes are not read; flatten them first, as Weka's MultiInstanceToPropositional does".to_owned());
            }
            _ => {
                return Err(format!(
                    "the attribute {} has no known type; give numeric, integer, real, string, date, or its values in braces",
                    quoted(&name)
                ));
            }
        };
        let pattern = Some(details.trim_matches(['"', '\'']))
            .filter(|pattern| word == "date" && !pattern.is_empty());
        Ok(Field {
            date_format: pattern.map(format_of_java_pattern),
            ..Field::named(name.trim(), kind)
        })
    }

    /// Marks the attributes that are neither inputs nor the output, and finds the output.
    fn apply_roles(&mut self, file: &Place, notices: &mut Vec<String>) -> Result<Option<usize>> {
        let place_of: HashMap<&String, usize> =
            self.fields.iter().map(|f| &f.name).zip(0..).collect();
        let places = |names: &Vec<String>| {
            let find = |name: &String| {
                place_of.get(name).copied().ok_or_else(|| {
                    file.clone().invalid(format!(
                        "@inputs or @outputs names {}, which no @attribute declares; mend its spelling",
                        quoted(name)
                    ))
                })
            };
            names.iter().map(find).collect::<Result<Vec<usize>>>()
        };
        let inputs = self.inputs.as_ref().map(places).transpose()?;
        let inputs: Option<HashSet<usize>> = inputs.map(HashSet::from_iter);
        let outputs = self.outputs.as_ref().map(places).transpose()?.unwrap_or_default();
        let is_input = |field: &usize| match &inputs {
            Some(inputs) => inputs.contains(field),
            None => !outputs.contains(field),
        };
        let last = self.fields.len() - 1;
        let label = outputs.first().copied().or((0..=last).rfind(|field| !is_input(field)));
        for field in (0..=last).filter(|field| !is_input(field) && Some(*field) != label) {
            self.fields[field].kind = Kind::Unused;
            let name = quoted(&self.fields[field].name);
            notices.push(format!(
                "column {name} is no feature, since the file does not list it as an input"
            ));
        }
        Ok(label.or(self.is_keel.then_some(last)))
    }
}

/// What stands before a closing weight such as `{2.0}`, and that weight.
fn split_weight(text: &str) -> Option<(&str, f64)> {
    let (before, weight) = text.strip_suffix('}')?.rsplit_once('{')?;
    Some((before.trim(), weight.trim().parse().ok()?))
}

fn list(text: &str) -> Result<Vec<String>, String> {
    let dialect = if is_spaced(text) { Dialect::LINES } else { Dialect::ARFF };
    let names = dialect.split(text).map(|name| name.map(Cow::into_owned));
    names.collect::<Result<_, _>>().map_err(|fault| fault.to_string())
}

/// Reads the header.
pub(crate) fn layout(text: &Text, format: Format) -> Result<(Layout, Syntax)> {
    let (file, is_keel) = (text.source.place(), format == Format::Keel);
    let mut declared = Declarations { is_keel, ..Declarations::default() };
    let (mut preamble, mut in_data) = (String::new(), false);
    for block in Blocks::new(text, Position::START, Dialect::ARFF)? {
        let block = block?;
        for record in records(block.text(&text.source)?, block.start, Dialect::ARFF) {
            let at_line = || file.clone().line(record.start.line);
            if is_row(record.text) {
                let line = without_comment(record.text, Comments::AtWordStart);
                if in_data {
                    return finish(declared, preamble, line, record.start, &file);
                }
                match keyword(line) {
                    (word, _) if word == "@data" => in_data = true,
                    (word, rest) => {
                        let uncommented = without_comment(rest, Comments::Anywhere);
                        let added =
                            declared.add(&word, rest).or_else(|_| declared.add(&word, uncommented));
                        added.map_err(|problem| at_line().invalid(problem))?;
                    }
                }
            }
            preamble.extend([record.text, record.ending]);
            if preamble.len() > MAX_HEADER {
                return Err(at_line()
                    .too_large("the header is longer than 64 MiB; check that it ends with @data"));
            }
        }
    }
    Err(file.invalid("it has no rows below a line @data; check that it was saved in full"))
}

fn finish(
    mut declared: Declarations,
    preamble: String,
    first_row: &str,
    start: Position,
    file: &Place,
) -> Result<(Layout, Syntax)> {
    if declared.fields.is_empty() {
        return Err(file.clone().invalid("it declares no columns; give each an @attribute line"));
    }
    let mut notices = Vec::new();
    let own_label = declared.apply_roles(file, &mut notices)?;
    if declared.has_weights {
        notices.push("the attributes' weights are ignored".to_owned());
    }
    let may_hold_percent = |field: &Field| match &field.kind {
        Kind::Nominal(levels) => levels.iter().any(|level| level.contains('%')),
        Kind::Numeric | Kind::Whole => false,
        _ => true,
    };
    let comments = if declared.fields.iter().any(may_hold_percent) {
        Comments::AtWordStart
    } else {
        Comments::Anywhere
    };
    let first_row = without_comment(first_row, comments);
    let spaced = declared.fields.len() > 1 && !first_row.starts_with('{') && is_spaced(first_row);
    let dialect = if spaced { Dialect::LINES } else { Dialect::ARFF };
    let format = if declared.is_keel { Format::Keel } else { Format::Arff };
    let layout = Layout { own_label, notices, ..Layout::new(format, declared.fields) };
    Ok((layout, Syntax { grammar: Grammar::Arff(comments), dialect, preamble, start }))
}

/// A row's cells, dense or sparse.
pub(super) fn cells<'a>(
    fields: &'a [Field],
    dialect: Dialect,
    comments: Comments,
    record: &'a str,
) -> Result<Cells<'a>, String> {
    let mut row = without_comment(record, comments);
    if let Some((before, weight)) = split_weight(row)
        && let Some(values) = before.strip_suffix(',')
    {
        if weight != 1.0 {
            return Err(format!(
                "the row has the weight {weight}, and such weights are not read; move them to an attribute, and name it with --weight"
            ));
        }
        row = values.trim_end();
    }
    let Some(pairs) = row.strip_prefix('{') else {
        return Ok(Cells::Dense(dialect.split(row)));
    };
    let mut rest =
        pairs.strip_suffix('}').ok_or("the sparse row is not closed; end it with }")?.trim();
    let mut entries = Vec::new();
    while !rest.is_empty() {
        let (index, value) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        let width = fields.len();
        let index = index
            .parse::<usize>()
            .ok()
            .filter(|&index| index < width && !value.is_empty())
            .ok_or_else(|| {
                format!(
                    "{} is not an attribute's index followed by a value; indices run from 0 to {}",
                    quoted(index),
                    width - 1
                )
            })?;
        let mut splitter = Dialect::ARFF.split(value);
        entries.push((index, next_cell(&mut splitter)?.unwrap_or(Cell::Null)));
        rest = splitter.rest().trim_start();
    }
    Cells::sparse(entries, fields)
}
