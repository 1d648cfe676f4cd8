//! Whether new rows are like the training rows.

use std::fmt;

use steelyard_data::{Column, SparseMatrix, Table};

use crate::{ColumnSummary, Fitted, summary};

/// A column has moved if more than this share lies outside the range that held 98% in training.
const MOVED_SHARE: f64 = 0.4;
/// A value is extreme if it lies this many training ranges beyond the nearer end.
const EXTREME_RANGES: f64 = 10.0;
/// In a column with a long tail it takes this many, or else this share of the rows at the lesser distance.
const EXTREME_RANGES_OF_TAIL: f64 = 1e4;
const TAIL_SHARE: f64 = 0.02;
/// A column is stuck if chance would give so many equal values in fewer than this share of files.
const CHANCE: f64 = 1e-3;
/// Gaps have grown if their share has doubled and then risen by this much.
const MORE_GAPS: f64 = 0.1;
/// A column has shrunk if its new values span less than this share of the usual range.
const SHRUNK_SPAN: f64 = 0.02;
/// It takes this many values to show that.
const FEWEST_FOR_SPAN: usize = 20;
/// A share that rests on fewer rows than this is no evidence.
const FEWEST_ROWS: usize = 5;

/// Watches new rows, batch by batch, for ways in which they differ from a model's training rows.
#[derive(Debug, Clone)]
pub struct DriftCheck {
    columns: Vec<Watched>,
    /// For a model fitted on a matrix: each new object's mean dissimilarity.
    mean_dissimilarity: Option<Watched>,
    rows: usize,
}

#[derive(Debug, Clone)]
struct Watched {
    column: Column,
    /// The numbers that stand for gaps.
    gap_codes: Vec<f64>,
    /// The share of the training rows that lay beyond the usual range.
    usually_beyond: f64,
    /// A model from before ranges were saved has none.
    training: Option<ColumnSummary>,
    gaps: usize,
    unusual: usize,
    extreme: usize,
    /// Those that are extreme even for a long tail.
    wild: usize,
    unseen: usize,
    range: [f64; 2],
}

/// One way in which a column of new rows differs from the training rows. It displays as a clause.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Drift {
    /// The column's name; empty for the dissimilarities of a matrix.
    pub column: String,
    /// How it differs.
    pub kind: DriftKind,
    /// The new rows in which it does.
    pub rows: usize,
    /// All the new rows.
    pub of_rows: usize,
}

/// How a column differs.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum DriftKind {
    /// Many values are unusual, some are extreme, or all lie in a sliver of the usual range.
    OutOfRange {
        /// The least and greatest of the new values.
        found: [f64; 2],
        /// The 1st and 99th percentile of the training values.
        trained: [f64; 2],
    },
    /// It is missing far more often than in this share of the training rows.
    MoreGaps(f64),
    /// It has categories that the training rows lacked.
    UnseenCategories,
    /// It has this one value throughout, where the training rows varied.
    Stuck(String),
}

impl DriftCheck {
    /// A check of new rows or, for a model fitted on a matrix, of their dissimilarities.
    pub fn new(model: &Fitted) -> Self {
        let summary = |index: usize| model.training()?.columns.get(index).cloned();
        let watch = |(index, column)| {
            let codes =
                model.gap_codes().iter().filter(|(of, _)| *of == index).map(|(_, code)| *code);
            // In a small table, the few rows beyond each rounded end are a large share.
            let usually_beyond =
                model.training().map_or(0.0, |training| 10.0 / training.rows as f64);
            Watched {
                gap_codes: codes.collect(),
                usually_beyond,
                ..Watched::new(column, summary(index))
            }
        };
        let entries = model.training().and_then(|training| training.dissimilarities.clone());
        Self {
            columns: model.columns().into_iter().flatten().enumerate().map(watch).collect(),
            mean_dissimilarity: entries
                .map(|entries| Watched::new(Column::numeric(""), Some(entries))),
            rows: 0,
        }
    }
    /// A check of new rows against all those of a training table.
    pub fn against(table: &Table<'_>) -> Self {
        let summaries = summary::columns(table, &Vec::from_iter(0..table.rows()), 1);
        let watch = |(column, summary): (&Column, _)| Watched::new(column.clone(), Some(summary));
        let columns = table.columns().iter().zip(summaries).map(watch).collect();
        Self { columns, mean_dissimilarity: None, rows: 0 }
    }

    /// Takes in rows that have the model's columns, whose levels start with the model's.
    pub fn observe(&mut self, table: &Table<'_>) {
        self.rows += table.rows();
        if let Some(cells) = table.sparse_cells().filter(|_| self.mean_dissimilarity.is_none()) {
            return self.observe_sparse(cells);
        }
        for row in 0..table.rows() {
            if let Some(watched) = &mut self.mean_dissimilarity {
                let entries = table.cells().row(row);
                watched.observe(entries.iter().sum::<f64>() / entries.len() as f64, 1);
            }
            self.columns
                .iter_mut()
                .zip(table.cells().row(row))
                .for_each(|(column, &cell)| column.observe(cell, 1));
        }
    }

    fn observe_sparse(&mut self, cells: &SparseMatrix) {
        let by_column = cells.transposed(&Vec::from_iter(0..cells.rows()));
        for (place, column) in self.columns.iter_mut().enumerate().take(cells.columns()) {
            by_column.row(place).for_each(|(_, cell)| column.observe(cell, 1));
            if let zeros @ 1.. = cells.rows() - by_column.row(place).count() {
                column.observe(0.0, zeros);
            }
            // Among thousands of columns that are nearly always zero, some always have a new extreme.
            if column.training.as_ref().is_some_and(|training| training.usual == Some([0.0; 2])) {
                (column.extreme, column.wild) = (0, 0);
            }
        }
    }

    /// What has been seen so far.
    pub fn findings(&self) -> Vec<Drift> {
        let watched = self.columns.iter().chain(&self.mean_dissimilarity);
        watched.flat_map(|column| column.findings(self.rows, self.columns.len())).collect()
    }
}

impl Watched {
    fn new(column: Column, training: Option<ColumnSummary>) -> Self {
        let range = [f64::MAX, f64::MIN];
        Self {
            column,
            gap_codes: Vec::new(),
            usually_beyond: 0.0,
            training,
            gaps: 0,
            unusual: 0,
            extreme: 0,
            wild: 0,
            unseen: 0,
            range,
        }
    }

    #[inline]
    fn observe(&mut self, cell: f64, times: usize) {
        if cell.is_nan() || self.gap_codes.contains(&cell) {
            self.gaps += times;
        } else if self.column.kind().is_date() {
            // New rows' dates lie beyond the training range by nature.
        } else if let Some(levels) = self.column.categories() {
            self.unseen += times * usize::from(cell as usize >= levels.len());
            self.range = [self.range[0].min(cell), self.range[1].max(cell)];
        } else if let Some(ColumnSummary {
            range: Some([least, most]),
            usual: Some([low, high]),
            ..
        }) = self.training
        {
            self.unusual += times * usize::from(cell < low || cell > high);
            // A column that was constant has no effect, whatever its value.
            let ranges_away =
                if least < most { (least - cell).max(cell - most) / (most - least) } else { 0.0 };
            self.extreme += times * usize::from(ranges_away > EXTREME_RANGES);
            self.wild += times * usize::from(ranges_away > EXTREME_RANGES_OF_TAIL);
            self.range = [self.range[0].min(cell), self.range[1].max(cell)];
        }
    }

    /// Its one value, if there are too many of it for chance in a table of so many `columns`.
    fn stuck_at(&self, present: usize, columns: usize) -> Option<String> {
        let training = self
            .training
            .as_ref()
            .filter(|_| self.range[0] == self.range[1] && self.unseen == 0)?;
        // An older file tells only whether the column varied.
        let commonest =
            training.commonest.or(training.usual.filter(|[low, high]| low < high).map(|_| 0.99))?;
        let is_beyond_chance = present >= FEWEST_FOR_SPAN
            && commonest.powf(present as f64 - 1.0) < CHANCE / columns as f64;
        let level = self.column.categories().and_then(|levels| levels.get(self.range[0] as usize));
        is_beyond_chance
            .then(|| level.map_or(self.range[0].to_string(), |level| format!("'{level}'")))
    }

    fn findings(&self, of_rows: usize, columns: usize) -> Vec<Drift> {
        let present = of_rows - self.gaps;
        let mut found = Vec::from_iter(
            self.stuck_at(present, columns).map(|value| (DriftKind::Stuck(value), present)),
        );
        let has_long_tail = self.training.as_ref().is_some_and(|training| training.has_long_tail);
        let of_tail = if has_long_tail {
            FEWEST_ROWS as f64 + (TAIL_SHARE + self.usually_beyond / 2.0) * of_rows as f64
        } else {
            0.0
        };
        let pooled = self.training.as_ref().and_then(|training| training.pooled);
        let usual_unseen = pooled.map_or(of_tail, |share| {
            FEWEST_ROWS as f64 + (2.0 * share + MORE_GAPS) * of_rows as f64
        });
        if self.unseen as f64 > usual_unseen {
            found.push((DriftKind::UnseenCategories, self.unseen));
        }
        if let Some(trained) = self.training.as_ref().and_then(|training| training.usual) {
            let kind = DriftKind::OutOfRange { found: self.range, trained };
            let has_moved = self.unusual >= FEWEST_ROWS
                && self.unusual as f64
                    > (MOVED_SHARE + self.usually_beyond).min(0.9) * (of_rows - self.gaps) as f64;
            let span = self.range[1] - self.range[0];
            let is_mostly_one_value =
                self.training.as_ref().is_some_and(|training| training.commonest > Some(0.5));
            let fewest = if has_long_tail { 10 * FEWEST_FOR_SPAN } else { FEWEST_FOR_SPAN };
            let has_shrunk = !is_mostly_one_value
                && present >= fewest
                && span > 0.0
                && span < SHRUNK_SPAN * (trained[1] - trained[0]);
            if has_moved {
                found.push((kind, self.unusual));
            } else if has_shrunk && !self.column.name().is_empty() {
                found.push((kind, present));
            } else if self.wild > 0 || self.extreme as f64 > of_tail {
                found.push((kind, self.extreme));
            }
        }
        if let Some(ColumnSummary { missing, .. }) = self.training {
            let is_evidence = self.gaps >= FEWEST_ROWS || (self.gaps == of_rows && missing == 0.0);
            // Where gaps were already common, they cannot double.
            let usual_limit = (2.0 * missing + MORE_GAPS).min((1.0 + missing) / 2.0);
            if is_evidence && self.gaps as f64 > usual_limit * of_rows as f64 {
                found.push((DriftKind::MoreGaps(missing), self.gaps));
            }
        }
        let column = self.column.name();
        found
            .into_iter()
            .map(|(kind, rows)| Drift { column: column.to_owned(), kind, rows, of_rows })
            .collect()
    }
}

impl fmt::Display for Drift {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { column, kind, rows, of_rows } = self;
        // Single precision hides the long tails of computed values.
        let span = |[least, most]: &[f64; 2]| format!("{} to {}", *least as f32, *most as f32);
        let subject = match column.as_str() {
            "" => "the mean dissimilarity".to_owned(),
            name => format!("column '{name}'"),
        };
        match kind {
            DriftKind::OutOfRange { found, trained } => write!(
                formatter,
                "{subject} is far from its usual range in {rows} of {of_rows} rows: it runs from {} here, and from {} in most training rows; check its units",
                span(found),
                span(trained)
            ),
            DriftKind::Stuck(value) => write!(
                formatter,
                "column '{column}' is stuck at {value} in all {rows} rows, and varied in training; check how it was exported, unless the rows were chosen by it"
            ),
            DriftKind::MoreGaps(share) => write!(
                formatter,
                "column '{column}' is missing in {rows} of {of_rows} rows, against {:.0}% in training; check how it was exported",
                100.0 * share
            ),
            DriftKind::UnseenCategories => write!(
                formatter,
                "column '{column}' has categories that the model never saw, in {rows} of {of_rows} rows; they count as none of the known ones"
            ),
        }
    }
}
