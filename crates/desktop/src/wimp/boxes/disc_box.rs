//! The box that asks for a floppy. FileSwitch's own prompt would be written across the windows.

use syracuse_kernel::files::DiscBox;
use syracuse_kernel::{Error, Module, Os};
use syracuse_riscos::swi;

use super::command_window;
use super::error_box::flag;
use super::error_look::Button;
use crate::wimp::state::Wimp;

pub const DISC_BOX: DiscBox = DiscBox { has_screen, show, is_cancelled, close };

fn has_screen(os: &Os) -> bool {
    Wimp::of(os).tasks.is_running() && command_window::is_state_desktop(os)
}

fn show(os: &mut Os, question: &str) {
    let (block, title) = (os.error_block(&Error::new(0, question)), os.scratch_string("Disc needed"));
    os.try_swi(swi::Wimp_ReportError, &[block, flag::CANCEL | flag::BARE_TITLE | flag::RETURNS_AT_ONCE, title]);
}

fn is_cancelled(os: &Os) -> bool {
    os.returned().error.is_some() || os.returned().r[1] == Button::Cancel as u32
}

fn close(os: &mut Os) {
    os.try_swi(swi::Wimp_ReportError, &[0, flag::CLOSES]);
}
