//! User messages, and their actions' numbers.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Error, Result};
use syracuse_riscos::swi;

use super::event::reason;
use crate::apps::runtime::system::{Block, Buffer, System};

pub const QUIT: u32 = 0;
pub const DATA_SAVE: u32 = 1;
pub const DATA_SAVE_ACK: u32 = 2;
pub const DATA_LOAD: u32 = 3;
pub const DATA_LOAD_ACK: u32 = 4;
pub const DATA_OPEN: u32 = 5;
pub const RAM_FETCH: u32 = 6;
pub const RAM_TRANSMIT: u32 = 7;
pub const PRE_QUIT: u32 = 8;
pub const PALETTE_CHANGE: u32 = 9;
pub const SAVE_DESKTOP: u32 = 10;
pub const HELP_REQUEST: u32 = 0x502;
pub const HELP_REPLY: u32 = 0x503;
pub const MENU_WARNING: u32 = 0x400C0;
pub const MODE_CHANGE: u32 = 0x400C1;
pub const TASK_INITIALISE: u32 = 0x400C2;
pub const TASK_CLOSE_DOWN: u32 = 0x400C3;
pub const SLOT_SIZE: u32 = 0x400C4;
pub const SET_SLOT: u32 = 0x400C5;
pub const TASK_NAME_REQUEST: u32 = 0x400C6;
pub const TASK_NAME_IS: u32 = 0x400C7;
pub const MENUS_DELETED: u32 = 0x400C9;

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
        acknowledgement.post(system, reason::ACKNOWLEDGEMENT, self.sender, 0).await.map(drop)
    }

    async fn post(&self, system: &System, reason: u32, to: u32, icon: u32) -> Result<u32> {
        let reply = system.swi(swi::Wimp_SendMessage, (reason, Buffer(self.encode()?), to, icon)).await?;
        Ok(Self::decode(&reply.buffer).my_ref)
    }
}
