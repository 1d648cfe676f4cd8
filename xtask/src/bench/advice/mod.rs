//! `cargo xtask bench advice`: how well a user does who follows the recommendation.

pub(super) mod arena;
mod classes;
mod prototypes;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use steelyard::data::{Dataset, Table};
use steelyard::experiment::{
    Metric, Pipeline, Problem, Recommendation, ScoredClasses, ScoredRows, Settings, Splitting,
    Study,
};
use steelyard::formats::{ReadOptions, Source, read_dataset};
use steelyard::simulate::{Normal, Population};

use crate::Result;

const METRICS: [Metric; 3] = [Metric::BalancedAccuracy, Metric::Auc, Metric::AveragePrecision];
const NOISE_TABLES: u64 = 100;

/// What was recommended on some folds, and each of [`METRICS`] on the fold that was left out.
struct Followed {
    recommendation: Recommendation,
    achieved: [f64; 3],
}

impl Followed {
    fn expected(&self, place: usize) -> [f64; 3] {
        let figure = self.recommendation.expected.get(&METRICS[place]);
        figure.map_or([f64::NAN; 3], |figure| [figure.low, figure.estimate, figure.high])
    }
}

/// `part` is `two` or `many` for those classes alone, and empty for both; or `prototypes`.
pub(super) fn run(data: Option<&Path>, part: &str) -> Result<()> {
    if part == "prototypes" {
        return prototypes::run(data.ok_or("advice on prototypes needs --data DIR")?);
    }
    if !["", "two", "many"].contains(&part) {
        return Err("after advice, give two, many, arena or prototypes".into());
    }
    if part != "many" {
        on_two_classes(data.ok_or("advice on two classes needs --data DIR")?)?;
    }
    if part != "two" {
        classes::run(data)?;
    }
    Ok(())
}

/// The Markdown table of one set, or of all, has these columns.
const HEADER: &str =
    "| Set | Balanced accuracy | AUC | Average precision | Recommended |\n|---|--:|--:|--:|---|";

fn print_set(name: &str, folds: &[Followed]) {
    let mut chosen: BTreeMap<String, usize> = BTreeMap::new();
    for Recommendation { model, method, .. } in folds.iter().map(|fold| &fold.recommendation) {
        *chosen.entry(format!("{model} {method}")).or_default() += 1;
    }
    let chosen = Vec::from_iter(chosen.iter().map(|(arm, folds)| format!("{arm} ({folds})")));
    println!("| {name} | {} | {} |", means(folds), chosen.join(", "));
}

fn print_means(all: &[Followed]) {
    println!("| Mean | {} | |\n", means(all));
    for (place, metric) in METRICS.into_iter().enumerate() {
        let error = mean(all.iter().map(|fold| fold.expected(place)[1] - fold.achieved[place]));
        println!("Expected less achieved {}: {error:+.4}", metric.in_words());
    }
}

/// The suite's files, in the order of their names.
fn suite_in(data: &Path) -> Result<Vec<PathBuf>> {
    let suite = if data.join("suite").is_dir() { data.join("suite") } else { data.to_owned() };
    let entries =
        std::fs::read_dir(&suite).map_err(|error| format!("{}: {error}", suite.display()))?;
    let mut files: Vec<PathBuf> = entries.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    files.retain(|path| path.extension().is_some_and(|kind| kind == "csv"));
    files.sort();
    if files.is_empty() {
        return Err(format!(
            "{} has no CSV files with the columns class and fold",
            suite.display()
        )
        .into());
    }

    Ok(files)
}

fn on_two_classes(data: &Path) -> Result<()> {
    let files = suite_in(data)?;
    println!("{HEADER}");
    let mut all = Vec::new();
    for file in &files {
        let folds = on_each_fold(&read_with_folds(file)?, follow)?;
        print_set(&file.file_stem().unwrap_or_default().to_string_lossy(), &folds);
        all.extend(folds);
    }
    print_means(&all);
    on_noise()?;
    on_shuttle(&files[0].with_file_name("../large/shuttle.csv.gz"))
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len();
    values.sum::<f64>() / count as f64
}

fn means(folds: &[Followed]) -> String {
    [0, 1, 2]
        .map(|place| format!("{:.4}", mean(folds.iter().map(|fold| fold.achieved[place]))))
        .join(" | ")
}

/// As `compare --repeats 2` would.
fn recommend(problem: &Problem<'_>) -> Result<Recommendation> {
    let mut study = Study::default();
    study.splitting = Splitting::Folds { folds: 5, repeats: 2 };
    Ok(study.run(problem)?.recommendation.ok_or("nothing was recommended")?)
}

fn read_with_folds(file: &Path) -> Result<Dataset<'static>> {
    let mut options = ReadOptions::default();
    // Read as groups, the folds are no feature.
    (options.label, options.positive, options.group) =
        (Some("class".into()), Some("1".into()), Some("fold".into()));
    Ok(read_dataset(&Source::path(file), &options)?.dataset)
}

/// Calls `judge` with the training and the test rows of each fixed fold.
fn on_each_fold<T: Send>(
    dataset: &Dataset<'_>,
    judge: impl Fn(&Dataset<'_>, &Dataset<'_>) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let folds = dataset.groups().ok_or("there are no folds")?;
    let on_fold = |fold: usize| {
        let (test, training): (Vec<usize>, Vec<usize>) =
            (0..folds.len()).partition(|&row| folds[row] == fold);
        judge(&part(dataset, &training)?, &part(dataset, &test)?)
    };
    (0..folds.iter().max().map_or(0, |last| last + 1)).into_par_iter().map(on_fold).collect()
}

/// Fits what is recommended on the `training` rows, and judges it on the `test` rows.
fn follow(training: &Dataset<'_>, test: &Dataset<'_>) -> Result<Followed> {
    let problem = Problem::dataset(training)?;
    let recommendation = recommend(&problem)?;
    let pipeline = Pipeline::new(
        recommendation.model.parse()?,
        recommendation.method.parse()?,
        Settings::default(),
    );
    let fitted = pipeline.fit(&problem)?;
    let predictions = fitted.predict(test.table())?;
    let evaluation = match predictions.classes.as_ref().zip(test.labels().codes()) {
        Some((classes, truth)) => ScoredClasses::new(classes, truth).evaluate(fitted.classes())?,
        None => {
            let mut rows = ScoredRows::new(&predictions.scores, test.labels().is_positive());
            rows.cut = Some(fitted.cut());
            rows.evaluate()?
        }
    };
    let achieved = METRICS.map(|metric| evaluation.figure(metric.name()).unwrap_or(f64::NAN));
    Ok(Followed { recommendation, achieved })
}

fn part(dataset: &Dataset<'_>, rows: &[usize]) -> Result<Dataset<'static>> {
    let table =
        Table::new(dataset.table().columns().to_vec(), dataset.table().cells().select(rows))?;
    Ok(Dataset::new(table, dataset.labels().select(rows))?)
}

fn on_noise() -> Result<()> {
    let noise = || Normal::diagonal(&[0.0; 10], &[1.0; 10]);
    let population = Population::new(noise()?, noise()?)?;
    let on_table = |seed: u64| recommend(&Problem::dataset(&population.sample(30, 270, seed)?)?);
    let found: Vec<Recommendation> =
        (0..NOISE_TABLES).into_par_iter().map(on_table).collect::<Result<_>>()?;
    let auc = mean(
        found.iter().map(|one| one.expected.get(&Metric::Auc).map_or(f64::NAN, |auc| auc.estimate)),
    );
    let fooled = found.iter().filter(|one| one.beats_guessing).count();
    println!(
        "On {NOISE_TABLES} tables of noise (30 + 270 rows, 10 columns): mean expected AUC {auc:.4}; {fooled} are said to beat guessing"
    );
    Ok(())
}

fn on_shuttle(file: &Path) -> Result<()> {
    if !file.exists() {
        println!("Not run: Shuttle, as there is no {}", file.display());
        return Ok(());
    }
    let mut options = ReadOptions::default();
    options.positive = Some("Fpv.Open".into());
    let dataset = read_dataset(&Source::path(file), &options)?.dataset;
    let (problem, mut study) = (Problem::dataset(&dataset)?, Study::default());
    study.suit_repeats_to(&problem);
    let comparison = study.run(&problem)?;
    let arm = comparison.recommended_arm().ok_or("nothing was recommended")?;
    let precision = arm.mean(Metric::AveragePrecision).unwrap_or(f64::NAN);
    println!(
        "Shuttle, Fpv.Open: {} with {}, average precision {precision:.4}",
        arm.model, arm.method
    );
    Ok(())
}
