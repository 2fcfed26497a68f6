//! Tasks. Each owns the calls that wait for its code, its environment's handlers and its floating-point registers, and
//! its pages carry its number. One runs at a time, and an error or an exit touches only that one.

use serde::{Deserialize, Serialize};
use syracuse_machine::Fpa;

use super::frame::{Frame, Registers, Routine, Step, Waiting};
use super::module::Pending;
use super::os::Os;
use crate::layout::psr;

/// OS_ChangeEnvironment's numbers.
pub mod handler {
    pub const MEMORY_LIMIT: usize = 0;
    pub const UNDEFINED_INSTRUCTION: usize = 1;
    pub const PREFETCH_ABORT: usize = 2;
    pub const DATA_ABORT: usize = 3;
    pub const ADDRESS_EXCEPTION: usize = 4;
    pub const ERROR: usize = 6;
    pub const CALLBACK: usize = 7;
    pub const BREAKPOINT: usize = 8;
    pub const ESCAPE: usize = 9;
    pub const EVENT: usize = 10;
    pub const EXIT: usize = 11;
    pub const UNUSED_SWI: usize = 12;
    pub const EXCEPTION_REGISTERS: usize = 13;
    pub const APPLICATION_SPACE: usize = 14;
    pub const ACTIVE_OBJECT: usize = 15;
    pub const UPCALL: usize = 16;
    pub const COUNT: usize = 17;
}

/// For each of OS_ChangeEnvironment's numbers, an address, an R12 and a buffer.
pub type Handlers = [[u32; 3]; handler::COUNT];

/// The bits of the callback flag in page zero.
const HANDLER_REQUESTED: u8 = 1;
pub const CALLBACKS_WAITING: u8 = 4;

/// The first task, which a reset makes and nothing ends, has the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TaskId(pub u32);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Task {
    pub id: TaskId,
    /// The task that started it.
    pub parent: TaskId,
    /// The services that are waiting for guest code to return, outermost first.
    pub waiting: Vec<Waiting>,
    pub handlers: Handlers,
    /// What started applications and goes on when those end, outermost first.
    pub callers: Vec<Caller>,
    /// A program has said how much application space it wants.
    pub slot_is_chosen: bool,
    /// The built-in module that last became the application, and so lives in application space as others do.
    #[serde(default)]
    pub module_in_slot: Option<u32>,
}

/// Such as an Obey file that has started an application.
#[derive(Clone, Serialize, Deserialize)]
pub struct Caller {
    /// Last first.
    pub steps: Vec<Pending>,
    pub handlers: Handlers,
}

/// A task that is not running, with what it had in the processor.
#[derive(Clone, Serialize, Deserialize)]
pub struct Parked {
    pub task: Task,
    /// The call in which it stopped.
    pub frame: Frame,
    /// R13 and R14 of user mode.
    pub user_registers: [u32; 2],
    #[serde(with = "serde_bytes")]
    pub supervisor_stack: Vec<u8>,
    pub floating_point: Fpa,
    /// The handles of the files that stand in for its keyboard and screen.
    pub redirection: [u32; 2],
    pub wants_callback_handler: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Tasks {
    pub present: Task,
    pub parked: Vec<Parked>,
    /// How many have been started since the first.
    pub started: u32,
}

impl Tasks {
    /// Every continuation that any of them holds.
    pub fn pending_mut(&mut self) -> Vec<&mut Pending> {
        let mut frames = Vec::new();
        let mut tasks = vec![&mut self.present];
        for Parked { task, frame, .. } in &mut self.parked {
            tasks.push(task);
            frames.push(frame);
        }
        let mut pending = Vec::new();
        for Task { waiting, callers, .. } in tasks {
            frames.extend(waiting.iter_mut().map(|waiting| &mut waiting.frame));
            pending.extend(callers.iter_mut().flat_map(|caller| &mut caller.steps));
        }
        let steps = frames.into_iter().flat_map(|frame| frame.steps.iter_mut().chain(&mut frame.scheduled));
        pending.extend(steps.filter_map(Step::pending_mut));
        pending
    }
}

impl Task {
    pub fn routine(&self, handler: usize) -> Routine {
        let [address, r12, _] = self.handlers[handler];
        Routine { address, r12 }
    }

    /// Whether what is running lives in application space, so that the space cannot be taken from it.
    pub fn application_is_running(&self) -> bool {
        let object = self.routine(handler::ACTIVE_OBJECT).address;
        object < self.routine(handler::APPLICATION_SPACE).address || self.module_in_slot == Some(object)
    }
}

impl Os<'_> {
    pub(crate) fn task(&self) -> &Task {
        &self.core.tasks.present
    }

    pub(crate) fn task_mut(&mut self) -> &mut Task {
        &mut self.core.tasks.present
    }

    pub fn task_id(&self) -> TaskId {
        self.task().id
    }

    /// Whether a program has put its own error handler in place of the default.
    pub(crate) fn has_error_handler(&self) -> bool {
        self.task().routine(handler::ERROR).address != self.rom.error_handler
    }

    /// Schedules the escape or the event handler.
    pub(crate) fn call_handler(&mut self, handler: usize, r: Registers, r11: u32) {
        let routine = self.task().routine(handler);
        if routine.address != self.rom.idle_handler {
            let mut gate = self.gate(routine, r);
            gate.high[1] = r11;
            gate.psr |= psr::I;
            self.enter(gate);
            self.frame.scheduled.push(Step::HandlerReturned);
        }
    }

    /// Enters the callback or the breakpoint handler, with the caller's registers in its buffer.
    pub(crate) fn enter_with_registers_saved(&mut self, handler: usize) {
        let [address, r12, buffer] = self.task().handlers[handler];
        let cpu = self.machine.cpu_mut();
        cpu.set_psr(psr::I | psr::USR);
        let ends = [cpu.reg(13), cpu.reg(14), self.frame.link];
        cpu.set_reg(12, r12);
        let saved: Vec<u32> = self.frame.r.iter().chain(&self.frame.high).chain(&ends).copied().collect();
        // A bad buffer is the program's own affair: its handler will find that out.
        self.write_words(buffer, &saved).ok();
        self.jump(address & psr::PC | psr::I | psr::SVC);
    }

    pub(crate) fn set_callback_flag(&mut self, bit: u8, set: bool) {
        let flag = self.system_byte(self.rom.callback_flag) & (HANDLER_REQUESTED | CALLBACKS_WAITING);
        self.set_system_byte(self.rom.callback_flag, if set { flag | bit } else { flag & !bit });
    }

    /// OS_SetCallBack.
    pub(crate) fn request_callback_handler(&mut self) {
        self.set_callback_flag(HANDLER_REQUESTED, true);
    }

    pub(crate) fn take_handler_request(&mut self) -> bool {
        let requested = self.system_byte(self.rom.callback_flag) & HANDLER_REQUESTED != 0;
        self.set_callback_flag(HANDLER_REQUESTED, false);
        requested
    }
}
