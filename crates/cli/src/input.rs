//! The data that a command is given: a table, an example, or a matrix with labels.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use clap::Args;
use steelyard::data::Labels;
use steelyard::datasets::Example;
use steelyard::dissimilarity::Similarity;
use steelyard::experiment::Problem;
use steelyard::formats::{
    Loaded, LoadedMatrix, Output, ReadOptions, Source, read_dataset, read_matrix,
};

use crate::address_space;
use crate::failure::{Failure, Outcome};
use crate::flags::Goal;
use crate::reading::{Classes, Reading, name_positives};
use crate::terminal::{notify, progress};

#[derive(Args)]
#[command(next_help_heading = "Input")]
#[command(group = clap::ArgGroup::new("data").required(true).args(["file", "example", "matrix"]))]
pub(crate) struct Input {
    /// A table: delimited text, xlsx, Parquet, ARFF, KEEL, LIBSVM or npy; - for standard input
    file: Option<PathBuf>,
    #[arg(long, value_name = "NAME", value_parser = Example::named, help = example_help())]
    example: Option<Example>,
    /// A square matrix of dissimilarities, as text or npy
    #[arg(long, value_name = "FILE")]
    pub(crate) matrix: Option<PathBuf>,
    /// The matrix holds similarities: one-minus, for identities and correlations, or kernel
    #[arg(long, value_name = "KIND", requires = "matrix", conflicts_with_all = ["file", "example"])]
    similarity: Option<Similarity>,
    /// The labels of a matrix, or of features that come without them
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    #[command(flatten)]
    classes: Classes,
    /// Tell every class from every other, and not one from the rest
    #[arg(long, conflicts_with = "positive")]
    multiclass: bool,
    /// A column that names the rows: no feature, and carried into output
    #[arg(long, value_name = "COLUMN")]
    id: Option<String>,
    /// A column whose equal values, as of one patient, stay on one side of every split
    #[arg(long, value_name = "COLUMN")]
    group: Option<String>,
    /// Keep rows with the same features on one side of every split
    #[arg(long)]
    group_copies: bool,
    /// A column of numbers or dates; models train on the past and are tested on what follows
    #[arg(long, value_name = "COLUMN")]
    time: Option<String>,
    /// A column of the rows' own weights; a whole number means that many copies
    #[arg(long, value_name = "COLUMN")]
    weight: Option<String>,
    /// Columns that are categories though they look like numbers
    #[arg(long, value_name = "COLUMNS")]
    categorical: Vec<String>,
    #[command(flatten)]
    reading: Reading,
    /// The table or matrix, which is opened once.
    #[arg(skip)]
    opened: OnceLock<Source>,
}

fn example_help() -> String {
    let names: Vec<&str> = Example::all().iter().map(|example| example.name).collect();
    format!("A bundled table: {}", names.join(", "))
}

pub(crate) enum Data {
    Table(Box<Loaded>),
    Matrix(Box<LoadedMatrix>),
}

impl Input {
    pub(crate) fn example(&self) -> Option<Example> {
        self.example
    }

    pub(crate) fn is_given(&self) -> bool {
        self.file.is_some() || self.example.is_some() || self.matrix.is_some()
    }

    pub(crate) fn names_positives(&self) -> bool {
        !self.classes.positive.is_empty()
    }

    pub(crate) fn has_file_of_labels(&self) -> bool {
        self.labels.is_some()
    }

    /// Opens an output, which may be none of the input files, nor any of `also`.
    pub(crate) fn output(&self, path: Option<&Path>, also: &[Option<&Path>]) -> Outcome<Output> {
        let files = [&self.file, &self.matrix, &self.labels].map(Option::as_deref);
        let out =
            Output::create(path, &Vec::from_iter(files.iter().chain(also).flatten().copied()))?;
        Ok(if self.matrix.is_some() { out.computed_from(&self.source()?) } else { out })
    }

    pub(crate) fn source(&self) -> Outcome<Source> {
        Ok(match (self.example, self.file.as_ref().or(self.matrix.as_ref())) {
            (Some(example), _) => {
                Source::bytes(format!("{}.csv", example.name), example.csv()?.into())
            }
            (None, path) => {
                let path = path.map_or(Path::new("-"), PathBuf::as_path);
                self.opened.get_or_init(|| Source::path(path)).clone()
            }
        })
    }

    pub(crate) fn options(&self) -> ReadOptions {
        let mut options = self.reading.options();
        let usual = self.example.filter(|_| self.classes.label.is_none());
        let usual = usual.map(|example| example.positive.to_owned());
        // An example's label needs no notice.
        let own_label = (self.example.is_some() && self.labels.is_none()).then(|| "class".into());
        options.label = self.classes.label.clone().or(own_label);
        options.time.clone_from(&self.time);
        options.weight.clone_from(&self.weight);
        options.positive = usual;
        name_positives(&self.classes.positive, &mut options);
        options.multiclass = self.multiclass;
        options.similarity = self.similarity;
        options.id.clone_from(&self.id);
        options.group.clone_from(&self.group);
        options.group_copies = self.group_copies;
        options.keep_sparse = self.matrix.is_none();
        options.categorical.clone_from(&self.categorical);
        options.labels = self.labels.as_ref().map(Source::path);
        options
    }

    /// Reads the data, and tells the user what was noticed.
    pub(crate) fn read(&self, source: &Source, options: &ReadOptions) -> Outcome<Data> {
        let reading = progress("reading");
        let data = match (&self.matrix, &options.labels) {
            (None, _) => Data::Table(read_dataset(source, options)?.into()),
            (Some(_), Some(labels)) => Data::Matrix(read_matrix(source, labels, options)?.into()),
            (Some(_), None) => {
                let problem =
                    "a matrix has no labels of its own; give a file of them with --labels";
                return Err(Failure::Input(problem.into()));
            }
        };
        drop(reading);
        notify(data.notices());
        Ok(data)
    }

    fn mapped_bytes(&self) -> u64 {
        self.opened.get().map_or(0, Source::mapped_bytes)
    }

    /// The bytes that work may take, once the data is read.
    pub(crate) fn memory(&self) -> u64 {
        self.reading.memory_within(address_space::room(self.mapped_bytes()))
    }

    /// The same, for work with matrix products.
    pub(crate) fn memory_for_models(&self) -> u64 {
        self.reading.memory_within(address_space::room_beside_products(self.mapped_bytes()))
    }

    /// The data that models are to be fitted on, and the bytes that work on it may take.
    pub(crate) fn load(&self, goal: &Goal) -> Outcome<(Data, u64)> {
        let mut options = self.options();
        options.multiclass |= goal.costs.is_some();
        let mut data = self.read(&self.source()?, &options)?;
        if let Data::Table(loaded) = &mut data {
            let gaps = loaded.gaps_notice();
            notify(gaps.as_slice());
            loaded.notices.extend(gaps);
        }
        Ok((data, self.memory_for_models()))
    }
}

impl Data {
    pub(crate) fn problem(&self) -> Outcome<Problem<'_>> {
        let mut problem = self.labelled_objects()?;
        if let Some(times) = self.times() {
            problem = problem.with_times(times)?;
        }
        Ok(self.weights().map_or(Ok(problem), |weights| problem.with_weights(weights))?)
    }

    fn labelled_objects(&self) -> Outcome<Problem<'_>> {
        let loaded = match self {
            Self::Table(loaded) => return Ok(Problem::dataset(&loaded.dataset)?),
            Self::Matrix(loaded) => loaded,
        };
        let mut problem = Problem::matrix(&loaded.matrix, &loaded.labels)?;
        if let Some(groups) = &loaded.groups {
            problem = problem.with_groups(groups)?;
        }
        Ok(loaded.ids.as_ref().map_or(Ok(problem), |ids| problem.with_ids(ids))?)
    }

    pub(crate) fn labels(&self) -> &Labels {
        match self {
            Self::Table(loaded) => loaded.dataset.labels(),
            Self::Matrix(loaded) => &loaded.labels,
        }
    }

    pub(crate) fn notices(&self) -> &[String] {
        match self {
            Self::Table(loaded) => &loaded.notices,
            Self::Matrix(loaded) => &loaded.notices,
        }
    }

    /// Each row's time, if `--time` was given.
    pub(crate) fn times(&self) -> Option<&[f64]> {
        match self {
            Self::Table(loaded) => loaded.times.as_deref(),
            Self::Matrix(loaded) => loaded.times.as_deref(),
        }
    }

    /// Each row's weight, if `--weight` was given.
    pub(crate) fn weights(&self) -> Option<&[f64]> {
        match self {
            Self::Table(loaded) => loaded.weights.as_deref(),
            Self::Matrix(loaded) => loaded.weights.as_deref(),
        }
    }

    /// Every class with its count.
    pub(crate) fn classes(&self) -> &[(String, usize)] {
        match self {
            Self::Table(loaded) => &loaded.classes,
            Self::Matrix(loaded) => &loaded.classes,
        }
    }

    /// Each row's number from 0 in its file.
    pub(crate) fn file_rows(&self) -> &[usize] {
        match self {
            Self::Table(loaded) => &loaded.file_rows,
            Self::Matrix(loaded) => &loaded.file_rows,
        }
    }
}
