use steelyard_experiment::{ColumnFacts, Inspection};

use crate::text::{describe, paragraph};
use crate::{Table, p_value};

/// What `inspect` found, with each class of the label column and its count.
pub fn inspection_text(inspection: &Inspection, classes: &[(String, usize)]) -> String {
    let counts = classes.iter().map(|(name, count)| [name.clone(), count.to_string()]);
    let mut text = paragraph(&describe(&inspection.data));
    text += &format!("\n{}\n", Table::new(["class", "rows"]).rows(counts));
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
        ["column", "type", "missing", "p normal (pos.)", "p normal (neg.)", "p equal variances"];
    text += &format!("{}\n", Table::new(header).rows(inspection.columns.iter().map(row)));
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
    let p_values = column.tests.iter().flat_map(|test| {
        [test.normality_p_positives, test.normality_p_negatives, test.equal_variance_p]
    });
    let mut row = vec![column.name.clone(), kind, column.missing.to_string()];
    row.extend(p_values.map(|p| p.map_or("-".into(), p_value)));
    row
}
