//! Catches a child's output and input, and takes the processor from it when it has had its share.

use serde::{Deserialize, Serialize};
use syracuse_kernel::interrupts::Tick;
use syracuse_kernel::layout::{MONOTONIC_TIME, psr};
use syracuse_kernel::{Calls, Continuation, Error, Module, Os, Result, files, text};
use syracuse_riscos::os_byte::variable;
use syracuse_riscos::{charset, os_byte, service, swi};

use super::TaskWindow;
use super::child::{Child, Phase};
use super::keyboard::Key;
use super::pause::{Until, pause};
use super::protocol::MOST_BYTES;

/// The centiseconds for which a program runs before the other tasks have a turn.
const TIME_SLICE: u32 = 5;
/// Those that a killed program has in which to tidy up.
const TIME_TO_DIE: u32 = 200;
/// Output is gathered up to this much, so that the parent redraws once for several messages.
const OUTPUT_BATCH: usize = 16 * MOST_BYTES;
const CYCLES_PER_BYTE: u32 = 60;

const ESCAPE: u32 = 27;
/// INKEY's answer when no key came.
const TIMED_OUT: u32 = 0xFF;
/// OS_Byte 3's bit.
const SPOOL_DISABLED: u8 = 1 << 4;
/// For OS_ChangeRedirection.
const ONLY_READ: u32 = u32::MAX;
// OS_UpCall's reasons.
const SLEEP: u32 = 6;
const SLEEP_NO_MORE: u32 = 7;
const FILE_IS_AWAITED: u32 = 0xA84;

pub fn register(calls: &mut Calls) {
    calls.trap("trap_window_write", write);
    calls.trap("trap_window_read", |os| begin_reading(os, Reader::ReadC));
    calls.trap("trap_window_byte", byte);
    calls.trap("trap_window_upcall", upcall);
    calls.trap("trap_window_preempt", preempt);
    calls.hook(|os, _: &Tick| tick(os));
    calls.service_call(service::WIMP_REPORT_ERROR, error_box);
    calls.continuation::<Caught>();
}

/// A call that is waiting for a character.
#[derive(Clone, Copy, Serialize, Deserialize)]
enum Reader {
    ReadC,
    /// With the monotonic time at which it gives up.
    Inkey(u32),
}

#[derive(Clone, Serialize, Deserialize)]
enum Caught {
    Read(Reader),
    /// OS_ChangeRedirection has said whether a file stands in for the keyboard.
    RedirectionKnown(Reader),
    /// OS_BGet has answered, for that file or else for the `*Exec` file.
    FromFile {
        reader: Reader,
        handle: u32,
        is_redirected: bool,
    },
    /// The child has paused for a key.
    Waited(Reader),
    Slept,
}

impl Continuation for Caught {
    const NAME: &str = "task window call";

    fn resume(self, os: &mut Os) -> Result {
        match self {
            Self::Read(reader) => read(os, reader),
            Self::RedirectionKnown(reader) => return choose_source(os, reader),
            Self::FromFile { reader, .. } if !os.returned().carry && os.returned().error.is_none() => {
                deliver(os, reader, os.returned().r[0] as u8);
            }
            Self::FromFile { reader, handle, is_redirected } => {
                if is_redirected {
                    os.call_swi(swi::OS_ChangeRedirection, &[0, ONLY_READ]);
                } else {
                    os.set_byte_variable(variable::EXEC_HANDLE, 0);
                }
                os.try_swi(swi::OS_Find, &[0, handle]);
                os.then(Self::Read(reader));
            }
            Self::Waited(reader) => return take_key(os, reader, true),
            Self::Slept => Child::present_mut(os)?.sleeps_on = None,
        }
        Ok(())
    }
}

/// Has the call go no further down its vector.
fn intercept(os: &mut Os) -> Result {
    os.frame.link = os.frame.link & !(psr::PC | psr::V) | os.rom.entry("intercept")?;
    Ok(())
}

/// Tasks cannot be changed during an interrupt.
fn can_pause(os: &Os) -> bool {
    os.system_word(os.rom.irq_semaphore) == 0 && os.frame.psr & psr::MODE == psr::SVC
}

fn has_had_its_share(child: &Child) -> bool {
    child.ticks >= if child.is_dying { TIME_TO_DIE } else { TIME_SLICE }
}

fn write(os: &mut Os) -> Result {
    let byte = os.reg(0) as u8;
    let Some(child) = Child::running(os) else { return Ok(()) };
    child.print(byte);
    let should_pause = child.output.len() >= OUTPUT_BATCH || has_had_its_share(child);
    intercept(os)?;
    os.charge(CYCLES_PER_BYTE);
    let spool = os.byte_variable(variable::SPOOL_HANDLE);
    if spool != 0 && os.byte_variable(variable::OUTPUT_STREAMS) & SPOOL_DISABLED == 0 {
        // A spool file that fails is dropped, or else the error could not be printed.
        files::put_byte(os, spool, byte).inspect_err(|_| os.set_byte_variable(variable::SPOOL_HANDLE, 0))?;
    }
    if should_pause && can_pause(os) {
        pause(os, Until::Turn);
    }
    Ok(())
}

fn begin_reading(os: &mut Os, reader: Reader) -> Result {
    if Child::running(os).is_some() && can_pause(os) {
        intercept(os)?;
        read(os, reader);
    }
    Ok(())
}

fn read(os: &mut Os, reader: Reader) {
    os.call_swi(swi::OS_ChangeRedirection, &[ONLY_READ; 2]);
    os.then(Caught::RedirectionKnown(reader));
}

fn choose_source(os: &mut Os, reader: Reader) -> Result {
    let redirected = os.returned().r[0];
    let handle = if redirected != 0 { redirected } else { os.byte_variable(variable::EXEC_HANDLE).into() };
    if handle == 0 || os.escape_pending() {
        return take_key(os, reader, false);
    }
    os.try_swi(swi::OS_BGet, &[0, handle]);
    os.then(Caught::FromFile { reader, handle, is_redirected: redirected != 0 });
    Ok(())
}

/// Even a program that will not wait for a key pauses once, since that is the only way in which one can come.
fn take_key(os: &mut Os, reader: Reader, has_waited: bool) -> Result {
    if os.escape_pending() {
        os.set_reg(if matches!(reader, Reader::ReadC) { 0 } else { 2 }, ESCAPE);
        os.set_carry(true);
        return Ok(());
    }
    let now = os.system_word(MONOTONIC_TIME);
    let deadline = if let Reader::Inkey(time) = reader { Some(time) } else { None };
    match Child::present_mut(os)?.keyboard.next_key() {
        Some(Key::Character(byte)) => deliver(os, reader, byte),
        Some(Key::Function(number)) => {
            let string = text::variable(os, &format!("Key${number}")).unwrap_or_default();
            Child::present_mut(os)?.keyboard.expand(charset::bytes(&string));
            os.then(Caught::Read(reader));
        }
        None if has_waited && deadline.is_some_and(|time| now.wrapping_sub(time) as i32 >= 0) => {
            os.set_regs(&[os_byte::INKEY.into(), TIMED_OUT, TIMED_OUT]);
            os.set_carry(true);
        }
        None => {
            pause(os, Until::Input(deadline));
            os.then(Caught::Waited(reader));
        }
    }
    Ok(())
}

fn deliver(os: &mut Os, reader: Reader, byte: u8) {
    match reader {
        Reader::ReadC => os.set_reg(0, byte.into()),
        Reader::Inkey(_) => os.set_regs(&[os_byte::INKEY.into(), byte.into(), 0]),
    }
    os.set_carry(false);
}

fn byte(os: &mut Os) -> Result {
    let [reason, low, high] = [0, 1, 2].map(|n| os.reg(n) as u8);
    match reason {
        // With the top bit set, it tests one key.
        os_byte::INKEY if high.is_ascii() => {
            let limit = u16::from_le_bytes([low, high]);
            begin_reading(os, Reader::Inkey(os.system_word(MONOTONIC_TIME).wrapping_add(limit.into())))
        }
        os_byte::SET_CURSOR_KEYS => change_setting(os, variable::CURSOR_KEYS, 0, low),
        _ => change_setting(os, reason, high, low),
    }
}

/// Changes an OS_Byte variable, if it is one of which a child has its own.
fn change_setting(os: &mut Os, number: u8, kept: u8, inverted: u8) -> Result {
    let Some(child) = Child::running(os) else { return Ok(()) };
    let Some(setting) = child.keyboard.setting(number) else { return Ok(()) };
    let old = std::mem::replace(setting, *setting & kept ^ inverted);
    let next = child.keyboard.setting(number + 1).copied();
    os.set_reg(1, old.into());
    os.set_reg(2, next.unwrap_or_else(|| os.byte_variable(number + 1)).into());
    intercept(os)
}

fn upcall(os: &mut Os) -> Result {
    let [reason, poll_word, ..] = os.frame.r;
    let is_awaited = TaskWindow::of(os).children.iter().any(|child| child.sleeps_on == Some(poll_word));
    match reason {
        // As on RISC OS 3.10, the sleep lasts one turn whatever the word holds, and the caller looks again.
        SLEEP if can_pause(os) => {
            let Some(child) = Child::running(os) else { return Ok(()) };
            child.sleeps_on = Some(poll_word);
            os.set_reg(0, 0);
            pause(os, Until::Turn);
            os.then(Caught::Slept);
        }
        SLEEP_NO_MORE if is_awaited => {
            let error = Error::new(FILE_IS_AWAITED, "You can't close that file - a task window is waiting for it");
            os.frame.r[0] = os.error_block(&error);
        }
        _ => return Ok(()),
    }
    intercept(os)
}

fn tick(os: &mut Os) -> Result {
    if Child::present(os).is_none() {
        return Ok(());
    }
    let Some(child) = Child::running(os) else { return Ok(()) };
    child.ticks = child.ticks.saturating_add(1);
    if has_had_its_share(child) && !std::mem::replace(&mut TaskWindow::of_mut(os).is_callback_due, true) {
        os.try_swi(swi::OS_AddCallBack, &[os.rom.entry("window_preempt")?, 0]);
    }
    Ok(())
}

/// Callbacks also run within calls that wait, where it is not safe to change tasks. The next tick tries again.
fn preempt(os: &mut Os) {
    TaskWindow::of_mut(os).is_callback_due = false;
    let is_outermost_call = os.frame.link & psr::PC == os.rom.returned;
    if is_outermost_call && Child::running(os).is_some_and(|child| has_had_its_share(child)) {
        pause(os, Until::Turn);
    }
}

/// Service_WimpReportError, with R0 non-zero as the box opens.
fn error_box(os: &mut Os) {
    let phase = if os.returned().r[0] != 0 { Phase::Reporting } else { Phase::Running };
    if let Some(child) = Child::present_mut(os).ok().filter(|child| child.phase != Phase::Paused) {
        child.phase = phase;
    }
}
