//! One of the viewer's windows, whatever it shows.

use serde::{Deserialize, Serialize};
use syracuse_kernel::Result;
use syracuse_riscos::swi;

use super::page::Page;
use super::sheet::Sheet;
use super::{files, keys};
use crate::apps::runtime::kit::{
    Message, Placement, Point, Rect, Redraw, Window, WindowSpec, colour, screen_size, window_flag,
};
use crate::apps::runtime::{Block, Buffer, System};
use crate::task_window::protocol;

/// The width of a scroll bar or the height of a title bar, with its borders.
const FURNITURE: i32 = 44;
const ICON_BAR_HEIGHT: i32 = 136;
/// Each new window is a title bar lower than the last, for this many.
const CASCADE: u32 = 4;
const LONGEST_TITLE: usize = 72;
const INVISIBLE_CARET: u32 = 1 << 25;

#[derive(Clone, Serialize, Deserialize)]
pub enum Content {
    Text(Page),
    Sprites(Sheet),
}

/// How a task window's program is.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Program {
    /// It has not yet sent TaskWindow_Ego.
    Expected,
    Running(u32),
    Suspended(u32),
    Ended,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Document {
    pub window: Window,
    /// A file's path, or a task's name.
    pub name: String,
    pub file_type: u32,
    pub content: Content,
    /// Only a task window has one.
    pub program: Option<Program>,
}

/// The largest visible area that a window opens with.
pub async fn room_on_screen(system: &System) -> Result<Point> {
    let furniture = Point::new(FURNITURE, ICON_BAR_HEIGHT + (CASCADE as i32 + 1) * FURNITURE);
    Ok(screen_size(system).await? - furniture)
}

/// The end of a name that is too long says most.
fn title_for(name: &str) -> String {
    name.chars().skip(name.chars().count().saturating_sub(LONGEST_TITLE)).collect()
}

impl Document {
    /// Opens the `number`th window that the viewer has had.
    pub async fn open(system: &System, name: &str, file_type: u32, content: Content, number: u32) -> Result<Self> {
        let (screen, room) = (screen_size(system).await?, room_on_screen(system).await?);
        let usual = WindowSpec::document(&title_for(name), 0, 0);
        let (spec, width) = match &content {
            Content::Text(page) => {
                (WindowSpec { extent: page.extent(), ..usual.without(window_flag::HORIZONTAL_BAR) }, page.width())
            }
            Content::Sprites(sheet) => {
                let spec = WindowSpec { extent: sheet.extent(), background: colour::LIGHT_GREY, ..usual };
                (spec, sheet.extent().width())
            }
        };
        let size = Point::new(width.min(room.x), spec.extent.height().min(room.y));
        let top = screen.y - (number % CASCADE + 1) as i32 * FURNITURE;
        let visible = Rect::sized((room.x - size.x) / 2 + 2, top, size.x, size.y);
        let window = WindowSpec { title_room: LONGEST_TITLE, ..spec }.create(system).await?;
        window.open_at(system, visible).await?;
        Ok(Self { window, name: name.into(), file_type, content, program: None })
    }

    pub async fn delete(&self, system: &System) -> Result {
        if let Content::Sprites(sheet) = &self.content {
            sheet.free(system).await?;
        }
        self.window.delete(system).await
    }

    pub async fn redraw(&self, system: &System) -> Result {
        let mut redraw = Redraw::of(self.window.handle);
        while let Some(area) = redraw.next(system).await? {
            system.swi(swi::Wimp_SetColour, (colour::BLACK,)).await?;
            let drawn = match &self.content {
                Content::Text(page) => page.draw(system, area).await,
                Content::Sprites(sheet) => sheet.draw(system, area).await,
            };
            // An error box would have the window redrawn again, for ever.
            drawn.ok();
        }
        Ok(())
    }

    pub async fn reopen(&mut self, system: &System, placement: Placement) -> Result {
        placement.open(system).await?;
        if let Content::Text(page) = &mut self.content {
            page.fit(system, &self.window).await?;
        }
        self.move_caret(system).await
    }

    /// Scrolls it, if that is what the key does.
    pub async fn scroll_by_key(&self, system: &System, code: u32) -> Result<bool> {
        let mut placement = self.window.placement(system).await?;
        let Some(distance) = keys::scrolling(code, placement) else { return Ok(false) };
        let (extent, wanted) = match &self.content {
            Content::Text(page) => (page.extent(), placement.scroll + Point::new(0, distance.y)),
            Content::Sprites(sheet) => (sheet.extent(), placement.scroll + distance),
        };
        placement.scroll.x = wanted.x.min(extent.x1.saturating_sub(placement.visible.width())).max(0);
        placement.scroll.y = wanted.y.max(extent.y0.saturating_add(placement.visible.height())).min(0);
        placement.open(system).await?;
        Ok(true)
    }

    /// The caret shows only where typing goes somewhere.
    pub async fn take_focus(&self, system: &System) -> Result {
        const NO_ICON: i32 = -1;
        match &self.content {
            Content::Text(page) if self.child().is_some() => page.put_caret(system, &self.window).await,
            _ => {
                let r = (self.window.handle, NO_ICON, 0, 0, INVISIBLE_CARET, 0);
                system.swi(swi::Wimp_SetCaretPosition, r).await.map(drop)
            }
        }
    }

    /// Keeps a task window's caret at the end of its text, if it has the focus.
    async fn move_caret(&self, system: &System) -> Result {
        if self.program.is_none() {
            return Ok(());
        }
        let focus = system.swi(swi::Wimp_GetCaretPosition, (0, Buffer::of(24))).await?.buffer.word_at(0);
        if focus == self.window.handle { self.take_focus(system).await } else { Ok(()) }
    }

    pub fn size(&self) -> u32 {
        match &self.content {
            Content::Text(page) => page.bytes().len() as u32,
            Content::Sprites(sheet) => sheet.file_size(),
        }
    }

    pub async fn save(&self, system: &System, path: &str) -> Result {
        match &self.content {
            Content::Text(page) => files::save(system, path, self.file_type, page.bytes()).await,
            Content::Sprites(sheet) => {
                files::save(system, path, self.file_type, sheet.file(system).await?.as_bytes()).await
            }
        }
    }

    /// The handle of the task that it shows, while that lasts.
    pub fn child(&self) -> Option<u32> {
        match self.program? {
            Program::Running(task) | Program::Suspended(task) => Some(task),
            Program::Expected | Program::Ended => None,
        }
    }

    pub async fn tell_child(&self, system: &System, action: u32, data: Block) -> Result {
        if let Some(task) = self.child() {
            // It may have ended, with the news still on its way here.
            Message::new(action, data).send(system, task).await.ok();
        }
        Ok(())
    }

    pub async fn set_program(&mut self, system: &System, program: Program) -> Result {
        self.program = Some(program);
        let note = match program {
            Program::Expected | Program::Running(_) => "",
            Program::Suspended(_) => " (suspended)",
            Program::Ended => " (finished)",
        };
        self.window.set_title(system, &format!("{}{note}", self.name)).await?;
        self.move_caret(system).await
    }

    pub fn print(&mut self, output: &[u8]) {
        if let Content::Text(page) = &mut self.content {
            page.print(output);
        }
    }

    /// Whether it has output that is not yet shown.
    pub fn is_behind(&self) -> bool {
        matches!(&self.content, Content::Text(page) if page.is_behind())
    }

    pub async fn catch_up(&mut self, system: &System) -> Result {
        if let Content::Text(page) = &mut self.content {
            page.catch_up(system, &self.window).await?;
        }
        self.move_caret(system).await
    }

    /// Sends keys to its program, and shows where they will be echoed.
    pub async fn type_in(&self, system: &System, bytes: &[u8]) -> Result {
        if let Content::Text(page) = &self.content {
            page.show_end(system, self.window.placement(system).await?).await?;
        }
        self.tell_child(system, protocol::INPUT, Block::from([bytes.len() as u32]).bytes(bytes)).await
    }
}
