//! The exact tests against a count of every arrangement, with ties and zeros.

use approx::assert_relative_eq;
use proptest::prelude::*;
use steelyard_stats::{Method, Tail, mann_whitney, wilcoxon_signed_rank};

fn small_integers(most: usize) -> impl Strategy<Value = Vec<f64>> {
    prop::collection::vec((-4..5).prop_map(f64::from), 1..=most)
}

fn midranks(values: &[f64]) -> Vec<f64> {
    let rank = |x: &f64| values.iter().map(|y| f64::from(y < x) + f64::from(y == x) / 2.0).sum();
    values.iter().map(rank).map(|below: f64| below + 0.5).collect()
}

fn subset_sum(ranks: &[f64], subset: u32) -> f64 {
    ranks.iter().enumerate().filter(|(at, _)| subset >> at & 1 == 1).map(|(_, rank)| rank).sum()
}

fn tails(sums: &[f64], observed: f64) -> [(Tail, f64); 3] {
    let share = |count: usize| count as f64 / sums.len() as f64;
    let less = share(sums.iter().filter(|&&sum| sum <= observed).count());
    let greater = share(sums.iter().filter(|&&sum| sum >= observed).count());
    let both = (2.0 * less.min(greater)).min(1.0);
    [(Tail::Less, less), (Tail::Greater, greater), (Tail::TwoSided, both)]
}

proptest! {
    #[test]
    fn signed_rank_counts_every_choice_of_signs(differences in small_integers(10)) {
        let kept: Vec<f64> = differences.iter().copied().filter(|&d| d != 0.0).collect();
        let ranks = midranks(&kept.iter().map(|d| d.abs()).collect::<Vec<_>>());
        let observed = ranks.iter().zip(&kept).filter(|(_, d)| **d > 0.0).map(|(r, _)| r).sum();
        let sums: Vec<f64> = (0..1 << kept.len()).map(|signs| subset_sum(&ranks, signs)).collect();
        for (tail, p) in tails(&sums, observed) {
            let test = wilcoxon_signed_rank(&differences, tail, Method::Exact)?;
            prop_assert_eq!((test.statistic, test.p), (observed, p));
        }
    }

    #[test]
    fn mann_whitney_counts_every_division(first in small_integers(6), second in small_integers(6)) {
        let ranks = midranks(&[&first[..], &second].concat());
        let subsets = (0..1u32 << ranks.len()).filter(|s| s.count_ones() as usize == first.len());
        let sums: Vec<f64> = subsets.map(|subset| subset_sum(&ranks, subset)).collect();
        let credit = |x: &f64, y: &f64| f64::from(x > y) + f64::from(x == y) / 2.0;
        let pairs: f64 = first.iter().flat_map(|x| second.iter().map(move |y| credit(x, y))).sum();
        for (tail, p) in tails(&sums, ranks[..first.len()].iter().sum()) {
            let test = mann_whitney(&first, &second, tail, Method::Exact)?;
            prop_assert_eq!(test.statistic, pairs);
            assert_relative_eq!(test.p, p);
        }
    }
}
