//! The Wimp's blocks and protocols as types, for apps.

mod bell;
mod draft;
mod event;
mod geometry;
mod icon;
mod menu;
pub mod message;
mod pointer;
mod redraw;
mod save_box;
mod transfer;
mod window;

pub use self::bell::Bell;
pub use self::draft::draft_name;
pub use self::event::Event;
pub use self::geometry::{CHARACTER_HEIGHT, CHARACTER_WIDTH, Point, Rect, screen_size, text_width};
pub use self::icon::{BarPlace, ButtonType, Icon, LiveIcon, colour};
pub use self::menu::{Item, Menu, OpenMenu};
pub use self::message::Message;
pub use self::pointer::{Buttons, Click, Drag, ICON_BAR, NO_ICON, is_control_down, is_shift_down};
pub use self::redraw::{Area, Redraw};
pub use self::save_box::{SaveBox, SaveRequest};
pub use self::transfer::{Transfer, file_type};
pub use self::window::{Placement, Window, WindowSpec};
pub use crate::numbers::{icon_flag, key, reason, window_flag};
