//! Which classes a sampler changes and by how much: imbalanced-learn's `sampling_strategy`.

use crate::Error;

const GREATEST_RATIO: f64 = 10.0;

/// What a sampler does to a class.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Change {
    /// It adds a given number of rows.
    Add,
    /// It keeps a given number.
    Keep,
    /// It removes those that its own rule picks.
    Clean,
}

/// The classes to change.
#[derive(Debug, Clone, PartialEq)]
pub enum Strategy {
    /// `auto`, `all`, `not minority`, `not majority`, and `minority` to add or `majority` to remove.
    Named(String),
    /// The minority's size over the majority's, afterwards.
    Ratio(f64),
    /// Some classes' codes, each with its size afterwards.
    Sizes(Vec<(usize, f64)>),
    /// The codes of the classes to clean.
    Listed(Vec<usize>),
}

/// The classes that a sampler sees.
#[derive(Debug, Clone)]
pub struct Classes<'c> {
    /// By code, as messages write them.
    pub names: &'c [String],
    /// By code.
    pub sizes: Vec<usize>,
    /// The positive class of two, if the user named it. It is then the minority, whatever its size.
    pub positive: Option<usize>,
}

impl<'c> Classes<'c> {
    /// Those of some rows, given by their `codes`.
    pub fn of(
        names: &'c [String],
        codes: impl Iterator<Item = usize>,
        positive: Option<usize>,
    ) -> Self {
        let mut sizes = vec![0; names.len()];
        codes.for_each(|code| sizes[code] += 1);
        Self { names, sizes, positive }
    }

    /// The codes of the classes that have rows.
    pub fn present(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.sizes.len()).filter(|&class| self.sizes[class] > 0)
    }

    /// The smallest class; of equally small ones, the first.
    pub fn minority(&self) -> usize {
        let smallest = self.present().min_by_key(|&class| self.sizes[class]);
        self.positive.or(smallest).unwrap_or(0)
    }

    /// The largest class; of equally large ones, the first.
    pub fn majority(&self) -> usize {
        let largest = self.present().rev().max_by_key(|&class| self.sizes[class]);
        self.positive.map(|positive| 1 - positive).or(largest).unwrap_or(0)
    }

    /// Those of `classes` that have more than `multiple` times the rows of the smallest.
    pub fn larger_than(&self, multiple: f64, classes: &[usize]) -> Vec<usize> {
        let least = self.present().map(|class| self.sizes[class]).min().unwrap_or(0);
        let is_large = |class: &usize| self.sizes[*class] as f64 > multiple * least as f64;
        classes.iter().copied().filter(is_large).collect()
    }

    /// The class that stays as it is, and whose size the others are brought towards.
    fn reference(&self, change: Change) -> usize {
        if change == Change::Add { self.majority() } else { self.minority() }
    }

    fn named(&self, name: &str, change: Change) -> Result<Vec<usize>, Error> {
        let all_but = |spared: usize| self.present().filter(|&class| class != spared).collect();
        Ok(match (name, change) {
            ("all", _) => self.present().collect(),
            ("auto", _) => all_but(self.reference(change)),
            ("not minority", _) => all_but(self.minority()),
            ("not majority", _) => all_but(self.majority()),
            ("minority", Change::Add) => vec![self.minority()],
            ("majority", Change::Keep | Change::Clean) => vec![self.majority()],
            _ => {
                let one = if change == Change::Add { "minority" } else { "majority" };
                return Err(Error::Strategy(format!(
                    "sampling_strategy as a name must be one of 'all', 'not minority', 'not majority', '{one}' and 'auto', not '{name}'"
                )));
            }
        })
    }

    /// The size that `class` was asked to have, if `change` can give it that.
    fn reachable(&self, class: usize, rows: f64, change: Change) -> Result<usize, Error> {
        if !(0.0..2f64.powi(53)).contains(&rows) {
            let problem = format!(
                "each count in sampling_strategy must be 0 or more, and finite, not {rows}"
            );
            return Err(Error::Strategy(problem));
        }
        let (rows, size) = (rows.round() as usize, self.sizes[class]);
        let only = match change {
            Change::Add if rows < size => "adds to",
            Change::Keep if rows > size => "removes from",
            _ => return Ok(rows),
        };
        Err(Error::Strategy(format!(
            "sampling_strategy cannot be met: this sampler only {only} the {size} rows of {}",
            self.names[class]
        )))
    }
}

impl Strategy {
    /// The codes of the classes to change, in order, each with its rows to add or to keep. Of a
    /// class to be cleaned, the number means nothing.
    ///
    /// # Errors
    /// If this form does not suit `change`, a number is out of range, or a size cannot be reached.
    pub fn resolve(
        &self,
        change: Change,
        classes: &Classes<'_>,
    ) -> Result<Vec<(usize, usize)>, Error> {
        let reference = classes.sizes[classes.reference(change)];
        let each =
            |codes: Vec<usize>, rows: usize| codes.into_iter().map(|code| (code, rows)).collect();
        let mut wanted: Vec<(usize, usize)> = match (self, change) {
            (Self::Named(name), _) => each(classes.named(name, change)?, reference),
            (Self::Listed(codes), Change::Clean) => each(codes.clone(), reference),
            (Self::Ratio(_) | Self::Sizes(_), Change::Clean) => {
                let problem = "to clean, sampling_strategy is a name or a list of classes";
                return Err(Error::Strategy(problem.into()));
            }
            (Self::Listed(_), _) => {
                let problem =
                    "sampling_strategy must be a number, a name or a dict; a list is for cleaning";
                return Err(Error::Strategy(problem.into()));
            }
            (Self::Sizes(sizes), _) => {
                let reachable =
                    |&(class, rows)| Ok((class, classes.reachable(class, rows, change)?));
                sizes.iter().map(reachable).collect::<Result<_, Error>>()?
            }
            (&Self::Ratio(ratio), _) => {
                if !(ratio > 0.0 && ratio <= GREATEST_RATIO) {
                    return Err(Error::Strategy(format!(
                        "sampling_strategy is {ratio}; a ratio is above 0, up to {GREATEST_RATIO}"
                    )));
                }
                let rows = match change {
                    Change::Add => reference as f64 * ratio,
                    _ => (reference as f64 / ratio).min(classes.sizes.iter().sum::<usize>() as f64),
                };
                each(classes.named("auto", change)?, (rows.round() as usize).max(1))
            }
        };
        wanted.sort_unstable();
        wanted.dedup();
        if change == Change::Add {
            for (class, rows) in &mut wanted {
                *rows = rows.saturating_sub(classes.sizes[*class]);
            }
        }
        Ok(wanted)
    }

    /// The same as the option `ratio` of a method, which changes only the classes that `auto` does;
    /// `None` for equal classes.
    ///
    /// # Errors
    /// As for [`resolve`](Self::resolve), and if no ratio gives these sizes.
    pub fn as_ratio(&self, change: Change, classes: &Classes<'_>) -> Result<Option<f64>, Error> {
        let counts = self.resolve(change, classes)?;
        let mut after = classes.sizes.clone();
        for &(class, rows) in &counts {
            after[class] = if change == Change::Add { after[class] + rows } else { rows };
        }
        let are_equal = after.iter().all(|&size| size == after[0]);
        match self {
            Self::Ratio(ratio) => return Ok(Some(*ratio)),
            Self::Named(_) if are_equal => return Ok(None),
            _ if counts == Self::Named("auto".into()).resolve(change, classes)? => return Ok(None),
            _ => {}
        }
        let reference = classes.reference(change);
        if after.len() > 2 || after[reference] != classes.sizes[reference] || after.contains(&0) {
            return Err(Error::Strategy(
                "inside a classifier, sampling_strategy must be a ratio".into(),
            ));
        }
        Ok(Some(after[classes.minority()] as f64 / after[classes.majority()] as f64))
    }
}
