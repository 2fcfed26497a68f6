//! Finding the titles that the library shows: the recent ones, and those in the user's folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::time::Duration;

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
        TitleSearch { found: &sender, remembered: &profile.remembered(), ctx: &ctx }.look_in(&folder, MAX_DEPTH);
        drop(sender);
        ctx.request_repaint();
    });
    found
}

struct TitleSearch<'a> {
    found: &'a Sender<Tile>,
    /// What is known of a file from having played it.
    remembered: &'a dyn Fn(&Path) -> Option<Recent>,
    ctx: &'a egui::Context,
}

/// Each method returns `None` once nobody is listening.
impl TitleSearch<'_> {
    /// Sends everything under `folder` that can be opened.
    fn look_in(&self, folder: &Path, depth: u32) -> Option<()> {
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
        paths.sort_by_cached_key(|path| path.to_string_lossy().to_lowercase());
        let sets = DiscSet::all_among(&paths);
        let set_of: HashMap<&PathBuf, &DiscSet> =
            sets.iter().flat_map(|set| set.files.iter().map(move |file| (file, set))).collect();
        for path in &paths {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if name.starts_with('.') {
                continue;
            }
            if !path.is_dir() {
                self.look_at_file(path, set_of.get(path).copied())?;
            } else if name.starts_with('!') {
                // An application.
                self.send_single(path)?;
            } else if depth > 0 {
                self.look_in(path, depth - 1)?;
            }
        }
        Some(())
    }

    /// `set` is the one that the file belongs to by its name.
    fn look_at_file(&self, path: &Path, set: Option<&DiscSet>) -> Option<()> {
        let kind = kind_of(path);
        let is_floppy = kind == Some(FileKind::Floppy);
        let set = set.filter(|set| is_floppy && kind_of(&set.files[0]) == kind && !set.stands_alone(path));
        match set {
            // A set's first disc stands for the rest.
            Some(set) if set.files[0] == path => {
                let mut discs = set.files.iter().filter(|file| !set.stands_alone(file));
                self.send(&set.name, path, discs.find_map(|file| (self.remembered)(file)))
            }
            None if is_floppy || matches!(kind, Some(FileKind::HardDisc | FileKind::Archive | FileKind::Program)) => {
                self.send_single(path)
            }
            Some(_) | None => Some(()),
        }
    }

    fn send_single(&self, path: &Path) -> Option<()> {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let without_type = stem.split(',').next().unwrap_or_default();
        self.send(without_type, path, (self.remembered)(path))
    }

    fn send(&self, name: &str, path: &Path, recent: Option<Recent>) -> Option<()> {
        self.found.send(Tile::new(name, Some(path.to_owned()), recent, self.ctx)).ok()?;
        self.ctx.request_repaint_after(Duration::from_millis(100));
        Some(())
    }
}

fn kind_of(path: &Path) -> Option<FileKind> {
    if path.is_file() { syracuse_session::identify(path).ok() } else { None }
}
