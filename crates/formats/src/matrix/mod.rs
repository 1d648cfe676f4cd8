//! Dissimilarity matrices with their labels.

mod rows;
mod shape;
pub(crate) mod stream;

use foldhash::HashSet;
use steelyard_data::Labels;
use steelyard_dissimilarity::{Error as Fault, StoredMatrix, Survey};

use crate::error::{Error, Result, quoted};
use crate::memory::Budget;
use crate::table::labels::{Joined, LabelsFile};
use crate::text::{Text, View};
use crate::{ReadOptions, Source};

/// Differences below this share of the largest entry are rounding, as in single precision.
const ROUNDING: f64 = 1e-6;

/// A square matrix of dissimilarities with a label for each object.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct LoadedMatrix {
    /// The dissimilarities among the objects that have a label.
    pub matrix: StoredMatrix<'static>,
    /// The labels.
    pub labels: Labels,
    /// Each object's group.
    pub groups: Option<Vec<usize>>,
    /// Each object's time, if a column was named: its number, or its date as days since 1970.
    pub times: Option<Vec<f64>>,
    /// Each object's weight, if a column was named. All are finite and 0 or more.
    pub weights: Option<Vec<f64>>,
    /// Each object's ID, from the matrix or else from the labels.
    pub ids: Option<Vec<String>>,
    /// Every class with its count, in sorted order.
    pub classes: Vec<(String, usize)>,
    /// The label column's name.
    pub label_column: String,
    /// For each object, its row from 0 in the matrix's file.
    pub file_rows: Vec<usize>,
    /// The objects in the matrix's file, with or without a label.
    pub objects_in_file: usize,
    /// How the matrix departs from a metric.
    pub survey: Survey,
    /// What the user should be told.
    pub notices: Vec<String>,
    /// For each object, its position in `classes`.
    pub(crate) class_of_row: Vec<u32>,
    /// The names and cells of the columns of groups, times and weights.
    pub(crate) annotations: Vec<(String, Vec<String>)>,
}

/// A matrix as its file has it.
pub(crate) struct Square {
    pub(crate) matrix: StoredMatrix<'static>,
    pub(crate) names: Option<Vec<String>>,
}

/// Reads a matrix of dissimilarities and its objects' labels.
///
/// Text may be bare or named, full or triangular, or in PHYLIP's form. A NumPy array is mapped,
/// not copied. Where both files have IDs, they are joined by them.
///
/// # Errors
/// If a file cannot be read, the matrix is not square or holds no dissimilarities, or the labels
/// do not fit it.
pub fn read_matrix(
    matrix: &Source,
    labels: &Source,
    options: &ReadOptions,
) -> Result<LoadedMatrix> {
    let mut notices = Vec::new();
    let Square { matrix: mut stored, names } = read_square(matrix, options, &mut notices)?;
    let mut seen = HashSet::default();
    if let Some(name) = names.iter().flatten().find(|name| !seen.insert(*name)) {
        let problem = format!("two objects are named {}; give each its own name", quoted(name));
        return Err(matrix.place().invalid(problem));
    }
    let Joined { mut labels, ids, annotations } = LabelsFile::read(labels, options)?.join(
        stored.objects(),
        names.as_deref(),
        &mut notices,
    )?;
    let rows = labels.labelled_rows(&mut notices)?;
    let refuse = |cause| Error::Dissimilarities { file: matrix.name().to_owned(), cause };
    let objects_in_file = stored.objects();
    if rows.len() < objects_in_file {
        stored = stored.keep(&rows).map_err(refuse)?;
    }
    let survey = stored.survey().map_err(|fault| refuse(in_file_terms(fault, &rows)))?;
    notices.extend(departures(&survey));

    let label_column = labels.name.clone();
    let classes = labels.classes(&rows, options.positive.as_deref(), &mut notices)?;
    let values = annotations.values(&rows)?;
    let pick = |all: Vec<String>| rows.iter().map(|&row| all[row].clone()).collect();
    Ok(LoadedMatrix {
        matrix: stored,
        labels: classes.labels,
        groups: values.groups,
        times: values.times,
        weights: values.weights,
        annotations: values.separate,
        ids: names.or(ids.map(|(_, words)| words.to_strings())).map(pick),
        classes: classes.counts,
        label_column,
        file_rows: rows,
        objects_in_file,
        survey,
        notices,
        class_of_row: classes.of_row,
    })
}

fn read_square(
    source: &Source,
    options: &ReadOptions,
    notices: &mut Vec<String>,
) -> Result<Square> {
    let text = Text::open(source, options)?;
    let budget = Budget { file: source.name(), limit: options.max_memory };
    if let View::Array(array) = &text.view {
        return Ok(Square { matrix: array.matrix(source, budget)?, names: None });
    }
    notices.extend(text.notice.clone());
    shape::square(rows::read(&text, options, budget, notices)?, budget, notices)
}

/// A fault with its row and column counted as in the file, where unlabelled objects count too.
fn in_file_terms(mut fault: Fault, rows: &[usize]) -> Fault {
    if let Fault::NotFinite { row, column, .. } | Fault::Negative { row, column, .. } = &mut fault {
        (*row, *column) = (rows[*row], rows[*column]);
    }
    fault
}

fn departures(survey: &Survey) -> Vec<String> {
    let mut notices = Vec::new();
    let short = |value: f64| format!("{value:.2e}").parse().unwrap_or(value);
    if survey.asymmetry > ROUNDING * survey.largest {
        notices.push(format!(
            "the matrix is not symmetric (mirrored entries differ by up to {}); row i is read as the dissimilarities from object i, and they are used as they are",
            short(survey.asymmetry)
        ));
    }
    if survey.diagonal > ROUNDING * survey.largest {
        notices.push(format!(
            "the matrix's diagonal is not zero (it reaches {}); it is used as it is",
            short(survey.diagonal)
        ));
    }
    if survey.broken_triangles > 0.0 {
        notices.push(format!(
            "the matrix is not metric ({}% of sampled triples break the triangle inequality); it is used as it is, since no method relies on that",
            short(100.0 * survey.broken_triangles)
        ));
    }
    notices
}
