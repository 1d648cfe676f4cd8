use std::str::FromStr;

use steelyard_data::{Scale, choose};
use steelyard_dissimilarity::Measure;

use crate::{Aim, Conflict, Problem, Refusal, Setting};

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
    /// How many false alarms a missed positive costs.
    pub cost: Option<f64>,
    /// The population's share of positives, to which probabilities and the aim are moved.
    pub prevalence: Option<f64>,
    /// The root of every random choice.
    pub seed: u64,
    /// Work that is estimated to need more bytes than this, the table's own included, is refused.
    pub max_memory: Option<u64>,
    /// What the cut should achieve. By default the least `cost` if there is one, and otherwise
    /// balanced accuracy.
    pub aim: Option<Aim>,
}

/// A problem with settings that have been checked against it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) problem: Problem<'a>,
    pub(crate) settings: Settings,
    pub(crate) space: Space,
    /// The memory that a study's results take.
    pub(crate) result_bytes: f64,
    /// Whether models are fitted on a part of the rows, and score the others.
    pub(crate) is_tested: bool,
}

impl Settings {
    /// The aim in force: `aim`, or else the least `cost`, or else balanced accuracy.
    #[doc(hidden)]
    pub fn aim_in_force(&self) -> Aim {
        self.aim.or(self.cost.map(Aim::Cost)).unwrap_or_default()
    }

    /// The space in force on a problem.
    #[doc(hidden)]
    pub fn space_for(&self, problem: &Problem<'_>) -> Space {
        let has_features = problem.features().is_some() && self.prune == Prune::Rows;
        self.space.unwrap_or(if has_features { Space::Features } else { Space::Dissimilarity })
    }

    /// Refuses settings that are out of range, or do not suit the problem.
    #[doc(hidden)]
    pub fn check(&self, problem: &Problem<'_>) -> Result<(), Refusal> {
        self.on(problem).map(drop)
    }

    pub(crate) fn on<'a>(&self, problem: &Problem<'a>) -> Result<Context<'a>, Refusal> {
        if self.aim.is_some() && self.cost.is_some() {
            return Err(Conflict::TwoAims.into());
        }
        let aim = self.aim_in_force();
        if problem.is_multiclass() && aim.needs_positives() {
            return Err(Conflict::AimOfTwoClasses(aim).into());
        }
        if problem.is_multiclass() && self.prevalence.is_some() {
            return Err(Conflict::PrevalenceOfTwoClasses.into());
        }
        if problem.costs.is_some() != (aim == Aim::Costs) {
            return Err(Conflict::CostsAndAim.into());
        }
        aim.check()?;
        problem.features().map_or(Ok(()), |table| self.distance.check(table))?;
        if let Some(share) = self.prevalence {
            let allowed = "a share between 0 and 1, such as 0.02";
            Refusal::require(share > 0.0 && share < 1.0, Setting::Prevalence, share, allowed)?;
        }
        match self.space_for(problem) {
            Space::Features if problem.features().is_none() => {
                Err(Conflict::MatrixHasNoFeatures.into())
            }
            Space::Features if self.prune != Prune::Rows => {
                Err(Conflict::FeaturesHaveNoPrototypes.into())
            }
            space => Ok(Context {
                problem: *problem,
                settings: *self,
                space,
                result_bytes: 0.0,
                is_tested: true,
            }),
        }
    }
}
