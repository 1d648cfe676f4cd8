//! A fitted rule as one linear function of its input, where it is one.

use steelyard_data::{Encoder, Matrix, Table, Term, TermKind};
use steelyard_linalg::{Affine, dot};

use super::{ClassRule, Input, Kernel, Rule};
use crate::Error;

/// `intercept` + `slopes` · x, for x as the input gives it.
pub struct Linear {
    /// Its value at the origin.
    pub intercept: f64,
    /// One for each encoded column.
    pub slopes: Vec<f64>,
    /// Whether its value is the log-odds, and not merely a score.
    pub is_log_odds: bool,
}

impl Linear {
    /// Of many classes, it sets the first of `pair` against the second.
    pub fn of(rule: &Rule<Input>, input: &Input, pair: [usize; 2]) -> Option<Self> {
        match rule {
            Rule::Classes(rule) => Self::of_classes(rule, pair),
            Rule::Softmax { rule, map } => {
                let score = Self::of(rule, input, pair)?;
                let intercept =
                    map.slope * score.intercept + map.intercepts[pair[0]] - map.intercepts[pair[1]];
                let slopes = score.slopes.iter().map(|slope| map.slope * slope).collect();
                Some(Self { intercept, slopes, is_log_odds: true })
            }
            Rule::Classifier(classifier) => {
                let (function, probe) = (classifier.linear()?, [-1.0, 0.0, 1.0]);
                Some(Self {
                    intercept: function.intercept - dot(&function.slopes, &function.centre),
                    slopes: function.slopes.clone(),
                    is_log_odds: classifier.log_odds(&probe).is_some_and(|odds| odds == probe),
                })
            }
            Rule::Calibrated { rule, line } => {
                let score = Self::of(rule, input, pair)?;
                let slopes = score.slopes.iter().map(|slope| line.slope * slope).collect();
                Some(Self { intercept: line.log_odds(score.intercept), slopes, is_log_odds: true })
            }
            Rule::Mean { .. } => {
                let mut mean = Self { intercept: 0.0, slopes: Vec::new(), is_log_odds: true };
                for (member, share) in rule.members() {
                    let one =
                        Self::of(&member.rule, input, pair).filter(|_| member.input == *input)?;
                    // Members are averaged as log-odds if they have any, which need not be linear.
                    if !one.is_log_odds && member.rule.has_probabilities() {
                        return None;
                    }
                    mean.is_log_odds &= one.is_log_odds;
                    mean.intercept += one.intercept * share;
                    mean.slopes.resize(one.slopes.len(), 0.0);
                    for (mean, slope) in mean.slopes.iter_mut().zip(one.slopes) {
                        *mean += slope * share;
                    }
                }
                Some(mean)
            }
            Rule::Neighbours(_) | Rule::Trees(_) | Rule::Curves(_) | Rule::Outside(_) => None,
        }
    }

    fn of_classes(rule: &ClassRule, pair: [usize; 2]) -> Option<Self> {
        let Kernel::Functions(scorer) = &rule.kernel else { return None };
        let function = |class: usize| {
            scorer.linear()?.get(rule.classes.iter().position(|&known| known == class)?)
        };
        let (ours, theirs) = (function(pair[0])?, function(pair[1])?);
        let at_origin =
            |function: &Affine| function.intercept - dot(&function.slopes, &function.centre);
        Some(Self {
            intercept: at_origin(ours) - at_origin(theirs),
            slopes: ours
                .slopes
                .iter()
                .zip(&theirs.slopes)
                .map(|(ours, theirs)| ours - theirs)
                .collect(),
            is_log_odds: scorer.has_probabilities(),
        })
    }
}

/// An encoder's terms, with each categorical column's commonest level as its reference.
pub struct Design {
    /// One for each encoded column.
    pub terms: Vec<Term>,
    /// For each column of the table, the place among `terms` of its reference level, if it has one.
    pub references: Vec<Option<usize>>,
}

impl Design {
    /// That of an encoder.
    pub fn of(encoder: &Encoder) -> Result<Self, Error> {
        let (columns, terms) = (encoder.columns(), encoder.terms());
        let mut references = vec![None; columns.len()];
        // A gap is filled with the commonest level, so a row of gaps shows which that is.
        let gaps = Matrix::from_fn(1, columns.len(), |_, _| f64::NAN);
        let gaps = Table::new(columns, gaps)?;
        for (place, &value) in encoder.encode(&gaps)?.view().row(0).iter().enumerate() {
            if matches!(terms[place].kind, TermKind::Level(_) | TermKind::Rare) && value != 0.0 {
                references[terms[place].column] = Some(place);
            }
        }
        Ok(Self { terms, references })
    }

    /// The places of the terms that have a coefficient of their own.
    pub fn free(&self) -> Vec<usize> {
        let is_free = |&place: &usize| {
            let Term { column, kind, .. } = &self.terms[place];
            self.references[*column] != Some(place) && *kind != TermKind::Unseen
        };
        (0..self.terms.len()).filter(is_free).collect()
    }
}
