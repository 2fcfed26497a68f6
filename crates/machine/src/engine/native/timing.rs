//! Spending the budget exactly as the interpreter's bus would.
//!
//! Without a cache nearly every price is known in advance. With one, hits are tested for in line and everything that
//! reaches the bus calls the same Rust as the interpreter does.

use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi};
use syracuse_arm::{Cycle, psr};

use super::conditions::HostFlags;
use super::emitter::{EAX, EDI, Emitter, x64};
use super::runtime::{COUNT_BITS, Call};
use crate::hardware::cache::LINE_BITS;
use crate::hardware::memory::HIGH_ROM;

#[derive(Clone, Copy, Default)]
pub(super) struct Owed {
    pub ticks: i32,
    pub instructions: i32,
}

impl Owed {
    pub fn less(self, paid: Self) -> Self {
        Self { ticks: self.ticks - paid.ticks, instructions: self.instructions - paid.instructions }
    }
}

impl Emitter<'_> {
    /// Takes from the budget, leaving the host's flags alone.
    pub fn charge(&mut self, Owed { ticks, instructions }: Owed) {
        let change = instructions - (ticks << COUNT_BITS);
        if change != 0 {
            x64!(self ; lea rbp, [rbp + change]);
        }
    }

    pub fn pay(&mut self) {
        let owed = std::mem::take(&mut self.owed);
        self.charge(owed);
    }

    /// Brings the budget's time up to date for a call. The present instruction may not leave afterwards.
    fn pay_ticks(&mut self) {
        let ticks = std::mem::take(&mut self.owed.ticks);
        self.charge(Owed { ticks, instructions: 0 });
    }

    pub fn spend(&mut self, ticks: u32) {
        self.owed.ticks += ticks as i32;
        self.worst += ticks;
    }

    pub fn idle(&mut self, cycles: u32) {
        self.spend(cycles * self.hardware.prices.internal);
    }

    /// Spends `price` for each unit in edi, which is at most `most`.
    pub fn spend_each(&mut self, price: u32, most: u32) {
        self.worst += price * most;
        x64!(self ; imul rdi, rdi, (price << COUNT_BITS) as i32 ; sub rbp, rdi);
    }

    /// Carries on as if `hits` had been owed, with a rare path on which `call` charges the true time instead.
    /// `tests` goes to the label it is given on a miss, and `arguments` then fills edi and ecx.
    fn unless_missed(
        &mut self,
        hits: u32,
        call: Call,
        tests: impl FnOnce(&mut Self, DynamicLabel),
        arguments: impl FnOnce(&mut Emitter<'_>) + 'static,
    ) {
        let (before, resume) = (self.owed.ticks, self.label());
        self.idle(hits);
        let after = self.owed.ticks;
        (self.host_flags, self.remembered) = (HostFlags::default(), None);
        let miss = self.aside(move |this| {
            this.charge(Owed { ticks: before, instructions: 0 });
            arguments(this);
            this.call(call);
            this.charge(Owed { ticks: -after, instructions: 0 });
            x64!(this ; jmp =>resume);
        });
        tests(self, miss);
        x64!(self ; =>resume);
    }

    /// Goes to `miss` unless the cache holds the line whose number is in edi.
    pub fn test_line(&mut self, miss: DynamicLabel) {
        let lines = self.hardware.memory.parts.cached_lines as i32;
        x64!(self ; cmp BYTE [rsi + rdi + lines], 0 ; jz =>miss);
    }

    pub fn fetch(&mut self, address: u32, cycle: Cycle) {
        let (address, prices) = (address & psr::PC, &self.hardware.prices);
        if !prices.cached {
            return self.spend(prices.of(address, cycle));
        }
        self.idle((cycle == Cycle::Merged).into());
        let call = match self.hardware.is_cacheable(address) {
            true if cycle != Cycle::NonSequential && address & 0xC != 0 => return self.idle(1),
            true => Call::Fill,
            false if cycle == Cycle::Sequential => Call::FetchS,
            false => Call::FetchN,
        };
        let held = (self.hardware.memory.parts.cached_lines as u32 + (address >> LINE_BITS)) as i32;
        self.unless_missed(
            1,
            call,
            |this, miss| x64!(this ; cmp BYTE [rsi + held], 0 ; jz =>miss),
            move |this| x64!(this ; mov edi, address as i32),
        );
    }

    /// Times a transfer of `words` that are all at one price, which without a cache is RAM's. Keeps eax and edx.
    pub fn time_data(&mut self, address: u8, words: u32, write: bool) {
        let prices = &self.hardware.prices;
        let arguments = move |this: &mut Emitter<'_>| {
            this.copy(EDI, address);
            if words > 1 {
                x64!(this ; mov ecx, words as i32);
            }
        };
        if !prices.cached {
            let (n, s) = (prices.of(0, Cycle::NonSequential), prices.of(4, Cycle::Sequential));
            self.spend(n + (words - 1) * s + (words - 1) / 4 * (n - s));
            if words % 4 != 1 {
                // The odd words may cross into one more group of four.
                self.add_constant(EDI, address, 4 * ((words as i32 - 1) % 4));
                x64!(self
                    ; xor edi, Rd(address) ; and edi, 16
                    ; imul edi, edi, ((n - s) << (COUNT_BITS - 4)) as i32 ; sub rbp, rdi
                );
                self.worst += n - s;
            }
        } else if write {
            self.pay_ticks();
            arguments(self);
            self.call(if words > 1 { Call::WriteBlock } else { Call::Write });
        } else {
            let tests = |this: &mut Self, miss| {
                for word in (0..words - 1).step_by(4).chain([words - 1]) {
                    this.add_constant(EDI, address, 4 * word as i32);
                    x64!(this ; shr edi, LINE_BITS as i8);
                    this.test_line(miss);
                }
            };
            self.unless_missed(words, if words > 1 { Call::ReadBlock } else { Call::Miss }, tests, arguments);
        }
    }

    /// As [`Self::time_data`], for words from the address in eax, which may be in ROM.
    pub fn time_block_load(&mut self, words: u32) {
        let prices = &self.hardware.prices;
        if prices.cached {
            return self.time_data(EAX, words, false);
        }
        let (before, timed, from_rom) = (self.owed.ticks, self.label(), self.label());
        x64!(self ; cmp eax, HIGH_ROM as i32 ; jae =>from_rom);
        self.time_data(EAX, words, false);
        x64!(self ; =>timed);
        let ticks = before - self.owed.ticks;
        self.worst += words * (prices.of(HIGH_ROM, Cycle::NonSequential) - prices.memory_clock);
        self.asides.push((
            from_rom,
            Box::new(move |this| {
                x64!(this ; mov edi, eax ; mov ecx, words as i32);
                this.call(Call::ReadBlock);
                this.charge(Owed { ticks, instructions: 0 });
                x64!(this ; jmp =>timed);
            }),
        ));
    }

    /// Ends an instruction that goes on to the next.
    pub fn finish(&mut self, cycle: Cycle) {
        self.fetch(self.address + 12, cycle);
        self.owed.instructions += 1;
    }
}
