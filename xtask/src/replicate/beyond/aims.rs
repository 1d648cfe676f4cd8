//! Whether a learned cut meets its aim on new rows, and whether the intervals allow for learning it.

use rayon::prelude::*;
use steelyard::experiment::{Aim, Metric, Pipeline, Problem, Splitting};
use steelyard::metrics::OperatingCurve;
use steelyard::simulate::{Normal, Population};

use crate::Result;
use crate::replicate::chapter::{Finding, seed_of_draw, study};

const TABLES: usize = 200;
const LEAST_COVERAGE: f64 = 0.9;
/// The positives, the negatives, and the distance between the classes' means.
const DESIGNS: [(usize, usize, f64); 4] =
    [(50, 450, 1.5), (50, 950, 2.0), (50, 2450, 2.5), (200, 1800, 1.5)];
/// The new rows are this many times the table's.
const NEW: usize = 40;

/// One table's model, on new rows.
struct Trial {
    precision: f64,
    /// Whether the intervals hold the share flagged, and the precision.
    covers: [bool; 2],
    reaches_aim: bool,
}

fn trial(
    aim: Aim,
    (positives, negatives, distance): (usize, usize, f64),
    seed: u64,
) -> Result<Trial> {
    let normal = |shift: f64| Normal::diagonal(&[shift / 2.0; 4], &[1.0; 4]);
    let population = Population::new(normal(distance)?, normal(0.0)?)?;
    let table = population.sample(positives, negatives, seed)?;
    let new = population.sample(NEW * positives, NEW * negatives, !seed)?;
    let problem = Problem::dataset(&table)?;
    let mut study = study("lda", &["tuned"], seed)?;
    study.settings.aim = aim;
    study.splitting = Splitting::Folds { folds: 5, repeats: 2 };
    let advice = study.run(&problem)?.recommendation.ok_or("nothing was recommended")?;
    let fitted = Pipeline::new("lda".parse()?, "tuned".parse()?, study.settings).fit(&problem)?;
    let scores = fitted.predict(new.table())?.scores;
    let counts =
        OperatingCurve::new(&scores, new.labels().is_positive(), None)?.at_cut(fitted.cut());
    let precision = counts.precision().unwrap_or(0.0);
    let covers = |metric: Metric, value: f64| {
        advice
            .expected
            .get(&metric)
            .is_some_and(|figure| (figure.low..=figure.high).contains(&value))
    };
    Ok(Trial {
        precision,
        covers: [covers(Metric::Flagged, counts.flagged()?), covers(Metric::Precision, precision)],
        reaches_aim: advice.reaches_aim && fitted.notices().is_empty(),
    })
}

fn trials(aim: Aim, design: (usize, usize, f64), seed: u64) -> Result<Vec<Trial>> {
    let on_table =
        |table: usize| trial(aim, design, seed_of_draw(seed, &format!("{design:?}"), table));
    (0..TABLES).into_par_iter().map(on_table).collect()
}

pub(super) fn findings(seed: u64) -> Result<[Finding; 2]> {
    let (mut coverages, mut precisions) = (Vec::new(), Vec::new());
    let (mut do_cover, mut do_reach) = (true, true);
    for design in DESIGNS {
        let name = format!("{} + {} rows", design.0, design.1);
        eprintln!("beyond: learned cuts, {name}");
        let at_recall = trials(Aim::Recall(0.9), design, seed)?;
        let [flagged, precision] = [0, 1].map(|index| {
            at_recall.iter().filter(|one| one.covers[index]).count() as f64 / TABLES as f64
        });
        do_cover &= flagged.min(precision) >= LEAST_COVERAGE;
        coverages.push(format!("{name}: {:.1}% and {:.1}%", 100.0 * flagged, 100.0 * precision));

        let mut at_precision = trials(Aim::Precision(0.5), design, seed)?;
        at_precision.retain(|one| one.reaches_aim);
        let mean =
            at_precision.iter().map(|one| one.precision).sum::<f64>() / at_precision.len() as f64;
        do_reach &= at_precision.is_empty() || mean >= 0.5;
        precisions.push(format!("{name}: {mean:.3} on {} tables", at_precision.len()));
    }
    Ok([
        Finding::target(
            do_cover,
            format!(
                "Aiming at a recall of 0.9 on {TABLES} tables, the 95% intervals hold the share flagged, and the precision, this often. {}. Target: at least 90%.",
                coverages.join("; ")
            ),
        ),
        Finding::target(
            do_reach,
            format!(
                "Where a precision of 0.5 is said to be within reach, new rows have this mean precision. {}. Target: at least 0.5.",
                precisions.join("; ")
            ),
        ),
    ])
}
