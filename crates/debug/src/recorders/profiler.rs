//! An exact profile: every instruction's time, by address and by the chain of calls that led to it.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::ops::AddAssign;

use syracuse_machine::{Machine, Time};

use crate::inspect::{Before, Flow};
use crate::symbols::Symbols;

/// Calls that never return would otherwise make the tree ever deeper and wider.
const DEEPEST: usize = 64;
const MOST_NODES: usize = 100_000;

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
    /// `None` stands for whatever was running when the profile began.
    pub address: Option<u32>,
    pub calls: u64,
    pub own: Cost,
    /// With all that it called, and the interrupts that came meanwhile.
    pub total: Cost,
}

impl Routine {
    pub fn name(&self, symbols: &Symbols) -> String {
        routine_name(self.address, symbols)
    }
}

fn routine_name(address: Option<u32>, symbols: &Symbols) -> String {
    const VECTORS: [&str; 8] = ["reset", "undefined", "SWI", "prefetch abort", "data abort", "address", "IRQ", "FIQ"];
    match address {
        None => "(outermost)".to_owned(),
        Some(vector @ 0..0x20) => format!("({})", VECTORS[vector as usize / 4]),
        Some(address) => symbols.describe(address).unwrap_or_else(|| format!("&{address:08X}")),
    }
}

/// One chain of calls. The first node is the root, and is its own parent.
#[derive(Default)]
struct Node {
    address: Option<u32>,
    parent: usize,
    calls: u64,
    own: Cost,
}

#[derive(Default)]
pub struct Profiler {
    is_running: bool,
    instructions: HashMap<u32, Cost>,
    nodes: Vec<Node>,
    children: HashMap<(usize, u32), usize>,
    /// Each open call's return address and node.
    stack: Vec<(u32, usize)>,
}

impl Profiler {
    pub(crate) fn started() -> Self {
        Self { is_running: true, nodes: vec![Node::default()], ..Self::default() }
    }

    pub(crate) fn stop(&mut self) {
        self.is_running = false;
    }

    pub fn is_running(&self) -> bool {
        self.is_running
    }

    pub(crate) fn forget_stack(&mut self) {
        self.stack.clear();
    }

    pub(crate) fn count(&mut self, before: &Before, has_executed: bool, time: Time, dma: Time, machine: &Machine) {
        let cost = Cost { instructions: has_executed.into(), time, dma };
        *self.instructions.entry(before.pc).or_default() += cost;
        let node = self.innermost();
        self.nodes[node].own += cost;
        if !has_executed {
            return;
        }
        let outcome = before.outcome(machine);
        match outcome.flow {
            Flow::Next => {}
            Flow::Call(back) => self.enter(outcome.pc, back.address),
            Flow::Jump | Flow::Return => {
                if let Some(depth) = self.stack.iter().rposition(|(back, _)| *back == outcome.pc) {
                    self.stack.truncate(depth);
                }
            }
        }
        if let Some(back) = outcome.interrupt {
            self.enter(machine.cpu().pc(), back.address);
        }
    }

    fn innermost(&self) -> usize {
        self.stack.last().map_or(0, |(_, node)| *node)
    }

    fn enter(&mut self, address: u32, back: u32) {
        if self.stack.len() == DEEPEST {
            self.stack.clear();
        }
        let parent = self.innermost();
        if self.nodes.len() < MOST_NODES {
            self.children.entry((parent, address)).or_insert_with(|| {
                self.nodes.push(Node { address: Some(address), parent, ..Node::default() });
                self.nodes.len() - 1
            });
        }
        if let Some(&node) = self.children.get(&(parent, address)) {
            self.nodes[node].calls += 1;
            self.stack.push((back, node));
        }
    }

    /// The routines that lead to a node, innermost first.
    fn chain(&self, node: usize) -> impl Iterator<Item = Option<u32>> {
        std::iter::successors(Some(node), |node| (*node != 0).then(|| self.nodes[*node].parent))
            .map(|node| self.nodes[node].address)
    }

    pub fn total(&self) -> Cost {
        let mut total = Cost::default();
        self.nodes.iter().for_each(|node| total += node.own);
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
        for (index, node) in self.nodes.iter().enumerate() {
            let routine = routines.entry(node.address).or_default();
            routine.address = node.address;
            routine.calls += node.calls;
            routine.own += node.own;
            // A routine that is in the chain twice still spent the time only once.
            let mut callers: Vec<_> = self.chain(index).collect();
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
        for (index, node) in self.nodes.iter().enumerate() {
            let mut names: Vec<_> = self.chain(index).map(|address| routine_name(address, symbols)).collect();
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
