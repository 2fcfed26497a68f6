//! The tasks that have called Wimp_Initialise.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Routine, TaskId};

use super::event::{Event, action, field};

/// A handle is a serial number above a slot's own number.
const FIRST_SLOT_NUMBER: u32 = 0x1480;
const SERIAL_SHIFT: u32 = 21;
const SERIALS: u32 = 1 << 10;
pub const MOST_TASKS: u32 = 128;
/// The first version whose tasks may have poll words and lists of messages.
pub const RISC_OS_3: u32 = 300;

#[derive(Clone, Serialize, Deserialize)]
pub struct Task {
    pub handle: u32,
    pub id: TaskId,
    pub name: String,
    /// The Wimp version that it knows.
    pub version: u32,
    /// `None` if it wants them all.
    pub messages: Option<BTreeSet<u32>>,
    pub is_module: bool,
    /// It is one of the desktop's own.
    pub is_built_in: bool,
    pub has_polled: bool,
    /// Its call of Wimp_Poll, while it is in one.
    pub poll: Option<Poll>,
    /// What that call is to return, once the task is running again.
    pub delivery: Option<Event>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Poll {
    pub mask: u32,
    /// The monotonic time before which it wants no null event.
    pub idle_until: Option<u32>,
    pub word: Option<u32>,
}

/// A command that Wimp_StartTask has started, and that has neither polled nor ended.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Start {
    pub parent: TaskId,
    pub child: TaskId,
    /// It has not called Wimp_Initialise.
    pub is_plain_command: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Tasks {
    /// In the order of their slots.
    pub list: Vec<Task>,
    pub last_serial: u32,
    pub starts: Vec<Start>,
    /// Those that are to end as soon as they can be run.
    pub doomed: Vec<TaskId>,
    /// The slot of the task that last had a null event.
    pub last_null: u32,
    /// The keyboard was not read at the last turn, since the mouse had news.
    pub are_keys_overdue: bool,
    pub next_slot_size: Option<u32>,
    /// The task to which Wimp_ClaimFreeMemory has lent the free pool, and how many bytes that was.
    pub claim: Option<(TaskId, u32)>,
    /// The routines that are called as Wimp_Poll is entered and as it returns.
    pub filters: [Option<Routine>; 2],
    pub phase: Phase,
    /// The desktop is being started for a program, and not by `*Desktop`.
    pub is_starting_unasked: bool,
    pub pointing: Pointing,
    /// Alt and Break were down at the last tick.
    pub is_watchdog_held: bool,
}

/// How far the pointing out of a program's icon has got.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pointing {
    #[default]
    NoIcon,
    /// At this monotonic time.
    SeenAt(u32),
    Done,
}

/// The desktop starts by stages, so that a program which only calls in passing leaves no desktop behind.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Phase {
    #[default]
    Absent,
    /// Its own tasks are being started.
    Starting,
    /// They are there, but nothing has needed them.
    Ready,
    /// A program has polled, or the user has asked for the desktop.
    Wanted,
    Running,
}

pub fn slot_of(handle: u32) -> u32 {
    (handle & 0xFFFF).wrapping_sub(FIRST_SLOT_NUMBER) / 4
}

impl Task {
    pub fn slot(&self) -> u32 {
        slot_of(self.handle)
    }

    /// Whether it is in Wimp_Poll, and has not masked this reason.
    pub fn accepts(&self, reason: u32) -> bool {
        self.poll.is_some_and(|poll| poll.mask.unbounded_shr(reason) & 1 == 0)
    }

    pub fn wants(&self, event: &Event) -> bool {
        let code = event.word(field::ACTION);
        let is_listed = code == action::QUIT || self.messages.as_ref().is_none_or(|codes| codes.contains(&code));
        self.accepts(event.reason) && (is_listed || !event.is_message())
    }
}

impl Tasks {
    pub fn is_running(&self) -> bool {
        self.phase == Phase::Running
    }

    pub fn get(&self, handle: u32) -> Option<&Task> {
        self.list.iter().find(|task| task.handle == handle)
    }

    pub fn get_mut(&mut self, handle: u32) -> Option<&mut Task> {
        self.list.iter_mut().find(|task| task.handle == handle)
    }

    pub fn with_id(&self, id: TaskId) -> Option<&Task> {
        self.list.iter().find(|task| task.id == id)
    }

    /// A handle for the lowest free slot.
    pub fn new_handle(&mut self) -> Option<u32> {
        let slot = (0..MOST_TASKS).find(|&slot| self.list.iter().all(|task| task.slot() != slot))?;
        self.last_serial = self.last_serial % (SERIALS - 1) + 1;
        Some(self.last_serial << SERIAL_SHIFT | (FIRST_SLOT_NUMBER + 4 * slot))
    }
}
