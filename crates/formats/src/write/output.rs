//! Where results go: a file that appears whole or not at all, a device, or standard output.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use flate2::Compression;
use flate2::write::GzEncoder;
use same_file::Handle;

use crate::Source;
use crate::error::{Error, Result};

const BUFFER: usize = 64 << 10;

/// A buffered destination. A name that ends in `.gz` is compressed.
///
/// A file gets its name only in [`finish`](Self::finish). Until then, on Linux, it has none, so
/// that a full disk or a kill leaves nothing behind, and any earlier file as it was. Devices and
/// pipes are written to directly.
pub struct Output {
    path: Option<PathBuf>,
    inputs: Vec<PathBuf>,
    matrix: Option<Source>,
    writer: BufWriter<Encoder>,
}

enum Encoder {
    Plain(Sink),
    Gzip(Box<GzEncoder<Sink>>),
}

enum Sink {
    Standard(io::Stdout),
    Direct(File),
    Atomic(AtomicWriteFile),
}

impl Output {
    /// Opens `path`, or standard output for `None` and `-`.
    ///
    /// # Errors
    /// If `path` is one of `inputs` under any name, or cannot be created.
    pub fn create(path: Option<&Path>, inputs: &[&Path]) -> Result<Self> {
        let path = path.filter(|path| *path != "-");
        let sink = match path {
            None => Sink::Standard(io::stdout()),
            Some(path) => {
                let file = path.display().to_string();
                if is_input(path, inputs) {
                    return Err(Error::ReplacesInput(file));
                }
                Sink::open(path).map_err(|cause| Error::Uncreatable { file, cause })?
            }
        };
        let encoder =
            if path.and_then(Path::extension).is_some_and(|end| end.eq_ignore_ascii_case("gz")) {
                Encoder::Gzip(Box::new(GzEncoder::new(sink, Compression::default())))
            } else {
                Encoder::Plain(sink)
            };
        Ok(Self {
            path: path.map(Path::to_owned),
            inputs: inputs.iter().map(|input| input.to_path_buf()).collect(),
            matrix: None,
            writer: BufWriter::with_capacity(BUFFER, encoder),
        })
    }

    /// Writes a whole file. A failure leaves any old one whole.
    ///
    /// # Errors
    /// If it cannot be written.
    pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
        let mut out = Self::create(Some(path), &[])?;
        out.write_all(bytes)?;
        out.finish()
    }

    /// Names the matrix that the output is computed from. One that is mapped is read for as long
    /// as it is used, so [`finish`](Self::finish) refuses if its file has changed by then.
    #[must_use]
    pub fn computed_from(self, matrix: &Source) -> Self {
        Self { matrix: Some(matrix.clone()), ..self }
    }

    /// Writes what is buffered and gives the file its name. Without this call, no file appears.
    ///
    /// # Errors
    /// If the disk is full, the pipe is closed, or a mapped matrix has changed.
    pub fn finish(self) -> Result<()> {
        if let Some(Err(change)) =
            self.matrix.filter(Source::is_mapped).map(|m| m.check_unchanged())
        {
            // Dropping the writer whole would print what it holds.
            drop(self.writer.into_parts());
            return Err(change);
        }
        let finish = || {
            let mut sink = match self.writer.into_inner().map_err(io::IntoInnerError::into_error)? {
                Encoder::Plain(sink) => sink,
                Encoder::Gzip(encoder) => encoder.finish()?,
            };
            sink.flush()?;
            if let Sink::Atomic(file) = sink { file.commit() } else { Ok(()) }
        };
        Ok(finish().map_err(|cause| named(self.path.as_deref(), cause))?)
    }

    /// A second output, named as this one but for the extension.
    pub(crate) fn beside(&self, extension: &str) -> Result<(PathBuf, Self)> {
        let path = self.path.clone().unwrap_or_default().with_extension(extension);
        let inputs: Vec<&Path> = self.inputs.iter().map(PathBuf::as_path).collect();
        Ok((path.clone(), Self::create(Some(&path), &inputs)?))
    }

    /// The extension that names the format: in lower case, and before any `.gz`.
    pub(crate) fn extension(&self) -> Option<String> {
        extension(self.path.as_deref()?)
    }
}

pub(crate) fn extension(path: &Path) -> Option<String> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    let (_, extension) = name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.')?;
    Some(extension.to_owned())
}

fn is_input(path: &Path, inputs: &[&Path]) -> bool {
    // Comparing opens both files, and opening a pipe would block.
    let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let input = |path: &&Path| if *path == "-" { Handle::stdin().ok() } else { handle(path) };
    let is_in_folder = |folder: &&Path| {
        let both = fs::canonicalize(path).and_then(|file| Ok((file, fs::canonicalize(folder)?)));
        folder.is_dir() && both.is_ok_and(|(file, folder)| file.starts_with(folder))
    };
    handle(path).is_some_and(|output| {
        inputs.iter().filter_map(input).any(|input| input == output)
            || inputs.iter().any(is_in_folder)
    })
}

fn named(path: Option<&Path>, cause: io::Error) -> io::Error {
    let name = path.map_or("standard output".into(), Path::to_string_lossy);
    io::Error::new(cause.kind(), format!("cannot write {name}: {cause}"))
}

impl Sink {
    fn open(path: &Path) -> io::Result<Self> {
        let Ok(existing) = fs::metadata(path) else {
            return AtomicWriteFile::open(path).map(Self::Atomic);
        };
        // /dev/stdout is a link to whatever the shell opened, which may be a plain file.
        let descriptors = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"];
        if !existing.is_file() || descriptors.iter().any(|folder| path.starts_with(folder)) {
            return File::options().append(true).open(path).map(Self::Direct);
        }
        if existing.permissions().readonly() {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        // A link stays a link: the file that it leads to is replaced.
        AtomicWriteFile::open(fs::canonicalize(path)?).map(Self::Atomic)
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Standard(output) => output,
            Self::Direct(file) => file,
            Self::Atomic(file) => file,
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

impl Write for Encoder {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Plain(sink) => sink.write(bytes),
            Self::Gzip(encoder) => encoder.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Plain(sink) => sink.flush(),
            Self::Gzip(encoder) => encoder.flush(),
        }
    }
}

/// Errors keep their kind and name the file; [`Error`] converts from them.
impl Write for Output {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).map_err(|cause| named(self.path.as_deref(), cause))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|cause| named(self.path.as_deref(), cause))
    }
}

impl std::fmt::Debug for Output {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Output({:?})", self.path)
    }
}
