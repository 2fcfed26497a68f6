//! An archive that the guest can write to. A machine that has gone back in time sees the files that it knew. Once it
//! writes, the overlay holds those: newer files stay in it if they are mere additions, and else it is first set aside.

mod draft;
mod edited;
mod next_build;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, VecDeque};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Instant;

use syracuse_machine::{FileEvent, FileRequest, Reply};
use syracuse_media::text::printable;
use syracuse_media::tree::Tree;
use syracuse_media::volume::{Volume, VolumeError, fold_path};

use draft::{Turn, Unfinished};
use edited::{Changes, Edit, Edited, Key, by_key, by_key_in};

use crate::discs::folder::HostFolder;
use crate::discs::overlay::{self, Change, Contents, Overlay};
use crate::discs::write_back::Backlog;
use crate::report::{Message, shown};
use crate::store::{self, LockedFile};

/// The machine's history does not reach back past this much writing.
const LOG_BYTES: usize = 32 << 20;

pub(crate) struct Archive {
    name: String,
    /// As it came.
    original: Tree,
    /// As the machine sees it.
    view: Edited,
    /// The archive before the edits in `log`. Each edit is stored with the number of the machine's next call.
    log_start: Edited,
    log: VecDeque<(usize, Edit)>,
    log_bytes: usize,
    earliest_call: usize,
    /// The file that the next request starts to replace.
    replacing: Option<Key>,
    /// What the machine has changed since `kept` was last brought up to date.
    edited: BTreeSet<Key>,
    /// What the overlay holds, or is about to.
    kept: Changes,
    /// The kept changes that the machine knows nothing of, having gone back to before them.
    newer: BTreeSet<Key>,
    /// The changes that the machine has from a state or a recording, and that are not kept until it writes.
    unkept: BTreeSet<Key>,
    /// The drafts, as of when `kept` was last compared with the machine's view.
    unfinished: Vec<Unfinished>,
    /// Kept changes that have been overwritten from the past, until they are safe in files of their own.
    replaced: Vec<Changes>,
    overlay: Option<Overlay>,
    /// Its changes are not wanted after the run.
    is_never_saved: bool,
    backlog: Backlog,
    has_told_of_limit: bool,
    pub messages: Vec<Message>,
}

fn contents(changes: &Changes) -> Contents {
    Contents::Files(changes.values().cloned().collect())
}

fn shows(view: &mut Edited, change: &Change) -> bool {
    view.change_at(&fold_path(&change.path)).is_ok_and(|seen| seen.entry == change.entry && seen.data == change.data)
}

/// `tree` with an overlay's changes.
pub(crate) fn with_changes(tree: Tree, changes: Vec<Change>) -> Tree {
    let changes = by_key_in(&tree, changes);
    Edited::new(tree, &changes).tree
}

impl Archive {
    pub(crate) fn open(original: Tree, name: &str, overlay: Option<Overlay>, saved: Option<Contents>) -> Self {
        let kept =
            if let Some(Contents::Files(changes)) = saved { by_key_in(&original, changes) } else { Changes::new() };
        let view = Edited::new(original.clone(), &kept);
        Self {
            name: name.into(),
            original,
            log_start: view.clone(),
            view,
            log: VecDeque::new(),
            log_bytes: 0,
            earliest_call: 0,
            replacing: None,
            edited: BTreeSet::new(),
            kept,
            newer: BTreeSet::new(),
            unkept: BTreeSet::new(),
            unfinished: Vec::new(),
            replaced: Vec::new(),
            overlay,
            is_never_saved: false,
            backlog: Backlog::default(),
            has_told_of_limit: false,
            messages: Vec::new(),
        }
    }

    /// A disc whose changes are kept only by states. They hold `contents` too, so they need nothing else to show it.
    pub(crate) fn never_saved(name: &str, contents: Vec<Change>) -> Self {
        let mut archive = Self::open(Tree::new(name), name, None, Some(Contents::Files(contents)));
        archive.is_never_saved = true;
        archive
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
        let edit = Edit::of(request)?.after_notice(self.replacing.take());
        let file = edit.key();
        let result = if self.view.has_room_for(&edit) {
            self.edit(call + 1, edit)
        } else {
            self.tell_of_limit();
            Err(VolumeError::DiscFull)
        };
        if result == Err(VolumeError::DiscFull) {
            self.turn(call + 1, Turn::Fail, file);
        }
        Some(result.map(|touched| {
            self.note_edited(touched);
            Reply::Done
        }))
    }

    fn note_edited(&mut self, touched: Vec<Key>) {
        if !touched.is_empty() && !self.is_never_saved {
            self.edited.extend(touched);
            self.backlog.add();
        }
    }

    /// `call` is the number of the machine's next. A closing is counted with the call before it, as none may follow.
    pub(crate) fn notify(&mut self, call: usize, event: FileEvent<'_>) {
        let touched = match event {
            FileEvent::Replacing { path } => return self.replacing = Some(fold_path(path)),
            FileEvent::WritingOver { path } => self.turn(call + 1, Turn::Start, fold_path(path)),
            FileEvent::StillReplacing { path } => return self.reopen(call, fold_path(path)),
            FileEvent::Closed { path } => self.turn(call, Turn::Close, fold_path(path)),
            FileEvent::Reset => {
                // The machine comes to see what has been saved all along.
                self.gather();
                self.warn_of_drafts();
                self.turn(call + 1, Turn::AbandonAll, Key::new())
            }
        };
        self.note_edited(touched);
    }

    fn turn(&mut self, next_call: usize, turn: Turn, file: Key) -> Vec<Key> {
        if !self.view.is_affected_by(turn, &file) {
            return Vec::new();
        }
        self.edit(next_call, Edit::turn(turn, file)).unwrap_or_default()
    }

    /// The file that was closed, in the future that the machine has left, is newer work.
    fn reopen(&mut self, call: usize, file: Key) {
        if self.view.is_affected_by(Turn::Reopen, &file) {
            self.gather();
            self.newer.extend(self.kept.contains_key(&file).then(|| file.clone()));
            self.turn(call, Turn::Reopen, file);
        }
    }

    fn warn_of_drafts(&mut self) {
        for Unfinished { name, beside } in std::mem::take(&mut self.unfinished) {
            if self.kept.contains_key(&fold_path(&beside)) {
                self.messages.push(Message::Warning(format!(
                    "the machine did not finish saving {} in {}, so that is as it was; what it had written is beside \
                     it, in {}",
                    printable(&name),
                    printable(&self.name),
                    printable(beside.last().map_or("", String::as_str))
                )));
            }
        }
    }

    /// Shows the machine a change that a recording holds, without saving it.
    pub(crate) fn repeat(&mut self, call: usize, request: &FileRequest<'_>) {
        let Some(edit) = Edit::of(request) else { return };
        let file = edit.key();
        let mut touched = self.edit(call + 1, edit).unwrap_or_default();
        // A recording does not say when a file is closed.
        touched.extend(self.turn(call + 1, Turn::Close, file));
        for key in touched {
            if self.kept.contains_key(&key) { &mut self.newer } else { &mut self.unkept }.insert(key);
        }
    }

    fn tell_of_limit(&mut self) {
        if !self.is_never_saved && !std::mem::replace(&mut self.has_told_of_limit, true) {
            self.messages.push(Message::Warning(format!(
                "{} can take no more than {} MB of changes; extract it to a folder, and open that (on the command \
                 line: `syracuse disc extract`)",
                printable(&self.name),
                overlay::LIMIT >> 20
            )));
        }
    }

    fn edit(&mut self, next_call: usize, edit: Edit) -> Result<Vec<Key>, VolumeError> {
        let touched = self.view.edit(&edit)?;
        self.log_bytes += edit.bytes();
        self.log.push_back((next_call, edit));
        while self.log_bytes > LOG_BYTES
            && let Some((next_call, oldest)) = self.log.pop_front()
        {
            let _ = self.log_start.edit(&oldest);
            self.log_bytes -= oldest.bytes();
            self.earliest_call = next_call;
        }
        Ok(touched)
    }

    /// Brings the kept changes up to date with the machine's.
    fn gather(&mut self) {
        if self.edited.is_empty() {
            return;
        }
        let (mut view, unfinished) = self.view.as_saved();
        let mut edited = std::mem::take(&mut self.edited);
        edited.append(&mut self.unkept);
        edited.extend(self.unfinished.iter().chain(&unfinished).map(|draft| fold_path(&draft.beside)));
        self.unfinished = unfinished;

        let is_in_the_way = |newer: &Key| {
            let is_overwritten = (1..=newer.len()).any(|depth| edited.contains(&newer[..depth]));
            is_overwritten || view.tree.entry(newer).is_ok() && !shows(&mut view, &self.kept[newer])
        };
        if self.newer.iter().any(is_in_the_way) {
            self.replaced.push(std::mem::replace(&mut self.kept, view.changes()));
            self.newer.clear();
            return;
        }
        for key in edited {
            if !view.is_touched(&key) {
                // It was a draft's name.
                self.kept.remove(&key);
            } else if let Ok(change) = view.change_at(&key) {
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
                "{name} had been written since the moment that the machine went back to: that version is kept as {}",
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
        if self.log.back().is_none_or(|(last, _)| *last <= call) {
            return self.view.clone();
        }
        let mut view = self.log_start.clone();
        self.log.iter().take_while(|(number, _)| *number <= call).for_each(|(_, edit)| drop(view.edit(edit)));
        view
    }

    /// For a state: the changes as they were before the machine's call number `call`, and the old contents of the files
    /// that it was then replacing.
    pub(crate) fn changes_before(&self, call: usize) -> (Vec<Change>, Vec<Change>) {
        let mut view = self.view_before(call);
        (view.changes().into_values().collect(), view.old_files())
    }

    fn view_of(&self, changes: &[Change], old_files: &[Change]) -> Edited {
        Edited::new(self.original.clone(), &by_key(changes.to_vec())).with_old_files(old_files)
    }

    /// Whether nothing has been saved since a state that holds these.
    pub(crate) fn is_as_at(&self, changes: &[Change], old_files: &[Change]) -> bool {
        if self.is_never_saved {
            return true;
        } else if old_files.is_empty() {
            return self.kept.values().eq(changes);
        }
        self.kept == self.view_of(changes, old_files).as_saved().0.changes()
    }

    fn show(&mut self, view: Edited) {
        self.gather();
        let (mut saved, unfinished) = view.as_saved();
        self.newer =
            self.kept.iter().filter(|(_, kept)| !shows(&mut saved, kept)).map(|(key, _)| key.clone()).collect();
        self.unkept = saved.touched().filter(|key| !self.kept.contains_key(*key)).cloned().collect();
        self.view = view;
        self.unfinished = unfinished;
    }

    /// Follows the loading of a state, which starts a new line of calls. One of version 1 does not hold the changes.
    pub(crate) fn return_to(&mut self, changes: Option<&[Change]>, old_files: &[Change]) {
        self.gather();
        match changes {
            Some(changes) => self.show(self.view_of(changes, old_files)),
            None => {
                self.show(Edited::new(self.original.clone(), &self.kept));
                self.newer = self.kept.keys().cloned().collect();
            }
        }
        self.log_start = self.view.clone();
        self.log = VecDeque::new();
        self.log_bytes = 0;
        self.earliest_call = 0;
    }

    /// The first of the machine's calls that can still be taken back.
    pub(crate) fn earliest_call(&self) -> usize {
        self.earliest_call
    }

    /// Takes back, from the machine's view, its call number `call` and all that came after.
    pub(crate) fn take_back_from(&mut self, call: usize) {
        if self.log.back().is_some_and(|(last, _)| *last > call) {
            self.show(self.view_before(call));
            self.log.retain(|(number, _)| *number <= call);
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
        let mut copy = HostFolder::contents(&path, "Copy")?;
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

impl Drop for Archive {
    fn drop(&mut self) {
        self.warn_of_drafts();
        self.messages.iter().for_each(|message| log::warn!("{}", message.text()));
    }
}
