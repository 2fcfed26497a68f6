//! A variable of C's or BASIC's that `watch` or `who` has been given by name.

use syracuse_basic::inspect::Inspector;
use syracuse_machine::{Machine, Stop, Stops};
use syracuse_media::text::printable;

use super::formula::innermost_scope;
use super::trigger::{Trigger, accessor};
use crate::basic;
use crate::dwarf::{DebugInfo, Scope};
use crate::error::{Result, refuse};
use crate::inspect::{Expression, call_frames};
use crate::symbols::Symbols;

/// How a variable stays with its address.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Home {
    /// A global of C's, or a part of one. It moves only with a new build.
    Global,
    /// Of C's, in a frame. The same memory is other variables' once that has gone.
    Stack,
    /// What a pointer or a subscript of C's led to when it was named.
    Reached,
    /// The same in BASIC.
    ReachedInBasic,
    /// BASIC makes a variable anew in each run, wherever there is room, so it is looked for at each stop.
    Heap { exists: bool },
}

#[derive(Clone, Debug)]
pub(crate) struct WatchedVariable {
    name: String,
    pub address: u32,
    pub size: u32,
    pub(super) home: Home,
    /// Where the processor was when it was named.
    pub(super) pc: u32,
    /// The one of BASIC's tasks that it belongs to. Not known after a new start.
    task: Option<usize>,
}

/// The name that `ship.place[2]` or `grid%(1,2)` starts with, if the rest always picks the same part of it.
fn root_of_fixed_path(text: &str) -> Option<&str> {
    let is_in_name = |character: char| character.is_alphanumeric() || "_`%$".contains(character);
    let (root, rest) = text.split_at(text.find(|character| !is_in_name(character)).unwrap_or(text.len()));
    let is_fixed = |part: &str| {
        let subscripts = part.trim_start_matches(is_in_name);
        subscripts.chars().all(|character| character.is_ascii_digit() || "[](), ".contains(character))
    };
    (!root.is_empty() && rest.split('.').all(is_fixed)).then_some(root)
}

impl WatchedVariable {
    /// A variable comes before a register, a counter or a symbol of the same name.
    pub(crate) fn named(text: &str, machine: &Machine, symbols: &Symbols) -> Result<Option<Self>> {
        let in_c = symbols.debug_info().map(|info| Self::in_c(text, info, innermost_scope(machine)));
        Ok(in_c.transpose()?.flatten().or_else(|| Self::in_basic(text, machine, symbols)))
    }

    /// As a global is found in a new build, whatever locals there are where the machine happens to be.
    pub(super) fn global(text: &str, machine: &Machine, symbols: &Symbols) -> Result<Option<Self>> {
        let scope = Scope { pc: 0, ..innermost_scope(machine) };
        symbols.debug_info().map_or(Ok(None), |info| Self::in_c(text, info, scope))
    }

    fn in_c(text: &str, info: &DebugInfo, scope: Scope) -> Result<Option<Self>> {
        let Ok(variable) = info.evaluate(&scope, text) else { return Ok(None) };
        let root = root_of_fixed_path(text).filter(|root| info.knows_any(scope.pc, root));
        let Some(address) = variable.address else {
            if root.is_some() {
                refuse!("{text} is not in memory here, so its writes cannot be seen: 'step line', or build with -O0");
            }
            return Ok(None);
        };
        // A function, or an array of no known length, is watched as any other label is.
        if variable.size == 0 || info.function_at(address).is_some() {
            return Ok(None);
        }
        let whole = root.and_then(|root| info.evaluate(&scope, root).ok());
        let start = whole.and_then(|whole| whole.address.filter(|start| address.wrapping_sub(*start) < whole.size));
        let global = root.and_then(|root| info.evaluate(&Scope { pc: 0, ..scope }, root).ok()?.address);
        let home = match start {
            Some(_) if start == global => Home::Global,
            Some(start) if start >= scope.machine.cpu().reg(13) => Home::Stack,
            _ => Home::Reached,
        };
        Ok(Some(Self { name: text.to_owned(), address, size: variable.size, home, pc: scope.pc, task: None }))
    }

    fn in_basic(text: &str, machine: &Machine, symbols: &Symbols) -> Option<Self> {
        // A label of BASIC's assembler is a variable too, but it is the code's that a list of symbols means.
        let basic = Inspector::of(machine).filter(|_| !symbols.names().any(|name| name == text))?;
        // In machine code, R0 is a register again.
        if !basic.is_in_control() && Expression::parse(text, symbols).is_ok() {
            return None;
        }
        let (address, size) = basic.show(0, text).ok()?.place?;
        let home = if root_of_fixed_path(text).is_some() { Home::Heap { exists: true } } else { Home::ReachedInBasic };
        Some(Self { name: text.to_owned(), address, size, home, pc: machine.cpu().pc(), task: basic.task() })
    }

    pub(super) fn is_in_basic(&self) -> bool {
        matches!(self.home, Home::Heap { .. } | Home::ReachedInBasic)
    }

    pub(crate) fn is_a_word_of_c(&self) -> bool {
        !self.is_in_basic() && self.size == 4 && self.address.is_multiple_of(4)
    }

    /// Its value, unless its name now means another variable or none, in every frame. `pc` has just been executed.
    fn value(&self, pc: u32, machine: &Machine, symbols: &Symbols) -> Option<String> {
        if self.is_in_basic() {
            let shown = Inspector::of(machine)?.show(0, &self.name).ok()?;
            return (shown.place?.0 == self.address).then(|| printable(&shown.value));
        }
        let info = symbols.debug_info()?;
        let seen_from = |scope: Scope| {
            let variable = info.evaluate(&scope, &self.name).ok()?;
            (variable.address == Some(self.address)).then_some(variable.value)
        };
        let in_a_frame = || {
            let mut frames = call_frames(machine, symbols).into_iter();
            frames.find_map(|frame| seen_from(Scope { machine, pc: frame.pc, registers: frame.registers }))
        };
        let here = innermost_scope(machine);
        let pc = if self.home == Home::Global { 0 } else { pc };
        seen_from(Scope { pc, ..here }).or_else(in_a_frame)
    }

    /// Whether an access to its memory was one to it, and not to what has taken its place.
    pub(super) fn is_accessed(&self, stop: &Stop, machine: &Machine, symbols: &Symbols) -> bool {
        match (self.home, stop) {
            (Home::Stack, Stop::Watch { pc, .. }) => self.value(*pc, machine, symbols).is_some(),
            (Home::Heap { exists }, _) => exists && Inspector::of(machine).is_some_and(|basic| self.is_of(&basic)),
            _ => true,
        }
    }

    fn is_of(&self, basic: &Inspector) -> bool {
        self.task.is_none_or(|task| basic.task() == Some(task))
    }

    /// For a machine that has been started again, whose first program is then the one that is meant.
    pub(super) fn forget_task(&mut self) {
        self.task = None;
    }

    /// Keeps a watchpoint on a variable of BASIC's. Says whether that has just come into being.
    pub(super) fn follow(&mut self, trigger: &mut Trigger, machine: &Machine) -> bool {
        let Home::Heap { exists: existed } = self.home else { return false };
        let basic = Inspector::of(machine);
        if basic.as_ref().is_some_and(|basic| !self.is_of(basic)) || basic.is_none() && self.task.is_some() {
            return false;
        }
        let place = basic.as_ref().and_then(|basic| basic.show(0, &self.name).ok()?.place);
        self.home = Home::Heap { exists: place.is_some() };
        let Some((address, size)) = place else { return false };
        if (address, size) != (self.address, self.size) || !existed {
            (self.address, self.size, self.task) = (address, size, basic.and_then(|basic| basic.task()));
            trigger.move_to(address, size, machine);
        }
        !existed
    }

    /// Adds where the machine must stop for [`follow`](Self::follow) to miss nothing.
    pub(super) fn add_to(&self, stops: &mut Stops, machine: &Machine) {
        match self.home {
            Home::Heap { exists: true } => _ = basic::statement_stops(stops, machine),
            Home::Heap { exists: false } => basic::stop_at_any_statement(stops, machine, 0),
            _ => {}
        }
    }

    pub(super) fn describe(&self, number: u32, stop: &Stop, machine: &Machine, symbols: &Symbols) -> String {
        let (access, pc) = match *stop {
            Stop::Watch { write: false, pc, .. } => ("read", pc),
            Stop::Watch { pc, .. } => ("written", pc),
            _ => ("written", machine.cpu().pc()),
        };
        let value = self.value(pc, machine, symbols).map(|value| format!(", and is {value}")).unwrap_or_default();
        format!("Watchpoint {number}: {} {access} at {}{value}", self.name, accessor(pc, machine, symbols))
    }
}
