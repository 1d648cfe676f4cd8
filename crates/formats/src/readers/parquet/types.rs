//! What a Parquet column's stored values stand for.

use jiff::Timestamp;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type};
use parquet::schema::types::ColumnDescriptor;

use crate::columns::cell::Cell;
use crate::columns::layout::{Kind, StoredType};
use crate::text::time::{AFTER_ALL_DATES, BEFORE_ALL_DATES};

const SECONDS_PER_DAY: i64 = 86_400;
/// The mean length of a month in the Gregorian calendar.
const DAYS_PER_MONTH: f64 = 30.436_875;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ValueType {
    Boolean,
    Float,
    Signed,
    Unsigned,
    Decimal {
        scale: i32,
    },
    Date,
    Timestamp {
        ticks_per_second: i64,
        stored: StoredType,
    },
    /// Months, days and milliseconds, which are read as days.
    Interval,
    Uuid,
    Text,
    /// A list, a geometry or the like.
    Nested,
}

impl ValueType {
    pub(super) fn of(column: &ColumnDescriptor) -> Self {
        let timestamp = |ticks_per_second, stored| Self::Timestamp { ticks_per_second, stored };
        match (column.logical_type_ref(), column.converted_type(), column.physical_type()) {
            _ if column.max_rep_level() > 0 => Self::Nested,
            (
                Some(LogicalType::Geometry(_) | LogicalType::Geography(_) | LogicalType::Bson),
                ..,
            ) => Self::Nested,
            (Some(LogicalType::Timestamp(time)), ..) => {
                let ticks = match time.unit {
                    TimeUnit::MILLIS => 1_000,
                    TimeUnit::MICROS => 1_000_000,
                    TimeUnit::NANOS => 1_000_000_000,
                };
                let is_utc = time.is_adjusted_to_u_t_c;
                timestamp(
                    ticks,
                    if is_utc { StoredType::UtcTimestamp } else { StoredType::LocalTimestamp },
                )
            }
            (_, ConvertedType::TIMESTAMP_MILLIS, _) => timestamp(1_000, StoredType::UtcTimestamp),
            (_, ConvertedType::TIMESTAMP_MICROS, _) => {
                timestamp(1_000_000, StoredType::UtcTimestamp)
            }
            (_, _, Type::INT96) => timestamp(1_000_000, StoredType::LocalTimestamp),
            (Some(LogicalType::Float16), ..) | (_, _, Type::FLOAT | Type::DOUBLE) => Self::Float,
            (Some(LogicalType::Uuid), ..) => Self::Uuid,
            (_, ConvertedType::DECIMAL, _) => Self::Decimal { scale: column.type_scale() },
            (_, ConvertedType::DATE, _) => Self::Date,
            (_, ConvertedType::INTERVAL, _) => Self::Interval,
            (_, ConvertedType::UINT_32 | ConvertedType::UINT_64, _) => Self::Unsigned,
            (_, _, Type::INT32 | Type::INT64) => Self::Signed,
            (_, _, Type::BOOLEAN) => Self::Boolean,
            (_, _, Type::BYTE_ARRAY | Type::FIXED_LEN_BYTE_ARRAY) => Self::Text,
        }
    }

    pub(super) fn kind(self) -> Kind {
        match self {
            Self::Signed | Self::Unsigned | Self::Decimal { scale: 0 } => Kind::Whole,
            Self::Float | Self::Decimal { .. } | Self::Interval => Kind::Numeric,
            Self::Boolean | Self::Date | Self::Timestamp { .. } | Self::Uuid | Self::Text => {
                Kind::SeemsText
            }
            Self::Nested => Kind::Nested,
        }
    }

    pub(super) fn stored_type(self) -> Option<StoredType> {
        match self {
            Self::Boolean => Some(StoredType::Boolean),
            Self::Unsigned => Some(StoredType::Unsigned),
            Self::Date => Some(StoredType::Date),
            Self::Timestamp { stored, .. } => Some(stored),
            _ => None,
        }
    }

    pub(super) fn of_int32(self, value: i32) -> Cell<'static> {
        match self {
            Self::Unsigned => Cell::Whole(value.cast_unsigned().into()),
            _ => self.of_int64(value.into()),
        }
    }

    pub(super) fn of_int64(self, value: i64) -> Cell<'static> {
        // Databases write their "infinity" as a count beyond any calendar.
        let spelled = |instant: Option<String>| {
            let endless = || if value < 0 { BEFORE_ALL_DATES } else { AFTER_ALL_DATES }.to_owned();
            Cell::Bare(instant.unwrap_or_else(endless).into())
        };
        match self {
            Self::Unsigned => Cell::Whole(value.cast_unsigned().into()),
            Self::Decimal { scale } => decimal(value.into(), scale),
            Self::Date => {
                let midnight = Timestamp::from_second(value.saturating_mul(SECONDS_PER_DAY));
                spelled(midnight.ok().map(|instant| instant.strftime("%Y-%m-%d").to_string()))
            }
            Self::Timestamp { ticks_per_second, .. } => {
                let nanoseconds =
                    value.rem_euclid(ticks_per_second) * (1_000_000_000 / ticks_per_second);
                let instant =
                    Timestamp::new(value.div_euclid(ticks_per_second), nanoseconds as i32);
                spelled(
                    instant
                        .ok()
                        .map(|instant| instant.strftime("%Y-%m-%d %H:%M:%S%.f").to_string()),
                )
            }
            _ => Cell::Whole(value.into()),
        }
    }

    pub(super) fn of_bytes(self, bytes: &[u8]) -> Cell<'static> {
        match (self, bytes.as_chunks::<4>(), str::from_utf8(bytes)) {
            (Self::Float, ..) if bytes.len() == 2 => {
                Cell::Number(half::f16::from_le_bytes([bytes[0], bytes[1]]).into())
            }
            (Self::Decimal { scale }, ..) => {
                // Two's complement, with the highest byte first.
                let sign = if bytes.first().is_some_and(|byte| *byte >= 0x80) { -1 } else { 0 };
                let shift_in =
                    |digits: i128, byte: &u8| Some(digits.checked_mul(256)? + i128::from(*byte));
                let roughly = || {
                    let digits = bytes
                        .iter()
                        .fold(sign as f64, |digits, byte| digits * 256.0 + f64::from(*byte));
                    Cell::Number(digits / 10_f64.powi(scale))
                };
                bytes
                    .iter()
                    .try_fold(sign, shift_in)
                    .map_or_else(roughly, |digits| decimal(digits, scale))
            }
            (Self::Interval, (&[months, days, milliseconds], []), _) => {
                let [months, days, milliseconds] =
                    [months, days, milliseconds].map(|part| f64::from(i32::from_le_bytes(part)));
                Cell::Number(
                    months * DAYS_PER_MONTH + days + milliseconds / 1e3 / SECONDS_PER_DAY as f64,
                )
            }
            (Self::Text, _, Ok(text)) if !text.contains('\0') => {
                Cell::Text(text.trim().to_owned().into())
            }
            _ => Cell::Text(
                bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>().into(),
            ),
        }
    }
}

/// The number `digits` / 10^`scale`, rounded as its text would be.
fn decimal(digits: i128, scale: i32) -> Cell<'static> {
    match scale {
        0 => Cell::Whole(digits),
        // Both operands are exact here, so the quotient is rounded only once.
        1..=15 if digits.unsigned_abs() < 1 << 53 => {
            Cell::Number(digits as f64 / 10_i64.pow(scale as u32) as f64)
        }
        _ => Cell::Number(format!("{digits}e{}", -i64::from(scale)).parse().unwrap_or(f64::NAN)),
    }
}
