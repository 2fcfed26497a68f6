//! The heap's blocks.
//!
//! A block starts with a spare word, which a small overrun of the one before may spoil, and then its size and flags.
//! A free one ends with the next and the previous of its list, and its size again, so its contents outlast `free` a
//! little. There is a list for each power of two. Each region of the heap ends with an empty block that is in use.

use syracuse_kernel::layout::psr;
use syracuse_kernel::{Error, Result};

use crate::client::{Client, LONGEST, statics};

pub const HEADER: u32 = 8;
const SIZE_FIELD: u32 = 4;
/// Back from the end of a free block.
const NEXT: u32 = 12;
const PREVIOUS: u32 = 8;
const SIZE_AGAIN: u32 = 4;
const SMALLEST: u32 = HEADER + NEXT;
/// The end of a free block, and the empty block after it.
pub const TAIL: u32 = NEXT + HEADER;

const IN_USE: u32 = 1;
const FOLLOWS_FREE: u32 = 2;
/// The bits above a size tell a header from other data.
const MARK: u32 = 0xA800_0000;
const MARK_BITS: u32 = 0xFC00_0000;

const LISTS: u32 = 26;
/// How far to look along a list before splitting a larger block.
const SHORT_SEARCH: u32 = 8;

pub fn corrupt() -> Error {
    Error::new(0x80_0E10, "The C heap has been overwritten")
}

/// The size of the block that holds this many bytes.
pub fn size_for(bytes: u32) -> u32 {
    (bytes.min(2 * LONGEST).next_multiple_of(4) + HEADER).max(SMALLEST)
}

#[derive(Clone, Copy)]
pub struct Block {
    pub start: u32,
    pub size: u32,
    flags: u32,
}

impl Block {
    fn at(client: &Client, start: u32) -> Result<Self> {
        let word = client.field(start, SIZE_FIELD)?;
        if word & MARK_BITS != MARK || start & !psr::PC != 0 {
            return Err(corrupt());
        }
        Ok(Self { start, size: word & psr::PC, flags: word & (IN_USE | FOLLOWS_FREE) })
    }

    /// The block whose contents are at `address`, if it is one that is in use.
    pub fn holding(client: &Client, address: u32) -> Option<Self> {
        Self::at(client, address.wrapping_sub(HEADER)).ok().filter(|block| !block.is_free() && block.size >= SMALLEST)
    }

    fn end(self) -> u32 {
        self.start + self.size
    }

    fn is_free(self) -> bool {
        self.flags & IN_USE == 0
    }

    fn write(self, client: &mut Client) -> Result {
        client.set_field(self.start, SIZE_FIELD, MARK | self.size | self.flags)
    }

    fn link(self, client: &Client, which: u32) -> Result<u32> {
        client.os.read_word(self.end().wrapping_sub(which))
    }

    fn set_link(self, client: &mut Client, which: u32, value: u32) -> Result {
        client.os.write_word(self.end().wrapping_sub(which), value)
    }

    fn free_one_before(self, client: &Client) -> Result<Option<Self>> {
        if self.flags & FOLLOWS_FREE == 0 {
            return Ok(None);
        }
        let size = client.os.read_word(self.start.wrapping_sub(SIZE_AGAIN))?;
        Self::at(client, self.start.wrapping_sub(size)).map(Some)
    }
}

/// Makes a heap of some memory.
pub fn create(client: &mut Client, start: u32, end: u32) -> Result {
    client.os.write_words(start, &[0; LISTS as usize])?;
    client.store(statics::HEAP, start)?;
    client.store(statics::HEAP_END, 0)?;
    add_region(client, start + LISTS * 4, end)
}

pub fn add_region(client: &mut Client, start: u32, end: u32) -> Result {
    let (start, end) = (start.wrapping_add(3) & psr::PC, end & psr::PC);
    if end < start + SMALLEST + HEADER {
        return Ok(());
    }
    let last = Block { start: end - HEADER, size: 0, flags: IN_USE };
    let mut block = Block { start, size: 0, flags: IN_USE };
    if start == client.load(statics::HEAP_END)? {
        block = Block::at(client, start.wrapping_sub(HEADER))?;
    }
    block.size = last.start - block.start;
    last.write(client)?;
    client.store(statics::HEAP_END, end)?;
    release(client, block)
}

/// Where the free memory at the end of the heap starts.
pub fn used_end(client: &Client) -> Result<u32> {
    let end = client.load(statics::HEAP_END)?;
    let free = Block::at(client, end.wrapping_sub(HEADER))?.free_one_before(client)?;
    Ok(free.map_or(end, |block| block.start + HEADER))
}

fn list_for(size: u32) -> u32 {
    size.max(1).ilog2().min(LISTS - 1)
}

fn head_of(client: &Client, size: u32) -> Result<u32> {
    Ok(client.load(statics::HEAP)?.wrapping_add(list_for(size) * 4))
}

fn unlink(client: &mut Client, block: Block) -> Result {
    let (next, previous) = (block.link(client, NEXT)?, block.link(client, PREVIOUS)?);
    if next != 0 {
        Block::at(client, next)?.set_link(client, PREVIOUS, previous)?;
    }
    if previous == 0 {
        client.os.write_word(head_of(client, block.size)?, next)
    } else {
        Block::at(client, previous)?.set_link(client, NEXT, next)
    }
}

/// Frees a block, and joins it to its free neighbours.
pub fn release(client: &mut Client, mut block: Block) -> Result {
    // Its header must not pass for one in use, even if it ends up inside another.
    block.flags &= !IN_USE;
    block.write(client)?;
    let mut after = Block::at(client, block.end())?;
    if after.is_free() {
        unlink(client, after)?;
        block.size += after.size;
        after = Block::at(client, after.end())?;
    }
    if let Some(before) = block.free_one_before(client)? {
        unlink(client, before)?;
        block = Block { size: before.size + block.size, ..before };
    }
    block.write(client)?;
    Block { flags: after.flags | FOLLOWS_FREE, ..after }.write(client)?;

    let head = head_of(client, block.size)?;
    let first = client.os.read_word(head)?;
    if first != 0 {
        Block::at(client, first)?.set_link(client, PREVIOUS, block.start)?;
    }
    client.os.write_words(block.end().wrapping_sub(NEXT), &[first, 0, block.size])?;
    client.os.write_word(head, block.start)
}

fn search(client: &mut Client, mut next: u32, size: u32, most: u32) -> Result<Option<Block>> {
    for _ in 0..most {
        if next == 0 {
            break;
        }
        let block = Block::at(client, next)?;
        if block.size >= size {
            return Ok(Some(block));
        }
        client.os.charge(20);
        next = block.link(client, NEXT)?;
    }
    Ok(None)
}

/// A free block of at least this size.
pub fn find(client: &mut Client, size: u32) -> Result<Option<Block>> {
    let heads: [u32; LISTS as usize] = client.os.read_words(client.load(statics::HEAP)?)?;
    let list = list_for(size) as usize;
    if let Some(block) = search(client, heads[list], size, SHORT_SEARCH)? {
        return Ok(Some(block));
    }
    match heads[list + 1..].iter().find(|&&head| head != 0) {
        Some(&larger) => search(client, larger, size, 1),
        None => search(client, heads[list], size, 2 * LONGEST / size),
    }
}

/// Puts the start of a block that [`find`] gave to use, and gives the address of its contents.
pub fn take(client: &mut Client, block: Block, size: u32) -> Result<u32> {
    unlink(client, block)?;
    keep(client, block, size)?;
    Ok(block.start + HEADER)
}

/// Changes a block's size where it is, if there is room.
pub fn resize(client: &mut Client, mut block: Block, size: u32) -> Result<bool> {
    if size > block.size {
        let after = Block::at(client, block.end())?;
        if !after.is_free() || block.size + after.size < size {
            return Ok(false);
        }
        unlink(client, after)?;
        block.size += after.size;
    }
    keep(client, block, size).map(|()| true)
}

/// Marks the first `size` bytes of a block that is on no list as in use, and frees the rest.
fn keep(client: &mut Client, block: Block, size: u32) -> Result {
    let flags = block.flags | IN_USE;
    if block.size < size + SMALLEST {
        let after = Block::at(client, block.end())?;
        Block { flags: after.flags & !FOLLOWS_FREE, ..after }.write(client)?;
        return Block { flags, ..block }.write(client);
    }
    Block { size, flags, ..block }.write(client)?;
    release(client, Block { start: block.start + size, size: block.size - size, flags: IN_USE })
}
