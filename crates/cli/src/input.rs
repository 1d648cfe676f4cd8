//! The data that a command is given: a table, an example, or a matrix with labels.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use clap::Args;
use steelyard::datasets::Example;
use steelyard::dissimilarity::Similarity;
use steelyard::formats::{Output, ReadOptions, Source};
use steelyard::{Dataset, FittedModel, Trust};

use crate::address_space;
use crate::failure::Outcome;
use crate::flags::Goal;
use crate::reading::{Classes, Reading};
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
    /// Columns of free text, whose words are features [default: those that hold sentences]
    #[arg(long, value_name = "COLUMNS")]
    text: Vec<String>,
    /// Columns to take as they are, whatever the checks find in them; or all
    #[arg(long, value_name = "COLUMNS")]
    trust: Vec<String>,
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

impl Input {
    pub(crate) fn example(&self) -> Option<Example> {
        self.example
    }

    pub(crate) fn is_given(&self) -> bool {
        self.file.is_some() || self.example.is_some() || self.matrix.is_some()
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
        options = options.positive(&self.classes.positive);
        options.multiclass = self.multiclass;
        options.similarity = self.similarity;
        options.id.clone_from(&self.id);
        options.group.clone_from(&self.group);
        options.keep_sparse = self.matrix.is_none();
        options.categorical.clone_from(&self.categorical);
        options.text.clone_from(&self.text);
        options.trust =
            if self.trust == ["all"] { Trust::All } else { Trust::Columns(self.trust.clone()) };
        options.labels = self.labels.as_ref().map(Source::path);
        options
    }

    /// Reads the data, and tells the user what was noticed in reading it.
    pub(crate) fn read(&self, source: &Source, options: &ReadOptions) -> Outcome<Dataset> {
        let reading = progress("reading");
        let mut data = match self.matrix {
            None => Dataset::read_from(source, options)?,
            Some(_) => Dataset::read_matrix(source, options)?,
        };
        if self.group_copies {
            data = data.with_copies_grouped();
        }
        drop(reading);
        notify(data.reading_notices());
        Ok(data)
    }

    /// Opens a model file, which must be for this kind of input if any is given.
    pub(crate) fn open_model(&self, path: &Path) -> Outcome<FittedModel> {
        let model = FittedModel::load_within(path, self.options().max_memory)?;
        if self.is_given() {
            model.require_kind(self.matrix.is_some())?;
        }
        Ok(model)
    }

    /// Reads labelled rows for a model, and tells the user what was noticed.
    pub(crate) fn read_for(&self, model: &FittedModel) -> Outcome<Dataset> {
        let mut options = self.options();
        if self.classes.positive.is_empty()
            && (!model.classes().is_empty() || !model.pooled_classes().is_empty())
        {
            // An example's usual positive class gives way to the model's classes.
            options.positive = None;
        }
        let reading = progress("reading");
        let data = model.read_labelled(&self.source()?, &options)?;
        drop(reading);
        notify(data.reading_notices());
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

    /// The data that models are to be fitted on.
    pub(crate) fn load(&self, goal: &Goal) -> Outcome<Dataset> {
        let mut options = self.options();
        options.multiclass |= goal.costs.is_some();
        let mut data = self.read(&self.source()?, &options)?;
        let told = data.reading_notices().len();
        if let Some(path) = &goal.costs {
            data = data.with_costs_from(&Source::path(path))?;
        }
        if !goal.monotone.is_empty() {
            data = data.with_monotone(goal.monotone.join(",").parse()?);
        }
        if let Some(gap) = goal.gap {
            data = data.with_gap(gap);
        }
        notify(&data.notices()?[told..]);
        notify(data.gaps_notice().as_slice());
        Ok(data)
    }
}
