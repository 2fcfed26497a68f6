//! A machine at work. [`Session`] ties the other folders together, and all of its methods are in this one.

mod adapter;
mod clock;
mod console;
mod drives;
mod gdb;
mod keyboard_use;
mod leaving;
mod new_build;
mod opening;
mod program_files;
mod reloading;
mod running;
mod saving;
mod states;
mod undo;

use std::cell::RefCell;
use std::path::PathBuf;
use std::time::Instant;

use syracuse_debug::{Debugger, GdbServer, GdbStatus};
use syracuse_machine::{Engine, Machine};
use syracuse_timeline::Timeline;

use self::adapter::AdapterLink;
use self::clock::Clock;
use self::console::Console;
use self::keyboard_use::KeyboardUse;
use self::reloading::Reloading;
pub use self::running::Flow;
use self::undo::BeforeLoad;
use crate::discs::Discs;
use crate::open::Software;
use crate::output::{Ports, UserFiles};
use crate::report::{Message, Result};
use crate::settings::{AcornRom, CmosFile, Options, RomInfo, Title};
use crate::states::Slot;

/// Dropping a session saves its discs and CMOS, so a panic that unwinds past one loses nothing.
pub struct Session {
    options: Options,
    timeline: Timeline,
    debugger: Debugger,
    discs: Discs,
    rom: Option<AcornRom>,
    rom_info: RomInfo,
    cmos: Option<CmosFile>,
    title: Title,
    software: Software,
    /// The folders that are shared. A resumed machine has its own, which must not pass through `options` to the next.
    folders: Vec<PathBuf>,
    /// The SHA-256 of the state that this machine was resumed from, or last left.
    own_resume_state: Option<String>,
    unresumed_slot: Option<u8>,
    before_load: Option<BeforeLoad>,
    clock: Clock,
    keyboard_use: KeyboardUse,
    /// The timeline's count of jumps in time, as far as we have followed them.
    jumps: u64,
    /// The program has crashed or cannot go on, so this is no moment to resume from.
    has_halted: bool,
    /// The slots as last listed: a thumbnail takes a whole state's reading.
    known_slots: RefCell<Vec<Slot>>,
    /// Its discs have been left as they should be, so the machine must run no further.
    is_closed: bool,
    ports: Ports,
    gdb: Option<(GdbServer, GdbStatus)>,
    adapter: AdapterLink,
    console: Console,
    reloading: Reloading,
    cmos_checked: Instant,
    /// The last check found a change, which the next will save.
    cmos_has_changed: bool,
}

impl Session {
    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn title(&self) -> &Title {
        &self.title
    }

    /// The folders that are shared besides the settings' own.
    pub fn folders(&self) -> &[PathBuf] {
        &self.folders
    }

    pub fn rom(&self) -> &RomInfo {
        &self.rom_info
    }

    pub fn machine(&self) -> &Machine {
        self.timeline.machine()
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub fn timeline_mut(&mut self) -> &mut Timeline {
        &mut self.timeline
    }

    pub fn debugger(&self) -> &Debugger {
        &self.debugger
    }

    pub fn debugger_mut(&mut self) -> &mut Debugger {
        &mut self.debugger
    }

    /// Both at once, for the debugger's calls that borrow the timeline.
    pub fn debugger_and_timeline(&mut self) -> (&mut Debugger, &mut Timeline) {
        (&mut self.debugger, &mut self.timeline)
    }

    /// The value of one of the debugger's expressions, now.
    pub fn evaluate(&self, expression: &str) -> Result<u32, syracuse_debug::Error> {
        self.debugger.evaluate(self.machine(), expression)
    }

    /// Completes the sound file, the trace and the input recording, where they are being made.
    fn finish_output_files(&mut self) -> Result<()> {
        let debuggers = self.debugger.finish(&mut self.timeline);
        let recording = self.timeline.stop_recording();
        debuggers?;
        Ok(recording?)
    }

    /// Whether the program has crashed, or needs what the built-in system lacks.
    pub fn has_halted(&self) -> bool {
        self.has_halted
    }

    pub(super) fn user_files(&self) -> UserFiles {
        UserFiles::of(&self.options, &self.discs)
    }

    /// Changes the engine now, and in [`options`](Self::options) for a restart.
    pub fn set_engine(&mut self, engine: Engine) {
        self.options.engine = Some(engine);
        self.timeline.set_engine(engine);
    }

    pub fn take_messages(&mut self) -> Vec<Message> {
        self.discs.messages.extend(self.debugger.take_warnings().into_iter().map(Message::Warning));
        self.discs.take_messages()
    }
}
