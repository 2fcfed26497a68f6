//! What Wimp_Poll returns.

use super::geometry::Rect;
use super::message::Message;
use super::pointer::Click;
use super::window::Placement;
use crate::apps::runtime::system::Block;

pub mod reason {
    pub const NULL: u32 = 0;
    pub const REDRAW: u32 = 1;
    pub const OPEN: u32 = 2;
    pub const CLOSE: u32 = 3;
    pub const POINTER_LEAVING: u32 = 4;
    pub const POINTER_ENTERING: u32 = 5;
    pub const CLICK: u32 = 6;
    pub const DRAG_ENDED: u32 = 7;
    pub const KEY: u32 = 8;
    pub const MENU_CHOICE: u32 = 9;
    pub const SCROLL: u32 = 10;
    pub const LOSE_CARET: u32 = 11;
    pub const GAIN_CARET: u32 = 12;
    pub const POLL_WORD: u32 = 13;
    pub const MESSAGE: u32 = 17;
    pub const RECORDED_MESSAGE: u32 = 18;
    pub const ACKNOWLEDGEMENT: u32 = 19;
}

pub mod key {
    pub const RETURN: u32 = 13;
    pub const ESCAPE: u32 = 27;
}

/// A bare number is a window's handle.
#[derive(Clone, Debug)]
pub enum Event {
    Null,
    Redraw(u32),
    Open(Placement),
    Close(u32),
    Click(Click),
    /// With where the box was left.
    DragEnded(Rect),
    /// One that is not wanted must be given to Wimp_ProcessKey.
    Key {
        window: u32,
        icon: u32,
        code: u32,
    },
    /// The item in each menu, from the first.
    MenuChoice(Vec<usize>),
    /// Each direction is ±1 for an arrow, and ±2 for a page.
    Scroll {
        placement: Placement,
        right: i32,
        up: i32,
    },
    LoseCaret(u32),
    GainCaret(u32),
    PollWord,
    Message(Message),
    /// A recorded message of this task's, which nobody answered.
    Bounced(Message),
    Other,
}

impl Event {
    pub fn decode(reason: u32, block: &Block) -> Self {
        let window = block.word_at(0);
        match reason {
            reason::NULL => Self::Null,
            reason::REDRAW => Self::Redraw(window),
            reason::OPEN => Self::Open(Placement::decode(block)),
            reason::CLOSE => Self::Close(window),
            reason::CLICK => Self::Click(Click::decode(block)),
            reason::DRAG_ENDED => Self::DragEnded(Rect::read(block, 0)),
            reason::KEY => Self::Key { window, icon: block.word_at(4), code: block.word_at(24) },
            reason::MENU_CHOICE => {
                let items = (0..block.size()).step_by(4).map(|offset| block.number_at(offset));
                Self::MenuChoice(items.map_while(|item| usize::try_from(item).ok()).collect())
            }
            reason::SCROLL => Self::Scroll {
                placement: Placement::decode(block),
                right: block.number_at(32),
                up: block.number_at(36),
            },
            reason::LOSE_CARET => Self::LoseCaret(window),
            reason::GAIN_CARET => Self::GainCaret(window),
            reason::POLL_WORD => Self::PollWord,
            reason::MESSAGE | reason::RECORDED_MESSAGE => Self::Message(Message::decode(block)),
            reason::ACKNOWLEDGEMENT => Self::Bounced(Message::decode(block)),
            _ => Self::Other,
        }
    }
}
