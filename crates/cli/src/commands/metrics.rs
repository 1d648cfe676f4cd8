use std::path::PathBuf;

use clap::Args;
use serde_json::{Map, Value, json};
use steelyard::experiment::Metric;
use steelyard::formats::{Output, Source, read_scores};
use steelyard::metrics::{Confusion, ProbabilityLoss, Ranking, Undefined, delong, log_odds};
use steelyard::report::{Table, printable};

use crate::failure::Outcome;
use crate::flags::Results;
use crate::reading::{Classes, Reading};
use crate::terminal::{notify, write_json, write_text};

/// Judge scores from any other tool: AUC with DeLong's 95% interval, and more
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

type Values = Vec<(&'static str, Result<f64, Undefined>)>;

impl Metrics {
    pub(crate) fn run(&self) -> Outcome {
        let out = Output::create(self.results.out.as_deref(), &[&self.file])?;
        let mut options = self.reading.options();
        options.label.clone_from(&self.classes.label);
        options.positive.clone_from(&self.classes.positive);
        let read = read_scores(&Source::path(&self.file), &self.score, &options)?;
        notify(&read.notices);
        let labels = &read.labels;
        let counts = self.cut.map(|cut| Confusion::at_cut(&read.scores, labels.is_positive(), cut));
        let counts = counts.transpose()?;
        let values = self.values(&read.scores, labels.is_positive(), counts)?;

        let (rows, positives, class) = (labels.rows(), labels.positives(), labels.name(true));
        let reasons =
            values.iter().flat_map(|(name, value)| Some((*name, value.err()?.to_string())));
        if !self.results.json {
            let cell = |value: Option<f64>| value.map_or("-".into(), |value| format!("{value:.4}"));
            let cells = values.iter().map(|(name, value)| [name.to_string(), cell(value.ok())]);
            let (class, table) = (printable(class), Table::new(["metric", "value"]).rows(cells));
            let mut text =
                format!("{rows} rows; {positives} positives (class '{class}').\n\n{table}");
            text.extend(reasons.map(|(name, why)| format!("{name} is undefined: {why}.\n")));
            return write_text(out, &text);
        }
        let mut body: Map<_, _> =
            values.iter().map(|(name, value)| (name.to_string(), json!(value.ok()))).collect();
        body.insert("reasons".into(), reasons.collect::<Value>());
        body.extend(counts.map(|counts| ("confusion".to_owned(), json!(counts))));
        let negatives = labels.negatives();
        let data = json!({ "rows": rows, "positive": class, "positives": positives, "negatives": negatives });
        body.insert("data".into(), data);
        write_json(out, &body)
    }

    fn values(&self, scores: &[f64], truth: &[bool], counts: Option<Confusion>) -> Outcome<Values> {
        let (ranking, interval) = (Ranking::new(scores, truth)?, delong(scores, truth));
        let mut values = vec![
            ("auc", ranking.auc()),
            ("auc_low", interval.map(|interval| interval.low)),
            ("auc_high", interval.map(|interval| interval.high)),
            ("average_precision", ranking.average_precision()),
        ];
        if let Some(counts) = counts {
            values.extend(
                Metric::of_decisions(&counts).map(|(metric, value)| (metric.name(), value)),
            );
            if let Some(cost) = self.cost {
                values.push(("cost", Ok(counts.cost(cost)?)));
            }
        }
        if scores.iter().all(|score| (0.0..=1.0).contains(score)) {
            let log_odds: Vec<f64> = scores.iter().copied().map(log_odds).collect();
            let loss = ProbabilityLoss::from_log_odds(&log_odds, truth)?;
            values.extend([("brier", loss.brier(None)), ("log_loss", loss.log_loss(None))]);
        }
        Ok(values)
    }
}
