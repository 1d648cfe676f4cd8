//! The paper's conclusions, each judged by a stated rule, on our tables or on its own.

use steelyard::report::Table;

use super::Cell;
use super::measure::{ARMS, CLASSIFIERS, Growth};
use super::reading::{Reading, exchanged, printed};
use super::tables::{NEAR, distance};
use crate::replicate::chapter::{Finding, Outcome, line};

/// The one-sided arms. Each one's hard form comes next.
const ONE_SIDED: [usize; 4] = [1, 3, 5, 7];
const RANDOM: usize = 1;
const WILSON: usize = 5;

type Judge = fn(&Reading) -> (bool, String);

const CLAIMS: [(&str, Judge); 5] = [
    ("One-sided selection beats hard selection", beats_hard),
    ("It does so significantly for every selector and classifier", always_significant),
    ("Every one-sided selection beats the original matrix", beats_original),
    ("One-sided WE is best for 1-NN", |reading| is_best(reading, 0, WILSON)),
    ("One-sided RS is best for Fisher", |reading| is_best(reading, 1, RANDOM)),
];

fn beats_hard(reading: &Reading) -> (bool, String) {
    let rows = reading.tables.iter().flat_map(|table| &table.rows);
    let pairs: Vec<bool> =
        rows.flat_map(|row| ONE_SIDED.map(|arm| row[arm] > row[arm + 1])).collect();
    let wins = pairs.iter().filter(|&&won| won).count();
    (
        2 * wins > pairs.len(),
        format!("It is ahead in {wins} of {} pairs of cells. Rule: in most.", pairs.len()),
    )
}

fn always_significant(reading: &Reading) -> (bool, String) {
    all_pairings("Wilcoxon's test finds it at 0.05", |classifier, arm| {
        reading.tables[classifier].beats(arm, arm + 1, 0.05)
    })
}

fn beats_original(reading: &Reading) -> (bool, String) {
    all_pairings("Its average rank is better", |classifier, arm| {
        let ranks = &reading.tables[classifier].ranking.friedman.average_ranks;
        ranks[arm] < ranks[0]
    })
}

/// Asks something of each one-sided selector with each classifier.
fn all_pairings(what: &str, holds: impl Fn(usize, usize) -> bool) -> (bool, String) {
    let pairings = [0, 1].into_iter().flat_map(|classifier| ONE_SIDED.map(|arm| (classifier, arm)));
    let failing = pairings.filter(|&(classifier, arm)| !holds(classifier, arm));
    let names: Vec<_> = failing
        .map(|(classifier, arm)| format!("{} with {}", ARMS[arm].1, CLASSIFIERS[classifier].1))
        .collect();
    let but =
        if names.is_empty() { String::new() } else { format!(", not for {}", names.join(", ")) };
    (names.is_empty(), format!("{what} for {} of 8 pairings{but}.", 8 - names.len()))
}

fn is_best(reading: &Reading, classifier: usize, arm: usize) -> (bool, String) {
    let ranks = &reading.tables[classifier].ranking.friedman.average_ranks;
    let others = (0..ranks.len()).filter(|&other| other != arm);
    let rival = others.min_by(|&a, &b| ranks[a].total_cmp(&ranks[b])).unwrap_or(arm);
    (
        ranks[arm] < ranks[rival],
        format!(
            "Its average rank is {:.2}, against {:.2} for {}, the best of the others.",
            ranks[arm], ranks[rival], ARMS[rival].1
        ),
    )
}

pub(super) fn judge(reading: &Reading) -> [Finding; 5] {
    CLAIMS.map(|(claim, judge)| {
        let (holds, evidence) = judge(reading);
        Finding::claim(holds, format!("{claim}. {evidence}"))
    })
}

pub(super) fn table(readings: &[Reading; 3]) -> Table {
    let word = |finding: (bool, String)| if finding.0 { "holds" } else { "does not hold" };
    Table::new(line("conclusion", readings.iter().map(|reading| reading.name)))
        .rows(CLAIMS.map(|(claim, judge)| line(claim, readings.iter().map(judge).map(word))))
}

pub(super) fn growth(growths: &[Growth]) -> Finding {
    let (mut holds, mut parts) = (true, Vec::new());
    for Growth { name, points: [[_, first_tpr, first_tnr], .., [_, tpr, tnr]] } in growths {
        holds &= first_tpr < tpr && first_tnr > tnr && tpr < tnr;
        parts.push(format!("On {name}, TPr goes from {first_tpr:.2} to {tpr:.2} and TNr from {first_tnr:.2} to {tnr:.2}."));
    }
    Finding::claim(
        holds,
        format!(
            "As positives are added, Fisher's TPr rises and its TNr falls, but TPr stays the lower. {}",
            parts.join(" ")
        ),
    )
}

pub(super) fn columns(cells: &[Cell]) -> Finding {
    let (as_printed, swapped) = (distance(cells, true, printed), distance(cells, true, exchanged));
    Finding::claim(
        as_printed <= swapped,
        format!(
            "The CNN, WE and WE+CNN columns are printed in the right tables. They are {as_printed:.3} from ours on average as printed, and {swapped:.3} when exchanged between Tables 3 and 4; the other columns are {:.3} away.",
            distance(cells, false, printed)
        ),
    )
}

/// The cells that stay far from ours under the reading that fits better.
pub(super) fn leftovers(cells: &[Cell]) -> String {
    let (name, tables): (_, fn(_) -> _) = if columns(cells).outcome == Outcome::Holds {
        ("As printed", printed)
    } else {
        ("Even when exchanged", exchanged)
    };
    let far = cells.iter().filter(|cell| (cell.ours - cell.within(tables)).abs() > NEAR);
    let far: Vec<_> = far
        .map(|cell| {
            format!(
                "{} ({:.3} here, {:.3} published)",
                cell.names().join(" "),
                cell.ours,
                cell.within(tables)
            )
        })
        .collect();
    let list = if far.is_empty() { "none".into() } else { far.join("; ") };
    format!(
        "{name}, these are further off: {list}. The paper does not say how it coded Breast's categories."
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_selectors_depend_on_which_table_holds_the_columns() {
        let best = |tables: fn(_) -> _| {
            let reading = Reading::new("", &(0..8).map(tables).collect::<Vec<_>>()).unwrap();
            [is_best(&reading, 0, WILSON).0, is_best(&reading, 1, RANDOM).0]
        };
        assert_eq!(best(printed), [true, true]);
        assert_ne!(best(exchanged), [true, true]);
    }
}
