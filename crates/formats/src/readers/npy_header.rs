//! The header of NumPy's `.npy` arrays, versions 1 to 3.
//!
//! It is read here because `npyz` allocates and multiplies whatever sizes a header claims.

use crate::error::quoted;

pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Element {
    Float,
    Signed,
    Unsigned,
    /// Characters of four bytes each, padded with zeros.
    Unicode,
    /// Characters of one byte each, padded with zeros.
    Ascii,
}

#[derive(Debug, Clone)]
pub(super) struct Header {
    pub(super) element: Element,
    /// The bytes in an element.
    pub(super) size: usize,
    pub(super) big_endian: bool,
    pub(super) by_columns: bool,
    pub(super) shape: Vec<usize>,
    /// Where the data starts.
    pub(super) length: usize,
}

impl Header {
    pub(super) fn parse(bytes: &[u8]) -> Result<Self, String> {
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
