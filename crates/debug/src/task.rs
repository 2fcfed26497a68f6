//! Running forwards: what the machine is being run for, and when that is done.
//!
//! A command only sets a task. Whoever owns the debugger then runs it in slices, flat out or at the machine's own speed.

use syracuse_machine::{Limit, Stop, Time};

use crate::debugger::Debugger;
use crate::error::{Error, Result};
use crate::flow::{Before, Flow, Return};
use crate::rewindable::Rewindable;

pub(crate) struct Task {
    pub goal: Goal,
    pub limit: Limit,
    /// What to report if the limit comes before the goal.
    pub failure: Option<String>,
    pub heeds_breakpoints: bool,
    /// The machine was running freely before, and goes on doing so after.
    pub then_resume: bool,
}

pub(crate) enum Goal {
    /// Not a command: the machine is simply running.
    Free,
    Limit,
    Arrival {
        address: u32,
        count: u32,
    },
    Step(Stepper),
    /// The beam leaves this line.
    NextRasterLine(u32),
    EndOfRecording,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stride {
    /// One instruction, with any call that it makes.
    Over,
    /// Until the routine returns.
    Out,
    /// Until the first instruction of another source line, entering calls that have source.
    Line(Option<usize>),
}

/// Goes an instruction at a time, but at full speed through calls and interrupts.
pub(crate) struct Stepper {
    stride: Stride,
    /// Innermost last.
    awaited: Vec<Return>,
    has_arrived: bool,
}

impl Stepper {
    pub(crate) fn new(stride: Stride) -> Self {
        Self { stride, awaited: Vec::new(), has_arrived: false }
    }
}

impl Task {
    pub(crate) fn new(goal: Goal, limit: Limit) -> Self {
        Self { goal, limit, failure: None, heeds_breakpoints: true, then_resume: false }
    }

    fn awaited_address(&self) -> Option<u32> {
        match &self.goal {
            Goal::Arrival { address, .. } => Some(*address),
            Goal::Step(stepper) => stepper.awaited.last().map(|awaited| awaited.address),
            _ => None,
        }
    }
}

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
    pub fn run(&mut self, host: &mut dyn Rewindable, until: Time) -> Result<()> {
        let Some(mut task) = self.task.take() else { return Ok(()) };
        loop {
            let Limit { time, instructions, frames } = task.limit;
            if self.machine.instructions() >= instructions
                || self.machine.frames() >= frames
                || self.machine.now() >= time
            {
                if let Some(failure) = task.failure {
                    return Err(Error::failed(format_args!("{failure}; pc is {}", self.place_of_pc())));
                } else if task.then_resume {
                    self.resume();
                }
                return Ok(());
            }
            if self.machine.now() >= until {
                self.task = Some(task);
                return Ok(());
            }
            if self.pursue(&mut task, host, until)? {
                return Ok(());
            }
        }
    }

    pub(crate) fn place_of_pc(&self) -> String {
        self.symbols().place(self.machine.cpu().pc())
    }

    /// Runs one piece of a task, and says whether that ended it.
    fn pursue(&mut self, task: &mut Task, host: &mut dyn Rewindable, until: Time) -> Result<bool> {
        let mut stops = self.breakpoints.stops(&self.machine);
        stops.breakpoints.extend(task.awaited_address());
        self.arm(stops);

        let is_stepping = matches!(&task.goal, Goal::Step(stepper) if stepper.awaited.is_empty());
        let is_followed = is_stepping
            || matches!(task.goal, Goal::NextRasterLine(_))
            || self.trace.is_some()
            || self.profile.is_running();
        let (before, started, dma) = (Before::of(&self.machine), self.position(), self.machine.dma_time());
        let mut limit = Limit { time: task.limit.time.min(until), ..task.limit };
        if is_followed {
            limit.instructions = started.instructions + 1;
        }
        let stop = self.run_piece(host, limit)?;
        let has_executed = self.machine.instructions() > started.instructions;
        let has_moved = has_executed || self.machine.cpu().pc() != before.pc;

        if self.profile.is_running() {
            let (spent, dma) = (self.machine.now() - started.time, self.machine.dma_time() - dma);
            self.profile.count(&before, has_executed, spent, dma, &self.machine);
        }
        if let Some(trace) = &mut self.trace
            && has_executed
        {
            trace
                .write(&before, started.time, &self.machine, self.knowledge.symbols())
                .inspect_err(|_| self.trace = None)?;
        }
        let was_hit = self.report_hits(&stop, has_moved, task.heeds_breakpoints);
        let has_ended = self.check_end_of_recording()?;
        let has_arrived = match &mut task.goal {
            Goal::Arrival { address, count } if has_moved && self.machine.cpu().pc() == *address => {
                *count -= 1;
                *count == 0
            }
            Goal::Step(stepper) if has_moved => self.follow(stepper, is_stepping.then_some(before)),
            Goal::NextRasterLine(line) => self.machine.beam().1 != *line,
            Goal::EndOfRecording => has_ended,
            _ => false,
        };
        Ok(was_hit || has_arrived || matches!(stop, Stop::Halted))
    }

    /// `stepped` is the instruction just executed, unless the stepper was waiting for a return.
    fn follow(&self, stepper: &mut Stepper, stepped: Option<Before>) -> bool {
        let line_at = |address| self.symbols().line_at(address);
        if let Some(before) = stepped {
            let outcome = before.outcome(&self.machine);
            let mut pc = outcome.pc;
            if let Flow::Call(back) = outcome.flow
                && !(matches!(stepper.stride, Stride::Line(_)) && line_at(pc).is_some())
            {
                stepper.awaited.push(back);
                pc = back.address;
            }
            stepper.awaited.extend(outcome.interrupt);
            stepper.has_arrived = match stepper.stride {
                Stride::Over => true,
                Stride::Out => outcome.flow == Flow::Return,
                Stride::Line(start) => line_at(pc).is_some_and(|line| Some(line) != start || pc <= before.pc),
            };
        } else {
            while stepper.awaited.pop_if(|awaited| awaited.is_reached(&self.machine)).is_some() {}
        }
        stepper.has_arrived && stepper.awaited.is_empty()
    }
}
