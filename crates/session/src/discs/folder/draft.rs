//! A file that the guest replaces piece by piece is written beside the old one, which stays whole until the new one is.
//!
//! The draft has an ordinary name, `name~unfinished`, that the guest is not shown while it writes. So however a run ends,
//! both files are there to be seen, and a state that was saved half-way can carry on with the draft.

use std::ffi::OsString;
use std::path::Path;

use syracuse_machine::FileEvent;
use syracuse_media::file_type::INCOMPLETE;
use syracuse_media::names;
use syracuse_media::volume::{Entry, fold_path};

use super::host_side::naming::marked;
use super::{Found, HostFolder, Result};
use crate::report::{Message, shown, volume_error};

const TAG: &str = "unfinished";

#[derive(Clone)]
pub(super) struct Draft {
    pub host_name: OsString,
    /// What the file will be.
    pub entry: Entry,
    /// Nothing has been done to it yet.
    pub is_new: bool,
    /// The host has refused a write, so it will never be whole.
    pub has_failed: bool,
}

impl Draft {
    pub(super) fn is_incomplete_copy(&self) -> bool {
        (self.entry.load, self.entry.exec) == INCOMPLETE
    }
}

/// The names that a file's drafts may have are numbered from 1.
pub(crate) fn unfinished_name(name: &str, number: u32) -> String {
    if number == 1 { marked(name, TAG) } else { marked(name, &format!("{TAG}{number}")) }
}

fn draft_name(found: &Found, number: u32) -> OsString {
    let name = unfinished_name(&found.item.name, number);
    names::host_name(&Entry { name, ..found.item.object.entry.clone() }).into()
}

impl HostFolder {
    /// Nothing is answered. A file that cannot be given a draft is written in place, and any fault shows then.
    pub(crate) fn notify(&mut self, event: FileEvent<'_>) {
        if let FileEvent::Replacing { path } | FileEvent::WritingOver { path } = event {
            self.started.insert(fold_path(path));
        } else if let FileEvent::Closed { path } = event {
            self.started.remove(&fold_path(path));
        }
        let result = match event {
            FileEvent::Replacing { path } => self.start_draft(path),
            FileEvent::WritingOver { path } => self.start_draft_as_copy(path),
            // If it has no draft, it was new or empty, and a draft beside it is some earlier file's.
            FileEvent::StillReplacing { path } if self.started.contains(&fold_path(path)) => Ok(()),
            FileEvent::StillReplacing { path } => self.take_up_draft(path),
            FileEvent::Closed { path } => self.find_to_change(path).and_then(|found| self.close(found)),
            FileEvent::Reset => {
                self.abandon_drafts();
                Ok(())
            }
        };
        if let Err(error) = result {
            log::debug!("{event:?}: {error}");
        }
    }

    fn start_draft(&mut self, path: &[String]) -> Result<()> {
        let mut found = self.find_to_change(path)?.file()?.unlocked()?;
        self.discard_draft(&mut found)?;
        if found.item.object.entry.length == 0 {
            // There is nothing to keep safe.
            return Ok(());
        }
        let host_name = draft_name(&found, 1);
        let draft_path = found.directory.join(&host_name);
        if self.root.is_taken(&draft_path) {
            // An earlier run's may be all that there is of somebody's work.
            let mut numbered = (2..).map(|number| found.directory.join(draft_name(&found, number)));
            let aside = numbered.find(|path| !self.root.is_taken(path)).unwrap_or_default();
            self.root.rename(&draft_path, &aside).map_err(volume_error)?;
            self.forget_names(&found.directory);
            found = self.find(path)?;
        }
        self.root.create_like(&draft_path, &found.path()).map_err(volume_error)?;
        let entry = Entry { length: 0, ..found.item.entry() };
        found.item.draft = Some(Draft { host_name, entry, is_new: true, has_failed: false });
        self.record(&found);
        Ok(())
    }

    fn start_draft_as_copy(&mut self, path: &[String]) -> Result<()> {
        self.start_draft(path)?;
        let mut found = self.find(path)?;
        let (old_path, draft_path) = (found.path(), found.data_path());
        let Some(draft) = &mut found.item.draft else { return Ok(()) };
        if let Err(error) = self.root.dir.copy(old_path, &self.root.dir, draft_path) {
            self.discard_draft(&mut found)?;
            return Err(volume_error(error));
        }
        draft.entry = found.item.object.entry.clone();
        draft.is_new = false;
        self.record(&found);
        Ok(())
    }

    /// Goes on with a draft that an earlier run started.
    fn take_up_draft(&mut self, path: &[String]) -> Result<()> {
        let mut found = self.find_to_change(path)?.file()?.unlocked()?;
        let host_name = draft_name(&found, 1);
        if found.item.draft.is_none()
            && let Ok(left) = self.root.describe(&found.directory, &host_name, None)
            && !left.is_directory
        {
            let entry = Entry { length: left.length, ..found.item.entry() };
            found.item.draft = Some(Draft { host_name, entry, is_new: false, has_failed: false });
            self.record(&found);
            self.forget_names(&found.directory);
        }
        Ok(())
    }

    fn close(&mut self, found: Found) -> Result<()> {
        match &found.item.draft {
            None => self.update_inf(&found),
            // A copy is finished only when RISC OS gives it its real load and execution addresses.
            Some(draft) if draft.is_incomplete_copy() => Ok(()),
            Some(_) => self.finish_draft(found),
        }
    }

    /// Puts the draft in the old file's place or, failing that, leaves it to be seen.
    pub(super) fn finish_draft(&mut self, mut found: Found) -> Result<()> {
        let Some(draft) = found.item.draft.take() else { return Ok(()) };
        let draft_path = found.directory.join(&draft.host_name);
        let replace = || {
            self.root.open_to_write(&draft_path)?.sync_data()?;
            self.root.rename(&draft_path, &self.root.behind_link(&found.path())?)
        };
        let result = if draft.has_failed { Err(std::io::ErrorKind::StorageFull.into()) } else { replace() };
        self.record(&found);
        if result.is_err() {
            self.warn_of_draft(&found.path(), &draft_path);
            self.forget_names(&found.directory);
        }
        result.map_err(volume_error)?;
        self.note_new_contents(&mut found, draft.entry.length)?;
        self.amend(found, &draft.entry)
    }

    /// For when the guest has given up the draft, and replaces or deletes the file.
    pub(super) fn discard_draft(&mut self, found: &mut Found) -> Result<()> {
        if let Some(draft) = found.item.draft.take() {
            self.root.dir.remove_file(found.directory.join(draft.host_name)).map_err(volume_error)?;
            self.record(found);
        }
        Ok(())
    }

    /// For when the drafts will never be finished.
    pub(super) fn abandon_drafts(&mut self) {
        self.leave_drafts();
        for (path, draft_path) in std::mem::take(&mut self.left_drafts) {
            if self.root.is_taken(&draft_path) {
                self.warn_of_draft(&path, &draft_path);
            }
        }
    }

    /// Leaves every draft as a file like any other, for when the machine has gone to another moment. If it is in the
    /// middle of the same save there, it takes the draft up again.
    pub(crate) fn leave_drafts(&mut self) {
        self.started.clear();
        let mut drafted = Vec::new();
        for (directory, known) in &self.directories {
            let items = known.index.items().iter().filter(|item| item.draft.is_some());
            drafted.extend(items.map(|item| Found { directory: directory.clone(), item: item.clone() }));
        }
        for mut found in drafted {
            if let Some(draft) = found.item.draft.take() {
                self.left_drafts.insert((found.path(), found.directory.join(draft.host_name)));
            }
            self.record(&found);
            self.forget_names(&found.directory);
        }
    }

    fn warn_of_draft(&mut self, path: &Path, draft_path: &Path) {
        self.messages.push(Message::Warning(format!(
            "the machine did not finish saving {}, so that is as it was; what it had written is beside it, in {}",
            shown(&self.in_full(path)),
            shown(draft_path.file_name().unwrap_or_default().as_ref())
        )));
    }
}
