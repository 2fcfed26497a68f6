//! Running forwards: pursuing the task, and stopping at breakpoints.
//!
//! A command only sets a task. Whoever owns the debugger then runs it in slices, flat out or at the machine's own speed.

use syracuse_machine::{Limit, Machine, Stop, Time};
use syracuse_timeline::{Position, Rewindable, Timeline};

use super::Debugger;
use super::task::{Goal, Halt, Task};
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
        if self.task.take().is_some() {
            self.halt = Some(Halt::Paused);
        }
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
        self.program.glance(timeline.machine());
        self.follow_symbols(timeline.machine());
        self.instruments.follow_symbols(self.program.symbols(), self.program.revision(), timeline.machine());
        self.awaits_input = false;
        let Some(mut task) = self.task.take() else { return Ok(()) };
        self.halt = Some(Halt::Done);
        loop {
            let machine = timeline.machine();
            if machine.has_reached(&task.limit) {
                if let Some(failure) = task.failure {
                    return Err(Error::failed(format_args!("{failure}; pc is {}", self.place_of_pc(machine))));
                } else if task.then_resume {
                    self.resume();
                } else if task.limit.time == Time::NEVER || task.limit.frames != Limit::NONE.frames {
                    // It was a step. After a time or a key, the place is mere chance.
                    self.narrate(machine);
                }
                return Ok(());
            }
            if std::mem::take(&mut self.awaits_input) || machine.has_reached(&Limit::time(until)) {
                self.task = Some(task);
                return Ok(());
            }
            if self.pursue(&mut task, timeline, host, until)? {
                self.narrate(timeline.machine());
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
        task.add_to(&mut stops, timeline.machine());
        let is_stepping = matches!(&task.goal, Goal::Step(stepper) if stepper.is_stepping());
        let is_followed = is_stepping || matches!(task.goal, Goal::NextRasterLine(_)) || self.profiler.is_running();
        let before = Before::of(timeline.machine());
        let started = timeline.position();
        let dma_before = timeline.machine().dma_time();
        let mut limit = task.limit.or(Limit::time(until));
        if is_followed {
            limit.instructions = started.instructions + 1;
        }
        self.instruments.prepare(timeline.machine(), &mut stops, &mut limit);
        let was_paused = timeline.machine().pause().is_some();
        if was_paused && limit.instructions == started.instructions + 1 {
            // The trap is finished by itself, so that the next instruction is seen from its start.
            limit.instructions = started.instructions;
        }
        timeline.set_stops(stops);
        let stop = timeline.run_piece(host, limit);

        let machine = timeline.machine();
        let has_executed = machine.instructions() > started.instructions;
        let has_gone_on = has_executed || machine.cpu().pc() != before.pc || machine.statement() != started.statement;
        // In the middle of a trap, PC is not where the processor will go on.
        let has_moved = has_gone_on && machine.pause().is_none();
        if self.profiler.is_running() {
            let spent = machine.now() - started.time;
            self.profiler.count(&before, has_executed, spent, machine.dma_time() - dma_before, machine);
        }
        let was_hit = self.report_hits(machine, &stop, has_gone_on, task.heeds_breakpoints);
        let (symbols, output) = (self.program.symbols(), &mut self.output);
        self.instruments
            .observe(timeline, Piece { before: &before, started, stop: &stop, has_moved, symbols, output })?;
        timeline.check_end_of_replay()?;

        self.awaits_input = stop == Stop::WantsInput;
        let machine = timeline.machine();
        let has_arrived = match &mut task.goal {
            Goal::Arrival { place, count } => {
                *count -= u32::from(place.is_met(&stop, has_gone_on, machine));
                *count == 0
            }
            Goal::Step(stepper) => has_moved && stepper.follow(machine, self.symbols(), is_stepping.then_some(before)),
            Goal::StepBasic(stepper) => has_gone_on && stepper.follow(machine),
            Goal::NextRasterLine(line) => machine.beam().1 != *line,
            Goal::EndOfRecording => !timeline.is_replaying(),
            Goal::Free | Goal::Limit | Goal::Exit => false,
        };
        // A step that comes to the program's end has nowhere else to go.
        let ends_at_exit = self.stops_at_exit || matches!(task.goal, Goal::Exit | Goal::Step(_) | Goal::StepBasic(_));
        match stop {
            Stop::Halted => self.halt = Some(Halt::Crashed),
            Stop::Exit(code) if ends_at_exit && !was_hit => self.halt = Some(Halt::Exited(code)),
            _ => return Ok(was_hit || has_arrived),
        }
        Ok(true)
    }

    /// Counts the hits where the machine has stopped and prints log points. Returns whether it should stay stopped.
    fn report_hits(&mut self, machine: &Machine, stop: &Stop, has_moved: bool, may_stop: bool) -> bool {
        let mut stopped = false;
        for hit in self.breakpoints.hits(stop, has_moved, machine, self.program.symbols()) {
            let Ok(breakpoint) = self.breakpoints.numbered(hit.number) else { continue };
            if !breakpoint.count_hit(Position::of(machine)) {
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
        self.halt = Some(Halt::Hit { number: hit.number, message: hit.message.clone(), watched: hit.watched });
        self.breakpoints.last_hit = Some(hit);
    }
}
