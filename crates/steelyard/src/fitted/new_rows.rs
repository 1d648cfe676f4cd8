//! Rows and labels in memory, matched to the columns, categories and classes of a model.

use std::borrow::Cow;

use steelyard_data::{Column, ColumnKind, Labels, Matrix, MatrixView, Table, check_length};
use steelyard_formats::{KnownLevels, listed, quoted, read_as, with_numbers_as_levels};

use super::FittedModel;
use crate::{CowDataset, Error};

impl FittedModel {
    /// A data set's rows, as [`predict_rows`](Self::predict_rows) takes them.
    pub(crate) fn rows_of<'t>(
        &self,
        data: &'t CowDataset<'t>,
    ) -> Result<Cow<'t, Table<'t>>, Error> {
        let square = "give the objects' dissimilarities to its prototypes, and not a square matrix";
        let table = data.table().ok_or_else(|| self.refusal(square))?;
        let Some(columns) = self.columns() else { return Ok(Cow::Borrowed(table)) };
        if table.columns().iter().map(Column::name).eq(columns.iter().map(Column::name)) {
            return Ok(self.matched(table)?.0);
        }
        let index_of = |wanted: &Column| {
            let found = table.columns().iter().position(|column| column.name() == wanted.name());
            found.ok_or_else(|| {
                self.refusal(&format!("it needs the column {}", quoted(wanted.name())))
            })
        };
        let picked =
            table.with_only_columns(&columns.iter().map(index_of).collect::<Result<Vec<_>, _>>()?);
        let all: Vec<usize> = (0..picked.rows()).collect();
        Ok(Cow::Owned(self.matched(&picked)?.0.select(&all)))
    }

    /// Rows that have the model's columns in order, with their cells as the training rows' were
    /// read, and a notice of each column that has new categories.
    ///
    /// A category may be spelled another way, a number may be text, and a gap may be spelled as in
    /// the training file.
    ///
    /// # Errors
    /// If the number of columns differs, or a column of numbers now holds other text.
    pub fn matched<'t>(
        &self,
        table: &'t Table<'t>,
    ) -> Result<(Cow<'t, Table<'t>>, Vec<String>), Error> {
        let has_levels = table.columns().iter().any(|column| column.levels().is_some());
        let has_spelled_gaps = self.missing_values().is_some() && table.sparse_cells().is_none();
        if self.prototypes().is_some()
            || !(has_levels || has_spelled_gaps || self.derivation().is_some())
        {
            return Ok((Cow::Borrowed(table), Vec::new()));
        }
        let trained = self.columns_to_read();
        // Numbers where dates are expected are spelled with eight digits.
        let is_spelled =
            |index: usize| trained.get(index).is_some_and(|column| column.kind().is_date());
        let table = &*with_numbers_as_levels(table, is_spelled)?;
        check_length("columns", trained.len(), table.columns().len())?;
        let gaps = self.missing_values().unwrap_or_default();
        let numeric_gaps: Vec<f64> = gaps.iter().flat_map(|gap| gap.trim().parse()).collect();
        let gaps = KnownLevels::new(gaps);

        let mut notices = Vec::new();
        let mut columns = Vec::new();
        // For each column that has levels, what each of them becomes.
        let mut values: Vec<Option<Vec<f64>>> = Vec::new();
        for (index, (given, trained)) in table.columns().iter().zip(trained.clone()).enumerate() {
            let (column, of_levels) = match (given.levels(), trained.levels()) {
                (None, _) => (given.clone(), None),
                (Some(levels), None) => {
                    let cells: Vec<Option<&str>> = levels
                        .iter()
                        .map(|level| gaps.find(level).is_none().then_some(level.as_str()))
                        .collect();
                    let values = read_as(&trained, &cells)?;
                    (trained, Some(values))
                }
                (Some(_), Some(_))
                    if given.kind() == ColumnKind::Text && trained.kind() == ColumnKind::Text =>
                {
                    (given.clone(), None)
                }
                (Some(levels), Some(known)) => {
                    let (all, codes) = as_categories(levels, known, &gaps);
                    if trained.kind() == ColumnKind::Categorical
                        && all.len() > known.len()
                        && self.pooled_share(index) == 0.0
                    {
                        notices.push(format!(
                            "column {} has categories that the model never saw, such as {}; they count as none of the known ones",
                            quoted(given.name()),
                            listed(all[known.len()..].iter().take(3).map(|level| quoted(level)))
                        ));
                    }
                    (trained.with_levels(all), Some(codes))
                }
            };
            columns.push(column);
            values.push(of_levels);
        }
        let cell = |row: usize, column: usize| match (table.cell(row, column), &values[column]) {
            (cell, Some(of_levels)) if !cell.is_nan() => of_levels[cell as usize],
            (cell, _) if numeric_gaps.contains(&cell) => f64::NAN,
            (cell, _) => cell,
        };
        let cells = Matrix::from_fn(table.rows(), columns.len(), cell);
        Ok((Cow::Owned(Table::new(columns, cells)?), notices))
    }

    /// For a model of a matrix: rows with an entry for each prototype, as
    /// [`predict_rows`](Self::predict_rows) takes them. Similarities are converted as in training.
    ///
    /// # Errors
    /// If the width differs, or an entry cannot be converted.
    pub fn to_prototypes<'t>(&self, entries: MatrixView<'t>) -> Result<Table<'t>, Error> {
        let prototypes = self.prototypes().map_or(&[][..], |(prototypes, _)| prototypes);
        let columns =
            prototypes.iter().map(|prototype| Column::numeric(prototype.name())).collect();
        let Some(conversion) = self.conversion() else { return Ok(Table::new(columns, entries)?) };
        let needs_own = "it needs each object's similarity to itself, which only a file can give";
        let own = conversion.constant.ok_or_else(|| self.refusal(needs_own))?;
        let mut converted = entries.to_matrix();
        for row in 0..converted.rows() {
            conversion.convert(converted.row_mut(row), own).map_err(|_| {
                self.refusal(&format!("it was fitted on similarities, and row {row} has one that is missing or above {own}"))
            })?;
        }
        Ok(Table::new(columns, converted)?)
    }

    /// Labels by the model's codes. Each row has an index among `names`, which may be the model's
    /// classes in any order, or the labels that it pooled.
    ///
    /// # Errors
    /// If a name is none of the model's classes.
    pub fn labels_from(
        &self,
        names: &[&str],
        indices: impl Iterator<Item = usize>,
    ) -> Result<Labels, Error> {
        let classes: Vec<String> = self.class_names().into_iter().map(str::to_owned).collect();
        let known = KnownLevels::new(&classes);
        let pooled = KnownLevels::new(self.pooled_classes());
        let trained_on = KnownLevels::new(self.training_labels());
        // An older file does not list the labels that it set against the positive one.
        let takes_any =
            self.training_labels().is_empty() && classes[1] == format!("not {}", classes[0]);
        let code_of = |name: &&str| {
            let code = known
                .find(name)
                .or(pooled.find(name).map(|_| 0))
                .or((takes_any || trained_on.find(name).is_some()).then_some(1));
            code.ok_or_else(|| {
                let all = listed(classes.iter().map(|class| quoted(class)));
                Error::input(format!(
                    "the labels have the class {}, which is none of the model's: {all}",
                    quoted(name)
                ))
            })
        };
        let codes: Vec<usize> = names.iter().map(code_of).collect::<Result<_, _>>()?;
        let of_rows = indices.map(|index| codes[index]);
        Ok(match self.classes() {
            [] => {
                Labels::new(of_rows.map(|code| code == 0).collect()).named(&classes[0], &classes[1])
            }
            _ => Labels::multiclass(of_rows.collect(), classes)?,
        })
    }

    pub(crate) fn labels_of(&self, data: &CowDataset<'_>) -> Result<Labels, Error> {
        let labels = data.labels();
        self.labels_from(&labels.class_names(), (0..labels.rows()).map(|row| labels.class_of(row)))
    }
}

/// The `known` levels followed by any others among `levels`, and each one's code among them.
fn as_categories(
    levels: &[String],
    known: &[String],
    gaps: &KnownLevels<'_>,
) -> (Vec<String>, Vec<f64>) {
    let known_levels = KnownLevels::new(known);
    let mut all = known.to_vec();
    let mut codes = Vec::new();
    for level in levels {
        codes.push(match (gaps.find(level), known_levels.find(level)) {
            (Some(_), _) => f64::NAN,
            (None, Some(code)) => code as f64,
            (None, None) => {
                all.push(level.clone());
                (all.len() - 1) as f64
            }
        });
    }
    (all, codes)
}
