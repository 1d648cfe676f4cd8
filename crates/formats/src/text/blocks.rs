//! Cutting text into blocks of whole records, which threads can parse apart.

use std::io::{self, Read};

use memchr::{memchr, memchr_iter};
use rayon::prelude::*;

use super::dialect::Dialect;
use super::stream::{Text, TextReader};
use crate::Source;
use crate::error::Result;

/// Small enough to stay in cache. It is fixed, so that no result depends on the thread count.
const BLOCK: usize = 64 << 10;
/// The longest record: room for a row of three million 17-digit numbers.
const MAX_RECORD: usize = 64 << 20;
/// Blocks that each thread is given at a time.
const BLOCKS_PER_THREAD: usize = 8;
/// Guesses rest on one block or, where lines are long, on this many lines
const HEAD_LINES: usize = 40;
/// or this many bytes, if they hold a few lines.
const HEAD_BYTES: usize = 2 << 20;

/// A point in a text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Position {
    pub(crate) offset: usize,
    pub(crate) line: usize,
}

impl Position {
    pub(crate) const START: Self = Self { offset: 0, line: 1 };
}

/// One row of a file, which a quoted cell may spread over several lines.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Record<'a> {
    pub(crate) text: &'a str,
    /// The line end that follows; empty at the end of the file.
    pub(crate) ending: &'a str,
    pub(crate) start: Position,
}

/// The records of `text`, which begins at `start`.
pub(crate) fn records(
    mut text: &str,
    mut start: Position,
    dialect: Dialect,
) -> impl Iterator<Item = Record<'_>> {
    std::iter::from_fn(move || {
        if text.is_empty() {
            return None;
        }
        let (end, has_quotes) = dialect.record_end(text.as_bytes());
        let (body, rest) = text.split_at(end);
        let ending = if rest.starts_with("\r\n") { 2 } else { rest.len().min(1) };
        let record = Record { text: body, ending: &rest[..ending], start };
        start.offset += end + ending;
        start.line += 1 + if has_quotes { line_ends(body.as_bytes()) } else { 0 };
        text = &rest[ending..];
        Some(record)
    })
}

fn line_ends(bytes: &[u8]) -> usize {
    let lone_returns = memchr_iter(b'\r', bytes).filter(|&at| bytes.get(at + 1) != Some(&b'\n'));
    memchr_iter(b'\n', bytes).count() + lone_returns.count()
}

/// Whole records, not yet checked to be text.
pub(crate) struct Block {
    bytes: Vec<u8>,
    pub(crate) start: Position,
}

impl Block {
    pub(crate) fn length(&self) -> usize {
        self.bytes.len()
    }

    pub(crate) fn text(&self, source: &Source) -> Result<&str> {
        let at = |offset| source.place().line(self.start.line + line_ends(&self.bytes[..offset]));
        if let Some(offset) = memchr(0, &self.bytes) {
            return Err(at(offset).invalid(
                "there is a NUL byte, so this is not plain text; save it as CSV or, if it is UTF-16, give --encoding utf-16le",
            ));
        }
        str::from_utf8(&self.bytes).map_err(|error| {
            at(error.valid_up_to()).invalid(
                "the text is not UTF-8; save it as UTF-8, or name its encoding, as in --encoding windows-1252",
            )
        })
    }
}

/// Reads a text block by block.
pub(crate) struct Blocks {
    source: Source,
    reader: TextReader,
    dialect: Dialect,
    /// The start of a record that the last block had no room for.
    carried: Vec<u8>,
    position: Position,
    finished: bool,
}

impl Blocks {
    pub(crate) fn new(text: &Text, start: Position, dialect: Dialect) -> Result<Self> {
        let (source, mut reader) = (text.source.clone(), text.reader()?);
        io::copy(&mut reader.by_ref().take(start.offset as u64), &mut io::sink())
            .map_err(|cause| source.unreadable(cause))?;
        Ok(Self { source, reader, dialect, carried: Vec::new(), position: start, finished: false })
    }

    fn read_block(&mut self) -> Result<Vec<u8>> {
        let mut bytes = std::mem::take(&mut self.carried);
        loop {
            let wanted = BLOCK.max(bytes.len());
            bytes.reserve_exact(wanted);
            let count = self.reader.by_ref().take(wanted as u64).read_to_end(&mut bytes);
            if count.map_err(|cause| self.source.unreadable(cause))? < wanted {
                self.finished = true;
                return Ok(bytes);
            }
            // A carriage return at the very end may be half of a line end.
            let settled = bytes.strip_suffix(b"\r").unwrap_or(&bytes);
            if let Some(end) = self.dialect.whole_records(settled) {
                self.carried = bytes.split_off(end);
                return Ok(bytes);
            }
            if bytes.len() >= MAX_RECORD {
                return Err(self.source.place().line(self.position.line).too_large(
                    "the row is longer than 64 MiB; check that this is a table, and that no quote is left open",
                ));
            }
        }
    }

    /// Parses blocks on rayon's threads, and hands the results to `merge` in the file's order.
    pub(crate) fn parse_all<T: Send>(
        mut self,
        parse: impl Fn(&Block) -> Result<T> + Sync,
        mut merge: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
        let wave_bytes = BLOCK * BLOCKS_PER_THREAD * rayon::current_num_threads();
        let mut next_wave = || {
            let (mut wave, mut bytes) = (Vec::new(), 0);
            while bytes < wave_bytes
                && let Some(block) = self.next()
            {
                bytes += block.as_ref().map_or(0, Block::length);
                wave.push(block);
            }
            wave
        };
        let (mut wave, mut parsed) = (next_wave(), Vec::<Result<T>>::new());
        while !wave.is_empty() {
            // One thread merges the last wave and reads the next, then joins in the parsing.
            let (next, results) = rayon::join(
                || parsed.into_iter().try_for_each(|part| merge(part?)).map(|()| next_wave()),
                || wave.into_par_iter().with_max_len(1).map(|block| parse(&block?)).collect(),
            );
            (wave, parsed) = (next?, results);
        }
        parsed.into_iter().try_for_each(|part| merge(part?))
    }
}

impl Iterator for Blocks {
    type Item = Result<Block>;

    fn next(&mut self) -> Option<Result<Block>> {
        if self.finished {
            return None;
        }
        let block = self.read_block().map(|bytes| {
            let start = self.position;
            self.position.offset += bytes.len();
            self.position.line += line_ends(&bytes);
            Block { bytes, start }
        });
        self.finished |= block.is_err();
        Some(block)
    }
}

/// The first lines of a text, from which its layout is guessed.
pub(crate) fn head(text: &Text) -> Result<String> {
    let mut head = String::new();
    for block in Blocks::new(text, Position::START, Dialect::LINES)? {
        head.push_str(block?.text(&text.source)?);
        let lines = line_ends(head.as_bytes());
        if lines >= HEAD_LINES || (lines >= 3 && head.len() >= HEAD_BYTES) {
            break;
        }
    }
    if head.trim().is_empty() {
        return Err(text.source.place().invalid("it is empty; check that it was saved in full"));
    }
    Ok(head)
}
