//! Reads and writes whole files through a small buffer, so that a long text takes none of the machine's memory.

use syracuse_kernel::{Error, Result};
use syracuse_riscos::reason::{fs_control, os_file, os_gbpb};
use syracuse_riscos::{error, swi};

use crate::apps::runtime::kit::{draft_name, file_type};
use crate::apps::runtime::{Buffer, System};

const LARGEST_FILE: usize = 8 << 20;
const BUFFER_SIZE: u32 = 4096;
// OS_Find's reasons. Those that open make an error of a missing file, or of a directory.
const CLOSE: u32 = 0;
const OPEN_TO_READ: u32 = 0x4F;
const OPEN_TO_WRITE: u32 = 0x8F;

/// An open file, and the block of the RMA by which its bytes pass.
struct Channel {
    handle: u32,
    buffer: u32,
}

impl Channel {
    async fn open(system: &System, reason: u32, path: &str) -> Result<Self> {
        let buffer = system.claim(BUFFER_SIZE).await?;
        match system.swi(swi::OS_Find, (reason, path)).await {
            Ok(reply) => Ok(Self { handle: reply.r[0], buffer }),
            Err(error) => system.free(buffer).await.and(Err(error)),
        }
    }

    async fn close(self, system: &System) -> Result {
        system.free(self.buffer).await?;
        system.swi(swi::OS_Find, (CLOSE, self.handle)).await.map(drop)
    }

    async fn read_all(&self, system: &System) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        while bytes.len() <= LARGEST_FILE {
            let left = system.swi(swi::OS_GBPB, (os_gbpb::READ, self.handle, self.buffer, BUFFER_SIZE)).await?.r[3];
            bytes.extend(system.read(self.buffer, BUFFER_SIZE.saturating_sub(left)).await?.as_bytes());
            if left != 0 {
                return Ok(bytes);
            }
        }
        Err(Error::new(error::BUFFER_OVERFLOW, format!("Files of over {} MB cannot be shown", LARGEST_FILE >> 20)))
    }

    async fn write_all(&self, system: &System, bytes: &[u8]) -> Result {
        for piece in bytes.chunks(BUFFER_SIZE as usize) {
            system.write(self.buffer, piece.to_vec()).await?;
            system.swi(swi::OS_GBPB, (os_gbpb::WRITE, self.handle, self.buffer, piece.len() as u32)).await?;
        }
        Ok(())
    }
}

pub async fn load(system: &System, path: &str) -> Result<Vec<u8>> {
    let channel = Channel::open(system, OPEN_TO_READ, path).await?;
    let bytes = channel.read_all(system).await;
    channel.close(system).await.and(bytes)
}

/// A file with no type counts as text.
pub async fn type_of(system: &System, path: &str) -> Result<u32> {
    let found = system.swi(swi::OS_File, (os_file::READ_TYPE, path)).await?.r[6];
    Ok(found.min(file_type::TEXT))
}

/// Whether saving would replace a file. A device or a directory is not one.
pub async fn is_file(system: &System, path: &str) -> Result<bool> {
    const NOTHING: u32 = 0;
    const DIRECTORY: u32 = 2;
    if path.ends_with(':') {
        return Ok(false);
    }
    let kind = system.swi(swi::OS_File, (os_file::READ_INFO_EXACTLY, path)).await?.r[0];
    Ok(!matches!(kind, NOTHING | DIRECTORY))
}

/// An old file stays until the new one is whole.
pub async fn save(system: &System, path: &str, file_type: u32, bytes: &[u8]) -> Result {
    const LONGEST_PATH: u32 = 400;
    if !is_file(system, path).await? {
        return save_new(system, path, file_type, bytes).await;
    }
    let call = (fs_control::CANONICALISE, path, Buffer::of(LONGEST_PATH as usize), 0, 0, LONGEST_PATH);
    let path = system.swi(swi::OS_FSControl, call).await?.buffer.text_at(0);
    let draft = draft_name(system, &path).await?;
    save_new(system, &draft, file_type, bytes).await?;
    if let Err(error) = delete(system, &path).await {
        return delete(system, &draft).await.and(Err(error));
    }
    system.swi(swi::OS_FSControl, (fs_control::RENAME, &draft, &path)).await.map(drop)
}

async fn delete(system: &System, path: &str) -> Result {
    system.swi(swi::OS_File, (os_file::DELETE, path)).await.map(drop)
}

/// Leaves nothing if it fails.
async fn save_new(system: &System, path: &str, file_type: u32, bytes: &[u8]) -> Result {
    let channel = Channel::open(system, OPEN_TO_WRITE, path).await?;
    let outcome = channel.write_all(system, bytes).await;
    if let Err(error) = outcome.and(channel.close(system).await) {
        delete(system, path).await.ok();
        return Err(error);
    }
    system.swi(swi::OS_File, (os_file::SET_TYPE, path, file_type)).await.map(drop)
}
