//! The kinds of item that menus are made of.

use egui::{Button, Id, Response, Ui, Vec2, vec2};

use super::request::MenuRequest;
use crate::window::prefs::hotkeys::{AppAction, Hotkeys};
use crate::window::ui::common::purpose::FilePurpose;
use crate::window::ui::common::theme;

const TICK: Vec2 = vec2(14.0, 14.0);
/// Under this name, egui's memory tells the bar that an item has been chosen.
const CHOSEN: &str = "a menu item was chosen";

/// What an action's item shows beside its label.
#[derive(Default)]
pub struct ActionStates {
    pub hotkeys: Hotkeys,
    pub ticked: Vec<AppAction>,
}

/// An open menu, to which items are added.
pub struct Menu<'a> {
    pub ui: &'a mut Ui,
    pub actions: &'a ActionStates,
    request: Option<MenuRequest>,
}

impl Menu<'_> {
    /// Returns the request of the item that has been chosen.
    pub fn show(ui: &mut Ui, actions: &ActionStates, items: impl FnOnce(&mut Menu<'_>)) -> Option<MenuRequest> {
        let mut menu = Menu { ui, actions, request: None };
        items(&mut menu);
        menu.request
    }

    /// Makes `request` the menu's own if the control has been clicked.
    pub fn ask_if_clicked(&mut self, response: &Response, request: MenuRequest) {
        if response.clicked() {
            self.request = Some(request);
        }
    }

    /// An item with room for a tick at its left.
    pub fn entry(&mut self, label: &str, ticked: bool, shortcut: &str) -> Response {
        let tick = egui::Atom::custom(self.ui.next_auto_id(), TICK);
        let response = self.button(Button::new((tick, label)).shortcut_text(shortcut));
        if ticked {
            let at = response.rect.left_center() + vec2(13.0, 0.0);
            let points = vec![at + vec2(-4.5, 0.0), at + vec2(-1.5, 3.5), at + vec2(4.5, -4.0)];
            self.ui.painter().line(points, (1.8, theme::ACCENT));
        }
        response
    }

    /// A button that closes the menus. egui does that for the mouse, but not for the keyboard.
    pub fn button(&mut self, button: Button<'_>) -> Response {
        let response = self.ui.add(button);
        if response.clicked() {
            egui::Popup::close_all(&response.ctx);
            response.ctx.data_mut(|data| data.insert_temp(Id::new(CHOSEN), true));
        }
        response
    }

    pub fn item(&mut self, label: &str, request: MenuRequest) {
        self.ticked_item(label, false, request);
    }

    pub fn ticked_item(&mut self, label: &str, ticked: bool, request: MenuRequest) {
        let response = self.entry(label, ticked, "");
        self.ask_if_clicked(&response, request);
    }

    pub fn action(&mut self, action: AppAction) {
        let ticked = self.actions.ticked.contains(&action);
        let response = self.entry(action.label(), ticked, &self.actions.hotkeys.shortcut(action));
        self.ask_if_clicked(&response, MenuRequest::Perform(action));
    }

    /// An item that opens a file dialog.
    pub fn picker(&mut self, label: &str, purpose: FilePurpose) {
        self.item(label, MenuRequest::Pick(purpose));
    }

    pub fn toggle(&mut self, label: &str, value: &mut bool) {
        if self.entry(label, *value, "").clicked() {
            *value = !*value;
        }
    }

    pub fn one_of<T: Copy + PartialEq>(&mut self, value: &mut T, choices: &[(T, &str)]) {
        for &(choice, label) in choices {
            if self.entry(label, *value == choice, "").clicked() {
                *value = choice;
            }
        }
    }

    pub fn separator(&mut self) {
        self.ui.separator();
    }

    pub fn submenu(&mut self, label: &str, items: impl FnOnce(&mut Menu<'_>)) {
        let tick = egui::Atom::custom(self.ui.next_auto_id(), TICK);
        let chosen = self.ui.menu_button((tick, label), |ui| Menu::show(ui, self.actions, items)).inner.flatten();
        self.request = chosen.or(self.request.take());
    }

    /// Greys the items out unless `is_enabled`.
    pub fn enabled_if(&mut self, is_enabled: bool, items: impl FnOnce(&mut Menu<'_>)) {
        let chosen = self.ui.add_enabled_ui(is_enabled, |ui| Menu::show(ui, self.actions, items)).inner;
        self.request = chosen.or(self.request.take());
    }
}

/// Whether an item has been chosen since the last call.
pub(super) fn take_chosen(ctx: &egui::Context) -> bool {
    ctx.data_mut(|data| data.remove_temp::<bool>(Id::new(CHOSEN))).is_some()
}
