use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Deref;

use steelyard_data::{Encoder, Seed, Table};
use steelyard_dissimilarity::{
    Dissimilarities, DissimilaritySpace, Points, SparsePoints, TieOrder,
};
use steelyard_model::parts::{Features, Rows, SavedRows, points};
use steelyard_oversample::{Parents, Synthesis};

use super::Rc;
use crate::encoder::{EncodedTable, Encoding};
use crate::problem::class_code;
use crate::settings::Context;
use crate::{Conflict, Error, cached};

/// The problem's objects, followed by any synthetic ones.
pub(crate) struct Objects<'a> {
    pub(crate) context: &'a Context<'a>,
    /// The real rows that everything is learned from, before any resampling.
    pub(crate) training: &'a [usize],
    /// Where each synthetic object comes from, if there are any.
    pub(crate) synthesis: Option<Synthesis>,
    pub(crate) is_positive: Cow<'a, [bool]>,
    /// Each object's class, if there are many.
    pub(crate) codes: Option<Cow<'a, [usize]>>,
    seed: Seed,
    /// The real rows; `None` for a matrix.
    real_table: Option<Rc<EncodedTable<'a>>>,
    /// With the synthetic rows. Resampling alone never needs it.
    extended_table: OnceCell<Result<EncodedTable<'a>, Error>>,
    full_space: OnceCell<Result<DissimilaritySpace, Error>>,
    ties: OnceCell<TieOrder>,
}

/// Dissimilarities that are held elsewhere, or are measured between rows when asked for.
pub(crate) enum Source<'s> {
    Held(&'s dyn Dissimilarities),
    Measured(Points<'s>),
    MeasuredSparse(SparsePoints<'s>),
}

impl<'s> Deref for Source<'s> {
    type Target = dyn Dissimilarities + 's;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Held(source) => *source,
            Self::Measured(points) => points,
            Self::MeasuredSparse(points) => points,
        }
    }
}

impl<'a> Objects<'a> {
    pub(super) fn new(
        context: &'a Context<'a>,
        training: &'a [usize],
        real_table: Option<Rc<EncodedTable<'a>>>,
        seed: Seed,
    ) -> Self {
        Self {
            context,
            training,
            synthesis: None,
            is_positive: context.problem.labels.is_positive().into(),
            codes: context.problem.labels.codes().map(Cow::from),
            seed,
            real_table,
            extended_table: OnceCell::new(),
            full_space: OnceCell::new(),
            ties: OnceCell::new(),
        }
    }

    /// The real objects, followed by these synthetic ones, each of the class of its parents.
    pub(crate) fn extended_by(&self, synthesis: Synthesis) -> Self {
        let origins =
            || (0..self.real()).chain(synthesis.parents.iter().map(|parents| parents.base));
        let is_positive: Vec<bool> = origins().map(|row| self.is_positive[row]).collect();
        let codes = self.codes.as_ref().map(|codes| origins().map(|row| codes[row]).collect());
        Self {
            synthesis: (!synthesis.parents.is_empty()).then_some(synthesis),
            is_positive: is_positive.into(),
            codes,
            ..Self::new(self.context, self.training, self.real_table.clone(), self.seed)
        }
    }

    pub(crate) fn count(&self) -> usize {
        self.is_positive.len()
    }

    pub(crate) fn class_of(&self, object: usize) -> usize {
        self.codes
            .as_ref()
            .map_or_else(|| class_code(self.is_positive[object]), |codes| codes[object])
    }

    /// The number of objects that are not synthetic.
    pub(crate) fn real(&self) -> usize {
        self.context.problem.rows()
    }

    pub(crate) fn parents_of(&self, object: usize) -> Option<Parents> {
        self.synthesis.as_ref()?.parents.get(object.checked_sub(self.real())?).copied()
    }

    /// An object's own weight. A synthetic one has that of the row that it grew from.
    pub(crate) fn weight(&self, object: usize) -> f64 {
        self.context.problem.weight(self.origin(object))
    }

    /// The real object that an object is, or grew from.
    pub(crate) fn origin(&self, object: usize) -> usize {
        self.parents_of(object).map_or(object, |parents| parents.base)
    }

    pub(crate) fn encoder(&self, encoding: Encoding) -> Result<&Encoder, Error> {
        self.table()?.encoder(encoding)
    }

    /// The training rows that are not of the commonest class.
    pub(super) fn rare_rows(&self) -> Vec<usize> {
        let mut classes = self.context.problem.rows_of_classes(self.training);
        classes.sort_by_key(Vec::len);
        classes.pop();
        classes.concat()
    }

    pub(super) fn table(&self) -> Result<&EncodedTable<'a>, Error> {
        let (Some(encoded), Some(real)) = (&self.real_table, self.context.problem.features())
        else {
            return Err(Conflict::MatrixHasNoFeatures.into());
        };
        match &self.synthesis {
            Some(synthesis) => cached(&self.extended_table, || {
                encoded.extended_by(&synthetic_rows(synthesis, real)?)
            }),
            None => Ok(encoded),
        }
    }

    /// The dissimilarities that were given, or else the distances between the scaled rows.
    pub(crate) fn source(&self) -> Result<Source<'_>, Error> {
        if let Some(matrix) = self.context.problem.dissimilarities() {
            return Ok(Source::Held(matrix));
        }
        source_of(self.table()?.for_distances()?, self.context.settings.distance)
    }

    /// Every object's dissimilarities to all the training rows.
    pub(super) fn full_space(&self) -> Result<&DissimilaritySpace, Error> {
        cached(&self.full_space, || {
            let synthetic = self.real()..self.count();
            let trained_on: Vec<usize> = self.training.iter().copied().chain(synthetic).collect();
            Ok(DissimilaritySpace::new(&*self.source()?, self.training, &trained_on)?)
        })
    }

    pub(crate) fn ties(&self) -> &TieOrder {
        self.ties.get_or_init(|| TieOrder::shuffled(self.count(), self.seed))
    }

    /// Some objects' scaled rows, from which a saved model measures distances.
    pub(super) fn save_rows(&self, objects: &[usize]) -> Result<SavedRows, Error> {
        let rows = Rows::selected(self.table()?.for_distances()?, objects);
        Ok(SavedRows { measure: self.context.settings.distance, rows })
    }
}

pub(super) fn source_of(
    features: Features<'_>,
    measure: steelyard_dissimilarity::Measure,
) -> Result<Source<'_>, Error> {
    Ok(match features {
        Features::Dense(rows) => Source::Measured(points(rows.into(), measure)?),
        Features::Sparse(rows) => Source::MeasuredSparse(SparsePoints::new(rows, measure)?),
    })
}

/// The synthetic rows, stored as the `real` ones are.
fn synthetic_rows(synthesis: &Synthesis, real: &Table<'_>) -> Result<Table<'static>, Error> {
    let columns = real.columns().to_vec();
    Ok(match real.sparse_cells() {
        Some(cells) => Table::sparse(columns, synthesis.sparse_cells(cells)?)?,
        None => Table::new(columns, synthesis.cells(real)?)?,
    })
}
