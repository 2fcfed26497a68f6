//! A machine running `rig.s`, with a debugger and a host.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use syracuse_asm::{Assembler, Program, assemble};
use syracuse_debug::{Action, Debugger, Error, Files, Output, Stream};
use syracuse_machine::{Config, Firmware, Host, Input, IoKind, Limit, Machine, Model, NoHost, Reply, Request, Time};
use syracuse_media::floppy::{Floppy, Format};
use syracuse_media::volume::VolumeError;
use syracuse_timeline::{Labels, Rewindable, State, Timeline};
use tempfile::TempDir;

/// Maps 64K from address 0, and offers the two traps.
const ROM: &str = "
        LDR pc,=High
High    ADR r0,Writes
        LDMIA r0,{r1-r3}
        STR r1,[r1]
        STR r2,[r2]
        STR r3,[r3]
        B .
Writes  DCD &36E000C,&3800001,&3808009
        LTORG
        % &3800100-.
        DCD &E7F000F0
        MOV pc,lr
        DCD &E7F001F0
        MOV pc,lr
";
pub const WRITE_HARD_DISC: u32 = 0x380_0108;

#[derive(Clone)]
struct Traps;

impl Firmware for Traps {
    fn trap(&mut self, number: u32, machine: &mut Machine, host: &mut dyn Host) {
        let request = match number {
            0 => Request::ReadHardDisc { drive: 0, offset: 0, length: 1 },
            _ => Request::WriteHardDisc { drive: 0, offset: 0, data: &[1] },
        };
        if let Ok(Reply::Data(data)) = host.call(request) {
            machine.cpu_mut().set_reg(0, data[0].into());
        }
    }

    fn clone_box(&self) -> Box<dyn Firmware> {
        Box::new(Self)
    }

    fn save(&self) -> Vec<u8> {
        Vec::new()
    }

    fn load(&mut self, _: &[u8]) -> Result<(), String> {
        Ok(())
    }
}

/// Never gives the same answer twice running, so that a call made again would show.
#[derive(Default)]
pub struct CountingHost {
    pub calls: u32,
    /// The number that each real call was given.
    pub numbers: Vec<usize>,
    pub earliest_call: usize,
}

impl Rewindable for CountingHost {
    fn expect_call(&mut self, number: usize) {
        self.numbers.push(number);
    }

    fn earliest_call(&self) -> usize {
        self.earliest_call
    }
}

impl Host for CountingHost {
    fn call(&mut self, _: Request<'_>) -> Result<Reply, VolumeError> {
        self.calls += 1;
        Ok(Reply::Data(vec![self.calls as u8]))
    }
}

/// The host's files, with no rule about what may be replaced.
pub struct PlainFiles;

impl Files for PlainFiles {
    fn modified(&self, path: &Path) -> Option<std::time::SystemTime> {
        path.metadata().ok().filter(|metadata| metadata.is_file())?.modified().ok()
    }

    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        File::open(path)?.take(limit).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn write(&self, path: &Path, _: Output, bytes: &[u8]) -> io::Result<()> {
        std::fs::write(path, bytes)
    }

    fn create(&self, path: &Path, _: Output) -> io::Result<Box<dyn Stream>> {
        Ok(Box::new(File::create(path)?))
    }
}

pub fn machine_with(config: Config, rom: Arc<[u8]>) -> Machine {
    let mut machine = Machine::new(config, rom, [0; 240]).unwrap();
    machine.install_firmware(Box::new(Traps));
    machine
}

pub struct Rig {
    pub debugger: Debugger,
    pub timeline: Timeline,
    pub host: CountingHost,
    pub program: Program,
    folder: TempDir,
}

impl Rig {
    pub fn new() -> Self {
        Self::on(Model::A3000)
    }

    /// Stopped at the first pass of `Loop`, with the program's symbols loaded.
    pub fn on(model: Model) -> Self {
        let assembler = Assembler::new().origin(0).define("IOEB", (model.spec().io == IoKind::Ioeb).into());
        let program = assembler.assemble("rig.s", include_str!("rig.s")).unwrap();
        let mut machine = machine_with(Config::new(model), assemble(ROM, 0x380_0000).unwrap().bytes.into());
        machine.run(&mut NoHost, Limit::instructions(10));
        assert!(machine.poke_bytes(0, &program.bytes));
        machine.cpu_mut().set_pc(0);
        machine.input(Input::InsertFloppy { drive: 0, disc: Box::new(Floppy::blank(Format::Adfs800)) });
        let folder = TempDir::new().unwrap();
        let mut rig = Self {
            debugger: Debugger::default(),
            timeline: Timeline::new(machine),
            host: CountingHost::default(),
            program,
            folder,
        };
        rig.write("rig.sym", rig.program.symbol_file());
        rig.script("symbols @rig.sym\nuntil Loop");
        rig
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// Carries out a command to its end, as a headless run does. `@` stands for the rig's folder.
    pub fn attempt(&mut self, line: &str) -> Result<(), Error> {
        let line = line.replace('@', &self.path("").to_string_lossy());
        match syracuse_debug::execute(&line, &mut self.debugger, &mut self.timeline, &PlainFiles)? {
            Action::SaveState(path) => {
                std::fs::write(path, self.timeline.save_state(Labels::default()).to_bytes()).unwrap()
            }
            Action::LoadState(path) => self.timeline.load_state(&State::from_bytes(&std::fs::read(path).unwrap())?)?,
            Action::Reset => self.timeline.input(syracuse_machine::Input::Reset),
            Action::RecordInput(path) => self.start_recording(&path, Labels::default()),
            _ => {}
        }
        while self.debugger.is_busy() {
            self.run_for(Time::from_millis(7))?;
            self.timeline.keep_recording_saved()?;
        }
        self.timeline.keep_recording_saved()?;
        Ok(())
    }

    pub fn run_for(&mut self, span: Time) -> Result<(), Error> {
        let until = self.timeline.machine().now() + span;
        self.debugger.run(&mut self.timeline, &mut self.host, until)
    }

    pub fn start_recording(&mut self, path: &Path, labels: Labels) {
        let file = Box::new(File::create(path).unwrap());
        self.timeline.start_recording(path.display().to_string(), file, labels).unwrap();
    }

    /// Runs commands that must succeed, and returns what they printed.
    #[track_caller]
    pub fn script(&mut self, lines: &str) -> String {
        for line in lines.lines() {
            if let Err(error) = self.attempt(line) {
                panic!("{line}: {error}\n{}", self.debugger.take_output().join("\n"));
            }
        }
        self.debugger.take_output().join("\n")
    }

    #[track_caller]
    pub fn value(&self, expression: &str) -> u32 {
        self.debugger.evaluate(self.timeline.machine(), expression).unwrap()
    }

    /// The whole machine and its picture.
    pub fn everything(&self) -> Everything {
        Everything(self.timeline.machine().save(), self.timeline.machine().frame().pixels.clone())
    }
}

#[derive(PartialEq)]
pub struct Everything(Vec<u8>, Vec<u32>);

/// Megabytes of difference would hide the message.
impl std::fmt::Debug for Everything {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "a machine of {} bytes and {} pixels", self.0.len(), self.1.len())
    }
}

/// The same text as editors and other systems save it.
pub fn as_people_save_it(clean: &str) -> Vec<Vec<u8>> {
    let utf16: Vec<u8> = format!("\u{FEFF}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("\u{FEFF}{clean}"),
        format!("\n{}", clean.replace('\n', "  \n\n")),
        clean.trim_end().to_owned(),
    ];
    texts.into_iter().map(String::into_bytes).chain([utf16]).collect()
}
