//! Writing a rebalanced table: the rows that were kept, then the new ones.

use std::io::Write;
use std::path::Path;

use super::lines::{Style, arff_header, push_sparse_libsvm, with_fractions};
use super::new_row::{Features, NewRow};
use super::npy;
use super::output::{Output, extension};
use super::rows::{Column, Part, Resampled, Type, Value};
use crate::columns::layout::Kind;
use crate::error::{Error, Result, listed, quoted};
use crate::readers::libsvm;
use crate::readers::text_table::TextTable;
use crate::source::changed;
use crate::text::number::Notation;
use crate::{CsvWriter, Decimal, Delimiter, Format, Loaded, Source};

#[derive(Debug, Clone, Copy)]
enum Target<'a> {
    /// The text that was read, row for row.
    Verbatim(&'a TextTable),
    Delimited(Delimiter),
    Other(Format),
}

/// Writes the `kept` rows of a data set (ascending), then the `added`, and returns any notices.
///
/// The format is the one that the output's extension names, or else the one that was read (CSV for
/// a workbook). In a text format that stays the same, rows are copied byte for byte from `source`.
///
/// A synthetic row has its parent's class, group, time and weight. Its ID is `synthetic-1` and so on, or missing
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
    if !loaded.origin.file.source.has_content_of(source)? {
        return Err(changed(source.place()));
    }
    let table = Resampled::new(loaded, kept, added)?;
    let (mut columns, mut notices) = (table.columns(), Vec::new());
    let nested = table.file.layout.fields.iter().filter(|field| field.kind == Kind::Nested);
    let nested = listed(nested.map(|field| quoted(&field.name)));
    if !nested.is_empty() {
        notices.push(format!("these columns hold lists, and are not written: {nested}"));
    }
    let target = target(&table, out.extension().as_deref());
    if !matches!(target, Target::Verbatim(_)) {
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
        Target::Verbatim(text) => copy(&table, text, &columns, out)?,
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

fn target<'a>(table: &Resampled<'a>, wanted: Option<&str>) -> Target<'a> {
    let (file, read) = (table.file, table.file.layout.format);
    // Rows can be copied as they are if they hold their own labels.
    let own_labels = table.loaded.origin.roles.label.is_some();
    let text = file.text().filter(|_| own_labels);
    let same_name = file.text().is_some() && wanted == extension(Path::new(file.name())).as_deref();
    let delimited = |delimiters: &[Delimiter]| {
        let fits = |text: &&TextTable| {
            read == Format::Delimited && delimiters.contains(&text.syntax.dialect.delimiter)
        };
        text.filter(fits).map_or(Target::Delimited(delimiters[0]), Target::Verbatim)
    };
    let format = match wanted {
        _ if same_name => read,
        // Where the comma marks decimals, a .csv has semicolons.
        Some("csv") => return delimited(&[Delimiter::Comma, Delimiter::Semicolon]),
        Some("tsv" | "tab") => return delimited(&[Delimiter::Tab]),
        Some("arff") => Format::Arff,
        Some("dat" | "keel") => Format::Keel,
        Some("libsvm" | "svm" | "svmlight") => Format::Libsvm,
        Some("npy") => return Target::Other(Format::Npy),
        Some("xlsx") => return Target::Other(Format::Xlsx),
        Some("parquet" | "pq") => Format::Parquet,
        _ => read,
    };
    match (format, text) {
        (_, Some(text)) if format == read => Target::Verbatim(text),
        (Format::Delimited | Format::Xlsx, _) => Target::Delimited(Delimiter::Comma),
        (Format::Npy, _) if !own_labels => Target::Delimited(Delimiter::Comma),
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

fn copy(table: &Resampled, text: &TextTable, columns: &[Column], out: &mut Output) -> Result<()> {
    let (layout, syntax) = (&table.file.layout, &text.syntax);
    // Excel needs the mark to take the text for UTF-8.
    if text.text.has_byte_order_mark {
        out.write_all("\u{feff}".as_bytes())?;
    }
    match layout.format {
        Format::Arff | Format::Keel if table.synthetic().next().is_some() => {
            out.write_all(with_fractions(&syntax.preamble, columns).as_bytes())?;
        }
        _ => out.write_all(syntax.preamble.as_bytes())?,
    }
    let features = &table.loaded.origin.features;
    table.write_text(out, |row, line| {
        let first_index = libsvm::first_index(&layout.fields);
        match (row.synthetic, layout.format) {
            (None, _) => line.push_str(row.text),
            // Going through every column would take far longer than the few that are listed.
            (Some((_, Features::Sparse(rows, place))), Format::Libsvm)
                if features.len() + 1 == columns.len() =>
            {
                line.push_str(table.class_of(row));
                push_sparse_libsvm(line, first_index, libsvm::query(row.text), rows, place);
            }
            (Some(_), format) => {
                let style = match format {
                    Format::Libsvm => Style::Libsvm { first_index, query: libsvm::query(row.text) },
                    Format::Arff | Format::Keel if row.text.trim_start().starts_with('{') => {
                        Style::SparseArff
                    }
                    Format::Arff | Format::Keel => Style::Arff(syntax.dialect.delimiter),
                    _ => Style::Delimited(syntax.dialect.delimiter, layout.notation.decimal),
                };
                style.push_row(line, columns, &table.values(columns, row)?);
            }
        }
        line.push_str(row.ending);
        Ok(())
    })
}

fn write_lines(
    table: &Resampled,
    columns: &[Column],
    style: Style,
    out: &mut Output,
) -> Result<()> {
    table.write_text(out, |row, line| {
        style.push_row(line, columns, &table.values(columns, row)?);
        line.push('\n');
        Ok(())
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
    let is_categorical = |column: &&Column| {
        matches!((column.part, &column.kind), (Part::Feature(_), Type::Nominal(_) | Type::Text))
    };
    columns.iter().find(is_categorical).map_or(Ok(()), |column| {
        Err(Error::Argument(format!(
            "{format} holds only numbers, and column {} is categorical, or is written otherwise; give --out a name that ends in .csv or .arff",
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
    let (labels, classes) = (table.loaded.dataset.labels(), &table.loaded.classes);
    let has_positives = labels.codes().is_none();
    let has_words = table.loaded.classes.iter().any(|(name, _)| name.parse::<f64>().is_err());
    if has_words {
        let numbered = classes
            .iter()
            .zip(1..)
            .map(|((name, _), number)| format!("{} as {number}", quoted(name)));
        notices.push(match has_positives {
            false => format!(
                "LIBSVM's labels are numbers, so they are written thus: {}",
                Vec::from_iter(numbered).join(", ")
            ),
            true => format!(
                "LIBSVM's labels are numbers, so {} is written as 1 and the rest as -1",
                quoted(labels.name(true))
            ),
        });
    }
    let number_of = |row: usize| match labels.is_positive()[row] {
        _ if !has_positives => f64::from(table.loaded.origin.class_of_row[row] + 1),
        true => 1.0,
        false => -1.0,
    };
    let mut line = String::new();
    table.for_each(|row| {
        let mut values = table.values(columns, &row)?;
        for (value, _) in values
            .iter_mut()
            .zip(columns)
            .filter(|(_, column)| has_words && column.part == Part::Label)
        {
            *value = Value::Number(number_of(row.parent));
        }
        line.clear();
        Style::Libsvm { first_index: 1, query: None }.push_row(&mut line, columns, &values);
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
