//! Finding the columns of a file that hold amounts or dates, and putting their numbers in the matrix.

use std::collections::BTreeMap;

use steelyard_checks::is_id_name;
use steelyard_data::{Column, ColumnKind, Heading};

use super::columns::Roles;
use super::kinds::remedy;
use crate::columns::layout::Kind;
use crate::columns::request::Reading;
use crate::columns::scan::Scan;
use crate::error::Result;
use crate::readers::file::TableFile;
use crate::typing::{Converted, Misfit, dates, numbers};

/// The columns that hold amounts or dates, by the file's column.
pub(super) fn convert(
    file: &TableFile,
    roles: &Roles,
    scan: &mut Scan,
) -> Result<BTreeMap<usize, Converted>> {
    let fields = &file.layout.fields;
    let is_open = |field: usize| {
        scan.request.readings[field] == Reading::Category
            && !roles.categorical.contains(&field)
            && !roles.text.contains(&field)
            && !fields[field].is_index
            && !matches!(fields[field].kind, Kind::Nominal(_) | Kind::Categories)
    };
    let open: Vec<usize> = (0..fields.len()).filter(|&field| is_open(field)).collect();
    let settled = || {
        let format = |&field: &usize| {
            dates::settled_format(&fields[field].name, &file.spellings(scan.words(field)))
        };
        open.iter().filter_map(format).map(str::to_owned).collect()
    };
    let mut converted = BTreeMap::new();
    for &field in &open {
        let (name, words) = (&fields[field].name, scan.words(field));
        let cells = file.spellings(words);
        let as_dates = dates::infer(name, &cells, file.date_format(field), settled);
        let found = match as_dates {
            // What is wrong with the times is told where they are read.
            _ if roles.time == Some(field) => Ok(as_dates.ok().flatten().map(as_time)),
            Ok(None) if !is_id_name(name) => numbers::infer(name, &cells, file.marks()),
            _ => as_dates,
        };
        let refuse = |misfit: Misfit| {
            file.refuse_misfit(
                field,
                words,
                0,
                Misfit { problem: misfit.problem + &remedy(file, field), ..misfit },
            )
        };
        converted.extend(found.map_err(refuse)?.map(|found| (field, found)));
    }
    for (&field, (column, values)) in &converted {
        let slot = scan.request.matrix_fields.partition_point(|&other| other < field);
        let words = scan.words(field).clone();
        scan.set_column(slot, &words, values);
        scan.date_formats.extend(column.spelling().date_format.clone());
    }
    if converted.values().all(|(column, _)| column.kind() != ColumnKind::Date) {
        converted.retain(|_, (column, _)| column.kind() != ColumnKind::Time);
    }
    Ok(converted)
}

fn as_time((column, days): Converted) -> Converted {
    (Column::from(Heading { kind: ColumnKind::Time, ..column.heading().clone() }), days)
}
