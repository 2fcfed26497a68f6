//! Open files: FSEntry_Open, GetBytes, PutBytes, Args and Close. FileSwitch does the buffering.

use serde::{Deserialize, Serialize};
use syracuse_machine::{FileEvent, FileRequest};
use syracuse_media::file_type::{self, INCOMPLETE};
use syracuse_media::volume::{LOCKED, VolumeError};
use syracuse_riscos::error;

use super::HostFs;
use super::request::{Call, Failure, HostPath};

const BUFFER_SIZE: u32 = 1024;
const MAX_OPEN_FILES: usize = 255;
const MAY_WRITE: u32 = 1 << 31;
const MAY_READ: u32 = 1 << 30;
const IS_DIRECTORY: u32 = 1 << 29;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct OpenFile {
    place: HostPath,
    is_writable: bool,
    /// What FileSwitch has been promised. The host finds the space when it is written to.
    allocated: u32,
    /// It is being written afresh.
    #[serde(default)]
    is_replacement: bool,
}

fn whole_buffers(length: u32) -> u32 {
    length.checked_next_multiple_of(BUFFER_SIZE).unwrap_or(0u32.wrapping_sub(BUFFER_SIZE))
}

impl HostFs {
    fn handle(&mut self, call: &mut Call<'_>, handle: u32) -> Result<&mut OpenFile, Failure> {
        let file = self.open_files.get_mut(handle.wrapping_sub(1) as usize).and_then(Option::as_mut);
        let file = file.ok_or_else(|| Failure::new(error::BAD_HANDLE, "Channel"))?;
        if file.is_replacement {
            call.notify(file.place.volume, FileEvent::StillReplacing { path: &file.place.path });
        }
        Ok(file)
    }

    fn writable(&mut self, call: &mut Call<'_>, handle: u32) -> Result<HostPath, Failure> {
        let file = self.handle(call, handle)?;
        if file.is_writable {
            Ok(file.place.clone())
        } else {
            Err(Failure::new(error::NOT_OPEN_FOR_UPDATE, "Not open for update"))
        }
    }

    /// Refuses to disturb a file that is open: handles hold names, and would be left naming nothing.
    pub(super) fn check_closed(&self, place: &HostPath) -> Result<(), Failure> {
        let is_open = self.open_files.iter().flatten().any(|file| file.place.is(place));
        if is_open { Err(Failure::new(error::FILE_OPEN, "File open")) } else { Ok(()) }
    }

    pub(super) fn open(&mut self, call: &mut Call<'_>) -> Result<(), Failure> {
        const READ: u32 = 0;
        const CREATE: u32 = 1;
        const OPENOUT: u32 = 0x80;
        const OS_FIND_FLAGS: u32 = 0x3F;

        let place = call.place(call.r[1], &self.directories)?;
        let free = self.open_files.iter().position(Option::is_none).unwrap_or(self.open_files.len());
        if free >= MAX_OPEN_FILES {
            return Err(Failure::new(error::TOO_MANY_OPEN_FILES, "Too many open files"));
        }
        if call.r[0] == CREATE {
            self.check_closed(&place)?;
            let (load, exec) = file_type::stamp(file_type::DATA, call.date());
            call.notify(place.volume, FileEvent::Replacing { path: &place.path });
            call.tell(place.volume, FileRequest::Save { path: &place.path, load, exec, data: &[] })?;
        }
        // Seen on RISC OS 3.10: OPENOUT opens a file that exists for update, and only R5 tells it from OPENUP. No manual
        // promises that, but a wrong guess costs nothing more than a copy of the file.
        let is_written_over = call.r[0] > CREATE && call.r[5] & !OS_FIND_FLAGS == OPENOUT;
        if is_written_over {
            call.notify(place.volume, FileEvent::WritingOver { path: &place.path });
        }
        let Some(entry) = call.entry(&place)? else {
            call.r[1] = 0;
            return Ok(());
        };
        let is_writable = call.r[0] != READ && !entry.is_directory && entry.attributes & LOCKED == 0;
        let was_created = self.created.as_ref().is_some_and(|created| created.is(&place));
        let is_copied_into = was_created && (entry.load, entry.exec) == INCOMPLETE;
        let is_replacement = is_writable && (call.r[0] == CREATE || is_written_over || is_copied_into);
        let allocated = whole_buffers(entry.length);
        let kind = if entry.is_directory { IS_DIRECTORY } else { MAY_READ };
        let information = kind | if is_writable { MAY_WRITE } else { 0 };
        call.r[..5].copy_from_slice(&[information, free as u32 + 1, BUFFER_SIZE, entry.length, allocated]);
        self.open_files.resize(self.open_files.len().max(free + 1), None);
        self.open_files[free] = Some(OpenFile { place, is_writable, allocated, is_replacement });
        Ok(())
    }

    pub(super) fn get_bytes(&mut self, call: &mut Call<'_>) -> Result<(), Failure> {
        let [_, handle, buffer, length, offset, ..] = call.r;
        let file = self.handle(call, handle)?;
        let mut data = call.contents(&file.place, offset, length)?;
        data.resize(length as usize, 0);
        call.write(buffer, &data)
    }

    pub(super) fn put_bytes(&mut self, call: &mut Call<'_>) -> Result<(), Failure> {
        let [_, handle, buffer, length, offset, ..] = call.r;
        let place = self.writable(call, handle)?;
        let data = call.read(buffer, length)?;
        call.tell(place.volume, FileRequest::Write { path: &place.path, offset, data: &data })
    }

    pub(super) fn args(&mut self, call: &mut Call<'_>) -> Result<(), Failure> {
        const WRITE_EXTENT: u32 = 3;
        const READ_ALLOCATED: u32 = 4;
        const ENSURE_SIZE: u32 = 7;
        const WRITE_ZEROS: u32 = 8;
        const READ_STAMP: u32 = 9;

        let [reason, handle, value, count, ..] = call.r;
        match reason {
            WRITE_EXTENT => {
                let place = self.writable(call, handle)?;
                let file = self.handle(call, handle)?;
                if value == 0 && !file.is_replacement {
                    file.is_replacement = true;
                    call.notify(place.volume, FileEvent::Replacing { path: &place.path });
                }
                call.tell(place.volume, FileRequest::SetLength { path: &place.path, length: value })?;
            }
            READ_ALLOCATED => call.r[2] = self.handle(call, handle)?.allocated,
            ENSURE_SIZE => {
                let file = self.handle(call, handle)?;
                file.allocated = file.allocated.max(whole_buffers(value));
                call.r[2] = file.allocated;
            }
            WRITE_ZEROS => {
                let place = self.writable(call, handle)?;
                let end = value.checked_add(count).ok_or(VolumeError::DiscFull)?;
                let length = call.existing(&place)?.length;
                // Only what the file already holds needs clearing: it grows with zeros.
                let zeros = vec![0; Call::check_length(end.min(length).saturating_sub(value))? as usize];
                if !zeros.is_empty() {
                    call.tell(place.volume, FileRequest::Write { path: &place.path, offset: value, data: &zeros })?;
                }
                if end > length {
                    call.tell(place.volume, FileRequest::SetLength { path: &place.path, length: end })?;
                }
            }
            READ_STAMP => {
                let file = self.handle(call, handle)?;
                let entry = call.existing(&file.place)?;
                call.r[2] = entry.load;
                call.r[3] = entry.exec;
            }
            // The rest are notices, of which we have no need.
            _ => {}
        }
        Ok(())
    }

    pub(super) fn close(&mut self, call: &mut Call<'_>) -> Result<(), Failure> {
        let [_, handle, load, exec, ..] = call.r;
        let OpenFile { place, is_writable, .. } = self.handle(call, handle)?.clone();
        self.open_files[handle as usize - 1] = None;
        if is_writable {
            call.notify(place.volume, FileEvent::Closed { path: &place.path });
        }
        if is_writable && (load, exec) != (0, 0) {
            let attributes = call.existing(&place)?.attributes;
            call.tell(place.volume, FileRequest::SetInfo { path: &place.path, load, exec, attributes })?;
        }
        Ok(())
    }
}
