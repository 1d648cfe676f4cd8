//! Rows that are repeated, so that a model would be tested on copies of its training rows.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::{HashMap, fast, quality};
use rayon::prelude::*;
use steelyard_data::{Labels, Matrix, MatrixView, SparseMatrix, Table};
use steelyard_dissimilarity::StoredMatrix;

use crate::Finding;
use crate::sample::{rows_by_class, spread};

/// The leading columns, which tell most rows apart without a look at the rest.
const LEADING: usize = 8;
/// Copies matter once a class has this many,
const MIN_COPIES: usize = 5;
/// and they are this share of it. Honest tables often have a few in a hundred.
const MIN_SHARE: f64 = 0.15;
/// Equal rows are copies if there are this many times as many pairs of them as chance would give.
const BEYOND_CHANCE: f64 = 10.0;
/// In a matrix, which has no columns to judge chance by, this share of the distinct objects of a
/// class must recur.
const MIN_RECURRING: f64 = 1.0 / 3.0;
/// The rows from which chance is judged.
const SAMPLE: usize = 1000;

/// The rows that have the same features as another.
pub struct Copies<'a> {
    /// Each set of equal rows, in the order of the rows.
    sets: Vec<Vec<usize>>,
    /// The features, unless the rows are sparse or a matrix's objects.
    cells: Option<MatrixView<'a>>,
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
    /// The first of these, and the row that it repeats.
    example: Option<(usize, usize)>,
    pairs: f64,
    /// The pairs of equal rows of which one is in the other class.
    mixed_pairs: f64,
}

impl<'a> Copies<'a> {
    /// Those of a table.
    pub fn in_table(table: &'a Table<'_>) -> Self {
        if let Some(cells) = table.sparse_cells() {
            return Self::in_sparse(cells);
        }
        let cells = table.cells();
        Self { sets: equal_rows(cells, (0..cells.rows()).collect()), cells: Some(cells) }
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
        Self { sets, cells: None }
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
        Self { sets, cells: None }
    }

    /// The rows that repeat an earlier one.
    pub fn repeats(&self) -> usize {
        self.sets.iter().map(|set| set.len() - 1).sum()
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

    /// A finding, if a class has more copies than chance explains.
    pub fn finding(&self, labels: &Labels, ties: Ties) -> Option<Finding> {
        if self.sets.is_empty() {
            return None;
        }
        let suspects: Vec<(Vec<usize>, Tally)> = rows_by_class(labels.is_positive())
            .into_iter()
            .filter_map(|rows| Some((self.tally(labels, *rows.first()?, ties), rows)))
            .filter(|(tally, rows)| self.is_suspect(tally, rows, labels.rows() - rows.len()))
            .map(|(tally, rows)| (rows, tally))
            .collect();
        let (copy, original) = suspects.iter().filter_map(|(_, tally)| tally.example).min()?;
        let repeats: usize = suspects.iter().map(|(_, tally)| tally.loose_repeats).sum();
        let is_positive = (suspects.len() == 1).then_some(labels.is_positive()[copy]);
        Some(Finding::Copies { repeats, is_positive, copy, original })
    }

    /// Counts the copies in the class of the row `member`.
    fn tally(&self, labels: &Labels, member: usize, ties: Ties) -> Tally {
        let is_positive = labels.is_positive();
        let mut tally = Tally::default();
        for set in &self.sets {
            let in_class = |row: &usize| is_positive[*row] == is_positive[member];
            let own: Vec<usize> = set.iter().copied().filter(in_class).collect();
            tally.mixed_pairs += own.len() as f64 * (set.len() - own.len()) as f64;
            let [first, repeats @ ..] = &own[..] else { continue };
            tally.recurring += usize::from(!repeats.is_empty());
            tally.repeats += repeats.len();
            tally.pairs += pairs_among(own.len());
            for &row in repeats.iter().filter(|&&row| !ties.hold(*first, row)) {
                tally.loose_repeats += 1;
                tally.example.get_or_insert((row, *first));
            }
        }
        tally
    }

    /// `rows` are the tally's class, and `others` counts the other class.
    fn is_suspect(&self, tally: &Tally, rows: &[usize], others: usize) -> bool {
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
        let chance = match self.cells {
            Some(cells) => chance_of_equality(cells, rows).max(across_classes),
            None if tally.recurring as f64 >= MIN_RECURRING * (size - tally.repeats as f64) => {
                across_classes
            }
            None => return false,
        };
        tally.pairs > BEYOND_CHANCE * chance * pairs_among(rows.len())
    }
}

/// Whether a table can have enough copies for a finding, judged by a random sample of each class.
///
/// A sample of 20 √n of n rows holds 400 / n of their pairs, so it is expected to hold 60 of the
/// 0.15 n pairs that a finding takes. The chance that it holds none is below 1e-20.
pub fn may_have_copies(table: &Table<'_>, labels: &Labels) -> bool {
    if table.sparse_cells().is_some() {
        return true;
    }
    let cells = table.cells();
    let sizes = [labels.negatives(), labels.positives()];
    let shares = sizes.map(|size| 20.0 / (size as f64).sqrt());
    let is_drawn = |row: &usize| {
        let draw = quality::FixedState::default().hash_one(row) as f64 / u64::MAX as f64;
        draw <= shares[usize::from(labels.is_positive()[*row])]
    };
    !equal_rows(cells, (0..cells.rows()).filter(is_drawn).collect()).is_empty()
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

/// The same for both zeros, and for every gap.
fn bits(value: f64) -> u64 {
    if value.is_nan() { u64::MAX } else { (value + 0.0).to_bits() }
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
