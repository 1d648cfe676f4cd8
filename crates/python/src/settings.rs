//! Keyword arguments as the pipeline's settings.

use std::sync::LazyLock;

use pyo3::prelude::*;
use steelyard_experiment::Settings;

use crate::error::BadInput;

/// The bytes that one call may plan to use. Asking the system costs more than a small fit.
pub(crate) static MEMORY: LazyLock<u64> =
    LazyLock::new(|| steelyard_formats::ReadOptions::default().max_memory);

/// `_options.Options`.
#[derive(FromPyObject)]
pub(crate) struct Options {
    scale: String,
    distance: String,
    space: Option<String>,
    prune: String,
    aim: Option<String>,
    cost: Option<f64>,
    prevalence: Option<f64>,
    seed: u64,
    pub(crate) threads: usize,
}

impl Options {
    pub(crate) fn settings(&self) -> Result<Settings, BadInput> {
        let mut settings = Settings::default();
        settings.scale = self.scale.parse()?;
        settings.distance = self.distance.parse()?;
        settings.space = self.space.as_deref().map(str::parse).transpose()?;
        settings.prune = self.prune.parse()?;
        settings.aim = self.aim.as_deref().map(str::parse).transpose()?;
        settings.cost = self.cost;
        settings.prevalence = self.prevalence;
        settings.seed = self.seed;
        settings.max_memory = Some(*MEMORY);
        Ok(settings)
    }
}
