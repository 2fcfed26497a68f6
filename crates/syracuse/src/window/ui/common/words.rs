//! Turning values and messages into the window's words.

use std::time::SystemTime;

use crate::window::prefs::hotkeys::{AppAction, Hotkeys};

/// A message is written to suit a terminal, with a small first letter. A file's name is left as it is.
pub fn for_the_window(message: &str) -> String {
    let first_word = message.split(' ').next().unwrap_or_default();
    let mut message = syracuse_session::without_terminal_hints(message);
    if !first_word.is_empty() && first_word.chars().all(|letter| letter.is_ascii_lowercase()) {
        message[..1].make_ascii_uppercase();
    }
    message
}

pub fn memory_name(bytes: u32) -> String {
    if bytes >= 1 << 20 { format!("{} MB", bytes >> 20) } else { format!("{} KB", bytes >> 10) }
}

pub fn age(time: SystemTime) -> String {
    let minutes = time.elapsed().unwrap_or_default().as_secs() / 60;
    let (count, unit) = match minutes {
        0 => return "just now".to_owned(),
        1..60 => (minutes, "minute"),
        60..1440 => (minutes / 60, "hour"),
        _ => (minutes / 1440, "day"),
    };
    format!("{count} {unit}{} ago", if count == 1 { "" } else { "s" })
}

/// A message with a capital letter and a full stop.
pub fn sentence(text: &str) -> String {
    let mut sentence = for_the_window(text.trim_end());
    if sentence.ends_with(char::is_alphanumeric) {
        sentence.push('.');
    }
    sentence
}

pub fn first_characters(text: &str, most: usize) -> String {
    text.chars().take(most).collect()
}

pub fn how_to_free_the_mouse(hotkeys: &Hotkeys) -> String {
    match hotkeys.chord(AppAction::Mouse) {
        Some(chord) => format!("{chord} frees the mouse"),
        None => "Switch to another window to free the mouse".to_owned(),
    }
}
