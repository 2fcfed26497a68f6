//! HostFS: the host's folders and archives, as discs.

use serde::{Deserialize, Serialize};
use syracuse_kernel::files::{Disc, Drives, FilingSystem, SystemId, VolumeResult};
use syracuse_kernel::{Calls, Command, Module, Os, Result, command, files};
use syracuse_machine::{FileEvent, FileRequest, Host, Reply, Request};
use syracuse_media::file_type;
use syracuse_media::volume::{Entry, Volume, VolumeError};
use syracuse_riscos::wording;

const ID: SystemId = SystemId::new(0x99, "HostFS");

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct HostFiles;

impl Module for HostFiles {
    const TITLE: &str = "HostFS";

    fn register(calls: &mut Calls) {
        calls.provide::<&dyn FilingSystem>(&Self);
        calls.commands(COMMANDS);
    }
}

const COMMANDS: &[Command] = &[command("HostFS", "", (0, 0), "Selects the host's folders.", select)];

fn select(os: &mut Os, _: &str) -> Result {
    files::select(os, &ID);
    Ok(())
}

impl FilingSystem for HostFiles {
    fn ids(&self, _os: &Os) -> Vec<SystemId> {
        vec![ID]
    }

    fn module_titles(&self) -> &[&str] {
        &["HostFS"]
    }

    fn drives(&self) -> Drives {
        Drives::Listed
    }

    fn mount<'a>(&self, os: &'a mut Os, disc: &Disc) -> VolumeResult<Box<dyn Volume + 'a>> {
        Ok(Box::new(HostVolume::open(os.host, disc.drive)?))
    }

    fn start_drives(&self) -> &[(u8, u8)] {
        &[(1, 0)]
    }

    /// The host is asked for just those, so that a program which reads a large folder a few names at a time takes time
    /// in proportion.
    fn list_part(
        &self,
        os: &mut Os,
        drive: u8,
        path: &[String],
        start: u32,
        count: u32,
    ) -> Option<VolumeResult<Vec<Entry>>> {
        Some(match os.host.call(Request::File { volume: drive, request: FileRequest::List { path, start, count } }) {
            Ok(Reply::Entries(entries)) => Ok(entries),
            other => Err(other.err().unwrap_or_else(unexpected_reply)),
        })
    }

    /// The host keeps its own files safe, given this news.
    fn notify(&self, os: &mut Os, drive: u8, event: FileEvent<'_>) {
        os.host.notify(Some(drive), event);
    }

    fn boot_command(&self, os: &mut Os) -> Option<String> {
        let found = files::find_exactly(os, &format!("HostFS:$.{}", wording::BOOT_FILE)).ok()??;
        Some(wording::boot_command(&found.path, found.entry.file_type() == Some(file_type::TEXT)))
    }
}

pub fn unexpected_reply() -> VolumeError {
    VolumeError::Other("the host gave the wrong kind of reply".into())
}

/// One of the host's volumes, through the machine's recordable door.
struct HostVolume<'a> {
    host: &'a mut dyn Host,
    volume: u8,
    name: String,
}

impl<'a> HostVolume<'a> {
    fn open(host: &'a mut dyn Host, volume: u8) -> VolumeResult<Self> {
        match host.call(Request::File { volume, request: FileRequest::Name })? {
            Reply::Name(name) => Ok(Self { host, volume, name }),
            _ => Err(unexpected_reply()),
        }
    }

    fn call(&mut self, request: FileRequest) -> VolumeResult<Reply> {
        self.host.call(Request::File { volume: self.volume, request })
    }
}

impl Volume for HostVolume<'_> {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn entry(&mut self, path: &[String]) -> VolumeResult<Entry> {
        match self.call(FileRequest::Entry { path })? {
            Reply::Entry(entry) => Ok(entry),
            _ => Err(unexpected_reply()),
        }
    }

    fn list(&mut self, path: &[String]) -> VolumeResult<Vec<Entry>> {
        match self.call(FileRequest::List { path, start: 0, count: u32::MAX })? {
            Reply::Entries(entries) => Ok(entries),
            _ => Err(unexpected_reply()),
        }
    }

    fn read(&mut self, path: &[String], offset: u32, length: u32) -> VolumeResult<Vec<u8>> {
        match self.call(FileRequest::Read { path, offset, length })? {
            Reply::Data(data) => Ok(data),
            _ => Err(unexpected_reply()),
        }
    }

    fn write(&mut self, path: &[String], offset: u32, data: &[u8]) -> VolumeResult<()> {
        self.call(FileRequest::Write { path, offset, data }).map(drop)
    }

    fn save(&mut self, path: &[String], load: u32, exec: u32, data: &[u8]) -> VolumeResult<()> {
        self.call(FileRequest::Save { path, load, exec, data }).map(drop)
    }

    fn set_length(&mut self, path: &[String], length: u32) -> VolumeResult<()> {
        self.call(FileRequest::SetLength { path, length }).map(drop)
    }

    fn set_info(&mut self, path: &[String], load: u32, exec: u32, attributes: u8) -> VolumeResult<()> {
        self.call(FileRequest::SetInfo { path, load, exec, attributes }).map(drop)
    }

    fn create_directory(&mut self, path: &[String]) -> VolumeResult<()> {
        self.call(FileRequest::CreateDirectory { path }).map(drop)
    }

    fn remove(&mut self, path: &[String]) -> VolumeResult<()> {
        self.call(FileRequest::Remove { path }).map(drop)
    }

    fn rename(&mut self, from: &[String], to: &[String]) -> VolumeResult<()> {
        self.call(FileRequest::Rename { from, to }).map(drop)
    }

    fn space(&mut self) -> VolumeResult<(u64, u64)> {
        match self.call(FileRequest::Space)? {
            Reply::Space { free, total } => Ok((free, total)),
            _ => Err(unexpected_reply()),
        }
    }
}
