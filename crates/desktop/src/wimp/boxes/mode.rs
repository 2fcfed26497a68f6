//! Taking the screen and the keyboard for the desktop, and giving them back.

use serde::{Deserialize, Serialize};
use syracuse_kernel::memory::{self, Area};
use syracuse_kernel::{Continuation, Module, Os, Result, input, modules, vdu};
use syracuse_riscos::os_byte::variable;
use syracuse_riscos::{cmos, service};

use crate::wimp::screen::paint::{CHARACTER, GRAPHICS_TEXT};
use crate::wimp::screen::{self, colours, sprites};
use crate::wimp::state::event::{Recipient, action};
use crate::wimp::state::{Wimp, errors};
use crate::wimp::windows::{icon_bar, redraw, stack};

const SELECT_MODE: u8 = 22;

/// Each OS_Byte variable that the Wimp changes, so that every key reaches it as a code.
fn key_settings() -> impl Iterator<Item = (u8, u8)> {
    const AS_ZERO_AND_CODE: u8 = 2;
    let function_keys = (0..8).map(|group| (variable::FUNCTION_KEY_BASES + group, AS_ZERO_AND_CODE));
    [(variable::CURSOR_KEYS, 2), (variable::TAB_CHARACTER, 0x8A), (variable::ESCAPE_STATUS, 1)]
        .into_iter()
        .chain(function_keys)
}

pub fn take_keyboard(os: &mut Os) {
    if Wimp::of(os).screen.usual_keys.is_none() {
        Wimp::of_mut(os).screen.usual_keys = Some(key_settings().map(|(number, _)| os.byte_variable(number)).collect());
        key_settings().for_each(|(number, value)| os.set_byte_variable(number, value));
    }
}

pub fn release_keyboard(os: &mut Os) {
    let usual = Wimp::of_mut(os).screen.usual_keys.take().unwrap_or_default();
    key_settings().zip(usual).for_each(|((number, _), value)| os.set_byte_variable(number, value));
}

pub fn desktop_mode(os: &Os) -> u32 {
    const IS_AUTOMATIC: u8 = 1 << 4;
    const MULTISYNC: u8 = 1;
    let cmos = os.machine.cmos();
    let is_best = cmos[cmos::SYSTEM_FLAGS] & IS_AUTOMATIC != 0 && cmos[cmos::SYNC_AND_MONITOR] >> 2 & 0x1F == MULTISYNC;
    Wimp::of(os).screen.mode.unwrap_or(if is_best { 27 } else { cmos[cmos::WIMP_MODE].into() })
}

/// Schedules a change to the desktop's mode, unless the screen is ready.
pub fn take_screen(os: &mut Os) {
    if !Wimp::of(os).screen.is_set_up {
        change(os, desktop_mode(os), false);
    }
}

fn change(os: &mut Os, number: u32, is_news: bool) {
    Wimp::of_mut(os).screen.is_changing = true;
    vdu::show_bytes(os, &[SELECT_MODE, number as u8]).ok();
    os.finally(ModeSelected { is_news });
}

/// Wimp_SetMode and `*WimpMode`.
pub fn set_mode(os: &mut Os, number: u32) -> Result {
    const NON_GRAPHIC: u32 = 1;
    if number > 0xFF || vdu::numbered_mode(os, number).is_some_and(|mode| mode.has(NON_GRAPHIC)) {
        return Err(errors::bad_mode());
    }
    change(os, number, true);
    Ok(())
}

/// Service_ModeChange.
pub fn mode_changed(os: &mut Os) {
    let screen = &mut Wimp::of_mut(os).screen;
    screen.is_set_up &= screen.is_changing;
}

/// The VDU settings that tasks rely on.
pub fn restore_drivers(os: &mut Os) -> Result {
    const DEFAULT_WINDOWS: u8 = 26;
    const PAGING_OFF: u8 = 15;
    let (pixel, screen) = (screen::pixel_size(os), screen::bounds(os));
    let [width, height] = [CHARACTER.x / pixel.x, CHARACTER.y / pixel.y].map(|pixels| pixels as u8);
    vdu::show_bytes(os, &[DEFAULT_WINDOWS, PAGING_OFF, 23, 17, 7, 6, width, 0, height, 0, 0, 0])?;
    input::bound_mouse(os, [0, 0], [screen.x1 - 1, screen.y1 - 1]);
    sprites::show_usual_pointer(os);
    vdu::show_bytes(os, &GRAPHICS_TEXT)
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ModeSelected {
    /// Tasks are to be told even if the mode is the same as before.
    is_news: bool,
}

impl Continuation for ModeSelected {
    const NAME: &str = "Wimp mode selected";

    fn resume(self, os: &mut Os) -> Result {
        let number = vdu::screen_mode_number(os);
        let wimp = Wimp::of_mut(os);
        wimp.screen.is_changing = false;
        wimp.screen.is_set_up = true;
        wimp.redraw = None;
        let is_news = wimp.screen.mode.replace(number).is_some_and(|before| before != number) || self.is_news;
        if !wimp.tasks.list.is_empty() {
            memory::shrink_area(os, Area::Screen, u32::MAX)?;
        }
        colours::program(os)?;
        restore_drivers(os)?;
        redraw::invalidate_screen(os);
        icon_bar::open(os)?;
        if is_news {
            Wimp::of_mut(os).announce(Recipient::Everyone, 0, action::MODE_CHANGE, &[]);
            stack::fit_to_mode(os)?;
            modules::service_call(os, &[0, service::WIMP_PALETTE]);
        }
        os.pass_on_error()
    }
}
