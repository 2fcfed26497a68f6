//! Keys: editing a writable icon, and passing on the rest.

use syracuse_kernel::{Module, Os, Result};
use syracuse_riscos::charset;

use super::caret::{Place, put_in_icon};
use crate::wimp::screen::contents::{Contents, in_memory_of};
use crate::wimp::state::event::{Event, reason};
use crate::wimp::state::icon::{Icon, flag};
use crate::wimp::state::window::flag as window_flag;
use crate::wimp::state::{Caret, Wimp};
use crate::wimp::windows::{redraw, stack};

pub mod key {
    pub const BACKSPACE: u32 = 8;
    pub const RETURN: u32 = 13;
    pub const CONTROL_U: u32 = 21;
    pub const ESCAPE: u32 = 27;
    pub const DELETE: u32 = 0x7F;
    pub const TAB: u32 = 0x18A;
    pub const COPY: u32 = 0x18B;
    pub const LEFT: u32 = 0x18C;
    pub const RIGHT: u32 = 0x18D;
    pub const DOWN: u32 = 0x18E;
    pub const UP: u32 = 0x18F;
    pub const SHIFT_TAB: u32 = 0x19A;
    pub const CONTROL_COPY: u32 = 0x1AB;
    pub const CONTROL_LEFT: u32 = 0x1AC;
    pub const CONTROL_RIGHT: u32 = 0x1AD;
}

/// Whether the A command's list lets a character in.
fn is_allowed(list: &str, character: char) -> bool {
    let (mut is_including, mut verdict) = (true, list.starts_with('~'));
    let mut rest = list.chars().peekable();
    while let Some(first) = rest.next() {
        if first == '~' {
            is_including = !is_including;
            continue;
        }
        let low = if first == '\\' { rest.next().unwrap_or(first) } else { first };
        let high = rest.next_if_eq(&'-').and_then(|_| rest.next()).unwrap_or(low);
        if (low..=high).contains(&character) {
            verdict = is_including;
        }
    }
    verdict
}

fn store_text(os: &mut Os, caret: &Caret, icon: &Icon, text: &[char]) -> Result {
    let mut bytes = charset::bytes(&String::from_iter(text));
    bytes.push(b'\r');
    if icon.has(flag::INDIRECTED) {
        return in_memory_of(os, icon.owner, |os| os.write_bytes(icon.data[0], &bytes));
    }
    bytes.resize(12, 0);
    let data = &mut Wimp::of_mut(os).window_mut(caret.window)?.icons[caret.icon as usize].data;
    data.iter_mut().zip(bytes.as_chunks().0).for_each(|(word, bytes)| *word = u32::from_le_bytes(*bytes));
    Ok(())
}

/// Moves to the next or the last writable icon. Says whether there was one.
fn move_on(os: &mut Os, caret: &Caret, is_forwards: bool, wraps: bool) -> Result<bool> {
    let icons = &Wimp::of(os).window(caret.window)?.icons;
    let mut writable: Vec<u32> = (0..).zip(icons).filter(|(_, icon)| icon.is_writable()).map(|(n, _)| n).collect();
    if !is_forwards {
        writable.reverse();
    }
    let next = writable.iter().skip_while(|&&handle| handle != caret.icon).nth(1);
    let Some(&next) = next.or(writable.first().filter(|_| wraps)) else { return Ok(false) };
    put_in_icon(os, caret.window, next, Place::Index(u32::MAX)).map(|()| true)
}

/// Says whether the icon has used the key up.
fn edit(os: &mut Os, caret: &Caret, code: u32) -> Result<bool> {
    let window = Wimp::of(os).window(caret.window)?;
    let icon = window.icons.get(caret.icon as usize).copied().filter(|icon| icon.has(flag::TEXT) && icon.is_writable());
    let (Some(icon), sprite_area) = (icon, window.sprite_area) else { return Ok(false) };
    let contents = Contents::of(os, &icon, sprite_area);
    let has_option = |letter: char| contents.command('K').is_some_and(|it| it.to_ascii_uppercase().contains(letter));
    let room = if icon.has(flag::INDIRECTED) { icon.data[2] as usize } else { 12 };
    let mut text: Vec<char> = contents.text.chars().collect();
    let mut index = (caret.index as usize).min(text.len());
    match code {
        key::RETURN if has_option('R') => return move_on(os, caret, true, false),
        key::UP | key::DOWN if has_option('A') => return move_on(os, caret, code == key::DOWN, true),
        key::TAB | key::SHIFT_TAB if has_option('T') => return move_on(os, caret, code == key::TAB, true),
        key::LEFT => index = index.saturating_sub(1),
        key::RIGHT => index += 1,
        key::CONTROL_LEFT => index = 0,
        key::CONTROL_RIGHT => index = text.len(),
        key::BACKSPACE | key::DELETE => {
            text.drain(index.saturating_sub(1)..index);
            index = index.saturating_sub(1);
        }
        key::COPY => drop(text.drain(index..text.len().min(index + 1))),
        key::CONTROL_COPY => text.truncate(index),
        key::CONTROL_U => text.clear(),
        0x20..=0xFF if contents.command('A').is_none_or(|list| is_allowed(list, char::from(code as u8))) => {
            if text.len() + 1 < room {
                text.insert(index, char::from(code as u8));
                index += 1;
            }
        }
        _ => return Ok(false),
    }
    if !text.iter().copied().eq(contents.text.chars()) {
        store_text(os, caret, &icon, &text)?;
        redraw::update_icon(os, caret.window, caret.icon);
    }
    put_in_icon(os, caret.window, caret.icon, Place::Index(index as u32))?;
    Ok(!has_option('N'))
}

fn tell_of_key(wimp: &mut Wimp, task: u32, code: u32) {
    let words = [&stack::caret_words(wimp.caret)[..], &[code]].concat();
    wimp.tell(task, Event::new(reason::KEY_PRESSED, &words));
}

/// Offers a key to the first window that takes hot keys, behind the last that was offered it.
fn offer_as_hot_key(wimp: &mut Wimp, code: u32, after: Option<u32>) {
    let skipped = after.and_then(|last| wimp.stack.iter().position(|&handle| handle == last)).map_or(0, |it| it + 1);
    let next = wimp.stacked().skip(skipped).find(|window| window.has(window_flag::HOT_KEYS));
    if let Some((handle, owner)) = next.map(|window| (window.handle, window.owner)) {
        wimp.offered_key = Some((code, Some(handle)));
        tell_of_key(wimp, owner, code);
    }
}

/// Acts on a key from the keyboard.
pub fn press(os: &mut Os, code: u32) -> Result {
    let Some(caret) = Wimp::of(os).caret else {
        offer_as_hot_key(Wimp::of_mut(os), code, None);
        return Ok(());
    };
    if !edit(os, &caret, code)? {
        let wimp = Wimp::of_mut(os);
        wimp.offered_key = Some((code, None));
        tell_of_key(wimp, wimp.owner_of(caret.window, caret.icon), code);
    }
    Ok(())
}

/// Wimp_ProcessKey: passes on a key that a task was given, or types a new one.
pub fn process(os: &mut Os) {
    const MOST_KEYS: usize = 256;
    let code = os.reg(0);
    let wimp = Wimp::of_mut(os);
    match wimp.offered_key.take() {
        Some((offered, after)) if offered == code => offer_as_hot_key(wimp, code, after),
        _ if wimp.keys.len() < MOST_KEYS => wimp.keys.push_back(code),
        _ => {}
    }
}
