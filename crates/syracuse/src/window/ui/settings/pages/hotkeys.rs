//! The chord that each action has.

use egui::{Button, Ui};

use crate::window::input::rebinding::{Clash, Rebinding};
use crate::window::prefs::hotkeys::{AppAction, Hotkeys};
use crate::window::ui::common::{theme, widgets};
use crate::window::ui::settings::page::SettingsPage;

pub const PAGE: SettingsPage = SettingsPage {
    title: "Hotkeys",
    show: |ui, data| {
        show(ui, &mut data.prefs.hotkeys, data.rebinding);
        None
    },
};

pub fn show(ui: &mut Ui, hotkeys: &mut Hotkeys, rebinding: &mut Option<Rebinding>) {
    widgets::hint(ui, "Choose one and press its new keys. Backspace leaves it with none, and Escape leaves it alone.");
    for &action in AppAction::ALL {
        let is_waiting = rebinding.is_some_and(|rebinding| rebinding.action == action);
        let text = match hotkeys.chord(action) {
            _ if is_waiting => "Press the keys…".to_owned(),
            Some(chord) => chord.to_string(),
            None => "None".to_owned(),
        };
        let line = ui.horizontal(|ui| {
            if ui.add_sized([150.0, 24.0], Button::new(text).selected(is_waiting)).clicked() {
                *rebinding = (!is_waiting).then_some(Rebinding::of(action));
            }
            ui.label(action.plain_label());
        });
        if let Some(clash) = rebinding.and_then(|rebinding| rebinding.clash).filter(|_| is_waiting) {
            ui.colored_label(theme::AMBER, describe(clash));
        }
        widgets::follow_focus(ui, line.response.rect);
    }
    let reset = widgets::button(ui, "Use the usual keys");
    widgets::follow_focus(ui, reset.rect);
    if reset.clicked() {
        hotkeys.reset();
    }
}

fn describe(Clash { chord, owner }: Clash) -> String {
    let owner = owner.map_or("the machine's keyboard".to_owned(), |owner| format!("“{}”", owner.plain_label()));
    format!("{chord} is taken by {owner}. Press other keys, or these again to move it here.")
}
