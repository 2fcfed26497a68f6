//! An archive's files, with the guest's changes laid over them.

use std::collections::BTreeMap;

use serde_bytes::ByteBuf;
use syracuse_machine::FileRequest;
use syracuse_media::tree::Tree;
use syracuse_media::volume::{Volume, VolumeError, fold, fold_path};

use super::draft::{ArchiveDraft, Turn};
use crate::discs::overlay::{self, Change};

/// A path with its letter case folded.
pub(super) type Key = Vec<String>;
/// Parents come first.
pub(super) type Changes = BTreeMap<Key, Change>;

/// What a changed object costs in an overlay besides its data, roughly.
const COST_OF_A_NAME: u64 = 64;

/// A request that changes something, or a turn in a draft, kept so that it can be done again.
pub(super) struct Edit {
    path: Vec<String>,
    act: Act,
    /// It is the first piece of a file that is being replaced.
    starts_draft: bool,
}

enum Act {
    Write { offset: u32, data: Vec<u8> },
    Save { load: u32, exec: u32, data: Vec<u8> },
    SetLength(u32),
    SetInfo { load: u32, exec: u32, attributes: u8 },
    CreateDirectory,
    Remove,
    RenameTo(Vec<String>),
    Turn(Turn),
}

impl Edit {
    /// None for a request that only reads.
    pub(super) fn of(request: &FileRequest<'_>) -> Option<Self> {
        let (path, act) = match *request {
            FileRequest::Write { path, offset, data } => (path, Act::Write { offset, data: data.to_vec() }),
            FileRequest::Save { path, load, exec, data } => (path, Act::Save { load, exec, data: data.to_vec() }),
            FileRequest::SetLength { path, length } => (path, Act::SetLength(length)),
            FileRequest::SetInfo { path, load, exec, attributes } => (path, Act::SetInfo { load, exec, attributes }),
            FileRequest::CreateDirectory { path } => (path, Act::CreateDirectory),
            FileRequest::Remove { path } => (path, Act::Remove),
            FileRequest::Rename { from, to } => (from, Act::RenameTo(to.to_vec())),
            _ => return None,
        };
        Some(Self { path: path.to_vec(), act, starts_draft: false })
    }

    pub(super) fn turn(turn: Turn, file: Key) -> Self {
        Self { path: file, act: Act::Turn(turn), starts_draft: false }
    }

    /// `replacing` is the file that the guest has said that it is about to replace.
    pub(super) fn after_notice(self, replacing: Option<Key>) -> Self {
        Self { starts_draft: replacing == Some(self.key()), ..self }
    }

    pub(super) fn key(&self) -> Key {
        fold_path(&self.path)
    }

    /// The memory that it takes, roughly.
    pub(super) fn bytes(&self) -> usize {
        let data = if let Act::Write { data, .. } | Act::Save { data, .. } = &self.act { data.len() } else { 0 };
        size_of::<Self>() + self.path.len() * COST_OF_A_NAME as usize + data
    }
}

/// Clones share whatever neither has changed.
#[derive(Clone)]
pub(super) struct Edited {
    pub tree: Tree,
    /// All that may differ from the archive, with what each takes in an overlay.
    touched: BTreeMap<Key, u64>,
    bytes: u64,
    pub drafts: BTreeMap<Key, ArchiveDraft>,
    pub last_closed: Option<(Key, ArchiveDraft)>,
}

pub(super) fn by_key(changes: Vec<Change>) -> Changes {
    changes.into_iter().map(|change| (fold_path(&change.path), change)).collect()
}

/// An overlay's changes, by the paths that their objects have in `original`.
pub(super) fn by_key_in(original: &Tree, mut changes: Vec<Change>) -> Changes {
    for change in changes.iter_mut().filter(|change| change.is_from_version_1) {
        let path = original.path_since_version_1(&change.path);
        if let (Some(entry), Some(name)) = (&mut change.entry, path.last())
            && fold(name) != fold(&entry.name)
        {
            entry.name.clone_from(name);
        }
        change.path = fold_path(&path);
        change.is_from_version_1 = false;
    }
    by_key(changes)
}

fn cost(path: &[String], length: u64) -> u64 {
    COST_OF_A_NAME * path.len() as u64 + length
}

impl Edited {
    pub(super) fn new(tree: Tree, changes: &Changes) -> Self {
        let mut edited = Self { tree, touched: BTreeMap::new(), bytes: 0, drafts: BTreeMap::new(), last_closed: None };
        changes.values().for_each(|change| edited.apply(change));
        edited
    }

    /// An object's path and those of all that it holds, parents first.
    fn paths_under(&mut self, path: &[String]) -> Vec<Vec<String>> {
        let mut paths = vec![path.to_vec()];
        for entry in self.tree.list(path).unwrap_or_default() {
            paths.extend(self.paths_under(&[path, &[entry.name]].concat()));
        }
        paths
    }

    fn erase(&mut self, path: &[String]) {
        for path in self.paths_under(path).iter().rev() {
            let _ = self.tree.set_info(path, 0, 0, 0).and_then(|()| self.tree.remove(path));
        }
    }

    pub(super) fn apply(&mut self, Change { path, entry, data, .. }: &Change) {
        let was_directory = self.tree.entry(path).is_ok_and(|entry| entry.is_directory);
        if !(was_directory && entry.as_ref().is_some_and(|entry| entry.is_directory)) {
            self.erase(path);
        }
        if let (Some(entry), Some((_, parent))) = (entry, path.split_last()) {
            let path = [parent, std::slice::from_ref(&entry.name)].concat();
            let _ = if entry.is_directory {
                let _ = self.tree.create_directory(&path);
                self.tree.set_info(&path, entry.load, entry.exec, entry.attributes)
            } else {
                self.tree.insert(&path, entry.load, entry.exec, entry.attributes, data.to_vec())
            };
        }
        self.touch(path);
    }

    fn length(&mut self, path: &[String]) -> u64 {
        self.tree.entry(path).map_or(0, |entry| entry.length.into())
    }

    fn touch(&mut self, path: &[String]) -> Key {
        let cost = cost(path, self.length(path));
        self.bytes += cost;
        self.bytes -= self.touched.insert(fold_path(path), cost).unwrap_or(0);
        fold_path(path)
    }

    /// How much larger an edit would make the overlay.
    fn growth(&mut self, Edit { path, act, .. }: &Edit) -> u64 {
        let length = match act {
            Act::Write { offset, data } => self.length(path).max(u64::from(*offset) + data.len() as u64),
            Act::Save { data, .. } => data.len() as u64,
            Act::SetLength(length) => (*length).into(),
            Act::SetInfo { .. } | Act::CreateDirectory => self.length(path),
            // Deleting must always work: it is how room is made.
            Act::Remove => return 0,
            Act::Turn(_) => return 0,
            Act::RenameTo(_) => {
                let mut moved = self.paths_under(path);
                moved.retain(|path| !self.touched.contains_key(&fold_path(path)));
                return moved.iter().map(|path| cost(path, self.length(path))).sum();
            }
        };
        cost(path, length).saturating_sub(self.touched.get(&fold_path(path)).copied().unwrap_or(0))
    }

    pub(super) fn has_room_for(&mut self, edit: &Edit) -> bool {
        let growth = self.growth(edit);
        growth == 0 || self.bytes + growth <= overlay::LIMIT
    }

    pub(super) fn room(&self) -> u64 {
        overlay::LIMIT.saturating_sub(self.bytes)
    }

    /// Returns all that it has touched.
    pub(super) fn edit(&mut self, Edit { path, act, starts_draft }: &Edit) -> Result<Vec<Key>, VolumeError> {
        let file = fold_path(path);
        let draft = starts_draft.then(|| self.draft_of(&file));
        let was_incomplete_copy = self.is_incomplete_copy(&file);
        let mut touched = Vec::new();
        match act {
            Act::Write { offset, data } => self.tree.write(path, *offset, data)?,
            Act::Save { load, exec, data } => {
                self.tree.save(path, *load, *exec, data)?;
                self.drafts.remove(&file);
            }
            Act::SetLength(length) => self.tree.set_length(path, *length)?,
            Act::SetInfo { load, exec, attributes } => {
                self.tree.set_info(path, *load, *exec, *attributes)?;
                if was_incomplete_copy && !self.is_incomplete_copy(&file) {
                    touched = self.finish_draft(&file);
                }
            }
            Act::CreateDirectory => self.tree.create_directory(path)?,
            Act::Remove => {
                self.tree.remove(path)?;
                self.discard_draft(&file, was_incomplete_copy);
            }
            Act::RenameTo(to) => return self.rename(path, to),
            Act::Turn(turn) => return Ok(self.turn(*turn, &file)),
        }
        if let Some(draft) = draft {
            self.start_draft(&file, draft);
        }
        touched.push(self.touch(path));
        Ok(touched)
    }

    fn rename(&mut self, from: &[String], to: &[String]) -> Result<Vec<Key>, VolumeError> {
        self.tree.rename(from, to)?;
        self.move_drafts(&fold_path(from), &fold_path(to));
        let with_old_path = |new: Vec<String>| [[from, &new[to.len()..]].concat(), new];
        let moved = self.paths_under(to).into_iter().flat_map(with_old_path);
        Ok(moved.map(|path| self.touch(&path)).collect())
    }

    /// Whether an object may differ from the archive's.
    pub(super) fn is_touched(&self, key: &Key) -> bool {
        self.touched.contains_key(key)
    }

    pub(super) fn touched(&self) -> impl Iterator<Item = &Key> {
        self.touched.keys()
    }

    pub(super) fn change_at(&mut self, key: &Key) -> Result<Change, VolumeError> {
        let entry = self.tree.entry(key).ok();
        let is_file = entry.as_ref().is_some_and(|entry| !entry.is_directory);
        let data = if is_file { self.tree.read(key, 0, u32::MAX)? } else { Vec::new() };
        Ok(Change { path: key.clone(), entry, data: ByteBuf::from(data), is_from_version_1: false })
    }

    /// An object that cannot be unpacked is left out: it is the archive's own, and as damaged there.
    pub(super) fn changes(&mut self) -> Changes {
        let keys: Vec<Key> = self.touched.keys().cloned().collect();
        keys.into_iter().filter_map(|key| self.change_at(&key).ok().map(|change| (key, change))).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use syracuse_media::Media;
    use syracuse_media::names::tags::spelled;
    use syracuse_media::volume::{Entry, walk};

    use super::*;
    use crate::discs::overlay::Contents;

    #[test]
    fn the_changes_of_version_1_follow_files_whose_names_now_have_tags() {
        // It showed `Игры/A`, `Демо/A` and `Демо/B` as `____.A`, `____.A~2` and `____.B`.
        let zip = Cursor::new(include_bytes!("../../../tests/fixtures/cyrillic.zip"));
        let Ok(Media::Files(tree)) = syracuse_media::open("a.zip", zip, &Default::default()) else { panic!() };
        let change = |name: &str, data: &[u8]| Change {
            path: vec!["____".into(), fold(name)],
            entry: (!data.is_empty()).then(|| Entry { name: name.into(), ..Entry::default() }),
            data: ByteBuf::from(data),
            is_from_version_1: false,
        };
        let changes = vec![change("A~2", b"changed"), change("B", b""), change("Score", b"new")];
        let mut stored = b"Syracuse overlay\0\x01".to_vec();
        ciborium::into_writer(&Contents::Files(changes), &mut stored).unwrap();
        let Ok(Contents::Files(changes)) = overlay::read(&stored[..]) else { panic!() };

        let mut tree = Edited::new(tree.clone(), &by_key_in(&tree, changes)).tree;
        let files = walk(&mut tree).unwrap().into_iter().filter(|(_, entry)| !entry.is_directory);
        let files: Vec<_> = files.map(|(path, _)| (path.join("."), tree.read(&path, 0, 99).unwrap())).collect();
        let (demos, games) = (spelled("Демо"), spelled("Игры"));
        let expected = [(demos + ".A", "changed"), (games.clone() + ".A", "1"), (games + ".Score", "new")];
        assert_eq!(files, expected.map(|(path, data)| (path, data.into())));
    }
}
