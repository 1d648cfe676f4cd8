//! Rows that are repeated, so that a model would be tested on copies of its training rows.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::{HashMap, fast, quality};
use rayon::prelude::*;
use steelyard_data::{Labels, Matrix, MatrixView, SparseMatrix, Table};
use steelyard_dissimilarity::StoredMatrix;

use crate::leaks::bits;
use crate::sample::spread;

/// The leading columns, which tell most rows apart without a look at the rest.
const LEADING: usize = 8;
/// Copies matter once a class has this many,
const MIN_COPIES: usize = 3;
/// and they are this share of it.
const MIN_SHARE: f64 = 0.02;
/// So many equal rows, of several classes, are a common kind of case and no copies.
const COMMON_CASE: usize = 20;
/// Equal rows are copies if there are this many times as many pairs of them as chance would give.
const BEYOND_CHANCE: f64 = 10.0;
/// In a matrix, which has no columns to judge chance by, this share of the distinct objects of a
/// class must recur.
const MIN_RECURRING: f64 = 1.0 / 3.0;
/// The rows from which chance is judged.
const SAMPLE: usize = 1000;

/// The rows that have the same features as another.
pub struct Copies {
    /// Each set of equal rows, in the order of the rows.
    sets: Vec<Vec<usize>>,
}

/// What already keeps rows on one side of a split.
#[derive(Clone, Copy)]
pub struct Ties<'a> {
    /// Each row's group.
    pub groups: Option<&'a [usize]>,
    /// Each row's time.
    pub times: Option<&'a [f64]>,
}

impl Ties<'_> {
    fn hold(self, a: usize, b: usize) -> bool {
        self.groups.is_some_and(|groups| groups[a] == groups[b])
            || self.times.is_some_and(|times| times[a] == times[b])
    }
}

/// The copies within one class.
#[derive(Default)]
struct Tally {
    /// The distinct rows that recur.
    recurring: usize,
    /// The rows that repeat an earlier one,
    repeats: usize,
    /// and those of them that a split can part from it.
    loose_repeats: usize,
    pairs: f64,
    /// The pairs of equal rows of which one is in the other class.
    mixed_pairs: f64,
}

impl Copies {
    pub(crate) fn from_sets(sets: Vec<Vec<usize>>) -> Self {
        Self { sets }
    }

    /// Those of a table.
    pub fn in_table(table: &Table<'_>) -> Self {
        if let Some(cells) = table.sparse_cells() {
            return Self::in_sparse(cells);
        }
        let cells = table.cells();
        Self { sets: equal_rows(cells, (0..cells.rows()).collect()) }
    }

    fn in_sparse(cells: &SparseMatrix) -> Self {
        let entries = |row: usize| cells.row(row).map(|(column, value)| (column, bits(value)));
        let fingerprint = |row: usize, _| {
            let mut hasher = fast::FixedState::default().build_hasher();
            entries(row).for_each(|entry| entry.hash(&mut hasher));
            (hasher.finish() >> 11) as f64
        };
        let fingerprints = Matrix::from_fn(cells.rows(), 1, fingerprint);
        let mut sets = equal_rows(fingerprints.view(), (0..cells.rows()).collect());
        for set in &mut sets {
            let first = set[0];
            set.retain(|&row| entries(row).eq(entries(first)));
        }
        sets.retain(|set| set.len() > 1);
        Self { sets }
    }

    /// Objects are equal if nothing lies between them, and they are as far from some others.
    pub fn in_matrix(matrix: &StoredMatrix) -> Self {
        let landmarks: Vec<usize> = spread(matrix.objects(), LEADING).collect();
        let entry = |object: usize, place: usize| matrix.get(landmarks[place], object);
        let profiles = Matrix::from_fn(matrix.objects(), landmarks.len(), entry);
        let mut sets = Vec::new();
        for mut alike in equal_rows(profiles.view(), (0..matrix.objects()).collect()) {
            while let [first, _, ..] = alike[..] {
                let is_equal =
                    |other: &mut usize| *other == first || matrix.get(first, *other) == 0.0;
                sets.push(alike.extract_if(.., is_equal).collect::<Vec<_>>());
            }
        }
        sets.retain(|set| set.len() > 1);
        Self { sets }
    }

    /// The rows that repeat an earlier one.
    pub fn repeats(&self) -> usize {
        self.sets.iter().map(|set| set.len() - 1).sum()
    }

    /// The same, without the large sets of several classes.
    #[must_use]
    pub fn without_common_cases(mut self, labels: &Labels) -> Self {
        self.sets.retain(|set| set.len() < COMMON_CASE || !has_several_classes(set, labels));
        self
    }

    pub(crate) fn rows_in_several_classes(&self, labels: &Labels) -> usize {
        self.sets.iter().filter(|set| has_several_classes(set, labels)).map(Vec::len).sum()
    }

    /// The rows that are on the `test` side of a split and equal one on the `training` side.
    pub fn crossing(
        &self,
        is_training: impl Fn(usize) -> bool,
        is_test: impl Fn(usize) -> bool,
    ) -> usize {
        let trained_on = self.sets.iter().filter(|set| set.iter().any(|&row| is_training(row)));
        trained_on.flatten().filter(|&&row| is_test(row)).count()
    }

    /// How many of the rows after the first `training` ones repeat one of those, if that is more than
    /// the training rows' own repeats explain.
    pub fn shared_with_test_rows(
        &self,
        training: usize,
        rows: usize,
        are_by_chance: bool,
    ) -> Option<usize> {
        let shared = self.crossing(|row| row < training, |row| row >= training);
        let among_training = self.sets.iter().map(|set| set.partition_point(|&row| row < training));
        let recurring: usize = among_training.filter(|&count| count > 1 && are_by_chance).sum();
        let expected = (rows - training) as f64 * (recurring + 1) as f64 / training as f64;
        let repeats_in_order = |set: &Vec<usize>| {
            set.iter().all(|&row| set.binary_search(&((row + training) % rows)).is_ok())
        };
        let is_same_table =
            rows == 2 * training && shared == training && self.sets.iter().all(repeats_in_order);
        (is_same_table || shared as f64 > expected + 4.0 * expected.sqrt()).then_some(shared)
    }

    /// For each of so many `rows`, a group that keeps copies together as well as the given `groups`.
    pub fn grouped(&self, rows: usize, groups: Option<&[usize]>) -> Vec<usize> {
        let group_of = |row: usize| groups.map_or(row, |groups| groups[row]);
        // Each group points to one that it has been merged into, or to itself.
        let group_count = (0..rows).map(group_of).max().map_or(0, |last| last + 1);
        let mut merged: Vec<usize> = (0..group_count).collect();
        for set in &self.sets {
            let first = root(&mut merged, group_of(set[0]));
            for &row in set {
                let other = root(&mut merged, group_of(row));
                merged[other] = first;
            }
        }
        let mut numbers = HashMap::default();
        let number = |row: usize| {
            let next = numbers.len();
            *numbers.entry(root(&mut merged, group_of(row))).or_insert(next)
        };
        (0..rows).map(number).collect()
    }

    /// Whether a class has more copies than chance explains. `table` is `None` for a matrix.
    pub fn are_beyond_chance(
        &self,
        table: Option<&Table<'_>>,
        labels: &Labels,
        ties: Ties,
    ) -> bool {
        let cells = table.filter(|table| table.sparse_cells().is_none()).map(Table::cells);
        (0..labels.class_count()).any(|class| {
            let rows: Vec<usize> =
                (0..labels.rows()).filter(|&row| labels.class_of(row) == class).collect();
            is_suspect(cells, &self.tally(labels, class, ties), &rows, labels.rows() - rows.len())
        })
    }

    fn tally(&self, labels: &Labels, class: usize, ties: Ties) -> Tally {
        let mut tally = Tally::default();
        for set in &self.sets {
            let in_class = |row: &usize| labels.class_of(*row) == class;
            let own: Vec<usize> = set.iter().copied().filter(in_class).collect();
            tally.mixed_pairs += own.len() as f64 * (set.len() - own.len()) as f64;
            let [first, repeats @ ..] = &own[..] else { continue };
            tally.recurring += usize::from(!repeats.is_empty());
            tally.repeats += repeats.len();
            tally.pairs += pairs_among(own.len());
            tally.loose_repeats += repeats.iter().filter(|&&row| !ties.hold(*first, row)).count();
        }
        tally
    }
}

fn has_several_classes(rows: &[usize], labels: &Labels) -> bool {
    rows.iter().any(|&row| labels.class_of(row) != labels.class_of(rows[0]))
}

/// `rows` are the tally's class, and `others` counts the other class.
fn is_suspect(cells: Option<MatrixView<'_>>, tally: &Tally, rows: &[usize], others: usize) -> bool {
    let size = rows.len() as f64;
    // One row that recurs, such as all zeros, is a common case and no sign of copying.
    if tally.recurring < 2
        || tally.loose_repeats < MIN_COPIES
        || (tally.loose_repeats as f64) < MIN_SHARE * size
    {
        return false;
    }
    // Copying never crosses classes, so equal rows of two classes show what chance does.
    let across_classes = tally.mixed_pairs / (size * others as f64);
    let chance = match cells {
        Some(cells) => chance_of_equality(cells, rows).max(across_classes),
        None if tally.recurring as f64 >= MIN_RECURRING * (size - tally.repeats as f64) => {
            across_classes
        }
        None => return false,
    };
    tally.pairs > BEYOND_CHANCE * chance * pairs_among(rows.len())
}

/// Whether a table can have enough copies for a finding, judged by a random sample of each class.
pub fn may_have_copies(table: &Table<'_>, labels: &Labels) -> bool {
    table.sparse_cells().is_some()
        || !equal_rows(table.cells(), sample_with_copies(labels)).is_empty()
}

/// Random rows of each class, among which there are copies if the table has enough for a finding.
///
/// A sample of 40 √n of n rows holds 1,600 / n of their pairs, so it is expected to hold 32 of the
/// 0.02 n pairs that a finding takes. The chance that it holds none is about 1e-14.
pub(crate) fn sample_with_copies(labels: &Labels) -> Vec<usize> {
    let sizes = [labels.negatives(), labels.positives()];
    let shares = sizes.map(|size| 40.0 / (size as f64).sqrt());
    let is_drawn = |row: &usize| {
        let draw = quality::FixedState::default().hash_one(row) as f64 / u64::MAX as f64;
        draw <= shares[usize::from(labels.is_positive()[*row])]
    };
    (0..labels.rows()).filter(is_drawn).collect()
}

fn pairs_among(count: usize) -> f64 {
    count as f64 * (count as f64 - 1.0) / 2.0
}

/// The group that `group` has been merged into. The path to it is shortened on the way.
fn root(merged: &mut [usize], mut group: usize) -> usize {
    while merged[group] != group {
        merged[group] = merged[merged[group]];
        group = merged[group];
    }
    group
}

/// The chance that two of `rows` are equal, if the columns are independent.
fn chance_of_equality(cells: MatrixView, rows: &[usize]) -> f64 {
    let sample = spread(rows.len(), SAMPLE);
    let in_column = |slot: usize| {
        let mut values: Vec<u64> =
            sample.clone().map(|at| bits(cells.row(rows[at])[slot])).collect();
        values.sort_unstable();
        let equal: f64 = values.chunk_by(|a, b| a == b).map(|run| pairs_among(run.len())).sum();
        equal / pairs_among(values.len())
    };
    (0..cells.columns()).map(in_column).product()
}

/// The sets of equal rows among `rows`.
fn equal_rows(cells: MatrixView, rows: Vec<usize>) -> Vec<Vec<usize>> {
    let alike = |rows: Vec<usize>, columns: usize| {
        let keyed = |row: usize| {
            let mut hasher = fast::FixedState::default().build_hasher();
            cells.row(row).iter().take(columns).for_each(|&value| hasher.write_u64(bits(value)));
            (hasher.finish(), row)
        };
        let mut keys: Vec<(u64, usize)> = rows.into_par_iter().map(keyed).collect();
        keys.par_sort_unstable();
        let runs = keys.chunk_by(|a, b| a.0 == b.0).filter(|run| run.len() > 1);
        runs.map(|run| run.iter().map(|&(_, row)| row).collect()).collect::<Vec<Vec<usize>>>()
    };
    let candidates = alike(rows, LEADING).concat();
    let mut sets = alike(candidates, cells.columns());
    // Equal hashes do not prove equal rows.
    let row_bits = |row: usize| cells.row(row).iter().copied().map(bits);
    for set in &mut sets {
        let first = set[0];
        set.retain(|&row| row_bits(row).eq(row_bits(first)));
    }
    sets.retain(|set| set.len() > 1);
    sets.sort_unstable();
    sets
}
