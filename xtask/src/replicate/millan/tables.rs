//! Tables 3 to 6, with the published figures beside ours.

use steelyard::report::{Page, Table, critical_difference_figure, p_value};

use super::Cell;
use super::measure::{ARMS, CLASSIFIERS};
use super::published::Row;
use super::reading::{FIRST_EXCHANGED, LEVELS, Reading, exchanged, printed};
use crate::replicate::chapter::{line, mean};
use crate::replicate::sets::MILLAN;

/// A gap from a published cell that chance and small differences of protocol can explain.
pub(super) const NEAR: f64 = 0.03;

/// The mean gap from other tables, over the columns in doubt or over the rest.
pub(super) fn distance(cells: &[Cell], in_doubt: bool, tables: fn(usize) -> [Row; 2]) -> f64 {
    let chosen = cells.iter().filter(|cell| (cell.arm >= FIRST_EXCHANGED) == in_doubt);
    mean(chosen.map(|cell| (cell.ours - cell.within(tables)).abs()))
}

pub(super) fn distances(cells: &[Cell]) -> Table {
    let row = |name: &str, tables: fn(usize) -> [Row; 2]| {
        let near = cells.iter().filter(|cell| (cell.ours - cell.within(tables)).abs() <= NEAR);
        let [rest, in_doubt] =
            [false, true].map(|which| format!("{:.3}", distance(cells, which, tables)));
        line(name, [rest, in_doubt, format!("{} of {}", near.count(), cells.len())])
    };
    let header = [
        "published cells",
        "mean gap, original and RS",
        "mean gap, other columns",
        &format!("within {NEAR} of ours"),
    ];
    Table::new(header).row(row("as printed", printed)).row(row("exchanged", exchanged))
}

pub(super) fn write(mut page: Page, cells: &[Cell], readings: &[Reading; 3]) -> Page {
    let headings = ARMS.map(|names| names.1.to_owned());
    for (classifier, (_, name, _)) in CLASSIFIERS.into_iter().enumerate() {
        let friedman = &readings[0].tables[classifier].ranking.friedman;
        page = page
            .subsection(&format!("Table {}. {name}: balanced accuracy", 3 + classifier))
            .paragraph(&format!("Means over 10 × 5 folds. A star marks one outside the reference's tolerance. Friedman's statistic of ours is {:.2} (p {}).", friedman.statistic, p_value(friedman.p)))
            .table(&means(cells, readings, classifier));
    }
    let diagram = |classifier: usize| {
        critical_difference_figure(
            CLASSIFIERS[classifier].1,
            &readings[0].tables[classifier].ranking,
            &headings,
        )
    };
    page = page.subsection("Our average ranks").figures([0, 1].map(diagram));
    for (classifier, (_, name, _)) in CLASSIFIERS.into_iter().enumerate() {
        page = page
            .subsection(&format!("Table {}. {name}: Wilcoxon's test between selections", 5 + classifier))
            .paragraph("● means that the row beats the column, and ○ the reverse: at 0.10 above the diagonal and at 0.05 below. The last lines count the wins of each column.")
            .table(&contests(readings, classifier));
    }
    page
}

fn means(cells: &[Cell], readings: &[Reading; 3], classifier: usize) -> Table {
    let mut table = Table::new(line("data set", [""].into_iter().chain(ARMS.map(|names| names.1))));
    let mut add = |name: &str, source: &str, texts: Vec<String>| {
        table = table.clone().row([name.to_owned()].into_iter().chain(line(source, texts)));
    };
    let decimals = |values: &[f64]| values.iter().map(|value| format!("{value:.3}")).collect();
    for (place, set) in MILLAN.iter().enumerate() {
        let own = cells.iter().filter(|cell| (cell.classifier, cell.set) == (classifier, place));
        let ours: Vec<String> = own
            .map(|cell| format!("{}{:.3}", if cell.is_right() { "" } else { "*" }, cell.ours))
            .collect();
        add(set.name, if ours.is_empty() { "not run" } else { "ours" }, ours);
        add("", "as printed", decimals(&printed(place)[classifier]));
        add("", "exchanged", decimals(&exchanged(place)[classifier]));
    }
    for (reading, name) in readings.iter().zip(["average rank", "", ""]) {
        add(
            name,
            reading.name,
            decimals(&reading.tables[classifier].ranking.friedman.average_ranks),
        );
    }
    table
}

fn contests(readings: &[Reading; 3], classifier: usize) -> Table {
    let ours = &readings[0].tables[classifier];
    let sign = |row: usize, column: usize| {
        let level = LEVELS[usize::from(row > column)];
        match (ours.beats(row, column, level), ours.beats(column, row, level)) {
            (true, _) => "●",
            (_, true) => "○",
            _ if row == column => "–",
            _ => "",
        }
    };
    let signs = (1..=8).map(|row| {
        line(&format!("({row}) {}", ARMS[row].1), (1..=8).map(|column| sign(row, column)))
    });
    let counts = readings.iter().flat_map(|reading| {
        LEVELS.map(|level| {
            line(
                &format!("wins at {level:.2}, {}", reading.name),
                reading.tables[classifier].wins(level),
            )
        })
    });
    Table::new(line("selection", (1..=8).map(|column| format!("({column})"))))
        .rows(signs)
        .rows(counts)
}
