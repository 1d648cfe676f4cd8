//! A fitted model with its file, and the new rows that it is given.

mod files;
mod new_rows;

use std::collections::BTreeMap;
use std::ops::Deref;
use std::path::Path;

use steelyard_data::{OverBudget, Table};
use steelyard_experiment::{Effect, Importance, effects, importance};
use steelyard_formats::{Output, ReadOptions};
use steelyard_model::{DriftCheck, Figure, Fitted, Predictions, fingerprint};

use crate::{CowDataset, Error};

/// What a value of the file takes once it is read. As much again is needed to use it, by when the
/// text has been dropped.
const BYTES_PER_VALUE: f64 = 12.0;

/// A model that is ready to predict or to save. It has the methods of [`Fitted`] too.
#[derive(Debug, Clone, PartialEq)]
pub struct FittedModel {
    fitted: Fitted,
    /// What messages call it.
    name: String,
}

impl FittedModel {
    /// Reads a model file of this release or an earlier one.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged, comes from a later release, or would not fit in memory.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load_within(path.as_ref(), ReadOptions::default().max_memory)
    }

    /// The same, in at most so many bytes of memory.
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    pub fn load_within(path: &Path, max_memory: u64) -> Result<Self, Error> {
        let name = path.display().to_string();
        let about_file = |problem: String| Error::input(format!("{name}: {problem}"));
        let check_room = |bytes: f64| {
            let remedy = "fit a model that keeps fewer rows, or raise --max-memory";
            OverBudget::check(bytes, max_memory, || "opening it".into())
                .map_err(|excess| about_file(format!("{excess}; {remedy}")))
        };
        check_room(std::fs::metadata(path).map_or(0.0, |file| file.len() as f64))?;
        let json = std::fs::read(path).map_err(|cause| about_file(cause.to_string()))?;
        let of_values = json.iter().filter(|&&byte| byte == b',').count() as f64 * BYTES_PER_VALUE;
        check_room(of_values + of_values.max(json.len() as f64))?;
        let fitted = Fitted::from_json(&json).map_err(|cause| about_file(cause.to_string()))?;
        Ok(Self { fitted, name })
    }

    /// Writes the model file. A failure leaves any old file whole.
    ///
    /// # Errors
    /// If it cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.save_to(Output::create(Some(path.as_ref()), &[])?)
    }

    /// The same, to an output that was opened before the work began.
    ///
    /// # Errors
    /// If it cannot be written.
    pub fn save_to(&self, mut out: Output) -> Result<(), Error> {
        self.write_json(&mut out).map_err(steelyard_formats::Error::from)?;
        Ok(out.finish()?)
    }

    /// Predicts a data set's rows, whose columns are taken by name.
    ///
    /// # Errors
    /// If it is a square matrix, or lacks one of the model's columns.
    pub fn predict(&self, data: &CowDataset<'_>) -> Result<Predictions, Error> {
        self.predict_rows(&*self.rows_of(data)?)
    }

    /// Predicts rows that have the model's columns in order or, if it was fitted on a matrix, a
    /// column for each of its prototypes.
    ///
    /// # Errors
    /// If the columns differ.
    pub fn predict_rows(&self, rows: &Table<'_>) -> Result<Predictions, Error> {
        Ok(match self.prototypes() {
            None => self.fitted.predict(rows)?,
            Some(_) => self.fitted.predict_dissimilarities(rows.cells())?,
        })
    }

    /// The ways in which a data set's rows are unlike the training rows.
    ///
    /// # Errors
    /// As for [`predict`](Self::predict).
    pub fn drift(&self, data: &CowDataset<'_>) -> Result<Vec<String>, Error> {
        let mut check = DriftCheck::new(self);
        check.observe(&*self.rows_of(data)?);
        Ok(check.findings().iter().map(ToString::to_string).collect())
    }

    /// How much the AUC on labelled rows falls when each column is shuffled, greatest first.
    ///
    /// # Errors
    /// As for [`predict`](Self::predict), and if a class is absent.
    pub fn importance(&self, data: &CowDataset<'_>, seed: u64) -> Result<Vec<Importance>, Error> {
        let rows = self.rows_of(data)?;
        let labels = self.labels_of(data)?;
        Ok(importance(self, &data.problem_of(&rows, &labels)?, seed)?)
    }

    /// How the risk on a data set's rows moves with each of the first columns in `importance`.
    ///
    /// # Errors
    /// As for [`predict`](Self::predict).
    pub fn effects(
        &self,
        data: &CowDataset<'_>,
        importance: &[Importance],
    ) -> Result<Vec<Effect>, Error> {
        const MOST_COLUMNS: usize = 50;

        let columns = self.columns().unwrap_or_default();
        let index_of =
            |one: &Importance| columns.iter().position(|column| column.name() == one.column);
        Ok(effects(
            self,
            &*self.rows_of(data)?,
            &Vec::from_iter(importance.iter().take(MOST_COLUMNS).filter_map(index_of)),
        )?)
    }

    /// The same model, which remembers what a comparison `expected` of it.
    #[must_use]
    pub fn expecting(self, expected: BTreeMap<String, Figure>) -> Self {
        Self { fitted: self.fitted.with_goal(|goal| goal.expected = expected), ..self }
    }

    pub(crate) fn fingerprint_of(&self, rows: &Table<'_>) -> u32 {
        let all: Vec<usize> = (0..rows.rows()).collect();
        match self.gap_codes() {
            [] => fingerprint(rows, &all),
            codes => fingerprint(&rows.with_gaps_for(codes), &all),
        }
    }

    /// Whether these are just the rows that it was fitted on; `None` if its file does not tell.
    pub(crate) fn is_trained_on(&self, rows: &Table<'_>) -> Option<bool> {
        if self.prototypes().is_none() {
            return Some(self.goal().trained_on? == self.fingerprint_of(rows));
        }
        // Each prototype is a training object, and is at no distance from itself.
        let is_among_rows =
            |column: usize| (0..rows.rows()).any(|row| rows.cell(row, column) == 0.0);
        Some(self.training()?.rows == rows.rows() && (0..rows.columns().len()).all(is_among_rows))
    }

    fn refusal(&self, problem: &str) -> Error {
        Error::input(format!("{}: {problem}", self.name))
    }
}

impl From<Fitted> for FittedModel {
    fn from(fitted: Fitted) -> Self {
        Self { fitted, name: "the model".into() }
    }
}

impl Deref for FittedModel {
    type Target = Fitted;

    fn deref(&self) -> &Fitted {
        &self.fitted
    }
}
