use std::rc::Rc;

use steelyard_data::Seed;

use super::Resampler;
use crate::problem::{NEGATIVE, POSITIVE};
use crate::representation::{Objects, Shared};
use crate::{Notice, Refusal};

/// One class's distinct rows, in ascending order. Copies are counted, not written out.
#[derive(Debug, Clone)]
pub(crate) struct ClassRows {
    pub(crate) rows: Rc<Vec<usize>>,
    /// How often each row is there, unless each is there once.
    pub(crate) counts: Option<Rc<Vec<usize>>>,
}

impl ClassRows {
    fn new(rows: Vec<usize>) -> Self {
        Self { rows: Rc::new(rows), counts: None }
    }

    /// From ascending rows, in which a copy is a repeat.
    pub(super) fn with_repeats(repeated: Vec<usize>) -> Self {
        if repeated.is_sorted_by(|a, b| a < b) {
            return Self::new(repeated);
        }
        let runs = repeated.chunk_by(|a, b| a == b);
        let (rows, counts) = runs.map(|run| (run[0], run.len())).unzip();
        Self { rows: Rc::new(rows), counts: Some(Rc::new(counts)) }
    }

    /// Each row with its number of copies.
    pub(crate) fn counted(&self) -> impl Iterator<Item = (usize, usize)> {
        let count = |place: usize| self.counts.as_ref().map_or(1, |counts| counts[place]);
        self.rows.iter().enumerate().map(move |(place, &row)| (row, count(place)))
    }

    pub(crate) fn repeated(&self) -> impl Iterator<Item = usize> {
        self.counted().flat_map(|(row, count)| std::iter::repeat_n(row, count))
    }

    /// The number of rows, with their copies.
    pub(crate) fn size(&self) -> usize {
        self.counts.as_ref().map_or(self.rows.len(), |counts| counts.iter().sum())
    }
}

/// The training rows after some steps of a method.
#[derive(Clone)]
pub(crate) struct Sample<'a> {
    pub(crate) representation: Shared<'a>,
    /// By class code.
    pub(crate) classes: Vec<ClassRows>,
    /// How far the steps that ignore the features have raised the log-odds.
    pub(crate) log_odds_shift: f64,
    pub(crate) notices: Vec<Notice>,
}

impl<'a> Sample<'a> {
    /// The training rows as they are.
    pub(crate) fn new(representation: Shared<'a>) -> Self {
        let objects = representation.objects();
        let classes = objects.context.problem.by_class(objects.training).map(ClassRows::new).into();
        Self { representation, classes, log_odds_shift: 0.0, notices: Vec::new() }
    }

    pub(crate) fn after(&self, step: &dyn Resampler, seed: Seed) -> Result<Self, Refusal> {
        let mut next = self.clone();
        step.apply(&mut next, seed)?;
        if !step.effect().reads_features {
            next.log_odds_shift += next.log_odds() - self.log_odds();
        }
        Ok(next)
    }

    pub(crate) fn objects(&self) -> &Rc<Objects<'a>> {
        self.representation.objects()
    }

    /// The sum of a class's own weights, over its rows and their copies.
    pub(crate) fn total_weight(&self, class: usize) -> f64 {
        let (objects, rows) = (self.objects(), &self.classes[class]);
        if objects.context.problem.weights.is_none() {
            return rows.size() as f64;
        }
        rows.counted().map(|(row, count)| count as f64 * objects.weight(row)).sum()
    }

    pub(crate) fn log_odds(&self) -> f64 {
        (self.total_weight(POSITIVE) / self.total_weight(NEGATIVE)).ln()
    }

    /// The positives to add for them to weigh `ratio` times the negatives.
    pub(super) fn positives_lacking(&mut self, ratio: f64) -> usize {
        let present = self.classes[POSITIVE].size();
        let mean_weight = self.total_weight(POSITIVE) / present as f64;
        let wanted = (ratio * self.total_weight(NEGATIVE) / mean_weight).round() as usize;
        if wanted < present {
            self.notices.push(Notice::RatioAlreadyMet);
        }
        wanted.saturating_sub(present)
    }

    /// The number of rows, without their copies.
    pub(crate) fn distinct_count(&self) -> usize {
        self.classes.iter().map(|class| class.rows.len()).sum()
    }

    /// The rows of every class, in ascending order.
    pub(crate) fn distinct_rows(&self) -> Vec<usize> {
        let objects = self.objects();
        if objects.synthesis.is_none() && self.distinct_count() == objects.training.len() {
            return objects.training.to_vec();
        }
        merged(self.classes.iter().flat_map(|class| class.rows.iter().copied()))
    }

    /// The same, with each copy written out.
    pub(super) fn repeated_rows(&self) -> Vec<usize> {
        if self.classes.iter().all(|class| class.counts.is_none()) {
            return self.distinct_rows();
        }
        merged(self.classes.iter().flat_map(ClassRows::repeated))
    }

    /// The distinct rows that are not synthetic.
    pub(crate) fn real_rows(&self) -> Vec<usize> {
        let mut rows = self.distinct_rows();
        rows.retain(|&row| row < self.objects().real());
        rows
    }
}

fn merged(runs: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut rows: Vec<usize> = runs.collect();
    // The stable sort merges ascending runs in linear time.
    rows.sort();
    rows
}
