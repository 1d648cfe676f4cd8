use std::str::FromStr;

use steelyard_data::{OverBudget, Scale, Table, choose};
use steelyard_dissimilarity::Measure;

use crate::{Aim, Conflict, Error, Problem, Remedy, Setting};

/// What a table that has been read holds beside its cells, in bytes.
const INPUT_BYTES_PER_ROW: f64 = 24.0;
const INPUT_BYTES_PER_COLUMN: f64 = 500.0;

/// What stands for an object.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Space {
    /// Its encoded features.
    Features,
    /// Its row of dissimilarities to the representation set. Selectors and `knn` compare those
    /// rows by Euclidean distance.
    Dissimilarity,
    /// As `Dissimilarity`, but selectors and `knn` use the dissimilarities themselves.
    Direct,
}

/// What a selector removes from the matrix of training objects by representation objects.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Prune {
    /// Training objects; every one stays in the representation set.
    #[default]
    Rows,
    /// Representation objects; every one is still trained on.
    Columns,
    /// Both.
    Both,
}

impl FromStr for Space {
    type Err = steelyard_data::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let known = [
            ("features", Self::Features),
            ("dissimilarity", Self::Dissimilarity),
            ("direct", Self::Direct),
        ];
        choose("space", name, &known)
    }
}

impl FromStr for Prune {
    type Err = steelyard_data::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let known = [("rows", Self::Rows), ("columns", Self::Columns), ("both", Self::Both)];
        choose("way to prune", name, &known)
    }
}

/// What all the pipelines of one experiment share.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub struct Settings {
    /// How a table's numeric columns are scaled.
    pub scale: Scale,
    /// How far apart a table's rows are.
    pub distance: Measure,
    /// By default, features for a table whose rows are pruned, and otherwise dissimilarities.
    pub space: Option<Space>,
    /// What selectors remove.
    pub prune: Prune,
    /// The population's share of positives, to which probabilities and the aim are moved.
    pub prevalence: Option<f64>,
    /// The root of every random choice.
    pub seed: u64,
    /// Work that is estimated to need more bytes than this, the table's own included, is refused.
    pub max_memory: Option<u64>,
    /// What the cut should achieve.
    pub aim: Aim,
    /// A model of a table holds nothing that belongs to fewer training rows than this; by default 5.
    pub min_rows: Option<usize>,
}

/// A problem with settings that have been checked against it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) problem: Problem<'a>,
    /// The table as it was given. Within a fold, the problem has the features that are derived from it.
    pub(crate) given: Option<&'a Table<'a>>,
    pub(crate) settings: Settings,
    pub(crate) space: Space,
    /// The memory that a study's results take.
    pub(crate) result_bytes: f64,
    /// Whether models are fitted on a part of the rows, and score the others.
    pub(crate) is_tested: bool,
    /// Whether the model will be handed to the user, who reads its probabilities as risks.
    pub(crate) is_saved: bool,
}

impl Context<'_> {
    /// The number of the table's columns, if models read them as they are and they are dense.
    pub(crate) fn dense_features(&self) -> Option<usize> {
        let table = self
            .problem
            .features()
            .filter(|table| self.space == Space::Features && table.sparse_cells().is_none());
        table.map(|table| table.columns().len())
    }
    /// What is held whatever is fitted: the table, and a study's results. A matrix may be a mapped
    /// file, and is not counted.
    pub(crate) fn held_bytes(&self) -> f64 {
        let of_table = |table: &Table<'_>| {
            table.bytes() as f64
                + INPUT_BYTES_PER_ROW * table.rows() as f64
                + INPUT_BYTES_PER_COLUMN * table.columns().len() as f64
        };
        self.problem.features().map_or(0.0, of_table) + self.result_bytes
    }

    /// Refuses work that holds so many `numbers` beside that, unless memory has room for them.
    pub(crate) fn check_room(&self, numbers: f64, what: &str, remedy: Remedy) -> Result<(), Error> {
        let allowed = self.settings.max_memory.unwrap_or(u64::MAX);
        OverBudget::check(self.held_bytes() + 8.0 * numbers, allowed, || what.to_owned())
            .map_err(|excess| Error::Memory(excess, remedy))
    }
}

impl Settings {
    pub(crate) fn min_rows(&self) -> usize {
        self.min_rows.unwrap_or(5)
    }
    /// The space in force on a matrix, or on a table.
    pub fn space_for(&self, is_matrix: bool) -> Space {
        let has_features = !is_matrix && self.prune == Prune::Rows;
        self.space.unwrap_or(if has_features { Space::Features } else { Space::Dissimilarity })
    }

    /// Refuses settings that are out of range, or do not suit the problem.
    pub fn check(&self, problem: &Problem<'_>) -> Result<(), Error> {
        self.on(problem).map(drop)
    }

    pub(crate) fn on<'a>(&self, problem: &Problem<'a>) -> Result<Context<'a>, Error> {
        let aim = self.aim;
        if problem.labels.is_multiclass() {
            if aim.needs_positives() {
                return Err(Conflict::AimOfTwoClasses(aim.to_string()).into());
            }
            if self.prevalence.is_some() {
                return Err(Conflict::PrevalenceOfTwoClasses.into());
            }
        }
        if problem.costs.is_some() != (aim == Aim::Costs) {
            return Err(Conflict::CostsAndAim.into());
        }
        aim.check()?;
        let min_rows = self.min_rows() as f64;
        Error::require(
            (1.0..=1e6).contains(&min_rows),
            Setting::MinRows,
            min_rows,
            "from 1 to a million",
        )?;
        problem.features().map_or(Ok(()), |table| self.distance.check(table))?;
        if let Some(share) = self.prevalence {
            let allowed = "a share between 0 and 1, such as 0.02";
            Error::require(share > 0.0 && share < 1.0, Setting::Prevalence, share, allowed)?;
        }
        match self.space_for(problem.features().is_none()) {
            Space::Features if problem.features().is_none() => {
                Err(Conflict::MatrixHasNoFeatures.into())
            }
            Space::Features if self.prune != Prune::Rows => {
                Err(Conflict::FeaturesHaveNoPrototypes.into())
            }
            space => Ok(Context {
                problem: *problem,
                given: problem.features(),
                settings: *self,
                space,
                result_bytes: 0.0,
                is_tested: true,
                is_saved: false,
            }),
        }
    }
}
