//! One fixed pipeline against the second paper's best cells, and which of its parts earn the gain.

use steelyard::data::Scale;
use steelyard::experiment::{Metric, Problem, Space};
use steelyard::report::{Figure, Page, Table};

use super::Record;
use crate::Result;
use crate::replicate::chapter::{Finding, Outcome, line, mean, study, values};
use crate::replicate::millan::best_published;
use crate::replicate::sets::{MILLAN, Stock};

/// A variant is a number whose bits say which of these it has.
const PARTS: [&str; 3] = ["scaling", "weights", "ridge"];
const WHOLE: usize = 0b111;
const SCALES: [Scale; 2] = [Scale::None, Scale::ZScore];
const METHODS: [&str; 2] = ["none", "weight"];
const MODELS: [&str; 2] = ["fisher", "fisher:ridge=auto"];
const TARGET: f64 = 0.76;

fn has(variant: usize, part: usize) -> usize {
    variant >> part & 1
}

fn name(variant: usize) -> String {
    let parts: Vec<_> =
        (0..3).filter(|&part| has(variant, part) == 1).map(|part| PARTS[part]).collect();
    if parts.is_empty() { "plain".into() } else { parts.join(" + ") }
}

struct Scores {
    set: &'static str,
    published: f64,
    /// The mean balanced accuracy of each variant.
    variants: [f64; 8],
}

pub(super) struct Ablation(Vec<Scores>);

impl Ablation {
    pub(super) fn new(stock: &Stock, seed: u64) -> Result<Self> {
        let mut all = Vec::new();
        for found in &stock.found {
            eprintln!("beyond: Fisher's parts on {}", found.set.name);
            let mut variants = [0.0; 8];
            for (scaled, scale) in SCALES.into_iter().enumerate() {
                let mut study = study(&MODELS.join(","), &METHODS, seed)?;
                (study.settings.scale, study.settings.space) = (scale, Some(Space::Dissimilarity));
                let comparison = study.run(&Problem::dataset(&found.dataset)?)?;
                for variant in (0..8).filter(|&variant| has(variant, 0) == scaled) {
                    let (method, model) = (METHODS[has(variant, 1)], MODELS[has(variant, 2)]);
                    variants[variant] =
                        mean(values(&comparison, model, method, Metric::BalancedAccuracy)?);
                }
            }
            all.push(Scores {
                set: found.set.name,
                published: best_published(found.place),
                variants,
            });
        }
        Ok(Self(all))
    }

    fn mean(&self, variant: usize) -> f64 {
        mean(self.0.iter().map(|scores| scores.variants[variant]))
    }

    fn published(&self) -> f64 {
        mean(self.0.iter().map(|scores| scores.published))
    }

    pub(super) fn findings(&self) -> [Finding; 2] {
        let behind = self.0.iter().filter(|scores| scores.variants[WHOLE] <= scores.published);
        let behind: Vec<_> = behind
            .map(|scores| {
                format!(
                    " On {} it has {:.4} against {:.3}.",
                    scores.set, scores.variants[WHOLE], scores.published
                )
            })
            .collect();
        let (sets, ours) = (self.0.len(), self.mean(WHOLE));
        let mut findings = [
            Finding::target(
                behind.is_empty(),
                format!(
                    "Weighted ridge Fisher beats the best published cell on {} of {sets} sets.{} Target: all 8.",
                    sets - behind.len(),
                    behind.concat()
                ),
            ),
            Finding::target(
                ours >= TARGET,
                format!(
                    "Its mean balanced accuracy on {sets} sets is {ours:.4}, against {:.4} for the best published cells. Target: {TARGET} on all 8.",
                    self.published()
                ),
            ),
        ];
        if sets < MILLAN.len() {
            findings.iter_mut().for_each(|finding| finding.outcome = Outcome::Open);
        }
        findings
    }

    pub(super) fn records(&self) -> impl Iterator<Item = Record> {
        self.0.iter().flat_map(|scores| {
            (0..8).map(|variant| {
                (
                    ["ablation", scores.set, "fisher", &name(variant), "balanced_accuracy"]
                        .map(String::from),
                    scores.variants[variant],
                )
            })
        })
    }

    pub(super) fn write(&self, page: Page) -> Page {
        let row = |name: &str, of: &dyn Fn(&Scores) -> f64| {
            let all = self.0.iter().map(of).chain([mean(self.0.iter().map(of))]);
            line(name, all.map(|value| format!("{value:.3}")))
        };
        let variants =
            Table::new(line("Fisher", self.0.iter().map(|scores| scores.set).chain(["mean"])))
                .rows(
                    [0, 1, 2, 4, 3, 5, 6, 7]
                        .map(|variant| row(&name(variant), &|scores| scores.variants[variant])),
                )
                .row(row("best published cell", &|scores| scores.published));
        let parts = Table::new(["part", "added to plain Fisher", "added to the other two"]).rows(
            [0, 1, 2].map(|part| {
                let gains = [
                    self.mean(1 << part) - self.mean(0),
                    self.mean(WHOLE) - self.mean(WHOLE ^ 1 << part),
                ];
                line(PARTS[part], gains.map(|gain| format!("{gain:+.3}")))
            }),
        );
        let against = |variant: usize| {
            self.0.iter().map(move |scores| (scores.published, scores.variants[variant]))
        };
        let figure = Figure::new("Balanced accuracy on each set", "best published cell", "ours")
            .points(&name(WHOLE), against(WHOLE))
            .points(&name(0), against(0));
        page.subsection("Weighted ridge Fisher, taken apart")
            .code("steelyard compare FILE --space dissimilarity --models fisher:ridge=auto --methods weight")
            .paragraph("Balanced accuracy over 10 × 5 folds of the second paper's sets. Scaling is to z-scores, the weights give each class half, and the ridge is chosen by leave-one-out; all are learned on training rows. Plain Fisher is the paper's. The published figure is the best of 18 cells, picked with hindsight.")
            .table(&variants)
            .paragraph("What each part adds to the mean:")
            .table(&parts)
            .figures([figure.diagonal()])
    }
}
