//! Acting on what has come to the inbox: commands, and changes to the open directories.

use syracuse_kernel::{Module, Result};
use syracuse_riscos::error;

use super::Browser;
use crate::apps::filer::files;
use crate::apps::filer::files::media::{self, HostFolder};
use crate::apps::filer::inbox::{Inbox, Request};
use crate::apps::filer::protocol::{self, CLOSE_DIR};
use crate::apps::runtime::System;
use crate::apps::runtime::kit::message::EVERYONE;

/// Between two readings there are this many centiseconds, and this many times as long as the first took, so that a job
/// which keeps changing a large directory is not held up.
const LEAST_REST: u32 = 20;
const REST_FACTOR: u32 = 8;
/// Anything longer was a wait for the user.
const LONGEST_READING: u32 = 200;
/// In centiseconds, for the directories that need watching.
const BETWEEN_LOOKS: u32 = 50;

impl Browser {
    pub(super) async fn read_inbox(&mut self, system: &System) -> Result {
        self.bell.silence(system).await?;
        self.has_changes = system.now(|os| Ok(Inbox::of(os).has_changes())).await?;
        for request in system.now(|os| Ok(Inbox::of_mut(os).take_requests())).await? {
            if let Err(error) = self.obey(system, request).await {
                system.report(&error).await;
            }
        }
        Ok(())
    }

    /// The commands that open and close are broadcast, as on RISC OS, and obeyed when they come round.
    async fn obey(&mut self, system: &System, request: Request) -> Result {
        match request {
            Request::Open(wish) if wish.message().fits() => wish.message().send(system, EVERYONE).await.map(drop),
            Request::Open(wish) => self.open_directory(system, &wish).await,
            Request::Close(name) => {
                let name = self.full_name(system, &name).await;
                match protocol::about_directory(CLOSE_DIR, &name) {
                    message if message.fits() => message.send(system, EVERYONE).await.map(drop),
                    _ => self.close_tree(system, &name).await,
                }
            }
            Request::Run { path, arguments } => self.open_by_name(system, &path, &arguments).await,
        }
    }

    pub(super) async fn read_changed(&mut self, system: &System) -> Result {
        self.has_changes = false;
        let start = system.time().await?;
        self.next_look = start.wrapping_add(BETWEEN_LOOKS);
        let changed = self.take_changed(system).await?;
        if changed.is_empty() {
            return Ok(());
        }
        for path in changed {
            if let Err(error) = self.read_again(system, &path).await {
                system.report(&error).await;
            }
        }
        let end = system.time().await?;
        let rest = LEAST_REST + REST_FACTOR * end.wrapping_sub(start).min(LONGEST_READING);
        self.next_reading = end.wrapping_add(rest);
        self.next_look = end.wrapping_add(rest.max(BETWEEN_LOOKS));
        Ok(())
    }

    /// Those whose floppies are out wait, since the user has not asked for them.
    async fn take_changed(&mut self, system: &System) -> Result<Vec<String>> {
        let paths = self.open_paths();
        let announced = system.now(|os| Ok(Inbox::of_mut(os).take_changed(paths))).await?;
        let mut changed = Vec::new();
        for directory in &mut self.directories {
            let mut has_changed = directory.is_stale || announced.contains(&directory.path);
            if !has_changed && let Some(folder) = &directory.host_folder {
                has_changed = folder.has_changed(system).await?;
            }
            directory.is_stale = has_changed && media::is_away(system, &directory.path).await?;
            if has_changed && !directory.is_stale {
                changed.push(directory.path.clone());
            }
        }
        Ok(changed)
    }

    async fn read_again(&mut self, system: &System, path: &str) -> Result {
        let host_folder = HostFolder::find(system, path).await?;
        let entries = match files::list(system, path).await {
            Ok(entries) => entries,
            Err(failure) => {
                self.close_where(system, |directory| directory.path == path).await?;
                let has_gone =
                    [error::NOT_FOUND, error::DISC_NOT_FOUND].iter().any(|&it| files::is_error(&failure, it));
                return if has_gone { Ok(()) } else { Err(failure) };
            }
        };
        if let Some(directory) = self.directories.iter_mut().find(|directory| directory.path == path) {
            directory.host_folder = host_folder;
            directory.update(system, entries).await?;
        }
        self.boot_applications(system, path).await
    }
}
