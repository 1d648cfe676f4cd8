//! NumPy's `.npy` arrays, versions 1 to 3, of one or two dimensions.
//!
//! The header is read here because `npyz` allocates and multiplies whatever sizes a header claims.

use std::io::{self, Write};
use std::sync::Arc;

use steelyard_dissimilarity::{Layout as Order, Precision, StoredMatrix};

use super::Rendered;
use crate::error::{Error, Result, quoted};
use crate::memory::Budget;
use crate::source::SharedBytes;
use crate::syntax::{Field, Kind, Layout};
use crate::text::TextReader;
use crate::text::number::push_number;
use crate::write::csv::push_cell;
use crate::{Delimiter, Format, Source};

pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";
/// The data starts at a multiple of this.
const ALIGNMENT: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Element {
    Float,
    Signed,
    Unsigned,
    /// Characters of four bytes each, padded with zeros.
    Unicode,
    /// Characters of one byte each, padded with zeros.
    Ascii,
}

#[derive(Debug, Clone)]
struct Header {
    element: Element,
    /// The bytes in an element.
    size: usize,
    big_endian: bool,
    by_columns: bool,
    shape: Vec<usize>,
    /// Where the data starts.
    length: usize,
}

impl Header {
    fn parse(bytes: &[u8]) -> Result<Self, String> {
        let damaged =
            || "the .npy header is damaged; save the array again with numpy.save".to_owned();
        let (text, length) = dictionary(bytes).ok_or_else(damaged)?;
        let value = |key: &str| {
            let (_, rest) = text.split_once(&format!("'{key}'"))?;
            Some(rest.trim_start().strip_prefix(':')?.trim_start())
        };
        let descr = value("descr").ok_or_else(damaged)?;
        let descr =
            descr.strip_prefix('\'').and_then(|rest| rest.split('\'').next()).unwrap_or("a record");
        let (element, size) = element(descr).ok_or_else(|| {
            format!(
                "the array's type, {}, is not read; convert it with .astype(float) or, for labels, .astype(str)",
                quoted(descr)
            )
        })?;
        let by_columns = match value("fortran_order") {
            Some(rest) if rest.starts_with("True") => true,
            Some(rest) if rest.starts_with("False") => false,
            _ => return Err(damaged()),
        };
        let shape = value("shape").and_then(shape).ok_or_else(damaged)?;
        Ok(Self { element, size, big_endian: descr.starts_with('>'), by_columns, shape, length })
    }
}

/// The header's Python dictionary, and where the data starts.
fn dictionary(bytes: &[u8]) -> Option<(String, usize)> {
    let (length, start): (usize, usize) = match *bytes.strip_prefix(MAGIC)? {
        [1, _, a, b, ..] => (u16::from_le_bytes([a, b]).into(), 10),
        [2 | 3, _, a, b, c, d, ..] => (u32::from_le_bytes([a, b, c, d]) as usize, 12),
        _ => return None,
    };
    let end = start.checked_add(length)?;
    Some((String::from_utf8_lossy(bytes.get(start..end)?).replace('"', "'"), end))
}

/// The element and its size in a type such as `<f8`.
fn element(descr: &str) -> Option<(Element, usize)> {
    let (letter, count) = descr.trim_start_matches(['<', '>', '|', '=']).split_at_checked(1)?;
    match (letter, count.parse::<usize>().ok()?) {
        ("f", size @ (4 | 8)) => Some((Element::Float, size)),
        ("i", size @ (1 | 2 | 4 | 8)) => Some((Element::Signed, size)),
        ("u" | "b", size @ (1 | 2 | 4 | 8)) => Some((Element::Unsigned, size)),
        ("U", count @ 1..) => Some((Element::Unicode, count.checked_mul(4)?)),
        ("S", size @ 1..) => Some((Element::Ascii, size)),
        _ => None,
    }
}

fn shape(text: &str) -> Option<Vec<usize>> {
    let (sides, _) = text.strip_prefix('(')?.split_once(')')?;
    let sides = sides.split(',').map(str::trim).filter(|side| !side.is_empty());
    // Python 2 wrote long integers as 3L.
    sides.map(|side| side.trim_end_matches('L').parse().ok()).collect()
}

/// An array whose data stays in its file. One of one dimension is a single column.
#[derive(Clone)]
pub(crate) struct Array {
    bytes: SharedBytes,
    header: Header,
    pub(crate) rows: usize,
    pub(crate) columns: usize,
}

/// The data alone.
impl AsRef<[u8]> for Array {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        &(*self.bytes).as_ref()[self.header.length..]
    }
}

impl Array {
    pub(crate) fn open(source: &Source) -> Result<Self> {
        let bytes = source.mapped()?;
        let header =
            Header::parse((*bytes).as_ref()).map_err(|problem| source.place().invalid(problem))?;
        let (rows, columns) = match header.shape[..] {
            [rows] if rows > 0 => (rows, 1),
            [rows, columns] if rows > 0 && columns > 0 => (rows, columns),
            _ => {
                return Err(source.place().invalid(format!(
                    "the array has the shape {:?}; give one with a row for each object, as from .reshape(len(a), -1)",
                    header.shape
                )));
            }
        };
        let present = (*bytes).as_ref().len() - header.length;
        if rows.checked_mul(columns).and_then(|count| count.checked_mul(header.size))
            != Some(present)
        {
            return Err(source.place().invalid(format!(
                "the header announces {rows} x {columns} values of {} bytes, but {present} bytes follow it; the file is cut short or damaged, so save it again",
                header.size
            )));
        }
        Ok(Self { bytes, header, rows, columns })
    }

    pub(crate) fn is_numeric(&self) -> bool {
        !matches!(self.header.element, Element::Unicode | Element::Ascii)
    }

    #[inline]
    fn cell<'a>(&self, data: &'a [u8], row: usize, column: usize) -> &'a [u8] {
        let index = if self.header.by_columns {
            column * self.rows + row
        } else {
            row * self.columns + column
        };
        &data[index * self.header.size..][..self.header.size]
    }

    /// Up to eight bytes as one unsigned number.
    #[inline]
    fn bits(&self, cell: &[u8]) -> u64 {
        let shift_in = |bits: u64, byte: &u8| bits << 8 | u64::from(*byte);
        match cell.try_into() {
            _ if self.header.big_endian => cell.iter().fold(0, shift_in),
            Ok(eight) => u64::from_le_bytes(eight),
            Err(_) => cell.iter().rev().fold(0, shift_in),
        }
    }

    #[inline]
    fn whole(&self, cell: &[u8]) -> i128 {
        let (bits, unused) = (self.bits(cell), 64 - 8 * cell.len());
        match self.header.element {
            Element::Signed => ((bits << unused) as i64 >> unused).into(),
            _ => bits.into(),
        }
    }

    #[inline]
    fn number(&self, cell: &[u8]) -> f64 {
        match (self.header.element, cell.len()) {
            (Element::Float, 8) => f64::from_bits(self.bits(cell)),
            (Element::Float, _) => f32::from_bits(self.bits(cell) as u32).into(),
            _ => self.whole(cell) as f64,
        }
    }

    /// Some columns of one row of a numeric array.
    #[inline]
    pub(crate) fn numbers(
        &self,
        row: usize,
        columns: impl Iterator<Item = usize>,
    ) -> impl Iterator<Item = f64> {
        let data = self.as_ref();
        columns.map(move |column| self.number(self.cell(data, row, column)))
    }

    /// Appends a cell as CSV.
    pub(crate) fn render(&self, row: usize, column: usize, line: &mut String) {
        let cell = self.cell(self.as_ref(), row, column);
        let mut push_text = |text: &str| {
            push_cell(
                line,
                Some(text.trim_end_matches('\0')).filter(|t| !t.trim().is_empty()).unwrap_or("NA"),
                Delimiter::Comma,
            );
        };
        match self.header.element {
            Element::Ascii => push_text(&String::from_utf8_lossy(cell)),
            Element::Unicode => {
                let character = |code| {
                    char::from_u32(self.bits(code) as u32).unwrap_or(char::REPLACEMENT_CHARACTER)
                };
                push_text(&cell.chunks(4).map(character).collect::<String>());
            }
            Element::Float => push_number(line, self.number(cell)),
            Element::Signed | Element::Unsigned => line.push_str(&self.whole(cell).to_string()),
        }
    }

    pub(crate) fn layout(&self, source: &Source) -> Result<Layout> {
        crate::syntax::check_width(self.columns, source.place())?;
        let kind = if self.is_numeric() { Kind::Numeric } else { Kind::SeemsText };
        let fields = (0..self.columns).map(|place| Field::unnamed(place, kind.clone()));
        Ok(Layout::rendered(Format::Npy, fields.collect()))
    }

    pub(crate) fn text(&self) -> TextReader {
        let (array, mut rows) = (self.clone(), 0..self.rows);
        Box::new(Rendered::new(move |line: &mut String| {
            if let Some(row) = rows.next() {
                for column in 0..array.columns {
                    array.render(row, column, line);
                    line.push(if column + 1 < array.columns { ',' } else { '\n' });
                }
            }
            Ok(())
        }))
    }

    /// The array as a square or condensed matrix. Only little-endian floats can stay in the file.
    pub(crate) fn matrix(&self, source: &Source, budget: Budget) -> Result<StoredMatrix<'static>> {
        let (rows, columns, header) = (self.rows, self.columns, &self.header);
        let side = (2 * rows).isqrt() + 1;
        let (objects, order) = match header.shape.len() {
            _ if !self.is_numeric() => {
                return Err(source
                    .place()
                    .invalid("the array holds text; convert it with .astype(float)"));
            }
            1 if side * (side - 1) / 2 == rows => (side, Order::Condensed),
            2 if rows == columns => {
                (rows, if header.by_columns { Order::Columns } else { Order::Rows })
            }
            _ => {
                return Err(source.place().invalid(format!(
                    "the matrix is not square: it has the shape {:?}; give n x n entries or the n(n-1)/2 of SciPy's pdist, or give a table of features without --matrix",
                    header.shape
                )));
            }
        };
        let matrix = if header.element == Element::Float && !header.big_endian {
            let precision = if header.size == 4 { Precision::F32 } else { Precision::F64 };
            StoredMatrix::from_bytes(Arc::new(self.clone()), precision, objects, order)
        } else {
            let (count, mut values) = (rows * columns, Vec::new());
            budget.check(count as f64 * 8.0, || {
                format!("converted to floats, its {objects} objects")
            })?;
            budget.reserve(&mut values, count)?;
            values.extend(self.as_ref().chunks(header.size).map(|cell| self.number(cell)));
            StoredMatrix::new(values, objects, order)
        };
        matrix.map_err(|cause| Error::Dissimilarities { file: source.name().to_owned(), cause })
    }
}

impl std::fmt::Debug for Array {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.header.fmt(formatter)
    }
}

/// Starts an array of `f64`, whose rows [`write_values`] then adds.
pub(crate) fn write_header(rows: usize, columns: usize, out: &mut impl Write) -> io::Result<()> {
    let text =
        format!("{{'descr': '<f8', 'fortran_order': False, 'shape': ({rows}, {columns}), }}");
    let before = MAGIC.len() + 4;
    let length = (before + text.len() + 1).next_multiple_of(ALIGNMENT) - before;
    out.write_all(&[MAGIC, &[1, 0], &(length as u16).to_le_bytes()].concat())?;
    writeln!(out, "{text:width$}", width = length - 1)
}

pub(crate) fn write_values(values: &[f64], out: &mut impl Write) -> io::Result<()> {
    values.chunks(8 << 10).try_for_each(|part| {
        out.write_all(
            part.iter().map(|value| value.to_le_bytes()).collect::<Vec<_>>().as_flattened(),
        )
    })
}
