//! An offset for each class's score: what a cut is to two classes.

use super::{ClassConfusion, Costs, Scored, class_of_scores};
use crate::Undefined;

/// The most passes over the classes. Few rows change after the second.
const MOST_PASSES: usize = 4;
/// Merits that differ by less than this share are equal but for rounding.
const ROUNDING: f64 = 1e-10;

/// What offsets are chosen for.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Merit<'c> {
    /// The greatest mean recall.
    BalancedAccuracy,
    /// The fewest wrong predictions.
    Error,
    /// The greatest mean F1.
    F1,
    /// The greatest Matthews' correlation.
    Mcc,
    /// The least cost.
    Cost(&'c Costs),
}

/// A row that goes to a class once that class's offset passes `offset`, and else to `rival`.
struct Switch {
    offset: f64,
    rival: usize,
    truth: usize,
    weight: f64,
}

/// The offsets under which [`class_of_scores`] does best on these rows, as far as moving one at a
/// time from `start` finds. Each goes to the middle one of its equally good places. A class without
/// rows keeps its offset.
///
/// # Errors
/// If there are no rows, the lengths differ, a score is not finite, or a code is out of range.
pub fn best_offsets(
    scores: &[f64],
    truth: &[usize],
    weights: Option<&[f64]>,
    start: &[f64],
    merit: Merit<'_>,
) -> Result<Vec<f64>, Undefined> {
    let (rows, mut offsets) =
        (Scored::checked(scores, truth, weights, start.len())?, start.to_vec());
    if let Merit::Cost(costs) = merit {
        ClassConfusion::empty(start.len()).check_costs(costs)?;
    }
    let mut reached = f64::NEG_INFINITY;
    for _ in 0..MOST_PASSES {
        let before = reached;
        for class in (0..start.len()).filter(|class| truth.contains(class) && start.len() > 1) {
            (offsets[class], reached) = best_offset(rows, &offsets, class, merit);
        }
        if reached - before <= ROUNDING * reached.abs() {
            break;
        }
    }
    Ok(offsets)
}

/// One class's best offset while the others stay, and the merit there.
fn best_offset(rows: Scored<'_>, offsets: &[f64], class: usize, merit: Merit<'_>) -> (f64, f64) {
    let mut without = offsets.to_vec();
    without[class] = f64::NEG_INFINITY;
    let switch = |(scores, truth, weight): (&[f64], usize, f64)| {
        let rival = class_of_scores(scores, &without);
        Switch { offset: scores[rival] + offsets[rival] - scores[class], rival, truth, weight }
    };
    let mut switches: Vec<Switch> = rows.rows().map(switch).collect();
    switches.sort_by(|a, b| a.offset.total_cmp(&b.offset));

    let mut tally = Tally { confusion: ClassConfusion::empty(offsets.len()), cost: 0.0, merit };
    switches.iter().for_each(|row| tally.add(row.truth, row.rival, row.weight));
    // Beyond the outermost rows, a step of their typical spread stands for "never" and "always".
    let spread = switches[3 * switches.len() / 4].offset - switches[switches.len() / 4].offset;
    let beyond = |row: &Switch| spread.max(1e-9 * row.offset.abs()).max(f64::MIN_POSITIVE);
    let mut places = vec![(switches[0].offset - beyond(&switches[0]), tally.merit())];
    for (place, row) in switches.iter().enumerate() {
        tally.add(row.truth, row.rival, -row.weight);
        tally.add(row.truth, class, row.weight);
        match switches.get(place + 1) {
            Some(next) if next.offset == row.offset => {}
            // The midpoint with a row that is far out would be as far out.
            Some(next) => places.push((
                row.offset.midpoint(next.offset).min(row.offset + 1e6 * beyond(row)),
                tally.merit(),
            )),
            None => places.push((row.offset + beyond(row), tally.merit())),
        }
    }
    let most = places.iter().map(|&(_, merit)| merit).fold(f64::MIN, f64::max);
    places.retain(|&(_, merit)| most - merit <= ROUNDING * most.abs());
    places[(places.len() - 1) / 2]
}

/// Predictions so far. The cost is kept apart, as summing it anew would visit every cell.
struct Tally<'c> {
    confusion: ClassConfusion,
    cost: f64,
    merit: Merit<'c>,
}

impl Tally<'_> {
    fn add(&mut self, truth: usize, predicted: usize, weight: f64) {
        self.confusion.add(truth, predicted, weight);
        if let Merit::Cost(costs) = self.merit {
            self.cost += weight * costs.of(truth, predicted);
        }
    }

    fn merit(&self) -> f64 {
        match self.merit {
            Merit::BalancedAccuracy => self.confusion.balanced_accuracy(),
            Merit::Error => self.confusion.error().map(|error| 1.0 - error),
            Merit::F1 => self.confusion.f1(),
            Merit::Mcc => self.confusion.mcc(),
            Merit::Cost(_) => Ok(-self.cost),
        }
        .unwrap_or(0.0)
    }
}
