use std::sync::Arc;

use rand::seq::IndexedRandom;
use steelyard_discriminant::{ClassesLeftOut, Fisher, LeftOut};
use steelyard_metrics::{LogisticLine, Softmax, log_odds};

use super::rounds::{class_validations, validations};
use super::{
    Balance, Capabilities, Complexity, Estimator, Fit, ModelEntry, Probabilities, Reads, Training,
};
use crate::encoder::Encoding;
use crate::memory::Held;
use crate::plan::Size;
use crate::priors::LogPrior;
use crate::representation::by_distances;
use crate::scorer::{Rule, spread};
use crate::work::{PASS_RATE, of_solving};
use crate::{Refusal, SpecHelp};

pub(super) const ENTRY: ModelEntry = ModelEntry {
    help: SpecHelp {
        name: "distance-ridge",
        options: "[:n=500]",
        summary: "class-weighted ridge Fisher on the distances to n prototypes",
        examples: &["distance-ridge:n=30"],
    },
    build: |options| Ok(Arc::new(DistanceRidge { prototypes: options.count("n", PROTOTYPES)? })),
};

const PROTOTYPES: usize = 500;

#[derive(Debug)]
pub(super) struct DistanceRidge {
    prototypes: usize,
}

impl Default for DistanceRidge {
    fn default() -> Self {
        Self { prototypes: PROTOTYPES }
    }
}

impl DistanceRidge {
    /// The distances from rows of this size to the prototypes.
    pub(super) fn space(&self, size: Size) -> Size {
        size.with_columns(size.fitted.min(self.prototypes as f64))
    }

    /// Real training rows at random, or some of the prototypes if the representation has any.
    fn choose_prototypes(&self, training: &Training<'_, '_>) -> Vec<usize> {
        let given = training.representation().prototypes();
        let candidates = given.map_or_else(|| training.sample.real_rows(), <[usize]>::to_vec);
        let mut random = training.seed.named("prototypes").stream();
        let mut chosen: Vec<usize> =
            candidates.sample(&mut random, self.prototypes).copied().collect();
        chosen.sort_unstable();
        chosen
    }
}

impl Estimator for DistanceRidge {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            probabilities: Probabilities::Calibrated,
            takes_weights: true,
            takes_many_classes: true,
            balance: Balance::BuiltIn,
            prior: None,
            uses_moments: false,
            maximises_likelihood: false,
            complexity: Complexity::Nonlinear,
        }
    }

    fn reads(&self) -> Reads {
        Reads::Distances
    }

    fn numbers_held(&self, size: Size) -> Held {
        let space = self.space(size);
        let (systems, left_out) = (6.0 * space.columns.powi(2), 40.0 * size.fitted);
        let saved = space.columns * size.numbers_per_row();
        Held::working(systems + left_out + saved).and_lasting(space.rows * space.columns)
    }

    fn seconds(&self, size: Size) -> f64 {
        let space = self.space(size);
        let measuring = space.rows * space.columns * size.entries.map_or(size.columns, |_| 20.0)
            / (4.0 * PASS_RATE);
        measuring + 4.0 * of_solving(space)
    }

    fn fit<'a>(&self, training: &Training<'_, 'a>) -> Result<Fit<'a>, Refusal> {
        let (objects, rows) = (training.sample.objects().clone(), training.sample.distinct_rows());
        let representation = by_distances(objects, self.choose_prototypes(training), rows);
        let balanced = training.represented_by(representation.clone()).balanced();
        let matrix = representation.matrix(Encoding::ForDistances)?;
        let rounds = if balanced.has_related_rows() { balanced.rounds()? } else { Vec::new() };
        if training.sample.is_multiclass() {
            let (mut fisher, rounds) = (Fisher::default(), class_validations(&rounds, matrix)?);
            fisher.ridge = None;
            let (functions, left_out) =
                fisher.fit_classes(&balanced.many_classes(matrix)?, None, &rounds)?;
            let mut fit = balanced.fitted_functions(Encoding::ForDistances, functions);
            fit.scorer = fit.scorer.with_softmax(softmax(training, &left_out)?);
            return Ok(fit);
        }
        let (classifier, left_out) = Fisher::fit_validated(
            &balanced.two_classes(matrix)?,
            None,
            &validations(&rounds, matrix)?,
        )?;

        let mut fit = balanced.fitted(Encoding::ForDistances, Rule::Classifier(classifier));
        fit.scorer = fit.scorer.calibrated(calibration(training, &left_out)?);
        Ok(fit)
    }
}

/// Probabilities from the scores that choosing the ridge gave, at the training share of positives.
fn calibration(training: &Training<'_, '_>, left_out: &LeftOut) -> Result<LogisticLine, Refusal> {
    let objects = training.sample.objects();
    let is_positive: Vec<bool> =
        left_out.rows.iter().map(|&row| objects.is_positive[row]).collect();
    let weights: Vec<f64> = left_out.rows.iter().map(|&row| objects.weight(row)).collect();
    let mut line = LogisticLine::platt(&left_out.scores, &is_positive, Some(&weights))?;

    // Copies and synthetic rows were not scored, so the scored rows may have another share.
    let positives: f64 =
        weights.iter().zip(&is_positive).filter(|row| *row.1).map(|row| row.0).sum();
    line.intercept +=
        training.log_prior().log_odds() - log_odds(positives / weights.iter().sum::<f64>());
    Ok(line)
}

/// The same, for many classes.
fn softmax(training: &Training<'_, '_>, left_out: &ClassesLeftOut) -> Result<Softmax, Refusal> {
    let (objects, count) = (training.sample.objects(), training.sample.classes.len());
    let truth: Vec<usize> = left_out.rows.iter().map(|&row| objects.class_of(row)).collect();
    let weights: Vec<f64> = left_out.rows.iter().map(|&row| objects.weight(row)).collect();
    let scores = spread(&left_out.scores, &training.sample.present_classes(), count)?;
    let mut map = Softmax::platt(&scores, &truth, Some(&weights), count)?;
    let mut scored = vec![0.0; count];
    truth.iter().zip(&weights).for_each(|(&class, weight)| scored[class] += weight);
    map.intercepts =
        (LogPrior(map.intercepts) + training.log_prior() - LogPrior::of_weights(&scored, true)).0;
    Ok(map)
}
