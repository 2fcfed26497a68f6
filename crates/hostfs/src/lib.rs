//! The HostFS podule: an expansion card that gives Acorn's RISC OS the host's volumes and starts a program.
//!
//! Its ROM holds one small module (`module.s`), which RISC OS loads at power-on as it would from any card. The module
//! hands each filing system call to the card, which serves it from the processor's registers and the guest's memory.
//! Not provided: RISC OS 2's catalogue listings and wildcards, which that version leaves to each filing system.

mod commands;
mod desktop;
mod entries;
mod files;
mod following;
mod request;
#[cfg(test)]
mod tests;
mod watch;
mod wheel;

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use syracuse_console::Wishes;
use syracuse_machine::{Computer, FileEvent, Host, Machine, Podule, Time};

use self::following::Following;
use self::request::{Call, Failure, MAX_DISCS};

/// The slot whose address the module knows.
const SLOT: usize = 0;
const SLOT_ADDRESS: u32 = 0x33C_0000;
/// The last of the 4096 bytes that the card shows is not ROM: it says whether the module is waiting for the desktop.
const STATUS_OFFSET: u32 = 0x3FFC;
const STATUS_WAITING: u16 = 0x5A;
/// Nor is the one before it, which the Wimp watches for the module: it says whether the wheel has turned.
const WHEEL_OFFSET: u32 = 0x3FF8;

const REQUEST_OPEN: u8 = 1;
const REQUEST_GET_BYTES: u8 = 2;
const REQUEST_PUT_BYTES: u8 = 3;
const REQUEST_ARGS: u8 = 4;
const REQUEST_CLOSE: u8 = 5;
const REQUEST_FILE: u8 = 6;
const REQUEST_FUNC: u8 = 7;
const REQUEST_ICON: u8 = 8;
const REQUEST_OPEN_DISC: u8 = 9;
const REQUEST_AUTOSTART: u8 = 10;
const REQUEST_BOOT: u8 = 11;
const REQUEST_FREE: u8 = 12;
const REQUEST_CHANGED: u8 = 13;
const REQUEST_SCROLL: u8 = 14;
const REQUEST_VARIABLE: u8 = 15;

/// A state keeps the card that it was saved with. A recording plays only if the module takes the time that it took
/// then, and the card asks the host just what it asked then.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Revision {
    #[default]
    First,
    /// Adds booting, `*Free`, the wheel, and following the host's changes.
    Second,
    /// Adds the [`Surroundings`].
    Third,
    /// Adds following the started program.
    Fourth,
}

const FIRST_MODULE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/hostfs-1.bin"));
const SECOND_MODULE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/hostfs-2.bin"));
const THIRD_MODULE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/hostfs-3.bin"));
const MODULE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/hostfs-4.bin"));
const DESCRIPTION: &[u8] = b"Syracuse HostFS\0";
const _: () = assert!(MODULE.len() < 4000, "without a loader, a podule shows only 4K of ROM");

/// By revision.
static ROMS: LazyLock<[Vec<u8>; 4]> = LazyLock::new(|| [FIRST_MODULE, SECOND_MODULE, THIRD_MODULE, MODULE].map(rom));

/// The card's identity, a directory of two chunks, and the chunks.
fn rom(module: &[u8]) -> Vec<u8> {
    const HAS_CHUNK_DIRECTORY: u8 = 1 << 0;
    const HAS_INTERRUPT_POINTERS: u8 = 1 << 1;
    const RISC_OS_MODULE: u8 = 0x81;
    const DEVICE_DESCRIPTION: u8 = 0xF5;

    let mut rom = vec![0; 16];
    rom[1] = HAS_CHUNK_DIRECTORY | HAS_INTERRUPT_POINTERS;
    // A product and a maker that Acorn never allocated, so that no driver takes the card for its own.
    rom[3..7].fill(0xFF);
    let chunks = [(RISC_OS_MODULE, module), (DEVICE_DESCRIPTION, DESCRIPTION)];
    let mut address = rom.len() + chunks.len() * 8 + 4;
    for (kind, chunk) in chunks {
        rom.extend((u32::from(kind) | (chunk.len() as u32) << 8).to_le_bytes());
        rom.extend((address as u32).to_le_bytes());
        address += chunk.len();
    }
    rom.extend([0; 4]);
    rom.extend(chunks.iter().flat_map(|(_, chunk)| chunk.iter()));
    rom
}

/// A program to start once the desktop is up, as a double click on it would.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Autostart {
    /// Made the current directory first.
    pub directory: String,
    pub command: String,
    /// The screen is grown to this many bytes.
    pub screen: u32,
    /// Unless zero, the program gets most of the free memory, and at least this many bytes.
    pub memory: u32,
    /// It is the one that the machine tells its owner about.
    #[serde(default)]
    pub is_followed: bool,
}

/// What the card sets up at each reset, before any disc boots.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Surroundings {
    /// System variables' names and values.
    pub variables: Vec<(String, String)>,
    /// The number of the last disc, if it is not the user's and so gets no icon.
    pub hidden_disc: Option<u8>,
    /// The screen grows when a program picks a bank that it has no room for.
    pub grows_screen: bool,
    /// The machine tells its owner about the disc's boot, as it would about a program.
    #[serde(default)]
    pub follows_boot: bool,
    #[serde(default)]
    pub wishes: Wishes,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct HostFs {
    revision: Revision,
    surroundings: Surroundings,
    autostart: Vec<Autostart>,
    /// How many times the module has asked for the next of those, which it first does when the desktop is up.
    asked: usize,
    /// The request that has been written and not yet served.
    request: u8,
    /// By handle, less one.
    open_files: Vec<Option<files::OpenFile>>,
    /// The current directory and the library, for versions of FileSwitch that do not keep them.
    directories: [request::HostPath; 2],
    /// The file that was last made afresh while closed, which a program may now open and fill.
    created: Option<request::HostPath>,
    watched: watch::Watched,
    wheel: wheel::Wheel,
    following: Following,
    /// The host has yet to hear of a reset.
    was_reset: bool,
}

impl HostFs {
    /// Fits the card to a machine that has not yet run. The programs are started in order.
    pub fn install(machine: &mut Machine, surroundings: Surroundings, autostart: Vec<Autostart>) {
        machine.install_podule(SLOT, Box::new(Self::new(Revision::Fourth, surroundings, autostart)));
    }

    fn new(revision: Revision, surroundings: Surroundings, autostart: Vec<Autostart>) -> Self {
        let following = Following::new(surroundings.wishes, surroundings.follows_boot);
        Self { revision, surroundings, autostart, following, ..Self::default() }
    }

    /// Whether the machine has this card, and has yet to reach the desktop and start its programs.
    pub fn is_waiting(machine: &Machine) -> bool {
        machine.peek(SLOT_ADDRESS + STATUS_OFFSET).is_some_and(|word| word as u8 == STATUS_WAITING as u8)
    }

    fn dispatch(&mut self, call: &mut Call<'_>) -> Result<(), Failure> {
        match self.request {
            REQUEST_OPEN => self.open(call),
            REQUEST_GET_BYTES => self.get_bytes(call),
            REQUEST_PUT_BYTES => self.put_bytes(call),
            REQUEST_ARGS => self.args(call),
            REQUEST_CLOSE => self.close(call),
            REQUEST_FILE => self.file(call),
            REQUEST_FUNC => self.func(call),
            REQUEST_ICON => desktop::icon(call, self.surroundings.hidden_disc),
            REQUEST_OPEN_DISC => desktop::open_disc(call),
            REQUEST_AUTOSTART => {
                let next = self.autostart.get(self.asked);
                self.asked = self.asked.saturating_add(1);
                desktop::autostart(call, next)
            }
            REQUEST_BOOT => commands::boot(call),
            REQUEST_FREE => commands::free(call),
            REQUEST_CHANGED => self.watched.next_change(call),
            REQUEST_SCROLL => self.wheel.scroll(call),
            REQUEST_VARIABLE => commands::variable(call, &self.surroundings),
            _ => Err(Failure::unsupported()),
        }
    }
}

impl Podule for HostFs {
    fn read(&self, offset: u32, now: Time) -> u16 {
        if offset == WHEEL_OFFSET {
            return self.wheel.has_turned(now).into();
        }
        if offset == STATUS_OFFSET && self.asked < self.autostart.len().max(1) {
            return STATUS_WAITING;
        }
        ROMS[self.revision as usize].get(offset as usize / 4).map_or(0, |&byte| byte.into())
    }

    fn write(&mut self, offset: u32, value: u16) -> bool {
        self.request = value as u8;
        offset == 0 && (REQUEST_OPEN..=*following::REQUESTS.end()).contains(&self.request)
    }

    fn serve(&mut self, machine: &mut dyn Computer, host: &mut dyn Host) {
        if following::REQUESTS.contains(&self.request) {
            return self.following.serve(machine, self.request);
        }
        if std::mem::take(&mut self.was_reset) {
            host.notify(None, FileEvent::Reset);
        }
        let most_discs = MAX_DISCS + u8::from(self.surroundings.hidden_disc.is_some());
        let mut call = Call::new(machine, host, most_discs);
        let result = self.dispatch(&mut call);
        call.finish(result);
    }

    fn turn_wheel(&mut self, dx: i32, dy: i32, now: Time) {
        if self.revision != Revision::First {
            self.wheel.turn([dx, dy], now);
        }
    }

    fn take_input(&mut self, bytes: &[u8]) {
        self.following.program.take_input(bytes);
    }

    fn hears_call(&self, number: u32) -> bool {
        self.revision == Revision::Fourth && following::is_heard(number, self.surroundings.wishes)
    }

    fn hear_call(&mut self, number: u32, computer: &mut dyn Computer) {
        self.following.hear_call(computer, number);
    }

    fn irq(&self) -> bool {
        false
    }

    fn reset(&mut self) {
        let autostart = std::mem::take(&mut self.autostart);
        let surroundings = std::mem::take(&mut self.surroundings);
        *self = Self { was_reset: true, ..Self::new(self.revision, surroundings, autostart) };
    }

    fn clone_box(&self) -> Box<dyn Podule> {
        Box::new(self.clone())
    }

    fn save(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        ciborium::into_writer(self, &mut bytes).expect("plain data can be written to memory");
        bytes
    }

    fn load(&mut self, bytes: &[u8]) -> Result<(), String> {
        *self = ciborium::from_reader(bytes).map_err(|error| error.to_string())?;
        Ok(())
    }
}
