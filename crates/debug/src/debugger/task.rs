//! What the machine is being run for.

use syracuse_machine::{Limit, Machine, Stops};

use super::stepper::Stepper;
use crate::basic::LineStepper;
use crate::breakpoints::Trigger;

/// Why the machine last stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Halt {
    /// A command has done what it was asked to, or has run out of time.
    Done,
    Paused,
    Hit {
        number: u32,
        message: String,
        /// The address accessed, for a watchpoint.
        watched: Option<u32>,
    },
    /// The program has failed, or needs what the built-in system lacks.
    Crashed,
    /// With the program's return code.
    Exited(i32),
    /// Going backwards has met no breakpoint, and the machine is where it was.
    StartOfHistory,
}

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
        place: Trigger,
        count: u32,
    },
    Step(Stepper),
    StepBasic(LineStepper),
    /// The started program ends.
    Exit,
    /// The beam leaves this line.
    NextRasterLine(u32),
    EndOfRecording,
}

impl Task {
    pub(crate) fn new(goal: Goal, limit: Limit) -> Self {
        Self { goal, limit, failure: None, heeds_breakpoints: true, then_resume: false }
    }

    /// Adds where the machine must stop for the goal to be seen.
    pub(super) fn add_to(&self, stops: &mut Stops, machine: &Machine) {
        match &self.goal {
            Goal::Arrival { place, .. } => place.add_to(stops, machine),
            Goal::Step(stepper) => stops.breakpoints.extend(stepper.awaited_addresses()),
            Goal::StepBasic(stepper) => stepper.add_to(stops, machine),
            Goal::Free | Goal::Limit | Goal::Exit | Goal::NextRasterLine(_) | Goal::EndOfRecording => {}
        }
    }
}
