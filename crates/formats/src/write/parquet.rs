//! Writing a table as Parquet, a group of rows at a time.

use std::io;
use std::sync::Arc;

use parquet::basic::{Compression, LogicalType, Repetition, TimeUnit, Type as Physical};
use parquet::data_type::{BoolType, ByteArray, ByteArrayType, DoubleType, Int32Type, Int64Type};
use parquet::errors::ParquetError;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::Type as Schema;

use super::output::Output;
use super::rows::{Column, Part, Resampled, Type, Value};
use crate::columns::layout::StoredType;
use crate::error::{Error, Result};
use crate::text::number::number_text;
use crate::text::time::{AFTER_ALL_DATES, BEFORE_ALL_DATES, instant};
use parquet::file::metadata::KeyValue;
use serde_json::json;

/// About how many cells a row group holds.
const GROUP_CELLS: usize = 4 << 20;
const MICROSECONDS_PER_DAY: i64 = 86_400_000_000;

/// One column of a row group. Missing cells are in `levels` alone.
struct Buffer {
    values: Values,
    levels: Vec<i16>,
}

enum Values {
    Real(Vec<f64>),
    Whole(Vec<i64>),
    /// With the bits of a `u64`.
    Unsigned(Vec<i64>),
    Truth(Vec<bool>),
    /// Days since 1970.
    Date(Vec<i32>),
    /// Microseconds since 1970.
    Timestamp {
        values: Vec<i64>,
        is_utc: bool,
    },
    Text(Vec<ByteArray>),
}

impl Buffer {
    fn new(column: &Column, stored_type: Option<StoredType>) -> Self {
        let is_whole = |name: &&str| name.parse::<i64>().is_ok_and(|n| n.to_string() == **name);
        let values = match &column.kind {
            _ if stored_type == Some(StoredType::Boolean) => Values::Truth(Vec::new()),
            _ if stored_type == Some(StoredType::Unsigned) => Values::Unsigned(Vec::new()),
            _ if stored_type == Some(StoredType::Date) => Values::Date(Vec::new()),
            _ if stored_type.is_some() => Values::Timestamp {
                values: Vec::new(),
                is_utc: stored_type == Some(StoredType::UtcTimestamp),
            },
            Type::Real => Values::Real(Vec::new()),
            Type::Whole => Values::Whole(Vec::new()),
            Type::Nominal(levels) if levels.iter().all(|l| l.parse::<bool>().is_ok()) => {
                Values::Truth(Vec::new())
            }
            Type::Nominal(levels) if column.part == Part::Label && levels.iter().all(is_whole) => {
                Values::Whole(Vec::new())
            }
            Type::Nominal(_) | Type::Text => Values::Text(Vec::new()),
        };
        Self { values, levels: Vec::new() }
    }

    fn schema(&self, name: &str) -> Result<Arc<Schema>, ParquetError> {
        let (physical, logical) = match self.values {
            Values::Real(_) => (Physical::DOUBLE, None),
            Values::Whole(_) => (Physical::INT64, None),
            Values::Unsigned(_) => (Physical::INT64, Some(LogicalType::integer(64, false))),
            Values::Truth(_) => (Physical::BOOLEAN, None),
            Values::Date(_) => (Physical::INT32, Some(LogicalType::Date)),
            Values::Timestamp { is_utc, .. } => {
                (Physical::INT64, Some(LogicalType::timestamp(is_utc, TimeUnit::MICROS)))
            }
            Values::Text(_) => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
        };
        let name = if name.is_empty() { "__index_level_0__" } else { name };
        let builder = Schema::primitive_type_builder(name, physical).with_logical_type(logical);
        builder.with_repetition(Repetition::OPTIONAL).build().map(Arc::new)
    }

    fn push(&mut self, value: &Value) {
        let pushed = match (&mut self.values, value) {
            (_, Value::Missing) => None,
            (Values::Real(all), Value::Number(number)) => Some(*number).map(|n| all.push(n)),
            (Values::Whole(all), Value::Number(number)) => {
                Some(*number as i64).map(|n| all.push(n))
            }
            (_, Value::Number(number)) => {
                return self.push(&Value::Text(number_text(*number).into()));
            }
            (Values::Real(all), Value::Text(text)) => text.parse().ok().map(|n| all.push(n)),
            (Values::Whole(all), Value::Text(text)) => {
                let rounded = || text.parse::<f64>().ok().map(|number| number as i64);
                text.parse().ok().or_else(rounded).map(|n| all.push(n))
            }
            (Values::Unsigned(all), Value::Text(text)) => {
                let rounded = || text.parse::<f64>().ok().map(|number| number as u64);
                text.parse().ok().or_else(rounded).map(|n| all.push(n.cast_signed()))
            }
            (Values::Truth(all), Value::Text(text)) => {
                text.parse().ok().map(|truth| all.push(truth))
            }
            (Values::Date(all), Value::Text(text)) => microseconds(text).map(|count| {
                let days = if count.abs() == i64::MAX {
                    count
                } else {
                    count.div_euclid(MICROSECONDS_PER_DAY)
                };
                all.push(days.clamp(-i64::from(i32::MAX), i32::MAX.into()) as i32);
            }),
            (Values::Timestamp { values, .. }, Value::Text(text)) => {
                microseconds(text).map(|count| values.push(count))
            }
            (Values::Text(all), Value::Text(text)) => {
                Some(&**text).map(|text| all.push(text.into()))
            }
        };
        self.levels.push(pushed.is_some().into());
    }
}

/// The microseconds since 1970, with the largest counts for a database's infinite dates.
fn microseconds(date: &str) -> Option<i64> {
    match date {
        AFTER_ALL_DATES => Some(i64::MAX),
        BEFORE_ALL_DATES => Some(-i64::MAX),
        _ => instant(date).map(|instant| instant.as_microsecond()),
    }
}

/// The least that pandas, and our own reader, need to know an index again.
fn pandas_metadata(table: &Resampled, columns: &[Column]) -> Option<Vec<KeyValue>> {
    let is_index = |column: &&Column| {
        column.field.is_some_and(|field| table.file.layout.fields[field].is_index)
    };
    let names: Vec<&str> = columns.iter().filter(is_index).map(|column| column.name).collect();
    let describe = |name: &&str| json!({ "name": name, "field_name": name, "pandas_type": "object", "numpy_type": "object", "metadata": null });
    let described: Vec<_> = names.iter().map(describe).collect();
    let metadata = json!({ "index_columns": names, "column_indexes": [], "columns": described });
    (!names.is_empty()).then(|| vec![KeyValue::new("pandas".to_owned(), metadata.to_string())])
}

/// Keeps the kind of a failed write, so that a closed pipe is still known as one.
fn failure(cause: ParquetError) -> Error {
    Error::Write(match cause {
        ParquetError::External(cause) => {
            cause.downcast().map_or_else(io::Error::other, |cause| *cause)
        }
        cause => io::Error::other(cause),
    })
}

fn write_group(
    writer: &mut SerializedFileWriter<&mut Output>,
    buffers: &[Buffer],
) -> Result<(), ParquetError> {
    let mut group = writer.next_row_group()?;
    for buffer in buffers {
        let Some(mut column) = group.next_column()? else { break };
        let levels = Some(&buffer.levels[..]);
        match &buffer.values {
            Values::Real(values) => column.typed::<DoubleType>().write_batch(values, levels, None),
            Values::Date(values) => column.typed::<Int32Type>().write_batch(values, levels, None),
            Values::Whole(values) | Values::Unsigned(values) | Values::Timestamp { values, .. } => {
                column.typed::<Int64Type>().write_batch(values, levels, None)
            }
            Values::Truth(values) => column.typed::<BoolType>().write_batch(values, levels, None),
            Values::Text(values) => {
                column.typed::<ByteArrayType>().write_batch(values, levels, None)
            }
        }?;
        column.close()?;
    }
    group.close().map(drop)
}

pub(super) fn write(table: &Resampled, columns: &[Column], out: &mut Output) -> Result<()> {
    let stored_type = |column: &Column| table.file.layout.fields[column.field?].stored_type;
    let empty = || {
        columns.iter().map(|column| Buffer::new(column, stored_type(column))).collect::<Vec<_>>()
    };
    let mut buffers = empty();
    let open = || {
        let fields = buffers.iter().zip(columns).map(|(buffer, column)| buffer.schema(column.name));
        let schema = Schema::group_type_builder("schema")
            .with_fields(fields.collect::<Result<_, _>>()?)
            .build()?;
        let properties = WriterProperties::builder()
            .set_compression(Compression::SNAPPY)
            .set_key_value_metadata(pandas_metadata(table, columns))
            .build();
        SerializedFileWriter::new(out, Arc::new(schema), Arc::new(properties))
    };
    let mut writer = open().map_err(failure)?;
    let (group_rows, mut rows) = ((GROUP_CELLS / columns.len()).max(1), 0);
    table.for_each(|row| {
        buffers
            .iter_mut()
            .zip(&table.values(columns, &row)?)
            .for_each(|(buffer, value)| buffer.push(value));
        rows += 1;
        if rows % group_rows == 0 || rows == table.rows() {
            write_group(&mut writer, &std::mem::replace(&mut buffers, empty())).map_err(failure)?;
        }
        Ok(())
    })?;
    writer.close().map(drop).map_err(failure)
}
