//! The data transfer protocol's messages, and the steps of a task that loads.

use serde::{Deserialize, Serialize};
use syracuse_kernel::Result;
use syracuse_riscos::reason::os_file;
use syracuse_riscos::swi;

use super::geometry::Point;
use super::message::{self, Message};
use super::pointer::Click;
use crate::apps::runtime::system::{Block, System};

pub mod file_type {
    pub const TEXT: u32 = 0xFFF;
    pub const SPRITE: u32 = 0xFF9;
    pub const DIRECTORY: u32 = 0x1000;
    pub const APPLICATION: u32 = 0x2000;
    pub const UNTYPED: u32 = u32::MAX;

    /// The name of its icon.
    pub fn sprite_name(file_type: u32) -> String {
        match file_type {
            DIRECTORY => "directory".into(),
            APPLICATION => "application".into(),
            ..=TEXT => format!("file_{file_type:03x}"),
            _ => "file_xxx".into(),
        }
    }
}

const SCRAP: &str = "<Wimp$Scrap>";

/// What DataSave, DataSaveAck, DataLoad, DataLoadAck and DataOpen all hold.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Transfer {
    pub window: u32,
    pub icon: u32,
    pub at: Point,
    pub size: u32,
    pub file_type: u32,
    /// A leaf name in DataSave, and a path in the rest.
    pub name: String,
}

impl Transfer {
    /// As the size in DataSaveAck: the file will not last.
    pub const UNSAFE: u32 = u32::MAX;

    /// For something that has been dropped at the pointer.
    pub fn to(pointer: Click, size: u32, file_type: u32, name: &str) -> Self {
        Self { window: pointer.window, icon: pointer.icon, at: pointer.at, size, file_type, name: name.into() }
    }

    pub fn of(message: &Message) -> Self {
        let [window, icon, _, _, size, file_type] = message.data.words_at(0);
        Self { window, icon, at: Point::read(&message.data, 8), size, file_type, name: message.data.text_at(24) }
    }

    pub fn block(&self) -> Block {
        let place = Block::from([self.window, self.icon]).numbers(&[self.at.x, self.at.y]);
        place.words(&[self.size, self.file_type]).text(&self.name)
    }

    /// Sends it, recorded, to the owner of its window and icon, and gives its reference.
    pub async fn offer(&self, system: &System, action: u32) -> Result<u32> {
        Message::new(action, self.block()).send_to_icon(system, self.window, self.icon).await
    }

    /// Answers DataSave by naming the scrap file, for which a DataLoad will come.
    pub async fn accept_by_scrap(system: &System, data_save: &Message) -> Result {
        let answer = Self { size: Self::UNSAFE, name: SCRAP.into(), ..Self::of(data_save) };
        data_save.reply(system, message::DATA_SAVE_ACK, answer.block()).await.map(drop)
    }

    pub fn is_scrap(&self) -> bool {
        self.name.eq_ignore_ascii_case(SCRAP)
    }

    /// Answers DataLoad or DataOpen, and deletes the file if it is the scrap file.
    pub async fn acknowledge_load(system: &System, data_load: &Message) -> Result {
        if Self::of(data_load).is_scrap() {
            system.swi(swi::OS_File, (os_file::DELETE, SCRAP)).await?;
        }
        data_load.reply(system, message::DATA_LOAD_ACK, data_load.data.clone()).await.map(drop)
    }
}
