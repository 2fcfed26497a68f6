//! User messages, and their actions' numbers.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Error, Result};
use syracuse_riscos::swi;

use super::reason;
use crate::apps::runtime::system::{Block, Buffer, System};
pub use crate::numbers::action::*;

/// As a destination.
pub const EVERYONE: u32 = 0;

const HEADER_SIZE: usize = 20;
const LARGEST: usize = 256;
/// The most that follows the header.
pub const MOST_DATA: usize = LARGEST - HEADER_SIZE;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Message {
    pub sender: u32,
    pub my_ref: u32,
    pub your_ref: u32,
    pub action: u32,
    /// What the manuals have at +20 is at 0 here.
    pub data: Block,
}

impl Message {
    pub fn new(action: u32, data: impl Into<Block>) -> Self {
        Self { action, data: data.into(), ..Self::default() }
    }

    pub fn decode(block: &Block) -> Self {
        let [size, sender, my_ref, your_ref, action] = block.words_at(0);
        let size = (size as usize).clamp(HEADER_SIZE, LARGEST) - HEADER_SIZE;
        Self { sender, my_ref, your_ref, action, data: Block::new().bytes(block.bytes_from(HEADER_SIZE)).sized(size) }
    }

    pub fn fits(&self) -> bool {
        self.data.size() <= MOST_DATA
    }

    /// With its header, as Wimp_SendMessage takes it.
    pub fn encode(&self) -> Result<Block> {
        let data = self.data.clone().aligned();
        if data.size() > MOST_DATA {
            return Err(Error::buffer_overflow());
        }
        let size = (HEADER_SIZE + data.size()) as u32;
        Ok(Block::from([size, self.sender, self.my_ref, self.your_ref, self.action]).bytes(data.as_bytes()))
    }

    /// Sends it to a task, a window's owner or [`EVERYONE`], and gives its reference.
    pub async fn send(&self, system: &System, to: u32) -> Result<u32> {
        self.post(system, reason::MESSAGE, to, 0).await
    }

    /// The same, but it comes back as `Event::Bounced` unless it is answered.
    pub async fn send_recorded(&self, system: &System, to: u32) -> Result<u32> {
        self.post(system, reason::RECORDED_MESSAGE, to, 0).await
    }

    /// The same, to the owner of an icon, which may be on the icon bar.
    pub async fn send_to_icon(&self, system: &System, window: u32, icon: u32) -> Result<u32> {
        self.post(system, reason::RECORDED_MESSAGE, window, icon).await
    }

    /// The same, but not recorded.
    pub async fn tell_icon(&self, system: &System, window: u32, icon: u32) -> Result<u32> {
        self.post(system, reason::MESSAGE, window, icon).await
    }

    pub async fn reply(&self, system: &System, action: u32, data: impl Into<Block>) -> Result<u32> {
        Self { your_ref: self.my_ref, ..Self::new(action, data) }.send(system, self.sender).await
    }

    pub async fn reply_recorded(&self, system: &System, action: u32, data: impl Into<Block>) -> Result<u32> {
        Self { your_ref: self.my_ref, ..Self::new(action, data) }.send_recorded(system, self.sender).await
    }

    /// Stops a recorded message from going further, or back to its sender.
    pub async fn acknowledge(&self, system: &System) -> Result {
        let acknowledgement = Self { your_ref: self.my_ref, ..self.clone() };
        acknowledgement.post(system, reason::ACKNOWLEDGE, self.sender, 0).await.map(drop)
    }

    async fn post(&self, system: &System, reason: u32, to: u32, icon: u32) -> Result<u32> {
        let reply = system.swi(swi::Wimp_SendMessage, (reason, Buffer(self.encode()?), to, icon)).await?;
        Ok(Self::decode(&reply.buffer).my_ref)
    }
}
