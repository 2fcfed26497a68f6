//! IOC (VL86C410): interrupt controller, four timers, six control pins and the keyboard's serial port (KART).
//!
//! Not modelled: the test mode, timer 2's baud-rate pin, and framing errors from a wrong KART baud rate.

use serde::{Deserialize, Serialize};

use self::register::{
    CONTROL, FIQ_MASK, FIQ_REQUEST, FIQ_STATUS, IRQ_CLEAR, IRQ_MASK_A, IRQ_MASK_B, IRQ_REQUEST_A, IRQ_REQUEST_B,
    IRQ_STATUS_A, IRQ_STATUS_B, KART, TIMER_HIGH, TIMER_LATCH, TIMER_LOW, TIMER_SIZE, TIMERS,
};
use crate::Time;

/// The registers, by their offsets.
pub mod register {
    pub const CONTROL: u32 = 0x00;
    pub const KART: u32 = 0x04;
    pub const IRQ_STATUS_A: u32 = 0x10;
    pub const IRQ_REQUEST_A: u32 = 0x14;
    /// Written, where [`IRQ_REQUEST_A`] is read.
    pub const IRQ_CLEAR: u32 = 0x14;
    pub const IRQ_MASK_A: u32 = 0x18;
    pub const IRQ_STATUS_B: u32 = 0x20;
    pub const IRQ_REQUEST_B: u32 = 0x24;
    pub const IRQ_MASK_B: u32 = 0x28;
    pub const FIQ_STATUS: u32 = 0x30;
    pub const FIQ_REQUEST: u32 = 0x34;
    pub const FIQ_MASK: u32 = 0x38;
    /// The first of four timers, each of which has the next four registers.
    pub const TIMERS: u32 = 0x40;
    pub const TIMER_SIZE: u32 = 0x10;
    pub const TIMER_LOW: u32 = 0x0;
    pub const TIMER_HIGH: u32 = 0x4;
    pub const TIMER_GO: u32 = 0x8;
    pub const TIMER_LATCH: u32 = 0xC;

    /// The register that an address selects.
    #[inline]
    pub const fn at(address: u32) -> u32 {
        address & 0x7C
    }
}

/// Bits of the control register.
pub mod pin {
    pub const C0_TO_C5: u8 = 0x3F;
    pub const IF: u8 = 1 << 6;
    pub const IR: u8 = 1 << 7;
}

/// Bits of IRQ status A.
pub mod irq_a {
    /// IL6 and IL7, which follow their pins.
    pub const LEVELS: u8 = 3;
    pub const IF_EDGE: u8 = 1 << 2;
    pub const FLYBACK: u8 = 1 << 3;
    pub const POWER_ON: u8 = 1 << 4;
    pub const TIMER_0: u8 = 1 << 5;
    pub const FORCE: u8 = 1 << 7;
    /// Those that stay set until they are cleared.
    pub const LATCHED: u8 = 0x7C;
}

/// Bits of IRQ status B.
pub mod irq_b {
    pub const PODULE_FIQ: u8 = 1 << 0;
    pub const SOUND: u8 = 1 << 1;
    pub const PODULE: u8 = 1 << 5;
    pub const KART_TX_EMPTY: u8 = 1 << 6;
    pub const KART_RX_FULL: u8 = 1 << 7;
}

const FIQ_FORCE: u8 = 1 << 7;
const TIMER_TICK: u64 = Time::period_of_mhz(2).0;
/// A start bit, eight data bits and two stop bits at 31,250 baud.
const KART_BYTE: Time = Time::from_micros(11 * 32);

/// A 16-bit counter that falls at 2 MHz and reloads from its latch on the tick after zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timer {
    latch: u16,
    output: u16,
    /// In timer ticks since power-on.
    reload_at: u64,
}

impl Timer {
    pub fn latch(&self) -> u16 {
        self.latch
    }

    #[inline]
    pub fn count(mut self, now: Time) -> u16 {
        self.catch_up(now);
        (self.reload_at - now.0 / TIMER_TICK - 1).min(u16::MAX.into()) as u16
    }

    /// Whether it reloaded.
    #[inline]
    fn catch_up(&mut self, now: Time) -> bool {
        let Some(late) = (now.0 / TIMER_TICK).checked_sub(self.reload_at) else { return false };
        let period = u64::from(self.latch) + 1;
        self.reload_at += if late < period { period } else { (late / period + 1) * period };
        true
    }
}

/// The levels on IOC's input pins, as the status registers show them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inputs {
    pub irq_a: u8,
    pub irq_b: u8,
    pub fiq: u8,
    /// C0 to C5 as other chips leave them, then IF and IR.
    pub control: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ioc {
    inputs: Inputs,
    control: u8,
    latched: u8,
    /// IRQ A, IRQ B and FIQ.
    masks: [u8; 3],
    timers: [Timer; 4],
    sending: Option<(Time, u8)>,
    receiving: Option<(Time, u8)>,
    received: u8,
    rx_full: bool,
}

impl Default for Ioc {
    fn default() -> Self {
        Self {
            inputs: Inputs::default(),
            control: 0xFF,
            latched: irq_a::POWER_ON,
            masks: [0; 3],
            timers: [Timer { latch: u16::MAX, output: 0, reload_at: 1 << 16 }; 4],
            sending: None,
            receiving: None,
            received: 0,
            rx_full: false,
        }
    }
}

impl Ioc {
    /// The reset pin, which unlike power-on leaves POR clear.
    pub fn reset(&mut self) {
        *self = Self { latched: 0, timers: self.timers, inputs: self.inputs, ..Self::default() };
    }

    #[inline]
    pub fn set_inputs(&mut self, inputs: Inputs) {
        self.inputs = inputs;
    }

    /// An active edge on IF or IR.
    pub fn latch(&mut self, irq_a_bits: u8) {
        self.latched |= irq_a_bits & irq_a::LATCHED;
    }

    /// C0 to C5 as IOC drives them: a 1 leaves the pin floating.
    pub fn control_outputs(&self) -> u8 {
        self.control & pin::C0_TO_C5
    }

    /// IRQ status A, IRQ status B and FIQ status.
    #[inline]
    pub fn status(&self) -> [u8; 3] {
        let kart = if self.sending.is_none() { irq_b::KART_TX_EMPTY } else { 0 }
            | if self.rx_full { irq_b::KART_RX_FULL } else { 0 };
        [
            self.latched | self.inputs.irq_a & irq_a::LEVELS | irq_a::FORCE,
            self.inputs.irq_b & !(irq_b::KART_TX_EMPTY | irq_b::KART_RX_FULL) | kart,
            self.inputs.fiq | FIQ_FORCE,
        ]
    }

    /// IRQ mask A, IRQ mask B and the FIQ mask.
    pub fn masks(&self) -> [u8; 3] {
        self.masks
    }

    pub fn timers(&self) -> &[Timer; 4] {
        &self.timers
    }

    #[inline]
    pub fn irq(&self) -> bool {
        let [a, b, _] = self.status();
        a & self.masks[0] | b & self.masks[1] != 0
    }

    #[inline]
    pub fn fiq(&self) -> bool {
        self.status()[2] & self.masks[2] != 0
    }

    /// When [`Self::catch_up`] will next change a status bit or finish sending a byte.
    #[inline]
    pub fn next_event(&self) -> Time {
        let timer = |n: usize| match self.latched & irq_a::TIMER_0 << n {
            0 => Time(self.timers[n].reload_at) * TIMER_TICK,
            _ => Time::NEVER,
        };
        let kart = |byte: Option<(Time, u8)>| byte.map_or(Time::NEVER, |(done, _)| done);
        timer(0).min(timer(1)).min(kart(self.sending)).min(kart(self.receiving))
    }

    /// When a timer whose interrupt is enabled next reloads: what [`Self::next_event`] is likely to be once that
    /// interrupt has been cleared.
    #[inline]
    pub fn next_enabled_reload(&self) -> Time {
        let timer = |n: usize| match self.masks[0] & irq_a::TIMER_0 << n {
            0 => Time::NEVER,
            _ => Time(self.timers[n].reload_at) * TIMER_TICK,
        };
        timer(0).min(timer(1))
    }

    /// Returns a byte that has finished its journey to the keyboard.
    #[inline]
    pub fn catch_up(&mut self, now: Time) -> Option<u8> {
        self.catch_up_timers(now);
        if let Some((_, byte)) = self.receiving.take_if(|(done, _)| *done <= now) {
            self.received = byte;
            self.rx_full = true;
        }
        self.sending.take_if(|(done, _)| *done <= now).map(|(_, byte)| byte)
    }

    #[inline]
    fn catch_up_timers(&mut self, now: Time) {
        for n in 0..2 {
            if self.timers[n].catch_up(now) {
                self.latched |= irq_a::TIMER_0 << n;
            }
        }
    }

    pub fn keyboard_line_is_free(&self) -> bool {
        self.receiving.is_none()
    }

    /// The keyboard begins a byte.
    pub fn start_receiving(&mut self, byte: u8, now: Time) {
        self.receiving = Some((now + KART_BYTE, byte));
    }

    #[inline]
    pub fn peek(&self, address: u32) -> u8 {
        let group = (address >> 4 & 3) as usize;
        match register::at(address) {
            CONTROL => self.inputs.control & (self.control | pin::IF | pin::IR),
            KART => self.received,
            IRQ_STATUS_A | IRQ_STATUS_B | FIQ_STATUS => self.status()[group - 1],
            IRQ_REQUEST_A | IRQ_REQUEST_B | FIQ_REQUEST => self.status()[group - 1] & self.masks[group - 1],
            IRQ_MASK_A | IRQ_MASK_B | FIQ_MASK => self.masks[group - 1],
            offset @ TIMERS.. if offset % TIMER_SIZE == TIMER_LOW => self.timers[group].output as u8,
            offset @ TIMERS.. if offset % TIMER_SIZE == TIMER_HIGH => (self.timers[group].output >> 8) as u8,
            _ => 0,
        }
    }

    /// Only reading the keyboard's byte does.
    #[inline]
    pub fn reading_has_effect(address: u32) -> bool {
        register::at(address) == KART
    }

    /// Whether a write is a timer's latch command, which changes no interrupt and no deadline.
    #[inline]
    pub fn only_latches_count(address: u32) -> bool {
        address & (TIMERS | TIMER_LATCH) == TIMERS | TIMER_LATCH
    }

    /// A quicker [`Self::write`] for such a command, when nothing is overdue.
    #[inline]
    pub fn latch_count(&mut self, address: u32, now: Time) {
        let timer = &mut self.timers[(address >> 4 & 3) as usize];
        timer.catch_up(now);
        timer.output = timer.count(now);
    }

    #[inline]
    pub fn read(&mut self, address: u32) -> u8 {
        self.rx_full &= !Self::reading_has_effect(address);
        self.peek(address)
    }

    #[inline]
    pub fn write(&mut self, address: u32, value: u8, now: Time) {
        self.catch_up_timers(now);
        let group = (address >> 4 & 3) as usize;
        match register::at(address) {
            CONTROL => self.control = value,
            KART => self.sending = Some((now + KART_BYTE, value)),
            IRQ_CLEAR => self.latched &= !value,
            IRQ_MASK_A | IRQ_MASK_B | FIQ_MASK => self.masks[group - 1] = value,
            offset @ TIMERS.. if offset % TIMER_SIZE == TIMER_LATCH => self.latch_count(address, now),
            offset @ TIMERS.. => {
                let timer = &mut self.timers[group];
                // A new latch value counts only from the next reload, so settle the past with the old one.
                timer.catch_up(now);
                match offset % TIMER_SIZE {
                    TIMER_LOW => timer.latch = timer.latch & 0xFF00 | u16::from(value),
                    TIMER_HIGH => timer.latch = timer.latch & 0x00FF | u16::from(value) << 8,
                    _ => timer.reload_at = now.0 / TIMER_TICK + u64::from(timer.latch) + 1,
                }
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn start_timer_1(latch: u16) -> Ioc {
        let mut ioc = Ioc::default();
        for (register, value) in [(0x50, latch as u8), (0x54, (latch >> 8) as u8), (0x58, 0), (0x18, 0x40)] {
            ioc.write(register, value, Time::ZERO);
        }
        ioc
    }

    #[test]
    fn a_latch_of_19999_interrupts_every_centisecond() {
        let mut ioc = start_timer_1(19_999);
        for tick in 1..=3 {
            let due = Time::from_millis(10 * tick);
            assert_eq!(ioc.next_event(), due);
            ioc.catch_up(due - Time(1));
            assert!(!ioc.irq());
            ioc.catch_up(due);
            assert_eq!((ioc.irq(), ioc.read(0x14)), (true, 0x40));
            ioc.write(0x14, 0x40, due);
        }
    }

    #[test]
    fn the_latch_command_freezes_the_count() {
        let mut ioc = start_timer_1(1000);
        ioc.write(0x5C, 0, Time::from_micros(100));
        ioc.catch_up(Time::from_micros(300));
        assert_eq!(u16::from_le_bytes([ioc.read(0x50), ioc.read(0x54)]), 800);
    }

    #[test]
    fn a_new_latch_waits_for_the_reload() {
        let mut ioc = start_timer_1(199);
        ioc.write(0x50, 19, Time::from_micros(1));
        assert_eq!(ioc.next_event(), Time::from_micros(100));
        ioc.write(0x14, 0x40, Time::from_micros(100));
        assert_eq!(ioc.next_event(), Time::from_micros(110));
    }

    #[test]
    fn levels_and_forced_bits_cannot_be_cleared() {
        let mut ioc = Ioc::default();
        ioc.set_inputs(Inputs { irq_a: 1, ..Inputs::default() });
        assert_eq!(ioc.read(0x10), 0x91);
        ioc.write(0x14, 0xFF, Time::ZERO);
        assert_eq!((ioc.read(0x10), ioc.fiq()), (0x81, false));
        ioc.write(0x38, 0x80, Time::ZERO);
        assert!(ioc.fiq());
    }

    #[test]
    fn control_pins_are_open_drain() {
        let mut ioc = Ioc::default();
        ioc.set_inputs(Inputs { control: 0b1011_1110, ..Inputs::default() });
        ioc.write(0, 0b1111_1101, Time::ZERO);
        assert_eq!(ioc.read(0), 0b1011_1100);
    }

    #[test]
    fn the_kart_takes_eleven_bit_times_each_way() {
        let mut ioc = Ioc::default();
        ioc.write(0x04, 0xFE, Time::ZERO);
        ioc.start_receiving(0x81, Time::ZERO);
        assert_eq!((ioc.catch_up(Time::from_micros(351)), ioc.read(0x20)), (None, 0));
        assert_eq!((ioc.catch_up(Time::from_micros(352)), ioc.read(0x20)), (Some(0xFE), 0xC0));
        assert_eq!((ioc.read(0x04), ioc.read(0x20)), (0x81, 0x40));
    }
}
