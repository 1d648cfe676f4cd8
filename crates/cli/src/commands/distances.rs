use std::path::PathBuf;

use clap::Args;
use steelyard::data::Encoder;
use steelyard::dissimilarity::{Dissimilarities, Points, SparsePoints};
use steelyard::formats::{read_features, write_matrix};
use steelyard::model::parts::measures_sparse;

use crate::failure::{Failure, Outcome};
use crate::flags::Measuring;
use crate::input::Input;
use crate::terminal::{advance, notify, progress};

/// Write the distances between a table's rows as a square matrix
#[derive(Args)]
#[command(mut_arg("matrix", |flag| flag.hide(true)), mut_arg("similarity", |flag| flag.hide(true)))]
#[command(after_help = "\
The label column is no feature. Scaling is learned from all the rows.

Examples:
  steelyard distances --example breast --distance gower --out matrix.csv")]
pub(crate) struct Distances {
    /// Write to this file: a NumPy array if its name ends in .npy, and else CSV
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    measuring: Measuring,
}

impl Distances {
    pub(crate) fn run(&self) -> Outcome {
        if self.input.matrix.is_some() {
            return Err(Failure::Input("a matrix already holds distances; give a table".into()));
        }
        let mut out = self.input.output(self.out.as_deref(), &[])?;
        let options = self.input.options();
        let features = read_features(&self.input.source()?, &options)?;
        notify(&features.notices);
        let table = &features.table;
        let settings = self.measuring.options().settings()?;
        let measure = settings.distance;
        measure.check(table)?;
        let all: Vec<usize> = (0..table.rows()).collect();
        // Rows are streamed, so the limit guards the disk, and whatever reads the matrix next.
        let bytes = 8.0 * (all.len() as f64).powi(2);
        if bytes > options.max_memory as f64 {
            return Err(Failure::Input(format!(
                "the distances between {} rows take {:.1} GB, which is more than is allowed; give the table itself to compare or fit, or raise --max-memory",
                all.len(),
                bytes / 1e9
            )));
        }
        let encoder = Encoder::fit(table, &all, measure.scale(settings.scale))?;
        let is_sparse = measures_sparse(table, encoder.width());
        if !is_sparse && 16 * encoder.width() as u64 * all.len() as u64 > options.max_memory {
            return Err(Failure::Input(format!(
                "encoding {} rows as {} columns needs more memory than is allowed; leave out columns with many categories, using --drop, or raise --max-memory",
                all.len(),
                encoder.width()
            )));
        }
        let sparse = is_sparse.then(|| encoder.encode_sparse(table)).transpose()?;
        let points: Box<dyn Dissimilarities> = match &sparse {
            Some(rows) => Box::new(SparsePoints::new(rows, measure)?),
            None => Box::new(Points::new(encoder.encode(table)?, measure)?),
        };
        let bar = progress("rows");
        let fill = |rows: std::ops::Range<usize>, entries: &mut [f64]| {
            advance(&bar, rows.start, all.len());
            entries.copy_from_slice(points.block(&all[rows], &all).values());
        };
        write_matrix(all.len(), features.ids.as_deref(), fill, &mut out)?;
        Ok(out.finish()?)
    }
}
