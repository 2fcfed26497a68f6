//! The steps of a job that copies or moves. A source is deleted only once its copy is whole.

use std::sync::Arc;

use syracuse_kernel::{Error, Result};
use syracuse_riscos::error;

use super::copy::{FileCopy, Progress, Room, changed};
use super::job::{Job, Outcome, Question, Stage};
use crate::apps::filer::files::{self, Entry, media, path};
use crate::apps::filer::protocol::{Operation, option};
use crate::apps::runtime::System;

impl Job {
    fn is_move(&self) -> bool {
        matches!(self.order.operation, Operation::Move(_))
    }

    fn destination_of(&self, entry: &Entry) -> Result<String> {
        match (self.levels.as_slice(), &self.order.operation) {
            ([only], Operation::CopyAs(_)) => Ok(only.destination.clone()),
            (levels, _) => path::join(levels.last().map_or("", |level| &level.destination), &entry.name),
        }
    }

    pub(super) async fn carry(&mut self, system: &System, source: String, entry: Entry) -> Result<Outcome> {
        if self.stage == Stage::Copied {
            return self.finish_with(system, &source, &entry).await.map(|()| Outcome::Working);
        }
        let destination = self.destination_of(&entry)?;
        if self.would_overlap(&source, &destination, &entry) {
            return Err(Error::new(error::COPY_INTO_ITSELF, format!("'{}' cannot be put in or on itself", entry.name)));
        }
        let mut copy = FileCopy::new(source.clone(), destination.clone(), entry.clone());
        if self.swaps_discs() && !entry.is_directory() {
            // The source is in the drive now.
            copy.read_piece(system, self.room(system).await?).await?;
        }
        self.note_earlier_names(system).await?;
        let old = files::find(system, &destination).await?;
        if old.is_some() && self.stage < Stage::MayReplace && self.has_rival(&entry.name) {
            let message = format!("'{}' would get the same name there as another. Rename one of them", entry.name);
            return Err(Error::new(error::ALREADY_EXISTS, message));
        }
        copy.may_replace = old.is_some();
        let may_rename = self.is_move() && path::is_same(path::disc(&source), path::disc(&destination));
        match old {
            // Renaming fails into or out of an image, and then the object is copied.
            None if may_rename && files::rename(system, &source, &destination, &entry).await.is_ok() => {
                self.pass(&entry);
                return Ok(Outcome::Working);
            }
            None if entry.is_directory() => files::create_directory(system, &destination).await?,
            None => {}
            Some(old) if old.is_directory() != entry.is_directory() => {
                let kind = if old.is_directory() { "directory" } else { "file" };
                return Err(Error::new(
                    error::TYPES_DO_NOT_MATCH,
                    format!("A {kind} called '{}' is in the way", old.name),
                ));
            }
            Some(old) if old.is_directory() => {}
            Some(old) if self.order.has(option::NEWER) && old.date().is_some() && entry.date() <= old.date() => {
                self.keep();
                return Ok(Outcome::Working);
            }
            Some(old) if old.is_locked() && !self.order.has(option::FORCE) => {
                return Err(Error::new(error::LOCKED, format!("A locked file called '{}' is in the way", old.name)));
            }
            Some(_) if self.stage >= Stage::MayReplace => {}
            Some(_) if self.order.has(option::ASK_ABOUT_SHORT_NAMES) && !self.was_there(&entry.name) => {
                return Ok(Outcome::Asking(Question::ReplaceShortened));
            }
            Some(_) if self.order.has(option::ASK_BEFORE_REPLACING) => {
                return Ok(Outcome::Asking(Question::Replace));
            }
            Some(_) => {}
        }
        if entry.is_directory() {
            self.enter(system, source, destination).await?;
        } else {
            self.copy = Some(copy);
            self.original = entry;
        }
        Ok(Outcome::Working)
    }

    async fn finish_with(&mut self, system: &System, source: &str, entry: &Entry) -> Result {
        if !entry.is_like(&self.original) {
            // Trying again copies it afresh.
            self.stage = Stage::MayReplace;
            return Err(changed(&entry.name));
        }
        if self.is_move() {
            files::delete(system, source, entry).await?;
        }
        self.pass(entry);
        Ok(())
    }

    /// Whether the job would write among the objects that it is carrying, or replace the image that holds them.
    fn would_overlap(&self, source: &str, destination: &str, entry: &Entry) -> bool {
        let selected = self.levels.get(1).map_or(source, |level| &level.source);
        path::is_within(destination, selected) || !entry.is_directory() && path::is_within(source, destination)
    }

    async fn note_earlier_names(&mut self, system: &System) -> Result {
        let has_typed_name = matches!(self.order.operation, Operation::CopyAs(_)) && self.levels.len() == 1;
        if let Some(level) = self.levels.last_mut().filter(|level| level.earlier_names.is_none() && !has_typed_name) {
            let entries = files::list(system, &level.destination).await?;
            level.earlier_names = Some(Arc::new(entries.iter().map(|entry| path::folded(&entry.name)).collect()));
        }
        Ok(())
    }

    /// Whether the destination had something of just this name. A typed name is taken at its word.
    fn was_there(&self, name: &str) -> bool {
        let earlier = self.levels.last().and_then(|level| level.earlier_names.as_ref());
        earlier.is_none_or(|names| names.contains(&path::folded(name)))
    }

    /// Whether what is in an object's way may be another of this job's, since the destination cuts long names short.
    fn has_rival(&self, name: &str) -> bool {
        let Some(level) = self.levels.last() else { return false };
        let Some(earlier) = &level.earlier_names else { return false };
        if self.was_there(name) {
            return false;
        }
        let name = path::folded(name);
        let mut shortenings = name.char_indices().rev().map(|(end, _)| &name[..end]);
        let Some(short) = shortenings.find(|short| earlier.contains(*short)) else { return true };
        level.names.iter().map(|other| path::folded(other)).any(|other| other != name && other.starts_with(short))
    }

    fn swaps_discs(&self) -> bool {
        self.levels.first().is_some_and(|level| media::may_share_drive(&level.source, &level.destination))
    }

    async fn room(&mut self, system: &System) -> Result<Room> {
        match self.room {
            Some(room) => Ok(room),
            None => Ok(*self.room.insert(Room::claim(system, self.swaps_discs()).await?)),
        }
    }

    pub(super) async fn copy_piece(&mut self, system: &System) -> Result {
        let room = self.room(system).await?;
        let Some(copy) = &mut self.copy else { return Ok(()) };
        match copy.advance(system, room).await? {
            Progress::Partial => return Ok(()),
            Progress::Whole => self.stage = Stage::Copied,
            Progress::OntoItself => self.keep(),
        }
        self.copy = None;
        Ok(())
    }
}
