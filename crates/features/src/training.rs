use steelyard_data::{Error, Table, check_length};

/// The rows from which features are learned. The other lists have an entry for each of `rows`.
#[derive(Debug, Clone, Copy)]
pub struct Training<'a> {
    /// Rows of the table.
    pub rows: &'a [usize],
    /// Each one's class. Of two, the positive one is 0.
    pub classes: &'a [usize],
    /// The number of classes.
    pub class_count: usize,
    /// Each one's weight, unless all are 1.
    pub weights: Option<&'a [f64]>,
    /// The part that each is in. A row's text is scored by a fit on the other parts.
    pub parts: &'a [u8],
    /// A word, or an end of a range, is kept only if it belongs to this many rows.
    pub min_rows: usize,
}

impl Training<'_> {
    pub(crate) fn check(&self, table: &Table<'_>) -> Result<(), Error> {
        let count = self.rows.len();
        check_length("classes", count, self.classes.len())?;
        check_length("parts", count, self.parts.len())?;
        check_length("weights", count, self.weights.map_or(count, <[_]>::len))?;
        if let Some(&class) = self.classes.iter().find(|&&class| class >= self.class_count) {
            return Err(Error::Length {
                what: "classes",
                expected: self.class_count,
                found: class + 1,
            });
        }
        match self.rows.iter().find(|&&row| row >= table.rows()) {
            Some(&row) => Err(Error::NoSuchRow { row, rows: table.rows() }),
            None => Ok(()),
        }
    }
}
