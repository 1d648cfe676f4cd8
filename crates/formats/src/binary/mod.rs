//! Formats that are not text.

pub(crate) mod npy;
#[cfg(feature = "parquet")]
pub(crate) mod parquet;
#[cfg(feature = "xlsx")]
pub(crate) mod xlsx;
#[cfg(feature = "parquet")]
mod zstd;

use std::io::{self, Read};

use crate::error::Result;

/// Text that a function makes piece by piece. It appends nothing at the end.
pub(crate) struct Rendered<F> {
    render: F,
    piece: io::Cursor<String>,
}

impl<F: FnMut(&mut String) -> Result<()>> Rendered<F> {
    pub(crate) fn new(render: F) -> Self {
        Self { render, piece: io::Cursor::default() }
    }
}

impl<F: FnMut(&mut String) -> Result<()>> Read for Rendered<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.piece.position() == self.piece.get_ref().len() as u64 {
            self.piece.set_position(0);
            self.piece.get_mut().clear();
            (self.render)(self.piece.get_mut()).map_err(io::Error::other)?;
        }
        self.piece.read(buffer)
    }
}
