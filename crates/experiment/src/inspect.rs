use rayon::prelude::*;
use serde::Serialize;
use steelyard_data::{Encoder, OverBudget, Scale, Table};
use steelyard_linalg::{Moments, WeightedRows, Whitener};
use steelyard_stats::{FeatureTests, feature_tests};

use crate::{Error, Problem, Settings, Shape};

/// Rank takes time cubic in the columns, so it is not computed for more than this.
const WIDEST: usize = 4000;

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
}

/// One column of a table.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ColumnFacts {
    /// Its name.
    pub name: String,
    /// `numeric` or `categorical`.
    #[serde(rename = "type")]
    pub kind: &'static str,
    /// A categorical column's number of levels.
    pub levels: Option<usize>,
    /// Its missing cells.
    pub missing: usize,
    /// Whether a numeric column meets LDA's assumptions.
    #[serde(flatten)]
    pub tests: Option<FeatureTests>,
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
        inspection.columns =
            places.into_par_iter().map(|place| column(table, place, &classes)).collect();
        inspection.missing = table.missing();
        let encoder = Encoder::fit(table, &rows, Scale::None)?;
        let width = encoder.width();
        inspection.encoded_columns = Some(width);
        let bytes = 8.0 * width as f64 * (rows.len() + 6 * width) as f64;
        let allowed = settings.max_memory.unwrap_or(u64::MAX);
        if width <= WIDEST && OverBudget::check(bytes, allowed, String::new).is_ok() {
            let encoded = encoder.encode(table)?;
            let moments = Moments::of(WeightedRows::new(encoded.view(), &rows, None)?);
            inspection.rank = Some(Whitener::new(moments.scatter())?.rank());
        }
    }
    Ok(inspection)
}

fn column(table: &Table<'_>, place: usize, classes: &[Vec<usize>; 2]) -> ColumnFacts {
    let column = &table.columns()[place];
    let [positives, negatives] = classes
        .each_ref()
        .map(|rows| rows.iter().map(|&row| table.cells().row(row)[place]).collect::<Vec<_>>());
    let levels = column.levels().map(<[_]>::len);
    ColumnFacts {
        name: column.name().to_owned(),
        kind: if levels.is_some() { "categorical" } else { "numeric" },
        levels,
        missing: positives.iter().chain(&negatives).filter(|cell| cell.is_nan()).count(),
        tests: levels.is_none().then(|| feature_tests(&positives, &negatives)),
    }
}
