//! How often the verdict claims that rebalancing ranks better, where the truth is known.

use rayon::prelude::*;
use steelyard::experiment::Problem;
use steelyard::report::{Page, Table};
use steelyard::simulate::{Normal, Population};

use super::Record;
use crate::Result;
use crate::replicate::chapter::{Finding, line, seed_of_draw, study};

const DRAWS: usize = 300;
/// An empty list stands for the default methods.
const LISTS: [(&str, &[&str]); 2] = [("none,over", &["none", "over"]), ("default", &[])];
const MOST_FALSE: f64 = 0.05;
const LEAST_POWER: f64 = 0.85;

struct Setting {
    name: &'static str,
    /// The rows, means and variances of the positives, and of the negatives.
    classes: [(usize, [f64; 4], [f64; 4]); 2],
}

/// LDA's direction is already the best, so any claim is false.
const EQUAL: Setting = Setting {
    name: "equal covariances",
    classes: [(50, [0.75; 4], [1.0; 4]), (450, [0.0; 4], [1.0; 4])],
};
/// Pooling by class size hides the positives' spread, so rebalancing turns the direction for the better.
const UNEQUAL: Setting = Setting {
    name: "unequal covariances",
    classes: [
        (100, [2.0, 1.5, 0.0, 0.0], [36.0, 1.0, 1.0, 1.0]),
        (1900, [0.0; 4], [0.25, 1.0, 1.0, 1.0]),
    ],
};

impl Setting {
    /// The number of data sets on which a gain is claimed.
    fn claims(&self, methods: &[&str], draws: usize, seed: u64) -> Result<usize> {
        let [positives, negatives] =
            self.classes.map(|(_, means, variances)| Normal::diagonal(&means, &variances));
        let population = Population::new(positives?, negatives?)?;
        let claims = |draw: usize| {
            let seed = seed_of_draw(seed, self.name, draw);
            let dataset = population.sample(self.classes[0].0, self.classes[1].0, seed)?;
            let comparison = study("lda", methods, seed)?.run(&Problem::dataset(&dataset)?)?;
            let better =
                comparison.verdicts[0].ranks_better.as_ref().ok_or("the verdict gave no answer")?;
            Ok(usize::from(!better.is_empty()))
        };
        (0..draws).into_par_iter().map(claims).sum()
    }
}

/// The claims in each setting, under each list of methods.
pub(super) struct Trust([[usize; 2]; 2]);

fn share(claims: usize) -> f64 {
    claims as f64 / DRAWS as f64
}

fn in_words(claims: usize) -> String {
    format!("{claims} of {DRAWS} ({:.1}%)", 100.0 * share(claims))
}

impl Trust {
    pub(super) fn new(seed: u64) -> Result<Self> {
        let count = |setting: &Setting| -> Result<[usize; 2]> {
            eprintln!("beyond: the verdict under {}", setting.name);
            Ok([setting.claims(LISTS[0].1, DRAWS, seed)?, setting.claims(LISTS[1].1, DRAWS, seed)?])
        };
        Ok(Self([count(&EQUAL)?, count(&UNEQUAL)?]))
    }

    pub(super) fn findings(&self) -> [Finding; 2] {
        let [wrong, right] = self.0;
        let both = |[short, default]: [usize; 2]| {
            format!(
                "{} data sets with --methods none,over, and {} with the default methods",
                in_words(short),
                in_words(default)
            )
        };
        [
            Finding::target(
                wrong.iter().all(|&claims| share(claims) <= MOST_FALSE),
                format!(
                    "Where rebalancing cannot rank better, the verdict says that it does on {}. Target: at most {}%.",
                    both(wrong),
                    100.0 * MOST_FALSE
                ),
            ),
            Finding::target(
                share(right[0]) >= LEAST_POWER,
                format!(
                    "Where it does rank better, the verdict says so on {}. Target: at least {}% with none,over.",
                    both(right),
                    100.0 * LEAST_POWER
                ),
            ),
        ]
    }

    pub(super) fn records(&self) -> impl Iterator<Item = Record> {
        [EQUAL.name, UNEQUAL.name].into_iter().zip(self.0).flat_map(|(setting, counts)| {
            LISTS.into_iter().zip(counts).map(move |((list, _), claims)| {
                (["verdict", setting, "lda", list, "claim_rate"].map(String::from), share(claims))
            })
        })
    }

    pub(super) fn write(&self, page: Page) -> Page {
        let rows = [EQUAL, UNEQUAL].into_iter().zip(self.0).map(|(setting, counts)| {
            let classes = setting.classes.map(|(rows, means, variances)| {
                format!("{rows} from N({means:?}, diag {variances:?})")
            });
            line(setting.name, counts.map(in_words).into_iter().chain(classes))
        });
        page.subsection("Can the verdict be trusted?")
            .paragraph("How often it claims that some method raises LDA's AUC, over fresh data sets with 10 × 5 folds on each. Under equal covariances every such claim is false; under these unequal ones it is true.")
            .table(&Table::new(["population", "none,over", "default methods", "positives", "negatives"]).rows(rows))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_verdict_tells_the_two_populations_apart() {
        let [wrong, right] =
            [EQUAL, UNEQUAL].map(|setting| setting.claims(LISTS[0].1, 20, 0).unwrap());
        // Each bound fails less than once in 100 seeds if the rates are at their targets.
        assert!(wrong <= 4 && right >= 13, "{wrong} and {right} of 20");
    }
}
