//! Starts one of our own programs from a floppy, on the built-in system or on RISC OS 3.10.

use syracuse_asm::Program;
use syracuse_machine::{Config, Input, Machine, OsVersion, Stop, Stops, default_cmos};
use syracuse_media::adfs::{self, Format};
use syracuse_media::floppy::Floppy;
use syracuse_media::volume::Volume;
use syracuse_testkit::{RISC_OS_ROM, read_corpus};

use crate::rig::{ABSOLUTE, Disc, Rig};

const BOOT_BY_RUNNING: u8 = 2;
const CMOS_BOOT: usize = 16;
const CMOS_CHECKSUM: usize = 239;

#[derive(Clone, Copy)]
pub enum System {
    BuiltIn,
    Acorn,
}

impl System {
    /// Runs `program` as far as `label`, with the picture being drawn.
    pub fn start(self, config: Config, program: &Program, label: &str) -> Rig {
        let mut disc = adfs::format(vec![0; Format::E.size() as usize], Format::E, "Test").unwrap();
        disc.save(&["!Boot".into()], 0xFFF0_0040 | ABSOLUTE << 8, 0, &program.bytes).unwrap();
        disc.set_boot_option(BOOT_BY_RUNNING).unwrap();
        let disc = Box::new(Floppy::from_image(&disc.into_storage()).unwrap());
        let mut rig = match self {
            Self::BuiltIn => Rig::with_config(config, Disc::default(), "Run ADFS::0.$.!Boot"),
            Self::Acorn => Rig { machine: acorn_machine(config), disc: Disc::default() },
        };
        rig.machine.input(Input::InsertFloppy { drive: 0, disc });
        let mut stops = Stops::default();
        stops.breakpoints.push(program.symbol(label).unwrap());
        rig.machine.set_stops(stops);
        let stop = rig.run_millis(90_000);
        assert!(matches!(stop, Stop::Breakpoint), "{label} was not reached: {stop:?} {:?}", rig.notices());
        rig.machine.set_stops(Stops::default());
        rig.machine.set_drawing(true);
        rig
    }
}

fn acorn_machine(config: Config) -> Machine {
    let rom = read_corpus(RISC_OS_ROM);
    let mut cmos = default_cmos(&config, OsVersion::RiscOs3);
    cmos[CMOS_BOOT] |= 0x10;
    cmos[CMOS_CHECKSUM] = cmos[..CMOS_CHECKSUM].iter().fold(1, |sum: u8, &byte| sum.wrapping_add(byte));
    let mut machine = Machine::new(config, rom.into(), cmos).unwrap();
    machine.set_drawing(false);
    machine
}
