//! Plotting a sprite in the Wimp's colours.

use serde::{Deserialize, Serialize};
use syracuse_graphics::{Colours, brightness};
use syracuse_kernel::vdu::{self, Sprite};
use syracuse_kernel::{Module, Os, Result, memory};

use super::pool::Found;
use crate::wimp::screen::colours;
use crate::wimp::state::Wimp;
use crate::wimp::state::geometry::Point;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Look {
    pub is_half_size: bool,
    pub is_inverted: bool,
    pub is_shaded: bool,
}

fn grey(level: u8) -> u32 {
    u32::from_le_bytes([0, level, level, level])
}

/// Greys become their opposites, and other colours lose three eighths of their brightness.
fn inverted(colour: u32) -> u32 {
    /// A colour counts as grey if its guns differ by no more than this part of the brightest.
    const GREYNESS: u32 = 32;
    let [_, red, green, blue] = colour.to_le_bytes().map(u32::from);
    let (most, least) = (red.max(green).max(blue), red.min(green).min(blue));
    if (most - least) * GREYNESS <= most {
        return grey(!most as u8);
    }
    u32::from_le_bytes([0, red, green, blue].map(|gun| ((gun * 5 + 2) / 8) as u8))
}

/// A pale grey, which is the paler for a brighter colour.
fn shaded(colour: u32) -> u32 {
    const DARKEST: i32 = 0xB0;
    grey((DARKEST + brightness(colour) * (0xFF - DARKEST) / 0x100) as u8)
}

/// The Wimp colours that the pixels of a sprite with no palette stand for.
fn meanings<'a>(os: &'a Os, log2_bpp: u32) -> &'a [u8] {
    let chosen = Wimp::of(os).screen.sprite_meanings.get(log2_bpp as usize).map(Vec::as_slice);
    chosen.filter(|chosen| !chosen.is_empty()).unwrap_or(colours::usual_meanings(log2_bpp))
}

/// The screen's pixel for each of a sprite's.
pub fn translation(os: &Os, sprite: &Sprite, look: Look) -> Result<Vec<u8>> {
    // Each entry has two flashing states.
    let own: Vec<u32> =
        sprite.palette(os)?.as_chunks().0.iter().step_by(2).map(|word| u32::from_le_bytes(*word)).collect();
    let meanings = meanings(os, sprite.mode.log2_bpp).iter();
    let true_colours = if !own.is_empty() {
        Colours::listed(os, sprite.mode, own).colours
    } else if sprite.mode.is_256_colour() {
        Colours::read(os, sprite.mode_number, 0)?.colours
    } else if look.is_inverted || look.is_shaded {
        meanings.map(|&colour| colours::true_colour(os, colour)).collect()
    } else {
        return Ok(meanings.map(|&colour| colours::pixel_of(os, colour)).collect());
    };
    let shown = Colours::current(os)?;
    let pixel = |colour: u32| {
        let colour = if look.is_inverted { inverted(colour) } else { colour };
        shown.nearest(if look.is_shaded { shaded(colour) } else { colour }) as u8
    };
    Ok(true_colours.into_iter().map(pixel).collect())
}

/// As OS_SpriteOp takes them.
pub fn factors(os: &Os, sprite: &Sprite, is_half_size: bool) -> [u32; 4] {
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
