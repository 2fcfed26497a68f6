//! Booting applications as they are seen, and opening what has been double-clicked.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Module, Os, Result};
use syracuse_riscos::swi;

use super::Browser;
use crate::apps::filer::directory::has_sprite;
use crate::apps::filer::files::{self, Entry, path};
use crate::apps::filer::inbox::Inbox;
use crate::apps::filer::protocol::OpenAt;
use crate::apps::runtime::System;
use crate::apps::runtime::kit::{Click, Message, Point, Transfer, file_type, is_control_down, message};

/// A task may claim an object without a reply, so only the latest offers are kept.
const MOST_OPENINGS: usize = 256;

/// An object that has been offered with Message_DataOpen.
#[derive(Clone, Serialize, Deserialize)]
pub struct Opening {
    reference: u32,
    otherwise: Fallback,
}

/// What to do with an object that no task wants.
#[derive(Clone, Serialize, Deserialize)]
enum Fallback {
    Show(OpenAt),
    Start(String),
}

/// How the user has asked for an object.
#[derive(Clone, Copy, Default)]
pub struct Manner {
    pub click: Click,
    /// To look inside an application, or at a file as text.
    pub is_shifted: bool,
    /// For a directory's window.
    pub top_left: Point,
}

impl Browser {
    /// `*Filer_Run`.
    pub(super) async fn open_by_name(&mut self, system: &System, path: &str, arguments: &str) -> Result {
        if !arguments.is_empty() {
            return self.fall_back(system, Fallback::Start(format!("Run {path} {arguments}"))).await;
        }
        let entry = files::find(system, path).await?.ok_or_else(|| files::not_found(path))?;
        let click = Click { window: 0, icon: 0, ..Click::now(system).await? };
        self.open_object(system, path, &entry, Manner { click, ..Manner::default() }).await
    }

    pub(super) async fn open_object(&mut self, system: &System, path: &str, entry: &Entry, manner: Manner) -> Result {
        let show = Fallback::Show(OpenAt { top_left: manner.top_left, ..OpenAt::anywhere(path) });
        let (offered_as, otherwise) = match entry.file_type() {
            _ if manner.is_shifted && entry.is_directory() => return self.fall_back(system, show).await,
            _ if manner.is_shifted => (file_type::TEXT, Fallback::Start(format!("@RunType_FFF {path}"))),
            file_type::APPLICATION => (file_type::APPLICATION, Fallback::Start(format!("Run {path}.!Run"))),
            own if entry.is_directory() || entry.is_image() => (own, show),
            own => (own, Fallback::Start(format!("Run {path}"))),
        };
        let offer = Message::new(message::DATA_OPEN, Transfer::to(manner.click, 0, offered_as, path).block());
        if !offer.fits() {
            return self.fall_back(system, otherwise).await;
        }
        let reference = offer.send_recorded(system, message::EVERYONE).await?;
        self.openings.drain(..self.openings.len().saturating_sub(MOST_OPENINGS));
        self.openings.push(Opening { reference, otherwise });
        Ok(())
    }

    pub(super) fn forget_opening(&mut self, reference: u32) -> Option<Opening> {
        let index = self.openings.iter().position(|opening| opening.reference == reference)?;
        Some(self.openings.remove(index))
    }

    pub(super) async fn open_unclaimed(&mut self, system: &System, reference: u32) -> Result {
        match self.forget_opening(reference) {
            Some(opening) => self.fall_back(system, opening.otherwise).await,
            None => Ok(()),
        }
    }

    async fn fall_back(&mut self, system: &System, fallback: Fallback) -> Result {
        match fallback {
            Fallback::Show(wish) => self.open_directory(system, &wish).await,
            Fallback::Start(command) => system.swi(swi::Wimp_StartTask, (&command,)).await.map(drop),
        }
    }

    /// Boots those in an open directory, unless Ctrl is held. While a job runs they wait, since it may be copying them.
    pub(super) async fn boot_applications(&mut self, system: &System, name: &str) -> Result {
        let Some(directory) = self.directories.iter_mut().find(|open| path::is_same(&open.path, name)) else {
            return Ok(());
        };
        let applications: Vec<&Entry> = directory.entries().iter().filter(|entry| entry.is_application()).collect();
        let must_wait = !self.jobs.is_empty() && !applications.is_empty();
        if !must_wait && !is_control_down(system).await? {
            let mut has_booted = false;
            for application in applications {
                has_booted |= boot(system, &directory.path, &application.name).await?;
            }
            if has_booted {
                directory.window.invalidate_all(system).await?;
            }
        }
        directory.is_unbooted = must_wait;
        Ok(())
    }

    pub(super) async fn job_ended(&mut self, system: &System, task: u32) -> Result {
        if !self.jobs.remove(&task) {
            return Ok(());
        }
        let waiting = self.directories.iter().filter(|directory| directory.is_unbooted);
        for path in waiting.map(|directory| directory.path.clone()).collect::<Vec<_>>() {
            self.boot_applications(system, &path).await?;
        }
        Ok(())
    }
}

/// Says whether there was anything to do. As on RISC OS, a second copy of a known application is left alone.
async fn boot(system: &System, directory: &str, name: &str) -> Result<bool> {
    let Ok(application) = path::child(directory, name) else { return Ok(false) };
    let asked = application.clone();
    if system.now(move |os| Ok(Inbox::of(os).is_booted(&asked))).await? || has_sprite(system, name).await {
        return Ok(false);
    }
    for (leaf, verb) in [("!Boot", "Run"), ("!Sprites", "IconSprites")] {
        let file = path::join(&application, leaf)?;
        if files::find(system, &file).await?.is_some() {
            let note = move |os: &mut Os| {
                Inbox::of_mut(os).note_booted(&application);
                Ok(())
            };
            system.now(note).await?;
            system.swi(swi::Wimp_StartTask, (&format!("{verb} {file}"),)).await?;
            return Ok(true);
        }
    }
    Ok(false)
}
