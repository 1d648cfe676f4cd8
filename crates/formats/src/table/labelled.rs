//! Reading a whole file of labelled rows for a fitted model.

use steelyard_checks::is_id_name;
use steelyard_data::Column;

use super::columns::Roles;
use super::dataset::{Loaded, Opened, Parts};
use super::labels::is_row_names;
use super::selection::Selection;
use super::totals::leave_out_totals;
use crate::error::Result;
use crate::{ReadOptions, Source};

/// Reads labelled rows for a model that was fitted on `columns`, and whose positive and negative
/// `classes` have these names.
///
/// Columns are matched and coded as by [`stream_table`](crate::stream_table). Labels, IDs, groups,
/// times and weights are found as by [`read_dataset`](crate::read_dataset), and rows without a
/// label are left out. The labels take the model's names, and one class may be absent. For a
/// model of many classes, `options.model_classes` takes the place of `classes`.
///
/// # Errors
/// If the file cannot be read or lacks a column, or a label is neither of the model's classes. Any
/// label is negative where `options.positive` is given, or the model pooled its other classes.
pub fn read_labelled(
    source: &Source,
    columns: &[Column],
    classes: (&str, &str),
    options: &ReadOptions,
) -> Result<Loaded> {
    let expected: Vec<&str> = columns.iter().map(Column::name).collect();
    let mut opened = Opened::of_table(source, options.labels.as_ref(), options, &expected)?;
    let Opened { file, roles, notices, .. } = &mut opened;
    let selection = Selection::of_table(file, roles, columns, options.missing, notices)?;
    read_selected(opened, &selection, classes, options)
}

/// Reads the columns of a `selection`, with the labels.
pub(crate) fn read_selected(
    mut opened: Opened,
    selection: &Selection,
    classes: (&str, &str),
    options: &ReadOptions,
) -> Result<Loaded> {
    let Opened { file, roles, labels, notices, .. } = &mut opened;
    if let Some(label) = roles.label.filter(|&label| selection.fields().any(|f| f == label)) {
        let problem =
            "the model needs this column, so it cannot be the label; give --label another";
        return Err(file.column_place(label).invalid(problem));
    }
    roles.dropped.extend(selection.fields());
    let fields = &file.layout.fields;
    let holds_ids = |roles: &Roles, field: usize| {
        let column = &fields[field];
        roles.is_free(field)
            && (column.is_index || is_row_names(file, field) || is_id_name(&column.name))
    };
    roles.id = roles.id.or_else(|| (0..fields.len()).find(|&field| holds_ids(roles, field)));
    if labels.is_none() {
        roles.choose_truth(file, notices)?;
    }

    let plan = selection.plan(file, roles.described());
    let mut scan = file
        .scan_by(file.request(&plan, options.max_memory)?.for_model(selection.takes_amounts()))?;
    let had_totals =
        selection.takes_amounts() && leave_out_totals(file, &mut scan, &[], options, notices);
    let ids = roles.id.map(|field| (field, scan.words(field).clone()));
    let mut joined = opened.join(&mut scan, ids)?;
    let rows = joined.labels.labelled_rows(&mut opened.notices)?;
    let parts = Parts {
        table: selection.table(&opened.file, &mut scan, &rows, 0)?,
        features: selection.fields().take(selection.wanted.len()).collect(),
        numberings: Vec::new(),
        spelled: Vec::new(),
        classes: joined.labels.model_classes(&rows, classes, options, &mut opened.notices)?,
        rows,
        rows_in_file: scan.rows + usize::from(had_totals),
    };
    Loaded::new(opened, joined, parts)
}
