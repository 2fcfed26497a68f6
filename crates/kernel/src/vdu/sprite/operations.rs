//! OS_SpriteOp's reasons.

use syracuse_riscos::reason::sprite_op;
use syracuse_riscos::{charset, error};

use super::area::{AREA_HEADER_SIZE, HEADER_SIZE, Name, Sprite, SpriteArea};
use super::draw::{Paint, Scale};
use super::{area, draw, edit, output, transform};
use crate::vdu::canvas::colour::{BACKGROUND, Brush, FOREGROUND, Ink};
use crate::vdu::canvas::screen::Screen;
use crate::vdu::canvas::state::Vdu;
use crate::vdu::geometry::points::{Point, Rectangle, point};
use crate::{Error, Module, Os, Registers, Result, files, registers};

/// Added to the reason: R1 is an area, and R2 the name of a sprite in it, or the sprite itself.
const USER_AREA: u32 = 0x100;
const BY_POINTER: u32 = 0x200;

/// OS_SpriteOp on behalf of a command or a VDU code, whose caller's registers are kept.
pub fn call(os: &mut Os, r: Registers) -> Result {
    let callers = std::mem::replace(&mut os.frame.r, r);
    let result = os_sprite_op(os);
    os.frame.r = callers;
    result
}

fn name_in(os: &Os, register: usize) -> Result<Name> {
    Ok(area::name(&charset::text(&name_bytes(os, os.reg(register))?)))
}

/// A name of all twelve characters needs no terminator.
fn name_bytes(os: &Os, address: u32) -> Result<Vec<u8>> {
    let bytes = (0..12).map(|offset| os.read_byte(address.wrapping_add(offset)));
    bytes.take_while(|byte| !matches!(byte, Ok(..=b' '))).collect()
}

fn area_in_r1(os: &mut Os) -> Result<SpriteArea> {
    if os.reg(0) < USER_AREA { SpriteArea::system(os) } else { SpriteArea::at(os, os.reg(1)) }
}

fn named(os: &Os, area: &SpriteArea, name: &Name) -> Result<Sprite> {
    Sprite::at(os, area.find(os, name)?.ok_or_else(area::does_not_exist)?.0)
}

fn sprite_in(os: &mut Os, register: usize) -> Result<Sprite> {
    if os.reg(0) >= BY_POINTER {
        return Sprite::at(os, os.reg(register));
    }
    let area = area_in_r1(os)?;
    named(os, &area, &name_in(os, register)?)
}

/// The point whose coordinates, in OS units, are in a pair of registers.
fn pixel_in(os: &Os, register: usize) -> Point {
    Vdu::of(os).context.to_pixels(point(os.reg(register) as i32, os.reg(register + 1) as i32))
}

pub fn os_sprite_op(os: &mut Os) -> Result {
    let [code, r1, r2, r3, r4, _, r6, ..] = os.frame.r;
    Screen::of(os).hide_cursor();
    os.charge(300);
    match if code < 0x300 { code & 0xFF } else { u32::MAX } {
        // These are not in use, and RISC OS takes them without complaint.
        0 | 1 | 4..=7 | 17..=23 | 38 | 39 | 59 => Ok(()),
        sprite_op::SAVE_SCREEN => edit::save_screen(os, &files::read_name(os, r2)?, r3 != 0),
        sprite_op::LOAD_SCREEN => draw::load_screen(os, &files::read_name(os, r2)?),
        reason @ sprite_op::READ_AREA..=sprite_op::GET_AT => on_area(os, reason),
        sprite_op::PAINT_CHARACTER => {
            Scale::read(os, r6).map(|scale| draw::paint_character(os, r1 as u8, pixel_in(os, 3), scale))
        }
        reason @ (sprite_op::OUTPUT_TO_SPRITE | sprite_op::OUTPUT_TO_MASK) if r2 == 0 => {
            output::switch(os, reason, 0, None)
        }
        sprite_op::READ_SAVE_AREA_SIZE => {
            os.set_reg(3, output::SAVE_AREA_SIZE);
            Ok(())
        }
        sprite_op::APPEND => {
            let (mut area, first, second) = (area_in_r1(os)?, sprite_in(os, 2)?, sprite_in(os, 3)?);
            edit::append(os, &mut area, &first, &second, r4 != 0)
        }
        reason @ sprite_op::SELECT..=sprite_op::OUTPUT_TO_MASK => {
            sprite_in(os, 2).and_then(|sprite| on_sprite(os, reason, &sprite))
        }
        _ => Err(Error::new(error::BAD_SPRITE_REASON, "Bad sprite reason code")),
    }
}

fn on_area(os: &mut Os, reason: u32) -> Result {
    let [code, _, r2, r3, r4, ..] = os.frame.r;
    let mut area = area_in_r1(os)?;
    match reason {
        sprite_op::READ_AREA => os.frame.r[2..6].copy_from_slice(&[area.size, area.count, area.first, area.free]),
        sprite_op::CLEAR_AREA => SpriteArea { count: 0, free: area.first, ..area }.store(os)?,
        sprite_op::LOAD_FILE => edit::load(os, &area, &files::read_name(os, r2)?)?,
        sprite_op::MERGE_FILE => edit::merge(os, &area, &files::read_name(os, r2)?)?,
        sprite_op::SAVE_FILE => edit::save(os, &area, &files::read_name(os, r2)?)?,
        sprite_op::READ_NAME => {
            let sprite =
                area.contents(os)?.get((r4 as usize).wrapping_sub(1)).copied().ok_or_else(area::does_not_exist)?;
            let name: String = area::name_text(&sprite.2).chars().take(r3.saturating_sub(1) as usize).collect();
            os.frame.r[3] = os.write_string(r2, u32::MAX, &name)?.wrapping_sub(r2);
        }
        sprite_op::CREATE => edit::create(os, &mut area, name_in(os, 2)?)?,
        _ => {
            let [latest, previous, _] = Vdu::of(os).context.visited;
            let (a, b) = if reason == sprite_op::GET { (latest, previous) } else { (pixel_in(os, 4), pixel_in(os, 6)) };
            let name = name_in(os, 2)?;
            let address = edit::get(os, &mut area, name, Rectangle::between(a, b), r3 != 0)?;
            select(os, code, name, address);
        }
    }
    Ok(())
}

/// A system sprite becomes the one that PLOT uses; any other's address is returned.
fn select(os: &mut Os, code: u32, name: Name, address: u32) {
    if code < USER_AREA { Vdu::of_mut(os).selected_sprite = Some(name) } else { os.set_reg(2, address) }
}

fn on_sprite(os: &mut Os, reason: u32, sprite: &Sprite) -> Result {
    let [code, _, _, r3, r4, r5, r6, r7, ..] = os.frame.r;
    let (cursor, place) = (Vdu::of(os).context.visited[0], point(r3 as i32, r4 as i32));
    match reason {
        sprite_op::SELECT => select(os, code, sprite.name, sprite.address),
        sprite_op::DELETE => area_in_r1(os)?.splice(os, sprite.address, sprite.size, &[])?,
        sprite_op::RENAME | sprite_op::COPY => {
            let (mut area, name) = (area_in_r1(os)?, name_in(os, 3)?);
            if area.find(os, &name)?.is_some_and(|(address, _)| reason == sprite_op::COPY || address != sprite.address)
            {
                return Err(Error::new(error::SPRITE_EXISTS, "Sprite already exists"));
            }
            let address = match reason {
                sprite_op::RENAME => sprite.address,
                _ => area.add(os, &name, &os.read_bytes(sprite.address, sprite.size)?)?,
            };
            os.write_bytes(address.wrapping_add(4), &name)?;
        }
        sprite_op::PUT => draw::put(os, sprite, cursor, &Paint::Image { action: r5, table: None })?,
        sprite_op::PUT_AT => draw::put(os, sprite, pixel_in(os, 3), &Paint::Image { action: r5, table: None })?,
        sprite_op::PLOT_MASK => draw::put(os, sprite, cursor, &Paint::mask(os))?,
        sprite_op::PLOT_MASK_AT => draw::put(os, sprite, pixel_in(os, 3), &Paint::mask(os))?,
        sprite_op::PLOT_MASK_SCALED => draw::put_scaled(
            os,
            sprite,
            pixel_in(os, 3),
            Scale::for_sprite(os, sprite, r6, sprite.has_mask())?,
            Paint::mask(os),
        )?,
        sprite_op::PUT_SCALED => {
            let scale = Scale::for_sprite(os, sprite, r6, r7 == 0)?;
            draw::put_scaled(os, sprite, pixel_in(os, 3), scale, Paint::translated(os, sprite, r5, r7)?)?;
        }
        sprite_op::PUT_GREY_SCALED => {
            draw::put_grey_scaled(os, sprite, pixel_in(os, 3), Scale::for_sprite(os, sprite, r6, false)?, r7)?
        }
        sprite_op::PLOT_MASK_TRANSFORMED => transform::put(os, sprite, &Paint::mask(os))?,
        sprite_op::PUT_TRANSFORMED => transform::put(os, sprite, &Paint::translated(os, sprite, r5, r7)?)?,
        sprite_op::SET_POINTER => draw::set_pointer(os, sprite)?,
        sprite_op::PALETTE if r3 == u32::MAX => {
            let entries = sprite.palette(os)?.len() as u32 / 8;
            let address = if entries == 0 { 0 } else { sprite.address + HEADER_SIZE };
            os.frame.r[3..6].copy_from_slice(&[entries, address, sprite.mode_number]);
        }
        sprite_op::READ_INFO => os.frame.r[3..7].copy_from_slice(&[
            sprite.width(),
            sprite.height,
            sprite.has_mask().into(),
            sprite.mode_number,
        ]),
        sprite_op::READ_PIXEL => {
            let ink = Ink::from_pixel(&sprite.mode, sprite.pixel(os, sprite.image, place)?);
            os.frame.r[5..7].copy_from_slice(&[ink.colour.into(), ink.tint.into()]);
        }
        sprite_op::WRITE_PIXEL => {
            sprite.set_pixel(os, sprite.image, place, Ink::plain(r5 as u8, r6 as u8).pixel(&sprite.mode))?
        }
        sprite_op::READ_MASK => {
            os.frame.r[5] = (sprite.pixel(os, sprite.mask, place)? != 0 || !sprite.has_mask()).into()
        }
        sprite_op::WRITE_MASK if sprite.has_mask() => {
            sprite.set_pixel(os, sprite.mask, place, if r5 == 0 { 0 } else { !0 })?
        }
        sprite_op::WRITE_MASK => {}
        sprite_op::OUTPUT_TO_SPRITE | sprite_op::OUTPUT_TO_MASK => {
            let area = if code < USER_AREA { SpriteArea::system(os)?.address } else { os.reg(1) };
            let mut sprite = *sprite;
            if sprite.first_bit != 0 {
                let mut area = SpriteArea::at(os, area)?;
                edit::reshape(os, &mut area, &sprite, sprite_op::REMOVE_LEFT_WASTAGE)?;
                sprite = Sprite::at(os, sprite.address)?;
            }
            output::switch(
                os,
                reason,
                area,
                Some((sprite, if reason == sprite_op::OUTPUT_TO_SPRITE { sprite.image } else { sprite.mask })),
            )?;
        }
        _ => area_in_r1(os).and_then(|mut area| edit::reshape(os, &mut area, sprite, reason))?,
    }
    Ok(())
}

fn selected(os: &mut Os) -> Option<Sprite> {
    let name = Vdu::of(os).selected_sprite?;
    SpriteArea::system(os).and_then(|area| named(os, &area, &name)).ok()
}

/// PLOT 232 to 239: the sprite itself, or its mask inverted or in the background colour.
pub fn plot_selected(os: &mut Os, ink: u8, at: Point) -> Result {
    let context = &Vdu::of(os).context;
    let how = match ink {
        0 => return Ok(()),
        1 => Paint::Image { action: context.inks[FOREGROUND].action.into(), table: None },
        2 => Paint::Mask(Brush::inverse()),
        _ => Paint::Mask(context.brush(BACKGROUND)),
    };
    selected(os).map_or(Ok(()), |sprite| draw::put(os, &sprite, at, &how))
}

/// Selects, or gets from the screen, the system sprite whose name is a number.
pub fn vdu_23_27(os: &mut Os, action: u8, number: u8) -> Result {
    let Some(&reason) = [sprite_op::SELECT, sprite_op::GET].get(usize::from(action)) else { return Ok(()) };
    let name = os.scratch_string(&number.to_string());
    call(os, registers(&[reason, 0, name]))
}

/// OS_Byte 163,242,66.
pub fn selected_size(os: &mut Os) -> [u32; 2] {
    selected(os).map_or([0; 2], |sprite| [sprite.width(), sprite.height])
}

/// The number of a sprite's mode and its palette, for ColourTrans: by pointer, or by name in an area.
pub fn sprite_colours(os: &Os, area: u32, sprite: u32, is_pointer: bool) -> Result<(u32, Vec<u32>)> {
    let sprite = match is_pointer {
        true => Sprite::at(os, sprite)?,
        false => named(os, &SpriteArea::at(os, area)?, &area::name(&charset::text(&name_bytes(os, sprite)?)))?,
    };
    let colours = sprite.palette(os)?.as_chunks().0.iter().step_by(2).map(|word| u32::from_le_bytes(*word)).collect();
    Ok((sprite.mode_number, colours))
}

/// `*SInfo`.
pub fn describe_area(os: &mut Os) -> Result {
    let SpriteArea { size, count, free, .. } = SpriteArea::system(os)?;
    let used = free - AREA_HEADER_SIZE;
    os.print(&format!("{count} system sprite(s) in {used} bytes; {} bytes free\n", size - free));
    Ok(())
}

/// `*SList`.
pub fn list_area(os: &mut Os) -> Result {
    let names: String =
        SpriteArea::system(os)?.contents(os)?.iter().map(|sprite| area::name_text(&sprite.2) + "\n").collect();
    os.print(&names);
    Ok(())
}
