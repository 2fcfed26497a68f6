//! Template files.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Continuation, Error, Module, Os, Result, files, text};
use syracuse_riscos::{charset, swi};

use crate::wimp::state::icon::flag;
use crate::wimp::state::{NONE, Wimp, errors};

const INDEX_START: usize = 16;
const INDEX_ENTRY_SIZE: usize = 24;
const NAME_SIZE: usize = 12;
const FONT_ENTRY_SIZE: usize = 48;
// In a window's block.
const TITLE_FLAGS: usize = 56;
const SPRITE_AREA: usize = 64;
const TITLE_DATA: usize = 72;
const ICON_COUNT: usize = 84;
const FIRST_ICON: usize = 88;
const ICON_SIZE: usize = 32;
const ICON_FLAGS: usize = 16;

fn damaged() -> Error {
    Error::new(0x28D, "Template entry invalid")
}

fn word(bytes: &[u8], offset: usize) -> Result<u32> {
    bytes.get(offset..).and_then(<[u8]>::first_chunk).map(|word| u32::from_le_bytes(*word)).ok_or_else(damaged)
}

fn set_word(bytes: &mut [u8], offset: usize, value: u32) {
    bytes[offset..offset + 4].copy_from_slice(&value.to_le_bytes());
}

/// Up to a control character, which is included.
fn string(bytes: &[u8], offset: usize) -> &[u8] {
    let rest = bytes.get(offset..).unwrap_or_default();
    rest.split_inclusive(|&byte| byte < b' ').next().unwrap_or_default()
}

fn name_text(bytes: &[u8]) -> String {
    charset::text(bytes.split(|&byte| byte < b' ').next().unwrap_or_default())
}

pub fn open(os: &mut Os) -> Result {
    let name = files::read_name(os, os.reg(1))?;
    let found = files::find(os, &name, "File$Path")?.ok_or_else(|| files::not_found(&name))?;
    Wimp::of_mut(os).templates = Some(files::read(os, &found)?.into());
    Ok(())
}

pub fn close(os: &mut Os) {
    Wimp::of_mut(os).templates = None;
}

struct Loaded {
    block: Vec<u8>,
    indirected: Vec<u8>,
    /// Where in the block each icon with an outline font has its flags.
    with_fonts: Vec<usize>,
}

/// Takes a window's indirected data out of its entry, for a workspace at this address.
fn unpack(entry: &[u8], workspace: u32) -> Result<Loaded> {
    const MOST_INDIRECTED: usize = 4 << 20;
    let count = word(entry, ICON_COUNT)? as usize;
    let mut block = entry.get(..FIRST_ICON + count * ICON_SIZE).ok_or_else(damaged)?.to_vec();
    set_word(&mut block, SPRITE_AREA, 1);
    let icons = (0..count).map(|index| FIRST_ICON + index * ICON_SIZE + ICON_FLAGS).map(|flags| (flags, flags + 4));
    let (mut indirected, mut with_fonts) = (Vec::new(), Vec::new());
    for (place, data) in [(TITLE_FLAGS, TITLE_DATA)].into_iter().chain(icons) {
        let flags = word(entry, place)?;
        with_fonts.extend((flags & flag::OUTLINE_FONT != 0).then_some(place));
        if flags & flag::INDIRECTED == 0 {
            continue;
        }
        let (text, size) = (string(entry, word(entry, data)? as usize), word(entry, data + 8)? as usize);
        let start = indirected.len();
        if start + size > MOST_INDIRECTED {
            return Err(damaged());
        }
        set_word(&mut block, data, workspace.wrapping_add(start as u32));
        indirected.extend(text);
        indirected.resize(start + size.max(text.len()), 0);
        let validation = word(entry, data + 4)?;
        if flags & flag::TEXT != 0 && validation.cast_signed() > 0 {
            set_word(&mut block, data + 4, workspace.wrapping_add(indirected.len() as u32));
            indirected.extend(string(entry, validation as usize));
        }
    }
    Ok(Loaded { block, indirected, with_fonts })
}

pub fn load(os: &mut Os) -> Result {
    let [_, buffer, workspace, end, font_counts, name, position, ..] = os.frame.r;
    let pattern = name_text(&os.read_bytes(name, NAME_SIZE as u32)?);
    let file = Wimp::of(os).templates.as_ref().ok_or_else(errors::bad_operation)?;
    let mut place = (position as usize).max(INDEX_START);
    let (entry, found_name) = loop {
        let offset = word(file, place)? as usize;
        if offset == 0 {
            os.set_reg(6, 0);
            return Ok(());
        }
        let own_name = file.get(place + NAME_SIZE..place + INDEX_ENTRY_SIZE).ok_or_else(damaged)?;
        let size = word(file, place + 4)? as usize;
        place += INDEX_ENTRY_SIZE;
        if text::matches_wildcard(&pattern, &name_text(own_name)) {
            break (file.get(offset..offset + size).ok_or_else(damaged)?, own_name.to_vec());
        }
    };
    let Loaded { block, indirected, with_fonts } = unpack(entry, workspace)?;
    let mut fonts = Vec::new();
    for flags in with_fonts.into_iter().filter(|_| font_counts != NONE) {
        let start = word(file, 0)? as usize + usize::from(block[flags + 3].wrapping_sub(1)) * FONT_ENTRY_SIZE;
        let size = [word(file, start)?, word(file, start + 4)?];
        fonts.push(Font {
            handle_byte: buffer.wrapping_add(flags as u32 + 3),
            name: name_text(string(file, start + 8)),
            size,
        });
    }
    if buffer.cast_signed() <= 0 {
        let sizes = [entry.len() as u32, indirected.len() as u32];
        os.frame.r[1..3].copy_from_slice(&sizes);
    } else if indirected.len() as u32 > end.saturating_sub(workspace) {
        return Err(errors::too_big());
    } else {
        os.write_bytes(buffer, &block)?;
        os.write_bytes(workspace, &indirected)?;
        os.set_reg(2, workspace + indirected.len() as u32);
        os.then(FindingFonts { counts: font_counts, fonts, asked_for: None });
    }
    os.set_reg(6, place as u32);
    os.write_bytes(name, &found_name)
}

#[derive(Clone, Serialize, Deserialize)]
struct Font {
    handle_byte: u32,
    name: String,
    size: [u32; 2],
}

/// Gives each icon of a loaded template its font's handle, and counts the uses for the task.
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
            os.write_byte(count, os.read_byte(count)?.saturating_add(1))?;
        }
        if let Some(Font { handle_byte, name, size: [width, height] }) = self.fonts.pop() {
            let name = os.scratch_string(&name);
            os.call_swi(swi::Font_FindFont, &[0, name, width, height]);
            os.then(Self { asked_for: Some(handle_byte), ..self });
        }
        Ok(())
    }
}
