//! The box that asks for a floppy on behalf of the desktop's own tasks. FileSwitch would write across the windows.

use serde::{Deserialize, Serialize};
use syracuse_kernel::layout::psr;
use syracuse_kernel::{Continuation, Error, Module, Os, Result};
use syracuse_riscos::swi;

use super::Inbox;
use crate::apps::filer::protocol::FILER;
use crate::apps::runtime::Apps;

// OS_UpCall's reasons.
pub const MEDIA_NOT_PRESENT: u32 = 1;
pub const MEDIA_NOT_KNOWN: u32 = 2;
pub const SEARCH_ENDED: u32 = 4;
// A claimant's answers.
const LOOK_AGAIN: u32 = 0;
const GIVE_UP: u32 = u32::MAX;

// Wimp_ReportError's flags. The first is also an answer.
const CANCEL: u32 = 1 << 1;
const BARE_TITLE: u32 = 1 << 4;
const RETURNS_AT_ONCE: u32 = 1 << 5;
const CLOSES: u32 = 1 << 6;

/// It is called again and again until the disc is found, and the box stays up meanwhile.
pub fn ask(os: &mut Os) -> Result {
    if !Apps::of(os).is_in(os.task_id()) {
        return Ok(());
    }
    let question = Error::new(0, format!("Please insert disc '{}'", os.read_string(os.reg(2))?));
    let (block, title) = (os.error_block(&question), os.scratch_string(FILER));
    Inbox::of_mut(os).is_asking_for_disc = true;
    os.try_swi(swi::Wimp_ReportError, &[block, CANCEL | BARE_TITLE | RETURNS_AT_ONCE, title]);
    os.then(Asked);
    Ok(())
}

pub fn stop_asking(os: &mut Os) {
    if std::mem::take(&mut Inbox::of_mut(os).is_asking_for_disc) {
        os.try_swi(swi::Wimp_ReportError, &[0, CLOSES]);
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Asked;

impl Continuation for Asked {
    const NAME: &str = "Filer's request for a disc";

    fn resume(self, os: &mut Os) -> Result {
        let gives_up = os.returned().error.is_some() || os.returned().r[1] == CANCEL;
        os.set_reg(0, if gives_up { GIVE_UP } else { LOOK_AGAIN });
        os.frame.link = os.frame.link & !(psr::PC | psr::V) | os.rom.entry("intercept")?;
        Ok(())
    }
}
