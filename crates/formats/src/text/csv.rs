//! Writing delimited text.

use std::borrow::Cow;
use std::io::Write;

use csv::{ByteRecord, QuoteStyle};

use crate::Delimiter;
use crate::error::Result;
use crate::text::number::push_number;
use crate::text::spelling::is_formula;

/// Text with an apostrophe before it, if a spreadsheet would run it as a formula.
fn guarded(text: &str) -> Cow<'_, str> {
    if is_formula(text) { format!("'{text}").into() } else { text.into() }
}

/// Other delimiters need quotes too, since a spreadsheet or our own reader may guess one of them.
fn needs_quotes(text: &str, delimiter: Delimiter) -> bool {
    let is_special = |byte: u8| b"\",;\t|\r\n".contains(&byte) || byte == delimiter.byte();
    text.bytes().any(is_special) || text.starts_with('#')
}

fn writer<W: Write>(out: W, delimiter: Delimiter, style: QuoteStyle) -> csv::Writer<W> {
    let mut builder = csv::WriterBuilder::new();
    builder.delimiter(delimiter.byte()).quote_style(style).buffer_capacity(256).from_writer(out)
}

/// Appends one cell of text, for a row that is written in its file's own style.
pub(crate) fn push_text(line: &mut String, text: &str, delimiter: Delimiter) {
    let text = guarded(text);
    if !needs_quotes(&text, delimiter) {
        return line.push_str(&text);
    }
    let mut record = Vec::new();
    // Memory takes any write.
    _ = writer(&mut record, delimiter, QuoteStyle::Always).write_record([text.as_bytes()]);
    line.push_str(String::from_utf8_lossy(&record).trim_end_matches('\n'));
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
    cells: ByteRecord,
    /// Whether some cell of the row needs quotes. All its text then gets them.
    is_quoted: bool,
    /// Room for one number, and for one row.
    number: String,
    line: Vec<u8>,
}

impl<W: Write> CsvWriter<W> {
    /// Writes to `writer`, which should be buffered, as an [`Output`](crate::Output) is.
    pub fn new(writer: W) -> Self {
        Self::delimited(writer, Delimiter::Comma)
    }

    pub(crate) fn delimited(writer: W, delimiter: Delimiter) -> Self {
        Self {
            writer,
            delimiter,
            cells: ByteRecord::new(),
            is_quoted: false,
            number: String::new(),
            line: Vec::new(),
        }
    }

    /// Adds a cell of text to the row.
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.is_quoted |= needs_quotes(text, self.delimiter);
        self.cells.push_field(guarded(text).as_bytes());
        self
    }

    /// Adds a number in the shortest form that reads back the same. NaN is an empty cell.
    pub fn number(&mut self, value: f64) -> &mut Self {
        self.number.clear();
        if !value.is_nan() {
            push_number(&mut self.number, value);
        }
        self.cells.push_field(self.number.as_bytes());
        self
    }

    /// Ends the row and writes it.
    ///
    /// # Errors
    /// If writing fails.
    pub fn end_row(&mut self) -> Result<()> {
        let style = if self.is_quoted { QuoteStyle::NonNumeric } else { QuoteStyle::Necessary };
        self.line.clear();
        // Memory takes any write.
        _ = writer(&mut self.line, self.delimiter, style).write_byte_record(&self.cells);
        self.cells.clear();
        self.is_quoted = false;
        Ok(self.writer.write_all(&self.line)?)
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
