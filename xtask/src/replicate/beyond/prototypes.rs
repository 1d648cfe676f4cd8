//! Which few prototypes serve Fisher best, on the second paper's sets.

use steelyard::experiment::{Metric, Problem, Prune, Splitting};
use steelyard::report::{Figure, Page, Table};

use super::Record;
use crate::Result;
use crate::replicate::chapter::{Finding, line, mean, study, values};
use crate::replicate::sets::Stock;

const MODEL: &str = "fisher:ridge=auto";
/// `kcentres` counts its prototypes for each class, so these are even.
const SIZES: [usize; 5] = [2, 4, 10, 20, 50];
const HEADLINE_SIZE: usize = 10;
const MODESEEK_NEIGHBOURS: [usize; 4] = [40, 20, 10, 5];

struct Choice {
    selector: &'static str,
    model: String,
    method: String,
    /// For each set, the mean number of prototypes and the mean AUC.
    results: Vec<[f64; 2]>,
}

impl Choice {
    fn all() -> Vec<Self> {
        let of_fisher = |selector, step: String| Self {
            selector,
            model: MODEL.into(),
            method: format!("{step}weight"),
            results: Vec::new(),
        };
        // `distance-ridge` is that same weighted model, on prototypes that are drawn at random.
        let at_random = |size| Self {
            selector: "random",
            model: format!("distance-ridge:n={size}"),
            method: "none".into(),
            results: Vec::new(),
        };
        let mut all =
            Vec::from(SIZES.map(|size| of_fisher("forward", format!("forward:n={size}+"))));
        all.push(of_fisher("forward:n=auto", "forward:n=auto+".into()));
        all.extend(SIZES.map(|size| of_fisher("kcentres", format!("kcentres:n={}+", size / 2))));
        all.extend(MODESEEK_NEIGHBOURS.map(|k| of_fisher("modeseek", format!("modeseek:k={k}+"))));
        all.extend(SIZES.map(at_random));
        all.push(of_fisher("every training row", String::new()));
        all
    }

    fn means(&self) -> (f64, f64) {
        let of = |part: usize| mean(self.results.iter().map(|result| result[part]));
        (of(0), of(1))
    }
}

pub(super) struct FewPrototypes {
    sets: Vec<&'static str>,
    choices: Vec<Choice>,
}

impl FewPrototypes {
    pub(super) fn new(stock: &Stock, seed: u64) -> Result<Self> {
        let mut choices = Choice::all();
        for found in &stock.found {
            eprintln!("beyond: few prototypes on {}", found.set.name);
            for Choice { model, method, results, .. } in &mut choices {
                let mut study = study(model, &[method], seed)?;
                (study.settings.prune, study.splitting) =
                    (Prune::Columns, Splitting::Folds { folds: 5, repeats: 4 });
                let comparison = study.run(&Problem::dataset(&found.dataset)?)?;
                let auc = mean(values(&comparison, model, method, Metric::Auc)?);
                results.push([comparison.results[0].prototypes.unwrap_or(f64::NAN), auc]);
            }
        }
        Ok(Self { sets: stock.found.iter().map(|found| found.set.name).collect(), choices })
    }

    fn of(&self, selector: &str) -> impl Iterator<Item = (f64, f64)> {
        self.choices.iter().filter(move |choice| choice.selector == selector).map(Choice::means)
    }

    pub(super) fn finding(&self) -> Finding {
        let nearest_headline = |selector: &str| {
            let gap = |(count, _): &(f64, f64)| (count - HEADLINE_SIZE as f64).abs();
            let (count, auc) =
                self.of(selector).min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or_default();
            format!("{selector} {auc:.3} with {count:.0}")
        };
        let figures = Vec::from_iter(self.selectors().into_iter().map(nearest_headline));
        Finding::measured(format!(
            "Mean AUC on {} sets, by the choice of prototypes: {}.",
            self.sets.len(),
            figures.join("; ")
        ))
    }

    fn selectors(&self) -> Vec<&'static str> {
        let mut selectors = Vec::from_iter(self.choices.iter().map(|choice| choice.selector));
        selectors.dedup();
        selectors
    }

    pub(super) fn records(&self) -> impl Iterator<Item = Record> {
        let mut records = Vec::new();
        for choice in &self.choices {
            for (set, result) in self.sets.iter().zip(&choice.results) {
                let names = |metric| {
                    ["prototypes", set, &choice.model, &choice.method, metric].map(String::from)
                };
                records.extend([(names("prototypes"), result[0]), (names("auc"), result[1])]);
            }
        }
        records.into_iter()
    }

    pub(super) fn write(&self, page: Page) -> Page {
        let row = |choice: &Choice| {
            let (count, auc) = choice.means();
            let aucs = choice
                .results
                .iter()
                .map(|result| result[1])
                .chain([auc])
                .map(|auc| format!("{auc:.3}"));
            line(choice.selector, [format!("{count:.1}")].into_iter().chain(aucs))
        };
        let header = ["prototypes"].into_iter().chain(self.sets.iter().copied()).chain(["mean"]);
        let mut figure = Figure::new("Mean AUC", "prototypes", "AUC");
        for selector in self.selectors() {
            figure = figure.line(selector, self.of(selector).filter(|(count, _)| *count <= 60.0));
        }
        page.subsection("The best few prototypes")
            .code("steelyard compare FILE --prune columns --models fisher:ridge=auto --methods forward:n=10+weight")
            .paragraph("AUC over 4 × 5 folds of the second paper's sets, on z-scores. Every choice is given to the same weighted ridge Fisher, which is trained on all the rows.")
            .table(&Table::new(line("chosen by", header)).rows(self.choices.iter().map(row)))
            .figures([figure])
    }
}
