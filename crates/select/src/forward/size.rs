//! How many prototypes are enough.

use steelyard_linalg::dot;

use super::Forward;
use super::path::Path;

/// The search ends at twice the best size so far, but not before this many further prototypes.
const PATIENCE: usize = 10;
/// A size within this many standard errors of the best is tied with it.
const NEAR_TIE: f64 = 0.5;

/// A selection on some rows, and the places of the others on which it is judged.
struct Trial<'f> {
    path: Path<'f>,
    judged: Vec<usize>,
}

impl Forward {
    /// The fewest prototypes, up to `most`, whose AUC on left-out rows is within half a standard
    /// error of the best. Each fold is the objects to choose and fit on, and those to judge on,
    /// both in ascending order.
    pub fn fewest_needed(&self, folds: &[[&[usize]; 2]], most: usize) -> usize {
        let mut trials: Vec<Trial<'_>> = folds.iter().map(|&fold| self.trial(fold)).collect();
        let judged: Vec<usize> =
            trials.iter().flat_map(|trial| trial.judged.iter().copied()).collect();
        let by_place = self.balanced_weights(&judged);
        let weights: Vec<f64> = judged.iter().map(|&place| by_place[place]).collect();

        // For each size, each judged row's loss. Their weighted mean is 1 − AUC.
        let (mut losses, mut best): (Vec<Vec<f64>>, usize) = (Vec::new(), 0);
        while losses.len() < most.min(best + 1 + PATIENCE.max(best)) {
            trials.iter_mut().for_each(|trial| _ = trial.path.add_best(&self.ranks));
            losses.push(trials.iter().flat_map(|trial| self.shares_outranking(trial)).collect());
            if dot(&weights, &losses[losses.len() - 1]) < dot(&weights, &losses[best]) {
                best = losses.len() - 1;
            }
        }
        1 + losses.iter().position(|of_size| is_tied(of_size, &losses[best], &weights)).unwrap_or(0)
    }

    fn trial(&self, [fitted, judged]: [&[usize]; 2]) -> Trial<'_> {
        let places = |objects: &[usize]| {
            Vec::from_iter(objects.iter().flat_map(|object| self.rows.binary_search(object)))
        };
        let mut path = self.path(&places(fitted));
        for (column, candidate) in self.candidates.iter().enumerate() {
            if fitted.binary_search(candidate).is_err() {
                path.exclude(column);
            }
        }
        Trial { path, judged: places(judged) }
    }

    /// For each judged row, the share of the other classes' rows that score higher for its class.
    /// A tie counts half.
    fn shares_outranking(&self, Trial { path, judged }: &Trial<'_>) -> Vec<f64> {
        let score = |place: usize, class: usize| {
            let fitted = |class: usize| {
                f64::from(self.classes[place] == class) - path.residual(class, place)
            };
            if self.class_count == 2 && class == 1 { -fitted(0) } else { fitted(class) }
        };
        let rivals_of = |class: usize| {
            let others = judged.iter().filter(|&&place| self.classes[place] != class);
            let mut scores: Vec<f64> = others.map(|&place| score(place, class)).collect();
            scores.sort_unstable_by(f64::total_cmp);
            scores
        };
        let rivals: Vec<Vec<f64>> = (0..self.class_count).map(rivals_of).collect();
        let share = |&place: &usize| {
            let (own, rivals) = (score(place, self.classes[place]), &rivals[self.classes[place]]);
            let (below, not_above) = (
                rivals.partition_point(|&one| one < own),
                rivals.partition_point(|&one| one <= own),
            );
            (rivals.len() as f64 - (below + not_above) as f64 / 2.0) / rivals.len().max(1) as f64
        };
        judged.iter().map(share).collect()
    }
}

/// By DeLong's standard error of a difference in AUC. The weights sum to 1.
fn is_tied(losses: &[f64], least: &[f64], weights: &[f64]) -> bool {
    let excess: Vec<f64> = losses.iter().zip(least).map(|(loss, least)| loss - least).collect();
    let mean = dot(weights, &excess);
    // A row moves its own loss and, by as much in all, those of its rivals.
    let influence = |(one, weight): (&f64, &f64)| 2.0 * weight * (one - mean);
    let variance: f64 = excess.iter().zip(weights).map(|row| influence(row).powi(2)).sum();
    mean <= NEAR_TIE * variance.sqrt()
}
