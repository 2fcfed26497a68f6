//! An exact profile: every instruction's time, by address and by the chain of calls that led to it.

mod calls;

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::ops::AddAssign;

use syracuse_machine::{Machine, Time};

use self::calls::{Callee, Calls};
use crate::inspect::{Before, swi_title, vector};
use crate::symbols::Symbols;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    pub instructions: u64,
    /// Waiting for DMA included.
    pub time: Time,
    pub dma: Time,
}

impl AddAssign for Cost {
    fn add_assign(&mut self, more: Self) {
        self.instructions += more.instructions;
        self.time += more.time;
        self.dma += more.dma;
    }
}

#[derive(Clone, Debug, Default)]
pub struct Routine {
    callee: Callee,
    /// `None` stands for whatever was running when the profile began. A SWI's is its vector.
    pub address: Option<u32>,
    pub calls: u64,
    pub own: Cost,
    /// With all that it called, and the interrupts that came meanwhile.
    pub total: Cost,
}

impl Routine {
    pub fn name(&self, symbols: &Symbols) -> String {
        routine_name(self.callee, symbols)
    }
}

fn routine_name(callee: Callee, symbols: &Symbols) -> String {
    const VECTORS: [&str; 8] = ["reset", "undefined", "SWI", "prefetch abort", "data abort", "address", "IRQ", "FIQ"];
    match callee {
        Callee::Outermost => "(outermost)".to_owned(),
        Callee::Swi(number) => swi_title(number),
        Callee::Code(vector @ ..vector::END) => format!("({})", VECTORS[vector as usize / 4]),
        Callee::Code(address) => symbols.describe(address).unwrap_or_else(|| format!("&{address:08X}")),
    }
}

#[derive(Default)]
pub struct Profiler {
    is_running: bool,
    instructions: HashMap<u32, Cost>,
    calls: Calls,
}

impl Profiler {
    pub(crate) fn started() -> Self {
        Self { is_running: true, calls: Calls::new(), ..Self::default() }
    }

    pub(crate) fn stop(&mut self) {
        self.is_running = false;
    }

    pub fn is_running(&self) -> bool {
        self.is_running
    }

    pub(crate) fn forget_stack(&mut self) {
        self.calls.forget_open();
    }

    pub(crate) fn count(&mut self, before: &Before, has_executed: bool, time: Time, dma: Time, machine: &Machine) {
        let cost = Cost { instructions: has_executed.into(), time, dma };
        *self.instructions.entry(before.pc).or_default() += cost;
        let node = self.calls.innermost();
        self.calls.nodes[node].own += cost;
        self.calls.follow(before, has_executed, machine);
    }

    pub fn total(&self) -> Cost {
        let mut total = Cost::default();
        self.calls.nodes.iter().for_each(|node| total += node.own);
        total
    }

    pub fn instruction(&self, address: u32) -> Option<Cost> {
        self.instructions.get(&address).copied()
    }

    /// Dearest first.
    pub fn instructions(&self) -> Vec<(u32, Cost)> {
        let mut all: Vec<_> = self.instructions.iter().map(|(address, cost)| (*address, *cost)).collect();
        all.sort_by_key(|(address, cost)| (std::cmp::Reverse(cost.time), *address));
        all
    }

    /// Dearest first, by their own time.
    pub fn routines(&self) -> Vec<Routine> {
        let mut routines = BTreeMap::<_, Routine>::new();
        for (index, node) in self.calls.nodes.iter().enumerate() {
            let routine = routines.entry(node.callee).or_default();
            routine.callee = node.callee;
            routine.address = match node.callee {
                Callee::Outermost => None,
                Callee::Code(address) => Some(address),
                Callee::Swi(_) => Some(vector::SWI),
            };
            routine.calls += node.calls;
            routine.own += node.own;
            // A routine that is in the chain twice still spent the time only once.
            let mut callers: Vec<_> = self.calls.chain(index).collect();
            callers.sort_unstable();
            callers.dedup();
            callers.into_iter().for_each(|caller| routines.entry(caller).or_default().total += node.own);
        }
        let mut all: Vec<_> = routines.into_values().collect();
        all.sort_by_key(|routine| std::cmp::Reverse(routine.own.time));
        all
    }

    /// Folded stacks, as flame-graph viewers read them, counted in `cycle`s. DMA is a frame of its own.
    pub(crate) fn folded(&self, symbols: &Symbols, cycle: Time) -> String {
        let mut text = String::new();
        for (index, node) in self.calls.nodes.iter().enumerate() {
            let mut names: Vec<_> = self.calls.chain(index).map(|callee| routine_name(callee, symbols)).collect();
            names.reverse();
            for (leaf, time) in [("", node.own.time - node.own.dma), (";(DMA)", node.own.dma)] {
                if time >= cycle {
                    _ = writeln!(text, "{}{leaf} {}", names.join(";"), time.0 / cycle.0);
                }
            }
        }
        text
    }
}

/// One cycle of the memory clock, the unit that profiles are shown in.
pub fn memory_cycle(machine: &Machine) -> Time {
    Time::period_of_mhz(machine.config().model.spec().memory_mhz.into())
}
