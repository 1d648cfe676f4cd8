use std::fmt;

use comfy_table::{CellAlignment, presets};

use crate::printable;

/// Cells of text under a header. The first column is set left and the others right.
///
/// It displays as plain text; [`Page::table`](crate::Page::table) sets it as HTML.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Table {
    pub(crate) header: Vec<String>,
    pub(crate) rows: Vec<Vec<String>>,
}

fn cells(cells: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    cells.into_iter().map(|cell| printable(cell.as_ref())).collect()
}

impl Table {
    /// A table with no rows yet.
    pub fn new(header: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self { header: cells(header), rows: Vec::new() }
    }

    /// Adds a row.
    #[must_use]
    pub fn row(self, row: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.rows([row])
    }

    /// Adds rows.
    #[must_use]
    pub fn rows(
        mut self,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = impl AsRef<str>>>,
    ) -> Self {
        self.rows.extend(rows.into_iter().map(cells));
        self
    }
}

impl fmt::Display for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = comfy_table::Table::new();
        table.load_style(presets::NOTHING).set_header(&self.header).add_rows(&self.rows);
        for (place, column) in table.column_iter_mut().enumerate() {
            column.set_padding((if place == 0 { 0 } else { 2 }, 0));
            if place > 0 {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        writeln!(formatter, "{}", table.trim_fmt())
    }
}
