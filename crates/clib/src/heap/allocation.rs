//! The entries, and the growth of the heap.

use syracuse_kernel::layout::{RMA, psr};
use syracuse_kernel::memory::{self, Area, Heap};
use syracuse_kernel::{Calls, Error, Result};

use super::blocks::{self, Block, HEADER};
use crate::client::{Client, LONGEST, routines, statics};

const CYCLES: u32 = 500;
/// `_kernel_alloc` hands out this many words at least, if it can.
const KERNEL_BLOCK_WORDS: u32 = 2048;
/// What a new region needs besides the block that it is for.
const REGION_OVERHEAD: u32 = 64;

pub fn register(calls: &mut Calls) {
    routines! { calls,
        "malloc" => malloc,
        "calloc" => calloc,
        "realloc" => realloc,
        "free" => free,
        "_kernel_alloc" => kernel_alloc,
        "_kernel_register_slotextend" => register_slot_extender,
        "add_to_heap" => add_to_heap,
    }
}

pub fn not_enough_memory() -> Error {
    Error::new(0x80_0E80, "Not enough memory for C library")
}

fn uses_rma(client: &Client) -> Result<bool> {
    Ok(client.is_privileged() || client.load(statics::HEAP)? == 0)
}

/// Finds room without calling the client.
pub fn claim(client: &mut Client, bytes: u32) -> Result<Option<u32>> {
    client.os.charge(CYCLES);
    if bytes > LONGEST {
        return Ok(None);
    }
    if uses_rma(client)? {
        return Ok((bytes > 0).then(|| memory::claim_rma(client.os, bytes).ok()).flatten());
    }
    let size = blocks::size_for(bytes);
    let mut found = blocks::find(client, size)?;
    if found.is_none() && client.load(statics::SLOT_EXTENDER)? == 0 {
        extend_slot(client, size)?;
        found = blocks::find(client, size)?;
    }
    found.map(|block| blocks::take(client, block, size)).transpose()
}

/// Says whether it was a block.
pub fn release(client: &mut Client, address: u32) -> Result<bool> {
    client.os.charge(CYCLES);
    if address >= RMA {
        return Ok(memory::free_rma(client.os, address).is_ok());
    }
    Block::holding(client, address).map_or(Ok(false), |block| blocks::release(client, block).map(|()| true))
}

/// Enlarges application space, if the heap may and the pool has enough.
fn extend_slot(client: &mut Client, size: u32) -> Result {
    let (start, heap_end) = (memory::application_end(client.os), client.load(statics::HEAP_END)?);
    // A program that another has run has a lower limit, and the other lies above that.
    let is_whole_space = client.load(statics::MEMORY_IS_SHARED)? == 0;
    let spare = if start == heap_end { heap_end.saturating_sub(blocks::used_end(client)?) } else { 0 };
    let wanted = size.saturating_sub(spare) + REGION_OVERHEAD;
    if client.load(statics::MAY_EXTEND_SLOT)? == 0 || !is_whole_space || wanted > memory::free_memory(client.os) {
        return Ok(());
    }
    let slot = memory::area_size(client.os, Area::Application);
    if client.load(statics::FIRST_SLOT)? == 0 {
        client.store(statics::FIRST_SLOT, slot)?;
    }
    memory::choose_slot(client.os, Some(slot + wanted));
    client.os.charge(4000);
    blocks::add_region(client, start, memory::application_end(client.os))
}

/// Ends the heap, and gives back what it has added to application space.
pub fn dismantle(client: &mut Client) -> Result {
    client.store(statics::HEAP, 0)?;
    match client.take(statics::FIRST_SLOT)? {
        0 => {}
        slot => memory::choose_slot(client.os, Some(slot)),
    }
    Ok(())
}

/// Whether only the client's own routine can make room for this.
pub fn must_ask_client(client: &mut Client, bytes: u32) -> Result<bool> {
    if bytes > LONGEST || uses_rma(client)? || client.load(statics::SLOT_EXTENDER)? == 0 {
        return Ok(false);
    }
    Ok(blocks::find(client, blocks::size_for(bytes))?.is_none())
}

/// If the client must be asked for room, does so and says so: `entry` is then called again, and must end now.
pub fn ask_client_first(client: &mut Client, bytes: u32, entry: &str) -> Result<bool> {
    if client.take(statics::HAS_ASKED)? != 0 || !must_ask_client(client, bytes)? {
        return Ok(false);
    }
    client.store(statics::BYTES_WANTED, blocks::size_for(bytes) + REGION_OVERHEAD)?;
    client.set_ip(client.label(entry)?);
    client.branch_to("ask_for_memory").map(|()| true)
}

/// The client has found R0 bytes at R1.
fn add_to_heap(client: &mut Client) -> Result {
    let [size, start] = client.args();
    client.store(statics::HAS_ASKED, 1)?;
    if (1..=LONGEST).contains(&size) { blocks::add_region(client, start, (start & psr::PC) + size) } else { Ok(()) }
}

fn register_slot_extender(client: &mut Client) -> Result {
    let old = client.load(statics::SLOT_EXTENDER)?;
    client.store(statics::SLOT_EXTENDER, client.reg(0))?;
    client.answer(old)
}

fn malloc(client: &mut Client) -> Result {
    let [bytes] = client.args();
    if ask_client_first(client, bytes, "malloc")? {
        return Ok(());
    }
    let address = claim(client, bytes)?;
    client.answer(address.unwrap_or(0))
}

fn calloc(client: &mut Client) -> Result {
    let [count, size] = client.args();
    let bytes = count.saturating_mul(size);
    if ask_client_first(client, bytes, "calloc")? {
        return Ok(());
    }
    let Some(address) = claim(client, bytes)? else { return client.answer(0) };
    client.os.write_bytes(address, &vec![0; bytes as usize])?;
    client.os.charge(bytes / 2);
    client.answer(address)
}

fn free(client: &mut Client) -> Result {
    let [address] = client.args();
    if address == 0 || release(client, address)? { Ok(()) } else { client.branch_to("heap_failure") }
}

fn realloc(client: &mut Client) -> Result {
    let [old, bytes] = client.args();
    if old != 0 && bytes == 0 {
        return if release(client, old)? { client.answer(0) } else { client.branch_to("heap_failure") };
    }
    let mut old_bytes = 0;
    if old >= RMA {
        old_bytes = Heap(RMA).block_size(client.os, old)?.saturating_sub(4);
    } else if old != 0 {
        let Some(block) = Block::holding(client, old) else { return client.branch_to("heap_failure") };
        if blocks::resize(client, block, blocks::size_for(bytes))? {
            client.os.charge(CYCLES);
            return client.store(statics::HAS_ASKED, 0);
        }
        old_bytes = block.size - HEADER;
    }
    if ask_client_first(client, bytes, "realloc")? {
        return Ok(());
    }
    let Some(new) = claim(client, bytes)? else { return client.answer(0) };
    if old != 0 {
        client.copy(new, old, old_bytes.min(bytes))?;
        release(client, old)?;
    }
    client.answer(new)
}

fn kernel_alloc(client: &mut Client) -> Result {
    let [words, result] = client.args();
    if ask_client_first(client, words.saturating_mul(4), "_kernel_alloc")? {
        return Ok(());
    }
    for words in [words.max(KERNEL_BLOCK_WORDS), words] {
        if let Some(address) = claim(client, words.saturating_mul(4))? {
            client.os.write_word(result, address)?;
            return client.answer(words);
        }
    }
    client.os.write_word(result, 0)?;
    client.answer(0)
}
