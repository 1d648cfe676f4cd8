use std::io::{self, BufWriter, Write};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use steelyard_data::{Matrix, Table, check_length};

use super::{Fitted, Parts};
use crate::Error;

/// Each format has only added keys and kinds, with defaults for the files that lack them.
const FORMAT: u64 = 2;

#[derive(Deserialize)]
struct Version {
    format: u64,
}

#[derive(Serialize, Deserialize)]
struct File<P> {
    format: u64,
    written_by: String,
    /// Without it, the file is taken on trust, as after an edit by hand.
    #[serde(default)]
    checksum: Option<u32>,
    pipeline: P,
}

impl Fitted {
    /// The whole pipeline as versioned JSON, from which every score is reproduced bit for bit.
    pub fn to_json(&self) -> String {
        let mut json = Vec::new();
        // Every key is text or a number, and memory takes any write, so this cannot fail.
        _ = self.write_json(&mut json);
        String::from_utf8(json).unwrap_or_default()
    }

    /// Writes [`to_json`](Self::to_json) without holding it. `out` should be buffered.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let written_by = format!("steelyard {}", env!("CARGO_PKG_VERSION"));
        let checksum = checksum(&self.0);
        serde_json::to_writer(
            &mut *out,
            &File { format: FORMAT, written_by, checksum, pipeline: &self.0 },
        )?;
        writeln!(out)
    }

    /// Reads what [`to_json`](Self::to_json) wrote, in this release or an earlier one.
    ///
    /// # Errors
    /// If it is damaged, is not a model, or comes from a later release.
    pub fn from_json(json: &[u8]) -> Result<Self, Error> {
        let damaged = |cause: &dyn std::fmt::Display| Error::Damaged(cause.to_string());
        let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
        match serde_json::from_slice::<Version>(json).map_err(|cause| damaged(&cause))?.format {
            1..=FORMAT => {}
            0 => return Err(damaged(&"there is no format 0")),
            later => return Err(Error::NewerFormat(later)),
        }
        // A tool that lays JSON out anew may also sort its keys, or write 1.0 as 1. The file still
        // matches once it has been read and written again.
        let parts = match serde_json::from_slice::<File<Parts>>(json) {
            Ok(file) if file.checksum.is_none() || file.checksum == checksum(&file.pipeline) => {
                file.pipeline
            }
            _ => with_unknown_parts(json)?,
        };
        let fitted = Self(parts);
        match fitted.check() {
            Ok(()) => Ok(fitted),
            Err(Error::Damaged(cause)) => Err(Error::Damaged(cause)),
            Err(cause) => Err(damaged(&cause)),
        }
    }

    /// Predicts no objects, which shows whether each stage fits the next.
    fn check(&self) -> Result<(), Error> {
        self.0.input.check()?;
        let (decision, count) = (self.0.decision.classes.as_ref(), self.0.classes.len());
        let decides_them = decision.map_or(count == 0, |decision| decision.is_for(count));
        if !decides_them || !self.0.rule.is_for(decision.map(|_| count)) {
            return Err(Error::Damaged("its parts are for different numbers of classes".into()));
        }
        let columns = self.columns().unwrap_or_default();
        let width = self.prototypes().map_or(columns.len(), |(prototypes, _)| prototypes.len());
        if let Some(conversion) = self.conversion() {
            check_length("self-similarities", width, conversion.diagonal.len())?;
        }
        let none = Matrix::zeros(0, width);
        match self.prototypes() {
            Some(_) => self.predict_dissimilarities(none.view()).map(drop),
            None => self.predict(&Table::new(columns, none)?).map(drop),
        }
    }
}

/// Reads a file that is damaged, or has keys or rules that this release does not know. It is held
/// as a tree of values, which takes several times the memory.
fn with_unknown_parts(json: &[u8]) -> Result<Parts, Error> {
    let file: File<Value> =
        serde_json::from_slice(json).map_err(|cause| Error::Damaged(cause.to_string()))?;
    if file.checksum.is_some() && file.checksum != checksum(&file.pipeline) {
        return Err(Error::Damaged("its contents do not match its checksum".into()));
    }
    serde_json::from_value(file.pipeline).map_err(|cause| unreadable(&cause))
}

/// Why an intact file could not be read: a kind of rule or input with another name is a later one.
fn unreadable(cause: &serde_json::Error) -> Error {
    let message = cause.to_string();
    match message.strip_prefix("unknown variant `").and_then(|rest| rest.split_once('`')) {
        Some((name, _)) => Error::NewerRule(name.to_owned()),
        None => Error::Damaged(message),
    }
}

/// CRC-32 of the keys and values in their order, and not of the text, so white space is free.
fn checksum(parts: &impl Serialize) -> Option<u32> {
    let mut sum = BufWriter::new(flate2::CrcWriter::new(io::sink()));
    parts.serialize(&mut serde_json::Serializer::with_formatter(&mut sum, Bits)).ok()?;
    sum.flush().ok()?;
    Some(sum.get_ref().crc().sum())
}

/// Writes a number as its bits, as the spelling of numbers may change from release to release.
struct Bits;

impl serde_json::ser::Formatter for Bits {
    fn write_f64<W: Write + ?Sized>(&mut self, writer: &mut W, value: f64) -> io::Result<()> {
        // Adding zero makes −0 into 0, which is how some JSON tools write it.
        writer.write_all(&(value + 0.0).to_le_bytes())
    }
}
