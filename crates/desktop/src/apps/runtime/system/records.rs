//! Which apps are running, and the blocks that each has, so that one that is killed leaves nothing behind.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use syracuse_kernel::program::TaskEnded;
use syracuse_kernel::{Calls, Module, Os, Result, TaskId, memory};

use super::damaged_state;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Apps {
    running: Vec<Record>,
    /// Those that have answered this round of Service_StartWimp. One that fails to start must not answer again.
    offered: BTreeSet<String>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Record {
    name: String,
    task: TaskId,
    /// The Wimp's, or zero until there is one.
    handle: u32,
    blocks: Vec<u32>,
    /// The poll word by which a service gets its attention, if it has one.
    bell: Option<u32>,
}

impl Module for Apps {
    const TITLE: &str = "desktop tasks";

    fn register(calls: &mut Calls) {
        calls.hook(|os, &TaskEnded(task): &TaskEnded| Self::remove(os, task));
    }
}

impl Apps {
    pub fn is_running(&self, name: &str) -> bool {
        self.task_of(name).is_some()
    }

    /// The kernel's task of the first app with this name.
    pub fn task_of(&self, name: &str) -> Option<TaskId> {
        self.running.iter().find(|record| record.name == name).map(|record| record.task)
    }

    /// The Wimp's handle for the same.
    pub fn handle_of(&self, name: &str) -> Option<u32> {
        self.task_of(name).map(|task| self.handle_in(task)).filter(|&handle| handle != 0)
    }

    /// Sets an app's [`Bell`](crate::apps::runtime::kit::Bell) ringing, if it is running.
    pub fn ring(os: &mut Os, name: &str) {
        let record = Self::of(os).running.iter().find(|record| record.name == name);
        if let Some(bell) = record.and_then(|record| record.bell) {
            os.set_system_word(bell, 1);
        }
    }

    pub(crate) fn note_bell(os: &mut Os, bell: u32) -> Result {
        Self::present(os)?.bell = Some(bell);
        Ok(())
    }

    pub(crate) fn is_in(&self, task: TaskId) -> bool {
        self.running.iter().any(|record| record.task == task)
    }

    pub(super) fn handle_in(&self, task: TaskId) -> u32 {
        self.running.iter().find(|record| record.task == task).map_or(0, |record| record.handle)
    }

    /// Says whether an app should ask to be started now.
    pub(crate) fn offer(&mut self, name: &str) -> bool {
        !self.is_running(name) && self.offered.insert(name.into())
    }

    pub(crate) fn is_offered(&self, name: &str) -> bool {
        self.offered.contains(name) && !self.is_running(name)
    }

    pub(crate) fn withdraw_offer(&mut self, name: &str) {
        self.offered.remove(name);
    }

    pub(crate) fn add(os: &mut Os, name: &str) {
        let record = Record { name: name.into(), task: os.task_id(), handle: 0, blocks: Vec::new(), bell: None };
        Self::of_mut(os).running.push(record);
    }

    pub(crate) fn remove(os: &mut Os, task: TaskId) {
        let ended: Vec<Record> = Self::of_mut(os).running.extract_if(.., |record| record.task == task).collect();
        for block in ended.into_iter().flat_map(|record| record.blocks) {
            // If a program has wrecked the RMA, there is nothing to give back.
            memory::free_rma(os, block).ok();
        }
    }

    fn present<'a>(os: &'a mut Os) -> Result<&'a mut Record> {
        let task = os.task_id();
        Self::of_mut(os).running.iter_mut().find(|record| record.task == task).ok_or_else(damaged_state)
    }

    pub(crate) fn note_handle(os: &mut Os, handle: u32) -> Result {
        Self::present(os)?.handle = handle;
        Ok(())
    }

    pub(super) fn claim(os: &mut Os, size: u32) -> Result<u32> {
        let block = memory::claim_rma(os, size)?;
        Self::present(os)?.blocks.push(block);
        Ok(block)
    }

    pub(super) fn free(os: &mut Os, block: u32) -> Result {
        let blocks = &mut Self::present(os)?.blocks;
        let Some(index) = blocks.iter().position(|&own| own == block) else { return Ok(()) };
        blocks.swap_remove(index);
        memory::free_rma(os, block)
    }
}
