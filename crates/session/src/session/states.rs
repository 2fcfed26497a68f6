//! Save states as the user meets them: files, slots and recordings.

use std::path::{Path, PathBuf};

use syracuse_debug::{Files, Output};
use syracuse_timeline::{Labels, State};

use super::Session;
use crate::output::Writer;
use crate::report::{Error, Result, shown};
use crate::settings::{CmosFile, RomInfo};
use crate::states::{Load, Slot, list_slots, read_state};
use crate::{states, store};

impl Session {
    fn labels(&mut self) -> Labels {
        self.save_discs(true);
        states::labels(&self.timeline, &mut self.discs, &self.rom_info)
    }

    pub(super) fn state(&mut self) -> State {
        let labels = self.labels();
        self.timeline.save_state(labels)
    }

    pub fn save_state(&mut self, path: &Path) -> Result<()> {
        let bytes = self.state().to_bytes();
        self.user_files().replace(path, Writer::State, &bytes).map_err(|error| Error::file(path, error))
    }

    /// Loads a state, or starts to replay a recording. After an error the machine is as it was.
    pub fn load_state(&mut self, path: &Path) -> Result<()> {
        let state = read_state(path)?;
        if self.options.keep_resume {
            self.undoably(|session| session.adopt_state(path, &state))
        } else {
            self.adopt_state(path, &state)
        }
    }

    pub(super) fn adopt_state(&mut self, path: &Path, state: &State) -> Result<()> {
        let load = Load::prepare(path, state, &self.options, self.rom.clone())?;
        self.save_discs(true);
        self.save_cmos();
        self.timeline.load_state_on(state, &load.template).map_err(|error| Error::file(path, error))?;
        self.rom = load.finish(&mut self.timeline, &mut self.discs);
        self.rom_info = RomInfo::of(self.rom.as_ref());
        self.cmos = CmosFile::following(self.options.profile.as_ref(), self.timeline.machine(), self.rom.as_ref());
        if let Some(name) =
            states::rebuilt_since(state, &self.discs.host).filter(|_| !self.debugger.loaded_files().is_empty())
        {
            let name = shown(name.as_ref());
            self.warn(format!(
                "the state is of another build of {name}, which the symbols may not fit; 'reload' runs this one"
            ));
        }
        self.debugger.follow(&self.timeline);
        self.jumps = self.timeline.jumps();
        self.has_halted = false;
        Ok(())
    }

    /// Records all that enters the machine from now until the session ends, for [`load_state`](Self::load_state).
    pub fn record_input(&mut self, path: &Path) -> Result<()> {
        let labels = self.labels();
        let name = path.display().to_string();
        // A recording that is being made goes on if the new file is refused, unless they are the same.
        if self.timeline.recording_name() == Some(&name) {
            self.timeline.stop_recording()?;
        }
        let file = self
            .user_files()
            .create(path, Output::Recording)
            .map_err(|cause| syracuse_debug::Error::creating(path, cause))?;
        Ok(self.timeline.start_recording(name, file, labels)?)
    }

    fn slot_path(&self, number: u8) -> Result<PathBuf> {
        let path = self.options.profile.as_ref().map(|profile| profile.slot_path(&self.title, number));
        path.ok_or_else(|| {
            Error::Other("a headless run has no slots; use save-state and load-state with a file".into())
        })
    }

    pub fn save_slot(&mut self, number: u8) -> Result<()> {
        self.slot_saver(number)?()
    }

    /// Takes the state now, and returns the slow part of saving it, which another thread can do.
    pub fn slot_saver(&mut self, number: u8) -> Result<impl FnOnce() -> Result<()> + Send + use<>> {
        let (path, state) = (self.slot_path(number)?, self.state());
        self.known_slots.get_mut().retain(|slot| slot.number != number);
        Ok(move || store::write_with_folder(&path, &state.to_bytes()).map_err(|error| Error::writing(&path, &error)))
    }

    pub fn load_slot(&mut self, number: u8) -> Result<()> {
        let path = self.slot_path(number)?;
        if !path.exists() {
            return Err(Error::Other(format!("slot {number} is empty; save a state in it first")));
        }
        self.load_state(&path)
    }

    /// The title's slots that are in use, in order.
    pub fn slots(&self) -> Vec<Slot> {
        let Some(profile) = &self.options.profile else { return Vec::new() };
        let slots = list_slots(profile, &self.title, &self.known_slots.take());
        self.known_slots.replace(slots.clone());
        slots
    }
}
