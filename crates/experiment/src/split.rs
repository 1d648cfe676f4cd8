use std::collections::BTreeMap;

use rand::seq::{SliceRandom, index};
use serde::Serialize;
use steelyard_data::{Random, Seed};

use crate::problem::partition;
use crate::{Error, Problem};

/// The most splits in one study. Far fewer already leave the intervals as narrow as they get.
const MOST_SPLITS: usize = 100_000;
/// The folds in which a cut or a ridge is chosen, where each class has that many rows or groups.
const INNER_FOLDS: usize = 5;

/// How rows are divided between training and testing. Both keep the classes' shares.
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

/// One division of the rows, each part in ascending order.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Split {
    /// The rows to learn from.
    pub training: Vec<usize>,
    /// The rows to judge on.
    pub test: Vec<usize>,
}

impl Default for Splitting {
    fn default() -> Self {
        Self::Folds { folds: 5, repeats: 10 }
    }
}

impl Splitting {
    /// The splits that a [`Study`](crate::Study) with this seed runs on, in order.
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
}

/// Rows that stay together.
struct Group {
    rows: Vec<usize>,
    /// Its positives and its negatives.
    counts: [usize; 2],
}

/// Makes any split on demand, so that they are never all held.
pub(crate) struct Splitter {
    splitting: Splitting,
    seed: Seed,
    objects: usize,
    rows: Vec<usize>,
    classes: [Vec<usize>; 2],
    groups: Option<Vec<Group>>,
}

impl Splitter {
    pub(crate) fn new(
        splitting: Splitting,
        problem: &Problem<'_>,
        seed: u64,
    ) -> Result<Self, Error> {
        let (parts, per_repeat, repeats) = match splitting {
            Splitting::Folds { folds, repeats } => {
                Error::require(folds >= 2, "--folds", folds as f64, "at least 2")?;
                (folds, folds, repeats)
            }
            Splitting::Holdout { holdout, repeats } => {
                let allowed = "a share between 0 and 1, such as 0.25";
                Error::require(holdout > 0.0 && holdout < 1.0, "--holdout", holdout, allowed)?;
                (2, 1, repeats)
            }
        };
        let seed = Seed::new(seed).named("splits");
        let splitter = Self::among(splitting, problem, problem.all_rows(), seed);
        let (found, positive) = splitter.scarcest();
        if found < parts {
            let purpose = match splitting {
                Splitting::Folds { folds, .. } => format!("{folds} folds, which each need one"),
                Splitting::Holdout { .. } => "a hold-out, which needs one on each side".into(),
            };
            let remedy = match found {
                2.. => format!("use --folds {found}, or gather more"),
                _ => "gather more, or choose another class with --positive".into(),
            };
            return Err(splitter.too_few(problem, positive, purpose, remedy));
        }
        let fits = (1..=MOST_SPLITS).contains(&repeats.saturating_mul(per_repeat));
        let allowed = "at least 1 and give at most 100000 splits; past 100 repeats little changes";
        Error::require(fits, "--repeats", repeats as f64, allowed)?;
        Ok(splitter)
    }

    /// Folds of the training rows of an outer split.
    pub(crate) fn inner(problem: &Problem<'_>, rows: &[usize], seed: Seed) -> Result<Self, Error> {
        let mut splitter = Self::among(Splitting::default(), problem, rows.to_vec(), seed);
        let (found, positive) = splitter.scarcest();
        if found < 2 {
            let (purpose, remedy) = ("tuning inside the training rows", "use fixed settings");
            return Err(splitter.too_few(problem, positive, purpose.into(), remedy.into()));
        }
        splitter.splitting = Splitting::Folds { folds: found.min(INNER_FOLDS), repeats: 1 };
        Ok(splitter)
    }

    fn among(splitting: Splitting, problem: &Problem<'_>, rows: Vec<usize>, seed: Seed) -> Self {
        let groups = problem.groups.map(|numbers| {
            let mut groups = BTreeMap::new();
            for &row in &rows {
                let group =
                    groups.entry(numbers[row]).or_insert(Group { rows: vec![], counts: [0; 2] });
                group.rows.push(row);
                group.counts[usize::from(!problem.labels.is_positive()[row])] += 1;
            }
            // By first row, so that how the groups are numbered makes no difference.
            let mut groups: Vec<Group> = groups.into_values().collect();
            groups.sort_unstable_by_key(|group| group.rows[0]);
            groups
        });
        let classes = problem.by_class(&rows);
        Self { splitting, seed, objects: problem.rows(), rows, classes, groups }
    }

    /// The fewest rows, or groups, that a class is in, and whether that is the positive class.
    pub(crate) fn scarcest(&self) -> (usize, bool) {
        let [positives, negatives] = [0, 1].map(|class| match &self.groups {
            Some(groups) => groups.iter().filter(|group| group.counts[class] > 0).count(),
            None => self.classes[class].len(),
        });
        (positives.min(negatives), positives <= negatives)
    }

    fn too_few(&self, of: &Problem<'_>, positive: bool, purpose: String, remedy: String) -> Error {
        let found = self.scarcest().0;
        let unit = match (self.groups.is_some(), found) {
            (true, 1) => "group",
            (true, _) => "groups",
            (false, 1) => "row",
            (false, _) => "rows",
        };
        Error::TooFew { class: of.labels.name(positive).to_owned(), found, unit, purpose, remedy }
    }

    pub(crate) fn count(&self) -> usize {
        match self.splitting {
            Splitting::Folds { folds, repeats } => folds * repeats,
            Splitting::Holdout { repeats, .. } => repeats,
        }
    }

    /// How many of the first splits together test about as many rows as there are.
    pub(crate) fn one_pass(&self) -> usize {
        match self.splitting {
            Splitting::Folds { folds, .. } => folds,
            Splitting::Holdout { holdout, repeats } => repeats.min(holdout.recip() as usize),
        }
    }

    pub(crate) fn split(&self, number: usize) -> Split {
        let mut is_test = vec![false; self.objects];
        let mut test = |row: usize| is_test[row] = true;
        match self.splitting {
            Splitting::Folds { folds, .. } => {
                let mut random = self.seed.numbered(number / folds).stream();
                self.fold(folds, number % folds, &mut random, &mut test);
            }
            Splitting::Holdout { holdout, .. } => {
                self.hold_out(holdout, &mut self.seed.numbered(number).stream(), &mut test);
            }
        }
        let [test, training] = partition(self.rows.iter().copied(), |row| is_test[row]);
        Split { training, test }
    }

    fn fold(&self, folds: usize, fold: usize, random: &mut Random, test: &mut impl FnMut(usize)) {
        let Some(groups) = &self.groups else {
            let mut classes = self.classes.clone();
            classes.iter_mut().for_each(|class| class.shuffle(random));
            return classes.iter().flatten().skip(fold).step_by(folds).copied().for_each(test);
        };
        let mut held = vec![[0; 2]; folds];
        for (group, class) in in_random_order(groups, random) {
            let emptiest = (0..folds).min_by_key(|&at| (held[at][class], held[at][1 - class]));
            let at = emptiest.unwrap_or(0);
            held[at] = [0, 1].map(|class| held[at][class] + group.counts[class]);
            if at == fold {
                group.rows.iter().copied().for_each(&mut *test);
            }
        }
    }

    fn hold_out(&self, share: f64, random: &mut Random, test: &mut impl FnMut(usize)) {
        let sizes = self.classes.each_ref().map(Vec::len);
        let wanted =
            sizes.map(|size| ((share * size as f64).round_ties_even() as usize).clamp(1, size - 1));
        let Some(groups) = &self.groups else {
            for (class, wanted) in self.classes.iter().zip(wanted) {
                index::sample(random, class.len(), wanted).iter().for_each(|at| test(class[at]));
            }
            return;
        };
        let mut held = [0; 2];
        for (group, class) in in_random_order(groups, random) {
            let then = [0, 1].map(|class| held[class] + group.counts[class]);
            let is_nearer = held[class] + then[class] <= 2 * wanted[class];
            if (is_nearer || held[class] == 0) && then[0] < sizes[0] && then[1] < sizes[1] {
                held = then;
                group.rows.iter().copied().for_each(&mut *test);
            }
        }
    }
}

/// Each group with the class by which it is placed. Mixed groups come first, so that the others
/// can fill in whichever class a part then lacks.
fn in_random_order<'g>(groups: &'g [Group], random: &mut Random) -> Vec<(&'g Group, usize)> {
    let mut order: Vec<_> =
        groups.iter().map(|group| (group, usize::from(group.counts[0] == 0))).collect();
    order.shuffle(random);
    order.sort_by_key(|(group, _)| group.counts.map(|count| count == 0));
    order
}
