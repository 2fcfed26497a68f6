//! The files that a machine was started from, as they were then, and how they have changed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use twox_hash::XxHash3_128;

use crate::discs::{Discs, Mark};
use crate::store::{full, read_limited};

/// A larger file, which is a hard disc, is judged by its date and length.
const LARGEST_COMPARED: u64 = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// It is read when the machine is put together, so a reset alone would miss a change.
    Program,
    Symbols,
    /// The machine has read it from a folder, and would again after a reset.
    Data,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Change {
    pub path: PathBuf,
    pub role: Role,
    pub before: Mark,
    pub now: Mark,
    /// False if it has only been touched, or made again just as it was.
    pub differs: bool,
}

struct Known {
    /// As it was when the machine started, or when we last wrote it.
    digest: Option<u128>,
    /// As of the last look.
    change: Change,
}

fn digest_of(path: &Path, mark: Mark) -> Option<u128> {
    // Reading a pipe would wait.
    mark.length()?;
    read_limited(path, LARGEST_COMPARED).ok().flatten().map(|bytes| XxHash3_128::oneshot(&bytes))
}

impl Known {
    fn of(path: &Path, role: Role) -> Self {
        let mark = Mark::of(path);
        let change = Change { path: path.to_owned(), role, before: mark, now: mark, differs: false };
        Self { digest: digest_of(path, mark), change }
    }

    fn look(&mut self, discs: &Discs, trusts_dates: bool) {
        let Change { path, role, before, .. } = &self.change;
        let now = Mark::of(path);
        if trusts_dates && now == self.change.now {
            return;
        } else if discs.is_as_we_left(&full(path)) {
            *self = Self::of(path, *role);
            return;
        }
        self.change.differs = match self.digest {
            Some(digest) => digest_of(path, now) != Some(digest),
            None => !now.has_contents_of(before),
        };
        self.change.now = now;
    }
}

#[derive(Default)]
pub(crate) struct Followed {
    files: BTreeMap<PathBuf, Known>,
    /// The started program, if it is in a folder. The folder follows it, since the machine may write to it too.
    program_in_folder: Option<PathBuf>,
}

impl Followed {
    /// Follows a file, or the lack of one, from now on. Do it before the file is read, so that no change is missed.
    pub(crate) fn add(&mut self, path: &Path, role: Role) {
        if !self.has(path) {
            self.files.insert(path.to_owned(), Known::of(path, role));
        }
    }

    pub(crate) fn has(&self, path: &Path) -> bool {
        self.files.contains_key(path) || self.program_in_folder.as_deref() == Some(path)
    }

    pub(crate) fn set_program_in_folder(&mut self, path: PathBuf) {
        self.files.remove(&path);
        self.program_in_folder = Some(path);
    }

    /// Takes the files in a role as they now are.
    pub(crate) fn accept(&mut self, role: Role) {
        let in_role = self.files.iter_mut().filter(|(_, known)| known.change.role == role);
        in_role.for_each(|(path, known)| *known = Known::of(path, role));
    }

    /// What others have done to the files. With `trusts_dates` this reads only those whose marks have changed.
    pub(crate) fn changes(&mut self, discs: &Discs, trusts_dates: bool) -> Vec<Change> {
        self.files.values_mut().for_each(|known| known.look(discs, trusts_dates));
        let own = self.files.values().map(|known| &known.change);
        let mut changes: Vec<_> = own.filter(|change| change.differs || change.now != change.before).cloned().collect();
        for (path, before, now) in discs.host.files_in_use.changes() {
            let role = if self.program_in_folder.as_ref() == Some(&path) { Role::Program } else { Role::Data };
            changes.push(Change { path, role, before, now, differs: true });
        }
        changes
    }
}
