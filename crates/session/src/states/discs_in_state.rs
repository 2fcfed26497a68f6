//! What a save state holds of the hard discs and archives, so that its machine can be shown them as it knew them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use syracuse_machine::Config;
use syracuse_timeline::{Labels, Medium};

use crate::discs::overlay::Change;
use crate::discs::{Guest, HostFiles, Moment, Mounted};

const VERSION: u8 = 1;

/// It is in a state's [`Labels::discs`], as CBOR after the version's byte. A state from Syracuse 0.1 has nothing there.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct DiscsInState {
    hard_discs: Vec<Option<Moment>>,
    /// The changes to each archive, by its name as a disc and its hash.
    archives: BTreeMap<(String, String), Vec<Change>>,
    /// The old contents of the files in each that the machine is replacing.
    #[serde(default)]
    old_files: BTreeMap<(String, String), Vec<Change>>,
}

fn key(volume: &Mounted) -> (String, String) {
    (volume.name.clone(), volume.source.1.clone())
}

fn hard_disc_label(media: &[Medium], index: usize) -> Option<&str> {
    media.iter().find(|medium| medium.slot == hard_disc_slot(index)).map(|medium| medium.sha256.as_str())
}

impl DiscsInState {
    /// The discs as they were before the machine's call number `call`.
    pub(crate) fn of(host: &mut HostFiles, call: usize) -> Self {
        let hard_discs = host.hard_discs.iter_mut().map(|disc| disc.moment(call)).collect();
        let mut discs = Self { hard_discs, ..Self::default() };
        for volume in &host.volumes {
            let Some((changes, old_files)) = volume.archive().map(|it| it.changes_before(call)) else { continue };
            discs.archives.insert(key(volume), changes);
            discs.old_files.insert(key(volume), old_files);
        }
        discs
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = vec![VERSION];
        ciborium::into_writer(self, &mut bytes).expect("plain data can be written to memory");
        bytes
    }

    pub(crate) fn from_labels(labels: &Labels) -> Result<Self, &'static str> {
        match &labels.discs[..] {
            [] => Ok(Self::default()),
            [VERSION, body @ ..] => {
                ciborium::from_reader(body).map_err(|_| "the save state is damaged: use another copy")
            }
            _ => Err("the save state is from a newer version: use a newer Syracuse"),
        }
    }

    pub(crate) fn hard_disc(&self, index: usize) -> Option<&Moment> {
        self.hard_discs.get(index)?.as_ref()
    }

    fn old_files(&self, volume: &Mounted) -> &[Change] {
        self.old_files.get(&key(volume)).map_or(&[], Vec::as_slice)
    }

    /// Whether none of the state's discs has been given anything since.
    pub(crate) fn are_current(&self, host: &mut HostFiles, media: &[Medium]) -> bool {
        let archive_is_current = |volume: &Mounted| match (volume.archive(), self.archives.get(&key(volume))) {
            (Some(archive), Some(changes)) => archive.is_as_at(changes, self.old_files(volume)),
            _ => true,
        };
        let labels = (0..).map_while(|index| Some((index, hard_disc_label(media, index)?)));
        host.volumes.iter().all(archive_is_current)
            && labels.into_iter().all(|(index, label)| {
                host.hard_discs.get_mut(index).is_some_and(|disc| disc.is_as_at(self.hard_disc(index), label))
            })
    }

    /// Shows the state's machine the discs that it knew.
    pub(crate) fn show(&self, host: &mut HostFiles, media: &[Medium], guest: Guest, config: &Config) {
        for index in 0..host.hard_discs.len() {
            let guest = host.guest_of(index, guest);
            let drive = host.drives.iter().position(|&in_drive| in_drive == index);
            let disc = &mut host.hard_discs[index];
            let fits_drive = drive.is_none_or(|drive| config.hard_discs[drive] == Some(disc.geometry_on(config.model)));
            disc.return_to(self.hard_disc(index), hard_disc_label(media, index), guest, fits_drive);
        }
        for volume in &mut host.volumes {
            let changes = self.archives.get(&key(volume)).map(Vec::as_slice);
            let old_files = self.old_files(volume);
            volume.archive_mut().into_iter().for_each(|archive| archive.return_to(changes, old_files));
        }
        host.start_new_line();
    }
}

pub(super) fn hard_disc_slot(index: usize) -> String {
    format!("hard disc {index}")
}
