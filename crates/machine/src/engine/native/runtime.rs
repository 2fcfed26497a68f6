//! The code buffer, and the way in and out of generated code.
//!
//! This is the engine's only unsafe code. What it buys is measured in `docs/performance.md`. The buffer is never
//! writable and executable at once.
//!
//! Generated code keeps these in host registers:
//!
//! | | |
//! |---|---|
//! | rbx | The ARM's [`Registers`], which are a fixed distance from the [`Hardware`] |
//! | r8 to r15 | The ARM's R0 to R7, which no mode banks |
//! | rsi | The start of [`Memory`](crate::hardware::memory::Memory) |
//! | rbp | The budget: the countdown less one, above a count of instructions |
//! | ecx | When jumping or leaving, the next instruction's address |
#![allow(unsafe_code)]

use region::{Allocation, Protection};
use syracuse_arm::{Cpu, Registers};

use super::routines::{self, Routines};
use crate::hardware::Hardware;

const BUFFER_SIZE: usize = 12 << 20;
/// The budget counts ticks from this bit up.
pub(super) const COUNT_BITS: u32 = 12;
/// An entry is the offset of this many bytes, which hold the distance from their own end to the start of a block.
/// After them comes the code for a jump to that block, which pays for refilling the pipeline.
pub(super) const HEADER: u32 = 4;

/// Why generated code returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u64)]
pub(super) enum Exit {
    /// The pipeline has yet to be refilled, and paid for.
    Jump,
    /// As `Jump`, to the top of a loop that may be idle.
    Idle,
    /// An interrupt can be taken, or there is no code for the next instruction.
    Next,
    /// The next block might overrun the countdown.
    Short,
    /// The next instruction is one for the interpreter.
    Unusual,
}

impl Exit {
    pub const ALL: [Self; 5] = [Self::Jump, Self::Idle, Self::Next, Self::Short, Self::Unusual];
}

#[repr(C)]
struct Outcome {
    budget: i64,
    exit: Exit,
}

type Entrance =
    unsafe extern "sysv64" fn(*mut Registers, memory: *mut u8, budget: i64, entry: u32, *const u32) -> Outcome;

/// What generated code is made against.
#[derive(Clone, Copy, Default)]
pub(super) struct Layout {
    /// The offset in the buffer where the next run will go.
    pub next: u32,
    pub routines: Routines,
    /// From the ARM's registers to the hardware.
    pub hardware: i32,
}

pub(super) struct Runtime {
    buffer: Allocation,
    layout: Layout,
    /// Code that ends at [`Layout::next`] and is not yet in the buffer.
    staged: Vec<u8>,
}

// SAFETY: the buffer is plain memory that only its owner uses.
unsafe impl Send for Runtime {}

#[inline(always)]
fn distance(registers: *mut Registers, hardware: *mut Hardware) -> isize {
    hardware.expose_provenance().wrapping_sub(registers.addr()) as isize
}

impl Runtime {
    /// The processor and the hardware must be parts of one machine.
    pub fn new(cpu: &mut Cpu, hardware: &mut Hardware) -> Option<Self> {
        let layout = Layout { hardware: distance(cpu.registers_mut(), hardware).try_into().ok()?, ..Layout::default() };
        let mut runtime =
            Self { buffer: region::alloc(BUFFER_SIZE, Protection::NONE).ok()?, layout, staged: Vec::new() };
        runtime.clear(hardware).then_some(runtime)
    }

    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// Frees every run's space, and suits the routines to the hardware's prices. No entry may lead to a run
    /// afterwards, and after false none may be made.
    pub fn clear(&mut self, hardware: &Hardware) -> bool {
        let Some((code, routines)) = routines::assemble(hardware, self.layout.hardware) else { return false };
        self.layout.next = 0;
        self.layout.routines = routines;
        self.staged.clear();
        self.stage(&code) && self.commit()
    }

    /// Takes code that was made for [`Layout::next`]; false if there is no room.
    pub fn stage(&mut self, code: &[u8]) -> bool {
        let (start, staged) = (self.layout.next, self.staged.len());
        let next = (start + code.len() as u32 + HEADER).next_multiple_of(16) - HEADER;
        if next as usize > BUFFER_SIZE {
            return false;
        }
        self.staged.extend(code);
        self.staged.resize(staged + (next - start) as usize, 0);
        self.layout.next = next;
        true
    }

    /// Makes the staged code ready to run. After false, nothing in the buffer may be run.
    pub fn commit(&mut self) -> bool {
        let length = self.staged.len();
        // SAFETY: `stage` keeps the range inside the buffer, and none of the buffer is running, since `enter` needs
        // `self` too.
        let done = unsafe {
            let place = self.buffer.as_mut_ptr::<u8>().add(self.layout.next as usize - length);
            region::protect(place, length, Protection::READ_WRITE).is_ok() && {
                place.copy_from_nonoverlapping(self.staged.as_ptr(), length);
                region::protect(place, length, Protection::READ_EXECUTE).is_ok()
            }
        };
        self.staged.clear();
        done
    }

    /// Runs from `entry` until the countdown ends or the interpreter is needed. `table` holds only zeros and the
    /// entries of code committed since the last [`Self::clear`], translated for this hardware.
    #[inline(always)]
    pub fn enter(&mut self, entry: u32, table: &[u32], cpu: &mut Cpu, hardware: &mut Hardware) -> Exit {
        // No more instructions may run at one go than the budget can count.
        let most = i64::from(hardware.prices.cheapest()) * ((1 << COUNT_BITS) - 1);
        hardware.chips.clock.hold_back_beyond(most);
        hardware.interrupts_sampled = hardware.interrupts;
        if hardware.prices.cached {
            hardware.chips.clock.memory_edge = hardware.prices.last_memory_edge(hardware.unsettled_now());
        }
        let (budget, memory) = ((hardware.chips.clock.countdown - 1) << COUNT_BITS, hardware.memory.as_mut_ptr());
        let registers: *mut Registers = cpu.registers_mut();
        assert!(distance(registers, hardware) == self.layout.hardware as isize, "a machine's parts stay together");
        // SAFETY: the entrance and the entry lead to code that this engine made. That code indexes the page tables,
        // the entries and the map of lines only with addresses that it has checked or masked to 26 bits, which is what
        // they span. It reaches the store only through a non-zero page table entry, within pages that have that entry,
        // and `Memory` makes such entries only for whole pages inside the store, and writable ones only inside RAM,
        // which the marks span. It writes only 0 or 1 to a flag, and in the hardware only to integers. The cache
        // tags that it follows are line numbers, which the map of lines spans.
        let Outcome { budget, exit } = unsafe {
            let entrance = self.buffer.as_ptr::<u8>().add(self.layout.routines.entrance as usize);
            std::mem::transmute::<*const u8, Entrance>(entrance)(registers, memory, budget, entry, table.as_ptr())
        };
        let clock = &mut hardware.chips.clock;
        clock.countdown = (budget >> COUNT_BITS) + 1;
        clock.instructions += budget as u64 % (1 << COUNT_BITS);
        if clock.release() && exit == Exit::Short { Exit::Next } else { exit }
    }
}
