//! Forward selection of prototypes: the "Featsel" that Millán-Giraldo, García and Sánchez name.

mod columns;
mod path;
mod size;

use rand::seq::IndexedRandom;
use steelyard_data::{Random, Seed};
use steelyard_dissimilarity as dissimilarity;

use self::columns::Columns;
use self::path::Path;
use crate::pool::Classes;
use crate::{Error, Pool};

/// Past this many candidates, or twice the prototypes wanted, a sample of them is tried.
const MOST_CANDIDATES: usize = 1000;
/// Past this many rows, a sample of them is fitted.
const MOST_ROWS: usize = 10_000;

/// Chooses prototypes one at a time. Each is the one whose column of dissimilarities most lowers the
/// squared error of a linear fit to the classes, which weigh the same.
///
/// ```
/// use steelyard_select::dissimilarity::{Matrix, Measure, Points, Seed, TieOrder};
/// use steelyard_select::Pool;
///
/// // The positives lie in the middle, so nearness to the middle tells the classes apart.
/// let points = Points::new(Matrix::from_fn(9, 1, |row, _| row as f64), Measure::Euclidean)?;
/// let (is_positive, all) = ([0, 0, 0, 1, 1, 1, 0, 0, 0].map(|class| class == 1), Vec::from_iter(0..9));
/// let ties = TieOrder::shuffled(9, Seed::new(0));
/// let pool = Pool::new(&points, &is_positive, &all, &ties)?;
/// assert_eq!(pool.forward(&all, None, 1, Seed::new(0))?.choose(1)?, [4]);
/// # Ok::<(), steelyard_select::Error>(())
/// ```
#[derive(Debug)]
pub struct Forward {
    /// The objects that are fitted.
    rows: Vec<usize>,
    /// Each row's place among the classes, and its own weight.
    classes: Vec<usize>,
    weights: Vec<f64>,
    class_count: usize,
    candidates: Vec<usize>,
    /// Their places in the order of ties.
    ranks: Vec<usize>,
    columns: Columns,
}

impl Pool<'_> {
    /// Prepares to choose up to `most` of `candidates`, for a fit on this pool's rows. `weights`
    /// has one of 0 or more for each object. Many rows or candidates are sampled, evenly from the classes.
    ///
    /// # Errors
    /// If there are no candidates, one is out of range, or the weights are too few or too many.
    pub fn forward(
        &self,
        candidates: &[usize],
        weights: Option<&[f64]>,
        most: usize,
        seed: Seed,
    ) -> Result<Forward, Error> {
        let objects = self.source.objects();
        if let Some(found) = weights.map(<[f64]>::len).filter(|&found| found != objects) {
            return Err(
                dissimilarity::Error::Length { what: "weights", expected: objects, found }.into()
            );
        }
        if let Some(&object) = candidates.iter().find(|&&object| object >= objects) {
            return Err(dissimilarity::Error::NoSuchObject { object, objects }.into());
        }
        if candidates.is_empty() {
            return Err(Error::Zero("the number of candidates"));
        }
        let (most_rows, most_candidates) = Forward::largest_block(most);
        let candidates = even_sample(
            &self.rows,
            candidates,
            most_candidates,
            &mut seed.named("candidates").stream(),
        );

        let rows =
            even_sample(&self.rows, &self.rows.all, most_rows, &mut seed.named("rows").stream());

        let members = &self.rows.members;
        let class_of = |&row: &usize| {
            members.iter().position(|class| self.rows.labels.agree(row, class[0])).unwrap_or(0)
        };
        Ok(Forward {
            ranks: candidates.iter().map(|&object| self.ties.ranks()[object]).collect(),
            classes: rows.iter().map(class_of).collect(),
            weights: rows.iter().map(|&row| weights.map_or(1.0, |all| all[row])).collect(),
            class_count: members.len(),
            columns: Columns::new(self.source, &rows, &candidates),
            rows,
            candidates,
        })
    }
}

impl Forward {
    /// The most rows and candidates whose dissimilarities are held, to choose `most` prototypes.
    pub fn largest_block(most: usize) -> (usize, usize) {
        (MOST_ROWS, MOST_CANDIDATES.max(most.saturating_mul(2)))
    }

    /// `count` prototypes in the order of choice, so that the first k are the choice of k. They are
    /// fewer only where the other candidates' columns follow from theirs.
    ///
    /// # Errors
    /// If `count` is zero.
    pub fn choose(&self, count: usize) -> Result<Vec<usize>, Error> {
        if count == 0 {
            return Err(Error::Zero("n"));
        }
        let mut path = self.path(&Vec::from_iter(0..self.rows.len()));
        let mut columns: Vec<usize> =
            std::iter::from_fn(|| path.add_best(&self.ranks)).take(count).collect();
        if columns.is_empty() {
            // Every column is constant, and a model still needs one.
            columns.push(0);
        }
        Ok(columns.into_iter().map(|column| self.candidates[column]).collect())
    }

    /// A selection that is fitted on the rows at `places`.
    fn path(&self, places: &[usize]) -> Path<'_> {
        // Of two classes, one's indicator is as good as both.
        let fitted_classes = if self.class_count == 2 { 1 } else { self.class_count };
        let indicator =
            |class: usize| self.classes.iter().map(|&own| f64::from(own == class)).collect();
        let targets = (0..fitted_classes).map(indicator).collect();
        Path::new(&self.columns, self.balanced_weights(places), targets)
    }

    /// A weight for every row. Those at `places` sum to 1, with an equal share for each class.
    fn balanced_weights(&self, places: &[usize]) -> Vec<f64> {
        let mut totals = vec![0.0; self.class_count];
        places.iter().for_each(|&place| totals[self.classes[place]] += self.weights[place]);
        let present = totals.iter().filter(|&&total| total > 0.0).count() as f64;
        let mut balanced = vec![0.0; self.rows.len()];
        for &place in places.iter().filter(|&&place| self.weights[place] > 0.0) {
            balanced[place] = self.weights[place] / (present * totals[self.classes[place]]);
        }
        balanced
    }
}

/// At most `most` of `objects`, in ascending order. The classes get equal shares, and what a small
/// one leaves goes to the others.
fn even_sample(
    classes: &Classes<'_>,
    objects: &[usize],
    most: usize,
    random: &mut Random,
) -> Vec<usize> {
    let mut sorted = objects.to_vec();
    sorted.sort_unstable_by_key(|&object| (classes.labels.of(object), object));
    sorted.dedup();
    let mut by_class: Vec<&[usize]> =
        sorted.chunk_by(|&a, &b| classes.labels.agree(a, b)).collect();
    by_class.sort_by_key(|members| members.len());
    let mut sample = Vec::new();
    for (done, members) in by_class.iter().enumerate() {
        let share = (most - sample.len()).div_ceil(by_class.len() - done);
        sample.extend(members.sample(random, share));
    }
    sample.sort_unstable();
    sample
}
