use std::rc::Rc;

use steelyard_data::Seed;

use super::Step;
use crate::priors::LogPrior;
use crate::representation::{Objects, Shared};
use crate::{Error, Notice, Problem};

/// A class of fewer rows than this is tiny.
const TINY_CLASS: usize = 4;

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

    /// Adds this many `extra` copies of each row.
    pub(super) fn add_copies(&mut self, extra: impl IntoIterator<Item = usize>) {
        let counts = self.counted().zip(extra).map(|((_, count), extra)| count + extra);
        self.counts = Some(Rc::new(counts.collect()));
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
    /// By class code. One of many classes may have no rows.
    pub(crate) classes: Vec<ClassRows>,
    /// How far the steps that ignore the features have raised the log-odds.
    pub(crate) prior_shift: LogPrior,
    pub(crate) notices: Vec<Notice>,
}

impl<'a> Sample<'a> {
    /// The training rows as they are.
    pub(crate) fn new(representation: Shared<'a>) -> Self {
        let objects = representation.objects();
        let problem = &objects.context.problem;
        let classes =
            problem.rows_of_classes(objects.training).into_iter().map(ClassRows::new).collect();
        let prior_shift = LogPrior::even(problem.labels.scores_per_row());
        Self { representation, classes, prior_shift, notices: Vec::new() }
    }

    pub(crate) fn after(&self, Step(step): &Step, seed: Seed) -> Result<Self, Error> {
        let mut next = self.clone();
        step.apply(&mut next, seed)?;
        if !step.effect().reads_features {
            next.prior_shift = self.prior_shift.clone() + (next.log_prior() - self.log_prior());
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

    pub(crate) fn total_weights(&self) -> Vec<f64> {
        (0..self.classes.len()).map(|class| self.total_weight(class)).collect()
    }

    pub(crate) fn problem(&self) -> &'a Problem<'a> {
        &self.objects().context.problem
    }

    /// The codes of the classes that have rows.
    pub(crate) fn present_classes(&self) -> Vec<usize> {
        (0..self.classes.len()).filter(|&class| !self.classes[class].rows.is_empty()).collect()
    }

    pub(crate) fn log_prior(&self) -> LogPrior {
        LogPrior::of_weights(&self.total_weights(), self.problem().labels.scores_per_row())
    }

    /// For each class, the rows to add for it to weigh `ratio` times the majority class.
    pub(super) fn rows_lacking(&mut self, ratio: f64) -> Vec<usize> {
        let weights = self.total_weights();
        let unchanged = self.problem().majority_class(&weights);
        let mut lacking = vec![0; weights.len()];
        let mut all_exceed = true;
        for class in self.present_classes().into_iter().filter(|&class| class != unchanged) {
            let present = self.classes[class].size();
            let mean_weight = weights[class] / present as f64;
            let wanted = (ratio * weights[unchanged] / mean_weight).round() as usize;
            lacking[class] = wanted.saturating_sub(present);
            all_exceed &= wanted < present;
        }
        if all_exceed {
            self.notices.push(Notice::RatioAlreadyMet);
        }
        lacking
    }

    /// Tells if several classes are about to be cut to the size of a tiny one.
    pub(super) fn note_tiny_class(&mut self) {
        let sizes: Vec<usize> = self.classes.iter().map(ClassRows::size).collect();
        let smallest = self.problem().minority_class(&sizes);
        if sizes.len() > 2 && sizes[smallest] < TINY_CLASS {
            let name = self.problem().class_name(smallest);
            self.notices.push(Notice::CutToTinyClass(name.to_owned()));
        }
    }

    /// The number of rows, without their copies.
    pub(crate) fn distinct_count(&self) -> usize {
        self.classes.iter().map(|class| class.rows.len()).sum()
    }

    /// The same, without the synthetic ones.
    pub(crate) fn real_count(&self) -> usize {
        let real = self.objects().real();
        self.classes.iter().map(|class| class.rows.partition_point(|&row| row < real)).sum()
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
