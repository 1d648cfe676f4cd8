use std::path::PathBuf;

use clap::{Args, value_parser};
use steelyard::formats::{CsvWriter, Output};
use steelyard::simulate::Population;

use crate::failure::Outcome;

const MOST_ROWS: i64 = 100_000_000;

/// Write one of Xue and Titterington's simulated sets as CSV
#[derive(Args)]
#[command(after_help = "\
Examples:
  steelyard simulate normal-unequ --positives 50 --negatives 950 --out simulated.csv")]
pub(crate) struct Simulate {
    /// normal-equ, normal-unequ, mixture-equ or mixture-unequ
    #[arg(value_name = "NAME", value_parser = Population::named)]
    population: Population,
    /// Rows of the rare class
    #[arg(long, default_value_t = 200, value_name = "N", value_parser = value_parser!(u32).range(1..=MOST_ROWS))]
    positives: u32,
    /// Rows of the common class
    #[arg(long, default_value_t = 800, value_name = "N", value_parser = value_parser!(u32).range(1..=MOST_ROWS))]
    negatives: u32,
    /// The root of every random choice
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
    /// Write to this file and not to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Simulate {
    pub(crate) fn run(&self) -> Outcome {
        let mut out = Output::create(self.out.as_deref(), &[])?;
        let mut csv = CsvWriter::new(&mut out);
        let names = (1..=self.population.features()).map(|place| format!("x{place}"));
        csv.row(names.chain(["class".into()]))?;
        let (positives, negatives) = (self.positives as usize, self.negatives as usize);
        for (row, positive) in self.population.rows(positives, negatives, self.seed) {
            row.into_iter().for_each(|value| _ = csv.number(value));
            csv.row([if positive { "positive" } else { "negative" }])?;
        }
        Ok(out.finish()?)
    }
}
