//! The buffer manager: buffers that programs make, beside the kernel's own, which are reached by the same vectors.

mod ring;
mod vectors;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Continuation, Error, Gate, Module, Os, Registers, Result, interrupts, memory};
use syracuse_riscos::{error, swi, vector};

use self::ring::{Buffer, Device};

const ANY_HANDLE: u32 = u32::MAX;
const ONLY_READ: u32 = u32::MAX;
const FIRST_GIVEN_HANDLE: u32 = 256;
const MOST_BUFFERS: usize = 256;
/// The serial port's two and the printer's, which the kernel holds: their handles, flags and capacities.
const DEVICE_BUFFERS: [(u32, u32, u32); 3] = [(1, 12, 255), (2, 2, 191), (3, 2, 1023)];

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct BufferManager {
    /// By handle.
    buffers: BTreeMap<u32, Buffer>,
}

impl Module for BufferManager {
    const TITLE: &str = "BufferManager";
    const VERSION: Option<&str> = Some("0.22");

    fn register(calls: &mut Calls) {
        calls.swi(swi::Buffer_Create, create);
        calls.swi(swi::Buffer_Remove, |os| change_owner(os, Change::Remove));
        calls.swi(swi::Buffer_Register, |os| add(os, os.reg(1), os.reg(2).saturating_sub(os.reg(1)), os.reg(3)));
        calls.swi(swi::Buffer_Deregister, |os| change_owner(os, Change::Deregister));
        calls.swi(swi::Buffer_ModifyFlags, modify_flags);
        calls.swi(swi::Buffer_LinkDevice, |os| change_owner(os, Change::Link));
        calls.swi(swi::Buffer_UnlinkDevice, unlink);
        calls.swi(swi::Buffer_GetInfo, describe);
        calls.swi(swi::Buffer_Threshold, threshold);
        calls
            .rest_of_chunk(swi::Buffer_Threshold, |_| Err(Error::swi_out_of_range(error::BAD_BUFFER_SWI, Self::TITLE)));
        calls.continuation::<Change>();
        calls.continuation::<Counted>();
        vectors::register(calls);
    }

    fn is_valid(&self) -> bool {
        self.buffers.values().all(Buffer::is_valid)
    }
}

fn buffer_in_r0<'a>(os: &'a mut Os) -> Result<&'a mut Buffer> {
    let handle = os.reg(0);
    let buffer = BufferManager::of_mut(os).buffers.get_mut(&handle);
    buffer.ok_or_else(|| Error::new(error::BUFFER_NOT_KNOWN, "Buffer not known"))
}

fn create(os: &mut Os) -> Result {
    let [_, size, handle, ..] = os.frame.r;
    let start = memory::claim_rma(os, size)?;
    add(os, start, size, handle).or_else(|error| memory::free_rma(os, start).and(Err(error)))
}

fn add(os: &mut Os, start: u32, size: u32, wanted: u32) -> Result {
    let buffers = &BufferManager::of(os).buffers;
    let is_free = |handle: &u32| !buffers.contains_key(handle) && DEVICE_BUFFERS.iter().all(|it| it.0 != *handle);
    let handle = if wanted == ANY_HANDLE { (FIRST_GIVEN_HANDLE..).find(is_free) } else { Some(wanted).filter(is_free) };
    let handle = handle.ok_or_else(|| Error::new(error::BUFFER_HANDLE_IN_USE, "Buffer handle already in use"))?;
    let buffer = Buffer::new(start, size, os.reg(0));
    if !buffer.is_valid() {
        return Err(Error::new(error::BUFFER_TOO_SMALL, "Buffer too small"));
    } else if buffers.len() >= MOST_BUFFERS {
        return Err(Error::system_heap_full());
    } else if buffers.is_empty() {
        vectors::claim(os)?;
    }
    BufferManager::of_mut(os).buffers.insert(handle, buffer);
    os.set_reg(0, handle);
    Ok(())
}

fn modify_flags(os: &mut Os) -> Result {
    let [handle, invert, keep, ..] = os.frame.r;
    let buffer = buffer_in_r0(os)?;
    let before = buffer.flags;
    buffer.flags = before & keep ^ invert;
    let after = buffer.flags;
    os.set_regs(&[handle, before, after]);
    Ok(())
}

fn threshold(os: &mut Os) -> Result {
    let new = os.reg(1);
    let buffer = buffer_in_r0(os)?;
    let before = buffer.threshold;
    if new != ONLY_READ {
        buffer.threshold = new;
    }
    os.set_reg(1, before);
    Ok(())
}

fn unlink(os: &mut Os) -> Result {
    let buffer = buffer_in_r0(os)?;
    buffer.device = None;
    buffer.purge();
    Ok(())
}

fn describe(os: &mut Os) -> Result {
    if let Some(&(handle, flags, capacity)) = DEVICE_BUFFERS.iter().find(|it| it.0 == os.reg(0)) {
        interrupts::call_vector(os, vector::COUNT_OR_PURGE, &[0, handle]);
        os.then(Counted { flags, capacity });
        return Ok(());
    }
    let description = buffer_in_r0(os)?.describe();
    os.set_regs(&description);
    Ok(())
}

/// The bytes in one of the kernel's buffers have been counted. They have no address.
#[derive(Clone, Serialize, Deserialize)]
struct Counted {
    flags: u32,
    capacity: u32,
}

impl Continuation for Counted {
    const NAME: &str = "buffer counted";

    fn resume(self, os: &mut Os) -> Result {
        let count = os.returned().r[2] << 8 | os.returned().r[1];
        os.set_regs(&[self.flags, 0, 0, count, 0, self.capacity.saturating_sub(count), count]);
        Ok(())
    }
}

/// What is to become of the buffer in R0, if any device that has it agrees.
#[derive(Clone, Serialize, Deserialize)]
enum Change {
    Remove,
    Deregister,
    Link,
}

fn change_owner(os: &mut Os, change: Change) -> Result {
    match buffer_in_r0(os)?.device {
        Some(Device { owner_change: 0, .. }) => {
            return Err(Error::new(error::BUFFER_IS_OWNED, "Unable to detach current owner of this buffer"));
        }
        Some(device) => os.enter(Gate { catch: false, ..device.gate(os, device.owner_change, os.reg(0)) }),
        None => {}
    }
    os.then(change);
    Ok(())
}

impl Continuation for Change {
    const NAME: &str = "buffer's owner";

    fn resume(self, os: &mut Os) -> Result {
        let [handle, wake_up, owner_change, r8, r12, ..]: Registers = os.frame.r;
        let buffer = buffer_in_r0(os)?;
        if let Self::Link = self {
            buffer.device = Some(Device { wake_up, owner_change, r8, r12 });
            return Ok(());
        }
        let start = buffer.start;
        BufferManager::of_mut(os).buffers.remove(&handle);
        if let Self::Remove = self { memory::free_rma(os, start) } else { Ok(()) }
    }
}
