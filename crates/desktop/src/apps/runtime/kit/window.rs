//! Windows: as they are described, where they are, and once they have been made.

use serde::{Deserialize, Serialize};
use syracuse_kernel::Result;
use syracuse_riscos::swi;

use super::geometry::{Point, Rect, screen_size};
use super::icon::{ButtonType, Icon, LiveIcon, colour, fitted};
use crate::apps::runtime::system::{Block, Buffer, System};
use crate::numbers::icon_flag;
use crate::numbers::window_flag::*;

/// Wimp_OpenWindow's block.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Placement {
    pub window: u32,
    pub visible: Rect,
    pub scroll: Point,
    pub behind: u32,
}

impl Placement {
    /// As the window to go behind.
    pub const TOP: u32 = u32::MAX;

    pub fn decode(block: &Block) -> Self {
        let (visible, scroll) = (Rect::read(block, 4), Point::read(block, 20));
        Self { window: block.word_at(0), visible, scroll, behind: block.word_at(28) }
    }

    fn block(&self) -> Block {
        let area = Block::from([self.window]).numbers(&self.visible.numbers());
        area.numbers(&[self.scroll.x, self.scroll.y]).word(self.behind)
    }

    /// Where the work area's origin is on the screen.
    pub fn origin(&self) -> Point {
        self.visible.top_left() - self.scroll
    }

    pub async fn open(&self, system: &System) -> Result {
        system.swi(swi::Wimp_OpenWindow, (0, self.block())).await.map(drop)
    }
}

/// A window's description. Its work area hangs from its origin.
#[derive(Clone)]
pub struct WindowSpec {
    pub title: String,
    /// The most characters that its title will ever have, if more than now.
    pub title_room: usize,
    pub flags: u32,
    pub background: u8,
    pub extent: Rect,
    pub button_type: ButtonType,
    /// Zero leaves it to the title's width.
    pub least_size: [u16; 2],
    pub icons: Vec<Icon>,
}

impl WindowSpec {
    /// A grey box with a title bar and icons.
    pub fn dialogue(title: &str, width: i32, height: i32, icons: Vec<Icon>) -> Self {
        Self {
            title: title.into(),
            title_room: 0,
            flags: NEW_STYLE | TITLE_BAR | MOVEABLE | AUTO_REDRAW,
            background: colour::LIGHT_GREY,
            extent: Rect::sized(0, 0, width, height),
            button_type: ButtonType::Never,
            least_size: [0, 0],
            icons,
        }
    }

    /// A white one with all the furniture, which its task draws.
    pub fn document(title: &str, width: i32, height: i32) -> Self {
        let furniture = BACK_ICON | CLOSE_ICON | TITLE_BAR | TOGGLE_ICON | VERTICAL_BAR | SIZE_ICON | HORIZONTAL_BAR;
        Self {
            flags: NEW_STYLE | MOVEABLE | furniture,
            background: colour::WHITE,
            button_type: ButtonType::Click,
            least_size: [160, 80],
            ..Self::dialogue(title, width, height, Vec::new())
        }
    }

    #[must_use]
    pub fn with(self, flags: u32) -> Self {
        Self { flags: self.flags | flags, ..self }
    }

    #[must_use]
    pub fn without(self, flags: u32) -> Self {
        Self { flags: self.flags & !flags, ..self }
    }

    fn title_size(&self) -> usize {
        self.title_room.max(self.title.chars().count()) + 1
    }

    fn block(&self, title: u32) -> Block {
        use colour::{BLACK, CREAM, GREY, LIGHT_GREY, MID_GREY};
        use icon_flag::{CENTRED_ACROSS, CENTRED_DOWN, INDIRECTED, TEXT};
        const WIMP_SPRITES: u32 = 1;
        const NO_VALIDATION: u32 = u32::MAX;
        let [least_width, least_height] = self.least_size.map(u32::from);
        Block::new()
            .numbers(&self.extent.numbers())
            .words(&[0, 0, Placement::TOP, self.flags])
            .bytes(&[BLACK, GREY, BLACK, self.background, MID_GREY, LIGHT_GREY, CREAM, 0])
            .numbers(&self.extent.numbers())
            .words(&[TEXT | CENTRED_ACROSS | CENTRED_DOWN | INDIRECTED, (self.button_type as u32) << 12, WIMP_SPRITES])
            .word(least_height << 16 | least_width)
            .words(&[title, NO_VALIDATION, self.title_size() as u32, 0])
    }

    /// Makes it, closed. Its icons' handles count from zero.
    pub async fn create(&self, system: &System) -> Result<Window> {
        let title = system.keep(Block::from(self.title.as_str()).sized(self.title_size())).await?;
        let handle = match system.swi(swi::Wimp_CreateWindow, (0, self.block(title))).await {
            Ok(reply) => reply.r[0],
            Err(error) => return system.free(title).await.and(Err(error)),
        };
        let mut window = Window { handle, title, title_size: self.title_size() as u16, icons: Vec::new() };
        for icon in &self.icons {
            match icon.create(system, handle).await {
                Ok(icon) => window.icons.push(icon),
                Err(error) => return window.delete(system).await.and(Err(error)),
            }
        }
        Ok(window)
    }
}

/// A window that the Wimp has.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Window {
    pub handle: u32,
    title: u32,
    title_size: u16,
    icons: Vec<LiveIcon>,
}

impl Window {
    /// One of those that it was made with. Using any other is an error.
    pub fn icon(&self, handle: u32) -> LiveIcon {
        self.icons.get(handle as usize).copied().unwrap_or_default()
    }

    async fn state(&self, system: &System) -> Result<Block> {
        Ok(system.swi(swi::Wimp_GetWindowState, (0, Buffer::holding([self.handle], 36))).await?.buffer)
    }

    pub async fn placement(&self, system: &System) -> Result<Placement> {
        Ok(Placement::decode(&self.state(system).await?))
    }

    pub async fn flags(&self, system: &System) -> Result<u32> {
        Ok(self.state(system).await?.word_at(32))
    }

    /// Opens it at the front.
    pub async fn open_at(&self, system: &System, visible: Rect) -> Result {
        Placement { window: self.handle, visible, scroll: Point::default(), behind: Placement::TOP }.open(system).await
    }

    /// The same, at its present size in the middle of the screen.
    pub async fn open_centred(&self, system: &System) -> Result {
        let visible = self.placement(system).await?.visible;
        let spare = screen_size(system).await? - Point::new(visible.width(), visible.height());
        let top = (spare.y / 2).wrapping_add(visible.height());
        self.open_at(system, Rect::sized(spare.x / 2, top, visible.width(), visible.height())).await
    }

    pub async fn bring_to_front(&self, system: &System) -> Result {
        Placement { behind: Placement::TOP, ..self.placement(system).await? }.open(system).await
    }

    /// Opens it as a menu is, to close at a click elsewhere.
    pub async fn pop_up(&self, system: &System, top_left: Point) -> Result {
        system.swi(swi::Wimp_CreateMenu, (0, self.handle, top_left.x, top_left.y)).await.map(drop)
    }

    pub async fn close(&self, system: &System) -> Result {
        system.swi(swi::Wimp_CloseWindow, (0, [self.handle])).await.map(drop)
    }

    pub async fn delete(&self, system: &System) -> Result {
        system.swi(swi::Wimp_DeleteWindow, (0, [self.handle])).await?;
        for icon in &self.icons {
            system.free(icon.data).await?;
        }
        system.free(self.title).await
    }

    pub async fn set_extent(&self, system: &System, extent: Rect) -> Result {
        system.swi(swi::Wimp_SetExtent, (self.handle, Block::new().numbers(&extent.numbers()))).await.map(drop)
    }

    /// Has part of the work area redrawn, after the next poll.
    pub async fn invalidate(&self, system: &System, part: Rect) -> Result {
        system.swi(swi::Wimp_ForceRedraw, (self.handle, part.x0, part.y0, part.x1, part.y1)).await.map(drop)
    }

    pub async fn invalidate_all(&self, system: &System) -> Result {
        const FAR: i32 = 1 << 28;
        self.invalidate(system, Rect::new(-FAR, -FAR, FAR, FAR)).await
    }

    pub async fn set_title(&self, system: &System, title: &str) -> Result {
        const SCREEN: i32 = -1;
        system.write(self.title, fitted(title, self.title_size.into())).await?;
        if self.flags(system).await? & OPEN == 0 {
            return Ok(());
        }
        // This Wimp has no call to redraw a title bar, but for redrawing that part of the screen.
        let reply = system.swi(swi::Wimp_GetWindowOutline, (0, Buffer::holding([self.handle], 20))).await?;
        let (outline, bottom) = (Rect::read(&reply.buffer, 4), self.placement(system).await?.visible.y1);
        system.swi(swi::Wimp_ForceRedraw, (SCREEN, outline.x0, bottom, outline.x1, outline.y1)).await.map(drop)
    }
}
