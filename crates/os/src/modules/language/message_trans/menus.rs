//! MessageTrans_MakeMenus, which builds the Wimp's menus from a definition that holds tokens.

use syracuse_kernel::{Calls, Error, Os, Result};
use syracuse_riscos::swi;

use super::lookup::{Found, find};

/// The room for text in a menu's title, or in an icon.
const TEXT_SIZE: usize = 12;
const HEADER_SIZE: u32 = 28;
const ITEM_SIZE: u32 = 24;
/// A title may be this many characters wider than the items, which have a tick and an arrow beside them.
const TITLE_SLACK: usize = 3;
const CHARACTER_WIDTH: u32 = 16;
const MARGIN: u32 = 12;
/// Minutes of searching, which no honest definition needs.
const MOST_CYCLES: u32 = 1 << 30;

// An item's flags, and then its icon's.
const WRITABLE: u32 = 1 << 2;
const LAST: u32 = 1 << 7;
const INDIRECTED: u32 = 1 << 8;

pub fn register(calls: &mut Calls) {
    calls.swi(swi::MessageTrans_MakeMenus, make_menus);
}

struct Builder {
    descriptor: u32,
    /// The place in the definition.
    from: u32,
    buffer: u32,
    size: u32,
    used: u32,
}

fn make_menus(os: &mut Os) -> Result {
    let [descriptor, from, buffer, size, ..] = os.frame.r;
    let mut builder = Builder { descriptor, from, buffer, size, used: 0 };
    let mut menus = 0;
    while os.read_byte(builder.from)? != 0 {
        builder.menu(os)?;
        menus += 1;
    }
    // RISC OS counts only the headers against the room that is left.
    os.frame.r[2..4].copy_from_slice(&[buffer + builder.used, size - menus * HEADER_SIZE]);
    Ok(())
}

impl Builder {
    fn message(&mut self, os: &mut Os) -> Result<Found> {
        if os.frame.cycles > MOST_CYCLES {
            return Err(Error::buffer_overflow());
        }
        let found = find(os, self.descriptor, self.from)?;
        self.from += os.read_string(self.from)?.chars().count() as u32 + 1;
        Ok(found)
    }

    fn claim(&mut self, os: &Os, bytes: u32) -> Result<u32> {
        if bytes > self.size - self.used {
            return Err(Error::buffer_overflow());
        }
        let address = self.buffer.wrapping_add(self.used);
        os.read_bytes(address, bytes)?;
        self.used += bytes;
        Ok(address)
    }

    fn menu(&mut self, os: &mut Os) -> Result {
        let header = self.claim(os, HEADER_SIZE)?;
        let title = self.message(os)?.text;
        let terminated = [&title[..], &[0]].concat();
        os.write_bytes(header, &terminated[..terminated.len().min(TEXT_SIZE)])?;
        let colours = os.read_word(self.from)?;
        let (height, gap) = (os.read_byte(self.from + 4)?, os.read_byte(self.from + 5)?);
        self.from += 6;

        let mut widest = title.len().saturating_sub(TITLE_SLACK);
        loop {
            let (length, is_last) = self.item(os)?;
            widest = widest.max(length);
            if is_last {
                break;
            }
        }
        let width = widest as u32 * CHARACTER_WIDTH + MARGIN;
        os.write_words(header + TEXT_SIZE as u32, &[colours, width, height.into(), gap.into()])
    }

    /// Gives the length of the item's text, and whether it is its menu's last.
    fn item(&mut self, os: &mut Os) -> Result<(usize, bool)> {
        let item = self.claim(os, ITEM_SIZE)?;
        let Found { text, address, .. } = self.message(os)?;
        self.from = self.from.next_multiple_of(4);
        let [flags, submenu, icon] = os.read_words(self.from)?;
        self.from += 12;
        let submenu = if submenu == 0 { 0 } else { self.buffer.wrapping_add(submenu) };
        os.write_words(item, &[flags, submenu, icon])?;

        let data = item + 12;
        if icon & INDIRECTED == 0 {
            write_within(os, data, TEXT_SIZE as u32, &text)?;
        } else if flags & WRITABLE == 0 {
            os.write_words(data, &[address, 0, text.len() as u32 + 1])?;
        } else {
            // The program has already said where the text goes.
            let [buffer, _, size] = os.read_words(data)?;
            write_within(os, buffer, size, &text)?;
        }
        let length = if icon & INDIRECTED == 0 { text.len().min(TEXT_SIZE - 1) } else { text.len() };
        Ok((length, flags & LAST != 0))
    }
}

fn write_within(os: &mut Os, buffer: u32, size: u32, text: &[u8]) -> Result {
    let length = text.len().min(size.wrapping_sub(1) as usize);
    os.write_bytes(buffer, &[&text[..length], &[0]].concat())
}
