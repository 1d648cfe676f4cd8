//! A model's coefficients by name, in the user's units.

use serde::Serialize;
use steelyard_data::{Encoder, TermKind, check_length};

use steelyard_features::TellingWords;

use super::{Curve, Fitted, Input, Prototype};
use crate::Error;
use crate::parts::{Design, Linear, NoStandardErrors, Rule};

/// What a fitted model is made of.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The model, as it was typed.
    pub model: String,
    /// The method, as it was typed.
    pub method: String,
    /// The class that a higher score speaks for.
    pub positive: String,
    /// Whether the coefficients add up to log-odds, and not merely to a score.
    pub is_log_odds: bool,
    /// The value where every number is 0 and every category is at its reference level.
    pub intercept: Option<f64>,
    /// Its standard error.
    pub intercept_se: Option<f64>,
    /// The coefficients; none unless the model is linear in the columns or the prototypes.
    pub terms: Vec<Coefficient>,
    /// What each column adds to the intercept, if the model is `additive`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub curves: Vec<Curve>,
    /// For a model fitted on a matrix, the names of the objects that it measures against.
    pub prototypes: Vec<String>,
    /// The terms that tell most in each column of text.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub words: Vec<TellingWords>,
    /// Whether the training classes are separated, wholly or by some term.
    pub separated: bool,
    /// What is missing and why, and what to beware of, as sentences.
    pub notes: Vec<String>,
    /// Of many classes, the one that each other is set against: the last, which the command makes
    /// the commonest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
    /// The coefficients of each other class, which is their `positive`, against that one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub classes: Vec<Explanation>,
}

/// The effect of one unit of a column, or of one level against the reference.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Coefficient {
    /// The column's name, or the prototype's.
    pub column: String,
    /// The level, or `(missing)` for an indicator of a gap; `None` for a number.
    pub level: Option<String>,
    /// The level that it is set against: the column's commonest in training.
    pub reference: Option<String>,
    /// The change in the log-odds, or in the score.
    pub coefficient: f64,
    /// The factor by which the odds change.
    pub odds_ratio: Option<f64>,
    /// The coefficient's standard error, where one is valid.
    pub se: Option<f64>,
    /// Whether this term by itself tells the class of some training rows without fail.
    pub separates: bool,
    /// As in [`Inference::covariances`](crate::parts::Inference::covariances).
    #[serde(skip)]
    pub(super) covariances: Vec<f64>,
}

impl Fitted {
    /// Its coefficients, if it has any, and its prototypes.
    ///
    /// # Errors
    /// If the model's parts do not fit together.
    pub fn explain(&self) -> Result<Explanation, Error> {
        let words =
            self.derivation().map(|derivation| derivation.telling_words(&self.class_names()));
        Ok(Explanation { words: words.unwrap_or_default(), ..self.explain_rule()? })
    }

    fn explain_rule(&self) -> Result<Explanation, Error> {
        let Some((reference, others)) = self.0.classes.split_last() else {
            return self.explain_pair([0, 1]);
        };
        let mut whole = self.explain_pair([0, others.len()])?;
        whole.reference = Some(reference.clone());
        let is_linear =
            std::mem::take(&mut whole.terms).len() + std::mem::take(&mut whole.curves).len() > 0;
        whole.intercept = None;
        for (class, name) in others.iter().enumerate().filter(|_| is_linear) {
            let own = self.explain_pair([class, others.len()])?;
            let (positive, reference) = (name.clone(), whole.reference.clone());
            whole.classes.push(Explanation { positive, reference, notes: Vec::new(), ..own });
        }
        Ok(whole)
    }

    /// The same, for the score less the cut or, of many classes, for what decides between them.
    ///
    /// # Errors
    /// As for [`explain`](Self::explain).
    pub fn explain_decision(&self) -> Result<Explanation, Error> {
        let mut deciding = self.clone();
        let (rule, decision) = (&mut deciding.0.rule, &mut deciding.0.decision);
        if let Rule::Calibrated { rule: scores, .. } = rule {
            *rule = Rule::clone(scores);
        }
        decision.odds_shift = 0.0;
        if let Some(classes) = &mut decision.classes {
            classes.shifts.fill(0.0);
        }
        let offsets = self.0.decision.classes.as_ref().map_or(&[][..], |classes| &classes.offsets);
        let mut explanation = deciding.explain()?;
        explanation.intercept = explanation.intercept.map(|intercept| intercept - self.cut());
        for (class, offset) in explanation.classes.iter_mut().zip(offsets) {
            let of_reference = offsets.last().unwrap_or(&0.0);
            class.intercept = class.intercept.map(|intercept| intercept + offset - of_reference);
        }
        Ok(explanation)
    }

    /// The first class of a pair against the second.
    fn explain_pair(&self, pair: [usize; 2]) -> Result<Explanation, Error> {
        let prototypes = self.prototypes().into_iter().flat_map(|(all, _)| all);
        let mut explanation = Explanation {
            model: self.0.model.clone(),
            method: self.0.method.clone(),
            positive: self.0.positive.clone(),
            prototypes: prototypes.map(Prototype::name).collect(),
            ..Explanation::default()
        };
        let of_classes = self.0.decision.classes.as_ref().map(|decision| &decision.shifts);
        let shift = of_classes
            .map_or(self.0.decision.odds_shift, |shifts| shifts[pair[0]] - shifts[pair[1]]);
        if let Some((intercept, curves)) = self.curves(pair) {
            return Ok(Explanation {
                is_log_odds: true,
                intercept: Some(intercept + shift),
                curves,
                ..explanation
            });
        }
        let reads_rows = matches!(self.0.input, Input::Table { distances_to: Some(_), .. });
        let Some(mut linear) =
            Linear::of(&self.0.rule, &self.0.input, pair).filter(|_| !reads_rows)
        else {
            explanation.notes.push(
                "This model has no coefficient for each column, as it is not linear in them."
                    .into(),
            );
            return Ok(explanation);
        };
        if linear.is_log_odds {
            linear.intercept += shift;
        } else {
            explanation.notes.push("Its score is not log-odds, so there are no odds ratios; the method calibrate gives them.".into());
        }
        explanation.is_log_odds = linear.is_log_odds;
        match &self.0.input {
            Input::Table { encoder, .. } => {
                self.explain_columns(encoder, &linear, &mut explanation)?
            }
            Input::Matrix { .. } => {
                let term = |(name, &slope): (&String, &f64)| coefficient(name, slope, &linear);
                explanation.terms =
                    explanation.prototypes.iter().zip(&linear.slopes).map(term).collect();
                explanation.intercept = Some(linear.intercept);
                explanation.notes.push("A coefficient is for one unit of dissimilarity to that prototype, so a negative one means that being like it speaks for the positive class. There are no standard errors, as the dissimilarities are not independent.".into());
            }
        }
        Ok(explanation)
    }

    fn explain_columns(
        &self,
        encoder: &Encoder,
        linear: &Linear,
        explanation: &mut Explanation,
    ) -> Result<(), Error> {
        let (design, columns, inference) =
            (Design::of(encoder)?, encoder.columns(), self.0.inference.as_ref());
        check_length("coefficients", design.terms.len(), linear.slopes.len())?;
        let per_unit = |place: usize| linear.slopes[place] / design.terms[place].unit;
        let level_at = |place: usize| match &design.terms[place].kind {
            TermKind::Level(level) => Some(level.clone()),
            TermKind::Rare => Some("(rare)".to_owned()),
            TermKind::Gap => Some("(missing)".to_owned()),
            _ => None,
        };
        let absent = if self.0.classes.is_empty() {
            NoStandardErrors::NotSaved
        } else {
            NoStandardErrors::ManyClasses
        };
        let errors = inference.map_or(Err(&absent), |found| found.standard_errors.as_ref());
        let error_at = |number: usize| errors.ok()?.get(number).copied();

        let offsets =
            design.terms.iter().enumerate().map(|(place, term)| term.offset * per_unit(place));
        let references = design.references.iter().flatten().map(|&place| per_unit(place));
        explanation.intercept =
            Some(linear.intercept - offsets.sum::<f64>() + references.sum::<f64>());
        explanation.intercept_se = error_at(0);
        for (number, place) in design.free().into_iter().enumerate() {
            let term = &design.terms[place];
            let reference = design.references[term.column]
                .filter(|_| matches!(term.kind, TermKind::Level(_) | TermKind::Rare));
            let is_separating = |place: usize| {
                inference.is_some_and(|found| found.separating.binary_search(&place).is_ok())
            };
            let separates = is_separating(place) || reference.is_some_and(is_separating);
            let value = per_unit(place) - reference.map_or(0.0, per_unit);
            explanation.terms.push(Coefficient {
                level: level_at(place),
                reference: reference.and_then(level_at),
                se: error_at(number + 1).filter(|_| !separates),
                separates,
                covariances: inference
                    .and_then(|found| found.covariances.get(number))
                    .cloned()
                    .unwrap_or_default(),
                ..coefficient(columns[term.column].name(), value, linear)
            });
        }

        let is_wholly_separated = inference.is_some_and(|found| found.is_separated);
        let separating = explanation.terms.iter().filter(|term| term.separates).count();
        explanation.separated = is_wholly_separated || separating > 0;
        if is_wholly_separated {
            explanation.notes.push("The classes are separated: every training positive outscores every negative. The coefficients' sizes then mean little, and the probabilities are too sure; use logistic:l2=auto, and check that no column gives the label away.".into());
        } else if separating > 0 {
            explanation.notes.push(format!("The classes are partly separated: {separating} of the terms pick out training rows of one class only, so the sizes of those coefficients mean little; merge rare levels, or use logistic:l2=auto."));
        }
        if let Err(why) = errors {
            explanation.notes.push(format!("There are no standard errors: {}.", why.reason()));
        } else if inference.is_some_and(|found| found.is_weighted) {
            explanation.notes.push("The standard errors take a weight for that many independent cases. If they are sampling weights, the errors are too small.".into());
        }
        Ok(())
    }
}

fn coefficient(column: &str, value: f64, linear: &Linear) -> Coefficient {
    Coefficient {
        column: column.to_owned(),
        level: None,
        reference: None,
        coefficient: value,
        odds_ratio: Some(value.exp()).filter(|ratio| linear.is_log_odds && ratio.is_finite()),
        se: None,
        separates: false,
        covariances: Vec::new(),
    }
}
