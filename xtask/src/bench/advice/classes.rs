//! Following the recommendation on sets of many classes.

use std::path::Path;

use rayon::prelude::*;
use steelyard::datasets::Example;
use steelyard::experiment::{Metric, Problem, Study};
use steelyard::formats::Source;

use super::{Followed, HEADER, follow, part, print_means, print_set};
use crate::{Result, read_many_classes};

/// Made by `xtask/peers/folds.py`.
const FOLDS: &str = include_str!("folds.txt");

pub(super) fn run(data: Option<&Path>) -> Result<()> {
    println!("\n{HEADER}");
    let mut all = Vec::new();
    for (name, marks) in FOLDS.lines().flat_map(|line| line.split_once(' ')) {
        let folds = follow_on_each_fold(name, marks)?;
        print_set(name, &folds);
        all.extend(folds);
    }
    print_means(&all);
    match data.map(|folder| folder.join("large/shuttle.csv.gz")).filter(|file| file.exists()) {
        Some(file) => on_shuttle(&file),
        None => {
            println!(
                "Not run: Shuttle's seven classes; give --data a folder with large/shuttle.csv.gz"
            );
            Ok(())
        }
    }
}

fn follow_on_each_fold(name: &str, marks: &str) -> Result<Vec<Followed>> {
    let csv = String::from_utf8(Example::named(name)?.csv()?.into())?;
    let is_kept = [true].into_iter().chain(marks.chars().map(|mark| mark != '-'));
    let kept: Vec<&str> =
        csv.lines().zip(is_kept).filter(|(_, is_kept)| *is_kept).map(|(line, _)| line).collect();
    let dataset = read_many_classes(&Source::bytes(name, kept.join("\n").into_bytes()))?;
    let folds: Vec<u32> = marks.chars().flat_map(|mark| mark.to_digit(10)).collect();
    let on_fold = |fold: u32| {
        let (test, training): (Vec<usize>, Vec<usize>) =
            (0..folds.len()).partition(|&row| folds[row] == fold);
        follow(&part(&dataset, &training)?, &part(&dataset, &test)?)
    };
    (0..5).into_par_iter().map(on_fold).collect()
}

fn on_shuttle(file: &Path) -> Result<()> {
    let dataset = read_many_classes(&Source::path(file))?;
    let (problem, mut study) = (Problem::dataset(&dataset)?, Study::default());
    study.suit_repeats_to(&problem);
    let comparison = study.run(&problem)?;
    let (arm, chosen) = comparison
        .recommended_arm()
        .zip(comparison.recommendation.as_ref())
        .ok_or("nothing was recommended")?;
    let mean = arm.mean(Metric::BalancedAccuracy).unwrap_or(f64::NAN);
    let expected =
        chosen.expected.get(&Metric::BalancedAccuracy).map_or(f64::NAN, |figure| figure.estimate);
    println!(
        "Shuttle, seven classes: {} with {}, balanced accuracy {mean:.4}, or {expected:.4} allowing for the choice",
        arm.model, arm.method
    );
    Ok(())
}
