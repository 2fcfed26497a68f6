//! Everything on the processor's bus, wired as on the circuit board.

mod bus;
pub(crate) mod cache;
mod clock;
mod frozen;
mod io;
mod look_ahead;
pub(crate) mod memory;
pub(crate) mod prices;
mod service;
mod sound;
mod video;

use serde::{Deserialize, Serialize};
use syracuse_arm::{Cache, psr};
use syracuse_chips::ioc::{Inputs, Ioc, irq_b};
use syracuse_chips::keyboard::Keyboard;
use syracuse_chips::memc::Memc;
use syracuse_chips::pcf8583::Pcf8583;
use syracuse_chips::vidc::{Screen, Speaker, Vidc};

use crate::board::Lines;
use crate::board::{SCL, SDA};
use crate::pause::Paused;
use crate::probes::Probes;
use crate::{Board, Config, Monitor, Notice, Podule, Processor, Time};
use clock::Clock;
pub use frozen::Frozen;
use look_ahead::LookAhead;
use memory::Memory;
use prices::Prices;
pub(crate) use service::Service;
use syracuse_chips::ioc::pin;

/// The state that a snapshot holds, besides the processor, RAM and extensions.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Chips {
    pub config: Config,
    pub clock: Clock,
    pub cache: Option<Cache>,
    pub memc: Memc,
    pub vidc: Vidc,
    pub ioc: Ioc,
    pub keyboard: Keyboard,
    pub rtc: Pcf8583,
    pub board: Board,
    pub frames: u64,
    /// When the sound fetches that have fallen due are next made.
    pub sound_due: Time,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub paused: Option<Paused>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub frozen: Vec<Frozen>,
}

#[derive(Clone)]
pub(crate) struct Hardware {
    pub chips: Chips,
    pub memory: Memory,
    pub podules: [Option<Box<dyn Podule>>; 4],
    pub has_firmware: bool,
    pub service: Option<Service>,
    pub probes: Probes,
    pub notices: Vec<Notice>,
    pub drawing: bool,
    pub screen: Screen,
    pub speaker: Option<Speaker>,
    // The rest follows from `chips`.
    pub prices: Prices,
    /// The processor's interrupt inputs, as [`psr::I`] and [`psr::F`].
    pub interrupts: u32,
    /// What they were when the instruction being interpreted began.
    pub interrupts_sampled: u32,
    /// The soonest deadline but for the end of the raster line.
    pub next_event: Time,
    /// What the board and the podules drove when they were last asked, and the board's deadline.
    board_lines: Lines,
    pub board_event: Time,
    pub look_ahead: LookAhead,
    /// For an engine to clear: the interpreter has reached I/O space or VIDC.
    pub has_used_device: bool,
    /// A line of video data that wraps round the end of its buffer.
    wrapped_line: Vec<u8>,
}

impl Hardware {
    pub fn power_on(config: Config, rom: &[u8]) -> Self {
        let memory = Memory::new(&config, rom);
        let chips = Chips {
            clock: Clock::default(),
            cache: matches!(config.processor(), Processor::Arm3 { .. }).then(Cache::default),
            memc: Memc::new(config.ram),
            vidc: Vidc::default(),
            ioc: Ioc::default(),
            keyboard: Keyboard::default(),
            rtc: Pcf8583::new(config.unix_time),
            board: Board::new(&config),
            frames: 0,
            sound_due: Time::ZERO,
            paused: None,
            frozen: Vec::new(),
            config,
        };
        let mut hardware = Self::assemble(chips, memory);
        hardware.screen.start_frame(&hardware.chips.vidc, 0, true);
        hardware.poll_keyboard();
        hardware.rewire();
        hardware
    }

    /// Call [`Self::rewire`] once the podules and probes are in.
    pub fn assemble(chips: Chips, memory: Memory) -> Self {
        Self {
            screen: Screen::new(&chips.vidc, chips.config.monitor == Monitor::HighResMono),
            prices: Prices::new(&chips),
            chips,
            memory,
            podules: Default::default(),
            has_firmware: false,
            service: None,
            probes: Probes::default(),
            notices: Vec::new(),
            drawing: true,
            speaker: None,
            interrupts: 0,
            interrupts_sampled: 0,
            next_event: Time::ZERO,
            board_lines: Lines::default(),
            board_event: Time::ZERO,
            look_ahead: LookAhead::default(),
            has_used_device: false,
            wrapped_line: Vec::new(),
        }
    }

    /// Works out afresh all that follows from `chips`.
    pub fn rewire(&mut self) {
        self.map_memory();
        self.show_cached_lines(true);
        self.retime_raster();
        self.reprice();
        self.sense_board();
    }

    pub fn reset(&mut self) {
        self.catch_up_sound();
        self.flush_cache();
        let (now, chips) = (self.now(), &mut self.chips);
        chips.paused = None;
        // The system must find its memory in working order.
        chips.frozen.clear();
        chips.memc.reset();
        chips.ioc.reset();
        chips.board.reset(now);
        chips.cache = chips.cache.as_ref().map(|_| Cache::default());
        self.podules.iter_mut().flatten().for_each(|podule| podule.reset());
        self.rewire();
    }

    #[inline]
    pub fn now(&self) -> Time {
        self.chips.clock.now
    }

    /// Takes in what the board and the podules have to say, after anything that may have changed it.
    pub fn sense_board(&mut self) {
        let edges = self.chips.board.take_irq_a_edges();
        self.chips.ioc.latch(edges);
        self.board_lines = self.chips.board.lines();
        self.board_event = self.chips.board.next_event();
        if self.podules.iter().flatten().any(|podule| podule.irq()) {
            self.board_lines.irq_b |= irq_b::PODULE;
        }
        let video_clock = self.chips.board.vidc_clock_hz();
        if video_clock != self.chips.vidc.clock_hz() {
            self.catch_up_sound();
            self.chips.vidc.set_clock(video_clock);
            self.retime_raster();
            self.schedule_sound();
        }
        self.update_interrupts();
    }

    /// Carries every interrupt line to IOC and on to the processor, and finds the next deadline.
    #[inline(never)]
    pub fn update_interrupts(&mut self) {
        let (chips, lines) = (&mut self.chips, self.board_lines);
        let sound = if chips.memc.pointers.next_buffer_valid { 0 } else { irq_b::SOUND };
        let flyback = u8::from(!chips.vidc.beam().in_display) << 7;
        let i2c = u8::from(chips.rtc.sda()) | 2;
        chips.ioc.set_inputs(Inputs {
            irq_a: lines.irq_a_levels,
            irq_b: lines.irq_b | sound,
            fiq: lines.fiq,
            control: lines.control_pins & (!(SDA | SCL | pin::IR) | i2c) | flyback,
        });
        self.interrupts = if chips.ioc.irq() { psr::I } else { 0 } | if chips.ioc.fiq() { psr::F } else { 0 };
        self.next_event = chips.ioc.next_event().min(self.board_event).min(chips.sound_due);
        if self.next_event < self.look_ahead.horizon {
            chips.clock.end_slice();
        }
    }

    /// Brings IOC, the keyboard and the sound up to the present.
    #[inline(never)]
    pub fn catch_up(&mut self) {
        if let Some(byte) = self.chips.ioc.catch_up(self.now()) {
            self.chips.keyboard.receive(byte);
        }
        self.poll_keyboard();
        if self.now() >= self.chips.sound_due {
            self.catch_up_sound();
        }
        self.update_interrupts();
    }

    pub fn poll_keyboard(&mut self) {
        if self.chips.ioc.keyboard_line_is_free()
            && let Some(byte) = self.chips.keyboard.transmit()
        {
            self.chips.ioc.start_receiving(byte, self.now());
        }
    }
}
