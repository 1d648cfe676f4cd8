//! A matrix as its file has it, and the names on its edges.

use foldhash::HashMap;
use steelyard_dissimilarity::{Layout, StoredMatrix};

use crate::error::{Error, Place, Result, counted, quoted};

pub(super) struct Square {
    pub(super) matrix: StoredMatrix<'static>,
    pub(super) names: Option<Vec<String>>,
    /// Whether the file puts its objects in an order, which labels without IDs can follow.
    pub(super) is_ordered: bool,
}

/// The names that a file gives a matrix's rows and columns.
pub(super) struct Edges {
    pub(super) rows: Option<Vec<String>>,
    /// It may start with a cell above the rows' names.
    pub(super) header: Option<Vec<String>>,
    /// Whether columns in another order can be put right, as those of a triangle cannot.
    pub(super) can_reorder: bool,
}

impl Square {
    /// `values` are the entries, row after row.
    pub(super) fn new(
        mut values: Vec<f64>,
        objects: usize,
        edges: Edges,
        file: &Place,
        notices: &mut Vec<String>,
    ) -> Result<Self> {
        let mut names = edges.rows;
        if let Some(header) = edges.header {
            let Some(corner) = header.len().checked_sub(objects).filter(|&extra| extra <= 1) else {
                return Err(file.clone().invalid(format!(
                    "the header has {} for {}; give one for each",
                    counted(header.len(), "name"),
                    counted(objects, "row")
                )));
            };
            let columns = &header[corner..];
            let can_reorder = edges.can_reorder && !values.iter().any(|value| value.is_nan());
            match names.as_deref().and_then(|names| Some((names, first_moved(names, columns)?))) {
                Some((names, row)) => match column_order(names, columns).filter(|_| can_reorder) {
                    Some(order) => reorder(&mut values, &order, notices),
                    None => {
                        return Err(file.clone().invalid(format!(
                            "row {} is named {} but column {0} is named {}; give rows and columns the same objects in the same order",
                            row + 1,
                            quoted(&names[row]),
                            quoted(&columns[row])
                        )));
                    }
                },
                None => names = names.or_else(|| Some(columns.to_vec())),
            }
        }
        let matrix = StoredMatrix::new(values, objects, Layout::Rows)
            .map_err(|cause| Error::Dissimilarities { file: file.file.clone(), cause })?;
        Ok(Self { matrix, names, is_ordered: true })
    }
}

fn places(columns: &[String]) -> HashMap<&String, usize> {
    columns.iter().zip(0..).collect()
}

/// The first row whose name stands above another column than its own.
fn first_moved(names: &[String], columns: &[String]) -> Option<usize> {
    let place_of = places(columns);
    // R alters names in headers, as from 1a to X1a, so names that merely differ prove nothing.
    names
        .iter()
        .zip(columns)
        .position(|(name, column)| name != column && place_of.contains_key(name))
}

/// For each row, the column of the same name.
fn column_order(names: &[String], columns: &[String]) -> Option<Vec<usize>> {
    let place_of = places(columns);
    names.iter().map(|name| place_of.get(name).copied()).collect()
}

fn reorder(values: &mut [f64], order: &[usize], notices: &mut Vec<String>) {
    for row in values.chunks_exact_mut(order.len()) {
        let aligned: Vec<f64> = order.iter().map(|&column| row[column]).collect();
        row.copy_from_slice(&aligned);
    }
    notices.push(
        "the matrix's columns are in another order than its rows, and were matched by name"
            .to_owned(),
    );
}
