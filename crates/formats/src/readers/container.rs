//! Telling from a file's first bytes what it is, and opening it as that.

use std::io::Read;

use super::npy::Array;
use super::npy_header;
#[cfg(feature = "parquet")]
use super::parquet::Parquet;
#[cfg(feature = "xlsx")]
use super::xlsx::{self, sheet::Sheet};
use crate::error::Result;
use crate::text::stream::Text;
use crate::{Format, ReadOptions, Source};

const ZIP: &[u8] = b"PK\x03\x04";

/// An open file, before a table or a matrix is looked for in it.
pub(crate) enum Container {
    Text(Text),
    Array(Array),
    #[cfg(feature = "xlsx")]
    Sheet(Sheet),
    #[cfg(feature = "parquet")]
    Parquet(Parquet),
}

impl Container {
    pub(crate) fn open(source: &Source, options: &ReadOptions) -> Result<Self> {
        let mut start = Vec::new();
        let format = if source.folder().is_some() {
            Some(Format::Parquet)
        } else {
            let read = source.reader()?.take(512).read_to_end(&mut start);
            read.map_err(|cause| source.unreadable(cause))?;
            if let Some(problem) =
                statistical_format(source.name(), &start).or(foreign_format(&start))
            {
                return Err(source.place().invalid(problem));
            }
            options.format.or(binary_format(&start))
        };
        let refuse = |problem: &str| Err(source.place().invalid(problem));
        match format {
            Some(Format::Npy | Format::Parquet) if options.skip > 0 => {
                refuse("it has no lines to skip; leave out --skip")
            }
            Some(Format::Npy) => Ok(Self::Array(Array::open(source)?)),
            #[cfg(feature = "xlsx")]
            Some(Format::Xlsx) => Ok(Self::Sheet(xlsx::open(source, options)?)),
            #[cfg(not(feature = "xlsx"))]
            Some(Format::Xlsx) => refuse("this build has no xlsx feature; save the sheet as CSV"),
            #[cfg(feature = "parquet")]
            Some(Format::Parquet) => Ok(Self::Parquet(Parquet::open(source)?)),
            #[cfg(not(feature = "parquet"))]
            Some(Format::Parquet) => {
                refuse("this build has no parquet feature; name a file, and save the table as CSV")
            }
            _ => Ok(Self::Text(Text::open(source, &start, options)?)),
        }
    }
}

fn binary_format(start: &[u8]) -> Option<Format> {
    let signatures =
        [(npy_header::MAGIC, Format::Npy), (ZIP, Format::Xlsx), (b"PAR1\x15", Format::Parquet)];
    signatures.iter().find(|(signature, _)| start.starts_with(signature)).map(|(_, format)| *format)
}

/// What a file is and how to convert it, if it is a statistical package's own.
fn statistical_format(name: &str, start: &[u8]) -> Option<&'static str> {
    let name = name.to_lowercase();
    let is = |signatures: &[&[u8]], endings: &[&str]| {
        // R compresses its files, and Stata's older ones have no signature; but a name alone does not make text one.
        let is_binary = start.contains(&0) || start.starts_with(b"\x1f\x8b");
        signatures.iter().any(|signature| start.starts_with(signature))
            || (is_binary && endings.iter().any(|ending| name.ends_with(ending)))
    };
    if is(&[b"$FL2@(#)", b"$FL3@(#)"], &[".sav", ".zsav"]) {
        Some(
            "it is an SPSS file; convert it in R, with its value labels: write.csv(haven::as_factor(haven::read_sav('data.sav')), 'data.csv', row.names = FALSE)",
        )
    } else if is(&[b"<stata_dta>"], &[".dta"]) {
        Some(
            "it is a Stata file; convert it in Python, with its value labels: pandas.read_stata('data.dta').to_csv('data.csv', index=False)",
        )
    } else if is(
        &[b"HEADER RECORD*******LIB", b"\0\0\0\0\0\0\0\0\0\0\0\0\xc2\xea\x81\x60"],
        &[".sas7bdat", ".xpt"],
    ) {
        Some(
            "it is a SAS file; convert it in Python: pandas.read_sas('data.sas7bdat', encoding='latin1').to_csv('data.csv', index=False)",
        )
    } else if is(&[b"X\n\0\0\0\x02", b"X\n\0\0\0\x03"], &[".rds"]) {
        Some(
            "it is an RDS file; convert it in R: write.csv(readRDS('data.rds'), 'data.csv', row.names = FALSE)",
        )
    } else if is(&[b"RDX2\n", b"RDX3\n"], &[".rdata", ".rda"]) {
        Some(
            "it is an RData file; convert it in R: write.csv(get(load('data.RData')), 'data.csv', row.names = FALSE)",
        )
    } else {
        None
    }
}

/// What a file is and what to do, if it is in a well-known format that is not read.
fn foreign_format(start: &[u8]) -> Option<&'static str> {
    const FEATHER: &str = "it is a Feather (Arrow) file; save it as Parquet or CSV";
    const SIGNATURES: [(&[u8], &str); 8] = [
        (
            b"\xd0\xcf\x11\xe0",
            "it is an old .xls workbook, or one with a password; save it as .xlsx or CSV",
        ),
        (b"ARROW1\0\0", FEATHER),
        (b"FEA1\0", FEATHER),
        (b"\x89HDF\r\n", "it is an HDF5 file; save the table as Parquet or CSV"),
        (b"SQLite format 3\0", "it is an SQLite database; export the table as CSV"),
        (b"\x28\xb5\x2f\xfd", "it is compressed with zstd; unpack it, or pipe it in from zstdcat"),
        (b"\xfd7zXZ\0", "it is compressed with xz; unpack it, or pipe it in from xzcat"),
        (b"BZh91AY&SY", "it is compressed with bzip2; unpack it, or pipe it in from bzcat"),
    ];
    if let Some((_, problem)) =
        SIGNATURES.iter().find(|(signature, _)| start.starts_with(signature))
    {
        return Some(problem);
    }
    // A zip archive starts with the name of its first entry, whose length is at byte 26.
    let (&length, _) = start.strip_prefix(ZIP)?.get(22..)?.split_first_chunk()?;
    match start.get(30..)?.get(..usize::from(u16::from_le_bytes(length)))? {
        b"mimetype" => Some("it is an OpenDocument file, such as .ods; save it as .xlsx or CSV"),
        name if name.ends_with(b".npy") => Some(
            "it is a NumPy .npz archive; save each array in a file of its own, with numpy.save",
        ),
        _ => None,
    }
}
