//! A directory's window: its contents, their order, and its size.

mod layout;
mod look;
mod selection;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use syracuse_kernel::Result;

pub use self::layout::Layout;
pub use self::look::{has_sprite, large_sprite};
use super::files::media::HostFolder;
use super::files::{Entry, path};
use super::protocol::{Sort, View};
use crate::apps::runtime::System;
use crate::apps::runtime::kit::{
    ButtonType, Placement, Point, Rect, Window, WindowSpec, colour, screen_size, text_width, window_flag,
};

/// Unless it is told otherwise, a window is no larger than this.
const USUAL_WIDTH: i32 = 960;
const USUAL_HEIGHT: i32 = 512;
/// Even an empty one is this large.
const LEAST_WIDTH: i32 = 384;
const LEAST_HEIGHT: i32 = 140;
/// What the icons in the title bar take of a window's width.
const TITLE_ICONS_WIDTH: i32 = 112;
/// The furniture and the icon bar, for which a new window leaves room.
const SCROLL_BAR_WIDTH: i32 = 48;
const TITLE_BAR_HEIGHT: i32 = 48;
const ICON_BAR_HEIGHT: i32 = 136;

#[derive(Clone, Serialize, Deserialize)]
pub struct Directory {
    pub path: String,
    pub window: Window,
    pub view: View,
    /// It was read while a job was running, so its applications may have been incomplete.
    pub is_unbooted: bool,
    /// It has changed, but its floppy was taken out before it could be read again.
    pub is_stale: bool,
    pub host_folder: Option<HostFolder>,
    entries: Arc<Vec<Entry>>,
    selected: Arc<BTreeSet<String>>,
    longest_name: usize,
    /// Of the visible area, which the items flow to fill.
    width: i32,
}

impl Directory {
    /// Makes its window, closed and empty.
    pub async fn create(system: &System, path: &str, view: View) -> Result<Self> {
        let spec = WindowSpec {
            background: colour::LIGHT_GREY,
            button_type: ButtonType::DoubleClickOrDrag,
            least_size: [200, 100],
            ..WindowSpec::document(path, LEAST_WIDTH, LEAST_HEIGHT).without(window_flag::HORIZONTAL_BAR)
        };
        Ok(Self {
            path: path.into(),
            window: spec.create(system).await?,
            view,
            is_unbooted: false,
            is_stale: false,
            host_folder: None,
            entries: Arc::default(),
            selected: Arc::default(),
            longest_name: 0,
            width: 0,
        })
    }

    /// Whether it may need reading again, with no UpCall to say so.
    pub fn needs_watching(&self) -> bool {
        self.is_stale || self.host_folder.is_some()
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn layout(&self) -> Layout {
        self.layout_for(self.width)
    }

    fn layout_for(&self, width: i32) -> Layout {
        Layout::new(self.view.style, self.longest_name, self.entries.len(), width)
    }

    /// Takes new contents, and says whether they differ. The window is left for the caller to fit.
    pub fn set_entries(&mut self, mut entries: Vec<Entry>) -> bool {
        entries.sort_by_cached_key(|entry| path::folded(&entry.name));
        match self.view.sort {
            Sort::Name => {}
            Sort::Type => entries.sort_by_key(Entry::file_type),
            Sort::Size => entries.sort_by_key(|entry| Reverse((!entry.is_directory()).then_some(entry.length))),
            Sort::Date => entries.sort_by_key(|entry| Reverse(entry.date())),
        }
        if entries == *self.entries {
            return false;
        }
        self.longest_name = entries.iter().map(|entry| entry.name.chars().count()).max().unwrap_or(0);
        self.selected = Arc::new(&*self.selected & &selection::names_of(&entries));
        self.entries = Arc::new(entries);
        true
    }

    /// Shows new contents. A window that showed everything grows, up to a point, so as still to.
    pub async fn update(&mut self, system: &System, entries: Vec<Entry>) -> Result {
        let old_height = self.layout().height();
        let was_one_row = self.entries.len() <= self.layout().columns() as usize;
        if !self.set_entries(entries) {
            return Ok(());
        }
        let mut placement = self.window.placement(system).await?;
        let Rect { x0, y1, .. } = placement.visible;
        let (width, height) = (placement.visible.width(), placement.visible.height());
        if height >= old_height {
            let to_the_right = screen_size(system).await?.x.saturating_sub(x0).saturating_sub(SCROLL_BAR_WIDTH);
            let usual = self.layout_for(to_the_right.min(USUAL_WIDTH));
            let least_width = usual.width_for(if was_one_row { usual.columns() } else { 1 });
            let below = y1.saturating_sub(ICON_BAR_HEIGHT).min(USUAL_HEIGHT);
            placement.visible = Rect::sized(x0, y1, width.max(least_width), height.max(below));
        }
        self.window.invalidate_all(system).await?;
        self.place(system, placement).await
    }

    pub async fn set_view(&mut self, system: &System, view: View) -> Result {
        let is_restyled = std::mem::replace(&mut self.view, view).style != view.style;
        self.set_entries(self.entries.to_vec());
        self.window.invalidate_all(system).await?;
        if !is_restyled {
            return Ok(());
        }
        let placement = self.window.placement(system).await?;
        let visible = self.area_at(system, placement.visible.top_left(), Point::default()).await?;
        self.place(system, Placement { visible, scroll: Point::default(), ..placement }).await
    }

    /// Opens it at the front. A width or height of zero is chosen to suit.
    pub async fn show_at(&mut self, system: &System, top_left: Point, size: Point) -> Result {
        let visible = self.area_at(system, top_left, size).await?;
        let placement =
            Placement { window: self.window.handle, visible, scroll: Point::default(), behind: Placement::TOP };
        self.place(system, placement).await
    }

    /// The visible area that is nearest to a wish, and is all on the screen.
    async fn area_at(&self, system: &System, top_left: Point, size: Point) -> Result<Rect> {
        let room = screen_size(system).await? - Point::new(SCROLL_BAR_WIDTH, TITLE_BAR_HEIGHT);
        let usual = self.layout_for(USUAL_WIDTH.min(room.x));
        let width = if size.x > 0 { size.x } else { usual.width_for(usual.columns()) };
        let width = width.max(if size.x > 0 { 0 } else { self.least_width() }).min(self.most_width(room.x));
        let height = if size.y > 0 { size.y } else { USUAL_HEIGHT }.min(self.height_for(width)).min(room.y);
        let left = top_left.x.min(room.x.saturating_sub(width)).max(0);
        let top = top_left.y.max(height.saturating_add(ICON_BAR_HEIGHT)).min(room.y);
        Ok(Rect::sized(left, top, width, height))
    }

    fn least_width(&self) -> i32 {
        (text_width(&self.path) + TITLE_ICONS_WIDTH).clamp(LEAST_WIDTH, USUAL_WIDTH)
    }

    fn most_width(&self, room: i32) -> i32 {
        self.layout().width_for(i32::MAX).max(self.least_width()).min(room.max(LEAST_WIDTH))
    }

    fn height_for(&self, width: i32) -> i32 {
        self.layout_for(width).height().max(LEAST_HEIGHT)
    }

    /// Opens it, with its items flowed to its width and its extent fitted to them.
    pub async fn place(&mut self, system: &System, mut placement: Placement) -> Result {
        let most_width = self.most_width(screen_size(system).await?.x.saturating_sub(SCROLL_BAR_WIDTH));
        let width = placement.visible.width().clamp(0, most_width);
        if self.layout_for(width).columns() != self.layout().columns() {
            self.window.invalidate_all(system).await?;
        }
        self.width = width;
        let full_height = self.height_for(width);
        let height = placement.visible.height().clamp(0, full_height);
        placement.visible = Rect::sized(placement.visible.x0, placement.visible.y1, width, height);
        placement.scroll = Point::new(0, placement.scroll.y.clamp(height - full_height, 0));
        self.window.set_extent(system, Rect::sized(0, 0, most_width, full_height)).await?;
        placement.open(system).await
    }
}
