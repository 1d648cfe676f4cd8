//! Every input as UTF-8 text that is cut into blocks, records and cells.
//!
//! Binary tables are rendered as CSV on the fly, so that one set of rules judges all formats.

pub(crate) mod blocks;
pub(crate) mod dialect;
pub(crate) mod number;
pub(crate) mod spelling;

use std::io::{self, Read, Seek};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use crate::error::{Place, Result};
use crate::source::Reader;
use crate::{Encoding, Format, ReadOptions, Source};

/// Gzip may unpack to this many bytes whatever its size,
const FREELY_UNPACKED: u64 = 128 << 20;
/// and beyond them to this many times its size. Real tables seldom pass 20.
const MAX_EXPANSION: u64 = 250;

pub(crate) type TextReader = Box<dyn Read + Send>;

/// A source, and how to get text from it.
#[derive(Debug, Clone)]
pub(crate) struct Text {
    pub(crate) source: Source,
    view: View,
}

#[derive(Debug, Clone)]
enum View {
    Plain { gzip: bool, encoding: Option<Encoding> },
}

impl Text {
    /// Tells binary formats and gzip from plain text by their first bytes.
    pub(crate) fn open(source: &Source, options: &ReadOptions) -> Result<Self> {
        let mut magic = Vec::new();
        let read = source.reader()?.take(8).read_to_end(&mut magic);
        read.map_err(|cause| source.unreadable(cause))?;
        let gzip = magic.starts_with(b"\x1f\x8b");
        let view = View::Plain { gzip, encoding: options.encoding };
        Ok(Self { source: source.clone(), view })
    }

    /// The format, unless it is one of the text formats.
    pub(crate) fn binary_format(&self) -> Option<Format> {
        match self.view {
            View::Plain { .. } => None,
        }
    }

    /// About how long the text is, where that is known without reading it.
    pub(crate) fn length(&self) -> Option<u64> {
        match self.view {
            View::Plain { gzip: false, .. } => self.source.length().ok(),
            _ => None,
        }
    }

    pub(crate) fn reader(&self) -> Result<TextReader> {
        match &self.view {
            View::Plain { gzip, encoding } => {
                let bytes = self.source.reader()?;
                let bytes: TextReader = if *gzip {
                    let decoder = MultiGzDecoder::new(io::BufReader::new(bytes));
                    Box::new(Gunzip { decoder, unpacked: 0, place: self.source.place() })
                } else {
                    Box::new(bytes)
                };
                Ok(Box::new(
                    DecodeReaderBytesBuilder::new()
                        .encoding(encoding.map(|encoding| encoding.0))
                        .bom_override(true)
                        .strip_bom(true)
                        .utf8_passthru(true)
                        .build(bytes),
                ))
            }
        }
    }
}

/// Unpacks gzip, and stops one that expands as no table does.
struct Gunzip {
    decoder: MultiGzDecoder<io::BufReader<Reader>>,
    unpacked: u64,
    place: Place,
}

impl Read for Gunzip {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.decoder.read(buffer).map_err(|cause| {
            let problem = format!("the gzip data is damaged or cut short ({cause}); copy it again");
            io::Error::other(self.place.clone().invalid(problem))
        })?;
        self.unpacked += count as u64;
        if self.unpacked > FREELY_UNPACKED
            && self.unpacked / MAX_EXPANSION > self.decoder.get_mut().stream_position()?
        {
            return Err(io::Error::other(self.place.clone().too_large(format!(
                "the gzip data expands more than {MAX_EXPANSION} times; if it is a real table, unpack it with gunzip first"
            ))));
        }
        Ok(count)
    }
}
