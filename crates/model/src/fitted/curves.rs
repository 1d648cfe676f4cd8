//! An additive model's curves by name, in the user's units.

use serde::Serialize;
use serde_json::Value;
use steelyard_features::{DateFeature, Feature, date_text};

use super::{Fitted, Input};
use crate::parts::{Kernel, Rule};

/// What one column adds to the log-odds. It is straight between its points, and flat beyond them.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Curve {
    /// The column's name.
    pub column: String,
    /// One for each knot, or for each level.
    pub points: Vec<CurvePoint>,
    /// What a gap adds, or a level that is not listed.
    pub gap: f64,
}

/// One point of a [`Curve`].
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CurvePoint {
    /// A number, or the text of a level or a date.
    pub value: Value,
    /// What it adds.
    pub log_odds: f64,
}

impl Fitted {
    /// If it is additive: its intercept and curves, which of many classes set the first of `pair` against the second.
    pub(super) fn curves(&self, pair: [usize; 2]) -> Option<(f64, Vec<Curve>)> {
        let Input::Table { encoder, distances_to: None } = &self.0.input else { return None };
        let (rule, slope, shift) = match &self.0.rule {
            Rule::Calibrated { rule, line } => (&**rule, line.slope, line.intercept),
            Rule::Softmax { rule, map } => {
                (&**rule, map.slope, map.intercepts[pair[0]] - map.intercepts[pair[1]])
            }
            rule => (rule, 1.0, 0.0),
        };
        // Each score that counts, with its factor.
        let (curves, scores) = match rule {
            Rule::Curves(curves) => (curves, vec![(0, slope)]),
            Rule::Classes(rule) => {
                let Kernel::Curves(curves) = &rule.kernel else { return None };
                let unscored = rule.classes.len().checked_sub(curves.intercepts.len())?;
                let score = |class: usize| {
                    rule.classes.iter().position(|&known| known == class)?.checked_sub(unscored)
                };
                (
                    curves,
                    pair.into_iter()
                        .zip([slope, -slope])
                        .filter_map(|(class, factor)| Some((score(class)?, factor)))
                        .collect(),
                )
            }
            _ => return None,
        };
        let combined = |of_score: &dyn Fn(usize) -> f64| {
            scores.iter().map(|&(score, factor)| factor * of_score(score)).sum::<f64>()
        };
        let features: Vec<&Feature> =
            self.derivation().into_iter().flat_map(|derivation| derivation.features()).collect();
        let mut named = Vec::new();
        for (index, (column, term)) in encoder.columns().iter().zip(&curves.terms).enumerate() {
            let at = |cell: f64| combined(&|score| term.value(score, cell));
            let is_date =
                matches!(features.get(index), Some(Feature::Date(DateFeature::Place { .. })));
            let of_knot = |&knot: &f64| CurvePoint {
                value: if is_date { date_text(knot.round()).into() } else { knot.into() },
                log_odds: at(knot),
            };
            let of_level = |(code, level): (usize, &String)| CurvePoint {
                value: level.as_str().into(),
                log_odds: at(code as f64),
            };
            let points = match column.levels() {
                Some(levels) => levels.iter().enumerate().map(of_level).collect(),
                None => term.knots.iter().flatten().map(of_knot).collect(),
            };
            named.push(Curve { column: column.name().to_owned(), points, gap: at(f64::NAN) });
        }
        Some((shift + combined(&|score| curves.intercepts[score]), named))
    }
}
