//! Reading files of new rows as the training file was read.

use steelyard_data::{Column, Spelling};
use steelyard_formats::{
    Batches, Prototype, ReadOptions, Source, read_labelled, read_labelled_dissimilarities,
    stream_dissimilarities, stream_table,
};

use super::FittedModel;
use crate::dataset::{labels_of_matrix, refuse_new_labels};
use crate::{Dataset, Error};

impl FittedModel {
    /// Refuses a matrix for a model of tables, or a table for a model of matrices.
    ///
    /// # Errors
    /// If it was fitted on the other kind.
    pub fn require_kind(&self, is_matrix: bool) -> Result<(), Error> {
        match (self.prototypes(), is_matrix) {
            (None, true) => Err(self.refusal("it was fitted on a table; give a table as FILE")),
            (Some(_), false) => Err(self.refusal(
                "it was fitted on a matrix; give the new objects' dissimilarities to its prototypes with --matrix",
            )),
            _ => Ok(()),
        }
    }

    /// A file's rows in batches for [`predict_rows`](Self::predict_rows), and notices of how they
    /// are read. For a model of a matrix, it holds dissimilarities to the training objects.
    ///
    /// # Errors
    /// If the file cannot be opened, or lacks a column. Faults in rows come with their batch.
    pub fn stream(
        &self,
        source: &Source,
        options: &ReadOptions,
    ) -> Result<(Batches, Vec<String>), Error> {
        let (options, notices) = self.as_in_training(options)?;
        let batches = match self.prototypes_to_read() {
            Some((prototypes, objects)) => {
                stream_dissimilarities(source, &prototypes, objects, &options)?
            }
            None => stream_table(source, &self.columns_to_read(), self.id_column(), &options)?,
        };
        Ok((batches, notices))
    }

    /// Labelled rows with its columns and classes, or with their dissimilarities to its prototypes.
    ///
    /// # Errors
    /// If the file cannot be read, lacks a column, or has a label that is none of the model's.
    pub fn read_labelled(&self, source: &Source, options: &ReadOptions) -> Result<Dataset, Error> {
        let (mut options, mut notices) = self.as_in_training(options)?;
        if let (None, None, Some(name)) = (&options.label, &options.labels, self.label_column()) {
            options.label = Some(name.to_owned());
            notices.push(format!("the label is column '{name}', as in training"));
        }
        options.model_classes = self.classes().to_vec();
        match (&options.positive, self.classes()) {
            (Some(_), [_, ..]) => {
                return Err(Error::input(format!(
                    "{} tells many classes apart; leave out --positive",
                    self.name
                )));
            }
            (Some(_), []) => {}
            (None, _) => options = options.positive(self.pooled_classes()),
        }
        let classes = (self.class_name(true), self.class_name(false));
        let mut loaded = match self.prototypes_to_read() {
            Some((prototypes, objects)) => {
                let labels = labels_of_matrix(&options)?;
                read_labelled_dissimilarities(
                    source,
                    labels,
                    &prototypes,
                    objects,
                    classes,
                    &options,
                )?
            }
            None => read_labelled(source, &self.columns_to_read(), classes, &options)?,
        };
        if !self.training_labels().is_empty() {
            refuse_new_labels(source, &loaded.classes, self.training_labels())?;
        }
        loaded.notices.splice(..0, notices);
        Ok(Dataset::of_table_file(loaded, options))
    }

    /// Its columns, where an infinite number stands for one beyond the training rows' range.
    pub fn columns_to_read(&self) -> Vec<Column> {
        let with_stand_ins = |(index, column): (usize, Column)| {
            column.or_with_infinities(|| {
                Some(Spelling::beyond(self.training()?.columns.get(index)?.range?.into_iter()))
            })
        };
        self.columns().into_iter().flatten().enumerate().map(with_stand_ins).collect()
    }

    /// The same as columns of numbers, from which a table in memory is made for [`matched`](Self::matched).
    pub fn numeric_columns(&self) -> Vec<Column> {
        let numeric = |column: Column| {
            Column::numeric(column.name()).with_spelling(column.spelling().clone())
        };
        self.columns_to_read().into_iter().map(numeric).collect()
    }

    /// Missing values are spelled as in training, unless `given` says otherwise, and similarities
    /// are converted as they were.
    fn as_in_training(&self, given: &ReadOptions) -> Result<(ReadOptions, Vec<String>), Error> {
        let mut options = given.clone();
        let mut notices = Vec::new();
        options.keep_sparse = self.prototypes().is_none();
        if let (None, Some(spellings)) = (&options.na, self.missing_values()) {
            notices.push(format!("read with --na '{}', as in training", spellings.join(",")));
            options.na = Some(spellings.to_vec());
        }
        options.model_conversion = self.conversion().cloned();
        match (options.similarity, self.conversion().map(|conversion| conversion.similarity)) {
            (None, Some(trained)) => {
                notices.push(format!("read with --similarity {trained}, as in training"))
            }
            (Some(given), trained) if Some(given) != trained => {
                return Err(self.refusal(&format!(
                    "it was not fitted with --similarity {given}; give entries like those of the training matrix, and leave the flag out"
                )));
            }
            _ => {}
        }
        Ok((options, notices))
    }

    /// Its prototypes as the readers take them, and the number of training objects.
    fn prototypes_to_read(&self) -> Option<(Vec<Prototype>, usize)> {
        let (prototypes, objects) = self.prototypes()?;
        let prototypes =
            prototypes.iter().map(|one| Prototype { index: one.index, id: one.id.clone() });
        Some((prototypes.collect(), objects))
    }
}
