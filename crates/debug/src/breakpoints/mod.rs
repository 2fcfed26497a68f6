//! Everything that can stop the machine: addresses, lines, memory, SWIs, exceptions, chip registers and the raster.

mod formula;
mod read_basic;
mod read_options;
mod read_places;
mod read_watches;
mod reader;
mod style;
mod trigger;
mod watched;

use std::collections::VecDeque;
use std::path::PathBuf;

use syracuse_machine::{Machine, Stop, Stops, Watch};
use syracuse_timeline::Position;

pub(crate) use self::formula::{Formula, basic_error, styled};
pub(crate) use self::reader::Reader;
pub(crate) use self::trigger::{EXCEPTIONS, Trigger};
pub(crate) use self::watched::WatchedVariable;
use crate::error::{Result, refuse};
use crate::symbols::Symbols;

/// What stands for the command of a breakpoint that GDB has set.
pub(crate) const SET_BY_GDB: &str = "(set by GDB)";
/// Going back takes no more hits than this off a count.
const HITS_REMEMBERED: usize = 1 << 18;

#[derive(Clone, Debug)]
pub struct Breakpoint {
    pub number: u32,
    pub enabled: bool,
    /// How often it has been met with its condition true.
    pub hits: u64,
    /// The command that set it.
    pub command: String,
    /// The file and the row that it is on, if that is known.
    pub place: Option<(PathBuf, u32)>,
    /// Why its command means nothing with the symbols as they now are. It stops nothing until that changes.
    pub fault: Option<String>,
    pub(crate) trigger: Trigger,
    pub(crate) options: BreakpointOptions,
    /// Where the latest hits were, in order.
    hit_positions: VecDeque<Position>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct BreakpointOptions {
    /// All must be true.
    pub conditions: Vec<Formula>,
    /// The other hits are only counted.
    pub wanted_hits: WantedHits,
    /// Printed in place of stopping.
    pub log: Option<formula::Template>,
    /// Its address was worked out from registers or memory, so it must not be worked out again.
    pub is_pinned: bool,
    pub variable: Option<WatchedVariable>,
}

/// Hits count from 1.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum WantedHits {
    #[default]
    All,
    From(u64),
    Only(u64),
    Every(u64),
}

impl WantedHits {
    pub(crate) fn include(self, hit: u64) -> bool {
        match self {
            Self::All => true,
            Self::From(first) => hit >= first,
            Self::Only(only) => hit == only,
            Self::Every(period) => hit.is_multiple_of(period),
        }
    }
}

pub(crate) struct Hit {
    pub number: u32,
    pub message: String,
    pub only_logs: bool,
    /// The address accessed, for a watchpoint.
    pub watched: Option<u32>,
}

#[derive(Default)]
pub(crate) struct Breakpoints {
    pub all: Vec<Breakpoint>,
    last_number: u32,
    /// The last one to stop the machine.
    pub last_hit: Option<Hit>,
}

impl Breakpoint {
    pub(crate) fn is_from_gdb(&self) -> bool {
        self.command == SET_BY_GDB
    }

    /// Counts a hit, and says whether it is one of those that are wanted.
    pub(crate) fn count_hit(&mut self, position: Position) -> bool {
        if self.hit_positions.len() == HITS_REMEMBERED {
            self.hit_positions.pop_front();
        }
        self.hit_positions.push_back(position);
        self.hits += 1;
        self.options.wanted_hits.include(self.hits)
    }

    /// Whether a hit in the past was counted and not wanted. One from before the breakpoint was set has no number.
    pub(crate) fn passed_over(&self, position: Position) -> bool {
        let number = |index: usize| self.hits - (self.hit_positions.len() - 1 - index) as u64;
        self.hit_positions.binary_search(&position).is_ok_and(|index| !self.options.wanted_hits.include(number(index)))
    }

    pub(crate) fn forget_hits_after(&mut self, position: Position) {
        let kept = self.hit_positions.partition_point(|hit| *hit <= position);
        self.hits -= (self.hit_positions.len() - kept) as u64;
        self.hit_positions.truncate(kept);
    }

    fn is_active(&self) -> bool {
        self.enabled && self.fault.is_none()
    }

    /// The instructions that it waits for. A line has several if its code has been copied, as a macro's is.
    pub fn addresses(&self) -> &[u32] {
        if self.fault.is_none() { self.trigger.addresses() } else { &[] }
    }

    /// The first of its [`addresses`](Self::addresses).
    pub fn address(&self) -> Option<u32> {
        self.addresses().first().copied()
    }
}

impl Breakpoints {
    pub(crate) fn add(&mut self, command: String, trigger: Trigger, options: BreakpointOptions) -> u32 {
        self.last_number += 1;
        let number = self.last_number;
        self.all.push(Breakpoint {
            number,
            enabled: true,
            hits: 0,
            hit_positions: VecDeque::new(),
            command,
            place: None,
            fault: None,
            trigger,
            options,
        });
        number
    }

    pub(crate) fn numbered(&mut self, number: u32) -> Result<&mut Breakpoint> {
        match self.all.iter_mut().find(|breakpoint| breakpoint.number == number) {
            Some(breakpoint) => Ok(breakpoint),
            None => refuse!("there is no breakpoint {number}: 'breakpoints' lists them"),
        }
    }

    pub(crate) fn remove(&mut self, unwanted: impl Fn(&Breakpoint) -> bool) {
        self.all.retain(|breakpoint| !unwanted(breakpoint));
    }

    /// Reads each one's command again, since the symbols have changed. Returns a warning for each that has been lost.
    pub(crate) fn read_again(&mut self, reader: &Reader) -> Vec<String> {
        let mut warnings = Vec::new();
        for breakpoint in self.all.iter_mut().filter(|breakpoint| !breakpoint.is_from_gdb()) {
            match reader.read(&breakpoint.command, Some(breakpoint)) {
                Ok(read) => {
                    (breakpoint.trigger, breakpoint.options) = (read.trigger, read.options);
                    (breakpoint.place, breakpoint.fault) = (read.place, None);
                }
                Err(error) => {
                    let Breakpoint { number, command, .. } = &breakpoint;
                    let warning = format!("breakpoint {number} ({command}) stops nothing for now: {error}");
                    warnings.extend(breakpoint.fault.is_none().then_some(warning));
                    (breakpoint.place, breakpoint.fault) = (None, Some(error.to_string()));
                }
            }
        }
        self.look_again(reader.machine);
        warnings
    }

    /// Notes what watched memory holds, after it has been altered by anything but running.
    pub(crate) fn look_again(&mut self, machine: &Machine) {
        for Breakpoint { trigger, options, .. } in &mut self.all {
            if let Some(variable) = &mut options.variable {
                variable.follow(trigger, machine);
            }
            if let Trigger::Change { start, seen } = trigger {
                machine.peek_bytes(*start, seen);
            }
        }
    }

    /// For a machine that has been switched on in the old one's place.
    pub(crate) fn start_again(&mut self, machine: &Machine) {
        for breakpoint in &mut self.all {
            breakpoint.hits = 0;
            breakpoint.hit_positions.clear();
            breakpoint.options.variable.iter_mut().for_each(WatchedVariable::forget_task);
        }
        self.look_again(machine);
    }

    /// What the machine must stop at for every breakpoint to be checked.
    pub(crate) fn stops(&self, machine: &Machine) -> Stops {
        let mut stops = Stops::default();
        for breakpoint in self.all.iter().filter(|breakpoint| breakpoint.is_active()) {
            breakpoint.trigger.add_to(&mut stops, machine);
            breakpoint.options.variable.iter().for_each(|variable| variable.add_to(&mut stops, machine));
        }
        stops
    }

    /// The breakpoints that are met, conditions and all, where the machine has stopped. `has_moved` says whether it has
    /// come to another instruction or statement.
    pub(crate) fn hits(&mut self, stop: &Stop, has_moved: bool, machine: &Machine, symbols: &Symbols) -> Vec<Hit> {
        let mut hits = Vec::new();
        for Breakpoint { number, trigger, options, .. } in self.all.iter_mut().filter(|it| it.is_active()) {
            let is_new = options.variable.as_mut().is_some_and(|variable| variable.follow(trigger, machine));
            let mut stops = std::iter::once(stop).chain(machine.further_stops());
            let met = stops.find(|stop| trigger.is_met(stop, has_moved, machine));
            let met =
                met.filter(|stop| options.variable.as_ref().is_none_or(|it| it.is_accessed(stop, machine, symbols)));
            // The statement that makes a variable is the first to write it.
            let Some(stop) = met.or(is_new.then_some(stop)) else { continue };
            let described = || match &options.variable {
                Some(variable) => variable.describe(*number, stop, machine, symbols),
                None => trigger.describe(*number, stop, machine, symbols),
            };
            let unmet = options.conditions.iter().map(|test| test.is_true(machine, symbols)).find(|is| *is != Ok(true));
            let (message, only_logs) = match (unmet, &options.log) {
                (Some(Ok(false)), _) => continue,
                (Some(Err(error)), _) => (format!("{}; its condition failed: {error}", described()), false),
                (_, Some(template)) => (formula::fill_in(template, machine, symbols), true),
                (_, None) => (described(), false),
            };
            let watched = match (&*trigger, stop) {
                (Trigger::Access(Watch { start, .. }) | Trigger::Change { start, .. }, Stop::Watch { address, .. }) => {
                    Some(*address.max(start))
                }
                _ => None,
            };
            hits.push(Hit { number: *number, message, only_logs, watched });
        }
        hits
    }
}
