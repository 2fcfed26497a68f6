//! What programs, and the task manager, may ask about the desktop.

use syracuse_kernel::{Module, Os, Result, memory};

use super::life::VERSION;
use crate::wimp::boxes::{command_window, mode};
use crate::wimp::screen::sprites;
use crate::wimp::state::task::Task;
use crate::wimp::state::{Wimp, errors};

/// A task, as the task manager lists it.
pub struct Listed {
    pub handle: u32,
    pub name: String,
    pub slot: u32,
    pub is_module: bool,
}

pub fn task_list(os: &Os) -> Vec<Listed> {
    let listed = |task: &Task| Listed {
        handle: task.handle,
        name: task.name.clone(),
        slot: memory::slot_size_of(os, task.id),
        is_module: task.is_module,
    };
    Wimp::of(os).tasks.list.iter().map(listed).collect()
}

/// Wimp_ReadSysInfo.
pub fn read(os: &mut Os) -> Result {
    const TASK_COUNT: u32 = 0;
    const MODE: u32 = 1;
    const SPRITE_SUFFIX: u32 = 2;
    const STATE: u32 = 3;
    const WRITE_DIRECTION: u32 = 4;
    const PRESENT_TASK: u32 = 5;
    const WIMP_VERSION: u32 = 7;
    // A program that was opened for the user counts as started from the desktop, which comes when it is needed.
    let is_in_desktop = command_window::is_state_desktop(os);
    let wimp = Wimp::of(os);
    let results = match os.reg(0) {
        TASK_COUNT if is_in_desktop || wimp.tasks.is_running() => vec![wimp.tasks.list.len().max(1) as u32],
        TASK_COUNT => vec![0],
        MODE => vec![mode::desktop_mode(os)],
        SPRITE_SUFFIX => vec![os.scratch_string(&sprites::suffix(os))],
        STATE => vec![is_in_desktop.into()],
        WRITE_DIRECTION => vec![wimp.screen.is_right_to_left.into()],
        PRESENT_TASK => wimp.tasks.with_id(os.task_id()).map_or(vec![0, 0], |task| vec![task.handle, task.version]),
        WIMP_VERSION => vec![VERSION],
        _ => return Err(errors::bad_r0()),
    };
    os.set_regs(&results);
    Ok(())
}
