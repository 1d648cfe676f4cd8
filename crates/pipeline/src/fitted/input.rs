//! How a saved model turns new objects into what its rule reads.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use steelyard_data::{Encoder, Matrix, MatrixView, Table};
use steelyard_dissimilarity::{self as dissimilarity, Dissimilarities, TieOrder};

use super::SavedRows;
use crate::encoder::gives_sparse;
use crate::fold::View;
use crate::scorer::{
    ClassRule, Kernel, MaybeScores, Neighbours, Queries, Remembered, Rule, ScoreQueries, ScoreRows,
    ScoreSparseRows, Scorer, Scores,
};
use crate::{Error, Refusal};

/// The encoded cells of sparse rows that are written out at one time.
const BATCH_CELLS: usize = 1 << 21;

/// A training object to which a model fitted on a matrix needs each new object's dissimilarity.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Prototype {
    /// Its place in the training matrix, from 0.
    pub index: usize,
    /// Its name, if the objects had names.
    pub id: Option<String>,
}

/// How new objects become rows of numbers.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Input {
    Table { encoder: Encoder, distances_to: Option<SavedRows> },
    Matrix { objects: usize, prototypes: Vec<Prototype> },
}

/// A scorer that no longer needs its fold; `None` if it has a part from outside Steelyard.
pub(super) fn save(scorer: &Scorer<View<'_>>) -> Result<Option<Scorer<Input>>, Refusal> {
    save_rule(&scorer.input, &scorer.rule)
}

fn save_rule(view: &View<'_>, rule: &Rule<View<'_>>) -> Result<Option<Scorer<Input>>, Refusal> {
    let representation = &view.representation;
    let reading_columns =
        |rule| Ok(Some(Scorer { input: representation.save(view.encoding)?, rule }));
    match rule {
        Rule::Classifier(classifier) => reading_columns(Rule::Classifier(classifier.clone())),
        Rule::Trees(trees) => reading_columns(Rule::Trees(trees.clone())),
        Rule::External(_) => Ok(None),
        Rule::Given(given) => given.saved().map(Some),
        Rule::Calibrated { rule, line } => {
            Ok(save_rule(view, rule)?.map(|saved| saved.calibrated(*line)))
        }
        Rule::Softmax { rule, map } => {
            Ok(save_rule(view, rule)?.map(|saved| saved.with_softmax(map.clone())))
        }
        Rule::Neighbours(neighbours) => {
            let (input, saved) = save_neighbours(view, neighbours.knn.compacted())?;
            Ok(Some(Scorer { input, rule: Rule::Neighbours(saved) }))
        }
        Rule::Classes(ClassRule { kernel: Kernel::Neighbours(neighbours), classes, count }) => {
            let (input, saved) = save_neighbours(view, neighbours.knn.compacted())?;
            let rule = ClassRule {
                kernel: Kernel::Neighbours(saved),
                classes: classes.clone(),
                count: *count,
            };
            Ok(Some(Scorer { input, rule: Rule::Classes(rule) }))
        }
        Rule::Classes(rule) => reading_columns(Rule::Classes(rule.clone())),
        Rule::Mean { members, cut } => {
            let members: Option<Vec<_>> = members.iter().map(save).collect::<Result<_, _>>()?;
            let with_input = |members: Vec<_>| {
                Some(Scorer {
                    input: Input::of_all(&members)?,
                    rule: Rule::Mean { members, cut: *cut },
                })
            };
            Ok(members.and_then(with_input))
        }
    }
}

/// `knn` knows the `objects` by their places.
fn save_neighbours<K>(
    view: &View<'_>,
    (objects, knn): (Vec<usize>, K),
) -> Result<(Input, Neighbours<K>), Refusal> {
    let ranks = view.representation.objects().ties().ranks();
    let tie_ranks = objects.iter().map(|&object| ranks[object]).collect();
    let (input, among) = view.representation.save_neighbours(&objects)?;
    Ok((input, Neighbours { knn, tie_ranks, among }))
}

impl Input {
    /// What several members need between them: the same columns, or all their prototypes.
    fn of_all(members: &[Scorer<Self>]) -> Option<Self> {
        Some(match &members.first()?.input {
            Self::Table { encoder, .. } => {
                Self::Table { encoder: encoder.clone(), distances_to: None }
            }
            Self::Matrix { objects, .. } => {
                let mut prototypes: Vec<Prototype> =
                    members.iter().flat_map(|member| member.input.prototypes()).cloned().collect();
                prototypes.sort_by_key(|prototype| prototype.index);
                prototypes.dedup();
                Self::Matrix { objects: *objects, prototypes }
            }
        })
    }

    fn prototypes(&self) -> &[Prototype] {
        match self {
            Self::Table { .. } => &[],
            Self::Matrix { prototypes, .. } => prototypes,
        }
    }

    pub(super) fn renumber(&mut self, places: &[usize], count: usize) {
        if let Self::Matrix { objects, prototypes } = self {
            prototypes.iter_mut().for_each(|prototype| prototype.index = places[prototype.index]);
            *objects = count;
        }
    }

    /// Checks what a damaged file could get wrong.
    pub(super) fn check(&self) -> Result<(), Error> {
        let width = match self {
            Self::Table { encoder, distances_to: None } => encoder.width(),
            Self::Table { distances_to: Some(rows), .. } => rows.count(),
            Self::Matrix { objects, prototypes } => {
                if let Some(stray) = prototypes.iter().find(|one| one.index >= *objects) {
                    let (row, rows) = (stray.index, *objects);
                    return Err(steelyard_data::Error::NoSuchRow { row, rows }.into());
                }
                prototypes.len()
            }
        };
        Error::require(width > 0, "the number of columns", 0.0, "at least 1")
    }
}

/// Objects that a saved model has never seen.
pub(crate) enum NewObjects<'n> {
    Table(&'n Table<'n>),
    /// A row for each object, and a column for each of `to`.
    Dissimilarities {
        rows: MatrixView<'n>,
        to: &'n [Prototype],
    },
}

impl NewObjects<'_> {
    pub(super) fn count(&self) -> usize {
        match self {
            Self::Table(table) => table.rows(),
            Self::Dissimilarities { rows, .. } => rows.rows(),
        }
    }

    /// Calls `score` on the objects as `input` represents them, all at once or in batches.
    fn represented(&self, input: &Input, score: &dyn Fn(MatrixView<'_>) -> Scores) -> Scores {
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
            _ => Err(Error::DamagedModel("it mixes tables and matrices".into()).into()),
        }
    }
}

impl Queries<Input> for NewObjects<'_> {
    fn as_rows(&self, input: &Input, score: ScoreRows<'_>) -> Scores {
        self.represented(input, &|rows| score(rows, &Vec::from_iter(0..rows.rows())))
    }

    fn as_sparse_rows(&self, input: &Input, score: ScoreSparseRows<'_>) -> MaybeScores {
        match (self, input) {
            (Self::Table(table), Input::Table { encoder, distances_to: None })
                if gives_sparse(encoder, table) =>
            {
                score(&encoder.encode_sparse(table)?, &Vec::from_iter(0..table.rows()))
            }
            _ => Ok(None),
        }
    }

    fn beside(&self, input: &Input, remembered: Remembered<'_>, score: ScoreQueries<'_>) -> Scores {
        let Remembered { last_object, tie_ranks, among } = remembered;
        let score_new = |source: &dyn Dissimilarities, new: usize| {
            let remembered = source.objects() - new;
            Error::check_length("remembered objects", tie_ranks.len(), remembered)?;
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
    let columns = columns.ok_or_else(|| Error::DamagedModel("a prototype is not listed".into()))?;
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
