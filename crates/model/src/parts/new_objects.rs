//! New objects, in the forms that a saved model's rule reads.

use std::collections::HashMap;

use steelyard_data::{Encoder, Matrix, MatrixView, Table, check_length};
use steelyard_dissimilarity::{self as dissimilarity, Dissimilarities, TieOrder};

use super::saved_rows::Scores;
use super::{Features, Input, Layout, Queries, Remembered, ScoreObjects, ScoreRows, gives_sparse};
use crate::{Error, Prototype};

/// The encoded cells of sparse rows that are written out at one time.
const BATCH_CELLS: usize = 1 << 21;

/// Objects that a saved model has never seen.
pub enum NewObjects<'n> {
    /// Rows with the model's columns.
    Table(&'n Table<'n>),
    /// Dissimilarities to training objects.
    Dissimilarities {
        /// A row for each object, and a column for each of `to`.
        rows: MatrixView<'n>,
        /// Those training objects.
        to: &'n [Prototype],
    },
}

impl NewObjects<'_> {
    pub(crate) fn count(&self) -> usize {
        match self {
            Self::Table(table) => table.rows(),
            Self::Dissimilarities { rows, .. } => rows.rows(),
        }
    }

    /// Calls `score` on the objects as `input` represents them, all at once or in batches.
    pub fn represented(&self, input: &Input, score: &dyn Fn(MatrixView<'_>) -> Scores) -> Scores {
        input.check()?;
        match (self, input) {
            (Self::Table(table), Input::Table { encoder, distances_to: None }) => {
                in_dense_batches(encoder, table, score)
            }
            (Self::Table(table), Input::Table { encoder, distances_to: Some(prototypes) }) => {
                prototypes.measure.check(table)?;
                let by_distances = |source: &dyn Dissimilarities, new| {
                    prototypes.score_distances(source, new, score)
                };
                if prototypes.is_sparse() {
                    return prototypes.beside_table(encoder, table, &by_distances);
                }
                in_dense_batches(encoder, table, &|rows| prototypes.beside(rows, &by_distances))
            }
            (Self::Dissimilarities { rows, to }, Input::Matrix { prototypes, .. }) => {
                if to == prototypes {
                    score(*rows)
                } else {
                    score(columns_for(*rows, to, prototypes)?.view())
                }
            }
            _ => Err(Error::Damaged("it mixes tables and matrices".into())),
        }
    }
}

impl Queries<Input> for NewObjects<'_> {
    type Error = Error;

    fn by_features(&self, input: &Input, layout: Layout, score: ScoreRows<'_>) -> Scores {
        if let (Self::Table(table), Input::Table { encoder, distances_to: None }) = (self, input)
            && layout == Layout::Any
            && gives_sparse(encoder, table)
        {
            let rows = encoder.encode_sparse(table)?;
            return score(Features::Sparse(&rows), &Vec::from_iter(0..table.rows()));
        }
        self.represented(input, &|rows| {
            score(Features::Dense(rows), &Vec::from_iter(0..rows.rows()))
        })
    }

    fn only_row(&self, input: &Input) -> Option<Vec<f64>> {
        match (self, input) {
            (Self::Table(table), Input::Table { encoder, distances_to: None })
                if table.rows() == 1 =>
            {
                Some(encoder.encode(table).ok()?.view().values().to_vec())
            }
            _ => None,
        }
    }

    fn by_dissimilarities(
        &self,
        input: &Input,
        remembered: Remembered<'_>,
        score: ScoreObjects<'_>,
    ) -> Scores {
        let Remembered { last_object, tie_ranks, among } = remembered;
        let score_new = |source: &dyn Dissimilarities, new: usize| {
            let remembered = source.objects() - new;
            check_length("remembered objects", tie_ranks.len(), remembered)?;
            if let Some(object) = last_object.filter(|&last| last >= remembered) {
                return Err(
                    dissimilarity::Error::NoSuchObject { object, objects: remembered }.into()
                );
            }
            // New objects are never candidates, so their ranks are only there to be counted.
            let ties = TieOrder::from_ranks([tie_ranks, &vec![0; new]].concat());
            score(source, &ties, &Vec::from_iter(remembered..remembered + new))
        };
        if let (Some(among), Self::Table(table)) = (among, self) {
            among.measure.check(table)?;
        }
        match (among, self, input) {
            (Some(among), Self::Table(table), Input::Table { encoder, distances_to: None })
                if among.is_sparse() =>
            {
                among.beside_table(encoder, table, &score_new)
            }
            (Some(among), ..) => self.represented(input, &|rows| among.beside(rows, &score_new)),
            (None, ..) => {
                self.represented(input, &|rows| score_new(&ToPrototypes(rows), rows.rows()))
            }
        }
    }
}

/// Calls `score` on encoded rows. Where encoding makes them far larger, it takes a few at a time.
fn in_dense_batches(
    encoder: &Encoder,
    table: &Table<'_>,
    score: &dyn Fn(MatrixView<'_>) -> Scores,
) -> Scores {
    let size = BATCH_CELLS.div_ceil(encoder.width().max(1));
    if !gives_sparse(encoder, table) || table.rows() <= size {
        return score(encoder.encode(table)?.view());
    }
    let mut scores = Vec::new();
    for rows in Vec::from_iter(0..table.rows()).chunks(size) {
        scores.extend(score(encoder.encode(&table.select(rows))?.view())?);
    }
    Ok(scores)
}

/// The columns of `wanted`, from rows that have a column for each of `given`.
fn columns_for(
    rows: MatrixView<'_>,
    given: &[Prototype],
    wanted: &[Prototype],
) -> Result<Matrix, Error> {
    let places: HashMap<usize, usize> = given.iter().map(|one| one.index).zip(0..).collect();
    let columns: Option<Vec<usize>> =
        wanted.iter().map(|one| places.get(&one.index).copied()).collect();
    let columns = columns.ok_or_else(|| Error::Damaged("a prototype is not listed".into()))?;
    Ok(Matrix::from_fn(rows.rows(), columns.len(), |row, place| rows.row(row)[columns[place]]))
}

/// The prototypes and then the new objects, with dissimilarities only from the latter to the former.
struct ToPrototypes<'a>(MatrixView<'a>);

impl Dissimilarities for ToPrototypes<'_> {
    fn objects(&self) -> usize {
        self.0.columns() + self.0.rows()
    }

    fn between(&self, from: usize, to: usize) -> f64 {
        self.0.row(from - self.0.columns())[to]
    }
}
