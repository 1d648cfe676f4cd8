//! From a table as it was given to one of numbers and categories.

use serde::{Deserialize, Serialize};
use steelyard_data::{Column, ColumnKind, Error, Heading, Matrix, Spelling, Table, check_length};

use crate::dates::{self, DateFeature};
use crate::text::Vocabulary;
use crate::{TellingWords, Training};

/// The columns that a model is given, and the features that it makes of them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Derivation {
    inputs: Vec<Heading>,
    features: Vec<Feature>,
}

/// One feature or, for the words of many classes, one for each class. Columns are given by their index.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Feature {
    /// A number or a category, as it is.
    Given(usize),
    /// Of dates.
    Date(DateFeature),
    /// The number of words in a text.
    Length(usize),
    /// The score of a text's words.
    Words(usize, Vocabulary),
}

impl Feature {
    /// The given columns that it is made of.
    pub fn sources(&self) -> Vec<usize> {
        match self {
            Self::Given(column) | Self::Length(column) | Self::Words(column, _) => vec![*column],
            Self::Date(feature) => feature.sources(),
        }
    }

    fn width(&self) -> usize {
        if let Self::Words(_, vocabulary) = self { vocabulary.score_count() } else { 1 }
    }
}

impl Derivation {
    /// Whether a table has dates or text.
    pub fn is_needed(table: &Table<'_>) -> bool {
        table
            .columns()
            .iter()
            .any(|column| column.kind().is_date() || column.kind() == ColumnKind::Text)
    }

    /// For a table that needs none: one that only remembers how its numbers were written, if that is
    /// needed to read new rows.
    pub fn of_spellings(table: &Table<'_>) -> Option<Self> {
        let columns = table.columns();
        columns.iter().any(|column| *column.spelling() != Spelling::default()).then(|| Self {
            inputs: columns.iter().map(|column| column.heading().clone()).collect(),
            features: (0..columns.len()).map(Feature::Given).collect(),
        })
    }

    /// Learns from the `training` rows, and gives the features of every row. A training row's words are
    /// scored by a fit without it, so that a model trusts the score no more than it deserves.
    ///
    /// # Errors
    /// If the lists of `training` do not match each other or the table.
    pub fn learn(
        table: &Table<'_>,
        training: &Training<'_>,
    ) -> Result<(Self, Table<'static>), Error> {
        training.check(table)?;
        let mut features = Vec::new();
        // For each column of text, and each of its scores, the training rows' values.
        let mut left_out = Vec::new();
        for (index, column) in table.columns().iter().enumerate() {
            match column.kind() {
                ColumnKind::Numeric | ColumnKind::Categorical => {
                    features.push(Feature::Given(index))
                }
                ColumnKind::Text => {
                    let (vocabulary, scores) =
                        Vocabulary::learn(table, index, documents_of(table, index)?, training);
                    features.extend([Feature::Words(index, vocabulary), Feature::Length(index)]);
                    left_out.push(scores);
                }
                ColumnKind::Date | ColumnKind::Time => {}
            }
        }
        features.extend(dates::learn(table, training).into_iter().map(Feature::Date));
        let inputs = table.columns().iter().map(|column| column.heading().clone()).collect();
        let derivation = Self { inputs, features };
        let derived = derivation.derive(table, training.rows, &left_out)?;
        Ok((derivation, derived))
    }

    /// The features of new rows.
    ///
    /// # Errors
    /// If the columns differ in number or kind from those that it learned on.
    pub fn apply(&self, table: &Table<'_>) -> Result<Table<'static>, Error> {
        self.check()?;
        check_length("columns", self.inputs.len(), table.columns().len())?;
        for (place, (known, given)) in self.inputs.iter().zip(table.columns()).enumerate() {
            if known.kind.name() != given.kind().name() {
                return Err(Error::ColumnMismatch {
                    place,
                    column: known.name.clone(),
                    kind: known.kind.name(),
                });
            }
        }
        self.derive(table, &[], &[])
    }

    fn derive(
        &self,
        table: &Table<'_>,
        training: &[usize],
        left_out: &[Vec<Vec<f64>>],
    ) -> Result<Table<'static>, Error> {
        let mut is_new = vec![true; table.rows()];
        training.iter().for_each(|&row| is_new[row] = false);
        let new: Vec<usize> = (0..table.rows()).filter(|&row| is_new[row]).collect();
        let mut left_out = left_out.iter();
        let mut columns = Vec::new();
        let mut cells = Matrix::zeros(table.rows(), self.features.iter().map(Feature::width).sum());
        for feature in &self.features {
            let first = columns.len();
            let mut fill = |value: &dyn Fn(&[f64]) -> f64| {
                (0..table.rows())
                    .for_each(|row| cells.row_mut(row)[first] = value(table.cells().row(row)));
            };
            match *feature {
                Feature::Given(column) => {
                    fill(&|row| row[column]);
                    columns.push(table.columns()[column].clone());
                }
                Feature::Date(feature) => {
                    fill(&|row| feature.of(row));
                    columns.push(feature.column(&self.inputs));
                }
                Feature::Length(column) => {
                    let documents = documents_of(table, column)?;
                    fill(&|row| {
                        if row[column].is_nan() {
                            0.0
                        } else {
                            documents.length_of(row[column] as usize) as f64
                        }
                    });
                    columns
                        .push(Column::numeric(format!("length of {}", self.inputs[column].name)));
                }
                Feature::Words(column, ref vocabulary) => {
                    let texts: Vec<f64> = new.iter().map(|&row| table.cell(row, column)).collect();
                    let of_new = vocabulary.scores(documents_of(table, column)?, &texts);
                    let of_training = left_out.next().map_or(&[][..], Vec::as_slice);
                    for (rows, by_score) in [(&new[..], &of_new[..]), (training, of_training)] {
                        for (offset, scores) in by_score.iter().enumerate() {
                            rows.iter().zip(scores).for_each(|(&row, &score)| {
                                cells.row_mut(row)[first + offset] = score
                            });
                        }
                    }
                    let name = format!("words of {}", self.inputs[column].name);
                    columns.extend((1..=of_new.len()).map(|number| match of_new.len() {
                        1 => Column::numeric(&name),
                        _ => Column::numeric(format!("{name}, score {number}")),
                    }));
                }
            }
        }
        Table::new(columns, cells)
    }

    /// Checks what a damaged file could get wrong.
    fn check(&self) -> Result<(), Error> {
        for feature in &self.features {
            if let Some(&column) =
                feature.sources().iter().find(|&&column| column >= self.inputs.len())
            {
                return Err(Error::Length {
                    what: "columns",
                    expected: column + 1,
                    found: self.inputs.len(),
                });
            }
            if let Feature::Words(_, vocabulary) = feature {
                vocabulary.check()?;
            }
        }
        Ok(())
    }

    /// The feature that each derived column belongs to.
    pub fn features(&self) -> impl Iterator<Item = &Feature> {
        self.features.iter().flat_map(|feature| std::iter::repeat_n(feature, feature.width()))
    }

    /// The columns that it takes, with the levels that the `derived` ones have kept.
    pub fn columns(&self, derived: &[Column]) -> Vec<Column> {
        let mut columns: Vec<Column> = self.inputs.iter().cloned().map(Column::from).collect();
        for (feature, derived) in self.features().zip(derived) {
            if let (&Feature::Given(index), Some(levels)) = (feature, derived.levels())
                && let Some(column) = columns.get_mut(index)
            {
                *column = column.clone().with_levels(levels.to_vec());
            }
        }
        columns
    }

    /// The terms that tell most in each column of text. `classes` are the classes' names, by code.
    pub fn telling_words(&self, classes: &[&str]) -> Vec<TellingWords> {
        let of_feature = |feature: &Feature| match feature {
            Feature::Words(column, vocabulary) => {
                vocabulary.telling(&self.inputs[*column].name, classes)
            }
            _ => Vec::new(),
        };
        self.features.iter().flat_map(of_feature).collect()
    }
}

fn documents_of<'t>(
    table: &'t Table<'_>,
    place: usize,
) -> Result<&'t steelyard_data::Documents, Error> {
    let column = &table.columns()[place];
    column.documents().ok_or_else(|| Error::ColumnMismatch {
        place,
        column: column.name().to_owned(),
        kind: "text",
    })
}
