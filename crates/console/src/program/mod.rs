//! Following the started program. All of [`Program`]'s methods are in this folder.

mod desktop;
mod ending;
mod keyboard;

use serde::{Deserialize, Serialize};
use syracuse_machine::{Computer, Notice};

use self::desktop::Desktop;
use self::ending::Ending;
pub use self::ending::{FAILED, Failure, ReturnCode, describe_abort};
use self::keyboard::Keyboard;
pub use self::keyboard::Reading;

/// What the machine's owner wants, besides hearing of the program's end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wishes {
    /// What it prints is passed on.
    pub hears_output: bool,
    /// It reads the owner's input, and nobody is at the machine's own screen and keyboard.
    pub is_console: bool,
    /// An ordinary error is a crash, even where the desktop has its own way to show it.
    pub stops_at_errors: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Stage {
    #[default]
    NotStarted,
    Running,
    Ended,
}

/// The program that a machine was given to start, with all that it starts in turn.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Program {
    wishes: Wishes,
    stage: Stage,
    ending: Ending,
    keyboard: Keyboard,
    desktop: Desktop,
}

impl Program {
    pub fn new(wishes: Wishes) -> Self {
        Self { wishes, ..Self::default() }
    }

    pub fn wishes(&self) -> Wishes {
        self.wishes
    }

    /// It starts only once.
    pub fn start(&mut self) {
        if self.stage == Stage::NotStarted {
            self.stage = Stage::Running;
        }
    }

    pub fn is_running(&self) -> bool {
        self.stage == Stage::Running
    }

    /// Whether it is running, with the owner's input for its keyboard.
    pub fn is_at_console(&self) -> bool {
        self.is_running() && self.wishes.is_console
    }

    /// Whether it is running, and its output is wanted.
    pub fn is_heard(&self) -> bool {
        self.is_running() && self.wishes.hears_output
    }

    /// It has sent a byte to the VDU drivers.
    pub fn hear_output(&mut self, computer: &mut dyn Computer, byte: u8) {
        if self.is_heard() && !self.desktop.is_drawing() && !self.keyboard.take_echo(byte) {
            self.keyboard.note_progress();
            computer.notify(Notice::Output(vec![byte]));
        }
    }
}

/// Guest text must reach a terminal as text.
fn plain(text: &str) -> String {
    text.replace(|character: char| character.is_control() && character != '\n', "?")
}

/// Text that ends at any control character, or at memory that is not there.
fn text_at(computer: &dyn Computer, address: u32) -> String {
    const LONGEST: u32 = 252;
    let byte_at = |address: u32| Some(computer.peek(address & !3)?.to_le_bytes()[address as usize & 3]);
    let bytes = (0..LONGEST).map_while(|offset| byte_at(address.wrapping_add(offset)));
    bytes.take_while(|&byte| byte >= b' ').map(char::from).collect()
}
