//! Routines to be called later: after some ticks, or when the processor next returns to user mode.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use syracuse_riscos::{error, swi};

use super::leftovers::note_routine;
use crate::layout::psr;
use crate::runtime::{CALLBACKS_WAITING, CallbacksDue, Exit};
use crate::{Calls, Continuation, Error, Gate, Module, Os, Result, Routine, registers};

const MOST_ROUTINES: usize = 256;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Later {
    timed: Vec<TimedCall>,
    callbacks: VecDeque<Routine>,
}

#[derive(Clone, Serialize, Deserialize)]
struct TimedCall {
    routine: Routine,
    ticks_left: u32,
    period: Option<u32>,
}

impl Later {
    pub(super) fn keep_only(&mut self, is_kept: impl Fn(u32) -> bool) {
        self.timed.retain(|call| is_kept(call.routine.address));
        self.callbacks.retain(|routine| is_kept(routine.address));
    }
}

impl Module for Later {
    const TITLE: &str = "timed calls and callbacks";

    fn register(calls: &mut Calls) {
        calls.swi(swi::OS_CallAfter, |os| call_later(os, false));
        calls.swi(swi::OS_CallEvery, |os| call_later(os, true));
        calls.swi(swi::OS_RemoveTickerEvent, remove_timed_call);
        calls.swi(swi::OS_SetCallBack, set_callback);
        calls.swi(swi::OS_AddCallBack, add_callback);
        calls.swi(swi::OS_RemoveCallBack, remove_callback);
        calls.hook(|os, _: &CallbacksDue| RunCallbacks.resume(os));
        calls.continuation::<RunCallbacks>();
    }
}

/// Calls the routines given to OS_AddCallBack, until none is left.
#[derive(Clone, Serialize, Deserialize)]
pub struct RunCallbacks;

impl Continuation for RunCallbacks {
    const NAME: &str = "callbacks";

    fn resume(self, os: &mut Os) -> Result {
        let next = Later::of_mut(os).callbacks.pop_front();
        os.set_callback_flag(CALLBACKS_WAITING, !Later::of(os).callbacks.is_empty());
        if let Some(routine) = next {
            os.enter(Gate { psr: os.frame.psr & !psr::I, ..os.gate(routine, registers(&[])) });
            os.then(self);
        }
        Ok(())
    }
}

/// The handler is not entered as this call itself returns, but at the next chance.
fn set_callback(os: &mut Os) {
    os.request_callback_handler();
    if !os.rom.is_first_release() {
        os.frame.exit = Exit::Return;
    }
}

fn routine_in_r0(os: &Os) -> Routine {
    Routine { address: os.reg(0), r12: os.reg(1) }
}

fn add_callback(os: &mut Os) -> Result {
    let routine = routine_in_r0(os);
    let callbacks = &mut Later::of_mut(os).callbacks;
    if callbacks.len() >= MOST_ROUTINES {
        return Err(Error::system_heap_full());
    }
    callbacks.push_back(routine);
    note_routine(os, routine.address);
    os.set_callback_flag(CALLBACKS_WAITING, true);
    Ok(())
}

fn remove_callback(os: &mut Os) {
    let routine = routine_in_r0(os);
    Later::of_mut(os).callbacks.retain(|&waiting| waiting != routine);
}

fn remove_timed_call(os: &mut Os) {
    let routine = routine_in_r0(os);
    Later::of_mut(os).timed.retain(|call| call.routine != routine);
}

/// OS_CallAfter, and OS_CallEvery, whose period is one tick more than R0.
fn call_later(os: &mut Os, repeat: bool) -> Result {
    let [delay, address, r12, ..] = os.frame.r;
    if delay as i32 <= 0 {
        return Err(Error::new(error::BAD_TIME_INTERVAL, "Invalid time interval"));
    }
    let timed = &mut Later::of_mut(os).timed;
    if timed.len() >= MOST_ROUTINES {
        return Err(Error::system_heap_full());
    }
    timed.push(TimedCall {
        routine: Routine { address, r12 },
        ticks_left: delay + 1,
        period: repeat.then_some(delay + 1),
    });
    note_routine(os, address);
    Ok(())
}

/// Schedules the timed calls that this tick brings due.
pub fn call_those_due(os: &mut Os) {
    let mut due = Vec::new();
    Later::of_mut(os).timed.retain_mut(|call| {
        call.ticks_left = call.ticks_left.saturating_sub(1);
        if call.ticks_left == 0 {
            due.push(call.routine);
            call.ticks_left = call.period.unwrap_or(0);
        }
        call.ticks_left != 0
    });
    for routine in due {
        os.enter(Gate { psr: os.frame.psr | psr::SVC, ..os.gate(routine, registers(&[])) });
    }
}
