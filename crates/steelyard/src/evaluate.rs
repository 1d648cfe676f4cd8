//! Judging a fitted model on labelled rows.

use std::fmt;

use serde_json::{Value, json};
use steelyard_data::Labels;
use steelyard_experiment::{Evaluation, ScoredClasses, ScoredRows};
use steelyard_model::Predictions;
use steelyard_pipeline::cut_giving;
use steelyard_report::{class_evaluation_report, evaluation_report, evaluation_text, printable};

use crate::page::{background, suits_importance};
use crate::{CowDataset, Error, FittedModel};

/// How a model is to be judged. Rows that it was fitted on give figures that are too good.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Evaluate {
    /// How many false alarms a missed positive costs, if the cost is wanted.
    pub cost: Option<f64>,
    /// The population's share of positives, to which the classes are weighted.
    pub prevalence: Option<f64>,
    /// The code of the class that a model from outside gives each row by itself, if those count.
    pub own_decisions: Option<Vec<usize>>,
}

/// How good a model is on some rows. It displays as `steelyard evaluate` prints it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Judgement {
    /// The figures.
    pub evaluation: Evaluation,
    /// What a reader must know before trusting them.
    pub warnings: Vec<String>,
    scored: Scored,
    heading: String,
    /// The keys of its JSON that tell of the model and of the reading.
    about: Value,
}

/// Predictions, with all that they are judged by.
#[derive(Debug, Clone)]
struct Scored {
    predictions: Predictions,
    labels: Labels,
    weights: Option<Vec<f64>>,
    cut: f64,
    cost: Option<f64>,
}

impl Scored {
    fn rows<'s>(&'s self, groups: Option<&'s [usize]>) -> ScoredRows<'s> {
        let mut rows = ScoredRows::new(&self.predictions.scores, self.labels.is_positive());
        rows.probabilities = self.predictions.probabilities.as_deref();
        rows.weights = self.weights.as_deref();
        rows.groups = groups;
        rows.cut = Some(self.cut);
        rows.cost = self.cost;
        rows
    }
}

impl Evaluate {
    /// Predicts the rows, and judges the predictions.
    ///
    /// # Errors
    /// If the rows lack one of the model's columns or have another class, or an option does not
    /// suit the model.
    pub fn run(&self, model: &FittedModel, data: &CowDataset<'_>) -> Result<Judgement, Error> {
        let scored = self.scored(model, data)?;
        let mut about = json!({ "model": model.model(), "method": model.method() });
        let evaluation = match scored.predictions.classes.as_ref().zip(scored.labels.codes()) {
            Some((predictions, truth)) => {
                let mut rows = ScoredClasses::new(predictions, truth);
                rows.weights = scored.weights.as_deref();
                rows.groups = data.groups();
                rows.costs = data.costs().or(model.costs());
                rows.evaluate(model.classes())?
            }
            None => {
                about["cut"] =
                    json!({ "score": scored.cut, "probability": model.probability_at_cut() });
                scored.rows(data.groups()).evaluate()?
            }
        };
        // An outside model's rows are its scores, which were never its training rows' features.
        let mut warnings = if model.is_outside() { Vec::new() } else { model.drift(data)? };
        if evaluation.interval("auc").is_some_and(|[_, high]| high < 0.5) {
            warnings.push("the AUC is clearly below the 0.5 of guessing; check that the classes, and the entries or columns, mean what they did in training".into());
        }
        about["notices"] = json!([data.reading_notices(), &warnings].concat());
        let heading = printable(&format!("{} with {}, on", model.model(), model.method()));
        Ok(Judgement { evaluation, warnings, scored, heading, about })
    }

    fn scored(&self, model: &FittedModel, data: &CowDataset<'_>) -> Result<Scored, Error> {
        let labels = model.labels_of(data)?;
        if labels.is_multiclass() && (self.cost.is_some() || self.prevalence.is_some()) {
            return Err(Error::input(
                "--cost and --prevalence are for two classes; for many, give --costs or --weight",
            ));
        }
        let weights = match self.prevalence {
            Some(share) => Some(weights_for_prevalence(&labels, data.weights(), share)?),
            None => data.weights().map(<[_]>::to_vec),
        };
        let mut predictions = model.predict(data)?;
        let mut cut = model.cut();
        match (&self.own_decisions, &mut predictions.classes) {
            (Some(codes), Some(classes)) => classes.predicted.clone_from(codes),
            (Some(codes), None) => {
                let is_flagged: Vec<bool> = codes.iter().map(|&code| code == 0).collect();
                cut = cut_giving(&predictions.scores, &is_flagged);
            }
            (None, _) => {}
        }
        Ok(Scored { predictions, labels, weights, cut, cost: self.cost })
    }
}

/// Weights with the same total as the rows' `own`, of which the positives hold `share`.
fn weights_for_prevalence(
    labels: &Labels,
    own: Option<&[f64]>,
    share: f64,
) -> Result<Vec<f64>, Error> {
    let own = own.map_or_else(|| vec![1.0; labels.rows()], <[_]>::to_vec);
    let rows = || own.iter().copied().zip(labels.is_positive().iter().copied());
    let positives: f64 =
        rows().filter(|&(_, is_positive)| is_positive).map(|(weight, _)| weight).sum();
    let found = positives / own.iter().sum::<f64>();
    if ![share, found].iter().all(|&share| share > 0.0 && share < 1.0) {
        return Err(Error::input(
            "--prevalence needs a share between 0 and 1, and rows of both classes",
        ));
    }
    let factor =
        |is_positive: bool| if is_positive { share / found } else { (1.0 - share) / (1.0 - found) };
    Ok(rows().map(|(weight, is_positive)| weight * factor(is_positive)).collect())
}

impl Judgement {
    /// Everything that was found, under the keys of `steelyard evaluate --json`.
    pub fn to_json(&self) -> Value {
        let mut body = summary_json(&self.evaluation, &self.scored.labels);
        for (key, value) in self.about.as_object().into_iter().flatten() {
            body[key] = value.clone();
        }
        body
    }

    /// The report, as one HTML page. `command` is what made it.
    ///
    /// # Errors
    /// If `model` and `data` are not those that were judged.
    pub fn report(
        &self,
        model: &FittedModel,
        data: &CowDataset<'_>,
        command: &str,
    ) -> Result<String, Error> {
        let mut background = background(Some(model), data, command)?;
        background.warnings.clone_from(&self.warnings);
        background.notices = data.reading_notices().to_vec();
        if suits_importance(data) && self.evaluation.figure("auc").is_some() {
            background.importance = model.importance(data, 0)?;
        }
        Ok(match model.classes() {
            [] => evaluation_report(
                model,
                &self.scored.rows(data.groups()),
                &self.evaluation,
                &background,
            ),
            _ => class_evaluation_report(model, &self.evaluation, &background),
        })
    }
}

impl fmt::Display for Judgement {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "{} {}",
            self.heading,
            summary_text(&self.evaluation, &self.scored.labels)
        )
    }
}

/// The figures of some rows with these `labels`, after a line on the rows.
pub fn summary_text(evaluation: &Evaluation, labels: &Labels) -> String {
    let classes = match labels.codes() {
        None => {
            format!("; {} positives (class '{}')", labels.positives(), printable(labels.name(true)))
        }
        Some(_) => {
            let present = labels.class_sizes().iter().filter(|&&rows| rows > 0).count();
            format!(", with {present} of its {} classes", labels.class_count())
        }
    };
    format!("{} rows{classes}.\n\n{}", labels.rows(), evaluation_text(evaluation))
}

/// The same as JSON, where `data` tells of the rows.
pub fn summary_json(evaluation: &Evaluation, labels: &Labels) -> Value {
    let mut body = json!(evaluation);
    body["data"] = match labels.codes() {
        None => json!({
            "rows": labels.rows(),
            "positive": labels.name(true),
            "positives": labels.positives(),
            "negatives": labels.negatives(),
        }),
        Some(_) => {
            let class = |(name, rows): (&str, usize)| json!({ "name": name, "rows": rows });
            let classes: Value =
                labels.class_names().into_iter().zip(labels.class_sizes()).map(class).collect();
            json!({ "rows": labels.rows(), "classes": classes })
        }
    };
    body
}
