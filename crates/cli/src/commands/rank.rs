use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};
use steelyard::formats::{Output, Source, read_grid};
use steelyard::report::{ranking_page, ranking_text};
use steelyard::stats::{MethodPair, rank_methods};

use crate::failure::{Failure, Outcome};
use crate::flags::Results;
use crate::reading::Reading;
use crate::retype::this_command;
use crate::terminal::{notify, write_json, write_text};

/// Rank methods over several data sets: Friedman's test, then pairwise Wilcoxon tests
#[derive(Args)]
#[command(after_help = "\
Examples:
  printf 'set,none,weight\\na,.61,.70\\nb,.55,.64\\nc,.80,.83\\n' > scores.csv
  steelyard rank scores.csv --report ranks.html")]
pub(crate) struct Rank {
    /// A row for each data set, named in the first column, and a column for each method
    file: PathBuf,
    /// The values are errors or costs
    #[arg(long)]
    lower_is_better: bool,
    /// Also write an HTML page with a critical-difference diagram
    #[arg(long, value_name = "FILE.html", help_heading = "Output")]
    report: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    results: Results,
}

impl Rank {
    pub(crate) fn run(&self) -> Outcome {
        let out = Output::create(self.results.out.as_deref(), &[&self.file])?;
        let source = Source::path(&self.file);
        let grid = read_grid(&source, &self.reading.options())?;
        notify(&grid.notices);
        let rows: Vec<_> =
            (0..grid.values.rows()).map(|row| grid.values.row(row).to_vec()).collect();
        let ranking = rank_methods(&rows, !self.lower_is_better)
            .map_err(|cause| Failure::Input(format!("{}: {cause}", source.name())))?;
        let names = &grid.column_names;
        if let Some(path) = &self.report {
            let page = ranking_page(&ranking, names, &this_command());
            write_text(Output::create(Some(path), &[&self.file])?, &page)?;
        }
        if !self.results.json {
            return write_text(out, &ranking_text(&ranking, names));
        }
        let pair = |pair: &MethodPair| {
            let (a, b, winner) = (&names[pair.a], &names[pair.b], pair.winner.map(|at| &names[at]));
            json!({ "a": a, "b": b, "winner": winner, "p": pair.p, "p_holm": pair.p_holm })
        };
        let test = &ranking.friedman;
        let body = json!({
            "average_ranks": names.iter().zip(test.average_ranks.clone()).collect::<Value>(),
            "friedman": { "statistic": test.statistic, "p": test.p },
            "iman_davenport": test.iman_davenport,
            "critical_difference": ranking.critical_difference,
            "pairs": ranking.pairs.iter().map(pair).collect::<Value>(),
        });
        write_json(out, &body)
    }
}
