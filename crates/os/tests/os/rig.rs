//! A machine on the built-in ROM, with one disc in memory.

use std::sync::Arc;

use syracuse_machine::{
    Config, FileRequest, Firmware, Host, Input, Key, Limit, Machine, Model, Notice, OsVersion, Reply, Request, Stop,
    Stops, Time, default_cmos,
};
use syracuse_media::tree::Tree;
use syracuse_media::volume::{Volume, VolumeError};
use syracuse_os::Boot;

pub const OBEY: u32 = 0xFEB;
pub const ABSOLUTE: u32 = 0xFF8;
pub const MODULE: u32 = 0xFFA;

/// Assembles source in which `/` also ends a line, and a label stands before a colon.
#[track_caller]
pub fn assemble(source: &str, origin: u32) -> syracuse_asm::Program {
    let statements = source.lines().flat_map(|line| line.split(" / ")).map(str::trim);
    let indent = |line: &str| if line.split(' ').next().is_some_and(|word| word.ends_with(':')) { "" } else { " " };
    let source: String = statements.map(|line| format!("{}{line}\n", indent(line))).collect();
    syracuse_asm::assemble(&source, origin).unwrap_or_else(|errors| panic!("{errors}"))
}

pub struct Disc(pub Tree);

impl Default for Disc {
    fn default() -> Self {
        Self(Tree::new("Work"))
    }
}

impl Disc {
    /// Adds a typed file to the root.
    pub fn with(mut self, name: &str, file_type: u32, contents: impl AsRef<[u8]>) -> Self {
        self.0.save(&[name.into()], 0xFFF0_0000 | file_type << 8, 0, contents.as_ref()).unwrap();
        self
    }
}

impl Host for Disc {
    fn call(&mut self, request: Request<'_>) -> Result<Reply, VolumeError> {
        let Request::File { volume: 0, request } = request else { return Err(VolumeError::NoDisc) };
        let (tree, done) = (&mut self.0, |()| Reply::Done);
        match request {
            FileRequest::Name => Ok(Reply::Name(tree.name())),
            FileRequest::Entry { path } => tree.entry(path).map(Reply::Entry),
            FileRequest::List { path, start, count } => {
                Ok(Reply::Entries(tree.list(path)?.into_iter().skip(start as usize).take(count as usize).collect()))
            }
            FileRequest::Read { path, offset, length } => tree.read(path, offset, length).map(Reply::Data),
            FileRequest::Write { path, offset, data } => tree.write(path, offset, data).map(done),
            FileRequest::Save { path, load, exec, data } => tree.save(path, load, exec, data).map(done),
            FileRequest::SetLength { path, length } => tree.set_length(path, length).map(done),
            FileRequest::SetInfo { path, load, exec, attributes } => {
                tree.set_info(path, load, exec, attributes).map(done)
            }
            FileRequest::CreateDirectory { path } => tree.create_directory(path).map(done),
            FileRequest::Remove { path } => tree.remove(path).map(done),
            FileRequest::Rename { from, to } => tree.rename(from, to).map(done),
            FileRequest::Space => tree.space().map(|(free, total)| Reply::Space { free, total }),
            FileRequest::Fingerprint { .. } => Err(VolumeError::NotFound),
        }
    }
}

pub struct Rig {
    pub machine: Machine,
    pub disc: Disc,
}

impl Rig {
    pub fn new(disc: Disc, command: &str) -> Self {
        Self::with_config(Config::new(Model::A3000), disc, command)
    }

    pub fn with_config(config: Config, disc: Disc, command: &str) -> Self {
        Self::with_system(config, disc, syracuse_os::builtin(Boot::command(command)))
    }

    pub fn with_system(config: Config, disc: Disc, (rom, firmware): (Arc<[u8]>, Box<dyn Firmware>)) -> Self {
        let cmos = default_cmos(&config, OsVersion::RiscOs3);
        let mut machine = Machine::new(config, rom, cmos).unwrap();
        machine.install_firmware(firmware);
        machine.set_drawing(false);
        Self { machine, disc }
    }

    /// Starts an application, given as source with a label `done`, and runs it as far as that.
    #[track_caller]
    pub fn run_program(disc: Disc, source: &str) -> Self {
        let program = assemble(source, 0x8000);
        let mut rig = Self::new(disc.with("Program", ABSOLUTE, &program.bytes), "Program");
        rig.run_to(program.symbol("done").unwrap(), 1);
        rig
    }

    /// Runs an Obey file, and gives what it printed, with plain line ends.
    #[track_caller]
    pub fn output_of(disc: Disc, script: &str) -> String {
        let mut rig = Self::new(disc.with("Script", OBEY, script), "Script { > Output }");
        rig.run_millis(1000);
        assert_eq!(rig.notices(), []);
        rig.text_of("Output")
    }

    pub fn text_of(&mut self, file: &str) -> String {
        let bytes = self.disc.0.read(&[file.into()], 0, 1 << 20).unwrap();
        bytes.into_iter().filter(|&byte| byte != b'\r').map(char::from).collect()
    }

    /// R0 upwards.
    pub fn registers<const N: usize>(&self) -> [u32; N] {
        std::array::from_fn(|n| self.machine.cpu().reg(n))
    }

    pub fn run_millis(&mut self, millis: u64) -> Stop {
        self.machine.run(&mut self.disc, Limit::time(self.machine.now() + Time::from_millis(millis)))
    }

    /// Runs until the instruction at `address` is next, for the `count`th time.
    #[track_caller]
    pub fn run_to(&mut self, address: u32, count: u32) {
        let mut stops = Stops::default();
        stops.breakpoints.push(address);
        self.machine.set_stops(stops);
        for _ in 0..count {
            let stop = self.run_millis(20_000);
            assert!(
                matches!(stop, Stop::Breakpoint),
                "{stop:?} at &{:X}: {:?}",
                self.machine.cpu().pc(),
                self.notices()
            );
        }
        self.machine.set_stops(Stops::default());
    }

    pub fn notices(&mut self) -> Vec<Notice> {
        self.machine.take_notices()
    }

    pub fn word(&self, address: u32) -> u32 {
        self.machine.peek(address).unwrap()
    }

    pub fn poke(&mut self, address: u32, words: &[u32]) {
        for (address, &word) in (address..).step_by(4).zip(words) {
            assert!(self.machine.poke(address, word));
        }
    }

    pub fn bytes(&self, address: u32, length: usize) -> Vec<u8> {
        let mut bytes = vec![0; length];
        assert!(self.machine.peek_bytes(address, &mut bytes));
        bytes
    }

    pub fn type_text(&mut self, text: &str) {
        for (key, shift) in text.chars().map(|c| Key::for_char(c).unwrap()) {
            self.machine.input(Input::Key { key: Key::LEFT_SHIFT, down: shift });
            self.press(key);
        }
    }

    pub fn press(&mut self, key: Key) {
        for down in [true, false] {
            self.machine.input(Input::Key { key, down });
            self.run_millis(20);
        }
    }
}
