use steelyard_data::Scale;
use steelyard_dissimilarity::Measure;
use steelyard_formats::ReadOptions;
use steelyard_pipeline::{Aim, Prune, Settings, Space};

use crate::Error;

/// What comparing, fitting and resampling share. Each field has a flag of the same name.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub struct Options {
    /// What the cut should achieve. By default balanced accuracy, or the least cost if the data set
    /// has [costs](crate::CowDataset::with_costs).
    pub aim: Option<Aim>,
    /// The population's share of positives, to which probabilities and the aim are moved.
    pub prevalence: Option<f64>,
    /// How numeric columns are scaled. By default to z-scores, unless `distance` needs abundances.
    pub scale: Option<Scale>,
    /// How far apart a table's rows are.
    pub distance: Measure,
    /// What stands for an object. By default a table's features, or a matrix's rows.
    pub space: Option<Space>,
    /// What selectors remove.
    pub prune: Prune,
    /// The root of every random choice.
    pub seed: u64,
    /// A model of a table holds nothing that belongs to fewer training rows than this; by default 5.
    pub min_rows: Option<usize>,
    /// Work that would need more bytes is refused. By default 80% of what is available.
    pub max_memory: Option<u64>,
}

impl Options {
    /// The same with every default filled in, as the crates beneath take it.
    ///
    /// # Errors
    /// If the scale does not suit the distance.
    pub fn settings(&self) -> Result<Settings, Error> {
        let mut settings = Settings::default();
        settings.scale = match (self.scale, self.distance.needs_abundances()) {
            (Some(Scale::ZScore), true) => {
                return Err(Error::input(
                    "--scale zscore makes values negative, and braycurtis and jaccard need counts or abundances; leave it out",
                ));
            }
            (None, true) => Scale::None,
            (given, _) => given.unwrap_or_default(),
        };
        settings.aim = self.aim.unwrap_or_default();
        settings.prevalence = self.prevalence;
        settings.distance = self.distance;
        settings.space = self.space;
        settings.prune = self.prune;
        settings.seed = self.seed;
        settings.min_rows = self.min_rows;
        settings.max_memory = self.max_memory.or_else(|| Some(ReadOptions::default().max_memory));
        Ok(settings)
    }

    /// The same, with the aim that a matrix of costs implies if there is one.
    pub(crate) fn given_costs(self, has_costs: bool) -> Self {
        Self { aim: self.aim.or(has_costs.then_some(Aim::Costs)), ..self }
    }
}
