//! Every method against merely moving the cut or weighting the classes, on both papers' data.

use steelyard::data::Dataset;
use steelyard::experiment::{Comparison, Metric, Problem, Space, Splitting};
use steelyard::report::{Page, Table};
use steelyard::stats::{corrected_t, holm};

use super::Record;
use crate::Result;
use crate::replicate::chapter::{Finding, differences, line, mean, study, values_of};
use crate::replicate::sets::Stock;
use crate::replicate::xue::{SIMULATED, simulated};

const BASELINES: [&str; 3] = ["threshold", "tuned", "weight"];
const METHODS: [&str; 21] = [
    "none",
    "threshold",
    "tuned",
    "weight",
    "over",
    "smote",
    "borderline-smote",
    "adasyn",
    "under",
    "under:hard",
    "wilson",
    "wilson:hard",
    "hart",
    "hart:hard",
    "wilson+hart",
    "wilson:hard+hart:hard",
    "tomek",
    "ncr",
    "nearmiss",
    "kcentres",
    "modeseek",
];
/// Each paper's setting, and trees: its models, their space, and the most rows that they are run on.
const SETTINGS: [(&str, Space, usize); 3] = [
    ("lda", Space::Features, usize::MAX),
    ("boost", Space::Features, 2500),
    ("fisher:ridge=auto,knn", Space::Dissimilarity, 1500),
];
const FOLDS: usize = 5;
/// Overlap limits what more repeats could add: ten would narrow the intervals by about a quarter.
const REPEATS: usize = 2;

/// One model with every method, on many data sets.
pub(super) struct Survey {
    model: &'static str,
    sets: Vec<Measured>,
}

/// One data set: each method's means, or why it did not run.
struct Measured {
    name: String,
    arms: Vec<std::result::Result<Means, String>>,
}

struct Means {
    auc: f64,
    balanced_accuracy: f64,
    error: f64,
    /// For each baseline that ran, the gain in balanced accuracy and whether it is more than noise.
    versus: [Option<(f64, bool)>; 3],
}

impl Measured {
    fn new(name: &str, comparison: &Comparison, model: &str) -> Result<Self> {
        let of = |method: &str, metric| values_of(comparison.arm(model, method)?, metric);
        let means = |method: &str| {
            let [auc, balanced_accuracy, error] =
                [Metric::Auc, Metric::BalancedAccuracy, Metric::Error]
                    .map(|metric| of(method, metric).map(mean));
            Some(Means {
                auc: auc?,
                balanced_accuracy: balanced_accuracy?,
                error: error?,
                versus: [None; 3],
            })
        };
        let reason = |method: &str| {
            comparison.arm(model, method).and_then(|arm| arm.reason.clone()).unwrap_or_default()
        };
        let mut arms = METHODS.map(|method| means(method).ok_or_else(|| reason(method)));
        for (place, baseline) in BASELINES.into_iter().enumerate() {
            let Some(base) = of(baseline, Metric::BalancedAccuracy) else { continue };
            let (mut compared, mut tests) = (Vec::new(), Vec::new());
            for (method, arm) in
                METHODS.into_iter().zip(&mut arms).filter(|(method, _)| *method != baseline)
            {
                if let (Some(own), Ok(arm)) = (of(method, Metric::BalancedAccuracy), arm) {
                    tests.push(corrected_t(&differences(&own, &base), 1.0 / (FOLDS - 1) as f64)?);
                    compared.push(arm);
                }
            }
            let adjusted = holm(&tests.iter().map(|test| test.p).collect::<Vec<_>>());
            for ((arm, test), p) in compared.into_iter().zip(tests).zip(adjusted) {
                arm.versus[place] = Some((test.difference, p < 0.05));
            }
        }
        Ok(Self { name: name.to_owned(), arms: arms.into() })
    }

    fn ran(&self) -> impl Iterator<Item = (&'static str, &Means)> {
        METHODS
            .into_iter()
            .zip(&self.arms)
            .flat_map(|(method, arm)| Some((method, arm.as_ref().ok()?)))
    }

    fn arm(&self, method: &str) -> Option<&Means> {
        self.ran().find(|(name, _)| *name == method).map(|(_, means)| means)
    }
}

impl Survey {
    pub(super) fn all(stock: &Stock, seed: u64) -> Result<Vec<Self>> {
        let mut sets: Vec<(String, Dataset<'_>)> = Vec::new();
        for found in &stock.found {
            // The papers take different classes of one file.
            let is_shared =
                stock.found.iter().filter(|other| other.set.name == found.set.name).count() > 1;
            let class =
                if is_shared { format!(" ({})", found.set.positive) } else { String::new() };
            sets.push((format!("{}{class}", found.set.name), found.dataset.clone()));
        }
        for name in SIMULATED {
            sets.push((name.to_owned(), simulated(name, 0, seed)?.0));
        }
        let mut surveys = Vec::new();
        for (models, space, most_rows) in SETTINGS {
            let mut study = study(models, &METHODS, seed)?;
            (study.splitting, study.settings.space) =
                (Splitting::Folds { folds: FOLDS, repeats: REPEATS }, Some(space));
            let mut own: Vec<_> =
                models.split(',').map(|model| Self { model, sets: Vec::new() }).collect();
            for (name, dataset) in
                sets.iter().filter(|(_, dataset)| dataset.labels().rows() <= most_rows)
            {
                eprintln!("beyond: every method for {models} on {name}");
                let comparison = study.run(&Problem::dataset(dataset)?)?;
                for survey in &mut own {
                    survey.sets.push(Measured::new(name, &comparison, survey.model)?);
                }
            }
            surveys.extend(own);
        }
        Ok(surveys)
    }

    pub(super) fn records(&self) -> impl Iterator<Item = Record> {
        self.sets.iter().flat_map(move |set| {
            set.ran().flat_map(move |(method, means)| {
                let values = [
                    (Metric::Auc, means.auc),
                    (Metric::BalancedAccuracy, means.balanced_accuracy),
                    (Metric::Error, means.error),
                ];
                values.map(|(metric, value)| {
                    (
                        ["methods", &set.name, self.model, method, metric.name()].map(String::from),
                        value,
                    )
                })
            })
        })
    }

    /// The baselines that this model can use, with their places.
    fn baselines(&self) -> impl Iterator<Item = (usize, &'static str)> {
        BASELINES
            .into_iter()
            .enumerate()
            .filter(|(_, name)| self.sets.iter().any(|set| set.arm(name).is_some()))
    }

    fn summary(&self) -> String {
        let parts = self.baselines().map(|(place, baseline)| {
            let resampled = self
                .sets
                .iter()
                .flat_map(Measured::ran)
                .filter(|(method, _)| !METHODS[..4].contains(method));
            let contests: Vec<_> = resampled.flat_map(|(_, means)| means.versus[place]).collect();
            let [wins, losses] = tally(&contests);
            format!(
                "beats {baseline} in {wins} and loses to it in {losses} of {} contests",
                contests.len()
            )
        });
        format!(
            "For {} on {} data sets, adding or removing rows {}.",
            self.model,
            self.sets.len(),
            parts.collect::<Vec<_>>().join("; ")
        )
    }

    /// Whether rebalancing helps this model, in ranking and in deciding.
    pub(super) fn finding(&self) -> Finding {
        let gain_in_auc = |method: &str| {
            let gains =
                self.sets.iter().flat_map(|set| Some(set.arm(method)?.auc - set.arm("none")?.auc));
            Some(mean(gains))
                .filter(|gain| gain.is_finite())
                .map(|gain| format!("{gain:+.3} with {method}"))
        };
        let gains: Vec<String> =
            ["weight", "over", "smote", "under"].into_iter().flat_map(gain_in_auc).collect();
        Finding::measured(format!(
            "{} Its mean AUC changes by {}.",
            self.summary(),
            gains.join(", ")
        ))
    }

    fn by_method(&self) -> Table {
        let mut header = line("method", ["sets", "AUC", "error rate", "balanced accuracy"]);
        header.extend(self.baselines().map(|(_, name)| format!("against {name} (wins, losses)")));
        Table::new(header).rows(METHODS.into_iter().flat_map(|method| {
            let arms: Vec<&Means> = self.sets.iter().flat_map(|set| set.arm(method)).collect();
            let average = |of: fn(&&Means) -> f64| format!("{:.3}", mean(arms.iter().map(of)));
            let mut row = line(
                method,
                [
                    arms.len().to_string(),
                    average(|arm| arm.auc),
                    average(|arm| arm.error),
                    average(|arm| arm.balanced_accuracy),
                ],
            );
            row.extend(self.baselines().map(|(place, _)| {
                let contests: Vec<_> = arms.iter().flat_map(|arm| arm.versus[place]).collect();
                let ([wins, losses], gain) =
                    (tally(&contests), mean(contests.iter().map(|contest| contest.0)));
                if contests.is_empty() {
                    "–".into()
                } else {
                    format!("{gain:+.3} ({wins}, {losses})")
                }
            }));
            (!arms.is_empty()).then_some(row)
        }))
    }

    fn by_set(&self) -> Table {
        let simple: Vec<_> =
            ["none"].into_iter().chain(self.baselines().map(|(_, name)| name)).collect();
        let header =
            line("balanced accuracy", simple.iter().chain(&["best other, with hindsight", ""]));
        Table::new(header).rows(self.sets.iter().map(|set| {
            let score = |means: &Means| format!("{:.3}", means.balanced_accuracy);
            let mut row = line(
                &set.name,
                simple.iter().map(|method| set.arm(method).map_or("–".into(), score)),
            );
            let others = set.ran().filter(|(method, _)| !simple.contains(method));
            let best =
                others.max_by(|a, b| a.1.balanced_accuracy.total_cmp(&b.1.balanced_accuracy));
            row.extend(
                best.into_iter().flat_map(|(method, means)| [score(means), method.to_owned()]),
            );
            row
        }))
    }

    /// Each method that did not run somewhere, with the first reason.
    fn absences(&self) -> impl Iterator<Item = String> {
        METHODS.into_iter().enumerate().flat_map(|(place, method)| {
            let failed: Vec<_> = self
                .sets
                .iter()
                .flat_map(|set| Some((set.name.as_str(), set.arms[place].as_ref().err()?)))
                .collect();
            let names: Vec<_> = failed.iter().map(|(name, _)| *name).collect();
            let sets =
                if names.len() == self.sets.len() { "any set".into() } else { names.join(", ") };
            Some(format!("{method} did not run on {sets}: {}.", failed.first()?.1))
        })
    }
}

/// The clear wins and the clear losses.
fn tally(contests: &[(f64, bool)]) -> [usize; 2] {
    [1.0, -1.0]
        .map(|way| contests.iter().filter(|(gain, is_clear)| *is_clear && way * gain > 0.0).count())
}

pub(super) fn write(page: Page, surveys: &[Survey]) -> Page {
    let page = page.paragraph(&format!(
        "Does adding or removing rows do more than moving the cut or weighting the classes? Every method ran on {REPEATS} × {FOLDS} folds of both papers' data sets, scaled to z-scores: LDA on the features, boosted trees on those of the sets with up to {} rows, and Fisher and 1-NN in the dissimilarity space of the sets with up to {} rows. A contest is one method against one baseline on one set, in balanced accuracy. It is won or lost by the corrected t-test at 0.05, with Holm's correction over the methods.",
        SETTINGS[1].2, SETTINGS[2].2
    ));
    surveys.iter().fold(page, |page, survey| {
        let page = page
            .subsection(&format!("Every method with {}", survey.model))
            .finding(&survey.summary())
            .table(&survey.by_method());
        survey.absences().fold(page, |page, text| page.paragraph(&text)).table(&survey.by_set())
    })
}
