//! Reads and writes whole files through a small buffer, so that a long text takes none of the machine's memory.

use syracuse_kernel::{Error, Result};
use syracuse_riscos::reason::{os_file, os_gbpb};
use syracuse_riscos::{error, swi};

use crate::apps::runtime::System;
use crate::apps::runtime::kit::file_type;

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

pub async fn save(system: &System, path: &str, file_type: u32, bytes: &[u8]) -> Result {
    let channel = Channel::open(system, OPEN_TO_WRITE, path).await?;
    let outcome = channel.write_all(system, bytes).await;
    outcome.and(channel.close(system).await)?;
    system.swi(swi::OS_File, (os_file::SET_TYPE, path, file_type)).await.map(drop)
}
