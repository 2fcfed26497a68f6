//! Waiting for the user to read what has been printed.

use serde::{Deserialize, Serialize};
use syracuse_kernel::interrupts::RunCallbacks;
use syracuse_kernel::{Continuation, Module, Os, Result, input, modules};
use syracuse_riscos::service;

use super::keyboard;
use crate::wimp::state::Wimp;

/// Schedules the news that the Wimp needs the real screen and keyboard, or no longer does. A task window heeds it.
pub fn tell_modules(os: &mut Os, is_waiting: bool) {
    modules::service_call(os, &[is_waiting.into(), service::WIMP_REPORT_ERROR]);
}

/// Schedules the prompt, and the wait for any key or click.
pub fn ask(os: &mut Os) {
    os.print("Press SPACE or click mouse to continue\n");
    keyboard::flush(os);
    os.then(Prompting::Look { held: input::mouse_buttons(os) });
}

/// With the mouse buttons that were down at the last look.
#[derive(Clone, Serialize, Deserialize)]
pub enum Prompting {
    Look { held: u8 },
    Looked { held: u8 },
}

impl Continuation for Prompting {
    const NAME: &str = "Wimp's prompt";

    fn resume(self, os: &mut Os) -> Result {
        let buttons = input::mouse_buttons(os);
        match self {
            Self::Look { held } => {
                keyboard::look_for_key(os);
                os.then(Self::Looked { held });
            }
            Self::Looked { held } if keyboard::key_found(os).is_some() || buttons & !held != 0 => {
                // The click is not for the window that is under the pointer.
                Wimp::of_mut(os).pointer.buttons = buttons.into();
                keyboard::flush(os);
            }
            Self::Looked { .. } => {
                os.wait();
                os.then(RunCallbacks);
                os.then(Self::Look { held: buttons });
            }
        }
        Ok(())
    }
}
