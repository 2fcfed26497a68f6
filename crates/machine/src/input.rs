//! What people do to a machine, and what it has to tell them.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use syracuse_chips::keyboard::Key;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Input {
    /// The mouse's buttons are keys too.
    Key {
        key: Key,
        down: bool,
    },
    /// In mouse counts, up and right positive.
    MouseMove {
        dx: i32,
        dy: i32,
    },
    /// Notches of a mouse's wheel, up and right positive. The machine has none, so they go to its expansion cards and
    /// its firmware.
    Wheel {
        dx: i32,
        dy: i32,
    },
    /// `state` has a set bit for each closed switch: 0 up, 1 down, 2 left, 3 right, 4 to 7 the fire buttons.
    Joystick {
        port: u8,
        state: u8,
    },
    /// A byte arrives at the serial port.
    Serial(u8),
    /// More of the started program's standard input, after a [`Notice::WantsInput`]. No bytes are its end.
    Console(ByteBuf),
    InsertFloppy {
        drive: u8,
        disc: Box<syracuse_media::floppy::Floppy>,
    },
    EjectFloppy {
        drive: u8,
    },
    /// The reset button.
    Reset,
    /// A reset that the machine takes for having been switched on, so that its system trusts nothing in memory.
    PowerCycle,
    /// Changes the ROM for another image. A reset must follow at once.
    ReplaceRom(ByteBuf),
    /// Sets the real-time clock, in centiseconds since 1970.
    Clock(i64),
    /// Changes [`Config::turbo_cpu`](crate::Config::turbo_cpu).
    TurboCpu(u32),
    /// Changes [`Config::sound_filter`](crate::Config::sound_filter).
    SoundFilter(bool),
    /// Writes bytes that lie in one page of RAM, and keeps them so until they are unfrozen or the machine is reset.
    Freeze {
        address: u32,
        bytes: Vec<u8>,
    },
    Unfreeze {
        address: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Notice {
    Printer(Vec<u8>),
    Serial(Vec<u8>),
    /// The built-in operating system lacks something that the program needs.
    Unsupported(String),
    /// The program failed: the error and the registers.
    Crash(String),
    /// What the started program has sent to the VDU drivers.
    Output(Vec<u8>),
    /// The started program has ended, with this return code.
    Exit(i32),
    /// The started program is about to read its standard input. [`Input::Console`] must come before the machine runs on.
    WantsInput {
        /// This many bytes are enough, and so are fewer with a line's end among them.
        enough: u32,
        /// The centiseconds after which the program gives up, if it does.
        patience: Option<u32>,
    },
    /// A program has put an icon on the icon bar, and shows nothing else. The place is the middle of the icon's top
    /// edge, in thousandths of the screen from its bottom left.
    OnIconBar {
        name: String,
        place: [u16; 2],
    },
}
