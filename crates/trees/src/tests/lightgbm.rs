//! Boosting without its random parts, against LightGBM. `make.py` writes the fixture.

use serde::Deserialize;

use crate::boost::Settings;
use crate::split::Rules;
use crate::{Bins, Matrix, Seed, Training};

#[derive(Deserialize)]
struct Fixture {
    cells: Vec<[Option<f64>; 4]>,
    cases: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    name: String,
    classes: Vec<usize>,
    weights: Option<Vec<f64>>,
    /// For the first rows.
    probabilities: Vec<Vec<f64>>,
}

#[test]
fn probabilities_are_those_of_lightgbm() {
    let fixture: Fixture = serde_json::from_str(include_str!("lightgbm.json")).unwrap();
    let rows: Vec<_> = (0..fixture.cells.len()).collect();
    let cells = Matrix::from_fn(rows.len(), 4, |row, column| {
        fixture.cells[row][column].unwrap_or(f64::NAN)
    });
    let bins = Bins::fit(cells.view(), &[None, None, None, Some(3)], &rows).unwrap();
    let binned = bins.apply(cells.view()).unwrap();
    let rules = Rules { least_rows: 1, l2: 1.0, thresholds: 255, level_cost: 0.0 };
    let settings =
        Settings { trees: 20, rate: 0.1, leaves: 6, row_share: 1.0, column_share: 1.0, rules };

    assert_eq!(fixture.cases.len(), 3);
    for case in fixture.cases {
        let class_count = case.probabilities[0].len();
        let training =
            Training::new(&binned, &rows, &case.classes, class_count, case.weights.as_deref())
                .unwrap();
        let found =
            settings.fit(&training, Seed::new(0)).probabilities(cells.view(), &rows).unwrap();
        for (found, expected) in found.values().iter().zip(case.probabilities.concat()) {
            // LightGBM holds gradients in single precision.
            assert!((found - expected).abs() < 1e-6, "{}: {found} is not {expected}", case.name);
        }
    }
}
