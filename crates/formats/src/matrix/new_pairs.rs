//! New objects against a model's prototypes, given as a list of pairs such as BLAST's table.

use indexmap::{IndexMap, IndexSet};

use super::{pairs, rows};
use crate::columns::scan::Scan;
use crate::error::{Result, counted, quoted};
use crate::memory::Budget;
use crate::readers::container::Container;
use crate::readers::file::TableFile;
use crate::text::blocks;
use crate::{CsvWriter, Format, ReadOptions, Source};

/// The column that holds each new object's similarity to itself.
pub(super) const OWN_SIMILARITY: &str = "self";

/// About what a cell takes as a number and as text.
const CELL_BYTES: f64 = 32.0;

/// Each new object's value for each prototype, and last for itself. NaN is a pair that is absent.
type Values<'s> = IndexMap<&'s str, Vec<f64>>;

/// If `source` is such a list, the same as a CSV matrix with names on both edges, and a notice.
pub(super) fn as_matrix(
    source: &Source,
    prototypes: &[&str],
    options: &ReadOptions,
) -> Result<Option<(Source, String)>> {
    let Container::Text(text) = Container::open(source, options)? else { return Ok(None) };
    let head = blocks::head(&text)?;
    let list = pairs::in_text(&head, rows::dialect(&head, options), options);
    let Some(list) = list.filter(|list| list.names_are_words) else { return Ok(None) };
    let as_list = ReadOptions {
        header: Some(list.header),
        delimiter: Some(list.delimiter),
        format: Some(Format::Delimited),
        ..options.clone()
    };
    let file = TableFile::new(source, Container::Text(text), &as_list, &[])?;
    let scan = pairs::scanned(&file, list.columns, options.max_memory)?;
    let prototypes = IndexSet::<&str>::from_iter(prototypes.iter().copied());
    let [first, second, number] = list.columns;
    let known =
        |field| scan.words(field).spellings().filter(|name| prototypes.contains(name)).count();
    // BLAST names the new object first, and Mash second.
    let columns = match (known(first), known(second)) {
        (0, 0) => return Ok(None),
        (in_first, in_second) if in_first > in_second => [second, first, number],
        _ => [first, second, number],
    };
    let mut values = by_object(&file, &scan, columns, &prototypes, options)?;

    let mut absent = 0;
    for (object, row) in &mut values {
        for (prototype, value) in prototypes.iter().zip(row).filter(|(_, value)| value.is_nan()) {
            if options.model_conversion.is_none() {
                return Err(file.place().invalid(format!(
                    "it is read as a list of pairs, and has none for {} and the prototype {}; list every such pair, with no cutoff",
                    quoted(object),
                    quoted(prototype)
                )));
            }
            *value = 0.0;
            absent += 1;
        }
    }
    let mut notice = format!(
        "the matrix is read as a list of pairs, for {}",
        counted(values.len(), "new object")
    );
    if absent > 0 {
        notice += &format!(
            "; it lacks {} with a prototype, whose similarity is taken to be 0",
            counted(absent, "pair")
        );
    }
    Ok(Some((Source::bytes(source.name(), as_csv(&values, &prototypes)?), notice)))
}

fn by_object<'s>(
    file: &TableFile,
    scan: &'s Scan,
    [new, old, number]: [usize; 3],
    prototypes: &IndexSet<&str>,
    options: &ReadOptions,
) -> Result<Values<'s>> {
    let (new, old, width) = (scan.words(new), scan.words(old), prototypes.len() + 1);
    let objects = new.spellings().len();
    let budget = Budget { file: file.name(), limit: options.max_memory };
    budget.check(CELL_BYTES * objects as f64 * width as f64, || {
        format!("the matrix of the {objects} new objects in its pairs")
    })?;

    let mut values = Values::new();
    for (line, &value) in scan.numbers.iter().enumerate() {
        let (object, other) = (new.get(line), old.get(line));
        let row = values.entry(object).or_insert_with(|| vec![f64::NAN; width]);
        let own_place = (object == other).then_some(width - 1);
        for place in prototypes.get_index_of(other).into_iter().chain(own_place) {
            if row[place].is_nan() {
                row[place] = value;
            } else if row[place] != value && options.model_conversion.is_none() {
                let problem = format!(
                    "the pair {} and {} already has another value; keep one",
                    quoted(object),
                    quoted(other)
                );
                return Err(file.cell_place(line, number).invalid(problem));
            }
        }
    }
    Ok(values)
}

fn as_csv(values: &Values<'_>, prototypes: &IndexSet<&str>) -> Result<Vec<u8>> {
    let has_own = values.values().all(|row| !row[prototypes.len()].is_nan());
    let names = Vec::from_iter(prototypes.iter().copied().chain(has_own.then_some(OWN_SIMILARITY)));
    let mut bytes = Vec::new();
    let mut csv = CsvWriter::new(&mut bytes);
    csv.text("").row(&names)?;
    for (object, row) in values {
        csv.text(object);
        for &value in &row[..names.len()] {
            csv.number(value);
        }
        csv.end_row()?;
    }
    Ok(bytes)
}
