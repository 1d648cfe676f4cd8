//! A model that is handed on holds no training row, and its probabilities and cut can be relied on.

use serde_json::Value;
use steelyard::{Column, Dataset, Fit, FittedModel, Labels, Matrix, Options, Table};
use steelyard_tests::shifted;

fn sample(positives: usize, negatives: usize, seed: u64) -> Dataset {
    let drawn = shifted(&[1.0, 0.5, 0.0]).sample(positives, negatives, seed).unwrap();
    Dataset::from_table(drawn.table().clone(), drawn.labels().clone())
}

fn fit(model: &str, method: &str, data: &Dataset) -> FittedModel {
    Fit::new(model.parse().unwrap()).method(method.parse().unwrap()).run(data).unwrap()
}

fn numbers_in(value: &Value) -> Vec<f64> {
    match value {
        Value::Array(all) => all.iter().flat_map(numbers_in).collect(),
        Value::Object(all) => all.values().flat_map(numbers_in).collect(),
        other => other.as_f64().into_iter().collect(),
    }
}

/// The least distance from a training row to a prototype, if the file has any.
fn nearest_prototype(value: &Value, table: &Table<'_>) -> Option<f64> {
    if let Some(rows) = value.pointer("/distances_to/rows") {
        let encoder: steelyard::data::Encoder =
            serde_json::from_value(value["encoder"].clone()).unwrap();
        let (prototypes, encoded): (Matrix, _) =
            (serde_json::from_value(rows.clone()).unwrap(), encoder.encode(table).unwrap());
        let distance =
            |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum::<f64>();
        let pairs = (0..table.rows())
            .flat_map(|row| (0..prototypes.rows()).map(move |prototype| (row, prototype)));
        return pairs
            .map(|(row, prototype)| distance(encoded.view().row(row), prototypes.row(prototype)))
            .reduce(f64::min);
    }
    let children = value
        .as_array()
        .into_iter()
        .flatten()
        .chain(value.as_object().into_iter().flat_map(|all| all.values()));
    children.filter_map(|child| nearest_prototype(child, table)).reduce(f64::min)
}

#[test]
fn no_default_model_holds_a_row_an_extreme_or_a_rare_name() {
    let drawn = sample(60, 240, 1);
    let numbers = drawn.table().unwrap().cells();
    let names =
        (0..54).map(|level| format!("Dr {} {level}", if level < 4 { "Common" } else { "Rare" }));
    let mut columns = drawn.table().unwrap().columns().to_vec();
    columns.push(Column::categorical("doctor", names.collect()));
    let doctor = |row: usize| if row.is_multiple_of(2) { row / 2 % 4 } else { 4 + row / 2 % 50 };
    let cell = |row: usize, column: usize| {
        numbers.row(row).get(column).copied().unwrap_or(doctor(row) as f64)
    };
    let table = Table::new(columns, Matrix::from_fn(300, 4, cell)).unwrap();
    let data = Dataset::from_table(table.clone(), drawn.labels().clone());

    let holds = |model: &FittedModel| {
        let file: Value = serde_json::from_str(&model.to_json()).unwrap();
        let is_cell =
            |number: &f64| numbers.values().iter().any(|cell| (cell - number).abs() < 1e-12);
        let has_row = nearest_prototype(&file, &table).is_some_and(|distance| distance < 1e-6);
        [has_row, numbers_in(&file).iter().any(is_cell), model.to_json().contains("Dr Rare")]
    };
    for model in ["lda", "logistic", "logistic:l2=auto", "boost", "distance-ridge", "blend"] {
        let fitted = fit(model, "threshold", &data);
        assert_eq!(holds(&fitted), [false; 3], "{model}");
        assert!(fitted.to_json().contains("Dr Common"));
        assert_eq!(fitted.drift(&data).unwrap(), [""; 0]);
    }
    let mut lifted = Options::default();
    lifted.min_rows = Some(1);
    assert_eq!(
        holds(&Fit::new("blend".parse().unwrap()).options(lifted).run(&data).unwrap()),
        [true; 3]
    );
    assert!(fit("knn", "none", &data).notices()[0].contains("300 training rows"));
}

#[test]
fn probabilities_are_true_to_the_observed_share_after_any_method() {
    let (data, new) = (sample(100, 900, 2), sample(1000, 9000, 3));
    for (model, method) in [
        ("boost", "weight"),
        ("boost", "over"),
        ("lda", "smote"),
        ("logistic", "wilson"),
        ("forest:trees=20", "over"),
    ] {
        let risks = fit(model, method, &data).predict(&new).unwrap().probabilities.unwrap();
        let mean = risks.iter().sum::<f64>() / risks.len() as f64;
        assert!((0.085..0.115).contains(&mean), "{model} {method}: {mean}");
    }
}

#[test]
fn the_scale_of_fractional_weights_changes_nothing() {
    let data = sample(40, 160, 4);
    let scores = |model: &str, scale: f64| {
        let weighted = data
            .clone()
            .with_weights((0..200).map(|row| scale * (0.5 + (row % 3) as f64)).collect());
        fit(model, "none", &weighted).predict(&data).unwrap().scores
    };
    for model in ["lda", "boost", "logistic:l2=auto"] {
        assert_eq!(scores(model, 1.0), scores(model, 2f64.powi(-200)), "{model}");
    }
}

#[test]
fn tied_scores_never_give_a_model_that_flags_nothing() {
    for shift in 0..10 {
        let is_high = |row: usize| row % 10 < 3;
        let table =
            Table::numeric(Matrix::from_fn(400, 1, |row, _| f64::from(is_high(row)))).unwrap();
        let labels = Labels::new(
            (0..400)
                .map(|row| (row / 10 + shift) % if is_high(row) { 3 } else { 11 } == 0)
                .collect(),
        );
        let data = Dataset::from_table(table, labels);
        let model = Fit::new("logistic".parse().unwrap())
            .aim("flag=0.05".parse().unwrap())
            .run(&data)
            .unwrap();
        assert_eq!(
            model.predict(&data).unwrap().is_positive,
            Vec::from_iter((0..400).map(is_high))
        );
        assert!(!model.notices().is_empty());
    }
}
