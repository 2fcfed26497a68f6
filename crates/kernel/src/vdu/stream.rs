//! The VDU stream: characters, and control codes with their parameters.

use serde::{Deserialize, Serialize};
use syracuse_riscos::os_byte::variable;
use syracuse_riscos::{charset, vector};

use super::canvas::colour;
use super::canvas::colour::{BACKGROUND, FOREGROUND, Ink};
use super::canvas::cost;
use super::canvas::cursor::Blink;
use super::canvas::screen::Screen;
use super::canvas::state::Vdu;
use super::canvas::text::Move;
use super::control::{colours, modes, printer};
use super::geometry::points::{Point, Rectangle, point};
use super::plot;
use super::sprite::operations;
use super::video::mode::{NON_GRAPHIC, TELETEXT};
use crate::{Continuation, Module, Os, Result, interrupts, sound};

/// How many bytes follow each control code.
const PARAMETERS: [u8; 32] =
    [0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 5, 0, 0, 1, 9, 8, 5, 0, 0, 4, 4, 0, 2];
/// After VDU 23, these are for the font manager, which owns the vector.
const FONT_CODES: [u8; 2] = [25, 26];
const DELETE: u8 = 127;
const SHIFT_PRESSED: u8 = 1 << 3;
/// What a byte costs on its way through, before any drawing.
const CYCLES_PER_CHARACTER: u32 = 400;
const CYCLES_PER_SHOWN_BYTE: u32 = 40;

// OS_Byte 3's bits.
const VDU_DISABLED: u8 = 1 << 1;
const VDU_EXTENDED: u8 = 1 << 5;
/// VDUXV, whose claimants stand in for the drivers while they are extended.
const EXTENSION_VECTOR: u32 = 0x1B;

/// How many more bytes the control code in the queue needs.
pub fn bytes_awaited(queue: &[u8]) -> usize {
    let length = queue.first().and_then(|&code| PARAMETERS.get(usize::from(code)));
    length.map_or(0, |&length| (usize::from(length) + 1).saturating_sub(queue.len()))
}

/// Whether the next byte is a parameter, which takes a short way through OS_WriteC.
///
/// Those of the codes for the palette, the mode and the text cursor take the long one, as recordings rely on.
fn awaits_parameter(os: &Os) -> bool {
    const SLOW_CODES: [u8; 3] = [19, 22, 31];
    Vdu::of(os).context.queue.first().is_some_and(|code| !SLOW_CODES.contains(code))
}

/// The end of OS_WriteC, past WrchV and redirection.
pub fn write_char(os: &mut Os, byte: u8) -> Result {
    printer::offer_byte(os, byte)?;
    let streams = os.byte_variable(variable::OUTPUT_STREAMS);
    if streams & (VDU_DISABLED | VDU_EXTENDED) != 0 {
        os.charge(CYCLES_PER_CHARACTER - CYCLES_PER_SHOWN_BYTE);
        if streams & VDU_DISABLED == 0 {
            interrupts::call_vector(os, EXTENSION_VECTOR, &[byte.into()]);
            os.then(Extended(byte));
        }
        return Ok(());
    }
    if awaits_parameter(os) {
        Screen::of(os).spend(cost::PARAMETER, 1);
    } else {
        os.charge(CYCLES_PER_CHARACTER);
    }
    take_byte(os, byte)
}

/// VDUXV has had a byte, and sets C if it is to be printed.
#[derive(Clone, Serialize, Deserialize)]
pub struct Extended(u8);

impl Continuation for Extended {
    const NAME: &str = "VDU extension";

    fn resume(self, os: &mut Os) -> Result {
        if os.returned().carry { printer::print(os, self.0) } else { Ok(()) }
    }
}

/// A byte that has not come by OS_WriteC.
pub fn show_byte(os: &mut Os, byte: u8) -> Result {
    os.charge(CYCLES_PER_SHOWN_BYTE);
    take_byte(os, byte)
}

fn take_byte(os: &mut Os, byte: u8) -> Result {
    let context = &mut Vdu::of_mut(os).context;
    context.queue.push(byte);
    if bytes_awaited(&context.queue) > 0 {
        return Ok(());
    }
    let mut bytes = [0; 10];
    bytes.iter_mut().zip(context.queue.drain(..)).for_each(|(slot, byte)| *slot = byte);
    let [code, parameters @ ..] = bytes;
    match code {
        1 => printer::print_only(os, parameters[0])?,
        8..=13 | b' '..=b'~' | 0x80.. => printer::echo(os, code)?,
        _ => {}
    }
    let context = &mut Vdu::of_mut(os).context;
    if context.is_disabled {
        context.is_disabled = code != 6;
        return Ok(());
    }
    Screen::of(os).hide_cursor();
    obey(os, code, parameters)
}

/// A pair of signed 16-bit coordinates.
fn coordinates(bytes: &[u8]) -> Point {
    point(i16::from_le_bytes([bytes[0], bytes[1]]).into(), i16::from_le_bytes([bytes[2], bytes[3]]).into())
}

fn obey(os: &mut Os, code: u8, p: [u8; 9]) -> Result {
    let context = &mut Vdu::of_mut(os).context;
    let (has_graphics, is_graphics_text) = (!context.mode.has(NON_GRAPHIC), context.is_graphics_text);
    let last_colour = context.mode.last_colour as u8;
    match code {
        2 => context.is_printing = true,
        3 => return printer::finish(os),
        4 | 5 => context.is_graphics_text = code == 5 && has_graphics,
        7 => sound::bell(os),
        10 if context.is_paged && !is_graphics_text => paged_line_feed(os),
        8..=11 => {
            let step = [Move::Back, Move::Forward, Move::NextLine, Move::PreviousLine][usize::from(code - 8)];
            if is_graphics_text { context.step_graphics_text(step) } else { Screen::of(os).step_text(step) }
        }
        12 if is_graphics_text => {
            context.move_graphics_text(point(0, 0));
            clear_graphics(os);
        }
        12 => {
            os.set_byte_variable(variable::PAGED_LINES, 0);
            Screen::of(os).clear_text();
        }
        13 => {
            context.input_cursor = None;
            if is_graphics_text {
                context.return_graphics_text();
            } else {
                context.move_text_cursor(point(0, context.text_position().y));
            }
        }
        14 | 15 => {
            context.is_paged = code == 14;
            os.set_byte_variable(variable::PAGED_LINES, 0);
        }
        16 if has_graphics => clear_graphics(os),
        17 => context.text_inks[usize::from(p[0] >> 7)].colour = p[0] & last_colour,
        18 => {
            let ink = &mut context.inks[usize::from(p[1] >> 7)];
            *ink = Ink { action: p[0], colour: p[1] & last_colour, tint: ink.tint, words: None };
            Screen::of(os).spend(cost::INK, 1);
        }
        19 => colours::set(os, [p[0], p[1], p[2], p[3], p[4]]),
        20 => {
            context.reset_colours();
            colours::reset(os);
        }
        21 => context.is_disabled = true,
        22 => modes::select(os, p[0]),
        23 => return miscellaneous(os, p),
        24 if has_graphics => {
            let [min, max] = [&p[..4], &p[4..]].map(|bytes| context.to_pixels(coordinates(bytes)));
            if min.x <= max.x && min.y <= max.y && context.whole().contains(min) && context.whole().contains(max) {
                context.window = Rectangle { min, max };
            }
        }
        25 => return plot::plot(os, p[0], coordinates(&p[1..])),
        26 => context.reset_windows(),
        28 => context
            .set_text_window(Rectangle { min: point(p[0].into(), p[3].into()), max: point(p[2].into(), p[1].into()) }),
        29 => {
            let (old, new) = (context.origin, coordinates(&p));
            context.position =
                point(context.position.x.wrapping_add(old.x - new.x), context.position.y.wrapping_add(old.y - new.y));
            context.origin = new;
        }
        30 | 31 if is_graphics_text => context.move_graphics_text(point(p[0].into(), p[1].into())),
        30 | 31 => context.move_text_cursor(point(p[0].into(), p[1].into())),
        0..32 => {}
        DELETE if is_graphics_text => Screen::of(os).delete_graphics_character(),
        DELETE => Screen::of(os).delete_character(),
        _ if is_graphics_text => Screen::of(os).print_graphics_character(code),
        _ => Screen::of(os).print_character(code),
    }
    Ok(())
}

/// A line feed that is waiting for Shift.
#[derive(Clone, Serialize, Deserialize)]
pub struct PagedLineFeed;

impl Continuation for PagedLineFeed {
    const NAME: &str = "paged line feed";

    fn resume(self, os: &mut Os) -> Result {
        paged_line_feed(os);
        Ok(())
    }
}

/// After VDU 14, most of a window of text may not scroll away until Shift is pressed.
pub fn paged_line_feed(os: &mut Os) {
    let (context, lines) = (&Vdu::of(os).context, os.byte_variable(variable::PAGED_LINES));
    let last_row = context.text_limit().y;
    let is_full = context.text_position().y == last_row && i32::from(lines) > last_row * 3 / 4;
    if is_full && os.byte_variable(variable::KEYBOARD_STATUS) & SHIFT_PRESSED == 0 && !os.escape_pending() {
        os.wait();
        return os.then(PagedLineFeed);
    }
    os.set_byte_variable(variable::PAGED_LINES, if is_full { 0 } else { lines.saturating_add(1) });
    Screen::of(os).hide_cursor();
    Screen::of(os).step_text(Move::NextLine);
}

fn clear_graphics(os: &mut Os) {
    let (window, brush) = (Vdu::of(os).context.window, Vdu::of(os).context.brush(BACKGROUND));
    Screen::of(os).rectangle(window, &brush);
}

/// VDU 23.
fn miscellaneous(os: &mut Os, [code, p @ ..]: [u8; 9]) -> Result {
    let vdu = Vdu::of_mut(os);
    let context = &mut vdu.context;
    match code {
        0 => write_crtc(os, p[0], p[1]),
        1 => match p[0] & 3 {
            0 | 1 => vdu.cursor.is_off = p[0] & 1 == 0,
            2 => vdu.cursor.blink = Blink::Steady,
            _ => vdu.cursor.blink = Blink::Slow,
        },
        2..=5 => context.define_pattern(usize::from(code - 2), p),
        6 => context.dots.pattern = p,
        7 => {
            let by = match p[1] & 7 {
                direction @ 0..4 => [point(1, 0), point(-1, 0), point(0, 1), point(0, -1)][usize::from(direction)],
                turned => context.direction(
                    [Move::Forward, Move::Back, Move::NextLine, Move::PreviousLine][usize::from(turned - 4)],
                ),
            };
            Screen::of(os).scroll(p[0] != 0, by, p[2] != 0);
        }
        8 => Screen::of(os).clear_block([p[0], p[1], p[2], p[3], p[4], p[5]]),
        9 | 10 => drop(colours::set_flash_period(os, usize::from(code - 9), p[0])),
        11 => {
            context.patterns = colour::default_patterns(&context.mode);
            context.has_native_patterns = false;
        }
        12..=15 => context.define_simple_pattern(usize::from(code - 12), p),
        16 => context.movement = context.movement & p[1] ^ p[0],
        17 => match p[0] {
            0 | 1 => context.text_inks[usize::from(p[0])].tint = p[1] & 0xC0,
            2 | 3 => {
                context.inks[usize::from(p[0] - 2)].tint = p[1] & 0xC0;
                Screen::of(os).spend(cost::INK, 1);
            }
            4 => context.has_native_patterns = p[1] != 0,
            5 => context.text_inks.swap(FOREGROUND, BACKGROUND),
            6 => context.pattern_origin = context.to_pixels(coordinates(&p[1..])),
            7 if !context.mode.has(TELETEXT) => {
                if p[1] & 2 != 0 {
                    context.character_size = coordinates(&p[2..]);
                }
                if p[1] & 4 != 0 {
                    context.character_spacing = coordinates(&p[2..]);
                }
            }
            _ => {}
        },
        27 => return operations::vdu_23_27(os, p[0], p[1]),
        32.. => drop(vdu.defined_glyphs.insert(code, p)),
        _ if FONT_CODES.contains(&code) || interrupts::vector_is_claimed(os, vector::UNKNOWN_VDU_23) => {
            let queue = os.scratch_string(&charset::text(&[&[code], &p[..]].concat()));
            interrupts::call_vector(os, vector::UNKNOWN_VDU_23, &[code.into(), queue]);
        }
        _ => {}
    }
    Ok(())
}

/// VDU 23,0: the three registers of the BBC Micro's 6845 that RISC OS imitates.
fn write_crtc(os: &mut Os, register: u8, value: u8) {
    let Vdu { cursor, display, .. } = os.modules.get_mut();
    match register {
        8 => {
            let is_as_television = value & 0x80 == 0;
            display.is_interlaced = value & 1 != 0 && !(is_as_television && display.television.1 & 1 != 0);
            display.program_vidc(os.machine);
        }
        10 => {
            cursor.first_line = Some(value & 31);
            cursor.is_off = value >> 5 & 3 == 1;
            cursor.blink = [Blink::Steady, Blink::Slow, Blink::Fast, Blink::Slow][usize::from(value >> 5 & 3)];
        }
        11 => cursor.last_line = Some(value & 31),
        _ => {}
    }
}
