//! Images: files that are directories too, by way of an image filing system. One is opened when a path first leads
//! through it, and closed when it is wanted as a file again.

use serde::{Deserialize, Serialize};
use syracuse_media::volume::{Entry, Volume};
use syracuse_riscos::swi;

use super::added::{Door, GuestVolume, func};
use super::disc::{Disc, VolumeResult};
use super::draft;
use super::errors::{self, carried};
use super::place::{Location, optional};
use super::state::Names;
use crate::files::guest::{self, Added, Entries, Request, Value};
use crate::{Module, Os, Result};

#[derive(Clone, Serialize, Deserialize)]
pub struct Image {
    pub place: Location,
    pub file_type: u32,
    entries: Entries,
    /// The handle of the file, and the image filing system's for the image.
    pub file: u8,
    handle: u32,
}

fn system_for(os: &Os, entry: &Entry) -> Option<(u32, Entries)> {
    let file_type = entry.file_type()?.into();
    let system = Added::of(os).image_systems.iter().find(|system| system.file_type == file_type)?;
    Some((file_type, system.entries))
}

pub fn is_image(os: &Os, entry: &Entry) -> bool {
    system_for(os, entry).is_some()
}

pub fn are_possible(os: &Os) -> bool {
    !Added::of(os).image_systems.is_empty()
}

fn find(os: &mut Os, reason: u32, r1: Value) -> Result<u32> {
    Ok(guest::call(os, Request::swi(swi::OS_Find, [reason.into(), r1]))?.r[0])
}

impl Image {
    fn open(os: &mut Os, place: Location, (file_type, entries): (u32, Entries)) -> Result<Self> {
        const UPDATE: u32 = 0xCF;
        const READ: u32 = 0x4F;
        let name = Value::Text(place.to_string());
        let file = find(os, UPDATE, name.clone()).or_else(|_| find(os, READ, name))?;
        let answer = guest::call(os, Request::code(entries.func, [func::NEW_IMAGE, file, 0].map(Value::Word)));
        let handle = answer.inspect_err(|_| drop(find(os, 0, file.into())))?.r[1];
        let image = Self { place, file_type, entries, file: file as u8, handle };
        Names::of_mut(os).images.push(image.clone());
        Ok(image)
    }

    /// It is forgotten even if that fails.
    pub fn close(&self, os: &mut Os) -> Result {
        let told = guest::call(os, Request::code(self.entries.func, [func::CLOSE_IMAGE, self.handle].map(Value::Word)));
        let closed = find(os, 0, u32::from(self.file).into());
        if !guest::is_postponed(os) {
            Names::of_mut(os).images.retain(|image| !image.place.is(&self.place));
        }
        told.and(closed).map(drop)
    }
}

/// The way into the innermost image that is, or holds, the directory at `path`.
fn image_door(os: &mut Os, disc: &Disc, path: &[String]) -> Result<Option<Door>> {
    let mut door = None;
    for depth in 1..=path.len() {
        let place = Location { disc: disc.clone(), path: path[..depth].to_vec() };
        let image = match Names::of(os).images.iter().find(|image| image.place.is(&place)) {
            Some(image) => image.clone(),
            None => {
                let entry = behind(os, disc, door.clone(), |volume| optional(volume.entry(&place.path)))?;
                let Some(entry) = entry else { break };
                match system_for(os, &entry) {
                    Some(system) => Image::open(os, place, system)?,
                    None if entry.is_directory => continue,
                    None => break,
                }
            }
        };
        door = Some(Door::of_image(image.entries, depth, image.handle));
    }
    Ok(door)
}

/// The way to the guest code that holds a directory's contents, unless one of our own filing systems does.
pub fn door_into(os: &mut Os, directory: &Location) -> Result<Option<Door>> {
    let image = if are_possible(os) { image_door(os, &directory.disc, &directory.path)? } else { None };
    Ok(image.or_else(|| Door::of_disc(os, &directory.disc)))
}

/// The same, for the object itself.
pub fn door_to(os: &mut Os, object: &Location) -> Result<Option<Door>> {
    door_into(os, &object.parent())
}

fn behind<T>(
    os: &mut Os,
    disc: &Disc,
    door: Option<Door>,
    work: impl FnOnce(&mut dyn Volume) -> VolumeResult<T>,
) -> Result<T> {
    let Some(door) = door else { return draft::through(os, disc, work) };
    work(&mut GuestVolume { os, door, name: disc.name.clone() }).map_err(|error| disc.system.volume_error(error))
}

/// A disc whose paths may lead into images.
pub struct WithImages<'a, 'b> {
    pub os: &'a mut Os<'b>,
    pub disc: &'a Disc,
}

fn parent(path: &[String]) -> &[String] {
    &path[..path.len().saturating_sub(1)]
}

impl WithImages<'_, '_> {
    fn within<T>(
        &mut self,
        directory: &[String],
        work: impl FnOnce(&mut dyn Volume) -> VolumeResult<T>,
    ) -> VolumeResult<T> {
        let door = image_door(self.os, self.disc, directory).map_err(carried)?;
        behind(self.os, self.disc, door, |volume| Ok(work(volume))).map_err(carried)?
    }
}

impl Volume for WithImages<'_, '_> {
    fn name(&self) -> String {
        self.disc.name.clone()
    }

    fn entry(&mut self, path: &[String]) -> VolumeResult<Entry> {
        self.within(parent(path), |volume| volume.entry(path))
    }

    fn list(&mut self, path: &[String]) -> VolumeResult<Vec<Entry>> {
        self.within(path, |volume| volume.list(path))
    }

    fn read(&mut self, path: &[String], offset: u32, length: u32) -> VolumeResult<Vec<u8>> {
        self.within(parent(path), |volume| volume.read(path, offset, length))
    }

    fn write(&mut self, path: &[String], offset: u32, data: &[u8]) -> VolumeResult<()> {
        self.within(parent(path), |volume| volume.write(path, offset, data))
    }

    fn save(&mut self, path: &[String], load: u32, exec: u32, data: &[u8]) -> VolumeResult<()> {
        self.within(parent(path), |volume| volume.save(path, load, exec, data))
    }

    fn set_length(&mut self, path: &[String], length: u32) -> VolumeResult<()> {
        self.within(parent(path), |volume| volume.set_length(path, length))
    }

    fn set_info(&mut self, path: &[String], load: u32, exec: u32, attributes: u8) -> VolumeResult<()> {
        self.within(parent(path), |volume| volume.set_info(path, load, exec, attributes))
    }

    fn create_directory(&mut self, path: &[String]) -> VolumeResult<()> {
        self.within(parent(path), |volume| volume.create_directory(path))
    }

    fn remove(&mut self, path: &[String]) -> VolumeResult<()> {
        self.within(parent(path), |volume| volume.remove(path))
    }

    fn rename(&mut self, from: &[String], to: &[String]) -> VolumeResult<()> {
        let [old, new] = [from, to].map(|path| image_door(self.os, self.disc, parent(path)).map_err(carried));
        match (old?, new?) {
            (None, None) => {}
            (Some(old), Some(new)) if old.leads_to_same_place_as(&new) => {}
            _ => return Err(carried(errors::bad_rename())),
        }
        self.within(parent(from), |volume| volume.rename(from, to))
    }

    fn space(&mut self) -> VolumeResult<(u64, u64)> {
        self.within(&[], |volume| volume.space())
    }
}
