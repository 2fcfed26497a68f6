//! What is kept for each child.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Error, Module, Os, Result, TaskId};
use syracuse_riscos::error;

use super::TaskWindow;
use super::keyboard::Keyboard;
use super::options::{Options, Parent};

/// Each of the three buffers in a child's workspace.
pub const BUFFER_SIZE: u32 = 256;
pub const WORKSPACE_SIZE: u32 = 3 * BUFFER_SIZE;
/// Only what is printed under interrupts, when it cannot be sent, comes near this.
const MOST_OUTPUT: usize = 1 << 16;
/// How many bytes follow each control code.
const PARAMETERS: [u8; 32] =
    [0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 5, 0, 0, 1, 9, 8, 5, 0, 0, 4, 4, 0, 2];

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Phase {
    /// Its program has the processor, and the vectors are claimed.
    #[default]
    Running,
    /// It is in Wimp_Poll.
    Paused,
    /// Its program is in Wimp_ReportError, whose box needs the real screen and keyboard.
    Reporting,
}

/// How far a child has got in finding a parent.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Search {
    #[default]
    NotBegun,
    Asked,
    /// The server has been started, and everyone has been asked again.
    AskedAgain,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Child {
    pub task: TaskId,
    /// Its Wimp task handle.
    pub handle: u32,
    /// A block of the RMA.
    pub workspace: u32,
    pub options: Options,
    pub search: Search,
    /// Its parent has had TaskWindow_Ego.
    pub has_greeted: bool,
    pub keyboard: Keyboard,
    #[serde(with = "serde_bytes")]
    pub output: Vec<u8>,
    /// How many of the next bytes belong to a control code that was left out.
    pub bytes_to_skip: u8,
    pub phase: Phase,
    /// Centiseconds since it last let the other tasks run.
    pub ticks: u32,
    pub is_suspended: bool,
    /// It has been told to end, and its program's exit handler is the last that will run.
    pub is_dying: bool,
    /// The `*Exec` and `*Spool` handles that are not in force: the desktop's while it runs, and otherwise its own.
    pub other_streams: [u8; 2],
    /// While it is paused, the escape condition that its program had not yet seen to.
    pub escape_flag: u8,
    /// The poll word that it is waiting for, in OS_UpCall 6.
    pub sleeps_on: Option<u32>,
}

impl Child {
    /// The child whose task this is.
    pub fn present<'a>(os: &'a Os) -> Option<&'a Self> {
        TaskWindow::of(os).children.iter().find(|child| child.task == os.task_id())
    }

    pub fn present_mut<'a>(os: &'a mut Os) -> Result<&'a mut Self> {
        let task = os.task_id();
        let child = TaskWindow::of_mut(os).children.iter_mut().find(|child| child.task == task);
        child.ok_or_else(|| Error::new(error::BAD_TASK, "This is not a task window"))
    }

    /// The same, while its program has the processor.
    pub fn running<'a>(os: &'a mut Os) -> Option<&'a mut Self> {
        Self::present_mut(os).ok().filter(|child| child.phase == Phase::Running)
    }

    /// For Wimp_Poll and for messages.
    pub fn block(&self) -> u32 {
        self.workspace
    }

    /// For what is typed at its prompt.
    pub fn line(&self) -> u32 {
        self.workspace.wrapping_add(BUFFER_SIZE)
    }

    /// For input that comes by Message_RAMTransmit.
    pub fn transfer_buffer(&self) -> u32 {
        self.workspace.wrapping_add(2 * BUFFER_SIZE)
    }

    pub fn parent(&self) -> Option<Parent> {
        self.options.parent
    }

    /// Whether it has a window, or is bound to get one.
    pub fn is_shown(&self) -> bool {
        self.parent().is_some() || self.options.opens_at_once || !self.output.is_empty()
    }

    /// Keeps a printed byte for the parent. Without `-ctrl`, a line feed is the only control code that it gets.
    pub fn print(&mut self, byte: u8) {
        let parameters = PARAMETERS.get(usize::from(byte)).filter(|_| byte != b'\n');
        if self.bytes_to_skip > 0 {
            self.bytes_to_skip -= 1;
        } else if let Some(&count) = parameters.filter(|_| !self.options.passes_control_codes) {
            self.bytes_to_skip = count;
        } else if !self.is_dying && self.output.len() < MOST_OUTPUT {
            self.output.push(byte);
        }
    }
}
