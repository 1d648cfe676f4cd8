//! Judging a fitted model on labelled rows.

use std::fmt;

use serde_json::{Value, json};
use steelyard_data::Labels;
use steelyard_experiment::{Evaluation, ScoredClasses, ScoredRows};
use steelyard_metrics::Costs;
use steelyard_model::Predictions;
use steelyard_pipeline::cut_giving;
use steelyard_report::{
    Subgroup, against_aim, against_expected, class_evaluation_report, evaluation_report,
    evaluation_text, of_subgroups, paragraph, printable,
};

use crate::page::{background, suits_importance};
use crate::{CowDataset, Error, FittedModel, Subgroups};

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
    /// A column for each of whose values the figures are given too.
    pub by: Option<Subgroups>,
}

/// How good a model is on some rows. It displays as `steelyard evaluate` prints it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Judgement {
    /// The figures.
    pub evaluation: Evaluation,
    /// What a reader must know before trusting them.
    pub warnings: Vec<String>,
    /// The figures of each subgroup.
    pub by: Vec<Subgroup>,
    /// Whether the model's aim holds. It is false only if the interval rules that out, and `None` if the
    /// aim has no target.
    pub meets_aim: Option<bool>,
    /// Whether these are just the rows that it was fitted on; `None` if its file does not tell.
    pub on_training_rows: Option<bool>,
    /// How the figures stand beside the model's aim, and beside what was expected of it.
    beside_goal: Vec<String>,
    by_column: String,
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
    fn evaluate(
        &self,
        model: &FittedModel,
        groups: Option<&[usize]>,
        costs: Option<&Costs>,
    ) -> Result<Evaluation, Error> {
        let Some((predictions, truth)) = self.predictions.classes.as_ref().zip(self.labels.codes())
        else {
            return Ok(self.rows(groups).evaluate()?);
        };
        let mut rows = ScoredClasses::new(predictions, truth);
        rows.weights = self.weights.as_deref();
        rows.groups = groups;
        rows.costs = costs.or(model.costs());
        Ok(rows.evaluate(model.classes())?)
    }

    fn select(&self, rows: &[usize]) -> Self {
        let weights = self.weights.as_ref().map(|all| rows.iter().map(|&row| all[row]).collect());
        Self {
            predictions: self.predictions.select(rows),
            labels: self.labels.select(rows),
            weights,
            ..*self
        }
    }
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
        let evaluation = scored.evaluate(model, data.groups(), data.costs())?;
        if model.classes().is_empty() {
            about["cut"] =
                json!({ "score": scored.cut, "probability": model.probability_at_cut() });
        }
        // An outside model's rows are its scores, which were never its training rows' features.
        let mut warnings = if model.is_outside() { Vec::new() } else { model.drift(data)? };
        if evaluation.interval("auc").is_some_and(|[_, high]| high < 0.5) {
            warnings.push("the AUC is clearly below the 0.5 of guessing; check that the classes, and the entries or columns, mean what they did in training".into());
        }
        let (goal, rows) = (model.goal(), model.rows_of(data)?);
        let on_training_rows = model.is_trained_on(&rows).filter(|_| !model.is_outside());
        if on_training_rows == Some(true) {
            warnings.push("these are the rows that the model was fitted on, so the figures are too good; judge it on other rows".into());
        } else if goal.updated_on.is_some_and(|known| known == model.fingerprint_of(&rows)) {
            warnings.push("these are the rows that the model was updated on, so its calibration and its cut suit them better than they will suit others".into());
        }
        let target = goal
            .aim
            .as_deref()
            .and_then(|aim| aim.parse().ok())
            .and_then(|aim| against_aim(aim, &evaluation));
        let (meets_aim, of_aim) = target.unzip();
        let beside_goal = of_aim.into_iter().chain(against_expected(&goal, &evaluation)).collect();
        let by = self.subgroups(model, data, &scored)?;
        about["aim"] = json!(goal.aim);
        about["expected"] = json!(goal.expected);
        about["meets_aim"] = json!(meets_aim);
        about["on_training_rows"] = json!(on_training_rows);
        about["notices"] = json!([data.reading_notices(), &warnings].concat());
        let heading = printable(&format!("{} with {}, on", model.model(), model.method()));
        let by_column = self.by.as_ref().map(|by| by.column.clone()).unwrap_or_default();
        Ok(Judgement {
            evaluation,
            warnings,
            by,
            meets_aim,
            on_training_rows,
            beside_goal,
            by_column,
            scored,
            heading,
            about,
        })
    }

    fn subgroups(
        &self,
        model: &FittedModel,
        data: &CowDataset<'_>,
        scored: &Scored,
    ) -> Result<Vec<Subgroup>, Error> {
        let Some(by) = &self.by else { return Ok(Vec::new()) };
        steelyard_data::check_length("values to judge by", scored.labels.rows(), by.values.len())?;
        let judge = |(value, rows): (String, Vec<usize>)| {
            let groups = data.groups().map(|all| Vec::from_iter(rows.iter().map(|&row| all[row])));
            let part = scored.select(&rows);
            Ok(Subgroup {
                value,
                evaluation: part.evaluate(model, groups.as_deref(), data.costs())?,
                labels: part.labels,
            })
        };
        by.parts()?.into_iter().map(judge).collect()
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
        let of_subgroup = |one: &Subgroup| {
            let mut body = summary_json(&one.evaluation, &one.labels);
            body["value"] = json!(one.value);
            body
        };
        if !self.by.is_empty() {
            body["by"] = self.by.iter().map(of_subgroup).collect();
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
            background.effects = model.effects(data, &background.importance)?;
        }
        background.beside_goal.clone_from(&self.beside_goal);
        background.subgroups = (self.by_column.clone(), self.by.clone());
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
        let (subject, figures) =
            (rows_in_words(&self.scored.labels), evaluation_text(&self.evaluation));
        writeln!(formatter, "{} {subject}", self.heading)?;
        self.beside_goal
            .iter()
            .try_for_each(|sentence| formatter.write_str(&paragraph(sentence)))?;
        write!(formatter, "\n{figures}")?;
        if !self.by.is_empty() {
            write!(formatter, "\n{}", of_subgroups(&self.by_column, &self.by))?;
        }
        Ok(())
    }
}

/// The figures of some rows with these `labels`, after a line on the rows.
pub fn summary_text(evaluation: &Evaluation, labels: &Labels) -> String {
    format!("{}\n\n{}", rows_in_words(labels), evaluation_text(evaluation))
}

fn rows_in_words(labels: &Labels) -> String {
    let classes = match labels.codes() {
        None => {
            format!("; {} positives (class '{}')", labels.positives(), printable(labels.name(true)))
        }
        Some(_) => {
            let present = labels.class_sizes().iter().filter(|&&rows| rows > 0).count();
            format!(", with {present} of its {} classes", labels.class_count())
        }
    };
    format!("{} rows{classes}.", labels.rows())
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
