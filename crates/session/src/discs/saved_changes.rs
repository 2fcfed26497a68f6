//! Reading a disc or an archive as the machine would see it, saved changes and all, without writing anything anywhere.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

use syracuse_media::floppy::Floppy;
use syracuse_media::hard_disc::{self, Layout};
use syracuse_media::tree::Tree;
use syracuse_media::volume::Storage;

use super::archive::with_changes;
use super::attached::saved_floppy;
use super::hard_disc::{Access, HardDisc, Opener, Stored};
use super::overlay::{Contents, Original, Part, Shelf, read_overlay};
use crate::discs::overlay;
use crate::report::{Error, Message, Result};
use crate::store::{hash_of_file, leaf};

/// What a file in Syracuse's own format holds: an overlay, or a restored disc.
pub enum OwnFile {
    Floppy(Floppy),
    HardDisc(Layout, Box<dyn Storage>),
    /// Only those that were written.
    Files(Tree),
}

pub struct SavedChanges {
    shelf: Shelf,
    password: Option<String>,
    /// Which changes have been used, and which could not be.
    pub messages: Vec<Message>,
}

impl SavedChanges {
    /// With no folder of overlays, only what a file holds or names itself is read.
    pub fn new(overlays: Option<&Path>, password: Option<String>) -> Self {
        Self { shelf: Shelf::to_read(overlays), password, messages: Vec::new() }
    }

    fn opener(&self) -> Opener<'_> {
        Opener { access: Access::Look, shelf: &self.shelf, known_folders: &[], password: self.password.as_deref() }
    }

    fn take(&mut self, mut disc: HardDisc) -> Box<dyn Storage> {
        self.messages.append(&mut disc.messages);
        Box::new(Stored(disc))
    }

    /// Whether this is an overlay or a restored hard disc.
    pub fn is_own_file(mut file: &File) -> io::Result<bool> {
        let mut start = Vec::new();
        file.take(32).read_to_end(&mut start)?;
        file.rewind()?;
        Ok(overlay::is_overlay(&start))
    }

    /// None if the file is of some other kind.
    pub fn own_file(&mut self, path: &Path, file: &File) -> Result<Option<OwnFile>> {
        if !Self::is_own_file(file).map_err(|error| Error::reading(path, &error))? {
            return Ok(None);
        }
        Ok(Some(match read_overlay(path, file)? {
            Contents::Floppy(floppy) => OwnFile::Floppy(floppy),
            Contents::Files(changes) => OwnFile::Files(with_changes(Tree::new(&leaf(path)), changes)),
            Contents::HardDisc(difference) => {
                let disc = self.opener().difference(path, *difference);
                OwnFile::HardDisc(disc.layout, self.take(disc))
            }
            Contents::Blocks(_) => {
                return Err(Error::file(
                    path,
                    "this holds only sectors of a hard disc; give that disc's image instead",
                ));
            }
        }))
    }

    /// A whole file is not hashed when there is nothing to look for.
    fn hash(&self, path: &Path) -> Option<String> {
        if self.shelf.is_empty() { None } else { hash_of_file(path).ok() }
    }

    /// Each of a file's floppies, if it has been changed.
    pub fn floppies(&mut self, path: &Path, discs: &[syracuse_media::Disc]) -> Vec<Option<Floppy>> {
        let hash = self.hash(path);
        let saved = |(number, disc): (usize, &syracuse_media::Disc)| {
            let number = number + disc.lookalikes_before;
            saved_floppy(&self.shelf, path, number, disc.rewritable, hash.as_ref()?, &mut self.messages).1
        };
        discs.iter().enumerate().map(saved).collect()
    }

    pub fn files(&mut self, path: &Path, tree: Tree) -> Tree {
        let Some(hash) = self.hash(path) else { return tree };
        let original = Original::new(path, &hash, Part::Files);
        match self.shelf.open(original, &overlay::key_1(&hash), &mut self.messages) {
            (_, Some(Contents::Files(changes))) => with_changes(tree, changes),
            _ => tree,
        }
    }

    /// The disc, if it is not just what its image holds: it has an overlay, or a write to it was interrupted.
    pub fn hard_disc(&mut self, path: &Path, disc: &hard_disc::HardDisc) -> Result<Option<Box<dyn Storage>>> {
        let file = File::open(path).map_err(|error| Error::reading(path, &error))?;
        let (disc, _) = self.opener().image(path, disc.clone(), file)?;
        let is_changed = disc.differs_from_its_file();
        Ok(Some(self.take(disc)).filter(|_| is_changed))
    }
}
