//! Finding the titles that the library shows: the recent ones, and those in the user's folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};

use syracuse_session::{DiscSet, FileKind, Profile, Recent};

use crate::window::host::threads;
use crate::window::ui::library::Tile;

const MAX_DEPTH: u32 = 4;
const MAX_TITLES: usize = 10_000;

/// The recent titles, and the pass of egui in which they were last shown.
#[derive(Default)]
pub struct RecentTitles(Option<(Rc<[Tile]>, u64)>);

impl RecentTitles {
    /// Read afresh whenever they come back into view.
    pub fn tiles(&mut self, profile: &Profile, ctx: &egui::Context) -> Rc<[Tile]> {
        let pass = ctx.cumulative_pass_nr();
        let read = || {
            let can_open = |recent: &Recent| recent.title.path.is_some() || recent.can_resume;
            let tile = |recent: Recent| Tile::new("", recent.title.path.clone(), Some(recent), ctx);
            profile.recent().into_iter().filter(can_open).map(tile).collect()
        };
        let tiles = self.0.take().filter(|(_, shown)| shown + 1 >= pass).map_or_else(read, |(tiles, _)| tiles);
        self.0.insert((tiles, pass)).0.clone()
    }
}

/// A search of the library's folder, on a thread of its own.
#[derive(Default)]
pub struct FolderScan {
    folder: Option<PathBuf>,
    pub tiles: Vec<Tile>,
    found: Option<Receiver<Tile>>,
}

impl FolderScan {
    pub fn is_running(&self) -> bool {
        self.found.is_some()
    }

    /// Has the next [`Self::follow`] search the folder again.
    pub fn expire(&mut self) {
        self.folder = None;
    }

    /// Starts a search if the folder is a new one, and takes in what has been found.
    pub fn follow(&mut self, folder: Option<&PathBuf>, profile: &Profile, ctx: &egui::Context) {
        if self.folder.as_ref() != folder {
            self.folder = folder.cloned();
            self.tiles.clear();
            self.found = folder.map(|folder| start_search(folder.clone(), profile.clone(), ctx.clone()));
        }
        while let Some(found) = &self.found {
            match found.try_recv() {
                Ok(tile) if self.tiles.len() < MAX_TITLES => self.tiles.push(tile),
                Ok(_) | Err(TryRecvError::Disconnected) => self.found = None,
                Err(TryRecvError::Empty) => break,
            }
        }
    }
}

fn start_search(folder: PathBuf, profile: Profile, ctx: egui::Context) -> Receiver<Tile> {
    let (sender, found) = mpsc::channel();
    threads::spawn("library", move || {
        search(&folder, MAX_DEPTH, &sender, &profile.remembered(), &ctx);
        drop(sender);
        ctx.request_repaint();
    });
    found
}

/// Sends everything under `folder` that can be opened. Returns `None` once nobody is listening.
fn search(
    folder: &Path,
    depth: u32,
    found: &Sender<Tile>,
    remembered: &impl Fn(&Path) -> Option<Recent>,
    ctx: &egui::Context,
) -> Option<()> {
    let mut paths: Vec<_> =
        std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort_by_cached_key(|path| path.to_string_lossy().to_lowercase());
    let sets = DiscSet::all_among(&paths);
    let set_of: HashMap<&PathBuf, &DiscSet> =
        sets.iter().flat_map(|set| set.files.iter().map(move |file| (file, set))).collect();
    for path in &paths {
        let mut set = None;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_title = match (name.chars().next(), path.is_dir()) {
            (Some('.'), _) => false,
            (Some('!'), true) => true,
            (_, true) => {
                if depth > 0 {
                    search(path, depth - 1, found, remembered, ctx)?;
                }
                false
            }
            (_, false) => {
                use FileKind::{Archive, Floppy, HardDisc, Program};
                let kind = |path: &Path| path.is_file().then(|| syracuse_session::identify(path).ok()).flatten();
                let own_kind = kind(path);
                set = set_of.get(path).filter(|set| {
                    own_kind == Some(Floppy) && kind(&set.files[0]) == Some(Floppy) && !set.stands_alone(path)
                });
                // A set's first disc stands for the rest.
                matches!(own_kind, Some(Floppy | HardDisc | Archive | Program))
                    && set.is_none_or(|set| set.files[0] == *path)
            }
        };
        if is_title {
            let files = set.map_or(std::slice::from_ref(path), |set| &set.files);
            let recent = files
                .iter()
                .filter(|file| set.is_none_or(|set| !set.stands_alone(file)))
                .find_map(|file| remembered(file));
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            let name = set.map_or_else(|| stem.split(',').next().unwrap_or_default(), |set| &set.name);
            found.send(Tile::new(name, Some(path.clone()), recent, ctx)).ok()?;
            ctx.request_repaint_after(std::time::Duration::from_millis(100));
        }
    }
    Some(())
}
