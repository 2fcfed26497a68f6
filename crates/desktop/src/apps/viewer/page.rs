//! A window of text, which is wrapped to its width.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use syracuse_kernel::Result;
use syracuse_riscos::swi;

use super::text::Text;
use super::writing::{MOST_COLUMNS, write};
use crate::apps::runtime::System;
use crate::apps::runtime::kit::{Area, CHARACTER_HEIGHT, CHARACTER_WIDTH, Placement, Point, Rect, Window};

const MARGIN: i32 = 4;
const FEWEST_COLUMNS: usize = 8;
const USUAL_COLUMNS: usize = 80;
/// So that a window can be made as wide as any screen.
const EXTENT_WIDTH: i32 = MARGIN + MOST_COLUMNS as i32 * CHARACTER_WIDTH;
/// A file's window has room for at least this many.
const FEWEST_ROWS: i32 = 6;
/// A task window keeps between this many bytes and twice as many.
const SCROLLBACK: usize = 128 << 10;

#[derive(Clone, Serialize, Deserialize)]
pub struct Page {
    text: Arc<Text>,
    /// The work area is never shorter, so that a task window has room before it has text.
    least_height: i32,
    unshown: Option<Unshown>,
}

/// Output that its window has yet to show.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Unshown {
    rows_before: usize,
    first_changed: usize,
}

fn columns_in(width: i32) -> usize {
    ((width.saturating_sub(MARGIN).max(0) / CHARACTER_WIDTH) as usize).clamp(FEWEST_COLUMNS, MOST_COLUMNS)
}

/// In the work area.
fn top_of(row: usize) -> i32 {
    (row as i32).wrapping_mul(-CHARACTER_HEIGHT).wrapping_sub(MARGIN)
}

fn row_at(y: i32) -> usize {
    ((-MARGIN).saturating_sub(y).max(0) / CHARACTER_HEIGHT) as usize
}

/// Whether a window is scrolled as far as the end of this many rows.
fn shows(placement: Placement, rows: usize) -> bool {
    placement.scroll.y.saturating_sub(placement.visible.height()) <= top_of(rows)
}

impl Page {
    /// For a file, in a window that can be as large as `room`.
    pub fn of_file(bytes: Vec<u8>, room: Point) -> Self {
        let text = Text::new(bytes, columns_in(room.x).min(USUAL_COLUMNS));
        Self { text: Arc::new(text), least_height: FEWEST_ROWS * CHARACTER_HEIGHT, unshown: None }
    }

    pub fn of_task(room: Point) -> Self {
        Self { least_height: room.y, ..Self::of_file(Vec::new(), room) }
    }

    pub fn bytes(&self) -> &[u8] {
        self.text.bytes()
    }

    pub fn extent(&self) -> Rect {
        let height = MARGIN.wrapping_sub(top_of(self.text.row_count()));
        Rect::sized(0, 0, EXTENT_WIDTH, height.max(self.least_height))
    }

    /// The width for which it is wrapped.
    pub fn width(&self) -> i32 {
        MARGIN + self.text.columns().min(MOST_COLUMNS) as i32 * CHARACTER_WIDTH
    }

    pub async fn draw(&self, system: &System, area: Area) -> Result {
        let end = self.text.row_count().min(row_at(area.clip.y0) + 1);
        for row in row_at(area.clip.y1)..end {
            write(system, area, Point::new(MARGIN, top_of(row)), &self.text.row(row)).await?;
        }
        Ok(())
    }

    /// Wraps it afresh if its window has changed width, and keeps the same words at the top.
    pub async fn fit(&mut self, system: &System, window: &Window) -> Result {
        let mut placement = window.placement(system).await?;
        let columns = columns_in(placement.visible.width());
        if columns == self.text.columns() {
            return Ok(());
        }
        let top = self.text.start_of(row_at(placement.scroll.y));
        Arc::make_mut(&mut self.text).set_columns(columns);
        placement.scroll.y = top_of(self.text.row_of(top)).wrapping_add(MARGIN);
        self.least_height = self.least_height.max(placement.visible.height());
        window.set_extent(system, self.extent()).await?;
        placement.open(system).await?;
        window.invalidate(system, self.extent()).await
    }

    /// Adds a program's output. The window is left as it is until `catch_up`, so that it scrolls once for a burst.
    pub fn print(&mut self, output: &[u8]) {
        let text = Arc::make_mut(&mut self.text);
        let rows_before = text.row_count();
        let mut first_changed = text.print(output);
        if text.bytes().len() > 2 * SCROLLBACK {
            text.keep_last(SCROLLBACK);
            first_changed = 0;
        }
        let unshown = self.unshown.get_or_insert(Unshown { rows_before, first_changed });
        unshown.first_changed = unshown.first_changed.min(first_changed);
    }

    pub fn is_behind(&self) -> bool {
        self.unshown.is_some()
    }

    /// Shows what has been printed, and follows it if the end was in view.
    pub async fn catch_up(&mut self, system: &System, window: &Window) -> Result {
        let Some(Unshown { rows_before, first_changed }) = self.unshown.take() else { return Ok(()) };
        let (placement, rows) = (window.placement(system).await?, self.text.row_count());
        if rows != rows_before {
            window.set_extent(system, self.extent()).await?;
        }
        if rows < rows_before {
            // The Wimp brings it back within its extent.
            placement.open(system).await?;
        } else if shows(placement, rows_before) {
            self.show_end(system, placement).await?;
        }
        window
            .invalidate(system, Rect::new(0, top_of(rows.max(rows_before)), EXTENT_WIDTH, top_of(first_changed)))
            .await
    }

    pub async fn show_end(&self, system: &System, mut placement: Placement) -> Result {
        if shows(placement, self.text.row_count()) {
            return Ok(());
        }
        placement.scroll.y = top_of(self.text.row_count()).wrapping_add(placement.visible.height() - MARGIN);
        placement.open(system).await
    }

    /// Gives the window the input focus, with the caret after the text.
    pub async fn put_caret(&self, system: &System, window: &Window) -> Result {
        const NO_ICON: i32 = -1;
        let last = self.text.row_count().saturating_sub(1);
        let x = MARGIN + self.text.row(last).len().min(MOST_COLUMNS) as i32 * CHARACTER_WIDTH;
        let r = (window.handle, NO_ICON, x, top_of(last + 1), CHARACTER_HEIGHT, 0);
        system.swi(swi::Wimp_SetCaretPosition, r).await.map(drop)
    }
}
