//! A whole computer, and the ways in and out of it.

use std::sync::Arc;

use syracuse_arm::{Access, Bus, Cycle};
use syracuse_chips::ioc::irq_a;
use syracuse_chips::vidc::Speaker;

use crate::engine::Fast;
use crate::hardware::Hardware;
use crate::hardware::memory::{ADDRESS_SPACE, HIGH_ROM, Memory};
use crate::{Cmos, Config, ConfigError, Cpu, Engine, Firmware, Frame, Input, LogEntry, Notice, Podule, Processor};
use crate::{NotedCall, Stop, Stops, Time};

const LARGEST_ROM: usize = (ADDRESS_SPACE - HIGH_ROM) as usize;
/// Notices that nobody takes are dropped past this many.
const NOTICE_LIMIT: usize = 1024;
/// A program's output is gathered into one notice until that is this long.
const OUTPUT_LIMIT: usize = 1 << 16;
/// The longest that one service can keep the processor busy.
const CHARGE_LIMIT: Time = Time::from_secs(10);

#[derive(Clone)]
pub struct Machine {
    pub(crate) cpu: Cpu,
    pub(crate) hardware: Hardware,
    pub(crate) firmware: Option<Box<dyn Firmware>>,
    pub(crate) rom: Arc<[u8]>,
    pub(crate) engine: Engine,
    pub(crate) fast: Fast,
}

impl Machine {
    /// Switches a machine on.
    pub fn new(config: Config, rom: Arc<[u8]>, cmos: Cmos) -> Result<Self, ConfigError> {
        config.validate()?;
        if rom.len() > LARGEST_ROM {
            return Err(ConfigError::RomSize(rom.len()));
        }
        let cpu = Cpu::new(config.processor() != Processor::Arm2).with_fpa(config.fpa);
        let hardware = Hardware::power_on(config, &rom);
        let mut machine = Self { cpu, hardware, firmware: None, rom, engine: Engine::default(), fast: Fast::default() };
        (0..).zip(cmos).for_each(|(index, value)| machine.set_cmos_byte(index, value));
        machine.start_processor();
        Ok(machine)
    }

    fn start_processor(&mut self) {
        self.cpu.fill_pipeline(&mut self.hardware);
        self.hardware.settle();
    }

    pub fn install_firmware(&mut self, firmware: Box<dyn Firmware>) {
        self.firmware = Some(firmware);
        self.hardware.has_firmware = true;
    }

    /// `slot` is 0 to 3.
    pub fn install_podule(&mut self, slot: usize, podule: Box<dyn Podule>) {
        self.hardware.podules[slot % 4] = Some(podule);
        self.hardware.sense_board();
    }

    pub fn set_engine(&mut self, engine: Engine) {
        self.engine = engine;
    }

    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// Takes effect at [`Self::now`].
    pub fn input(&mut self, input: Input) {
        let (now, hardware) = (self.now(), &mut self.hardware);
        match input {
            Input::Key { key, down } => hardware.chips.keyboard.set_key(key, down),
            Input::MouseMove { dx, dy } => hardware.chips.keyboard.move_mouse(dx, dy),
            Input::Wheel { dx, dy } => {
                hardware.podules.iter_mut().flatten().for_each(|podule| podule.turn_wheel(dx, dy, now));
                self.firmware.iter_mut().for_each(|firmware| firmware.turn_wheel(dx, dy, now));
            }
            Input::Console(bytes) => {
                hardware.podules.iter_mut().flatten().for_each(|podule| podule.take_input(&bytes));
                self.firmware.iter_mut().for_each(|firmware| firmware.take_input(&bytes));
            }
            Input::Clock(centiseconds) => hardware.chips.rtc.set_centiseconds(centiseconds, now),
            Input::TurboCpu(multiple) => {
                hardware.chips.config.turbo_cpu = multiple;
                hardware.reprice();
            }
            Input::SoundFilter(on) => hardware.chips.config.sound_filter = on,
            Input::Freeze { address, bytes } => hardware.freeze(address, bytes),
            Input::Unfreeze { address } => hardware.unfreeze(address),
            Input::Reset | Input::PowerCycle => {
                hardware.reset();
                if matches!(input, Input::PowerCycle) {
                    hardware.chips.ioc.latch(irq_a::POWER_ON);
                }
                self.cpu.reset();
                self.start_processor();
            }
            Input::ReplaceRom(image) => self.replace_rom(image.into_vec().into()),
            Input::Joystick { port, state } => hardware.chips.board.set_joystick(port, state),
            Input::Serial(byte) => hardware.chips.board.receive_serial(byte, now),
            Input::InsertFloppy { drive, disc } => hardware.chips.board.change_disc(drive, Some(*disc), now),
            Input::EjectFloppy { drive } => hardware.chips.board.change_disc(drive, None, now),
        }
        self.hardware.poll_keyboard();
        self.hardware.sense_board();
    }

    /// An image that is too large for the ROM's area is ignored.
    pub(crate) fn replace_rom(&mut self, image: Arc<[u8]>) {
        if image.len() > LARGEST_ROM {
            return;
        }
        let mut memory = Memory::new(self.config(), &image);
        memory.set_bytes(0, self.ram());
        self.hardware.memory = memory;
        self.hardware.rewire();
        // Translated code holds addresses in the old memory.
        self.fast = Fast::default();
        self.rom = image;
    }

    /// Frames are drawn unless this says not. Drawing starts again at the next vertical sync.
    pub fn set_drawing(&mut self, drawing: bool) {
        self.hardware.drawing = drawing;
        if !drawing {
            self.hardware.screen.stop_drawing();
        }
    }

    /// The last whole frame that was drawn.
    pub fn frame(&self) -> &Frame {
        self.hardware.screen.frame()
    }

    /// The lines of the present frame that the beam has passed, over the last whole one.
    pub fn frame_so_far(&self) -> Frame {
        self.hardware.screen.frame_so_far(&self.hardware.chips.vidc)
    }

    /// Sound is mixed only while this is on.
    pub fn set_listening(&mut self, listening: bool) {
        let (now, speaker) = (self.now(), &mut self.hardware.speaker);
        *speaker = listening.then(|| speaker.take().unwrap_or_else(|| Speaker::new(now)));
    }

    /// Appends the sound made since the last call, at [`AUDIO_RATE`](crate::AUDIO_RATE). It trails the machine by
    /// up to 3 ms.
    pub fn take_audio(&mut self, samples: &mut Vec<[i16; 2]>) {
        if let Some(speaker) = &mut self.hardware.speaker {
            speaker.take_output(samples);
        }
    }

    pub fn take_notices(&mut self) -> Vec<Notice> {
        self.hardware.chips.board.take_notices(&mut self.hardware.notices);
        std::mem::take(&mut self.hardware.notices)
    }

    /// For firmware and cards. A notice that the program has ended, or cannot go on, also ends the run.
    pub fn notify(&mut self, notice: Notice) {
        let stop = match notice {
            Notice::Unsupported(_) | Notice::Crash(_) => Some(Stop::Halted),
            Notice::Exit(code) => Some(Stop::Exit(code)),
            Notice::WantsInput { .. } => Some(Stop::WantsInput),
            _ => None,
        };
        let probes = &mut self.hardware.probes;
        // It comes before any other stop but a halt, which the same instruction has met.
        if let Some(stop) = stop.filter(|_| probes.hit != Some(Stop::Halted)) {
            probes.further_hits.extend(probes.hit.replace(stop));
        }
        let notices = &mut self.hardware.notices;
        let has_room = notices.len() < NOTICE_LIMIT;
        match (notices.last_mut(), notice) {
            (Some(Notice::Output(earlier)), Notice::Output(more)) if earlier.len() < OUTPUT_LIMIT => {
                earlier.extend(more)
            }
            (_, notice) if has_room => notices.push(notice),
            _ => {}
        }
    }

    /// For firmware: the processor is busy for `span`, and for as long again as DMA holds it up.
    pub fn charge(&mut self, span: Time) {
        self.hardware.chips.clock.countdown -= span.min(CHARGE_LIMIT).0 as i64;
        self.hardware.settle();
    }

    /// For firmware: a privileged word read, with its effects and its time. An abort reads as all ones.
    pub fn bus_read(&mut self, address: u32) -> u32 {
        self.on_bus(address, Hardware::read_word).unwrap_or(u32::MAX)
    }

    /// For firmware: a privileged word write, with its effects and its time. An abort is ignored.
    pub fn bus_write(&mut self, address: u32, value: u32) {
        _ = self.on_bus(address, |bus, access| bus.write_word(access, value));
    }

    /// As [`Self::bus_write`], for a byte.
    pub fn bus_write_byte(&mut self, address: u32, value: u8) {
        _ = self.on_bus(address, |bus, access| bus.write_byte(access, value));
    }

    fn on_bus<T>(&mut self, address: u32, transfer: impl FnOnce(&mut Hardware, Access) -> T) -> T {
        let access = Access { address: address % ADDRESS_SPACE, cycle: Cycle::NonSequential, privileged: true };
        let result = transfer(&mut self.hardware, access);
        self.hardware.settle();
        self.hardware.chips.memc.arbiter.catch_up();
        result
    }

    pub fn set_stops(&mut self, mut stops: Stops) {
        stops.breakpoints.sort_unstable();
        let hardware = &mut self.hardware;
        let old = std::mem::replace(&mut hardware.probes.stops, stops);
        let new = &hardware.probes.stops;
        // Translated code ends before each breakpoint. One that has gone only costs a detour through the interpreter.
        let added = new.breakpoints.iter().any(|address| old.breakpoints.binary_search(address).is_err());
        hardware.memory.changes.setup |= added || old.exceptions != new.exceptions;
        if old.watches != hardware.probes.stops.watches {
            // It also reads literals without asking whether they are watched.
            hardware.memory.changes.setup |= hardware.probes.stops.watches.iter().any(|watch| watch.read);
            hardware.memory.map_all(&hardware.chips.memc, &hardware.probes.stops.watches);
        }
    }

    /// What the last run's last instruction met besides the stop that was returned, as an STM to several registers does.
    pub fn further_stops(&self) -> &[Stop] {
        &self.hardware.probes.further_hits
    }

    /// Chip writes and exceptions are logged only while this is on.
    pub fn set_logging(&mut self, logging: bool) {
        let log = &mut self.hardware.probes.log;
        self.hardware.memory.changes.setup |= logging != log.is_some();
        *log = logging.then(|| log.take().unwrap_or_default());
    }

    /// From now on the SWIs that pass `is_wanted`, which is given a number, are kept for [`Self::take_calls`].
    pub fn note_calls(&mut self, is_wanted: fn(u32) -> bool) {
        self.hardware.probes.is_noted = Some(is_wanted);
        self.hardware.memory.changes.setup = true;
    }

    /// The different calls that have been noted since the last time, oldest first.
    pub fn take_calls(&mut self) -> Vec<NotedCall> {
        std::mem::take(&mut self.hardware.probes.calls)
    }

    pub fn take_log(&mut self) -> Vec<LogEntry> {
        self.hardware.probes.log.as_mut().map(std::mem::take).unwrap_or_default()
    }
}
