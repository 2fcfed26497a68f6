//! The Help menu's dialogs.

use std::path::Path;

use egui::{Label, RichText, Ui};

use super::answer::{DialogAnswer, ok_button};
use crate::window::prefs::hotkeys::{AppAction, Hotkeys};
use crate::window::ui::common::{theme, widgets, words};

pub fn getting_started(ui: &mut Ui, hotkeys: &Hotkeys, takes_drops: bool) -> Option<DialogAnswer> {
    let playing = match takes_drops {
        true => "Drop a disc image, an archive or a folder on the window. The program in it starts by itself.",
        false => "Open a disc image, an archive or a folder from the File menu. Its program starts by itself.",
    };
    let mouse =
        format!("In a game, click the picture to capture the mouse. {}.", words::how_to_free_the_mouse(hotkeys));
    let [save, load, undo, rewind] =
        [AppAction::SaveState, AppAction::LoadState, AppAction::UndoLoad, AppAction::Rewind]
            .map(|action| hotkeys.shortcut(action));
    let second_chances = format!("{save} saves, {load} loads, {undo} undoes a load, and holding {rewind} rewinds.");
    for (topic, advice) in [
        ("Playing", playing),
        ("Mouse", &mouse),
        ("Buttons", "Left, middle and right are Select, Menu and Adjust. In Lander: thrust, hover and fire."),
        ("Second chances", &second_chances),
        ("The desktop", "Start it from the Machine menu. The middle button opens its menus."),
    ] {
        widgets::row(ui, topic, "", |ui| {
            ui.add(Label::new(RichText::new(advice).color(theme::MUTED)).wrap());
        });
    }
    ok_button(ui)
}

pub fn about(ui: &mut Ui, settings_folder: &Path) -> Option<DialogAnswer> {
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    ui.horizontal(|ui| {
        ui.add(widgets::logo(ui.ctx(), 64.0));
        ui.label(format!("An Acorn Archimedes emulator.\nVersion {VERSION}, under the MIT licence."));
    });
    widgets::hint(ui, format!("Settings, states and ROMs are kept in {}", settings_folder.display()));
    ok_button(ui)
}
