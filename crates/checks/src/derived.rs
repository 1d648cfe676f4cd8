//! The label given away by what models derive from columns: the time between two dates, or one word.

use steelyard_data::{Column, ColumnKind, Labels, Matrix, Table};

use crate::{Finding, leaks};

/// The dates that are tried in pairs.
const MOST_DATES: usize = 8;
/// A word gives the label away if it is in this share of the rare class's rows, and this share of its
/// rows are of that class. Words that merely tell much are what text is for.
const WORD_SHARE: f64 = 0.99;
/// A smaller class shows no such pattern.
const MIN_CLASS: usize = 20;

/// A finding, if dates or text among `columns` give the label away.
pub(crate) fn leak(table: &Table<'_>, labels: &Labels, columns: &[usize]) -> Option<Finding> {
    let of_kind = |kind: ColumnKind| {
        columns.iter().copied().filter(move |&column| table.columns()[column].kind() == kind)
    };
    let dates: Vec<usize> = of_kind(ColumnKind::Date).take(MOST_DATES).collect();
    let mut pairs = dates
        .iter()
        .enumerate()
        .flat_map(|(index, &second)| dates[..index].iter().map(move |&first| vec![first, second]));
    // A table's only column is plainly meant as a feature.
    let text = || {
        of_kind(ColumnKind::Text)
            .find(|&column| columns.len() > 1 && has_word_of_one_class(table, labels, column))
    };
    let leaking = pairs
        .find(|pair| gap_gives_label_away(table, labels, pair))
        .or_else(|| Some(vec![text()?]));
    leaking.map(|columns| Finding::GivesLabelAway { columns })
}

fn gap_gives_label_away(table: &Table<'_>, labels: &Labels, pair: &[usize]) -> bool {
    // The second column is constant. It is there since a table's only column is never suspected.
    let gap = |row: usize, column: usize| {
        [table.cell(row, pair[1]) - table.cell(row, pair[0]), 0.0][column]
    };
    let gaps = Table::new(
        vec![Column::numeric("gap"), Column::numeric("constant")],
        Matrix::from_fn(table.rows(), 2, gap),
    );
    gaps.is_ok_and(|gaps| leaks::find(&gaps, labels, &[0], &[]).is_some())
}

fn has_word_of_one_class(table: &Table<'_>, labels: &Labels, column: usize) -> bool {
    let Some(documents) = table.columns()[column].documents() else { return false };
    let rare = 2 * labels.positives() <= labels.rows();
    let rare_rows = labels.positives().min(labels.negatives());
    // For each term, its rows of the common class and of the rare one.
    let mut counts = vec![[0.0; 2]; documents.term_count()];
    for row in (0..table.rows()).filter(|&row| !table.cell(row, column).is_nan()) {
        for &[term, _] in documents.terms_of(table.cell(row, column) as usize) {
            counts[term as usize][usize::from(labels.is_positive()[row] == rare)] += 1.0;
        }
    }
    let is_of_rare =
        |&[common, rare]: &[f64; 2]| rare >= WORD_SHARE * (rare_rows as f64).max(rare + common);
    rare_rows >= MIN_CLASS && counts.iter().any(is_of_rare)
}
