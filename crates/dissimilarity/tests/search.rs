//! Measures against hand values, and every search against sorting all the distances.

use std::sync::Arc;

use approx::assert_abs_diff_eq;
use proptest::prelude::*;
use rand::RngExt;
use steelyard_dissimilarity::{
    Dissimilarities, DissimilaritySpace, Error, FewNewPoints, Layout, Matrix, Measure, Neighbour,
    Points, Precision, Seed, SparseMatrix, SparsePoints, StoredMatrix, TieOrder, has_closer,
    nearest, nearest_within,
};

const MEASURES: [Measure; 4] =
    [Measure::Euclidean, Measure::Manhattan, Measure::Chebyshev, Measure::Cosine];

/// Rows on a coarse grid, so that ties and duplicates abound, with gaps too fine for f32, at any
/// scale and offset, and sometimes one far outlier.
fn features(
    rows: std::ops::Range<usize>,
    columns: impl Strategy<Value = usize>,
) -> impl Strategy<Value = Matrix> {
    let unit = prop_oneof![Just(1.0), Just(0.1), Just(1e-30), Just(1e40), Just(1e-120)];
    (rows, columns, 1..6, unit, any::<(bool, bool, bool, u64)>()).prop_map(
        |(rows, columns, steps, unit, (jitter, offset, outlier, seed))| {
            let mut random = Seed::new(seed).stream();
            Matrix::from_fn(rows, columns, |row, _| {
                let fine = if jitter { 1e-9 * f64::from(random.random_range(0..3)) } else { 0.0 };
                let far =
                    if outlier && row == 1 { 1e9 } else { 0.0 } + if offset { 1e5 } else { 0.0 };
                unit * (f64::from(random.random_range(0..=steps)) + fine + far)
            })
        },
    )
}

fn check_searches(source: &dyn Dissimilarities, queries: &[usize], candidates: &[usize], k: usize) {
    let ties = TieOrder::shuffled(source.objects(), Seed::new(1));
    let found = nearest(source, queries, candidates, k, &ties).unwrap();
    let limit = |&query: &usize| {
        let object = (query * 7 + 3) % source.objects();
        Neighbour::new(object, source.between(query, object), &ties)
    };
    let limits: Vec<Neighbour> = queries.iter().map(limit).collect();
    let crowded = has_closer(source, queries, candidates, &limits, k, &ties).unwrap();
    let within = nearest_within(source, queries, candidates, &limits, k, &ties).unwrap();
    for (place, &query) in queries.iter().enumerate() {
        let key = |object: usize| (source.between(query, object), ties.ranks()[object], object);
        let mut sorted: Vec<_> =
            candidates.iter().filter(|&&object| object != query).map(|&to| key(to)).collect();
        sorted.sort_by(|a, b| a.partial_cmp(b).unwrap());
        let expected: Vec<_> = sorted.iter().take(k).map(|entry| (entry.2, entry.0)).collect();
        assert_eq!(
            found.of(place).iter().map(|n| (n.object, n.distance)).collect::<Vec<_>>(),
            expected
        );
        let closer = sorted.iter().filter(|&&entry| entry < key(limits[place].object)).count();
        assert_eq!(crowded[place], closer >= k);
        assert_eq!(within.of(place), &found.of(place)[..closer.min(k)]);
        assert!(sorted.iter().all(|entry| source.at_least(query, entry.2) <= entry.0));
    }
}

fn up_to(count: usize) -> Vec<usize> {
    (0..count).collect()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(96))]

    #[test]
    fn blocks_equal_pairs_bit_for_bit(x in features(1..80, prop_oneof![1..12_usize, 90..140_usize]), measure in 0..4_usize) {
        let (all, points) = (up_to(x.rows()), Points::new(x, MEASURES[measure]).unwrap());
        let block = points.block(&all, &all);
        let condensed = StoredMatrix::new(points.condensed(), all.len(), Layout::Condensed).unwrap();
        prop_assert_eq!(&block, &Matrix::from_fn(all.len(), all.len(), |i, k| points.between(i, k)));
        prop_assert_eq!(&block, &condensed.block(&all, &all));
    }

    #[test]
    fn search_on_features_is_exact(
        x in features(2..150, prop_oneof![4 => 1..10_usize, 1 => 95..100_usize]), measure in 0..4_usize, k in 1..8_usize,
    ) {
        let all = up_to(x.rows());
        check_searches(&Points::new(x, MEASURES[measure]).unwrap(), &all, &all[1..], k);
    }

    #[test]
    fn search_among_many_candidates_is_exact(x in features(2100..2600, 2..9_usize), k in 1..40_usize) {
        let all = up_to(x.rows());
        check_searches(&Points::new(x, Measure::Euclidean).unwrap(), &all[..8], &all, k);
    }

    #[test]
    fn search_in_a_dissimilarity_space_is_exact(x in features(4..330, 1..5_usize), k in 1..20_usize, step in 1..30_usize) {
        let all = up_to(x.rows());
        let space = DissimilaritySpace::new(&Points::new(x, Measure::Euclidean).unwrap(), &all[2..], &all[2..]).unwrap();
        prop_assert!(space.gram().is_some());
        check_searches(&space, &all, &all[3..], k);
        // A few candidates, which shortlists seldom cover, with distances remembered from before.
        check_searches(&space, &all, &Vec::from_iter((3..all.len()).step_by(step)), k);
        let plain = Points::new(space.rows(), Measure::Euclidean).unwrap();
        prop_assert!(all.iter().all(|&to| space.between(3, to) == plain.between(3, to)));
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(16))]

    /// Enough queries for the k-d tree and for leaving out copies; a coarse grid has many of those.
    #[test]
    fn search_by_many_queries_is_exact(
        x in features(530..600, prop_oneof![3 => 1..3_usize, 1 => Just(12)]), measure in 0..4_usize, k in 1..6_usize, spread: bool,
    ) {
        // Distinct rows keep enough candidates for a tree.
        let stretch = |row: usize, column: usize| if spread { (row * (column + 7) % 31) as f64 } else { 1.0 };
        let x = Matrix::from_fn(x.rows(), x.columns(), |row, column| x.row(row)[column] * stretch(row, column));
        let all = up_to(x.rows());
        check_searches(&Points::new(x, MEASURES[measure]).unwrap(), &all, &all[1..], k);
    }
}

#[test]
fn measures_match_hand_values() {
    let rows = [[1.0, 0.0], [4.0, 4.0], [0.0, 0.0]];
    let expected = [5.0, 7.0, 4.0, 1.0 - 0.5_f64.sqrt()];
    for (measure, expected) in MEASURES.into_iter().zip(expected) {
        let wide =
            Matrix::from_fn(3, 131, |i, j| if j % 130 == 0 { rows[i][j / 130] } else { 0.0 });
        for x in [Matrix::from_rows(&rows), wide] {
            assert_abs_diff_eq!(
                Points::new(x, measure).unwrap().between(0, 1),
                expected,
                epsilon = 1e-15
            );
        }
    }
    assert_eq!(Points::new(Matrix::from_rows(&rows), Measure::Cosine).unwrap().between(0, 2), 1.0);
}

#[test]
fn stored_layouts_and_subsets_address_the_same_entries() {
    let entries = [0.0, 1.0, 2.0, 3.0, 0.0, 4.0, 5.0, 6.0, 0.0];
    let bytes: Vec<u8> = entries.iter().flat_map(|&entry| (entry as f32).to_le_bytes()).collect();
    let by_columns =
        StoredMatrix::from_bytes(Arc::new(bytes), Precision::F32, 3, Layout::Columns).unwrap();
    assert_eq!(by_columns.get(0, 2), 5.0);
    let by_rows = StoredMatrix::new(&entries[..], 3, Layout::Rows).unwrap();
    assert_eq!(by_rows.survey().unwrap().asymmetry, 3.0);
    assert_eq!(
        by_rows.keep(&[2, 1]).unwrap().block(&[0, 1], &[0, 1]).values(),
        [0.0, 6.0, 4.0, 0.0]
    );
}

#[test]
fn unusable_matrices_are_refused_with_their_cause() {
    let survey =
        |entries: [f64; 4]| StoredMatrix::new(entries.to_vec(), 2, Layout::Rows).unwrap().survey();
    assert!(matches!(
        survey([0.0, f64::NAN, 1.0, 0.0]),
        Err(Error::NotFinite { row: 0, column: 1, .. })
    ));
    assert!(matches!(
        survey([0.0, 1.0, -1.0, 0.0]),
        Err(Error::Negative { row: 1, column: 0, .. })
    ));
    assert!(matches!(survey([1.0, 0.2, 0.2, 1.0]), Err(Error::Similarities { .. })));
    assert!(matches!(
        StoredMatrix::new(vec![0.0; 5], 2, Layout::Rows),
        Err(Error::NotSquare { .. })
    ));
}

/// Sparse rows on a coarse grid, with a repeated row, a nearly repeated one and an empty one.
fn sparse_rows(rows: usize, base: Vec<f64>, seed: u64) -> SparseMatrix {
    let (mut random, columns) = (Seed::new(seed).stream(), base.len());
    let mut matrix = SparseMatrix::new(base, 0..0).unwrap();
    for entries in
        [&[][..], &[(1, 2.0), (3, 1.0)], &[(1, 2.0), (3, 1.0)], &[(1, 2.0), (3, 1.0 + 1e-7)]]
    {
        matrix.push_row(entries).unwrap();
    }
    for _ in 0..rows {
        let mut entries =
            Vec::from_iter((0..columns).map(|j| (j, f64::from(random.random_range(-2..4)))));
        entries.retain(|_| random.random_bool(0.2));
        matrix.push_row(&entries).unwrap();
    }
    matrix
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    #[test]
    fn sparse_rows_have_the_distances_of_dense_ones(
        rows in 1..60_usize, columns in 4..30_usize, measure in 0..4_usize, is_centred: bool, k in 1..5_usize, seed: u64,
    ) {
        let base = (0..columns).map(|j| if is_centred { -0.25 * (j % 3) as f64 } else { 0.0 });
        let matrix = sparse_rows(rows, base.collect(), seed);
        let (all, sparse) = (up_to(matrix.rows()), SparsePoints::new(&matrix, MEASURES[measure]).unwrap());
        let plain = Points::new(matrix.to_dense(&all), MEASURES[measure]).unwrap().block(&all, &all);
        let block = sparse.block(&all, &all);
        assert_abs_diff_eq!(block.values(), plain.values(), epsilon = 1e-12);
        prop_assert_eq!(&block, &Matrix::from_fn(all.len(), all.len(), |i, k| sparse.between(k, i)));
        prop_assert_eq!(sparse.between(1, 2), 0.0);
        check_searches(&sparse, &all, &all[1..], k);
    }

    #[test]
    fn a_few_new_rows_find_the_neighbours_of_all(
        x in features(5..80, prop_oneof![1..12_usize, 90..140_usize]), measure in 0..3_usize, k in 1..5_usize,
    ) {
        let all = up_to(x.rows());
        let (known, new) = all.split_at(x.rows() - 3);
        let parts = [known, new].map(|rows| x.view().select(rows));
        let few = FewNewPoints::new(parts[0].view(), parts[1].view(), MEASURES[measure]).unwrap().unwrap();
        prop_assert_eq!(few.block(new, known), Points::new(x, MEASURES[measure]).unwrap().block(new, known));
        check_searches(&few, new, known, k);
    }
}

#[test]
fn one_query_among_many_copies_keeps_the_order_of_ties() {
    let (known, new) =
        (Matrix::from_fn(40_000, 2, |row, j| (row % (5 + j)) as f64), Matrix::zeros(1, 2));
    let few = FewNewPoints::new(known.view(), new.view(), Measure::Euclidean).unwrap().unwrap();
    check_searches(&few, &[40_000], &up_to(40_000), 4);
}
