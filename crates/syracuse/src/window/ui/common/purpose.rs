//! What a file is being asked for, and so what its dialog shows.

use syracuse_media::adfs::Format;

use crate::window::debugger::DebuggerFile;
use crate::window::host::file_dialog::{FileFilter, Want};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FilePurpose {
    Open,
    OpenFolder,
    /// For the drive with this number.
    Insert(u8),
    AttachHardDisc,
    NewDisc(Format),
    InstallRom,
    InstallRomFolder,
    HostFolder,
    AnotherHostFolder,
    Library,
    SaveState,
    LoadState,
    RecordInput,
    RescueChanges,
    Printer,
    Serial,
    Debugger(DebuggerFile),
}

impl FilePurpose {
    /// The dialog's title, and what can be chosen in it.
    pub fn question(self) -> (&'static str, Want) {
        match self {
            Self::Open => ("Open a disc, archive, program or ROM", Want::Files(FileFilter::SOFTWARE)),
            Self::OpenFolder => ("Open an application or a folder", Want::Folder),
            Self::Insert(_) => ("Insert a floppy disc", Want::File(FileFilter::FLOPPIES)),
            Self::AttachHardDisc => ("Attach a hard disc", Want::File(FileFilter::HARD_DISCS)),
            Self::NewDisc(format) if format.is_floppy() => {
                ("New floppy", Want::NewFile(FileFilter::FLOPPIES, "Blank.adf"))
            }
            Self::NewDisc(_) => ("New hard disc", Want::NewFile(FileFilter::HARD_DISCS, "HardDisc.hdf")),
            Self::InstallRom => ("Choose a ROM", Want::File(FileFilter::ROMS)),
            Self::InstallRomFolder => ("Choose a folder of ROM chips", Want::Folder),
            Self::HostFolder | Self::AnotherHostFolder => ("Share a folder with the machine", Want::Folder),
            Self::Library => ("Choose the library's folder", Want::Folder),
            Self::SaveState => ("Save the state", Want::NewFile(FileFilter::STATES, "Saved.systate")),
            Self::LoadState => ("Load a state or a recording", Want::File(FileFilter::STATES)),
            Self::RecordInput => ("Record input", Want::NewFile(FileFilter::STATES, "Recording.systate")),
            Self::RescueChanges => ("Save the changed discs in a folder", Want::Folder),
            Self::Printer => ("Print to a file", Want::NewFile(FileFilter::TEXT, "Printer.txt")),
            Self::Serial => ("Send the serial port to a file", Want::NewFile(FileFilter::TEXT, "Serial.txt")),
            Self::Debugger(DebuggerFile::Symbols) => ("Load a listing or symbols", Want::File(FileFilter::SYMBOLS)),
            Self::Debugger(DebuggerFile::Records) => ("Load a description", Want::File(FileFilter::DESCRIPTIONS)),
            Self::Debugger(DebuggerFile::Picture(_)) => {
                ("Save the picture", Want::NewFile(FileFilter::PICTURES, "Picture.png"))
            }
        }
    }
}
