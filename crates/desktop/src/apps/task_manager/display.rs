//! The task display: a window of names, sizes and bars, some of which can be dragged.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use syracuse_kernel::Result;
use syracuse_riscos::swi;

use super::rows::{Resizable, Row, UNCHANGED, present_rows};
use crate::apps::runtime::kit::{
    CHARACTER_WIDTH, Click, Icon, Message, Point, Rect, Redraw, Window, WindowSpec, colour, icon_flag, message,
    screen_size,
};
use crate::apps::runtime::{Block, System};

const ROW_HEIGHT: i32 = 40;
const LABEL_WIDTH: i32 = 360;
const SIZE_WIDTH: i32 = 120;
const BAR_LEFT: i32 = LABEL_WIDTH + SIZE_WIDTH + 16;
const BAR_HEIGHT: i32 = 24;
/// A bar's length goes with the square root of its size, so that a page shows and 16 MB fits. This is for 1K.
const BAR_UNIT: u64 = 8;
const RIGHT_MARGIN: i32 = 32;
/// What the window leaves of the screen when it first opens: room for its furniture and for the icon bar.
const SURROUND: Point = Point::new(96, 288);
const ABOVE_ICON_BAR: i32 = 192;
/// Wimp_DragBox's type that shows nothing.
const DRAG_POINT: u32 = 7;

fn bar_length(size: u32) -> i32 {
    (u64::from(size) * BAR_UNIT * BAR_UNIT / 1024).isqrt() as i32
}

fn size_of_bar(length: i32) -> u32 {
    (u64::from(length.max(0).unsigned_abs()).pow(2) / (BAR_UNIT * BAR_UNIT)).saturating_mul(1024).min(1 << 30) as u32
}

fn top_of(row: usize) -> i32 {
    -ROW_HEIGHT * row as i32
}

/// It exists only while it is open.
#[derive(Clone, Serialize, Deserialize)]
pub struct Display {
    pub window: Window,
    rows: Arc<Vec<Row>>,
    drag: Option<BarDrag>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct BarDrag {
    what: Resizable,
    /// Where the bar has been dragged to. Nothing is moved until it is let go.
    size: u32,
    page_size: u32,
    most: u32,
}

fn extent_for(rows: &[Row]) -> Rect {
    let longest = rows.iter().filter_map(|row| row.size).map(bar_length).max().unwrap_or(0);
    Rect::sized(0, 0, BAR_LEFT + longest + RIGHT_MARGIN, -top_of(rows.len()))
}

impl Display {
    pub async fn open(system: &System) -> Result<Self> {
        let rows = present_rows(system).await?;
        let (extent, screen) = (extent_for(&rows), screen_size(system).await?);
        let spec = WindowSpec { background: colour::LIGHT_GREY, extent, ..WindowSpec::document("Tasks", 0, 0) };
        let window = spec.create(system).await?;
        let room = screen - SURROUND;
        let (width, height) = (extent.width().min(room.x), extent.height().min(room.y));
        window
            .open_at(system, Rect::sized(room.x + SURROUND.x / 2 - width, ABOVE_ICON_BAR + height, width, height))
            .await?;
        let mut display = Self { window, rows: Arc::new(rows), drag: None };
        // The window itself has taken some of the module area.
        display.refresh(system).await?;
        Ok(display)
    }

    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    /// Has the rows redrawn that are no longer true.
    pub async fn refresh(&mut self, system: &System) -> Result {
        let mut rows = present_rows(system).await?;
        if let Some(drag) = self.drag {
            rows.iter_mut().filter(|row| row.resizable == Some(drag.what)).for_each(|row| row.size = Some(drag.size));
        }
        let extent = extent_for(&rows);
        if rows.len() != self.rows.len() {
            self.window.set_extent(system, extent).await?;
            self.window.placement(system).await?.open(system).await?;
        }
        for (index, _) in rows.iter().enumerate().filter(|&(index, row)| self.rows.get(index) != Some(row)) {
            self.window.invalidate(system, Rect::sized(0, top_of(index), extent.width(), ROW_HEIGHT)).await?;
        }
        self.rows = Arc::new(rows);
        Ok(())
    }

    pub async fn redraw(&self, system: &System) -> Result {
        let mut redraw = Redraw::of(self.window.handle);
        let width = extent_for(&self.rows).width();
        while let Some(area) = redraw.next(system).await? {
            for (index, row) in self.rows.iter().enumerate() {
                let icons = icons_for(row, Rect::sized(0, top_of(index), width, ROW_HEIGHT));
                for icon in icons.iter().filter(|icon| icon.bounds.overlaps(area.clip)) {
                    icon.plot(system).await?;
                }
            }
        }
        Ok(())
    }

    /// The row under the pointer, and how far along its bar that is.
    pub async fn row_at(&self, system: &System, pointer: Point) -> Result<(Option<Row>, i32)> {
        let at = pointer - self.window.placement(system).await?.origin();
        let index = usize::try_from((-1_i32).saturating_sub(at.y) / ROW_HEIGHT).ok();
        Ok((index.and_then(|index| self.rows.get(index)).cloned(), at.x.saturating_sub(BAR_LEFT)))
    }

    /// For Select or Adjust, which takes hold of the bar that is there, if it can be dragged.
    pub async fn press(&mut self, system: &System, click: Click) -> Result {
        let (row, along) = self.row_at(system, click.at).await?;
        let Some(Row { size: Some(size), resizable: Some(what), .. }) = row.filter(|_| along >= -CHARACTER_WIDTH)
        else {
            return Ok(());
        };
        let page_size = system.swi(swi::OS_ReadMemMapInfo, ()).await?.r[0];
        let pool = system.swi(swi::Wimp_SlotSize, (UNCHANGED, UNCHANGED)).await?.r[2];
        let most = if matches!(what, Resizable::Next | Resizable::Free) { pool } else { pool.saturating_add(size) };
        let along_the_row = Rect::new(0, click.at.y, screen_size(system).await?.x, click.at.y);
        let start = Rect::sized(click.at.x, click.at.y, 0, 0);
        let block = Block::from([self.window.handle, DRAG_POINT]).numbers(&start.numbers());
        system.swi(swi::Wimp_DragBox, (0, block.numbers(&along_the_row.numbers()))).await?;
        self.drag = Some(BarDrag { what, size, page_size, most });
        self.follow_pointer(system).await
    }

    pub async fn follow_pointer(&mut self, system: &System) -> Result {
        let (_, along) = self.row_at(system, Click::now(system).await?.at).await?;
        if let Some(drag) = &mut self.drag {
            let page_size = drag.page_size.max(1);
            drag.size = (size_of_bar(along).saturating_add(page_size / 2) / page_size * page_size).min(drag.most);
        }
        self.refresh(system).await
    }

    /// Moves the memory, as far as that can be done.
    pub async fn let_go(&mut self, system: &System) -> Result {
        self.follow_pointer(system).await?;
        let Some(BarDrag { what, size, page_size, most }) = self.drag.take() else { return Ok(()) };
        let outcome = match what {
            Resizable::Slot(task) => {
                Message::new(message::SET_SLOT, [size, task]).send_recorded(system, task).await.map(drop)
            }
            Resizable::Next => set_next_slot(system, size.max(page_size)).await,
            Resizable::Free => set_next_slot(system, most.saturating_sub(size).max(page_size)).await,
            Resizable::Area(number) => resize_area(system, number, size).await,
        };
        self.refresh(system).await.and(outcome)
    }
}

async fn set_next_slot(system: &System, size: u32) -> Result {
    system.swi(swi::Wimp_SlotSize, (UNCHANGED, size)).await.map(drop)
}

/// An area that cannot shrink so far goes as far as it can, which the bar then shows.
async fn resize_area(system: &System, number: u32, size: u32) -> Result {
    let rows = present_rows(system).await?;
    let present = rows.iter().find(|row| row.resizable == Some(Resizable::Area(number))).and_then(|row| row.size);
    match system.swi(swi::OS_ChangeDynamicArea, (number, size.wrapping_sub(present.unwrap_or(size)))).await {
        Err(error) if error.number != syracuse_riscos::error::CANNOT_MOVE_MEMORY => Err(error),
        _ => Ok(()),
    }
}

fn icons_for(row: &Row, bounds: Rect) -> Vec<Icon> {
    let part = |left, width| Rect::sized(left, bounds.y1, width, ROW_HEIGHT);
    if row.is_heading {
        return vec![
            Icon::label(bounds, &row.label).with(icon_flag::FILLED).coloured(colour::WHITE, colour::DARK_GREY),
        ];
    }
    let label: String = row.label.chars().take((LABEL_WIDTH / CHARACTER_WIDTH - 1) as usize).collect();
    let name = Icon::label(part(CHARACTER_WIDTH, LABEL_WIDTH - CHARACTER_WIDTH), &label);
    let mut icons = vec![name.with_if(icon_flag::RIGHT_JUSTIFIED, row.task.is_none())];
    if let Some(size) = row.size {
        icons.push(Icon::caption(part(LABEL_WIDTH, SIZE_WIDTH), &format!("{}K", size / 1024)));
        // Even an empty bar shows its edge, to be taken hold of.
        let bar = Rect::sized(BAR_LEFT, bounds.y1 - (ROW_HEIGHT - BAR_HEIGHT) / 2, bar_length(size).max(4), BAR_HEIGHT);
        let fill = if row.resizable.is_some() { colour::RED } else { colour::DARK_GREEN };
        icons.push(Icon::new(bar, icon_flag::BORDER | icon_flag::FILLED, "").coloured(colour::BLACK, fill));
    }
    icons
}
