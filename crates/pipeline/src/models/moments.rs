//! The moments of two classes, computed once for all arms, and often by subtraction.

use std::cell::OnceCell;

use steelyard_data::{MatrixView, Table};
use steelyard_linalg::{Moments, WeightedRows};

use crate::settings::Context;
use crate::{Error, Space, Split, cached};

/// Each class's moments over all the rows, by class code.
pub(crate) struct WholeMoments {
    rows: usize,
    classes: Vec<Moments>,
}

impl WholeMoments {
    /// `None` unless every split sees the same numbers: imputed values and seen categories differ
    /// from split to split.
    pub(crate) fn of(context: &Context<'_>) -> Result<Option<Self>, Error> {
        let problem = &context.problem;
        let applies = context.space == Space::Features
            && problem.weights.is_none()
            && problem.labels.class_count() == 2;
        let suits = |table: &&Table<'_>| {
            table.is_plain()
                && table.sparse_cells().is_none()
                && table.rows() > table.columns().len()
        };
        let Some(table) = problem.features().filter(|table| applies && suits(table)) else {
            return Ok(None);
        };
        let rows = problem.usable_rows();
        let classes = problem.by_class(&rows).into_iter().map(|rows| moments(table.cells(), &rows));
        Ok(Some(Self { rows: rows.len(), classes: classes.collect::<Result<_, _>>()? }))
    }
}

/// The moments of a fold's training rows as they are, on the unscaled features.
#[derive(Default)]
pub(crate) struct SharedMoments<'a> {
    /// The whole's moments, and by class code the rows to take out of them.
    shortcut: Option<(&'a WholeMoments, [Vec<usize>; 2])>,
    classes: [OnceCell<Result<Moments, Error>>; 2],
}

impl<'a> SharedMoments<'a> {
    /// Moments that are the whole's less the test part's, where that is right and quicker. It is
    /// wrong if any row is in neither part, as the later rows are in a split by time.
    pub(crate) fn within(
        whole: Option<&'a WholeMoments>,
        split: &Split,
        context: &Context<'_>,
    ) -> Self {
        let (training, test) = (split.training.len(), split.test.len());
        let applies = |whole: &&WholeMoments| training + test == whole.rows && test < training;
        let shortcut =
            whole.filter(applies).map(|whole| (whole, context.problem.by_class(&split.test)));
        Self { shortcut, ..Self::default() }
    }

    /// `rows` are all the training rows of `class`.
    pub(crate) fn of(
        &self,
        class: usize,
        matrix: MatrixView<'_>,
        rows: &[usize],
    ) -> Result<&Moments, Error> {
        cached(&self.classes[class], || {
            if let Some((whole, tested)) = &self.shortcut
                && let Some(rest) = whole.classes[class].without(&moments(matrix, &tested[class])?)
            {
                return Ok(rest);
            }
            moments(matrix, rows)
        })
    }
}

fn moments(matrix: MatrixView<'_>, rows: &[usize]) -> Result<Moments, Error> {
    Ok(Moments::of(WeightedRows::new(matrix, rows, None)?))
}
