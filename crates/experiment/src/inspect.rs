use std::collections::HashSet;

use rayon::prelude::*;
use serde::Serialize;
use steelyard_data::{Column, ColumnKind, Encoder, OverBudget, Scale, Table};
use steelyard_linalg::{Moments, WeightedRows, Whitener};
use steelyard_metrics::auc;
use steelyard_stats::{FeatureTests, feature_tests, median};

use crate::{Error, Problem, Settings, Shape};

/// Rank takes time cubic in the columns, so it is not computed for more than this.
const WIDEST: usize = 4000;
/// Whole numbers may be codes if they are this many, each with this many rows on average. Two
/// values give the same model as numbers and as categories.
const CODES: std::ops::RangeInclusive<usize> = 3..=30;
const ROWS_PER_CODE: usize = 10;

/// What a problem looks like, before anything is fitted.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Inspection {
    /// Its size and classes.
    pub data: Shape,
    /// A table's columns.
    pub columns: Vec<ColumnFacts>,
    /// The number of missing cells.
    pub missing: usize,
    /// A table's width once each category has a column.
    pub encoded_columns: Option<usize>,
    /// The number of independent directions in which those columns vary; `None` for a matrix,
    /// and for a table that is too wide or too large.
    pub rank: Option<usize>,
    /// How far a matrix is from a metric.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matrix: Option<MatrixFacts>,
    /// The rows of a table whose features are those of an earlier row.
    pub repeated_rows: usize,
}

/// One column of a table.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ColumnFacts {
    /// Its name.
    pub name: String,
    /// `numeric`, `categorical`, `date` or `text`.
    #[serde(rename = "type")]
    pub kind: &'static str,
    /// Its first value, as it is read.
    pub example: Option<String>,
    /// That cell as the file has it, where that is another spelling.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub written: Option<String>,
    /// A categorical column's number of levels.
    pub levels: Option<usize>,
    /// Its missing cells.
    pub missing: usize,
    /// Whether a numeric column meets LDA's assumptions.
    #[serde(flatten)]
    pub tests: Option<FeatureTests>,
    /// A numeric column's least value, or the earliest date in days since 1970.
    pub min: Option<f64>,
    /// Its median.
    pub median: Option<f64>,
    /// Its greatest value.
    pub max: Option<f64>,
    /// The number of distinct values.
    pub distinct: usize,
    /// Its AUC as a score by itself, on the rows that have it. A category's score is its share of
    /// positives in the other half of the rows.
    pub auc: Option<f64>,
    /// Whether it has a few recurring whole numbers, which may be codes of categories.
    pub may_be_codes: bool,
}

/// How a matrix departs from a metric.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MatrixFacts {
    /// The largest entry.
    pub largest: f64,
    /// The largest difference between an entry and its mirror image.
    pub asymmetry: f64,
    /// The largest entry on the diagonal.
    pub diagonal: f64,
    /// The share of sampled triples that break the triangle inequality.
    pub broken_triangles: f64,
}

/// Describes the classes and columns, and tests each numeric column for normality and for equal
/// variances. Of the settings it uses only the memory limit.
///
/// # Errors
/// If a column is too large to square, or a matrix cannot be one of dissimilarities.
pub fn inspect(problem: &Problem<'_>, settings: &Settings) -> Result<Inspection, Error> {
    let mut inspection = Inspection {
        data: problem.shape(),
        columns: Vec::new(),
        missing: 0,
        encoded_columns: None,
        rank: None,
        matrix: None,
        repeated_rows: 0,
    };
    if let Some(matrix) = problem.dissimilarities() {
        let survey = matrix.survey()?;
        inspection.matrix = Some(MatrixFacts {
            largest: survey.largest,
            asymmetry: survey.asymmetry,
            diagonal: survey.diagonal,
            broken_triangles: survey.broken_triangles,
        });
    }
    if let Some(table) = problem.features() {
        let rows = problem.usable_rows();
        let (classes, places) = (problem.by_class(&rows), 0..table.columns().len());
        let by_column =
            table.sparse_cells().map(|cells| classes.each_ref().map(|rows| cells.transposed(rows)));
        let cells_of = |place: usize| match &by_column {
            Some(classes) => classes.each_ref().map(|class| class.to_dense(&[place]).into_values()),
            None => classes
                .each_ref()
                .map(|rows| rows.iter().map(|&row| table.cell(row, place)).collect()),
        };
        inspection.columns = places
            .into_par_iter()
            .map(|place| ColumnFacts {
                example: example(table, place),
                ..column(&table.columns()[place], cells_of(place))
            })
            .collect();
        inspection.repeated_rows = repeated_rows(table);
        inspection.missing = table.missing();
        let is_text = |&index: &usize| table.columns()[index].kind() == ColumnKind::Text;
        let (texts, others): (Vec<usize>, Vec<usize>) =
            (0..table.columns().len()).partition(is_text);
        let without_text = (!texts.is_empty()).then(|| table.with_only_columns(&others));
        let table = without_text.as_ref().unwrap_or(table);
        let encoder = Encoder::fit(table, &rows, Scale::None)?;
        let width = encoder.width();
        inspection.encoded_columns = Some(width);
        let bytes = 8.0 * width as f64 * (rows.len() + 6 * width) as f64;
        let allowed = settings.max_memory.unwrap_or(u64::MAX);
        if (1..=WIDEST).contains(&width) && OverBudget::check(bytes, allowed, String::new).is_ok() {
            let encoded = encoder.encode(table)?;
            let moments = Moments::of(WeightedRows::new(encoded.view(), &rows, None)?);
            inspection.rank = Some(Whitener::new(moments.scatter())?.rank());
        }
    }
    Ok(inspection)
}

fn example(table: &Table<'_>, index: usize) -> Option<String> {
    let column = &table.columns()[index];
    let cell = (0..table.rows()).map(|row| table.cell(row, index)).find(|cell| !cell.is_nan())?;
    Some(match column.levels() {
        Some(levels) => levels[cell as usize].clone(),
        None if column.kind().is_date() => steelyard_features::date_text(cell),
        None => cell.to_string(),
    })
}

fn column(column: &Column, [positives, negatives]: [Vec<f64>; 2]) -> ColumnFacts {
    let levels = column.categories().map(<[_]>::len);
    let is_numeric = column.kind() == ColumnKind::Numeric;
    let mut sorted = [&positives[..], &negatives[..]].concat();
    sorted.retain(|cell| !cell.is_nan());
    sorted.sort_unstable_by(f64::total_cmp);
    let distinct = sorted.chunk_by(|a, b| a == b).count();
    let numbers = if column.levels().is_none() { &sorted[..] } else { &[] };
    let are_few =
        is_numeric && CODES.contains(&distinct) && numbers.len() >= ROWS_PER_CODE * distinct;
    ColumnFacts {
        min: numbers.first().copied(),
        median: median(numbers),
        max: numbers.last().copied(),
        distinct,
        auc: own_auc([&positives, &negatives], levels)
            .filter(|_| column.kind() != ColumnKind::Text),
        example: None,
        written: None,
        may_be_codes: are_few && numbers.iter().all(|number| number.fract() == 0.0),
        name: column.name().to_owned(),
        kind: column.kind().name(),
        levels,
        missing: positives.iter().chain(&negatives).filter(|cell| cell.is_nan()).count(),
        tests: is_numeric.then(|| feature_tests(&positives, &negatives)),
    }
}

/// `classes` has the positives' cells, and then the negatives'.
fn own_auc(classes: [&[f64]; 2], levels: Option<usize>) -> Option<f64> {
    let rows = || {
        let labelled = classes.into_iter().zip([true, false]);
        let rows = labelled.flat_map(|(cells, class)| cells.iter().map(move |&cell| (cell, class)));
        rows.filter(|(cell, _)| !cell.is_nan()).enumerate()
    };
    // For each half and level, its positives and its rows. Every second row is in one half.
    let mut counts = [vec![[0.0; 2]; levels.unwrap_or(0)], vec![[0.0; 2]; levels.unwrap_or(0)]];
    for (place, (cell, is_positive)) in rows().filter(|_| levels.is_some()) {
        let [positives, all] = &mut counts[place % 2][cell as usize];
        (*positives, *all) = (*positives + f64::from(is_positive), *all + 1.0);
    }
    let share = classes[0].len() as f64 / (classes[0].len() + classes[1].len()) as f64;
    let score = |(place, (cell, _)): (usize, (f64, bool))| match levels {
        None => cell,
        Some(_) => {
            let [positives, all] = counts[1 - place % 2][cell as usize];
            (positives + share) / (all + 1.0)
        }
    };
    let is_positive: Vec<bool> = rows().map(|(_, (_, class))| class).collect();
    auc(&Vec::from_iter(rows().map(score)), &is_positive).ok()
}

fn repeated_rows(table: &Table<'_>) -> usize {
    use std::hash::{DefaultHasher, Hash, Hasher};
    let hash = |row: usize| {
        let mut hasher = DefaultHasher::new();
        // Adding zero makes −0 into 0.
        let mut add =
            |(column, cell): (usize, f64)| (column, (cell + 0.0).to_bits()).hash(&mut hasher);
        match table.sparse_cells() {
            Some(cells) => cells.row(row).for_each(&mut add),
            None => table.cells().row(row).iter().copied().enumerate().for_each(&mut add),
        }
        hasher.finish()
    };
    table.rows() - (0..table.rows()).map(hash).collect::<HashSet<u64>>().len()
}
