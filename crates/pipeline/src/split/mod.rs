//! Dividing rows between training and testing.

mod given;
mod groups;
mod parts;
mod random;
mod scarce;
mod time;

use serde::Serialize;
use steelyard_data::Seed;

pub use self::given::checked_split;
pub(crate) use self::groups::numbers_in as groups_in;
pub(crate) use self::parts::parts;
use self::random::RandomSplits;
pub use self::scarce::Scarcest;
use crate::problem::partition;
use crate::{Error, Problem, Remedy, Setting, Split};

/// The most splits in one study. Far fewer already leave the intervals as narrow as they get.
const MOST_SPLITS: usize = 100_000;
/// The folds in which a cut or a penalty is chosen, where each class has that many rows or groups.
const INNER_FOLDS: usize = 5;

/// How rows are divided between training and testing. Both keep the classes' shares.
///
/// Of many classes, one with fewer rows or groups than parts is trained on and never tested.
///
/// Where rows have times, there is one repeat: each fold is a span of time that is tested after
/// training on all before it, and a hold-out is the latest rows.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Splitting {
    /// Repeated cross-validation.
    Folds {
        /// Parts, each tested once in a repeat.
        folds: usize,
        /// Fresh divisions into parts.
        repeats: usize,
    },
    /// Repeated random hold-outs.
    Holdout {
        /// The share of each class that is tested, rounded half to even.
        holdout: f64,
        /// Fresh draws.
        repeats: usize,
    },
}

/// Which training rows a fit is on. Its random choices follow from this and the user's seed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct FoldId {
    /// The split of a study; `None` for a fit on all the rows.
    pub split: Option<usize>,
    /// The inner fold of that, if it is one.
    pub inner: Option<usize>,
}

impl FoldId {
    pub(crate) fn seed(self, root: u64) -> Seed {
        match (self.inner, self.split) {
            (Some(number), _) => self.seed_of_inner_folds(root).numbered(number),
            (None, Some(number)) => Seed::new(root).named("fold").numbered(number),
            (None, None) => Seed::new(root).named("fit"),
        }
    }

    pub(crate) fn seed_of_inner_folds(self, root: u64) -> Seed {
        Self { inner: None, ..self }.seed(root).named("tuned")
    }
}

impl Default for Splitting {
    fn default() -> Self {
        Self::Folds { folds: 5, repeats: 10 }
    }
}

impl Splitting {
    /// The splits that a study with this seed runs on, in order.
    ///
    /// # Errors
    /// If a number is out of range, or a class is too small to stand on both sides of each split.
    pub fn splits(
        &self,
        problem: &Problem<'_>,
        seed: u64,
    ) -> Result<impl Iterator<Item = Split> + use<>, Error> {
        let splitter = Splitter::new(*self, problem, seed)?;
        Ok((0..splitter.count()).map(move |number| splitter.split(number)))
    }

    fn count(self) -> usize {
        match self {
            Self::Folds { folds, repeats } => folds.saturating_mul(repeats),
            Self::Holdout { repeats, .. } => repeats,
        }
    }

    fn check_parts(self) -> Result<(), Error> {
        match self {
            Self::Folds { folds, .. } => {
                Error::require(folds >= 2, Setting::Folds, folds as f64, "at least 2")
            }
            Self::Holdout { holdout, .. } => {
                let allowed = "a share between 0 and 1, such as 0.25";
                Error::require(holdout > 0.0 && holdout < 1.0, Setting::Holdout, holdout, allowed)
            }
        }
    }

    fn check_repeats(self) -> Result<(), Error> {
        let (Self::Folds { repeats, .. } | Self::Holdout { repeats, .. }) = self;
        let allowed = "at least 1 and give at most 100000 splits; past 100 repeats little changes";
        let fits = (1..=MOST_SPLITS).contains(&self.count());
        Error::require(fits, Setting::Repeats, repeats as f64, allowed)
    }
}

/// The splits of a study, or the inner folds of some training rows.
pub struct Splitter {
    splitting: Splitting,
    design: Design,
}

enum Design {
    /// Any split is made on demand, so that they are never all held.
    Random {
        rows: Vec<usize>,
        splits: RandomSplits,
        /// Rows that are never tested, each left out of training whenever its group-mate is tested.
        mates: Vec<(usize, usize)>,
    },
    /// By time, or by rows that were set aside.
    Listed(Vec<Split>),
}

impl Splitter {
    /// The splits of a study.
    ///
    /// # Errors
    /// As for [`Splitting::splits`].
    pub fn new(splitting: Splitting, problem: &Problem<'_>, seed: u64) -> Result<Self, Error> {
        if let Some(splits) = problem.splits.filter(|splits| !splits.is_empty()) {
            return Ok(Self {
                splitting: given::described(splits, problem.rows()),
                design: Design::Listed(splits.to_vec()),
            });
        }
        splitting.check_parts()?;
        let (rows, set_aside) = (problem.usable_rows(), problem.test_rows());
        if !set_aside.is_empty() {
            let holdout = set_aside.len() as f64 / (rows.len() + set_aside.len()) as f64;
            let training = time::before_gap(problem, rows, &set_aside)?;
            let design = Design::Listed(vec![Split { training, test: set_aside }]);
            return Ok(Self { splitting: Splitting::Holdout { holdout, repeats: 1 }, design });
        }
        if problem.times.is_some() {
            let purpose = match problem.gap {
                0.0 => "testing on later rows than are trained on, at the times that it has",
                _ => "testing on later rows than are trained on, with so long a gap between them",
            };
            let error = || {
                Scarcest::among(problem, &rows).too_few(
                    problem,
                    purpose.into(),
                    Some(Remedy::NoTimeOrder),
                )
            };
            return Self::by_time(splitting, problem, &rows).ok_or_else(error);
        }

        let (parts, purpose) = match splitting {
            Splitting::Folds { folds, .. } => {
                (folds, format!("{folds} folds, which each need one"))
            }
            Splitting::Holdout { .. } => (2, "a hold-out, which needs one on each side".into()),
        };
        let tested = scarce::testable(problem, &rows, parts);
        let scarcest = Scarcest::among(problem, &tested);
        if scarcest.count < parts {
            let remedy = (scarcest.count < 2).then_some(Remedy::AnotherClass);
            return Err(scarcest.too_few(problem, purpose, remedy));
        }
        splitting.check_repeats()?;
        let splits = RandomSplits::new(problem, &tested, Seed::new(seed).named("splits"));
        let mates = scarce::group_mates(problem, &rows, &tested);
        Ok(Self { splitting, design: Design::Random { rows, splits, mates } })
    }

    /// Folds of the training rows of an outer split.
    pub(crate) fn inner(problem: &Problem<'_>, rows: &[usize], seed: Seed) -> Result<Self, Error> {
        let folds = |folds: usize| Splitting::Folds { folds, repeats: 1 };
        if let Some(splitter) = Self::by_time(folds(INNER_FOLDS), problem, rows) {
            return Ok(splitter.without_earliest(problem));
        }
        // Where times allow no split, the latest rows are tested in folds: none is a predecessor.
        let tested = problem.times.map_or_else(|| rows.to_vec(), |times| time::latest(times, rows));
        let tested = scarce::testable(problem, &tested, 2);
        let scarcest = Scarcest::among(problem, &tested);
        if scarcest.count < 2 {
            let purpose = "tuning inside the training rows".into();
            return Err(scarcest.too_few(problem, purpose, Some(Remedy::FixedSettings)));
        }
        let splitting = folds(scarce::most_folds(problem, &tested).min(INNER_FOLDS));
        let splits = RandomSplits::new(problem, &tested, seed);
        let random = Self {
            splitting,
            design: Design::Random { rows: rows.to_vec(), splits, mates: Vec::new() },
        };
        if tested.len() == rows.len() {
            return Ok(random);
        }
        let split = |number| groups::without_shared_groups(problem, random.split(number));
        Ok(Self { splitting, design: Design::Listed((0..random.count()).map(split).collect()) })
    }

    /// Leaves out the first splits by time, if their training rows are too few for a model to
    /// choose a penalty in inner folds of its own, and later splits have enough.
    fn without_earliest(self, problem: &Problem<'_>) -> Self {
        let Design::Listed(splits) = &self.design else { return self };
        let has_enough =
            |split: &Split| Self::by_time(self.splitting, problem, &split.training).is_some();
        let later = splits[splits.iter().position(has_enough).unwrap_or(0)..].to_vec();
        Self {
            splitting: Splitting::Folds { folds: later.len(), repeats: 1 },
            design: Design::Listed(later),
        }
    }

    fn by_time(splitting: Splitting, problem: &Problem<'_>, rows: &[usize]) -> Option<Self> {
        let splits = time::splits(splitting, problem, problem.times?, rows);
        let splitting = match splitting {
            Splitting::Folds { .. } => Splitting::Folds { folds: splits.len(), repeats: 1 },
            Splitting::Holdout { holdout, .. } => Splitting::Holdout { holdout, repeats: 1 },
        };
        (!splits.is_empty()).then_some(Self { splitting, design: Design::Listed(splits) })
    }

    /// The splitting that is carried out, which times or rows set aside may have changed.
    pub fn splitting(&self) -> Splitting {
        self.splitting
    }

    /// The number of splits.
    pub fn count(&self) -> usize {
        self.splitting.count()
    }

    /// How many of the first splits together test about as many rows as there are.
    pub fn one_pass(&self) -> usize {
        match self.splitting {
            Splitting::Folds { folds, .. } => folds,
            Splitting::Holdout { holdout, repeats } => repeats.min(holdout.recip() as usize),
        }
    }

    /// One of the splits, from 0.
    pub fn split(&self, number: usize) -> Split {
        match &self.design {
            Design::Listed(splits) => splits[number].clone(),
            Design::Random { rows, splits, mates } => {
                let is_test = splits.test_rows(self.splitting, number);
                let [test, mut training] = partition(rows.iter().copied(), |row| is_test[row]);
                let unused: Vec<usize> =
                    mates.iter().filter(|(_, mate)| is_test[*mate]).map(|&(row, _)| row).collect();
                if !unused.is_empty() {
                    training.retain(|row| unused.binary_search(row).is_err());
                }
                Split { training, test }
            }
        }
    }
}
