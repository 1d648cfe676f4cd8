//! The size of what a model is fitted on, and the units in which it states its memory and time.

/// Multiplications a second in a matrix product, and cells a second in a plain pass.
pub(crate) const PRODUCT_RATE: f64 = 2e10;
pub(crate) const PASS_RATE: f64 = 8e8;

/// The size of a matrix, in floats so that no product overflows.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Size {
    pub(crate) rows: f64,
    /// Those of the rows that a model is fitted on, at most.
    pub(crate) fitted: f64,
    pub(crate) columns: f64,
    /// Those of the columns that are one category's indicators, in sparse rows.
    pub(crate) exclusive: f64,
    /// The entries of a row, if it is sparse.
    pub(crate) entries: Option<f64>,
    /// The columns of the table, if models read them as they are and they are dense.
    pub(crate) dense_features: Option<f64>,
    /// Whether some rows are left out of the fit, and scored.
    pub(crate) is_tested: bool,
}

impl Size {
    /// The cells that a row stores.
    pub(crate) fn cells_per_row(self) -> f64 {
        self.entries.unwrap_or(self.columns)
    }

    /// The memory of a row, in numbers. A sparse entry has an index too.
    pub(crate) fn numbers_per_row(self) -> f64 {
        self.entries.map_or(self.columns, |entries| 1.5 * entries + 1.0)
    }

    /// The side of the smaller of the two systems that a linear model could solve.
    pub(crate) fn side(self) -> f64 {
        self.fitted.min(self.columns)
    }

    /// Dense rows of this many columns.
    pub(crate) fn with_columns(self, columns: f64) -> Self {
        Self { columns, exclusive: 0.0, entries: None, ..self }
    }
}

/// The numbers that a model holds beside the matrix that it is given.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Memory {
    /// While it is fitted, or scores rows.
    pub(crate) working: f64,
    /// For as long as the fitted model is kept.
    pub(crate) lasting: f64,
    /// Whether it has a dissimilarity space make its Gram matrix.
    pub(crate) asks_for_gram: bool,
}

impl Memory {
    pub(crate) fn working(working: f64) -> Self {
        Self { working, lasting: 0.0, asks_for_gram: false }
    }

    pub(crate) fn and_lasting(self, lasting: f64) -> Self {
        Self { lasting, ..self }
    }
}

/// The numbers that a search for neighbours holds for each row: an index by column, a k-d tree, or
/// a copy in single precision.
pub(crate) fn numbers_to_search(size: Size) -> f64 {
    match size.entries {
        Some(_) => size.numbers_per_row(),
        None if size.columns <= 10.0 => 1.5 * size.columns + 4.0,
        None => 0.5 * size.columns + 4.0,
    }
}

/// Forming and solving the smaller of a matrix's two normal systems.
pub(crate) fn seconds_to_solve(size: Size) -> f64 {
    let cells = size.fitted * size.columns;
    (cells * size.side() + 2.0 * size.side().powi(3)) / PRODUCT_RATE + cells / PASS_RATE
}
