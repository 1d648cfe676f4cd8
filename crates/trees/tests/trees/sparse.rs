//! Sparse rows against the same rows written out.

use rand::RngExt;
use steelyard_data::SparseMatrix;
use steelyard_trees::{Binned, Bins, Boost, Ensemble, Forest, Matrix, Seed, Training};

#[test]
fn trees_on_sparse_rows_are_those_on_dense_ones() {
    for seed in 0..4 {
        // Few values, so that both kinds of bins have one for each; of both signs, with gaps.
        let mut random = Seed::new(seed).stream();
        let values = [-1.0, 2.0, 2.0, f64::NAN];
        let dense = Matrix::from_fn(900, 7, |_, _| {
            values.get(random.random_range(0..14)).copied().unwrap_or(0.0)
        });
        let mut sparse = SparseMatrix::of_width(7);
        for row in 0..900 {
            sparse
                .push_row(&Vec::from_iter(
                    dense.row(row).iter().copied().enumerate().filter(|(_, cell)| *cell != 0.0),
                ))
                .unwrap();
        }
        let rows: Vec<usize> = (0..900).filter(|row| row % 9 > 0).collect();
        let classes: Vec<usize> = rows
            .iter()
            .map(|&row| usize::from(dense.row(row)[1] - dense.row(row)[4] > 0.5 || row % 11 == 0))
            .collect();
        let of_dense =
            Bins::fit(dense.view(), &[None; 7], &rows).unwrap().apply(dense.view()).unwrap();
        let of_sparse = Binned::of_sparse(&sparse, &rows).unwrap();
        let [on_dense, on_sparse] = [&of_dense, &of_sparse]
            .map(|binned| Training::new(binned, &rows, &classes, 2, None).unwrap());

        let mut boost = Boost::default();
        (boost.trees, boost.leaves) = (Some(20), Some(6));
        let mut forest = Forest::default();
        forest.trees = 5;
        let fits = |training: &Training<'_>| {
            [
                boost.fit(training, Seed::new(0)).unwrap(),
                forest.fit(training, Seed::new(0)).unwrap(),
            ]
        };
        for (plain, fast) in fits(&on_dense).iter().zip(fits(&on_sparse)) {
            let scores = fast.on_sparse(&sparse, &rows, Ensemble::scores).unwrap();
            assert_eq!(scores, fast.scores(dense.view(), &rows).unwrap());
            assert_eq!(scores, plain.scores(dense.view(), &rows).unwrap());
        }
    }
}
