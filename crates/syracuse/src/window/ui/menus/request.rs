//! What a menu can ask for.

use syracuse_machine::{Engine, Key};
use syracuse_session::Start;

use crate::window::prefs::hotkeys::AppAction;
use crate::window::ui::common::purpose::FilePurpose;
use crate::window::ui::library::TileRequest;
use crate::window::ui::settings::SettingsPage;

#[derive(Clone, Debug, PartialEq)]
pub enum MenuRequest {
    /// What a hotkey can ask for too.
    Perform(AppAction),
    Pick(FilePurpose),
    OpenSettings(SettingsPage),
    OpenRecent(TileRequest),

    RewindSeconds(u64),
    /// Made on every paint while the rewind button is held down.
    HoldRewind,
    SetUnlimitedCpu(bool),
    Restart,
    RestartTo(Start),
    RestartOnBuiltin,
    StartDesktop,
    StartBuiltinDesktop,
    StartDemo,

    /// A disc is named by its index among the machine's discs.
    Insert {
        drive: u8,
        disc: usize,
    },
    Eject {
        drive: u8,
    },
    WriteProtect {
        disc: usize,
        is_protected: bool,
    },
    /// Restart without the file that has this index.
    Detach(usize),

    /// `age` is that of the slot's state, in words.
    ChooseSlot {
        number: u8,
        age: String,
    },
    GoBackTo {
        slot: u8,
        age: String,
    },
    StopRecordingInput,
    StopReplaying,

    Tap(Key),
    PressBreakWith(Key),

    SetEngine(Engine),
    ToggleGdb,
    ToggleEditor,

    ShowHelp,
    ShowAbout,
}
