use std::borrow::Cow;
use std::ops::Range;

use crate::bins::{Code, numeric_bins};
use crate::difference::MOST_COLUMNS;
use crate::error::{check_length, check_rows};
use crate::sums::Sums;
use crate::{Binned, Error, PARALLEL_ROWS};

/// The rows that trees learn from, with their classes and weights.
///
/// A row of weight 2 counts in the loss as two copies do, and a row of weight 0 is left out.
/// The least size of a leaf counts rows and not weights, so one heavy row cannot fill a leaf.
#[derive(Debug, Clone)]
pub struct Training<'a> {
    /// The rows of positive weight alone. Within a fit, a row is a place in this.
    pub(crate) binned: Cow<'a, Binned>,
    pub(crate) classes: Vec<usize>,
    pub(crate) weights: Vec<f64>,
    /// The total weight of each class.
    pub(crate) class_weights: Vec<f64>,
    /// The part that each row is in. Level statistics leave out a row's own, and sizing holds out the last.
    pub(crate) parts: Vec<u8>,
    /// Nothing is learned of a level of fewer rows than this.
    pub(crate) min_rows: usize,
    /// For each column, whether the score may only rise with it (1) or only fall (−1); empty if neither.
    pub(crate) monotone: Vec<i8>,
    /// Whether each of the rows that were given has any weight.
    is_kept: Vec<bool>,
}

/// The number of parts.
pub(crate) const PARTS: usize = 5;

impl<'a> Training<'a> {
    /// Takes ascending `rows` of `binned`, and the class code and weight of each listed row.
    ///
    /// With two classes, class 1 is the positive. With more, a class may have no rows: it then
    /// gets a probability near zero.
    ///
    /// # Errors
    /// If the lengths differ; a row, class or weight is out of range; the rows do not ascend; or
    /// fewer than two classes have rows.
    pub fn new(
        binned: &'a Binned,
        rows: &[usize],
        classes: &[usize],
        class_count: usize,
        weights: Option<&[f64]>,
    ) -> Result<Self, Error> {
        let weights = weights.map_or_else(|| vec![1.0; rows.len()], <[f64]>::to_vec);
        check_length("classes, one for each row", rows.len(), classes.len())?;
        check_length("weights, one for each row", rows.len(), weights.len())?;
        check_rows(rows, binned.rows)?;
        if let Some(pair) = rows.windows(2).find(|pair| pair[0] >= pair[1]) {
            return Err(Error::RowOrder(pair[1]));
        }
        if rows.len() > 1 << 30 {
            let value = rows.len() as f64;
            return Err(Error::Range { name: "the number of rows", range: "at most 2^30", value });
        }
        if class_count > 65_536 {
            let value = class_count as f64;
            return Err(Error::Range {
                name: "the number of classes",
                range: "at most 65536",
                value,
            });
        }

        let mut class_weights = vec![0.0; class_count];
        for ((&row, &class), &weight) in rows.iter().zip(classes).zip(&weights) {
            if weight != 0.0 && !(1e-100..=1e100).contains(&weight) {
                return Err(Error::Weight { row, weight });
            }
            let unknown = Error::NoSuchClass { class, classes: class_count };
            *class_weights.get_mut(class).ok_or(unknown)? += weight;
        }
        if class_weights.iter().filter(|&&weight| weight > 0.0).count() < 2 {
            return Err(Error::OneClass);
        }

        let rows = without_zero_weight(rows, &weights);
        let is_whole = rows.len() == binned.rows;
        let mut dealt = vec![0; class_count];
        let deal = |&class: &usize| {
            dealt[class] += 1;
            ((dealt[class] - 1) % PARTS) as u8
        };
        let parts = without_zero_weight(classes, &weights).iter().map(deal).collect();
        Ok(Self {
            binned: if is_whole { Cow::Borrowed(binned) } else { Cow::Owned(binned.select(&rows)) },
            classes: without_zero_weight(classes, &weights),
            weights: without_zero_weight(&weights, &weights),
            class_weights,
            parts,
            min_rows: 5,
            monotone: Vec::new(),
            is_kept: weights.iter().map(|&weight| weight > 0.0).collect(),
        })
    }

    /// Puts each row in a part from 0 to 4, so that related rows are held out together. The last part is
    /// the one on which trees are counted. By default each class is dealt evenly.
    ///
    /// # Errors
    /// If there is not one part for each row, or one is out of range.
    pub fn with_parts(mut self, parts: &[u8]) -> Result<Self, Error> {
        check_length("parts, one for each row", self.is_kept.len(), parts.len())?;
        if let Some(&part) = parts.iter().find(|&&part| usize::from(part) >= PARTS) {
            return Err(Error::Range { name: "a part", range: "from 0 to 4", value: part.into() });
        }
        self.parts = parts
            .iter()
            .zip(&self.is_kept)
            .filter(|(_, is_kept)| **is_kept)
            .map(|(&part, _)| part)
            .collect();
        Ok(self)
    }

    /// Keeps no statistic of a level that has fewer rows than this; by default 5.
    #[must_use]
    pub fn with_min_rows(self, min_rows: usize) -> Self {
        Self { min_rows, ..self }
    }

    /// For each column, 1 if the log-odds of class 1 may only rise with it, −1 if they may only fall, and
    /// else 0. Only [`Boost`](crate::Boost) heeds it.
    ///
    /// # Errors
    /// If there is not one for each column, or there are over two classes.
    pub fn with_monotone(self, directions: &[i8]) -> Result<Self, Error> {
        check_length(
            "directions, one for each column",
            self.binned.bins.cell_columns,
            directions.len(),
        )?;
        if self.class_count() > 2 {
            return Err(Error::ManyClasses(self.class_count()));
        }
        Ok(Self { monotone: directions.to_vec(), ..self })
    }

    pub(crate) fn with_dense_codes(&self) -> Cow<'_, Self> {
        match self.binned.sparse() {
            None => Cow::Borrowed(self),
            Some(_) => Cow::Owned(Self {
                binned: Cow::Owned(self.binned.with_columns(&[], 0)),
                ..self.clone()
            }),
        }
    }

    pub(crate) fn rows(&self) -> usize {
        self.classes.len()
    }

    /// How many of `rows` are not of the commonest class among them.
    pub(crate) fn minority(&self, rows: impl Iterator<Item = usize>) -> usize {
        let mut counts = vec![0; self.class_count()];
        rows.for_each(|row| counts[self.classes[row]] += 1);
        counts.iter().sum::<usize>() - counts.iter().max().unwrap_or(&0)
    }

    pub(crate) fn class_count(&self) -> usize {
        self.class_weights.len()
    }
}

fn without_zero_weight<T: Copy>(items: &[T], weights: &[f64]) -> Vec<T> {
    items.iter().zip(weights).filter(|(_, weight)| **weight > 0.0).map(|(&item, _)| item).collect()
}

/// About the most bytes that binning and growing hold at once, with so many `histograms`.
pub(crate) fn peak_bytes(rows: usize, columns: usize, histograms: usize) -> f64 {
    /// A row's class, weight, score, sums and places in lists.
    const ROW_VECTOR_BYTES: f64 = 72.0;

    // Each column may give a difference.
    let columns = columns as f64 * if columns <= MOST_COLUMNS { 2.0 } else { 1.0 };
    // The codes are held for all rows, and for the training rows.
    let per_row = 2.0 * columns * size_of::<Code>() as f64 + ROW_VECTOR_BYTES;
    let per_bin = histograms as f64 * size_of::<Sums>() as f64 + size_of::<f64>() as f64;
    rows as f64 * per_row + columns * (numeric_bins(rows).min(rows) + 2) as f64 * per_bin
}

/// The threads that one fit of so many rows uses.
pub(crate) fn threads_for(rows: usize) -> usize {
    if rows < PARALLEL_ROWS { 1 } else { rayon::current_num_threads() }
}

/// The classes that get a tree in each round: with two, the positive alone.
pub(crate) fn modelled_classes(class_count: usize) -> Range<usize> {
    if class_count == 2 { 1..2 } else { 0..class_count }
}
