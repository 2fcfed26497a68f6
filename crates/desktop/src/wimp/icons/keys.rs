//! Keys: they go to the icon with the caret, then to its task, and then to each task that takes hot keys.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Continuation, Error, Module, Os, Result, layout, text};
use syracuse_riscos::charset;

use super::caret::{Place, put_in_icon};
use super::editing::{Edit, edit_for, mirrored};
use super::refresh::refresh_text;
pub use crate::numbers::key;
use crate::wimp::screen::contents::{Contents, in_memory_of};
use crate::wimp::state::event::{Event, reason};
use crate::wimp::state::icon::{Icon, flag};
use crate::wimp::state::window::flag as window_flag;
use crate::wimp::state::{Caret, Wimp};
use crate::wimp::windows::{icon_bar, stack};

/// The bytes in an icon that is not indirected.
const DIRECT_SIZE: usize = 12;

/// Puts new text in place of `old_length` characters, with the terminator that they had.
fn store_text(os: &mut Os, caret: &Caret, icon: &Icon, text: &[char], old_length: usize) -> Result {
    let mut bytes = charset::bytes(&String::from_iter(text));
    if icon.has(flag::INDIRECTED) {
        // A damaged template can leave a pointer to the processor's vectors.
        if icon.data[0] < layout::APPLICATION {
            return Err(Error::bad_address(icon.data[0]));
        }
        in_memory_of(os, icon.owner, |os| {
            bytes.push(os.read_byte(icon.data[0].wrapping_add(old_length as u32))?);
            os.write_bytes(icon.data[0], &bytes)
        })?;
    } else {
        let mut words = icon.data.map(u32::to_le_bytes);
        let data = words.as_flattened_mut();
        bytes.push(data.get(old_length).copied().unwrap_or(b'\r'));
        data.iter_mut().zip(bytes).for_each(|(place, byte)| *place = byte);
        Wimp::of_mut(os).window_mut(caret.window)?.icons[caret.icon as usize].data = words.map(u32::from_le_bytes);
    }
    refresh_text(os, caret.window, caret.icon);
    Ok(())
}

/// The writable icon that a key leads to, by the K command's options.
fn destination(icons: &[Icon], from: usize, code: u32, has_option: impl Fn(char) -> bool) -> Option<usize> {
    let is_writable = |&handle: &usize| icons[handle].is_writable();
    let (later, earlier) = (from + 1..icons.len(), 0..from);
    let (option, is_forwards) = match code {
        key::RETURN => return later.into_iter().find(is_writable).filter(|_| has_option('R')),
        key::UP | key::DOWN => ('A', code == key::DOWN),
        key::TAB | key::SHIFT_TAB => ('T', code == key::TAB),
        _ => return None,
    };
    let mut others = later.chain(earlier).filter(is_writable);
    let next = if is_forwards { others.next() } else { others.next_back() };
    has_option(option).then_some(next.unwrap_or(from))
}

/// Queues Key_Pressed, with the caret as given.
fn tell(wimp: &mut Wimp, task: u32, caret: Option<Caret>, code: u32) {
    wimp.tell(task, Event::new(reason::KEY_PRESSED, &[&stack::caret_words(caret)[..], &[code]].concat()));
}

/// Gives a key to the task that has the caret, which may pass it on. A menu tells its task of none.
fn offer_to_owner(wimp: &mut Wimp, caret: Caret, code: u32) {
    if wimp.window(caret.window).is_ok_and(|window| window.menu_lines.is_some()) {
        return;
    }
    wimp.keys.is_on_offer = true;
    wimp.keys.last_hot_window = None;
    tell(wimp, wimp.owner_of(caret.window, caret.icon), Some(caret), code);
}

fn type_in_icon(os: &mut Os, caret: Caret, icon: Icon, code: u32) -> Result {
    let contents = Contents::of(os, &icon, Wimp::of(os).window(caret.window)?.sprite_area);
    // RISC OS looks for the K command's options as far as the end of the string, and programs may rely on that.
    let options = contents.tail('K').unwrap_or_default().to_ascii_uppercase();
    let has_option = |letter: char| options.contains(letter);
    let mut text: Vec<char> = contents.text.chars().collect();
    let (length, index) = (text.len(), text.len().min(caret.index as usize));
    let next_icon = destination(&Wimp::of(os).window(caret.window)?.icons, caret.icon as usize, code, has_option);
    let edit = edit_for(if contents.is_reversed { mirrored(code) } else { code }, &text, index, contents.command('A'));

    let is_reported_later = has_option('D') && matches!(&edit, Some(Edit::Delete(range)) if !range.is_empty());
    if !is_reported_later && (has_option('N') || edit.is_none() && next_icon.is_none()) {
        offer_to_owner(Wimp::of_mut(os), caret, code);
    }
    let size = if icon.has(flag::INDIRECTED) { icon.data[2] as usize } else { DIRECT_SIZE };
    let new_index = match (edit, next_icon) {
        (_, Some(next)) => return put_in_icon(os, caret.window, next as u32, Place::Index(u32::MAX)),
        (Some(Edit::MoveTo(index)), _) => index,
        (Some(Edit::Delete(range)), _) => {
            text.drain(range.clone());
            range.start
        }
        (Some(Edit::Insert(character)), _) if length + 1 < size => {
            text.insert(index, character);
            caret.index as usize + 1
        }
        _ => return Ok(()),
    };
    if text.len() != length {
        store_text(os, &caret, &icon, &text, length)?;
    }
    put_in_icon(os, caret.window, caret.icon, Place::Index(new_index as u32))?;
    if is_reported_later {
        os.then(Deletion(code));
    }
    Ok(())
}

/// A key that has deleted something, which its task hears of once the caret has moved.
#[derive(Clone, Serialize, Deserialize)]
pub struct Deletion(u32);

impl Continuation for Deletion {
    const NAME: &str = "reporting a deletion";

    fn resume(self, os: &mut Os) -> Result {
        let wimp = Wimp::of_mut(os);
        if let Some(caret) = wimp.caret {
            offer_to_owner(wimp, caret, self.0);
        }
        Ok(())
    }
}

fn icon_with_caret(wimp: &Wimp) -> Option<Icon> {
    let caret = wimp.caret?;
    wimp.windows.get(&caret.window)?.icons.get(caret.icon as usize).copied().filter(|icon| icon.has(flag::TEXT))
}

/// A function key that no task wants types its text into an icon.
fn expand(os: &mut Os, code: u32) {
    if matches!(code, key::PRINT..=key::F9 | key::F10..=key::F12) && icon_with_caret(Wimp::of(os)).is_some() {
        let text = text::variable(os, &format!("Key${}", code & 0xF)).unwrap_or_default();
        Wimp::of_mut(os).keys.waiting = text.chars().map(u32::from).collect();
    }
}

/// Offers a key to the first window that takes hot keys, behind the last that was offered it.
fn offer_as_hot_key(os: &mut Os, code: u32, after: Option<u32>) {
    const SHIFT_F12: u32 = 0x1DC;
    let wimp = Wimp::of_mut(os);
    let order = || wimp.stack.iter().chain(&wimp.hidden);
    let skipped = after.and_then(|last| order().position(|&handle| handle == last)).map_or(0, |place| place + 1);
    let mut windows = order().skip(skipped).filter_map(|handle| wimp.windows.get(handle));
    let next = windows.find(|window| window.has(window_flag::HOT_KEYS)).map(|window| (window.handle, window.owner));
    wimp.keys.is_on_offer = next.is_some();
    wimp.keys.last_hot_window = next.map(|(handle, _)| handle);
    match next {
        Some((_, owner)) => tell(wimp, owner, wimp.caret, code),
        None if code == SHIFT_F12 => drop(icon_bar::toggle(os)),
        None => expand(os, code),
    }
}

/// Acts on a new key.
pub fn press(os: &mut Os, code: u32) -> Result {
    let wimp = Wimp::of_mut(os);
    match (wimp.caret, icon_with_caret(wimp)) {
        (Some(caret), Some(icon)) => type_in_icon(os, caret, icon, code)?,
        (Some(caret), None) => offer_to_owner(wimp, caret, code),
        (None, _) => offer_as_hot_key(os, code, None),
    }
    Ok(())
}

/// The last key has gone as far as it will. Gives any that is to come before the keyboard's next.
pub fn next_waiting(os: &mut Os) -> Option<u32> {
    let keys = &mut Wimp::of_mut(os).keys;
    keys.is_on_offer = false;
    keys.waiting.pop_front()
}

/// Wimp_ProcessKey: passes a key on if one is on offer, and otherwise types it.
pub fn process(os: &mut Os) -> Result {
    let (code, keys) = (os.reg(0), &Wimp::of(os).keys);
    if !keys.is_on_offer {
        press(os, code)?;
        // Even one that an icon has used counts as on offer until the next poll.
        Wimp::of_mut(os).keys.is_on_offer |= Wimp::of(os).caret.is_some();
        return Ok(());
    }
    offer_as_hot_key(os, code, keys.last_hot_window);
    Ok(())
}
