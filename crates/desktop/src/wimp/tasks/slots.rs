//! Tasks' memory.

use serde::{Deserialize, Serialize};
use syracuse_kernel::layout::{APPLICATION, RAM_DISC};
use syracuse_kernel::memory::{self, Area, NEXT_SLOT};
use syracuse_kernel::{Continuation, Error, Module, Os, Result, handler, modules, program, text, words};
use syracuse_riscos::{error, service};

use crate::wimp::state::event::{Recipient, action};
use crate::wimp::state::{Wimp, errors};

pub fn next_size(os: &Os) -> u32 {
    Wimp::of(os).tasks.next_slot_size.unwrap_or(NEXT_SLOT)
}

/// A task that runs in a module gives its application space back, unless the module says that it uses it.
pub fn release_if_unused(os: &mut Os) {
    let size = memory::area_size(os, Area::Application);
    if size > 0 && !memory::is_slot_in_use(os) {
        let [object, ..] = program::read_handler(os, handler::ACTIVE_OBJECT);
        modules::service_call(os, &[size.wrapping_neg(), service::MEMORY, object]);
        os.then(Releasing);
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Releasing;

impl Continuation for Releasing {
    const NAME: &str = "releasing a slot";

    fn resume(self, os: &mut Os) -> Result {
        if os.returned().r[1] != service::CLAIMED {
            memory::choose_slot(os, Some(0));
        }
        Ok(())
    }
}

fn sizes(os: &Os) -> [u32; 2] {
    [memory::area_size(os, Area::Application), next_size(os)]
}

fn announce_change(os: &mut Os, before: [u32; 2]) {
    let (after, task) = (sizes(os), Wimp::of(os).tasks.with_id(os.task_id()).map(|task| task.handle));
    if let Some(handle) = task.filter(|_| after[0] != before[0]) {
        Wimp::of_mut(os).announce(Recipient::Everyone, handle, action::SLOT_SIZE, &after);
    }
}

fn set_next_size(os: &mut Os, bytes: u32) {
    Wimp::of_mut(os).tasks.next_slot_size = Some(bytes.min(i32::MAX as u32).next_multiple_of(memory::page_size(os)));
}

/// Wimp_SlotSize.
pub fn slot_size(os: &mut Os) {
    let ([current, next, ..], before) = (os.frame.r, sizes(os));
    let free_before = memory::free_memory(os);
    if current.cast_signed() >= 0 {
        memory::choose_slot(os, Some(current));
    }
    if next.cast_signed() >= 0 && !os.rom.is_first_release() {
        set_next_size(os, next);
    }
    announce_change(os, before);
    let [current, next] = sizes(os);
    os.set_regs(&[current, next, if os.rom.is_first_release() { memory::free_memory(os) } else { free_before }]);
}

/// A number of bytes, or of kilobytes or megabytes with K or M after it.
fn parse_size(word: &str) -> Result<u32> {
    let scale = match word.chars().last() {
        Some('k' | 'K') => 1 << 10,
        Some('m' | 'M') => 1 << 20,
        _ => 1,
    };
    Ok(text::parse_number(word.trim_end_matches(['k', 'K', 'm', 'M']), 10)?.saturating_mul(scale))
}

/// `*WimpSlot`.
pub fn wimp_slot(os: &mut Os, tail: &str) -> Result {
    let (mut wanted, mut named, before) = ([None; 3], None, sizes(os));
    for word in words(tail) {
        if let Some(index) = ["-min", "-max", "-next"].iter().position(|keyword| keyword.eq_ignore_ascii_case(word)) {
            named = Some(index);
            continue;
        }
        let index = named.take().or(wanted.iter().position(Option::is_none)).ok_or_else(Error::bad_parameters)?;
        wanted[index] = Some(parse_size(word)?);
    }
    let [least, most, next] = wanted;
    if let Some(next) = next.filter(|_| !os.rom.is_first_release()) {
        set_next_size(os, next);
    }
    let fits = least.or(most).is_none() || memory::limit_slot(os, least.unwrap_or(0), most.unwrap_or(u32::MAX));
    announce_change(os, before);
    let message = format!("Application needs at least {}K to start up", least.unwrap_or(0).div_ceil(1024));
    if fits { Ok(()) } else { Err(Error::new(error::CANNOT_MOVE_MEMORY, message)) }
}

/// Wimp_ClaimFreeMemory lends the free pages as more application space.
pub fn claim_free_memory(os: &mut Os) -> Result {
    let [is_claim, wanted, ..] = os.frame.r;
    let (id, free, start) = (os.task_id(), memory::free_memory(os), memory::application_end(os));
    let limits = [handler::MEMORY_LIMIT, handler::APPLICATION_SPACE].map(|it| (it, program::read_handler(os, it)));
    let claim = &mut Wimp::of_mut(os).tasks.claim;
    if is_claim == 0 {
        let lent = claim.take_if(|&mut (holder, _)| holder == id).map_or(0, |(_, bytes)| bytes);
        memory::shrink_area(os, Area::Application, lent)?;
    } else if claim.is_some() {
        os.frame.r[1..3].copy_from_slice(&[0, 0]);
    } else if wanted > free {
        os.frame.r[1..3].copy_from_slice(&[free, 0]);
    } else {
        Wimp::of_mut(os).tasks.claim = Some((id, memory::grow_area(os, Area::Application, free)?));
        os.frame.r[1..3].copy_from_slice(&[free, start]);
    }
    limits.into_iter().for_each(|(number, limit)| program::set_handler(os, number, limit));
    Ok(())
}

/// Wimp_TransferBlock.
pub fn transfer_block(os: &mut Os) -> Result {
    let [source, from, destination, to, length, ..] = os.frame.r;
    let checked = |handle: u32, address: u32| {
        let id = Wimp::of(os).memory_of(handle).ok_or_else(errors::bad_task)?;
        let end = APPLICATION + memory::slot_size_of(os, id);
        let is_in_reach = address >= RAM_DISC || address >= APPLICATION && address.saturating_add(length) <= end;
        if length.cast_signed() >= 0 && is_in_reach { Ok(id) } else { Err(errors::bad_transfer()) }
    };
    let (source, destination) = (checked(source, from)?, checked(destination, to)?);
    let bytes = memory::with_slot_of(os, source, |os| os.read_bytes(from, length))?;
    os.charge(length);
    memory::with_slot_of(os, destination, |os| os.write_bytes(to, &bytes))
}
