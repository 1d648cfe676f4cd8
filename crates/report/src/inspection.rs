use steelyard_experiment::{ColumnFacts, Inspection, date_text};

use crate::text::{decimal, describe, four_digits, paragraph};
use crate::{Table, p_value};

/// What `inspect` found, with each class of the label column and its count.
pub fn inspection_text(inspection: &Inspection, classes: &[(String, usize)]) -> String {
    let counts = classes.iter().map(|(name, count)| [name.clone(), count.to_string()]);
    let mut text = paragraph(&describe(&inspection.data));
    text += &format!("\n{}\n", Table::new(["class", "rows"]).rows(counts));
    if classes.len() > 2 && inspection.matrix.is_none() {
        let positive = &inspection.data.positive;
        text += &paragraph(&format!(
            "AUC and the tests set '{positive}' against all the other classes."
        ));
    }
    if let Some(matrix) = &inspection.matrix {
        return text
            + &paragraph(&format!(
                "A matrix with entries up to {}, and up to {} on its diagonal. Mirrored entries differ by up to {:.3}, and {:.1}% of sampled triples break the triangle inequality.",
                matrix.largest,
                matrix.diagonal,
                matrix.asymmetry,
                100.0 * matrix.broken_triangles
            ));
    }

    let header =
        ["column", "type", "missing", "min", "median", "max", "AUC", "p normal", "p equal var."];
    text += &format!("{}\n", Table::new(header).rows(inspection.columns.iter().map(row)));
    text += &paragraph(
        "AUC is the column's own: far from 0.5, either way, it tells the classes apart. Near 0 or 1, it may give the label away.",
    );
    let readings = inspection.columns.iter().map(|column| {
        let read = shortened(column.example.as_deref().unwrap_or_default());
        [
            column.name.clone(),
            column.written.as_deref().map_or_else(|| read.clone(), shortened),
            read,
        ]
    });
    text += &format!("\n{}\n", Table::new(["column", "first cell", "read as"]).rows(readings));
    let codes = inspection.columns.iter().filter(|column| column.may_be_codes);
    let codes: Vec<String> =
        codes.map(|column| format!("'{}' ({})", column.name, column.distinct)).collect();
    if !codes.is_empty() {
        text += &paragraph(&format!(
            "These hold whole numbers that recur: {}. If any are codes, and not counts or grades, name them with --categorical.",
            codes.join(", ")
        ));
    }
    text += &paragraph(&format!(
        "Rows that repeat the features of an earlier one: {}.",
        inspection.repeated_rows
    ));
    let tests: Vec<_> = inspection.columns.iter().flat_map(|column| column.tests).collect();
    if !tests.is_empty() {
        text += &paragraph(&format!(
            "Of {} numeric columns, {} are not normal within the classes (Shapiro-Wilk) and {} differ in variance between them (Levene), at 0.05.",
            tests.len(),
            tests.iter().filter(|test| test.normality_rejected).count(),
            tests.iter().filter(|test| test.equal_variance_rejected).count(),
        ));
    }
    let rank = inspection
        .rank
        .map_or("too large to find the rank of".into(), |rank| format!("of rank {rank}"));
    let (missing, width) = (inspection.missing, inspection.encoded_columns.unwrap_or(0));
    text + &paragraph(&format!(
        "{missing} cells are missing. Encoded, the table has {width} columns and is {rank}."
    ))
}

fn row(column: &ColumnFacts) -> Vec<String> {
    let kind =
        column.levels.map_or(column.kind.into(), |levels| format!("{} ({levels})", column.kind));
    // The lesser of the two classes' p-values.
    let normal = column.tests.and_then(|test| {
        [test.normality_p_positives, test.normality_p_negatives]
            .into_iter()
            .flatten()
            .reduce(f64::min)
    });
    let p_values = [normal, column.tests.and_then(|test| test.equal_variance_p)];
    let mut row = vec![column.name.clone(), kind, column.missing.to_string()];
    let shown =
        |value: f64| if column.kind == "date" { date_text(value.floor()) } else { short(value) };
    row.extend(
        [column.min, column.median, column.max].map(|value| value.map(shown).unwrap_or_default()),
    );
    row.push(decimal(column.auc));
    row.extend(
        p_values.map(|p| p.filter(|_| column.levels.is_none()).map(p_value).unwrap_or_default()),
    );
    row
}

/// A value as it was probably typed, or else to four digits.
fn short(value: f64) -> String {
    Some(value.to_string()).filter(|text| text.len() <= 9).unwrap_or_else(|| four_digits(value))
}

/// The start of a cell, on one line.
fn shortened(cell: &str) -> String {
    const SHOWN: usize = 28;
    let start: String =
        cell.chars().take(SHOWN).map(|c| if c.is_whitespace() { ' ' } else { c }).collect();
    if cell.chars().count() > SHOWN { start + "..." } else { start }
}
