//! Copying one file, a piece at a time.
//!
//! No file is left open between pieces. Unless the copy is a new file and one piece, it has another name until it is
//! whole, so a job that fails or is stopped has neither spoilt an old file nor left half of a new one in its place.

use serde::{Deserialize, Serialize};
use syracuse_kernel::layout::APPLICATION;
use syracuse_kernel::{Error, Result};
use syracuse_riscos::reason::{os_file, os_gbpb};
use syracuse_riscos::{error, swi};

use crate::apps::filer::files::{self, Entry, path};
use crate::apps::runtime::System;

// OS_Find's reasons, with an error for anything but a file.
const CLOSE: u32 = 0;
const OPEN_TO_READ: u32 = 0x4F;
const OPEN_TO_UPDATE: u32 = 0xCF;

/// The memory that files pass through.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Room {
    address: u32,
    size: u32,
}

impl Room {
    /// A slot is the better, since its pages go back to the free pool afterwards.
    pub async fn claim(system: &System) -> Result<Self> {
        const WANTED: u32 = 32 << 10;
        const LEAST: u32 = 2 << 10;
        const UNCHANGED: i32 = -1;
        Ok(match system.swi(swi::Wimp_SlotSize, (WANTED, UNCHANGED)).await?.r[0] {
            ..LEAST => Self { address: system.claim(LEAST).await?, size: LEAST },
            size => Self { address: APPLICATION, size },
        })
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct FileCopy {
    source: String,
    destination: String,
    entry: Entry,
    /// The name that it has meanwhile, once that file has been made.
    draft: Option<String>,
    copied: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    Partial,
    Whole,
    /// The source and the destination were one file, reached two ways. It is still there.
    OntoItself,
}

impl FileCopy {
    pub fn new(source: String, destination: String, entry: Entry) -> Self {
        Self { source, destination, entry, draft: None, copied: 0 }
    }

    pub fn copied(&self) -> u32 {
        self.copied
    }

    /// After an error it may be called again.
    pub async fn advance(&mut self, system: &System, room: Room) -> Result<Progress> {
        let Entry { load, exec, length, attributes, .. } = self.entry;
        let size = length.saturating_sub(self.copied).min(room.size.max(1));
        transfer(system, os_gbpb::READ_AT, &self.source, room, self.copied, size).await?;
        if size == length && self.draft.is_none() && files::find(system, &self.destination).await?.is_none() {
            let end = room.address.wrapping_add(length);
            system.swi(swi::OS_File, (os_file::SAVE, &self.destination, load, exec, room.address, end)).await?;
            files::set_attributes(system, &self.destination, attributes).await?;
            return Ok(Progress::Whole);
        }
        let draft = match &self.draft {
            Some(draft) => draft.clone(),
            None => self.make_draft(system).await?,
        };
        transfer(system, os_gbpb::WRITE_AT, &draft, room, self.copied, size).await?;
        self.copied += size;
        if self.copied < length { Ok(Progress::Partial) } else { self.put_in_place(system, &draft).await }
    }

    async fn make_draft(&mut self, system: &System) -> Result<String> {
        const MOST_DRAFTS: u32 = 100;
        let directory = path::parent(&self.destination).unwrap_or_default();
        for number in 0..MOST_DRAFTS {
            let name = path::join(directory, &format!("Copying{number}"))?;
            if files::find(system, &name).await?.is_none() && !path::is_same(&name, &self.destination) {
                let Entry { load, exec, length, .. } = self.entry;
                system.swi(swi::OS_File, (os_file::CREATE, &name, load, exec, 0, length)).await?;
                return Ok(self.draft.insert(name).clone());
            }
        }
        Err(Error::new(error::DIRECTORY_FULL, format!("'{directory}' has too many unfinished copies")))
    }

    async fn put_in_place(&mut self, system: &System, draft: &str) -> Result<Progress> {
        let mut progress = Progress::Whole;
        if let Some(old) = files::find(system, &self.destination).await? {
            files::delete(system, &self.destination, &old).await?;
            if files::find(system, &self.source).await?.is_none() {
                progress = Progress::OntoItself;
                // The draft is now all that there is, so it must not be discarded.
                self.draft = None;
            }
        }
        files::rename(system, draft, &self.destination, &Entry::default()).await?;
        self.draft = None;
        let Entry { load, exec, attributes, .. } = self.entry;
        system.swi(swi::OS_File, (os_file::WRITE_INFO, &self.destination, load, exec, 0, attributes)).await?;
        Ok(progress)
    }

    /// Removes what there is of an unfinished copy, if that can be done.
    pub async fn discard(self, system: &System) {
        if let Some(draft) = self.draft {
            system.swi(swi::OS_File, (os_file::DELETE, &draft)).await.ok();
        }
    }
}

/// Reads or writes one piece of a file.
async fn transfer(system: &System, reason: u32, name: &str, room: Room, offset: u32, size: u32) -> Result {
    if size == 0 {
        return Ok(());
    }
    let mode = if reason == os_gbpb::READ_AT { OPEN_TO_READ } else { OPEN_TO_UPDATE };
    let handle = system.swi(swi::OS_Find, (mode, name)).await?.r[0];
    if handle == 0 {
        return Err(files::not_found(name));
    }
    let moved = system.swi(swi::OS_GBPB, (reason, handle, room.address, size, offset)).await;
    let closed = system.swi(swi::OS_Find, (CLOSE, handle)).await;
    if moved?.r[3] != 0 {
        return Err(Error::new(error::END_OF_FILE, format!("'{name}' changed while it was being copied")));
    }
    closed.map(drop)
}
