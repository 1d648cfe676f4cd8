//! Work on a matrix of dissimilarities.

use approx::assert_abs_diff_eq;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use steelyard::data::{Labels, Matrix, Scale, Table};
use steelyard::dissimilarity::{Layout, StoredMatrix};
use steelyard::experiment::{Method, Pipeline, Problem, Settings, Space, resample};
use steelyard_tests::{Desk, arm, assert_says, column, numbers};

fn on_a_line(points: &[f64], map: fn(f64) -> f64) -> StoredMatrix<'static> {
    let entry = |a: usize, b: usize| map((points[a] - points[b]).abs());
    let entries = Matrix::from_fn(points.len(), points.len(), entry).values().to_vec();
    StoredMatrix::new(entries, points.len(), Layout::Rows).unwrap()
}

fn direct() -> Settings {
    let mut settings = Settings::default();
    settings.space = Some(Space::Direct);
    settings
}

#[test]
fn a_matrix_is_cut_both_ways() {
    let matrix = on_a_line(&[0.0, 1.0, 3.0, 7.0, 8.5, 11.0], |distance| distance);
    let labels = Labels::new((0..6).map(|row| row >= 4).collect());
    let problem = Problem::matrix(&matrix, &labels).unwrap();
    let pipeline = Pipeline::new("knn".parse().unwrap(), "none".parse().unwrap(), direct());
    let left_out = |row: usize| {
        let training = Vec::from_iter((0..6).filter(|&other| other != row));
        pipeline.evaluate(&problem, &training, &[row]).unwrap().is_positive[0]
    };
    // 3 of 4 negatives and 1 of 2 positives are right: a balanced accuracy of 0.625.
    assert_eq!(Vec::from_iter((0..6).map(left_out)), [false, false, false, true, false, true]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(0), ..Default::default() })]

    #[test]
    fn the_direct_space_selects_as_the_features_do(points in prop::collection::vec(0..30u8, 24..60)) {
        let points = Vec::from_iter(points.into_iter().map(f64::from));
        let labels = Labels::new((0..points.len()).map(|row| row % 4 == 0).collect());
        let table = Table::numeric(Matrix::new(points.clone(), points.len(), 1).unwrap()).unwrap();
        let mut unscaled = Settings::default();
        unscaled.scale = Scale::None;
        let kept = |problem: Problem<'_>, method: &Method, settings: &Settings| {
            resample(&problem, method, settings).ok().map(|found| found.kept)
        };
        let on_matrix = |method: &Method, map: fn(f64) -> f64| {
            kept(Problem::matrix(&on_a_line(&points, map), &labels).unwrap(), method, &direct())
        };
        for method in Method::list("wilson,wilson:hard,hart,hart:hard,tomek,ncr,modeseek").unwrap() {
            let expected = kept(Problem::table(&table, &labels).unwrap(), &method, &unscaled);
            prop_assert_eq!(&on_matrix(&method, |distance| distance), &expected);
            prop_assert_eq!(&on_matrix(&method, f64::ln_1p), &expected);
        }
    }
}

fn with_matrix() -> Desk {
    let desk = Desk::default();
    desk.run("steelyard resample --example glass --method none --out glass.csv");
    desk.run("steelyard distances glass.csv --positive 3 --scale none --out matrix.csv");
    desk.write("labels.txt", column(&desk.read("glass.csv"), "class").join("\n"));
    desk
}

const MATRIX: &str = "--matrix matrix.csv --labels labels.txt --positive 3";

#[test]
fn a_matrix_gives_the_results_of_the_table_that_it_came_from() {
    let desk = with_matrix();
    let arms = "--models knn,fisher:ridge=auto --methods none,tuned,under,wilson,hart --repeats 1";
    let stored = desk.json(&format!("steelyard compare {MATRIX} {arms}"));
    let table = "glass.csv --positive 3 --scale none --space dissimilarity";
    let measured = desk.json(&format!("steelyard compare {table} {arms}"));
    for found in stored["results"].as_array().unwrap() {
        let [model, method] = ["model", "method"].map(|key| found[key].as_str().unwrap());
        let [a, b] = [found, arm(&measured, model, method)]
            .map(|arm| arm["metrics"]["balanced_accuracy"]["mean"].as_f64().unwrap());
        assert_abs_diff_eq!(a, b, epsilon = 1e-9);
    }
}

#[test]
fn a_model_needs_only_the_dissimilarities_to_its_prototypes() {
    let desk = with_matrix();
    let pipeline = "--model fisher --method kcentres:n=5 --prune columns";
    desk.run(&format!("steelyard fit {MATRIX} {pipeline} --out model.json"));
    let listed = numbers(&desk.run("steelyard predict model.json --prototypes"), "index");
    assert_eq!(listed.len(), 10);
    let narrow = |line: &str| {
        let cells: Vec<&str> = line.split(',').collect();
        Vec::from_iter(listed.iter().map(|&index| cells[index as usize])).join(",") + "\n"
    };
    desk.write("narrow.csv", String::from_iter(desk.read("matrix.csv").lines().map(narrow)));
    let predict = |file: &str| desk.run(&format!("steelyard predict model.json --matrix {file}"));
    assert_eq!(predict("narrow.csv"), predict("matrix.csv"));
}

#[test]
fn a_bad_matrix_gets_its_cause_and_an_odd_one_a_notice() {
    let desk = Desk::default();
    desk.write("labels.txt", "a\na\nb\n");
    let command = "steelyard inspect --matrix matrix.csv --labels labels.txt";
    let faults = [
        ("0,1,2,3\n1,0,3,4\n2,3,0,5\n", "square"),
        ("0,1,2\n1,0,NaN\n2,3,0\n", "line 2"),
        ("0,1,2\n1,0,-3\n2,-3,0\n", "negative"),
        ("1,0.2,0.1\n0.2,1,0.3\n0.1,0.3,1\n", "similarities"),
    ];
    for (matrix, cause) in faults {
        desk.write("matrix.csv", matrix).refuses(command, &["matrix.csv", cause]);
    }
    desk.write("matrix.csv", "0,1,2\n1.5,0,2\n2,2,0\n");
    assert_says(&desk.expect(0, command).1, &["symmetric"]);
    desk.refuses("steelyard inspect --matrix matrix.csv", &["--labels"]);
}
