//! Decoding one column of a row group, a batch of rows at a time.

use std::sync::Arc;

use parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use parquet::data_type::DataType;
use parquet::errors::ParquetError;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::serialized_reader::SerializedPageReader;

use super::pages::CheckedPages;
use super::part::{Chunks, Decoded};
use super::types::ValueType;
use crate::columns::cell::Cell;
use crate::columns::request::Reading;

/// A batch of one column.
pub(super) enum Values {
    /// Numbers that are wanted as nothing else. A null is NaN.
    Numbers(Vec<f64>),
    Cells(Vec<Cell<'static>>),
}

pub(super) struct Decoder {
    reader: ColumnReader,
    value_type: ValueType,
    /// The definition level of a row that has a value.
    present: i16,
}

impl Decoder {
    pub(super) fn new(
        file: &Arc<Chunks>,
        chunk: &ColumnChunkMetaData,
        rows: usize,
    ) -> Decoded<Self> {
        let column = chunk.column_descr_ptr();
        let (value_type, present) = (ValueType::of(&column), column.max_def_level());
        let pages = CheckedPages(SerializedPageReader::new(file.clone(), chunk, rows, None)?);
        Ok(Self { reader: get_column_reader(column, Box::new(pages)), value_type, present })
    }

    /// The next `rows` values.
    pub(super) fn read(&mut self, rows: usize, reading: Reading) -> Decoded<Values> {
        let (batch, kind) = (Batch { rows, present: self.present }, self.value_type);
        if reading == Reading::Number {
            let numbers = match (&mut self.reader, kind) {
                (ColumnReader::DoubleColumnReader(reader), _) => {
                    Some(batch.read(reader, f64::NAN, |value| value))
                }
                (ColumnReader::FloatColumnReader(reader), _) => {
                    Some(batch.read(reader, f64::NAN, f64::from))
                }
                (ColumnReader::Int32ColumnReader(reader), ValueType::Signed) => {
                    Some(batch.read(reader, f64::NAN, f64::from))
                }
                (ColumnReader::Int64ColumnReader(reader), ValueType::Signed) => {
                    Some(batch.read(reader, f64::NAN, |value| value as f64))
                }
                _ => None,
            };
            if let Some(numbers) = numbers {
                return numbers.map(Values::Numbers);
            }
        }
        let null = Cell::Null;
        let truth = |value| Cell::Bare(if value { "true" } else { "false" }.into());
        let cells = match &mut self.reader {
            ColumnReader::BoolColumnReader(reader) => batch.read(reader, null, truth),
            ColumnReader::Int32ColumnReader(reader) => {
                batch.read(reader, null, |value| kind.of_int32(value))
            }
            ColumnReader::Int64ColumnReader(reader) => {
                batch.read(reader, null, |value| kind.of_int64(value))
            }
            ColumnReader::Int96ColumnReader(reader) => {
                batch.read(reader, null, |value| kind.of_int64(value.to_micros()))
            }
            ColumnReader::FloatColumnReader(reader) => {
                batch.read(reader, null, |value| Cell::Number(value.into()))
            }
            ColumnReader::DoubleColumnReader(reader) => batch.read(reader, null, Cell::Number),
            ColumnReader::ByteArrayColumnReader(reader) => {
                batch.read(reader, null, |value| kind.of_bytes(value.data()))
            }
            ColumnReader::FixedLenByteArrayColumnReader(reader) => {
                batch.read(reader, null, |value| kind.of_bytes(value.data()))
            }
        };
        cells.map(Values::Cells)
    }
}

struct Batch {
    rows: usize,
    present: i16,
}

impl Batch {
    /// The decoder gives only the values that are present, and a level for each row.
    fn read<T: DataType, V: Clone>(
        &self,
        reader: &mut ColumnReaderImpl<T>,
        null: V,
        convert: impl Fn(T::T) -> V,
    ) -> Decoded<Vec<V>> {
        let (mut levels, mut values) =
            (Vec::with_capacity(self.rows), Vec::with_capacity(self.rows));
        if reader.read_records(self.rows, Some(&mut levels), None, &mut values)?.0 != self.rows {
            return Err(ParquetError::EOF("a column is shorter than its table".to_owned()));
        }
        if values.len() == self.rows {
            return Ok(values.into_iter().map(convert).collect());
        }
        levels.resize(self.rows, self.present);
        let mut values = values.into_iter().map(convert);
        let value = |level| {
            (level == self.present).then(|| values.next()).flatten().unwrap_or_else(|| null.clone())
        };
        Ok(levels.into_iter().map(value).collect())
    }
}
