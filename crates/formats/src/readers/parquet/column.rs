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

pub(super) struct Decoder {
    reader: ColumnReader,
    value_type: ValueType,
    /// The definition level of a row that has a value.
    present: i16,
    /// The last batch's definition levels.
    levels: Vec<i16>,
    numbers: Vec<f64>,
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
        let reader = get_column_reader(column, Box::new(pages));
        Ok(Self { reader, value_type, present, levels: Vec::new(), numbers: Vec::new() })
    }

    /// The last batch, if it was of plain numbers. A null is NaN.
    pub(super) fn numbers(&self) -> &[f64] {
        &self.numbers
    }

    /// The next `rows` cells. Plain numbers that are wanted as nothing else go to
    /// [`numbers`](Self::numbers) instead.
    pub(super) fn read(
        &mut self,
        rows: usize,
        reading: Reading,
    ) -> Decoded<Option<Vec<Cell<'static>>>> {
        let mut batch = Batch { rows, present: self.present, levels: &mut self.levels };
        let (kind, numbers) = (self.value_type, &mut self.numbers);
        match (&mut self.reader, kind) {
            (reader, _) if reading != Reading::Number => {
                return batch.cells(reader, kind).map(Some);
            }
            (ColumnReader::DoubleColumnReader(reader), _) => {
                // The commonest type is decoded in place, into the last batch's memory.
                batch.read_present(reader, numbers)?;
                if numbers.len() < rows {
                    *numbers = batch.with_nulls(numbers.drain(..), f64::NAN);
                }
            }
            (ColumnReader::FloatColumnReader(reader), _) => {
                *numbers = batch.read(reader, f64::NAN, f64::from)?;
            }
            (ColumnReader::Int32ColumnReader(reader), ValueType::Signed) => {
                *numbers = batch.read(reader, f64::NAN, f64::from)?;
            }
            (ColumnReader::Int64ColumnReader(reader), ValueType::Signed) => {
                *numbers = batch.read(reader, f64::NAN, |value| value as f64)?;
            }
            (reader, _) => return batch.cells(reader, kind).map(Some),
        }
        Ok(None)
    }
}

/// The next rows of a column.
struct Batch<'a> {
    rows: usize,
    present: i16,
    levels: &'a mut Vec<i16>,
}

impl Batch<'_> {
    fn cells(&mut self, reader: &mut ColumnReader, kind: ValueType) -> Decoded<Vec<Cell<'static>>> {
        let null = Cell::Null;
        let truth = |value| Cell::Bare(if value { "true" } else { "false" }.into());
        match reader {
            ColumnReader::BoolColumnReader(reader) => self.read(reader, null, truth),
            ColumnReader::Int32ColumnReader(reader) => {
                self.read(reader, null, |value| kind.of_int32(value))
            }
            ColumnReader::Int64ColumnReader(reader) => {
                self.read(reader, null, |value| kind.of_int64(value))
            }
            ColumnReader::Int96ColumnReader(reader) => {
                self.read(reader, null, |value| kind.of_int64(value.to_micros()))
            }
            ColumnReader::FloatColumnReader(reader) => {
                self.read(reader, null, |value| Cell::Number(value.into()))
            }
            ColumnReader::DoubleColumnReader(reader) => self.read(reader, null, Cell::Number),
            ColumnReader::ByteArrayColumnReader(reader) => {
                self.read(reader, null, |value| kind.of_bytes(value.data()))
            }
            ColumnReader::FixedLenByteArrayColumnReader(reader) => {
                self.read(reader, null, |value| kind.of_bytes(value.data()))
            }
        }
    }

    fn read<T: DataType, V: Clone>(
        &mut self,
        reader: &mut ColumnReaderImpl<T>,
        null: V,
        convert: impl Fn(T::T) -> V,
    ) -> Decoded<Vec<V>> {
        let mut values = Vec::with_capacity(self.rows);
        self.read_present(reader, &mut values)?;
        Ok(self.with_nulls(values.into_iter().map(convert), null))
    }

    /// The decoder gives only the values that are present, and a level for each row.
    fn read_present<T: DataType>(
        &mut self,
        reader: &mut ColumnReaderImpl<T>,
        values: &mut Vec<T::T>,
    ) -> Decoded<()> {
        self.levels.clear();
        values.clear();
        if reader.read_records(self.rows, Some(self.levels), None, values)?.0 != self.rows {
            return Err(ParquetError::EOF("a column is shorter than its table".to_owned()));
        }
        Ok(())
    }

    /// The `values` that are present, with `null` in the other rows.
    fn with_nulls<V: Clone>(
        &mut self,
        mut values: impl ExactSizeIterator<Item = V>,
        null: V,
    ) -> Vec<V> {
        if values.len() == self.rows {
            return values.collect();
        }
        self.levels.resize(self.rows, self.present);
        let value = |&level: &i16| {
            (level == self.present).then(|| values.next()).flatten().unwrap_or_else(|| null.clone())
        };
        self.levels.iter().map(value).collect()
    }
}
