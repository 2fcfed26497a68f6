//! A file on a disc that is written afresh goes under a spare name, and takes the old file's place when it is
//! closed. So the disc holds the old file whole, however a run ends.
//!
//! Programs see only the new file, under its own name. The old one is given up early if its room is needed, so nothing
//! fails that would work on RISC OS.

use serde::{Deserialize, Serialize};
use syracuse_media::volume::{Entry, Volume, VolumeError};

use super::disc::{Disc, VolumeResult};
use super::place::Location;
use super::state::Names;
use super::system::FilingSystem;
use super::wildcard::same_name;
use crate::{Module, Os, Result};

const LONGEST_NAME: usize = 10;
const TAG: &str = "~part";

#[derive(Clone, Serialize, Deserialize)]
pub struct Draft {
    file: Location,
    /// The path, in the same directory, at which it is being written.
    spare: Vec<String>,
}

fn same_path(a: &[String], b: &[String]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same_name(a, b))
}

fn spare_name(name: &str, number: u32) -> String {
    let tag = if number == 1 { TAG.to_owned() } else { format!("{TAG}{number}") };
    name.chars().take(LONGEST_NAME.saturating_sub(tag.len())).chain(tag.chars()).collect()
}

impl Draft {
    /// Makes an empty file that is otherwise like the old one.
    fn start(volume: &mut dyn Volume, file: &Location) -> VolumeResult<Self> {
        let (old, parent) = (volume.entry(&file.path)?, file.parent());
        let mut paths = (1..).map(|number| parent.child(&spare_name(file.leaf(), number)).path);
        let spare = paths.find(|path| volume.entry(path).is_err()).ok_or(VolumeError::DirectoryFull)?;
        volume.save(&spare, old.load, old.exec, &[])?;
        volume.set_info(&spare, old.load, old.exec, old.attributes)?;
        Ok(Self { file: file.clone(), spare })
    }

    fn finish(&self, volume: &mut dyn Volume) -> VolumeResult<()> {
        // This fails, and spares the old file, if the disc has been swapped for another of the same name.
        let new = volume.entry(&self.spare)?;
        // It may have been locked while it was open.
        volume.set_info(&self.spare, new.load, new.exec, 0)?;
        volume.remove(&self.file.path)?;
        volume.rename(&self.spare, &self.file.path)?;
        volume.set_info(&self.file.path, new.load, new.exec, new.attributes)
    }
}

/// For a file that is about to be emptied and written piece by piece. With no room for a draft, it is written in place.
pub fn start(os: &mut Os, file: &Location, old_length: u32) {
    if file.system().driver(os).is_ok_and(FilingSystem::needs_drafts) && old_length > 0 {
        let draft = file.disc.with_bare(os, |volume| Draft::start(volume, file));
        Names::of_mut(os).drafts.extend(draft);
    }
}

/// For a file that has been closed. One that could not be written to its end is left beside the old one.
pub fn close(os: &mut Os, file: &Location, is_whole: bool) -> Result {
    let drafts = &mut Names::of_mut(os).drafts;
    match drafts.iter().position(|draft| draft.file.is(file)).map(|index| drafts.remove(index)) {
        Some(draft) if is_whole => file.disc.with_bare(os, |volume| draft.finish(volume)),
        _ => Ok(()),
    }
}

/// For a disc that has been given another name.
pub fn all_places<'a>(os: &'a mut Os) -> impl Iterator<Item = &'a mut Location> {
    Names::of_mut(os).drafts.iter_mut().map(|draft| &mut draft.file)
}

/// Works on a disc as programs are to see it.
pub fn through<T>(os: &mut Os, disc: &Disc, work: impl FnOnce(&mut dyn Volume) -> VolumeResult<T>) -> Result<T> {
    let mut drafts: Vec<Draft> = Names::of_mut(os).drafts.extract_if(.., |draft| draft.file.disc == *disc).collect();
    if drafts.is_empty() {
        return disc.with_bare(os, work);
    }
    let result = disc.with_bare(os, |volume| work(&mut Drafted { volume, drafts: &mut drafts }));
    Names::of_mut(os).drafts.append(&mut drafts);
    result
}

/// A disc with each draft shown in its old file's place.
struct Drafted<'a> {
    volume: &'a mut dyn Volume,
    drafts: &'a mut Vec<Draft>,
}

impl Drafted<'_> {
    fn is_spare(&self, path: &[String]) -> bool {
        self.drafts.iter().any(|draft| same_path(&draft.spare, path))
    }

    fn draft_of(&self, path: &[String]) -> Option<&Draft> {
        self.drafts.iter().find(|draft| same_path(&draft.file.path, path))
    }

    /// Where an object really is.
    fn real(&self, path: &[String]) -> VolumeResult<Vec<String>> {
        if self.is_spare(path) {
            return Err(VolumeError::NotFound);
        }
        Ok(self.draft_of(path).map_or(path, |draft| &draft.spare).to_vec())
    }

    /// Makes a change at a path, giving up old files for as long as they are in its way.
    fn change(
        &mut self,
        path: &[String],
        change: impl Fn(&mut dyn Volume, &[String]) -> VolumeResult<()>,
    ) -> VolumeResult<()> {
        loop {
            let result = self.real(path).and_then(|real| change(self.volume, &real));
            let parent = &path[..path.len().saturating_sub(1)];
            let is_in_the_way = |draft: &Draft| match result {
                Err(VolumeError::DiscFull) => true,
                Err(VolumeError::DirectoryFull) => same_path(&draft.file.parent().path, parent),
                _ => same_path(&draft.spare, path),
            };
            let Some(index) = self.drafts.iter().position(is_in_the_way) else { return result };
            self.drafts.remove(index).finish(self.volume)?;
        }
    }
}

impl Volume for Drafted<'_> {
    fn name(&self) -> String {
        self.volume.name()
    }

    fn entry(&mut self, path: &[String]) -> VolumeResult<Entry> {
        let entry = self.volume.entry(&self.real(path)?)?;
        Ok(match self.draft_of(path) {
            Some(draft) => Entry { name: draft.file.leaf().to_owned(), ..entry },
            None => entry,
        })
    }

    fn list(&mut self, path: &[String]) -> VolumeResult<Vec<Entry>> {
        let mut shown = Vec::new();
        for entry in self.volume.list(path)? {
            let path = [path, std::slice::from_ref(&entry.name)].concat();
            if self.draft_of(&path).is_some() {
                shown.push(self.entry(&path).unwrap_or(entry));
            } else if !self.is_spare(&path) {
                shown.push(entry);
            }
        }
        Ok(shown)
    }

    fn read(&mut self, path: &[String], offset: u32, length: u32) -> VolumeResult<Vec<u8>> {
        self.volume.read(&self.real(path)?, offset, length)
    }

    fn write(&mut self, path: &[String], offset: u32, data: &[u8]) -> VolumeResult<()> {
        self.change(path, |volume, path| volume.write(path, offset, data))
    }

    fn save(&mut self, path: &[String], load: u32, exec: u32, data: &[u8]) -> VolumeResult<()> {
        self.change(path, |volume, path| volume.save(path, load, exec, data))
    }

    fn set_length(&mut self, path: &[String], length: u32) -> VolumeResult<()> {
        self.change(path, |volume, path| volume.set_length(path, length))
    }

    fn set_info(&mut self, path: &[String], load: u32, exec: u32, attributes: u8) -> VolumeResult<()> {
        self.volume.set_info(&self.real(path)?, load, exec, attributes)
    }

    fn create_directory(&mut self, path: &[String]) -> VolumeResult<()> {
        self.change(path, |volume, path| volume.create_directory(path))
    }

    // What is open, or holds something open, is neither removed nor renamed.
    fn remove(&mut self, path: &[String]) -> VolumeResult<()> {
        self.volume.remove(&self.real(path)?)
    }

    fn rename(&mut self, from: &[String], to: &[String]) -> VolumeResult<()> {
        let from = self.real(from)?;
        self.change(to, |volume, to| volume.rename(&from, to))
    }

    fn space(&mut self) -> VolumeResult<(u64, u64)> {
        let (free, total) = self.volume.space()?;
        let old_files = self.drafts.iter().filter_map(|draft| self.volume.entry(&draft.file.path).ok());
        Ok((free + old_files.map(|old| u64::from(old.length)).sum::<u64>(), total))
    }
}
