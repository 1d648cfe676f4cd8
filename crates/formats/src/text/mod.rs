//! Every input as UTF-8 text that is cut into blocks, records and cells.
//!
//! Binary tables are rendered as CSV on the fly, so that one set of rules judges all formats.

pub(crate) mod blocks;
pub(crate) mod dialect;
pub(crate) mod number;
pub(crate) mod spelling;
pub(crate) mod time;

use std::io::{self, Read, Seek};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use crate::binary::npy::{self, Array};
use crate::error::{Place, Result};
use crate::source::Reader;
use crate::{Encoding, Format, ReadOptions, Source};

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
    pub(crate) view: View,
    /// What the user should be told about the choice of a sheet.
    pub(crate) notice: Option<String>,
}

#[derive(Debug, Clone)]
pub(crate) enum View {
    Plain {
        gzip: bool,
        encoding: Option<Encoding>,
        marked: bool,
    },
    Array(Array),
    /// A workbook's sheet as CSV.
    #[cfg(feature = "xlsx")]
    Sheet(Source),
    #[cfg(feature = "parquet")]
    Parquet(crate::binary::parquet::Parquet),
}

impl Text {
    /// Tells binary formats and gzip from plain text by their first bytes.
    pub(crate) fn open(source: &Source, options: &ReadOptions) -> Result<Self> {
        let mut magic = Vec::new();
        let read = source.reader()?.take(8).read_to_end(&mut magic);
        read.map_err(|cause| source.unreadable(cause))?;
        let signatures = [
            (npy::MAGIC, Format::Npy),
            (b"PK\x03\x04", Format::Xlsx),
            (b"PAR1\x15", Format::Parquet),
        ];
        let signed = signatures.iter().find(|(start, _)| magic.starts_with(start));
        let text = |view, notice| Ok(Self { source: source.clone(), view, notice });
        let refuse = |problem: &str| Err(source.place().invalid(problem));
        match options.format.or(signed.map(|(_, format)| *format)) {
            Some(Format::Npy) => text(View::Array(Array::open(source)?), None),
            #[cfg(feature = "xlsx")]
            Some(Format::Xlsx) => {
                let (csv, notice) = crate::binary::xlsx::render(source, options)?;
                text(View::Sheet(Source::bytes(source.name(), csv.into())), notice)
            }
            #[cfg(not(feature = "xlsx"))]
            Some(Format::Xlsx) => refuse("this build has no xlsx feature; save the sheet as CSV"),
            #[cfg(feature = "parquet")]
            Some(Format::Parquet) => {
                text(View::Parquet(crate::binary::parquet::Parquet::open(source)?), None)
            }
            #[cfg(not(feature = "parquet"))]
            Some(Format::Parquet) => {
                refuse("this build has no parquet feature; save the table as CSV")
            }
            _ if magic.starts_with(b"\xd0\xcf\x11\xe0") => refuse(
                "it is an old .xls workbook, or one with a password; save it as .xlsx or CSV",
            ),
            _ => {
                let marked = encoding_rs::Encoding::for_bom(&magic).is_some();
                let gzip = magic.starts_with(b"\x1f\x8b");
                if gzip {
                    Gunzip::new(source)?.probe().map_err(|cause| source.unreadable(cause))?;
                }
                text(View::Plain { gzip, encoding: options.encoding, marked }, None)
            }
        }
    }

    /// The format, unless it is one of the text formats.
    pub(crate) fn binary_format(&self) -> Option<Format> {
        match self.view {
            View::Plain { .. } => None,
            View::Array(_) => Some(Format::Npy),
            #[cfg(feature = "xlsx")]
            View::Sheet(_) => Some(Format::Xlsx),
            #[cfg(feature = "parquet")]
            View::Parquet(_) => Some(Format::Parquet),
        }
    }

    pub(crate) fn has_byte_order_mark(&self) -> bool {
        matches!(self.view, View::Plain { marked: true, .. })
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
            View::Plain { gzip, encoding, .. } => {
                let bytes: TextReader = if *gzip {
                    Box::new(Gunzip::new(&self.source)?)
                } else {
                    Box::new(self.source.reader()?)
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
            View::Array(array) => Ok(array.text()),
            #[cfg(feature = "xlsx")]
            View::Sheet(csv) => Ok(Box::new(csv.reader()?)),
            #[cfg(feature = "parquet")]
            View::Parquet(file) => Ok(file.text()),
        }
    }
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
