//! What VIDC is told for each standard mode on each kind of monitor.
//!
//! The figures are the register values that RISC OS 3.10 is seen to write.

use serde::{Deserialize, Serialize};
use syracuse_machine::Monitor;

use super::mode::{HIGH_RES_MONO, Mode};

pub const HDSR: usize = 3;
pub const VDSR: usize = 11;
const HCR: usize = 0;
const HIR: usize = 7;
/// The address of HCR, the first of the sixteen timing registers.
const FIRST_REGISTER: u32 = 0x80;
const CONTROL_REGISTER: u32 = 0xE0;

// Fields of the control register. Bits 9 to 12 mean nothing to VIDC: mode lists use them for the board's latch.
const PIXEL_RATE: u32 = 3;
const DMA_REQUEST_SHIFT: u32 = 4;
const INTERLACE: u32 = 1 << 6;
const COMPOSITE_SYNC: u32 = 1 << 7;
const CLOCK_SHIFT: u32 = 9;
const INVERT_HSYNC: u32 = 1 << 11;
const INVERT_VSYNC: u32 = 1 << 12;

const CLOCKS_KHZ: [u32; 3] = [24_000, 25_175, 36_000];
/// Each pixel rate, in sixths of the clock.
const RATE_SIXTHS: [u32; 4] = [2, 3, 4, 6];
const VGA_CLOCK: u32 = 1 << CLOCK_SHIFT;
const SUPER_VGA_CLOCK: u32 = 2 << CLOCK_SHIFT;
/// How much later than at one bit a pixel HDSR is set for the same picture, by log2 of the depth.
const DEPTH_DELAY: [u32; 4] = [0, 4, 6, 7];

/// The monitor types of `*Configure MonitorType`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum MonitorType {
    #[default]
    Standard,
    Multisync,
    HighResMono,
    Vga,
    SuperVga,
    Lcd,
}

impl MonitorType {
    /// What the CMOS says, or with Auto there, what is plugged in.
    pub fn new(configured: u8, attached: Monitor) -> Self {
        let all = [Self::Standard, Self::Multisync, Self::HighResMono, Self::Vga, Self::SuperVga, Self::Lcd];
        all.get(usize::from(configured)).copied().unwrap_or(match attached {
            Monitor::Standard => Self::Standard,
            Monitor::Multisync => Self::Multisync,
            Monitor::HighResMono => Self::HighResMono,
            Monitor::Vga => Self::Vga,
            Monitor::Lcd => Self::Lcd,
        })
    }

    /// The mode that is used in place of one that this monitor cannot show.
    pub fn substitute(self, log2_bpp: u32) -> u32 {
        let by_depth = match self {
            Self::Standard | Self::Multisync => [0, 8, 12, 15],
            Self::HighResMono => [23; 4],
            Self::Vga | Self::Lcd => [25, 26, 27, 28],
            Self::SuperVga => [29, 30, 31, 28],
        };
        by_depth[log2_bpp as usize & 3]
    }
}

/// One direction's registers: cycle, sync width, border start, display start and border end.
type Axis = [u32; 5];

fn raster(number: u32, monitor: MonitorType) -> Option<(Axis, Axis, u32)> {
    use MonitorType::{HighResMono, Lcd, Multisync, Standard, SuperVga, Vga};
    const TV: Axis = [311, 2, 21, 37, 309];
    const TV_OVERSCAN: Axis = [311, 2, 21, 21, 309];
    const MULTISYNC_TV: Axis = [311, 2, 18, 35, 308];
    const VGA_LINE: Axis = [399, 47, 71, 62, 391];
    const LETTERBOX: u32 = VGA_CLOCK | INVERT_VSYNC;
    let is_narrow = matches!(number, 1 | 2 | 5..=7 | 9 | 10 | 13);
    Some(match (monitor, number) {
        (Standard, 0..=15) if is_narrow => ([255, 18, 41, 56, 249], TV, 0),
        (Standard, 0..=15) => ([511, 37, 82, 121, 498], TV, 2),
        (Standard, 16 | 17 | 24) => ([767, 56, 123, 162, 747], TV, 3),
        (Standard, 22 | 33..=36) => ([511, 37, 98, 89, 482], TV_OVERSCAN, 2),
        (Multisync, 0..=15) if is_narrow => ([255, 17, 33, 46, 237], MULTISYNC_TV, 0),
        (Multisync, 0..=15) => ([511, 35, 67, 102, 475], MULTISYNC_TV, 2),
        (Multisync, 16 | 17 | 24) => ([767, 53, 90, 134, 724], MULTISYNC_TV, 3),
        (Multisync, 18..=21) => ([447, 27, 84, 75, 404], [533, 2, 20, 20, 532], 3),
        (Multisync, 22 | 33..=36) => ([511, 37, 79, 70, 463], TV_OVERSCAN, 2),
        (Multisync, 37..=40) => ([549, 58, 88, 79, 536], [363, 2, 11, 11, 363], 3 | INVERT_VSYNC),
        (Multisync, 41..=43) => ([383, 37, 56, 47, 376], [363, 2, 11, 11, 363], 2 | LETTERBOX),
        (Multisync, 44..=46) => ([509, 35, 117, 108, 437], [261, 2, 36, 36, 236], 2),
        (Multisync | Vga | SuperVga | Lcd, 25..=28) => (VGA_LINE, [524, 1, 33, 33, 513], 3 | LETTERBOX | INVERT_HSYNC),
        (Multisync | SuperVga, 29..=31) => ([511, 49, 100, 91, 500], [624, 1, 23, 23, 623], 3 | SUPER_VGA_CLOCK),
        (Vga | SuperVga | Lcd, 0..=15) if is_narrow => ([199, 23, 35, 26, 195], [448, 1, 107, 107, 363], 1 | LETTERBOX),
        (Vga | SuperVga | Lcd, 0..=15) => (VGA_LINE, [448, 1, 107, 107, 363], 3 | LETTERBOX),
        (Vga | SuperVga | Lcd, 41..=43) => (VGA_LINE, [448, 1, 59, 59, 411], 3 | LETTERBOX),
        (Vga | SuperVga | Lcd, 44..=46) => (VGA_LINE, [448, 1, 135, 135, 335], 3 | LETTERBOX),
        (HighResMono, 23) => ([195, 25, 49, 41, 195], [949, 2, 45, 49, 949], 3),
        _ => return None,
    })
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timing {
    /// HCR to VCER, in the order of their addresses.
    pub registers: [u32; 16],
    control: u32,
}

impl Timing {
    pub fn standard(number: u32, monitor: MonitorType) -> Option<Self> {
        let mode = Mode::standard(number)?;
        let ([hcr, hswr, hbsr, hdsr, hber], [vcr, vswr, mut vbsr, mut vdsr, mut vber], control) =
            raster(number, monitor)?;
        // The mono monitor's four pixels at a time leave VIDC as one of four bits.
        let depth = if mode.has(HIGH_RES_MONO) { 2 } else { mode.log2_bpp };
        let hdsr = hdsr + DEPTH_DELAY[depth as usize];
        let hder = hdsr + ((mode.line_length * 8) >> depth) / 2;
        let lines = mode.last_y as u32 + 1;
        if lines == 250 {
            if vbsr == vdsr {
                vbsr += 3;
                vber -= 3;
            }
            vdsr += 3;
        }
        let registers =
            [hcr, hswr, hbsr, hdsr, hder, hber, 0, hcr.div_ceil(2), vcr, vswr, vbsr, vdsr, vdsr + lines, vber, 0, 0];
        Some(Self { registers, control: control | depth << 2 })
    }

    /// Takes one word of a module's VIDC list.
    pub fn amend(&mut self, word: u32) {
        match word >> 24 & 0xFC {
            CONTROL_REGISTER => self.control = word & 0x1FFF,
            address @ FIRST_REGISTER..0xC0 => {
                let index = (address - FIRST_REGISTER) as usize / 4;
                self.registers[index] = word >> 14 & 0x3FF;
                if index == HCR {
                    self.registers[HIR] = self.registers[HCR].div_ceil(2);
                }
            }
            _ => {}
        }
    }

    /// Picks the clock and the divider that come nearest to a pixel rate.
    pub fn set_pixel_rate(&mut self, khz: u32) {
        let choices = (0..3).flat_map(|clock| (0..4).map(move |rate| clock << CLOCK_SHIFT | rate));
        let nearest = choices.min_by_key(|&choice| pixel_khz(choice).abs_diff(khz)).unwrap_or(0);
        self.control = self.control & !(3 << CLOCK_SHIFT | PIXEL_RATE) | nearest;
    }

    pub fn clock_khz(&self) -> u32 {
        clock_khz(self.control)
    }

    /// For the latch that picks VIDC's clock and the polarity of its syncs, on the boards that have one.
    pub fn latch(&self) -> u8 {
        (self.control >> CLOCK_SHIFT & 0xF) as u8
    }

    /// The pixel of the line at which the display starts.
    pub fn display_left(&self) -> u32 {
        2 * (self.registers[HDSR] + 9 - DEPTH_DELAY[self.control as usize >> 2 & 3]) + 1
    }

    /// The words to write to VIDC. The cursor's registers are the pointer's business.
    pub fn words(&self, is_interlaced: bool, has_composite_sync: bool, lines_down: i32, memory_mhz: u32) -> Vec<u32> {
        let mut registers = self.registers;
        for register in &mut registers[VDSR - 1..=VDSR + 2] {
            *register = register.saturating_add_signed(lines_down) & 0x3FF;
        }
        let timings = (FIRST_REGISTER..).step_by(4).zip(registers).enumerate();
        let timings = timings.filter(|(index, _)| !matches!(index, 6 | 14 | 15));
        // The more of the memory's time the picture takes, the earlier the FIFO must ask for more.
        let kilobytes_a_second = pixel_khz(self.control) << (self.control >> 2 & 3) >> 3;
        let request = 3_u32.saturating_sub(kilobytes_a_second / (1000 * memory_mhz));
        let control = self.control & 0xF
            | request << DMA_REQUEST_SHIFT
            | if is_interlaced { INTERLACE } else { 0 }
            | if has_composite_sync { COMPOSITE_SYNC } else { 0 };
        timings
            .map(|(_, (address, value))| address << 24 | value << 14)
            .chain([CONTROL_REGISTER << 24 | control])
            .collect()
    }
}

fn clock_khz(control: u32) -> u32 {
    CLOCKS_KHZ.get(control as usize >> CLOCK_SHIFT & 3).copied().unwrap_or(CLOCKS_KHZ[0])
}

fn pixel_khz(control: u32) -> u32 {
    clock_khz(control) * RATE_SIXTHS[(control & PIXEL_RATE) as usize] / 6
}
