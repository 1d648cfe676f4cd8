//! Training rows in the forms that the kernels of `discriminant` and `trees` take.
//!
//! Two classes have kernels of their own, which give one score a row and are faster. A kernel for
//! many sees only the classes that have rows.

use std::rc::Rc;

use steelyard_data::{MatrixView, Seed, SparseMatrix};
use steelyard_discriminant::{
    self as discriminant, ClassScorer, ClassTraining, Classifier, SparseClassTraining,
    SparseTraining, Validation,
};
use steelyard_linalg::{Moments, WeightedRows};
use steelyard_model::parts::{ClassRule, Kernel, Rule};
use steelyard_trees::{self as trees, Ensemble};

use super::rounds::{Part, Round};
use super::{Fit, Training};
use crate::Error;
use crate::encoder::{Encoding, Gaps};
use crate::problem::{NEGATIVE, POSITIVE};
use crate::split::parts;

/// Dense training rows, and the inner folds on which to choose a penalty.
#[expect(clippy::large_enum_variant, reason = "there is one for each fit")]
pub(super) enum DenseRows<'m> {
    Two(discriminant::Training<'m>, Vec<Validation<'m>>),
    Many(ClassTraining<'m>, Vec<[ClassTraining<'m>; 2]>),
}

/// The same, for sparse rows.
pub(super) enum SparseRows<'m> {
    Two(SparseTraining<'m>, Vec<[SparseTraining<'m>; 2]>),
    Many(SparseClassTraining<'m>, Vec<[SparseClassTraining<'m>; 2]>),
}

/// Training rows, each with its class and its weight.
pub(super) struct CodedRows {
    pub(super) indices: Vec<usize>,
    /// As indices among `reversed`.
    pub(super) classes: Vec<usize>,
    pub(super) weights: Option<Vec<f64>>,
    /// The codes of the classes that have rows, from the last.
    pub(super) reversed: Vec<usize>,
}

/// What a kernel fits on dense rows or sparse ones.
pub(super) enum Functions {
    Two(Classifier),
    Many(ClassScorer),
}

impl<'a> Training<'_, 'a> {
    /// Whether a kernel for two classes applies.
    pub(super) fn has_one_score(&self) -> bool {
        !self.sample.problem().labels.is_multiclass()
    }

    /// Fits linear or quadratic functions, and names the columns and classes in what they report.
    pub(super) fn fit_dense(
        &self,
        encoding: Encoding,
        rounds: &[Round],
        fit: impl FnOnce(DenseRows<'_>) -> Result<Functions, Error>,
    ) -> Result<Fit<'a>, Error> {
        let matrix = self.representation().matrix(encoding)?;
        match self.dense_rows(matrix, rounds).and_then(fit) {
            Ok(functions) => Ok(self.fitted_functions(encoding, functions)),
            Err(error) => Err(self.with_names(error, encoding)),
        }
    }

    pub(super) fn dense_rows<'m>(
        &'m self,
        matrix: MatrixView<'m>,
        rounds: &'m [Round],
    ) -> Result<DenseRows<'m>, Error> {
        let rows_of = |parts: &'m [Part]| -> Result<Vec<WeightedRows<'m>>, Error> {
            let of_part =
                |part: &'m Part| WeightedRows::new(matrix, &part.rows, Some(&part.weights));
            Ok(parts.iter().map(of_part).collect::<Result<_, _>>()?)
        };
        if self.has_one_score() {
            let all = discriminant::Training::new(
                self.class_rows(POSITIVE, matrix)?,
                self.class_rows(NEGATIVE, matrix)?,
            )?;
            let rounds = each_side(rounds, |parts| {
                let rows = rows_of(parts)?;
                Ok(discriminant::Training::new(rows[POSITIVE], rows[NEGATIVE])?)
            })?;
            let rounds =
                rounds.into_iter().map(|[fit_on, judge_on]| Validation::new(fit_on, judge_on));
            return Ok(DenseRows::Two(all, rounds.collect()));
        }
        let present = self.sample.present_classes().into_iter();
        let all = present.map(|class| self.class_rows(class, matrix)).collect::<Result<_, _>>()?;
        let rounds = each_side(rounds, |parts| Ok(ClassTraining::new(rows_of(parts)?)?))?;
        Ok(DenseRows::Many(ClassTraining::new(all)?, rounds))
    }

    pub(super) fn sparse_rows<'m>(
        &self,
        matrix: &'m SparseMatrix,
        rounds: &[Round],
    ) -> Result<SparseRows<'m>, Error> {
        let mut all = vec![Part::default(); self.sample.classes.len()];
        for row in self.rows() {
            all[row.class].push(row.index, row.weight);
        }
        if self.has_one_score() {
            let two = |parts: &[Part]| -> Result<_, Error> {
                let positives = parts[POSITIVE].weighted();
                Ok(SparseTraining::new(matrix, &positives, &parts[NEGATIVE].weighted())?)
            };
            return Ok(SparseRows::Two(two(&all)?, each_side(rounds, two)?));
        }
        let many = |parts: &[Part]| -> Result<_, Error> {
            Ok(SparseClassTraining::new(matrix, &Vec::from_iter(parts.iter().map(Part::weighted)))?)
        };
        all.retain(|part| !part.rows.is_empty());
        Ok(SparseRows::Many(many(&all)?, each_side(rounds, many)?))
    }

    /// Two classes' `rows` on unscaled columns, with the moments that arms share.
    pub(super) fn with_moments<'m>(
        &self,
        rows: discriminant::Training<'m>,
        gaps: Gaps,
    ) -> Result<discriminant::Training<'m>, Error> {
        let matrix = self.representation().matrix(Encoding::Unscaled(gaps))?;
        // On fewer rows than columns, a model may do without the moments.
        let is_wide = self.sample.distinct_count() < matrix.columns();
        if is_wide || gaps == Gaps::Marked || self.representation().prototypes().is_some() {
            return Ok(rows);
        }
        Ok(rows.with_moments(self.moments(POSITIVE, matrix)?, self.moments(NEGATIVE, matrix)?)?)
    }

    /// A class that resampling left alone has the same moments in every arm.
    fn moments(&self, class: usize, matrix: MatrixView<'_>) -> Result<Moments, Error> {
        let ours = &self.sample.classes[class];
        let original = &self.shared.original.classes[class];
        let is_untouched = Rc::ptr_eq(&ours.rows, &original.rows) && ours.counts.is_none();
        if !is_untouched || self.sample.problem().weights.is_some() {
            return Ok(Moments::of(self.class_rows(class, matrix)?));
        }
        let shared = self.shared.moments.of(class, matrix, &ours.rows)?;
        Ok(shared.clone().reweighted(self.factors[class]))
    }

    pub(super) fn fitted_functions(&self, encoding: Encoding, functions: Functions) -> Fit<'a> {
        let notes = match &functions {
            Functions::Two(classifier) => classifier.notes(),
            Functions::Many(scorer) => scorer.notes(),
        };
        let notices = notes.iter().flat_map(|note| self.notice(note, encoding)).collect();
        let rule = match functions {
            Functions::Two(classifier) => Rule::Classifier(classifier),
            Functions::Many(scorer) => {
                self.rule_for(self.sample.present_classes(), Kernel::Functions(scorer))
            }
        };
        Fit { notices, ..self.fitted(encoding, rule) }
    }

    /// The rule of a kernel that scores these `classes`, in this order.
    pub(super) fn rule_for<I>(&self, classes: Vec<usize>, kernel: Kernel) -> Rule<I> {
        Rule::Classes(ClassRule { kernel, classes, count: self.sample.classes.len() })
    }

    /// The rows as trees and curves take them. Those give the log-odds of their class 1, so they number the
    /// classes from the last.
    pub(super) fn coded_rows(&self) -> CodedRows {
        let rows = self.rows();
        let reversed: Vec<usize> = self.sample.present_classes().into_iter().rev().collect();
        let is_weighted = self.weights.iter().any(Option::is_some);
        CodedRows {
            indices: rows.iter().map(|row| row.index).collect(),
            classes: rows
                .iter()
                .map(|row| reversed.partition_point(|&class| class > row.class))
                .collect(),
            weights: is_weighted.then(|| rows.iter().map(|row| row.weight).collect()),
            reversed,
        }
    }

    /// The part of each of these objects. A synthetic one is in that of the row that it grew from.
    fn parts_of(&self, indices: &[usize]) -> Vec<u8> {
        let objects = self.sample.objects();
        let mut part_of = vec![0; objects.real()];
        for (&row, part) in
            objects.training.iter().zip(parts(self.sample.problem(), objects.training, self.seed))
        {
            part_of[row] = part;
        }
        indices.iter().map(|&object| part_of[objects.origin(object)]).collect()
    }

    /// Grows trees on the bins that arms share.
    pub(super) fn fit_trees(
        &self,
        grow: impl FnOnce(&trees::Training<'_>, Seed) -> Result<Ensemble, trees::Error>,
    ) -> Result<Fit<'a>, Error> {
        let CodedRows { indices, classes, weights, reversed } = self.coded_rows();
        let binned = self.representation().binned()?;
        let mut training =
            trees::Training::new(binned, &indices, &classes, reversed.len(), weights.as_deref())?
                .with_parts(&self.parts_of(&indices))?
                .with_min_rows(self.sample.objects().context.settings.min_rows());
        if self.sample.problem().is_monotone() {
            training = training.with_monotone(&self.directions()?)?;
        }
        let ensemble = grow(&training, self.seed.named("trees"))?;
        let rule = match self.has_one_score() {
            true => Rule::Trees(ensemble),
            false => self.rule_for(reversed, Kernel::Trees(ensemble)),
        };
        Ok(self.fitted(Encoding::Codes, rule))
    }
}

/// For each round, its rows to fit on and its rows to judge on, as `convert` gives them.
fn each_side<'r, T>(
    rounds: &'r [Round],
    convert: impl Fn(&'r [Part]) -> Result<T, Error>,
) -> Result<Vec<[T; 2]>, Error> {
    rounds.iter().map(|round| Ok([convert(&round.fit_on)?, convert(&round.judge_on)?])).collect()
}
