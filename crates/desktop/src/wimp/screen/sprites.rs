//! The sprite pools, and plotting a sprite in the Wimp's colours.

use serde::{Deserialize, Serialize};
use syracuse_kernel::vdu::{self, Sprite, SpriteArea};
use syracuse_kernel::{Error, Module, Os, Result, TaskId, files, first_word, layout, memory, modules};
use syracuse_riscos::reason::sprite_op;
use syracuse_riscos::{error, service};

use super::colours;
use crate::wimp::state::geometry::{Point, point};
use crate::wimp::state::window::WIMP_POOL;
use crate::wimp::state::{Wimp, errors};

/// Added to OS_SpriteOp's reason: R1 is an area, and R2 a name or a sprite.
const BY_NAME: u32 = 0x100;
const BY_POINTER: u32 = 0x200;
const AREA_HEADER_SIZE: u32 = 16;

/// A sprite that an icon has named.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Found {
    pub address: u32,
    /// The task in whose application space it is, if it is in any.
    pub memory: Option<TaskId>,
    pub size: Point,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Look {
    pub is_half_size: bool,
    pub is_inverted: bool,
    pub is_shaded: bool,
}

/// What is added to a sprite file's name for the present mode.
pub fn suffix(os: &Os) -> &'static str {
    let mode = vdu::screen_mode(os);
    match (mode.x_eig, mode.y_eig, mode.log2_bpp) {
        (1, 1, 0) => "23",
        (1, 1, _) => "22",
        _ => "24",
    }
}

fn area_in_rom(os: &Os, name: &str) -> u32 {
    let has_square_pixels = vdu::screen_mode(os).y_eig <= 1;
    os.rom.find(&format!("{name}{}", if has_square_pixels { "_22" } else { "" })).unwrap_or(0)
}

/// The pool in the RMA, which is made when first wanted.
fn area_in_rma(os: &mut Os) -> Result<u32> {
    if Wimp::of(os).screen.sprites == 0 {
        Wimp::of_mut(os).screen.sprites = new_area(os, &[])?;
    }
    Ok(Wimp::of(os).screen.sprites)
}

fn new_area(os: &mut Os, sprites: &[&[u8]]) -> Result<u32> {
    let bytes = sprites.concat();
    let size = AREA_HEADER_SIZE + bytes.len() as u32;
    let area = memory::claim_rma(os, size)?;
    os.write_words(area, &[size, sprites.len() as u32, AREA_HEADER_SIZE, size])?;
    os.write_bytes(area + AREA_HEADER_SIZE, &bytes)?;
    Ok(area)
}

fn address_in(os: &Os, area: u32, name: &str) -> Option<u32> {
    let area = SpriteArea::at(os, area).ok().filter(|_| area != 0)?;
    Some(area.find(os, &vdu::sprite_name(name)).ok()??.0)
}

pub fn at(os: &Os, address: u32, memory: Option<TaskId>) -> Option<Found> {
    let sprite = Sprite::at(os, address).ok()?;
    let size = point((sprite.width() << sprite.mode.x_eig) as i32, (sprite.height << sprite.mode.y_eig) as i32);
    Some(Found { address, memory: memory.filter(|_| address < layout::RAM_DISC), size })
}

/// Looks in an area, whose task must be paged in, and then in the pools.
pub fn find(os: &Os, area: u32, name: &str, memory: Option<TaskId>) -> Option<Found> {
    let own = match area {
        0 => layout::SPRITE_AREA,
        WIMP_POOL => 0,
        area => area,
    };
    let areas = [own, Wimp::of(os).screen.sprites, area_in_rom(os, "wimp_sprites")];
    at(os, areas.into_iter().find_map(|area| address_in(os, area, name))?, memory)
}

/// A piece of window furniture.
pub fn find_tool(os: &Os, name: &str) -> Option<Found> {
    let areas = [Wimp::of(os).screen.tool_sprites, area_in_rom(os, "wimp_tools")];
    at(os, areas.into_iter().find_map(|area| address_in(os, area, name))?, None)
}

fn altered(colour: u32, look: Look) -> u32 {
    let [_, red, green, blue] = colour.to_le_bytes();
    let guns = match [red, green, blue] {
        guns if !look.is_inverted => guns,
        guns if red == green && green == blue => guns.map(|gun| !gun),
        guns => guns.map(|gun| gun / 2),
    };
    let [red, green, blue] = guns.map(u32::from);
    let pale_grey = (0xB0 + (3 * red + 6 * green + blue) / 32) as u8;
    let [red, green, blue] = if look.is_shaded { [pale_grey; 3] } else { guns };
    u32::from_le_bytes([0, red, green, blue])
}

/// The screen's pixel for each of a sprite's.
fn translation(os: &Os, sprite: &Sprite, look: Look) -> Result<Vec<u8>> {
    let is_plain = !look.is_inverted && !look.is_shaded;
    let (own, palette) = (sprite.palette(os)?, colours::palette(os));
    let entries = vdu::default_entries(&sprite.mode);
    let pixel = |value: u32| {
        let colour = match own.get(8 * value as usize..).and_then(<[u8]>::first_chunk) {
            _ if sprite.mode.is_256_colour() => vdu::pixel_colour(&sprite.mode, &entries, value, 0),
            Some(entry) => u32::from_le_bytes(*entry) & !0xFF,
            None if is_plain => return colours::pixel_of(os, colours::meanings(sprite.mode.log2_bpp)[value as usize]),
            None => palette[usize::from(colours::meanings(sprite.mode.log2_bpp)[value as usize])],
        };
        colours::nearest_pixel(os, altered(colour, look))
    };
    Ok((0..=sprite.mode.pixel_mask()).map(pixel).collect())
}

fn factors(os: &Os, sprite: &Sprite, is_half_size: bool) -> [u32; 4] {
    let (from, to, halving) = (sprite.mode, vdu::drawing_mode(os), u32::from(is_half_size));
    [1 << from.x_eig, 1 << from.y_eig, 1 << (to.x_eig + halving), 1 << (to.y_eig + halving)]
}

pub fn plot(os: &mut Os, corner: Point, found: Found, look: Look) -> Result {
    memory::with_slot_of(os, found.memory.unwrap_or(os.task_id()), |os| {
        let (sprite, mode) = (Sprite::at(os, found.address)?, vdu::drawing_mode(os));
        let origin = vdu::Surface::of(os).origin();
        let at = vdu::point((corner.x + origin.x) >> mode.x_eig, (corner.y + origin.y) >> mode.y_eig);
        vdu::put_sprite(os, &sprite, at, factors(os, &sprite, look.is_half_size), translation(os, &sprite, look)?)
    })
}

/// Gives one of the pointer's shapes a sprite from the pools, and selects it.
pub fn set_pointer(os: &mut Os, name: &str, shape: u32, active: Point) -> bool {
    const KEEP_PALETTE: u32 = 1 << 5;
    let Some(found) = find(os, WIMP_POOL, name, None) else { return false };
    let [x, y] = active.words();
    vdu::sprite_op(os, &[BY_POINTER | sprite_op::SET_POINTER, 0, found.address, shape | KEEP_PALETTE, x, y]).is_ok()
}

pub fn show_usual_pointer(os: &mut Os) {
    if !set_pointer(os, "ptr_default", 1, point(0, 0)) {
        vdu::select_pointer(os, 1);
    }
}

/// Wimp_SetPointerShape.
pub fn set_pointer_shape(os: &mut Os) -> Result {
    const POINTER_WORD: u32 = 21;
    let [shape, data, width, height, x, y, ..] = os.frame.r;
    if data != u32::MAX && shape != 0 {
        let header = [0, shape as u8, (width / 4) as u8, height as u8, x as u8, y as u8];
        let block = os.scratch_string(&" ".repeat(header.len() + 4));
        os.write_bytes(block, &[&header[..], &data.to_le_bytes()].concat())?;
        os.call_swi(syracuse_riscos::swi::OS_Word, &[POINTER_WORD, block]);
    }
    vdu::select_pointer(os, shape as u8);
    Ok(())
}

pub fn base_of_sprites(os: &mut Os) -> Result {
    let areas = [area_in_rom(os, "wimp_sprites"), area_in_rma(os)?];
    os.set_regs(&areas);
    Ok(())
}

/// Wimp_SpriteOp: on the pool in the RMA, and then on the one in ROM.
pub fn wimp_sprite_op(os: &mut Os) -> Result {
    let mut r = os.frame.r;
    match r[0] & 0xFF {
        sprite_op::MERGE_FILE => return merge_file(os, &files::read_name(os, r[2])?),
        0 | sprite_op::DELETE => return Err(errors::bad_r0()),
        reason => r[0] = reason | BY_NAME,
    }
    r[1] = area_in_rma(os)?;
    let mut outcome = vdu::sprite_op(os, &r);
    if outcome.as_ref().is_err_and(|error| error.number == error::NO_SUCH_SPRITE) {
        r[1] = area_in_rom(os, "wimp_sprites");
        outcome = vdu::sprite_op(os, &r);
    }
    os.frame.r[2..].copy_from_slice(&outcome?[2..]);
    Ok(())
}

pub fn read_pixel_translation(os: &mut Os) -> Result {
    let [code, area, name, .., factors_block, table_block, _, _] = os.frame.r;
    let area = if code < BY_NAME { 0 } else { area };
    let found = if code >= BY_POINTER { at(os, name, None) } else { find(os, area, &os.read_string(name)?, None) };
    let found = found.ok_or_else(|| Error::new(error::NO_SUCH_SPRITE, "Sprite doesn't exist"))?;
    let sprite = Sprite::at(os, found.address)?;
    if factors_block != 0 {
        os.write_words(factors_block, &factors(os, &sprite, false))?;
    }
    if table_block != 0 {
        let meanings = colours::meanings(sprite.mode.log2_bpp);
        let table: Vec<u8> = meanings.iter().map(|&colour| colours::pixel_of(os, colour)).collect();
        os.write_bytes(table_block, &table)?;
    }
    Ok(())
}

/// Reads the file for this mode's pixels, or else the plain one.
fn read_sprite_file(os: &mut Os, name: &str) -> Result<Vec<u8>> {
    let special = files::find(os, &format!("{name}{}", suffix(os)), "File$Path").ok().flatten();
    let found = if special.is_some() { special } else { files::find(os, name, "File$Path")? };
    files::read(os, &found.ok_or_else(|| files::not_found(name))?)
}

/// A new area with an old one's sprites and a file's, which replace any of the same names.
fn merged(os: &mut Os, old: u32, name: &str) -> Result<u32> {
    let file = read_sprite_file(os, name)?;
    let added = vdu::sprites_in(&file)?;
    let name_of = |sprite: &[u8]| vdu::sprite_name(&syracuse_riscos::charset::text(&sprite[4..16]));
    let names: std::collections::BTreeSet<_> = added.iter().map(|sprite| name_of(sprite)).collect();
    let contents = if old == 0 { Vec::new() } else { SpriteArea::at(os, old)?.contents(os)? };
    let kept = contents.into_iter().filter(|(.., name)| !names.contains(name));
    let kept = kept.map(|(address, size, _)| os.read_bytes(address, size)).collect::<Result<Vec<_>>>()?;
    let area = new_area(os, &kept.iter().map(Vec::as_slice).chain(added).collect::<Vec<_>>())?;
    if old != 0 {
        memory::free_rma(os, old).ok();
    }
    Ok(area)
}

fn merge_file(os: &mut Os, name: &str) -> Result {
    let area = merged(os, Wimp::of(os).screen.sprites, name)?;
    Wimp::of_mut(os).screen.sprites = area;
    modules::service_call(os, &[0, service::WIMP_SPRITES_MOVED, area_in_rom(os, "wimp_sprites"), area]);
    Ok(())
}

/// `*IconSprites`.
pub fn icon_sprites(os: &mut Os, tail: &str) -> Result {
    merge_file(os, first_word(tail).0)
}

/// `*ToolSprites`. With no file, the tools in ROM come back.
pub fn tool_sprites(os: &mut Os, tail: &str) -> Result {
    let area = if tail.is_empty() { 0 } else { merged(os, 0, first_word(tail).0)? };
    let old = std::mem::replace(&mut Wimp::of_mut(os).screen.tool_sprites, area);
    if old == 0 { Ok(()) } else { memory::free_rma(os, old) }
}
