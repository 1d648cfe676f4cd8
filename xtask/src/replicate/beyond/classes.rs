//! Both papers' questions, on their own data sets with every class kept apart.

use steelyard::data::Scale;
use steelyard::datasets::Example;
use steelyard::experiment::{Comparison, Metric, Problem, Space, Splitting};
use steelyard::formats::Source;
use steelyard::report::{Page, Table};

use super::Record;
use crate::{Result, read_many_classes};

use crate::replicate::chapter::{Finding, line, mean, median, study, values};

const SETS: [&str; 10] = [
    "glass",
    "ecoli",
    "yeast",
    "new-thyroid",
    "wine",
    "iris",
    "vehicle",
    "segment",
    "satimage",
    "letter",
];
/// Rebalancing changes nothing unless the largest class is this many times the smallest.
const LEAST_IMBALANCE: f64 = 1.4;
/// The most rows of a set whose dissimilarity space is formed.
const MOST_ROWS: usize = 1500;
const SPLITTING: Splitting = Splitting::Folds { folds: 5, repeats: 4 };

const REBALANCERS: [&str; 2] = ["over", "under"];
const MODELS: [&str; 2] = ["knn", "fisher"];
/// Each selector as it spares the smallest class, and as it prunes every class.
const SELECTORS: [[&str; 2]; 4] = [
    ["under", "under:hard"],
    ["hart", "hart:hard"],
    ["wilson", "wilson:hard"],
    ["wilson+hart", "wilson:hard+hart:hard"],
];
const METRICS: [Metric; 3] = [Metric::Auc, Metric::Error, Metric::BalancedAccuracy];
/// A typical change in AUC below this is slight.
const SLIGHT: f64 = 0.01;

/// One arm on one set, with its mean of each of [`METRICS`].
struct Cell {
    set: &'static str,
    model: &'static str,
    method: &'static str,
    means: [f64; 3],
}

pub(super) struct ManyClasses(Vec<Cell>);

impl ManyClasses {
    pub(super) fn new(seed: u64) -> Result<Self> {
        let mut all = Self(Vec::new());
        for set in SETS {
            let dataset =
                read_many_classes(&Source::bytes(set, Example::named(set)?.csv()?.into()))?;
            let (problem, sizes) = (Problem::dataset(&dataset)?, dataset.labels().class_sizes());
            if (sizes[sizes.len() - 1] as f64) < LEAST_IMBALANCE * sizes[0] as f64 {
                continue;
            }
            eprintln!("beyond: many classes on {set}");
            let methods = [&["none"][..], &REBALANCERS].concat();
            let mut first = study("lda", &methods, seed)?;
            first.splitting = SPLITTING;
            all.add(set, &first.run(&problem)?, "lda", &methods)?;
            if dataset.labels().rows() <= MOST_ROWS {
                let methods = [&["none"][..], SELECTORS.as_flattened()].concat();
                let mut second = study(&MODELS.join(","), &methods, seed)?;
                (second.splitting, second.settings.scale, second.settings.space) =
                    (SPLITTING, Scale::None, Some(Space::Dissimilarity));
                let comparison = second.run(&problem)?;
                MODELS
                    .into_iter()
                    .try_for_each(|model| all.add(set, &comparison, model, &methods))?;
            }
        }
        Ok(all)
    }

    fn add(
        &mut self,
        set: &'static str,
        comparison: &Comparison,
        model: &'static str,
        methods: &[&'static str],
    ) -> Result<()> {
        for &method in methods {
            let mut means = [0.0; 3];
            for (slot, metric) in means.iter_mut().zip(METRICS) {
                *slot = mean(values(comparison, model, method, metric)?);
            }
            self.0.push(Cell { set, model, method, means });
        }
        Ok(())
    }

    /// Set by set, one method's mean of a metric less another's.
    fn gains(&self, model: &str, [method, baseline]: [&str; 2], metric: Metric) -> Vec<f64> {
        let place = METRICS.iter().position(|&known| known == metric).unwrap_or(0);
        let of = |method: &str| {
            Vec::from_iter(
                self.0.iter().filter(|cell| (cell.model, cell.method) == (model, method)),
            )
        };
        of(method)
            .into_iter()
            .zip(of(baseline))
            .map(|(ours, theirs)| ours.means[place] - theirs.means[place])
            .collect()
    }

    pub(super) fn findings(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for method in REBALANCERS {
            let [auc, error] = [Metric::Auc, Metric::Error]
                .map(|metric| self.gains("lda", [method, "none"], metric));
            let raised = error.iter().filter(|&&gain| gain > 0.0).count();
            findings.push(Finding::claim(
                median(&auc) < SLIGHT && 2 * raised > error.len(),
                format!(
                    "With many classes, {method} gains LDA little AUC and raises its error rate, as in the first paper. On {} sets the median changes are {:+.4} and {:+.4}, and the error rate rises on {raised}.",
                    auc.len(),
                    median(&auc),
                    median(&error)
                ),
            ));
        }
        for model in MODELS {
            let gains = SELECTORS.map(|pair| self.gains(model, pair, Metric::BalancedAccuracy));
            let each = SELECTORS.iter().zip(&gains).map(|([name, _], gains)| {
                format!("{:+.3} for {name}", mean(gains.iter().copied()))
            });
            let all = gains.concat();
            let (wins, losses) = (
                all.iter().filter(|&&gain| gain > 0.0).count(),
                all.iter().filter(|&&gain| gain < 0.0).count(),
            );
            findings.push(Finding::claim(
                wins > losses && mean(all.iter().copied()) > 0.0,
                format!(
                    "With many classes, sparing the smallest gives {model} a higher balanced accuracy than pruning them all, as in the second paper. It is higher in {wins} and lower in {losses} of {} cells; the mean gain is {}.",
                    all.len(),
                    Vec::from_iter(each).join(", ")
                ),
            ));
        }
        findings
    }

    pub(super) fn records(&self) -> impl Iterator<Item = Record> {
        self.0.iter().flat_map(|cell| {
            METRICS.into_iter().zip(cell.means).map(|(metric, value)| {
                (
                    ["classes", cell.set, cell.model, cell.method, metric.name()].map(String::from),
                    value,
                )
            })
        })
    }

    fn table(&self, model: &str, place: usize) -> Table {
        let cells: Vec<&Cell> = self.0.iter().filter(|cell| cell.model == model).collect();
        let sets = || cells.chunk_by(|a, b| a.set == b.set);
        let methods = sets().next().into_iter().flatten().map(|cell| cell.method);
        let row = |set: &[&Cell]| {
            line(set[0].set, set.iter().map(|cell| format!("{:.3}", cell.means[place])))
        };
        Table::new(line(&format!("{model}, {}", METRICS[place].in_words()), methods))
            .rows(sets().map(row))
    }

    pub(super) fn write(&self, page: Page) -> Page {
        page.subsection("Do the conclusions carry over to many classes?")
            .paragraph("The papers' sets of more than two classes of unequal size, with every class its own, over 4 × 5 folds. AUC is the mean of each class against the rest. A class of fewer than five rows is trained on and not tested. First LDA on the features:")
            .table(&self.table("lda", 0))
            .table(&self.table("lda", 1))
            .paragraph(&format!("Then the second paper's models in the dissimilarity space, on the sets with up to {MOST_ROWS} rows. A selector spares only the smallest class, and with :hard none."))
            .table(&self.table("knn", 2))
            .table(&self.table("fisher", 2))
    }
}
