//! Xue and Titterington (2008), "Do unbalanced data have a negative effect on LDA?"

mod conclusions;
mod figures;
mod measure;
mod prior;
mod published;
mod tables;

pub(super) use self::measure::{SIMULATED, simulated};
use steelyard::report::{Page, Table};

use self::measure::{ARMS, Run};
use self::prior::Priors;
use self::published::{ASSUMPTIONS, Printed, RECOUNTED, TABLES};
use super::chapter::{Chapter, Finding, csv};
use super::sets::{Shelf, XUE};
use crate::Result;

struct Results {
    real: Vec<Run>,
    /// The draws of each simulated set. The first stands for the paper's one draw.
    simulated: Vec<Vec<Run>>,
    assumptions: Vec<(&'static str, [usize; 3])>,
}

/// One of our medians, with what it is compared to.
struct Cell {
    table: &'static Printed,
    set: &'static str,
    arm: &'static str,
    ours: f64,
    /// For the leaky arm, that of plain over-sampling.
    published: f64,
    band: [f64; 2],
}

impl Cell {
    /// The bands are rounded to four decimals, so values are compared at four too.
    fn admits(&self, value: f64) -> bool {
        (self.band[0]..=self.band[1]).contains(&((value * 1e4).round() / 1e4))
    }

    fn name(&self) -> String {
        format!("{} {} {} {}", self.set, self.table.model, self.table.metric.in_words(), self.arm)
    }
}

impl Results {
    fn runs(&self) -> impl Iterator<Item = &Run> {
        self.real.iter().chain(self.simulated.iter().map(|draws| &draws[0]))
    }

    fn run(&self, name: &str) -> Option<&Run> {
        self.runs().find(|run| run.name == name)
    }

    fn cells(&self) -> Vec<Cell> {
        let mut cells = Vec::new();
        for table in &TABLES {
            for &(set, [original, over, under], _, bands) in table.lines {
                let Some(run) = self.run(set) else { continue };
                for ((arm, published), &band) in
                    ARMS.into_iter().zip([original, over, under, over]).zip(bands)
                {
                    let ours = run.median(table.model, table.metric, arm);
                    cells.push(Cell { table, set, arm, ours, published, band });
                }
            }
        }
        cells
    }

    fn check_bands(&self) -> Finding {
        let cells = self.cells();
        let outside = cells.iter().filter(|cell| !cell.admits(cell.ours));
        let wrong: Vec<_> = outside
            .map(|cell| {
                format!(
                    "{} is {:.4}, not {} to {}",
                    cell.name(),
                    cell.ours,
                    cell.band[0],
                    cell.band[1]
                )
            })
            .collect();
        let all = TABLES.iter().flat_map(|table| table.lines).map(|line| line.3.len()).sum();
        Finding::cells(cells.len(), all, "of Tables 3 to 8 are in their reference bands", &wrong)
    }

    fn check_assumptions(&self) -> Finding {
        let expected = ASSUMPTIONS.map(|line| if line.0 == RECOUNTED.0 { RECOUNTED } else { line });
        let right = self.assumptions.iter().filter(|line| expected.contains(line)).count();
        let printed = self.assumptions.iter().filter(|line| ASSUMPTIONS.contains(line)).count();
        let all = self.assumptions.len();
        Finding::check(
            right == all,
            format!(
                "{right} of {all} lines of Table 2 are those of R and SciPy, and {printed} are as published."
            ),
        )
    }
}

pub(super) fn run(shelf: &Shelf, seed: u64) -> Result<Chapter> {
    let stock = shelf.load(&XUE)?;
    let mut results = Results { real: Vec::new(), simulated: Vec::new(), assumptions: Vec::new() };
    for found in &stock.found {
        let (name, dataset) = (found.set.name, &found.dataset);
        eprintln!("xue2008: {name}");
        results.real.push(Run::new(name, dataset, seed)?.with_leak(dataset, seed)?);
        results.assumptions.push((name, measure::assumptions(dataset)));
    }
    for name in SIMULATED {
        eprintln!("xue2008: {name}");
        results.simulated.push(measure::draws(name, seed)?);
    }
    let priors = Priors::new()?;

    let mut findings = vec![results.check_bands(), results.check_assumptions(), priors.check()];
    findings.extend(stock.not_run());
    findings.extend(conclusions::judge(&results)?);
    let differences =
        [conclusions::leak(&results), priors.remark().to_string(), conclusions::overlap(&results)?];
    let cells = results.cells();
    let names = |cell: &Cell| [cell.table.model, cell.table.metric.name(), cell.set, cell.arm];
    let csv = csv(
        ["model", "metric", "dataset", "arm"],
        cells.iter().map(|cell| (names(cell), cell.ours)),
    )?;
    let medians =
        TABLES.iter().map(|table| tables::medians(&results, table)).collect::<Result<Vec<_>>>()?;
    let body = Box::new(move |page: Page| {
        let page = differences
            .iter()
            .fold(page.subsection("Where the paper and this run differ"), |page, text| {
                page.paragraph(text)
            });
        let page = priors.write(page).subsection("Table 1. The data sets").table(&stock.table());
        write(page, &results, &medians)
    });
    let title = "Xue and Titterington (2008): does imbalance harm LDA?";
    Ok(Chapter { name: "xue2008", title, findings, csv, body })
}

fn write(page: Page, results: &Results, medians: &[(String, Table)]) -> Page {
    let with_tables = |page: Page, tables: &[(String, Table)]| {
        tables.iter().fold(page, |page, (title, table)| page.subsection(title).table(table))
    };
    let page = page
        .subsection("Table 2. Features that break LDA's assumptions")
        .paragraph("Shapiro–Wilk within each class, and Levene's test about the medians, at 0.05. Here and below, published figures are in brackets.")
        .table(&tables::assumptions(results))
        .paragraph("Tables 3 to 8 give medians over 200 stratified hold-outs of a quarter. A star marks a median outside its reference band. Each p is for an arm against the original: Wilcoxon's as in the paper, and then Nadeau and Bengio's corrected t. The leaky arm copies test rows into training, and is there only to explain the published figures.");
    let (real, simulated) = medians.split_at(4);
    let page = figures::write(with_tables(page, real), 2, &results.real.iter().collect::<Vec<_>>());
    let page = with_tables(page, simulated)
        .subsection("The simulated sets, drawn afresh")
        .paragraph(&format!("Each line of Tables 7 and 8 is one random data set, so ours and the published one differ by chance. This is the median over {} draws, with the least and the greatest.", measure::DRAWS))
        .table(&tables::spread(results));
    figures::write(page, 6, &results.simulated.iter().map(|draws| &draws[0]).collect::<Vec<_>>())
}

#[cfg(test)]
mod tests {
    use steelyard::experiment::Metric;

    use super::*;
    use crate::replicate::chapter::Outcome;
    use crate::replicate::publish;

    fn glass() -> Results {
        let stock = Shelf::bundled_only().load(&XUE[7..8]).unwrap();
        let dataset = &stock.found[0].dataset;
        let run = Run::new("Glass", dataset, 0).unwrap().with_leak(dataset, 0).unwrap();
        Results {
            real: vec![run],
            simulated: Vec::new(),
            assumptions: vec![("Glass", measure::assumptions(dataset))],
        }
    }

    #[test]
    fn glass_and_figure_1_match_the_reference() {
        let results = glass();
        assert_eq!(
            results.check_bands().to_string(),
            "[passed] 16 of 16 cells of Tables 3 to 8 are in their reference bands. The other 168 of 184 were not run."
        );
        assert_eq!(results.check_assumptions().outcome, Outcome::Passed);
        assert_eq!(Priors::new().unwrap().check().outcome, Outcome::Passed);
    }

    #[test]
    fn a_cell_outside_its_band_fails_the_command_and_is_named_in_the_report() {
        let mut results = glass();
        let values = &mut results.real[0].values;
        let leaked = values[&("lda", Metric::Auc, "over-leaky")].clone();
        values.insert(("lda", Metric::Auc, "over"), leaked);
        let findings = vec![results.check_bands()];
        let chapter = Chapter {
            name: "xue2008",
            title: "",
            findings,
            csv: Vec::new(),
            body: Box::new(|page| page),
        };

        let out = tempfile::tempdir().unwrap();
        assert!(publish(vec![chapter], out.path(), 0).is_err());
        let page = std::fs::read_to_string(out.path().join("index.html")).unwrap();
        assert!(
            page.contains("[FAILED] 15 of 16") && page.contains("Outside: Glass lda AUC over is")
        );
    }
}
