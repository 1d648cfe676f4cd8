//! A text file as UTF-8, whatever its compression and encoding.

use std::io::{self, BufRead, Read, Seek};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use crate::error::{Place, Result};
use crate::source::Reader;
use crate::{Encoding, ReadOptions, Source};

/// Compressed data may unpack to this many bytes whatever its size,
const FREELY_UNPACKED: u64 = 128 << 20;
/// and beyond them to this many times its size. Real tables seldom pass 20.
const MAX_EXPANSION: u64 = 250;

pub(crate) fn is_bomb(unpacked: u64, packed: u64) -> bool {
    unpacked > FREELY_UNPACKED && unpacked / MAX_EXPANSION > packed
}

pub(crate) type TextReader = Box<dyn Read + Send>;

/// A source, and how to get text from it.
#[derive(Debug, Clone)]
pub(crate) struct Text {
    pub(crate) source: Source,
    pub(crate) has_byte_order_mark: bool,
    is_gzip: bool,
    encoding: Option<Encoding>,
    skip: usize,
}

impl Text {
    /// `start` is the source's first bytes.
    pub(crate) fn open(source: &Source, start: &[u8], options: &ReadOptions) -> Result<Self> {
        let is_gzip = start.starts_with(b"\x1f\x8b");
        if is_gzip {
            Gunzip::new(source)?.probe().map_err(|cause| source.unreadable(cause))?;
        }
        Ok(Self {
            source: source.clone(),
            has_byte_order_mark: encoding_rs::Encoding::for_bom(start).is_some(),
            is_gzip,
            encoding: options.encoding,
            skip: options.skip,
        })
    }

    /// About how long the text is, where that is known without reading it.
    pub(crate) fn length(&self) -> Option<u64> {
        if self.is_gzip { None } else { self.source.length().ok() }
    }

    /// The text, in which skipped lines are blank, so that the others keep their numbers.
    pub(crate) fn reader(&self) -> Result<TextReader> {
        let bytes: TextReader = if self.is_gzip {
            Box::new(Gunzip::new(&self.source)?)
        } else {
            Box::new(self.source.reader()?)
        };
        let text = DecodeReaderBytesBuilder::new()
            .encoding(self.encoding.map(|encoding| encoding.0))
            .bom_override(true)
            .strip_bom(true)
            .utf8_passthru(true)
            .build(bytes);
        if self.skip == 0 {
            return Ok(Box::new(text));
        }
        let mut text = io::BufReader::new(text);
        for _ in 0..self.skip {
            if !skip_line(&mut text).map_err(|cause| self.source.unreadable(cause))? {
                return Err(self
                    .source
                    .place()
                    .invalid("--skip leaves none of its lines; lower it"));
            }
        }
        Ok(Box::new(io::repeat(b'\n').take(self.skip as u64).chain(text)))
    }
}

/// Reads past the next line end of any kind, and tells whether there was one.
fn skip_line(text: &mut impl BufRead) -> io::Result<bool> {
    let is_line_end = |byte: &io::Result<u8>| matches!(byte, Ok(b'\n' | b'\r') | Err(_));
    let end = text.by_ref().bytes().find(is_line_end).transpose()?;
    if end == Some(b'\r') && text.fill_buf()?.first() == Some(&b'\n') {
        text.consume(1);
    }
    Ok(end.is_some())
}

/// Unpacks gzip, and stops one that expands as no table does.
struct Gunzip {
    decoder: MultiGzDecoder<io::BufReader<Reader>>,
    unpacked: u64,
    place: Place,
}

impl Gunzip {
    fn new(source: &Source) -> Result<Self> {
        let decoder = MultiGzDecoder::new(io::BufReader::new(source.reader()?));
        Ok(Self { decoder, unpacked: 0, place: source.place() })
    }

    /// Unpacks for as long as the data expands too much, which is far quicker than parsing it.
    fn probe(mut self) -> io::Result<()> {
        while io::copy(&mut self.by_ref().take(1 << 20), &mut io::sink())? > 0
            && self.unpacked / MAX_EXPANSION > self.decoder.get_mut().stream_position()?
        {}
        Ok(())
    }
}

impl Read for Gunzip {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.decoder.read(buffer).map_err(|cause| {
            let problem = format!("the gzip data is damaged or cut short ({cause}); copy it again");
            io::Error::other(self.place.clone().invalid(problem))
        })?;
        self.unpacked += count as u64;
        if is_bomb(self.unpacked, self.decoder.get_mut().stream_position()?) {
            return Err(io::Error::other(self.place.clone().too_large(format!(
                "the gzip data expands more than {MAX_EXPANSION} times; if it is a real table, unpack it with gunzip first"
            ))));
        }
        Ok(count)
    }
}
