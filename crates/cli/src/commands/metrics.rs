use std::path::PathBuf;

use clap::Args;
use steelyard::experiment::ScoredRows;
use steelyard::formats::{Output, Source, read_scores};
use steelyard::{summary_json, summary_text};

use crate::failure::Outcome;
use crate::flags::Results;
use crate::reading::{Classes, Reading};
use crate::terminal::{notify, write_json, write_text};

/// Judge scores from any other tool: ranking, decisions, calibration and net benefit
#[derive(Args)]
#[command(after_help = "\
Scores from 0 to 1 are also judged as probabilities.

Examples:
  steelyard simulate normal-equ --out scores.csv
  steelyard metrics scores.csv --score x1 --cut 0")]
pub(crate) struct Metrics {
    /// A table with a column of scores and one of true classes; - for standard input
    file: PathBuf,
    /// The column of scores, higher for the positive class
    #[arg(long, value_name = "COLUMN")]
    score: String,
    /// Also judge the decisions of calling scores from here up positive
    #[arg(long, value_name = "SCORE", allow_negative_numbers = true)]
    cut: Option<f64>,
    /// With --cut: a missed positive costs this many false alarms
    #[arg(long, value_name = "R", requires = "cut")]
    cost: Option<f64>,
    #[command(flatten)]
    classes: Classes,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    results: Results,
}

impl Metrics {
    pub(crate) fn run(&self) -> Outcome {
        let out = Output::create(self.results.out.as_deref(), &[&self.file])?;
        let mut options = self.reading.options();
        options.label.clone_from(&self.classes.label);
        let options = options.positive(&self.classes.positive);
        let read = read_scores(&Source::path(&self.file), &self.score, &options)?;
        notify(&read.notices);
        let mut rows = ScoredRows::new(&read.scores, read.labels.is_positive());
        let are_probabilities = read.scores.iter().all(|score| (0.0..=1.0).contains(score));
        rows.probabilities = are_probabilities.then_some(&read.scores);
        (rows.cut, rows.cost) = (self.cut, self.cost);
        let evaluation = rows.evaluate()?;
        if self.results.json {
            write_json(out, &summary_json(&evaluation, &read.labels))
        } else {
            write_text(out, &summary_text(&evaluation, &read.labels))
        }
    }
}
