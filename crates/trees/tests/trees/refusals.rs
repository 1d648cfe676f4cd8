use serde_json::{Value, json};
use steelyard_trees::{Bins, Boost, Ensemble, Error, Forest, Matrix, Seed, Training};

use crate::{Data, Kind, scores};

#[test]
fn bad_cells_are_refused() {
    let cells = Matrix::from_rows(&[[1.0, 2.0], [3.0, f64::INFINITY]]);
    let fit = |levels: &[Option<usize>], rows: &[usize]| Bins::fit(cells.view(), levels, rows);
    let infinite = Error::Infinite { row: 1, column: 1 };
    assert!(matches!(fit(&[None], &[0]), Err(Error::Length { expected: 2, found: 1, .. })));
    assert_eq!(fit(&[None; 2], &[2]), Err(Error::NoSuchRow { row: 2, rows: 2 }));
    assert_eq!(fit(&[None; 2], &[1]), Err(infinite.clone()));
    let bins = fit(&[None; 2], &[]).unwrap();
    assert_eq!(bins.apply(cells.view()), Err(infinite));
    assert!(matches!(bins.apply(Matrix::zeros(1, 3).view()), Err(Error::Length { .. })));
}

#[test]
fn bad_training_rows_and_parameters_are_refused() {
    let cells = Matrix::zeros(3, 1);
    let binned = Bins::fit(cells.view(), &[None], &[0]).unwrap().apply(cells.view()).unwrap();
    let refusal = |rows: &[usize], classes: &[usize], weights: &[f64]| {
        Training::new(&binned, rows, classes, 2, Some(weights)).unwrap_err()
    };
    assert!(matches!(refusal(&[0, 1], &[0], &[1.0; 2]), Error::Length { .. }));
    assert!(matches!(refusal(&[0, 1], &[0, 1], &[1.0]), Error::Length { .. }));
    assert_eq!(refusal(&[0, 3], &[0, 1], &[1.0; 2]), Error::NoSuchRow { row: 3, rows: 3 });
    assert_eq!(refusal(&[1, 1], &[0, 1], &[1.0; 2]), Error::RowOrder(1));
    assert_eq!(refusal(&[0, 1], &[0, 2], &[1.0; 2]), Error::NoSuchClass { class: 2, classes: 2 });
    assert_eq!(refusal(&[0, 1], &[0, 1], &[1.0, 0.0]), Error::OneClass);
    assert_eq!(refusal(&[], &[], &[]), Error::OneClass);
    for weight in [-1.0, f64::NAN, f64::INFINITY] {
        assert!(matches!(refusal(&[0, 2], &[0, 1], &[1.0, weight]), Error::Weight { row: 2, .. }));
    }

    let training = Training::new(&binned, &[0, 1], &[0, 1], 2, None).unwrap();
    let refused = |change: fn(&mut Boost)| {
        let mut boost = Boost::default();
        change(&mut boost);
        boost.fit(&training, Seed::new(0)).unwrap_err().to_string()
    };
    assert_eq!(refused(|boost| boost.trees = Some(0)), "trees must be from 1 to 1000000, not 0");
    assert_eq!(refused(|boost| boost.leaves = Some(1)), "leaves must be from 2 to 4096, not 1");
    assert_eq!(
        refused(|boost| boost.rate = Some(f64::NAN)),
        "rate must be above 0 and at most 1, not NaN"
    );
    let mut forest = Forest::default();
    forest.trees = 0;
    assert!(matches!(forest.fit(&training, Seed::new(0)), Err(Error::Range { name: "trees", .. })));
}

#[test]
fn bad_requests_for_scores_are_refused() {
    let data = Data::mixed(50, 3);
    let ensemble = data.fit(Kind::Boost);
    let refusal = |cells: Matrix, row| ensemble.probabilities(cells.view(), &[row]).unwrap_err();
    assert_eq!(ensemble.scores(data.cells.view(), &[0]), Err(Error::ManyClasses(3)));
    assert!(matches!(refusal(Matrix::zeros(1, 5), 0), Error::Length { expected: 4, found: 5, .. }));
    assert_eq!(refusal(Matrix::zeros(1, 4), 1), Error::NoSuchRow { row: 1, rows: 1 });
    assert_eq!(
        refusal(Matrix::from_rows(&[[f64::INFINITY; 4]]), 0),
        Error::Infinite { row: 0, column: 0 }
    );
}

/// Column 3 is column 0 less twice column 1. Rows above 0.5 in it go on to a test of column 2.
fn saved() -> Value {
    json!({
        "columns": 3,
        "differences": [{ "first": 0, "second": 1, "slope": 2.0 }],
        "output": "log_odds",
        "start": [1.0],
        "trees": [[[3, 0.5, "l", 1], 0.25, [2, [1, 4], 3], 0.5, 0.75]],
    })
}

#[test]
fn a_saved_ensemble_keeps_its_meaning() {
    let cells = Matrix::from_rows(&[
        [2.5, 1.0, 4.0],
        [3.0, f64::NAN, 4.0],
        [3.0, 1.0, 4.0],
        [3.0, 1.0, 2.0],
    ]);
    assert_eq!(scores(&serde_json::from_value(saved()).unwrap(), &cells), [1.25, 1.25, 1.5, 1.75]);
}

#[test]
fn a_damaged_ensemble_is_refused() {
    for (place, value) in [
        ("/columns", json!(1)),
        ("/differences", json!([])),
        ("/differences/0/second", json!(3)),
        ("/output", json!("votes")),
        ("/start", json!([])),
        ("/start", json!([0, 0, 0])),
        ("/trees", json!([])),
        ("/trees/0", json!([])),
        ("/trees/0/0/0", json!(4)),
        ("/trees/0/0/3", json!(0)),
        ("/trees/0/1", json!(1e308)),
        ("/trees/0/2/1", json!([4, 1])),
        ("/trees/0/2/2", json!(1)),
        ("/trees/0/2/2", json!(4)),
    ] {
        let mut damaged = saved();
        *damaged.pointer_mut(place).unwrap() = value;
        let message = serde_json::from_value::<Ensemble>(damaged).unwrap_err().to_string();
        assert!(message.starts_with("the saved trees are damaged"), "{place}: {message}");
    }
}

#[test]
fn the_memory_estimate_covers_the_codes_and_never_overflows() {
    assert!(Boost::default().peak_bytes(250_000, 30) > 250_000.0 * 30.0 * 2.0);
    assert!(Forest::default().peak_bytes(usize::MAX, usize::MAX) > u64::MAX as f64);
}
