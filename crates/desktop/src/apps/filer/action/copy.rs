//! Copying one file, a piece at a time.
//!
//! No file is left open between pieces. Unless the copy is a new file and one piece, it has another name until it is
//! whole, so a job that fails or is stopped has neither spoilt an old file nor left half of a new one in its place.

use serde::{Deserialize, Serialize};
use syracuse_kernel::layout::APPLICATION;
use syracuse_kernel::{Error, Result};
use syracuse_riscos::reason::{os_file, os_gbpb};
use syracuse_riscos::{error, swi};

use crate::apps::filer::files::{self, Entry, media, path};
use crate::apps::runtime::System;
use crate::apps::runtime::kit::draft_name;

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
    /// A slot is the better, since its pages go back to the free pool afterwards. Small pieces keep the desktop
    /// lively, but large ones spare a user who has to swap discs for each.
    pub async fn claim(system: &System, swaps_discs: bool) -> Result<Self> {
        const USUAL: u32 = 32 << 10;
        const MOST: u32 = 1600 << 10;
        const LEFT_FOR_OTHERS: u32 = 96 << 10;
        const LEAST: u32 = 2 << 10;
        const UNCHANGED: i32 = -1;
        let free = system.swi(swi::Wimp_SlotSize, (UNCHANGED, UNCHANGED)).await?.r[2];
        let wanted = if swaps_discs { free.saturating_sub(LEFT_FOR_OTHERS).clamp(USUAL, MOST) } else { USUAL };
        Ok(match system.swi(swi::Wimp_SlotSize, (wanted, UNCHANGED)).await?.r[0] {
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
    step: Step,
    is_onto_itself: bool,
    /// The job knows that there is a file in the way.
    pub may_replace: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Step {
    Reading,
    /// A piece is in memory.
    Writing,
    /// The draft is whole.
    Written,
    OldDeleted,
    /// Nothing is in the draft's way.
    Cleared,
    Named,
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
        Self {
            source,
            destination,
            entry,
            draft: None,
            copied: 0,
            step: Step::Reading,
            is_onto_itself: false,
            may_replace: false,
        }
    }

    pub fn copied(&self) -> u32 {
        self.copied
    }

    fn piece_size(&self, room: Room) -> u32 {
        self.entry.length.saturating_sub(self.copied).min(room.size.max(1))
    }

    pub async fn read_piece(&mut self, system: &System, room: Room) -> Result {
        if self.step == Step::Reading {
            transfer(system, os_gbpb::READ_AT, &self.source, room, self.copied, self.piece_size(room)).await?;
            self.step = Step::Writing;
        }
        Ok(())
    }

    /// After an error it may be called again.
    pub async fn advance(&mut self, system: &System, room: Room) -> Result<Progress> {
        if self.step >= Step::Written {
            return self.put_in_place(system).await;
        }
        self.read_piece(system, room).await?;
        let Entry { load, exec, length, attributes, .. } = self.entry;
        let size = self.piece_size(room);
        if size == length && self.draft.is_none() && files::find(system, &self.destination).await?.is_none() {
            let end = room.address.wrapping_add(length);
            system.swi(swi::OS_File, (os_file::SAVE, &self.destination, load, exec, room.address, end)).await?;
            self.step = Step::Named;
            files::set_attributes(system, &self.destination, attributes).await?;
            return Ok(Progress::Whole);
        }
        let draft = match &self.draft {
            Some(draft) => draft.clone(),
            None => self.make_draft(system).await?,
        };
        transfer(system, os_gbpb::WRITE_AT, &draft, room, self.copied, size).await?;
        self.copied += size;
        if self.copied < length {
            self.step = Step::Reading;
            return Ok(Progress::Partial);
        }
        self.step = Step::Written;
        self.put_in_place(system).await
    }

    async fn make_draft(&mut self, system: &System) -> Result<String> {
        let name = path::checked(draft_name(system, &self.destination).await?)?;
        let Entry { load, exec, length, .. } = self.entry;
        system.swi(swi::OS_File, (os_file::CREATE, &name, load, exec, 0, length)).await?;
        Ok(self.draft.insert(name).clone())
    }

    /// Each step is noted as it is done, so that trying again never repeats one.
    async fn put_in_place(&mut self, system: &System) -> Result<Progress> {
        let draft = self.draft.clone().unwrap_or_default();
        if self.step == Step::Written {
            self.step = match files::find(system, &self.destination).await? {
                None => Step::Cleared,
                Some(old) if !self.may_replace => {
                    return Err(Error::new(error::ALREADY_EXISTS, format!("Another '{}' has appeared", old.name)));
                }
                Some(old) => {
                    files::delete(system, &self.destination, &old).await?;
                    Step::OldDeleted
                }
            };
        }
        if self.step == Step::OldDeleted {
            let may_be_one_file = !media::may_share_drive(&self.source, &self.destination);
            self.is_onto_itself = may_be_one_file && files::find(system, &self.source).await?.is_none();
            self.step = Step::Cleared;
        }
        if self.step == Step::Cleared {
            files::rename(system, &draft, &self.destination, &Entry::default()).await?;
            self.step = Step::Named;
        }
        let Entry { load, exec, attributes, .. } = self.entry;
        system.swi(swi::OS_File, (os_file::WRITE_INFO, &self.destination, load, exec, 0, attributes)).await?;
        Ok(if self.is_onto_itself { Progress::OntoItself } else { Progress::Whole })
    }

    /// Removes what there is of an unfinished copy, if that can be done. Once the old file has gone, the draft may be
    /// all that there is, and stays.
    pub async fn discard(self, system: &System) {
        if let Some(draft) = self.draft.filter(|_| self.step <= Step::Written) {
            system.swi(swi::OS_File, (os_file::DELETE, &draft)).await.ok();
        }
    }
}

pub fn changed(name: &str) -> Error {
    Error::new(error::END_OF_FILE, format!("'{name}' changed while it was being copied"))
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
        return Err(changed(name));
    }
    closed.map(drop)
}
