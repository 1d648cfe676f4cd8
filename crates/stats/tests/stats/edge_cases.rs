use approx::assert_relative_eq;
use steelyard_stats::{
    Error, Method, Summary, Tail, Wilcoxon, corrected_t, feature_tests, friedman, holm, levene,
    mann_whitney, median, quantile, rank_methods, shapiro_wilk, wilcoxon_signed_rank,
};

const NOISE: f64 = (0.1 + 0.2) - 0.3;

fn exact(differences: &[f64], tail: Tail) -> Wilcoxon {
    wilcoxon_signed_rank(differences, tail, Method::Exact).unwrap()
}

#[test]
fn no_differences_give_p_of_one() {
    for method in [Method::Exact, Method::Asymptotic] {
        assert_eq!(wilcoxon_signed_rank(&[0.0; 4], Tail::TwoSided, method).unwrap().p, 1.0);
        assert_eq!(mann_whitney(&[1.0; 2], &[1.0; 3], Tail::TwoSided, method).unwrap().p, 1.0);
    }
    for differences in [[0.0; 9], [NOISE; 9]] {
        let test = corrected_t(&differences, 0.25).unwrap();
        assert_eq!([test.difference, test.low, test.high, test.p], [0.0, 0.0, 0.0, 1.0]);
    }
    let ranking = rank_methods(&vec![vec![0.3, 0.1 + 0.2]; 8], true).unwrap();
    assert_eq!((ranking.friedman.p, ranking.pairs[0].p, ranking.pairs[0].winner), (1.0, 1.0, None));
}

#[test]
fn tied_ranks_are_exact() {
    let test = exact(&[1.0, -1.0, 2.0, 3.0, 4.0], Tail::Greater);
    assert_eq!((test.statistic, test.p), (13.5, 3.0 / 32.0));
}

#[test]
fn the_far_tail_is_not_zero() {
    let differences: Vec<f64> = (1..=60).map(f64::from).collect();
    assert_eq!(exact(&differences, Tail::TwoSided).p, 2f64.powi(-59));
}

#[test]
fn rounding_noise_makes_no_difference_and_breaks_no_tie() {
    let test = exact(&[NOISE, 1.0, 2.0, 3.0], Tail::TwoSided);
    assert_eq!((test.count, test.statistic), (3, 6.0));
    assert_eq!(exact(&[0.1 + 0.2, -0.3], Tail::TwoSided).statistic, 1.5);
}

#[test]
fn a_constant_gain_is_certain() {
    let test = corrected_t(&[0.1; 7], 0.25).unwrap();
    assert_eq!([test.difference, test.low, test.high, test.p], [0.1, 0.1, 0.1, 0.0]);
}

#[test]
fn shapiro_wilk_of_three_values_in_any_units() {
    let test = shapiro_wilk(&[2.0, 2.0, 9.0]).unwrap();
    assert_relative_eq!(test.statistic, 0.75);
    assert_eq!(test.p, 0.0);
    for (offset, unit) in [(1e9, 1.0), (0.0, 1e-200), (0.0, 1e200)] {
        let test = shapiro_wilk(&[1.0, 2.0, 4.0].map(|x| offset + unit * x)).unwrap();
        assert_relative_eq!(test.statistic, 27.0 / 28.0);
        assert_relative_eq!(test.p, 0.6369, epsilon = 5e-5);
    }
}

#[test]
fn large_samples_match_scipy() {
    // scipy.stats.shapiro(np.arange(6000)); scipy.stats.levene(x, 1.004 * x), x = np.arange(300000)
    let ramp = |count: i32, step: f64| (0..count).map(|i| f64::from(i) * step).collect::<Vec<_>>();
    let test = shapiro_wilk(&ramp(6000, 1.0)).unwrap();
    assert!(test.extrapolated);
    assert_relative_eq!(test.statistic, 0.9549106181270941, max_relative = 1e-7);
    assert_relative_eq!(test.p, 1.5195355172327005e-39, epsilon = 0.0, max_relative = 1e-4);
    let test = levene(&[&ramp(300_000, 1.0), &ramp(300_000, 1.004)]).unwrap();
    assert_relative_eq!(test.p, 0.0074083827880893184, max_relative = 1e-7);
}

#[test]
fn ranking_follows_the_direction_and_not_the_units() {
    let rows = vec![vec![1e-20, 2e-20, 3e-20]; 6];
    let (higher, lower) = (rank_methods(&rows, true).unwrap(), rank_methods(&rows, false).unwrap());
    assert_eq!(higher.friedman.average_ranks, [3.0, 2.0, 1.0]);
    assert_eq!(lower.friedman.average_ranks, [1.0, 2.0, 3.0]);
    assert_eq!((higher.pairs[0].winner, lower.pairs[0].winner), (Some(1), Some(0)));
    assert_eq!((higher.pairs[0].p, higher.pairs[0].p_holm), (1.0 / 32.0, 3.0 / 32.0));
    assert_eq!((higher.friedman.statistic, higher.friedman.iman_davenport), (12.0, None));
}

#[test]
fn feature_tests_skip_missing_values_and_reject_a_constant_class() {
    let spread = [1.0, 2.0, f64::NAN, 4.0];
    let constant = feature_tests(&[5.0; 4], &spread);
    assert!(constant.normality_rejected && constant.normality_p_positives.is_none());
    assert_relative_eq!(constant.normality_p_negatives.unwrap(), 0.6369, epsilon = 5e-5);
    let tiny = feature_tests(&[5.0], &spread);
    assert!(!tiny.normality_rejected && tiny.equal_variance_p.is_none());
}

#[test]
fn bad_input_is_refused() {
    assert_eq!(shapiro_wilk(&[0.1; 5]), Err(Error::NoSpread));
    assert_eq!(levene(&[&[0.1; 3], &[0.7; 3]]), Err(Error::NoSpread));
    assert_eq!(levene(&[&[0.1, 0.7], &[0.2, 1.1]]), Err(Error::NoSpread));
    assert!(matches!(corrected_t(&[1.0], 0.25), Err(Error::TooFew { .. })));
    assert!(matches!(corrected_t(&[1.0, f64::NAN], 0.25), Err(Error::NotFinite(_))));
    assert_eq!(corrected_t(&[1.0, 2.0], -1.0), Err(Error::Ratio(-1.0)));
    let ragged = friedman(&[vec![1.0, 2.0], vec![1.0]], true);
    assert_eq!(ragged, Err(Error::Ragged { row: 1, expected: 2, found: 1 }));
    let many = |method| wilcoxon_signed_rank(&[1.0; 1001], Tail::Less, method);
    assert!(matches!(many(Method::Exact), Err(Error::TooManyForExact { .. })));
    assert!(!many(Method::Auto).unwrap().exact);
    assert_eq!([median(&[]), median(&[f64::NAN]), quantile(&[1.0], 1.5)], [None; 3]);
    assert_eq!(Summary::of(&[3.0]).map(|summary| summary.sd), Some(None));
    assert_eq!(holm(&[0.25, f64::NAN, 0.125])[2], 0.25);
}
