//! A disc in memory.

use std::sync::Arc;

use crate::volume::{Storage, VolumeError, span};

const PAGE_SIZE: usize = 0x4000;

#[derive(Clone)]
enum Page {
    Filled(u8),
    Data(Arc<[u8; PAGE_SIZE]>),
}

/// A disc in memory, of which blank stretches take no room. Clones share their pages.
#[derive(Clone)]
pub struct SparseImage {
    size: u64,
    /// Those past the last are zeros.
    pages: Vec<Page>,
}

impl SparseImage {
    pub fn new(size: u64) -> SparseImage {
        SparseImage { size, pages: Vec::new() }
    }

    pub(super) fn shorten_to(&mut self, size: u64) {
        self.size = self.size.min(size);
        self.pages.truncate(size.div_ceil(PAGE_SIZE as u64) as usize);
    }

    /// Each page that a transfer touches, with the part of the page and the part of the transfer.
    fn pieces(&self, offset: u64, length: usize) -> Result<impl Iterator<Item = Piece> + use<>, VolumeError> {
        let Range { start, end } = span(offset, length, self.size)?;
        Ok((start / PAGE_SIZE..end.div_ceil(PAGE_SIZE)).map(move |page| {
            let base = page * PAGE_SIZE;
            let (from, to) = (start.max(base), end.min(base + PAGE_SIZE));
            (page, from - base..to - base, from - start..to - start)
        }))
    }
}

type Range = std::ops::Range<usize>;
type Piece = (usize, Range, Range);

impl Storage for SparseImage {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> Result<(), VolumeError> {
        for (page, in_page, in_buffer) in self.pieces(offset, buffer.len())? {
            match self.pages.get(page).unwrap_or(&Page::Filled(0)) {
                Page::Filled(byte) => buffer[in_buffer].fill(*byte),
                Page::Data(data) => buffer[in_buffer].copy_from_slice(&data[in_page]),
            }
        }
        Ok(())
    }

    fn write_at(&mut self, offset: u64, data: &[u8]) -> Result<(), VolumeError> {
        for (index, in_page, in_data) in self.pieces(offset, data.len())?.filter(|piece| !piece.1.is_empty()) {
            if self.pages.len() <= index {
                self.pages.resize(index + 1, Page::Filled(0));
            }
            let (page, data) = (&mut self.pages[index], &data[in_data]);
            let is_uniform = data[1..] == data[..data.len() - 1];
            match page {
                Page::Filled(byte) if is_uniform && (*byte == data[0] || data.len() == PAGE_SIZE) => *byte = data[0],
                Page::Filled(byte) => {
                    let mut bytes = [*byte; PAGE_SIZE];
                    bytes[in_page].copy_from_slice(data);
                    *page = Page::Data(Arc::new(bytes));
                }
                Page::Data(bytes) => Arc::make_mut(bytes)[in_page].copy_from_slice(data),
            }
        }
        Ok(())
    }
}

impl std::fmt::Debug for SparseImage {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "SparseImage({} bytes)", self.size)
    }
}
