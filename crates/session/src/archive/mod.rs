//! An archive that the guest can write to. Its changes are saved file by file, so a machine that has gone back in time
//! sees the files that it knew, and yet the newer ones stay.

mod edited;

use std::collections::{BTreeSet, VecDeque};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Instant;

use syracuse_machine::{FileRequest, Reply};
use syracuse_media::text::printable;
use syracuse_media::tree::Tree;
use syracuse_media::volume::VolumeError;

use crate::Message;
use crate::backlog::Backlog;
use crate::error::shown;
use crate::overlay::{self, Change, Contents, Overlay};
use crate::store::{self, LockedFile};
use edited::{Changes, Edit, Edited, Key, by_key};

/// The machine's history does not reach back past this much writing.
const LOG_BYTES: usize = 32 << 20;

pub(crate) struct Archive {
    name: String,
    /// As it came.
    original: Tree,
    /// As the machine sees it.
    view: Edited,
    /// As it was before the edits in the log, each of which has the number of its call on the host.
    log_start: Edited,
    log: VecDeque<(usize, Edit)>,
    log_bytes: usize,
    earliest_call: usize,
    /// What the machine has changed since `kept` was last brought up to date.
    edited: BTreeSet<Key>,
    /// What the overlay holds, or is about to.
    kept: Changes,
    /// The kept changes that the machine knows nothing of, having gone back to before them.
    newer: BTreeSet<Key>,
    /// Kept changes that have been overwritten from the past, until they are safe in files of their own.
    replaced: Vec<Changes>,
    overlay: Option<Overlay>,
    backlog: Backlog,
    has_told_of_limit: bool,
    pub messages: Vec<Message>,
}

fn contents(changes: &Changes) -> Contents {
    Contents::Files(changes.values().cloned().collect())
}

/// `tree` with an overlay's changes.
pub(crate) fn with_changes(tree: Tree, changes: Vec<Change>) -> Tree {
    Edited::new(tree, &by_key(changes)).tree
}

impl Archive {
    pub(crate) fn open(original: Tree, name: &str, overlay: Option<Overlay>, saved: Option<Contents>) -> Self {
        let kept = if let Some(Contents::Files(changes)) = saved { by_key(changes) } else { Changes::new() };
        let view = Edited::new(original.clone(), &kept);
        Self {
            name: name.into(),
            original,
            log_start: view.clone(),
            view,
            log: VecDeque::new(),
            log_bytes: 0,
            earliest_call: 0,
            edited: BTreeSet::new(),
            kept,
            newer: BTreeSet::new(),
            replaced: Vec::new(),
            overlay,
            backlog: Backlog::default(),
            has_told_of_limit: false,
            messages: Vec::new(),
        }
    }

    /// For reading only: writes go through [`serve`](Self::serve).
    pub(crate) fn tree(&mut self) -> &mut Tree {
        &mut self.view.tree
    }

    /// Answers a request that changes something or asks for the free space, and no other.
    pub(crate) fn serve(&mut self, call: usize, request: &FileRequest<'_>) -> Option<Result<Reply, VolumeError>> {
        if matches!(request, FileRequest::Space) {
            return Some(Ok(Reply::Space { free: self.view.room(), total: overlay::LIMIT }));
        }
        let edit = Edit::of(request)?;
        if !self.view.has_room_for(&edit) {
            self.tell_of_limit();
            return Some(Err(VolumeError::DiscFull));
        }
        Some(self.edit(call, edit).map(|touched| {
            self.edited.extend(touched);
            self.backlog.add();
            Reply::Done
        }))
    }

    /// Shows the machine a change that a recording holds, without saving it.
    pub(crate) fn repeat(&mut self, call: usize, request: &FileRequest<'_>) {
        let touched = Edit::of(request).and_then(|edit| self.edit(call, edit).ok());
        self.newer.extend(touched.into_iter().flatten().filter(|key| self.kept.contains_key(key)));
    }

    fn tell_of_limit(&mut self) {
        if !std::mem::replace(&mut self.has_told_of_limit, true) {
            self.messages.push(Message::Warning(format!(
                "{} can take no more than {} MB of changes; extract it to a folder with `syracuse disc extract`, and \
                 open that",
                printable(&self.name),
                overlay::LIMIT >> 20
            )));
        }
    }

    fn edit(&mut self, call: usize, edit: Edit) -> Result<Vec<Key>, VolumeError> {
        let touched = self.view.edit(&edit)?;
        self.log_bytes += edit.bytes();
        self.log.push_back((call, edit));
        while self.log_bytes > LOG_BYTES
            && let Some((call, oldest)) = self.log.pop_front()
        {
            let _ = self.log_start.edit(&oldest);
            self.log_bytes -= oldest.bytes();
            self.earliest_call = call + 1;
        }
        Ok(touched)
    }

    /// Brings the kept changes up to date with the machine's.
    fn gather(&mut self) {
        let mut edited = std::mem::take(&mut self.edited);
        // A file cannot be kept in a directory that has since given way to something else.
        let parents = edited.iter().flat_map(|key| (1..key.len()).map(|depth| key[..depth].to_vec()));
        let newer_parents: Vec<Key> = parents.filter(|parent| self.newer.contains(parent)).collect();
        edited.extend(newer_parents);
        // Nor can newer files stay in a directory that is now a file.
        let is_overwritten = |newer: &Key| (1..=newer.len()).any(|depth| edited.contains(&newer[..depth]));
        if self.newer.iter().any(is_overwritten) {
            self.replaced.push(self.kept.clone());
            self.newer.clear();
        }
        for key in edited {
            if let Ok(change) = self.view.change_at(&key) {
                self.kept.insert(key, change);
            }
        }
    }

    fn save(&mut self) -> io::Result<()> {
        self.gather();
        let Some(overlay) = &mut self.overlay else {
            self.replaced.clear();
            self.backlog.tell_of_memory(&self.name, &mut self.messages);
            return Ok(());
        };
        while let Some(replaced) = self.replaced.first() {
            let (name, aside) = (printable(&self.name), overlay.keep_aside(&self.name, &contents(replaced))?);
            self.messages.push(Message::Warning(format!(
                "the machine has changed a file in {name} that had been written since the moment that it went back \
                 to: that version is kept in {}",
                shown(&aside)
            )));
            self.replaced.remove(0);
        }
        overlay.save(&contents(&self.kept), &mut self.messages)
    }

    pub(crate) fn write_back(&mut self, at_once: bool) {
        if self.backlog.is_due() || at_once && self.backlog.is_waiting() {
            let (started, result) = (Instant::now(), self.save());
            let place = self.overlay.as_ref().map_or(Path::new(""), Overlay::path);
            self.backlog.settle(result, &self.name, place, &mut self.messages);
            self.backlog.note_cost(started.elapsed());
        }
    }

    fn view_before(&self, call: usize) -> Edited {
        if self.log.back().is_none_or(|(last, _)| *last < call) {
            return self.view.clone();
        }
        let mut view = self.log_start.clone();
        self.log.iter().take_while(|(number, _)| *number < call).for_each(|(_, edit)| drop(view.edit(edit)));
        view
    }

    /// The changes as they were before the machine's call number `call`, for a state.
    pub(crate) fn changes_before(&self, call: usize) -> Vec<Change> {
        self.view_before(call).changes().into_values().collect()
    }

    /// Whether nothing has been saved since a state that holds these changes.
    pub(crate) fn is_as_at(&self, changes: &[Change]) -> bool {
        self.kept.values().eq(changes)
    }

    fn show(&mut self, view: Edited) {
        self.gather();
        self.view = view;
        let is_unknown = |(key, kept): &(&Key, &Change)| {
            !self.view.change_at(key).is_ok_and(|seen| seen.entry == kept.entry && seen.data == kept.data)
        };
        self.newer = self.kept.iter().filter(is_unknown).map(|(key, _)| key.clone()).collect();
    }

    /// Follows the loading of a state, which starts a new line of calls. One of version 1 does not hold the changes.
    pub(crate) fn return_to(&mut self, changes: Option<&[Change]>) {
        self.gather();
        match changes {
            Some(changes) => self.show(Edited::new(self.original.clone(), &by_key(changes.to_vec()))),
            None => {
                self.view = Edited::new(self.original.clone(), &self.kept);
                self.newer = self.kept.keys().cloned().collect();
            }
        }
        self.log_start = self.view.clone();
        (self.log, self.log_bytes, self.earliest_call) = (VecDeque::new(), 0, 0);
    }

    /// The first of the machine's calls that can still be taken back.
    pub(crate) fn earliest_call(&self) -> usize {
        self.earliest_call
    }

    /// Takes back, from the machine's view, its call number `call` and all that came after.
    pub(crate) fn take_back_from(&mut self, call: usize) {
        if self.log.back().is_some_and(|(last, _)| *last >= call) {
            self.show(self.view_before(call));
            self.log.retain(|(number, _)| *number < call);
            self.log_bytes = self.log.iter().map(|(_, edit)| edit.bytes()).sum();
        }
    }

    pub(crate) fn is_about_to_write(&self) -> bool {
        self.backlog.is_fresh()
    }

    pub(crate) fn is_unsaved(&self) -> bool {
        self.backlog.has_failed()
    }

    /// Writes all the files, as they now are, to a new folder in `folder`, adding each new path to `saved`.
    pub(crate) fn save_in(&mut self, folder: &Path, saved: &mut Vec<PathBuf>) -> io::Result<()> {
        self.gather();
        while let Some(replaced) = self.replaced.last() {
            let file = Overlay::create(folder, &format!("{} (replaced)", self.name), "overlay", &contents(replaced))?;
            saved.push(file.path().to_owned());
            self.replaced.pop();
        }
        let (path, _) = store::create_unused(folder, &self.name, "files")?;
        std::fs::remove_file(&path).and_then(|()| std::fs::create_dir(&path))?;
        let mut copy = crate::HostFolder::contents(&path, "Copy")?;
        let mut files = Edited::new(self.original.clone(), &self.kept).tree;
        syracuse_media::volume::copy_all(&mut files, &mut copy).map_err(|(_, error)| io::Error::other(error))?;
        self.backlog.clear();
        saved.push(path);
        Ok(())
    }

    pub(crate) fn locked_file(&self) -> Option<&LockedFile> {
        self.overlay.as_ref()?.locked_file()
    }
}
