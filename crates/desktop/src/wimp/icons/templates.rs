//! Template files: an index of names, a block for each window followed by its strings, and a table of fonts.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Continuation, Error, Module, Os, Result, files, text};
use syracuse_riscos::{charset, error, swi};

use crate::wimp::screen::sprites::read_file;
use crate::wimp::state::Wimp;
use crate::wimp::state::icon::flag;

const FONT_TABLE: usize = 0;
const INDEX_START: usize = 16;
// In an entry of the index.
const ENTRY_SIZE: usize = 4;
const ENTRY_NAME: usize = 12;
const NAME_SIZE: usize = 12;
// In an entry of the table of fonts.
const FONT_NAME: usize = 8;
const FONT_NAME_SIZE: usize = 40;
// In a window's block.
const TITLE_FLAGS: usize = 56;
const TITLE_DATA: usize = 72;
const ICON_COUNT: usize = 84;
const FIRST_ICON: usize = 88;
const ICON_SIZE: usize = 32;
const ICON_FLAGS: usize = 16;
/// A longer string is cut short, so that a file of icons that all share one cannot take for ever.
const LONGEST_STRING: usize = 4096;

fn too_short() -> Error {
    Error::new(0x2A4, "End of file while reading template file.")
}

fn part(bytes: &[u8], offset: usize, length: usize) -> Result<&[u8]> {
    bytes.get(offset..).and_then(|rest| rest.get(..length)).ok_or_else(too_short)
}

fn word(bytes: &[u8], offset: usize) -> Result<u32> {
    bytes.get(offset..).and_then(<[u8]>::first_chunk).map(|word| u32::from_le_bytes(*word)).ok_or_else(too_short)
}

/// Up to a control character, which is included. One that is not in the entry is empty.
fn string(entry: &[u8], offset: u32) -> &[u8] {
    let rest = entry.get(offset as usize..).unwrap_or_default();
    rest[..rest.len().min(LONGEST_STRING)].split_inclusive(|&byte| byte < b' ').next().unwrap_or(&[0])
}

fn name_text(bytes: &[u8]) -> String {
    charset::text(bytes.split(|&byte| byte < b' ').next().unwrap_or_default())
}

/// Wimp_OpenTemplate.
pub fn open(os: &mut Os) -> Result {
    let file = read_file(os, &files::read_name(os, os.reg(1))?)?;
    Wimp::of_mut(os).templates = Some(file.into());
    Ok(())
}

/// Wimp_CloseTemplate.
pub fn close(os: &mut Os) {
    Wimp::of_mut(os).templates = None;
}

struct Entry<'a> {
    name: &'a [u8],
    bytes: &'a [u8],
    /// The place of the next in the index.
    next: usize,
}

fn find<'a>(file: &'a [u8], pattern: &str, mut place: usize) -> Result<Option<Entry<'a>>> {
    while word(file, place)? != 0 {
        let (name, next) = (part(file, place + ENTRY_NAME, NAME_SIZE)?, place + ENTRY_NAME + NAME_SIZE);
        if text::matches_wildcard(pattern, &name_text(name)) {
            let bytes = part(file, word(file, place)? as usize, word(file, place + ENTRY_SIZE)? as usize)?;
            return Ok(Some(Entry { name, bytes, next }));
        }
        place = next;
    }
    Ok(None)
}

/// Where the flags and the data of a window's title, and of each of its icons, are in its block.
fn icon_places(entry: &[u8]) -> Result<Vec<(usize, usize)>> {
    let count = word(entry, ICON_COUNT)? as usize;
    part(entry, FIRST_ICON, count.saturating_mul(ICON_SIZE))?;
    let flags = (0..count).map(|index| FIRST_ICON + index * ICON_SIZE + ICON_FLAGS);
    Ok([(TITLE_FLAGS, TITLE_DATA)].into_iter().chain(flags.map(|flags| (flags, flags + 4))).collect())
}

/// Something that goes in the task's workspace.
struct Indirected<'a> {
    /// Where in the block the pointer to it is.
    pointer: usize,
    bytes: &'a [u8],
    room: u32,
}

fn indirected_data<'a>(entry: &'a [u8], places: &[(usize, usize)]) -> Result<Vec<Indirected<'a>>> {
    let mut items = Vec::new();
    for &(flags, data) in places {
        let (flags, validation, room) = (word(entry, flags)?, word(entry, data + 4)?, word(entry, data + 8)?);
        if flags & flag::INDIRECTED == 0 {
            continue;
        }
        if room.cast_signed() > 0 {
            let text = string(entry, word(entry, data)?);
            items.push(Indirected { pointer: data, bytes: &text[..text.len().min(room as usize)], room });
        }
        // For a sprite alone, that word is its area.
        if flags & (flag::TEXT | flag::SPRITE) != flag::SPRITE && validation.cast_signed() > 0 {
            let bytes = string(entry, validation);
            items.push(Indirected { pointer: data + 4, bytes, room: bytes.len() as u32 });
        }
    }
    Ok(items)
}

/// The fonts that a window's icons use, the last first, for a block that is loaded at `buffer`.
fn fonts_used(file: &[u8], entry: &[u8], places: &[(usize, usize)], buffer: u32) -> Result<Vec<Font>> {
    let mut fonts = Vec::new();
    for &(place, _) in places.iter().rev() {
        let flags = word(entry, place)?;
        if flags & flag::OUTLINE_FONT != 0 {
            let (index, size) = (((flags >> 24) as u8).wrapping_sub(1), FONT_NAME + FONT_NAME_SIZE);
            let font = part(file, (word(file, FONT_TABLE)? as usize).saturating_add(usize::from(index) * size), size)?;
            let (name, size) = (name_text(&font[FONT_NAME..]), [word(font, 0)?, word(font, 4)?]);
            fonts.push(Font { handle_byte: buffer.wrapping_add(place as u32 + 3), name, size });
        }
    }
    Ok(fonts)
}

fn load_entry(os: &mut Os, file: &[u8], entry: &[u8]) -> Result {
    let [_, buffer, mut workspace, end, font_counts, ..] = os.frame.r;
    let places = icon_places(entry)?;
    let items = indirected_data(entry, &places)?;
    let needed = items.iter().fold(0, |total: u32, item| total.saturating_add(item.room));
    if buffer.cast_signed() <= 0 {
        os.frame.r[1..3].copy_from_slice(&[entry.len() as u32, needed]);
        return Ok(());
    } else if needed > end.saturating_sub(workspace) {
        return Err(Error::new(0x284, "Window definition won't fit"));
    }
    os.write_bytes(buffer, entry)?;
    for item in items {
        os.write_word(buffer + item.pointer as u32, workspace)?;
        os.write_bytes(workspace, item.bytes)?;
        workspace += item.room;
    }
    os.set_reg(2, workspace);
    let has_fonts = places.iter().any(|&(flags, _)| word(entry, flags).is_ok_and(|it| it & flag::OUTLINE_FONT != 0));
    if has_fonts && font_counts.cast_signed() <= 0 {
        return Err(Error::new(0x28E, "Unable to bind font handle"));
    }
    os.then(FindingFonts { counts: font_counts, fonts: fonts_used(file, entry, &places, buffer)?, asked_for: None });
    Ok(())
}

fn load_from(os: &mut Os, file: &[u8]) -> Result {
    let [.., name, position, _, _, _] = os.frame.r;
    let pattern = os.read_string(name)?;
    let start = if position == 0 { INDEX_START } else { position as usize };
    let Some(entry) = find(file, &pattern, start)? else {
        os.set_reg(6, 0);
        return Ok(());
    };
    load_entry(os, file, entry.bytes)?;
    os.set_reg(6, entry.next as u32);
    // A name that is spelt out may be a constant.
    if pattern.contains(['*', '#']) { os.write_bytes(name, entry.name) } else { Ok(()) }
}

/// Wimp_LoadTemplate.
pub fn load(os: &mut Os) -> Result {
    let not_open = || Error::new(error::BAD_HANDLE, "Handle is either illegal or has been closed");
    let file = Wimp::of_mut(os).templates.take().ok_or_else(not_open)?;
    let outcome = load_from(os, &file);
    Wimp::of_mut(os).templates = Some(file);
    outcome
}

#[derive(Clone, Serialize, Deserialize)]
struct Font {
    handle_byte: u32,
    name: String,
    size: [u32; 2],
}

/// Gives each icon of a loaded template its font's handle. The task holds each font once, however many icons use it.
#[derive(Clone, Serialize, Deserialize)]
pub struct FindingFonts {
    counts: u32,
    fonts: Vec<Font>,
    asked_for: Option<u32>,
}

impl Continuation for FindingFonts {
    const NAME: &str = "finding a template's fonts";

    fn resume(mut self, os: &mut Os) -> Result {
        if let Some(handle_byte) = self.asked_for {
            let handle = os.returned().r[0] as u8;
            let count = self.counts.wrapping_add(handle.into());
            os.write_byte(handle_byte, handle)?;
            if os.read_byte(count)? == 0 {
                os.write_byte(count, 1)?;
            } else {
                os.call_swi(swi::Font_LoseFont, &[handle.into()]);
            }
        }
        if let Some(Font { handle_byte, name, size: [width, height] }) = self.fonts.pop() {
            let name = os.scratch_string(&name);
            os.call_swi(swi::Font_FindFont, &[0, name, width, height]);
            os.then(Self { asked_for: Some(handle_byte), ..self });
        }
        Ok(())
    }
}
