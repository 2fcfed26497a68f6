//! Wimp_Poll: finding the next event, and running the task that it is for.
//!
//! Whichever task polls looks for the next event on behalf of all. If that is another's, it is left with that task,
//! which is switched to, and which finds it as its own call goes on.

use serde::{Deserialize, Serialize};
use syracuse_kernel::interrupts::RunCallbacks;
use syracuse_kernel::layout::{APPLICATION, MONOTONIC_TIME, RAM_DISC};
use syracuse_kernel::{Continuation, Module, Os, Result, Routine, TaskId, memory, program, registers};
use syracuse_riscos::{os_byte, swi};

use super::{desktop, messages, newcomer, slots};
use crate::wimp::boxes::{command_window, error_box, mode};
use crate::wimp::icons::keys::{self, key};
use crate::wimp::menus::{tracking, tree};
use crate::wimp::pointer::watch;
use crate::wimp::state::event::{Event, Post, Recipient, field, reason};
use crate::wimp::state::task::{Phase, Poll, RISC_OS_3, Task};
use crate::wimp::state::{CommandWindow, Wimp, errors};
use crate::wimp::windows::rectangles;

const REASON_BITS: u32 = 0xF_FFFF;
const HAS_POLL_WORD: u32 = 1 << 22;
const WORD_IS_URGENT: u32 = 1 << 23;
const RESERVED_BITS: u32 = 0xFE20_0000;
const PRE_FILTER: usize = 0;
const POST_FILTER: usize = 1;
/// From a post-filter, in place of an event's reason.
const CLAIMED: u32 = u32::MAX;

const CYCLES_TO_POLL: u32 = 1500;
const CYCLES_TO_SWITCH: u32 = 1500;
// What else RISC OS takes over a null event: always, if it is for another task, and for each page of that one's slot.
const CYCLES_FOR_NULL: u32 = 4800;
const CYCLES_TO_SWITCH_FOR_NULL: u32 = 7000;
const CYCLES_FOR_PAGE: u32 = 620;

fn own_task<'a>(os: &'a mut Os) -> Option<&'a mut Task> {
    let id = os.task_id();
    Wimp::of_mut(os).tasks.list.iter_mut().find(|task| task.id == id)
}

/// Wimp_Poll and Wimp_PollIdle.
pub fn poll(os: &mut Os, is_idle: bool) -> Result {
    let [mask, block, until, word, ..] = os.frame.r;
    let Some((handle, version)) = own_task(os).map(|task| (task.handle, task.version)) else {
        program::abandon_task(os);
        return Ok(());
    };
    let mask = if version < RISC_OS_3 { mask & REASON_BITS } else { mask };
    let word = (mask & HAS_POLL_WORD != 0).then_some(word);
    if block < APPLICATION {
        return Err(errors::bad_r1());
    } else if mask & RESERVED_BITS != 0 {
        return Err(errors::bad_r0());
    } else if word.is_some_and(|word| (APPLICATION..RAM_DISC).contains(&word)) {
        return Err(errors::bad_poll_word());
    }
    let poll = Poll { mask, idle_until: is_idle.then_some(until), word };
    match Wimp::of(os).tasks.filters[PRE_FILTER] {
        Some(filter) => {
            os.enter(os.gate(filter, registers(&[mask, block, handle, word.unwrap_or(0)])));
            os.then(Turn::Filtered(poll));
        }
        None => begin(os, poll),
    }
    Ok(())
}

fn begin(os: &mut Os, poll: Poll) {
    let id = os.task_id();
    let Some(task) = own_task(os) else { return program::abandon_task(os) };
    task.poll = Some(poll);
    if !std::mem::replace(&mut task.has_polled, true) {
        slots::release_if_unused(os);
    }
    os.charge(CYCLES_TO_POLL);
    rectangles::finish_abandoned(os);
    let tasks = &mut Wimp::of_mut(os).tasks;
    if tasks.phase == Phase::Ready {
        tasks.phase = Phase::Wanted;
    }
    let start = tasks.starts.pop_if(|start| start.child == id);
    error_box::close(os);
    if Wimp::of(os).command_window != CommandWindow::Closed {
        command_window::close(os, false);
    }
    if let Some(start) = start {
        program::switch_to_task(os, start.parent);
    }
    os.then(Turn::Resume);
}

/// Wimp_RegisterFilter.
pub fn register_filter(os: &mut Os) -> Result {
    let [kind, address, r12, ..] = os.frame.r;
    let filter = Wimp::of_mut(os).tasks.filters.get_mut(kind as usize).ok_or_else(errors::bad_r0)?;
    *filter = (address != 0).then_some(Routine { address, r12 });
    Ok(())
}

/// The stages of the search for an event.
#[derive(Clone, Serialize, Deserialize)]
pub enum Turn {
    Filtered(Poll),
    /// This task is running again, or the search starts afresh.
    Resume,
    MouseRead,
    /// After a zero, the next byte from the keyboard is a special key's code.
    KeyRead {
        follows_zero: bool,
    },
    PostFiltered(Poll),
}

impl Continuation for Turn {
    const NAME: &str = "Wimp poll";

    fn resume(self, os: &mut Os) -> Result {
        const SPECIAL_KEY: u32 = 0x100;
        let [r0, r1, r2, r3, ..] = os.returned().r;
        match self {
            Self::Filtered(poll) => begin(os, Poll { mask: r0, ..poll }),
            Self::Resume => return resume(os),
            Self::MouseRead => {
                // A task's bad menu or icon is no fault of the one that happens to be polling.
                watch::observe(os, [r0, r1, r2, r3]).ok();
                // The keys wait until a click has been acted on, but not behind one after another.
                let is_keys_turn = std::mem::take(&mut Wimp::of_mut(os).tasks.are_keys_overdue);
                if has_news(os) && !is_keys_turn {
                    Wimp::of_mut(os).tasks.are_keys_overdue = true;
                    os.then(Self::Resume);
                } else if let Some(code) = keys::next_waiting(os) {
                    press(os, code);
                } else {
                    read_key(os, false);
                }
            }
            // An escape condition is given as the key, again and again, until a task acknowledges it.
            Self::KeyRead { .. } if r2 == key::ESCAPE => press(os, key::ESCAPE),
            Self::KeyRead { follows_zero: true } if r2 != 0 => press(os, 0),
            Self::KeyRead { .. } if r2 != 0 && has_news(os) => os.then(Self::Resume),
            Self::KeyRead { .. } if r2 != 0 => rest(os),
            Self::KeyRead { follows_zero: false } if r1 == 0 => read_key(os, true),
            Self::KeyRead { follows_zero } => press(os, if follows_zero && r1 != 0 { SPECIAL_KEY | r1 } else { r1 }),
            Self::PostFiltered(poll) if r0 == CLAIMED => begin(os, poll),
            Self::PostFiltered(_) => os.set_reg(0, r0),
        }
        Ok(())
    }
}

/// Whether the queue has anything but what is waiting for a task to unmask it.
fn has_news(os: &Os) -> bool {
    let wimp = Wimp::of(os);
    let is_wanted = |post: &Post| match post.to {
        Recipient::Task(handle) => wimp.tasks.get(handle).is_some_and(|task| task.wants(&post.event)),
        Recipient::Everyone => true,
    };
    wimp.posts.iter().any(|post| !post.waits || is_wanted(post))
}

fn read_key(os: &mut Os, follows_zero: bool) {
    os.try_swi(swi::OS_Byte, &[os_byte::INKEY.into(), 0, 0]);
    os.then(Turn::KeyRead { follows_zero });
}

fn press(os: &mut Os, code: u32) {
    if !tracking::press(os, code) {
        keys::press(os, code).ok();
    }
    os.then(Turn::Resume);
}

fn resume(os: &mut Os) -> Result {
    let id = os.task_id();
    let tasks = &mut Wimp::of_mut(os).tasks;
    if tasks.doomed.contains(&id) {
        tasks.doomed.retain(|&doomed| doomed != id);
        program::abandon_task(os);
    } else if let Some(&doomed) = tasks.doomed.first() {
        program::switch_to_task(os, doomed);
        os.then(Turn::Resume);
    } else if let Some(event) = own_task(os).and_then(|task| task.delivery.take()) {
        return give(os, &event);
    } else if Wimp::of(os).tasks.list.is_empty() {
        return desktop::end(os);
    } else if desktop::take_over(os) {
        os.then(Turn::Resume);
    } else {
        mode::restore_text(os)?;
        search(os);
    }
    Ok(())
}

/// Ends this task's call of Wimp_Poll.
fn give(os: &mut Os, event: &Event) -> Result {
    let Some(task) = own_task(os) else { return Ok(()) };
    let (handle, version, poll) = (task.handle, task.version, task.poll.take());
    if event.is_message() && version >= RISC_OS_3 {
        os.set_reg(2, event.word(field::SENDER));
    }
    os.set_reg(0, event.reason);
    os.write_words(os.reg(1), &event.words)?;
    if let Some((filter, poll)) = Wimp::of(os).tasks.filters[POST_FILTER].zip(poll) {
        os.enter(os.gate(filter, registers(&[event.reason, os.reg(1), handle])));
        os.then(Turn::PostFiltered(poll));
    }
    Ok(())
}

fn deliver(os: &mut Os, (handle, event): (u32, Event)) {
    if let Some(task) = Wimp::of_mut(os).tasks.get_mut(handle) {
        let id = task.id;
        task.delivery = Some(event);
        if id != os.task_id() {
            os.charge(CYCLES_TO_SWITCH);
            program::switch_to_task(os, id);
        }
    }
    os.then(Turn::Resume);
}

fn poll_word_event(os: &Os, is_urgent: bool) -> Option<(u32, Event)> {
    Wimp::of(os).tasks.list.iter().filter(|task| task.accepts(reason::POLL_WORD)).find_map(|task| {
        let address = task.poll.filter(|poll| (poll.mask & WORD_IS_URGENT != 0) == is_urgent)?.word?;
        let value = os.read_word(address).ok().filter(|&value| value != 0 && address != 0)?;
        Some((task.handle, Event::new(reason::POLL_WORD, &[address, value])))
    })
}

fn redraw_event(os: &mut Os) -> Option<(u32, Event)> {
    let can_redraw =
        |wimp: &Wimp, owner: u32| wimp.tasks.get(owner).is_some_and(|it| it.accepts(reason::REDRAW_WINDOW));
    let handle = rectangles::next_request(os, can_redraw)?;
    Some((Wimp::of(os).window(handle).ok()?.owner, Event::new(reason::REDRAW_WINDOW, &[handle])))
}

fn search(os: &mut Os) {
    let mut found = poll_word_event(os, true).or_else(|| messages::next(Wimp::of_mut(os)));
    if found.is_none() {
        tree::tidy(os);
        mode::tell_tasks(os).ok();
        found = messages::next(Wimp::of_mut(os)).or_else(|| redraw_event(os));
    }
    match found {
        Some(found) => deliver(os, found),
        None => {
            os.try_swi(swi::OS_Mouse, &[]);
            os.then(Turn::MouseRead);
        }
    }
}

fn null_event(os: &mut Os) -> Option<(u32, Event)> {
    let now = os.system_word(MONOTONIC_TIME);
    let tasks = &mut Wimp::of_mut(os).tasks;
    let is_due = |poll: Poll| poll.idle_until.is_none_or(|until| now.wrapping_sub(until).cast_signed() >= 0);
    let ready = tasks.list.iter().filter(|task| task.accepts(reason::NULL) && task.poll.is_some_and(is_due));
    let task = ready.min_by_key(|task| task.slot() <= tasks.last_null)?;
    tasks.last_null = task.slot();
    let (handle, id) = (task.handle, task.id);
    if !task.is_built_in {
        charge_for_null(os, id);
    }
    Some((handle, Event::new(reason::NULL, &[])))
}

/// Programs take their pace from null events, so these come no faster than on RISC OS.
fn charge_for_null(os: &mut Os, id: TaskId) {
    os.charge(CYCLES_FOR_NULL);
    if id != os.task_id() {
        let pages = memory::slot_size_of(os, id) / memory::page_size(os);
        os.charge(CYCLES_TO_SWITCH_FOR_NULL + pages * CYCLES_FOR_PAGE);
    }
}

/// There is no input: what is left is poll words, null events, and waiting for an interrupt.
fn rest(os: &mut Os) {
    os.then(RunCallbacks);
    newcomer::look_for_lone_icon(os);
    if let Some(found) = poll_word_event(os, false).or_else(|| null_event(os)) {
        return deliver(os, found);
    }
    os.wait();
    os.then(Turn::Resume);
}
