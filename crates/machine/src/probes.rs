//! What a debugger can ask to be stopped for or told of. None of it changes a run.

use crate::{Exception, FileUse, Pause, StatementStops, Time};

/// Entries past this many, between two calls to take them, are dropped.
const LOG_LIMIT: usize = 1 << 16;
/// More than any instruction can meet, though a firmware service can.
const FURTHER_HITS_LIMIT: usize = 256;
/// Noted calls past this many different ones, between two calls to take them, are dropped.
const CALLS_LIMIT: usize = 32;

/// Why [`Machine::run`](crate::Machine::run) returned. It is between two instructions, unless there is a [`Pause`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Limit,
    /// The instruction about to execute has a breakpoint. A run never stops before its own first instruction.
    Breakpoint,
    /// The instruction at `pc` touched watched bytes. `old` and `new` are the whole word there.
    Watch {
        address: u32,
        length: u32,
        write: bool,
        old: u32,
        new: u32,
        pc: u32,
    },
    /// The program counter is at the exception's vector.
    Exception(Exception),
    ChipWrite(ChipWrite),
    RasterLine,
    /// The firmware has paused, as it was asked to.
    Statement,
    /// See [`Machine::file_uses`](crate::Machine::file_uses).
    FileUse,
    /// A [`Notice`](crate::Notice) says why the firmware cannot go on.
    Halted,
    /// The started program has ended, with this return code.
    Exit(i32),
    /// See [`Notice::WantsInput`](crate::Notice::WantsInput). Nothing has ended, but the machine's owner must have a turn.
    WantsInput,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Chip {
    Vidc,
    Memc,
    Cam,
    Ioc,
    /// Anything else in I/O space.
    Board,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChipWrite {
    pub chip: Chip,
    /// VIDC: the data's top byte. MEMC: 0 to 7, Vinit to control. IOC: the offset. Otherwise the address.
    pub register: u32,
    pub value: u32,
}

/// A range of logical addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Watch {
    pub start: u32,
    pub length: u32,
    pub read: bool,
    pub write: bool,
}

impl Watch {
    pub fn covers(&self, address: u32, length: u32, write: bool) -> bool {
        (if write { self.write } else { self.read })
            && address < self.start.saturating_add(self.length)
            && self.start < address.saturating_add(length)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stops {
    pub breakpoints: Vec<u32>,
    pub watches: Vec<Watch>,
    /// Bit `exception as u8` for each.
    pub exceptions: u8,
    pub chip_writes: bool,
    /// Counted from vertical sync.
    pub raster_line: Option<u32>,
    pub statements: Option<StatementStops>,
    /// After a service of the firmware that has used a file.
    pub file_uses: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Logged {
    Write(ChipWrite),
    Exception(Exception),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LogEntry {
    pub time: Time,
    /// The beam's place, from vertical and horizontal sync.
    pub line: u32,
    pub pixel: u32,
    pub pc: u32,
    pub what: Logged,
}

/// A SWI, as it was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NotedCall {
    pub number: u32,
    /// R0 to R2.
    pub arguments: [u32; 3],
    /// The caller's R15: where it goes on, and in which mode.
    pub link: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Probes {
    /// With the breakpoints sorted.
    pub stops: Stops,
    pub log: Option<Vec<LogEntry>>,
    /// The first stop met by the present instruction.
    pub hit: Option<Stop>,
    /// The others that it met.
    pub further_hits: Vec<Stop>,
    /// The address of the instruction being interpreted.
    pub executing: u32,
    /// Picks the SWIs that are noted, by their numbers.
    pub is_noted: Option<fn(u32) -> bool>,
    /// The number of the one that has just ended the slice, so that its registers can be read.
    pub calling: Option<u32>,
    pub calls: Vec<NotedCall>,
    /// The time and the statement of the present run's limit, if it names a statement.
    pub statement_limit: Option<(Time, u32)>,
    /// For the trap that is being served to take.
    pub resumed: Option<Pause>,
    pub file_uses: Vec<FileUse>,
}

impl Probes {
    #[inline(always)]
    pub fn breaks_at(&self, address: u32) -> bool {
        !self.stops.breakpoints.is_empty() && self.stops.breakpoints.binary_search(&address).is_ok()
    }

    pub fn stops_for(&self, exception: Exception) -> bool {
        self.stops.exceptions >> exception as u8 & 1 != 0
    }

    /// Whether an exception must be reported to the bus.
    pub fn hears_of(&self, exception: Exception) -> bool {
        self.log.is_some() || self.stops_for(exception)
    }

    pub fn notes(&self, number: u32) -> bool {
        self.is_noted.is_some_and(|is_noted| is_noted(number))
    }

    pub fn note(&mut self, call: NotedCall) {
        if self.calls.len() < CALLS_LIMIT && !self.calls.contains(&call) {
            self.calls.push(call);
        }
    }

    pub fn meet(&mut self, stop: Stop) {
        if self.hit.is_none() {
            self.hit = Some(stop);
        } else if self.further_hits.len() < FURTHER_HITS_LIMIT {
            self.further_hits.push(stop);
        }
    }

    pub fn record(&mut self, entry: LogEntry) {
        if let Some(log) = self.log.as_mut().filter(|log| log.len() < LOG_LIMIT) {
            log.push(entry);
        }
    }
}
