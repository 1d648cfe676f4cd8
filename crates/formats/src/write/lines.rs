//! Headers and rows in the text formats.

use std::fmt::Write;

use steelyard_data::SparseMatrix;

use super::rows::{Column, Part, Resampled, Type, Value};
use crate::readers::arff::keyword;
use crate::text::csv::push_text;
use crate::text::number::{is_missing, number_text, push_number};
use crate::{Decimal, Delimiter};

/// How a row is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Style<'a> {
    Delimited(Delimiter, Decimal),
    Arff(Delimiter),
    SparseArff,
    Libsvm { first_index: usize, query: Option<&'a str> },
}

impl Style<'_> {
    /// Appends a row, without its line end.
    pub(super) fn push_row(self, line: &mut String, columns: &[Column], values: &[Value]) {
        match self {
            Self::Delimited(delimiter, decimal) => {
                for value in values {
                    match value {
                        Value::Missing if delimiter == Delimiter::Space => line.push_str("NA"),
                        Value::Missing => {}
                        Value::Number(number) if decimal == Decimal::Point => {
                            push_number(line, *number)
                        }
                        Value::Number(number) if delimiter == Delimiter::Comma => {
                            push_text(line, &number_text(*number).replace('.', ","), delimiter);
                        }
                        Value::Number(number) => {
                            line.push_str(&number_text(*number).replace('.', ","))
                        }
                        // Quotes keep a real NA from reading back as a gap.
                        Value::Text(text) if is_missing(text) => line.extend(["\"", text, "\""]),
                        Value::Text(text) => push_text(line, text, delimiter),
                    }
                    line.push(delimiter.byte().into());
                }
                line.pop();
            }
            Self::Arff(delimiter) => {
                let cells: Vec<_> = values.iter().map(arff_value).collect();
                line.push_str(&cells.join(if delimiter == Delimiter::Space { " " } else { "," }));
            }
            Self::SparseArff => {
                let is_omitted = |place: usize| values[place] == Value::Number(0.0);
                let pair = |place: usize| format!("{place} {}", arff_value(&values[place]));
                let pairs: Vec<_> =
                    (0..values.len()).filter(|&place| !is_omitted(place)).map(pair).collect();
                line.extend(["{", &pairs.join(","), "}"]);
            }
            Self::Libsvm { first_index, query } => {
                push_libsvm(line, first_index, query, columns, values)
            }
        }
    }
}

fn push_libsvm(
    line: &mut String,
    first_index: usize,
    query: Option<&str>,
    columns: &[Column],
    values: &[Value],
) {
    let text = |value: &Value| match value {
        Value::Missing => "nan".to_owned(),
        Value::Number(number) => number_text(*number),
        Value::Text(text) => text.to_string(),
    };
    let cells = || columns.iter().zip(values);
    line.extend(
        cells().filter(|(column, _)| column.part == Part::Label).map(|(_, value)| text(value)),
    );
    line.extend(query.into_iter().flat_map(|query| [" ", query]));
    let features: Vec<_> = cells().filter(|(column, _)| column.part != Part::Label).collect();
    for (place, (column, value)) in features.iter().enumerate() {
        let omitted = **value == Value::Number(0.0)
            || (column.part == Part::Unused && **value == Value::Missing);
        // The last feature is written even as a zero, since only that tells a reader the width.
        if !omitted || (place + 1 == features.len() && column.part != Part::Unused) {
            line.extend([" ", &(place + first_index).to_string(), ":", &text(value)]);
        }
    }
}

/// What [`push_libsvm`] writes after the label, for one of some sparse rows.
pub(super) fn push_sparse_libsvm(
    line: &mut String,
    first_index: usize,
    query: Option<&str>,
    rows: &SparseMatrix,
    row: usize,
) {
    line.extend(query.into_iter().flat_map(|query| [" ", query]));
    let last = rows.columns() - 1;
    let before_last = rows.row(row).filter(|&(column, _)| column < last);
    for (column, value) in before_last.chain([(last, rows.get(row, last))]) {
        _ = write!(line, " {}:", column + first_index);
        if value.is_nan() { line.push_str("nan") } else { push_number(line, value) }
    }
}

fn arff_value(value: &Value) -> String {
    match value {
        Value::Missing => "?".to_owned(),
        Value::Number(number) => number_text(*number),
        Value::Text(text) => arff_text(text),
    }
}

fn arff_text(text: &str) -> String {
    if !is_missing(text) && text.chars().all(|c| c.is_alphanumeric() || "_-+.<>=/".contains(c)) {
        return text.to_owned();
    }
    let escapes = [("\\", r"\\"), ("'", r"\'"), ("\n", r"\n"), ("\r", r"\r"), ("\t", r"\t")];
    let escaped = escapes.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
    format!("'{escaped}'")
}

/// An ARFF header, or KEEL's with its ranges, inputs and output.
pub(super) fn arff_header(table: &Resampled, columns: &[Column], is_keel: bool) -> String {
    let name = |column: &Column| arff_text(if column.name.is_empty() { "id" } else { column.name });
    let mut header = "@relation resampled\n".to_owned();
    for column in columns {
        let kind = match (&column.kind, column.part) {
            (Type::Nominal(levels), _) => {
                format!(
                    "{{{}}}",
                    levels.iter().map(|level| arff_text(level)).collect::<Vec<_>>().join(", ")
                )
            }
            (Type::Text, _) => "string".to_owned(),
            (kind, Part::Feature(slot)) if is_keel => {
                let bound =
                    |pick| number_text(table.feature_values(slot).reduce(pick).unwrap_or(0.0));
                let word = if *kind == Type::Whole { "integer" } else { "real" };
                format!("{word} [{}, {}]", bound(f64::min as fn(f64, f64) -> f64), bound(f64::max))
            }
            _ => "numeric".to_owned(),
        };
        header.extend(["@attribute ", &name(column), " ", &kind, "\n"]);
    }
    if is_keel {
        let names = |is_label: bool| {
            let chosen = columns.iter().filter(|column| (column.part == Part::Label) == is_label);
            chosen.map(name).collect::<Vec<_>>().join(", ")
        };
        header.extend(["@inputs ", &names(false), "\n@outputs ", &names(true), "\n"]);
    }
    header + "@data\n"
}

/// A file's own ARFF or KEEL header, with `real` for each `integer` that now holds fractions.
pub(super) fn with_fractions(header: &str, columns: &[Column]) -> String {
    let mut columns = columns.iter();
    let mend = |line: &str| {
        let column = (keyword(line).0 == "@attribute").then(|| columns.next()).flatten();
        let lower = line.to_ascii_lowercase();
        let is_type = |at: &usize| {
            let after = lower[at + "integer".len()..].trim_start();
            lower[..*at].ends_with([' ', '\t'])
                && (after.is_empty() || after.starts_with(['[', '%']))
        };
        match (column, lower.match_indices("integer").map(|(at, _)| at).find(is_type)) {
            (Some(column), Some(at)) if column.kind == Type::Real => {
                [&line[..at], "real", &line[at + "integer".len()..]].concat()
            }
            _ => line.to_owned(),
        }
    };
    header.split_inclusive(['\n', '\r']).map(mend).collect()
}
