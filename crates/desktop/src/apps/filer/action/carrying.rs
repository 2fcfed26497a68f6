//! The steps of a job that copies or moves. A source is deleted only once its copy is whole.

use syracuse_kernel::{Error, Result};
use syracuse_riscos::error;

use super::copy::{FileCopy, Progress, Room};
use super::job::{Job, Outcome, Question, Stage};
use crate::apps::filer::files::{self, Entry, path};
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
            if self.is_move() {
                files::delete(system, &source, &entry).await?;
            }
            self.pass(&entry);
            return Ok(Outcome::Working);
        }
        let destination = self.destination_of(&entry)?;
        if path::is_within(&destination, &source) {
            return Err(Error::new(error::COPY_INTO_ITSELF, format!("'{}' cannot be put in or on itself", entry.name)));
        }
        match files::find(system, &destination).await? {
            // Renaming fails between discs, and then the object is copied.
            None if self.is_move() && files::rename(system, &source, &destination, &entry).await.is_ok() => {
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
            Some(_) if self.order.has(option::ASK_BEFORE_REPLACING) && self.stage < Stage::MayReplace => {
                return Ok(Outcome::Asking(Question::Replace));
            }
            Some(_) => {}
        }
        if entry.is_directory() {
            self.enter(system, source, destination).await?;
        } else {
            self.copy = Some(FileCopy::new(source, destination, entry));
        }
        Ok(Outcome::Working)
    }

    pub(super) async fn copy_piece(&mut self, system: &System) -> Result {
        let room = match self.room {
            Some(room) => room,
            None => *self.room.insert(Room::claim(system).await?),
        };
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
