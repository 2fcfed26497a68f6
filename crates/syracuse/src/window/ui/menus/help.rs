//! The Help menu.

use super::menu::Menu;
use super::request::MenuRequest;
use crate::window::prefs::hotkeys::AppAction;

pub fn show(menu: &mut Menu<'_>) {
    // This item only tells of its hotkey: whoever chooses it is in the menus already.
    menu.entry(AppAction::Menu.label(), false, &menu.actions.hotkeys.shortcut(AppAction::Menu));
    menu.item("Getting started", MenuRequest::ShowHelp);
    menu.item("About Syracuse", MenuRequest::ShowAbout);
}
