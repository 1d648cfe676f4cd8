/// Something in the data that may make a model look better or worse than it is. Rows and columns
/// are counted from 0.
#[derive(Debug, Clone, PartialEq)]
pub enum Finding {
    /// A column names the rows.
    Identifier {
        /// That column.
        column: usize,
    },
    /// The first column holds long, unique numbers in no order, which may be IDs or amounts.
    LongNumbers {
        /// That column.
        column: usize,
    },
    /// Some columns tell the class as no measurement made beforehand would.
    GivesLabelAway {
        /// Those columns.
        columns: Vec<usize>,
    },
    /// A number stands for a missing value.
    GapCode {
        /// The column that holds it.
        column: usize,
        /// The number.
        value: f64,
    },
    /// One number lies far from all others, and may be real or a slip.
    WildValue {
        /// The column that holds it.
        column: usize,
        /// Its row.
        row: usize,
    },
    /// The table is a square matrix of dissimilarities.
    SquareMatrix,
    /// Many rows of one class lie between two others, as SMOTE's do.
    Interpolated {
        /// Whether that is the positive class.
        is_positive: bool,
    },
}

impl Finding {
    /// The columns that it is about.
    pub fn columns(&self) -> &[usize] {
        match self {
            Self::Identifier { column }
            | Self::LongNumbers { column }
            | Self::GapCode { column, .. }
            | Self::WildValue { column, .. } => std::slice::from_ref(column),
            Self::GivesLabelAway { columns } => columns,
            Self::SquareMatrix | Self::Interpolated { .. } => &[],
        }
    }

    /// The same finding in a wider table, where the columns that were checked are at `indices`.
    pub(crate) fn with_columns_at(mut self, indices: &[usize]) -> Self {
        match &mut self {
            Self::Identifier { column }
            | Self::LongNumbers { column }
            | Self::GapCode { column, .. }
            | Self::WildValue { column, .. } => {
                *column = indices[*column];
            }
            Self::GivesLabelAway { columns } => {
                columns.iter_mut().for_each(|column| *column = indices[*column])
            }
            Self::SquareMatrix | Self::Interpolated { .. } => {}
        }
        self
    }
}

/// What is taken as it is, whatever the checks would find.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Trust {
    /// These columns, by name.
    Columns(Vec<String>),
    /// All the columns and all the rows.
    All,
}

impl Default for Trust {
    fn default() -> Self {
        Self::Columns(Vec::new())
    }
}

impl Trust {
    /// Whether the column of this name is trusted.
    pub fn covers(&self, column: &str) -> bool {
        match self {
            Self::Columns(names) => names.iter().any(|name| name == column),
            Self::All => true,
        }
    }
}
