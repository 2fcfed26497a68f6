//! The window in which a program that is not a Wimp task prints.

use serde::{Deserialize, Serialize};
use syracuse_kernel::interrupts::RunCallbacks;
use syracuse_kernel::{Continuation, Module, Os, Result, input, vdu};
use syracuse_riscos::{os_byte, swi};

use super::mode;
use crate::wimp::screen::colours::{self, BLACK, LIGHT_GREY, WHITE};
use crate::wimp::screen::icon::bevel;
use crate::wimp::screen::paint::{CHARACTER, Stroke, paint_now};
use crate::wimp::screen::{self};
use crate::wimp::state::geometry::{Rect, point};
use crate::wimp::state::{CommandWindow, Wimp};
use crate::wimp::windows::furniture::BAR;
use crate::wimp::windows::redraw;

const TEXT_AT_TEXT_CURSOR: u8 = 4;
const SELECT_MODE: u8 = 22;

/// The window opens if anything is printed.
pub fn expect(os: &mut Os, title: &str) {
    mode::release_keyboard(os);
    if Wimp::of(os).screen.is_set_up && !matches!(Wimp::of(os).command_window, CommandWindow::Open { .. }) {
        Wimp::of_mut(os).command_window = CommandWindow::Pending(title.into());
    }
}

/// Draws a titled box round an area.
pub fn draw_box(os: &Os, area: Rect, title: &str, background: u8) -> Vec<Stroke> {
    let pixel = screen::pixel_size(os);
    let bar = Rect { y0: area.y1, y1: area.y1 + BAR + pixel.y, ..area.grown(pixel.x, 0) };
    let title: String = title.chars().take((area.width() / CHARACTER.x) as usize).collect();
    let corner = point((bar.x0 + bar.x1 - title.chars().count() as i32 * CHARACTER.x) / 2, bar.y1 - 6);
    let mut scene =
        vec![Stroke::Clip(screen::bounds(os)), Stroke::Fill(area, background), Stroke::Fill(bar, LIGHT_GREY)];
    bevel(&mut scene, area.grown(pixel.x, pixel.y), pixel, [BLACK; 2]);
    bevel(&mut scene, bar, pixel, [BLACK; 2]);
    scene.push(Stroke::Text(corner, title, BLACK));
    scene
}

fn open(os: &mut Os, title: &str) -> Result {
    const TEXT_WINDOW: u8 = 28;
    const HOME: u8 = 30;
    const MARGIN: i32 = 8;
    let (mode, screen) = (vdu::screen_mode(os), screen::bounds(os));
    let (columns, rows) = (mode.last_column + 1, mode.last_row + 1);
    let [left, right, top, bottom] = [columns / 8, columns * 7 / 8 - 2, rows * 9 / 32, rows * 23 / 32 - 1];
    let cell = point(screen.x1 / columns, screen.y1 / rows);
    let [x0, x1] = [left, right + 1].map(|column| column * cell.x);
    let [y0, y1] = [bottom + 1, top].map(|row| screen.y1 - row * cell.y);
    paint_now(os, draw_box(os, Rect { x0, y0, x1, y1 }.grown(MARGIN, MARGIN), title, WHITE));
    colours::set_text_colour(os, BLACK, false);
    colours::set_text_colour(os, WHITE, true);
    let [left, bottom, right, top] = [left, bottom, right, top].map(|it| it as u8);
    vdu::show_bytes(os, &[TEXT_AT_TEXT_CURSOR, TEXT_WINDOW, left, bottom, right, top, HOME])
}

/// A byte is on its way to the screen.
pub fn before_output(os: &mut Os, byte: u8) -> Result {
    if Wimp::of(os).command_window == CommandWindow::Closed
        || vdu::is_within_a_code(os)
        || !vdu::is_drawing_on_screen(os)
    {
        return Ok(());
    }
    let state = CommandWindow::Open { has_output: byte != SELECT_MODE };
    match std::mem::replace(&mut Wimp::of_mut(os).command_window, state) {
        CommandWindow::Pending(title) if byte != SELECT_MODE => open(os, &title),
        _ => Ok(()),
    }
}

/// Schedules the desktop's taking the screen and the keyboard back, once the user has read what was printed.
pub fn close(os: &mut Os, asks: bool) {
    let state = std::mem::take(&mut Wimp::of_mut(os).command_window);
    if asks && state == (CommandWindow::Open { has_output: true }) {
        os.print_bytes(vec![TEXT_AT_TEXT_CURSOR]);
        os.print("\nPress SPACE or click mouse to continue\n");
        os.then(Closing::Waiting { were_buttons_up: false });
    }
    if matches!(state, CommandWindow::Open { .. }) {
        os.then(Closing::Dismissed);
    } else {
        mode::take_keyboard(os);
        mode::take_screen(os);
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Closing {
    Waiting { were_buttons_up: bool },
    KeyRead { were_buttons_up: bool },
    Dismissed,
}

impl Continuation for Closing {
    const NAME: &str = "command window closing";

    fn resume(self, os: &mut Os) -> Result {
        const EVERY_BUFFER: u32 = 0;
        match self {
            Self::Waiting { were_buttons_up } => {
                mode::take_keyboard(os);
                input::set_escape(os, false);
                os.call_swi(swi::OS_Byte, &[os_byte::INKEY.into(), 1, 0]);
                os.then(RunCallbacks);
                os.then(Self::KeyRead { were_buttons_up });
            }
            Self::KeyRead { were_buttons_up } => {
                let ([_, key, missed, ..], is_clicked) = (os.returned().r, input::mouse_buttons(os) != 0);
                if missed == 0 && key == u32::from(b' ') || is_clicked && were_buttons_up {
                    Wimp::of_mut(os).pointer.buttons = input::mouse_buttons(os).into();
                    os.call_swi(swi::OS_Byte, &[os_byte::FLUSH_BUFFERS.into(), EVERY_BUFFER]);
                } else {
                    os.then(Self::Waiting { were_buttons_up: !is_clicked });
                }
            }
            Self::Dismissed => {
                mode::take_keyboard(os);
                redraw::invalidate_screen(os);
                if Wimp::of(os).screen.is_set_up {
                    colours::program(os)?;
                    mode::restore_drivers(os)?;
                }
                mode::take_screen(os);
            }
        }
        Ok(())
    }
}

/// Wimp_CommandWindow.
pub fn command_window(os: &mut Os) -> Result {
    match os.reg(0).cast_signed() {
        _ if Wimp::of(os).tasks.list.is_empty() => {}
        ..=0 => close(os, os.reg(0) == 0),
        1 => {
            mode::release_keyboard(os);
            Wimp::of_mut(os).command_window = CommandWindow::Open { has_output: false };
        }
        _ => expect(os, &os.read_string(os.reg(0))?),
    }
    Ok(())
}
