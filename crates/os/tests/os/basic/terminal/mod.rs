//! BASIC's prompt on either system, with an empty floppy to save to.

use std::sync::{Arc, LazyLock};

use syracuse_asm::Program;
use syracuse_machine::{Config, Input, Limit, Machine, Model, NoHost, OsVersion, Stop, Stops, Time, default_cmos};
use syracuse_media::adfs::{self, Format};
use syracuse_media::floppy::Floppy;
use syracuse_media::volume::Volume;
use syracuse_os::Boot;
use syracuse_riscos::charset;
use syracuse_testkit::{RISC_OS_ROM, read_corpus};

const BOOT_BY_RUNNING: u8 = 2;
const CMOS_BOOT: usize = 16;
const CMOS_SCREEN_PAGES: usize = 143;
const CMOS_RMA_PAGES: usize = 146;
const CMOS_CHECKSUM: usize = 239;

static PROGRAM: LazyLock<Program> = LazyLock::new(|| {
    syracuse_asm::assemble(include_str!("terminal.s"), 0x8000).unwrap_or_else(|errors| panic!("{errors}"))
});

fn label(name: &str) -> u32 {
    PROGRAM.symbol(name).unwrap()
}

#[derive(Clone, Copy, PartialEq)]
pub enum System {
    BuiltIn,
    RiscOs,
}

#[derive(Clone)]
pub struct Terminal {
    pub machine: Machine,
    /// How far the part that stays in memory has moved.
    offset: u32,
    /// How long a line may take.
    pub patience: Time,
}

impl Terminal {
    pub fn new(system: System) -> Self {
        Self::with(Config::new(Model::A3000), system, &[])
    }

    /// The floppy has these BASIC files on it.
    pub fn with(config: Config, system: System, files: &[(&str, &[u8])]) -> Self {
        let mut disc = adfs::format(vec![0; Format::E.size() as usize], Format::E, "Test").unwrap();
        disc.save(&["!Boot".into()], 0xFFFF_F840, 0, &PROGRAM.bytes).unwrap();
        for &(name, contents) in files {
            disc.save(&[name.into()], 0xFFFF_FB40, 0, contents).unwrap();
        }
        disc.set_boot_option(BOOT_BY_RUNNING).unwrap();
        let disc = Box::new(Floppy::from_image(&disc.into_storage()).unwrap());

        let mut cmos = default_cmos(&config, OsVersion::RiscOs3);
        cmos[CMOS_BOOT] |= 0x10;
        cmos[CMOS_SCREEN_PAGES] = 15;
        cmos[CMOS_RMA_PAGES] = 4;
        cmos[CMOS_CHECKSUM] = cmos[..CMOS_CHECKSUM].iter().fold(1, |sum: u8, &byte| sum.wrapping_add(byte));
        let boot = Boot { directory: Some("ADFS::0.$".into()), ..Boot::command("Run !Boot") };
        let (own_rom, firmware) = syracuse_os::builtin(boot);
        let rom: Arc<[u8]> = if system == System::RiscOs { read_corpus(RISC_OS_ROM).into() } else { own_rom };
        let mut machine = Machine::new(config, rom, cmos).unwrap();
        if system == System::BuiltIn {
            machine.install_firmware(firmware);
        }
        machine.set_drawing(false);
        machine.input(Input::InsertFloppy { drive: 0, disc });

        let mut terminal = Self { machine, offset: 0, patience: Time::from_secs(120) };
        terminal.stop_at(label("installed"));
        terminal.wait().unwrap();
        terminal.offset = terminal.machine.cpu().reg(4) - label("resident");
        terminal.stop_at(terminal.address("hungry"));
        terminal.wait().unwrap();
        terminal.type_line("MODE 12");
        terminal
    }

    fn address(&self, name: &str) -> u32 {
        label(name) + self.offset
    }

    fn stop_at(&mut self, address: u32) {
        let mut stops = Stops::default();
        stops.breakpoints.push(address);
        self.machine.set_stops(stops);
    }

    /// The system draws by other routes when nobody is watching its output.
    pub fn stop_copying_output(&mut self) {
        let (routine, r12) = (self.address("write"), self.address("resident_end"));
        assert_eq!(self.type_line(&format!("SYS \"OS_Release\",3,{routine},{r12}")), "");
    }

    /// Runs until more input is wanted.
    pub fn wait(&mut self) -> Result<(), String> {
        match self.machine.run(&mut NoHost, Limit::time(self.machine.now() + self.patience)) {
            Stop::Breakpoint => Ok(()),
            stop => Err(format!("{stop:?} {:?}", self.machine.take_notices())),
        }
    }

    /// Makes a line and Return the next input, and forgets the output so far.
    pub fn give(&mut self, line: &str) {
        let keys = charset::bytes(&format!("{line}\r"));
        assert!(self.machine.poke_bytes(self.address("resident_end") + label("buffer_size"), &keys));
        for (name, value) in [("written", 0), ("taken", 0), ("given", keys.len() as u32)] {
            self.machine.poke(self.address(name), value);
        }
    }

    /// With plain line ends, and each other control code or top-bit byte as its number in angle brackets.
    pub fn output(&self) -> String {
        let mut bytes = vec![0; self.machine.peek(self.address("written")).unwrap() as usize];
        assert!(self.machine.peek_bytes(self.address("resident_end"), &mut bytes));
        let show = |c: char| {
            if c == '\u{100}' {
                "\n".into()
            } else if matches!(c, ' '..='~') {
                c.to_string()
            } else {
                format!("<{}>", c as u32)
            }
        };
        charset::text(&bytes).replace("\n\r", "\u{100}").chars().map(show).collect()
    }

    /// What follows the line's echo, up to and with the next prompt.
    pub fn type_line(&mut self, line: &str) -> String {
        self.give(line);
        let outcome = self.wait();
        let output = self.output();
        let answer = output.strip_prefix(&format!("{line}\n")).unwrap_or(&output);
        outcome.map_or_else(|stop| format!("{answer}(never came back: {stop})"), |()| answer.into())
    }
}
