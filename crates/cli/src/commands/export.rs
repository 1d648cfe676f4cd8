use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use steelyard::FittedModel;
use steelyard::export::{Dialect, to_onnx, to_sql};
use steelyard::formats::Output;

use crate::failure::Outcome;

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Sql,
    Onnx,
}

/// Write a saved model as one SQL query or as an ONNX file, which score raw columns
#[derive(Args)]
#[command(after_help = "\
Examples:
  steelyard fit --example haberman --model additive --out curves.json
  steelyard export curves.json --format sql --table patients --dialect duckdb
  steelyard export curves.json --format onnx --out curves.onnx")]
pub(crate) struct Export {
    /// A file saved by fit, or by compare --save
    model: PathBuf,
    /// What to write
    #[arg(long, ignore_case = true)]
    format: Format,
    /// The table that the query reads
    #[arg(long, value_name = "NAME", required_if_eq("format", "sql"))]
    table: Option<String>,
    /// duckdb, sqlite, postgres or spark
    #[arg(long, default_value = "duckdb")]
    dialect: Dialect,
    /// Columns that the query carries into its result, such as an ID
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',', requires = "table")]
    keep: Vec<String>,
    /// Write to this file and not to standard output
    #[arg(long, value_name = "FILE", required_if_eq("format", "onnx"))]
    out: Option<PathBuf>,
}

impl Export {
    pub(crate) fn run(&self) -> Outcome {
        let model = FittedModel::load(&self.model)?;
        let bytes = match self.format {
            Format::Sql => {
                to_sql(&model, self.table.as_deref().unwrap_or_default(), self.dialect, &self.keep)
                    .map(String::into_bytes)
            }
            Format::Onnx => to_onnx(&model),
        };
        let bytes = bytes.map_err(steelyard::Error::from)?;
        let mut out = Output::create(self.out.as_deref(), &[&self.model])?;
        out.write_all(&bytes).map_err(steelyard::formats::Error::from)?;
        Ok(out.finish()?)
    }
}
