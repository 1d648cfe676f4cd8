//! Binning, differences and the parallel partition.

use proptest::collection::vec;
use proptest::prelude::*;

use crate::bins::Column;
use crate::difference::differences;
use crate::partition::partition_on;
use crate::{Bins, Matrix, PARALLEL_ROWS};

fn edges(values: &[f64]) -> Vec<f64> {
    let cells = Matrix::new(values.to_vec(), values.len(), 1).unwrap();
    let rows: Vec<_> = (0..values.len()).collect();
    match &Bins::fit(cells.view(), &[None], &rows).unwrap().columns[0] {
        Column::Numeric(edges) => edges.clone(),
        Column::Categorical(_) => panic!("the column is numeric"),
    }
}

#[test]
fn distinct_values_fill_bins_equally() {
    let values: Vec<_> = (0..320).map(f64::from).collect();
    assert_eq!(edges(&values), (1..32).map(|bin| f64::from(bin) * 10.0 - 0.5).collect::<Vec<_>>());
}

#[test]
fn a_common_value_leaves_the_other_bins_to_the_tail() {
    let values: Vec<_> = (-900..=62).map(|value| f64::from(value.max(0))).collect();
    assert_eq!(edges(&values), (0..31).map(|bin| f64::from(bin) * 2.0 + 0.5).collect::<Vec<_>>());
}

#[test]
fn neighbouring_floats_are_told_apart_and_signed_zeros_are_not() {
    let low = 1f64.next_up();
    assert_eq!(edges(&[low, low.next_up()]), [low]);
    assert_eq!(edges(&[0.0, -0.0, f64::NAN]), [0.0; 0]);
}

#[test]
fn only_correlated_columns_that_are_not_copies_are_paired() {
    // Columns 0 and 1 have r = -0.8 and spreads as 1 to 10. Column 2 has r = 0 and 0 with them,
    // and column 3 is column 2 in other units.
    let cells = Matrix::from_rows(&[
        [1.0, -10.0, 1.0, 2.54],
        [2.0, -30.0, -1.0, -2.54],
        [3.0, -20.0, -1.0, -2.54],
        [4.0, -40.0, 1.0, 2.54],
    ]);
    let found = differences(cells.view(), &[0, 1, 2, 3], &[0, 1, 2, 3]);
    assert_eq!(found.iter().map(|pair| (pair.first, pair.second)).collect::<Vec<_>>(), [(0, 1)]);
    assert!((found[0].slope + 0.1).abs() < 1e-15);
}

proptest! {
    #[test]
    fn every_bin_has_a_row(values in vec((-60..60).prop_map(|value: i32| f64::from(600 / (value | 1))), 1..400)) {
        let edges = edges(&values);
        let mut bins: Vec<_> = values.iter().map(|value| edges.iter().filter(|&edge| edge < value).count()).collect();
        bins.sort_unstable();
        bins.dedup();
        prop_assert!(edges.len() < 32);
        prop_assert_eq!(bins.len(), edges.len() + 1);
    }

    #[test]
    fn the_parallel_partition_is_stable(threads in 1..6usize, extra in 0..20_000usize, lefts in 0..=7usize) {
        let mut rows: Vec<u32> = (0..(PARALLEL_ROWS + extra) as u32).collect();
        let mut spare = rows.clone();
        let goes_left = move |row: usize| row % 7 < lefts;
        let (left, right): (Vec<u32>, Vec<u32>) = rows.iter().partition(|&&row| goes_left(row as usize));
        prop_assert_eq!(partition_on(threads, &mut rows, &mut spare, goes_left), left.len());
        prop_assert!(rows == [left, right].concat());
    }
}
