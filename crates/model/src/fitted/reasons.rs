//! Why each row has its score, by the columns that the user gave.

use steelyard_data::{Matrix, Table};

use super::Fitted;
use crate::Error;
use crate::contributions::parted;

/// What each column adds to some rows' scores. A row's base and values sum to its score.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Contributions {
    /// For each row, the score of a typical one.
    pub bases: Vec<f64>,
    /// A row for each, and a column for each of the model's [`columns`](Fitted::columns).
    pub values: Matrix,
}

impl Fitted {
    /// Parts each row's score among its columns. Of many classes, that is the score of the predicted one.
    ///
    /// The values are Shapley's for linear models, `additive` and trees, and an approximation for models of
    /// distances. A feature that is made of two columns, as the time between two dates is, counts half for each.
    ///
    /// # Errors
    /// As for [`predict`](Self::predict).
    pub fn contributions(&self, table: &Table<'_>) -> Result<Contributions, Error> {
        self.parted_among(table, &self.sources(table), table.columns().len())
    }

    /// The same with the parts' names, where each feature that is made of two columns is a part of its own,
    /// after the columns.
    ///
    /// # Errors
    /// As for [`predict`](Self::predict).
    pub fn reasons(&self, table: &Table<'_>) -> Result<(Vec<String>, Contributions), Error> {
        let mut names =
            Vec::from_iter(self.columns().iter().flatten().map(|column| column.name().to_owned()));
        let (mut sources, no_rows) = (self.sources(table), table.select(&[]));
        for (columns, feature) in sources.iter_mut().zip(self.features_of(&no_rows)?.columns()) {
            if columns.len() > 1 {
                *columns = vec![names.len()];
                names.push(feature.name().to_owned());
            }
        }
        let found = self.parted_among(table, &sources, names.len())?;
        Ok((names, found))
    }

    /// For each feature, the columns that it is made of.
    fn sources(&self, table: &Table<'_>) -> Vec<Vec<usize>> {
        match self.derivation() {
            Some(derivation) => derivation.features().map(|feature| feature.sources()).collect(),
            None => (0..table.columns().len()).map(|column| vec![column]).collect(),
        }
    }

    /// Each feature's contribution goes in equal shares to its `sources`, among so many `parts`.
    fn parted_among(
        &self,
        table: &Table<'_>,
        sources: &[Vec<usize>],
        parts: usize,
    ) -> Result<Contributions, Error> {
        /// The encoded cells that are held at one time.
        const BATCH_CELLS: usize = 1 << 21;

        let mut classes = self.predict(table)?.predicted;
        if self.classes().is_empty() {
            classes.fill(0);
        }
        let features = self.features_of(table)?;
        let width: usize = features.columns().iter().map(|column| column.encoded_width()).sum();
        let mut found = Contributions {
            bases: vec![0.0; table.rows()],
            values: Matrix::zeros(table.rows(), parts),
        };
        for class in 0..self.classes().len().max(1) {
            let of_class: Vec<usize> =
                (0..table.rows()).filter(|&row| classes[row] == class).collect();
            for rows in of_class.chunks(BATCH_CELLS.div_ceil(width.max(1))) {
                let parts = parted(&self.0.rule, &self.0.input, &features.select(rows), class)?;
                for (index, &row) in rows.iter().enumerate() {
                    found.bases[row] = parts.base;
                    for (columns, value) in sources.iter().zip(parts.values.row(index)) {
                        columns.iter().for_each(|&column| {
                            found.values.row_mut(row)[column] += value / columns.len() as f64
                        });
                    }
                }
            }
        }
        Ok(found)
    }
}
