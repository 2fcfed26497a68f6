//! Clicks, drags, and the keys that change their meaning.

use serde::{Deserialize, Serialize};
use syracuse_kernel::Result;
use syracuse_riscos::swi;

use super::geometry::{Point, Rect, screen_size};
use crate::apps::runtime::system::{Block, Buffer, System};

/// In place of a window's handle.
pub const ICON_BAR: u32 = -2_i32 as u32;
pub const NO_ICON: u32 = u32::MAX;

/// The buttons of a click. For a type that tells them apart, the plain ones mean a double click.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Buttons(pub u32);

impl Buttons {
    pub const ADJUST: Self = Self(1);
    pub const MENU: Self = Self(2);
    pub const SELECT: Self = Self(4);
    pub const DRAG_ADJUST: Self = Self(0x10);
    pub const DRAG_SELECT: Self = Self(0x40);
    pub const SINGLE_ADJUST: Self = Self(0x100);
    pub const SINGLE_SELECT: Self = Self(0x400);

    pub fn is_adjust(self) -> bool {
        self.0 & (Self::ADJUST.0 | Self::DRAG_ADJUST.0 | Self::SINGLE_ADJUST.0) != 0
    }

    pub fn is_drag(self) -> bool {
        self.0 & (Self::DRAG_ADJUST.0 | Self::DRAG_SELECT.0) != 0
    }
}

/// A click, or just where the pointer is.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Click {
    /// On the screen.
    pub at: Point,
    pub buttons: Buttons,
    pub window: u32,
    pub icon: u32,
}

impl Click {
    pub fn decode(block: &Block) -> Self {
        let [buttons, window, icon] = block.words_at(8);
        Self { at: Point::read(block, 0), buttons: Buttons(buttons), window, icon }
    }

    /// Wimp_GetPointerInfo.
    pub async fn now(system: &System) -> Result<Self> {
        Ok(Self::decode(&system.swi(swi::Wimp_GetPointerInfo, (0, Buffer::of(24))).await?.buffer))
    }
}

/// What is being dragged, which says how the drag must be ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Drag {
    Outline,
    Sprite,
}

impl Drag {
    const FIXED_BOX: u32 = 5;
    const RUBBER_BOX: u32 = 6;
    /// DragASprite's flags: centred in the box, with the pointer kept on the screen, and a shadow.
    const SPRITE_FLAGS: u32 = 0b1100_0101;
    const WIMP_SPRITES: u32 = 1;

    /// Drags a sprite of the Wimp's pool, or else the outline of its box.
    pub async fn sprite(system: &System, name: &str, on_screen: Rect) -> Result<Self> {
        let start = (Self::SPRITE_FLAGS, Self::WIMP_SPRITES, name, Block::new().numbers(&on_screen.numbers()));
        match system.swi(swi::DragASprite_Start, start).await {
            Ok(_) => Ok(Self::Sprite),
            Err(_) => Self::outline(system, on_screen).await,
        }
    }

    /// Drags a box with which the pointer can go anywhere on the screen.
    pub async fn outline(system: &System, on_screen: Rect) -> Result<Self> {
        let pointer = Click::now(system).await?.at;
        let low = Point::new(on_screen.x0, on_screen.y0) - pointer;
        let high = Point::new(on_screen.x1, on_screen.y1) - pointer + screen_size(system).await?;
        Self::start_box(system, Self::FIXED_BOX, on_screen, Rect::new(low.x, low.y, high.x, high.y)).await
    }

    pub async fn rubber_band(system: &System, from: Point, within: Rect) -> Result<Self> {
        Self::start_box(system, Self::RUBBER_BOX, Rect::sized(from.x, from.y, 0, 0), within).await
    }

    async fn start_box(system: &System, kind: u32, start: Rect, within: Rect) -> Result<Self> {
        let block = Block::from([0, kind]).numbers(&start.numbers()).numbers(&within.numbers());
        system.swi(swi::Wimp_DragBox, (0, block)).await?;
        Ok(Self::Outline)
    }

    /// For `Event::DragEnded`: tidies up, and says where the pointer is.
    pub async fn end(self, system: &System) -> Result<Click> {
        if self == Self::Sprite {
            system.swi(swi::DragASprite_Stop, ()).await?;
        }
        Click::now(system).await
    }
}

async fn is_down(system: &System, internal_key: u32) -> Result<bool> {
    const READ_KEY: u32 = 129;
    const ONE_KEY: u32 = 0xFF;
    Ok(system.swi(swi::OS_Byte, (READ_KEY, internal_key ^ ONE_KEY, ONE_KEY)).await?.r[1] == ONE_KEY)
}

pub async fn is_shift_down(system: &System) -> Result<bool> {
    const SHIFT: u32 = 0;
    is_down(system, SHIFT).await
}

pub async fn is_control_down(system: &System) -> Result<bool> {
    const CONTROL: u32 = 1;
    is_down(system, CONTROL).await
}
