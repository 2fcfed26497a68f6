//! The Filer's own messages.

mod order;
mod view;

use serde::{Deserialize, Serialize};

pub use self::order::{Operation, Order, option};
pub use self::view::{Sort, Style, View};
use crate::apps::runtime::Block;
use crate::apps::runtime::kit::{Message, Point};

pub const OPEN_DIR: u32 = 0x400;
pub const CLOSE_DIR: u32 = 0x401;
pub const OPEN_DIR_AT: u32 = 0x402;
pub const SELECTION_DIRECTORY: u32 = 0x403;
pub const ADD_SELECTION: u32 = 0x404;
pub const ACTION: u32 = 0x405;
pub const CONTROL_ACTION: u32 = 0x406;
pub const SELECTION: u32 = 0x407;

/// The Filer's name as a task.
pub const FILER: &str = "Filer";

/// A flag of the next two messages.
const IS_CANONICAL: u32 = 1;

/// Message_FilerOpenDir or Message_FilerCloseDir, for a name in full, which says what filing system it is on.
pub fn about_directory(action: u32, path: &str) -> Message {
    Message::new(action, Block::from([0, IS_CANONICAL]).text(path))
}

pub fn has_full_name(message: &Message) -> bool {
    message.data.word_at(4) & IS_CANONICAL != 0
}

pub fn directory_in(message: &Message) -> String {
    message.data.text_at(8)
}

/// Message_FilerOpenDirAt. Whatever is zero or `None` is left to the Filer.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct OpenAt {
    pub path: String,
    pub top_left: Point,
    pub size: Point,
    pub style: Option<Style>,
    pub sort: Option<Sort>,
}

impl OpenAt {
    const HAS_STYLE: u32 = 1 << 4;
    const HAS_SORT: u32 = 1 << 5;

    pub fn anywhere(path: &str) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    pub fn of(message: &Message) -> Self {
        let bits = message.data.word_at(24);
        let View { style, sort } = View::from_bits(bits);
        Self {
            path: message.data.text_at(25),
            top_left: Point::read(&message.data, 8),
            size: Point::read(&message.data, 16),
            style: (bits & Self::HAS_STYLE != 0).then_some(style),
            sort: (bits & Self::HAS_SORT != 0).then_some(sort),
        }
    }

    pub fn message(&self) -> Message {
        let view = View { style: self.style.unwrap_or_default(), sort: self.sort.unwrap_or_default() };
        let bits = view.bits() | self.style.map_or(0, |_| Self::HAS_STYLE) | self.sort.map_or(0, |_| Self::HAS_SORT);
        let place = Block::from([0, 0]).numbers(&[self.top_left.x, self.top_left.y, self.size.x, self.size.y]);
        Message::new(OPEN_DIR_AT, place.bytes(&[bits as u8]).text(&self.path))
    }
}
