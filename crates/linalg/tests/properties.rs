//! The fast paths against plain versions.

use approx::assert_abs_diff_eq;
use faer::Mat;
use proptest::collection::vec;
use proptest::prelude::*;
use steelyard_linalg::{
    Gram, LeastSquares, Matrix, Moments, Variances, WeightedRows, Whitener, dot,
};

/// Small whole numbers, so that equal rows, equal columns and exact dependence all occur.
fn matrix(
    rows: std::ops::Range<usize>,
    columns: std::ops::Range<usize>,
) -> impl Strategy<Value = Matrix> {
    (rows, columns, 1..4_i32).prop_flat_map(|(rows, columns, most)| {
        (
            vec(0..=most, rows * columns),
            vec(0..rows, rows),
            vec(0..columns, columns),
            any::<(bool, bool)>(),
        )
            .prop_map(move |(cells, row_of, column_of, repeat)| {
                Matrix::from_fn(rows, columns, |i, j| {
                    let i = if repeat.0 { row_of[i] } else { i };
                    let j = if repeat.1 { column_of[j] } else { j };
                    f64::from(cells[i * columns + j])
                })
            })
    })
}

/// A matrix with a weight and a target of ±1 for each row.
fn problem() -> impl Strategy<Value = (Matrix, Vec<f64>, Vec<f64>)> {
    matrix(3..16, 1..14).prop_flat_map(|x| {
        let rows = x.rows();
        (
            Just(x),
            vec((1..5).prop_map(f64::from), rows),
            vec(prop_oneof![Just(1.0), Just(-1.0)], rows),
        )
    })
}

fn indices(x: &Matrix) -> Vec<usize> {
    (0..x.rows()).collect()
}

fn plain_moments(x: &Matrix, rows: &[usize], weights: &[f64]) -> (Vec<f64>, Matrix) {
    let total: f64 = rows.iter().map(|&i| weights[i]).sum();
    let mean: Vec<f64> = (0..x.columns())
        .map(|j| rows.iter().map(|&i| weights[i] * x.row(i)[j]).sum::<f64>() / total)
        .collect();
    let scatter = Matrix::from_fn(x.columns(), x.columns(), |j, k| {
        rows.iter().map(|&i| weights[i] * (x.row(i)[j] - mean[j]) * (x.row(i)[k] - mean[k])).sum()
    });
    (mean, scatter)
}

/// The minimum-norm slopes, from an SVD of all the rows as they are, and a predictor.
fn plain_fit(
    x: &Matrix,
    rows: &[usize],
    weights: &[f64],
    y: &[f64],
    ridge: f64,
) -> (Vec<f64>, f64) {
    let (mean, _) = plain_moments(x, rows, weights);
    let total: f64 = rows.iter().map(|&i| weights[i]).sum();
    let mean_y = rows.iter().map(|&i| weights[i] * y[i]).sum::<f64>() / total;
    let a = Mat::from_fn(rows.len(), x.columns(), |i, j| {
        weights[rows[i]].sqrt() * (x.row(rows[i])[j] - mean[j])
    });
    let svd = a.thin_svd().unwrap();
    let mut slopes = vec![0.0; x.columns()];
    for k in (0..svd.S().dim()).filter(|&k| svd.S()[k] > 1e-9) {
        let along: f64 = rows
            .iter()
            .enumerate()
            .map(|(at, &i)| svd.U()[(at, k)] * weights[i].sqrt() * (y[i] - mean_y))
            .sum();
        for (j, slope) in slopes.iter_mut().enumerate() {
            *slope += svd.V()[(j, k)] * along * svd.S()[k] / (svd.S()[k].powi(2) + ridge);
        }
    }
    let at_origin = mean_y - dot(&slopes, &mean);
    (slopes, at_origin)
}

proptest! {
    #[test]
    fn moments_equal_the_plain_sums_merge_and_subtract(x in matrix(4..500, 1..20), cut in 0.1..0.9) {
        let (all, weights): (_, Vec<f64>) = (indices(&x), (0..x.rows()).map(|i| (i % 3 + 1) as f64).collect());
        let of = |rows: std::ops::Range<usize>| {
            Moments::of(WeightedRows::new(x.view(), &all[rows.clone()], Some(&weights[rows])).unwrap())
        };
        let cut = ((cut * x.rows() as f64) as usize).max(1);
        let (whole, head, tail) = (of(0..x.rows()), of(0..cut), of(cut..x.rows()));
        let mut cases = vec![(head.merged(&tail).unwrap(), &all[..]), (whole.clone(), &all[..])];
        cases.extend(whole.without(&tail).map(|rest| (rest, &all[..cut])));
        for (moments, rows) in cases {
            let (mean, scatter) = plain_moments(&x, rows, &weights);
            assert_abs_diff_eq!(moments.mean(), &mean[..], epsilon = 1e-12);
            assert_abs_diff_eq!(moments.scatter().values(), scatter.values(), epsilon = 1e-9);
        }
        let variances = Variances::of(WeightedRows::new(x.view(), &all, Some(&weights)).unwrap());
        for (j, scatter) in variances.scatter.iter().enumerate() {
            assert_abs_diff_eq!(*scatter, whole.scatter().row(j)[j], epsilon = 1e-9);
        }
    }

    #[test]
    fn a_solve_ignores_units_and_offsets(x in matrix(3..30, 1..8), powers in vec(-9..9, 8)) {
        let moved = Matrix::from_fn(x.rows(), x.columns(), |i, j| (x.row(i)[j] + 1e4) * 10_f64.powi(powers[j]));
        let distance = |x: &Matrix| {
            let moments = Moments::of(WeightedRows::new(x.view(), &indices(x), None).unwrap());
            let whitener = Whitener::new(moments.scatter()).unwrap();
            let gap: Vec<f64> = x.row(0).iter().zip(x.row(1)).map(|(a, b)| a - b).collect();
            (whitener.rank(), dot(&gap, &whitener.solve(&gap)))
        };
        prop_assert_eq!(distance(&x).0, distance(&moved).0);
        assert_abs_diff_eq!(distance(&x).1, distance(&moved).1, epsilon = 1e-7);
    }

    #[test]
    fn least_squares_is_the_minimum_norm_solution(
        (x, weights, y) in problem(), ridge in prop_oneof![Just(0.0), 0.01..5.0], shared: bool,
    ) {
        let all = indices(&x);
        let gram = Gram::new(x.view(), &all, &[]).unwrap();
        let rows = WeightedRows::new(x.view(), &all[1..], Some(&weights[1..])).unwrap();
        let fit = LeastSquares::new(rows, &y[1..], shared.then_some(&gram)).unwrap().solve(ridge).unwrap();
        let (slopes, at_origin) = plain_fit(&x, &all[1..], &weights, &y, ridge);
        assert_abs_diff_eq!(&fit.slopes[..], &slopes[..], epsilon = 1e-7);
        assert_abs_diff_eq!(fit.values(x.view(), &[0]).unwrap()[0], dot(&slopes, x.row(0)) + at_origin, epsilon = 1e-7);
    }

    #[test]
    fn leave_one_out_equals_refitting_without_every_copy((x, weights, y) in problem(), ridge in 0.01..5.0) {
        let all = indices(&x);
        prop_assume!(all.iter().any(|&i| x.row(i) != x.row(0)));
        let mut expected = 0.0;
        for i in (0..x.rows()).filter(|&i| (0..i).all(|earlier| x.row(earlier) != x.row(i))) {
            let (copies, rest): (Vec<usize>, Vec<usize>) = all.iter().partition(|&&k| x.row(k) == x.row(i));
            let (slopes, at_origin) = plain_fit(&x, &rest, &weights, &y, ridge);
            let weight: f64 = copies.iter().map(|&k| weights[k]).sum();
            let target = copies.iter().map(|&k| weights[k] * y[k]).sum::<f64>() / weight;
            expected += weight * (dot(&slopes, x.row(i)) + at_origin - target).powi(2);
        }
        let rows = WeightedRows::new(x.view(), &all, Some(&weights)).unwrap();
        let errors = LeastSquares::new(rows, &y, None).unwrap().leave_one_out_errors(&[ridge]).unwrap();
        assert_abs_diff_eq!(errors[0], expected, epsilon = 1e-7 * (1.0 + expected));
    }
}

#[test]
fn gram_panels_hold_the_centred_products() {
    let x = Matrix::from_fn(1300, 5, |i, j| ((i * 7 + j * j * i) % 13) as f64);
    let (basis, others): (Vec<usize>, Vec<usize>) = (0..1300).partition(|i| i % 3 != 0);
    let gram = Gram::new(x.view(), &basis, &others).unwrap();
    let (mean, _) = plain_moments(&x, &basis, &[1.0; 1300]);
    let centred = Matrix::from_fn(1300, 5, |i, j| x.row(i)[j] - mean[j]);
    for (i, &k) in (0..1300).flat_map(|i| basis.iter().map(move |k| (i, k))) {
        let product = gram.products(i).unwrap().1[gram.place(k).unwrap()];
        assert_abs_diff_eq!(product, dot(centred.row(i), centred.row(k)), epsilon = 1e-9);
    }
}

#[test]
fn many_rows_with_a_large_offset_keep_their_variance() {
    let x = Matrix::from_fn(60_000, 2, |i, j| if j == 0 { 1e9 + (i % 2) as f64 } else { 0.1 });
    let moments = Moments::of(WeightedRows::new(x.view(), &indices(&x), None).unwrap());
    assert_eq!(moments.scatter().values(), [15_000.0, 0.0, 0.0, 0.0]);
}

#[test]
fn subtraction_is_refused_where_it_cancels() {
    let of =
        |x: &Matrix, rows: &[usize]| Moments::of(WeightedRows::new(x.view(), rows, None).unwrap());
    for last_two in [[1.0, 999_999_999.0], [0.0, 1.0]] {
        let x = Matrix::from_rows(&[[0.0], [0.0], [last_two[0]], [last_two[1]]]);
        assert_eq!(of(&x, &[0, 1, 2, 3]).without(&of(&x, &[3])), None);
    }
}
