//! Our side of the contests on data in memory.

use std::path::Path;
use std::time::Instant;

use rayon::prelude::*;
use steelyard::data::{Dataset, Matrix, Scale, Table};
use steelyard::discriminant::{Lda, Training};
use steelyard::dissimilarity::{Measure, Points};
use steelyard::experiment::{Pipeline, Problem, Settings, resample};
use steelyard::formats::{ReadOptions, Source, read_dataset, read_features};
use steelyard::linalg::row_products;
use steelyard::metrics::auc;

use crate::Result;

/// Prints the best of five times, with the answer, as the peers' scripts do.
fn report(call: impl Fn() -> Result<Vec<f64>>) -> Result<()> {
    let (mut seconds, mut answer) = (f64::INFINITY, Vec::new());
    for _ in 0..5 {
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
    report(|| call(job, &dataset))
}

fn call(job: &str, dataset: &Dataset<'_>) -> Result<Vec<f64>> {
    let (cells, is_positive) = (dataset.table().cells(), dataset.labels().is_positive());
    let mut settings = Settings::default();
    settings.scale = Scale::None;
    Ok(match job {
        "logistic" | "levels" => {
            let pipeline = Pipeline::new("logistic:l2=1".parse()?, "none".parse()?, settings);
            let first = Table::new(
                dataset.table().columns().to_vec(),
                cells.select(&Vec::from_iter(0..20)),
            )?;
            pipeline.fit(&Problem::dataset(dataset)?)?.predict(&first)?.scores
        }
        "knn" => {
            let (pipeline, rows) = (
                Pipeline::new("knn:k=5".parse()?, "none".parse()?, settings),
                Vec::from_iter(0..cells.rows()),
            );
            let (training, test) = rows.split_at(rows.len() / 2);
            let called =
                pipeline.evaluate(&Problem::dataset(dataset)?, training, test)?.is_positive;
            called.into_iter().map(f64::from).collect()
        }
        "smote" | "adasyn" | "borderline-smote" => {
            let found = resample(&Problem::dataset(dataset)?, &job.parse()?, &settings)?;
            // The peer returns the old and new rows as one array.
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
                (0..cells.rows()).partition(|&row| is_positive[row]);
            let fitted = Lda::default().fit(&Training::of(cells, &positives, &negatives)?)?;
            let slopes = &fitted.linear().ok_or("LDA is linear")?.slopes;
            slopes.iter().map(|slope| slope / slopes[0]).collect()
        }
        "auc" => vec![auc(cells.values(), is_positive)?],
        "manhattan" => {
            let condensed = Points::new(cells, Measure::Manhattan)?.condensed();
            condensed.iter().step_by(9973).copied().collect()
        }
        _ => return Err(format!("there is no call named {job}").into()),
    })
}
