//! The command and the library give one answer. `test_compare.py` holds Python to the command on
//! the same table.

use steelyard::{Column, Compare, Dataset, FittedModel, Labels, Matrix, ReadOptions, Table};
use steelyard_tests::{Desk, root};

#[test]
fn a_file_and_a_table_in_memory_give_the_answer_and_the_model_of_the_command() {
    let path = root().join("tests/fixtures/clinic.csv");
    let desk = Desk::default();
    let flags = "--group ward --weight weight --repeats 1 --folds 3 --save model.json";
    let of_command = desk.json(&format!("steelyard compare '{}' {flags}", path.display()));
    assert_eq!(of_command["data"]["features"], 3);
    let saved = FittedModel::load(desk.path("model.json")).unwrap();

    let options = ReadOptions::default().group("ward").weight("weight");
    let from_file = Dataset::read(&path, &options).unwrap();
    let in_memory = in_memory(&std::fs::read_to_string(&path).unwrap());
    assert!(in_memory.gaps_notice().unwrap().contains("'marker' (13 rows)"));
    for data in [from_file, in_memory] {
        let comparison = Compare::new().folds(3).repeats(1).run(&data).unwrap();
        for key in ["recommendation", "results", "data"] {
            assert_eq!(comparison.to_json()[key], of_command[key], "{key}");
        }
        let fitted = comparison.fit(&data).unwrap();
        assert_eq!(fitted.predict(&data).unwrap(), saved.predict(&data).unwrap());
    }
}

/// The columns are the patient, age, marker, smoking, ward, weight and outcome.
fn in_memory(csv: &str) -> Dataset {
    let rows: Vec<Vec<&str>> = csv.lines().skip(1).map(|line| line.split(',').collect()).collect();
    let texts = |column: usize| rows.iter().map(move |row| row[column]);
    let levels = ["never", "former", "current"];
    let columns = vec![
        Column::categorical("patient", texts(0).map(str::to_owned).collect()),
        Column::numeric("age"),
        Column::numeric("marker"),
        Column::categorical("smoking", levels.map(str::to_owned).into()),
    ];
    let cell = |row: usize, column: usize| match column {
        0 => row as f64,
        3 => levels.iter().position(|&level| level == rows[row][3]).unwrap() as f64,
        _ => rows[row][column].parse().unwrap_or(f64::NAN),
    };
    let table = Table::new(columns, Matrix::from_fn(rows.len(), 4, cell)).unwrap();
    let labels = Labels::new(texts(6).map(|label| label == "ill").collect()).named("ill", "well");
    Dataset::from_table(table, labels)
        .with_groups(texts(4).map(|ward| ward[1..].parse().unwrap()).collect())
        .with_weights(texts(5).map(|weight| weight.parse().unwrap()).collect())
}
