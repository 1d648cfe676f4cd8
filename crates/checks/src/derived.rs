//! The label given away by what models derive from columns: the time between two dates, two amounts
//! being equal, or one word.

use foldhash::HashSet;
use steelyard_data::{Column, ColumnKind, Labels, Matrix, Table};

use crate::sample::{rows_by_class, spread};
use crate::{Finding, leaks};

/// The dates that are tried in pairs.
const MOST_DATES: usize = 8;
/// The numbers that are tried in pairs, and the rows of each class on which most pairs are cleared.
const MOST_NUMBERS: usize = 100;
const SAMPLE: usize = 50;
/// A word gives the label away if it is in this share of the rare class's rows, and this share of its
/// rows are of that class. Words that merely tell much are what text is for.
const WORD_SHARE: f64 = 0.99;
/// A smaller class shows no such pattern.
const MIN_CLASS: usize = 20;

/// A finding, if dates, amounts or text among `columns` give the label away.
pub(crate) fn leak(table: &Table<'_>, labels: &Labels, columns: &[usize]) -> Option<Finding> {
    let of_kind = |kind: ColumnKind| {
        columns.iter().copied().filter(move |&column| table.columns()[column].kind() == kind)
    };
    let dates: Vec<usize> = of_kind(ColumnKind::Date).take(MOST_DATES).collect();
    let numbers: Vec<usize> = of_kind(ColumnKind::Numeric).take(MOST_NUMBERS).collect();
    let samples = rows_by_class(labels.is_positive())
        .map(|rows| Vec::from_iter(spread(rows.len(), SAMPLE).map(|place| rows[place])));
    let mut pairs = pairs_of(&dates)
        .chain(pairs_of(&numbers).filter(|pair| are_equal_in_one_class(table, &samples, pair)));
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

fn pairs_of(columns: &[usize]) -> impl Iterator<Item = Vec<usize>> {
    let with_earlier = |(index, &second): (usize, &usize)| {
        columns[..index].iter().map(move |&first| vec![first, second])
    };
    columns.iter().enumerate().flat_map(with_earlier)
}

/// Whether two columns are mostly equal in one class's sample, at many values, and never in the other's, as
/// the amounts billed and paid are.
fn are_equal_in_one_class(table: &Table<'_>, samples: &[Vec<usize>; 2], pair: &[usize]) -> bool {
    let equal = |rows: &Vec<usize>| {
        let both = rows.iter().map(|&row| [table.cell(row, pair[0]), table.cell(row, pair[1])]);
        Vec::from_iter(both.filter(|[first, second]| first == second).map(|[first, _]| first))
    };
    let equal = samples.each_ref().map(equal);
    (0..2).any(|class| {
        let distinct: HashSet<u64> = equal[class].iter().copied().map(leaks::bits).collect();
        2 * equal[class].len() >= samples[class].len()
            && 3 * distinct.len() >= equal[class].len()
            && equal[1 - class].len() <= 1
    })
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
