//! A job's walk through a selection, one object or one piece of a file at each step.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use syracuse_kernel::Result;
use syracuse_riscos::reason::os_file;
use syracuse_riscos::swi;

use super::copy::{FileCopy, Room};
use crate::apps::filer::files::{self, Entry, media, path};
use crate::apps::filer::protocol::{Operation, Order, option};
use crate::apps::runtime::System;

/// Why a job has stopped for the user.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Question {
    Confirm,
    Replace,
    ReplaceShortened,
    Found,
}

pub enum Outcome {
    Working,
    Asking(Question),
    Done,
}

/// How far the present object has come.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Stage {
    #[default]
    Fresh,
    Confirmed,
    MayReplace,
    Copied,
}

/// A directory that the walk is in.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Level {
    pub source: String,
    /// For a copy or a move.
    pub destination: String,
    /// The names, folded, that the destination had before anything was put in it.
    pub earlier_names: Option<Arc<BTreeSet<String>>>,
    pub names: Arc<Vec<String>>,
    next: usize,
    /// Something has been left in it, so it must stay too.
    is_kept: bool,
}

impl Level {
    fn new(source: String, destination: String, names: Vec<String>) -> Self {
        Self { source, destination, earlier_names: None, names: Arc::new(names), next: 0, is_kept: false }
    }
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Totals {
    pub files: u32,
    pub directories: u32,
    pub bytes: u64,
    /// Files that were not deleted for being locked.
    pub locked: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Job {
    pub order: Order,
    pub(super) totals: Totals,
    /// The outermost holds the selection.
    pub(super) levels: Vec<Level>,
    pub(super) stage: Stage,
    pub(super) copy: Option<FileCopy>,
    /// The source as it was when its copy was begun.
    pub(super) original: Entry,
    pub(super) room: Option<Room>,
}

impl Job {
    pub async fn new(system: &System, order: Order, directory: &str, mut names: Vec<String>) -> Result<Self> {
        let mut seen = BTreeSet::new();
        names.retain(|name| seen.insert(path::folded(name)));
        let source = files::canonical(system, directory).await?;
        let destination = match &order.operation {
            // That is not the source's disc, so there is no need to ask for it yet.
            Operation::Copy(to) | Operation::Move(to) if media::is_away(system, to).await? => to.clone(),
            Operation::Copy(to) | Operation::Move(to) => files::canonical(system, to).await?,
            Operation::CopyAs(name) => files::canonical(system, &path::relative_to(&source, name)?).await?,
            _ => String::new(),
        };
        let levels = vec![Level::new(source, destination, names)];
        Ok(Self {
            order,
            totals: Totals::default(),
            levels,
            stage: Stage::Fresh,
            copy: None,
            original: Entry::default(),
            room: None,
        })
    }

    /// The object in hand, or else the directory that is about to be left.
    pub fn subject(&self) -> String {
        let Some(level) = self.levels.last() else { return String::new() };
        level.names.get(level.next).map_or_else(|| level.source.clone(), |name| format!("{}.{name}", level.source))
    }

    pub fn totals(&self) -> Totals {
        let part = self.copy.as_ref().map_or(0, FileCopy::copied);
        Totals { bytes: self.totals.bytes.saturating_add(part.into()), ..self.totals }
    }

    /// After an error it may be called again, or the object may be skipped.
    pub async fn step(&mut self, system: &System) -> Result<Outcome> {
        let Some(level) = self.levels.last() else { return Ok(Outcome::Done) };
        if level.next >= level.names.len() {
            return self.leave(system).await.map(|()| Outcome::Working);
        } else if self.copy.is_some() {
            return self.copy_piece(system).await.map(|()| Outcome::Working);
        }
        let source = path::child(&level.source, &level.names[level.next])?;
        let entry = files::find(system, &source).await?.ok_or_else(|| files::not_found(&source))?;
        if let Some(question) = self.first_question(&entry).filter(|_| self.stage == Stage::Fresh) {
            return Ok(Outcome::Asking(question));
        }
        match self.order.operation {
            Operation::Copy(_) | Operation::Move(_) | Operation::CopyAs(_) => self.carry(system, source, entry).await,
            _ => self.work_in_place(system, source, &entry).await.map(|()| Outcome::Working),
        }
    }

    fn first_question(&self, entry: &Entry) -> Option<Question> {
        match &self.order.operation {
            Operation::Count => None,
            Operation::Find(pattern) => path::matches(pattern, &entry.name).then_some(Question::Found),
            _ => self.order.has(option::CONFIRM).then_some(Question::Confirm),
        }
    }

    /// The user has said yes, for this object or for all.
    pub fn agree(&mut self, question: Question, is_for_all: bool) {
        let (stage, asking) = match question {
            Question::Confirm => (Stage::Confirmed, option::CONFIRM),
            Question::Replace => (Stage::MayReplace, option::ASK_BEFORE_REPLACING),
            Question::ReplaceShortened => (Stage::MayReplace, option::ASK_ABOUT_SHORT_NAMES),
            Question::Found => (Stage::Confirmed, 0),
        };
        self.stage = stage;
        if is_for_all {
            self.order.options &= !asking;
        }
    }

    /// Leaves the present object as it is.
    pub async fn skip(&mut self, system: &System) {
        if let Some(copy) = self.copy.take() {
            copy.discard(system).await;
        }
        self.levels.pop_if(|level| level.next >= level.names.len());
        self.keep();
    }

    pub(super) fn keep(&mut self) {
        if let Some(level) = self.levels.last_mut() {
            level.is_kept = true;
        }
        self.go_to_next();
    }

    fn go_to_next(&mut self) {
        self.stage = Stage::Fresh;
        if let Some(level) = self.levels.last_mut() {
            level.next = level.next.saturating_add(1);
        }
    }

    /// Counts an object as done.
    pub(super) fn pass(&mut self, entry: &Entry) {
        let totals = &mut self.totals;
        if entry.is_directory() {
            totals.directories = totals.directories.saturating_add(1);
        } else {
            totals.files = totals.files.saturating_add(1);
            totals.bytes = totals.bytes.saturating_add(entry.length.into());
        }
        self.go_to_next();
    }

    pub(super) async fn enter(&mut self, system: &System, source: String, destination: String) -> Result {
        let names = files::list(system, &source).await?.into_iter().map(|entry| entry.name).collect();
        self.levels.push(Level::new(source, destination, names));
        self.stage = Stage::Fresh;
        Ok(())
    }

    /// Finishes with a directory whose contents have all been dealt with.
    async fn leave(&mut self, system: &System) -> Result {
        let [.., _, level] = self.levels.as_slice() else {
            self.levels.clear();
            return Ok(());
        };
        let is_kept = level.is_kept;
        let entry = files::find(system, &level.source).await?.ok_or_else(|| files::not_found(&level.source))?;
        match self.order.operation {
            Operation::Delete | Operation::Move(_) if is_kept => {
                self.levels.pop();
                self.keep();
                return Ok(());
            }
            Operation::Delete | Operation::Move(_) => files::delete(system, &level.source, &entry).await?,
            _ => {}
        }
        self.levels.pop();
        self.pass(&entry);
        Ok(())
    }

    async fn work_in_place(&mut self, system: &System, source: String, entry: &Entry) -> Result {
        let is_protected = entry.is_locked() && !self.order.has(option::FORCE);
        match self.order.operation {
            Operation::SetAccess { keep, set } => {
                let (keep, set) = (u32::from(keep) | !0xFFFF, u32::from(set));
                files::set_attributes(system, &source, entry.attributes & keep | set & !keep).await?;
                if entry.is_directory() && self.order.has(option::RECURSE) {
                    return self.enter(system, source, String::new()).await;
                }
            }
            _ if entry.is_directory() => return self.enter(system, source, String::new()).await,
            Operation::Delete if is_protected => {
                self.totals.locked = self.totals.locked.saturating_add(1);
                self.keep();
                return Ok(());
            }
            Operation::Delete => files::delete(system, &source, entry).await?,
            Operation::SetType(number) => drop(system.swi(swi::OS_File, (os_file::SET_TYPE, &source, number)).await?),
            // A date would take the place of an untyped file's addresses.
            Operation::Stamp if entry.date().is_some() => {
                drop(system.swi(swi::OS_File, (os_file::STAMP, &source)).await?)
            }
            _ => {}
        }
        self.pass(entry);
        Ok(())
    }
}
