//! What Wimp_Poll returns.

use super::geometry::Rect;
use super::message::Message;
use super::pointer::Click;
use super::window::Placement;
use crate::apps::runtime::system::Block;
use crate::numbers::reason;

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
            reason::REDRAW_WINDOW => Self::Redraw(window),
            reason::OPEN_WINDOW => Self::Open(Placement::decode(block)),
            reason::CLOSE_WINDOW => Self::Close(window),
            reason::MOUSE_CLICK => Self::Click(Click::decode(block)),
            reason::DRAG_ENDED => Self::DragEnded(Rect::read(block, 0)),
            reason::KEY_PRESSED => Self::Key { window, icon: block.word_at(4), code: block.word_at(24) },
            reason::MENU_SELECTION => {
                let items = (0..block.size()).step_by(4).map(|offset| block.number_at(offset));
                Self::MenuChoice(items.map_while(|item| usize::try_from(item).ok()).collect())
            }
            reason::SCROLL_REQUEST => Self::Scroll {
                placement: Placement::decode(block),
                right: block.number_at(32),
                up: block.number_at(36),
            },
            reason::LOSE_CARET => Self::LoseCaret(window),
            reason::GAIN_CARET => Self::GainCaret(window),
            reason::POLL_WORD => Self::PollWord,
            reason::MESSAGE | reason::RECORDED_MESSAGE => Self::Message(Message::decode(block)),
            reason::ACKNOWLEDGE => Self::Bounced(Message::decode(block)),
            _ => Self::Other,
        }
    }
}
