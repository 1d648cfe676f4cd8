//! Dissimilarity matrices with their labels.

mod lines;
mod new_pairs;
mod open;
mod pairs;
mod phylip;
mod repair;
mod rows;
mod shape;
mod similarities;
mod square;
pub(crate) mod stream;

use foldhash::HashSet;
use steelyard_data::Labels;
use steelyard_dissimilarity::{Conversion, Error as Fault, StoredMatrix, Survey};

use self::square::Square;
use crate::error::{Error, Result, quoted};
use crate::memory::Budget;
use crate::table::labels::{Joined, LabelsFile};
use crate::table::selection::ROUNDING;
use crate::{ReadOptions, Source};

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
    /// The name of each group, by its number.
    pub group_names: Vec<String>,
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
    /// If the file held similarities, how those to these objects are converted.
    pub conversion: Option<Conversion>,
    /// What the user should be told.
    pub notices: Vec<String>,
    /// For each object, its position in `classes`.
    pub(crate) class_of_row: Vec<u32>,
    /// The names and cells of the columns of groups, times and weights.
    pub(crate) annotations: Vec<(String, Vec<String>)>,
}

/// Reads a matrix of dissimilarities and its objects' labels.
///
/// Text may be bare or named, full or triangular, in PHYLIP's form, or a list of pairs. A NumPy
/// array is mapped, not copied. Where both files have IDs, they are joined by them, and objects
/// without a label are left out.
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
    let budget = Budget { file: matrix.name(), limit: options.max_memory };
    let Square { matrix: stored, names, is_ordered } =
        open::read(matrix, options, budget, &mut notices)?;
    let mut stored = repair::complete(stored, budget, &mut notices)?;
    let mut seen = HashSet::default();
    if let Some(name) = names.iter().flatten().find(|name| !seen.insert(*name)) {
        let problem = format!("two objects are named {}; give each its own name", quoted(name));
        return Err(matrix.place().invalid(problem));
    }
    let labels_file = LabelsFile::read(labels, options)?;
    if !is_ordered && !labels_file.has_ids(names.as_deref().unwrap_or_default())? {
        let problem = "a list of pairs gives its objects no order, so the labels need IDs; add a column of the objects' names";
        return Err(labels.place().ambiguous(problem));
    }
    let Joined { mut labels, ids, annotations } =
        labels_file.join(stored.objects(), names.as_deref(), &mut notices)?;
    let rows = labels.labelled_rows(&mut notices)?;
    let refuse = |cause| Error::Dissimilarities { file: matrix.name().to_owned(), cause };
    let objects_in_file = stored.objects();
    if rows.len() < objects_in_file {
        stored = stored.keep(&rows).map_err(refuse)?;
    }
    let mut conversion = None;
    if let Some(similarity) = options.similarity {
        let converted = similarities::converted(&stored, similarity, &rows, budget)?;
        (stored, conversion) = (converted.0, Some(converted.1));
    }
    let mut survey = stored.survey();
    if matches!(survey, Err(Fault::Negative { .. })) {
        stored = repair::clear_rounding_noise(stored, budget)?;
        survey = stored.survey();
    }
    matrix.check_unchanged()?;
    let survey = survey.map_err(|fault| refuse(in_file_terms(fault, &rows)))?;
    notices.extend(departures(&survey));

    let label_column = labels.name.clone();
    let classes = labels.classes(&rows, options, &mut notices)?;
    let values = annotations.values(&rows)?;
    let pick = |all: Vec<String>| rows.iter().map(|&row| all[row].clone()).collect();
    Ok(LoadedMatrix {
        matrix: stored,
        labels: classes.labels,
        groups: values.groups,
        group_names: values.group_names,
        times: values.times,
        weights: values.weights,
        annotations: values.separate,
        ids: names.or(ids.map(|(_, words)| words.to_strings())).map(pick),
        classes: classes.counts,
        label_column,
        file_rows: rows,
        objects_in_file,
        survey,
        conversion,
        notices,
        class_of_row: classes.of_row,
    })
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
