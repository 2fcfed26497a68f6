//! The SWIs that tell of the tasks.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Error, Module, Os, Result, memory};
use syracuse_riscos::swi;

use super::TaskManager;

const TASK_NOT_KNOWN: u32 = 3;
const SWI_OUT_OF_RANGE: u32 = 0x110;
/// The part of a handle that says which task it is.
const SHORT_HANDLE: u32 = 0xFFFF;

const ENTRY_SIZE: u32 = 16;
const NO_MORE: u32 = u32::MAX;
// An entry's flags.
const IS_MODULE: u32 = 1;
const IS_RESIZABLE: u32 = 2;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Task {
    pub handle: u32,
    pub name: String,
    /// A task with none counts as a module's.
    pub slot: u32,
    pub is_resizable: bool,
}

pub fn register(calls: &mut Calls) {
    calls.swi(swi::TaskManager_TaskNameFromHandle, name_from_handle);
    calls.swi(swi::TaskManager_EnumerateTasks, enumerate);
    calls.rest_of_chunk(swi::TaskManager_Shutdown, |_| {
        Err(Error::swi_out_of_range(SWI_OUT_OF_RANGE, TaskManager::TITLE))
    });
}

/// The applications, and then the modules.
pub fn tasks(os: &Os) -> Vec<Task> {
    let resizable = &TaskManager::of(os).resizable;
    let described = crate::wimp::task_list(os).into_iter().map(|task| Task {
        is_resizable: resizable.get(&task.handle) == Some(&true),
        handle: task.handle,
        name: task.name,
        slot: task.slot,
    });
    let mut tasks: Vec<Task> = described.collect();
    tasks.sort_by_key(|task| task.slot == 0);
    tasks
}

pub fn task_with_handle(os: &Os, handle: u32) -> Option<Task> {
    tasks(os).into_iter().find(|task| task.handle & SHORT_HANDLE == handle & SHORT_HANDLE)
}

/// Forgets the tasks that have ended.
pub fn tidy(os: &mut Os) {
    let tasks = tasks(os);
    let has_ended = |handle: &u32| tasks.iter().all(|task| task.handle != *handle);
    let manager = TaskManager::of_mut(os);
    manager.resizable.retain(|handle, _| !has_ended(handle));
    let unwanted: Vec<(u32, u32)> = manager.names.extract_if(.., |handle, _| has_ended(handle)).collect();
    for (_, name) in unwanted {
        // If a program has wrecked the RMA, there is nothing to give back.
        memory::free_rma(os, name).ok();
    }
}

/// Where a task's name is, for as long as the task lasts.
fn name_address(os: &mut Os, task: &Task) -> Result<u32> {
    if let Some(&address) = TaskManager::of(os).names.get(&task.handle) {
        return Ok(address);
    }
    tidy(os);
    let size = task.name.chars().count() as u32 + 1;
    let address = memory::claim_rma(os, size)?;
    os.write_string(address, size, &task.name)?;
    TaskManager::of_mut(os).names.insert(task.handle, address);
    Ok(address)
}

fn name_from_handle(os: &mut Os) -> Result {
    let task = task_with_handle(os, os.reg(0)).ok_or_else(|| Error::new(TASK_NOT_KNOWN, "Task not known"))?;
    os.frame.r[0] = name_address(os, &task)?;
    Ok(())
}

/// R0 is zero at first, and then one more than the number of tasks that have been given.
fn enumerate(os: &mut Os) -> Result {
    let [position, mut buffer, mut room, ..] = os.frame.r;
    let (tasks, mut given) = (tasks(os), position.saturating_sub(1) as usize);
    for task in tasks.iter().skip(given).take((room as i32).max(0) as usize / ENTRY_SIZE as usize) {
        let flags = if task.slot == 0 { IS_MODULE } else { 0 } | if task.is_resizable { IS_RESIZABLE } else { 0 };
        let name = name_address(os, task)?;
        os.write_words(buffer, &[task.handle, name, task.slot, flags])?;
        buffer += ENTRY_SIZE;
        room -= ENTRY_SIZE;
        given += 1;
    }
    os.set_regs(&[if given < tasks.len() { given as u32 + 1 } else { NO_MORE }, buffer, room]);
    Ok(())
}
