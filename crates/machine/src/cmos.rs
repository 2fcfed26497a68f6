//! Settings for the battery-backed memory that boot straight to a usable desktop.

use serde::{Deserialize, Serialize};
use syracuse_riscos::cmos::{
    ADFS_BUFFERS, ADFS_DRIVES, BELL_BOOT_AND_DATA, CENTURY, CHECKSUM, COUNTRY, DESKTOP, DRIVE_AND_CAPS, DUMP_FORMAT,
    FILE_SERVER, FILE_SWITCH, FILING_SYSTEM, FONT_SIZE, KEY_DELAY, KEY_REPEAT, LANGUAGE, MODE_AND_TV, MOUSE_STEP,
    NET_FILER, PRINTER_AND_BAUD, PRINTER_IGNORE, PRINTER_SERVER, SELF_TEST, SOUND, STEP_RATES, SYNC_AND_MONITOR,
    SYSTEM_FLAGS, WIMP_FLAGS, WIMP_MODE, YEAR, checksum,
};
use syracuse_riscos::date;

use crate::{Cmos, Config, IoKind, Model, Monitor};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum OsVersion {
    Arthur,
    RiscOs2,
    #[default]
    RiscOs3,
}

const ADFS: u8 = 8;
const AUTOMATIC_MODE: u8 = 1 << 4;
const FLOPPY_DRIVES: u8 = 4;

/// The mode that RISC OS 3's desktop starts in. Left to itself it takes 27 on a multisync, if the model can tell one.
pub fn desktop_mode(cmos: &Cmos, config: &Config) -> u8 {
    const MULTISYNC: u8 = 1;
    const VGA_MODE: u8 = 27;
    let reads_monitor = config.model.spec().io == crate::IoKind::Ioeb;
    let is_multisync = cmos[SYNC_AND_MONITOR] >> 2 & 0x1F == MULTISYNC;
    if cmos[SYSTEM_FLAGS] & AUTOMATIC_MODE != 0 && is_multisync && reads_monitor { VGA_MODE } else { cmos[WIMP_MODE] }
}

/// The sizes of the screen and the other areas are left at zero, so the system picks them to suit the memory.
pub fn default_cmos(config: &Config, os: OsVersion) -> Cmos {
    // Arthur and RISC OS 2 have two bits for the type, and no LCD.
    let (monitor_type, desktop_mode) = match config.monitor {
        Monitor::Standard => (0, 12),
        Monitor::Multisync => (1, 12),
        Monitor::HighResMono => (2, 23),
        Monitor::Lcd if os == OsVersion::RiscOs3 && config.model == Model::A4 => (5, 27),
        Monitor::Vga | Monitor::Lcd => (3, 27),
    };
    let composite_sync = u8::from(monitor_type < 3);
    let mut cmos = [0; 240];
    let mut set = |settings: &[(usize, u8)]| settings.iter().for_each(|&(location, value)| cmos[location] = value);
    set(&[
        (FILE_SERVER, 254),
        (PRINTER_SERVER, 235),
        (FILING_SYSTEM, ADFS),
        (MODE_AND_TV, 0x10),    // not interlaced
        (DRIVE_AND_CAPS, 0x50), // drive 0, NoCaps, NoDir
        (KEY_DELAY, 32),
        (KEY_REPEAT, 8),
        (PRINTER_IGNORE, 10),
        (PRINTER_AND_BAUD, 0x2C),   // parallel, 1200 baud
        (BELL_BOOT_AND_DATA, 0x82), // Loud, NoBoot, eight bits and two stop bits
        (DUMP_FORMAT, 4),
        (SYNC_AND_MONITOR, monitor_type << 2 | composite_sync),
        (FONT_SIZE, 8),
        (ADFS_DRIVES, FLOPPY_DRIVES),
        (STEP_RATES, 0xFF), // 3 ms
        (SOUND, 0xF0),      // speaker on, full volume, the first voice
        (COUNTRY, 1),
    ]);
    match os {
        OsVersion::Arthur => set(&[(LANGUAGE, 3)]),
        OsVersion::RiscOs2 => set(&[
            (LANGUAGE, 3),
            (NET_FILER, 2),
            (ADFS_BUFFERS, 1),
            (MOUSE_STEP, 1),
            (WIMP_MODE, desktop_mode ^ 12),
            (WIMP_FLAGS, 0x0F), // everything drags solid
        ]),
        OsVersion::RiscOs3 => set(&[
            (LANGUAGE, 10),
            (NET_FILER, 2),
            (FILE_SWITCH, 1), // Truncate
            (ADFS_BUFFERS, 1),
            (SELF_TEST, 0x80), // no long memory test
            (MOUSE_STEP, 3),
            // Left to itself, the system picks mode 12 on a VGA monitor unless it has read the monitor's ID pins.
            (SYSTEM_FLAGS, if desktop_mode == 27 { 0 } else { AUTOMATIC_MODE }),
            (WIMP_MODE, desktop_mode),
            (WIMP_FLAGS, 0x6F),
            (DESKTOP, 0x40),
        ]),
    }
    fit_cmos(&mut cmos, config);
    cmos
}

/// Brings stored settings into line with the year and with the hard discs that are fitted, and mends the checksum.
pub fn fit_cmos(cmos: &mut Cmos, config: &Config) {
    let year = date::calendar(date::from_unix(config.unix_time)).year().clamp(1901, 2099);
    cmos[YEAR] = (year % 100) as u8;
    cmos[CENTURY] = (year / 100) as u8;
    let hard_discs = config.hard_discs.iter().rposition(Option::is_some).map_or(0, |last| last as u8 + 1);
    let shift = if config.model.spec().io == IoKind::Ioeb { 6 } else { 3 };
    cmos[ADFS_DRIVES] = cmos[ADFS_DRIVES] & 7 | hard_discs << shift;
    cmos[CHECKSUM] = checksum(cmos);
}
