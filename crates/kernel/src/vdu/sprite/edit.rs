//! The operations that make sprites or change their shape.

use std::collections::BTreeSet;

use syracuse_riscos::reason::sprite_op;
use syracuse_riscos::{charset, error};

use super::area;
use super::area::{AREA_HEADER_SIZE, HEADER_SIZE, Name, Picture, Sprite, SpriteArea, bad_row_or_column};
use crate::vdu::canvas::colour::BACKGROUND;
use crate::vdu::canvas::screen::Screen;
use crate::vdu::canvas::state::Vdu;
use crate::vdu::geometry::points::{Rectangle, point};
use crate::vdu::video::mode::{Mode, NON_GRAPHIC};
use crate::vdu::video::palette;
use crate::vdu::video::palette::{STEADY, with_kinds};
use crate::{Error, Module, Os, Result, files};

const SPRITE_FILE: u32 = 0xFF9;
/// Offsets in a sprite's header.
const FIRST_BIT: usize = 24;
const LAST_BIT: usize = 28;
const MOVES_WHOLE_LINES: [u32; 5] = [
    sprite_op::INSERT_ROW,
    sprite_op::DELETE_ROW,
    sprite_op::CHANGE_ROWS,
    sprite_op::FLIP_VERTICALLY,
    sprite_op::PALETTE,
];

fn no_room_to_create() -> Error {
    Error::new(error::NO_ROOM_TO_CREATE_SPRITE, "Not enough memory to create sprite")
}

fn palette_size(mode: &Mode) -> u32 {
    if mode.is_256_colour() { 64 } else { mode.pixel_mask() + 1 }
}

/// The palette that is on the screen, laid out for a sprite of the given mode.
fn current_palette(os: &Os, mode: &Mode) -> Vec<u8> {
    let vdu = Vdu::of(os);
    let colours =
        (0..palette_size(mode)).flat_map(|n| with_kinds(STEADY, vdu.palette.read(&vdu.display.mode, n, STEADY)));
    colours.flat_map(u32::to_le_bytes).collect()
}

fn add(os: &mut Os, area: &mut SpriteArea, picture: &Picture) -> Result<u32> {
    let is_full = |error: &Error| *error == area::no_room();
    area.add(os, &picture.name, &picture.to_bytes())
        .map_err(|error| if is_full(&error) { no_room_to_create() } else { error })
}

pub fn create(os: &mut Os, area: &mut SpriteArea, name: Name) -> Result {
    let [_, _, _, has_palette, width, height, mode_number, ..] = os.frame.r;
    let mode = Vdu::of(os).known_mode(mode_number).filter(|mode| !mode.has(NON_GRAPHIC)).ok_or_else(area::bad_mode)?;
    if !Picture::could_fit(&mode, width, height, area.size) {
        return Err(no_room_to_create());
    }
    let palette = if has_palette == 0 { Vec::new() } else { current_palette(os, &mode) };
    let planes = vec![vec![vec![0; width as usize]; height as usize]];
    add(os, area, &Picture { name, mode_number: mode_number & 0x7F, mode, first_bit: 0, width, palette, planes })
        .map(drop)
}

/// A picture of part of the screen; what lies outside the graphics window is background.
fn capture(os: &mut Os, name: Name, part: Rectangle, has_palette: bool, room: u32) -> Result<Picture> {
    let context = &Vdu::of(os).context;
    let (mode, window, paper) = (context.mode, context.window, context.inks[BACKGROUND].pixel(&context.mode) as u8);
    if mode.has(NON_GRAPHIC) {
        return Err(Error::new(error::NOT_A_GRAPHICS_MODE, "Not a graphics mode"));
    } else if !Picture::could_fit(&mode, part.width() as u32, part.height() as u32, room) {
        return Err(no_room_to_create());
    }
    let palette = if has_palette { current_palette(os, &mode) } else { Vec::new() };
    let mut screen = Screen::of(os);
    let lines = (part.min.y..=part.max.y).map(|y| {
        let mut line = vec![paper; part.width() as usize];
        if let Some(seen) = window.overlap(&Rectangle { min: point(part.min.x, y), max: point(part.max.x, y) }) {
            let pixels = screen.pixels(y, seen.min.x, seen.max.x);
            line[(seen.min.x - part.min.x) as usize..][..pixels.len()].copy_from_slice(&pixels);
        }
        line
    });
    let planes = vec![lines.collect()];
    screen.charge((part.width() * part.height()) as u32 >> 3 << mode.log2_bpc);
    let (mode_number, first_bit) =
        (Vdu::of(os).output.mode_number(Vdu::of(os)), (part.min.x as u32) << mode.log2_bpc & 31);
    Ok(Picture { name, mode_number, mode, first_bit, width: part.width() as u32, palette, planes })
}

/// Gives the new sprite's address.
pub fn get(os: &mut Os, area: &mut SpriteArea, name: Name, part: Rectangle, has_palette: bool) -> Result<u32> {
    let picture = capture(os, name, part, has_palette, area.size)?;
    add(os, area, &picture)
}

pub fn save_screen(os: &mut Os, file: &str, has_palette: bool) -> Result {
    Screen::of(os).hide_cursor();
    let sprite = capture(os, area::name("screendump"), Vdu::of(os).context.window, has_palette, u32::MAX)?.to_bytes();
    let header = [1, AREA_HEADER_SIZE, AREA_HEADER_SIZE + sprite.len() as u32].map(u32::to_le_bytes).concat();
    files::save_typed(os, file, SPRITE_FILE, &[header, sprite].concat())
}

pub fn read_file(os: &mut Os, name: &str) -> Result<Vec<u8>> {
    let found = files::find(os, name, "File$Path")?.ok_or_else(|| files::not_found(name))?;
    files::read(os, &found)
}

pub fn word(bytes: &[u8], offset: usize) -> Result<u32> {
    let word = bytes.get(offset..).and_then(<[u8]>::first_chunk);
    word.map(|word| u32::from_le_bytes(*word)).ok_or_else(area::bad_sprite)
}

/// The sprites in a file, which is an area without its first word.
pub fn sprites_in(file: &[u8]) -> Result<Vec<&[u8]>> {
    let mut rest = file.get((word(file, 4)? as usize).wrapping_sub(4)..).ok_or_else(area::bad_sprite)?;
    let next = |_| {
        let size = Some(word(rest, 0)? as usize).filter(|&size| size >= HEADER_SIZE as usize);
        let sprite;
        (sprite, rest) = size.and_then(|size| rest.split_at_checked(size)).ok_or_else(area::bad_sprite)?;
        Ok(sprite)
    };
    (0..word(file, 0)?).map(next).collect()
}

pub fn load(os: &mut Os, area: &SpriteArea, name: &str) -> Result {
    let file = read_file(os, name)?;
    if file.len() + 4 > area.size as usize {
        return Err(area::no_room());
    }
    sprites_in(&file)?;
    os.write_bytes(area.address + 4, &file)
}

/// Adds a file's sprites at the end, in place of any with the same names. Either all go in or none.
pub fn merge(os: &mut Os, area: &SpriteArea, name: &str) -> Result {
    let file = read_file(os, name)?;
    let added = sprites_in(&file)?;
    let names: BTreeSet<Name> = added.iter().map(|sprite| area::name(&charset::text(&sprite[4..16]))).collect();
    let kept = area.contents(os)?.into_iter().filter(|(_, _, name)| !names.contains(name));
    let kept = kept.map(|(address, size, _)| os.read_bytes(address, size)).collect::<Result<Vec<_>>>()?;
    let bytes = [kept.concat(), added.concat()].concat();
    let free =
        area.first.checked_add(bytes.len() as u32).filter(|&free| free <= area.size).ok_or_else(area::no_room)?;
    os.write_bytes(area.address.wrapping_add(area.first), &bytes)?;
    SpriteArea { count: (kept.len() + added.len()) as u32, free, ..*area }.store(os)
}

pub fn save(os: &mut Os, area: &SpriteArea, name: &str) -> Result {
    if area.count == 0 {
        return Ok(());
    }
    let file = os.read_bytes(area.address + 4, area.free.wrapping_sub(4))?;
    files::save_typed(os, name, SPRITE_FILE, &file)
}

/// Inserts `count` blank rows or columns before one, or deletes that many if it is negative.
fn resize(picture: &mut Picture, is_rows: bool, at: u32, count: i32, room: u32) -> Result {
    let (length, number) = (if is_rows { picture.height() } else { picture.width }, count.unsigned_abs());
    if at > length || count < 0 && number > length - at {
        return Err(bad_row_or_column());
    }
    let length = length.saturating_add_signed(count);
    let (width, height) = if is_rows { (picture.width, length) } else { (length, picture.height()) };
    if !Picture::could_fit(&picture.mode, width, height, room) {
        let message = "SpriteExtend: Not enough memory to insert sprite row or column";
        return Err(Error::new(error::NO_ROOM_TO_INSERT, message));
    }
    let removed = at as usize..(at + if count < 0 { number } else { 0 }) as usize;
    let added = count.max(0) as usize;
    for plane in &mut picture.planes {
        if is_rows {
            plane.splice(removed.clone(), vec![vec![0; width as usize]; added]);
        } else {
            plane.iter_mut().for_each(|line| drop(line.splice(removed.clone(), vec![0; added])));
        }
    }
    picture.width = width;
    Ok(())
}

fn solid_mask(picture: &Picture) -> Vec<Vec<u8>> {
    vec![vec![0xFF; picture.width as usize]; picture.height() as usize]
}

/// A palette of steady colours: those of the `old` one as far as it goes, then the mode's own.
fn full_palette(mode: &Mode, old: &[u8], is_extended: bool) -> Vec<u8> {
    let old: Vec<u32> = old.as_chunks::<4>().0.iter().step_by(2).map(|word| u32::from_le_bytes(*word)).collect();
    let mut entries = palette::default_entries(mode);
    for (entry, &colour) in entries.iter_mut().zip(&old) {
        *entry = [palette::reduce(colour); 2];
    }
    let count = if mode.is_256_colour() && is_extended { 256 } else { palette_size(mode) };
    let colours = (0..count).map(|pixel| match old.get(pixel as usize) {
        Some(&colour) if !mode.is_256_colour() => colour,
        _ => palette::pixel_colour(mode, &entries, pixel, 0),
    });
    colours.flat_map(|colour| [(colour | u32::from(STEADY)).to_le_bytes(); 2]).flatten().collect()
}

/// The operations that take a sprite apart and put it back in the same place.
pub fn reshape(os: &mut Os, area: &mut SpriteArea, sprite: &Sprite, reason: u32) -> Result {
    let [_, _, _, r3, r4, ..] = os.frame.r;
    // Lines that are only moved keep the unused bits at their ends, as if those were pixels.
    let keeps_lines = MOVES_WHOLE_LINES.contains(&reason) && !os.rom.is_first_release();
    let seen = if keeps_lines { Sprite { first_bit: 0, last_bit: 31, ..*sprite } } else { *sprite };
    let mut picture = Picture::of(os, &seen)?;
    match reason {
        sprite_op::CREATE_MASK | sprite_op::REMOVE_MASK => {
            // The mask is solid to the ends of its words, so the image's bytes are kept as they are.
            let plane_size = sprite.line_length * sprite.height;
            let mut bytes = os.read_bytes(sprite.address, sprite.image + plane_size)?;
            let mask = sprite.image + if reason == sprite_op::CREATE_MASK { plane_size } else { 0 };
            bytes.resize((mask + plane_size) as usize, 0xFF);
            bytes[..4].copy_from_slice(&(mask + plane_size).to_le_bytes());
            bytes[36..40].copy_from_slice(&mask.to_le_bytes());
            return area.splice(os, sprite.address, sprite.size, &bytes);
        }
        sprite_op::INSERT_ROW | sprite_op::DELETE_ROW => {
            resize(&mut picture, true, r3, if reason == sprite_op::INSERT_ROW { 1 } else { -1 }, area.size)?
        }
        sprite_op::INSERT_COLUMN | sprite_op::DELETE_COLUMN => {
            resize(&mut picture, false, r3, if reason == sprite_op::INSERT_COLUMN { 1 } else { -1 }, area.size)?
        }
        sprite_op::CHANGE_ROWS | sprite_op::CHANGE_COLUMNS => {
            resize(&mut picture, reason == sprite_op::CHANGE_ROWS, r3, r4 as i32, area.size)?
        }
        sprite_op::FLIP_VERTICALLY => picture.planes.iter_mut().for_each(|plane| plane.reverse()),
        sprite_op::FLIP_HORIZONTALLY => {
            picture.planes.iter_mut().flatten().for_each(|line| line.reverse());
            picture.first_bit = (31 - sprite.last_bit) >> sprite.mode.log2_bpc << sprite.mode.log2_bpc;
        }
        sprite_op::PALETTE if r3 == 0 => picture.palette.clear(),
        sprite_op::PALETTE => {
            // The first release threw away the colours of a palette that was there already.
            let old = if os.rom.is_first_release() { &[][..] } else { &picture.palette };
            picture.palette = full_palette(&picture.mode, old, r3 >> 31 != 0);
        }
        _ => picture.first_bit = 0,
    }
    let mut bytes = picture.to_bytes();
    if keeps_lines {
        bytes[FIRST_BIT..][..4].copy_from_slice(&sprite.first_bit.to_le_bytes());
        bytes[LAST_BIT..][..4].copy_from_slice(&sprite.last_bit.to_le_bytes());
    }
    area.splice(os, sprite.address, sprite.size, &bytes)
}

/// Joins the second sprite on at the first one's right or bottom, and deletes it.
pub fn append(os: &mut Os, area: &mut SpriteArea, first: &Sprite, second: &Sprite, is_vertical: bool) -> Result {
    let (mut picture, mut other) = (Picture::of(os, first)?, Picture::of(os, second)?);
    let lines_up = if is_vertical { picture.width == other.width } else { picture.height() == other.height() };
    if !lines_up || first.mode_number != second.mode_number || first.address == second.address {
        return Err(Error::new(error::CANNOT_APPEND_SPRITE, "SpriteExtend: Can't append sprite"));
    }
    for part in [&mut picture, &mut other] {
        if part.planes.len() == 1 && (first.has_mask() || second.has_mask()) {
            part.planes.push(solid_mask(part));
        }
    }
    for (plane, more) in picture.planes.iter_mut().zip(other.planes) {
        if is_vertical {
            plane.splice(..0, more);
        } else {
            plane.iter_mut().zip(more).for_each(|(line, more)| line.extend(more));
        }
    }
    picture.first_bit = 0;
    picture.width += if is_vertical { 0 } else { other.width };
    let bytes = picture.to_bytes();
    if u64::from(area.free) + bytes.len() as u64 > [area.size, first.size, second.size].map(u64::from).iter().sum() {
        return Err(area::no_room());
    }
    area.splice(os, second.address, second.size, &[])?;
    let address = first.address.wrapping_sub(if second.address < first.address { second.size } else { 0 });
    area.splice(os, address, first.size, &bytes)
}
