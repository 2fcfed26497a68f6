//! The processor's state, its pipeline and its exceptions.

use serde::{Deserialize, Serialize};

use crate::decode::{Condition, Instruction, Reg, decode};
use crate::fpa::Fpa;
use crate::{Access, Bus, Cycle, Mode, Pipeline, Registers, psr};

/// In the order of their vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Exception {
    Reset,
    Undefined,
    Swi,
    PrefetchAbort,
    DataAbort,
    Address,
    Irq,
    Fiq,
}

impl Exception {
    pub const fn vector(self) -> u32 {
        self as u32 * 4
    }
}

/// How an instruction ends, which decides what is fetched next.
#[derive(Clone, Copy)]
pub(crate) enum Next {
    /// The following instruction, after a fetch of this kind.
    Fetch(Cycle),
    Jump(u32),
    Raise(Exception),
}

/// An instruction's time runs from the end of its own first cycle, the prefetch, to the end of the next
/// instruction's. That is how ARM cycles are usually counted, and it makes each one's cost independent of the one before.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cpu {
    pub(crate) registers: Registers,
    pipeline: Pipeline,
    /// The program counter was set from outside, and nothing has been fetched from there yet.
    pipeline_empty: bool,
    pub(crate) has_swp: bool,
    pub(crate) fpa: Option<Fpa>,
}

impl Cpu {
    /// A processor just out of reset. The ARM250 and ARM3 have SWP; the ARM2 does not.
    pub fn new(has_swp: bool) -> Self {
        let mut cpu = Self {
            registers: Registers::default(),
            pipeline: [None; 3].into(),
            pipeline_empty: true,
            has_swp,
            fpa: None,
        };
        cpu.set_psr(psr::CONTROL);
        cpu
    }

    /// The same processor, with an FPA10 on its coprocessor bus if `fitted`.
    #[must_use]
    pub fn with_fpa(self, fitted: bool) -> Self {
        Self { fpa: fitted.then(Fpa::default), ..self }
    }

    /// For a system that switches tasks.
    pub fn fpa_mut(&mut self) -> Option<&mut Fpa> {
        self.fpa.as_mut()
    }

    /// As the reset pin does: R14 keeps the old R15, and the other registers are untouched.
    pub fn reset(&mut self) {
        let link = self.reg(15);
        self.fpa = self.fpa.is_some().then(Fpa::default);
        self.set_psr(link | psr::CONTROL);
        self.registers.r[14] = link;
        self.set_pc(Exception::Reset.vector());
    }

    /// R15 reads as [`Self::pc`] and [`Self::psr`] together, with no pipeline offset.
    #[inline]
    pub fn reg(&self, n: usize) -> u32 {
        self.banked_reg(self.mode(), n)
    }

    /// Setting R15 sets both the program counter and the PSR.
    #[inline]
    pub fn set_reg(&mut self, n: usize, value: u32) {
        self.set_banked_reg(self.mode(), n, value);
    }

    #[inline]
    pub fn banked_reg(&self, mode: Mode, n: usize) -> u32 {
        if n % 16 == 15 { self.pc() | self.psr() } else { self.registers.banked(mode, n % 16) }
    }

    #[inline]
    pub fn set_banked_reg(&mut self, mode: Mode, n: usize, value: u32) {
        if n % 16 == 15 {
            self.set_psr(value);
            self.set_pc(value);
        } else {
            *self.registers.banked_mut(mode, n % 16) = value;
        }
    }

    /// The address of the instruction about to execute.
    #[inline(always)]
    pub fn pc(&self) -> u32 {
        self.registers.r[15] & psr::PC
    }

    /// Jumps. The pipeline is refilled, at a branch's cost, before the next instruction.
    pub fn set_pc(&mut self, address: u32) {
        self.registers.r[15] = address & psr::PC;
        self.pipeline_empty = true;
    }

    /// The flags, interrupt masks and mode, where R15 has them.
    #[inline(always)]
    pub fn psr(&self) -> u32 {
        self.registers.psr()
    }

    pub fn set_psr(&mut self, r15: u32) {
        self.registers.set_psr(r15);
    }

    #[inline(always)]
    pub fn mode(&self) -> Mode {
        self.registers.mode()
    }

    #[inline(always)]
    pub fn is_privileged(&self) -> bool {
        self.registers.privileged()
    }

    #[inline(always)]
    pub fn registers_mut(&mut self) -> &mut Registers {
        &mut self.registers
    }

    /// The words that will execute from [`Self::pc`] on, which memory may no longer hold.
    #[inline(always)]
    pub fn pipeline_mut(&mut self) -> &mut Pipeline {
        &mut self.pipeline
    }

    /// Completes a jump made by [`Self::set_pc`].
    #[inline]
    pub fn fill_pipeline(&mut self, bus: &mut impl Bus) {
        if std::mem::take(&mut self.pipeline_empty) {
            self.jump(bus, self.pc());
        }
    }

    /// Executes one instruction and then takes any interrupt in `requests`: [`psr::I`] for IRQ, [`psr::F`] for FIQ.
    ///
    /// The lines pass through a synchroniser, so `requests` is their state from before the instruction.
    pub fn step(&mut self, bus: &mut impl Bus, requests: u32) {
        self.fill_pipeline(bus);
        self.execute(bus);
        self.interrupt(bus, requests);
    }

    /// Whether one of `requests` is enabled.
    #[inline(always)]
    pub fn accepts(&self, requests: u32) -> bool {
        requests & !self.registers.control != 0
    }

    /// The second half of [`Self::step`].
    #[inline(always)]
    pub fn interrupt(&mut self, bus: &mut impl Bus, requests: u32) {
        if self.accepts(requests) {
            self.raise(bus, if self.accepts(requests & psr::F) { Exception::Fiq } else { Exception::Irq });
        }
    }

    /// The first half of [`Self::step`]. The pipeline must be full.
    #[inline(always)]
    pub fn execute(&mut self, bus: &mut impl Bus) {
        self.execute_with(bus, |cpu, bus, word| cpu.perform(bus, word, decode(word)));
    }

    #[inline(always)]
    pub(crate) fn execute_with<B: Bus>(&mut self, bus: &mut B, perform: impl FnOnce(&mut Self, &mut B, u32) -> Next) {
        let next = match self.pipeline.first() {
            Some(word) if self.passes(word) => perform(self, bus, word),
            Some(_) => Next::Fetch(Cycle::Sequential),
            None => Next::Raise(Exception::PrefetchAbort),
        };
        self.advance(bus, next);
    }

    #[inline(always)]
    fn passes(&self, word: u32) -> bool {
        word >> 28 == Condition::Al as u32 || Condition::of(word).passes(self.psr())
    }

    #[inline(always)]
    fn advance(&mut self, bus: &mut impl Bus, next: Next) {
        match next {
            Next::Fetch(cycle) => {
                let pc = self.pc();
                let fetched = self.fetch(bus, pc + 12, cycle);
                self.pipeline.advance(fetched);
                self.registers.r[15] = (pc + 4) & psr::PC;
            }
            Next::Jump(address) => self.jump(bus, address),
            Next::Raise(exception) => self.raise(bus, exception),
        }
    }

    #[inline(always)]
    pub(crate) fn perform(&mut self, bus: &mut impl Bus, word: u32, instruction: Instruction) -> Next {
        match instruction {
            Instruction::Alu(alu) => self.alu(bus, alu),
            Instruction::Multiply(multiply) => self.multiply(bus, multiply),
            Instruction::Transfer(transfer) => self.transfer(bus, transfer),
            Instruction::BlockTransfer(block) => self.block_transfer(bus, block),
            Instruction::Swap(swap) if self.has_swp => self.swap(bus, swap),
            Instruction::Branch { link, offset } => {
                if link {
                    self.registers.r[14] = self.r15(4);
                }
                Next::Jump((self.pc() + 8).wrapping_add_signed(offset))
            }
            Instruction::Swi { .. } => Next::Raise(Exception::Swi),
            Instruction::CoprocessorTransfer { .. }
            | Instruction::CoprocessorOperation { .. }
            | Instruction::CoprocessorRegister { .. } => self.coprocessor(bus, word),
            Instruction::Swap(_) | Instruction::Undefined => self.undefined(bus, word),
        }
    }

    #[cold]
    pub(crate) fn undefined(&mut self, bus: &mut impl Bus, word: u32) -> Next {
        if bus.claim_undefined(self.pc(), word) {
            return Next::Fetch(Cycle::Sequential);
        }
        bus.idle(1);
        Next::Raise(Exception::Undefined)
    }

    #[inline(always)]
    fn fetch(&self, bus: &mut impl Bus, address: u32, cycle: Cycle) -> Option<u32> {
        bus.fetch(self.access(address & psr::PC, cycle)).ok()
    }

    #[inline(always)]
    fn jump(&mut self, bus: &mut impl Bus, address: u32) {
        let pc = address & psr::PC;
        self.registers.r[15] = pc;
        self.pipeline = [
            self.fetch(bus, pc, Cycle::NonSequential),
            self.fetch(bus, pc + 4, Cycle::Sequential),
            self.fetch(bus, pc + 8, Cycle::Sequential),
        ]
        .into();
    }

    #[inline(never)]
    fn raise(&mut self, bus: &mut impl Bus, exception: Exception) {
        bus.exception_taken(exception, self.pc());
        let link = self.r15(if matches!(exception, Exception::DataAbort | Exception::Address) { 8 } else { 4 });
        let control = match exception {
            Exception::Fiq => psr::I | psr::F | Mode::Fiq as u32,
            Exception::Irq => psr::I | Mode::Irq as u32,
            _ => psr::I | Mode::Supervisor as u32,
        };
        self.set_psr(link & !psr::MODE | control);
        self.registers.r[14] = link;
        self.jump(bus, exception.vector());
    }

    #[inline(always)]
    pub(crate) fn access(&self, address: u32, cycle: Cycle) -> Access {
        Access { address, cycle, privileged: self.registers.privileged() }
    }

    /// R15 with the PSR, `ahead` bytes past the executing instruction.
    #[inline(always)]
    pub(crate) fn r15(&self, ahead: u32) -> u32 {
        (self.pc() + ahead) & psr::PC | self.psr()
    }

    /// A register on the A bus, where R15 comes without the PSR.
    #[inline(always)]
    pub(crate) fn a_bus(&self, n: Reg, ahead: u32) -> u32 {
        if n == 15 { (self.pc() + ahead) & psr::PC } else { self.registers.r[usize::from(n) % 16] }
    }

    /// A register on the B bus, where R15 comes with the PSR.
    #[inline(always)]
    pub(crate) fn b_bus(&self, n: Reg, ahead: u32) -> u32 {
        if n == 15 { self.r15(ahead) } else { self.registers.r[usize::from(n) % 16] }
    }

    /// Writes a register where R15 is not a valid destination, and so is left alone.
    #[inline(always)]
    pub(crate) fn write_unless_r15(&mut self, n: Reg, value: u32) {
        if n != 15 {
            self.registers.r[usize::from(n) % 16] = value;
        }
    }
}
