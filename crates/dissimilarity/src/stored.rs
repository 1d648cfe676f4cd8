use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use rand::RngExt;
use rayon::prelude::*;
use steelyard_data::Seed;

use crate::Error;

/// Triples of objects on which the triangle inequality is tried.
const TRIANGLES: usize = 200_000;
/// The side of the tiles in which symmetry is checked, so that both halves stay in cache.
const TILE: usize = 128;

/// The order of a stored matrix's entries.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// Row after row.
    Rows,
    /// Column after column.
    Columns,
    /// The entries above the diagonal, row after row, as SciPy's `pdist` gives them.
    Condensed,
}

/// The width of little-endian floating-point entries.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Precision {
    /// Four bytes.
    F32,
    /// Eight bytes.
    F64,
}

#[derive(Clone)]
enum Entries<'a> {
    Numbers(Cow<'a, [f64]>),
    Bytes(Arc<dyn AsRef<[u8]> + Send + Sync>, Precision),
}

/// A square matrix whose entry (i, j) is the dissimilarity from object i to object j.
///
/// It need be neither symmetric nor metric. [`survey`](Self::survey) checks its entries.
#[derive(Clone)]
pub struct StoredMatrix<'a> {
    entries: Entries<'a>,
    layout: Layout,
    side: usize,
    subset: Option<Vec<usize>>,
    /// Set once every entry has been seen to be finite, as a large file is slow to scan again.
    is_finite: OnceLock<()>,
}

/// How a usable matrix departs from a metric.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Survey {
    /// The largest entry.
    pub largest: f64,
    /// The largest difference between an entry and its mirror image.
    pub asymmetry: f64,
    /// The largest entry on the diagonal.
    pub diagonal: f64,
    /// The share of a fixed sample of triples that break the triangle inequality.
    pub broken_triangles: f64,
}

impl<'a> StoredMatrix<'a> {
    /// Wraps owned or borrowed entries.
    ///
    /// # Errors
    /// If their number does not fit `objects` and the layout.
    pub fn new(
        entries: impl Into<Cow<'a, [f64]>>,
        objects: usize,
        layout: Layout,
    ) -> Result<Self, Error> {
        let entries = entries.into();
        Self::checked(entries.len(), Entries::Numbers(entries), objects, layout)
    }

    /// Reads entries in place from little-endian bytes, such as a mapped file's.
    ///
    /// # Errors
    /// If their number does not fit `objects` and the layout.
    pub fn from_bytes(
        bytes: Arc<dyn AsRef<[u8]> + Send + Sync>,
        precision: Precision,
        objects: usize,
        layout: Layout,
    ) -> Result<Self, Error> {
        let width = if precision == Precision::F32 { 4 } else { 8 };
        let count = (*bytes).as_ref().len() / width;
        Self::checked(count, Entries::Bytes(bytes, precision), objects, layout)
    }

    fn checked(
        count: usize,
        entries: Entries<'a>,
        side: usize,
        layout: Layout,
    ) -> Result<Self, Error> {
        let square = side.checked_mul(side);
        let needed =
            if layout == Layout::Condensed { square.map(|all| (all - side) / 2) } else { square };
        if needed != Some(count) {
            return Err(Error::NotSquare { entries: count, objects: side });
        }
        Ok(Self { entries, layout, side, subset: None, is_finite: OnceLock::new() })
    }

    /// Keeps only the given objects, as rows and as columns, without copying entries.
    ///
    /// # Errors
    /// If an index is past the end.
    pub fn keep(self, objects: &[usize]) -> Result<Self, Error> {
        Error::check_objects(objects, self.objects())?;
        let subset = objects.iter().map(|&object| self.stored_index(object)).collect();
        Ok(Self { subset: Some(subset), ..self })
    }

    /// The number of objects.
    pub fn objects(&self) -> usize {
        self.subset.as_ref().map_or(self.side, Vec::len)
    }

    #[inline]
    fn stored_index(&self, object: usize) -> usize {
        self.subset.as_ref().map_or(object, |subset| subset[object])
    }

    /// The dissimilarity from one object to another. Like indexing, it panics past the end.
    #[inline]
    pub fn get(&self, from: usize, to: usize) -> f64 {
        let (from, to) = (self.stored_index(from), self.stored_index(to));
        assert!(from < self.side && to < self.side, "object index out of range");
        let place = match self.layout {
            Layout::Rows => from * self.side + to,
            Layout::Columns => to * self.side + from,
            Layout::Condensed if from == to => return 0.0,
            Layout::Condensed => {
                let (low, high) = (from.min(to), from.max(to));
                low * self.side - low * (low + 1) / 2 + high - low - 1
            }
        };
        match &self.entries {
            Entries::Numbers(numbers) => numbers[place],
            Entries::Bytes(bytes, Precision::F32) => {
                f32::from_le_bytes((**bytes).as_ref().as_chunks().0[place]).into()
            }
            Entries::Bytes(bytes, Precision::F64) => {
                f64::from_le_bytes((**bytes).as_ref().as_chunks().0[place])
            }
        }
    }

    /// Writes one object's dissimilarities to others. Where rows lie whole, its own is found once.
    pub(crate) fn gather(&self, from: usize, to: &[usize], out: &mut [f64]) {
        let slots = out.iter_mut().zip(to);
        match (&self.entries, self.layout) {
            (Entries::Numbers(numbers), Layout::Rows) => {
                let row = &numbers[self.stored_index(from) * self.side..][..self.side];
                slots.for_each(|(entry, &to)| *entry = row[self.stored_index(to)]);
            }
            (Entries::Bytes(bytes, Precision::F64), Layout::Rows) => {
                let row = &(**bytes).as_ref().as_chunks().0[self.stored_index(from) * self.side..]
                    [..self.side];
                slots.for_each(|(entry, &to)| {
                    *entry = f64::from_le_bytes(row[self.stored_index(to)])
                });
            }
            _ => slots.for_each(|(entry, &to)| *entry = self.get(from, to)),
        }
    }

    /// Checks that the entries can be dissimilarities, and measures how far from metric they are.
    ///
    /// # Errors
    /// If an entry is negative or not finite, or the matrix looks like similarities.
    pub fn survey(&self) -> Result<Survey, Error> {
        let objects = self.objects();
        let rows: Vec<_> = (0..objects).into_par_iter().map(|row| self.survey_row(row)).collect();
        let (mut largest, mut diagonal, mut self_distant) = (0.0_f64, 0.0_f64, 0);
        for (row, surveyed) in rows.into_iter().enumerate() {
            let (row_largest, mean) = surveyed?;
            largest = largest.max(row_largest);
            diagonal = diagonal.max(self.get(row, row));
            self_distant += usize::from(self.get(row, row) > mean);
        }
        _ = self.is_finite.set(());
        if 2 * self_distant > objects {
            return Err(Error::Similarities { rows: self_distant, objects });
        }
        let broken_triangles = self.broken_triangles(largest * 1e-6);
        Ok(Survey { largest, asymmetry: self.asymmetry(), diagonal, broken_triangles })
    }

    /// Checks that every entry is a number. After a [`survey`](Self::survey) it costs nothing.
    ///
    /// # Errors
    /// If an entry is NaN or infinite.
    pub fn check_finite(&self) -> Result<(), Error> {
        if self.is_finite.get().is_some() {
            return Ok(());
        }
        let first_fault = |row: usize| {
            let column = (0..self.objects()).find(|&column| !self.get(row, column).is_finite())?;
            Some(Error::NotFinite { row, column, value: self.get(row, column) })
        };
        if let Some(fault) = (0..self.objects()).into_par_iter().find_map_first(first_fault) {
            return Err(fault);
        }
        _ = self.is_finite.set(());
        Ok(())
    }

    /// A row's largest entry and its mean.
    fn survey_row(&self, row: usize) -> Result<(f64, f64), Error> {
        let (mut largest, mut sum) = (0.0_f64, 0.0);
        for column in 0..self.objects() {
            let value = self.get(row, column);
            if !value.is_finite() {
                return Err(Error::NotFinite { row, column, value });
            }
            if value < 0.0 {
                return Err(Error::Negative { row, column, value });
            }
            largest = largest.max(value);
            sum += value;
        }
        Ok((largest, sum / self.objects() as f64))
    }

    fn asymmetry(&self) -> f64 {
        let objects = self.objects();
        let band = |top: usize| {
            let mut worst = 0.0_f64;
            for left in (0..=top).step_by(TILE) {
                for row in top..objects.min(top + TILE) {
                    for column in left..row.min(left + TILE) {
                        worst = worst.max((self.get(row, column) - self.get(column, row)).abs());
                    }
                }
            }
            worst
        };
        (0..objects).into_par_iter().step_by(TILE).map(band).reduce(|| 0.0, f64::max)
    }

    fn broken_triangles(&self, rounding: f64) -> f64 {
        if self.objects() < 3 {
            return 0.0;
        }
        let mut random = Seed::new(0).named("triangles").stream();
        let broken = (0..TRIANGLES).filter(|_| {
            let [a, b, c] = [(); 3].map(|()| random.random_range(0..self.objects()));
            self.get(a, c) > self.get(a, b) + self.get(b, c) + rounding
        });
        broken.count() as f64 / TRIANGLES as f64
    }
}

impl std::fmt::Debug for StoredMatrix<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "StoredMatrix({} objects, {:?})", self.objects(), self.layout)
    }
}
