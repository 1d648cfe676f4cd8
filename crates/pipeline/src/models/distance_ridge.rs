use std::sync::Arc;

use rand::seq::IndexedRandom;
use steelyard_discriminant::Fisher;
use steelyard_model::parts::{Rule, Scorer, spread};

use super::kernels::{DenseRows, Functions};
use super::{
    Balance, Capabilities, Complexity, Estimator, Fit, Memory, ModelEntry, Probabilities, Reads,
    Size, Training,
};
use crate::calibration::{OutOfFold, shifted};
use crate::encoder::Encoding;
use crate::representation::{Shared, by_constructed_prototypes, by_distances};
use crate::resampler::Sample;
use crate::size::{PASS_RATE, seconds_to_solve};
use crate::{Error, SpecHelp};

pub(super) const ENTRY: ModelEntry = ModelEntry {
    help: SpecHelp {
        name: "distance-ridge",
        options: "[:n=500]",
        summary: "ridge Fisher on the distances to n prototypes",
        examples: &["distance-ridge:n=30"],
    },
    build: |options| Ok(Arc::new(DistanceRidge { prototypes: options.count("n", PROTOTYPES)? })),
};

const PROTOTYPES: usize = 500;

#[derive(Debug, PartialEq)]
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

    /// The rows by their distances to means of near rows or, in a dissimilarity space, to some of its
    /// prototypes.
    fn distances<'a>(&self, training: &Training<'_, 'a>) -> Result<Shared<'a>, Error> {
        let sample = &training.sample;
        let objects = sample.objects().clone();
        let seed = training.seed.named("prototypes");
        let Some(given) = training.representation().prototypes() else {
            return by_constructed_prototypes(objects, sample.real_rows(), self.prototypes, seed);
        };
        let mut chosen: Vec<usize> =
            given.sample(&mut seed.stream(), self.prototypes).copied().collect();
        chosen.sort_unstable();
        Ok(by_distances(objects, chosen, sample.distinct_rows()))
    }
}

impl Estimator for DistanceRidge {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            probabilities: Probabilities::Calibrated,
            takes_weights: true,
            takes_many_classes: true,
            balance: Balance::None,
            prior: None,
            uses_moments: false,
            maximises_likelihood: false,
            can_be_monotone: false,
            complexity: Complexity::Nonlinear,
        }
    }

    fn reads(&self) -> Reads {
        Reads::Distances
    }

    fn memory(&self, size: Size) -> Memory {
        let space = self.space(size);
        let (systems, left_out) = (6.0 * space.columns.powi(2), 40.0 * size.fitted);
        let saved = space.columns * size.numbers_per_row();
        Memory::working(systems + left_out + saved).and_lasting(space.rows * space.columns)
    }

    fn seconds(&self, size: Size) -> f64 {
        let space = self.space(size);
        let measuring = space.rows * space.columns * size.entries.map_or(size.columns, |_| 20.0)
            / (4.0 * PASS_RATE);
        measuring + 4.0 * seconds_to_solve(space)
    }

    fn fit<'a>(&self, training: &Training<'_, 'a>) -> Result<Fit<'a>, Error> {
        let sample = &training.sample;
        let measured = training.represented_by(self.distances(training)?);
        let rounds = if measured.has_related_rows() { measured.rounds()? } else { Vec::new() };

        // Choosing the ridge scores each real row by a fit without it, which gives probabilities.
        let mut left_out = OutOfFold::default();
        let mut fit = measured.fit_dense(Encoding::ForDistances, &rounds, |rows| match rows {
            DenseRows::Two(rows, rounds) => {
                let (function, scored) = Fisher::fit_validated(&rows, None, &rounds)?;
                left_out = scored_objects(sample, &scored.rows, scored.scores);
                Ok(Functions::Two(function))
            }
            DenseRows::Many(rows, rounds) => {
                let mut fisher = Fisher::default();
                fisher.ridge = None;
                let (functions, scored) = fisher.fit_classes(&rows, None, &rounds)?;
                let scores =
                    spread(&scored.scores, &sample.present_classes(), sample.classes.len())?;
                left_out = scored_objects(sample, &scored.rows, scores);
                Ok(Functions::Many(functions))
            }
        })?;

        // Copies and synthetic rows were not scored, so the scored rows may have other shares.
        let to_training_shares = training.log_prior() - left_out.log_prior(sample.problem());
        let calibration = shifted(left_out.calibration(sample.problem())?, to_training_shares);
        // As the mean of itself alone, its score is the log-odds and its own cut is at even odds.
        let member = fit.scorer.calibrated(calibration);
        fit.scorer = Scorer {
            input: member.input.clone(),
            rule: Rule::Mean { members: vec![member], cut: 0.0, weights: Vec::new() },
        };
        Ok(fit)
    }
}

fn scored_objects(sample: &Sample<'_>, rows: &[usize], scores: Vec<f64>) -> OutOfFold {
    let objects = sample.objects();
    OutOfFold {
        folds: Vec::new(),
        scores,
        classes: rows.iter().map(|&row| objects.class_of(row)).collect(),
        weights: Some(rows.iter().map(|&row| objects.weight(row)).collect()),
    }
}
