//! The FPA10 floating-point accelerator: coprocessor 1, and 2 for LFM and SFM.
//!
//! The real chip leaves square roots, transcendental functions, packed decimal and awkward operands to support code
//! that is in no RISC OS 3.1 ROM. This one does that work as well, so it needs none. It bounces an instruction to the
//! undefined instruction vector only for an exception whose trap is enabled.
//!
//! Not modelled: running in parallel with the ARM (each instruction's cycles are charged at once), and the
//! extra bit of range that extended denormals have over Intel's.

mod arithmetic;
mod formats;
mod functions;

use rustc_apfloat::ieee::Quad;
use rustc_apfloat::{Float, Round};
use serde::{Deserialize, Serialize};

use crate::psr;
use arithmetic::{Outcome, Precision};

/// The FPSR's exception flags. Their trap enables are 16 bits higher.
mod exception {
    pub const IVO: u32 = 1 << 0;
    pub const DVZ: u32 = 1 << 1;
    pub const OFL: u32 = 1 << 2;
    pub const UFL: u32 = 1 << 3;
    pub const INX: u32 = 1 << 4;
}

const SYSTEM_ID: u32 = 0x81 << 24;
const FPSR_WRITABLE: u32 = 0x001F_1F1F;
/// FPSR: denormal results become zero.
const ND: u32 = 1 << 8;
/// FPSR: packed decimal has four words, not three.
const EP: u32 = 1 << 11;
/// FPSR: an unordered comparison sets C.
const AC: u32 = 1 << 12;
/// FPCR: the instruction that trapped is the one that bounced.
const SB: u32 = 1 << 11;
/// FPCR: an earlier instruction bounced.
const AB: u32 = 1 << 10;
/// FPCR: disabled.
const DA: u32 = 1 << 8;
/// Kept beside the FPCR's bits, for support code: the exceptions that were trapped.
const TRAPPED: u32 = 0x1F;

/// A guess at the cycles that support code would take.
const SOFTWARE_CYCLES: u32 = 600;
/// The words of four registers.
pub(crate) const LONGEST_TRANSFER: usize = 12;

/// The instruction is refused, and the ARM takes the undefined instruction trap.
pub(crate) struct Bounce;

/// The floating-point registers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fpa {
    /// The halves of IEEE quads, high first, which hold any extended number exactly.
    registers: [[u64; 2]; 8],
    fpsr: u32,
    fpcr: u32,
}

fn field(word: u32, position: u32, bits: u32) -> u32 {
    word >> position & ((1 << bits) - 1)
}

fn rounding(word: u32) -> Round {
    [Round::NearestTiesToEven, Round::TowardPositive, Round::TowardNegative, Round::TowardZero]
        [field(word, 5, 2) as usize]
}

fn precision(word: u32) -> Result<Precision, Bounce> {
    Precision::ALL.get((field(word, 19, 1) * 2 + field(word, 7, 1)) as usize).copied().ok_or(Bounce)
}

/// LDF's and STF's format, or LFM's and SFM's count.
fn length(word: u32) -> usize {
    (field(word, 22, 1) * 2 + field(word, 15, 1)) as usize
}

fn is_multiple(word: u32) -> bool {
    field(word, 8, 4) == 2
}

impl Fpa {
    /// For a system's own code: a register in extended format.
    pub fn register(&self, n: u32) -> [u32; 3] {
        let mut words = [0; 3];
        formats::encode(self.get(n), &mut words);
        words
    }

    pub fn set_register(&mut self, n: u32, extended: [u32; 3]) {
        self.set(n, formats::decode(&extended));
    }

    pub fn set_double(&mut self, n: u32, value: f64) {
        self.set(n, formats::decode(&[(value.to_bits() >> 32) as u32, value.to_bits() as u32]));
    }

    /// The FPSR, less the system's identity.
    pub fn status(&self) -> u32 {
        self.fpsr
    }

    pub fn set_status(&mut self, status: u32) {
        self.fpsr = status & FPSR_WRITABLE;
    }

    /// Ends a bounce as support code would, and gives the FPSR's bit number of the exception that caused it, if any did.
    pub fn take_trapped_exception(&mut self) -> Option<u32> {
        let trapped = self.fpcr & TRAPPED;
        self.fpcr &= !(SB | TRAPPED);
        (trapped != 0).then(|| trapped.trailing_zeros())
    }

    fn get(&self, n: u32) -> Quad {
        let [high, low] = self.registers[n as usize % 8];
        Quad::from_bits(u128::from(high) << 64 | u128::from(low))
    }

    fn set(&mut self, n: u32, value: Quad) {
        self.registers[n as usize % 8] = [(value.to_bits() >> 64) as u64, value.to_bits() as u64];
    }

    /// Fm, or one of the eight constants.
    fn operand(&self, word: u32) -> Quad {
        const HALVES: [i128; 8] = [0, 2, 4, 6, 8, 10, 1, 20];
        match field(word, 0, 4) {
            fm @ 0..8 => self.get(fm),
            constant => functions::integer(HALVES[constant as usize - 8]).scalbn(-1),
        }
    }

    fn enabled(&self) -> Result<(), Bounce> {
        if self.fpcr & DA == 0 { Ok(()) } else { Err(Bounce) }
    }

    /// Records exceptions, or bounces with nothing changed if one of them is trapped.
    fn signal(&mut self, exceptions: u32) -> Result<(), Bounce> {
        let trapped = exceptions & self.fpsr >> 16;
        if trapped != 0 {
            self.fpcr = self.fpcr & !TRAPPED | SB | trapped;
            return Err(Bounce);
        }
        self.fpsr |= exceptions;
        Ok(())
    }

    fn round(&mut self, outcome: Outcome, precision: Precision, round: Round) -> Result<Quad, Bounce> {
        let Outcome { value, exceptions } = outcome.rounded(precision, round, self.fpsr & ND != 0);
        self.signal(exceptions).map(|()| value)
    }

    /// CDP. Gives the cycles taken.
    pub(crate) fn operate(&mut self, word: u32) -> Result<u32, Bounce> {
        self.enabled()?;
        let (n, m, round, precision) =
            (self.get(field(word, 16, 3)), self.operand(word), rounding(word), precision(word)?);
        let dividing = [30, 58, 70][precision as usize];
        let (outcome, cycles) = match (field(word, 15, 1), field(word, 20, 4)) {
            (0, 0) => (arithmetic::add(n, m, round), 2),
            (0, 1) => (arithmetic::multiply(n, m), 8),
            (0, 2) => (arithmetic::subtract(n, m, round), 2),
            (0, 3) => (arithmetic::subtract(m, n, round), 2),
            (0, 4) => (arithmetic::divide(n, m), dividing),
            (0, 5) => (arithmetic::divide(m, n), dividing),
            (0, 6) => (functions::power(n, m), SOFTWARE_CYCLES * 2),
            (0, 7) => (functions::power(m, n), SOFTWARE_CYCLES * 2),
            (0, 8) => (arithmetic::remainder(n, m), 30),
            // The fast forms promise only single precision. RISC OS's emulator gives them all that is asked for.
            (0, 9) => (arithmetic::multiply(n, m), 5),
            (0, 10) => (arithmetic::divide(n, m), 30),
            (0, 11) => (arithmetic::divide(m, n), 30),
            (0, 12) => (functions::polar_angle(n, m), SOFTWARE_CYCLES),
            (0, _) => return Err(Bounce),
            // NRM has nothing to do, because URD here leaves a normal number.
            (_, 0 | 15) => (Outcome::exact(m), 1),
            (_, 1) => (Outcome::exact(-m), 1),
            (_, 2) => (Outcome::exact(m.abs()), 1),
            (_, 3 | 14) => (arithmetic::round_to_integer(m, round), 2),
            (_, 4) => (arithmetic::square_root(m), SOFTWARE_CYCLES / 2),
            (_, function) => (functions::transcendental(function, m), SOFTWARE_CYCLES),
        };
        let result = self.round(outcome, precision, round)?;
        self.set(field(word, 12, 3), result);
        Ok(cycles)
    }

    /// MCR: FLT, WFS and WFC. Gives the cycles taken.
    pub(crate) fn write(&mut self, word: u32, value: u32, privileged: bool) -> Result<u32, Bounce> {
        match field(word, 21, 3) {
            0 => {
                self.enabled()?;
                let exact = Outcome::exact(functions::integer((value as i32).into()));
                let result = self.round(exact, precision(word)?, rounding(word))?;
                self.set(field(word, 16, 3), result);
                return Ok(6);
            }
            1 => self.enabled().map(|()| self.set_status(value))?,
            2 if privileged => self.fpcr = value & (SB | AB | DA),
            _ => return Err(Bounce),
        }
        Ok(3)
    }

    /// MRC: FIX, RFS, RFC and the comparisons. Gives the value and the cycles taken.
    pub(crate) fn read(&mut self, word: u32, privileged: bool) -> Result<(u32, u32), Bounce> {
        let operation = field(word, 21, 3);
        if operation == 2 && privileged {
            return Ok((std::mem::take(&mut self.fpcr) & !TRAPPED, 3));
        }
        self.enabled()?;
        match operation {
            0 => {
                let (integer, exceptions) = arithmetic::fix(self.operand(word), rounding(word));
                self.signal(exceptions).map(|()| (integer as u32, 7))
            }
            1 => Ok((SYSTEM_ID | self.fpsr, 3)),
            4..8 => self.compare(word).map(|flags| (flags, 5)),
            _ => Err(Bounce),
        }
    }

    fn compare(&mut self, word: u32) -> Result<u32, Bounce> {
        let (negated, orders) = (field(word, 21, 1) != 0, field(word, 22, 1) != 0);
        let (n, m) = (self.get(field(word, 16, 3)), self.operand(word));
        Ok(match n.partial_cmp(&if negated { -m } else { m }) {
            Some(std::cmp::Ordering::Less) => psr::N,
            Some(std::cmp::Ordering::Equal) => psr::Z | psr::C,
            Some(std::cmp::Ordering::Greater) => psr::C,
            None => {
                self.signal(if orders || n.is_signaling() || m.is_signaling() { exception::IVO } else { 0 })?;
                psr::V | if self.fpsr & AC != 0 { psr::C } else { 0 }
            }
        })
    }

    /// How many words an LDC or STC moves, and the cycles that it takes besides.
    pub(crate) fn transfer_size(&self, word: u32) -> Result<(usize, u32), Bounce> {
        self.enabled()?;
        Ok(match length(word) {
            count if is_multiple(word) => (((count + 3) % 4 + 1) * 3, 0),
            3 => (if self.fpsr & EP == 0 { 3 } else { 4 }, SOFTWARE_CYCLES),
            format => (format + 1, 0),
        })
    }

    /// LDF and LFM.
    pub(crate) fn load(&mut self, word: u32, words: &[u32]) -> Result<(), Bounce> {
        let fd = field(word, 12, 3);
        if is_multiple(word) {
            (fd..).zip(words.chunks(3)).for_each(|(n, words)| self.set(n, formats::decode(words)));
        } else if length(word) == 3 {
            let value = self.round(formats::decode_packed(words), Precision::Extended, Round::NearestTiesToEven)?;
            self.set(fd, value);
        } else {
            self.set(fd, formats::decode(words));
        }
        Ok(())
    }

    /// STF and SFM.
    pub(crate) fn store(&mut self, word: u32, words: &mut [u32]) -> Result<(), Bounce> {
        let fd = field(word, 12, 3);
        if is_multiple(word) {
            (fd..).zip(words.chunks_mut(3)).for_each(|(n, words)| formats::encode(self.get(n), words));
        } else if let Some(&precision) = Precision::ALL.get(length(word)) {
            formats::encode(self.round(Outcome::exact(self.get(fd)), precision, Round::NearestTiesToEven)?, words);
        } else {
            self.signal(formats::encode_packed(self.get(fd), words))?;
        }
        Ok(())
    }
}
