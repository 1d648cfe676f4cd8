use std::cell::RefCell;
use std::rc::{Rc, Weak};

use steelyard_data::{MatrixView, Seed};
use steelyard_linalg::WeightedRows;
use steelyard_model::parts::{Rule, Scorer};

use steelyard_trees::Boost;

use super::{Arc, DynEq, Estimator, Fit, SharedMoments, View};
use crate::Error;
use crate::encoder::Encoding;
use crate::priors::LogPrior;
use crate::representation::Shared;
use crate::resampler::Sample;

/// What all the fits of one fold share.
pub(crate) struct SharedWork<'a> {
    /// The fold's seed.
    pub(crate) seed: Seed,
    /// Its training rows as they are.
    pub(crate) original: Rc<Sample<'a>>,
    pub(crate) moments: SharedMoments<'a>,
    /// For each sample on which `boost` has sized itself: what it was given, and what it found.
    pub(crate) boost_sizes: RefCell<Vec<(Weak<Sample<'a>>, Boost, Boost)>>,
}

/// What a model is fitted on: rows with class codes and weights, and a seed.
pub(crate) struct Training<'f, 'a> {
    pub(super) shared: &'f SharedWork<'a>,
    pub(crate) sample: Rc<Sample<'a>>,
    pub(crate) seed: Seed,
    /// Whether each class has been given an equal share of the weight.
    pub(super) is_balanced: bool,
    /// By class code: what its rows' weights are multiplied by to that end.
    pub(super) factors: Vec<f64>,
    /// By class code: the weight of each of its distinct rows, unless all are 1.
    pub(super) weights: Vec<Option<Vec<f64>>>,
    /// The models fitted so far.
    fits: RefCell<Vec<(Arc<dyn Estimator>, Fit<'a>)>>,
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
    pub(crate) fn new(shared: &'f SharedWork<'a>, sample: Rc<Sample<'a>>, seed: Seed) -> Self {
        let factors = vec![1.0; sample.classes.len()];
        Self::with_factors(shared, sample, factors, seed)
    }

    fn with_factors(
        shared: &'f SharedWork<'a>,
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
        Self {
            shared,
            sample,
            seed,
            is_balanced: false,
            factors,
            weights,
            fits: RefCell::default(),
        }
    }

    /// The same rows, with the same total weight shared equally among the classes.
    pub(crate) fn balanced(&self) -> Self {
        let totals = self.sample.total_weights();
        let each = totals.iter().sum::<f64>() / self.sample.present_classes().len() as f64;
        let factors =
            totals.iter().map(|&total| if total > 0.0 { each / total } else { 1.0 }).collect();
        let balanced = Self::with_factors(self.shared, self.sample.clone(), factors, self.seed);
        Self { is_balanced: true, ..balanced }
    }

    /// The same rows and weights, seen in another way.
    pub(super) fn represented_by(&self, representation: Shared<'a>) -> Self {
        let sample = Rc::new(Sample { representation, ..Sample::clone(&self.sample) });
        let represented = Self::with_factors(self.shared, sample, self.factors.clone(), self.seed);
        Self { is_balanced: self.is_balanced, ..represented }
    }

    /// Fits a model, or gives the fit that an earlier arm or a blend has made.
    pub(super) fn fit(&self, estimator: Arc<dyn Estimator>) -> Result<Fit<'a>, Error> {
        for (known, fit) in self.fits.borrow().iter() {
            if DynEq::equals(&**known, &*estimator) {
                return Ok(fit.clone());
            }
        }
        let fit = estimator.fit(self)?;
        self.fits.borrow_mut().push((estimator, fit.clone()));
        Ok(fit)
    }

    /// The classes' shares, by weight.
    pub(crate) fn log_prior(&self) -> LogPrior {
        if self.is_balanced {
            LogPrior::even(self.sample.problem().labels.scores_per_row())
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

    /// One class's rows of a matrix, with their weights.
    pub(super) fn class_rows<'m>(
        &'m self,
        class: usize,
        matrix: MatrixView<'m>,
    ) -> Result<WeightedRows<'m>, Error> {
        let rows = &self.sample.classes[class].rows;
        Ok(WeightedRows::new(matrix, rows, self.weights[class].as_deref())?)
    }
}
