//! A model file, and labelled rows that are read for it.

use std::path::Path;

use steelyard::data::OverBudget;
use steelyard::experiment::{Fitted, Predictions, Problem};
use steelyard::formats::{
    Loaded, Prototype, ReadOptions, read_labelled, read_labelled_dissimilarities,
};

use crate::failure::{Failure, Outcome};
use crate::input::Input;
use crate::reading::name_positives;
use crate::terminal::{notify, progress};

/// What a value of the file takes once it is read. As much again is needed to use it, by when the
/// text has been dropped.
const BYTES_PER_VALUE: f64 = 12.0;

pub(crate) struct SavedModel<'p> {
    path: &'p Path,
    pub(crate) fitted: Fitted,
}

impl<'p> SavedModel<'p> {
    pub(crate) fn open(path: &'p Path, input: &Input) -> Outcome<Self> {
        let about_file = |problem: &dyn std::fmt::Display| {
            Failure::Input(format!("{}: {problem}", path.display()))
        };
        let check = |bytes: f64| {
            OverBudget::check(bytes, input.options().max_memory, || "opening it".into()).map_err(
                |excess| {
                    about_file(&format!(
                        "{excess}; fit a model that keeps fewer rows, or raise --max-memory"
                    ))
                },
            )
        };
        check(std::fs::metadata(path).map_or(0.0, |file| file.len() as f64))?;
        let json = std::fs::read(path).map_err(|cause| about_file(&cause))?;
        let values = json.iter().filter(|&&byte| byte == b',').count() as f64;
        check(values * BYTES_PER_VALUE + (json.len() as f64).max(values * BYTES_PER_VALUE))?;
        Ok(Self { path, fitted: Fitted::from_json(&json).map_err(|cause| about_file(&cause))? })
    }

    /// The refusal of a matrix for a model of tables, or of a table for a model of matrices.
    pub(crate) fn wrong_kind_of_input(&self) -> Failure {
        let problem = match self.fitted.prototypes() {
            None => "it was fitted on a table; give a table as FILE",
            Some(_) => {
                "it was fitted on a matrix; give the new objects' dissimilarities to its prototypes with --matrix"
            }
        };
        Failure::Input(format!("{}: {problem}", self.path.display()))
    }

    /// Its prototypes as the readers take them, and the number of training objects.
    pub(crate) fn prototypes(&self) -> Option<(Vec<Prototype>, usize)> {
        let (prototypes, objects) = self.fitted.prototypes()?;
        let prototypes =
            prototypes.iter().map(|one| Prototype { index: one.index, id: one.id.clone() });
        Some((prototypes.collect(), objects))
    }

    /// Rows with the model's columns, or with their dissimilarities to its prototypes.
    pub(crate) fn read_labelled(&self, input: &Input) -> Outcome<Loaded> {
        let (source, mut options, fitted) = (input.source()?, self.options(input)?, &self.fitted);
        let classes = (fitted.class_name(true), fitted.class_name(false));
        if options.label.is_none() && options.labels.is_none() {
            options.label = fitted.label_column().map(str::to_owned);
        }
        options.model_classes = fitted.classes().to_vec();
        match (input.names_positives(), fitted.classes()) {
            (true, [_, ..]) => {
                return Err(Failure::Input(format!(
                    "{} tells many classes apart; leave out --positive",
                    self.path.display()
                )));
            }
            (true, []) => {}
            (false, _) => name_positives(fitted.pooled_classes(), &mut options),
        }
        let label_is_models = options.label != input.options().label;
        let reading = progress("reading");
        let loaded = match (fitted.columns(), self.prototypes(), &input.matrix) {
            (Some(columns), _, None) => read_labelled(&source, &columns, classes, &options)?,
            (_, Some((prototypes, objects)), Some(_)) => {
                let no_labels =
                    "a matrix has no labels of its own; give a file of them with --labels";
                let labels =
                    options.labels.as_ref().ok_or_else(|| Failure::Input(no_labels.into()))?;
                read_labelled_dissimilarities(
                    &source,
                    labels,
                    &prototypes,
                    objects,
                    classes,
                    &options,
                )?
            }
            _ => return Err(self.wrong_kind_of_input()),
        };
        drop(reading);
        if label_is_models {
            notify(&[format!("the label is column '{}', as in training", loaded.label_column)]);
        }
        notify(&loaded.notices);
        Ok(loaded)
    }

    /// How to read new rows: missing values are spelled as in training, unless --na says otherwise,
    /// and similarities are converted as they were.
    pub(crate) fn options(&self, input: &Input) -> Outcome<ReadOptions> {
        let mut options = input.options();
        if let (None, Some(spellings)) = (&options.na, self.fitted.missing_values()) {
            notify(&[format!("read with --na '{}', as in training", spellings.join(","))]);
            options.na = Some(spellings.to_vec());
        }
        options.model_conversion = self.fitted.conversion().cloned();
        match (options.similarity, self.fitted.conversion().map(|conversion| conversion.similarity))
        {
            (None, Some(trained)) if input.matrix.is_some() => {
                notify(&[format!("read with --similarity {trained}, as in training")])
            }
            (Some(given), trained) if Some(given) != trained => {
                let problem = format!(
                    "it was not fitted with --similarity {given}; give entries like those of the training matrix, and leave the flag out"
                );
                return Err(Failure::Input(format!("{}: {problem}", self.path.display())));
            }
            _ => {}
        }
        Ok(options)
    }

    /// Tells the user how rows are unlike the training rows, and gives those warnings.
    pub(crate) fn warn_of_drift(&self, table: &steelyard::data::Table<'_>) -> Vec<String> {
        let mut check = self.fitted.drift_check();
        check.observe(table);
        let warnings: Vec<String> = check.findings().iter().map(ToString::to_string).collect();
        notify(&warnings);
        warnings
    }

    pub(crate) fn predict(&self, table: &steelyard::data::Table<'_>) -> Outcome<Predictions> {
        Ok(match self.fitted.prototypes() {
            None => self.fitted.predict(table)?,
            Some(_) => self.fitted.predict_dissimilarities(table.cells())?,
        })
    }
}

/// Labelled rows as a problem, which needs both classes.
pub(crate) fn problem_of(loaded: &Loaded) -> Outcome<Problem<'_>> {
    let problem = Problem::dataset(&loaded.dataset)?;
    Ok(loaded.weights.as_ref().map_or(Ok(problem), |weights| problem.with_weights(weights))?)
}
