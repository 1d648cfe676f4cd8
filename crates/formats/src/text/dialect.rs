//! Splitting records into cells.
//!
//! The `csv` crate cannot serve here: it knows no runs of spaces, no space before a quote and no
//! second quote character, takes an unclosed quote silently, and cannot parse a number in place.

use std::borrow::Cow;

use memchr::{memchr, memchr2, memchr3, memrchr2};

use crate::Delimiter;

/// How text that holds a delimiter is protected.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Quoting {
    /// In double quotes, which are doubled inside; it may span lines.
    Csv,
    /// In either kind of quotes, with backslash escapes, on one line.
    Arff,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Dialect {
    pub(crate) delimiter: Delimiter,
    pub(crate) quoting: Quoting,
}

/// A quote that is never closed, or is followed by more text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error(
    "a quote does not close at the end of its cell; close it, and write a quote inside a cell twice"
)]
pub(crate) struct OpenQuote;

impl Dialect {
    pub(crate) const ARFF: Self = Self { delimiter: Delimiter::Comma, quoting: Quoting::Arff };
    /// One in which each line is a record.
    pub(crate) const LINES: Self = Self { delimiter: Delimiter::Space, quoting: Quoting::Arff };

    pub(crate) const fn csv(delimiter: Delimiter) -> Self {
        Self { delimiter, quoting: Quoting::Csv }
    }

    fn separates(self, byte: u8) -> bool {
        byte == self.delimiter.byte() || (self.delimiter == Delimiter::Space && byte == b'\t')
    }

    fn pads(self, byte: u8) -> bool {
        byte == b' ' || (byte == b'\t' && self.delimiter != Delimiter::Tab)
    }

    fn skip_padding(self, text: &str) -> &str {
        &text[text.bytes().take_while(|&byte| self.pads(byte)).count()..]
    }

    /// Where the first record ends, before its line end, and whether it has a quoted cell.
    pub(crate) fn record_end(self, bytes: &[u8]) -> (usize, bool) {
        if self.quoting == Quoting::Arff {
            return (memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len()), false);
        }
        let (mut at, mut has_quotes) = (0, false);
        while let Some(found) = memchr3(b'\n', b'\r', b'"', &bytes[at..]) {
            at += found;
            if bytes[at] != b'"' {
                return (at, has_quotes);
            }
            // A quote inside a cell, as in 5" disk, is an ordinary character.
            let before =
                bytes[..at].iter().rfind(|&&byte| self.separates(byte) || !self.pads(byte));
            at += 1;
            if before.is_none_or(|&byte| self.separates(byte)) {
                has_quotes = true;
                at = closing_quote(&bytes[at..]).map_or(bytes.len(), |end| at + end + 1);
            }
        }
        (bytes.len(), has_quotes)
    }

    /// The length of the records that end within `bytes`, if any does.
    pub(crate) fn whole_records(self, bytes: &[u8]) -> Option<usize> {
        if self.quoting == Quoting::Arff || memchr(b'"', bytes).is_none() {
            return memrchr2(b'\n', b'\r', bytes).map(|end| end + 1);
        }
        let mut length = 0;
        loop {
            let end = length + self.record_end(&bytes[length..]).0;
            if end == bytes.len() {
                return (length > 0).then_some(length);
            }
            length = end + 1;
        }
    }

    /// Whether a record holds nothing but delimiters and spaces.
    #[inline]
    pub(crate) fn is_blank(self, record: &str) -> bool {
        // Ctrl-Z ends some files from DOS.
        let delimiter = char::from(self.delimiter.byte());
        record.chars().all(|c| c == delimiter || c.is_whitespace() || c == '\x1a')
    }

    pub(crate) fn split(self, record: &str) -> Splitter<'_> {
        let mut splitter = Splitter { rest: None, dialect: self };
        splitter.resume(record);
        splitter
    }
}

fn closing_quote(bytes: &[u8]) -> Option<usize> {
    let mut at = 0;
    loop {
        at += memchr(b'"', &bytes[at..])?;
        if bytes.get(at + 1) != Some(&b'"') {
            return Some(at);
        }
        at += 2;
    }
}

/// The content of the ARFF string that `text` starts with, and what follows it.
pub(crate) fn arff_string(text: &str) -> Result<(String, &str), OpenQuote> {
    let mut characters = text.chars();
    let (quote, mut content) = (characters.next(), String::new());
    loop {
        match characters.next().ok_or(OpenQuote)? {
            '\\' => content.push(match characters.next().ok_or(OpenQuote)? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                other => other,
            }),
            closing if Some(closing) == quote => return Ok((content, characters.as_str())),
            other => content.push(other),
        }
    }
}

/// A record's cells, without their quotes and the spaces around them.
pub(crate) struct Splitter<'a> {
    rest: Option<&'a str>,
    pub(crate) dialect: Dialect,
}

impl<'a> Splitter<'a> {
    #[inline]
    fn resume(&mut self, rest: &'a str) {
        self.rest = if self.dialect.delimiter == Delimiter::Space {
            Some(self.dialect.skip_padding(rest)).filter(|rest| !rest.is_empty())
        } else {
            Some(rest)
        };
    }

    /// Takes the next cell if it is a bare finite number with a decimal point, as most cells are.
    #[inline]
    pub(crate) fn plain_number(&mut self) -> Option<f64> {
        let rest = self.rest?;
        let (value, length) = fast_float2::parse_partial::<f64, _>(rest).ok()?;
        if !value.is_finite() {
            return None;
        }
        match rest.as_bytes().get(length) {
            None => self.rest = None,
            Some(&byte) if self.dialect.separates(byte) => self.resume(&rest[length + 1..]),
            Some(_) => return None,
        }
        Some(value)
    }

    /// Whether the next cell is in quotes.
    #[inline]
    pub(crate) fn is_at_quote(&self) -> bool {
        let text = self.dialect.skip_padding(self.rest());
        text.starts_with('"') || (self.dialect.quoting == Quoting::Arff && text.starts_with('\''))
    }

    /// The text of the cells not yet taken.
    pub(crate) fn rest(&self) -> &'a str {
        self.rest.unwrap_or("")
    }

    fn quoted(&mut self, text: &'a str) -> Result<Cow<'a, str>, OpenQuote> {
        let (cell, after) = if self.dialect.quoting == Quoting::Arff {
            let (cell, after) = arff_string(text)?;
            (Cow::Owned(cell.trim().to_owned()), after)
        } else {
            let end = 1 + closing_quote(&text.as_bytes()[1..]).ok_or(OpenQuote)?;
            let cell = text[1..end].trim();
            let cell =
                if cell.contains('"') { cell.replace("\"\"", "\"").into() } else { cell.into() };
            (cell, &text[end + 1..])
        };
        let spaced = self.dialect.delimiter == Delimiter::Space;
        let after = if spaced { after } else { self.dialect.skip_padding(after) };
        match after.bytes().next() {
            None => {}
            Some(byte) if self.dialect.separates(byte) => self.resume(&after[1..]),
            Some(_) => return Err(OpenQuote),
        }
        Ok(cell)
    }
}

impl<'a> Iterator for Splitter<'a> {
    type Item = Result<Cow<'a, str>, OpenQuote>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let dialect = self.dialect;
        let text = dialect.skip_padding(self.rest.take()?);
        if text.starts_with('"') || (dialect.quoting == Quoting::Arff && text.starts_with('\'')) {
            return Some(self.quoted(text));
        }
        let end = text.bytes().position(|byte| dialect.separates(byte));
        if let Some(end) = end {
            self.resume(&text[end + 1..]);
        }
        Some(Ok(text[..end.unwrap_or(text.len())].trim().into()))
    }
}
