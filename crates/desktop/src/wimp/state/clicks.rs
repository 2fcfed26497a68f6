//! What the button types of icons and work areas are waiting for.

use serde::{Deserialize, Serialize};

use super::geometry::Point;
use super::pointer::Target;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Clicks {
    /// What the pointer was over when last seen.
    pub over: Target,
    /// An icon has given the pointer a shape of its own.
    pub has_icon_shape: bool,
    /// A click that a second one would make double.
    pub first: Option<Click>,
    /// A click whose button is still down, and that may become a drag.
    pub may_drag: Option<Click>,
    /// One that is to be repeated, or reported when it ends. Meanwhile Select and Adjust do nothing new.
    pub held: Option<Click>,
    pub next_repeat: u32,
    /// A button that is drawn pushed in until the mouse's are released.
    pub pushed: Option<Target>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Click {
    pub target: Target,
    pub at: Point,
    pub buttons: u32,
    pub time: u32,
}
