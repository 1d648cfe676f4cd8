use rayon::prelude::*;
use steelyard_data::{CowMatrix, Interrupt, Matrix, MatrixView};
use steelyard_linalg::vectorised;

use crate::copies::without_surplus_copies;
use crate::kd_tree::KdTree;
use crate::kernel::{Tiles, distance};
use crate::screen::Screen;
use crate::search::Search;
use crate::source::{BAND, by_bands};
use crate::{Dissimilarities, Error, Measure};

/// The largest feature whose squares can be summed safely.
pub(crate) const LARGEST_FEATURE: f64 = 1e150;

/// For so few queries, laying out the candidates takes longer than measuring the distances.
const FEW_QUERIES: usize = 3;

/// Rows of features, whose distances are computed when asked for and never all stored.
#[derive(Debug, Clone)]
pub struct Points<'a> {
    features: CowMatrix<'a>,
    measure: Measure,
    largest: f64,
    /// Each row's sum, for Bray–Curtis and Jaccard; otherwise empty.
    totals: Vec<f64>,
}

impl<'a> Points<'a> {
    /// Wraps features, which are not copied (except for the cosine and Jaccard).
    ///
    /// # Errors
    /// If a feature is missing, infinite or above 1e150 in size, or is negative where the measure
    /// needs abundances.
    pub fn new(features: impl Into<CowMatrix<'a>>, measure: Measure) -> Result<Self, Error> {
        let features = features.into();
        let view = features.view();
        // Magnitudes order as their bits do, with NaN last.
        let largest_bits = |chunk: &[f64]| {
            vectorised(
                #[inline(always)]
                || chunk.iter().fold(0, |most, x| x.abs().to_bits().max(most)),
            )
        };
        let largest =
            f64::from_bits(view.values().par_chunks(1 << 18).map(largest_bits).max().unwrap_or(0));
        let unusable = |x: &f64| x.is_nan() || x.abs() > LARGEST_FEATURE;
        if unusable(&largest)
            && let Some(place) = view.values().iter().position(unusable)
        {
            let (row, column) = (place / view.columns(), place % view.columns());
            return Err(Error::Feature { row, column, value: view.values()[place] });
        }
        if measure == Measure::Cosine {
            return Ok(Self {
                features: unit_rows(view).into(),
                measure,
                largest: 1.0,
                totals: Vec::new(),
            });
        }
        let points = Self { features, measure, largest, totals: Vec::new() };
        if measure.needs_abundances() { points.with_totals() } else { Ok(points) }
    }

    fn with_totals(mut self) -> Result<Self, Error> {
        let view = self.features();
        if let Some(place) = view.values().iter().position(|&value| value < 0.0) {
            return Err(Error::not_abundance(place % view.columns(), view.values()[place]));
        }
        if self.measure == Measure::Jaccard {
            let is_present = |row: usize, column: usize| f64::from(view.row(row)[column] != 0.0);
            self.features = Matrix::from_fn(view.rows(), view.columns(), is_present).into();
        }
        let view = self.features();
        self.totals = (0..view.rows()).map(|row| view.row(row).iter().sum()).collect();
        Ok(self)
    }

    /// Turns what the kernel gives for one row and others into their distances.
    fn finish(&self, from: usize, to: &[usize], distances: &mut [f64]) {
        if self.measure.needs_abundances() {
            for (distance, &to) in distances.iter_mut().zip(to) {
                *distance = self.measure.as_share(*distance, self.totals[from] + self.totals[to]);
            }
        }
    }

    pub(crate) fn features(&self) -> MatrixView<'_> {
        self.features.view()
    }

    /// The distances above the diagonal, row after row, as SciPy's `pdist` orders them.
    pub fn condensed(&self) -> Vec<f64> {
        let count = self.objects();
        let all: Vec<usize> = (0..count).collect();
        let tiles = Tiles::new(self.features(), self.measure, &all);
        let mut condensed = Matrix::zeros(1, count * count.saturating_sub(1) / 2).into_values();
        let mut rest = &mut condensed[..];
        let mut rows: Vec<&mut [f64]> =
            (1..=count).flat_map(|row| rest.split_off_mut(..count - row)).collect();
        all.par_chunks(BAND).zip(rows.par_chunks_mut(BAND)).with_max_len(1).for_each(
            |(band, rows)| {
                Interrupt::checkpoint();
                tiles.visit(band, band[0], |place, first, distances| {
                    let start = first.max(band[place] + 1);
                    if let Some(above) = distances.get(start - first..) {
                        rows[place][start - band[place] - 1..][..above.len()]
                            .copy_from_slice(above);
                    }
                });
                for (&row, distances) in band.iter().zip(rows) {
                    self.finish(row, &all[row + 1..], distances);
                }
            },
        );
        condensed
    }
}

/// Rows scaled to length 1, with one more column in which only a row of zeros is 1.
fn unit_rows(features: MatrixView<'_>) -> Matrix {
    let mut units = Matrix::zeros(features.rows(), features.columns() + 1);
    for row in 0..features.rows() {
        let (values, out) = (features.row(row), units.row_mut(row));
        let length = values.iter().map(|x| x * x).sum::<f64>().sqrt();
        if length > 0.0 {
            out.iter_mut().zip(values).for_each(|(out, x)| *out = x / length);
        } else {
            out[values.len()] = 1.0;
        }
    }
    units
}

impl Dissimilarities for Points<'_> {
    fn objects(&self) -> usize {
        self.features().rows()
    }

    #[inline]
    fn between(&self, from: usize, to: usize) -> f64 {
        let mut found =
            [distance(self.measure, self.features().row(from), self.features().row(to))];
        self.finish(from, &[to], &mut found);
        found[0]
    }

    fn block(&self, from: &[usize], to: &[usize]) -> Matrix {
        let tiles = Tiles::new(self.features(), self.measure, to);
        by_bands(from, to.len(), |band, out| {
            tiles.visit(band, 0, |place, first, distances| {
                out[place * to.len() + first..][..distances.len()].copy_from_slice(distances);
            });
            for (&from, distances) in band.iter().zip(out.chunks_exact_mut(to.len())) {
                self.finish(from, to, distances);
            }
        })
    }

    fn search(&self, search: &mut Search<'_>) {
        if search.queries.len() <= FEW_QUERIES {
            return search.by_pairs(|from, to| self.between(from, to));
        }
        if let Some(candidates) = without_surplus_copies(self.features(), search) {
            search.candidates = candidates.into();
        }
        if let Some(tree) = KdTree::new(self.features(), self.measure, search) {
            return search.in_batches(1024, |mut queries| {
                queries.iter_mut().for_each(|query| tree.answer(query))
            });
        }
        match Screen::new(self.features(), self.measure, self.largest, search) {
            Some(screen) => search.in_batches(Screen::BATCH, |queries| screen.scan(queries)),
            None => search.by_blocks(|from, to| self.block(from, to)),
        }
    }
}
