//! A model as steps, each of which gives one number for a row. A step on a gap gives a gap, unless it says otherwise.

use std::collections::HashMap;

use steelyard_data::Column;
use steelyard_trees::Node;

/// The index of a step.
pub(crate) type Id = usize;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Function {
    Exp,
    Ln,
    Floor,
    /// 1 for a gap, and else 0.
    IsGap,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Step {
    /// The number in one of the model's columns.
    Number(usize),
    /// The days since 1970 of its date.
    Days(usize),
    /// The index of its category among these, or their count for any other.
    Level(usize, Vec<String>),
    /// A constant, plus each term times its factor.
    Sum(f64, Vec<(Id, f64)>),
    /// The first over the second.
    Ratio(Id, Id),
    Apply(Function, Id),
    /// Held between two ends.
    Clamp(Id, [f64; 2]),
    /// With this in place of a gap.
    Fill(Id, f64),
    /// With the second of each pair in place of the first. NaN stands for a gap.
    Replace(Id, Vec<[f64; 2]>),
    /// The value of a whole number among ascending keys, and a gap for any other.
    Map(Id, Vec<(i64, f64)>),
    /// Straight between ascending knots with their values, of which there are at least two, and flat beyond.
    Interpolate(Id, Vec<[f64; 2]>),
    /// The sum of trees, whose splits name these steps as their columns.
    Trees(Vec<Id>, Vec<Vec<Node>>),
    Distances(Box<Distances>),
    /// The index of the first that is greatest.
    Greatest(Vec<Id>),
}

/// A weighted sum of a row's distances to prototypes.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Distances {
    /// Whether differences are squared, and the root of their sum is taken. If not, their sizes are added.
    pub(crate) is_euclidean: bool,
    pub(crate) weights: Vec<f64>,
    /// Steps without gaps, each with every prototype's value.
    pub(crate) numbers: Vec<(Id, Vec<f64>)>,
    /// Steps that give an index, each with what every prototype's sum gains at each index.
    pub(crate) levels: Vec<(Id, Vec<Vec<f64>>)>,
}

impl Step {
    /// The steps that it reads.
    pub(crate) fn operands(&self) -> Vec<Id> {
        match self {
            Self::Number(_) | Self::Days(_) | Self::Level(..) => Vec::new(),
            Self::Sum(_, terms) => terms.iter().map(|(id, _)| *id).collect(),
            Self::Ratio(first, second) => vec![*first, *second],
            Self::Apply(_, id)
            | Self::Clamp(id, _)
            | Self::Fill(id, _)
            | Self::Replace(id, _)
            | Self::Map(id, _)
            | Self::Interpolate(id, _) => vec![*id],
            Self::Trees(ids, _) | Self::Greatest(ids) => ids.clone(),
            Self::Distances(all) => all
                .numbers
                .iter()
                .map(|(id, _)| *id)
                .chain(all.levels.iter().map(|(id, _)| *id))
                .collect(),
        }
    }
}

/// Steps in an order in which each follows those that it reads.
#[derive(Default)]
pub(crate) struct Steps {
    pub(crate) all: Vec<Step>,
    /// Each step by its description, so that members of a blend share what they both compute.
    known: HashMap<String, Id>,
}

impl Steps {
    pub(crate) fn add(&mut self, step: Step) -> Id {
        let id = *self.known.entry(format!("{step:?}")).or_insert(self.all.len());
        if id == self.all.len() {
            self.all.push(step);
        }
        id
    }

    pub(crate) fn sum(&mut self, constant: f64, terms: impl IntoIterator<Item = (Id, f64)>) -> Id {
        let terms: Vec<(Id, f64)> =
            terms.into_iter().filter(|(_, factor)| *factor != 0.0).collect();
        match terms[..] {
            [(id, 1.0)] if constant == 0.0 => id,
            _ => self.add(Step::Sum(constant, terms)),
        }
    }

    pub(crate) fn constant(&mut self, value: f64) -> Id {
        self.sum(value, [])
    }

    pub(crate) fn apply(&mut self, function: Function, id: Id) -> Id {
        self.add(Step::Apply(function, id))
    }

    pub(crate) fn fill(&mut self, id: Id, value: f64) -> Id {
        self.add(Step::Fill(id, value))
    }

    /// The value at an index among `values`, and a gap past their end.
    pub(crate) fn look_up(&mut self, index: Id, values: impl IntoIterator<Item = f64>) -> Id {
        self.add(Step::Map(index, (0..).zip(values).collect()))
    }

    /// Through the `knots`, with `gap` for a gap.
    pub(crate) fn interpolate(&mut self, id: Id, mut knots: Vec<[f64; 2]>, gap: f64) -> Id {
        match knots[..] {
            [] => return self.constant(gap),
            [[knot, value]] => knots.push([knot + knot.abs() + 1.0, value]),
            _ => {}
        }
        let curve = self.add(Step::Interpolate(id, knots));
        self.fill(curve, gap)
    }

    /// The whole part of a [`sum`](Self::sum) over `divisor`.
    pub(crate) fn quotient(
        &mut self,
        shift: f64,
        terms: impl IntoIterator<Item = (Id, f64)>,
        divisor: f64,
    ) -> Id {
        let (dividend, divisor) = (self.sum(shift, terms), self.constant(divisor));
        let ratio = self.add(Step::Ratio(dividend, divisor));
        self.apply(Function::Floor, ratio)
    }

    /// Whether each step is needed for the `outputs`.
    pub(crate) fn needed_for(&self, outputs: impl Iterator<Item = Id>) -> Vec<bool> {
        let mut is_needed = vec![false; self.all.len()];
        outputs.for_each(|id| is_needed[id] = true);
        for id in (0..self.all.len()).rev() {
            if is_needed[id] {
                self.all[id].operands().into_iter().for_each(|operand| is_needed[operand] = true);
            }
        }
        is_needed
    }
}

/// A whole model.
pub(crate) struct Program {
    pub(crate) columns: Vec<Column>,
    /// The spellings of a gap in the training file, if they were stated.
    pub(crate) gaps: Vec<String>,
    pub(crate) steps: Steps,
    /// The numbers that it gives, by name. `None` is always a gap.
    pub(crate) outputs: Vec<(String, Option<Id>)>,
    /// The step that gives the index of the class, and the classes' names.
    pub(crate) class: (Id, Vec<String>),
}

impl Program {
    pub(crate) fn output_steps(&self) -> impl Iterator<Item = Id> {
        self.outputs.iter().filter_map(|(_, id)| *id).chain([self.class.0])
    }
}
