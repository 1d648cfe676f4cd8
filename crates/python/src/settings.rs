//! Keyword arguments as the options of a job.

use std::sync::LazyLock;

use pyo3::prelude::*;
use steelyard::pipeline::Space;
use steelyard::{Aim, CowDataset, Monotone, Trust};

use crate::error::BadInput;

/// The bytes that one call may plan to use. Asking the system costs more than a small fit.
pub(crate) static MEMORY: LazyLock<u64> =
    LazyLock::new(|| steelyard::formats::ReadOptions::default().max_memory);

/// `_options.Options`.
#[derive(FromPyObject)]
pub(crate) struct Options {
    scale: Option<String>,
    distance: String,
    space: Option<String>,
    prune: String,
    aim: Option<String>,
    cost: Option<f64>,
    prevalence: Option<f64>,
    seed: u64,
    min_rows: Option<usize>,
    pub(crate) threads: usize,
    /// The columns to take as they are; `None` for all.
    trusted: Option<Vec<String>>,
    /// The columns that are read as text.
    pub(crate) text: Vec<String>,
    /// Columns, each with whether the risk may only rise with it, and not only fall.
    monotone: Vec<(String, bool)>,
}

impl Options {
    pub(crate) fn read(&self) -> Result<steelyard::Options, BadInput> {
        let mut options = steelyard::Options::default();
        options.scale = self.scale.as_deref().map(str::parse).transpose()?;
        options.distance = self.distance.parse()?;
        options.space = self.space.as_deref().map(str::parse).transpose()?;
        options.prune = self.prune.parse()?;
        options.aim = match (&self.aim, self.cost) {
            (Some(_), Some(_)) => {
                return Err(BadInput("cost is an aim of its own; give either aim or cost".into()));
            }
            (Some(aim), None) => Some(aim.parse()?),
            (None, cost) => cost.map(Aim::Cost),
        };
        options.prevalence = self.prevalence;
        options.seed = self.seed;
        options.min_rows = self.min_rows;
        options.max_memory = Some(*MEMORY);
        Ok(options)
    }

    /// The data set, with what these say of its columns.
    pub(crate) fn added_to<'d>(&self, dataset: CowDataset<'d>) -> Result<CowDataset<'d>, BadInput> {
        let monotone = self
            .monotone
            .iter()
            .fold(Monotone::default(), |all, (column, rises)| all.with(column, *rises));
        let dataset = dataset.trusting(self.trust());
        Ok(if self.monotone.is_empty() { dataset } else { dataset.with_monotone(monotone) })
    }

    pub(crate) fn trust(&self) -> Trust {
        self.trusted.clone().map_or(Trust::All, Trust::Columns)
    }
}

/// Columns with their directions, from a list such as `income=-,debt=+`.
#[pyfunction]
pub(crate) fn read_monotone(text: &str) -> Result<Vec<(String, bool)>, BadInput> {
    Ok(text
        .parse::<Monotone>()?
        .columns()
        .map(|(column, rises)| (column.to_owned(), rises))
        .collect())
}

/// Whether a model is fitted on dissimilarities, and not on features.
#[pyfunction]
pub(crate) fn is_in_dissimilarity_space(
    options: Options,
    is_matrix: bool,
) -> Result<bool, BadInput> {
    Ok(is_matrix || options.read()?.settings()?.space_for(is_matrix) != Space::Features)
}
