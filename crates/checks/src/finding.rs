/// Something in the data that may make a model look better or worse than it is. Rows and columns
/// are counted from 0.
#[derive(Debug, Clone, PartialEq)]
pub enum Finding {
    /// A column of numbers looks like dates.
    Dates {
        /// That column.
        column: usize,
    },
    /// A column of numbers looks like an ID.
    Identifier {
        /// That column.
        column: usize,
    },
    /// A column alone tells the classes apart.
    GivesLabelAway {
        /// That column.
        column: usize,
    },
    /// A value lies far from all others, as a code for a gap does.
    WildValue {
        /// The value.
        value: f64,
        /// The columns that hold it.
        columns: Vec<usize>,
        /// The rows in which the first of them does.
        rows: Vec<usize>,
    },
    /// The last row is the sum of the others.
    Totals {
        /// That row.
        row: usize,
    },
    /// The table is a square matrix of dissimilarities.
    SquareMatrix,
    /// Many rows of one class lie between two others, as SMOTE's do.
    Interpolated {
        /// Whether that is the positive class.
        is_positive: bool,
    },
    /// More rows repeat others than chance explains.
    Copies {
        /// The copies that a split can part from their originals.
        repeats: usize,
        /// Whether they are positive, if they are all of one class.
        is_positive: Option<bool>,
        /// The first of them.
        copy: usize,
        /// The row that it repeats.
        original: usize,
    },
}

impl Finding {
    /// The same finding in a wider table, where the columns that were checked are at `indices`.
    pub(crate) fn with_columns_at(mut self, indices: &[usize]) -> Self {
        for column in self.columns_mut() {
            *column = indices[*column];
        }
        self
    }

    fn columns_mut(&mut self) -> &mut [usize] {
        match self {
            Self::Dates { column }
            | Self::Identifier { column }
            | Self::GivesLabelAway { column } => std::slice::from_mut(column),
            Self::WildValue { columns, .. } => columns,
            Self::Totals { .. }
            | Self::SquareMatrix
            | Self::Interpolated { .. }
            | Self::Copies { .. } => &mut [],
        }
    }
}
