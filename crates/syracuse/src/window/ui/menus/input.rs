//! The Input menu.

use syracuse_machine::Key;

use super::menu::Menu;
use super::request::MenuRequest;
use crate::window::prefs::hotkeys::AppAction;
use crate::window::prefs::{InputPrefs, KeyMode, MouseMode};
use crate::window::ui::settings::pages;

/// Keys that many keyboards lack, or that the host keeps for itself.
const OTHER_KEYS: [(Key, &str); 8] = [
    (Key::F12, "F12 (the command line)"),
    (Key::PRINT, "Print"),
    (Key::CAPS_LOCK, "Caps Lock"),
    (Key::SCROLL_LOCK, "Scroll Lock"),
    (Key::NUM_LOCK, "Num Lock"),
    (Key::INSERT, "Insert"),
    (Key::POUND, "£"),
    (Key::KEYPAD_HASH, "Keypad #"),
];

pub fn show(menu: &mut Menu<'_>, input: &mut InputPrefs) {
    menu.action(AppAction::Mouse);
    menu.submenu("Mouse", |menu| menu.one_of(&mut input.mouse, MouseMode::CHOICES));
    menu.submenu("Keys", |menu| menu.one_of(&mut input.keys, KeyMode::CHOICES));
    menu.separator();
    menu.action(AppAction::Paste);
    menu.action(AppAction::Keypad);
    menu.action(AppAction::Break);
    menu.action(AppAction::Copy);
    menu.submenu("Press another key", |menu| {
        for (key, label) in OTHER_KEYS {
            menu.item(label, MenuRequest::Tap(key));
        }
        menu.item("Shift+Break", MenuRequest::PressBreakWith(Key::LEFT_SHIFT));
        menu.item("Ctrl+Break", MenuRequest::PressBreakWith(Key::LEFT_CTRL));
    });
    menu.separator();
    menu.item("Mouse and keyboard…", MenuRequest::OpenSettings(pages::input::PAGE));
    menu.item("Gamepads…", MenuRequest::OpenSettings(pages::gamepads::PAGE));
    menu.item("Hotkeys…", MenuRequest::OpenSettings(pages::hotkeys::PAGE));
}
