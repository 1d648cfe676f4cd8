//! Tables 2 to 8, with the published figures in brackets.

use steelyard::report::{Table, p_value};

use super::Results;
use super::measure::{ARMS, METRICS, MODELS, REBALANCED};
use super::published::{ASSUMPTIONS, Printed};
use crate::Result;
use crate::replicate::chapter::{line, median};

fn symbol(model: &str) -> &'static str {
    if model == "lda" { "LDA-Σ" } else { "LDA-Λ" }
}

pub(super) fn assumptions(results: &Results) -> Table {
    let header = ["data set", "features", "not normal", "unequal variances"];
    Table::new(header).rows(ASSUMPTIONS.map(|(set, printed)| {
        match results.assumptions.iter().find(|(name, _)| *name == set) {
            Some((_, ours)) => line(
                set,
                ours.iter().zip(printed).map(|(ours, printed)| format!("{ours} ({printed})")),
            ),
            None => line(set, ["not run"]),
        }
    }))
}

/// One of Tables 3 to 8, with its title.
pub(super) fn medians(results: &Results, printed: &Printed) -> Result<(String, Table)> {
    let Printed { number, model, metric, lines } = *printed;
    let tests = ["p, over", "p, under", "corrected p, over", "corrected p, under"];
    let mut table = Table::new(line("data set", ARMS[..lines[0].3.len()].iter().chain(&tests)));
    let cells = results.cells();
    for &(set, _, printed_p, _) in lines {
        let Some(run) = results.run(set) else {
            table = table.row([set, "not run"]);
            continue;
        };
        let own = cells.iter().filter(|cell| cell.table.number == number && cell.set == set);
        let mut row = line(
            set,
            own.map(|cell| {
                let star = if cell.admits(cell.ours) { "" } else { "*" };
                match cell.arm {
                    "over-leaky" => format!("{star}{:.3}", cell.ours),
                    _ => format!("{star}{:.3} ({:.3})", cell.ours, cell.published),
                }
            }),
        );
        let [over, under] = REBALANCED.map(|arm| run.effect(model, metric, arm));
        let effects = [over?, under?];
        row.extend(
            effects
                .iter()
                .zip(printed_p)
                .map(|(effect, p)| format!("{} ({p})", p_value(effect.wilcoxon_p))),
        );
        row.extend(effects.iter().map(|effect| p_value(effect.corrected_p)));
        table = table.row(row);
    }
    Ok((format!("Table {number}. {}: {}", symbol(model), metric.in_words()), table))
}

pub(super) fn spread(results: &Results) -> Table {
    let mut table = Table::new(line("data set", ["metric", "model"].iter().chain(&ARMS[..3])));
    for metric in METRICS {
        for draws in &results.simulated {
            table = table.rows(MODELS.map(|model| {
                let mut row = line(draws[0].name, [metric.in_words(), symbol(model)]);
                row.extend(ARMS[..3].iter().map(|arm| {
                    let mut all: Vec<f64> =
                        draws.iter().map(|run| run.median(model, metric, arm)).collect();
                    all.sort_by(f64::total_cmp);
                    format!("{:.3} ({:.3} to {:.3})", median(&all), all[0], all[all.len() - 1])
                }));
                row
            }));
        }
    }
    table
}
