//! Sending messages, and finding who is next to have one.

use std::collections::BTreeSet;

use syracuse_kernel::{Module, Os, Result};

use crate::wimp::state::event::{Event, LARGEST_BLOCK, MOST_POSTS, Post, Recipient, field, reason};
use crate::wimp::state::task::{MOST_TASKS, Task, slot_of};
use crate::wimp::state::window::ICON_BAR;
use crate::wimp::state::{NONE, Wimp, errors};
use crate::wimp::windows::calls::caller;

/// The bytes in the block of each event that is not a message.
const EVENT_SIZES: [u32; 17] = [0, 4, 32, 4, 4, 4, 24, 16, 28, 256, 40, 24, 24, 0, 0, 0, 0];
const LONGEST_LIST: u32 = 1024;

pub fn to_words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect()
}

/// A list of message numbers, which ends with a zero.
pub fn read_list(os: &Os, address: u32) -> Result<BTreeSet<u32>> {
    let codes = (0..LONGEST_LIST).map(|index| os.read_word(address.wrapping_add(4 * index)));
    codes.take_while(|code| *code != Ok(0)).collect()
}

/// Wimp_AddMessages and Wimp_RemoveMessages.
pub fn change_list(os: &mut Os, is_adding: bool) -> Result {
    let (handle, codes) = (caller(os)?, if os.reg(0) == 0 { BTreeSet::new() } else { read_list(os, os.reg(0))? });
    let list = &mut Wimp::of_mut(os).tasks.get_mut(handle).ok_or_else(errors::bad_task)?.messages;
    if is_adding && !codes.is_empty() && list.as_ref().is_none_or(|list| list.len() < LONGEST_LIST as usize) {
        list.get_or_insert_default().extend(codes);
    } else if let Some(list) = list.as_mut().filter(|_| !is_adding) {
        list.retain(|code| !codes.contains(code));
    }
    Ok(())
}

/// Who a message is for. Handle 0 is nobody's, so a recorded message to it comes back.
fn recipient(wimp: &Wimp, destination: u32, icon: u32) -> Result<Recipient> {
    let in_slot = || wimp.tasks.list.iter().find(|task| task.slot() == slot_of(destination));
    Ok(Recipient::Task(match destination.cast_signed() {
        0 => return Ok(Recipient::Everyone),
        _ if destination == ICON_BAR => wimp.owner_of(ICON_BAR, icon),
        ..0 => 0,
        _ if destination & 3 != 0 => wimp.window(destination)?.owner,
        _ if slot_of(destination) >= MOST_TASKS => return Err(errors::bad_task()),
        1..0x1_0000 => in_slot().map_or(destination, |task| task.handle),
        _ => destination,
    }))
}

/// The bytes of a list of menu items, with the -1 that ends it.
fn selection_size(os: &Os, block: u32) -> u32 {
    let is_last = |&offset: &u32| os.read_word(block.wrapping_add(offset)).is_ok_and(|word| word == NONE);
    (0..LARGEST_BLOCK).step_by(4).find(is_last).map_or(LARGEST_BLOCK, |offset| offset + 4)
}

/// Wimp_SendMessage.
pub fn send(os: &mut Os) -> Result {
    const SMALLEST_MESSAGE: u32 = 4 * field::BODY as u32;
    const CYCLES: u32 = 900;
    let ([code, block, destination, icon, ..], sender) = (os.frame.r, caller(os)?);
    let size = match code {
        reason::MESSAGE | reason::RECORDED_MESSAGE => os.read_word(block)?,
        reason::ACKNOWLEDGE => SMALLEST_MESSAGE,
        reason::MENU_SELECTION => selection_size(os, block),
        _ => *EVENT_SIZES.get(code as usize).ok_or_else(errors::bad_reason)?,
    };
    if code >= reason::MESSAGE && (!(SMALLEST_MESSAGE..=LARGEST_BLOCK).contains(&size) || !size.is_multiple_of(4)) {
        return Err(errors::bad_message_size());
    }
    let to = recipient(Wimp::of(os), destination, icon)?;
    let mut event = Event { reason: code, words: to_words(&os.read_bytes(block, size)?) };
    let wimp = Wimp::of_mut(os);
    if wimp.posts.len() >= MOST_POSTS {
        return Err(errors::no_memory());
    }
    if event.is_message() {
        let stamp = [sender, wimp.next_reference()];
        event.words[field::SENDER..=field::MY_REFERENCE].copy_from_slice(&stamp);
        let answered = event.word(field::YOUR_REFERENCE);
        let is_answered = |post: &Post| post.event.is_message() && post.event.word(field::MY_REFERENCE) == answered;
        wimp.posts.retain(|post| answered == 0 || !is_answered(post));
        os.write_words(block + 4 * field::SENDER as u32, &stamp)?;
    }
    if code != reason::ACKNOWLEDGE {
        Wimp::of_mut(os).posts.push_back(Post { waits: false, ..Post::new(to, event) });
    }
    os.charge(CYCLES);
    os.set_reg(2, if let Recipient::Task(handle) = to { handle } else { 0 });
    Ok(())
}

/// Gives the next event in the queue, with the task that is to have it. A message stays at the head until every task
/// has had its chance to answer.
pub fn next(wimp: &mut Wimp) -> Option<(u32, Event)> {
    let mut place = 0;
    loop {
        let post = wimp.posts.get_mut(place)?;
        let is_for = |task: &&Task| post.to == Recipient::Everyone || post.to == Recipient::Task(task.handle);
        let mut candidates = wimp.tasks.list.iter().filter(is_for).filter(|task| task.slot() >= post.next_slot);
        let is_put_off = post.waits && candidates.clone().next().is_some();
        if let Some(task) = candidates.find(|task| task.wants(&post.event)) {
            post.next_slot = task.slot() + 1;
            return Some((task.handle, post.event.clone()));
        } else if is_put_off {
            place += 1;
        } else if post.event.reason == reason::RECORDED_MESSAGE {
            let event = Event { reason: reason::ACKNOWLEDGE, ..post.event.clone() };
            *post = Post::new(Recipient::Task(event.word(field::SENDER)), event);
        } else {
            wimp.posts.remove(place);
        }
    }
}
