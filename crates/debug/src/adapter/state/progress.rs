//! What the editor has asked for, and how far that has got.

use std::collections::VecDeque;

use syracuse_timeline::{Position, Register, Timeline};

use crate::adapter::target::Build;
use crate::adapter::wire::Arguments;
use crate::error::Result;

/// The arguments of `launch` or `attach` that concern the debugger rather than the machine.
#[derive(Default)]
pub struct Plan {
    /// The machine was started for this editor, and ends when the editor leaves.
    pub(crate) is_launched: bool,
    pub(crate) stops_on_entry: bool,
    pub(crate) is_without_debugging: bool,
    pub(crate) arguments: Arguments,
    /// Commands from elsewhere than `commands`, to be done before those.
    pub first_commands: Vec<String>,
    pub(crate) commands: Vec<String>,
    /// The program starts again when it changes, so its end is not the session's.
    pub is_watching: bool,
    pub build: Option<Box<dyn Build>>,
}

impl Plan {
    pub fn for_launch(arguments: &Arguments) -> Result<Self> {
        Ok(Self { is_launched: true, ..Self::for_attach(arguments)? })
    }

    pub fn for_attach(arguments: &Arguments) -> Result<Self> {
        Ok(Self {
            stops_on_entry: arguments.flag("stopOnEntry")?,
            is_without_debugging: arguments.flag("noDebug")?,
            commands: arguments.strings("commands")?,
            arguments: arguments.clone(),
            ..Self::default()
        })
    }
}

/// What the editor believes.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Phase {
    /// There is no machine yet.
    #[default]
    Opening,
    /// There is one, but the editor has yet to finish setting breakpoints.
    Configuring,
    Running,
    Stopped(Moment),
    /// The program has ended, and will start again when it is changed. To the editor it is running.
    AwaitingChange,
    /// It has been told that the session is over.
    Terminated,
}

/// Enough of a stopped machine to tell that someone else has moved or changed it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Moment {
    pub position: Position,
    pub pc: u32,
    pokes: u64,
    registers: [u32; 16],
}

impl Moment {
    pub(crate) fn of(timeline: &Timeline) -> Self {
        let register = |number| if number < 15 { Register::Current(number as u8) } else { Register::R15 };
        let registers = std::array::from_fn(|number| register(number).read(timeline.machine().cpu()));
        Self { position: timeline.position(), pc: timeline.machine().cpu().pc(), pokes: timeline.pokes(), registers }
    }
}

#[derive(Default)]
pub(crate) struct Progress {
    pub phase: Phase,
    /// `configurationDone` has come, which it may before there is a machine.
    pub is_configured: bool,
    /// The target's count of machines, as far as it has been followed.
    pub generation: u64,
    /// The plan's commands that are still to be done. It is `None` once they are, and the machine has been let go.
    pub script: Option<VecDeque<String>>,
    /// The last of those, if it ran the machine and how that ended is yet to be looked at.
    pub running_line: Option<String>,
    /// Why that has failed.
    pub line_failure: Option<String>,
    /// The machine is on a step of the editor's, and those commands wait.
    pub is_stepping: bool,
    /// The machine was stopped when the editor attached, and is to stay so.
    pub was_held: bool,
    /// The breakpoints that those commands have set, and would set again after a restart.
    pub script_stops: Vec<u32>,
    /// The breakpoints that wait for the program's start.
    pub entry_stops: Vec<u32>,
    /// The breakpoint that catches an error of BASIC's while the program's PROCs are still there to be seen.
    pub error_stop: Option<u32>,
    /// The last stop was at that, so the crash that follows is no news.
    pub has_shown_error: bool,
    /// The last crash's report.
    pub crash: Option<String>,
    /// What the machine is stopped by, if that is an exception: its name and its description.
    pub exception: Option<(String, String)>,
    /// The editor has been told of a crash here.
    pub crashed_at: Option<Moment>,
    /// The whole of Syracuse is to end.
    pub is_ending: bool,
    /// The editor has said goodbye.
    pub has_left: bool,
}

impl Progress {
    /// The breakpoints that are neither the editor's nor the user's.
    pub(crate) fn take_own_stops(&mut self) -> Vec<u32> {
        self.entry_stops.drain(..).chain(self.error_stop.take()).collect()
    }

    /// A stop ends the command that was running the machine. The others, if there are any, wait.
    pub(crate) fn interrupt_script(&mut self) {
        if self.running_line.take().is_some() {
            self.script.take_if(|rest| rest.is_empty());
        }
    }

    /// What is left when the machine starts again.
    pub(crate) fn for_new_machine(&self, generation: u64) -> Self {
        let Self { is_configured, is_ending, has_left, .. } = *self;
        Self { phase: Phase::Configuring, generation, is_configured, is_ending, has_left, ..Self::default() }
    }
}
