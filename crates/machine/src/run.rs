//! The run loop: slices of instructions, with the deadlines between them.

use syracuse_arm::psr;

use crate::engine::{always_jumps, portable, reference};
use crate::hardware::Service;
use crate::pause::Paused;
use crate::{Engine, Host, Limit, Machine, Mode, NO_STATEMENT, NotedCall, Stop};

impl Machine {
    /// Runs until a limit or a stop.
    pub fn run(&mut self, host: &mut dyn Host, limit: Limit) -> Stop {
        self.hardware.probes.hit = None;
        self.hardware.probes.further_hits.clear();
        self.hardware.probes.file_uses.clear();
        self.hardware.probes.statement_limit =
            (limit.statement != NO_STATEMENT).then_some((limit.time, limit.statement));
        let stop = self.start_run(host, &limit).unwrap_or_else(|| self.run_slices(host, limit));
        if self.pause().is_none() {
            self.hardware.catch_up();
            self.forget_dead_prefetches();
        }
        self.hardware.chips.memc.arbiter.catch_up();
        stop
    }

    /// Takes in what has been done to the machine since the last run, or finishes the trap in which that paused.
    fn start_run(&mut self, host: &mut dyn Host, limit: &Limit) -> Option<Stop> {
        if self.pause().is_some() && self.has_reached(limit) {
            return Some(Stop::Limit);
        }
        let paused = self.hardware.chips.paused.take().filter(|paused| paused.pc == self.cpu.pc());
        let Some(Paused { pause, interrupts_sampled, .. }) = paused else {
            self.hardware.sense_board();
            self.cpu.fill_pipeline(&mut self.hardware);
            self.meet_deadlines(host);
            return None;
        };
        self.hardware.interrupts_sampled = interrupts_sampled;
        self.hardware.probes.resumed = Some(pause);
        self.hardware.service = Some(Service::Trap(pause.trap));
        self.end_slice(host, true)
    }

    fn run_slices(&mut self, host: &mut dyn Host, limit: Limit) -> Stop {
        loop {
            if self.has_reached(&limit) {
                return Stop::Limit;
            }
            let before = self.instructions();
            self.hardware.begin_slice(&limit, self.engine != Engine::Reference);
            match self.engine {
                Engine::Reference => reference::run_slice(&mut self.cpu, &mut self.hardware),
                Engine::Portable => portable::run_slice(&mut self.cpu, &mut self.hardware, &limit),
                Engine::Fast => self.fast.run_slice(&mut self.cpu, &mut self.hardware, &limit),
            }
            if let Some(number) = self.hardware.probes.calling.take() {
                self.note_call(number);
                self.tell_cards_of_call(number);
            }
            if let Some(stop) = self.end_slice(host, self.instructions() != before) {
                return stop;
            }
        }
    }

    /// Does what the last instruction asked for and what has fallen due, and says why the run must end, if it must.
    #[inline(always)]
    fn end_slice(&mut self, host: &mut dyn Host, has_executed: bool) -> Option<Stop> {
        if self.hardware.service.is_some() {
            self.serve(host);
            if self.pause().is_some() {
                return self.hardware.probes.hit.take().or(Some(Stop::Statement));
            }
        }
        self.meet_deadlines(host);
        if let Some(stop) = self.hardware.probes.hit.take() {
            return Some(stop);
        }
        (self.hardware.probes.breaks_at(self.cpu.pc()) && has_executed).then_some(Stop::Breakpoint)
    }

    /// Whether a run with this limit would do nothing. One that is paused in a trap finishes it, unless the limit
    /// names a statement.
    #[inline]
    pub fn has_reached(&self, limit: &Limit) -> bool {
        match self.pause() {
            Some(pause) => self.now() >= limit.time && pause.statement >= limit.statement,
            None => {
                self.now() >= limit.time || self.instructions() >= limit.instructions || self.frames() >= limit.frames
            }
        }
    }

    #[inline]
    fn meet_deadlines(&mut self, host: &mut dyn Host) {
        let hardware = &mut self.hardware;
        hardware.settle();
        let now = hardware.now();
        if now >= hardware.next_event {
            if now >= hardware.board_event {
                hardware.chips.board.advance(now, host);
                hardware.sense_board();
            }
            hardware.catch_up();
        }
    }

    #[cold]
    fn note_call(&mut self, number: u32) {
        // A fast interrupt that came at once has hidden the caller.
        if self.cpu.mode() == Mode::Supervisor && self.hardware.probes.notes(number) {
            let arguments = [0, 1, 2].map(|register| self.cpu.reg(register));
            self.hardware.probes.note(NotedCall { number, arguments, link: self.cpu.reg(14) });
        }
    }

    #[cold]
    fn tell_cards_of_call(&mut self, number: u32) {
        for slot in 0..self.hardware.podules.len() {
            if let Some(mut podule) = self.hardware.podules[slot].take_if(|podule| podule.hears_call(number)) {
                self.hardware.settle();
                podule.hear_call(number, self);
                self.hardware.podules[slot] = Some(podule);
                self.cpu.fill_pipeline(&mut self.hardware);
            }
        }
    }

    /// The service is part of its instruction, so an interrupt that was waiting comes after it.
    #[cold]
    fn serve(&mut self, host: &mut dyn Host) {
        self.hardware.settle();
        match self.hardware.service.take() {
            Some(Service::Trap(number)) => {
                if let Some(mut firmware) = self.firmware.take() {
                    firmware.trap(number, self, host);
                    self.firmware = Some(firmware);
                }
            }
            Some(Service::Podule(slot)) => {
                if let Some(mut podule) = self.hardware.podules[slot].take() {
                    podule.serve(self, host);
                    self.hardware.podules[slot] = Some(podule);
                }
            }
            None => {}
        }
        self.hardware.service = None;
        self.hardware.probes.resumed = None;
        if self.pause().is_some() {
            return;
        }
        self.hardware.sense_board();
        self.cpu.fill_pipeline(&mut self.hardware);
        let waiting = self.hardware.interrupts_sampled & self.hardware.interrupts;
        self.cpu.interrupt(&mut self.hardware, waiting);
    }

    /// Words prefetched after a jump never execute. Reading them afresh makes equal runs have equal states, whether
    /// or not the engine kept them.
    fn forget_dead_prefetches(&mut self) {
        let (pc, privileged) = (self.cpu.pc(), self.cpu.is_privileged());
        let mut pipeline: [Option<u32>; 3] = (*self.cpu.pipeline_mut()).into();
        let live = pipeline.iter().position(|word| word.is_some_and(always_jumps)).map_or(3, |jump| jump + 1);
        for (word, address) in pipeline.iter_mut().zip((pc..).step_by(4)).skip(live) {
            *word = self.hardware.instruction_at(address & psr::PC, privileged);
        }
        *self.cpu.pipeline_mut() = pipeline.into();
    }
}
