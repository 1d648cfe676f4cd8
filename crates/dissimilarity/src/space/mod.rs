mod screen;

use std::sync::{Mutex, OnceLock};

use steelyard_data::{Matrix, MatrixView};
use steelyard_linalg::Gram;

use self::screen::{Candidates, Screen};
use crate::search::Search;
use crate::{Dissimilarities, Error, Measure, Points};

/// The most distances that are remembered for one object.
const REMEMBERED: usize = 64;

/// The dissimilarity space: each object is its row of dissimilarities to a representation set,
/// and objects are compared by the Euclidean distance between those rows.
///
/// One Gram matrix, made at first need, screens every search and serves least squares too.
#[derive(Debug)]
pub struct DissimilaritySpace {
    points: Points<'static>,
    training: Vec<usize>,
    screen: OnceLock<Option<Screen>>,
    /// For each object, its distances to later ones. Selectors and models ask for the same near
    /// pairs again and again, and each costs a trip to memory for two long rows.
    measured: Vec<Mutex<Vec<(usize, f64)>>>,
}

impl DissimilaritySpace {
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
        let is_long = representation.len() > 4 * REMEMBERED;
        let measured = all.iter().filter(|_| is_long).map(|_| Mutex::default()).collect();
        Ok(Self { points, training: training.to_vec(), screen: OnceLock::new(), measured })
    }

    /// One row for each object, one column for each member of the representation set.
    pub fn rows(&self) -> MatrixView<'_> {
        self.points.features()
    }

    /// The Gram matrix of [`rows`](Self::rows) on the training objects; `None` where the
    /// representation set is so small that it would not pay.
    pub fn gram(&self) -> Option<&Gram> {
        self.screen().map(|screen| &screen.gram)
    }

    fn screen(&self) -> Option<&Screen> {
        // Not `get_or_init`: a thread that waits inside it may steal work that also needs it.
        if self.screen.get().is_none() {
            _ = self.screen.set(self.make_screen());
        }
        self.screen.get()?.as_ref()
    }

    fn make_screen(&self) -> Option<Screen> {
        let (objects, columns) = (self.objects(), self.rows().columns());
        if self.training.len() > 2 * columns {
            return None;
        }
        let mut is_training = vec![false; objects];
        self.training.iter().for_each(|&object| is_training[object] = true);
        let others: Vec<usize> = (0..objects).filter(|&object| !is_training[object]).collect();
        let gram = Gram::new(self.rows(), &self.training, &others).ok()?;
        Screen::new(gram, &self.training, objects, columns)
    }
}

impl Dissimilarities for DissimilaritySpace {
    fn objects(&self) -> usize {
        self.points.objects()
    }

    fn between(&self, from: usize, to: usize) -> f64 {
        let (first, last) = (from.min(to), from.max(to));
        let Some(Ok(mut known)) = self.measured.get(first).map(Mutex::try_lock) else {
            return self.points.between(from, to);
        };
        if let Some(&(_, distance)) = known.iter().find(|(other, _)| *other == last) {
            return distance;
        }
        let distance = self.points.between(from, to);
        if known.len() < REMEMBERED {
            known.push((last, distance));
        }
        distance
    }

    fn at_least(&self, from: usize, to: usize) -> f64 {
        let screen = self.screen.get().and_then(Option::as_ref);
        screen.and_then(|screen| screen.at_least(from, to)).unwrap_or(0.0)
    }

    fn block(&self, from: &[usize], to: &[usize]) -> Matrix {
        self.points.block(from, to)
    }

    fn search(&self, search: &mut Search<'_>) {
        let (objects, k) = (&search.candidates.clone(), search.k);
        let among = |screen: &Screen| Candidates::new(objects, &screen.gram);
        let Some((screen, among)) = self.screen().and_then(|screen| Some((screen, among(screen)?)))
        else {
            return self.points.search(search);
        };
        search.in_batches(1024, |queries| {
            for mut query in queries {
                screen.search(&mut query, &among, k, |from, to| self.between(from, to));
            }
        });
    }
}
