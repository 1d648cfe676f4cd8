use std::io::{self, BufWriter, Write};

use serde::{Deserialize, Serialize};
use steelyard_data::Matrix;

use super::{Fitted, Input, Parts};
use crate::Error;

const FORMAT: u64 = 1;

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
        let written_by = format!("steelyard {}", env!("CARGO_PKG_VERSION"));
        let checksum = checksum(&self.0);
        let file = File { format: FORMAT, written_by, checksum, pipeline: &self.0 };
        // Every key is text or a number, so this cannot fail.
        serde_json::to_string(&file).unwrap_or_default() + "\n"
    }

    /// Reads what [`to_json`](Self::to_json) wrote, in this release or an earlier one.
    ///
    /// # Errors
    /// If it is damaged, is not a model, or comes from a later release.
    pub fn from_json(json: &[u8]) -> Result<Self, Error> {
        let damaged = |cause: &dyn std::fmt::Display| Error::DamagedModel(cause.to_string());
        let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
        match serde_json::from_slice::<Version>(json).map_err(|cause| damaged(&cause))?.format {
            FORMAT => {}
            0 => return Err(damaged(&"there is no format 0")),
            later => return Err(Error::NewerModel(later)),
        }
        let file: File<Parts> = serde_json::from_slice(json).map_err(|cause| damaged(&cause))?;
        if file.checksum.is_some() && file.checksum != checksum(&file.pipeline) {
            return Err(damaged(&"its contents do not match its checksum"));
        }
        let fitted = Self(file.pipeline);
        fitted.check().map_err(|cause| damaged(&cause))?;
        Ok(fitted)
    }

    /// Tries the stages on no rows, which shows whether each fits the next.
    fn check(&self) -> Result<(), Error> {
        let width = match &self.0.input {
            Input::Table { encoder, distances_to: None } => encoder.width(),
            Input::Table { encoder, distances_to: Some(prototypes) } => {
                Error::check_length("columns", encoder.width(), prototypes.rows.columns())?;
                // Rows of no columns take no room, so a file could claim any number of them.
                prototypes.rows.rows().min(prototypes.rows.values().len())
            }
            Input::Matrix { objects, prototypes } => {
                if let Some(stray) = prototypes.iter().find(|one| one.index >= *objects) {
                    let (row, rows) = (stray.index, *objects);
                    return Err(steelyard_data::Error::NoSuchRow { row, rows }.into());
                }
                prototypes.len()
            }
        };
        Error::require(width > 0, "the number of columns", 0.0, "at least 1")?;
        self.scores(Matrix::zeros(0, width).view()).map(drop)
    }
}

/// CRC-32 of the values and not of the text, so a file that was only laid out anew still matches.
fn checksum(parts: &Parts) -> Option<u32> {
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
