//! A Parquet file as CSV, made a batch of rows at a time.

use std::fmt::Write;
use std::io::{Read, Seek, SeekFrom};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::{Compression, ConvertedType, LogicalType, Type};
use parquet::column::page::PageReader;
use parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use parquet::data_type::{ByteArray, DataType};
use parquet::errors::ParquetError;
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};
use parquet::file::reader::{ChunkReader, Length};
use parquet::file::serialized_reader::SerializedPageReader;
use parquet::record::Field as Value;
use parquet::schema::types::ColumnDescPtr;

use super::Rendered;
use super::zstd::ZstdPages;
use crate::error::{Result, quoted};
use crate::source::Reader;
use crate::syntax::{Field, Kind, Layout};
use crate::text::TextReader;
use crate::text::number::push_number;
use crate::write::csv::push_cell;
use crate::{Delimiter, Format, Source};

/// About how many cells are decoded at a time.
const BATCH_CELLS: usize = 1 << 15;

type Decoded<T> = Result<T, ParquetError>;

/// An opened file.
#[derive(Debug, Clone)]
pub(crate) struct Parquet {
    chunks: Arc<Chunks>,
    metadata: Arc<ParquetMetaData>,
    /// The schema's leaves that hold one value a row, with pandas' index first.
    leaves: Vec<usize>,
}

#[derive(Debug)]
struct Chunks {
    source: Source,
    length: u64,
}

impl Length for Chunks {
    fn len(&self) -> u64 {
        self.length
    }
}

impl ChunkReader for Chunks {
    type T = std::io::BufReader<Reader>;

    fn get_read(&self, start: u64) -> Decoded<Self::T> {
        let mut reader =
            self.source.reader().map_err(|cause| ParquetError::External(cause.into()))?;
        reader.seek(SeekFrom::Start(start))?;
        Ok(std::io::BufReader::new(reader))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Decoded<Bytes> {
        if start.saturating_add(length as u64) > self.length {
            return Err(ParquetError::EOF("the file is cut short".to_owned()));
        }
        let mut bytes = vec![0; length];
        self.get_read(start)?.read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}

/// Runs the decoder, which panics on some kinds of damage instead of returning an error.
fn decode<T>(source: &Source, work: impl FnOnce() -> Decoded<T>) -> Result<T> {
    let damaged = |_| Err(ParquetError::General("the data is damaged".to_owned()));
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(damaged).map_err(|cause| {
        source.place().invalid(format!(
            "it cannot be read as Parquet ({cause}); save it again, with snappy, gzip, lz4 or zstd compression"
        ))
    })
}

fn kind(column: &ColumnDescPtr) -> Kind {
    match (column.logical_type_ref(), column.converted_type(), column.physical_type()) {
        (Some(LogicalType::Float16), ..) | (_, ConvertedType::DECIMAL, _) => Kind::Numeric,
        (_, _, Type::FLOAT | Type::DOUBLE) => Kind::Numeric,
        (Some(LogicalType::Timestamp { .. }), ..) => Kind::SeemsText,
        (
            _,
            ConvertedType::DATE | ConvertedType::TIMESTAMP_MILLIS | ConvertedType::TIMESTAMP_MICROS,
            _,
        ) => Kind::SeemsText,
        (_, _, Type::INT32 | Type::INT64) => Kind::Whole,
        _ => Kind::SeemsText,
    }
}

impl Parquet {
    pub(crate) fn open(source: &Source) -> Result<Self> {
        let chunks = Chunks { source: source.clone(), length: source.length()? };
        let metadata = decode(source, || ParquetMetaDataReader::new().parse_and_finish(&chunks))?;
        let columns = metadata.file_metadata().schema_descr().columns();
        let mut leaves: Vec<_> =
            (0..columns.len()).filter(|&leaf| columns[leaf].max_rep_level() == 0).collect();
        leaves.sort_by_key(|&leaf| columns[leaf].name() != "__index_level_0__");
        if leaves.is_empty() {
            return Err(source
                .place()
                .invalid("it has no column with one value a row; spread its lists over columns"));
        }
        Ok(Self { chunks: Arc::new(chunks), metadata: Arc::new(metadata), leaves })
    }

    fn columns(&self) -> impl Iterator<Item = ColumnDescPtr> {
        self.leaves.iter().map(|&leaf| self.metadata.file_metadata().schema_descr().column(leaf))
    }

    fn header(&self) -> String {
        let mut line = String::new();
        for column in self.columns() {
            push_cell(&mut line, &column.path().string(), Delimiter::Comma);
            line.push(',');
        }
        line.pop();
        line + "\n"
    }

    pub(crate) fn layout(&self) -> Layout {
        let field = |column: ColumnDescPtr| Field {
            name: column.path().string(),
            named: true,
            kind: kind(&column),
        };
        let mut layout = Layout::rendered(Format::Parquet, self.columns().map(field).collect());
        layout.start.offset = self.header().len();
        let all = self.metadata.file_metadata().schema_descr().columns();
        for list in all.iter().filter(|column| column.max_rep_level() > 0) {
            layout.notices.push(format!(
                "left out column {}, which holds lists",
                quoted(&list.path().parts()[0])
            ));
        }
        layout
    }

    pub(crate) fn text(&self) -> TextReader {
        let file = self.clone();
        let (mut header, mut groups) = (Some(self.header()), 0..self.metadata.num_row_groups());
        let (mut readers, mut rows_left) = (Vec::new(), 0);
        Box::new(Rendered::new(move |text: &mut String| {
            text.extend(header.take());
            decode(&file.chunks.source, || {
                while rows_left == 0 {
                    let Some(group) = groups.next() else { return Ok(()) };
                    rows_left = usize::try_from(file.metadata.row_group(group).num_rows())?;
                    readers = file.readers(group, rows_left)?;
                }
                let rows = (BATCH_CELLS / readers.len()).clamp(1, rows_left);
                rows_left -= rows;
                render(&mut readers, rows, text)
            })
        }))
    }

    fn readers(&self, group: usize, rows: usize) -> Decoded<Vec<(ColumnDescPtr, ColumnReader)>> {
        let reader = |(&leaf, column): (&usize, ColumnDescPtr)| {
            let chunk = self.metadata.row_group(group).column(leaf);
            let open = |chunk| SerializedPageReader::new(self.chunks.clone(), chunk, rows, None);
            let pages: Box<dyn PageReader> = if matches!(chunk.compression(), Compression::ZSTD(_))
            {
                let raw = chunk
                    .clone()
                    .into_builder()
                    .set_compression(Compression::UNCOMPRESSED)
                    .build()?;
                Box::new(ZstdPages(open(&raw)?))
            } else {
                Box::new(open(chunk)?)
            };
            Ok((column.clone(), get_column_reader(column, pages)))
        };
        self.leaves.iter().zip(self.columns()).map(reader).collect()
    }
}

fn render(
    readers: &mut [(ColumnDescPtr, ColumnReader)],
    rows: usize,
    text: &mut String,
) -> Decoded<()> {
    let columns: Vec<_> = readers
        .iter_mut()
        .map(|(column, reader)| read(column, reader, rows))
        .collect::<Decoded<_>>()?;
    for row in 0..rows {
        for column in &columns {
            match &column[row] {
                Value::Double(value) => push_number(text, *value),
                Value::Float(value) => push_number(text, (*value).into()),
                Value::Float16(value) => push_number(text, (*value).into()),
                Value::Str(cell) if !cell.trim().is_empty() => {
                    push_cell(text, cell, Delimiter::Comma)
                }
                // An empty cell would do, but a row of them would pass for a blank line.
                Value::Null | Value::Str(_) => text.push_str("NA"),
                other => {
                    write!(text, "{other}").map_err(|cause| ParquetError::External(cause.into()))?
                }
            }
            text.push(',');
        }
        text.pop();
        text.push('\n');
    }
    Ok(())
}

/// The next `rows` values of a column.
fn read(column: &ColumnDescPtr, reader: &mut ColumnReader, rows: usize) -> Decoded<Vec<Value>> {
    let is_text = kind(column) == Kind::SeemsText;
    let bytes = |bytes: ByteArray| match str::from_utf8(bytes.data()) {
        _ if !is_text => Value::convert_byte_array(column, bytes),
        Ok(text) if !text.contains('\0') => Ok(Value::Str(text.to_owned())),
        _ => Ok(Value::Str(bytes.data().iter().map(|byte| format!("{byte:02x}")).collect())),
    };
    let long = |value: i64| match column.converted_type() {
        // Nanoseconds, which pandas writes, have no older type name to convert by.
        ConvertedType::NONE if is_text => Value::TimestampMicros(value / 1000),
        ConvertedType::TIME_MICROS => Value::Long(value),
        _ => Value::convert_int64(column, value),
    };
    let int = |value: i32| match column.converted_type() {
        ConvertedType::TIME_MILLIS => Value::Int(value),
        _ => Value::convert_int32(column, value),
    };
    let present = column.max_def_level();
    match reader {
        ColumnReader::BoolColumnReader(r) => values(r, rows, present, |v| Ok(Value::Bool(v))),
        ColumnReader::Int32ColumnReader(r) => values(r, rows, present, |v| Ok(int(v))),
        ColumnReader::Int64ColumnReader(r) => values(r, rows, present, |v| Ok(long(v))),
        ColumnReader::Int96ColumnReader(r) => {
            values(r, rows, present, |v| Ok(Value::convert_int96(column, v)))
        }
        ColumnReader::FloatColumnReader(r) => values(r, rows, present, |v| Ok(Value::Float(v))),
        ColumnReader::DoubleColumnReader(r) => values(r, rows, present, |v| Ok(Value::Double(v))),
        ColumnReader::ByteArrayColumnReader(r) => values(r, rows, present, bytes),
        ColumnReader::FixedLenByteArrayColumnReader(r) => {
            values(r, rows, present, |v| bytes(v.into()))
        }
    }
}

/// A row has a value if its definition level is `present`; the decoder gives only those values.
fn values<T: DataType>(
    reader: &mut ColumnReaderImpl<T>,
    rows: usize,
    present: i16,
    convert: impl Fn(T::T) -> Decoded<Value>,
) -> Decoded<Vec<Value>> {
    let (mut levels, mut values) = (Vec::new(), Vec::new());
    if reader.read_records(rows, Some(&mut levels), None, &mut values)?.0 < rows {
        return Err(ParquetError::EOF("a column is shorter than its table".to_owned()));
    }
    levels.resize(rows, present);
    let mut values = values.into_iter();
    let value = |level| {
        (level == present).then(|| values.next()).flatten().map_or(Ok(Value::Null), &convert)
    };
    levels.into_iter().map(value).collect()
}
