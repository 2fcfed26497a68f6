//! A file that the guest replaces piece by piece keeps its old contents in the overlay until the new ones are whole.
//!
//! The machine sees only the new file. What is saved meanwhile is what it would see after a reset: the old file, and
//! the new one beside it as `name~unfinished`.

use std::sync::Arc;

use syracuse_media::file_type::INCOMPLETE;
use syracuse_media::volume::{Entry, LOCKED, Volume, fold_path};

use super::edited::{Edited, Key};
use crate::discs::folder::unfinished_name;
use crate::discs::overlay::Change;

#[derive(Clone)]
pub(super) struct ArchiveDraft {
    old: Arc<Change>,
    /// A write has been refused, so the new file will never be whole.
    has_failed: bool,
}

/// What becomes of a draft, other than by a request.
#[derive(Clone, Copy)]
pub(super) enum Turn {
    Start,
    Fail,
    Close,
    /// The machine is still writing a file that it was seen to close, having gone back to just before that.
    Reopen,
    AbandonAll,
}

/// The name of a file that is being replaced, and where what has been written of the new one is kept.
pub(super) struct Unfinished {
    pub name: String,
    pub beside: Vec<String>,
}

impl Edited {
    /// Gives a state's machine the old files that it was replacing.
    pub(super) fn with_old_files(mut self, old_files: &[Change]) -> Self {
        let draft =
            |old: &Change| (fold_path(&old.path), ArchiveDraft { old: Arc::new(old.clone()), has_failed: false });
        self.drafts = old_files.iter().map(draft).collect();
        self
    }

    pub(super) fn old_files(&self) -> Vec<Change> {
        self.drafts.values().map(|draft| Change::clone(&draft.old)).collect()
    }

    /// Whether a turn would change anything.
    pub(super) fn is_affected_by(&self, turn: Turn, file: &Key) -> bool {
        match turn {
            Turn::Start => true,
            Turn::Fail | Turn::Close => self.drafts.contains_key(file),
            Turn::Reopen => self.last_closed.as_ref().is_some_and(|(closed, _)| closed == file),
            Turn::AbandonAll => !self.drafts.is_empty(),
        }
    }

    /// Returns all that is now to be saved differently.
    pub(super) fn turn(&mut self, turn: Turn, file: &Key) -> Vec<Key> {
        match turn {
            Turn::Start => {
                let draft = self.draft_of(file);
                self.start_draft(file, draft);
            }
            Turn::Fail => self.drafts.get_mut(file).into_iter().for_each(|draft| draft.has_failed = true),
            // A copy is finished only when RISC OS gives it its real load and execution addresses.
            Turn::Close if self.is_incomplete_copy(file) => {}
            Turn::Close => return self.finish_draft(file),
            Turn::Reopen => self.drafts.extend(self.last_closed.take()),
            Turn::AbandonAll => drop(self.abandon_drafts()),
        }
        Vec::new()
    }

    /// None if there is nothing to keep safe, or the file cannot be written.
    pub(super) fn draft_of(&mut self, file: &Key) -> Option<ArchiveDraft> {
        if let Some(draft) = self.drafts.get(file) {
            return Some(ArchiveDraft { has_failed: false, ..draft.clone() });
        }
        let old = self.change_at(file).ok().filter(|old| !old.data.is_empty())?;
        let is_locked = old.entry.as_ref()?.attributes & LOCKED != 0;
        (!is_locked).then(|| ArchiveDraft { old: Arc::new(old), has_failed: false })
    }

    pub(super) fn start_draft(&mut self, file: &Key, draft: Option<ArchiveDraft>) {
        self.last_closed = None;
        self.drafts.extend(draft.map(|draft| (file.clone(), draft)));
    }

    /// Whether a file is a draft that RISC OS is copying into.
    pub(super) fn is_incomplete_copy(&mut self, file: &Key) -> bool {
        self.drafts.contains_key(file) && self.tree.entry(file).is_ok_and(|it| (it.load, it.exec) == INCOMPLETE)
    }

    pub(super) fn finish_draft(&mut self, file: &Key) -> Vec<Key> {
        let mut touched = vec![file.clone()];
        match self.drafts.remove(file) {
            Some(draft) if draft.has_failed => {
                touched.extend(self.abandon(file, &draft).map(|it| fold_path(&it.beside)))
            }
            Some(draft) => self.last_closed = Some((file.clone(), draft)),
            None => touched.clear(),
        }
        touched
    }

    /// For when the guest has deleted a draft. If it is only clearing up after a copy, the old file has its name back.
    pub(super) fn discard_draft(&mut self, file: &Key, is_failed_copy: bool) {
        if let Some(draft) = self.drafts.remove(file).filter(|_| is_failed_copy) {
            self.apply(&draft.old);
        }
    }

    /// Puts the old file back, with the new one beside it if that is any different.
    fn abandon(&mut self, file: &Key, draft: &ArchiveDraft) -> Option<Unfinished> {
        let new = self.change_at(file).ok()?;
        self.apply(&draft.old);
        let entry = new.entry.filter(|_| new.data != draft.old.data)?;
        let (_, parent) = file.split_last()?;
        let mut paths = (1..).map(|number| [parent, &[unfinished_name(&entry.name, number)]].concat());
        let beside = paths.find(|path| self.tree.entry(path).is_err())?;
        let name = entry.name.clone();
        let entry = Entry { name: beside.last()?.clone(), ..entry };
        self.apply(&Change { path: fold_path(&beside), entry: Some(entry), data: new.data, is_from_version_1: false });
        Some(Unfinished { name, beside })
    }

    fn abandon_drafts(&mut self) -> Vec<Unfinished> {
        std::mem::take(&mut self.drafts).iter().filter_map(|(file, draft)| self.abandon(file, draft)).collect()
    }

    /// Follows a renaming. A draft that is itself renamed is taken to be finished.
    pub(super) fn move_drafts(&mut self, from: &Key, to: &Key) {
        self.drafts.remove(from);
        let follow = |(file, draft): (Key, ArchiveDraft)| match file.strip_prefix(&from[..]) {
            Some(rest) => {
                let path = [to, rest].concat();
                (path.clone(), ArchiveDraft { old: Arc::new(Change { path, ..Change::clone(&draft.old) }), ..draft })
            }
            None => (file, draft),
        };
        self.drafts = std::mem::take(&mut self.drafts).into_iter().map(follow).collect();
    }

    /// The files as they are to be saved.
    pub(super) fn as_saved(&self) -> (Self, Vec<Unfinished>) {
        let mut saved = self.clone();
        let unfinished = saved.abandon_drafts();
        (saved, unfinished)
    }
}
