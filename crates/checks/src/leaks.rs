//! Columns that give the label away.
//!
//! Two shapes are looked for. A *mark* is a level, a value, a zero or a gap that one class has and
//! the other does not. A *separating* column sorts the classes apart, where the others barely help;
//! classes that are simply easy differ in several measurements.

use foldhash::HashMap;
use rayon::prelude::*;
use steelyard_data::{Labels, Table};

use crate::Finding;
use crate::sample::spread;

/// Fewer rows than this show no pattern, nor does a smaller class.
const MIN_ROWS: usize = 20;
const MIN_CLASS: usize = 5;
/// The rows of each class on which most columns are cleared.
const SAMPLE: usize = 500;
/// A pattern counts if chance would give it in fewer than this share of tables.
const CHANCE: f64 = 1e-4;
/// A mark of the rare class: this share of its rows are of that class, and they are this share of
/// the class.
const MARK_PURITY: f64 = 0.98;
const LEAST_MARK_COVER: f64 = 0.1;
/// Such marks give the label away once they cover this share of the rare class between them.
const RARE_COVER: f64 = 0.5;
/// A mark of the common class covers this share of it.
const COMMON_COVER: f64 = 0.9;
/// A column separates from this AUC on, and another supports it from this one.
const SEPARATING_AUC: f64 = 0.998;
const SUPPORTING_AUC: f64 = 0.8;
/// The grades of a scale rank the classes from this AUC on.
const GRADED_AUC: f64 = 0.7;
/// Numbers with at most this many values are tried as levels.
const FEW_VALUES: usize = 10;

/// One column's cell in a row, with whether that row is of the rare class.
type Cell = (f64, bool);

struct Search<'a> {
    table: &'a Table<'a>,
    is_rare: Vec<bool>,
    /// The numbers that stand for gaps.
    codes: &'a [Finding],
    /// The logarithm of the odds against chance that a pattern needs, among so many columns.
    evidence: f64,
}

/// A finding, if any of `columns` give the label away.
pub(crate) fn find(
    table: &Table<'_>,
    labels: &Labels,
    columns: &[usize],
    codes: &[Finding],
) -> Option<Finding> {
    let rare = 2 * labels.positives() <= labels.rows();
    let is_rare: Vec<bool> = labels.is_positive().iter().map(|&is| is == rare).collect();
    let of_class =
        |class: bool| Vec::from_iter((0..labels.rows()).filter(|&row| is_rare[row] == class));
    let classes = [of_class(true), of_class(false)];
    let evidence = (columns.len().max(1) as f64 / CHANCE).ln();
    let search = Search { table, is_rare, codes, evidence };
    let leaking = if labels.rows() < MIN_ROWS {
        Vec::new()
    } else if labels.class_count() > 2 {
        columns.iter().copied().filter(|&column| search.names_each_class(column, labels)).collect()
    } else if classes[0].len() < MIN_CLASS {
        Vec::new()
    } else {
        search.among_two_classes(columns, &classes)
    };
    (!leaking.is_empty()).then_some(Finding::GivesLabelAway { columns: leaking })
}

impl Search<'_> {
    fn cells(&self, column: usize, rows: &[usize]) -> Vec<Cell> {
        let is_code = |value: f64| self.codes.contains(&Finding::GapCode { column, value });
        let has_codes = self.codes.iter().any(|code| code.columns() == [column]);
        let cell = |&row: &usize| match self.table.cell(row, column) {
            value if has_codes && is_code(value) => (f64::NAN, self.is_rare[row]),
            value => (value, self.is_rare[row]),
        };
        rows.iter().map(cell).collect()
    }

    fn is_categorical(&self, column: usize) -> bool {
        self.table.columns()[column].levels().is_some()
    }

    fn among_two_classes(&self, columns: &[usize], classes: &[Vec<usize>; 2]) -> Vec<usize> {
        let all: Vec<usize> = (0..self.table.rows()).collect();
        let sample: Vec<usize> = classes
            .iter()
            .flat_map(|rows| spread(rows.len(), SAMPLE).map(|index| rows[index]))
            .collect();
        let on_sample = |&column: &usize| {
            let cells = self.cells(column, &sample);
            let auc = if self.is_categorical(column) { 0.5 } else { auc(&cells) };
            (auc, !self.marks(column, &cells).is_empty())
        };
        let sampled: Vec<(f64, bool)> = columns.par_iter().map(on_sample).collect();

        let mut leaking = Vec::new();
        let mut marking = Vec::new();
        let mut is_marked = vec![false; all.len()];
        for (&column, &(sampled_auc, has_marks)) in columns.iter().zip(&sampled) {
            if has_marks {
                let cells = self.cells(column, &all);
                let marks = self.marks(column, &cells);
                if marks.iter().any(|mark| !mark.is_of_rare) {
                    leaking.push(column);
                } else if !marks.is_empty() {
                    marking.push(column);
                    for (is_marked, &(value, is_rare)) in is_marked.iter_mut().zip(&cells) {
                        *is_marked |= is_rare && marks.iter().any(|mark| mark.state.holds(value));
                    }
                }
            }
            let helps = |least: f64| sampled.iter().filter(|(auc, _)| *auc >= least).count() - 1;
            if sampled_auc >= SEPARATING_AUC {
                let is_supported = helps(SUPPORTING_AUC) > 0 || self.table.columns().len() == 1;
                let is_one_of_many =
                    helps(SEPARATING_AUC) > 0 && 2 * (helps(SEPARATING_AUC) + 1) > columns.len();
                let cells = self.cells(column, &all);
                let stands_out = !is_supported
                    || (!is_one_of_many && columns.len() > 1 && are_far_apart(&cells));
                if stands_out && self.separates(&cells) {
                    leaking.push(column);
                }
            }
            if self.has_values_of_one_class(column, &all) {
                leaking.push(column);
            }
        }
        let covered = is_marked.iter().filter(|&&is| is).count();
        if covered as f64 >= RARE_COVER * classes[0].len() as f64 {
            leaking.extend(marking);
        }
        leaking.sort_unstable();
        leaking.dedup();
        leaking
    }

    /// The states of a column that belong to one class, beyond chance.
    fn marks(&self, column: usize, cells: &[Cell]) -> Vec<Mark> {
        let by_value = counts_by_value(cells);
        let mut states = vec![State::Is(f64::NAN), State::IsNot(f64::NAN)];
        if self.is_categorical(column) || by_value.len() <= FEW_VALUES {
            for &bits in by_value.keys() {
                states
                    .extend([State::Is(f64::from_bits(bits)), State::IsNot(f64::from_bits(bits))]);
            }
        } else {
            let rows_of =
                |&(&bits, counts): &(&u64, &[f64; 2])| ((counts[0] + counts[1]) as usize, bits);
            let commonest =
                by_value.iter().max_by_key(rows_of).map(|(&bits, _)| f64::from_bits(bits));
            for value in commonest.into_iter().chain([0.0]) {
                states.extend([State::Is(value), State::IsNot(value)]);
            }
        }
        let sizes = by_value
            .values()
            .fold([0.0; 2], |sum, counts| [sum[0] + counts[0], sum[1] + counts[1]]);
        let mark = |state: State| {
            let of = |value: f64| by_value.get(&bits(value)).copied().unwrap_or_default();
            let [rare, common] = match state {
                State::Is(value) => of(value),
                State::IsNot(value) => [sizes[0] - of(value)[0], sizes[1] - of(value)[1]],
            };
            let is_of_rare =
                rare >= MARK_PURITY * (rare + common) && rare >= LEAST_MARK_COVER * sizes[0];
            // What is left once the mark's rows are gone must be mostly the rare class.
            let is_of_common = common >= COMMON_COVER * sizes[1]
                && rare <= (1.0 - MARK_PURITY) * sizes[0]
                && sizes[1] - common <= sizes[0] - rare;
            let surprise = ln_choose(sizes[0] + sizes[1], rare + common)
                - ln_choose(sizes[0], rare)
                - ln_choose(sizes[1], common);
            ((is_of_rare || is_of_common)
                && surprise > self.evidence
                && !self.ends_a_scale(column, cells, state))
            .then_some(Mark { state, is_of_rare })
        };
        states.into_iter().filter_map(mark).collect()
    }

    /// Whether a number's state is only the end of a scale whose other grades rank the classes too.
    fn ends_a_scale(&self, column: usize, cells: &[Cell], state: State) -> bool {
        let is_grade = matches!(state, State::Is(value) if !value.is_nan());
        let others =
            || Vec::from_iter(cells.iter().copied().filter(|(value, _)| !state.holds(*value)));
        is_grade && !self.is_categorical(column) && auc(&others()) >= GRADED_AUC
    }

    fn separates(&self, cells: &[Cell]) -> bool {
        let present: Vec<Cell> =
            cells.iter().copied().filter(|(value, _)| !value.is_nan()).collect();
        let rare = present.iter().filter(|(_, is_rare)| *is_rare).count() as f64;
        auc(cells) >= SEPARATING_AUC && ln_choose(present.len() as f64, rare) > self.evidence
    }

    /// Whether a column's values recur, each in one class only, as a patient's number does.
    fn has_values_of_one_class(&self, column: usize, rows: &[usize]) -> bool {
        let mut first_rows: HashMap<u64, usize> = HashMap::default();
        let mut repeats = [0.0; 2];
        for &row in rows {
            let value = self.table.cell(row, column);
            let first = *first_rows.entry(bits(value)).or_insert(row);
            if self.is_rare[first] != self.is_rare[row] || value.fract().abs() > 0.0 {
                return false;
            }
            // Copies of a row agree in every column, and show nothing of this one.
            let [ours, theirs] =
                [row, first].map(|row| self.table.cells().row(row).iter().copied().map(bits));
            repeats[usize::from(self.is_rare[row])] += f64::from(!ours.eq(theirs));
        }
        let share = self.is_rare.iter().filter(|&&is| is).count() as f64 / rows.len() as f64;
        let surprise = -repeats[1] * share.ln() - repeats[0] * (1.0 - share).ln();
        let is_ordered =
            !self.is_categorical(column) && auc(&self.cells(column, rows)) >= SUPPORTING_AUC;
        2.0 * (repeats[0] + repeats[1]) >= rows.len() as f64
            && surprise > 2.0 * self.evidence
            && !is_ordered
    }

    /// Whether a column of few values tells every one of many classes.
    fn names_each_class(&self, column: usize, labels: &Labels) -> bool {
        let most_values =
            if self.is_categorical(column) { labels.rows() / 4 } else { labels.class_count() + 1 };
        let mut class_of = HashMap::default();
        (0..labels.rows()).all(|row| {
            let class = labels.class_of(row);
            *class_of.entry(bits(self.table.cell(row, column))).or_insert(class) == class
                && class_of.len() <= most_values
        })
    }
}

struct Mark {
    state: State,
    is_of_rare: bool,
}

/// NaN stands for a gap.
#[derive(Clone, Copy)]
enum State {
    Is(f64),
    IsNot(f64),
}

impl State {
    fn holds(self, value: f64) -> bool {
        match self {
            Self::Is(own) => bits(own) == bits(value),
            Self::IsNot(own) => bits(own) != bits(value),
        }
    }
}

/// The same for both zeros, and for every gap.
pub(crate) fn bits(value: f64) -> u64 {
    if value.is_nan() { u64::MAX } else { (value + 0.0).to_bits() }
}

/// For each value, its rows of the rare class and of the common one.
fn counts_by_value(cells: &[Cell]) -> HashMap<u64, [f64; 2]> {
    let mut counts: HashMap<u64, [f64; 2]> = HashMap::default();
    for &(value, is_rare) in cells {
        counts.entry(bits(value)).or_default()[usize::from(!is_rare)] += 1.0;
    }
    counts
}

/// The logarithm of the number of ways to choose `k` of `n`.
fn ln_choose(n: f64, k: f64) -> f64 {
    statrs::function::factorial::ln_binomial(n as u64, k as u64)
}

/// The AUC of the cells that are present, in the direction in which it is at least one half. It is
/// one half if most of a class is missing.
fn auc(cells: &[Cell]) -> f64 {
    let (values, is_rare): (Vec<f64>, Vec<bool>) =
        cells.iter().filter(|(value, _)| !value.is_nan()).copied().unzip();
    let is_mostly_present = |class: bool| {
        2 * is_rare.iter().filter(|&&is| is == class).count()
            >= cells.iter().filter(|(_, is)| *is == class).count()
    };
    let auc = steelyard_metrics::auc(&values, &is_rare).unwrap_or(0.5);
    if is_mostly_present(true) && is_mostly_present(false) { auc.max(1.0 - auc) } else { 0.5 }
}

/// Whether the gap between the classes is wider than either's range.
fn are_far_apart(cells: &[Cell]) -> bool {
    let [rare, common] = [true, false].map(|class| {
        let values = || cells.iter().filter(|(_, is)| *is == class).map(|(value, _)| *value);
        (values().fold(f64::MAX, f64::min), values().fold(f64::MIN, f64::max))
    });
    (rare.0 - common.1).max(common.0 - rare.1) > (rare.1 - rare.0).max(common.1 - common.0)
}
