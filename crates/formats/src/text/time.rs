//! Dates and times as days since 1970.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::Offset;

/// How the infinite dates of a database are spelled.
pub(crate) const BEFORE_ALL_DATES: &str = "before-all-dates";
pub(crate) const AFTER_ALL_DATES: &str = "after-all-dates";
const SECONDS_PER_DAY: f64 = 86_400.0;

/// The days since 1970 of a date whose year comes first, as in `2024-03`, `2024/03/01` or
/// `2024-03-01T12:30:00+01:00`. A time without an offset is taken as UTC.
pub(crate) fn days_since_1970(text: &str) -> Option<f64> {
    Some(instant(text)?.as_duration().as_secs_f64() / SECONDS_PER_DAY)
}

/// The instant that such a date stands for.
pub(crate) fn instant(text: &str) -> Option<Timestamp> {
    let (year, rest) = text.split_at_checked(4)?;
    if !year.bytes().all(|byte| byte.is_ascii_digit()) || !rest.starts_with(['-', '/']) {
        return None;
    }
    let iso = text.replace('/', "-").replace(" UTC", "Z").replace(" +", "+").replace(" -", "-");
    iso.parse().ok().or_else(|| Offset::UTC.to_timestamp(without_offset(&iso)?).ok())
}

fn without_offset(iso: &str) -> Option<DateTime> {
    // Unlike ISO 8601, these formats let a month, day or hour have one digit.
    let unpadded = || {
        let formats = ["%Y-%m-%d %H:%M:%S", "%Y-%m-%d %H:%M", "%Y-%m-%d"];
        formats.into_iter().find_map(|format| DateTime::strptime(format, iso).ok())
    };
    let month = || Date::strptime("%Y-%m-%d", format!("{iso}-01")).ok().map(DateTime::from);
    iso.parse().ok().or_else(unpadded).or_else(month)
}

/// A time of day as a share of the day, which is how a sheet stores it.
pub(crate) fn share_of_day(text: &str) -> Option<f64> {
    let formats = ["%H:%M", "%H:%M:%S%.f", "%I:%M %p", "%I:%M:%S %p"];
    let time = formats.into_iter().find_map(|format| Time::strptime(format, text.trim()).ok())?;
    Some(time.duration_since(Time::midnight()).as_secs_f64() / SECONDS_PER_DAY)
}

/// A pattern of Java's `SimpleDateFormat`, as ARFF declares it, as a format of `strptime`.
pub(crate) fn format_of_java_pattern(pattern: &str) -> String {
    const FIELDS: [(&str, &str); 19] = [
        ("yyyy", "%Y"),
        ("yy", "%y"),
        ("MMMM", "%B"),
        ("MMM", "%b"),
        ("MM", "%m"),
        ("M", "%m"),
        ("dd", "%d"),
        ("d", "%d"),
        ("HH", "%H"),
        ("H", "%H"),
        ("hh", "%I"),
        ("h", "%I"),
        ("mm", "%M"),
        ("ss", "%S"),
        (".SSS", "%.f"),
        ("a", "%p"),
        ("EEE", "%a"),
        ("XXX", "%:z"),
        ("Z", "%z"),
    ];
    let mut format = String::new();
    // Every other piece is in quotes, and so stands for itself.
    for (index, mut piece) in pattern.split('\'').enumerate() {
        while let Some(first) = piece.chars().next() {
            let field = FIELDS.iter().find(|(java, _)| index % 2 == 0 && piece.starts_with(java));
            let (read, written) =
                field.copied().unwrap_or((&piece[..first.len_utf8()], &piece[..first.len_utf8()]));
            format += if written == "%" { "%%" } else { written };
            piece = &piece[read.len()..];
        }
    }
    format
}

/// The days since 1970 of a date that is written in `format`.
pub(crate) fn days_in_format(format: &str, text: &str) -> Option<f64> {
    let mut parts = jiff::fmt::strtime::parse(format, text).ok()?;
    if parts.day().is_none() && parts.day_of_year().is_none() {
        parts.set_day(Some(1)).ok()?;
    }
    let instant =
        parts.to_timestamp().or_else(|_| Offset::UTC.to_timestamp(parts.to_datetime()?)).ok()?;
    Some(instant.as_duration().as_secs_f64() / SECONDS_PER_DAY)
}
