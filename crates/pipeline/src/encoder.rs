//! The first stage: a table and its training rows in, numbers out. It alone knows of gaps,
//! categories and scaling.

use std::cell::OnceCell;
use std::rc::Rc;

use steelyard_data::{Column, CowMatrix, Encoder, Matrix, MatrixView, Scale, SparseMatrix, Table};
use steelyard_model::parts::{Features, Layout, gives_sparse, measures_sparse};

use crate::settings::Context;
use crate::{Error, cached};

/// The form in which a model wants a table's columns.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Encoding {
    /// Gaps filled and categories as indicators, for a model that scaling cannot change.
    Unscaled(Gaps),
    /// The same, scaled as the settings say.
    Scaled(Gaps),
    /// The same, scaled as the distance needs.
    ForDistances,
    /// The same, but by ranks where that would be by z-scores, unless the table is mostly zeros.
    Ranked,
    /// Numbers and gaps as they are, and categories as codes.
    Codes,
}

/// Whether a filled gap leaves a trace.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Gaps {
    Filled,
    /// A column that has gaps also gets an indicator of them.
    Marked,
}

const ENCODINGS: [Encoding; 7] = [
    Encoding::Unscaled(Gaps::Filled),
    Encoding::Unscaled(Gaps::Marked),
    Encoding::Scaled(Gaps::Filled),
    Encoding::Scaled(Gaps::Marked),
    Encoding::ForDistances,
    Encoding::Ranked,
    Encoding::Codes,
];

type PerEncoding<T> = [OnceCell<Result<T, Error>>; ENCODINGS.len()];

impl Encoding {
    /// The number of columns that it gives, at most.
    pub(crate) fn width(self, table: &Table<'_>) -> usize {
        let widths = table.columns().iter().map(Column::encoded_width);
        match self {
            Self::Codes => table.columns().len(),
            Self::Unscaled(Gaps::Marked) | Self::Scaled(Gaps::Marked) => {
                widths.sum::<usize>() + table.missing().min(table.columns().len())
            }
            _ => widths.sum(),
        }
    }

    /// Whether it gives a table's cells as they are, so that nothing is learned or copied.
    pub(crate) fn changes_nothing(self, table: &Table<'_>, context: &Context<'_>) -> bool {
        match self {
            Self::Codes => table.columns().iter().all(|column| column.levels().is_none()),
            _ => table.is_plain() && self.scale(context) == Scale::None,
        }
    }

    /// The place of its cache. Encodings that give the same numbers share one.
    pub(crate) fn slot(self, table: &Table<'_>, context: &Context<'_>) -> usize {
        let is_complete = table.missing() == 0;
        let plainly_scaled = Self::Scaled(Gaps::Filled);
        let scales_plainly = self.scale(context) == plainly_scaled.scale(context);
        let same = match self {
            Self::Unscaled(_) if is_complete => Self::Unscaled(Gaps::Filled),
            Self::Scaled(_) if is_complete => plainly_scaled,
            Self::ForDistances if scales_plainly => plainly_scaled,
            other => other,
        };
        ENCODINGS.iter().position(|&known| known == same).unwrap_or(0)
    }

    fn scale(self, context: &Context<'_>) -> Scale {
        let settings = &context.settings;
        match self {
            Self::Unscaled(_) | Self::Codes => Scale::None,
            Self::Scaled(_) => settings.scale,
            Self::ForDistances | Self::Ranked => settings.distance.scale(settings.scale),
        }
    }
}

/// Whether these rows are like counts of words, whose quantiles are nearly all zero.
fn is_mostly_zeros(table: &Table<'_>, rows: &[usize]) -> bool {
    table.columns().len() >= 100 && density(table, rows) <= 0.1
}

/// Whether a linear fit on these rows of a dense table is quicker on their entries alone.
fn pays_to_skip_zeros(table: &Table<'_>, rows: &[usize]) -> bool {
    let is_numeric = || table.columns().iter().all(|column| column.levels().is_none());
    table.sparse_cells().is_none()
        && rows.len().min(table.columns().len()) >= 1000
        && is_numeric()
        && density(table, rows) <= 0.3
}

/// The share of these rows' cells that are not zero.
fn density(table: &Table<'_>, rows: &[usize]) -> f64 {
    let filled = |&row: &usize| match table.sparse_cells() {
        Some(cells) => cells.row(row).count(),
        None => table.cells().row(row).iter().filter(|&&cell| cell != 0.0).count(),
    };
    rows.iter().map(filled).sum::<usize>() as f64 / (rows.len() * table.columns().len()) as f64
}

/// A table, encoded with statistics of the training rows. Each encoding is made at first need.
pub(crate) struct EncodedTable<'a> {
    context: &'a Context<'a>,
    real: &'a Table<'a>,
    training: &'a [usize],
    /// The table with synthetic rows appended, if there are any.
    extended: Option<Table<'static>>,
    /// Synthetic rows take no part in fitting these, so an extended table shares them.
    encoders: Rc<PerEncoding<Encoder>>,
    /// `None` where the encoder gave the cells back unchanged.
    matrices: PerEncoding<Option<Matrix>>,
    sparse_matrices: PerEncoding<SparseMatrix>,
    skips_zeros: OnceCell<bool>,
}

impl<'a> EncodedTable<'a> {
    /// The problem's table, unless it is a matrix.
    pub(crate) fn of(context: &'a Context<'a>, training: &'a [usize]) -> Option<Self> {
        Some(Self::new(context, context.problem.features()?, training))
    }

    fn new(context: &'a Context<'a>, real: &'a Table<'a>, training: &'a [usize]) -> Self {
        Self {
            context,
            real,
            training,
            extended: None,
            encoders: Rc::default(),
            matrices: Default::default(),
            sparse_matrices: Default::default(),
            skips_zeros: OnceCell::new(),
        }
    }

    /// The same encodings, of the table followed by `synthetic` rows.
    pub(crate) fn extended_by(&self, synthetic: &Table<'_>) -> Result<Self, Error> {
        Ok(Self {
            extended: Some(self.real.followed_by(synthetic)?),
            encoders: self.encoders.clone(),
            ..Self::new(self.context, self.real, self.training)
        })
    }

    fn slot(&self, encoding: Encoding) -> usize {
        encoding.slot(self.real, self.context)
    }

    pub(crate) fn encoder(&self, encoding: Encoding) -> Result<&Encoder, Error> {
        cached(&self.encoders[self.slot(encoding)], || {
            let (table, rows) = (self.real, self.training);
            let (weights, scale) = (self.context.problem.weights, encoding.scale(self.context));
            let filling = || Encoder::fit_weighted(table, rows, weights, scale);
            let min_rows = self.context.settings.min_rows();
            let encoder = match encoding {
                Encoding::Codes => Encoder::fit_codes(table, rows)?,
                Encoding::Unscaled(Gaps::Marked) | Encoding::Scaled(Gaps::Marked) => {
                    filling()?.marking_gaps(table, rows)?
                }
                Encoding::Ranked if scale == Scale::ZScore && !is_mostly_zeros(table, rows) => {
                    filling()?.ranking(table, rows, min_rows)?
                }
                _ => filling()?,
            };
            Ok(encoder.pooling_rare_levels(table, rows, min_rows)?)
        })
    }

    /// Every row, real and synthetic. It is sparse if `layout` allows and most cells are zeros.
    pub(crate) fn features(
        &self,
        encoding: Encoding,
        layout: Layout,
    ) -> Result<Features<'_>, Error> {
        let table: &Table<'_> = self.extended.as_ref().unwrap_or(self.real);
        if layout == Layout::Dense {
            return self.matrix(encoding).map(Features::Dense);
        }
        if matches!(encoding, Encoding::Scaled(_) | Encoding::Unscaled(_))
            && *self.skips_zeros.get_or_init(|| pays_to_skip_zeros(self.real, self.training))
        {
            let encode = || {
                let sparse = Table::sparse(table.columns().to_vec(), table.cells().into())?;
                Ok(self.encoder(encoding)?.encode_sparse(&sparse)?)
            };
            return cached(&self.sparse_matrices[self.slot(encoding)], encode)
                .map(Features::Sparse);
        }
        if encoding.changes_nothing(table, self.context) {
            let as_dense = || Features::Dense(table.cells());
            return Ok(table.sparse_cells().map_or_else(as_dense, Features::Sparse));
        }
        let encoder = self.encoder(encoding)?;
        if !gives_sparse(encoder, table) {
            return self.matrix(encoding).map(Features::Dense);
        }
        let encode = || Ok(encoder.encode_sparse(table)?);
        cached(&self.sparse_matrices[self.slot(encoding)], encode).map(Features::Sparse)
    }

    /// The rows between which distances are measured.
    pub(crate) fn for_distances(&self) -> Result<Features<'_>, Error> {
        self.measured(Encoding::ForDistances)
    }

    /// The same, in another encoding.
    pub(crate) fn measured(&self, encoding: Encoding) -> Result<Features<'_>, Error> {
        let has_levels = self.real.columns().iter().any(|column| column.levels().is_some());
        let width =
            if has_levels { self.encoder(encoding)?.width() } else { self.real.columns().len() };
        let is_sparse = measures_sparse(self.real, width);
        self.features(encoding, if is_sparse { Layout::Any } else { Layout::Dense })
    }

    /// Every row, real and synthetic, with every cell written out.
    pub(crate) fn matrix(&self, encoding: Encoding) -> Result<MatrixView<'_>, Error> {
        let table: &Table<'_> = self.extended.as_ref().unwrap_or(self.real);
        if encoding.changes_nothing(table, self.context) {
            return Ok(table.cells());
        }
        let encoded = cached(&self.matrices[self.slot(encoding)], || {
            Ok(match self.encoder(encoding)?.encode(table)? {
                CowMatrix::Borrowed(_) => None,
                CowMatrix::Owned(matrix) => Some(matrix),
            })
        })?;
        Ok(encoded.as_ref().map_or(table.cells(), Matrix::view))
    }
}
