//! Saved models. One that loads must also predict, and load again once saved.
#![cfg_attr(fuzzing, no_main)]

use steelyard_data::{Matrix, Table};
use steelyard_experiment::Fitted;

steelyard_fuzz::target!(check);

fn check(bytes: &[u8]) {
    steelyard_fuzz::options(None);
    let Ok(fitted) = Fitted::from_json(bytes) else { return };
    if let Some(columns) = fitted.columns() {
        let cells = Matrix::zeros(2, columns.len());
        let _ = Table::new(columns, cells).map(|table| fitted.predict(&table));
    }
    if let Some((prototypes, _)) = fitted.prototypes() {
        let new = Matrix::from_fn(2, prototypes.len(), |row, column| (row + column) as f64);
        let _ = fitted.predict_dissimilarities(new.view());
    }
    Fitted::from_json(fitted.to_json().as_bytes()).expect("what was saved is read");
}
