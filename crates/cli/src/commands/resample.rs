use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use steelyard::experiment::{Method, Resampled, Space};
use steelyard::formats::{
    LoadedMatrix, NewRow, Output, write_matrix, write_matrix_labels, write_resampled,
};
use steelyard::resample;

use crate::failure::{Failure, Outcome};
use crate::flags::Geometry;
use crate::input::Input;
use crate::terminal::{notify, tell};
use crate::time_left::while_showing;
use crate::vocabulary::vocabulary;

/// Write the rebalanced data: kept rows as they were, in their order, then new rows
#[derive(Args)]
#[command(after_help = format!("{}

Examples:
  steelyard resample --example ecoli --method smote --out balanced.csv
  steelyard resample --example ecoli --method wilson+hart --indices", vocabulary()))]
pub(crate) struct Resample {
    /// How to rebalance
    #[arg(long)]
    method: Method,
    /// Write row numbers from 0, one a line, and not the rows
    #[arg(long)]
    indices: bool,
    /// Write to this file, in the format that its name ends in. A matrix's labels go beside it
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    geometry: Geometry,
}

impl Resample {
    pub(crate) fn run(&self) -> Outcome {
        if self.indices && self.method.synthesises() {
            let problem = "synthetic rows have no row numbers; leave out --indices, or use over";
            return Err(Failure::Input(problem.into()));
        }
        let mut out = self.input.output(self.out.as_deref(), &[])?;
        let source = self.input.source()?;
        let data = self.input.read(&source, &self.input.options())?;
        let mut options = self.geometry.options(self.input.memory());
        if options.settings()?.space_for(data.matrix().is_some()) == Space::Dissimilarity {
            options.max_memory = Some(self.input.memory_for_models());
        }
        let advice = "under and over measure no distances, and would be quicker";
        let result =
            while_showing("resampling", advice, || resample(&data, &self.method, &options))?;
        notify(&result.notices);

        let listed = [&result.kept[..], &result.copies].concat();
        let write_indices = |out: &mut Output, file_rows: &[usize]| {
            listed.iter().try_for_each(|&row| writeln!(out, "{}", file_rows[row]))
        };
        match (data.table_file(), data.matrix_file()) {
            (Some(file), _) if self.indices => write_indices(&mut out, &file.file_rows)?,
            (_, Some(file)) if self.indices => write_indices(&mut out, &file.file_rows)?,
            (Some(file), _) => {
                notify(&write_resampled(&source, file, &result.kept, &new_rows(&result), &mut out)?)
            }
            (_, Some(file)) => self.write_part(file, &listed, &mut out)?,
            (None, None) => {}
        }
        out.finish()?;
        let rows = data.labels().rows();
        let added = result.copies.len() + result.origins.len();
        tell(&format!("kept {} of {rows} rows, and added {added}", result.kept.len()));
        Ok(())
    }

    /// Writes the matrix among `objects`, and their labels beside it.
    fn write_part(&self, loaded: &LoadedMatrix, objects: &[usize], out: &mut Output) -> Outcome {
        let names = loaded
            .ids
            .as_ref()
            .map(|ids| Vec::from_iter(objects.iter().map(|&at| ids[at].clone())));
        let fill = |rows: std::ops::Range<usize>, entries: &mut [f64]| {
            for (&from, row) in objects[rows].iter().zip(entries.chunks_mut(objects.len())) {
                row.iter_mut()
                    .zip(objects)
                    .for_each(|(entry, &to)| *entry = loaded.matrix.get(from, to));
            }
        };
        write_matrix(objects.len(), names.as_deref(), fill, out)?;
        let Some(path) = self.out.as_ref().filter(|path| path.as_os_str() != "-") else {
            tell("note: the labels are not written; give --out, or use --indices");
            return Ok(());
        };
        let path = path.with_extension("labels.csv");
        let mut labels = self.input.output(Some(&path), &[])?;
        write_matrix_labels(loaded, objects, &mut labels)?;
        labels.finish()?;
        tell(&format!("note: the labels are in {}", path.display()));
        Ok(())
    }
}

fn new_rows(result: &Resampled) -> Vec<NewRow<'_>> {
    let synthetic = result.origins.iter().enumerate();
    let synthetic = synthetic.map(|(row, &parent)| match &result.sparse_synthetic {
        Some(rows) => NewRow::SparseSynthetic { parent, rows, row },
        None => NewRow::Synthetic { parent, cells: result.synthetic.row(row) },
    });
    result.copies.iter().copied().map(NewRow::Copy).chain(synthetic).collect()
}
