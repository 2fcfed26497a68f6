//! An archive's files, with the guest's changes laid over them.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use serde_bytes::ByteBuf;
use syracuse_machine::FileRequest;
use syracuse_media::tree::Tree;
use syracuse_media::volume::{Volume, fold};

use crate::Message;
use crate::overlay::{Backlog, Change, Contents, Overlay};
use crate::store::{self, LockedFile};

pub(crate) struct Archive {
    pub tree: Tree,
    name: String,
    /// The folded paths of all that differs from the archive.
    touched: BTreeSet<Vec<String>>,
    overlay: Option<Overlay>,
    backlog: Backlog,
}

/// Calls `visit` with an object's path and those of all that it holds.
fn for_each_under(tree: &mut Tree, path: &[String], visit: &mut impl FnMut(&[String])) {
    visit(path);
    for entry in tree.list(path).unwrap_or_default() {
        for_each_under(tree, &[path, &[entry.name]].concat(), visit);
    }
}

fn erase(tree: &mut Tree, path: &[String]) {
    let mut doomed = Vec::new();
    for_each_under(tree, path, &mut |path| doomed.push(path.to_vec()));
    for path in doomed.iter().rev() {
        let _ = tree.set_info(path, 0, 0, 0).and_then(|()| tree.remove(path));
    }
}

impl Archive {
    pub(crate) fn open(tree: Tree, name: &str, overlay: Option<(Overlay, Option<Contents>)>) -> Self {
        let (overlay, contents) = overlay.unzip();
        let mut archive =
            Self { tree, name: name.into(), touched: BTreeSet::new(), overlay, backlog: Backlog::default() };
        if let Some(Some(Contents::Files(changes))) = contents {
            changes.into_iter().for_each(|change| archive.apply(change));
        }
        archive
    }

    fn apply(&mut self, Change { mut path, entry, data }: Change) {
        self.touch(&path);
        let is_directory = self.tree.entry(&path).is_ok_and(|entry| entry.is_directory);
        let stays = is_directory && entry.as_ref().is_some_and(|entry| entry.is_directory);
        if !stays {
            erase(&mut self.tree, &path);
        }
        let (Some(entry), Some(leaf)) = (entry, path.last_mut()) else { return };
        *leaf = entry.name;
        let _ = if entry.is_directory {
            self.tree.create_directory(&path)
        } else {
            self.tree.insert(&path, entry.load, entry.exec, entry.attributes, data.into_vec())
        };
    }

    fn touch(&mut self, path: &[String]) {
        self.touched.insert(path.iter().map(|name| fold(name)).collect());
    }

    /// Takes note of a request that has succeeded.
    pub(crate) fn note(&mut self, request: &FileRequest<'_>) {
        match *request {
            FileRequest::Write { path, .. }
            | FileRequest::Save { path, .. }
            | FileRequest::SetLength { path, .. }
            | FileRequest::SetInfo { path, .. }
            | FileRequest::CreateDirectory { path }
            | FileRequest::Remove { path } => self.touch(path),
            FileRequest::Rename { from, to } => {
                let mut moved = Vec::new();
                for_each_under(&mut self.tree, to, &mut |path| moved.push(path.to_vec()));
                for path in moved {
                    self.touch(&[from, &path[to.len()..]].concat());
                    self.touch(&path);
                }
            }
            _ => return,
        }
        self.backlog.add();
    }

    fn changes(&mut self) -> io::Result<Contents> {
        let change = |path: &Vec<String>| {
            let entry = self.tree.entry(path).ok();
            let is_file = entry.as_ref().is_some_and(|entry| !entry.is_directory);
            let data = if is_file { self.tree.read(path, 0, u32::MAX).map_err(io::Error::other)? } else { Vec::new() };
            Ok(Change { path: path.clone(), entry, data: ByteBuf::from(data) })
        };
        self.touched.iter().map(change).collect::<io::Result<_>>().map(Contents::Files)
    }

    pub(crate) fn write_back(&mut self, now_or_never: bool, messages: &mut Vec<Message>) {
        if !(self.backlog.is_due() || now_or_never && self.backlog.is_waiting()) {
            return;
        }
        let Some(mut overlay) = self.overlay.take() else {
            return self.backlog.settle_in_memory(&self.name, messages);
        };
        let result = self.changes().and_then(|changes| overlay.save(&changes));
        self.backlog.settle(result, &self.name, overlay.path(), messages);
        self.overlay = Some(overlay);
    }

    pub(crate) fn is_about_to_write(&self) -> bool {
        self.backlog.is_fresh()
    }

    pub(crate) fn is_unsaved(&self) -> bool {
        self.backlog.is_waiting()
    }

    /// Writes all the files, as they now are, to a new folder in `folder`.
    pub(crate) fn save_in(&mut self, folder: &Path) -> io::Result<PathBuf> {
        let (path, _) = store::create_unused(folder, &self.name, "files")?;
        std::fs::remove_file(&path).and_then(|()| std::fs::create_dir(&path))?;
        let mut copy = crate::HostFolder::contents(&path, "Copy")?;
        syracuse_media::volume::copy_all(&mut self.tree, &mut copy).map_err(|(_, error)| io::Error::other(error))?;
        self.backlog.clear();
        Ok(path)
    }

    pub(crate) fn locked_file(&self) -> Option<&LockedFile> {
        self.overlay.as_ref()?.locked_file()
    }
}
