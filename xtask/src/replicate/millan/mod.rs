//! Millán-Giraldo, García and Sánchez (2012), "One-sided prototype selection on class imbalanced
//! dissimilarity matrices".

mod conclusions;
mod measure;
mod published;
mod reading;
mod tables;

use steelyard::report::Page;

use self::measure::{ARMS, CLASSIFIERS, Growth};
use self::published::{PUBLISHED, Row};
use self::reading::{Reading, check_ranks, exchanged, printed};
use super::chapter::{Chapter, Finding, csv};
use super::sets::{MILLAN, Shelf};
use crate::Result;

/// One of our means, with its place in the tables.
struct Cell {
    classifier: usize,
    set: usize,
    arm: usize,
    ours: f64,
}

impl Cell {
    fn names(&self) -> [&'static str; 3] {
        [CLASSIFIERS[self.classifier].0, MILLAN[self.set].name, ARMS[self.arm].0]
    }

    /// The same cell in other tables.
    fn within(&self, tables: fn(usize) -> [Row; 2]) -> f64 {
        tables(self.set)[self.classifier][self.arm]
    }

    fn reference(&self) -> f64 {
        PUBLISHED[self.classifier].reference[self.set][self.arm]
    }

    fn tolerance(&self) -> f64 {
        // Many distances tie in these sets, and correct programs break ties differently.
        let has_ties = matches!(MILLAN[self.set].name, "Breast" | "Haberman");
        let error = PUBLISHED[self.classifier].standard_error[self.set][self.arm];
        (5.0 * error).max(0.01) + if has_ties { 0.02 } else { 0.0 }
    }

    fn is_right(&self) -> bool {
        (self.ours - self.reference()).abs() <= self.tolerance()
    }
}

fn cells(set: usize, rows: [Row; 2]) -> impl Iterator<Item = Cell> {
    (0..2).flat_map(move |classifier| {
        (0..ARMS.len()).map(move |arm| Cell { classifier, set, arm, ours: rows[classifier][arm] })
    })
}

fn check(cells: &[Cell]) -> Finding {
    let describe = |cell: &Cell| {
        format!(
            "{} is {:.4}, not {:.4} ± {:.4}",
            cell.names().join(" "),
            cell.ours,
            cell.reference(),
            cell.tolerance()
        )
    };
    let wrong: Vec<_> = cells.iter().filter(|cell| !cell.is_right()).map(describe).collect();
    let all = CLASSIFIERS.len() * MILLAN.len() * ARMS.len();
    Finding::cells(
        cells.len(),
        all,
        "of Tables 3 and 4 are within tolerance of the reference",
        &wrong,
    )
}

/// The highest of a data set's 18 published cells.
pub(super) fn best_published(set: usize) -> f64 {
    printed(set).into_iter().flatten().fold(0.0, f64::max)
}

pub(super) fn run(shelf: &Shelf, seed: u64) -> Result<Chapter> {
    let stock = shelf.load(&MILLAN)?;
    let (mut all, mut ours, mut growths) = (Vec::new(), Vec::new(), Vec::new());
    for found in &stock.found {
        eprintln!("millan2012: {}", found.set.name);
        let rows = measure::rows(&found.dataset, seed)?;
        all.extend(cells(found.place, rows));
        ours.push(rows);
        if matches!(found.set.name, "Breast" | "Haberman") {
            growths.push(Growth::new(found.set.name, &found.dataset, seed)?);
        }
    }
    // The paper's tables are cut down to the sets that ran, so that like is compared with like.
    let theirs = |tables: fn(usize) -> [Row; 2]| {
        stock.found.iter().map(|found| tables(found.place)).collect::<Vec<_>>()
    };
    let readings = [
        Reading::new("ours", &ours)?,
        Reading::new("as printed", &theirs(printed))?,
        Reading::new("exchanged", &theirs(exchanged))?,
    ];

    let mut findings = vec![check(&all), check_ranks(printed)?];
    findings.extend(stock.not_run());
    findings.push(conclusions::columns(&all));
    findings.extend(conclusions::judge(&readings[0]));
    findings.push(conclusions::growth(&growths));
    let csv =
        csv(["classifier", "dataset", "arm"], all.iter().map(|cell| (cell.names(), cell.ours)))?;
    let body = Box::new(move |page: Page| {
        let page = page
            .subsection("Where the paper and this run differ")
            .paragraph("The CNN, WE and WE+CNN columns are compared as printed, and with those of Table 3 and Table 4 exchanged.")
            .table(&tables::distances(&all))
            .paragraph(&conclusions::leftovers(&all))
            .table(&conclusions::table(&readings))
            .subsection("Table 2. The data sets")
            .table(&stock.table())
            .subsection("Figure 1. Fisher as the training positives grow")
            .figures(growths.iter().map(Growth::figure));
        tables::write(page, &all, &readings)
    });
    let title = "Millán-Giraldo, García and Sánchez (2012): one-sided prototype selection";
    Ok(Chapter { name: "millan2012", title, findings, csv, body })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ecoli_matches_the_reference_until_a_cell_is_moved() {
        let stock = Shelf::bundled_only().load(&MILLAN).unwrap();
        let ecoli = &stock.found[1];
        let mut all: Vec<_> =
            cells(ecoli.place, measure::rows(&ecoli.dataset, 0).unwrap()).collect();
        assert!(check(&all).to_string().starts_with("[passed] 18 of 18"), "{}", check(&all));

        all[0].ours = all[0].reference() + 1.01 * all[0].tolerance();
        let said = check(&all).to_string();
        assert!(said.starts_with("[FAILED] 17 of 18") && said.contains("1nn Ecoli original is"));
    }
}
