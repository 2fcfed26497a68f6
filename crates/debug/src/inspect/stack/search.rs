//! Finding the caller of a routine that never returns, by searching R14 and the stack.

use syracuse_arm::Mode;
use syracuse_arm::psr::PC as PC_MASK;

use super::frame::EnteredBy;
use super::known::{Known, Origin, Value};
use super::site::{Reach, Site, instruction, reach};
use super::{Unwinder, Unwound};
use crate::inspect::system::is_system;

/// Nothing marks the top of a stack, so this many bytes with no return address in them are taken for it.
const LARGEST_FRAME: u32 = 2048;
/// A call that cannot be seen to lead to PC is believed only this near the stack pointer.
const NEAR: u32 = 128;

pub(super) fn caller(unwinder: &Unwinder, known: &Known) -> Option<Unwound> {
    find(unwinder, known, false).or_else(|| find(unwinder, known, true))
}

/// With `may_guess`, a call will do that might lead to PC.
fn find(unwinder: &Unwinder, known: &Known, may_guess: bool) -> Option<Unwound> {
    let stacked = on_stack(unwinder, known, may_guess);
    // R14 still holds the last return address after it has been stacked, and after that call has come back.
    let link = known.get(14).filter(|link| stacked.as_ref().is_none_or(|stacked| stacked.link.word != link.word));
    // It may also have been set for a call that is about to be made.
    let link = link.filter(|link| link.word & PC_MASK != known.pc + 4);
    link.and_then(|link| returning(unwinder, known, link, may_guess)).or(stacked)
}

fn on_stack(unwinder: &Unwinder, known: &Known, may_guess: bool) -> Option<Unwound> {
    let stack = known.word(13).filter(|stack| stack & !PC_MASK == 0)?;
    let addresses = (stack..stack + LARGEST_FRAME).step_by(4);
    let mut words = addresses.map_while(|address| Some((address, instruction(unwinder.machine, address)?)));
    words.find_map(|(address, word)| {
        let mut popped = known.clone();
        (0..13).for_each(|number| popped.set(number, None));
        popped.set(13, Some(Value::new(address + 4, Origin::Register)));
        returning(unwinder, &popped, Value::new(word, Origin::Memory(address)), may_guess && address - stack < NEAR)
    })
}

/// The caller, if `link` could be the frame's return address.
fn returning(unwinder: &Unwinder, known: &Known, link: Value, may_guess: bool) -> Option<Unwound> {
    let address = link.word & PC_MASK;
    let mut back = known.clone();
    back.pc = address;
    if unwinder.held_by_firmware(address).is_some() {
        return Some(Unwound { site: Site::new(address, EnteredBy::Call), known: back, link });
    }
    let site = Site::before(unwinder.machine, address)?;
    let is_open = match site.entered_by {
        EnteredBy::Swi(_) => {
            back.restore(link.word);
            known.mode == Mode::Supervisor && is_system(known.pc)
        }
        _ => match unwinder.leads_to(&site, known.pc) {
            Reach::Surely => true,
            // If PC can be got to from the return address, the call has more likely come back.
            Reach::Perhaps => {
                may_guess && reach(unwinder.machine, address, known.pc, &unwinder.effort) != Reach::Surely
            }
            Reach::Never => false,
        },
    };
    is_open.then_some(Unwound { site, known: back, link })
}
