//! Shapley values against their definition.

use rand::RngExt;

use crate::{Bins, Boost, Ensemble, Forest, Matrix, Seed, Training};

/// The sum of the trees when only the columns in the set `known` are.
fn expected(ensemble: &Ensemble, cells: &[f64], known: usize) -> f64 {
    fn below(ensemble: &Ensemble, tree: usize, index: usize, cells: &[f64], known: usize) -> f64 {
        let node = &ensemble.trees[tree].nodes[index];
        let Some((column, left)) = node.column().zip(node.left()) else {
            return node.value().unwrap();
        };
        let usual = f64::from(ensemble.left_shares[tree][index]) / 1000.0;
        let share =
            if known >> column & 1 == 1 { f64::from(node.sends_left(cells)) } else { usual };
        share * below(ensemble, tree, left, cells, known)
            + (1.0 - share) * below(ensemble, tree, left + 1, cells, known)
    }
    ensemble.start[0]
        + (0..ensemble.trees.len()).map(|tree| below(ensemble, tree, 0, cells, known)).sum::<f64>()
}

#[test]
fn they_are_the_mean_gains_over_all_sets_of_columns() {
    const COLUMNS: usize = 10;
    let factorial = |count: usize| (1..=count).product::<usize>() as f64;
    let mut random = Seed::new(3).stream();
    // Ties and gaps, and a category in the first column.
    let cells = Matrix::from_fn(400, COLUMNS, |_, _| {
        Some(f64::from(random.random_range(0..7))).filter(|&cell| cell < 6.0).unwrap_or(f64::NAN)
    });
    let rows: Vec<usize> = (0..400).collect();
    let classes: Vec<usize> = rows
        .iter()
        .map(|&row| usize::from(cells.row(row)[0] * cells.row(row)[1] > 8.0 || row % 7 == 0))
        .collect();
    let levels: Vec<_> = (0..COLUMNS).map(|column| (column == 0).then_some(6)).collect();
    let binned = Bins::fit(cells.view(), &levels, &rows).unwrap().apply(cells.view()).unwrap();
    let training = Training::new(&binned, &rows, &classes, 2, None).unwrap();
    let boost = Boost { trees: Some(5), ..Boost::default() }.fit(&training, Seed::new(0));
    for ensemble in [boost, Forest { trees: 3, ..Forest::default() }.fit(&training, Seed::new(0))]
        .map(Result::unwrap)
    {
        let (base, values) = ensemble.shapley_values(cells.view(), &rows[..4], 0).unwrap();
        for row in 0..4 {
            let of_sets: Vec<f64> =
                (0..1 << COLUMNS).map(|known| expected(&ensemble, cells.row(row), known)).collect();
            assert!((base - of_sets[0]).abs() < 1e-12);
            for column in 0..COLUMNS {
                let gain = |set: usize| {
                    let size = set.count_ones() as usize;
                    factorial(size) * factorial(COLUMNS - 1 - size) / factorial(COLUMNS)
                        * (of_sets[set | 1 << column] - of_sets[set])
                };
                let wanted: f64 =
                    (0..1 << COLUMNS).filter(|set| set >> column & 1 == 0).map(gain).sum();
                assert!(
                    (values.row(row)[column] - wanted).abs() < 1e-10,
                    "row {row}, column {column}"
                );
            }
        }
    }
}
