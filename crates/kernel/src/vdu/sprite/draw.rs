//! Sprites on the screen: plain, scaled, and as the pointer.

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
use crate::vdu::video::mode::Mode;
use crate::vdu::video::palette;
use crate::{Continuation, Error, Module, Os, Result};

pub const USE_MASK: u32 = 8;
const AND_NOT: u32 = 6;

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

/// Paints the part of `bounds` that is in the window, with each pixel that `pick` gives for it from the sprite's image
/// and mask. `mode` is the screen's, or that in halves, and `bounds` counts its pixels.
fn paint_with(
    os: &mut Os,
    sprite: &Sprite,
    (mode, bounds): (Mode, Rectangle),
    how: &Paint,
    pick: impl Fn(&[Vec<u8>], Point) -> Option<u8>,
) -> Result {
    let (Rectangle { min, max }, doubling) =
        (Vdu::of(os).context.window, Vdu::of(os).context.mode.log2_bpc - mode.log2_bpc);
    let window = Rectangle { min: point(min.x << doubling, min.y), max: point(((max.x + 1) << doubling) - 1, max.y) };
    let Some(visible) = window.overlap(&bounds) else { return Ok(()) };
    let is_masked = sprite.has_mask() && !matches!(how, Paint::Image { action, .. } if action & USE_MASK == 0);
    let image = sprite.lines(os, sprite.image)?;
    let mask = is_masked.then(|| sprite.lines(os, sprite.mask)).transpose()?;
    let mut screen = Screen::of(os);
    screen.spend(cost::SPRITE, 1);
    screen.spend(cost::BLOCK_ROW, visible.height());
    screen.spend_on_pixels(
        if is_masked { cost::MASKED } else { cost::COPIED },
        (visible.width() >> doubling) * visible.height(),
    );
    for y in visible.min.y..=visible.max.y {
        screen.apply_to_each_part(mode.log2_bpc, y, (visible.min.x, visible.max.x), |x| {
            let pixel = pick(&image, point(x, y))?;
            let Effect { or, eor } = match how {
                Paint::Mask(brush) => brush.at(y),
                Paint::Image { action, table } => {
                    let pixel = table.as_ref().map_or(pixel, |table| table[usize::from(pixel)]);
                    Effect::new(*action as u8, mode.solid(pixel.into()))
                }
            };
            // A mask works bit by bit where its pixels are of the screen's size, and otherwise by its top bit.
            let bits = match &mask {
                None => !0,
                Some(mask) if sprite.mode.log2_bpp == mode.log2_bpp => mode.solid(pick(mask, point(x, y))?.into()),
                Some(mask) if u32::from(pick(mask, point(x, y))?) > sprite.mode.pixel_mask() / 2 => !0,
                Some(_) => 0,
            };
            Some(Effect { or: or & bits, eor: eor & bits })
        });
    }
    Ok(())
}

/// The same, taking each pixel from the place in the sprite that `source` gives.
pub fn paint(
    os: &mut Os,
    sprite: &Sprite,
    target: (Mode, Rectangle),
    how: &Paint,
    source: impl Fn(Point) -> Option<Point>,
) -> Result {
    paint_with(os, sprite, target, how, |plane, p| {
        let from = source(p)?;
        plane.get(from.y as usize)?.get(from.x as usize).copied()
    })
}

/// Pixel for pixel, with the bottom left corner at `at`. A sprite of another depth is shown as its bits fall.
pub fn put(os: &mut Os, sprite: &Sprite, at: Point, how: &Paint) -> Result {
    let mode = Vdu::of(os).context.mode;
    let sprite = sprite.seen_as(mode);
    let bounds = Scale::ONE.bounds(at, sprite.width(), sprite.height);
    paint(os, &sprite, (mode, bounds), how, |p| Some(point(p.x - at.x, p.y - at.y)))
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
        Self::new(os.read_words(address)?)
    }

    pub fn new(factors: [u32; 4]) -> Result<Self> {
        let [x, y, x_over, y_over] = factors.map(|word| i64::from(word as i32).max(0));
        if x_over == 0 || y_over == 0 {
            return Err(Error::new(error::DIVISION_BY_ZERO, "SpriteExtend: Division by zero"));
        }
        Ok(Self { times: [x, y], over: [x_over, y_over] })
    }

    /// From the sprite's halves of pixels to the screen's. With no block, a sprite keeps its size in OS units.
    pub fn for_sprite(os: &Os, sprite: &Sprite, address: u32, may_copy: bool) -> Result<Self> {
        let (from, to) = (sprite.mode, Vdu::of(os).context.mode);
        if address == 0 {
            let [times, over] = [from, to].map(Mode::in_halves).map(|mode| [1 << mode.x_eig, 1 << mode.y_eig]);
            return Ok(Self { times, over });
        }
        let scale = Self::read(os, address)?;
        // The factors count whole pixels, unless the call comes to a plain copy of the sprite's bits.
        let is_plain_copy = from.log2_bpp == to.log2_bpp && may_copy && scale.times == scale.over;
        Ok(if is_plain_copy { scale } else { scale.in_halves(from, to) })
    }

    /// The same scale, counted in halves of the pixels that either mode stores twice.
    pub fn in_halves(mut self, from: Mode, to: Mode) -> Self {
        self.times[0] <<= to.log2_bpc - to.log2_bpp;
        self.over[0] <<= from.log2_bpc - from.log2_bpp;
        self
    }

    fn apply(&self, axis: usize, length: u32) -> i32 {
        (i64::from(length) * self.times[axis] / self.over[axis]).min(1 << 24) as i32
    }

    fn source(&self, axis: usize, offset: i32) -> i32 {
        ((i64::from(offset + 1) * self.over[axis] - 1) / self.times[axis].max(1)) as i32
    }

    /// The sprite's pixels that one on the screen covers, each with how much of it. Those amounts add up to `over`.
    fn shares(&self, axis: usize, offset: i32) -> impl Iterator<Item = (usize, u128)> {
        let (times, over) = (self.times[axis].max(1), self.over[axis]);
        let (start, end) = (i64::from(offset) * over, i64::from(offset + 1) * over);
        let share = move |index: i64| (end.min((index + 1) * times) - start.max(index * times)) as u128;
        (start / times..=(end - 1) / times).map(move |index| (index as usize, share(index)))
    }

    fn bounds(&self, at: Point, width: u32, height: u32) -> Rectangle {
        Rectangle { min: at, max: point(at.x + self.apply(0, width) - 1, at.y + self.apply(1, height) - 1) }
    }
}

/// Scaling sees the halves of pixels that are stored twice, in the sprite and on the screen.
fn place_scaled(os: &mut Os, sprite: &Sprite, at: Point, scale: Scale) -> (Sprite, (Mode, Rectangle)) {
    Screen::of(os).spend(cost::SCALED_SPRITE, 1);
    let (sprite, context) = (sprite.seen_as(sprite.mode.in_halves()), &Vdu::of(os).context);
    let mode = context.mode.in_halves();
    let at = point(at.x << (context.mode.log2_bpc - mode.log2_bpc), at.y);
    (sprite, (mode, scale.bounds(at, sprite.width(), sprite.height)))
}

pub fn put_scaled(os: &mut Os, sprite: &Sprite, at: Point, scale: Scale, how: Paint) -> Result {
    let (sprite, target @ (_, Rectangle { min, .. })) = place_scaled(os, sprite, at, scale);
    let how = match how {
        // RISC OS overlooks the mask here.
        Paint::Image { action, table } if action & 7 == AND_NOT && sprite.mode.is_256_colour() => {
            Paint::Image { action: AND_NOT, table }
        }
        how => how,
    };
    paint(os, &sprite, target, &how, |p| Some(point(scale.source(0, p.x - min.x), scale.source(1, p.y - min.y))))
}

/// OS_SpriteOp 53: each pixel on the screen is the mean of the sprite's greys that it covers.
pub fn put_grey_scaled(os: &mut Os, sprite: &Sprite, at: Point, scale: Scale, table: u32) -> Result {
    const NOT_16_COLOURS: u32 = 0x70C;
    let how = Paint::translated(os, sprite, 0, table)?;
    if sprite.mode.log2_bpp != 2 {
        return Err(Error::new(NOT_16_COLOURS, "SpriteExtend: Grey-scale only does 16 colours"));
    }
    let (sprite, target @ (_, Rectangle { min, .. })) = place_scaled(os, sprite, at, scale);
    let whole = scale.over[0] as u128 * scale.over[1] as u128;
    paint_with(os, &sprite, target, &how, |image, p| {
        let mut sum = 0;
        for (y, height) in scale.shares(1, p.y - min.y) {
            for (x, width) in scale.shares(0, p.x - min.x) {
                sum += u128::from(*image.get(y)?.get(x)?) * width * height;
            }
        }
        Some(((sum + whole / 2) / whole) as u8)
    })
}

pub fn paint_character(os: &mut Os, character: u8, at: Point, scale: Scale) {
    let glyph = Vdu::of(os).glyph(character);
    Screen::of(os).paint_glyph(glyph, scale.bounds(at, 8, 8), FOREGROUND);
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
