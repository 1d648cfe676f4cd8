//! Inputs that can be read more than once.

use std::fmt;
use std::fs::{File, Metadata};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use crate::error::{Error, Place, Result};

/// The most that is copied from a pipe, so that an endless one does not fill the disk.
const MAX_SPOOLED: u64 = 8 << 30;

/// Bytes that are shared and never copied.
pub(crate) type SharedBytes = Arc<dyn AsRef<[u8]> + Send + Sync>;

/// A file, a pipe or bytes in memory. It is opened on first use, and clones share it.
///
/// A pipe is copied to a nameless temporary file, so that it can be read again. A file whose
/// length or time of last change moves while it is open gives an error.
#[derive(Clone)]
pub struct Source {
    name: Arc<str>,
    content: Content,
}

#[derive(Clone)]
enum Content {
    Path(PathBuf, Arc<OnceLock<Arc<OpenFile>>>),
    Bytes(Arc<Vec<u8>>),
}

/// What shows that a file has been written to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
}

impl Stamp {
    fn of(metadata: &Metadata) -> Self {
        Self { length: metadata.len(), modified: metadata.modified().ok() }
    }
}

pub(crate) struct OpenFile {
    file: File,
    /// As it was when it was opened.
    stamp: Stamp,
    is_mapped: AtomicBool,
    place: Place,
}

impl OpenFile {
    /// Reads at a position of the caller's own, so that threads need not take turns.
    fn read_at(&self, buffer: &mut [u8], position: u64) -> io::Result<usize> {
        #[cfg(unix)]
        let count = std::os::unix::fs::FileExt::read_at(&self.file, buffer, position)?;
        #[cfg(windows)]
        let count = std::os::windows::fs::FileExt::seek_read(&self.file, buffer, position)?;
        self.check_unchanged()?;
        Ok(count)
    }

    fn check_unchanged(&self) -> io::Result<()> {
        if Stamp::of(&self.file.metadata()?) == self.stamp {
            return Ok(());
        }
        Err(io::Error::other(changed(self.place.clone())))
    }
}

pub(crate) fn changed(file: Place) -> Error {
    file.invalid("it changed while it was in use; run the command again once nothing writes to it")
}

impl Source {
    /// The file at `path`; `-` is standard input.
    pub fn path(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        let name = if path == "-" { "standard input".into() } else { path.to_string_lossy() };
        Self { name: name.into(), content: Content::Path(path.to_owned(), Arc::default()) }
    }

    /// A file's content, and what messages should call it.
    pub fn bytes(name: impl AsRef<str>, bytes: Vec<u8>) -> Self {
        Self { name: name.as_ref().into(), content: Content::Bytes(Arc::new(bytes)) }
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Checks that the file has not been written to since it was first read.
    pub(crate) fn check_unchanged(&self) -> Result<()> {
        let Content::Path(_, opened) = &self.content else { return Ok(()) };
        let Some(opened) = opened.get() else { return Ok(()) };
        opened.check_unchanged().map_err(|cause| self.unreadable(cause))
    }

    /// Whether the file has been mapped, so that what was read from it changes with it.
    pub(crate) fn is_mapped(&self) -> bool {
        let Content::Path(_, opened) = &self.content else { return false };
        opened.get().is_some_and(|file| file.is_mapped.load(Ordering::Relaxed))
    }

    /// The file's stamp when it was opened; none for bytes in memory.
    #[cfg(feature = "parquet")]
    pub(crate) fn stamp(&self) -> Result<Option<Stamp>> {
        match &self.content {
            Content::Path(path, opened) => Ok(Some(self.file(path, opened)?.stamp)),
            Content::Bytes(_) => Ok(None),
        }
    }

    /// Its path, if it is a folder.
    pub(crate) fn folder(&self) -> Option<&Path> {
        match &self.content {
            Content::Path(path, _) if path != "-" && path.is_dir() => Some(path),
            _ => None,
        }
    }

    /// Whether another source holds the same bytes. Folders are compared by their paths.
    pub(crate) fn has_content_of(&self, other: &Self) -> Result<bool> {
        match (&self.content, &other.content) {
            (Content::Path(_, a), Content::Path(_, b)) if Arc::ptr_eq(a, b) => Ok(true),
            _ if self.folder().is_some() => Ok(self.folder() == other.folder()),
            _ => Ok((*self.mapped()?).as_ref() == (*other.mapped()?).as_ref()),
        }
    }

    pub(crate) fn place(&self) -> Place {
        Place::file(&self.name)
    }

    pub(crate) fn unreadable(&self, cause: io::Error) -> Error {
        Error::reading(&self.name, cause)
    }

    /// A reader at the first byte, independent of all others.
    pub(crate) fn reader(&self) -> Result<Reader> {
        Ok(match &self.content {
            Content::Bytes(bytes) => Reader::Bytes(io::Cursor::new(Held(bytes.clone()))),
            Content::Path(path, opened) => Reader::File(self.file(path, opened)?, 0),
        })
    }

    pub(crate) fn length(&self) -> Result<u64> {
        self.reader()?.seek(SeekFrom::End(0)).map_err(|cause| self.unreadable(cause))
    }

    /// The address space that reading it has mapped.
    pub fn mapped_bytes(&self) -> u64 {
        let Content::Path(_, opened) = &self.content else { return 0 };
        opened
            .get()
            .filter(|file| file.is_mapped.load(Ordering::Relaxed))
            .map_or(0, |file| file.stamp.length)
    }

    /// All the bytes, which the system reads from a file only as they are used.
    #[expect(unsafe_code, reason = "a matrix of many gigabytes must not be copied")]
    pub(crate) fn mapped(&self) -> Result<SharedBytes> {
        let file = match &self.content {
            Content::Bytes(bytes) => return Ok(Arc::new(Held(bytes.clone()))),
            Content::Path(path, opened) => self.file(path, opened)?,
        };
        file.is_mapped.store(true, Ordering::Relaxed);
        // SAFETY: the map is only read, and every bit pattern is a valid byte. It is sound unless
        // another process changes the file meanwhile, which no program that maps files can
        // prevent; our own output replaces a file by renaming, and never an input.
        match unsafe { memmap2::Mmap::map(&file.file) } {
            Ok(map) => Ok(Arc::new(map)),
            Err(cause) if cause.kind() == io::ErrorKind::OutOfMemory => Err(self.place().too_large(
                "it is larger than the address space allowed; raise ulimit -v, or save it as float32",
            )),
            Err(cause) => Err(self.unreadable(cause)),
        }
    }

    fn file(&self, path: &Path, opened: &OnceLock<Arc<OpenFile>>) -> Result<Arc<OpenFile>> {
        if let Some(file) = opened.get() {
            return Ok(file.clone());
        }
        let file = if path == "-" {
            self.spool(io::stdin().lock())?
        } else {
            let file = File::open(path).map_err(|cause| self.unreadable(cause))?;
            let kind = file.metadata().map_err(|cause| self.unreadable(cause))?;
            if kind.is_dir() {
                return Err(self.place().invalid("this is a folder; name a file in it"));
            }
            if kind.is_file() { file } else { self.spool(file)? }
        };
        let stamp = Stamp::of(&file.metadata().map_err(|cause| self.unreadable(cause))?);
        let file = OpenFile { file, stamp, is_mapped: false.into(), place: self.place() };
        Ok(opened.get_or_init(|| Arc::new(file)).clone())
    }

    fn spool(&self, pipe: impl Read) -> Result<File> {
        let copy = || -> io::Result<_> {
            let mut file = io::BufWriter::with_capacity(1 << 16, tempfile::tempfile()?);
            let copied = io::copy(&mut pipe.take(MAX_SPOOLED + 1), &mut file)?;
            file.flush()?;
            Ok((file.into_parts().0, copied))
        };
        let (file, copied) = copy().map_err(|cause| {
            io::Error::other(format!(
                "cannot copy {} to a temporary file: {cause}; set TMPDIR to a folder with room",
                self.name
            ))
        })?;
        if copied > MAX_SPOOLED {
            let problem = "more than 8 GiB came through the pipe; save it to a file and name that";
            return Err(self.place().too_large(problem));
        }
        Ok(file)
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Source({:?})", self.name)
    }
}

pub(crate) struct Held(Arc<Vec<u8>>);

impl AsRef<[u8]> for Held {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

/// Reads a source from a position of its own.
pub(crate) enum Reader {
    File(Arc<OpenFile>, u64),
    Bytes(io::Cursor<Held>),
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Bytes(bytes) => bytes.read(buffer),
            Self::File(opened, position) => {
                let count = opened.read_at(buffer, *position)?;
                *position += count as u64;
                Ok(count)
            }
        }
    }
}

impl Seek for Reader {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        match self {
            Self::Bytes(bytes) => bytes.seek(target),
            Self::File(opened, position) => {
                let moved = match target {
                    SeekFrom::Start(offset) => Some(offset),
                    SeekFrom::End(offset) => opened.stamp.length.checked_add_signed(offset),
                    SeekFrom::Current(offset) => position.checked_add_signed(offset),
                };
                *position = moved.ok_or(io::ErrorKind::InvalidInput)?;
                Ok(*position)
            }
        }
    }
}
