//! From a model's rule and its decision to steps.

use steelyard_additive::Curves;
use steelyard_data::Matrix;
use steelyard_dissimilarity::Measure;
use steelyard_linalg::{Affine, dot};
use steelyard_model::Fitted;
use steelyard_model::parts::{
    ClassDecision, ClassRule, Input, Kernel, Rows, Rule, SavedRows, UNSEEN,
};
use steelyard_trees::{Ensemble, Node};

use crate::Error;
use crate::columns::{Encoded, Source, encoded, sources};
use crate::steps::{Distances, Function, Id, Program, Step, Steps};

/// Some databases refuse an exponential that is too large or too small to hold.
const EXPONENTS: [f64; 2] = [-700.0, 700.0];

pub(crate) fn program(fitted: &Fitted) -> Result<Program, Error> {
    let columns = fitted.columns().ok_or(Error::Matrix)?;
    let mut steps = Steps::default();
    let sources = sources(fitted, &columns, &mut steps)?;
    let mut writer = Writer { model: fitted.model(), sources, steps };
    let (input, rule, decision) = fitted.parts();
    let scores = writer.scores(rule, input)?;
    let log_odds = writer.log_odds(rule, &scores)?;
    let names: Vec<String> = fitted.class_names().into_iter().map(str::to_owned).collect();
    let (outputs, class) = match &decision.classes {
        Some(decision) => {
            let log_odds =
                log_odds.ok_or_else(|| writer.refusal("has many classes and no probabilities"))?;
            let probabilities = writer.softmax(&log_odds, &decision.shifts);
            let outputs = names
                .iter()
                .zip(probabilities)
                .map(|(name, id)| (format!("probability_{name}"), Some(id)));
            (outputs.collect(), writer.class_among_many(&log_odds, decision))
        }
        None => {
            let probability =
                log_odds.map(|log_odds| writer.probability(log_odds[0], decision.odds_shift));
            let cut = writer.steps.constant(decision.cut);
            (
                vec![("score".into(), Some(scores[0])), ("probability".into(), probability)],
                writer.steps.add(Step::Greatest(vec![scores[0], cut])),
            )
        }
    };
    let gaps = fitted.missing_values().unwrap_or_default().to_vec();
    Ok(Program { columns, gaps, steps: writer.steps, outputs, class: (class, names) })
}

struct Writer<'w> {
    model: &'w str,
    sources: Vec<Source>,
    steps: Steps,
}

impl Writer<'_> {
    fn refusal(&self, reason: &'static str) -> Error {
        Error::Model { model: self.model.to_owned(), reason }
    }

    /// One score, or one for each of many classes.
    fn scores(&mut self, rule: &Rule<Input>, input: &Input) -> Result<Vec<Id>, Error> {
        match rule {
            Rule::Calibrated { rule, .. } | Rule::Softmax { rule, .. } => self.scores(rule, input),
            Rule::Classifier(classifier) => {
                let function = classifier.linear().ok_or_else(|| self.refusal("is quadratic"))?;
                Ok(vec![self.function(function, input)?])
            }
            Rule::Trees(trees) => self.trees(trees, input),
            Rule::Curves(curves) => self.curves(curves, input),
            Rule::Classes(rule) => self.classes(rule, input),
            Rule::Mean { .. } => {
                let mut terms: Vec<Vec<(Id, f64)>> = Vec::new();
                for (member, share) in rule.members() {
                    let scores = self.scores(&member.rule, &member.input)?;
                    terms.resize(scores.len(), Vec::new());
                    let log_odds = self.log_odds(&member.rule, &scores)?.unwrap_or(scores);
                    terms.iter_mut().zip(log_odds).for_each(|(terms, id)| terms.push((id, share)));
                }
                Ok(terms.into_iter().map(|terms| self.steps.sum(0.0, terms)).collect())
            }
            Rule::Neighbours(_) => Err(self.refusal("votes among training rows")),
            Rule::Outside(_) => Err(self.refusal("is not Steelyard's")),
        }
    }

    fn log_odds(&mut self, rule: &Rule<Input>, scores: &[Id]) -> Result<Option<Vec<Id>>, Error> {
        let probe = [-1.0, 0.0, 1.0];
        Ok(match rule {
            Rule::Calibrated { line, .. } => {
                Some(vec![self.steps.sum(line.intercept, [(scores[0], line.slope)])])
            }
            Rule::Softmax { map, .. } => Some(
                scores
                    .iter()
                    .zip(&map.intercepts)
                    .map(|(&id, &intercept)| self.steps.sum(intercept, [(id, map.slope)]))
                    .collect(),
            ),
            _ => match rule.log_odds(&probe) {
                Some(log_odds) if log_odds != probe => {
                    return Err(self.refusal("has probabilities that are not linear in its score"));
                }
                log_odds => log_odds.map(|_| scores.to_vec()),
            },
        })
    }

    fn classes(&mut self, rule: &ClassRule, input: &Input) -> Result<Vec<Id>, Error> {
        let mut scores = match &rule.kernel {
            Kernel::Functions(functions) => {
                let functions = functions.linear().ok_or_else(|| self.refusal("is quadratic"))?;
                functions
                    .iter()
                    .map(|function| self.function(function, input))
                    .collect::<Result<_, _>>()?
            }
            Kernel::Trees(trees) => self.trees(trees, input)?,
            Kernel::Curves(curves) => self.curves(curves, input)?,
            Kernel::Neighbours(_) => return Err(self.refusal("votes among training rows")),
        };
        if scores.len() < rule.classes.len() {
            // Of two classes, only the second has a score.
            scores.insert(0, self.steps.constant(0.0));
        }
        let mut all = vec![self.steps.constant(UNSEEN); rule.count];
        rule.classes.iter().zip(scores).for_each(|(&class, id)| all[class] = id);
        Ok(all)
    }

    fn encoded<'i>(
        &mut self,
        input: &'i Input,
    ) -> Result<(Vec<Encoded>, Option<&'i SavedRows>), Error> {
        let Input::Table { encoder, distances_to } = input else { return Err(Error::Matrix) };
        Ok((encoded(encoder, &self.sources, &mut self.steps), distances_to.as_ref()))
    }

    /// The columns that trees and curves read.
    fn codes(&mut self, input: &Input) -> Result<Vec<Id>, Error> {
        let (columns, prototypes) = self.encoded(input)?;
        let number = |column: Encoded| {
            if let (Encoded::Number(id), None) = (column, prototypes) { Some(id) } else { None }
        };
        columns
            .into_iter()
            .map(number)
            .collect::<Option<_>>()
            .ok_or_else(|| self.refusal("has trees or curves on dissimilarities"))
    }

    fn function(&mut self, function: &Affine, input: &Input) -> Result<Id, Error> {
        let (columns, prototypes) = self.encoded(input)?;
        let at_origin = function.intercept - dot(&function.slopes, &function.centre);
        if let Some(prototypes) = prototypes {
            let distances = self.distances(&columns, prototypes, function.slopes.clone())?;
            return Ok(self.steps.sum(at_origin, [(distances, 1.0)]));
        }
        let mut slopes = function.slopes.iter();
        let term = |column: Encoded| match column {
            Encoded::Number(id) => (id, slopes.next().copied().unwrap_or(0.0)),
            Encoded::Indicators { index, count, height } => (
                self.steps.look_up(index, slopes.by_ref().take(count).copied().chain([0.0])),
                height,
            ),
        };
        let terms: Vec<(Id, f64)> = columns.into_iter().map(term).collect();
        Ok(self.steps.sum(at_origin, terms))
    }

    fn distances(
        &mut self,
        columns: &[Encoded],
        prototypes: &SavedRows,
        weights: Vec<f64>,
    ) -> Result<Id, Error> {
        let is_euclidean = match prototypes.measure {
            Measure::Euclidean => true,
            Measure::Manhattan | Measure::Gower => false,
            _ => {
                return Err(
                    self.refusal("measures by another distance than euclidean, manhattan or gower")
                );
            }
        };
        let rows: Matrix = match &prototypes.rows {
            Rows::Dense(rows) => rows.clone(),
            Rows::Sparse(rows) => rows.to_dense(&Vec::from_iter(0..rows.rows())),
        };
        let cost =
            |difference: f64| if is_euclidean { difference * difference } else { difference.abs() };
        let mut distances =
            Distances { is_euclidean, weights, numbers: Vec::new(), levels: Vec::new() };
        let mut first = 0;
        for &column in columns {
            match column {
                Encoded::Number(id) => {
                    distances
                        .numbers
                        .push((id, (0..rows.rows()).map(|row| rows.row(row)[first]).collect()));
                    first += 1;
                }
                Encoded::Indicators { index, count, height } => {
                    let of_prototype = |row: usize| {
                        let own = &rows.row(row)[first..first + count];
                        let of_none: f64 = own.iter().copied().map(cost).sum();
                        own.iter()
                            .map(|&value| (of_none - cost(value)).max(0.0) + cost(height - value))
                            .chain([of_none])
                            .collect()
                    };
                    distances.levels.push((index, (0..rows.rows()).map(of_prototype).collect()));
                    first += count;
                }
            }
        }
        Ok(self.steps.add(Step::Distances(Box::new(distances))))
    }

    fn curves(&mut self, curves: &Curves, input: &Input) -> Result<Vec<Id>, Error> {
        let codes = self.codes(input)?;
        let mut scores = Vec::new();
        for (score, &intercept) in curves.intercepts.iter().enumerate() {
            let mut terms = Vec::new();
            for (term, &cell) in curves.terms.iter().zip(&codes) {
                let Some((&gap, values)) = term.values[score].split_last() else { continue };
                let id = match &term.knots {
                    Some(knots) => self.steps.interpolate(
                        cell,
                        knots.iter().zip(values).map(|(&knot, &value)| [knot, value]).collect(),
                        gap,
                    ),
                    None => {
                        let of_level = self.steps.look_up(cell, values.iter().copied());
                        self.steps.fill(of_level, gap)
                    }
                };
                terms.push((id, 1.0));
            }
            scores.push(self.steps.sum(intercept, terms));
        }
        Ok(scores)
    }

    fn trees(&mut self, trees: &Ensemble, input: &Input) -> Result<Vec<Id>, Error> {
        let columns = self.columns_of_trees(trees, input)?;
        let mut scores = Vec::new();
        for (sum, &start) in trees.starts().iter().enumerate() {
            let mut nodes: Vec<Vec<Node>> = trees.trees_of(sum).map(<[_]>::to_vec).collect();
            // Only the columns that some split reads are kept.
            let mut read: Vec<usize> = nodes.iter().flatten().filter_map(Node::column).collect();
            read.sort_unstable();
            read.dedup();
            for node in nodes.iter_mut().flatten() {
                if let Node::Threshold(column, ..) | Node::Levels(column, ..) = node {
                    *column = read.partition_point(|&other| other < *column as usize) as u32;
                }
            }
            let voters = nodes.len() as f64;
            let total = self
                .steps
                .add(Step::Trees(read.iter().map(|&column| columns[column]).collect(), nodes));
            scores.push(match trees.added_votes() {
                None => self.steps.sum(start, [(total, 1.0)]),
                Some(added) => {
                    let (votes, against) = (
                        self.steps.sum(added, [(total, 1.0)]),
                        self.steps.sum(voters + added, [(total, -1.0)]),
                    );
                    let odds = if trees.starts().len() == 1 {
                        self.steps.add(Step::Ratio(votes, against))
                    } else {
                        votes
                    };
                    self.steps.apply(Function::Ln, odds)
                }
            });
        }
        Ok(scores)
    }

    fn columns_of_trees(&mut self, trees: &Ensemble, input: &Input) -> Result<Vec<Id>, Error> {
        /// More than the levels of any column.
        const SPAN: u32 = 1 << 20;

        let mut columns = self.codes(input)?;
        let (differences, statistics) = trees.further_columns();
        for difference in differences {
            columns.push(self.steps.sum(
                0.0,
                [(columns[difference.first], 1.0), (columns[difference.second], -difference.slope)],
            ));
        }
        let width = 1 + trees.starts().len();
        for table in statistics {
            let key = self.steps.sum(
                0.0,
                [(columns[table.columns[0]], SPAN.into()), (columns[table.columns[1]], 1.0)],
            );
            let keys = || {
                table
                    .keys
                    .iter()
                    .map(|&[first, second]| i64::from(first) * i64::from(SPAN) + i64::from(second))
            };
            for offset in 0..width {
                columns.push(self.steps.add(Step::Map(
                    key,
                    keys().zip(table.values.iter().copied().skip(offset).step_by(width)).collect(),
                )));
            }
        }
        Ok(columns)
    }

    fn exponential(&mut self, exponent: Id) -> Id {
        let held = self.steps.add(Step::Clamp(exponent, EXPONENTS));
        self.steps.apply(Function::Exp, held)
    }

    /// 1 over the sum of a constant and the exponentials of some `exponents`.
    fn reciprocal_of_sum(&mut self, constant: f64, exponents: Vec<Id>) -> Id {
        let terms: Vec<(Id, f64)> =
            exponents.into_iter().map(|id| (self.exponential(id), 1.0)).collect();
        let (one, sum) = (self.steps.constant(1.0), self.steps.sum(constant, terms));
        self.steps.add(Step::Ratio(one, sum))
    }

    fn probability(&mut self, log_odds: Id, shift: f64) -> Id {
        let against = self.steps.sum(-shift, [(log_odds, -1.0)]);
        self.reciprocal_of_sum(1.0, vec![against])
    }

    fn softmax(&mut self, log_odds: &[Id], shifts: &[f64]) -> Vec<Id> {
        let of_class = |class: usize| {
            let others = (0..log_odds.len()).filter(|&other| other != class);
            let leads = others
                .map(|other| {
                    self.steps.sum(
                        shifts[other] - shifts[class],
                        [(log_odds[other], 1.0), (log_odds[class], -1.0)],
                    )
                })
                .collect();
            self.reciprocal_of_sum(1.0, leads)
        };
        (0..log_odds.len()).map(of_class).collect()
    }

    fn class_among_many(&mut self, log_odds: &[Id], decision: &ClassDecision) -> Id {
        let merits = match &decision.costs {
            None => log_odds
                .iter()
                .zip(&decision.offsets)
                .map(|(&id, &offset)| self.steps.sum(offset, [(id, 1.0)]))
                .collect(),
            Some(costs) => {
                let probabilities = self.softmax(log_odds, &decision.offsets);
                let gain = |predicted: usize| {
                    self.steps.sum(
                        0.0,
                        probabilities
                            .iter()
                            .enumerate()
                            .map(|(truth, &id)| (id, -costs.of(truth, predicted))),
                    )
                };
                (0..log_odds.len()).map(gain).collect()
            }
        };
        self.steps.add(Step::Greatest(merits))
    }
}
