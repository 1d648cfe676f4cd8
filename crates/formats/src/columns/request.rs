//! Which of a file's columns are wanted, and as what.

use std::sync::Arc;

use super::layout::{Kind, Layout};
use crate::error::Place;
use crate::memory::Budget;

/// How a column is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reading {
    Skip,
    /// Into the matrix.
    Number,
    /// Into the matrix, and as text too.
    SpelledNumber,
    /// As text, with a place kept in the matrix for its code.
    Category,
    /// As text alone.
    Text,
}

impl Reading {
    pub(crate) fn in_matrix(self) -> bool {
        matches!(self, Self::Number | Self::SpelledNumber | Self::Category)
    }

    #[inline]
    pub(crate) fn has_text(self) -> bool {
        matches!(self, Self::SpelledNumber | Self::Category | Self::Text)
    }

    /// This reading, with the cells' text kept too.
    pub(crate) fn with_text(self) -> Self {
        match self {
            Self::Skip | Self::Text => Self::Text,
            Self::Number | Self::SpelledNumber => Self::SpelledNumber,
            Self::Category => Self::Category,
        }
    }
}

/// A reading for each of a file's columns. A reader never decodes one that is skipped.
#[derive(Debug)]
pub(crate) struct Request {
    pub(crate) layout: Arc<Layout>,
    pub(crate) readings: Vec<Reading>,
    /// The file's columns that are in the matrix, and those that are kept as text.
    pub(crate) matrix_fields: Vec<usize>,
    pub(crate) text_fields: Vec<usize>,
    /// If the matrix is stored sparse, each of the file's columns' place in it.
    pub(crate) sparse_slots: Option<Vec<usize>>,
    /// Whether true and false are 1 and 0 in a column of numbers, as for a model fitted in Python.
    pub(crate) takes_booleans: bool,
    /// Whether such a column also takes bounds, money and infinities.
    pub(crate) takes_amounts: bool,
    file: String,
    max_memory: u64,
}

impl Request {
    pub(crate) fn new(
        file: &str,
        layout: Arc<Layout>,
        readings: &[Reading],
        max_memory: u64,
    ) -> Self {
        let fields = |test: fn(Reading) -> bool| {
            (0..readings.len()).filter(|&f| test(readings[f])).collect()
        };
        let is_sparse = layout.is_sparse
            && !layout.gaps.include_zero()
            && readings.iter().zip(&layout.fields).all(|(&reading, field)| match reading {
                Reading::Category => false,
                // What is left out of any other kind of column need not be zero.
                _ => !reading.in_matrix() || matches!(field.kind, Kind::Numeric | Kind::Whole),
            });
        let next_slot = |count: &mut usize, reading: &Reading| {
            Some(std::mem::replace(count, *count + usize::from(reading.in_matrix())))
        };
        Self {
            sparse_slots: is_sparse.then(|| readings.iter().scan(0, next_slot).collect()),
            layout,
            readings: readings.to_vec(),
            matrix_fields: fields(Reading::in_matrix),
            text_fields: fields(Reading::has_text),
            takes_booleans: false,
            takes_amounts: false,
            file: file.to_owned(),
            max_memory,
        }
    }

    /// The same, for the new rows of a fitted model.
    pub(crate) fn for_model(self, takes_amounts: bool) -> Self {
        Self {
            takes_booleans: true,
            takes_amounts: takes_amounts && self.sparse_slots.is_none(),
            ..self
        }
    }

    pub(crate) fn place(&self) -> Place {
        Place::file(&self.file)
    }

    pub(crate) fn budget(&self) -> Budget<'_> {
        Budget { file: &self.file, limit: self.max_memory }
    }
}
