//! The rows on which an outside model is to be fitted.

use rand::RngExt;
use serde::{Deserialize, Serialize};
use steelyard_data::{Matrix, MatrixView, Table, check_length};
use steelyard_model::parts::{Input, NewObjects};
use steelyard_oversample::Synthesis;

use crate::models::{OUTSIDE_ENCODING, Training};
use crate::{Conflict, Error, Notice, Remedy, Space};

/// What an outside model can be given.
#[derive(Debug, Clone, Copy)]
pub struct Form {
    /// Whether it takes weights. If not, a whole weight becomes that many copies.
    pub takes_weights: bool,
    /// Whether it wants numbers as Steelyard's own models see them, and not the user's rows.
    pub is_encoded: bool,
}

/// The classes' shares in a fit: one log-odds for two classes, and else a logarithm for each.
#[derive(Debug, Clone, PartialEq)]
pub struct Priors {
    /// What its probabilities assume.
    pub assumed: Vec<f64>,
    /// What undoes the weights, and the steps that ignore the features.
    pub correction: Vec<f64>,
}

/// The rows of one fit.
#[derive(Debug)]
pub struct Drawn {
    /// The row that each is, or grew from. Copies are written out.
    pub rows: Vec<usize>,
    /// The synthetic ones among them, which come last.
    pub synthesis: Option<Synthesis>,
    /// Their weights, unless all are 1.
    pub weights: Option<Vec<f64>>,
    /// If they were asked for: their numbers, and how new objects get theirs.
    pub encoded: Option<(Matrix, Representer)>,
    /// A seed for the model.
    pub seed: u32,
    /// The classes' shares.
    pub priors: Priors,
    /// The distinct real rows.
    pub kept: usize,
    /// The number of prototypes, in a dissimilarity space.
    pub prototypes: Option<usize>,
    /// What the user should know.
    pub notices: Vec<Notice>,
}

/// Turns new objects into numbers, as the training rows were.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Representer(Input);

impl Representer {
    /// The numbers for a table's rows, row after row.
    ///
    /// # Errors
    /// If its columns are not those of the training rows.
    pub fn of_table(&self, table: &Table<'_>) -> Result<Vec<f64>, Error> {
        Ok(NewObjects::Table(table)
            .represented(&self.0, &|numbers| Ok(numbers.values().to_vec()))?)
    }

    /// The same, from rows of dissimilarities to all the training objects.
    ///
    /// # Errors
    /// If they have another width.
    pub fn of_dissimilarities(&self, rows: MatrixView<'_>) -> Result<Vec<f64>, Error> {
        let Input::Matrix { objects, prototypes } = &self.0 else {
            return Err(Conflict::MatrixHasNoFeatures.into());
        };
        check_length("dissimilarities for each object", *objects, rows.columns())?;
        Ok(Matrix::from_fn(rows.rows(), prototypes.len(), |row, place| {
            rows.row(row)[prototypes[place].index]
        })
        .into_values())
    }
}

impl Drawn {
    pub(crate) fn of(training: &Training<'_, '_>, form: Form) -> Result<Self, Error> {
        let sample = &training.sample;
        let objects = sample.objects();
        let prototypes = sample.representation.prototypes().map(<[_]>::len);
        let written = training.written_out(form.takes_weights);
        let mut encoded = None;
        if form.is_encoded {
            let context = objects.context;
            let of_table = context.problem.features().filter(|_| context.space == Space::Features);
            let width =
                of_table.map(|table| OUTSIDE_ENCODING.width(table)).or(prototypes).unwrap_or(0);
            let numbers = (objects.count() + 2 * written.objects.len()) as f64 * width as f64;
            context.check_room(numbers, "writing out the training rows", Remedy::FewerRows)?;
            let matrix = sample.representation.matrix(OUTSIDE_ENCODING)?.select(&written.objects);
            encoded = Some((matrix, Representer(sample.representation.save(OUTSIDE_ENCODING)?)));
        }
        let synthesis = objects.synthesis.clone().map(|mut synthesis| {
            synthesis.parents =
                written.objects.iter().flat_map(|&object| objects.parents_of(object)).collect();
            synthesis
        });
        let origin =
            |&object: &usize| objects.parents_of(object).map_or(object, |parents| parents.base);
        Ok(Self {
            rows: written.objects.iter().map(origin).collect(),
            synthesis,
            weights: written.weights,
            encoded,
            seed: training.seed.named("learner").stream().random(),
            priors: Priors { assumed: training.log_prior().0, correction: training.correction().0 },
            kept: sample.real_count(),
            prototypes,
            notices: sample.notices.clone(),
        })
    }
}
