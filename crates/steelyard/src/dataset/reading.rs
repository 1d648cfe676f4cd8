//! Data sets from files.

use std::path::Path;

use steelyard_datasets::Example;
use steelyard_formats::{Loaded, ReadOptions, Source, read_costs, read_dataset, read_matrix};
use steelyard_metrics::Costs;

use super::{Dataset, Objects};
use crate::Error;

impl Dataset {
    /// Reads a table in any of the formats, with a label for each row.
    ///
    /// # Errors
    /// If the file cannot be read, is ambiguous or beyond a limit, or has no two classes.
    pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, Error> {
        Self::read_from(&Source::path(path), options)
    }

    /// The same, from any source.
    ///
    /// # Errors
    /// As for [`read`](Self::read).
    pub fn read_from(source: &Source, options: &ReadOptions) -> Result<Self, Error> {
        let mut options = options.clone();
        options.keep_sparse = true;
        Ok(Self::of_table_file(read_dataset(source, &options)?, options))
    }

    /// One of the bundled tables, with its usual positive class.
    ///
    /// # Errors
    /// If none has that name.
    pub fn example(name: &str) -> Result<Self, Error> {
        let example = Example::named(name)?;
        let source = Source::bytes(
            format!("{}.csv", example.name),
            example.csv().map_err(steelyard_formats::Error::from)?.into(),
        );
        Self::read_from(
            &source,
            &ReadOptions::default().label("class").positive(&[example.positive]),
        )
    }

    /// Reads a square matrix of dissimilarities. `options.labels` names the file of its labels.
    ///
    /// # Errors
    /// If a file cannot be read, the matrix holds no dissimilarities, or the labels do not fit it.
    pub fn read_matrix(source: &Source, options: &ReadOptions) -> Result<Self, Error> {
        let loaded = read_matrix(source, labels_of_matrix(options)?, options)?;
        let labels = loaded.labels.clone();
        Ok(Self {
            groups: loaded.groups.clone(),
            times: loaded.times.clone(),
            weights: loaded.weights.clone(),
            label_column: Some(loaded.label_column.clone()),
            notices: loaded.notices.clone(),
            trust: options.trust.clone(),
            read_options: Some(options.clone()),
            ..Self::new(Objects::MatrixFile(loaded.into()), labels)
        })
    }

    pub(crate) fn of_table_file(loaded: Loaded, options: ReadOptions) -> Self {
        let labels = loaded.dataset.labels().clone();
        Self {
            groups: loaded.dataset.groups().map(<[_]>::to_vec),
            times: loaded.dataset.times().map(<[_]>::to_vec),
            weights: loaded.dataset.weights().map(<[_]>::to_vec),
            label_column: Some(loaded.label_column.clone()),
            notices: loaded.notices.clone(),
            trust: loaded.trust.clone(),
            verbatim: loaded.verbatim.clone(),
            read_options: Some(options),
            ..Self::new(Objects::TableFile(loaded.into()), labels)
        }
    }

    /// Reads its [costs](Self::with_costs): a row for each true class and a column for each
    /// predicted one, with names on both edges.
    ///
    /// # Errors
    /// If the file cannot be read or lacks a class, or the classes are not each their own.
    pub fn with_costs_from(mut self, source: &Source) -> Result<Self, Error> {
        if !self.labels.is_multiclass() {
            return Err(Error::input(
                "--costs is for a model fitted with --multiclass; for two classes, give --cost",
            ));
        }
        let names = self.labels.class_names();
        let entries = read_costs(source, &names)?;
        let mut pairs = (0..names.len())
            .flat_map(|truth| (0..names.len()).map(move |predicted| (truth, predicted)));
        if let Some((truth, predicted)) =
            pairs.find(|&(one, other)| entries[one][other] > entries[other][one])
        {
            self.notices.push(format!(
                "{} is read with a row for each true class, so predicting '{}' for a true '{}' costs {}, and the reverse {}",
                source.name(),
                names[predicted],
                names[truth],
                entries[truth][predicted],
                entries[predicted][truth]
            ));
        }
        let costs = Costs::new(entries)
            .map_err(|cause| Error::input(format!("{}: {cause}", source.name())))?;
        Ok(self.with_costs(costs))
    }
}

pub(crate) fn labels_of_matrix(options: &ReadOptions) -> Result<&Source, Error> {
    let problem = "a matrix has no labels of its own; give a file of them with --labels";
    options.labels.as_ref().ok_or_else(|| Error::input(problem))
}
