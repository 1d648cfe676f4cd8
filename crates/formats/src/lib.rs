//! Reading and writing Steelyard's data files, as R, pandas, Excel, Weka and KEEL save them.
//!
//! A file gives the result that its clean form would or, where it is ambiguous, an error that names
//! the line, the cause and the option that settles it. What was left out or merged on the way is
//! told in `notices`.
//!
//! ```
//! use steelyard_formats::{ReadOptions, Source, read_dataset};
//!
//! let text = "Ward 3, March\n\ndose;sex;outcome\n1,5;f;well\n2,25;m;ill\nNA;f;well\n";
//! let source = Source::bytes("trial.csv", text.into());
//! let loaded = read_dataset(&source, &ReadOptions::default())?;
//!
//! let (table, labels) = (loaded.dataset.table(), loaded.dataset.labels());
//! assert_eq!(table.cells().row(1), [2.25, 1.0]);
//! assert_eq!(table.missing(), 1);
//! assert_eq!(labels.name(true), "ill");
//! # Ok::<(), steelyard_formats::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Read a table | [`read_dataset`], [`read_features`] |
//! | Read dissimilarities | [`read_matrix`] |
//! | Read new rows for a model | [`stream_table`], [`stream_dissimilarities`] |
//! | Read labelled rows for a model | [`read_labelled`], [`read_labelled_dissimilarities`] |
//! | Read other tools' results | [`read_scores`], [`read_grid`] |
//! | Write | [`Output`] with [`write_resampled`], [`write_matrix`] or [`CsvWriter`] |
//!
//! The features `xlsx` and `parquet` add those formats.

mod columns;
mod error;
mod matrix;
mod memory;
mod options;
mod readers;
mod source;
mod table;
mod text;
mod typing;
mod write;

pub use error::{Error, Place, counted, listed, quoted};
pub use matrix::stream::{Prototype, read_labelled_dissimilarities, stream_dissimilarities};
pub use matrix::{LoadedMatrix, read_matrix};
pub use memory::{address_space_limit, available_memory, parse_size};
pub use options::{Decimal, Delimiter, Encoding, Format, Header, Missing, ReadOptions};
pub use source::Source;
pub use table::classes::labels_in_memory;
pub use table::costs::read_costs;
pub use table::dataset::{Features, Loaded, read_dataset, read_features};
pub use table::labelled::read_labelled;
pub use table::results::{Grid, Scores, read_grid, read_scores};
pub use table::stream::{Batch, Batches, stream_table};
pub use text::csv::CsvWriter;
pub use text::levels::KnownLevels;
pub use text::spelling::natural_order;
pub use typing::frames::{distinct_names, read_as, with_inferred_kinds, with_numbers_as_levels};
pub use write::matrix::{write_matrix, write_matrix_labels};
pub use write::new_row::NewRow;
pub use write::output::Output;
pub use write::resampled::write_resampled;

/// Whether a cell is a gap in a column of any kind, unless the options say otherwise.
pub fn is_missing_cell(cell: &str) -> bool {
    text::number::is_missing(cell)
}
