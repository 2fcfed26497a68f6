//! Physical pages, and MEMC's table of where each appears.

use serde::{Deserialize, Serialize};

use super::calls::Memory;
use crate::layout::{CAM, NOWHERE, PHYSICAL_RAM};
use crate::{Module, Os, TaskId};

/// Page protection levels, as user mode sees them.
pub const WRITABLE: u8 = 0;
pub const NO_ACCESS: u8 = 3;
const PAGES_IN_A_MEMC: u32 = 128;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Page {
    pub address: u32,
    pub protection: u8,
    /// For a page that is mapped nowhere only because its task is not running: the task, and where it has the page.
    pub kept_for: Option<(TaskId, u32)>,
}

impl Page {
    pub fn at(address: u32) -> Self {
        Self { address, protection: WRITABLE, kept_for: None }
    }

    pub fn is_free(self) -> bool {
        self.address == NOWHERE && self.kept_for.is_none()
    }
}

pub const FREE: Page = Page { address: NOWHERE, protection: NO_ACCESS, kept_for: None };

pub fn start(os: &mut Os) {
    Memory::of_mut(os).pages = vec![FREE; page_count(os) as usize];
    for number in 0..page_count(os).max(PAGES_IN_A_MEMC) {
        map(os, number, FREE);
    }
}

/// The address whose writing tells MEMC about a page. The page number's bits are shuffled to suit the RAM chips.
fn cam_address(page_size: u32, number: u32, page: Page) -> u32 {
    let n = number % PAGES_IN_A_MEMC;
    let number_bits = match page_size {
        0x2000 => (n & 0x3F) << 1 | n >> 6,
        0x4000 => (n & 0x1F) << 2 | n >> 5,
        _ => (n & 0xF) << 3 | n >> 4 & 1 | (n >> 5 & 1) << 2 | (n >> 6) << 1,
    };
    let memc = number / PAGES_IN_A_MEMC;
    let logical = page.address & 0x7F_FFFF & !(page_size - 1) | (page.address >> 23 & 3) << 10;
    CAM | logical | u32::from(page.protection & 3) << 8 | number_bits | (memc & 1) << 7 | (memc >> 1 & 1) << 12
}

pub fn page_size(os: &Os) -> u32 {
    (os.machine.config().ram / PAGES_IN_A_MEMC).clamp(0x2000, 0x8000)
}

pub fn page_count(os: &Os) -> u32 {
    os.machine.config().ram / page_size(os)
}

/// The offset in physical RAM behind a logical address, for MEMC's DMA pointers.
pub fn physical(os: &Os, address: u32) -> Option<u32> {
    Some(page_at(os, address)? * page_size(os) + address % page_size(os))
}

pub fn page(os: &Os, number: u32) -> Page {
    Memory::of(os).pages.get(number as usize).copied().unwrap_or(FREE)
}

pub fn page_at(os: &Os, address: u32) -> Option<u32> {
    let start = address & !(page_size(os) - 1);
    (0..page_count(os)).find(|&number| page(os, number).address == start)
}

/// The pages that nobody has, highest first: the lowest are the ones that the screen may want.
pub fn free_pages(os: &Os) -> Vec<u32> {
    (0..page_count(os)).rev().filter(|&number| page(os, number).is_free()).collect()
}

pub fn map(os: &mut Os, number: u32, page: Page) {
    if let Some(entry) = Memory::of_mut(os).pages.get_mut(number as usize) {
        *entry = page;
    }
    os.machine.bus_write(cam_address(page_size(os), number, page), 0);
}

pub fn clear_page(os: &mut Os, number: u32) {
    let size = page_size(os);
    os.machine.poke_bytes(PHYSICAL_RAM + number * size, &vec![0; size as usize]);
}

/// Frees a page by giving its contents and its place to a free one.
pub fn replace_page(os: &mut Os, number: u32, spare: u32) {
    let (size, page) = (page_size(os), page(os, number));
    let mut contents = vec![0; size as usize];
    os.machine.peek_bytes(PHYSICAL_RAM + number * size, &mut contents);
    os.machine.poke_bytes(PHYSICAL_RAM + spare * size, &contents);
    map(os, number, FREE);
    map(os, spare, page);
    os.charge(size / 2);
}
