use std::sync::OnceLock;

use steelyard_data::{Matrix, MatrixView};
use steelyard_linalg::Gram;

use crate::search::{Query, Search};
use crate::{Dissimilarities, Error, Measure, Points};

/// The dissimilarity space: each object is its row of dissimilarities to a representation set,
/// and objects are compared by the Euclidean distance between those rows.
///
/// One Gram matrix, made at first need, screens every search and serves least squares too.
#[derive(Debug)]
pub struct Space {
    points: Points<'static>,
    training: Vec<usize>,
    gram: OnceLock<Option<Gram>>,
}

impl Space {
    /// Represents every object of `source` by its dissimilarities to `representation`. Searches
    /// are fastest among `training`, whose products with all objects are what is stored.
    ///
    /// # Errors
    /// If an index is out of range, or a dissimilarity is too large to square.
    pub fn new(
        source: &dyn Dissimilarities,
        representation: &[usize],
        training: &[usize],
    ) -> Result<Self, Error> {
        Error::check_objects(representation, source.objects())?;
        Error::check_objects(training, source.objects())?;
        let all: Vec<usize> = (0..source.objects()).collect();
        let points = Points::new(source.block(&all, representation), Measure::Euclidean)?;
        Ok(Self { points, training: training.to_vec(), gram: OnceLock::new() })
    }

    /// One row for each object, one column for each member of the representation set.
    pub fn rows(&self) -> MatrixView<'_> {
        self.points.features()
    }

    /// The Gram matrix of [`rows`](Self::rows) on the training objects; `None` where the
    /// representation set is so small that it would not pay.
    pub fn gram(&self) -> Option<&Gram> {
        // Not `get_or_init`: a thread that waits inside it may steal work that also needs it.
        if self.gram.get().is_none() {
            _ = self.gram.set(self.make_gram());
        }
        self.gram.get()?.as_ref()
    }

    fn make_gram(&self) -> Option<Gram> {
        if self.training.len() > 2 * self.rows().columns() {
            return None;
        }
        let mut is_training = vec![false; self.objects()];
        self.training.iter().for_each(|&object| is_training[object] = true);
        let others: Vec<usize> =
            (0..self.objects()).filter(|&object| !is_training[object]).collect();
        Gram::new(self.rows(), &self.training, &others).ok()
    }

    /// A bound on the rounding error of a squared distance, relative to the two squared lengths.
    fn rounding(&self) -> f64 {
        4.0 * (self.rows().columns() + 8) as f64 * f64::EPSILON
    }

    /// Measures exactly only the candidates that the Gram matrix cannot rule out.
    fn screen(
        &self,
        query: &mut Query<'_>,
        gram: &Gram,
        among: &Candidates<'_>,
        k: usize,
        estimates: &mut Vec<f64>,
    ) {
        let Some((square, products)) = gram.products(query.object) else { return };
        estimates.clear();
        estimates.extend(
            among
                .places
                .iter()
                .zip(&among.squares)
                .map(|(&at, other)| square + other - 2.0 * products[at]),
        );
        let slack = self.rounding() * (square + among.largest_square) + f64::MIN_POSITIVE;

        let mut least = vec![query.bound().powi(2); k];
        let mut close = Vec::new();
        let mut limit = least[k - 1] + 2.0 * slack;
        for (&estimate, &candidate) in estimates.iter().zip(among.objects) {
            if estimate <= limit && candidate != query.object {
                close.push((estimate, candidate));
                least.insert(least.partition_point(|&other| other <= estimate), estimate);
                least.pop();
                limit = least[k - 1] + 2.0 * slack;
            }
        }
        for (_, candidate) in close.into_iter().filter(|(estimate, _)| *estimate <= limit) {
            query.offer(candidate, self.between(query.object, candidate));
        }
    }
}

struct Candidates<'a> {
    objects: &'a [usize],
    places: Vec<usize>,
    squares: Vec<f64>,
    largest_square: f64,
}

impl<'a> Candidates<'a> {
    /// `None` unless all are training objects.
    fn new(objects: &'a [usize], gram: &Gram) -> Option<Self> {
        let places = objects.iter().map(|&object| gram.place(object)).collect::<Option<_>>()?;
        let squares: Vec<f64> =
            objects.iter().flat_map(|&object| gram.products(object)).map(|row| row.0).collect();
        let largest_square = squares.iter().copied().fold(0.0, f64::max);
        Some(Self { objects, places, squares, largest_square })
    }
}

impl Dissimilarities for Space {
    fn objects(&self) -> usize {
        self.points.objects()
    }

    fn between(&self, from: usize, to: usize) -> f64 {
        self.points.between(from, to)
    }

    fn at_least(&self, from: usize, to: usize) -> f64 {
        let bound = || {
            let gram = self.gram.get()?.as_ref()?;
            let ((square, products), (other, _)) = (gram.products(from)?, gram.products(to)?);
            let least =
                (1.0 - self.rounding()) * (square + other) - 2.0 * products[gram.place(to)?];
            Some((least - f64::MIN_POSITIVE).max(0.0).sqrt())
        };
        bound().unwrap_or(0.0)
    }

    fn block(&self, from: &[usize], to: &[usize]) -> Matrix {
        self.points.block(from, to)
    }

    fn search(&self, search: &mut Search<'_>) {
        let (objects, k) = (search.candidates, search.k);
        let Some((gram, among)) =
            self.gram().and_then(|gram| Some((gram, Candidates::new(objects, gram)?)))
        else {
            return self.points.search(search);
        };
        search.in_batches(1024, |queries| {
            let mut estimates = Vec::new();
            for mut query in queries {
                self.screen(&mut query, gram, &among, k, &mut estimates);
            }
        });
    }
}
