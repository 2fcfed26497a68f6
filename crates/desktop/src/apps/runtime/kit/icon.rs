//! Icons: as they are described, and once they have been made.

use serde::{Deserialize, Serialize};
use syracuse_kernel::Result;
use syracuse_riscos::swi;

use self::icon_flag::*;
use super::geometry::Rect;
use super::pointer::ICON_BAR;
use crate::apps::runtime::system::{Block, Buffer, System};
use crate::numbers::icon_flag;

/// The Wimp's.
pub mod colour {
    pub const WHITE: u8 = 0;
    pub const LIGHT_GREY: u8 = 1;
    pub const GREY: u8 = 2;
    pub const MID_GREY: u8 = 3;
    pub const DARK_GREY: u8 = 5;
    pub const BLACK: u8 = 7;
    pub const DARK_BLUE: u8 = 8;
    pub const YELLOW: u8 = 9;
    pub const GREEN: u8 = 10;
    pub const RED: u8 = 11;
    pub const CREAM: u8 = 12;
    pub const DARK_GREEN: u8 = 13;
    pub const ORANGE: u8 = 14;
    pub const LIGHT_BLUE: u8 = 15;
}

#[derive(Clone, Copy)]
pub enum ButtonType {
    Never = 0,
    Repeating = 2,
    Click = 3,
    ClickOrDrag = 6,
    DoubleClickOrDrag = 10,
    Radio = 11,
    Writable = 15,
}

/// Where an icon goes on the icon bar. The higher its priority, the nearer it is to that end.
#[derive(Clone, Copy)]
pub enum BarPlace {
    Left(u32),
    Right(u32),
}

const BUTTON_TYPE_SHIFT: u32 = 12;
const GROUP_SHIFT: u32 = 16;
const COLOURS_SHIFT: u32 = 24;
const BLOCK_SIZE: u32 = 32;
const WIMP_SPRITES: u32 = 1;
const NO_VALIDATION: u32 = u32::MAX;

/// An icon's description. Its text is always indirected.
#[derive(Clone)]
pub struct Icon {
    pub bounds: Rect,
    pub flags: u32,
    /// Or its sprite's name, if it has no text.
    pub text: String,
    pub validation: String,
    /// The most characters that its text will ever have, if more than now.
    pub room: usize,
}

impl Icon {
    pub fn new(bounds: Rect, flags: u32, text: &str) -> Self {
        let icon = Self { bounds, flags: flags | INDIRECTED, text: text.into(), validation: String::new(), room: 0 };
        icon.coloured(colour::BLACK, colour::LIGHT_GREY)
    }

    pub fn label(bounds: Rect, text: &str) -> Self {
        Self::new(bounds, TEXT | CENTRED_DOWN, text)
    }

    /// A label to the left of its field.
    pub fn caption(bounds: Rect, text: &str) -> Self {
        Self::label(bounds, text).with(RIGHT_JUSTIFIED)
    }

    /// A sunken field that shows something.
    pub fn display(bounds: Rect, text: &str) -> Self {
        Self::label(bounds, text).with(BORDER | CENTRED_ACROSS | FILLED).validated("R2")
    }

    pub fn writable(bounds: Rect, text: &str, room: usize) -> Self {
        let field =
            Self::label(bounds, text).with(BORDER | CENTRED_ACROSS | FILLED).coloured(colour::BLACK, colour::WHITE);
        field.button_type(ButtonType::Writable).room(room)
    }

    /// It wants to be 52 high.
    pub fn button(bounds: Rect, text: &str) -> Self {
        Self::display(bounds, text).validated("R5,3").button_type(ButtonType::Click)
    }

    /// It wants to be 68 high.
    pub fn default_button(bounds: Rect, text: &str) -> Self {
        Self::button(bounds, text).validated("R6,3")
    }

    pub fn option(bounds: Rect, text: &str, is_on: bool) -> Self {
        let icon = Self::label(bounds, text).with(SPRITE).validated("Soptoff,opton").button_type(ButtonType::Radio);
        icon.with_if(SELECTED, is_on)
    }

    pub fn radio(bounds: Rect, text: &str, group: u32, is_on: bool) -> Self {
        Self::option(bounds, text, is_on).validated("Sradiooff,radioon").with(group << GROUP_SHIFT)
    }

    /// One from the Wimp's pool.
    pub fn sprite(bounds: Rect, name: &str) -> Self {
        Self::new(bounds, SPRITE | CENTRED_ACROSS | CENTRED_DOWN, name)
    }

    /// A sprite with text under it.
    pub fn sprite_over_text(bounds: Rect, name: &str, text: &str) -> Self {
        Self::new(bounds, TEXT | SPRITE | CENTRED_ACROSS, text).validated(&format!("S{name}"))
    }

    #[must_use]
    pub fn with(self, flags: u32) -> Self {
        Self { flags: self.flags | flags, ..self }
    }

    #[must_use]
    pub fn with_if(self, flags: u32, condition: bool) -> Self {
        self.with(if condition { flags } else { 0 })
    }

    #[must_use]
    pub fn coloured(self, foreground: u8, background: u8) -> Self {
        let colours = u32::from(background << 4 | foreground) << COLOURS_SHIFT;
        Self { flags: self.flags & !(u32::MAX << COLOURS_SHIFT) | colours, ..self }
    }

    #[must_use]
    pub fn button_type(self, button_type: ButtonType) -> Self {
        let others = self.flags & !(0xF << BUTTON_TYPE_SHIFT);
        Self { flags: others | (button_type as u32) << BUTTON_TYPE_SHIFT, ..self }
    }

    #[must_use]
    pub fn validated(self, validation: &str) -> Self {
        Self { validation: validation.into(), ..self }
    }

    #[must_use]
    pub fn room(self, room: usize) -> Self {
        Self { room, ..self }
    }

    fn buffer_size(&self) -> usize {
        self.room.max(self.text.chars().count()) + 1
    }

    /// The text's buffer, and then the validation string.
    pub(super) fn data(&self) -> Block {
        Block::from(self.text.as_str()).sized(self.buffer_size()).text(&self.validation)
    }

    /// Its flags and the three words after them, for data that is at `address`.
    pub(super) fn flags_and_pointers(&self, address: u32) -> [u32; 4] {
        let size = self.buffer_size() as u32;
        let second = match self.validation.as_str() {
            _ if self.flags & TEXT == 0 => WIMP_SPRITES,
            "" => NO_VALIDATION,
            _ => address.wrapping_add(size),
        };
        [self.flags, address, second, size]
    }

    fn block(&self, address: u32) -> Block {
        Block::new().numbers(&self.bounds.numbers()).words(&self.flags_and_pointers(address))
    }

    /// Draws it in the work area, during a redraw.
    pub async fn plot(&self, system: &System) -> Result {
        let block = self.block(system.first_block_address().wrapping_add(BLOCK_SIZE)).bytes(self.data().as_bytes());
        system.swi(swi::Wimp_PlotIcon, (0, block)).await.map(drop)
    }

    pub async fn create(&self, system: &System, window: u32) -> Result<LiveIcon> {
        self.create_at(system, window, window, 0).await
    }

    pub async fn put_on_bar(&self, system: &System, place: BarPlace) -> Result<LiveIcon> {
        const LEFT_FROM_THE_RIGHT: u32 = -6_i32 as u32;
        const RIGHT_FROM_THE_LEFT: u32 = -7_i32 as u32;
        match place {
            BarPlace::Left(priority) => self.create_at(system, ICON_BAR, LEFT_FROM_THE_RIGHT, priority).await,
            BarPlace::Right(priority) => self.create_at(system, ICON_BAR, RIGHT_FROM_THE_LEFT, priority).await,
        }
    }

    async fn create_at(&self, system: &System, window: u32, place: u32, priority: u32) -> Result<LiveIcon> {
        let data = system.keep(self.data()).await?;
        let block = Block::from([place]).bytes(self.block(data).as_bytes());
        match system.swi(swi::Wimp_CreateIcon, (priority, block)).await {
            Ok(reply) => Ok(LiveIcon { window, handle: reply.r[0], data, size: self.buffer_size() as u16 }),
            Err(error) => system.free(data).await.and(Err(error)),
        }
    }
}

/// An icon that the Wimp has.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct LiveIcon {
    pub window: u32,
    pub handle: u32,
    /// Its text's buffer, in the RMA.
    pub(super) data: u32,
    size: u16,
}

/// As much of a text as fits a buffer, with its zero. What is lost is the start, since a path's end says most.
pub(super) fn fitted(text: &str, size: usize) -> Block {
    let excess = text.chars().count().saturating_sub(size.saturating_sub(1));
    text.chars().skip(excess).collect::<String>().as_str().into()
}

impl LiveIcon {
    pub async fn text(self, system: &System) -> Result<String> {
        Ok(system.read(self.data, self.size.into()).await?.text_at(0))
    }

    pub async fn set_text(self, system: &System, text: &str) -> Result {
        system.write(self.data, fitted(text, self.size.into())).await?;
        self.set_flags(system, 0, false).await
    }

    pub async fn set_flags(self, system: &System, flags: u32, are_set: bool) -> Result {
        let block = [self.window, self.handle, if are_set { flags } else { 0 }, flags];
        system.swi(swi::Wimp_SetIconState, (0, block)).await.map(drop)
    }

    async fn state(self, system: &System) -> Result<Block> {
        Ok(system.swi(swi::Wimp_GetIconState, (0, Buffer::holding([self.window, self.handle], 40))).await?.buffer)
    }

    pub async fn is_selected(self, system: &System) -> Result<bool> {
        Ok(self.state(system).await?.word_at(24) & SELECTED != 0)
    }

    /// Puts the caret at the end of its text.
    pub async fn take_caret(self, system: &System) -> Result {
        const FROM_INDEX: i32 = -1;
        let end = self.text(system).await?.chars().count() as u32;
        system.swi(swi::Wimp_SetCaretPosition, (self.window, self.handle, 0, 0, FROM_INDEX, end)).await.map(drop)
    }

    pub async fn delete(self, system: &System) -> Result {
        system.swi(swi::Wimp_DeleteIcon, (0, [self.window, self.handle])).await?;
        system.free(self.data).await
    }
}
