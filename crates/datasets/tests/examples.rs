//! The bundled tables against their published counts and against independent copies.

use steelyard_datasets::Example;

/// Each row with its numbers in one spelling, sorted.
fn complete_rows(csv: &str) -> Vec<Vec<String>> {
    let cell = |cell: &str| cell.parse::<f64>().map_or(cell.to_owned(), |value| value.to_string());
    let lines = csv.lines().filter(|line| !line.contains('?'));
    let mut rows: Vec<Vec<_>> = lines.map(|line| line.split(',').map(cell).collect()).collect();
    rows.sort();
    rows
}

#[test]
fn each_has_its_published_counts() {
    let expected = [
        ("breast", 81, 277),
        ("ecoli", 35, 336),
        ("german", 300, 1000),
        ("german-categorical", 300, 1000),
        ("glass", 17, 214),
        ("haberman", 81, 306),
        ("iris", 50, 150),
        ("letter", 789, 20000),
        ("new-thyroid", 30, 215),
        ("satimage", 1358, 6435),
        ("segment", 330, 2310),
        ("vehicle", 199, 846),
        ("wine", 48, 178),
        ("yeast", 429, 1484),
    ];
    let counts = |example: &Example| {
        let csv = example.csv().unwrap();
        let positives =
            csv.lines().filter(|line| line.rsplit(',').next() == Some(example.positive));
        (example.name, positives.count(), csv.lines().count() - 1)
    };
    assert_eq!(Example::all().iter().map(counts).collect::<Vec<_>>(), expected);
}

#[test]
#[ignore = "needs STEELYARD_TEST_DATA"]
fn each_equals_an_independent_copy() {
    let folder = std::path::PathBuf::from(std::env::var("STEELYARD_TEST_DATA").unwrap());
    for example in Example::all() {
        let copy = std::fs::read_to_string(folder.join(format!("{}.csv", example.name))).unwrap();
        assert!(complete_rows(&example.csv().unwrap()) == complete_rows(&copy), "{example:?}");
    }
}
