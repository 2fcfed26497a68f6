//! Lending the caret to a writable item or a dialogue box, and giving it back.

use syracuse_kernel::{Module, Os, Result};

use crate::wimp::icons::caret::{Place, move_to, put_in_icon};
use crate::wimp::state::Wimp;
use crate::wimp::state::menu::BorrowedCaret;

/// Puts the caret at the end of an icon's text, unless it is in that icon already.
pub fn borrow(os: &mut Os, window: u32, icon: u32) -> Result {
    let wimp = Wimp::of_mut(os);
    if wimp.caret.is_some_and(|caret| (caret.window, caret.icon) == (window, icon)) {
        return Ok(());
    }
    let from = wimp.menus.borrowed_caret.map_or(wimp.caret, |earlier| earlier.from);
    wimp.menus.borrowed_caret = Some(BorrowedCaret { by: window, from });
    put_in_icon(os, window, icon, Place::Index(u32::MAX))
}

/// If this window borrowed the caret, and has not been closed since, the caret goes back to where it was.
pub fn give_back(os: &mut Os, window: u32) {
    let wimp = Wimp::of_mut(os);
    let Some(borrowed) = wimp.menus.borrowed_caret.take_if(|borrowed| borrowed.by == window) else { return };
    if wimp.is_open(window) {
        let caret = borrowed.from.filter(|caret| caret.window != window && wimp.is_open(caret.window));
        move_to(os, caret);
    }
}
