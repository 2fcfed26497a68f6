//! The Help menu.

use super::menu::Menu;
use super::request::MenuRequest;
use crate::window::prefs::hotkeys::Action;

pub fn show(menu: &mut Menu<'_>) {
    // This item only tells of its hotkey: whoever chooses it is in the menus already.
    menu.entry(Action::Menu.label(), false, &menu.actions.hotkeys.shortcut(Action::Menu));
    menu.item("Getting started", MenuRequest::ShowHelp);
    menu.item("About Syracuse", MenuRequest::ShowAbout);
}
