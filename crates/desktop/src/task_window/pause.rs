//! Lets the other tasks run: finds a parent, sends it the output, and polls until there is reason to go on.

use serde::{Deserialize, Serialize};
use syracuse_kernel::layout::{MONOTONIC_TIME, psr};
use syracuse_kernel::{Calls, Continuation, Error, Module, Os, Result, text};
use syracuse_riscos::{charset, error, swi};

use super::child::{BUFFER_SIZE, Child, Search};
use super::{TaskWindow, claims, life, protocol};
use crate::numbers::action::{DATA_SAVE, QUIT, RAM_FETCH, RAM_TRANSMIT};
use crate::numbers::reason::{ACKNOWLEDGE, MESSAGE, NULL, RECORDED_MESSAGE};

/// Wimp_Poll's mask.
const NO_NULLS: u32 = 1;

// Of messages.
const HEADER_SIZE: u32 = 20;
const EVERYONE: u32 = 0;

/// When a pause ends.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Until {
    /// The output has gone to a parent, if there is any call for one.
    Shown,
    /// The other tasks have had their turn.
    Turn,
    /// There is input, or this monotonic time has come.
    Input(Option<u32>),
}

pub fn register(calls: &mut Calls) {
    calls.continuation::<Pause>();
}

/// Schedules a pause of the present child. The steps after it are never taken if the child is killed meanwhile.
pub fn pause(os: &mut Os, until: Until) {
    os.then(Pause::Begin(until));
}

#[derive(Clone, Serialize, Deserialize)]
enum Pause {
    Begin(Until),
    /// Sends the next message that is due, or else polls.
    Send(Until),
    Polled(Until),
    /// Asks for a parent.
    Ask(Until),
    Killed,
}

impl Continuation for Pause {
    const NAME: &str = "task window pause";

    fn resume(self, os: &mut Os) -> Result {
        match self {
            Self::Begin(_) if Child::present_mut(os)?.is_dying => life::finish(os),
            Self::Begin(until) => {
                os.frame.psr &= !psr::I;
                claims::step_aside(os)?;
                os.then(Self::Send(until));
                Ok(())
            }
            Self::Send(until) => send_or_poll(os, until),
            Self::Polled(until) => polled(os, until),
            Self::Ask(until) => ask_for_parent(os, until),
            Self::Killed => life::kill(os),
        }
    }
}

fn wants_parent(child: &Child, until: Until) -> bool {
    child.parent().is_none() && (child.is_shown() || matches!(until, Until::Input(_)))
}

fn send_or_poll(os: &mut Os, until: Until) -> Result {
    let child = Child::present_mut(os)?;
    match child.parent() {
        None if wants_parent(child, until) && child.search == Search::NotBegun => {
            child.search = Search::Asked;
            return ask_for_parent(os, until);
        }
        Some(parent) if !child.has_greeted => {
            child.has_greeted = true;
            send(os, parent.task, protocol::EGO, &parent.text.to_le_bytes())?;
        }
        Some(parent) if !child.output.is_empty() => {
            let count = child.output.len().min(protocol::MOST_BYTES);
            let data: Vec<u8> = (count as u32).to_le_bytes().into_iter().chain(child.output.drain(..count)).collect();
            send(os, parent.task, protocol::OUTPUT, &data)?;
        }
        _ => return poll(os, until),
    }
    os.then(Pause::Send(until));
    Ok(())
}

fn ask_for_parent(os: &mut Os, until: Until) -> Result {
    let task = os.task_id();
    TaskWindow::of_mut(os).children.sort_by_key(|child| child.task == task);
    send(os, EVERYONE, protocol::NEW_TASK, &charset::bytes("TaskWindow\0"))?;
    os.then(Pause::Send(until));
    Ok(())
}

/// Polls, with null events only if they are needed, unless the pause is over already.
fn poll(os: &mut Os, until: Until) -> Result {
    let child = Child::present_mut(os)?;
    let block = child.block();
    match until {
        _ if child.is_suspended => os.try_swi(swi::Wimp_Poll, &[NO_NULLS, block]),
        _ if wants_parent(child, until) => os.try_swi(swi::Wimp_Poll, &[0, block]),
        Until::Shown => return claims::step_in(os),
        Until::Input(_) if child.keyboard.has_news() => return claims::step_in(os),
        Until::Turn => os.try_swi(swi::Wimp_Poll, &[0, block]),
        Until::Input(None) => os.try_swi(swi::Wimp_Poll, &[NO_NULLS, block]),
        Until::Input(Some(time)) => os.try_swi(swi::Wimp_PollIdle, &[0, block, time]),
    }
    os.then(Pause::Polled(until));
    Ok(())
}

fn polled(os: &mut Os, mut until: Until) -> Result {
    if os.pass_on_error().is_err() {
        // The program has closed the task down.
        return life::finish(os);
    }
    let (event, now) = (os.returned().r[0], os.system_word(MONOTONIC_TIME));
    let child = Child::present_mut(os)?;
    match (event, until) {
        (NULL, _) if wants_parent(child, until) => return nobody_answered(os, until),
        (NULL, Until::Turn) => until = Until::Shown,
        (NULL, Until::Input(Some(time))) if now.wrapping_sub(time) as i32 >= 0 => until = Until::Shown,
        (MESSAGE | RECORDED_MESSAGE, _) => receive(os, event)?,
        _ => {}
    }
    os.then(Pause::Send(until));
    Ok(())
}

/// A null event shows that every task has seen the request for a parent.
fn nobody_answered(os: &mut Os, until: Until) -> Result {
    let server = text::variable(os, protocol::SERVER);
    let search = std::mem::replace(&mut Child::present_mut(os)?.search, Search::AskedAgain);
    let Some(server) = server.filter(|_| search != Search::AskedAgain) else {
        return life::fail(os, &Error::new(error::BAD_TASK, "No application will show this task window"));
    };
    let command = os.scratch_string(&server);
    os.try_swi(swi::Wimp_StartTask, &[command]);
    os.then(Pause::Ask(until));
    Ok(())
}

fn receive(os: &mut Os, event: u32) -> Result {
    let child = Child::present_mut(os)?;
    let (block, buffer) = (child.block(), child.transfer_buffer());
    let [_, sender, reference, _, action, first, second] = os.read_words(block)?;
    match action {
        QUIT | protocol::MORITE => {}
        protocol::SUSPEND | protocol::RESUME => Child::present_mut(os)?.is_suspended = action == protocol::SUSPEND,
        protocol::INPUT => take_input(os, block + HEADER_SIZE + 4, first.min(protocol::MOST_BYTES as u32))?,
        DATA_SAVE => return fetch(os, sender, reference),
        RAM_TRANSMIT if first == buffer => {
            take_input(os, buffer, second.min(BUFFER_SIZE))?;
            if second >= BUFFER_SIZE {
                return fetch(os, sender, reference);
            }
        }
        _ => return Ok(()),
    }
    if event == RECORDED_MESSAGE && action != QUIT {
        reply(os, ACKNOWLEDGE, sender, reference, action, &[])?;
    }
    if matches!(action, QUIT | protocol::MORITE) {
        os.then(Pause::Killed);
    }
    Ok(())
}

fn take_input(os: &mut Os, address: u32, length: u32) -> Result {
    let bytes = os.read_bytes(address, length)?;
    Child::present_mut(os)?.keyboard.receive(&bytes);
    Ok(())
}

/// Asks for the next part of some input that is too long for a message.
fn fetch(os: &mut Os, sender: u32, reference: u32) -> Result {
    let buffer = Child::present_mut(os)?.transfer_buffer();
    let data = [buffer, BUFFER_SIZE].map(u32::to_le_bytes).concat();
    reply(os, RECORDED_MESSAGE, sender, reference, RAM_FETCH, &data)
}

/// Schedules a message from the present child. Its block is in use until that step has been taken.
pub fn send(os: &mut Os, to: u32, action: u32, data: &[u8]) -> Result {
    reply(os, MESSAGE, to, 0, action, data)
}

fn reply(os: &mut Os, event: u32, to: u32, reference: u32, action: u32, data: &[u8]) -> Result {
    let block = Child::present_mut(os)?.block();
    let size = HEADER_SIZE + (data.len() as u32).next_multiple_of(4);
    os.write_words(block, &[size, 0, 0, reference, action])?;
    os.write_bytes(block + HEADER_SIZE, data)?;
    // As on RISC OS, a child outlives its parent.
    os.try_swi(swi::Wimp_SendMessage, &[event, block, to]);
    Ok(())
}
