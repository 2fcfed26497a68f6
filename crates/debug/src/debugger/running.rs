//! Running forwards: pursuing the task, and stopping at breakpoints.
//!
//! A command only sets a task. Whoever owns the debugger then runs it in slices, flat out or at the machine's own speed.

use syracuse_machine::{Limit, Machine, Stop, Time};
use syracuse_timeline::{Rewindable, Timeline};

use super::Debugger;
use super::task::{Goal, Task};
use crate::breakpoints::Hit;
use crate::error::{Error, Result};
use crate::inspect::Before;
use crate::instruments::Piece;

impl Debugger {
    /// Lets the machine run until something stops it.
    pub fn resume(&mut self) {
        self.task = Some(Task::new(Goal::Free, Limit::NONE));
    }

    /// Stops the machine, abandoning any command that is running it.
    pub fn pause(&mut self) {
        self.task = None;
    }

    /// Whether [`run`](Self::run) has anything to do.
    pub fn is_running(&self) -> bool {
        self.task.is_some()
    }

    /// Whether a command has yet to finish.
    pub fn is_busy(&self) -> bool {
        self.task.as_ref().is_some_and(|task| !matches!(task.goal, Goal::Free))
    }

    /// Runs the machine until its task is done, something stops it, or its clock reaches `until`.
    ///
    /// An error is that of the command that set the task, and leaves the machine paused.
    pub fn run(&mut self, timeline: &mut Timeline, host: &mut dyn Rewindable, until: Time) -> Result<()> {
        self.follow(timeline);
        self.awaits_input = false;
        let Some(mut task) = self.task.take() else { return Ok(()) };
        loop {
            let machine = timeline.machine();
            if machine.has_reached(&task.limit) {
                if let Some(failure) = task.failure {
                    return Err(Error::failed(format_args!("{failure}; pc is {}", self.place_of_pc(machine))));
                } else if task.then_resume {
                    self.resume();
                }
                return Ok(());
            }
            if std::mem::take(&mut self.awaits_input) || machine.has_reached(&Limit::time(until)) {
                self.task = Some(task);
                return Ok(());
            }
            if self.pursue(&mut task, timeline, host, until)? {
                return Ok(());
            }
        }
    }

    pub(crate) fn place_of_pc(&self, machine: &Machine) -> String {
        self.symbols().place(machine.cpu().pc())
    }

    /// Runs one piece of a task, and says whether that ended it.
    fn pursue(
        &mut self,
        task: &mut Task,
        timeline: &mut Timeline,
        host: &mut dyn Rewindable,
        until: Time,
    ) -> Result<bool> {
        let mut stops = self.breakpoints.stops(timeline.machine());
        stops.breakpoints.extend(task.awaited_address());
        let is_stepping = matches!(&task.goal, Goal::Step(stepper) if stepper.is_stepping());
        let is_followed = is_stepping || matches!(task.goal, Goal::NextRasterLine(_)) || self.profiler.is_running();
        let before = Before::of(timeline.machine());
        let started = timeline.position();
        let dma_before = timeline.machine().dma_time();
        let mut limit = Limit { time: task.limit.time.min(until), ..task.limit };
        if is_followed {
            limit.instructions = started.instructions + 1;
        }
        self.instruments.prepare(timeline.machine(), &mut stops, &mut limit);
        timeline.set_stops(stops);
        let stop = timeline.run_piece(host, limit);

        let machine = timeline.machine();
        let has_executed = machine.instructions() > started.instructions;
        let has_moved = has_executed || machine.cpu().pc() != before.pc;
        if self.profiler.is_running() {
            let spent = machine.now() - started.time;
            self.profiler.count(&before, has_executed, spent, machine.dma_time() - dma_before, machine);
        }
        let was_hit = self.report_hits(machine, &stop, has_moved, task.heeds_breakpoints);
        let (symbols, output) = (self.program.symbols(), &mut self.output);
        self.instruments
            .observe(timeline, Piece { before: &before, started, stop: &stop, has_moved, symbols, output })?;
        timeline.check_end_of_replay()?;

        self.awaits_input = stop == Stop::WantsInput;
        let machine = timeline.machine();
        let has_arrived = match &mut task.goal {
            Goal::Arrival { address, count } if has_moved && machine.cpu().pc() == *address => {
                *count -= 1;
                *count == 0
            }
            Goal::Step(stepper) => has_moved && stepper.follow(machine, self.symbols(), is_stepping.then_some(before)),
            Goal::NextRasterLine(line) => machine.beam().1 != *line,
            Goal::EndOfRecording => !timeline.is_replaying(),
            Goal::Arrival { .. } | Goal::Free | Goal::Limit => false,
        };
        Ok(was_hit || has_arrived || matches!(stop, Stop::Halted))
    }

    /// Counts the hits where the machine has stopped and prints log points. Returns whether it should stay stopped.
    fn report_hits(&mut self, machine: &Machine, stop: &Stop, has_moved: bool, may_stop: bool) -> bool {
        let mut stopped = false;
        for hit in self.breakpoints.hits(stop, has_moved, machine, self.program.symbols()) {
            let Ok(breakpoint) = self.breakpoints.numbered(hit.number) else { continue };
            breakpoint.hits += 1;
            if breakpoint.hits < breakpoint.options.first_hit {
                continue;
            } else if hit.only_logs {
                self.print(hit.message);
            } else if may_stop {
                self.announce(hit);
                stopped = true;
            }
        }
        stopped
    }

    pub(crate) fn announce(&mut self, hit: Hit) {
        if self.breakpoints.numbered(hit.number).is_ok_and(|breakpoint| !breakpoint.is_from_gdb()) {
            self.print(hit.message.clone());
            self.hit = Some(hit.message.clone());
        }
        self.breakpoints.last_hit = Some(hit);
    }
}
