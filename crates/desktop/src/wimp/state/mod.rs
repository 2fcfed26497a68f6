//! All that the window manager remembers.

pub mod clicks;
pub mod errors;
pub mod event;
pub mod geometry;
pub mod icon;
pub mod menu;
pub mod pointer;
pub mod region;
pub mod task;
pub mod validity;
pub mod window;

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Result, TaskId};

use self::event::{Event, Post, Recipient};
use self::geometry::{Point, Rect};
use self::menu::Menus;
use self::pointer::Pointer;
use self::region::Region;
use self::task::Tasks;
use self::window::{ICON_BAR, IconBar, Window};

/// "TASK", which marks the later forms of some calls.
pub const TASK_WORD: u32 = 0x4B53_4154;
/// -1, for a handle or a pointer.
pub const NONE: u32 = u32::MAX;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Wimp {
    pub tasks: Tasks,
    /// Events and messages on their way, oldest first.
    pub posts: VecDeque<Post>,
    pub last_reference: u32,
    pub windows: BTreeMap<u32, Window>,
    /// The open windows, front first.
    pub stack: Vec<u32>,
    /// Those that are open behind the backdrop, where they cannot be seen.
    pub hidden: Vec<u32>,
    pub icon_bar: IconBar,
    /// The parts of the screen that have yet to be redrawn.
    pub invalid: Region,
    /// The window whose task has just been asked to redraw it.
    pub requested: Option<u32>,
    pub redraw: Option<Redraw>,
    pub caret: Option<Caret>,
    /// What Wimp_SetCaretPosition was last given after the window's handle, if it took the caret away.
    pub absent_caret: Option<[u32; 5]>,
    pub keys: Keys,
    pub menus: Menus,
    pub pointer: Pointer,
    pub screen: Screen,
    pub command_window: CommandWindow,
    /// What the error box covers, while it is open.
    pub error_box: Option<Rect>,
    /// The open template file.
    pub templates: Option<serde_bytes::ByteBuf>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Keys {
    /// What is left of a function key's text, which comes before the keyboard.
    pub waiting: VecDeque<u32>,
    /// A task has been given a key, which Wimp_ProcessKey would pass on.
    pub is_on_offer: bool,
    /// The window for whose sake it was, if as a hot key.
    pub last_hot_window: Option<u32>,
}

/// A task's loop of Wimp_GetRectangle.
#[derive(Clone, Serialize, Deserialize)]
pub struct Redraw {
    pub window: u32,
    /// It began with Wimp_UpdateWindow, so nothing is cleared.
    pub is_update: bool,
    /// The one that the task is drawing in.
    pub present: Option<Rect>,
    pub left: VecDeque<Rect>,
}

pub mod caret_flag {
    pub const HEIGHT: u32 = 0xFFFF;
    /// It is not the font manager's.
    pub const PLAIN: u32 = 1 << 24;
    pub const INVISIBLE: u32 = 1 << 25;
    /// In bits 16 to 23.
    pub const HAS_COLOUR: u32 = 1 << 26;
    pub const COLOUR_IS_PIXEL: u32 = 1 << 27;
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Caret {
    pub window: u32,
    pub icon: u32,
    /// Its foot, in the work area.
    pub at: Point,
    /// The height, the colour and the style.
    pub flags: u32,
    pub index: u32,
    /// How far the icon's text has been moved left, to keep the caret in sight.
    pub scroll: i32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Screen {
    /// The desktop's mode, once something has chosen one.
    pub mode: Option<u32>,
    /// The screen is in that mode, with the Wimp's palette.
    pub is_set_up: bool,
    /// The next change of mode is the Wimp's own.
    pub is_changing: bool,
    /// The tasks have yet to be told of a change.
    pub is_mode_new: bool,
    /// The task that has changed mode without telling the Wimp.
    pub borrower: Option<TaskId>,
    /// Text is set up for a command, and not for tasks.
    pub has_text_window: bool,
    /// Sixteen colours, the border and the pointer's three, once something has set them.
    pub palette: Option<[u32; 20]>,
    /// What Wimp_SetColourMapping has said that the sixteen are to look like.
    pub stand_in_palette: Option<[u32; 16]>,
    /// The colours that it has given the pixels of sprites with 2, 4 and 16. Empty for the usual ones.
    pub sprite_meanings: [Vec<u8>; 3],
    /// The sprite areas in the RMA; 0 for none.
    pub sprites: u32,
    pub tool_sprites: u32,
    pub is_right_to_left: bool,
    /// The keyboard's OS_Byte variables as they were before the Wimp set its own.
    pub usual_keys: Option<Vec<u8>>,
}

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum CommandWindow {
    #[default]
    Closed,
    /// It opens, with this title, when something is printed.
    Pending(String),
    /// A program has the screen, and has printed over this much of the desktop.
    Open { covered: Rect },
}

impl Wimp {
    pub fn window(&self, handle: u32) -> Result<&Window> {
        self.windows.get(&handle).ok_or_else(errors::bad_window)
    }

    pub fn window_mut(&mut self, handle: u32) -> Result<&mut Window> {
        self.windows.get_mut(&handle).ok_or_else(errors::bad_window)
    }

    pub fn is_open(&self, handle: u32) -> bool {
        self.stack.contains(&handle)
    }

    /// The open windows, front first.
    pub fn stacked(&self) -> impl Iterator<Item = &Window> {
        self.stack.iter().filter_map(|handle| self.windows.get(handle))
    }

    /// The task that an icon, or else its window, belongs to; 0 for the Wimp itself.
    pub fn owner_of(&self, window: u32, icon: u32) -> u32 {
        let Some(found) = self.windows.get(&window) else { return 0 };
        found.icons.get(icon as usize).filter(|_| window == ICON_BAR).map_or(found.owner, |icon| icon.owner)
    }

    /// Whose application space a task's pointers lead into.
    pub fn memory_of(&self, owner: u32) -> Option<TaskId> {
        self.tasks.get(owner).map(|task| task.id)
    }

    /// Queues one of the Wimp's own events for a task.
    pub fn tell(&mut self, task: u32, event: Event) {
        if self.tasks.get(task).is_some() && self.posts.len() < event::MOST_POSTS {
            self.posts.push_back(Post::new(Recipient::Task(task), event));
        }
    }

    /// Queues a message that needs no answer.
    pub fn announce(&mut self, to: Recipient, sender: u32, action: u32, body: &[u32]) {
        let reference = self.next_reference();
        if self.posts.len() < event::MOST_POSTS {
            self.posts.push_back(Post::new(to, Event::message(sender, reference, action, body)));
        }
    }

    pub fn next_reference(&mut self) -> u32 {
        self.last_reference = self.last_reference.wrapping_add(1).max(1);
        self.last_reference
    }
}
