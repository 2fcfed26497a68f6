//! Which of a directory's items are selected, and which are at a place.

use std::collections::BTreeSet;
use std::sync::Arc;

use syracuse_kernel::Result;

use super::Directory;
use crate::apps::filer::files::Entry;
use crate::apps::runtime::System;
use crate::apps::runtime::kit::{Point, Rect};

/// Beyond this many changes, redrawing the whole window is quicker.
const MOST_SEPARATE_REDRAWS: usize = 16;

impl Directory {
    pub fn is_selected(&self, name: &str) -> bool {
        self.selected.contains(name)
    }

    /// In the order shown, each with its index.
    pub fn selection(&self) -> Vec<(usize, Entry)> {
        let selected = self.entries.iter().enumerate().filter(|(_, entry)| self.is_selected(&entry.name));
        selected.map(|(index, entry)| (index, entry.clone())).collect()
    }

    /// The items that an area of the screen touches.
    pub async fn items_in(&self, system: &System, on_screen: Rect) -> Result<Vec<Entry>> {
        let area = on_screen.moved(Point::default() - self.window.placement(system).await?.origin());
        let layout = self.layout();
        let touched =
            |index| self.entries.get(index).filter(|it: &&Entry| layout.parts(index, &it.name).are_touched_by(area));
        Ok(layout.items_near(area).filter_map(touched).cloned().collect())
    }

    pub async fn item_at(&self, system: &System, point: Point) -> Result<Option<Entry>> {
        Ok(self.items_in(system, Rect::sized(0, 1, 1, 1).moved(point)).await?.pop())
    }

    pub async fn select_only(&mut self, system: &System, entries: &[Entry]) -> Result {
        self.set_selection(system, names_of(entries)).await
    }

    pub async fn select_all(&mut self, system: &System) -> Result {
        self.set_selection(system, names_of(&self.entries)).await
    }

    pub async fn toggle(&mut self, system: &System, entries: &[Entry]) -> Result {
        self.set_selection(system, &*self.selected ^ &names_of(entries)).await
    }

    async fn set_selection(&mut self, system: &System, names: BTreeSet<String>) -> Result {
        let changed = &*self.selected ^ &names;
        self.selected = Arc::new(names);
        if changed.len() > MOST_SEPARATE_REDRAWS {
            return self.window.invalidate_all(system).await;
        }
        for (index, entry) in self.entries.iter().enumerate() {
            if changed.contains(&entry.name) {
                self.window.invalidate(system, self.layout().cell(index)).await?;
            }
        }
        Ok(())
    }
}

pub(super) fn names_of(entries: &[Entry]) -> BTreeSet<String> {
    entries.iter().map(|entry| entry.name.clone()).collect()
}
