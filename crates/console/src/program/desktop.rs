//! A program's dealings with the Wimp, which draws by the VDU drivers too, and expects someone to be watching.

use serde::{Deserialize, Serialize};
use syracuse_machine::{Computer, Time};
use syracuse_riscos::swi;

use super::{Failure, Program, text_at};

// In Wimp_Poll's mask.
const NO_NULL_EVENTS: u32 = 1 << 0;
const HAS_POLL_WORD: u32 = 1 << 22;
/// In Wimp_ReportError's flags.
const CLOSES_BOX: u32 = 1 << 6;
/// The window that the C library asks for when a signal ends a program.
const POSTMORTEM_TITLE: &str = "Postmortem";

/// A task that has asked for nothing but clicks, keys and messages, and has had none in this time, will have none.
const LONGEST_SLEEP: Time = Time::from_secs(30);

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Desktop {
    /// A task is drawing its window, so any text is part of a picture.
    is_redrawing: bool,
    /// The Wimp has its error box up, or is saying "Press SPACE or click mouse to continue".
    pub is_prompting: bool,
    /// Since when the program has been waiting for someone to do something.
    asleep_since: Option<Time>,
}

impl Desktop {
    pub(super) fn is_drawing(&self) -> bool {
        self.is_redrawing || self.is_prompting
    }
}

impl Program {
    /// Whether a SWI is one of the Wimp's.
    pub fn is_wimp_call(number: u32) -> bool {
        swi::chunk_of(number & !swi::X) == swi::Wimp_Initialise
    }

    /// Any task has called the Wimp, with this R0 and R1. `is_own` says whether it is one of the program's.
    pub fn hear_wimp_call(&mut self, computer: &mut dyn Computer, number: u32, [r0, r1]: [u32; 2], is_own: bool) {
        match number & !swi::X {
            swi::Wimp_RedrawWindow | swi::Wimp_UpdateWindow => self.desktop.is_redrawing = true,
            swi::Wimp_CloseDown => self.desktop.is_redrawing = false,
            swi::Wimp_Poll | swi::Wimp_PollIdle => {
                self.desktop.is_redrawing = false;
                if is_own {
                    let is_asleep = r0 & (NO_NULL_EVENTS | HAS_POLL_WORD) == NO_NULL_EVENTS;
                    self.desktop.asleep_since = is_asleep.then(|| computer.now());
                }
            }
            // Acorn's C library takes aborts for itself, so they never become errors.
            swi::Wimp_CommandWindow if text_at(computer, r0) == POSTMORTEM_TITLE => self.hear_postmortem(computer),
            swi::Wimp_ReportError if self.is_at_console() && r1 & CLOSES_BOX == 0 => {
                let Failure { message, .. } = Failure::at(computer, r0);
                self.give_up(computer, &format!("The program opened an error box, which nobody can answer: {message}"));
            }
            _ => {}
        }
    }

    /// The program is doing something other than waiting in Wimp_Poll.
    pub fn hear_activity(&mut self) {
        self.desktop.asleep_since = None;
    }

    /// Service_WimpReportError.
    pub fn hear_wimp_prompt(&mut self, is_prompting: bool) {
        self.desktop.is_prompting = is_prompting;
    }

    /// To be called now and then, while the desktop runs.
    pub fn check_for_sleep(&mut self, computer: &mut dyn Computer) {
        let has_overslept = self.desktop.asleep_since.is_some_and(|since| computer.now() - since > LONGEST_SLEEP);
        if self.is_at_console() && has_overslept {
            self.give_up(computer, "The program is waiting for someone to use the desktop; run it without --console");
        }
    }
}
