//! Sprites on the screen: plain, scaled, transformed, and as the pointer.

use serde::{Deserialize, Serialize};
use syracuse_riscos::error;

use super::area::{HEADER_SIZE, Sprite};
use super::{area, edit};
use crate::vdu::canvas::colour::{BACKGROUND, Brush, Effect, FOREGROUND};
use crate::vdu::canvas::cost;
use crate::vdu::canvas::screen::Screen;
use crate::vdu::canvas::state::Vdu;
use crate::vdu::canvas::switches::Shape;
use crate::vdu::control::{colours, modes, pointer};
use crate::vdu::geometry::points::{Point, Rectangle, point};
use crate::vdu::video::palette;
use crate::{Continuation, Error, Module, Os, Result};

const USE_MASK: u32 = 8;

/// How a sprite's pixels become the screen's.
pub enum Paint {
    /// A GCOL action, with [`USE_MASK`], and a table that translates colours.
    Image { action: u32, table: Option<Vec<u8>> },
    /// The solid pixels, in one ink.
    Mask(Brush),
}

impl Paint {
    pub fn mask(os: &Os) -> Self {
        Self::Mask(Vdu::of(os).context.brush(BACKGROUND))
    }

    /// Reads the translation table at `address`; only a sprite of the screen's own depth can do without one.
    pub fn translated(os: &Os, sprite: &Sprite, action: u32, address: u32) -> Result<Self> {
        let screen = Vdu::of(os).context.mode;
        let table = (address != 0).then(|| os.read_bytes(address, sprite.mode.pixel_mask() + 1)).transpose()?;
        let fits = |table: &Vec<u8>| table.iter().all(|&pixel| u32::from(pixel) <= screen.pixel_mask());
        if !table.as_ref().map_or(sprite.mode.log2_bpp == screen.log2_bpp, fits) {
            return Err(Error::new(error::BAD_TRANSLATION_TABLE, "SpriteExtend: Bad colour translation table"));
        }
        Ok(Self::Image { action, table })
    }
}

/// Paints the part of `bounds` that is in the window, taking each pixel from the place in the sprite that `source` gives.
fn paint(os: &mut Os, sprite: &Sprite, bounds: Rectangle, how: &Paint, source: impl Fn(Point) -> Point) -> Result {
    let (mode, window) = (Vdu::of(os).context.mode, Vdu::of(os).context.window);
    let Some(visible) = window.overlap(&bounds) else { return Ok(()) };
    let is_masked = sprite.has_mask() && !matches!(how, Paint::Image { action, .. } if action & USE_MASK == 0);
    let image = sprite.lines(os, sprite.image)?;
    let mask = is_masked.then(|| sprite.lines(os, sprite.mask)).transpose()?;
    let mut screen = Screen::of(os);
    screen.spend(cost::SPRITE, 1);
    for y in visible.min.y..=visible.max.y {
        screen.spend_on_pixels(cost::MASKED, if is_masked { visible.width() } else { 0 });
        screen.paint_line(y, visible.min.x, visible.max.x, |x| {
            let from = source(point(x, y));
            let pick = |plane: &[Vec<u8>]| plane.get(from.y as usize)?.get(from.x as usize).copied();
            let (pixel, solid_bits) = (pick(&image)?, mask.as_ref().map_or(Some(0xFF), |mask| pick(mask))?);
            let Effect { or, eor } = match how {
                Paint::Mask(brush) => brush.at(y),
                Paint::Image { action, table } => {
                    let pixel = table.as_ref().map_or(pixel, |table| table[usize::from(pixel)]);
                    Effect::new(*action as u8, mode.solid(pixel.into()))
                }
            };
            // A mask works bit by bit, where its pixels are of the screen's size.
            let bits = if sprite.mode.log2_bpp == mode.log2_bpp { mode.solid(solid_bits.into()) } else { !0 };
            (solid_bits != 0).then_some(Effect { or: or & bits, eor: eor & bits })
        });
    }
    Ok(())
}

/// Pixel for pixel, with the bottom left corner at `at`. A sprite of another depth is shown as its bits fall.
pub fn put(os: &mut Os, sprite: &Sprite, at: Point, how: &Paint) -> Result {
    let sprite = sprite.seen_as(Vdu::of(os).context.mode);
    put_scaled(os, &sprite, at, Scale::ONE, how)
}

#[derive(Clone, Copy)]
pub struct Scale {
    times: [i64; 2],
    over: [i64; 2],
}

impl Scale {
    const ONE: Self = Self { times: [1; 2], over: [1; 2] };

    /// From a block of four words, if there is one.
    pub fn read(os: &Os, address: u32) -> Result<Self> {
        if address == 0 {
            return Ok(Self::ONE);
        }
        let [x, y, x_over, y_over] = os.read_words(address)?.map(|word| i64::from(word as i32).max(0));
        if x_over == 0 || y_over == 0 {
            return Err(Error::new(error::DIVISION_BY_ZERO, "SpriteExtend: Division by zero"));
        }
        Ok(Self { times: [x, y], over: [x_over, y_over] })
    }

    /// With no block, a sprite keeps its size in OS units.
    pub fn for_sprite(os: &Os, sprite: &Sprite, address: u32) -> Result<Self> {
        let [times, over] = [sprite.mode, Vdu::of(os).context.mode].map(|mode| [1 << mode.x_eig, 1 << mode.y_eig]);
        if address == 0 { Ok(Self { times, over }) } else { Self::read(os, address) }
    }

    fn apply(&self, axis: usize, length: u32) -> i32 {
        (i64::from(length) * self.times[axis] / self.over[axis]).min(1 << 24) as i32
    }

    fn source(&self, axis: usize, offset: i32) -> i32 {
        ((i64::from(offset + 1) * self.over[axis] - 1) / self.times[axis].max(1)) as i32
    }

    fn bounds(&self, at: Point, width: u32, height: u32) -> Rectangle {
        Rectangle { min: at, max: point(at.x + self.apply(0, width) - 1, at.y + self.apply(1, height) - 1) }
    }
}

pub fn put_scaled(os: &mut Os, sprite: &Sprite, at: Point, scale: Scale, how: &Paint) -> Result {
    let bounds = scale.bounds(at, sprite.width(), sprite.height);
    paint(os, sprite, bounds, how, |p| point(scale.source(0, p.x - at.x), scale.source(1, p.y - at.y)))
}

pub fn paint_character(os: &mut Os, character: u8, at: Point, scale: Scale) {
    let glyph = Vdu::of(os).glyph(character);
    Screen::of(os).paint_glyph(glyph, scale.bounds(at, 8, 8), FOREGROUND);
}

/// OS_SpriteOp 55 and 56. The sprite is placed by a Draw matrix or by the corners of a parallelogram.
pub fn put_transformed(os: &mut Os, sprite: &Sprite, how: &Paint) -> Result {
    const HAS_CORNERS: u32 = 1;
    const HAS_SOURCE: u32 = 2;
    let [_, _, _, flags, source, _, placing, ..] = os.frame.r;
    let signed = |word: u32| i128::from(word as i32);
    let whole = [0, sprite.height.into(), sprite.width().into(), 0];
    // The part of the sprite, by its top left and bottom right corners.
    let [x0, y0, x1, y1] = if flags & HAS_SOURCE == 0 { whole } else { os.read_words(source)?.map(signed) };
    let [x0, y0, x1, y1] = [x0, y0, x1, y1].map(|value: i128| value.clamp(0, 1 << 20));
    // Where (x0, y0), (x1, y0) and (x0, y1) land, in 256ths of an OS unit.
    let [origin, across, down] = if flags & HAS_CORNERS == 0 {
        let [a, b, c, d, e, f] = os.read_words(placing)?.map(signed);
        let (left, bottom) = (x0.min(x1), y0.min(y1));
        [(x0, y0), (x1, y0), (x0, y1)].map(|(x, y)| {
            let (x, y) = ((x - left) << sprite.mode.x_eig, (y - bottom) << sprite.mode.y_eig);
            (((a * x + c * y) >> 8) + e, ((b * x + d * y) >> 8) + f)
        })
    } else {
        let [ax, ay, bx, by, _, _, dx, dy] = os.read_words(placing)?.map(signed);
        [(ax, ay), (bx, by), (dx, dy)]
    };
    let (u, v) = ((across.0 - origin.0, across.1 - origin.1), (down.0 - origin.0, down.1 - origin.1));
    let determinant = u.0 * v.1 - u.1 * v.0;
    if determinant == 0 {
        return Ok(());
    }
    let context = &Vdu::of(os).context;
    let to_pixel = |(x, y): (i128, i128)| context.to_pixels(point((x >> 8) as i32, (y >> 8) as i32));
    let [a, b] = [[origin, (across.0 + v.0, across.1 + v.1)], [across, down]]
        .map(|[p, q]| Rectangle::between(to_pixel(p), to_pixel(q)));
    let bounds = Rectangle {
        min: point(a.min.x.min(b.min.x), a.min.y.min(b.min.y)),
        max: point(a.max.x.max(b.max.x), a.max.y.max(b.max.y)),
    };
    let (mode, graphics_origin) = (context.mode, context.origin);
    paint(os, sprite, bounds, how, |p| {
        let centre =
            |pixel: i32, eig: u32, origin: i32| (i128::from(2 * pixel + 1) << (7 + eig)) - (i128::from(origin) << 8);
        let x = centre(p.x, mode.x_eig, graphics_origin.x) - origin.0;
        let y = centre(p.y, mode.y_eig, graphics_origin.y) - origin.1;
        let [s, t] = [x * v.1 - y * v.0, y * u.0 - x * u.1].map(|part| part * determinant.signum());
        let whole = determinant.abs();
        if !(0..whole).contains(&s) || !(0..whole).contains(&t) {
            return point(-1, -1);
        }
        let between =
            |from: i128, to: i128, part: i128| (from + ((to - from) * (2 * part + 1)).div_euclid(2 * whole)) as i32;
        point(between(x0, x1, s), between(y0, y1, t))
    })
}

/// OS_SpriteOp 36.
pub fn set_pointer(os: &mut Os, sprite: &Sprite) -> Result {
    const KEEP_SHAPE: u32 = 1 << 4;
    const KEEP_PALETTE: u32 = 1 << 5;
    const KEEP_SELECTION: u32 = 1 << 6;
    let [_, _, _, flags, x, y, scale, table, ..] = os.frame.r;
    let (number, screen) = (flags as u8 & 15, Vdu::of(os).display.mode);
    let scale = match scale {
        0 => Scale {
            times: [1 << sprite.mode.x_eig, 1 << sprite.mode.y_eig],
            over: [1 << screen.x_eig >> (screen.log2_bpc - screen.log2_bpp).min(screen.x_eig), 1 << screen.y_eig],
        },
        address => Scale::read(os, address)?,
    };
    if flags & KEEP_SHAPE == 0 {
        let table = (table != 0).then(|| os.read_bytes(table, sprite.mode.pixel_mask() + 1)).transpose()?;
        let image = sprite.lines(os, sprite.image)?;
        let line = |y| {
            let pixels = image.iter().rev().nth(scale.source(1, y) as usize).map_or(&[][..], Vec::as_slice);
            let pixel = |x| pixels.get(scale.source(0, x) as usize).copied().unwrap_or(0);
            let colour = |x| table.as_ref().map_or(pixel(x), |table| table[usize::from(pixel(x))]) & 3;
            (0..scale.apply(0, sprite.width()).min(32)).map(|x| u64::from(colour(x)) << (2 * x)).sum()
        };
        let lines = (0..scale.apply(1, sprite.height).min(32)).map(line).collect();
        pointer::define(
            os,
            number,
            Shape { lines, active: point(scale.apply(0, x).min(255), scale.apply(1, y).min(255)) },
        );
    }
    if flags & KEEP_PALETTE == 0 {
        for (index, entry) in (0..4).zip(sprite.palette(os)?.chunks_exact(8)) {
            colours::set(os, [index, palette::POINTER_COLOUR, entry[1], entry[2], entry[3]]);
        }
    }
    if flags & KEEP_SELECTION == 0 {
        pointer::select(os, number);
    }
    Ok(())
}

/// OS_SpriteOp 3: changes to the picture's mode if need be, then shows it.
pub fn load_screen(os: &mut Os, name: &str) -> Result {
    let file = edit::read_file(os, name)?;
    let sprite = edit::sprites_in(&file)?.first().ok_or_else(area::bad_sprite)?.to_vec();
    let number = edit::word(&sprite, 40)? & 0x7F;
    if number != Vdu::of(os).display.number {
        modes::select(os, number as u8);
    }
    os.then(ShowScreen(sprite));
    Ok(())
}

/// A saved screen, whose mode has been selected.
#[derive(Clone, Serialize, Deserialize)]
pub struct ShowScreen(#[serde(with = "serde_bytes")] Vec<u8>);

impl Continuation for ShowScreen {
    const NAME: &str = "show screen";

    fn resume(self, os: &mut Os) -> Result {
        show_screen(os, &self.0)
    }
}

/// Shows a sprite that is in no area, at the bottom left of the graphics window, with its palette.
pub fn show_screen(os: &mut Os, sprite: &[u8]) -> Result {
    let field = |index: usize| edit::word(sprite, 4 * index).map(|word| word as usize);
    let (line_length, first_bit, last_bit) = (4 * (field(4)? + 1), field(6)? & 31, field(7)? & 31);
    let (colours, image) = sprite.split_at_checked(field(8)?).ok_or_else(area::bad_sprite)?;
    let (mode, window) = (Vdu::of(os).context.mode, Vdu::of(os).context.window);
    for (logical, entry) in (0..16).zip(colours.get(HEADER_SIZE as usize..).unwrap_or_default().chunks_exact(8)) {
        for (kind, colour) in (palette::STEADY + 1..).zip(entry.chunks(4)) {
            colours::set(os, [logical, kind | colour[0] & 0x80, colour[1], colour[2], colour[3]]);
        }
    }
    let width =
        ((8 * line_length + last_bit).saturating_sub(31 + first_bit) >> mode.log2_bpc).min(window.width() as usize);
    let mut screen = Screen::of(os);
    screen.hide_cursor();
    let lines = image.chunks_exact(line_length).take(field(5)? + 1).rev();
    for (y, line) in (window.min.y..=window.max.y).zip(lines).filter(|_| width > 0) {
        screen.paint_line(y, window.min.x, window.min.x + width as i32 - 1, |x| {
            let bit = first_bit + (((x - window.min.x) as usize) << mode.log2_bpc);
            Some(Effect::new(0, mode.solid((line[bit / 8] >> (bit % 8)).into())))
        });
    }
    Ok(())
}
