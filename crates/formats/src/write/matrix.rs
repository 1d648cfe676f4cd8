//! Writing a matrix of dissimilarities and its labels.

use std::io::Write;
use std::ops::Range;

use rayon::prelude::*;

use super::npy;
use super::output::Output;
use crate::error::{Error, Result};
use crate::text::csv::CsvWriter;
use crate::{Delimiter, LoadedMatrix};

/// About how many entries are asked for at a time.
const BAND_ENTRIES: usize = 1 << 20;

fn delimiter(out: &Output) -> Delimiter {
    if out.extension().as_deref() == Some("tsv") { Delimiter::Tab } else { Delimiter::Comma }
}

/// Writes a square matrix a band of rows at a time, so that it is never whole in memory.
///
/// `fill_rows` is given a range of rows and room for their entries, row after row. The output is a
/// NumPy array if its name ends in `.npy`, and else delimited text with any `names` on both edges.
///
/// # Errors
/// If writing fails, or there is not one name for each object.
pub fn write_matrix(
    objects: usize,
    names: Option<&[String]>,
    mut fill_rows: impl FnMut(Range<usize>, &mut [f64]),
    out: &mut Output,
) -> Result<()> {
    if let Some(names) = names.filter(|names| names.len() != objects) {
        return Err(Error::Argument(format!(
            "{} names were given for {objects} objects",
            names.len()
        )));
    }
    let (delimiter, is_array) = (delimiter(out), out.extension().as_deref() == Some("npy"));
    if let Some(other @ ("xlsx" | "parquet" | "arff")) = out.extension().as_deref() {
        return Err(Error::Argument(format!(
            "a matrix is not written as .{other}; give --out a name that ends in .csv, .tsv or .npy"
        )));
    }
    if is_array {
        npy::write_header(objects, objects, out)?;
    } else if let Some(names) = names {
        CsvWriter::delimited(&mut *out, delimiter).text("").row(names)?;
    }
    let band_rows = (BAND_ENTRIES / objects.max(1)).clamp(1, objects.max(1));
    let mut band = vec![0.0; band_rows * objects];
    for top in (0..objects).step_by(band_rows) {
        let rows = top..objects.min(top + band_rows);
        let band = &mut band[..rows.len() * objects];
        fill_rows(rows.clone(), band);
        if is_array {
            npy::write_values(band, out)?;
            continue;
        }
        let line = |(entries, row): (&[f64], usize)| {
            let mut line = Vec::new();
            let mut csv = CsvWriter::delimited(&mut line, delimiter);
            if let Some(names) = names {
                csv.text(&names[row]);
            }
            entries.iter().fold(&mut csv, |csv, &entry| csv.number(entry)).end_row()?;
            Ok(line)
        };
        let lines: Vec<_> = band.par_chunks(objects).zip(rows).map(line).collect::<Result<_>>()?;
        lines.iter().try_for_each(|line| out.write_all(line))?;
    }
    Ok(())
}

/// Writes any ID, group, time and weight and then the class of each of `objects`.
///
/// # Errors
/// If writing fails, or an object is not in the matrix.
pub fn write_matrix_labels(
    loaded: &LoadedMatrix,
    objects: &[usize],
    out: &mut Output,
) -> Result<()> {
    let known = loaded.class_of_row.len();
    if let Some(object) = objects.iter().find(|&&object| object >= known) {
        return Err(Error::Argument(format!("there is no object {object} among {known} objects")));
    }
    let ids = loaded.ids.as_ref().map(|ids| ("id", ids));
    let annotations = loaded.annotations.iter().map(|(name, cells)| (name.as_str(), cells));
    let columns: Vec<_> = ids.into_iter().chain(annotations).collect();
    let delimiter = delimiter(out);
    let mut csv = CsvWriter::delimited(out, delimiter);
    csv.row(columns.iter().map(|(name, _)| *name).chain([loaded.label_column.as_str()]))?;
    objects.iter().try_for_each(|&object| {
        let (class, _) = &loaded.classes[loaded.class_of_row[object] as usize];
        csv.row(columns.iter().map(|(_, cells)| &cells[object]).chain([class]))
    })
}
