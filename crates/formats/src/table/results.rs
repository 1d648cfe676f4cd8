//! Results from other tools: scores with their labels, and grids of data sets by methods.

use steelyard_data::{Labels, Matrix};

use super::classes::LabelColumn;
use super::columns::{Names, Roles, as_argument};
use crate::columns::layout::Kind;
use crate::columns::request::Reading;
use crate::columns::scan::Scan;
use crate::error::{Result, counted};
use crate::readers::file::TableFile;
use crate::{Header, Missing, ReadOptions, Source};

/// A score and a label for each row.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Scores {
    /// The scores, all finite.
    pub scores: Vec<f64>,
    /// The labels.
    pub labels: Labels,
    /// What the user should be told.
    pub notices: Vec<String>,
}

/// Numbers with a name for each row and column.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Grid {
    /// The rows' names, from the first column.
    pub row_names: Vec<String>,
    /// The names of the other columns.
    pub column_names: Vec<String>,
    /// The numbers, all finite.
    pub values: Matrix,
    /// What the user should be told.
    pub notices: Vec<String>,
}

/// Those of `rows` without a gap. Results cannot be imputed, so a gap needs `--missing drop`.
fn complete_rows(
    file: &TableFile,
    scan: &Scan,
    columns: &[(usize, usize)],
    mut rows: Vec<usize>,
    policy: Missing,
    notices: &mut Vec<String>,
) -> Result<Vec<usize>> {
    let gap = |row: usize| {
        columns.iter().find(|(slot, _)| scan.numbers[row * scan.width + slot].is_nan())
    };
    let Some((row, &(_, field))) = rows.iter().find_map(|&row| Some((row, gap(row)?))) else {
        return Ok(rows);
    };
    let before = rows.len();
    rows.retain(|&row| gap(row).is_none());
    if policy != Missing::Drop || rows.is_empty() {
        let problem =
            "the value is missing; fill it in, or leave out such rows with --missing drop";
        return Err(file.cell_place(row, field).invalid(problem));
    }
    notices.push(format!("left out {} with missing values", counted(before - rows.len(), "row")));
    Ok(rows)
}

/// Reads a column of scores and the label column. Other columns are ignored.
///
/// # Errors
/// If the file cannot be read, a score is no finite number, or there are no two classes.
pub fn read_scores(source: &Source, score_column: &str, options: &ReadOptions) -> Result<Scores> {
    let file = TableFile::open(
        source,
        &ReadOptions { keep_sparse: false, ..options.clone() },
        &[score_column],
    )?;
    let mut notices = file.layout.notices.clone();
    let score = Names::of(&file).find(score_column)?;
    let mut roles = Roles::find(&file, options)?;
    if roles.label == Some(score) {
        let problem = "both --label and --score name this column; change one of them";
        return Err(file.column_place(score).invalid(problem));
    }
    roles.dropped.insert(score);
    let label = roles.choose_truth(&file, &mut notices)?;
    let mut plan = vec![Reading::Skip; file.layout.fields.len()];
    (plan[score], plan[label]) = (Reading::Number, Reading::Text);
    let mut scan = file.scan(&plan, options.max_memory)?;
    file.refuse_strays(&scan, |_| String::new())?;

    let verbatim = roles.categorical.contains(&label);
    let mut labels = LabelColumn::new(&file, label, scan.take_words(label), verbatim);
    let rows = labels.labelled_rows(&mut notices)?;
    let rows = complete_rows(&file, &scan, &[(0, score)], rows, options.missing, &mut notices)?;
    let labels = labels.classes(&rows, options, &mut notices)?.labels;
    scan.retain(&rows, &[0]);
    Ok(Scores { scores: scan.numbers, labels, notices })
}

/// Reads a table of numbers whose rows are named in the first column that is not dropped.
///
/// # Errors
/// If the file cannot be read, or a cell is no finite number.
pub fn read_grid(source: &Source, options: &ReadOptions) -> Result<Grid> {
    read_grid_with(source, options, Gaps::Refused)
}

/// What becomes of a grid's missing values.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Gaps {
    /// They are an error, unless the options drop their rows.
    Refused,
    /// They stay, as NaN.
    Kept,
}

pub(super) fn read_grid_with(source: &Source, options: &ReadOptions, gaps: Gaps) -> Result<Grid> {
    let header = options.header.or(Some(Header::Yes));
    let file = TableFile::open(
        source,
        &ReadOptions { header, keep_sparse: false, ..options.clone() },
        &[],
    )?;
    let (fields, mut notices) = (&file.layout.fields, file.layout.notices.clone());
    let dropped = Names::of(&file).find_all(&options.drop)?;
    let mut used: Vec<usize> = (0..fields.len())
        .filter(|field| !dropped.contains(field) && fields[*field].kind != Kind::SeemsBlank)
        .collect();
    used.retain(|&field| fields[field].kind != Kind::Nested);
    // pandas stores a named index last.
    used.sort_by_key(|&field| !fields[field].is_index);
    // R and pandas put row numbers before the names.
    if matches!(used[..], [a, b, ..] if !fields[a].named && fields[a].kind == Kind::SeemsNumeric && fields[b].kind == Kind::SeemsText)
    {
        used.remove(0);
        notices.push("left out the first column, which holds row numbers".to_owned());
    }
    let Some((&names, numeric)) = used.split_first().filter(|(_, rest)| !rest.is_empty()) else {
        let problem =
            "it needs a column of names and then columns of numbers; check --delimiter and --drop";
        return Err(file.place().invalid(problem));
    };
    let mut plan = vec![Reading::Skip; fields.len()];
    numeric.iter().for_each(|&field| plan[field] = Reading::Number);
    plan[names] = Reading::Text;
    let mut scan = file.scan(&plan, options.max_memory)?;
    file.refuse_strays(&scan, |field| format!("; or give --drop {}", as_argument(&file, field)))?;

    let columns: Vec<_> =
        numeric.iter().copied().enumerate().filter(|_| gaps == Gaps::Refused).collect();
    let all = (0..scan.rows).collect();
    let rows = complete_rows(&file, &scan, &columns, all, options.missing, &mut notices)?;
    scan.retain(&rows, &(0..numeric.len()).collect::<Vec<_>>());
    let row_names = rows.iter().map(|&row| scan.words(names).get(row).to_owned()).collect();
    let column_names = numeric.iter().map(|&field| fields[field].name.clone()).collect();
    Ok(Grid { row_names, column_names, values: scan.into_matrix()?, notices })
}
