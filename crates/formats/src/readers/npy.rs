//! NumPy's `.npy` arrays of one or two dimensions.

use std::sync::Arc;

use steelyard_dissimilarity::{Layout as Order, Precision, StoredMatrix};

use super::npy_header::{Element, Header};
use crate::columns::cell::Cell;
use crate::columns::layout::{Field, Kind, Layout, check_width};
use crate::columns::scan::Feed;
use crate::error::{Error, Result};
use crate::memory::Budget;
use crate::source::SharedBytes;
use crate::{Format, Source};

/// About how many cells are read at a time.
const BATCH_CELLS: usize = 1 << 19;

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

    /// Fills `tile` with some columns of a numeric array, row after row from `first_row`.
    fn fill(&self, first_row: usize, columns: &[usize], tile: &mut [f64]) {
        let (data, header) = (self.as_ref(), &self.header);
        // The usual types are told apart once, and not for each cell.
        match (header.element, header.size, header.big_endian) {
            (Element::Float, 8, false) => {
                self.gather(data.as_chunks().0, f64::from_le_bytes, first_row, columns, tile)
            }
            (Element::Float, 4, false) => {
                let widen = |bytes| f32::from_le_bytes(bytes).into();
                self.gather(data.as_chunks().0, widen, first_row, columns, tile);
            }
            (_, 1, _) => self.fill_by_size::<1>(first_row, columns, tile),
            (_, 2, _) => self.fill_by_size::<2>(first_row, columns, tile),
            (_, 4, _) => self.fill_by_size::<4>(first_row, columns, tile),
            _ => self.fill_by_size::<8>(first_row, columns, tile),
        }
    }

    fn fill_by_size<const SIZE: usize>(
        &self,
        first_row: usize,
        columns: &[usize],
        tile: &mut [f64],
    ) {
        let (elements, _) = self.as_ref().as_chunks::<SIZE>();
        self.gather(elements, |bytes| self.number(&bytes), first_row, columns, tile);
    }

    #[inline]
    fn gather<T: Copy>(
        &self,
        elements: &[T],
        number: impl Fn(T) -> f64,
        first_row: usize,
        columns: &[usize],
        tile: &mut [f64],
    ) {
        let (row_step, column_step) =
            if self.header.by_columns { (1, self.rows) } else { (self.columns, 1) };
        let is_one_run = column_step == 1 && columns.windows(2).all(|pair| pair[1] == pair[0] + 1);
        for (values, row) in tile.chunks_exact_mut(columns.len()).zip(first_row..) {
            if is_one_run {
                let run = &elements[row * row_step + columns[0]..];
                values.iter_mut().zip(run).for_each(|(value, &element)| *value = number(element));
                continue;
            }
            for (value, column) in values.iter_mut().zip(columns) {
                *value = number(elements[row * row_step + column * column_step]);
            }
        }
    }

    fn typed_cell(&self, row: usize, column: usize) -> Cell<'static> {
        let cell = self.cell(self.as_ref(), row, column);
        let text = |text: &str| Cell::Text(text.trim_end_matches('\0').trim().to_owned().into());
        match self.header.element {
            Element::Ascii => text(&String::from_utf8_lossy(cell)),
            Element::Unicode => {
                let character = |code| {
                    char::from_u32(self.bits(code) as u32).unwrap_or(char::REPLACEMENT_CHARACTER)
                };
                text(&cell.chunks(4).map(character).collect::<String>())
            }
            Element::Float => Cell::Number(self.number(cell)),
            Element::Signed | Element::Unsigned => Cell::Whole(self.whole(cell)),
        }
    }

    pub(super) fn layout(&self, source: &Source) -> Result<Layout> {
        check_width(self.columns, source.place())?;
        let kind = if self.is_numeric() { Kind::Numeric } else { Kind::SeemsText };
        let fields = (0..self.columns).map(|place| Field::unnamed(place, kind.clone()));
        Ok(Layout::new(Format::Npy, fields.collect()))
    }

    pub(super) fn feed(&self, source: &Source) -> Feed {
        let (array, source, mut start) = (self.clone(), source.clone(), 0);
        Box::new(move |scan| {
            // Touching the lost end of a mapped file kills the process, so that is ruled out first.
            source.check_unchanged()?;
            let count = BATCH_CELLS.div_ceil(array.columns).min(array.rows - start);
            let request = scan.request.clone();
            scan.add_rows(count, start + 1, |offset, tile| {
                if array.is_numeric() {
                    array.fill(start + offset, &request.matrix_fields, tile);
                }
            })?;
            for (field, reading) in request.readings.iter().enumerate() {
                if reading.has_text() || (reading.in_matrix() && !array.is_numeric()) {
                    let cells = (start..start + count).map(|row| array.typed_cell(row, field));
                    scan.fill_column(field, start + 1, cells);
                }
            }
            start += count;
            source.check_unchanged()?;
            Ok(count > 0)
        })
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
                format!("converting its {objects} objects to floats")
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
