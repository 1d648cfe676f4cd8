//! Flags that several commands share.

use std::path::PathBuf;

use clap::Args;
use steelyard::data::Scale;
use steelyard::dissimilarity::Measure;
use steelyard::experiment::{Prune, Settings, Space};
use steelyard::formats::{
    Decimal, Delimiter, Encoding, Format, Header, Missing, ReadOptions, parse_size,
};

/// How any file is read.
#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub(crate) struct Reading {
    /// Columns to leave out, by name or by number from 1, with commas between
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    drop: Vec<String>,
    /// impute (from training rows), drop or error [default: impute]
    #[arg(long, value_name = "HOW")]
    missing: Option<Missing>,
    /// csv, tsv, arff, keel, libsvm, npy, xlsx or parquet [default: by content]
    #[arg(long)]
    format: Option<Format>,
    /// comma, semicolon, tab, pipe or space [default: by content]
    #[arg(long)]
    delimiter: Option<Delimiter>,
    /// Whether the first row names the columns [default: by content]
    #[arg(long, value_name = "yes|no")]
    header: Option<Header>,
    /// The decimal mark: point or comma [default: by content]
    #[arg(long, value_name = "MARK")]
    decimal: Option<Decimal>,
    /// The text's encoding, such as windows-1252 [default: utf-8]
    #[arg(long)]
    encoding: Option<Encoding>,
    /// A workbook's sheet, by name or by number from 1
    #[arg(long)]
    sheet: Option<String>,
    /// Refuse work that needs more, such as 4G [default: 80% of what is available]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_memory: Option<u64>,
}

impl Reading {
    pub(crate) fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.drop.clone_from(&self.drop);
        options.missing = self.missing.unwrap_or_default();
        options.format = self.format;
        options.delimiter = self.delimiter;
        options.header = self.header;
        options.decimal = self.decimal;
        options.encoding = self.encoding;
        options.sheet.clone_from(&self.sheet);
        options.max_memory = self.max_memory.unwrap_or(options.max_memory);
        options
    }
}

/// Which column has the classes, and which class is rare.
#[derive(Args)]
#[command(next_help_heading = "Input")]
pub(crate) struct Classes {
    /// The column of classes, by name or by number from 1 [default: the format's own, else class,
    /// label, target or y, else the last]
    #[arg(long, value_name = "COLUMN")]
    pub(crate) label: Option<String>,
    /// The rare class; all others are negative [default: the rarer of two]
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    pub(crate) positive: Option<String>,
}

/// How far apart a table's rows are.
#[derive(Args)]
#[command(next_help_heading = "Geometry")]
pub(crate) struct Measuring {
    /// zscore, minmax or none
    #[arg(long, default_value = "zscore")]
    pub(crate) scale: Scale,
    /// euclidean, manhattan, chebyshev, cosine or gower
    #[arg(long, default_value = "euclidean")]
    pub(crate) distance: Measure,
}

/// What stands for an object, and what selectors remove.
#[derive(Args)]
#[command(next_help_heading = "Geometry")]
pub(crate) struct Geometry {
    #[command(flatten)]
    measuring: Measuring,
    /// features, dissimilarity or direct [default: features for a table, dissimilarity for a
    /// matrix]
    #[arg(long)]
    space: Option<Space>,
    /// What selectors remove from a dissimilarity space: rows, columns or both
    #[arg(long, default_value = "rows")]
    prune: Prune,
    /// The root of every random choice
    #[arg(long, default_value_t = 0, value_name = "N", help_heading = "Options")]
    seed: u64,
}

impl Geometry {
    pub(crate) fn settings(&self, max_memory: u64) -> Settings {
        let mut settings = Settings::default();
        settings.scale = self.measuring.scale;
        settings.distance = self.measuring.distance;
        settings.space = self.space;
        settings.prune = self.prune;
        settings.seed = self.seed;
        settings.max_memory = Some(max_memory);
        settings
    }
}

/// What the user knows beyond the file.
#[derive(Args)]
#[command(next_help_heading = "Stakes")]
pub(crate) struct Stakes {
    /// A missed positive costs this many false alarms; threshold and tuned then aim at least cost
    #[arg(long, value_name = "R", allow_negative_numbers = true)]
    cost: Option<f64>,
    /// The population's share of positives, where the file's is artificial; moves probabilities
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    prevalence: Option<f64>,
}

impl Stakes {
    pub(crate) fn added_to(&self, mut settings: Settings) -> Settings {
        (settings.cost, settings.prevalence) = (self.cost, self.prevalence);
        settings
    }
}

/// Where results go, for commands that have them as text or as JSON.
#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct Results {
    /// Print one JSON object and nothing else
    #[arg(long)]
    pub(crate) json: bool,
    /// Write to this file and not to standard output
    #[arg(long, value_name = "FILE")]
    pub(crate) out: Option<PathBuf>,
}
