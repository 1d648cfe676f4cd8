//! Writing delimited text.

use std::io::Write;

use crate::Delimiter;
use crate::error::Result;
use crate::text::number::push_number;
use crate::text::spelling::is_formula;

/// Appends a cell exactly, in quotes if it needs them.
pub(crate) fn push_cell(line: &mut String, text: &str, delimiter: Delimiter) {
    // Other delimiters are quoted too, since a spreadsheet or our own reader may guess one of them.
    let special = |byte: u8| b"\",;\t|\r\n".contains(&byte) || byte == delimiter.byte();
    if text.bytes().any(special) || text.starts_with('#') {
        line.extend(["\"", &text.replace('"', "\"\""), "\""]);
    } else {
        line.push_str(text);
    }
}

/// Appends a cell, with an apostrophe before text that a spreadsheet would run as a formula.
pub(crate) fn push_text(line: &mut String, text: &str, delimiter: Delimiter) {
    if is_formula(text) {
        push_cell(line, &format!("'{text}"), delimiter);
    } else {
        push_cell(line, text, delimiter);
    }
}

/// Writes CSV a cell at a time.
///
/// Text that a spreadsheet would run as a formula gets an apostrophe before it, which this crate's
/// readers take off again. Plain numbers, such as the class `-1`, stay as they are.
///
/// ```
/// let mut text = Vec::new();
/// let mut csv = steelyard_formats::CsvWriter::new(&mut text);
/// csv.row(["id", "score", "class"])?;
/// csv.text("=A1").number(0.1).text("-1").end_row()?;
/// assert_eq!(text, b"id,score,class\n'=A1,0.1,-1\n");
/// # Ok::<(), steelyard_formats::Error>(())
/// ```
#[derive(Debug)]
pub struct CsvWriter<W> {
    writer: W,
    delimiter: Delimiter,
    line: String,
    cells: usize,
}

impl<W: Write> CsvWriter<W> {
    /// Writes to `writer`, which should be buffered, as an [`Output`](crate::Output) is.
    pub fn new(writer: W) -> Self {
        Self::delimited(writer, Delimiter::Comma)
    }

    pub(crate) fn delimited(writer: W, delimiter: Delimiter) -> Self {
        Self { writer, delimiter, line: String::new(), cells: 0 }
    }

    fn next_cell(&mut self) -> &mut String {
        if self.cells > 0 {
            self.line.push(self.delimiter.byte().into());
        }
        self.cells += 1;
        &mut self.line
    }

    /// Adds a cell of text to the row.
    pub fn text(&mut self, text: &str) -> &mut Self {
        let delimiter = self.delimiter;
        push_text(self.next_cell(), text, delimiter);
        self
    }

    /// Adds a number in the shortest form that reads back the same. NaN is an empty cell.
    pub fn number(&mut self, value: f64) -> &mut Self {
        let line = self.next_cell();
        if !value.is_nan() {
            push_number(line, value);
        }
        self
    }

    /// Ends the row and writes it.
    ///
    /// # Errors
    /// If writing fails.
    pub fn end_row(&mut self) -> Result<()> {
        // An empty line would be no row at all.
        self.line.push_str(if self.line.is_empty() { "\"\"\n" } else { "\n" });
        let written = self.writer.write_all(self.line.as_bytes());
        self.line.clear();
        self.cells = 0;
        Ok(written?)
    }

    /// Adds cells of text, such as a header's, and ends the row.
    ///
    /// # Errors
    /// If writing fails.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
        for cell in cells {
            self.text(cell.as_ref());
        }
        self.end_row()
    }
}
