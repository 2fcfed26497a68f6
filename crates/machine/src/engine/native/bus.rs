//! The ARM3's use of the bus, as routines. They do what `hardware::cache` does, in a third of the host instructions.

use dynasmrt::{DynasmApi, DynasmLabelApi};
use syracuse_arm::{Cache, Cycle};

use super::calls::Call;
use super::emitter::{Emitter, field, x64};
use super::runtime::COUNT_BITS;
use crate::hardware::cache::LINE_BITS;
use crate::hardware::memory::ADDRESS_SPACE;
use crate::hardware::prices::REGION_BITS;

/// A product shifted by this is an exact quotient, for as long as generated code runs at one go and any memory clock.
const QUOTIENT_BITS: u32 = 38;

/// Offsets into the buffer. Each routine uses ecx and edi, and the first four eax and edx too.
#[derive(Clone, Copy, Default)]
pub(super) struct BusRoutines {
    /// A memory cycle that holds the bus for the ticks in ecx.
    pub cycle: u32,
    /// The same, or if the last cycle has only just ended an S cycle of the ticks in edi.
    pub sequential: u32,
    /// Brings in the line whose number is in edi, and goes on to `cycle`.
    pub fill: u32,
    /// A store of ecx words from the address in edi, to RAM that is not disruptive.
    pub write_block: u32,
    /// A load from the address in edi, whose line is not held.
    pub miss: u32,
    /// A load of ecx words from the address in edi.
    pub read_block: u32,
    /// The three fetches of a jump to the address in ecx.
    pub refill: u32,
}

impl Emitter<'_> {
    pub fn bus_routines(&mut self, cache: &Cache) -> BusRoutines {
        let fill = self.fill(cache);
        let (cycle, next_cycle) = self.cycle();
        let miss = self.miss(cache, fill, cycle);
        let read_block = self.read_block(miss);
        BusRoutines {
            cycle,
            sequential: self.sequential(cycle),
            fill,
            miss,
            read_block,
            write_block: self.write_block(cycle, next_cycle),
            refill: self.refill(read_block),
        }
    }

    fn fill(&mut self, cache: &Cache) -> u32 {
        let (start, held) = (self.routine(), self.hardware.memory.parts.cached_lines as i32);
        let cache = self.layout.hardware + ((&raw const *cache).addr() - (&raw const *self.hardware).addr()) as i32;
        let (victim, tags) = (cache + Cache::VICTIM_OFFSET as i32, cache + Cache::TAGS_OFFSET as i32);
        x64!(self
            ; movzx eax, BYTE [rbx + victim]
            ; lea edx, [rax + rax] ; xor edx, eax ; and edx, BYTE 2 ; shl edx, 6 ; or edx, eax ; shr edx, 1
            ; mov [rbx + victim], dl
            ; mov edx, edi ; shl edx, 6 ; and eax, BYTE 63 ; or eax, edx ; movzx eax, al
            ; mov edx, [rbx + rax * 4 + tags] ; mov [rbx + rax * 4 + tags], edi
            ; mov BYTE [rsi + rdx + held], 0 ; mov BYTE [rsi + rdi + held], 1
        );
        start
    }

    /// Puts the processor's time in rdi, using rax.
    fn tell_time(&mut self) {
        x64!(self
            ; mov rdi, [rbx + field!(self, chips.clock.now)] ; add rdi, [rbx + field!(self, chips.clock.slice)]
            ; mov rax, rbp ; not rax ; sar rax, COUNT_BITS as i8 ; add rdi, rax
        );
    }

    /// Also returns a way in for a cycle that follows hard on the last.
    fn cycle(&mut self) -> (u32, u32) {
        let (start, synchronised, slowly) = (self.here(), self.label(), self.label());
        let prices = &self.hardware.prices;
        let (clock, resynchronising) = (prices.memory_clock as i32, prices.resynchronising() as i32);
        let reciprocal = (1u64 << QUOTIENT_BITS).div_ceil(clock as u64) as i32;
        let (edge, cycle_end) = (field!(self, chips.clock.memory_edge), field!(self, chips.clock.bus_cycle_end));
        self.tell_time();
        x64!(self
            ; mov rdx, [rbx + edge] ; mov rax, rdi ; sub rax, rdx
            ; imul rax, rax, reciprocal ; shr rax, QUOTIENT_BITS as i8 ; imul rax, rax, clock
            ; lea rax, [rax + rdx + resynchronising]
            ; cmp rdi, [rbx + cycle_end] ; cmove rax, rdi
            ; =>synchronised
            ; cmp rax, [rbx + field!(self, chips.memc.arbiter.lone_burst.until)] ; jae =>slowly
            ; mov [rbx + field!(self, chips.memc.arbiter.reached)], rax
            ; add rcx, rax ; sub rdi, rcx ; shl rdi, COUNT_BITS as i8 ; add rbp, rdi
            // The wait for DMA.
            ; sub rax, [rbx + field!(self, chips.memc.arbiter.lone_burst.origin)]
            ; xor edi, edi ; cmp rax, [rbx + field!(self, chips.memc.arbiter.lone_burst.span)]
            ; cmovbe rdi, [rbx + field!(self, chips.memc.arbiter.lone_burst.longest_wait)]
            ; imul rax, [rbx + field!(self, chips.memc.arbiter.lone_burst.reciprocal)]
            ; mul QWORD [rbx + field!(self, chips.memc.arbiter.lone_burst.interval)]
            ; xor eax, eax ; sub rdi, rdx ; cmovb rdi, rax
            ; add [rbx + field!(self, chips.clock.dma_time)], rdi
            ; add rcx, rdi ; mov [rbx + cycle_end], rcx
            ; shl rdi, COUNT_BITS as i8 ; sub rbp, rdi
            ; ret
            ; =>slowly
        );
        self.jump_to_routine(self.layout.routines.calls[Call::MemoryCycle as usize]);
        let next = self.routine();
        x64!(self ; mov rax, [rbx + cycle_end] ; mov rdi, rax ; jmp =>synchronised);
        (start, next)
    }

    fn sequential(&mut self, cycle: u32) -> u32 {
        let (start, cycle_end) = (self.routine(), field!(self, chips.clock.bus_cycle_end));
        x64!(self ; mov edx, edi);
        self.tell_time();
        x64!(self ; cmp rdi, [rbx + cycle_end]);
        // JNE
        self.far(&[0x0F, 0x85], cycle);
        x64!(self ; add rdi, rdx ; mov [rbx + cycle_end], rdi ; shl edx, COUNT_BITS as i8 ; sub rbp, rdx ; ret);
        start
    }

    /// With an address's region times three in rax, where its price for an N cycle or an S is.
    fn price(&self, cycle: Cycle) -> i32 {
        field!(self, prices.table) + (cycle as i32 * 4 + 1) * 2
    }

    fn miss(&mut self, cache: &Cache, fill: u32, cycle: u32) -> u32 {
        let (start, uncacheable) = (self.routine(), self.label());
        let [n, s] = [Cycle::NonSequential, Cycle::Sequential].map(|cycle| self.price(cycle));
        x64!(self
            ; push rax ; push rdx
            ; mov ecx, edi ; shr ecx, REGION_BITS as i8 ; lea eax, [rcx + rcx * 2]
            ; mov edx, cache.read_register(Cache::CACHEABLE) as i32 ; bt edx, ecx
            ; movzx ecx, WORD [rbx + rax * 8 + n] ; jnc =>uncacheable
            // The rest of the line, less its later words, which will be charged as hits.
            ; movzx eax, WORD [rbx + rax * 8 + s] ; lea eax, [rax + rax * 2]
            ; mov edx, edi ; not edx ; and edx, BYTE 12 ; imul edx, edx, (self.hardware.prices.internal << (COUNT_BITS - 2)) as i32
            ; shl eax, COUNT_BITS as i8 ; sub eax, edx ; push rax
            ; shr edi, LINE_BITS as i8
        );
        self.call_routine(fill);
        x64!(self ; pop rax ; sub rbp, rax ; pop rdx ; pop rax ; ret ; =>uncacheable);
        self.call_routine(cycle);
        x64!(self ; pop rdx ; pop rax ; ret);
        start
    }

    /// Works a line at a time, with the address in r8d and the words that are left in r9d.
    fn read_block(&mut self, miss: u32) -> u32 {
        let start = self.routine();
        let [line, held, missed, next] = [(); 4].map(|()| self.label());
        let hit = (self.hardware.prices.internal << COUNT_BITS) as i32;
        x64!(self
            ; push rax ; push rdx ; push r8 ; push r9 ; mov r8d, edi ; mov r9d, ecx
            ; =>line
            ; mov edx, r8d ; not edx ; shr edx, 2 ; and edx, BYTE 3 ; inc edx ; cmp edx, r9d ; cmova edx, r9d
            ; sub r9d, edx ; mov edi, r8d ; shr edi, LINE_BITS as i8
        );
        self.test_line(missed);
        x64!(self
            ; =>held ; imul edx, edx, hit ; sub rbp, rdx
            ; =>next ; or r8d, BYTE 15 ; inc r8d ; and r8d, ADDRESS_SPACE as i32 - 1 ; test r9d, r9d ; jnz =>line
            ; pop r9 ; pop r8 ; pop rdx ; pop rax ; ret
            ; =>missed ; mov edi, r8d
        );
        self.call_routine(miss);
        let (lines, s) = (self.hardware.memory.parts.cached_lines as i32, self.price(Cycle::Sequential));
        x64!(self
            ; dec edx ; mov edi, r8d ; shr edi, LINE_BITS as i8 ; cmp BYTE [rsi + rdi + lines], 0 ; jnz =>held
            ; mov eax, r8d ; shr eax, REGION_BITS as i8 ; lea eax, [rax + rax * 2]
            ; movzx eax, WORD [rbx + rax * 8 + s] ; imul eax, edx
            ; add [rbx + field!(self, chips.clock.bus_cycle_end)], rax ; shl eax, COUNT_BITS as i8 ; sub rbp, rax
            ; jmp =>next
        );
        start
    }

    /// Each group of four words is a memory cycle. The words that are left after this one are kept on the stack.
    fn write_block(&mut self, cycle: u32, next_cycle: u32) -> u32 {
        let (start, group, done) = (self.routine(), self.label(), self.label());
        let [n, s] = [Cycle::NonSequential, Cycle::Sequential].map(|cycle| self.hardware.prices.of(4, cycle) as i32);
        x64!(self
            ; not edi ; shr edi, 2 ; and edi, BYTE 3 ; inc edi ; mov eax, ecx ; sub eax, edi ; cmova ecx, edi ; push rax
            ; imul ecx, ecx, s ; add ecx, n - s
        );
        self.call_routine(cycle);
        x64!(self
            ; =>group ; pop rcx ; test ecx, ecx ; jle =>done
            ; mov edi, 4 ; mov eax, ecx ; sub eax, edi ; cmova ecx, edi ; push rax
            ; imul ecx, ecx, s ; add ecx, n - s
        );
        self.call_routine(next_cycle);
        x64!(self ; jmp =>group ; =>done ; ret);
        start
    }

    fn refill(&mut self, read_block: u32) -> u32 {
        let (start, miss) = (self.routine(), self.label());
        for ahead in [0, 8] {
            x64!(self ; lea edi, [rcx + ahead] ; shr edi, LINE_BITS as i8);
            self.test_line(miss);
        }
        let hits = ((3 * self.hardware.prices.internal) << COUNT_BITS) as i32;
        x64!(self ; sub rbp, hits ; ret ; =>miss ; mov edi, ecx ; mov ecx, 3);
        self.jump_to_routine(read_block);
        start
    }
}
