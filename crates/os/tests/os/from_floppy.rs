//! A machine that starts a program from a floppy, on either operating system.

use std::sync::Arc;

use syracuse_machine::{Config, Input, Machine, OsVersion, Stops, default_cmos};
use syracuse_media::adfs::{self, Format};
use syracuse_media::floppy::Floppy;
use syracuse_media::volume::Volume;
use syracuse_os::Boot;
use syracuse_riscos::cmos;

const BOOT_BY_RUNNING: u8 = 2;

pub struct FromFloppy<'a> {
    pub config: Config,
    /// Places in the CMOS RAM, with their values.
    pub settings: &'a [(usize, u8)],
    /// Names, load addresses and contents. Acorn's ROM runs `!Boot`.
    pub files: &'a [(&'a str, u32, &'a [u8])],
    /// What the built-in system runs.
    pub command: &'a str,
    pub breakpoint: u32,
}

impl FromFloppy<'_> {
    /// With Acorn's ROM if one is given, and otherwise with ours.
    pub fn switch_on(self, acorn_rom: Option<Arc<[u8]>>) -> Machine {
        let mut disc = adfs::format(vec![0; Format::E.size() as usize], Format::E, "Test").unwrap();
        for &(name, load, contents) in self.files {
            disc.save(&[name.into()], load, 0, contents).unwrap();
        }
        disc.set_boot_option(BOOT_BY_RUNNING).unwrap();
        let disc = Box::new(Floppy::from_image(&disc.into_storage()).unwrap());

        let mut settings = default_cmos(&self.config, OsVersion::RiscOs3);
        settings[cmos::BELL_BOOT_AND_DATA] |= cmos::BOOT;
        for &(place, value) in self.settings {
            settings[place] = value;
        }
        settings[cmos::CHECKSUM] = cmos::checksum(&settings);
        let (own_rom, firmware) = syracuse_os::builtin(Boot::command(self.command));
        let mut machine = Machine::new(self.config, acorn_rom.clone().unwrap_or(own_rom), settings).unwrap();
        if acorn_rom.is_none() {
            machine.install_firmware(firmware);
        }
        machine.set_drawing(false);
        machine.input(Input::InsertFloppy { drive: 0, disc });

        let mut stops = Stops::default();
        stops.breakpoints.push(self.breakpoint);
        machine.set_stops(stops);
        machine
    }
}
