//! How often the verdict claims a gain on noise, with trees and with few groups.

use rand::seq::SliceRandom;
use rayon::prelude::*;
use steelyard::data::Seed;
use steelyard::experiment::{Problem, Splitting};
use steelyard::report::{Page, Table};
use steelyard::simulate::{Normal, Population};

use super::Record;
use crate::Result;
use crate::replicate::chapter::{Finding, line, seed_of_draw, study};

const TABLES: usize = 300;
const POSITIVES: usize = 60;
const ROWS: usize = 500;
const MOST_FALSE: f64 = 0.05;

struct Design {
    name: &'static str,
    model: &'static str,
    folds: usize,
    repeats: usize,
    /// The group of the row that is dealt at this place.
    group_at: Option<fn(usize) -> usize>,
}

const fn of_sites(name: &'static str, folds: usize, group_at: fn(usize) -> usize) -> Design {
    Design { name, model: "lda", folds, repeats: 10, group_at: Some(group_at) }
}

const DESIGNS: [Design; 6] = [
    Design { name: "boost", model: "boost", folds: 5, repeats: 2, group_at: None },
    of_sites("2 sites", 2, |place| place % 2),
    of_sites("3 sites", 3, |place| place % 3),
    of_sites("5 sites", 5, |place| place % 5),
    of_sites("20 sites", 5, |place| place % 20),
    of_sites("5 sites, one with 80%", 5, |place| if place % 20 < 4 { 1 + place % 20 } else { 0 }),
];

impl Design {
    /// Whether the verdict on one table claims that some method ranks better, and decides better.
    fn claims(&self, table: usize, seed: u64) -> Result<[bool; 2]> {
        let (seed, noise) =
            (seed_of_draw(seed, self.name, table), || Normal::diagonal(&[0.0; 4], &[1.0; 4]));
        let dataset =
            Population::new(noise()?, noise()?)?.sample(POSITIVES, ROWS - POSITIVES, seed)?;
        // Dealt class by class, so that every site has positives.
        let mut order: Vec<usize> = (0..ROWS).collect();
        order.shuffle(&mut Seed::new(seed).named("sites").stream());
        order.sort_by_key(|&row| dataset.labels().is_positive()[row]);
        let (mut problem, mut groups) = (Problem::dataset(&dataset)?, vec![0; ROWS]);
        if let Some(group_at) = self.group_at {
            order.iter().enumerate().for_each(|(place, &row)| groups[row] = group_at(place));
            problem = problem.with_groups(&groups)?;
        }
        let mut study = study(self.model, &[], seed)?;
        study.splitting = Splitting::Folds { folds: self.folds, repeats: self.repeats };
        let verdict = study.run(&problem)?.verdicts.remove(0);
        let is_claimed = |methods: Option<Vec<String>>| {
            methods.map(|all| !all.is_empty()).ok_or("the verdict gave no answer")
        };
        Ok([is_claimed(verdict.ranks_better)?, is_claimed(verdict.decides_better)?])
    }
}

/// For each design, the shares of tables with a claim about ranking, and about deciding.
pub(super) struct FalseClaims(Vec<[f64; 2]>);

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

impl FalseClaims {
    pub(super) fn new(seed: u64) -> Result<Self> {
        let of_design = |design: &Design| {
            eprintln!("beyond: the verdict on noise, {}", design.name);
            let claims: Vec<[bool; 2]> = (0..TABLES)
                .into_par_iter()
                .map(|table| design.claims(table, seed))
                .collect::<Result<_>>()?;
            Ok([0, 1].map(|kind| {
                claims.iter().filter(|claims| claims[kind]).count() as f64 / TABLES as f64
            }))
        };
        Ok(Self(DESIGNS.iter().map(of_design).collect::<Result<_>>()?))
    }

    pub(super) fn finding(&self) -> Finding {
        let each = DESIGNS.iter().zip(&self.0).map(|(design, [ranks, decides])| {
            format!("{}: {} and {}", design.name, percent(*ranks), percent(*decides))
        });
        Finding::target(
            self.0.iter().flatten().all(|&share| share <= MOST_FALSE),
            format!(
                "On {TABLES} tables of noise, the verdict says that rebalancing ranks better, and decides better, this often. {}. Target: at most {}.",
                Vec::from_iter(each).join("; "),
                percent(MOST_FALSE)
            ),
        )
    }

    pub(super) fn records(&self) -> impl Iterator<Item = Record> {
        DESIGNS.iter().zip(&self.0).flat_map(|(design, shares)| {
            [("ranks_claim_rate", shares[0]), ("decides_claim_rate", shares[1])].map(
                |(metric, share)| {
                    (
                        ["noise", design.name, design.model, "default", metric].map(String::from),
                        share,
                    )
                },
            )
        })
    }

    pub(super) fn write(&self, page: Page) -> Page {
        let rows = DESIGNS.iter().zip(&self.0).map(|(design, shares)| {
            line(
                design.name,
                [design.model.to_owned(), format!("{} × {}", design.repeats, design.folds)]
                    .into_iter()
                    .chain(shares.map(percent)),
            )
        });
        page.paragraph(&format!("On noise ({POSITIVES} positives in {ROWS} rows, 4 columns) every claim is false, for any model. Sites are given with --group."))
            .table(&Table::new(["design", "model", "folds", "ranks better", "decides better"]).rows(rows))
    }
}
