//! The files of a Parquet table: one, or a folder of parts.

use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytes::Bytes;
use parquet::errors::ParquetError;
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};
use parquet::file::reader::{ChunkReader, Length};
use percent_encoding::percent_decode_str;
use walkdir::{DirEntry, WalkDir};

use crate::Source;
use crate::error::Result;
use crate::readers::panics::contained;
use crate::source::{Reader, Stamp, changed};

pub(super) type Decoded<T> = Result<T, ParquetError>;

/// Runs the decoder, and words its failure.
pub(super) fn decode<T>(source: &Source, work: impl FnOnce() -> Decoded<T>) -> Result<T> {
    let damaged = || Err(ParquetError::General("the data is damaged".to_owned()));
    contained(work).unwrap_or_else(damaged).or_else(|cause| {
        source.check_unchanged()?;
        Err(source.place().invalid(format!(
            "it cannot be read as Parquet ({cause}); save it again, with snappy, gzip, lz4 or zstd compression"
        )))
    })
}

/// An open file, as the decoder reads it.
#[derive(Debug)]
pub(super) struct Chunks {
    pub(super) source: Source,
    length: u64,
}

impl Length for Chunks {
    fn len(&self) -> u64 {
        self.length
    }
}

impl Chunks {
    fn reader_at(&self, start: u64) -> Decoded<Reader> {
        let mut reader =
            self.source.reader().map_err(|cause| ParquetError::External(cause.into()))?;
        reader.seek(SeekFrom::Start(start))?;
        Ok(reader)
    }
}

impl ChunkReader for Chunks {
    type T = std::io::BufReader<Reader>;

    fn get_read(&self, start: u64) -> Decoded<Self::T> {
        Ok(std::io::BufReader::new(self.reader_at(start)?))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Decoded<Bytes> {
        if start.saturating_add(length as u64) > self.length {
            return Err(ParquetError::EOF("the file is cut short".to_owned()));
        }
        let mut bytes = vec![0; length];
        self.reader_at(start)?.read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}

#[derive(Debug)]
enum Location {
    Open(Source),
    /// A folder may have more parts than a process may hold open.
    Closed(PathBuf, Option<Stamp>),
}

/// One file of a table.
#[derive(Debug)]
pub(super) struct Part {
    pub(super) name: String,
    pub(super) metadata: ParquetMetaData,
    /// The columns that its folders' names give, as `site=north` does, with their values.
    pub(super) partitions: Vec<(String, String)>,
    location: Location,
}

impl Part {
    fn new(source: &Source) -> Result<Self> {
        let chunks = Chunks { source: source.clone(), length: source.length()? };
        let metadata = decode(source, || ParquetMetaDataReader::new().parse_and_finish(&chunks))?;
        let location = Location::Open(source.clone());
        Ok(Self { name: source.name().to_owned(), metadata, partitions: Vec::new(), location })
    }

    fn in_folder(folder: &Path, path: PathBuf) -> Result<Self> {
        let source = Source::path(&path);
        let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let folders = path.parent().and_then(|parent| parent.strip_prefix(folder).ok());
        let pairs = folders.into_iter().flatten().filter_map(|name| name.to_str()?.split_once('='));
        let partitions = pairs.map(|(name, value)| (decoded(name), decoded(value))).collect();
        let part = Self::new(&source)?;
        Ok(Self { partitions, location: Location::Closed(path, source.stamp()?), ..part })
    }

    /// The source itself or, if it is a folder, all its files in the order of their names.
    pub(super) fn all(source: &Source) -> Result<Vec<Self>> {
        let Some(folder) = source.folder() else { return Ok(vec![Self::new(source)?]) };
        // Spark and Dask leave markers such as _SUCCESS and .part-0.crc beside the data.
        let is_data = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0 || !name.starts_with(['_', '.']) || name.contains('=')
        };
        let mut paths = Vec::new();
        for entry in WalkDir::new(folder)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_data)
        {
            let entry = entry.map_err(|cause| source.unreadable(cause.into()))?;
            if entry.file_type().is_file() {
                paths.push(entry.into_path());
            }
        }
        let is_parquet = |path: &PathBuf| {
            path.extension().is_some_and(|end| end == "parquet" || end == "pq" || end == "parq")
        };
        if !paths.iter().any(is_parquet) {
            return Err(source
                .place()
                .invalid("this is a folder without Parquet files; name a file in it"));
        }
        if folder.join("_delta_log").exists() {
            return Err(source.place().invalid(
                "it is a Delta table, whose folder also holds deleted rows; export it as Parquet",
            ));
        }
        if let Some(other) = paths.iter().find(|path| !is_parquet(path)) {
            return Err(source.place().invalid(format!(
                "beside its Parquet files it holds {}; move that away, or name one file",
                other.display()
            )));
        }
        paths.into_iter().map(|path| Self::in_folder(folder, path)).collect()
    }

    pub(super) fn open(&self) -> Result<Arc<Chunks>> {
        let source = match &self.location {
            Location::Open(source) => source.clone(),
            Location::Closed(path, stamp) => {
                let source = Source::path(path);
                if source.stamp()? != *stamp {
                    return Err(changed(source.place()));
                }
                source
            }
        };
        Ok(Arc::new(Chunks { length: source.length()?, source }))
    }
}
