//! A pair of Tables 3 and 4, ours or the paper's, and the ranks and counts that follow from it.

use steelyard::stats::{MethodRanking, rank_methods};

use super::published::{PUBLISHED, Row};
use crate::Result;
use crate::replicate::chapter::Finding;

/// The first of the columns that seem to have changed places between the two tables.
pub(super) const FIRST_EXCHANGED: usize = 3;
pub(super) const LEVELS: [f64; 2] = [0.10, 0.05];

/// One classifier's table.
pub(super) struct Ranked {
    pub(super) rows: Vec<Row>,
    pub(super) ranking: MethodRanking,
    /// Without the original, as in Tables 5 and 6.
    selections: MethodRanking,
}

impl Ranked {
    fn new(rows: Vec<Row>) -> Result<Self> {
        let from = |first: usize| {
            rank_methods(&rows.iter().map(|row| row[first..].to_vec()).collect::<Vec<_>>(), true)
        };
        Ok(Self { ranking: from(0)?, selections: from(1)?, rows })
    }

    /// Whether Wilcoxon's test puts one arm ahead of another. Neither may be the original.
    pub(super) fn beats(&self, arm: usize, other: usize, level: f64) -> bool {
        let ends = (arm.min(other) - 1, arm.max(other) - 1);
        let mut pairs = self.selections.pairs.iter();
        pairs.any(|pair| (pair.a, pair.b) == ends && pair.winner == Some(arm - 1) && pair.p < level)
    }

    /// How many other selections each one beats.
    pub(super) fn wins(&self, level: f64) -> [usize; 8] {
        std::array::from_fn(|place| {
            (1..=8).filter(|&other| self.beats(place + 1, other, level)).count()
        })
    }
}

pub(super) struct Reading {
    pub(super) name: &'static str,
    pub(super) tables: [Ranked; 2],
}

impl Reading {
    /// From each data set's row in the two tables.
    pub(super) fn new(name: &'static str, sets: &[[Row; 2]]) -> Result<Self> {
        let table =
            |classifier: usize| Ranked::new(sets.iter().map(|rows| rows[classifier]).collect());
        Ok(Self { name, tables: [table(0)?, table(1)?] })
    }
}

pub(super) fn printed(set: usize) -> [Row; 2] {
    [PUBLISHED[0].printed[set], PUBLISHED[1].printed[set]]
}

pub(super) fn exchanged(set: usize) -> [Row; 2] {
    let [mut first, mut second] = printed(set);
    first[FIRST_EXCHANGED..].swap_with_slice(&mut second[FIRST_EXCHANGED..]);
    [first, second]
}

/// Whether Steelyard's ranking of these tables gives the paper's ranks and counts.
pub(super) fn check_ranks(tables: fn(usize) -> [Row; 2]) -> Result<Finding> {
    let reading = Reading::new("", &(0..8).map(tables).collect::<Vec<_>>())?;
    let (mut ranks, mut counts, mut statistics) = (0, 0, 0);
    for (table, published) in reading.tables.iter().zip(&PUBLISHED) {
        let friedman = &table.ranking.friedman;
        let pairs = friedman.average_ranks.iter().zip(published.ranks);
        ranks += pairs.filter(|(ours, printed)| format!("{ours:.4}").starts_with(printed)).count();
        let wins = LEVELS.into_iter().flat_map(|level| table.wins(level));
        counts += wins
            .zip(published.wins.as_flattened())
            .filter(|(ours, printed)| ours == *printed)
            .count();
        statistics += usize::from((friedman.statistic - published.friedman).abs() <= 5e-5);
    }
    let [first, second] = reading.tables.map(|table| table.ranking.friedman.statistic);
    Ok(Finding::check(
        (ranks, counts, statistics) == (18, 32, 2),
        format!(
            "Ranking the printed Tables 3 and 4 gives {ranks} of the 18 printed ranks and {counts} of the 32 counts of Tables 5 and 6. Friedman's statistics are {first:.4} and {second:.4}; {statistics} of the 2 agree with SciPy."
        ),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::replicate::chapter::Outcome;

    #[test]
    fn the_printed_tables_give_the_printed_ranks_and_counts() {
        let finding = check_ranks(printed).unwrap();
        assert_eq!(finding.outcome, Outcome::Passed, "{finding}");
        assert!(finding.text.contains("34.7113 and 32.7850"));
        assert_eq!(check_ranks(exchanged).unwrap().outcome, Outcome::Failed);
    }
}
