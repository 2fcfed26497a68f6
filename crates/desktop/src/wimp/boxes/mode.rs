//! Taking the screen for the desktop, in its own mode.

use serde::{Deserialize, Serialize};
use syracuse_kernel::memory::{self, Area};
use syracuse_kernel::{Continuation, Error, Module, Os, Result, input, modules, vdu};
use syracuse_riscos::{service, swi};

use crate::wimp::screen::paint::{CHARACTER, GRAPHICS_TEXT, Stroke, paint};
use crate::wimp::screen::{self, colours, sprites};
use crate::wimp::state::event::{Recipient, action};
use crate::wimp::state::geometry::{Point, Rect, point};
use crate::wimp::state::task::Phase;
use crate::wimp::state::{CommandWindow, Wimp, errors};
use crate::wimp::windows::{icon_bar, redraw, stack};

/// VDU codes.
pub mod code {
    pub const TEXT_AT_TEXT_CURSOR: u8 = 4;
    pub const BELL: u8 = 7;
    pub const PAGING_OFF: u8 = 15;
    pub const SELECT_MODE: u8 = 22;
    pub const DEFAULT_WINDOWS: u8 = 26;
    pub const TEXT_WINDOW: u8 = 28;
    pub const HOME: u8 = 30;
    pub const CURSOR_OFF: [u8; 10] = [23, 1, 0, 0, 0, 0, 0, 0, 0, 0];
    pub const CURSOR_ON: [u8; 10] = [23, 1, 1, 0, 0, 0, 0, 0, 0, 0];
    /// The width and the height follow, as half-words, and then two zeros.
    pub const CHARACTER_SIZE: [u8; 4] = [23, 17, 7, 6];
}

pub fn desktop_mode(os: &Os) -> u32 {
    let configured = || syracuse_machine::desktop_mode(&os.machine.cmos(), os.machine.config()).into();
    Wimp::of(os).screen.mode.unwrap_or_else(configured)
}

/// Schedules a change to the desktop's mode, unless the screen is ready.
pub fn take_screen(os: &mut Os) {
    if !Wimp::of(os).screen.is_set_up {
        change(os, desktop_mode(os));
    }
}

fn change(os: &mut Os, number: u32) {
    Wimp::of_mut(os).screen.is_changing = true;
    let mouse = input::mouse_position(os).into();
    draw_on_screen(os);
    vdu::show_bytes(os, &[code::SELECT_MODE, number as u8]).ok();
    os.finally(ChangingMode::Selected { number, mouse });
}

/// Wimp_SetMode and `*WimpMode`.
pub fn set_mode(os: &mut Os, number: u32) -> Result {
    const MODE_FLAGS: u32 = 0;
    const SHADOW: u32 = 0x80;
    if number > u8::MAX.into() {
        return Err(errors::bad_mode());
    }
    // This asks the modules about a mode that is not standard.
    os.call_swi(swi::OS_ReadModeVariable, &[number & !SHADOW, MODE_FLAGS]);
    os.then(ChangingMode::Described(number));
    Ok(())
}

/// Text modes cannot, and nor can those whose pixels are stored twice.
fn can_show_desktop(os: &Os, number: u32) -> bool {
    const NON_GRAPHIC: u32 = 1;
    vdu::numbered_mode(os, number).is_none_or(|mode| !mode.has(NON_GRAPHIC) && mode.log2_bpc == mode.log2_bpp)
}

/// Service_ModeChange. A Wimp task that changes mode for itself takes the desktop along, until it ends.
pub fn mode_changed(os: &mut Os) {
    let id = os.task_id();
    let wimp = Wimp::of_mut(os);
    if wimp.screen.is_changing {
        return;
    }
    let is_by_task = wimp.tasks.with_id(id).is_some() && wimp.command_window == CommandWindow::Closed;
    wimp.screen.borrower = is_by_task.then_some(id);
    wimp.screen.is_set_up &= is_by_task;
}

/// Ends any drawing in a sprite.
pub fn draw_on_screen(os: &mut Os) {
    const SWITCH_OUTPUT: u32 = 60;
    const SYSTEM_SAVE_AREA: u32 = 1;
    if !vdu::is_drawing_on_screen(os) {
        vdu::sprite_op(os, &[SWITCH_OUTPUT, 0, 0, SYSTEM_SAVE_AREA]).ok();
    }
}

pub fn keep_mouse_in(os: &mut Os, area: Rect) {
    input::bound_mouse(os, [area.x0, area.y0], [area.x1 - 1, area.y1 - 1]);
}

/// Has text drawn as tasks expect, if a command has had a text window.
pub fn restore_text(os: &mut Os) -> Result {
    if !std::mem::take(&mut Wimp::of_mut(os).screen.has_text_window) {
        return Ok(());
    }
    let codes = [&[code::DEFAULT_WINDOWS, code::PAGING_OFF][..], &code::CURSOR_OFF, &GRAPHICS_TEXT];
    vdu::show_bytes(os, &codes.concat())
}

/// The size of the mode's own characters, in OS units.
pub fn text_cell(os: &Os) -> Point {
    let (mode, screen) = (vdu::screen_mode(os), screen::bounds(os));
    point(screen.x1 / (mode.last_column + 1), screen.y1 / (mode.last_row + 1))
}

/// Sets the size and spacing of VDU 5 text, in OS units.
pub fn size_text(os: &mut Os, size: Point) -> Result {
    let pixel = screen::pixel_size(os);
    let [width, height] = [size.x / pixel.x, size.y / pixel.y].map(|pixels| pixels as u8);
    vdu::show_bytes(os, &[&code::CHARACTER_SIZE[..], &[width, 0, height, 0, 0, 0]].concat())
}

/// The VDU settings that tasks rely on.
fn set_up_drivers(os: &mut Os) -> Result {
    size_text(os, CHARACTER)?;
    // A command that has set the mode may go on to print.
    let wimp = Wimp::of_mut(os);
    wimp.screen.has_text_window = true;
    if wimp.tasks.phase != Phase::Absent && wimp.command_window == CommandWindow::Closed {
        restore_text(os)?;
        paint(os, vec![Stroke::Fill(screen::bounds(os), colours::GREY)]);
    }
    keep_mouse_in(os, screen::bounds(os));
    sprites::show_usual_pointer(os);
    colours::program(os)
}

/// Tells the tasks of any changes of mode since they were last told, and asks them to open their windows again.
pub fn tell_tasks(os: &mut Os) -> Result {
    let wimp = Wimp::of_mut(os);
    if !std::mem::take(&mut wimp.screen.is_mode_new) {
        return Ok(());
    }
    wimp.announce(Recipient::Everyone, 0, action::MODE_CHANGE, &[]);
    stack::fit_to_mode(os)
}

/// Schedules the giving back of the screen memory that the mode does not need, which moves the picture.
pub fn shrink_screen(os: &mut Os) {
    let needed = vdu::screen_mode(os).screen_size.next_multiple_of(memory::page_size(os));
    let spare = memory::area_size(os, Area::Screen).saturating_sub(needed);
    if spare > 0 {
        os.try_swi(swi::OS_ChangeDynamicArea, &[Area::Screen as u32, spare.wrapping_neg()]);
        redraw::invalidate_screen(os);
    }
}

/// With the number that was asked for, which the monitor may have had another put in place of.
#[derive(Clone, Serialize, Deserialize)]
pub enum ChangingMode {
    Described(u32),
    /// The mouse is put back where it was.
    Selected {
        number: u32,
        mouse: [i32; 2],
    },
    /// With the reason why the mode could not be had, if it could not.
    Sized(Option<Error>),
    Failed(Error),
}

impl Continuation for ChangingMode {
    const NAME: &str = "Wimp changing mode";

    fn resume(self, os: &mut Os) -> Result {
        match self {
            Self::Described(number) if os.returned().carry || !can_show_desktop(os, number) => {
                return Err(errors::bad_mode());
            }
            Self::Described(number) => change(os, number),
            Self::Selected { number, mouse } => {
                if Wimp::of(os).tasks.is_running() {
                    input::move_mouse(os, mouse);
                }
                let failure = os.pass_on_error().err();
                let number = if failure.is_none() { number } else { vdu::screen_mode_number(os) };
                let wimp = Wimp::of_mut(os);
                wimp.screen.mode = Some(number);
                wimp.screen.is_changing = false;
                wimp.screen.is_set_up = true;
                wimp.screen.is_mode_new = !wimp.tasks.list.is_empty();
                wimp.screen.borrower = None;
                wimp.redraw = None;
                if !wimp.tasks.list.is_empty() {
                    shrink_screen(os);
                }
                os.then(Self::Sized(failure));
            }
            Self::Sized(failure) => {
                set_up_drivers(os)?;
                redraw::invalidate_screen(os);
                icon_bar::open(os)?;
                modules::service_call(os, &[0, service::WIMP_PALETTE]);
                if let Some(error) = failure {
                    os.then(Self::Failed(error));
                }
            }
            Self::Failed(error) => return Err(error),
        }
        Ok(())
    }
}
