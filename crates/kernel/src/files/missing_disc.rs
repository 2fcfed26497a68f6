//! Asking for a disc that is in no drive: OS_UpCall 1, 2 and 4, and the prompt that the desktop gives for them.

use serde::{Deserialize, Serialize};
use syracuse_machine::Time;
use syracuse_riscos::os_byte::variable;
use syracuse_riscos::{charset, swi};

use super::guest::MissingDisc;
use super::names::disc::Disc;
use super::names::system::SystemId;
use crate::runtime::ShowByte;
use crate::{Calls, Continuation, Os, Result, input, text};

// The reasons of OS_UpCall.
const MEDIA_NOT_PRESENT: u32 = 1;
const MEDIA_NOT_KNOWN: u32 = 2;
const SEARCH_ENDED: u32 = 4;
/// In R0, from a claimant.
const LOOK_AGAIN: u32 = 0;
const ANY_DRIVE: u32 = u32::MAX;
/// How long to wait for the user before the drives are looked at again.
const CENTISECONDS: u32 = 100;
/// Looking takes time, so that the machine runs between the calls to a claimant that never waits.
const CYCLES_TO_LOOK: u32 = 400_000;

const ESCAPE: u8 = 27;

/// The window manager provides this, to ask in a box while the desktop is showing.
#[derive(Clone, Copy)]
pub struct DiscBox {
    pub has_screen: fn(&Os) -> bool,
    /// Schedules one look for an answer, with the box put up if it is not yet.
    pub show: fn(&mut Os, &str),
    /// What that look found.
    pub is_cancelled: fn(&Os) -> bool,
    pub close: fn(&mut Os),
}

fn disc_box(os: &Os) -> Option<DiscBox> {
    os.registry.provided::<DiscBox>().next().copied()
}

pub fn register(calls: &mut Calls) {
    calls.hook(|os, disc: &MissingDisc| {
        os.then(Search { disc: disc.clone(), tries: 0, escape_status: None, has_box: false, stage: Stage::Looking });
    });
    calls.continuation::<Search>();
}

#[derive(Clone, Serialize, Deserialize)]
struct Search {
    disc: MissingDisc,
    tries: u32,
    /// Once the prompt is up, Escape is an ordinary key, and this is the setting to put back.
    escape_status: Option<u8>,
    has_box: bool,
    stage: Stage,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Stage {
    Looking,
    Asked,
    WaitingUntil(Time),
    BoxShown,
}

impl Continuation for Search {
    const NAME: &str = "search for a disc";

    fn resume(self, os: &mut Os) -> Result {
        match self.stage {
            Stage::Looking => self.look(os),
            Stage::Asked => match os.returned().r[0] {
                LOOK_AGAIN => self.look_again(os),
                unclaimed if unclaimed == self.reason() => return self.ask_user(os),
                _ => self.end(os),
            },
            Stage::BoxShown if disc_box(os).is_none_or(|it| (it.is_cancelled)(os)) => self.end(os),
            Stage::BoxShown => self.look_again(os),
            Stage::WaitingUntil(time) => match input::next_from_keyboard(os) {
                Some(ESCAPE) => self.end(os),
                Some(_) => return self.look_again_after_key(os),
                None if os.machine.now() >= time => self.look_again(os),
                None => {
                    os.wait();
                    os.then(self);
                }
            },
        }
        Ok(())
    }
}

/// On RISC OS the prompt is the desktop's. A program that is started as if from there is given its scrap directory.
fn is_as_in_desktop(os: &Os) -> bool {
    text::variable(os, "Wimp$ScrapDir").is_some()
}

impl Search {
    fn reason(&self) -> u32 {
        if self.disc.is_known { MEDIA_NOT_PRESENT } else { MEDIA_NOT_KNOWN }
    }

    fn is_found(&self, os: &mut Os) -> bool {
        let system = SystemId::numbered(os, self.disc.system);
        system.is_some_and(|system| matches!(Disc::matching(os, &system, &self.disc.name, 0), Ok(Some(_))))
    }

    fn look(self, os: &mut Os) {
        if self.is_found(os) {
            return self.end(os);
        }
        let [name, medium] = [&self.disc.name, "disc"].map(|text| os.scratch_string(text));
        let r = [self.reason(), self.disc.system, name, ANY_DRIVE, self.tries, CENTISECONDS, medium];
        os.try_swi(swi::OS_UpCall, &r);
        os.then(Self { stage: Stage::Asked, tries: self.tries.wrapping_add(1), ..self });
    }

    fn look_again(self, os: &mut Os) {
        os.charge(CYCLES_TO_LOOK);
        os.then(Self { stage: Stage::Looking, ..self });
    }

    fn look_again_after_key(self, os: &mut Os) -> Result {
        if !self.is_found(os) {
            self.show_prompt(os)?;
        }
        self.look_again(os);
        Ok(())
    }

    fn ask_user(self, os: &mut Os) -> Result {
        match disc_box(os).filter(|it| (it.has_screen)(os)) {
            Some(it) => {
                (it.show)(os, &self.question());
                os.then(Self { stage: Stage::BoxShown, has_box: true, ..self });
            }
            None if is_as_in_desktop(os) => return self.wait_for_user(os),
            None => self.end(os),
        }
        Ok(())
    }

    fn question(&self) -> String {
        format!("Please insert disc '{}'", self.disc.name.replace(char::is_control, "?"))
    }

    fn wait_for_user(mut self, os: &mut Os) -> Result {
        if self.escape_status.is_none() {
            self.show_prompt(os)?;
            self.escape_status = Some(os.byte_variable(variable::ESCAPE_STATUS));
            os.set_byte_variable(variable::ESCAPE_STATUS, 1);
            // What was typed ahead is no answer.
            while input::next_from_keyboard(os).is_some() {}
        }
        let until = os.machine.now() + Time::from_millis(10 * u64::from(CENTISECONDS));
        os.then(Self { stage: Stage::WaitingUntil(until), ..self });
        Ok(())
    }

    /// Straight to the screen, since output may be going to a file on the very disc that is missing.
    fn show_prompt(&self, os: &mut Os) -> Result {
        const TEXT_AT_TEXT_CURSOR: char = '\x04';
        let prompt = format!("{TEXT_AT_TEXT_CURSOR}\n\r{}\n\r", self.question());
        charset::bytes(&prompt).into_iter().try_for_each(|byte| os.run_hooks(ShowByte(byte)))
    }

    /// Found or not, the operation is run again, and sees for itself.
    fn end(self, os: &mut Os) {
        if let Some(status) = self.escape_status {
            os.set_byte_variable(variable::ESCAPE_STATUS, status);
        }
        if let Some(it) = disc_box(os).filter(|_| self.has_box) {
            (it.close)(os);
        }
        if self.tries > 0 {
            os.try_swi(swi::OS_UpCall, &[SEARCH_ENDED]);
        }
    }
}
