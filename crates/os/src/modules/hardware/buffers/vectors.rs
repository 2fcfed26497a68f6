//! The manager's claims on InsV, RemV and CnpV, which it makes when its first buffer is added.

use syracuse_kernel::layout::psr;
use syracuse_kernel::{Calls, Module, Os, Result, interrupts};
use syracuse_riscos::{event, swi, vector};

use super::BufferManager;
use super::ring::Buffer;

/// In a handle: R2 and R3 are the address and length of a block.
const BLOCK: u32 = 1 << 31;

// A buffer's flags.
const AWAKE: u32 = 1 << 0;
const TELLS_WHEN_EMPTY: u32 = 1 << 1;
const TELLS_WHEN_FULL: u32 = 1 << 2;
const TELLS_OF_THRESHOLD: u32 = 1 << 3;

const UPCALL_FILLING: u32 = 8;
const UPCALL_EMPTYING: u32 = 9;

type Operation = fn(&mut Os, &mut Buffer, u32) -> Result;

/// Each vector, with its entry in ROM and that entry's trap.
const CLAIMS: [(u32, &str, &str, Operation); 3] = [
    (vector::INSERT, "buffer_insert", "trap_buffer_insert", insert),
    (vector::REMOVE, "buffer_remove", "trap_buffer_remove", remove),
    (vector::COUNT_OR_PURGE, "buffer_count", "trap_buffer_count", count_or_purge),
];

pub fn register(calls: &mut Calls) {
    for (_, _, trap, operation) in CLAIMS {
        calls.trap(trap, move |os| serve(os, operation));
    }
}

pub fn claim(os: &mut Os) -> Result {
    for (vector, entry, ..) in CLAIMS {
        os.call_swi(swi::OS_Claim, &[vector, os.rom.entry(entry)?, 0]);
    }
    Ok(())
}

/// A call for anyone else's buffer is passed on, with the flags that it came with.
fn serve(os: &mut Os, operation: Operation) -> Result {
    let (handle, flags) = (os.reg(1) & !BLOCK, os.machine.cpu().psr() & psr::FLAGS);
    os.frame.link = os.frame.link & !psr::FLAGS | flags;
    let Some(mut buffer) = BufferManager::of(os).buffers.get(&handle).copied() else { return Ok(()) };
    os.frame.link = os.frame.link & !(psr::PC | psr::V) | os.rom.entry("intercept")?;
    os.charge(100);
    let room = buffer.room();
    operation(os, &mut buffer, flags)?;
    BufferManager::of_mut(os).buffers.insert(handle, buffer);
    let is_low = buffer.room() < buffer.threshold;
    if buffer.flags & TELLS_OF_THRESHOLD != 0 && is_low != (room < buffer.threshold) {
        let (reason, filling) = if is_low { (UPCALL_FILLING, 0) } else { (UPCALL_EMPTYING, u32::MAX) };
        os.try_swi(swi::OS_UpCall, &[reason, handle, filling]);
    }
    Ok(())
}

fn is_block(os: &Os) -> bool {
    os.reg(1) & BLOCK != 0
}

/// Leaves R2 and R3 describing the rest of a block, and sets the carry flag if anything is left.
fn finish(os: &mut Os, wanted: u32, moved: u32) {
    if is_block(os) {
        os.set_reg(2, os.reg(2).wrapping_add(moved));
        os.set_reg(3, wanted - moved);
    }
    os.set_carry(moved < wanted);
    os.charge(moved * 8);
}

fn insert(os: &mut Os, buffer: &mut Buffer, _: u32) -> Result {
    let [byte, handle, block, length, ..] = os.frame.r;
    let wanted = if is_block(os) { length } else { 1 };
    let moved = wanted.min(buffer.room());
    let bytes = if is_block(os) { os.read_bytes(block, moved)? } else { vec![byte as u8; moved as usize] };
    bytes.into_iter().try_for_each(|byte| os.write_byte(buffer.push(), byte))?;
    finish(os, wanted, moved);
    if buffer.flags & AWAKE == 0 && moved > 0 {
        buffer.flags |= AWAKE;
        if let Some(device) = buffer.device.filter(|device| device.wake_up != 0) {
            os.enter(device.gate(os, device.wake_up, handle & !BLOCK));
        }
    }
    if moved < wanted && buffer.flags & TELLS_WHEN_FULL != 0 {
        interrupts::event(os, &[event::BUFFER_FULL, handle, if is_block(os) { os.reg(2) } else { byte }, os.reg(3)]);
    }
    Ok(())
}

/// V set means to look without removing.
fn remove(os: &mut Os, buffer: &mut Buffer, flags: u32) -> Result {
    let [_, handle, block, length, ..] = os.frame.r;
    let wanted = if is_block(os) { length } else { 1 };
    let moved = wanted.min(buffer.count());
    let mut after = *buffer;
    let bytes = (0..moved).map(|_| os.read_byte(after.pop())).collect::<Result<Vec<u8>>>()?;
    if is_block(os) {
        os.write_bytes(block, &bytes)?;
    } else if let [byte] = bytes[..] {
        os.set_regs(&[byte.into(), handle, byte.into()]);
    }
    finish(os, wanted, moved);
    if flags & psr::V == 0 {
        *buffer = after;
        if moved > 0 && buffer.count() == 0 && buffer.flags & TELLS_WHEN_EMPTY != 0 {
            interrupts::event(os, &[event::BUFFER_EMPTY, handle & !BLOCK]);
        }
    }
    Ok(())
}

/// V set means to purge, and C set to count the room in place of the bytes.
fn count_or_purge(os: &mut Os, buffer: &mut Buffer, flags: u32) -> Result {
    if flags & psr::V != 0 {
        buffer.purge();
    } else {
        let count = if flags & psr::C != 0 { buffer.room() } else { buffer.count() };
        os.frame.r[1..3].copy_from_slice(&[count & 0xFF, count >> 8]);
    }
    Ok(())
}
