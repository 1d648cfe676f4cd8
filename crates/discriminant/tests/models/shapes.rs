//! The solvers for wide, many-column and sparse rows, against those for few dense columns.

use approx::assert_abs_diff_eq;
use proptest::prelude::*;
use rand::RngExt;
use steelyard_data::{Column, Encoder, Scale, Seed, Table};
use steelyard_discriminant::linalg::{Matrix, SparseMatrix, WeightedRows};
use steelyard_discriminant::{
    Classifier, L2Logistic, Lda, Logistic, Shrink, SparseTraining, Training,
};

/// Values on a coarse grid, with correlated columns, a constant one and a repeated row.
fn grid(rows: usize, columns: usize, seed: u64) -> Matrix {
    let mut random = Seed::new(seed).stream();
    let mut x = Matrix::from_fn(rows, columns, |_, _| f64::from(random.random_range(0..5)));
    for row in 0..rows {
        let cells = x.row_mut(row);
        (cells[0], cells[1]) = (7.0, 1000.0 + cells[2] + cells[3]);
    }
    let first = x.row(0).to_vec();
    x.row_mut(1).copy_from_slice(&first);
    x
}

/// Every fourth row is positive, and the last five are new.
fn classes(rows: usize) -> [Vec<(usize, f64)>; 2] {
    let weighted = (0..rows - 5).map(|row| (row, (1 + row % 3) as f64));
    let (positives, negatives) = weighted.partition(|(row, _)| row.is_multiple_of(4));
    [positives, negatives]
}

fn scores(
    x: &Matrix,
    classes: &[Vec<(usize, f64)>; 2],
    fit: impl Fn(&Training<'_>) -> Classifier,
) -> Vec<f64> {
    let parts =
        classes.each_ref().map(|class| class.iter().copied().unzip::<_, _, Vec<_>, Vec<_>>());
    let [positives, negatives] = parts
        .each_ref()
        .map(|(rows, weights)| WeightedRows::new(x.view(), rows, Some(weights)).unwrap());
    let classifier = fit(&Training::new(positives, negatives).unwrap());
    classifier.scores(x.view(), &Vec::from_iter(0..x.rows())).unwrap()
}

/// Rows without weight change nothing, but make the rows outnumber the columns.
fn padded(mut classes: [Vec<(usize, f64)>; 2], columns: usize) -> [Vec<(usize, f64)>; 2] {
    classes[1].extend(vec![(1, 0.0); columns]);
    classes
}

fn l2(penalty: f64) -> L2Logistic {
    let mut model = L2Logistic::default();
    model.l2 = Some(penalty);
    model
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(12))]

    #[test]
    fn wide_rows_give_the_fit_of_the_columns(rows in 14..30_usize, columns in 30..60_usize, seed: u64) {
        let (x, wide) = (grid(rows, columns, seed), classes(rows));
        let tall = padded(wide.clone(), columns);
        for shrink in [None, Some(Shrink::By(0.3)), Some(Shrink::Auto)] {
            let mut lda = Lda::default();
            lda.shrink = shrink;
            let [found, plain] = [&wide, &tall].map(|rows| scores(&x, rows, |on| lda.fit(on).unwrap()));
            assert_abs_diff_eq!(found[..], plain[..], epsilon = 1e-7);
        }
        let [found, plain] = [&wide, &tall].map(|rows| scores(&x, rows, |on| Logistic::default().fit(on).unwrap()));
        assert_abs_diff_eq!(found[..], plain[..], epsilon = 1e-4);
        let [found, plain] = [&wide, &tall].map(|rows| scores(&x, rows, |on| l2(0.5).fit(on, &[]).unwrap()));
        assert_abs_diff_eq!(found[..], plain[..], epsilon = 1e-7);
    }

    #[test]
    fn sparse_rows_give_the_fit_of_dense_ones(levels in 3..40_usize, seed: u64) {
        let (rows, mut random) = (90, Seed::new(seed).stream());
        let names = |count: usize| Vec::from_iter((0..count).map(|level| level.to_string()));
        let columns = vec![
            Column::categorical("few", names(3)),
            Column::categorical("many", names(levels)),
            Column::numeric("offset"),
        ];
        let cells = Matrix::from_fn(rows, 3, |_, column| match column {
            _ if random.random_bool(0.1) => f64::NAN,
            2 => 1e6 + f64::from(random.random_range(0..4)),
            _ => random.random_range(0..[3, levels][column]) as f64,
        });
        let (table, training) = (Table::new(columns, cells).unwrap(), Vec::from_iter(0..rows - 5));
        let encoder = Encoder::fit(&table, &training, Scale::None).unwrap().marking_gaps(&table, &training).unwrap();
        let (dense, sparse) = (encoder.encode(&table).unwrap().into_owned(), encoder.encode_sparse(&table).unwrap());
        let (classes, all) = (classes(rows), Vec::from_iter(0..rows));
        let on_sparse = SparseTraining::new(&sparse, &classes[0], &classes[1]).unwrap();

        let found = Logistic::default().fit_sparse(&on_sparse).unwrap().sparse_scores(&sparse, &all).unwrap().unwrap();
        let plain = scores(&dense, &classes, |on| Logistic::default().fit(on).unwrap());
        assert_abs_diff_eq!(found[..], plain[..], epsilon = 1e-5);
        let found = l2(0.5).fit_sparse(&on_sparse, Vec::new()).unwrap().sparse_scores(&sparse, &all).unwrap().unwrap();
        assert_abs_diff_eq!(found[..], scores(&dense, &classes, |on| l2(0.5).fit(on, &[]).unwrap())[..], epsilon = 1e-8);
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(3))]

    /// The dense fit of so few rows is direct, and that of so many sparse columns iterates.
    #[test]
    fn thousands_of_sparse_columns_give_the_fit_of_dense_ones(seed: u64) {
        let (rows, mut random) = (150, Seed::new(seed).stream());
        let mut x = Matrix::from_fn(rows, 2500, |_, column| {
            f64::from(random.random_bool(1.0 / (column + 2) as f64)) * f64::from(random.random_range(1..4))
        });
        let first = x.row(0).to_vec();
        x.row_mut(1).copy_from_slice(&first);
        let (sparse, classes, all) = (SparseMatrix::from(x.view()), classes(rows), Vec::from_iter(0..rows));
        let on_sparse = SparseTraining::new(&sparse, &classes[0], &classes[1]).unwrap();
        let of_sparse = |fit: Classifier| fit.sparse_scores(&sparse, &all).unwrap().unwrap();

        let found = of_sparse(l2(0.5).fit_sparse(&on_sparse, Vec::new()).unwrap());
        assert_abs_diff_eq!(found[..], scores(&x, &classes, |on| l2(0.5).fit(on, &[]).unwrap())[..], epsilon = 1e-6);
        let found = of_sparse(Logistic::default().fit_sparse(&on_sparse).unwrap());
        let plain = scores(&x, &classes, |on| Logistic::default().fit(on).unwrap());
        assert_abs_diff_eq!(found[..], plain[..], epsilon = 1e-3);
    }

    /// At the minimum, the rows' gradient is the penalty's.
    #[test]
    fn many_columns_reach_the_minimum(columns in 300..340_usize, seed: u64) {
        let mut x = grid(2000, columns, seed);
        // Equal spreads and mild correlations, on which conjugate gradients do not give up.
        (0..x.rows()).for_each(|row| x.row_mut(row)[1] = 0.0);
        let classes = classes(x.rows());
        let (slopes, penalty) = (std::cell::RefCell::new(Vec::new()), 30.0);
        let scores = scores(&x, &classes, |on| {
            let classifier = l2(penalty).fit(on, &[]).unwrap();
            slopes.replace(classifier.linear().unwrap().slopes.clone());
            classifier
        });
        for (column, slope) in slopes.take().into_iter().enumerate() {
            let term = |&(row, weight): &(usize, f64)| {
                let residual = f64::from(row.is_multiple_of(4)) - 1.0 / (1.0 + (-scores[row]).exp());
                weight * residual * x.row(row)[column]
            };
            assert_abs_diff_eq!(classes.iter().flatten().map(term).sum::<f64>(), penalty * slope, epsilon = 1e-4);
        }
    }
}
