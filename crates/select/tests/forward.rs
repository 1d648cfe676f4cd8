//! Forward selection against a plain version that fits every candidate anew.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use steelyard_select::dissimilarity::{Dissimilarities, Matrix, Measure, Points, Seed, TieOrder};
use steelyard_select::{Error, Pool};

/// The weighted squared error of the best fit of each class's indicator on a constant and `columns`.
fn plain_error(points: &Points<'_>, codes: &[usize], weights: &[f64], columns: &[usize]) -> f64 {
    let rows = || 0..codes.len();
    let of_class = |class: usize| {
        rows().filter(|&row| codes[row] == class).map(|row| weights[row]).sum::<f64>()
    };
    let roots: Vec<f64> = rows().map(|row| (weights[row] / of_class(codes[row])).sqrt()).collect();
    let weighted =
        |value: &dyn Fn(usize) -> f64| Vec::from_iter(rows().map(|row| roots[row] * value(row)));
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let residual = |mut vector: Vec<f64>, basis: &[Vec<f64>]| {
        for axis in basis {
            let slope = dot(&vector, axis) / dot(axis, axis);
            vector.iter_mut().zip(axis).for_each(|(value, along)| *value -= slope * along);
        }
        vector
    };
    let mut basis = vec![weighted(&|_| 1.0)];
    for &column in columns {
        let rest = residual(weighted(&|row| points.between(row, column)), &basis);
        if dot(&rest, &rest) > 1e-12 {
            basis.push(rest);
        }
    }
    let error = |class: usize| residual(weighted(&|row| f64::from(codes[row] == class)), &basis);
    (0..3).map(error).map(|rest| dot(&rest, &rest)).sum()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(0), ..Default::default() })]

    #[test]
    fn each_prototype_lowers_the_error_as_much_as_any_could(
        cells in vec((0..4_u8, 0..4_u8, 1..4_u8), 9..30),
        classes in 2..4_usize,
    ) {
        let (count, all) = (cells.len(), Vec::from_iter(0..cells.len()));
        let x = Matrix::from_fn(count, 2, |row, column| [cells[row].0, cells[row].1][column].into());
        let points = Points::new(x, Measure::Euclidean).unwrap();
        let codes = Vec::from_iter((0..count).map(|row| (row % 4).min(classes - 1)));
        let weights = Vec::from_iter(cells.iter().map(|cell| f64::from(cell.2)));
        let ties = TieOrder::shuffled(count, Seed::new(1));
        let pool = Pool::multiclass(&points, &codes, &all, &ties).unwrap();
        let forward = pool.forward(&all, Some(&weights), 5, Seed::new(0)).unwrap();

        let chosen = forward.choose(5).unwrap();
        prop_assert!(chosen.starts_with(&forward.choose(2).unwrap()));
        for (step, &prototype) in chosen.iter().enumerate() {
            let with = |next: usize| plain_error(&points, &codes, &weights, &[&chosen[..step], &[next]].concat());
            prop_assert!(with(prototype) <= (0..count).map(with).fold(f64::MAX, f64::min) + 1e-9);
            prop_assert!(chosen[..step].iter().all(|&earlier| points.between(earlier, prototype) > 0.0));
        }
    }
}

/// Points on a line, which refuses to be asked for every pair.
struct LongLine(usize);

impl Dissimilarities for LongLine {
    fn objects(&self) -> usize {
        self.0
    }

    fn between(&self, from: usize, to: usize) -> f64 {
        from.abs_diff(to) as f64
    }

    fn block(&self, from: &[usize], to: &[usize]) -> Matrix {
        assert_eq!(to.len(), 1000);
        Matrix::from_fn(from.len(), to.len(), |row, column| self.between(from[row], to[column]))
    }
}

#[test]
fn a_sample_of_many_objects_keeps_the_rare_class() {
    let (line, all) = (LongLine(200_000), Vec::from_iter(0..200_000));
    let is_positive = Vec::from_iter(all.iter().map(|row| (99_990..100_010).contains(row)));
    let ties = TieOrder::shuffled(all.len(), Seed::new(0));
    let pool = Pool::new(&line, &is_positive, &all, &ties).unwrap();
    let chosen = pool.forward(&all, None, 1, Seed::new(0)).unwrap().choose(1).unwrap();
    assert!(is_positive[chosen[0]]);
}

#[test]
fn the_size_grows_with_the_clusters_of_positives() {
    let needed = |clusters: usize| {
        // Each cluster has an axis of its own, and the negatives are in as many more.
        let at = |row: usize, axis: usize| {
            f64::from(row % (2 * clusters) == axis)
                + 0.1 * ((row * 31 + axis * 17) as f64).powi(2).sin()
        };
        let points =
            Points::new(Matrix::from_fn(240, 2 * clusters, at), Measure::Euclidean).unwrap();
        let (all, ties) = (Vec::from_iter(0..240), TieOrder::shuffled(240, Seed::new(0)));
        let is_positive = Vec::from_iter(all.iter().map(|row| row % 2 == 0));
        let pool = Pool::new(&points, &is_positive, &all, &ties).unwrap();
        let (first, second) = all.split_at(120);
        let forward = pool.forward(&all, None, 100, Seed::new(0)).unwrap();
        assert_eq!(forward.choose(0), Err(Error::Zero("n")));
        forward.fewest_needed(&[[first, second], [second, first]], 100)
    };
    assert!(needed(6) >= 6);
    assert!(needed(1) < needed(6));
}
