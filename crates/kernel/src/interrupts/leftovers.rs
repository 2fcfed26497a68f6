//! Routines in application space that a task has left for the system to call.
//!
//! Once the task has gone, another's memory is at those addresses. RISC OS calls them all the same, and so one crash
//! brings the rest down. Here they go with their task.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Interrupts, Later, Vectors};
use crate::layout::{APPLICATION, RAM_DISC};
use crate::{Module, Os, TaskId};

/// More than all the vectors, devices and timers can hold at once.
const MOST_NOTED: usize = 4096;

/// The task that last handed in each address.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Owners(BTreeMap<u32, TaskId>);

fn is_in_application(address: u32) -> bool {
    (APPLICATION..RAM_DISC).contains(&address)
}

pub fn note_routine(os: &mut Os, address: u32) {
    let task = os.task_id();
    let Owners(owners) = &mut Vectors::of_mut(os).owners;
    if is_in_application(address) && owners.len() < MOST_NOTED {
        owners.insert(address, task);
    }
}

/// Takes the present task's routines off the vectors, the devices and the timers.
pub fn forget_routines(os: &mut Os) {
    let task = os.task_id();
    let Owners(owners) = &mut Vectors::of_mut(os).owners;
    let own: BTreeMap<u32, TaskId> = owners.extract_if(.., |_, owner| *owner == task).collect();
    let is_kept = |address: u32| !own.contains_key(&address);
    Vectors::of_mut(os).keep_only(is_kept);
    Interrupts::of_mut(os).keep_only(is_kept);
    Later::of_mut(os).keep_only(is_kept);
    if is_in_application(os.system_word(os.rom.irq1_vector)) {
        os.set_system_word(os.rom.irq1_vector, os.rom.irq_dispatch);
    }
}
