//! Where on the host a source file may be.

use std::path::{Path, PathBuf};

use super::model::paths::tidied;

/// How many folders above a symbol file's own may be where the build was run: `build/arm/game.lst`.
const FOLDERS_ABOVE: usize = 2;
const MOST_FOLDERS: usize = 16;
/// How much of a path from another computer is tried under our folders.
const LONGEST_TAIL: usize = 4;

/// Where the sources of one symbol file may be.
pub(super) struct Search {
    folders: Vec<PathBuf>,
}

impl Search {
    pub fn around(symbol_file: &Path) -> Self {
        let whole = |path: &Path| tidied(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned()));
        let above = whole(symbol_file);
        let above = above.ancestors().skip(1).take(1 + FOLDERS_ABOVE).map(Path::to_owned);
        Self { folders: above.chain([whole(Path::new("."))]).collect() }
    }

    /// The files that a source includes are often named from its own folder.
    pub fn note_found(&mut self, source: &Path) {
        let folder = source.parent().unwrap_or(source).to_owned();
        if self.folders.len() < MOST_FOLDERS && !self.folders.contains(&folder) {
            self.folders.push(folder);
        }
    }

    /// The likeliest first.
    pub fn candidates(&self, name: &Path) -> Vec<PathBuf> {
        let under = |folders: &[PathBuf], tail: &Path| -> Vec<_> {
            folders.iter().map(|folder| tidied(&folder.join(tail))).collect()
        };
        let has_drive = name.to_string_lossy().get(1..3) == Some(":/");
        if !name.has_root() && !has_drive {
            return under(&self.folders, name);
        }
        // The project may have moved since it was built. Then its sources are beside the file, or just above it.
        let near = &self.folders[..self.folders.len().min(2)];
        let parts: Vec<_> = name.components().skip(1).collect();
        let tails = (parts.len().saturating_sub(LONGEST_TAIL)..parts.len()).map(|start| &parts[start..]);
        let moved = tails.flat_map(|tail| under(near, &tail.iter().collect::<PathBuf>()));
        [name.to_owned()].into_iter().chain(moved).collect()
    }
}
