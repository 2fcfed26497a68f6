//! The areas in which the Wimp looks for sprites: a window's own, then those that have been merged, then the ROM's.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use syracuse_kernel::vdu::{self, Sprite, SpriteArea};
use syracuse_kernel::{Error, Module, Os, Result, TaskId, files, layout, memory};
use syracuse_riscos::{charset, error};

use crate::wimp::state::Wimp;
use crate::wimp::state::geometry::{Point, coordinate, point};
use crate::wimp::state::window::WIMP_POOL;

// Added to OS_SpriteOp's reason: R1 is an area, and R2 a name or a sprite.
pub const BY_NAME: u32 = 0x100;
pub const BY_POINTER: u32 = 0x200;
/// In place of an area's address.
pub const SYSTEM_AREA: u32 = 0;
const AREA_HEADER_SIZE: u32 = 16;

/// A sprite that an icon has named.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Found {
    pub address: u32,
    /// The task in whose application space it is, if it is in any.
    pub memory: Option<TaskId>,
    pub size: Point,
}

/// What is added to a sprite file's name for the present mode: the size of a pixel, or 23 for the finest monochrome.
pub fn suffix(os: &Os) -> String {
    const HIGH_RESOLUTION_MONO: u32 = 1 << 4;
    let mode = vdu::screen_mode(os);
    if mode.has(HIGH_RESOLUTION_MONO) { "23".into() } else { format!("{}{}", 1 << mode.x_eig, 1 << mode.y_eig) }
}

fn in_rom(os: &Os, name: &str) -> u32 {
    let has_square_pixels = vdu::screen_mode(os).y_eig <= 1;
    os.rom.find(&format!("{name}{}", if has_square_pixels { "_22" } else { "" })).unwrap_or(0)
}

pub fn area_in_rom(os: &Os) -> u32 {
    in_rom(os, "wimp_sprites")
}

/// The pool in the RMA, which is made when first wanted.
pub fn area_in_rma(os: &mut Os) -> Result<u32> {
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

pub fn address_in(os: &Os, area: u32, name: &str) -> Option<u32> {
    let area = SpriteArea::at(os, area).ok().filter(|_| area != 0)?;
    Some(area.find(os, &vdu::sprite_name(name)).ok()??.0)
}

pub fn at(os: &Os, address: u32, memory: Option<TaskId>) -> Option<Found> {
    let sprite = Sprite::at(os, address).ok()?;
    let units = |pixels: u32, eigen: u32| coordinate(pixels.saturating_mul(1 << eigen)).max(0);
    let size = point(units(sprite.width(), sprite.mode.x_eig), units(sprite.height, sprite.mode.y_eig));
    Some(Found { address, memory: memory.filter(|_| address < layout::RAM_DISC), size })
}

/// Looks in an area, whose task must be paged in, and then in the pools.
pub fn find(os: &Os, area: u32, name: &str, memory: Option<TaskId>) -> Option<Found> {
    let own = match area {
        SYSTEM_AREA => layout::SPRITE_AREA,
        WIMP_POOL => 0,
        area => area,
    };
    let areas = [own, Wimp::of(os).screen.sprites, area_in_rom(os)];
    at(os, areas.into_iter().find_map(|area| address_in(os, area, name))?, memory)
}

/// A piece of window furniture.
pub fn find_tool(os: &Os, name: &str) -> Option<Found> {
    let areas = [Wimp::of(os).screen.tool_sprites, in_rom(os, "wimp_tools")];
    at(os, areas.into_iter().find_map(|area| address_in(os, area, name))?, None)
}

pub fn read_file(os: &mut Os, name: &str) -> Result<Vec<u8>> {
    let found = files::find(os, name, "File$Path")?.ok_or_else(|| files::not_found(name))?;
    if found.entry.is_directory {
        return Err(Error::new(error::IS_A_DIRECTORY, format!("'{name}' is a directory")));
    }
    files::read(os, &found)
}

/// A new area with an old one's sprites and a file's, which replace any of the same names. The old one is freed.
pub fn merged(os: &mut Os, old: u32, file: &[u8]) -> Result<u32> {
    const NAME: std::ops::Range<usize> = 4..16;
    let added = vdu::sprites_in(file)?;
    let names: BTreeSet<_> = added.iter().map(|sprite| vdu::sprite_name(&charset::text(&sprite[NAME]))).collect();
    let contents = if old == 0 { Vec::new() } else { SpriteArea::at(os, old)?.contents(os)? };
    let kept = contents.into_iter().filter(|(.., name)| !names.contains(name));
    let kept = kept.map(|(address, size, _)| os.read_bytes(address, size)).collect::<Result<Vec<_>>>()?;
    let area = new_area(os, &kept.iter().map(Vec::as_slice).chain(added).collect::<Vec<_>>())?;
    if old != 0 {
        memory::free_rma(os, old).ok();
    }
    Ok(area)
}
