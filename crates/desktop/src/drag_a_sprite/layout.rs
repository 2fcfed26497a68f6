//! Where the sprite goes in the box that is dragged, and how far that box may go.

use std::array::from_fn;

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Os, Result, input, vdu};

/// DragASprite_Start's R0.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Flags(pub u32);

pub enum Bounds {
    Screen,
    /// The visible area of the window under the pointer.
    Window,
    Given,
}

impl Flags {
    // Each of these is two bits, from this one.
    const ACROSS: u32 = 0;
    const UP: u32 = 2;
    const BOUNDS: u32 = 4;

    const BOUNDS_POINTER: u32 = 1 << 6;
    const SHADOW: u32 = 1 << 7;

    fn field(self, lowest_bit: u32) -> u32 {
        self.0 >> lowest_bit & 3
    }

    /// From the box's bottom left corner to the sprite's.
    pub fn place(self, [width, height]: [i32; 2], dragged: Area) -> [i32; 2] {
        const LEAST: u32 = 0;
        const CENTRED: u32 = 1;
        let along = |axis: usize, field: u32, length: i32| {
            let room = dragged.max[axis].wrapping_sub(dragged.min[axis]);
            match self.field(field) {
                LEAST => 0,
                CENTRED => room.wrapping_sub(length) >> 1,
                // RISC OS 3.10 takes the width from the top too.
                _ => room.wrapping_sub(width),
            }
        };
        [along(0, Self::ACROSS, width), along(1, Self::UP, height)]
    }

    pub fn bounds(self) -> Bounds {
        const WINDOW: u32 = 1;
        const GIVEN: u32 = 2;
        match self.field(Self::BOUNDS) {
            WINDOW => Bounds::Window,
            GIVEN => Bounds::Given,
            _ => Bounds::Screen,
        }
    }

    /// Whether it is the pointer that must keep within the bounds, and not the sprite.
    pub fn bounds_pointer(self) -> bool {
        self.0 & Self::BOUNDS_POINTER != 0
    }

    pub fn has_shadow(self) -> bool {
        self.0 & Self::SHADOW != 0
    }
}

/// In OS units, with `max` just outside.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Area {
    min: [i32; 2],
    max: [i32; 2],
}

impl Area {
    pub fn read(os: &Os, address: u32) -> Result<Self> {
        let [left, bottom, right, top] = os.read_words(address)?.map(|word| word as i32);
        Ok(Self { min: [left, bottom], max: [right, top] })
    }

    pub fn words(self) -> [u32; 4] {
        [self.min[0], self.min[1], self.max[0], self.max[1]].map(|value| value as u32)
    }

    pub fn screen(os: &Os) -> Self {
        let mode = vdu::screen_mode(os);
        Self { min: [0, 0], max: [(mode.last_x + 1) << mode.x_eig, (mode.last_y + 1) << mode.y_eig] }
    }

    /// The pixel that the pointer is on.
    pub fn pointer(os: &Os) -> Self {
        let (mode, (x, y)) = (vdu::screen_mode(os), input::mouse_position(os));
        Self { min: [x, y], max: [x + (1 << mode.x_eig), y + (1 << mode.y_eig)] }
    }

    pub fn part(self, offset: [i32; 2], size: [i32; 2]) -> Self {
        let min: [i32; 2] = from_fn(|axis| self.min[axis].wrapping_add(offset[axis]));
        Self { min, max: from_fn(|axis| min[axis].wrapping_add(size[axis])) }
    }

    /// The bounds for `outer` that keep `inner`, which moves with it, within these.
    pub fn widened(self, inner: Self, outer: Self) -> Self {
        let moved = |bound: [i32; 2], from: [i32; 2], to: [i32; 2]| {
            from_fn(|axis| bound[axis].saturating_add(to[axis].wrapping_sub(from[axis])))
        };
        Self { min: moved(self.min, inner.min, outer.min), max: moved(self.max, inner.max, outer.max) }
    }
}
