//! What the machine is being run for.

use syracuse_machine::Limit;

use super::stepper::Stepper;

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

impl Task {
    pub(crate) fn new(goal: Goal, limit: Limit) -> Self {
        Self { goal, limit, failure: None, heeds_breakpoints: true, then_resume: false }
    }

    pub(super) fn awaited_address(&self) -> Option<u32> {
        match &self.goal {
            Goal::Arrival { address, .. } => Some(*address),
            Goal::Step(stepper) => stepper.awaited_address(),
            Goal::Free | Goal::Limit | Goal::NextRasterLine(_) | Goal::EndOfRecording => None,
        }
    }
}
