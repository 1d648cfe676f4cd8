//! A few new rows beside many known ones, which are neither copied nor indexed.

use steelyard_data::MatrixView;
use steelyard_linalg::vectorised;

use crate::kernel::{distance, is_surely_beyond};
use crate::search::Search;
use crate::{Dissimilarities, Error, Measure, Points};

/// For more new rows, preparing a search pays.
const MOST_NEW: usize = 8;

/// Known rows and then new ones, with the distances that [`Points`] of both would give.
#[derive(Debug, Clone, Copy)]
pub struct FewNewPoints<'a> {
    known: MatrixView<'a>,
    new: MatrixView<'a>,
    measure: Measure,
}

impl<'a> FewNewPoints<'a> {
    /// `None` if the new rows are not few, or the measure needs every row prepared.
    ///
    /// # Errors
    /// If the widths differ, or a new feature is missing, infinite or above 1e150 in size.
    pub fn new(
        known: MatrixView<'a>,
        new: MatrixView<'a>,
        measure: Measure,
    ) -> Result<Option<Self>, Error> {
        if known.columns() != new.columns() {
            return Err(Error::Length {
                what: "columns",
                expected: known.columns(),
                found: new.columns(),
            });
        }
        if new.rows() > MOST_NEW || measure == Measure::Cosine || measure.needs_abundances() {
            return Ok(None);
        }
        Points::new(new, measure)?;
        Ok(Some(Self { known, new, measure }))
    }

    #[inline(always)]
    fn row(&self, object: usize) -> &'a [f64] {
        match object.checked_sub(self.known.rows()) {
            None => self.known.row(object),
            Some(place) => self.new.row(place),
        }
    }
}

impl Dissimilarities for FewNewPoints<'_> {
    fn objects(&self) -> usize {
        self.known.rows() + self.new.rows()
    }

    fn between(&self, from: usize, to: usize) -> f64 {
        distance(self.measure, self.row(from), self.row(to))
    }

    fn search(&self, search: &mut Search<'_>) {
        search.by_parts(|query, candidates| {
            let row = self.row(query.object);
            vectorised(
                #[inline(always)]
                || {
                    for &candidate in candidates {
                        if !is_surely_beyond(self.measure, row, self.row(candidate), query.bound())
                        {
                            query
                                .offer(candidate, distance(self.measure, row, self.row(candidate)));
                        }
                    }
                },
            );
        });
    }
}
