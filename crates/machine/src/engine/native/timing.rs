//! Spending the budget exactly as the interpreter's bus would.
//!
//! Without a cache nearly every price is known in advance. With one, hits are tested for in line and everything that
//! reaches the bus calls a routine.

use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi};
use syracuse_arm::{Cycle, psr};

use super::calls::Call;
use super::conditions::HostFlags;
use super::emitter::{EAX, EDI, Emitter, x64};
use super::runtime::COUNT_BITS;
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
    pub fn pay_ticks(&mut self) {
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

    /// Carries on as if `hits` had been owed, with a rare path on which `missed` charges the true time instead and
    /// returns any that it leaves owing. `tests` goes to the label it is given on a miss.
    fn unless_missed(
        &mut self,
        hits: u32,
        tests: impl FnOnce(&mut Self, DynamicLabel),
        missed: impl FnOnce(&mut Emitter<'_>) -> u32 + 'static,
    ) {
        let (before, resume) = (self.owed.ticks, self.label());
        self.idle(hits);
        let after = self.owed.ticks;
        let miss = self.aside(move |this| {
            this.charge(Owed { ticks: before, instructions: 0 });
            let owing = missed(this) as i32;
            this.charge(Owed { ticks: owing - after, instructions: 0 });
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

    /// Times a read whose address is known.
    pub fn time_known_read(&mut self, address: u32, cycle: Cycle) {
        let (address, prices) = (address & psr::PC, &self.hardware.prices);
        if !prices.cached {
            return self.spend(prices.of(address, cycle));
        }
        self.idle((cycle == Cycle::Merged).into());
        let (line, cacheable, bus) =
            (address >> LINE_BITS, self.hardware.is_cacheable(address), self.layout.routines.bus);
        let starts_run = cycle == Cycle::NonSequential || address & 0xC == 0;
        if cacheable && !starts_run {
            return self.idle(1);
        }
        self.host_flags = HostFlags::default();
        self.remembered = None;
        let missed = move |this: &mut Emitter<'_>| {
            let prices = &this.hardware.prices;
            x64!(this ; mov ecx, prices.of(address, Cycle::NonSequential) as i32);
            if cacheable {
                x64!(this ; mov edi, line as i32);
                this.call_routine(bus.fill);
                return prices.rest_of_line(address);
            } else if cycle == Cycle::Sequential && !starts_run {
                x64!(this ; mov edi, prices.of(address, cycle) as i32);
                this.call_routine(bus.sequential);
            } else {
                this.call_routine(bus.cycle);
            }
            0
        };
        // A line that is not cacheable may be left from when it was, but cannot come back.
        if cacheable || self.hardware.memory.is_line_cached(line) {
            let held = (self.hardware.memory.parts.cached_lines as u32 + line) as i32;
            self.unless_missed(1, |this, miss| x64!(this ; cmp BYTE [rsi + held], 0 ; jz =>miss), missed);
        } else {
            self.pay_ticks();
            missed(self);
        }
    }

    /// Times a transfer of `words` that are all at one price, which without a cache is RAM's. A read keeps eax and edx.
    pub fn time_data(&mut self, address: u8, words: u32, write: bool) {
        let (prices, bus) = (&self.hardware.prices, self.layout.routines.bus);
        let arguments = move |this: &mut Emitter<'_>| {
            this.copy(EDI, address);
            x64!(this ; mov ecx, words as i32);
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
            if self.hardware.is_any_ram_disruptive() {
                arguments(self);
                self.call(Call::WriteBlock);
            } else if words > 1 {
                arguments(self);
                self.call_routine(bus.write_block);
            } else {
                x64!(self ; mov ecx, self.hardware.prices.of(0, Cycle::NonSequential) as i32);
                self.call_routine(bus.cycle);
            }
        } else {
            let tests = |this: &mut Self, miss| {
                for word in (0..words - 1).step_by(4).chain([words - 1]) {
                    this.add_constant(EDI, address, 4 * word as i32);
                    x64!(this ; shr edi, LINE_BITS as i8);
                    this.test_line(miss);
                }
            };
            self.unless_missed(words, tests, move |this| {
                arguments(this);
                this.call_routine(if words > 1 { bus.read_block } else { bus.miss });
                0
            });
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
        let [n, s] = [Cycle::NonSequential, Cycle::Sequential].map(|cycle| prices.of(HIGH_ROM + 4, cycle));
        self.worst += words * (n - prices.of(4, Cycle::Sequential));
        self.asides.push((
            from_rom,
            Box::new(move |this| {
                if n == s {
                    this.charge(Owed { ticks: (words * n) as i32, instructions: 0 });
                } else {
                    x64!(this ; mov edi, eax ; mov ecx, words as i32);
                    this.call(Call::ReadBlock);
                }
                this.charge(Owed { ticks, instructions: 0 });
                x64!(this ; jmp =>timed);
            }),
        ));
    }

    /// Ends an instruction that goes on to the next.
    pub fn finish(&mut self, cycle: Cycle) {
        self.time_known_read(self.address + 12, cycle);
        self.owed.instructions += 1;
    }
}
