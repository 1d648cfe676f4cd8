//! A fitted rule as one linear function of its input, where it is one.

use steelyard_data::{Encoder, Matrix, Table, Term, TermKind};
use steelyard_linalg::dot;

use super::Input;
use crate::Error;
use crate::scorer::Rule;

/// `intercept` + `slopes` · x, for x as the input gives it.
pub(super) struct Linear {
    pub(super) intercept: f64,
    pub(super) slopes: Vec<f64>,
    /// Whether its value is the log-odds, and not merely a score.
    pub(super) is_log_odds: bool,
}

impl Linear {
    pub(super) fn of(rule: &Rule<Input>, input: &Input) -> Option<Self> {
        match rule {
            Rule::Classifier(classifier) => {
                let (function, probe) = (classifier.linear()?, [-1.0, 0.0, 1.0]);
                Some(Self {
                    intercept: function.intercept - dot(&function.slopes, &function.centre),
                    slopes: function.slopes.clone(),
                    is_log_odds: classifier.log_odds(&probe).is_some_and(|odds| odds == probe),
                })
            }
            Rule::Calibrated { rule, line } => {
                let score = Self::of(rule, input)?;
                let slopes = score.slopes.iter().map(|slope| line.slope * slope).collect();
                Some(Self { intercept: line.log_odds(score.intercept), slopes, is_log_odds: true })
            }
            Rule::Mean { members, .. } => {
                let mut mean = Self { intercept: 0.0, slopes: Vec::new(), is_log_odds: true };
                for member in members {
                    let one = Self::of(&member.rule, input).filter(|_| member.input == *input)?;
                    // Members are averaged as log-odds if they have any, which need not be linear.
                    if !one.is_log_odds && member.rule.log_odds(&[]).is_some() {
                        return None;
                    }
                    mean.is_log_odds &= one.is_log_odds;
                    mean.intercept += one.intercept / members.len() as f64;
                    mean.slopes.resize(one.slopes.len(), 0.0);
                    for (mean, slope) in mean.slopes.iter_mut().zip(one.slopes) {
                        *mean += slope / members.len() as f64;
                    }
                }
                Some(mean)
            }
            Rule::Neighbours(_) | Rule::Trees(_) | Rule::External(_) => None,
        }
    }
}

/// An encoder's terms, with each categorical column's commonest level as its reference.
pub(super) struct Design {
    pub(super) terms: Vec<Term>,
    /// For each column of the table, the place among `terms` of its reference level, if it has one.
    pub(super) references: Vec<Option<usize>>,
}

impl Design {
    pub(super) fn of(encoder: &Encoder) -> Result<Self, Error> {
        let (columns, terms) = (encoder.columns(), encoder.terms());
        let mut references = vec![None; columns.len()];
        // A gap is filled with the commonest level, so a row of gaps shows which that is.
        let gaps = Matrix::from_fn(1, columns.len(), |_, _| f64::NAN);
        let gaps = Table::new(columns, gaps)?;
        for (place, &value) in encoder.encode(&gaps)?.view().row(0).iter().enumerate() {
            if matches!(terms[place].kind, TermKind::Level(_)) && value != 0.0 {
                references[terms[place].column] = Some(place);
            }
        }
        Ok(Self { terms, references })
    }

    /// The places of the terms that have a coefficient of their own.
    pub(super) fn free(&self) -> Vec<usize> {
        let is_free = |&place: &usize| {
            let Term { column, kind, .. } = &self.terms[place];
            self.references[*column] != Some(place) && *kind != TermKind::Unseen
        };
        (0..self.terms.len()).filter(is_free).collect()
    }
}
