//! A reader for each format. Each describes its file's columns, and feeds their cells to a scan.

pub(crate) mod arff;
pub(crate) mod cells;
pub(crate) mod container;
pub(crate) mod delimited;
pub(crate) mod file;
pub(crate) mod head;
pub(crate) mod header;
pub(crate) mod libsvm;
pub(crate) mod npy;
pub(crate) mod npy_header;
#[cfg(any(feature = "parquet", feature = "xlsx"))]
mod panics;
#[cfg(feature = "parquet")]
pub(crate) mod parquet;
mod qiime;
pub(crate) mod row;
pub(crate) mod text_table;
#[cfg(feature = "xlsx")]
pub(crate) mod xlsx;
