//! The View menu.

use super::menu::Menu;
use crate::window::prefs::hotkeys::AppAction;
use crate::window::prefs::{Filter, PicturePrefs, Scaling};

pub fn show(menu: &mut Menu<'_>, picture: &mut PicturePrefs, status_bar: &mut bool) {
    menu.action(AppAction::FullScreen);
    menu.separator();
    menu.one_of(&mut picture.filter, Filter::CHOICES);
    menu.separator();
    menu.submenu("Size", |menu| menu.one_of(&mut picture.scaling, Scaling::CHOICES));
    menu.toggle("Show the border", &mut picture.border);
    menu.toggle("Even motion", &mut picture.even_motion);
    menu.toggle("Status bar", status_bar);
}
