//! Opening a hard disc: its image, and the changes that are saved elsewhere.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use syracuse_media::hard_disc::{self, Layout};
use syracuse_media::volume::Storage;

use super::going_back::stamp_1;
use super::image::history::Need;
use super::image::{Image, ImageSource};
use super::{HardDisc, Home};
use crate::discs::overlay::{Base, Contents, Difference, Original, Overlay, Part, Shelf, key_1};
use crate::discs::write_back::{Sectors, Version};
use crate::report::{Error, Message, Result, shown};
use crate::store::{self, LockedFile, Unwritable, leaf};

/// Enough of an image to hold its boot block, and so its name and size.
const SAMPLE: u64 = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    Write,
    /// The guest may write, but not to the file: `--read-only`.
    Try,
    /// Nothing is written anywhere.
    Look,
}

pub(crate) struct Opener<'a> {
    pub access: Access,
    pub shelf: &'a Shelf,
    /// Where files that have been moved may have come from, or gone to.
    pub known_folders: &'a [PathBuf],
    pub password: Option<&'a str>,
}

/// Tells a disc from others by its maps and directories, which takes no time however much it holds.
fn fingerprint(image: &mut Image) -> io::Result<String> {
    if image.survey.discs == 0 {
        return Ok(image.version()?.to_string());
    }
    Ok(Version::default().after(&Sectors::default(), &image.survey.catalogue).to_string())
}

fn sectors_in(contents: Option<Contents>, image: &mut Image) -> Sectors {
    match contents {
        Some(Contents::Blocks(sectors)) => sectors,
        Some(Contents::HardDisc(difference)) => {
            image.assume_base(&difference.base);
            difference.sectors
        }
        _ => Sectors::default(),
    }
}

impl Opener<'_> {
    /// Returns the disc, and a hash that names it as a title.
    pub(crate) fn image(&self, path: &Path, disc: hard_disc::HardDisc, file: File) -> Result<(HardDisc, String)> {
        self.try_image(path, disc, file).map_err(|error| Error::reading(path, &error))
    }

    fn try_image(&self, path: &Path, disc: hard_disc::HardDisc, mut file: File) -> io::Result<(HardDisc, String)> {
        let (layout, mut messages) = (disc.layout, Vec::new());
        file.rewind()?;
        let hash = store::sha256_of((&file).take(if disc.unpacked.is_some() { u64::MAX } else { SAMPLE }))?;
        let version = store::sha256(format!("{hash} {:?}", file.metadata()?.modified().ok()).as_bytes());
        let place = store::sha256(store::full(path).as_os_str().as_encoded_bytes());
        let key_1 = if disc.unpacked.is_some() { key_1(&hash) } else { format!("{place:.16}{version:.16}") };

        let lock = || if self.access == Access::Write { LockedFile::open(path) } else { Err(Unwritable::ReadOnly) };
        let source = match disc.unpacked {
            Some(unpacked) => ImageSource::Unpacked(unpacked),
            None => match lock() {
                Ok(locked) => ImageSource::Owned(locked),
                Err(Unwritable::InUse) => ImageSource::Shared(store::held_to_read(file, path)),
                Err(Unwritable::ReadOnly) => ImageSource::ReadOnly(store::held_to_read(file, path)),
            },
        };
        let is_taken = matches!(source, ImageSource::Shared(_));
        let mut image = Image::open(source, path, layout, self.known_folders)?;
        let (home, layer) = if is_taken {
            messages.push(in_use(path));
            // The holder then keeps for us the sectors that it overwrites.
            let _ = image.keep(Need::State);
            (Home::Taken, Sectors::default())
        } else if image.is_unpacked() {
            let found = self.shelf.open(Original::new(path, &hash, Part::HardDisc), &key_1, &mut messages);
            (found.0.map_or(Home::Memory, Home::Overlay), sectors_in(found.1, &mut image))
        } else {
            self.saved_changes(path, &mut image, &key_1, &mut messages)?
        };

        let modified = if image.is_unpacked() { 0 } else { image.stamp.modified };
        let stamp_1 = stamp_1(modified, layout.size(), &layer);
        let mut disc = HardDisc::new(leaf(path), layout, image, home, layer, self.shelf.spare_folder());
        disc.messages = messages;
        disc.stamp_1 = Some(stamp_1);
        disc.take_in_overlay();
        if self.access != Access::Look && disc.is_cut_short() {
            disc.messages.push(Message::Warning(format!(
                "{} is cut short, so parts of some files read as zeros (on the command line: \
                 `syracuse disc check` names them)",
                shown(path)
            )));
        }
        Ok((disc, hash))
    }

    /// The changes that were made while an image could not be written, or was not to be.
    fn saved_changes(
        &self,
        path: &Path,
        image: &mut Image,
        key_1: &str,
        messages: &mut Vec<Message>,
    ) -> io::Result<(Home, Sectors)> {
        let fingerprint = fingerprint(image)?;
        let original = |part| Original::new(path, &fingerprint, part);
        // Version 1 does not say which kind its overlay is, so that is never put into the image.
        let own_key_1 = if image.is_owned() || self.access == Access::Try { "" } else { key_1 };
        let (mut overlay, mut contents) = self.shelf.open(original(Part::HardDisc), own_key_1, messages);
        if contents.is_none() && self.access == Access::Try {
            (overlay, contents) = self.shelf.open(original(Part::Trial), key_1, messages);
        } else if contents.is_none()
            && let Some(trial) = self.shelf.find(&original(Part::Trial), key_1)
        {
            if image.is_owned() {
                // They can then still be opened after the image has moved on.
                let _ = image.keep(Need::Disc);
            }
            messages.push(Message::Info(format!(
                "the changes made to {} while it was not to be written are not in use; they are in {}",
                shown(path),
                shown(&trial)
            )));
        }
        if contents.is_none() && !image.is_owned() {
            messages.extend(self.shelf.outdated_in_version_1(path, key_1));
        }
        if image.is_owned() && contents.is_none() {
            return Ok((Home::Image, Sectors::default()));
        }
        Ok((overlay.map_or(Home::Memory, Home::Overlay), sectors_in(contents, image)))
    }

    /// Opens a file that holds a disc's difference from an image.
    pub(crate) fn difference(&self, path: &Path, difference: Difference) -> HardDisc {
        let Difference { base, layout, sectors, catalogue } = difference;
        let mut messages = Vec::new();
        let places = base.places(store::folder_of(path), self.known_folders);
        let image = places.iter().find_map(|place| self.base(place, &base, layout)).unwrap_or_else(|| {
            messages.push(Message::Warning(format!(
                "{} holds only its differences from {}, which {}, so only the files that were written to it can be \
                 read; put that image and its history, as they were, beside it",
                shown(path),
                shown(Path::new(&base.path)),
                if places.is_empty() { "cannot be found" } else { "has been changed by another program" }
            )));
            let mut gone = Image::gone(PathBuf::from(&base.path), layout, base.version, catalogue);
            gone.id = base.id;
            gone
        });
        let home = match (self.access, Overlay::at(path, self.access == Access::Write)) {
            (Access::Write, Ok(file)) => Home::Restored(file),
            (Access::Write, Err(Unwritable::InUse)) => {
                messages.push(in_use(path));
                Home::Taken
            }
            (Access::Write, Err(Unwritable::ReadOnly)) => Home::Protected,
            (Access::Try, _) if self.shelf.keeps_changes() => Home::Protected,
            _ => Home::Memory,
        };
        let mut disc = HardDisc::new(leaf(path), layout, image, home, sectors, self.shelf.spare_folder());
        disc.messages = messages;
        disc
    }

    /// The image at `place`, if it can be shown at the version that a difference is from.
    fn base(&self, place: &Path, base: &Base, layout: Layout) -> Option<Image> {
        let (file, version) = (File::open(place).ok()?, base.version?);
        let options = syracuse_media::Options { password: self.password.map(str::to_owned), ..Default::default() };
        let opened = syracuse_media::open(&leaf(place), BufReader::new(&file), &options).ok()?;
        let syracuse_media::Media::HardDisc(disc) = opened else { return None };
        let source = match disc.unpacked {
            Some(unpacked) => ImageSource::Unpacked(unpacked),
            None if self.access == Access::Write => ImageSource::Shared(file),
            None => ImageSource::ReadOnly(file),
        };
        let then = [store::folder_of(Path::new(&base.path)).to_owned()];
        let mut image = Image::open(source, place, layout, &[&then, self.known_folders].concat()).ok()?;
        image.assume_base(base);
        image.go_back_to(version).then_some(image)
    }
}

fn in_use(path: &Path) -> Message {
    Message::Warning(format!("{} is in use by another Syracuse, so changes made here do not go into it", shown(path)))
}

impl HardDisc {
    pub(crate) fn differs_from_its_file(&self) -> bool {
        !self.layer.is_empty() || !self.image.is_up_to_date()
    }

    /// Names it as a title, as the start of an image does.
    pub(crate) fn hash_of_start(&mut self) -> String {
        let mut start = [0; SAMPLE as usize];
        let _ = self.read_at(0, &mut start);
        store::sha256(&start)
    }

    /// Puts into an image that can now be written the changes that were made while it could not.
    fn take_in_overlay(&mut self) {
        let Home::Overlay(overlay) = &mut self.home else { return };
        if self.image.is_owned()
            && overlay.locked_file().is_some()
            && self.image.write(&self.layer, &self.survey).is_ok()
        {
            overlay.remove();
            self.home = Home::Image;
            self.layer = Sectors::default();
            let text =
                format!("{} can now be written, so it has been given its saved changes", shown(&self.image.path));
            self.messages.push(Message::Info(text));
        }
    }
}
