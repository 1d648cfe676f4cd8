use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use steelyard::experiment::{Evaluation, ScoredClasses, ScoredRows, importance};
use steelyard::formats::{Loaded, Output};
use steelyard::report::{class_evaluation_report, evaluation_report, printable};

use super::metrics::{as_json, as_text};
use crate::background::{background, suits_importance};
use crate::costs;
use crate::failure::{Failure, Outcome};
use crate::flags::Results;
use crate::input::Input;
use crate::saved_model::{SavedModel, problem_of};
use crate::terminal::{notify, progress, write_json, write_text};

/// Judge a saved model on labelled rows, such as an outside cohort
#[derive(Args)]
#[command(
    override_usage = "steelyard evaluate [OPTIONS] <MODEL> <FILE|--matrix FILE --labels FILE>"
)]
#[command(mut_arg("matrix", |flag| flag.help(
    "For a model fitted on a matrix: a row for each object, with its dissimilarities to the prototypes or to all the training objects"
)))]
#[command(after_help = "\
Rows that the model was fitted on give figures that are too good.

Examples:
  steelyard simulate normal-equ --seed 1 --out cohort.csv
  steelyard simulate normal-equ --seed 2 --out outside.csv
  steelyard fit cohort.csv --model logistic --aim recall=0.9 --out cohort.json
  steelyard evaluate cohort.json outside.csv --report outside.html")]
pub(crate) struct Evaluate {
    /// A file saved by fit, or by compare --save
    model: PathBuf,
    /// Also give the cost, where a missed positive costs this many false alarms
    #[arg(long, value_name = "R")]
    cost: Option<f64>,
    /// For a model of many classes: also give the cost under this matrix, true class by predicted
    /// [default: the costs by which it predicts]
    #[arg(long, value_name = "FILE", conflicts_with = "cost")]
    costs: Option<PathBuf>,
    /// The population's share of positives, where the file's is artificial; the classes are weighted
    /// to match it
    #[arg(long, value_name = "P")]
    prevalence: Option<f64>,
    /// Also write an HTML page with the figures
    #[arg(long, value_name = "FILE.html", help_heading = "Output")]
    report: Option<PathBuf>,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    results: Results,
}

impl Evaluate {
    pub(crate) fn run(&self) -> Outcome {
        if self.report.is_some() && self.report == self.results.out {
            return Err(Failure::Input(
                "--report and --out name one file; give each its own".into(),
            ));
        }
        let model = SavedModel::open(&self.model, &self.input)?;
        let out = self
            .input
            .output(self.results.out.as_deref(), &[Some(&self.model), self.costs.as_deref()])?;
        let report = self
            .report
            .as_deref()
            .map(|path| self.input.output(Some(path), &[Some(&self.model), self.costs.as_deref()]));
        let (report, loaded) = (report.transpose()?, model.read_labelled(&self.input)?);
        let (fitted, table, labels) =
            (&model.fitted, loaded.dataset.table(), loaded.dataset.labels());

        let mut warnings = model.warn_of_drift(table);
        if labels.is_multiclass() && (self.cost.is_some() || self.prevalence.is_some()) {
            let problem =
                "--cost and --prevalence are for two classes; for many, give --costs or --weight";
            return Err(Failure::Input(problem.into()));
        }
        let costs = costs::read(self.costs.as_deref(), labels)?;
        let weights = match self.prevalence {
            Some(share) => Some(weights_for_prevalence(&loaded, share)?),
            None => loaded.weights.clone(),
        };
        let (weights, groups) = (weights.as_deref(), loaded.dataset.groups());
        let predictions = model.predict(table)?;
        let mut rows = ScoredRows::new(&predictions.scores, labels.is_positive());
        rows.probabilities = predictions.probabilities.as_deref();
        (rows.weights, rows.groups, rows.cut, rows.cost) =
            (weights, groups, Some(fitted.cut()), self.cost);
        let evaluation = match predictions.classes.as_ref().zip(labels.codes()) {
            Some((predictions, truth)) => {
                let mut rows = ScoredClasses::new(predictions, truth);
                (rows.weights, rows.groups, rows.costs) =
                    (weights, groups, costs.as_ref().or(fitted.costs()));
                rows.evaluate(fitted.classes())?
            }
            None => rows.evaluate()?,
        };

        if evaluation.interval("auc").is_some_and(|[_, high]| high < 0.5) {
            let warning = "the AUC is clearly below the 0.5 of guessing; check that the classes, and the entries or columns, mean what they did in training";
            notify(&[warning.to_owned()]);
            warnings.push(warning.to_owned());
        }
        if let Some(report) = report {
            write_report(report, &model, &loaded, (&rows, &evaluation), &warnings)?;
        }
        if !self.results.json {
            let heading = printable(&format!("{} with {}, on", fitted.model(), fitted.method()));
            return write_text(out, &format!("{heading} {}", as_text(&evaluation, labels)));
        }
        let mut body = as_json(&evaluation, labels)?;
        body["model"] = json!(fitted.model());
        body["method"] = json!(fitted.method());
        if !labels.is_multiclass() {
            body["cut"] =
                json!({ "score": fitted.cut(), "probability": fitted.probability_at_cut() });
        }
        body["notices"] = json!([loaded.notices.clone(), warnings].concat());
        write_json(out, &body)
    }
}

/// Weights with the same total as the rows have, of which the positives hold `share`.
fn weights_for_prevalence(loaded: &Loaded, share: f64) -> Outcome<Vec<f64>> {
    let is_positive = loaded.dataset.labels().is_positive();
    let own = loaded.weights.clone().unwrap_or_else(|| vec![1.0; is_positive.len()]);
    let positives: f64 = own.iter().zip(is_positive).filter(|row| *row.1).map(|row| row.0).sum();
    let found = positives / own.iter().sum::<f64>();
    if ![share, found].iter().all(|&share| share > 0.0 && share < 1.0) {
        let problem = "--prevalence needs a share between 0 and 1, and rows of both classes";
        return Err(Failure::Input(problem.into()));
    }
    let factor =
        |is_positive: bool| if is_positive { share / found } else { (1.0 - share) / (1.0 - found) };
    Ok(own
        .iter()
        .zip(is_positive)
        .map(|(weight, &is_positive)| weight * factor(is_positive))
        .collect())
}

fn write_report(
    out: Output,
    model: &SavedModel<'_>,
    loaded: &Loaded,
    (rows, evaluation): (&ScoredRows<'_>, &Evaluation),
    warnings: &[String],
) -> Outcome {
    let (_working, table) = (progress("drawing"), loaded.dataset.table());
    let mut background = background(Some(&model.fitted), Some(table), Some(&loaded.label_column))?;
    background.warnings = warnings.to_vec();
    background.notices.clone_from(&loaded.notices);
    if suits_importance(table) && evaluation.figure("auc").is_some() {
        background.importance = importance(&model.fitted, &problem_of(loaded)?, 0)?;
    }
    let page = match model.fitted.classes() {
        [] => evaluation_report(&model.fitted, rows, evaluation, &background),
        _ => class_evaluation_report(&model.fitted, evaluation, &background),
    };
    write_text(out, &page)
}
