//! The file that a launch comes down to, for the debugger and for watching.

use std::path::PathBuf;

use syracuse_media::file_type;
use syracuse_media::volume::{Entry, Volume};

use super::{Action, DiscLocation, Launch, ProgramFinder};

/// The file that holds the started program's code.
#[derive(Clone)]
pub(crate) struct StartedFile {
    /// Which of HostFS's discs it is on, if it is on one.
    pub volume: Option<usize>,
    pub path: Vec<String>,
    /// The user's file or folder that holds it.
    pub source: PathBuf,
    pub is_listing: bool,
    /// Where it is entered, if it is machine code with an address of its own.
    pub entry: Option<u32>,
}

impl Launch {
    fn path_of_code(&self) -> Vec<String> {
        let mut path = self.target.path.clone();
        path.extend(self.target.entry.is_directory.then(|| "!RunImage".to_owned()));
        path
    }
}

fn entry_address(entry: Entry) -> Option<u32> {
    const APPLICATION_SPACE: u32 = 0x8000;
    match entry.file_type() {
        None => Some(entry.exec),
        Some(file_type::ABSOLUTE) => Some(APPLICATION_SPACE),
        Some(_) => None,
    }
}

impl ProgramFinder<'_> {
    /// The code that a launch runs, by which the debugger may know the program before it is loaded.
    pub(in crate::open) fn code(&mut self, launch: &Launch) -> Option<Vec<u8>> {
        let path = launch.path_of_code();
        let is_small = |volume: &mut dyn Volume| volume.entry(&path).is_ok_and(|entry| entry.length < 1 << 20);
        self.look_in(launch.place, |volume| is_small(volume).then(|| volume.read(&path, 0, u32::MAX).ok()))??
    }

    pub(in crate::open) fn started_file(&mut self, launch: &Launch) -> StartedFile {
        let path = launch.path_of_code();
        let entry = match &launch.action {
            Action::Elf(image) => Some(image.exec),
            Action::Run => {
                self.look_in(launch.place, |volume| volume.entry(&path).ok()).flatten().and_then(entry_address)
            }
            Action::Exec | Action::Basic | Action::Listing(_) => None,
        };
        let volume = if let DiscLocation::Volume(number) = launch.place { Some(number) } else { None };
        let is_listing = matches!(launch.action, Action::Listing(_));
        StartedFile { volume, path, source: launch.file.clone(), is_listing, entry }
    }
}
