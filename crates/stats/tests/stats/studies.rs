//! Published results that follow from these tests alone.

use approx::assert_abs_diff_eq;
use steelyard_stats::{feature_tests, friedman, rank_methods};

/// Table 3 of Millán-Giraldo, García and Sánchez (2012): eight data sets by nine selections.
const NEAREST_NEIGHBOUR: [[f64; 9]; 8] = [
    [0.575, 0.574, 0.562, 0.620, 0.598, 0.646, 0.587, 0.626, 0.610],
    [0.791, 0.866, 0.774, 0.706, 0.668, 0.838, 0.776, 0.815, 0.676],
    [0.535, 0.551, 0.539, 0.699, 0.693, 0.681, 0.587, 0.692, 0.623],
    [0.575, 0.575, 0.578, 0.575, 0.565, 0.600, 0.585, 0.602, 0.589],
    [0.775, 0.846, 0.746, 0.830, 0.793, 0.887, 0.741, 0.849, 0.738],
    [0.624, 0.632, 0.625, 0.687, 0.674, 0.707, 0.686, 0.694, 0.690],
    [0.579, 0.606, 0.580, 0.699, 0.673, 0.679, 0.572, 0.728, 0.588],
    [0.660, 0.668, 0.641, 0.692, 0.676, 0.719, 0.662, 0.710, 0.653],
];

/// Table 4 of the same paper.
const FISHER: [[f64; 9]; 8] = [
    [0.629, 0.625, 0.609, 0.567, 0.560, 0.596, 0.530, 0.583, 0.552],
    [0.736, 0.857, 0.738, 0.794, 0.773, 0.860, 0.760, 0.861, 0.737],
    [0.678, 0.693, 0.658, 0.535, 0.530, 0.570, 0.553, 0.566, 0.552],
    [0.575, 0.604, 0.580, 0.586, 0.575, 0.586, 0.601, 0.592, 0.600],
    [0.872, 0.883, 0.833, 0.792, 0.766, 0.815, 0.694, 0.834, 0.704],
    [0.693, 0.687, 0.676, 0.612, 0.604, 0.657, 0.673, 0.649, 0.671],
    [0.660, 0.742, 0.647, 0.584, 0.580, 0.606, 0.573, 0.611, 0.574],
    [0.690, 0.710, 0.672, 0.659, 0.643, 0.688, 0.663, 0.680, 0.654],
];

/// The bottom rows of Tables 5 and 6: how many others each selection beats, the original aside.
fn wins(table: &[[f64; 9]; 8], level: f64) -> [usize; 8] {
    let ranking = rank_methods(&table.map(|row| row[1..].to_vec()), true).unwrap();
    std::array::from_fn(|method| {
        ranking.pairs.iter().filter(|pair| pair.winner == Some(method) && pair.p < level).count()
    })
}

#[test]
fn millan_tables_3_and_5() {
    let test = friedman(&NEAREST_NEIGHBOUR.map(Vec::from), true).unwrap();
    assert_eq!(test.average_ranks, [7.125, 5.375, 7.375, 3.875, 5.5, 1.875, 6.125, 2.0, 5.75]);
    assert_abs_diff_eq!(test.statistic, 34.7113, epsilon = 5e-5);
    assert_eq!(wins(&NEAREST_NEIGHBOUR, 0.10), [1, 0, 2, 0, 6, 0, 6, 0]);
    assert_eq!(wins(&NEAREST_NEIGHBOUR, 0.05), [1, 0, 1, 0, 6, 0, 5, 0]);
}

#[test]
fn millan_tables_4_and_6() {
    let test = friedman(&FISHER.map(Vec::from), true).unwrap();
    // The paper cuts these sixteenths short: 3.437, 6.312 and so on.
    let ranks = [3.4375, 1.5, 4.375, 6.3125, 7.6875, 4.3125, 6.375, 4.125, 6.875];
    assert_eq!(test.average_ranks, ranks);
    assert_abs_diff_eq!(test.statistic, 32.7850, epsilon = 5e-5);
    assert_eq!(wins(&FISHER, 0.10), [7, 2, 1, 0, 4, 0, 4, 0]);
    assert_eq!(wins(&FISHER, 0.05), [7, 1, 1, 0, 4, 0, 2, 0]);
}

/// Table 2 of Xue and Titterington (2008): features, and those that fail each test.
#[test]
#[ignore = "needs STEELYARD_TEST_DATA"]
fn xue_table_2() {
    let folder = std::env::var("STEELYARD_TEST_DATA").unwrap();
    for (name, positive, expected) in [
        // The paper has 12 unequal variances here; R and SciPy both find 14.
        ("letter", "A", [16, 16, 14]),
        ("satimage", "3", [36, 36, 36]),
        ("waveform", "1", [21, 15, 15]),
        ("segment", "BRICKFACE", [18, 18, 18]),
        ("vehicle", "van", [18, 18, 14]),
        ("pima", "1", [8, 8, 5]),
        ("new-thyroid", "3", [5, 5, 3]),
        ("glass", "3", [9, 9, 2]),
        ("wine", "3", [13, 12, 10]),
        ("iris", "Iris-virginica", [4, 3, 3]),
    ] {
        let mut reader = csv::Reader::from_path(format!("{folder}/{name}.csv")).unwrap();
        let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
        let label = rows[0].len() - 1;
        let mut counts = [0; 3];
        for column in (0..label).filter(|&at| rows.iter().any(|row| row[at] != rows[0][at])) {
            let class = |wanted: bool| -> Vec<f64> {
                let members = rows.iter().filter(|row| (&row[label] == positive) == wanted);
                members.map(|row| row[column].parse().unwrap()).collect()
            };
            let tests = feature_tests(&class(true), &class(false));
            counts[0] += 1;
            counts[1] += usize::from(tests.normality_rejected);
            counts[2] += usize::from(tests.equal_variance_rejected);
        }
        assert_eq!(counts, expected, "{name}");
    }
}
