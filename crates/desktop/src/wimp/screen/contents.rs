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
    /// The icon is selected, and shows that by having another sprite.
    pub has_two_sprites: bool,
    /// Its text runs from right to left.
    pub is_reversed: bool,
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
        let is_reversed = Wimp::of(os).screen.is_right_to_left && !icon.has(flag::NUMERIC);
        let contents =
            in_memory_of(os, if needs_slot { icon.owner } else { 0 }, |os| Self::read(os, icon, sprite_area));
        Self { is_reversed, ..contents }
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
            let mut names = contents.command('S').map(|names| names.split(',')).into_iter().flatten();
            let plain = names.next().unwrap_or(&contents.text);
            let selected = names.next().filter(|_| icon.has(flag::SELECTED));
            (contents.sprite, contents.has_two_sprites) =
                (sprites::find(os, sprite_area, selected.unwrap_or(plain), memory), selected.is_some());
        }
        if !icon.has(flag::TEXT) {
            contents.text.clear();
        }
        contents
    }

    /// The validation string from just after a command's letter to its end.
    pub fn tail(&self, letter: char) -> Option<&str> {
        let first = Some(self.validation.as_str());
        let mut commands = std::iter::successors(first, |command| command.get(command_length(command) + 1..));
        commands.find_map(|command| command.strip_prefix([letter, letter.to_ascii_lowercase()]))
    }

    /// What follows a command's letter in the validation string.
    pub fn command(&self, letter: char) -> Option<&str> {
        self.tail(letter).map(|tail| &tail[..command_length(tail)])
    }

    /// The text as it is drawn, which for a password is not the text itself.
    pub fn shown_text(&self) -> String {
        let tail = self.tail('D').unwrap_or_default();
        match tail.strip_prefix('\\').unwrap_or(tail).chars().next() {
            Some(mask) => self.text.chars().map(|_| mask).collect(),
            None => self.text.clone(),
        }
    }
}

/// In bytes, as far as a semicolon that has no backslash before it.
fn command_length(text: &str) -> usize {
    let mut is_escaped = false;
    let ends_command = |character: char| {
        let ends = character == ';' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        ends
    };
    text.find(ends_command).unwrap_or(text.len())
}

/// The decimal number that a command's parameter starts with.
pub fn leading_number(text: &str) -> Option<u32> {
    text.split(|character: char| !character.is_ascii_digit()).next()?.parse().ok()
}
