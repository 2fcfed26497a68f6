//! Following calls, SWIs and interrupts as they are made, to know whose time each instruction is.

use std::collections::HashMap;

use syracuse_arm::Mode;
use syracuse_arm::decode::{Condition, Instruction, decode};
use syracuse_arm::psr::PC as PC_MASK;
use syracuse_machine::Machine;
use syracuse_riscos::swi;

use super::Cost;
use crate::inspect::{Before, Flow, Outcome, Return, Spot, is_system, vector};

/// Calls that never return would otherwise make the tree ever deeper and wider. A deeper chain starts again at the root.
const DEEPEST: usize = 64;
const MOST_NODES: usize = 100_000;
const MOST_OPEN_CALLS: usize = 4096;
/// A handler of exceptions that comes back this near to where it left has returned.
const NEARBY: u32 = 0x100;
const ROOT: usize = 0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Callee {
    /// Whatever was running when the profile began.
    #[default]
    Outermost,
    Code(u32),
    Swi(u32),
}

impl Callee {
    /// All that the system does for one of these counts as its own time.
    fn is_exception(self) -> bool {
        matches!(self, Self::Swi(_) | Self::Code(..vector::END))
    }
}

/// One chain of calls. The root is its own parent.
#[derive(Default)]
pub(super) struct Node {
    pub callee: Callee,
    parent: usize,
    depth: usize,
    pub calls: u64,
    pub own: Cost,
}

struct OpenCall {
    /// There is none for a handler that the system jumped to.
    back: Option<Return>,
    node: usize,
    /// It is a program's handler, which ends when it jumps into the system.
    is_handler: bool,
}

#[derive(Default)]
pub(super) struct Calls {
    pub nodes: Vec<Node>,
    children: HashMap<(usize, Callee), usize>,
    open: Vec<OpenCall>,
}

impl Calls {
    pub(super) fn new() -> Self {
        Self { nodes: vec![Node::default()], ..Self::default() }
    }

    pub(super) fn forget_open(&mut self) {
        self.open.clear();
    }

    pub(super) fn innermost(&self) -> usize {
        self.open.last().map_or(ROOT, |call| call.node)
    }

    /// The routines that lead to a node, innermost first.
    pub(super) fn chain(&self, node: usize) -> impl Iterator<Item = Callee> {
        std::iter::successors(Some(node), |node| (*node != ROOT).then(|| self.nodes[*node].parent))
            .map(|node| self.nodes[node].callee)
    }

    pub(super) fn follow(&mut self, before: &Before, has_executed: bool, machine: &Machine) {
        if !has_executed && machine.cpu().pc() == before.pc {
            return;
        }
        let outcome = before.outcome(machine);
        match outcome.flow {
            Flow::Next => {}
            Flow::Call(back) => self.call(before, outcome.spot.pc, back, machine),
            _ if self.close(&outcome) => {}
            _ => self.cross(before, &outcome.spot, machine),
        }
        for interrupt in outcome.interrupts {
            self.enter(Callee::Code(interrupt.vector), Some(interrupt.back), false);
        }
    }

    fn call(&mut self, before: &Before, entry: u32, back: Return, machine: &Machine) {
        let node = self.innermost();
        match decode(before.word) {
            Instruction::Swi { number } => self.enter(Callee::Swi(family(number)), Some(back), false),
            _ if !is_system(before.pc) || entry < vector::END => self.enter(Callee::Code(entry), Some(back), false),
            _ if !is_system(entry) => self.enter(handler(machine, entry), Some(back), before.spot.mode != Mode::User),
            _ if self.nodes[node].callee.is_exception() => {
                self.push(OpenCall { back: Some(back), node, is_handler: false })
            }
            _ => self.enter(Callee::Code(entry), Some(back), false),
        }
    }

    /// Ends the call that a jump has returned from, if it has.
    fn close(&mut self, Outcome { flow, spot, .. }: &Outcome) -> bool {
        let searched = if flow.may_return() { DEEPEST } else { 1 };
        let mut open = self.open.iter().enumerate().rev().take(searched);
        // The innermost call may have moved the stack.
        let is_innermost = |index: usize| flow.may_return() && index + 1 == self.open.len();
        let found = open.find(|(index, call)| {
            call.back.is_some_and(|back| back.is_reached(spot) || is_innermost(*index) && back.is_call_to(spot.pc))
        });
        found.map(|(index, _)| index).inspect(|index| self.open.truncate(*index)).is_some()
    }

    /// Follows a jump between the system and a program, which is neither a call nor an ordinary return.
    fn cross(&mut self, before: &Before, to: &Spot, machine: &Machine) {
        match (is_system(before.pc), is_system(to.pc)) {
            (false, true) => self.leave_handler(),
            (true, false) if to.mode != Mode::User && !self.open.is_empty() => {
                self.enter(handler(machine, to.pc), None, true)
            }
            (true, _) if to.mode == Mode::User && before.spot.mode != Mode::User => self.leave_system(to),
            // C's longjmp.
            (true, false) => {
                while self.open.pop_if(|call| call.back.is_some_and(|back| back.spot.stack <= to.stack)).is_some() {}
            }
            _ => {}
        }
    }

    fn leave_handler(&mut self) {
        let Some(handler) = self.open.pop_if(|call| call.is_handler) else { return };
        if handler.back.is_some() {
            // It has passed the call on.
            self.open.push(OpenCall { node: self.innermost(), is_handler: false, ..handler });
        }
    }

    /// The system has gone to user mode, but not to a return address: to an error handler or another task, say.
    fn leave_system(&mut self, to: &Spot) {
        let is_near = |back: Return| back.spot.mode == Mode::User && back.spot.pc.abs_diff(to.pc) < NEARBY;
        let is_retried = |call: &OpenCall| {
            matches!(self.nodes[call.node].callee, Callee::Code(..vector::END)) && call.back.is_some_and(is_near)
        };
        // The built-in system does its part of a call to the C library in supervisor mode.
        let is_library = |call: &OpenCall| !self.nodes[call.node].callee.is_exception() && is_system(to.pc);
        if !self.open.last().is_some_and(is_library) {
            self.open.truncate(self.open.iter().rposition(is_retried).unwrap_or(0));
        }
    }

    fn enter(&mut self, callee: Callee, back: Option<Return>, is_handler: bool) {
        let innermost = self.innermost();
        let parent = if self.nodes[innermost].depth < DEEPEST { innermost } else { ROOT };
        if self.nodes.len() < MOST_NODES {
            self.children.entry((parent, callee)).or_insert_with(|| {
                self.nodes.push(Node { callee, parent, depth: self.nodes[parent].depth + 1, ..Node::default() });
                self.nodes.len() - 1
            });
        }
        if let Some(&node) = self.children.get(&(parent, callee)) {
            self.nodes[node].calls += 1;
            self.push(OpenCall { back, node, is_handler });
        }
    }

    fn push(&mut self, call: OpenCall) {
        if self.open.len() == MOST_OPEN_CALLS {
            self.open.drain(..MOST_OPEN_CALLS / 2);
        }
        self.open.push(call);
    }
}

/// One number for a SWI with or without its X bit, and for all of OS_WriteI.
fn family(number: u32) -> u32 {
    let number = number & !swi::X;
    if number & !0xFF == swi::OS_WriteI { swi::OS_WriteI } else { number }
}

/// A voice's entries, among others, are a table of branches to the real ones.
fn handler(machine: &Machine, entry: u32) -> Callee {
    let word = machine.peek(entry).filter(|word| Condition::of(*word) == Condition::Al);
    Callee::Code(match word.map(decode) {
        Some(Instruction::Branch { link: false, offset }) => (entry + 8).wrapping_add_signed(offset) & PC_MASK,
        _ => entry,
    })
}
