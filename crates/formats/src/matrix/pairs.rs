//! Lists of pairs: two names and their dissimilarity on each line, as Mash and mothur write them.

use foldhash::HashSet;
use indexmap::IndexSet;

use super::square::{Edges, Square};
use crate::columns::request::Reading;
use crate::columns::scan::Scan;
use crate::error::{Result, counted, quoted};
use crate::memory::Budget;
use crate::readers::delimited::sample;
use crate::readers::file::TableFile;
use crate::readers::row::{Row, is_word};
use crate::text::dialect::Dialect;
use crate::text::number::is_number;
use crate::{Delimiter, Header, ReadOptions};

/// How a text holds such a list.
pub(super) struct TextList {
    pub(super) header: Header,
    pub(super) delimiter: Delimiter,
    /// The columns of the two names and the dissimilarity.
    pub(super) columns: [usize; 3],
    /// Whether no second name is a number, so that it cannot be a narrow matrix.
    pub(super) names_are_words: bool,
}

/// Whether the `head` of a text is such a list.
pub(super) fn in_text(head: &str, dialect: Dialect, options: &ReadOptions) -> Option<TextList> {
    // Numbers within names, as in `E coli 1`, can make spaces seem to be the delimiter.
    let tabs = options.delimiter.is_none().then_some(Dialect::csv(Delimiter::Tab));
    tabs.into_iter().chain([dialect]).find_map(|dialect| {
        let rows = sample(head, dialect);
        let (header, columns) = recognise(&rows)?;
        let pairs = &rows[usize::from(header == Header::Yes)..];
        let names_are_words = pairs.iter().all(|row| is_word(row.cell(columns[1])));
        Some(TextList { header, delimiter: dialect.delimiter, columns, names_are_words })
    })
}

/// If a file's first rows are such a list, whether it has a header, and the columns of its two
/// names and its dissimilarity.
pub(super) fn recognise(rows: &[Row]) -> Option<(Header, [usize; 3])> {
    let first = rows.first()?;
    // pandas and R write row numbers first, under an empty name.
    if first.cell(0).is_empty() && first.width() == 4 && rows.len() > 4 {
        let unnumbered = |row: &Row<'_>| Row {
            line: row.line,
            cells: row.cells.iter().skip(1).map(|cell| cell.to_string().into()).collect(),
        };
        return Some((header_of_list(&Vec::from_iter(rows.iter().map(unnumbered)))?, [1, 2, 3]));
    }
    Some((header_of_list(rows)?, [0, 1, 2]))
}

fn header_of_list(rows: &[Row]) -> Option<Header> {
    let header = if is_word(rows.first()?.cell(2)) { Header::Yes } else { Header::No };
    let rows = &rows[usize::from(header == Header::Yes)..];
    // Mash adds a p-value and a share such as 456/1000. BLAST's table has twelve columns.
    let is_pair = |row: &Row| {
        let has_width = row.width() == 3
            || (row.width() == 5 && row.cell(4).contains('/'))
            || (row.width() == 12 && is_word(row.cell(1)));
        has_width && is_number(row.cell(2)) && !row.cell(0).is_empty() && !row.cell(1).is_empty()
    };
    if rows.is_empty() || 10 * rows.iter().filter(|row| is_pair(row)).count() < 9 * rows.len() {
        return None;
    }
    let names = |place: usize| rows.iter().map(|row| row.cell(place)).collect::<HashSet<_>>();
    let (firsts, seconds) = (names(0), names(1));
    let ordered = |row: &Row| {
        let (a, b) = (row.cell(0).to_owned(), row.cell(1).to_owned());
        (a != b).then(|| if a < b { (a, b) } else { (b, a) })
    };
    let is_list = match rows.len() {
        _ if seconds.iter().any(|name| is_word(name)) => true,
        // Names that are numbers must be told from a matrix of two or three objects.
        3 => {
            let pairs: Option<HashSet<_>> = rows.iter().map(ordered).collect();
            firsts.union(&seconds).count() == 3 && pairs.is_some_and(|pairs| pairs.len() == 3)
        }
        count => {
            count > 4 && (firsts.len() == 1 || seconds.len() == 1 || !firsts.is_disjoint(&seconds))
        }
    };
    is_list.then_some(header)
}

/// The names as words, and the dissimilarities as numbers.
pub(super) fn scanned(
    file: &TableFile,
    [from, to, distance]: [usize; 3],
    max_memory: u64,
) -> Result<Scan> {
    let mut plan = vec![Reading::Skip; file.layout.fields.len()];
    if from.max(to).max(distance) >= plan.len() {
        return Err(file
            .place()
            .invalid("a list of pairs needs two names and a number on each line"));
    }
    (plan[from], plan[to], plan[distance]) = (Reading::Text, Reading::Text, Reading::Number);
    let scan = file.scan(&plan, max_memory)?;
    file.refuse_strays(&scan, |_| String::new())?;
    Ok(scan)
}

/// The matrix of a list. A pair that is given one way only holds both ways. A pair that is absent
/// has no similarity, since a search such as BLAST lists only its hits.
pub(super) fn square(
    file: &TableFile,
    [from, to, distance]: [usize; 3],
    options: &ReadOptions,
    budget: Budget,
    notices: &mut Vec<String>,
) -> Result<Square> {
    let scan = scanned(file, [from, to, distance], budget.limit)?;
    let (from, to) = (scan.words(from), scan.words(to));
    let mut names = IndexSet::<&str>::default();
    let [from_places, to_places] = [from, to].map(|words| {
        words.spellings().map(|name| names.insert_full(name).0).collect::<Vec<usize>>()
    });

    let (objects, mut values) = (names.len(), Vec::new());
    let bytes = (objects as f64).powi(2) * size_of::<f64>() as f64;
    budget.check(bytes, || format!("the matrix of the {objects} objects in its pairs"))?;
    budget.reserve(&mut values, objects * objects)?;
    values.resize(objects * objects, f64::NAN);
    let pair = |a: usize, b: usize| format!("{} and {}", quoted(names[a]), quoted(names[b]));
    let mut later_hits = 0;
    for (row, &value) in scan.numbers.iter().enumerate().filter(|(_, value)| !value.is_nan()) {
        let (a, b) = (from_places[from.codes[row] as usize], to_places[to.codes[row] as usize]);
        let earlier = values[a * objects + b];
        if earlier.is_nan() {
            values[a * objects + b] = value;
        } else if earlier != value && options.similarity.is_some() {
            later_hits += 1;
        } else if earlier != value {
            let problem = format!("the pair {} already has another value; keep one", pair(a, b));
            return Err(file.cell_place(row, distance).invalid(problem));
        }
    }
    let mut absent = 0;
    for (a, b) in (0..objects).flat_map(|a| (0..objects).map(move |b| (a, b))) {
        if values[a * objects + b].is_nan() {
            values[a * objects + b] = if a == b { 0.0 } else { values[b * objects + a] };
        }
        if values[a * objects + b].is_nan() && options.similarity.is_some() {
            values[a * objects + b] = 0.0;
            absent += 1;
        }
        if values[a * objects + b].is_nan() {
            return Err(file.place().invalid(format!(
                "it is read as a list of pairs, and has none for {}; list every pair, with no cutoff, or give a table of features without --matrix",
                pair(a, b)
            )));
        }
    }
    notices.extend(file.layout.notices.iter().cloned());
    let alike = if options.similarity.is_some() { "more" } else { "less" };
    notices.push(format!("the matrix is read as a list of pairs among {objects} objects, in which a larger number means {alike} alike"));
    if later_hits > 0 {
        notices.push(format!(
            "left out {} of pairs that were already listed; the first of each counts",
            counted(later_hits, "later line")
        ));
    }
    if absent > 0 {
        notices.push(format!(
            "the list lacks {}, whose similarity is taken to be 0",
            counted(absent, "pair")
        ));
    }
    let rows = Some(names.into_iter().map(str::to_owned).collect());
    let edges = Edges { rows, header: None, can_reorder: false };
    Ok(Square { is_ordered: false, ..Square::new(values, objects, edges, &file.place(), notices)? })
}
