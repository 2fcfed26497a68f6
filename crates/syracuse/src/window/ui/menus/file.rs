//! The File menu.

use std::rc::Rc;

use egui::{Atom, Button, Image, vec2};

use super::menu::Menu;
use super::request::MenuRequest;
use crate::window::prefs::hotkeys::AppAction;
use crate::window::ui::common::purpose::FilePurpose;
use crate::window::ui::library::Tile;

const MOST_RECENT: usize = 8;
const THUMBNAIL: egui::Vec2 = vec2(50.0, 40.0);

/// `recent` is called only while its submenu is open.
pub fn show(menu: &mut Menu<'_>, recent: impl FnOnce() -> Rc<[Tile]>) {
    menu.action(AppAction::Open);
    menu.picker("Open a folder…", FilePurpose::OpenFolder);
    menu.submenu("Open recent", |menu| recent_titles(menu, &recent()));
    menu.action(AppAction::Library);
    menu.separator();
    menu.picker("Install an Acorn ROM…", FilePurpose::InstallRom);
    menu.action(AppAction::Settings);
    menu.separator();
    menu.action(AppAction::Screenshot);
    menu.action(AppAction::Record);
    menu.separator();
    menu.action(AppAction::Quit);
}

fn recent_titles(menu: &mut Menu<'_>, tiles: &[Tile]) {
    if tiles.is_empty() {
        menu.ui.add_enabled(false, Button::new("Nothing yet"));
    }
    for tile in tiles.iter().take(MOST_RECENT) {
        let picture = match &tile.picture {
            Some(picture) => Image::new((picture.id(), THUMBNAIL)).corner_radius(3).into(),
            None => Atom::custom(menu.ui.next_auto_id(), THUMBNAIL),
        };
        let response = menu.button(Button::new((picture, format!(" {}", tile.name))));
        if let Some(opening) = tile.opening() {
            menu.ask_if_clicked(&response, MenuRequest::OpenRecent(opening));
        }
    }
}
