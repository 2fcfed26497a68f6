//! The stack, which is a list of chunks that grows on demand.
//!
//! A function that finds the stack short keeps its frame where it is, and goes on in the next chunk. Its return address
//! is swapped for `leave_chunk`, which comes back to the one before.

use syracuse_kernel::layout::psr;
use syracuse_kernel::{Calls, Error, Result};

use crate::client::{Client, LONGEST, chunk, routines, statics};
use crate::heap;

pub const STACK_OVERFLOW: u32 = 0x8000_0021;
const USUAL_CHUNK: u32 = 4096;
/// Room for a function's own calls, beyond its frame.
const SLACK: u32 = 512;
/// More than there is memory for.
const MOST_CHUNKS: usize = 8192;
/// Below a frame pointer.
pub const SAVED_LINK: u32 = 4;

pub fn register(calls: &mut Calls) {
    routines! { calls,
        "extend_stack" => |client| extend(client, false),
        "move_frame" => |client| extend(client, true),
        "chunk_allocated" => chunk_allocated,
        "leave_chunk" => leave_chunk,
        "chunk_freed" => chunk_freed,
        "_kernel_register_allocs" => register_allocators,
    }
}

pub fn overflow() -> Error {
    Error::new(STACK_OVERFLOW, "Not enough memory, stack overflow")
}

fn register_allocators(client: &mut Client) -> Result {
    client.store(statics::ALLOCATOR, client.reg(0))?;
    client.store(statics::DEALLOCATOR, client.reg(1))
}

/// Writes the header of a chunk that is on no list.
pub fn make_chunk(client: &mut Client, start: u32, size: u32, deallocator: u32) -> Result {
    let [statics, offset] = client.os.read_words(client.chunk() + chunk::OFFSETS)?;
    client.os.write_words(start, &[chunk::MARK, 0, 0, size, deallocator, statics, offset])
}

/// Every chunk there is.
pub fn chunks(client: &Client) -> Result<Vec<u32>> {
    let mut chunks = Vec::new();
    for mut next in [client.load(statics::SPARE_CHUNK)?, client.load(statics::ROOT_CHUNK)?] {
        while chunks.len() < MOST_CHUNKS && next != 0 && client.os.read_word(next) == Ok(chunk::MARK) {
            chunks.push(next);
            next = client.field(next, chunk::NEXT)?;
        }
    }
    Ok(chunks)
}

pub fn holds(client: &Client, chunk: u32, sp: u32) -> bool {
    client.field(chunk, chunk::SIZE).is_ok_and(|size| sp > chunk && sp - chunk <= size)
}

/// For a function that moves its frame: the bytes from `sp` to the end of its arguments, of which `ip` is the count.
fn frame_size(client: &Client) -> u32 {
    client.fp().wrapping_sub(client.sp()).saturating_add(client.ip().saturating_add(1).saturating_mul(4))
}

/// The size of the chunk that the caller needs.
fn size_needed(client: &Client, moves_frame: bool) -> u32 {
    let frame = if moves_frame { frame_size(client) } else { client.sp().wrapping_sub(client.ip()) };
    (frame.min(LONGEST).next_multiple_of(4) + chunk::LIMIT + SLACK).max(USUAL_CHUNK)
}

fn extend(client: &mut Client, moves_frame: bool) -> Result {
    let is_exhausted = (client.chunk()..client.chunk() + 2 * chunk::HEADER_SIZE).contains(&client.sp());
    if client.is_privileged() || is_exhausted {
        return Err(overflow());
    }
    let (size, next) = (size_needed(client, moves_frame), client.field(client.chunk(), chunk::NEXT)?);
    if next != 0 && client.field(next, chunk::SIZE)? >= size {
        return enter_chunk(client, next, moves_frame);
    }
    let allocator = client.load(statics::ALLOCATOR)?;
    if allocator == 0 && !heap::must_ask_client(client, size)? {
        let block = heap::claim(client, size)?;
        return add_chunk(client, block.unwrap_or(0), moves_frame);
    }

    let [r0, r1, r2, r3] = client.args();
    let (ip, link) = (client.ip(), client.reg(14));
    let (old_chunk, old_sp) = move_to_spare_chunk(client)?;
    client.push(&[r0, r1, r2, r3, ip, link, old_chunk, old_sp, moves_frame.into()])?;
    client.set_reg(0, size);
    client.set_ip(if allocator == 0 { client.label("malloc")? } else { allocator });
    client.branch_to("allocate_chunk")
}

/// For calling the client's allocator. Gives the chunk and the stack pointer to come back to.
fn move_to_spare_chunk(client: &mut Client) -> Result<(u32, u32)> {
    let (old, spare) = ((client.chunk(), client.sp()), client.load(statics::SPARE_CHUNK)?);
    if client.chunk() == spare {
        return Err(overflow());
    }
    client.empty_stack(spare).map(|()| old)
}

fn chunk_allocated(client: &mut Client) -> Result {
    let block = client.reg(0);
    let [r0, r1, r2, r3, ip, link, old_chunk, old_sp, moves_frame] = client.pop()?;
    client.os.set_regs(&[r0, r1, r2, r3]);
    client.set_ip(ip);
    client.set_reg(14, link);
    client.set_chunk(old_chunk);
    client.set_sp(old_sp);
    add_chunk(client, block, moves_frame != 0)
}

fn link(client: &mut Client, first: u32, second: u32) -> Result {
    client.set_field(first, chunk::NEXT, second)?;
    if second == 0 { Ok(()) } else { client.set_field(second, chunk::PREVIOUS, first) }
}

/// Puts a new chunk next on the list, and enters it.
fn add_chunk(client: &mut Client, block: u32, moves_frame: bool) -> Result {
    if block == 0 {
        return Err(overflow());
    }
    let present = client.chunk();
    make_chunk(client, block, size_needed(client, moves_frame), client.load(statics::DEALLOCATOR)?)?;
    link(client, block, client.field(present, chunk::NEXT)?)?;
    link(client, present, block)?;
    enter_chunk(client, block, moves_frame)
}

fn enter_chunk(client: &mut Client, next: u32, moves_frame: bool) -> Result {
    let saved_link = client.fp().wrapping_sub(SAVED_LINK);
    let return_address = client.os.read_word(saved_link)?;
    client.set_field(next, chunk::RETURN_ADDRESS, return_address)?;
    client.os.write_word(saved_link, return_address & !psr::PC | client.label("leave_chunk")?)?;
    let (old_sp, size) = (client.sp(), frame_size(client));
    client.empty_stack(next)?;
    if moves_frame {
        let new_sp = client.sp().wrapping_sub(size);
        client.copy(new_sp, old_sp, size)?;
        client.set_fp(client.fp().wrapping_sub(old_sp).wrapping_add(new_sp));
        client.set_sp(new_sp);
    }
    client.os.charge(150);
    Ok(())
}

/// The chunk that is left is kept for the next time, and any after it is freed.
fn leave_chunk(client: &mut Client) -> Result {
    let left = client.chunk();
    client.set_reg(14, client.field(left, chunk::RETURN_ADDRESS)?);
    client.set_chunk(client.field(left, chunk::PREVIOUS)?);
    client.os.charge(100);
    let surplus = client.field(left, chunk::NEXT)?;
    if surplus == 0 {
        return Ok(());
    }
    link(client, left, client.field(surplus, chunk::NEXT)?)?;
    let deallocator = client.field(surplus, chunk::DEALLOCATOR)?;
    if deallocator == 0 {
        return heap::release(client, surplus).map(drop);
    }
    let [r0, r1, r2, r3] = client.args();
    let (link, old_chunk, old_sp) = (client.reg(14), client.chunk(), client.sp());
    client.empty_stack(left)?;
    client.push(&[r0, r1, r2, r3, link, old_chunk, old_sp])?;
    client.set_reg(0, surplus);
    client.set_ip(deallocator);
    client.branch_to("free_chunk")
}

fn chunk_freed(client: &mut Client) -> Result {
    let [r0, r1, r2, r3, link, old_chunk, old_sp] = client.pop()?;
    client.os.set_regs(&[r0, r1, r2, r3]);
    client.set_reg(14, link);
    client.set_chunk(old_chunk);
    client.set_sp(old_sp);
    Ok(())
}
