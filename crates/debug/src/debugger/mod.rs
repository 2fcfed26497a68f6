//! What lasts from one command to the next: the task, the breakpoints, the symbols and the files being written.

mod frames;
mod loading;
mod reversing;
mod running;
mod stepper;
mod task;

use syracuse_machine::Machine;
use syracuse_media::text::printable;
use syracuse_timeline::Timeline;

pub(crate) use self::stepper::{Stepper, Stride, previous_instruction, previous_line};
pub use self::task::Halt;
pub(crate) use self::task::{Goal, Task};
use crate::basic::Listing;
use crate::breakpoints::{Breakpoint, Breakpoints};
use crate::error::{Result, refuse};
use crate::inspect::{self, CodeLine, Expression};
use crate::instruments::{Instruments, refuse_if_frozen};
use crate::recorders::Profiler;
use crate::records::{NamedStop, ProgramInfo, Table};
use crate::symbols::Symbols;

/// It has no machine of its own: each call borrows the [`Timeline`], or just its [`Machine`]. At first it is paused.
#[derive(Default)]
pub struct Debugger {
    pub(crate) task: Option<Task>,
    pub(crate) breakpoints: Breakpoints,
    pub(crate) program: ProgramInfo,
    pub(crate) listing: Option<Listing>,
    pub(crate) instruments: Instruments,
    pub(crate) profiler: Profiler,
    /// The program has asked for its standard input, which the owner must give before it goes on.
    awaits_input: bool,
    hit: Option<String>,
    halt: Option<Halt>,
    stops_at_exit: bool,
    is_narrating: bool,
    output: Vec<String>,
    /// How many of its lines an editor has had.
    output_copied: usize,
    warnings: Vec<String>,
    /// The revision of the symbols that the breakpoints have been read with.
    revision_seen: Option<u64>,
    /// The timeline's counts, as far as they have been followed.
    jumps_seen: u64,
    pokes_seen: u64,
}

impl Debugger {
    /// Catches up with what others have done to the timeline. A jump in time abandons any command that is running.
    ///
    /// Running and commands do this first.
    pub fn follow(&mut self, timeline: &Timeline) {
        let has_jumped = std::mem::replace(&mut self.jumps_seen, timeline.jumps()) != timeline.jumps();
        let was_poked = std::mem::replace(&mut self.pokes_seen, timeline.pokes()) != timeline.pokes();
        if has_jumped || was_poked {
            self.breakpoints.look_again(timeline.machine());
        }
        if has_jumped {
            self.breakpoints.all.iter_mut().for_each(|breakpoint| breakpoint.forget_hits_after(timeline.position()));
            self.profiler.forget_stack();
            self.instruments.follow_jump(timeline);
            if self.is_busy() {
                self.pause();
            }
        }
    }

    /// Adds a line to the results of commands.
    pub fn print(&mut self, line: impl Into<String>) {
        self.output.push(line.into());
    }

    /// The lines that commands and log points have printed since the last call.
    pub fn take_output(&mut self) -> Vec<String> {
        self.output_copied = 0;
        std::mem::take(&mut self.output)
    }

    /// The lines that it has not given before. They are still there to be taken.
    pub fn copy_new_output(&mut self) -> Vec<String> {
        let first = std::mem::replace(&mut self.output_copied, self.output.len());
        self.output[first..].to_vec()
    }

    pub(crate) fn warn(&mut self, warning: impl Into<String>) {
        self.warnings.push(warning.into());
    }

    /// What the user should be told besides, since the last call.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// Why the machine is paused, unless it is running or has never run.
    pub fn halt(&self) -> Option<&Halt> {
        self.halt.as_ref().filter(|_| self.task.is_none())
    }

    /// Whether the end of the started program stops the machine, whatever it is being run for.
    pub fn set_stops_at_exit(&mut self, stops: bool) {
        self.stops_at_exit = stops;
    }

    /// Whether each command that moves the machine prints where it has stopped, for someone at a terminal.
    pub fn set_narrating(&mut self, is_narrating: bool) {
        self.is_narrating = is_narrating;
    }

    pub(crate) fn narrate(&mut self, machine: &Machine) {
        match self.halt() {
            _ if !self.is_narrating => {}
            Some(Halt::Exited(code)) => self.print(format!("The program has ended, with return code {code}")),
            _ => self.print(self.whereabouts(machine)),
        }
    }

    /// What stopped the machine, if a breakpoint has since the last call.
    pub fn take_hit(&mut self) -> Option<String> {
        self.hit.take()
    }

    pub fn symbols(&self) -> &Symbols {
        self.program.symbols()
    }

    pub fn breakpoints(&self) -> &[Breakpoint] {
        &self.breakpoints.all
    }

    /// Sets a `break` or a `watch`, in which `#` starts no comment, and prints nothing.
    pub(crate) fn add_breakpoint(&mut self, machine: &Machine, command: &str) -> Result<&Breakpoint> {
        let command = printable(&command.replace('\t', " "));
        let read = self.reader(machine).read(&command, None)?;
        let number = self.breakpoints.add(command, read.trigger, read.options);
        self.breakpoints.look_again(machine);
        let added = self.breakpoints.numbered(number)?;
        added.place = read.place;
        Ok(added)
    }

    pub fn instruments(&self) -> &Instruments {
        &self.instruments
    }

    pub fn instruments_mut(&mut self) -> &mut Instruments {
        &mut self.instruments
    }

    pub fn named_stops(&self) -> impl Iterator<Item = &NamedStop> {
        self.program.named_stops()
    }

    pub fn profiler(&self) -> &Profiler {
        &self.profiler
    }

    /// The value of an expression, now.
    pub fn evaluate(&self, machine: &Machine, expression: &str) -> Result<u32> {
        self.parse(machine, expression)?.evaluate(machine)
    }

    pub(crate) fn parse(&self, machine: &Machine, expression: &str) -> Result<Expression> {
        self.instruments.parse_for_now(expression, self.symbols(), machine)
    }

    /// The instruction at an address, unless nothing is mapped there.
    pub fn code_line(&self, machine: &Machine, address: u32) -> Option<CodeLine> {
        inspect::code_line(machine, self.symbols(), address)
    }

    /// Picks up the shipped description of the program in memory, if there is one. Every command does so first.
    pub fn recognise_program(&mut self, machine: &Machine) {
        self.program.recognise(machine);
    }

    /// Picks up the shipped description of a program that is yet to be loaded, from the contents of its file.
    pub fn expect_program(&mut self, file: &[u8]) {
        self.program.recognise_file(file);
    }

    /// The name of the program whose shipped description is in use.
    pub fn program(&self) -> Option<&str> {
        self.program.name()
    }

    pub fn table_names(&self) -> impl Iterator<Item = &str> {
        self.program.table_names()
    }

    /// A table's records as they are now.
    pub fn table(&self, machine: &Machine, name: &str) -> Result<Table> {
        self.program.table(machine, name)
    }

    /// Writes all of the bytes or none.
    pub(crate) fn poke(&mut self, timeline: &mut Timeline, address: u32, bytes: Vec<u8>) -> Result<()> {
        const RAM_END: u64 = 0x0300_0000;
        inspect::read_bytes(timeline.machine(), address, bytes.len())?;
        if u64::from(address) + bytes.len() as u64 > RAM_END {
            refuse!(
                "&{:08X} is not RAM: only addresses below &{RAM_END:X} can be written",
                address.max(RAM_END as u32)
            );
        }
        if timeline.machine().memc().rom_overlay() && address < 0x0200_0000 {
            refuse!("&{address:08X} shows the ROM until the machine has started: run it first");
        }
        refuse_if_frozen(timeline.machine(), address, bytes.len())?;
        self.program.note_patch(address, &bytes);
        timeline.poke(address, bytes);
        self.follow(timeline);
        Ok(())
    }

    /// Completes the files that are being made.
    pub fn finish(&mut self, timeline: &mut Timeline) -> Result<()> {
        self.instruments.finish(timeline)
    }
}
