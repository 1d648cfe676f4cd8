//! Writing a rebalanced table: the rows that were kept, then the new ones.

use std::io::Write;
use std::path::Path;

use super::lines::{Style, arff_header, with_fractions};
use super::output::{Output, extension};
use super::rows::{Column, Part, Resampled, Type, Value};
use crate::binary::npy;
use crate::error::{Error, Result, listed, quoted};
use crate::syntax::libsvm;
use crate::text::number::Notation;
use crate::{CsvWriter, Decimal, Delimiter, Format, Loaded, Source};

/// A row that resampling adds.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum NewRow<'a> {
    /// One of the data set's rows again.
    Copy(usize),
    /// A row that was never observed.
    Synthetic {
        /// The data set's row that it was made from, whose class and group it takes.
        parent: usize,
        /// Its features, coded as in the data set's table.
        cells: &'a [f64],
    },
}

impl NewRow<'_> {
    pub(super) fn parent(&self) -> usize {
        match *self {
            Self::Copy(parent) | Self::Synthetic { parent, .. } => parent,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Target {
    /// The text that was read, row for row.
    Verbatim,
    Delimited(Delimiter),
    Other(Format),
}

/// Writes the `kept` rows of a data set (ascending), then the `added`, and returns any notices.
///
/// The format is the one that the output's extension names, or else the one that was read (CSV for
/// a workbook). In a text format that stays the same, rows are copied byte for byte from `source`.
///
/// A synthetic row has its parent's class and group. Its ID is `synthetic-1` and so on, or missing
/// where IDs are numbers; row numbers count on; other columns that are no features are missing.
/// A `.npy` array cannot hold labels, so they go to a `.labels.csv` beside it.
///
/// # Errors
/// If writing fails, a row is not in the data set, the source has changed, or the format cannot
/// hold a column.
pub fn write_resampled(
    source: &Source,
    loaded: &Loaded,
    kept: &[usize],
    added: &[NewRow],
    out: &mut Output,
) -> Result<Vec<String>> {
    let mut file = loaded.origin.file.clone();
    file.text.source = source.clone();
    let table = Resampled::new(file, loaded, kept, added)?;
    let (mut columns, mut notices) = (table.columns(), Vec::new());
    let target = target(&table, out.extension().as_deref());
    if target != Target::Verbatim {
        columns.retain(|column| !(column.name.is_empty() && column.part == Part::Unused));
    }
    if let Target::Other(Format::Keel | Format::Libsvm) = target {
        keep_only(
            &mut columns,
            |part| matches!(part, Part::Feature(_) | Part::Label),
            &mut notices,
        );
    }
    match target {
        Target::Verbatim => copy(&table, &columns, out)?,
        Target::Delimited(delimiter) => write_delimited(&table, &columns, delimiter, out)?,
        Target::Other(Format::Libsvm) => write_libsvm(&table, &columns, out, &mut notices)?,
        Target::Other(Format::Npy) => write_npy(&table, &mut columns, out, &mut notices)?,
        Target::Other(format @ (Format::Arff | Format::Keel)) => {
            out.write_all(arff_header(&table, &columns, format == Format::Keel).as_bytes())?;
            write_lines(&table, &columns, Style::Arff(Delimiter::Comma), out)?;
        }
        #[cfg(feature = "parquet")]
        Target::Other(Format::Parquet) => super::parquet::write(&table, &columns, out)?,
        #[cfg(feature = "xlsx")]
        Target::Other(Format::Xlsx) => super::xlsx::write(&table, &columns, out)?,
        Target::Other(format) => {
            return Err(Error::Argument(format!(
                "this build cannot write {format:?} files; give --out a name that ends in .csv"
            )));
        }
    }
    let unused =
        columns.iter().filter(|column| column.part == Part::Unused && !column.name.is_empty());
    let unused = listed(unused.map(|column| quoted(column.name)));
    if table.synthetic().next().is_some() && !unused.is_empty() {
        notices.push(format!(
            "synthetic rows have no value in the columns that are no features: {unused}"
        ));
    }
    Ok(notices)
}

fn target(table: &Resampled, wanted: Option<&str>) -> Target {
    let layout = &table.file.layout;
    let own_labels = table.loaded.origin.roles.label.is_some();
    let is_text = table.file.text.binary_format().is_none();
    let same_name = is_text && wanted == extension(Path::new(table.file.name())).as_deref();
    let is_delimited = matches!(layout.format, Format::Delimited | Format::Xlsx);
    // Where the comma marks decimals, a .csv has semicolons.
    let read_with = |delimiters: &[Delimiter]| {
        is_delimited && own_labels && delimiters.contains(&layout.dialect.delimiter)
    };
    let format = match wanted {
        _ if same_name => layout.format,
        Some("csv") if read_with(&[Delimiter::Comma, Delimiter::Semicolon]) => {
            return Target::Verbatim;
        }
        Some("csv") => return Target::Delimited(Delimiter::Comma),
        Some("tsv" | "tab") if read_with(&[Delimiter::Tab]) => return Target::Verbatim,
        Some("tsv" | "tab") => return Target::Delimited(Delimiter::Tab),
        Some("arff") => Format::Arff,
        Some("dat" | "keel") => Format::Keel,
        Some("libsvm" | "svm" | "svmlight") => Format::Libsvm,
        Some("npy") => return Target::Other(Format::Npy),
        Some("xlsx") => return Target::Other(Format::Xlsx),
        Some("parquet" | "pq") => Format::Parquet,
        _ => layout.format,
    };
    match format {
        Format::Delimited | Format::Xlsx | Format::Npy if !own_labels => {
            Target::Delimited(Delimiter::Comma)
        }
        Format::Npy | Format::Parquet => Target::Other(format),
        _ if format == layout.format && own_labels => Target::Verbatim,
        _ => Target::Other(format),
    }
}

fn keep_only(columns: &mut Vec<Column>, keep: impl Fn(Part) -> bool, notices: &mut Vec<String>) {
    let lost = columns.iter().filter(|column| !keep(column.part) && !column.name.is_empty());
    let lost = listed(lost.map(|column| quoted(column.name)));
    if !lost.is_empty() {
        notices.push(format!("the output's format has no place for these columns: {lost}"));
    }
    columns.retain(|column| keep(column.part));
}

fn copy(table: &Resampled, columns: &[Column], out: &mut Output) -> Result<()> {
    let layout = &table.file.layout;
    // Excel needs the mark to take the text for UTF-8.
    if table.file.text.has_byte_order_mark() {
        out.write_all("\u{feff}".as_bytes())?;
    }
    match layout.format {
        Format::Keel if table.synthetic().next().is_some() => {
            out.write_all(with_fractions(&layout.preamble, columns).as_bytes())?;
        }
        _ => out.write_all(layout.preamble.as_bytes())?,
    }
    let mut line = String::new();
    table.for_each(|row| {
        let mut text = row.text;
        if row.synthetic.is_some() {
            let style = match layout.format {
                Format::Libsvm => Style::Libsvm { first_index: libsvm::first_index(layout) },
                Format::Arff | Format::Keel if text.trim_start().starts_with('{') => {
                    Style::SparseArff
                }
                Format::Arff | Format::Keel => Style::Arff(layout.dialect.delimiter),
                _ => Style::Delimited(layout.dialect.delimiter, layout.notation.decimal),
            };
            line.clear();
            style.push_row(&mut line, columns, &table.values(columns, &row)?);
            text = &line;
        }
        out.write_all(text.as_bytes())?;
        Ok(out.write_all(row.ending.as_bytes())?)
    })
}

fn write_lines(
    table: &Resampled,
    columns: &[Column],
    style: Style,
    out: &mut Output,
) -> Result<()> {
    let mut line = String::new();
    table.for_each(|row| {
        line.clear();
        style.push_row(&mut line, columns, &table.values(columns, &row)?);
        Ok(writeln!(out, "{line}")?)
    })
}

fn write_delimited(
    table: &Resampled,
    columns: &[Column],
    delimiter: Delimiter,
    out: &mut Output,
) -> Result<()> {
    CsvWriter::delimited(&mut *out, delimiter).row(columns.iter().map(|column| column.name))?;
    write_lines(table, columns, Style::Delimited(delimiter, Decimal::Point), out)
}

fn refuse_categories(columns: &[Column], format: &str) -> Result<()> {
    let is_categorical =
        |column: &&Column| column.part != Part::Label && matches!(column.kind, Type::Nominal(_));
    columns.iter().find(is_categorical).map_or(Ok(()), |column| {
        Err(Error::Argument(format!(
            "{format} holds only numbers, and column {} is categorical; give --out a name that ends in .csv or .arff",
            quoted(column.name)
        )))
    })
}

fn write_libsvm(
    table: &Resampled,
    columns: &[Column],
    out: &mut Output,
    notices: &mut Vec<String>,
) -> Result<()> {
    refuse_categories(columns, "LIBSVM's format")?;
    let positive = table.loaded.dataset.labels().name(true);
    let has_words = table.loaded.classes.iter().any(|(name, _)| name.parse::<f64>().is_err());
    if has_words {
        notices.push(format!(
            "LIBSVM's labels are numbers, so {} is written as 1 and the rest as -1",
            quoted(positive)
        ));
    }
    let mut line = String::new();
    table.for_each(|row| {
        let mut values = table.values(columns, &row)?;
        for (value, _) in values
            .iter_mut()
            .zip(columns)
            .filter(|(_, column)| has_words && column.part == Part::Label)
        {
            *value = Value::Number(if *value == Value::Text(positive.into()) { 1.0 } else { -1.0 });
        }
        line.clear();
        Style::Libsvm { first_index: 1 }.push_row(&mut line, columns, &values);
        Ok(writeln!(out, "{line}")?)
    })
}

fn write_npy(
    table: &Resampled,
    columns: &mut Vec<Column>,
    out: &mut Output,
    notices: &mut Vec<String>,
) -> Result<()> {
    refuse_categories(columns, "an array")?;
    // An array that held its own labels keeps all of its columns.
    let mut labels = None;
    if table.file.layout.format != Format::Npy || table.loaded.origin.roles.label.is_none() {
        let is_beside = |part| matches!(part, Part::Label | Part::Id | Part::Inherited);
        let mut beside: Vec<_> =
            columns.iter().filter(|column| is_beside(column.part)).cloned().collect();
        beside.sort_by_key(|column| column.part == Part::Label);
        columns.retain(|column| !is_beside(column.part));
        keep_only(columns, |part| matches!(part, Part::Feature(_)), notices);
        let (path, mut file) = out.beside("labels.csv")?;
        write_delimited(table, &beside, Delimiter::Comma, &mut file)?;
        notices.push(format!("an array holds no labels, so they are in {}", path.display()));
        labels = Some(file);
    }
    npy::write_header(table.rows(), columns.len(), out)?;
    table.for_each(|row| {
        let number = |value: &Value| match value {
            Value::Number(number) => *number,
            Value::Text(digits) => Notation::POINT.parse(digits).unwrap_or(f64::NAN),
            Value::Missing => f64::NAN,
        };
        let numbers: Vec<f64> = table.values(columns, &row)?.iter().map(number).collect();
        Ok(npy::write_values(&numbers, out)?)
    })?;
    out.flush()?;
    labels.map_or(Ok(()), Output::finish)
}
