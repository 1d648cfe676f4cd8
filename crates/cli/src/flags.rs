//! Flags that several commands share.

use std::path::PathBuf;

use clap::Args;
use steelyard::data::Scale;
use steelyard::dissimilarity::Measure;
use steelyard::experiment::{Aim, Prune, Space};
use steelyard::{Gap, Options};

/// How far apart a table's rows are.
#[derive(Args)]
#[command(next_help_heading = "Geometry")]
pub(crate) struct Measuring {
    /// zscore, minmax or none [default: zscore; none for braycurtis and jaccard]
    #[arg(long)]
    scale: Option<Scale>,
    /// euclidean, manhattan, chebyshev, cosine, gower, braycurtis or jaccard
    #[arg(long, default_value = "euclidean")]
    distance: Measure,
}

impl Measuring {
    pub(crate) fn options(&self) -> Options {
        let mut options = Options::default();
        options.scale = self.scale;
        options.distance = self.distance;
        options
    }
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
    /// A model of a table holds no row, extreme or name of fewer training rows than this [default: 5]
    #[arg(long, value_name = "N", help_heading = "Options")]
    min_rows: Option<usize>,
}

impl Geometry {
    pub(crate) fn options(&self, max_memory: u64) -> Options {
        let mut options = self.measuring.options();
        options.space = self.space;
        options.prune = self.prune;
        options.seed = self.seed;
        options.min_rows = self.min_rows;
        options.max_memory = Some(max_memory);
        options
    }
}

/// What the user wants, and knows beyond the file.
#[derive(Args)]
#[command(next_help_heading = "Aim")]
pub(crate) struct Goal {
    /// balanced-accuracy, error, f1, mcc, recall=0.9, precision=0.5, flag=0.05, probability=0.1,
    /// auc, average-precision or brier [default: balanced-accuracy]
    #[arg(long, conflicts_with = "cost")]
    aim: Option<Aim>,
    /// Aim at the least cost, where a missed positive costs this many false alarms
    #[arg(long, value_name = "R", allow_negative_numbers = true)]
    cost: Option<f64>,
    /// Aim at the least cost among many classes. The file has a row for each true class and a column
    /// for each predicted one, with names on both edges. It implies --multiclass
    #[arg(long, value_name = "FILE", conflicts_with_all = ["aim", "cost", "positive"])]
    pub(crate) costs: Option<PathBuf>,
    /// The population's share of positives, where the file's is artificial; probabilities, cost,
    /// precision and the share flagged are then the population's
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    prevalence: Option<f64>,
    /// Risk may only fall, or only rise, with these columns, as in income=-,debt=+
    #[arg(long, value_name = "LIST")]
    pub(crate) monotone: Vec<String>,
    /// With --time, leave this long between training and test rows, such as 30d, or a number if the times are numbers
    #[arg(long, value_name = "TIME", requires = "time")]
    pub(crate) gap: Option<Gap>,
}

impl Goal {
    pub(crate) fn added_to(&self, mut options: Options) -> Options {
        options.aim = self.aim.or(self.cost.map(Aim::Cost));
        options.prevalence = self.prevalence;
        options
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
