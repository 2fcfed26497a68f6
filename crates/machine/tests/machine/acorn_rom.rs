//! A machine with Acorn's RISC OS 3.10 in it, worked from the keyboard and heard through the printer.

use syracuse_machine::{
    Cmos, Config, Host, Input, Key, Limit, Machine, Notice, OsVersion, Reply, Request, Time, default_cmos,
};
use syracuse_media::floppy::Floppy;
use syracuse_media::hard_disc::SparseImage;
use syracuse_media::volume::{Storage, VolumeError};
use syracuse_testkit::read_corpus;

const RED: u32 = u32::from_ne_bytes([255, 0, 0, 255]);

pub struct HardDiscs(pub Vec<SparseImage>);

impl Host for HardDiscs {
    fn call(&mut self, request: Request<'_>) -> Result<Reply, VolumeError> {
        match request {
            Request::ReadHardDisc { drive, offset, length } => {
                let mut data = vec![0; length as usize];
                self.0[usize::from(drive)].read_at(offset, &mut data).map(|()| Reply::Data(data))
            }
            Request::WriteHardDisc { drive, offset, data } => {
                self.0[usize::from(drive)].write_at(offset, data).map(|()| Reply::Done)
            }
            _ => Err(VolumeError::NoDisc),
        }
    }
}

pub struct RiscOs {
    pub machine: Machine,
    pub hard_discs: HardDiscs,
    printed: Vec<u8>,
    pub sent_to_serial: Vec<u8>,
}

impl RiscOs {
    pub fn power_on(config: Config, cmos: Cmos, hard_discs: Vec<SparseImage>) -> Self {
        let machine = Machine::new(config, read_corpus("roms/riscos-3.10.rom").into(), cmos).unwrap();
        Self { machine, hard_discs: HardDiscs(hard_discs), printed: Vec::new(), sent_to_serial: Vec::new() }
    }

    pub fn at_prompt(config: Config, hard_discs: Vec<SparseImage>) -> Self {
        let cmos = default_cmos(&config, OsVersion::RiscOs3);
        let mut os = Self::power_on(config, cmos, hard_discs);
        os.wait_for_desktop();
        os.open_prompt();
        os
    }

    /// Whether the foot of the screen is the light icon bar and the middle the darker backdrop.
    fn shows_desktop(&self) -> bool {
        let frame = self.machine.frame();
        let brightness = |row: u32| {
            let start =
                ((frame.display.y + row) * frame.width + frame.display.x + frame.display.width * 2 / 3) as usize;
            frame.pixels[start..][..16].iter().map(|pixel| u32::from(pixel.to_ne_bytes()[1])).sum::<u32>() / 16
        };
        let height = frame.display.height;
        height >= 200
            && (60..200).contains(&brightness(height / 2))
            && brightness(height - 4) > brightness(height / 2) + 30
    }

    pub fn wait_for_desktop(&mut self) {
        while !self.shows_desktop() {
            assert!(self.machine.now() < Time::from_secs(60), "no desktop on {:?}", self.machine.config());
            self.run(500);
            let pixels = &self.machine.frame().pixels;
            assert_ne!(pixels.get(pixels.len() / 2), Some(&RED), "the self-test failed on {:?}", self.machine.config());
        }
        self.run(1000);
    }

    /// Leaves the desktop for the command line, and has all that is shown there printed too.
    pub fn open_prompt(&mut self) {
        self.machine.set_drawing(false);
        self.press(&[Key::F12]);
        self.run(500);
        // Line feeds are not printed by default.
        self.type_line("FX 6");
        self.press(&[Key::LEFT_CTRL, Key::B]);
    }

    /// Switches off and on again, keeping what the battery and the discs hold.
    pub fn restart(self) -> Self {
        let mut os = Self::power_on(self.machine.config().clone(), self.machine.cmos(), self.hard_discs.0);
        if let Some(disc) = self.machine.board().floppy(0) {
            os.insert(0, Floppy::from_image(&disc.to_image().expect("an ordinary disc")).unwrap());
        }
        os.wait_for_desktop();
        os.open_prompt();
        os
    }

    pub fn insert(&mut self, drive: u8, disc: Floppy) {
        self.machine.input(Input::InsertFloppy { drive, disc: Box::new(disc) });
    }

    pub fn run(&mut self, millis: u64) {
        self.machine.run(&mut self.hard_discs, Limit::time(self.machine.now() + Time::from_millis(millis)));
        for notice in self.machine.take_notices() {
            match notice {
                Notice::Printer(bytes) => self.printed.extend(bytes),
                Notice::Serial(bytes) => self.sent_to_serial.extend(bytes),
                other => panic!("{other:?}"),
            }
        }
    }

    pub fn press(&mut self, keys: &[Key]) {
        for down in [true, false] {
            keys.iter().for_each(|&key| self.machine.input(Input::Key { key, down }));
            self.run(40);
        }
    }

    pub fn type_line(&mut self, line: &str) {
        for (key, shift) in line.chars().map(|character| Key::for_char(character).unwrap()) {
            self.press(&[Key::LEFT_SHIFT, key][usize::from(!shift)..]);
        }
        self.printed.clear();
        self.press(&[Key::RETURN]);
    }

    /// Waits for a prompt, and gives what was printed before it.
    fn answer(&mut self) -> String {
        let deadline = self.machine.now() + Time::from_secs(150);
        loop {
            let length = self.printed.len();
            self.run(100);
            let text: String =
                self.printed.iter().filter(|&&byte| byte != b'\r').map(|&byte| char::from(byte)).collect();
            if length == self.printed.len() && ["\n*", "\n>"].iter().any(|prompt| text.ends_with(prompt)) {
                return text[..text.len() - 1].trim().to_owned();
            }
            assert!(self.machine.now() < deadline, "no prompt after {text:?}");
        }
    }

    pub fn command(&mut self, line: &str) -> String {
        self.type_line(line);
        self.answer()
    }

    /// For commands that print nothing unless they fail.
    pub fn quietly(&mut self, line: &str) {
        assert_eq!(self.command(line), "", "{line} on {:?}", self.machine.config().model);
    }
}
