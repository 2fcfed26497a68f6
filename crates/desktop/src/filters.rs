//! The filter manager, which lets programs see and change what goes into and comes out of any task's Wimp_Poll.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Command, Continuation, Error, Module, Os, Registers, Result, Routine, command, modules};
use syracuse_riscos::{service, swi};

const VERSION_NUMBER: u32 = 8;
const SERVICE_DYING: u32 = 0x88;
const MOST_FILTERS: usize = 256;
/// From a post-filter: neither the task nor the other filters are to have the event.
const CLAIMED: u32 = u32::MAX;
const ALL_TASKS: u32 = 0;
/// The part of a task's handle that tells it from the others that are running.
const TASK_BITS: u32 = 0xFFFF;

const COMMANDS: &[Command] =
    &[command("Filters", "", (0, 0), "Lists the filters that are called before and after Wimp_Poll.", list_filters)];

/// When a filter is called. The numbers are Wimp_RegisterFilter's.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Stage {
    BeforePoll = 0,
    AfterPoll = 1,
}

impl Stage {
    const BOTH: [Self; 2] = [Self::BeforePoll, Self::AfterPoll];

    /// Our routine for the Wimp to call.
    fn entry(self) -> &'static str {
        match self {
            Self::BeforePoll => "call_pre_filters",
            Self::AfterPoll => "call_post_filters",
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
struct Filter {
    stage: Stage,
    /// An address: the text stays with its owner.
    name: u32,
    routine: Routine,
    task: u32,
    /// A bit for each event that it does not want.
    mask: u32,
}

impl Filter {
    fn is_for(&self, task: u32) -> bool {
        self.task == ALL_TASKS || self.task & TASK_BITS == task & TASK_BITS
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct FilterManager {
    /// The oldest first. They are called and listed from the newest.
    filters: Vec<Filter>,
}

impl Module for FilterManager {
    const TITLE: &str = "FilterManager";
    const VERSION: Option<&str> = Some("0.08");

    fn register(calls: &mut Calls) {
        calls.swi(swi::Filter_RegisterPreFilter, |os| add(os, Stage::BeforePoll));
        calls.swi(swi::Filter_RegisterPostFilter, |os| add(os, Stage::AfterPoll));
        calls.swi(swi::Filter_DeRegisterPreFilter, |os| remove(os, Stage::BeforePoll));
        calls.swi(swi::Filter_DeRegisterPostFilter, |os| remove(os, Stage::AfterPoll));
        calls.rest_of_chunk(swi::Filter_DeRegisterPostFilter, |_| Err(Error::new(0, "Unknown FilterManager SWI")));
        calls.trap("trap_pre_filters", |os| call_filters(os, Stage::BeforePoll));
        calls.trap("trap_post_filters", |os| call_filters(os, Stage::AfterPoll));
        calls.service_call(service::WIMP_REGISTER_FILTERS, register_again);
        calls.commands(COMMANDS);
        calls.continuation::<CallFilters>();
        calls.continuation::<ListFilter>();
        calls.continuation::<KeepRegisters>();
    }

    fn finalise(os: &mut Os) -> Result {
        Self::of_mut(os).filters.clear();
        modules::service_call(os, &[0, SERVICE_DYING]);
        Stage::BOTH.into_iter().try_for_each(|stage| tell_wimp(os, stage))
    }

    fn reinitialise(os: &mut Os) -> Result {
        modules::service_call(os, &[VERSION_NUMBER, service::FILTER_MANAGER_INSTALLED]);
        Ok(())
    }
}

fn filters_at(os: &Os, stage: Stage) -> Vec<Filter> {
    FilterManager::of(os).filters.iter().filter(|filter| filter.stage == stage).copied().collect()
}

fn filter_in_registers(os: &Os, stage: Stage) -> Filter {
    let [name, address, r12, task, mask, ..] = os.frame.r;
    let mask = if stage == Stage::AfterPoll { mask } else { 0 };
    Filter { stage, name, routine: Routine { address, r12 }, task, mask }
}

fn add(os: &mut Os, stage: Stage) -> Result {
    if FilterManager::of(os).filters.len() >= MOST_FILTERS {
        return Err(Error::system_heap_full());
    }
    let filter = filter_in_registers(os, stage);
    tell_wimp_of(os, stage, true)?;
    FilterManager::of_mut(os).filters.push(filter);
    Ok(())
}

/// The mask need not match.
fn remove(os: &mut Os, stage: Stage) -> Result {
    let Filter { name, routine, task, .. } = filter_in_registers(os, stage);
    let filters = &mut FilterManager::of_mut(os).filters;
    let is_meant = |it: &Filter| (it.stage, it.name, it.routine) == (stage, name, routine) && it.is_for(task);
    let place = filters.iter().rposition(is_meant);
    filters.remove(place.ok_or_else(|| Error::new(0, "Unknown filter"))?);
    tell_wimp(os, stage)
}

/// The Wimp has our routine only while there are filters for it, so that other polls cost nothing.
fn tell_wimp(os: &mut Os, stage: Stage) -> Result {
    tell_wimp_of(os, stage, !filters_at(os, stage).is_empty())
}

fn tell_wimp_of(os: &mut Os, stage: Stage, has_filters: bool) -> Result {
    let routine = if has_filters { os.rom.entry(stage.entry())? } else { 0 };
    os.try_swi(swi::Wimp_RegisterFilter, &[stage as u32, routine, 0]);
    Ok(())
}

fn register_again(os: &mut Os) -> Result {
    if FilterManager::of(os).filters.is_empty() {
        return Ok(());
    }
    Stage::BOTH.into_iter().try_for_each(|stage| tell_wimp(os, stage))?;
    os.then(KeepRegisters(os.returned().r));
    Ok(())
}

/// Puts back a service call's registers, which the calls to the Wimp have replaced.
#[derive(Clone, Serialize, Deserialize)]
struct KeepRegisters(Registers);

impl Continuation for KeepRegisters {
    const NAME: &str = "filters registered";

    fn resume(self, os: &mut Os) -> Result {
        os.frame.returned.r = self.0;
        Ok(())
    }
}

/// R0 is the poll's mask or its event, R1 its block and R2 the task.
fn call_filters(os: &mut Os, stage: Stage) {
    call_next(os, filters_at(os, stage));
}

fn call_next(os: &mut Os, mut rest: Vec<Filter>) {
    let mut r = os.frame.r;
    r[2] &= TASK_BITS;
    let [event, _, task, ..] = r;
    while let Some(filter) = rest.pop() {
        let is_masked = filter.mask.unbounded_shr(event) & 1 != 0;
        // An earlier filter may have removed this one.
        if filter.is_for(task) && !is_masked && FilterManager::of(os).filters.contains(&filter) {
            os.enter(os.gate(filter.routine, r));
            return os.then(CallFilters { stage: filter.stage, rest });
        }
    }
}

/// Takes what a filter has made of R0, and goes on to the next.
#[derive(Clone, Serialize, Deserialize)]
struct CallFilters {
    stage: Stage,
    rest: Vec<Filter>,
}

impl Continuation for CallFilters {
    const NAME: &str = "filters";

    fn resume(self, os: &mut Os) -> Result {
        let answer = os.returned().r[0];
        os.set_reg(0, answer);
        if self.stage == Stage::BeforePoll || answer != CLAIMED {
            call_next(os, self.rest);
        }
        Ok(())
    }
}

fn list_filters(os: &mut Os, _: &str) -> Result {
    for (stage, when, last_column) in [(Stage::BeforePoll, "entry to", ""), (Stage::AfterPoll, "exit from", "Mask")] {
        os.print_bytes(format!("Filters called on {when} Wimp_Poll:\r\n").into());
        os.print(&format!("Filter\t \tTask\t \t{last_column}\n\n"));
        for filter in filters_at(os, stage).into_iter().rev() {
            os.print(&format!("{}\t \t", os.read_string(filter.name)?));
            if filter.task != ALL_TASKS {
                os.call_swi(swi::TaskManager_TaskNameFromHandle, &[filter.task]);
            }
            os.then(ListFilter(filter));
        }
    }
    Ok(())
}

/// Ends a filter's line, once its task's name is known.
#[derive(Clone, Serialize, Deserialize)]
struct ListFilter(Filter);

impl Continuation for ListFilter {
    const NAME: &str = "*Filters";

    fn resume(self, os: &mut Os) -> Result {
        let Filter { stage, task, mask, .. } = self.0;
        let task = if task == ALL_TASKS { "All tasks".into() } else { os.read_string(os.returned().r[0])? };
        os.print(&match stage {
            Stage::BeforePoll => format!("{task}\n"),
            Stage::AfterPoll => format!("{task}\t \t{mask:08X}\n"),
        });
        Ok(())
    }
}
