//! The mouse pointer, on VIDC's hardware cursor.

use super::colours;
use crate::layout::POINTER_MEMORY;
use crate::vdu::canvas::state::Vdu;
use crate::vdu::canvas::switches::{Placing, Shape, TALLEST};
use crate::vdu::geometry::points::point;
use crate::vdu::video::display::{CINIT, set_dma_pointer, write_vidc};
use crate::vdu::video::mode::HIGH_RES_MONO;
use crate::vdu::video::palette;
use crate::vdu::video::timing::VDSR;
use crate::{Error, Module, Os, Result, input, memory, text};

const HCSR: u32 = 0x98 << 24;
const VCSR: u32 = 0xB8 << 24;
const VCER: u32 = 0xBC << 24;
/// The cursor appears this many pixels after the count in HCSR.
const CURSOR_DELAY: i32 = 6;
const UNLINKED: u8 = 0x80;
pub fn mode_changed(os: &mut Os) {
    let pointer = &mut Vdu::of_mut(os).pointer;
    pointer.selection = 0;
    pointer.shown = None;
    update(os);
}

pub fn update(os: &mut Os) {
    let (x, y) = input::mouse_position(os);
    let Vdu { pointer, display, .. } = os.modules.get_mut();
    if pointer.selection & UNLINKED == 0 {
        pointer.position = point(x, y);
    }
    let mode = &display.mode;
    let shape = usize::from(pointer.selection & !UNLINKED).checked_sub(1).and_then(|index| pointer.shapes.get(index));
    let corner = shape.map(|shape| {
        let x = (i32::from(pointer.position.x as i16) >> mode.x_eig) << (mode.log2_bpc - mode.log2_bpp);
        point(x - shape.active.x, mode.last_y - (i32::from(pointer.position.y as i16) >> mode.y_eig) - shape.active.y)
    });
    if pointer.shown.replace(Placing { corner }) == Some(Placing { corner }) {
        return;
    }
    let Some((shape, corner)) = shape.zip(corner) else {
        return [VCSR, VCER].into_iter().for_each(|register| write_vidc(os.machine, register));
    };
    // What lies above or left of the display is cut from the data, since VIDC cannot start early.
    let (hidden_lines, hidden_pixels) = ((-corner.y).max(0), (-corner.x).clamp(0, 32));
    let top = corner.y + hidden_lines;
    let lines = shape.lines.iter().skip(hidden_lines as usize).take((mode.last_y + 1 - top).max(0) as usize);
    let data: Vec<u8> = lines.flat_map(|line| line.unbounded_shr(2 * hidden_pixels as u32).to_le_bytes()).collect();
    let left = display.timing.display_left() as i32 - CURSOR_DELAY;
    let horizontal = match corner.x.max(0) {
        x if mode.has(HIGH_RES_MONO) => (4 * left + x).clamp(0, 0x1FFF) << 11,
        x => (left + x).clamp(0, 0x7FF) << 13,
    };
    let start = display.timing.registers[VDSR] as i32 + display.lines_down() + top;
    write_vidc(os.machine, HCSR | horizontal as u32);
    write_vidc(os.machine, VCSR | (start.clamp(0, 0x3FF) as u32) << 14);
    write_vidc(os.machine, VCER | ((start + data.len() as i32 / 8).clamp(0, 0x3FF) as u32) << 14);
    if let (Ok(()), Some(physical)) = (os.write_bytes(POINTER_MEMORY, &data), memory::physical(os, POINTER_MEMORY)) {
        set_dma_pointer(os.machine, CINIT, physical);
    }
}

/// OS_Byte 106. Gives the old selection.
pub fn select(os: &mut Os, selection: u8) -> u8 {
    // Programs count on the arrow that the desktop leaves as the first shape.
    let has_no_arrow = Vdu::of(os).pointer.shapes[0].lines.is_empty() && !os.rom.is_first_release();
    if selection & !UNLINKED == 1 && has_no_arrow {
        define_arrow(os);
    }
    let pointer = &mut Vdu::of_mut(os).pointer;
    let old = pointer.selection;
    if selection & !UNLINKED <= 4 && selection != old {
        pointer.selection = selection;
        pointer.shown = None;
    }
    old
}

/// Shapes are numbered from 1; other numbers are ignored.
pub fn define(os: &mut Os, number: u8, mut shape: Shape) {
    let pointer = &mut Vdu::of_mut(os).pointer;
    if let Some(slot) = pointer.shapes.get_mut(usize::from(number).wrapping_sub(1)) {
        shape.lines.truncate(TALLEST);
        *slot = shape;
        if pointer.selection & !UNLINKED == number {
            pointer.shown = None;
        }
    }
}

/// OS_Word 21, whose other reasons are for the mouse.
pub fn pointer_word(os: &mut Os) -> Result {
    const DEFINE: u8 = 0;
    const SET_POSITION: u8 = 5;
    const READ_POSITION: u8 = 6;

    let block = os.reg(1);
    match os.read_byte(block)? {
        DEFINE => define_from_block(os, block),
        SET_POSITION => os.read_word(block.wrapping_add(1)).map(|xy| {
            let origin = Vdu::of(os).context.origin;
            let [x, y] = [xy as i16, (xy >> 16) as i16].map(i32::from);
            Vdu::of_mut(os).pointer.position = point(x + origin.x, y + origin.y);
        }),
        READ_POSITION => {
            let (position, origin) = (Vdu::of(os).pointer.position, Vdu::of(os).context.origin);
            let [x, y] = [position.x - origin.x, position.y - origin.y].map(|value| u32::from(value as u16));
            os.write_word(block.wrapping_add(1), y << 16 | x)
        }
        _ => input::mouse_word(os),
    }
}

fn define_from_block(os: &mut Os, block: u32) -> Result {
    let mut header = [0; 6];
    os.read_into(block, &mut header)?;
    let [_, number, width, height, x, y] = header;
    if width > 8 || usize::from(height) > TALLEST {
        return Ok(());
    }
    let data = os.read_bytes(os.read_word(block.wrapping_add(6))?, u32::from(width) * u32::from(height))?;
    let lines = data.chunks(usize::from(width).max(1));
    let lines = lines.map(|bytes| bytes.iter().rev().fold(0, |line, &byte| line << 8 | u64::from(byte))).collect();
    define(os, number, Shape { lines, active: point(x.into(), y.into()) });
    Ok(())
}

/// Our own, with a pale edge.
fn define_arrow(os: &mut Os) {
    let mode = Vdu::of(os).display.mode;
    let slope = if mode.x_eig < mode.y_eig { 2 } else { 1 };
    let line = |y: u32| {
        let width = y * slope + 1;
        (0..width).map(|x| if x == 0 || x + slope >= width || y == 10 { 1 } else { 2_u64 } << (2 * x)).sum()
    };
    define(os, 1, Shape { lines: (0..=10).map(line).collect(), active: point(0, 0) });
    colours::set(os, [1, palette::POINTER_COLOUR, 0x00, 0xFF, 0xFF]);
    colours::set(os, [2, palette::POINTER_COLOUR, 0x00, 0x00, 0x99]);
    colours::set(os, [3, palette::POINTER_COLOUR, 0xFF, 0x00, 0x00]);
}

/// `*Pointer`.
pub fn command(os: &mut Os, tail: &str) -> Result {
    const BAD_POINTER_SYNTAX: u32 = 0x28B;
    let bad_syntax = |_| Error::new(BAD_POINTER_SYNTAX, "Syntax: *POINTER <0|1>");
    let is_on = tail.is_empty() || text::parse_number(tail, 10).map_err(bad_syntax)? != 0;
    if is_on {
        define_arrow(os);
    }
    select(os, is_on.into());
    Ok(())
}
