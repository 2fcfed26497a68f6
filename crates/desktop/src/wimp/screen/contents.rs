//! What an icon holds, read from its task's memory.

use syracuse_kernel::{Module, Os, layout, memory};
use syracuse_riscos::charset;

use super::sprites::{self, Found};
use crate::wimp::state::Wimp;
use crate::wimp::state::icon::{Icon, flag};

#[derive(Default)]
pub struct Contents {
    pub text: String,
    pub validation: String,
    pub sprite: Option<Found>,
    /// The validation string names another sprite for when the icon is selected.
    pub has_two_sprites: bool,
}

/// Runs `work` with a Wimp task's application space paged in.
pub fn in_memory_of<T>(os: &mut Os, owner: u32, work: impl FnOnce(&mut Os) -> T) -> T {
    memory::with_slot_of(os, Wimp::of(os).memory_of(owner).unwrap_or(os.task_id()), work)
}

/// The text that is in an icon's own twelve bytes.
pub fn direct_text(data: [u32; 3]) -> String {
    let bytes = data.map(u32::to_le_bytes);
    charset::text(bytes.as_flattened().split(|&byte| byte < b' ').next().unwrap_or_default())
}

fn text_at(os: &Os, address: u32) -> String {
    if address.cast_signed() <= 0 { String::new() } else { os.read_string(address).unwrap_or_default() }
}

impl Contents {
    /// `sprite_area` is the window's.
    pub fn of(os: &mut Os, icon: &Icon, sprite_area: u32) -> Self {
        let in_slot = |address: u32| (layout::APPLICATION..layout::RAM_DISC).contains(&address);
        let needs_slot = icon.has(flag::INDIRECTED) && icon.data[..2].iter().copied().any(in_slot)
            || icon.has(flag::SPRITE) && in_slot(sprite_area);
        in_memory_of(os, if needs_slot { icon.owner } else { 0 }, |os| Self::read(os, icon, sprite_area))
    }

    fn read(os: &Os, icon: &Icon, sprite_area: u32) -> Self {
        let memory = Wimp::of(os).memory_of(icon.owner);
        let [first, second, third] = icon.data;
        if icon.has(flag::INDIRECTED) && !icon.has(flag::TEXT) {
            let sprite = match third {
                _ if !icon.has(flag::SPRITE) => None,
                0 => sprites::at(os, first, memory),
                _ => sprites::find(os, second, &text_at(os, first), memory),
            };
            return Self { sprite, ..Self::default() };
        }
        let mut contents = match icon.has(flag::INDIRECTED) {
            true => Self { text: text_at(os, first), validation: text_at(os, second), ..Self::default() },
            false => Self { text: direct_text(icon.data), ..Self::default() },
        };
        if icon.has(flag::SPRITE) {
            let names = contents.command('S').unwrap_or(&contents.text);
            let (plain, selected) = names.split_once(',').unwrap_or((names, names));
            let name = if icon.has(flag::SELECTED) { selected } else { plain };
            (contents.sprite, contents.has_two_sprites) =
                (sprites::find(os, sprite_area, name, memory), plain != selected);
        }
        if !icon.has(flag::TEXT) {
            contents.text.clear();
        }
        contents
    }

    /// What follows a command's letter in the validation string.
    pub fn command(&self, letter: char) -> Option<&str> {
        let mut is_escaped = false;
        let ends_command = |character: char| {
            let ends = character == ';' && !is_escaped;
            is_escaped = character == '\\' && !is_escaped;
            ends
        };
        let mut commands = self.validation.split(ends_command);
        commands.find_map(|command| command.strip_prefix([letter, letter.to_ascii_lowercase()]))
    }

    /// The text as it is drawn, which for a password is not the text itself.
    pub fn shown_text(&self) -> String {
        match self.command('D').and_then(|mask| mask.trim_start_matches('\\').chars().next()) {
            Some(mask) => self.text.chars().map(|_| mask).collect(),
            None => self.text.clone(),
        }
    }
}
