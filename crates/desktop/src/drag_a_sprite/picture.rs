//! A copy of the sprite that is being dragged, and of the part of the screen that it covers.

use serde::{Deserialize, Serialize};
use syracuse_kernel::vdu::{self, Point, Rectangle, Sprite, Surface, point};
use syracuse_kernel::{Os, Result, memory};
use syracuse_riscos::reason::sprite_op;

/// How far the shadow falls to the right and downwards, in OS units.
const SHADOW: i32 = 8;
/// In OS units. Nothing further out is on any screen.
const FURTHEST: i32 = 1 << 19;
const USER_AREA: u32 = 0x100;
const BY_POINTER: u32 = 0x200;
const AREA_HEADER_SIZE: u32 = 16;
const SPRITE_HEADER_SIZE: u32 = 44;
/// The covered part's name comes first in our memory, then its sprite area, and then the copy.
const NAME: &[u8; 4] = b"old\0";

#[derive(Clone, Serialize, Deserialize)]
pub struct Picture {
    /// A block of the RMA.
    pub memory: u32,
    copy: u32,
    /// In OS units, as is the next.
    pub size: [i32; 2],
    /// From the corner of the box that is dragged.
    pub offset: [i32; 2],
    /// The screen's pixel for each of the sprite's, and for its shadow.
    table: Vec<u8>,
    shadow: Option<u8>,
    /// The screen mode that those are for.
    mode_number: u32,
    /// While it is on the screen: the sprite that holds what it covers, and the pixel at that one's corner.
    covered: Option<(u32, Point)>,
}

impl Picture {
    pub fn copy(os: &mut Os, sprite: u32, table: Vec<u8>, shadow: Option<u8>) -> Result<Self> {
        let sprite = Sprite::at(os, sprite)?;
        let length = sprite.image.max(sprite.mask) + sprite.line_length * sprite.height;
        let bytes = os.read_bytes(sprite.address, length)?;
        let size = [sprite.width() << sprite.mode.x_eig, sprite.height << sprite.mode.y_eig].map(|it| it as i32);

        let screen = vdu::screen_mode(os);
        let columns = ((size[0] + SHADOW) >> screen.x_eig).min(screen.last_x) as u32 + 1;
        let rows = ((size[1] + SHADOW) >> screen.y_eig).min(screen.last_y) as u32 + 1;
        // A line may start part of the way through a word.
        let line_length = ((columns << screen.log2_bpc).div_ceil(32) + 1) * 4;
        let area_size = AREA_HEADER_SIZE + SPRITE_HEADER_SIZE + line_length * rows;

        let memory = memory::claim_rma(os, NAME.len() as u32 + area_size + length)?;
        let area = memory + NAME.len() as u32;
        let copy = area + area_size;
        os.write_bytes(memory, NAME)?;
        os.write_words(area, &[area_size, 0, AREA_HEADER_SIZE, AREA_HEADER_SIZE])?;
        os.write_bytes(copy, &bytes)?;
        os.charge(length);
        let mode_number = vdu::screen_mode_number(os);
        Ok(Self { memory, copy, size, offset: [0, 0], table, shadow, mode_number, covered: None })
    }

    pub fn is_valid(&self) -> bool {
        let corner = self.covered.map_or([0, 0], |(_, corner)| [corner.x, corner.y]);
        self.size.iter().chain(&corner).all(|value| (0..=1 << 24).contains(value))
    }

    fn suits_screen(&self, os: &Os) -> bool {
        vdu::screen_mode_number(os) == self.mode_number && vdu::is_drawing_on_screen(os)
    }

    /// `corner` is the bottom left of the box that is dragged.
    pub fn draw(&mut self, os: &mut Os, corner: [i32; 2]) -> Result {
        if !self.suits_screen(os) {
            return Ok(());
        }
        let screen = vdu::screen_mode(os);
        let pixel = |x: i32, y: i32| point(x >> screen.x_eig, y >> screen.y_eig);
        let [x, y] = [0, 1].map(|axis| corner[axis].saturating_add(self.offset[axis]).clamp(-FURTHEST, FURTHEST));
        let [width, height] = self.size;
        let at = pixel(x, y);
        let [fall, extent] = [pixel(SHADOW, SHADOW), pixel(width + SHADOW, height + SHADOW)];
        let whole =
            Rectangle { min: point(at.x, at.y - fall.y), max: point(at.x + extent.x, at.y - fall.y + extent.y) };
        let Some(covered) = Surface::of(os).window().overlap(&whole) else { return Ok(()) };

        let [[left, bottom], [right, top]] = [covered.min, covered.max].map(|pixel| units(os, pixel));
        let get = [USER_AREA | sprite_op::GET_AT, self.area(), self.memory, 0, left, bottom, right, top];
        self.covered = Some((vdu::sprite_op(os, &get)?[2], covered.min));

        let sprite = Sprite::at(os, self.copy)?;
        let factors = [sprite.mode.x_eig, sprite.mode.y_eig, screen.x_eig, screen.y_eig].map(|eig| 1 << eig);
        if let Some(shadow) = self.shadow {
            vdu::put_sprite(os, &sprite, point(at.x + fall.x, at.y - fall.y), factors, vec![shadow; self.table.len()])?;
        }
        vdu::put_sprite(os, &sprite, at, factors, self.table.clone())
    }

    pub fn remove(&mut self, os: &mut Os) -> Result {
        let Some((sprite, corner)) = self.covered.take().filter(|_| self.suits_screen(os)) else { return Ok(()) };
        let [x, y] = units(os, corner);
        vdu::sprite_op(os, &[BY_POINTER | sprite_op::PUT_AT, self.area(), sprite, x, y, 0]).map(drop)
    }

    fn area(&self) -> u32 {
        self.memory.wrapping_add(NAME.len() as u32)
    }
}

/// A pixel's coordinates as OS_SpriteOp takes them.
fn units(os: &mut Os, pixel: Point) -> [u32; 2] {
    let surface = Surface::of(os);
    let (mode, origin) = (surface.mode(), surface.origin());
    [(pixel.x << mode.x_eig) - origin.x, (pixel.y << mode.y_eig) - origin.y].map(|value| value as u32)
}
