//! Wimp_ReportError: a box on the desktop, or a line of text where a command has the screen.

use serde::{Deserialize, Serialize};
use syracuse_kernel::interrupts::RunCallbacks;
use syracuse_kernel::{Continuation, Module, Os, Result, input, vdu};
use syracuse_riscos::swi;

use super::error_look::{self, Button};
use super::mode::{self, code};
use super::{command_window, frame, keyboard, prompt};
use crate::wimp::icons::keys::key;
use crate::wimp::screen::paint::{CHARACTER, paint_now};
use crate::wimp::screen::{self, sprites};
use crate::wimp::state::Wimp;
use crate::wimp::state::geometry::{Point, Rect};
use crate::wimp::state::pointer::button;
use crate::wimp::state::region::Region;
use crate::wimp::windows::{drag_box, redraw};

pub mod flag {
    pub const OK: u32 = 1 << 0;
    pub const CANCEL: u32 = 1 << 1;
    pub const CANCEL_IS_DEFAULT: u32 = 1 << 2;
    pub const NO_PROMPT: u32 = 1 << 3;
    pub const BARE_TITLE: u32 = 1 << 4;
    pub const RETURNS_AT_ONCE: u32 = 1 << 5;
    pub const CLOSES: u32 = 1 << 6;
    pub const SILENT: u32 = 1 << 7;
}

fn buttons(flags: u32) -> &'static [Button] {
    match (flags & flag::OK != 0, flags & flag::CANCEL != 0) {
        (_, false) => &[Button::Ok],
        (false, true) => &[Button::Cancel],
        (true, true) => &[Button::Ok, Button::Cancel],
    }
}

/// The answers of Return and of Escape.
fn keyed_answers(flags: u32) -> [Button; 2] {
    match buttons(flags) {
        &[only] => [only; 2],
        _ if flags & flag::CANCEL_IS_DEFAULT != 0 => [Button::Cancel, Button::Ok],
        _ => [Button::Ok, Button::Cancel],
    }
}

/// The answer when no button was pressed.
fn assumed_answer(flags: u32) -> u32 {
    (if flags & flag::OK != 0 { Button::Ok } else { Button::Cancel }) as u32
}

/// Schedules a report, and gives nothing back in the registers.
pub fn show(os: &mut Os, message: &str, flags: u32, name: Option<&str>) {
    let answer = os.reg(1);
    begin(os, message, flags, name);
    os.then(Reporting::Answer(answer));
}

pub fn report_error(os: &mut Os) -> Result {
    let [block, flags, name, ..] = os.frame.r;
    if flags & flag::CLOSES == 0 {
        let name = (name.cast_signed() > 0).then(|| os.read_string(name)).transpose()?;
        begin(os, &os.read_error(block).message, flags, name.as_deref());
    } else if Wimp::of(os).error_box.is_some() {
        os.set_reg(1, assumed_answer(flags));
        close(os);
    }
    Ok(())
}

/// A program that believes itself in the desktop offers a choice, which a printed message would not give.
fn is_early_question(os: &Os, flags: u32) -> bool {
    let is_in_desktop_mode = vdu::screen_mode_number(os) == mode::desktop_mode(os);
    let waits_for_choice = flags & (flag::OK | flag::CANCEL | flag::RETURNS_AT_ONCE) == flag::OK | flag::CANCEL;
    waits_for_choice && is_in_desktop_mode && command_window::is_state_desktop(os)
}

fn begin(os: &mut Os, message: &str, flags: u32, name: Option<&str>) {
    let wimp = Wimp::of(os);
    if wimp.error_box.is_some() {
        return os.then(Reporting::Look { flags });
    }
    let message = message.split(|character: char| character < ' ').next().unwrap_or_default();
    let has_desktop = wimp.screen.is_set_up || wimp.tasks.is_running();
    let is_early = !has_desktop && is_early_question(os, flags);
    mode::draw_on_screen(os);
    if (has_desktop || is_early) && !command_window::is_open(os) {
        let title = match name {
            None => "Error".into(),
            Some(name) if flags & flag::BARE_TITLE != 0 => name.into(),
            Some(name) => format!("Error from {name}"),
        };
        prompt::tell_modules(os, true);
        os.try_swi(swi::Hourglass_Smash, &[]);
        mode::take_screen(os);
        keyboard::flush(os);
        os.then(Reporting::Draw { title, message: message.into(), flags });
        os.then(Reporting::Look { flags });
        if is_early {
            // There is no desktop to draw over the box.
            os.print_bytes(vec![code::SELECT_MODE, mode::desktop_mode(os) as u8]);
        }
    } else {
        print(os, message, flags);
    }
}

fn print(os: &mut Os, message: &str, flags: u32) {
    os.print_bytes(vec![code::TEXT_AT_TEXT_CURSOR]);
    os.print(&format!("\n{message}\n"));
    if flags & flag::RETURNS_AT_ONCE != 0 {
        // It counts as open, so that asking again does not print it again.
        Wimp::of_mut(os).error_box = Some(Rect::default());
        os.set_reg(1, 0);
    } else if flags & flag::NO_PROMPT == 0 {
        prompt::ask(os);
        os.set_reg(1, assumed_answer(flags));
    }
}

fn draw(os: &mut Os, title: &str, message: &str, flags: u32) -> Result {
    let scene = error_look::draw(os, title, message, buttons(flags), keyed_answers(flags)[0]);
    drag_box::hide(os);
    mode::size_text(os, CHARACTER)?;
    paint_now(os, scene);
    // In a mode that a task has chosen for itself, its text stays of that mode's size.
    if Wimp::of(os).screen.borrower.is_some() {
        mode::size_text(os, mode::text_cell(os))?;
    }
    let outline = frame::outline(os, error_look::inside(os));
    sprites::show_usual_pointer(os);
    mode::keep_mouse_in(os, outline);
    let held = input::mouse_buttons(os);
    let wimp = Wimp::of_mut(os);
    wimp.error_box = Some(outline);
    wimp.pointer.buttons = held.into();
    if flags & flag::SILENT == 0 { vdu::show_bytes(os, &[code::BELL]) } else { Ok(()) }
}

/// Takes the box away, if there is one.
pub fn close(os: &mut Os) {
    if let Some(outline) = Wimp::of_mut(os).error_box.take().filter(|outline| !outline.is_empty()) {
        mode::keep_mouse_in(os, screen::bounds(os));
        redraw::invalidate(os, &Region::of(outline));
        prompt::tell_modules(os, false);
    }
}

fn answer(os: &mut Os, button: Button) {
    os.set_reg(1, button as u32);
    close(os);
}

/// The button that has just been clicked on, from what OS_Mouse has returned.
fn clicked(os: &mut Os, flags: u32) -> Option<Button> {
    let [x, y, held, ..] = os.returned().r;
    let wimp = Wimp::of_mut(os);
    let pressed = held & !std::mem::replace(&mut wimp.pointer.buttons, held) & !button::MENU;
    let is_drawn = wimp.error_box.is_some_and(|outline| !outline.is_empty());
    let mut places = error_look::places(os, buttons(flags)).into_iter().filter(|_| is_drawn && pressed != 0);
    places.find(|(_, place)| place.contains(Point::from_words([x, y]))).map(|(button, _)| button)
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Reporting {
    Draw {
        title: String,
        message: String,
        flags: u32,
    },
    Look {
        flags: u32,
    },
    MouseRead {
        flags: u32,
    },
    KeyRead {
        flags: u32,
    },
    /// Leaves this in R1.
    Answer(u32),
}

impl Continuation for Reporting {
    const NAME: &str = "error box";

    fn resume(self, os: &mut Os) -> Result {
        match self {
            Self::Draw { title, message, flags } => return draw(os, &title, &message, flags),
            Self::Look { flags } => {
                os.try_swi(swi::OS_Mouse, &[]);
                os.then(Self::MouseRead { flags });
            }
            Self::MouseRead { flags } => match clicked(os, flags) {
                Some(button) => answer(os, button),
                None => {
                    keyboard::look_for_key(os);
                    os.then(Self::KeyRead { flags });
                }
            },
            Self::KeyRead { flags } => match keyboard::key_found(os) {
                Some(key::RETURN) => answer(os, keyed_answers(flags)[0]),
                Some(key::ESCAPE) => answer(os, keyed_answers(flags)[1]),
                _ if flags & flag::RETURNS_AT_ONCE != 0 => os.set_reg(1, 0),
                _ => {
                    os.wait();
                    os.then(RunCallbacks);
                    os.then(Self::Look { flags });
                }
            },
            Self::Answer(value) => os.set_reg(1, value),
        }
        Ok(())
    }
}
