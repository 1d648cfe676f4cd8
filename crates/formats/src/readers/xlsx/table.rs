//! The table in a sheet.

use std::sync::Arc;

use super::sheet::Sheet;
use crate::columns::cell::Cell;
use crate::columns::layout::Layout;
use crate::columns::request::Reading;
use crate::columns::scan::Feed;
use crate::error::{Place, Result};
use crate::readers::head::{Top, notation};
use crate::readers::qiime::Metadata;
use crate::text::number::Notation;
use crate::{Delimiter, Format, ReadOptions};

/// About how many cells are read at a time.
const BATCH_CELLS: usize = 1 << 17;

/// A sheet that has only its rows of data left.
#[derive(Debug)]
pub(crate) struct SheetTable(Sheet);

impl SheetTable {
    /// `expected` are names that the columns may have.
    pub(crate) fn find(
        mut sheet: Sheet,
        file: &Place,
        options: &ReadOptions,
        expected: &[&str],
    ) -> Result<(Self, Layout)> {
        // The notation is that of numbers stored as text; the others are spelled in it for the guess.
        let notation = notation(&sheet.sample(Notation::POINT), file, options)?;
        let mut rows = sheet.sample(notation);
        let metadata = Metadata::take(&mut rows, Delimiter::Comma, options);
        let top =
            Top::find(&mut rows, file, &Metadata::options(metadata.as_ref(), options), expected)?;
        let header = top.is_header.then(|| &rows[top.row]);
        let mut layout = top.layout(Format::Xlsx, &rows, header, notation);
        let first_line = rows[top.row].line + usize::from(top.is_header);
        let has_comments = metadata.is_some();
        if let Some(metadata) = metadata {
            metadata.declare(&mut layout);
        }
        layout.notices.splice(..0, sheet.notices.drain(..));

        sheet.spread_sideways(first_line);
        let mut rows = std::mem::take(&mut sheet.rows);
        rows.retain(|row| {
            let first = sheet.cell(row, 0, || file.clone());
            let is_comment =
                has_comments && matches!(first, Ok(Cell::Text(text)) if text.starts_with('#'));
            row.line >= first_line && !is_comment
        });
        let lines = rows.last().map_or(0, |last| last.line + 1 - first_line);
        layout.empty_rows = lines.saturating_sub(rows.len());
        sheet.rows = rows;
        Ok((Self(sheet), layout))
    }

    pub(crate) fn line_of(&self, row: usize) -> Option<usize> {
        Some(self.0.rows.get(row)?.line)
    }

    pub(crate) fn feed(self: Arc<Self>) -> Feed {
        let mut start = 0;
        Box::new(move |scan| {
            let (sheet, request) = (&self.0, scan.request.clone());
            let count = BATCH_CELLS.div_ceil(sheet.width.max(1)).min(sheet.rows.len() - start);
            scan.check_room(scan.rows + count)?;
            for row in &sheet.rows[start..start + count] {
                let cell = |place| sheet.cell(row, place, || request.place());
                for (field, &reading) in request.readings.iter().enumerate() {
                    if reading != Reading::Skip {
                        scan.push(field, &cell(field)?, row.line);
                    }
                }
                scan.end_row();
                let width = request.readings.len();
                if (width..sheet.width).any(|place| !matches!(cell(place), Ok(Cell::Null))) {
                    return Err(request.place().line(row.line).invalid(format!(
                        "the row has more cells than the table's {width} columns; give their column a name, or clear them"
                    )));
                }
            }
            start += count;
            Ok(count > 0)
        })
    }
}
