//! Opening and closing directories' windows.

use syracuse_kernel::Result;

use super::Browser;
use crate::apps::filer::directory::Directory;
use crate::apps::filer::files::media::HostFolder;
use crate::apps::filer::files::{self, path};
use crate::apps::filer::inbox::Inbox;
use crate::apps::filer::protocol::{OpenAt, View};
use crate::apps::runtime::System;
use crate::apps::runtime::kit::{Click, Point, is_shift_down, screen_size};

/// Each new window is this far from the one before.
pub const STAGGER: Point = Point::new(40, -64);
/// The first is this far from the top left of the screen, and the pattern repeats after so many.
const FIRST_PLACE: Point = Point::new(96, -128);
const PLACES: usize = 6;

impl Browser {
    /// One that is open already is read again, and brought to the front.
    pub(super) async fn open_directory(&mut self, system: &System, wish: &OpenAt) -> Result {
        let name = files::canonical(system, &wish.path).await?;
        let host_folder = HostFolder::find(system, &name).await?;
        let entries = files::list(system, &name).await?;
        let is_placed = wish.top_left != Point::default();
        let view_from =
            |usual: View| View { style: wish.style.unwrap_or(usual.style), sort: wish.sort.unwrap_or(usual.sort) };

        if let Some(directory) = self.directories.iter_mut().find(|open| path::is_same(&open.path, &name)) {
            directory.host_folder = host_folder;
            directory.update(system, entries).await?;
            directory.set_view(system, view_from(directory.view)).await?;
            match is_placed && wish.size != Point::default() {
                true => directory.show_at(system, wish.top_left, wish.size).await?,
                false => directory.window.bring_to_front(system).await?,
            }
        } else {
            let top_left = if is_placed { wish.top_left } else { self.next_place(system).await? };
            let mut directory = Directory::create(system, &name, view_from(self.view)).await?;
            directory.host_folder = host_folder;
            directory.set_entries(entries);
            let shown = directory.show_at(system, top_left, wish.size).await;
            self.directories.push(directory);
            self.watch(system).await.and(shown)?;
        }
        self.boot_applications(system, &name).await
    }

    async fn next_place(&self, system: &System) -> Result<Point> {
        let first = Point::new(0, screen_size(system).await?.y) + FIRST_PLACE;
        Ok((0..self.directories.len() % PLACES).fold(first, |place, _| place + STAGGER))
    }

    pub(super) async fn open_parent(&mut self, system: &System, window: u32, offset: Point) -> Result {
        let Some(directory) = self.directory(window) else { return Ok(()) };
        let Some(parent) = path::parent(&directory.path) else { return Ok(()) };
        let top_left = directory.window.placement(system).await?.visible.top_left() + offset;
        let wish = OpenAt { top_left, ..OpenAt::anywhere(parent) };
        self.open_directory(system, &wish).await
    }

    /// Adjust opens the parent in its place, or with Shift as well as it.
    pub(super) async fn close_clicked(&mut self, system: &System, window: u32) -> Result {
        if Click::now(system).await?.buttons.is_adjust() {
            if is_shift_down(system).await? {
                return self.open_parent(system, window, Point::default() - STAGGER).await;
            }
            self.open_parent(system, window, Point::default()).await?;
        }
        self.close_where(system, |directory| directory.window.handle == window).await
    }

    /// The name of a directory to close. Its disc may be gone, so it is looked up only if it must be.
    pub(super) async fn full_name(&self, system: &System, name: &str) -> String {
        if self.directories.iter().any(|directory| path::is_within(&directory.path, name)) {
            return name.into();
        }
        files::canonical(system, name).await.unwrap_or_else(|_| name.into())
    }

    /// Closes a directory and all those in it.
    pub(super) async fn close_tree(&mut self, system: &System, name: &str) -> Result {
        self.close_where(system, |directory| path::is_within(&directory.path, name)).await
    }

    pub(super) async fn close_where(&mut self, system: &System, is_going: impl Fn(&Directory) -> bool) -> Result {
        let closed: Vec<Directory> = self.directories.extract_if(.., |directory| is_going(directory)).collect();
        for directory in closed {
            directory.window.delete(system).await?;
        }
        self.watch(system).await
    }

    pub(super) fn open_paths(&self) -> Vec<String> {
        self.directories.iter().map(|directory| directory.path.clone()).collect()
    }

    async fn watch(&self, system: &System) -> Result {
        let paths = self.open_paths();
        system.call(move |os| Inbox::watch(os, &paths)).await.map(drop)
    }
}
