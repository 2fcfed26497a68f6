//! Alt and Break stop a program that will not give the desktop back, as they do from RISC OS 3.5 on.

use serde::{Deserialize, Serialize};
use syracuse_kernel::interrupts::Tick;
use syracuse_kernel::{Calls, Continuation, Error, Module, Os, Result, input, program};
use syracuse_riscos::swi;

use crate::wimp::boxes::error_box::flag;
use crate::wimp::state::Wimp;

/// The internal key numbers.
const ALT: u8 = 2;
const BREAK: u8 = 44;

pub fn register(calls: &mut Calls) {
    calls.hook(|os, _: &Tick| watch_keys(os));
    calls.trap("trap_watchdog", interrupt);
    calls.continuation::<Asked>();
}

fn watch_keys(os: &mut Os) -> Result {
    let are_down = Wimp::of(os).tasks.is_running() && input::is_down(os, BREAK) && input::is_down(os, ALT);
    if !std::mem::replace(&mut Wimp::of_mut(os).tasks.is_watchdog_held, are_down) && are_down {
        os.try_swi(swi::OS_AddCallBack, &[os.rom.entry("watchdog")?]);
    }
    Ok(())
}

/// In a callback, which has interrupted whatever is running.
fn interrupt(os: &mut Os) {
    let tasks = &Wimp::of(os).tasks;
    match tasks.with_id(os.task_id()) {
        Some(task) if task.poll.is_none() && !task.is_built_in => {
            let question = format!("Stop {}? Anything that it has not saved will be lost.", task.name);
            let (block, title) = (os.error_block(&Error::new(0, question)), os.scratch_string("Alt and Break"));
            os.call_swi(swi::Wimp_ReportError, &[block, flag::OK | flag::CANCEL | flag::BARE_TITLE, title]);
            os.then(Asked);
        }
        // One that has the whole screen cannot be asked about without spoiling it.
        None if tasks.starts.iter().any(|start| start.child == os.task_id()) => stop(os),
        _ => {}
    }
}

fn stop(os: &mut Os) {
    program::abandon_task(os);
    input::set_escape(os, false);
}

#[derive(Clone, Serialize, Deserialize)]
struct Asked;

impl Continuation for Asked {
    const NAME: &str = "watchdog's question";

    fn resume(self, os: &mut Os) -> Result {
        if os.returned().r[1] == flag::OK {
            stop(os);
        }
        Ok(())
    }
}
