//! Our side of the contests on data in memory.

use std::path::Path;
use std::time::Instant;

use rayon::prelude::*;
use steelyard::data::{Column, Dataset, Matrix, Scale, Table};
use steelyard::discriminant::{Lda, Training};
use steelyard::dissimilarity::{Dissimilarities, Layout, Measure, Points, StoredMatrix};
use steelyard::experiment::{Pipeline, Problem, Settings, resample};
use steelyard::formats::{ReadOptions, Source, read_dataset, read_features};
use steelyard::linalg::row_products;
use steelyard::metrics::auc;

use crate::Result;

const BOOST: &str = "boost:trees=200:leaves=16:rate=0.05";

/// Prints the best of five times, with the answer, as the peers' scripts do.
fn report(call: impl Fn() -> Result<Vec<f64>>) -> Result<()> {
    let (mut seconds, mut answer, first) = (f64::INFINITY, Vec::new(), Instant::now());
    for _ in (0..5).take_while(|_| first.elapsed().as_secs() < 3) {
        let start = Instant::now();
        answer = call()?;
        seconds = seconds.min(start.elapsed().as_secs_f64());
    }
    println!("{}", serde_json::json!({ "seconds": seconds, "answer": answer }));
    Ok(())
}

pub(super) fn run(job: &str, file: &Path) -> Result<()> {
    if job == "multiply" {
        let square = Matrix::from_fn(2000, 2000, |row, column| (row + column) as f64);
        let multiply = |_| row_products(square.view(), square.view()).map(|_| 2.0 * 8e9);
        let threads = || (0..rayon::current_num_threads()).into_par_iter();
        return report(|| Ok(vec![threads().map(multiply).sum::<std::result::Result<f64, _>>()?]));
    }
    let (source, mut options) = (Source::path(file), ReadOptions::default());
    if file.extension().is_some_and(|extension| extension == "npy") {
        options.label = Some(read_features(&source, &options)?.table.columns().len().to_string());
    }
    options.keep_sparse = true;
    if job == "read-logistic" {
        return report(|| call("logistic", &read_dataset(&Source::path(file), &options)?.dataset));
    }
    if job == "levels" {
        options.categorical.push("1".into());
    }
    if job == "read" {
        return report(|| {
            let dataset = read_dataset(&Source::path(file), &options)?.dataset;
            Ok(dataset.table().cells().row(dataset.table().rows() - 1).to_vec())
        });
    }
    let dataset = read_dataset(&source, &options)?.dataset;
    if job == "one-query" {
        let last = dataset.table().rows() - 1;
        let (knn, query) = (unscaled("knn:k=5")?, dataset.table().select(&[last]));
        let fitted = knn.fit(&Problem::dataset(&dataset)?.with_test_rows(1)?)?;
        return report(|| Ok(vec![fitted.predict(&query)?.is_positive[0].into()]));
    }
    if job == "reasons" {
        let fitted = unscaled(BOOST)?.fit(&Problem::dataset(&dataset)?)?;
        return report(|| Ok(vec![fitted.contributions(dataset.table())?.bases.len() as f64]));
    }
    if job == "text" {
        return report(|| text_step(&dataset));
    }
    if job.starts_with("forward") {
        return forward(&dataset);
    }
    report(|| call(job.trim_start_matches("any-"), &dataset))
}

/// Splits the first column into words, and learns its TF-IDF and its out-of-fold scores.
fn text_step(dataset: &Dataset<'_>) -> Result<Vec<f64>> {
    let table = dataset.table().with_only_columns(&[0]);
    // A new column, since one keeps the words that it was split into.
    let column = Column::text("text", table.columns()[0].levels().unwrap_or_default().to_vec());
    let table = Table::new(vec![column], table.cells())?;
    std::hint::black_box(
        unscaled("diagonal-lda")?.fit(&Problem::table(&table, dataset.labels())?)?,
    );
    Ok(vec![table.rows() as f64])
}

/// Chooses 20 prototypes from a stored matrix, which is made beforehand.
fn forward(dataset: &Dataset<'_>) -> Result<()> {
    let all = Vec::from_iter(0..dataset.table().rows());
    let entries = Points::new(dataset.table().cells(), Measure::Euclidean)?.block(&all, &all);
    let matrix = StoredMatrix::new(entries.values(), all.len(), Layout::Rows)?;
    let (problem, method) = (Problem::matrix(&matrix, dataset.labels())?, "forward:n=20".parse()?);
    report(|| Ok(vec![resample(&problem, &method, &Settings::default())?.kept.len() as f64]))
}

fn without_scaling() -> Settings {
    let mut settings = Settings::default();
    settings.scale = Scale::None;
    // The peers pool no rare levels.
    settings.min_rows = Some(1);
    settings
}

fn unscaled(model: &str) -> Result<Pipeline> {
    Ok(Pipeline::new(model.parse()?, "none".parse()?, without_scaling()))
}

fn call(job: &str, dataset: &Dataset<'_>) -> Result<Vec<f64>> {
    let (table, is_positive) = (dataset.table(), dataset.labels().is_positive());
    let (problem, settings) = (Problem::dataset(dataset)?, without_scaling());
    Ok(match job {
        "logistic" | "levels" => {
            let first = table.select(&Vec::from_iter(0..20));
            unscaled("logistic:l2=1")?.fit(&problem)?.predict(&first)?.scores
        }
        "boost" => {
            std::hint::black_box(unscaled(BOOST)?.fit(&problem)?);
            Vec::new()
        }
        "knn" => {
            let rows = Vec::from_iter(0..table.rows());
            let (training, test) = rows.split_at(rows.len() / 2);
            let called = unscaled("knn:k=5")?.evaluate(&problem, training, test)?.is_positive;
            called.into_iter().map(f64::from).collect()
        }
        "wilson" | "tomek" | "nearmiss" => {
            let kept = resample(&problem, &job.parse()?, &settings)?.kept;
            // The peer returns the kept rows too.
            std::hint::black_box(table.select(&kept));
            kept.into_iter().map(|row| row as f64).collect()
        }
        "smote" | "adasyn" | "borderline-smote" => {
            let found = resample(&problem, &job.parse()?, &settings)?;
            // The peer returns the old and new rows as one array.
            if let (Some(old), Some(new)) = (table.sparse_cells(), &found.sparse_synthetic) {
                return Ok(vec![old.followed_by(new)?.rows() as f64]);
            }
            let cells = table.cells();
            let mut all = Matrix::zeros(cells.rows() + found.synthetic.rows(), cells.columns());
            let (old, new) = all.values_mut().split_at_mut(cells.values().len());
            rayon::join(
                || old.copy_from_slice(cells.values()),
                || new.copy_from_slice(found.synthetic.values()),
            );
            vec![std::hint::black_box(all).rows() as f64]
        }
        "lda" | "wide-lda" => {
            let (positives, negatives): (Vec<_>, Vec<_>) =
                (0..table.rows()).partition(|&row| is_positive[row]);
            let fitted =
                Lda::default().fit(&Training::of(table.cells(), &positives, &negatives)?)?;
            let slopes = &fitted.linear().ok_or("LDA is linear")?.slopes;
            slopes.iter().map(|slope| slope / slopes[0]).collect()
        }
        "auc" => vec![auc(table.cells().values(), is_positive)?],
        "manhattan" => {
            let condensed = Points::new(table.cells(), Measure::Manhattan)?.condensed();
            condensed.iter().step_by(9973).copied().collect()
        }
        _ => return Err(format!("there is no call named {job}").into()),
    })
}
