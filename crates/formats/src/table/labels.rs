//! Labels that come in a file of their own, and joining them to objects.

use super::classes::{LabelColumn, group_numbers};
use super::columns::{Roles, as_subject};
use super::file::TableFile;
use super::scan::{Reading, Scan};
use super::words::Words;
use crate::error::{Result, counted, listed, quoted};
use crate::syntax::Kind;
use crate::syntax::header::is_numbering;
use crate::{ReadOptions, Source};

/// What a file of labels says about each object, in the objects' order.
pub(crate) struct Joined {
    pub(crate) labels: LabelColumn,
    /// The ID column's name and cells.
    pub(crate) ids: Option<(String, Words)>,
    pub(crate) groups: Option<Groups>,
}

/// The group column of a file of labels.
pub(crate) struct Groups {
    file: TableFile,
    field: usize,
    words: Words,
    /// For each object, its row in the file.
    file_rows: Vec<usize>,
}

impl Groups {
    pub(crate) fn name(&self) -> &str {
        &self.file.layout.fields[self.field].name
    }

    pub(crate) fn words(&self) -> &Words {
        &self.words
    }

    pub(crate) fn numbers(self, objects: &[usize]) -> Result<Vec<usize>> {
        let missing = self.words.missing(&self.file.layout.fields[self.field]);
        let place_of = |object: usize| self.file.cell_place(self.file_rows[object], self.field);
        group_numbers(self.words, &missing, objects, place_of)
    }
}

/// Reads the labels of `objects` objects, by their `names` if the file has those, else in order.
pub(crate) fn join(
    source: &Source,
    options: &ReadOptions,
    objects: usize,
    names: Option<&[String]>,
    notices: &mut Vec<String>,
) -> Result<Joined> {
    let options = &ReadOptions { format: None, delimiter: None, decimal: None, ..options.clone() };
    let file = TableFile::open(source, options, &[])?;
    let mut roles = Roles::find(&file, options)?;
    let width = file.layout.fields.len();
    let mut scan = Scan::all(&file, &vec![Reading::Text; width], options.max_memory)?;
    notices.extend(file.layout.notices.iter().map(|notice| format!("{}: {notice}", file.name())));

    let key = match names {
        Some(names) => key_column(&file, &roles, &mut scan, names)?,
        None => None,
    };
    let file_rows = match key.zip(names) {
        Some((field, names)) => rows_by_id(&file, field, scan.words(field), names, notices)?,
        None if scan.rows == objects => {
            if names.is_some_and(|names| !is_numbering(names)) {
                notices
                    .push(format!("{} has no IDs, so its labels are taken in order", file.name()));
            }
            (0..objects).collect()
        }
        None => {
            let hint = match (scan.rows.abs_diff(objects), file.layout.has_names()) {
                (1, true) if scan.rows < objects => ", or --header no if the first line is a label",
                (1, false) if scan.rows > objects => {
                    ", or --header yes if the first line is a name"
                }
                _ => "",
            };
            return Err(file.place().invalid(format!(
                "it has {} for {}; give one label for each, in the same order{hint}",
                counted(scan.rows, "label"),
                counted(objects, "object")
            )));
        }
    };
    roles.id = roles.id.or(key).or_else(|| text_ids(&file, &roles, &mut scan));
    let label = roles.choose_label(&file, notices)?;
    let mut column = |field: usize| {
        let mut words = scan.words(field).clone();
        words.select(&file_rows);
        words
    };
    let labels = LabelColumn::new(&file, label, column(label), roles.categorical.contains(&label));
    let ids = roles.id.map(|field| (file.layout.fields[field].name.clone(), column(field)));
    let groups = roles.group.map(|field| (field, column(field)));
    let groups = groups.map(|(field, words)| Groups { file, field, words, file_rows });
    Ok(Joined { labels, ids, groups })
}

/// A first column of words that are all different, in a file that has another for the labels.
fn text_ids(file: &TableFile, roles: &Roles, scan: &mut Scan) -> Option<usize> {
    let fields = &file.layout.fields;
    let is_text = fields.len() > 1 && fields[0].kind == Kind::SeemsText && roles.is_free(0);
    (is_text && scan.rows == scan.words(0).spellings().len()).then_some(0)
}

/// The column that holds the objects' names, or `None` if the file does not try to name them.
fn key_column(
    file: &TableFile,
    roles: &Roles,
    scan: &mut Scan,
    names: &[String],
) -> Result<Option<usize>> {
    let width = file.layout.fields.len();
    let candidates = (0..width).filter(|&field| match roles.id {
        Some(id) => field == id,
        None => width > 1 && roles.label != Some(field),
    });
    let mut matches = |field| {
        let words = scan.words(field);
        names.iter().filter(|name| words.code_of(name).is_some()).count()
    };
    let best =
        candidates.rev().map(|field| (field, matches(field))).max_by_key(|(_, found)| *found);
    let Some((field, found)) = best else { return Ok(None) };
    if is_numbering(names) {
        // Mere row numbers are no IDs, unless the labels carry the very same ones.
        return Ok((found == names.len()).then_some(field));
    }
    if 2 * found > names.len() {
        return Ok(Some(field));
    }
    match roles.id.or_else(|| text_ids(file, roles, scan)) {
        Some(field) if found == 0 => Err(file.column_place(field).invalid(format!(
            "its IDs, such as {}, match none of the matrix's, such as {}; make them agree, or name another column with --id",
            quoted(scan.words(field).get(0)),
            quoted(&names[0])
        ))),
        Some(_) => Ok(Some(field)),
        None => Ok(None),
    }
}

fn rows_by_id(
    file: &TableFile,
    field: usize,
    ids: &Words,
    names: &[String],
    notices: &mut Vec<String>,
) -> Result<Vec<usize>> {
    let absent = || names.iter().filter(|name| ids.code_of(name).is_none());
    if absent().next().is_some() {
        return Err(file.column_place(field).invalid(format!(
            "there is no row for {} of the matrix: {}; add each, with an empty label to leave it out",
            counted(absent().count(), "object"),
            listed(absent().map(|name| quoted(name)))
        )));
    }
    let (counts, mut row_of) = (ids.counts(), vec![0; ids.spellings().len()]);
    ids.codes.iter().enumerate().for_each(|(row, &code)| row_of[code as usize] = row);
    let codes: Vec<usize> = names.iter().filter_map(|name| ids.code_of(name)).collect();
    if let Some(&code) = codes.iter().find(|&&code| counts[code] > 1) {
        let problem =
            format!("the ID {} has more than one row; keep one", quoted(ids.spelling(code)));
        return Err(file.cell_place(row_of[code], field).invalid(problem));
    }
    if ids.codes.len() > names.len() {
        notices.push(format!(
            "ignored {} of {} whose ID ({}) is not in the matrix",
            counted(ids.codes.len() - names.len(), "row"),
            file.name(),
            as_subject(file, field)
        ));
    }
    Ok(codes.into_iter().map(|code| row_of[code]).collect())
}
