use std::cell::RefCell;
use std::rc::Rc;

use steelyard_data::{MatrixView, Seed, SparseMatrix};
use steelyard_discriminant::{self as discriminant, Classifier, SparseTraining};
use steelyard_linalg::{Moments, WeightedRows};
use steelyard_trees::{self as trees, Ensemble};

use super::{Estimator, Fit};
use crate::Refusal;
use crate::encoder::{Encoding, Gaps};
use crate::fold::{Fold, View};
use crate::priors::LogPrior;
use crate::problem::{NEGATIVE, POSITIVE};
use crate::representation::Shared;
use crate::resampler::Sample;
use crate::scorer::{Kernel, Rule, Scorer};
use crate::spec::Recipe;

/// What a model is fitted on: rows with class codes and weights, and a seed.
pub(crate) struct Training<'f, 'a> {
    pub(super) fold: &'f Fold<'a>,
    pub(crate) sample: Rc<Sample<'a>>,
    pub(crate) seed: Seed,
    /// Whether each class has been given an equal share of the weight.
    is_balanced: bool,
    /// By class code: what its rows' weights are multiplied by to that end.
    pub(super) factors: Vec<f64>,
    /// By class code: the weight of each of its distinct rows, unless all are 1.
    weights: Vec<Option<Vec<f64>>>,
    /// The models fitted so far, by how they print.
    fits: RefCell<Vec<(String, Fit<'a>)>>,
}

/// One distinct training row.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub(super) index: usize,
    pub(super) class: usize,
    pub(super) copies: usize,
    /// Of all its copies together.
    pub(super) weight: f64,
}

/// Training rows with their copies written out.
pub(crate) struct WrittenOut {
    /// In ascending order.
    pub(crate) objects: Vec<usize>,
    /// `None` if all are 1.
    pub(crate) weights: Option<Vec<f64>>,
}

impl<'f, 'a> Training<'f, 'a> {
    pub(crate) fn new(
        fold: &'f Fold<'a>,
        sample: Rc<Sample<'a>>,
        recipe: &Recipe,
        seed: Seed,
    ) -> Self {
        let factors = vec![1.0; sample.classes.len()];
        let plain = Self::with_factors(fold, sample, factors, seed);
        if recipe.weight { plain.balanced() } else { plain }
    }

    fn with_factors(
        fold: &'f Fold<'a>,
        sample: Rc<Sample<'a>>,
        factors: Vec<f64>,
        seed: Seed,
    ) -> Self {
        let objects = sample.objects();
        let has_own_weights = objects.context.problem.weights.is_some();
        let weights = sample.classes.iter().zip(&factors).map(|(class, &factor)| {
            let weight = |(row, count): (usize, usize)| factor * count as f64 * objects.weight(row);
            let is_plain = factor == 1.0 && class.counts.is_none() && !has_own_weights;
            (!is_plain).then(|| class.counted().map(weight).collect())
        });
        let weights = weights.collect();
        Self { fold, sample, seed, is_balanced: false, factors, weights, fits: RefCell::default() }
    }

    /// The same rows, with the same total weight shared equally among the classes.
    pub(super) fn balanced(&self) -> Self {
        let totals = self.sample.total_weights();
        let each = totals.iter().sum::<f64>() / self.sample.present_classes().len() as f64;
        let factors =
            totals.iter().map(|&total| if total > 0.0 { each / total } else { 1.0 }).collect();
        let balanced = Self::with_factors(self.fold, self.sample.clone(), factors, self.seed);
        Self { is_balanced: true, ..balanced }
    }

    /// The same rows and weights, seen in another way.
    pub(super) fn represented_by(&self, representation: Shared<'a>) -> Self {
        let sample = Rc::new(Sample { representation, ..Sample::clone(&self.sample) });
        let represented = Self::with_factors(self.fold, sample, self.factors.clone(), self.seed);
        Self { is_balanced: self.is_balanced, ..represented }
    }

    /// Fits a model, or gives the fit that an earlier arm or a blend has made.
    pub(crate) fn fit(&self, estimator: &dyn Estimator) -> Result<Fit<'a>, Refusal> {
        let key = format!("{estimator:?}");
        if let Some((_, fit)) = self.fits.borrow().iter().find(|(known, _)| *known == key) {
            return Ok(fit.clone());
        }
        let fit = estimator.fit(self)?;
        self.fits.borrow_mut().push((key, fit.clone()));
        Ok(fit)
    }

    /// The classes' shares, by weight.
    pub(crate) fn log_prior(&self) -> LogPrior {
        if self.is_balanced {
            LogPrior::even(self.fold.context.problem.scores_per_row())
        } else {
            self.sample.log_prior()
        }
    }

    /// What undoes the weights, and the steps that ignore the features.
    pub(crate) fn correction(&self) -> LogPrior {
        -(self.sample.prior_shift.clone() + (self.log_prior() - self.sample.log_prior()))
    }

    /// For a model that takes no weights, a whole weight becomes that many copies.
    pub(crate) fn written_out(&self, takes_weights: bool) -> WrittenOut {
        let (mut objects, mut weights) = (Vec::new(), Vec::new());
        for row in self.rows() {
            let copies = if takes_weights { row.copies } else { row.weight as usize };
            objects.extend(std::iter::repeat_n(row.index, copies));
            weights.resize(objects.len(), row.weight / copies as f64);
        }
        WrittenOut {
            objects,
            weights: weights.iter().any(|&weight| weight != 1.0).then_some(weights),
        }
    }

    pub(super) fn representation(&self) -> &Shared<'a> {
        &self.sample.representation
    }

    /// Every distinct row, in ascending order.
    pub(super) fn rows(&self) -> Vec<Row> {
        let mut rows = Vec::new();
        for (class, (members, weights)) in self.sample.classes.iter().zip(&self.weights).enumerate()
        {
            rows.extend(members.counted().enumerate().map(|(place, (index, copies))| Row {
                index,
                class,
                copies,
                weight: weights.as_ref().map_or(1.0, |all| all[place]),
            }));
        }
        // The stable sort merges the classes' runs in linear time.
        rows.sort_by_key(|row| row.index);
        rows
    }

    /// A rule that reads this representation's columns.
    pub(super) fn fitted(&self, encoding: Encoding, rule: Rule<View<'a>>) -> Fit<'a> {
        let input = View { representation: self.representation().clone(), encoding };
        Fit { scorer: Scorer { input, rule }, notices: Vec::new() }
    }

    pub(super) fn class_rows<'m>(
        &'m self,
        class: usize,
        matrix: MatrixView<'m>,
    ) -> Result<WeightedRows<'m>, Refusal> {
        let rows = &self.sample.classes[class].rows;
        Ok(WeightedRows::new(matrix, rows, self.weights[class].as_deref())?)
    }

    /// The rows in the form that the two-class kernels take.
    pub(super) fn two_classes<'m>(
        &'m self,
        matrix: MatrixView<'m>,
    ) -> Result<discriminant::Training<'m>, Refusal> {
        let (positives, negatives) =
            (self.class_rows(POSITIVE, matrix)?, self.class_rows(NEGATIVE, matrix)?);
        Ok(discriminant::Training::new(positives, negatives)?)
    }

    /// The same, for sparse rows.
    pub(super) fn sparse_classes<'m>(
        &self,
        matrix: &'m SparseMatrix,
    ) -> Result<SparseTraining<'m>, Refusal> {
        let rows = self.rows();
        let of_class = |class: usize| {
            Vec::from_iter(
                rows.iter().filter(|row| row.class == class).map(|row| (row.index, row.weight)),
            )
        };
        Ok(SparseTraining::new(matrix, &of_class(POSITIVE), &of_class(NEGATIVE))?)
    }

    /// Fits a linear or quadratic rule, and names the columns and classes in what it reports.
    pub(super) fn fit_classifier(
        &self,
        encoding: Encoding,
        fit: impl FnOnce(&discriminant::Training<'_>) -> Result<Classifier, Refusal>,
    ) -> Result<Fit<'a>, Refusal> {
        let matrix = self.representation().matrix(encoding)?;
        let classifier = self.two_classes(matrix).and_then(|training| fit(&training));
        let classifier = classifier.map_err(|refusal| self.with_names(refusal, encoding))?;
        let notices =
            classifier.notes().iter().flat_map(|note| self.notice(note, encoding)).collect();
        Ok(Fit { notices, ..self.fitted(encoding, Rule::Classifier(classifier)) })
    }

    /// As [`fit_classifier`](Self::fit_classifier), with the moments that arms share.
    pub(super) fn fit_on_moments(
        &self,
        gaps: Gaps,
        fit: impl FnOnce(&discriminant::Training<'_>) -> Result<Classifier, discriminant::Error>,
    ) -> Result<Fit<'a>, Refusal> {
        let encoding = Encoding::Unscaled(gaps);
        self.fit_classifier(encoding, |training| {
            let matrix = self.representation().matrix(encoding)?;
            // On fewer rows than columns, a model may do without the moments.
            let is_wide = self.sample.distinct_count() < matrix.columns();
            if is_wide || gaps == Gaps::Marked || self.representation().prototypes().is_some() {
                return Ok(fit(training)?);
            }
            let (positives, negatives) =
                (self.moments(POSITIVE, matrix)?, self.moments(NEGATIVE, matrix)?);
            Ok(fit(&training.clone().with_moments(positives, negatives)?)?)
        })
    }

    /// A class that resampling left alone has the same moments in every arm.
    fn moments(&self, class: usize, matrix: MatrixView<'_>) -> Result<Moments, Refusal> {
        let (ours, original) = (&self.sample.classes[class], &self.fold.original.classes[class]);
        let is_untouched = Rc::ptr_eq(&ours.rows, &original.rows) && ours.counts.is_none();
        if !is_untouched || self.fold.context.problem.weights.is_some() {
            return Ok(Moments::of(self.class_rows(class, matrix)?));
        }
        let shared = self.fold.moments.of(class, matrix, &ours.rows)?;
        Ok(shared.clone().reweighted(self.factors[class]))
    }

    /// Grows trees on the bins that arms share.
    pub(super) fn fit_trees(
        &self,
        grow: impl FnOnce(&trees::Training<'_>, Seed) -> Result<Ensemble, trees::Error>,
    ) -> Result<Fit<'a>, Refusal> {
        let rows = self.rows();
        let indices: Vec<usize> = rows.iter().map(|row| row.index).collect();
        // Trees give the log-odds of their class 1, so they number the classes from the last.
        let reversed: Vec<usize> = self.sample.present_classes().into_iter().rev().collect();
        let classes: Vec<usize> =
            rows.iter().map(|row| reversed.partition_point(|&class| class > row.class)).collect();
        let is_weighted = self.weights.iter().any(Option::is_some);
        let weights = is_weighted.then(|| Vec::from_iter(rows.iter().map(|row| row.weight)));
        let (binned, class_count) = (self.representation().binned()?, reversed.len());
        let training =
            trees::Training::new(binned, &indices, &classes, class_count, weights.as_deref())?;
        let ensemble = grow(&training, self.seed.named("trees"))?;
        Ok(match self.sample.is_multiclass() {
            true => self.fitted_for(reversed, Encoding::Codes, Kernel::Trees(ensemble)),
            false => self.fitted(Encoding::Codes, Rule::Trees(ensemble)),
        })
    }
}
