//! Writing a table as an Excel workbook. Text is stored as text, so it is never a formula.

use std::io::{self, Seek};

use rust_xlsxwriter::{Workbook, XlsxError};

use super::output::Output;
use super::rows::{Column, Resampled, Value};
use crate::error::{Error, Result};
use crate::text::number::{Notation, number_text};

fn refusal(cause: XlsxError) -> Error {
    Error::Argument(format!(
        "a workbook cannot hold this table ({cause}); give --out a name that ends in .csv"
    ))
}

pub(super) fn write(table: &Resampled, columns: &[Column], out: &mut Output) -> Result<()> {
    if table.rows() >= 1 << 20 || columns.len() > 1 << 14 {
        return Err(refusal(XlsxError::RowColumnLimitError));
    }
    // The rows, and then the workbook, wait in temporary files, so memory does not grow with them.
    let mut packed = tempfile::tempfile()?;
    let mut book = Workbook::new();
    let sheet = book.add_worksheet_with_constant_memory().map_err(refusal)?;
    sheet.write_row(0, 0, columns.iter().map(|column| column.name)).map_err(refusal)?;
    let mut line = 0;
    table.for_each(|row| {
        line += 1;
        for (value, place) in table.values(columns, &row)?.iter().zip(0..) {
            let written = match value {
                Value::Missing => continue,
                Value::Number(number) => sheet.write_number(line, place, *number),
                // Digits become a number only if that loses nothing, as it would in 007.
                Value::Text(text) => match Notation::POINT.parse(text) {
                    Some(number) if number_text(number) == *text => {
                        sheet.write_number(line, place, number)
                    }
                    _ => sheet.write_string(line, place, &**text),
                },
            };
            written.map_err(refusal)?;
        }
        Ok(())
    })?;
    book.save_to_writer(&mut packed).map_err(refusal)?;
    packed.rewind()?;
    io::copy(&mut packed, out)?;
    Ok(())
}
