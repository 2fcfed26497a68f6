//! Where the picture is in screen memory, and how it goes to the monitor.

use serde::{Deserialize, Serialize};
use syracuse_machine::Machine;
use syracuse_riscos::cmos;

use super::mode::Mode;
use super::timing::{MonitorType, Timing};

const VIDC: u32 = 0x0340_0000;
const VINIT: u32 = 0x0360_0000;
pub const VSTART: u32 = 0x0362_0000;
pub const VEND: u32 = 0x0364_0000;
pub const CINIT: u32 = 0x0366_0000;
const VIDEO_CLOCK_LATCH: u32 = 0x0335_0048;
/// Screen memory lies just below the physical map, whose start is a second copy of it.
pub const SCREEN_END: u32 = 0x0200_0000;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Display {
    pub number: u32,
    pub mode: Mode,
    pub timing: Timing,
    pub monitor: MonitorType,
    /// The size of screen memory.
    pub total_size: u32,
    /// Where in screen memory the VDU drivers write, and what is shown.
    pub driver_offset: u32,
    pub display_offset: u32,
    /// How far hardware scrolling has moved every bank.
    pub scroll_offset: u32,
    /// OS_Byte 114: every mode uses the second bank.
    pub is_shadow: bool,
    /// Whether the present mode does.
    pub is_in_shadow: bool,
    /// OS_Byte 144: rows of text up the screen, and 0 for interlace.
    pub television: (u8, u8),
    pub is_interlaced: bool,
    /// How far Teletext is through its cycle of flashing.
    #[serde(default)]
    pub teletext_frames: u8,
    /// The screen memory after the first bank has been claimed, or used as another bank, since the change of mode.
    #[serde(default)]
    pub is_spare_in_use: bool,
}

impl Display {
    pub fn base(&self) -> u32 {
        SCREEN_END.wrapping_sub(self.total_size)
    }

    pub fn lines_down(&self) -> i32 {
        -8 * i32::from(self.television.0 as i8)
    }

    pub fn show_from(&mut self, machine: &mut Machine, offset: u32) {
        self.display_offset = offset % self.total_size.max(1);
        set_dma_pointer(machine, VINIT, self.display_offset);
    }

    /// Shows another picture for a while, without programs seeing a change.
    pub fn show_further_on(&self, machine: &mut Machine, distance: u32) {
        set_dma_pointer(machine, VINIT, (self.display_offset + distance) % self.total_size.max(1));
    }

    pub fn program_vidc(&self, machine: &mut Machine) {
        let has_composite_sync = machine.cmos()[cmos::SYNC_AND_MONITOR] & 1 != 0;
        let memory_mhz = machine.config().model.spec().memory_mhz;
        for word in self.timing.words(self.is_interlaced, has_composite_sync, self.lines_down(), memory_mhz) {
            write_vidc(machine, word);
        }
        machine.bus_write_byte(VIDEO_CLOCK_LATCH, self.timing.latch());
    }
}

pub fn write_vidc(machine: &mut Machine, word: u32) {
    machine.bus_write(VIDC, word);
}

pub fn set_dma_pointer(machine: &mut Machine, register: u32, physical: u32) {
    machine.bus_write(register | (physical >> 4 & 0x7FFF) << 2, 0);
}
