//! Moving a link, or a directory that holds links, so that each still leads where it did.

use std::io;
use std::path::{Component, Path, PathBuf};

use super::root::{Root, temporary_beside};

fn joined(start: &Path, rest: &Path) -> PathBuf {
    start.iter().chain(rest).collect()
}

/// The way from a directory to a target, neither of whose paths has a link in it.
fn way(directory: &Path, target: &Path) -> PathBuf {
    let shared = directory.iter().zip(target).take_while(|(a, b)| a == b).count();
    let up = directory.iter().skip(shared).map(|_| Component::ParentDir.as_os_str());
    up.chain(target.iter().skip(shared)).collect()
}

impl Root {
    /// A path that starts with `.` and has no link in it.
    fn real(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(Path::new(".").join(self.dir.canonicalize(path)?).components().collect())
    }

    /// The same, but the object itself may be a link.
    fn in_real_directory(&self, path: &Path) -> io::Result<PathBuf> {
        let (directory, name) = path.parent().zip(path.file_name()).ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.real(directory)?.join(name))
    }

    /// The links at or under a path that lead to something in the folder, each with that thing's real path.
    fn links_under(&self, top: &Path) -> Vec<(PathBuf, PathBuf)> {
        let mut links = Vec::new();
        let mut to_do = Vec::from_iter(self.dir.symlink_metadata(top).map(|it| (top.to_owned(), it.file_type())));
        while let Some((path, kind)) = to_do.pop() {
            if kind.is_symlink() {
                links.extend(self.real(&path).map(|target| (path, target)));
            } else if kind.is_dir() {
                let entries = self.dir.read_dir(&path).into_iter().flatten().flatten();
                to_do.extend(entries.filter_map(|it| Some((path.join(it.file_name()), it.file_type().ok()?))));
            }
        }
        links
    }

    fn point(&self, link: &Path, target: &Path) -> io::Result<()> {
        let (way, temporary) = (way(link.parent().unwrap_or(link), target), temporary_beside(link));
        let _ = self.dir.remove_file(&temporary);
        #[cfg(not(windows))]
        self.dir.symlink(way, &temporary)?;
        #[cfg(windows)]
        if self.dir.is_dir(target) {
            self.dir.symlink_dir(way, &temporary)?;
        } else {
            self.dir.symlink_file(way, &temporary)?;
        }
        self.rename(&temporary, link).inspect_err(|_| drop(self.dir.remove_file(&temporary)))
    }

    /// Has each link that was at or under `from`, and is now at or under `to`, lead to what it did.
    fn mend_links(&self, links: &[(PathBuf, PathBuf)], from: &Path, to: &Path) -> io::Result<()> {
        let moved = |path: &Path| path.strip_prefix(from).map_or_else(|_| path.to_owned(), |rest| joined(to, rest));
        for (link, target) in links {
            let (link, target) = (moved(link), moved(target));
            if !self.real(&link).is_ok_and(|real| real == target) {
                self.point(&link, &target)?;
            }
        }
        Ok(())
    }

    /// Renames an object. If its links cannot be made to follow, it stays where it was.
    pub(crate) fn move_with_links(&self, from: &Path, to: &Path) -> io::Result<()> {
        if from.parent() == to.parent() {
            return self.rename(from, to);
        }
        let (from, to) = (self.in_real_directory(from)?, self.in_real_directory(to)?);
        let links = self.links_under(&from);
        if links.iter().any(|(link, target)| to.starts_with(target) && !link.starts_with(target)) {
            // A directory would be inside itself, and so not be shown.
            return Err(io::ErrorKind::InvalidInput.into());
        }
        self.rename(&from, &to)?;
        self.mend_links(&links, &from, &to).inspect_err(|_| {
            let _ = self.rename(&to, &from).and_then(|()| self.mend_links(&links, &from, &from));
        })
    }
}
