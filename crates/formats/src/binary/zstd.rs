//! Zstandard for Parquet's pages. The `parquet` crate's own support would compile C.

use std::io::Read;

use bytes::Bytes;
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::errors::{ParquetError, Result};
use ruzstd::decoding::StreamingDecoder;

/// Pages are about a megabyte; this only stops one that expands without end.
const MAX_PAGE: u64 = 1 << 30;

/// Unpacks the pages of a reader that was told that they are not compressed.
pub(super) struct ZstdPages<P>(pub(super) P);

/// Unpacks all but the first `plain` bytes.
fn unpack(buffer: &mut Bytes, plain: usize) -> Result<()> {
    let short = || ParquetError::EOF("a page is cut short".to_owned());
    let (levels, packed) = buffer.split_at_checked(plain).ok_or_else(short)?;
    let mut unpacked = levels.to_vec();
    if !packed.is_empty() {
        let decoder =
            StreamingDecoder::new(packed).map_err(|cause| ParquetError::External(cause.into()))?;
        if decoder.take(MAX_PAGE).read_to_end(&mut unpacked)? as u64 == MAX_PAGE {
            return Err(ParquetError::General("a page is larger than 1 GiB".to_owned()));
        }
    }
    *buffer = unpacked.into();
    Ok(())
}

impl<P: PageReader> PageReader for ZstdPages<P> {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        let mut page = self.0.get_next_page()?;
        match &mut page {
            Some(Page::DataPage { buf, .. } | Page::DictionaryPage { buf, .. }) => unpack(buf, 0)?,
            Some(Page::DataPageV2 {
                buf,
                is_compressed: true,
                def_levels_byte_len,
                rep_levels_byte_len,
                ..
            }) => {
                unpack(buf, *def_levels_byte_len as usize + *rep_levels_byte_len as usize)?;
            }
            Some(Page::DataPageV2 { .. }) | None => {}
        }
        Ok(page)
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        self.0.peek_next_page()
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.0.skip_next_page()
    }
}

impl<P: PageReader> Iterator for ZstdPages<P> {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Result<Page>> {
        self.get_next_page().transpose()
    }
}
