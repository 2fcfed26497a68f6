//! Clicks in a directory's window.

use syracuse_kernel::Result;

use super::Browser;
use super::opening::Manner;
use super::windows::STAGGER;
use crate::apps::filer::files::{Entry, path};
use crate::apps::runtime::System;
use crate::apps::runtime::kit::{Buttons, Click, Point, is_shift_down};

impl Browser {
    pub(super) async fn click(&mut self, system: &System, click: Click) -> Result {
        let Some(directory) = self.directory(click.window) else { return self.dialogue_click(system, click).await };
        let item = directory.item_at(system, click.at).await?;
        match (click.buttons, item) {
            (Buttons::MENU, item) => self.show_menu(system, click, item).await,
            (Buttons::SINGLE_SELECT | Buttons::SINGLE_ADJUST, item) => self.select(system, click, item).await,
            (Buttons::DRAG_SELECT | Buttons::DRAG_ADJUST, item) => self.start_drag(system, click, item).await,
            (Buttons::SELECT | Buttons::ADJUST, Some(item)) => self.double_click(system, click, &item).await,
            _ => Ok(()),
        }
    }

    /// Only one window has a selection at a time.
    pub(super) async fn clear_selections(&mut self, system: &System, except_in: Option<u32>) -> Result {
        for directory in self.directories.iter_mut().filter(|directory| Some(directory.window.handle) != except_in) {
            directory.select_only(system, &[]).await?;
        }
        Ok(())
    }

    async fn select(&mut self, system: &System, click: Click, item: Option<Entry>) -> Result {
        self.subject.is_temporary = false;
        self.clear_selections(system, Some(click.window)).await?;
        let Some(directory) = self.directory_mut(click.window) else { return Ok(()) };
        match &item {
            _ if click.buttons.is_adjust() => directory.toggle(system, item.as_slice()).await,
            // This may be the start of a drag of the whole selection.
            Some(entry) if directory.is_selected(&entry.name) => Ok(()),
            _ => directory.select_only(system, item.as_slice()).await,
        }
    }

    /// Adjust closes the window as well, and a directory's takes its place.
    async fn double_click(&mut self, system: &System, click: Click, item: &Entry) -> Result {
        self.clear_selections(system, None).await?;
        let Some(directory) = self.directory(click.window) else { return Ok(()) };
        let path = path::child(&directory.path, &item.name)?;
        let offset = if click.buttons.is_adjust() { Point::default() } else { STAGGER };
        let top_left = directory.window.placement(system).await?.visible.top_left() + offset;
        let manner = Manner { click, is_shifted: is_shift_down(system).await?, top_left };
        self.open_object(system, &path, item, manner).await?;
        if click.buttons.is_adjust() {
            self.close_where(system, |directory| directory.window.handle == click.window).await?;
        }
        Ok(())
    }
}
