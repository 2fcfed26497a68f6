//! The bar itself: the menus' titles, the buttons at its right, and how the keyboard gets in and out.

use egui::{Align, Button, Context, Id, Layout, Response, Sense, Ui, vec2};

use super::menu::{self, ActionStates, Menu};
use super::request::MenuRequest;
use crate::window::prefs::hotkeys::AppAction;
use crate::window::ui::common::{theme, widgets};

const BAR_ID: &str = "menu bar";
const TOOL_BAR_WIDTH: f32 = 150.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MenuName {
    File,
    Machine,
    Discs,
    States,
    View,
    Input,
    Debug,
    Help,
}

const TITLES: [(MenuName, &str); 8] = [
    (MenuName::File, "File"),
    (MenuName::Machine, "Machine"),
    (MenuName::Discs, "Discs"),
    (MenuName::States, "States"),
    (MenuName::View, "View"),
    (MenuName::Input, "Input"),
    (MenuName::Debug, "Debug"),
    (MenuName::Help, "Help"),
];

/// Whether the keyboard is working the menus.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum MenuFocus {
    #[default]
    Off,
    /// The first title is to get the keyboard when it is next drawn.
    Wanted,
    On,
}

impl MenuFocus {
    pub fn toggle(&mut self) {
        *self = if *self == Self::Off { Self::Wanted } else { Self::Off };
    }
}

pub struct MenuBar<'a> {
    pub actions: &'a ActionStates,
    pub focus: &'a mut MenuFocus,
}

impl MenuBar<'_> {
    /// Whether the pointer is on the bar, or at the top edge, where it calls up a hidden one.
    pub fn is_pointed_at(ctx: &Context) -> bool {
        ctx.pointer_hover_pos().is_some_and(|pointer| pointer.y < 2.0)
            || ctx.read_response(Id::new(BAR_ID)).is_some_and(|bar| bar.contains_pointer())
    }

    /// `items` fills the menu that is open.
    pub fn show(self, ui: &mut Ui, mut items: impl FnMut(MenuName, &mut Menu<'_>)) -> Vec<MenuRequest> {
        ui.interact(ui.max_rect(), Id::new(BAR_ID), Sense::hover());
        let was_open = egui::Popup::is_any_open(ui.ctx());
        ui.add_space(3.0);
        let mut requests = Vec::new();
        let config = egui::containers::menu::MenuConfig::new().style(menu_style);
        egui::MenuBar::new().style(menu_style).config(config).ui(ui, |ui| {
            let mut titles = Vec::new();
            for (name, title) in TITLES {
                let shown = ui.menu_button(title, |ui| Menu::show(ui, self.actions, |menu| items(name, menu)));
                requests.extend(shown.inner.flatten());
                titles.push(shown.response);
            }
            slide_between_menus(ui.ctx(), &titles);
            if *self.focus == MenuFocus::Wanted {
                *self.focus = MenuFocus::On;
                titles[0].request_focus();
            }
            if ui.available_width() > TOOL_BAR_WIDTH {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| tool_bar(ui, self.actions, &mut requests));
            }
        });
        let has_chosen = menu::take_chosen(ui.ctx());
        let has_left =
            ui.input(|input| input.pointer.any_pressed() || (input.key_pressed(egui::Key::Escape) && !was_open));
        if has_chosen || has_left {
            *self.focus = MenuFocus::Off;
        }
        if has_chosen {
            widgets::drop_focus(ui.ctx());
        }
        requests
    }
}

/// From the right.
fn tool_bar(ui: &mut Ui, actions: &ActionStates, requests: &mut Vec<MenuRequest>) {
    let is_on = |action| actions.ticked.contains(&action);
    for (sign, action, is_selected) in [
        ("⛶", AppAction::FullScreen, is_on(AppAction::FullScreen)),
        ("⏩", AppAction::Turbo, is_on(AppAction::Turbo)),
        (if is_on(AppAction::Pause) { "▶" } else { "⏸" }, AppAction::Pause, false),
        ("⏪", AppAction::Rewind, false),
    ] {
        let response = ui.add(Button::new(sign).selected(is_selected).min_size(vec2(30.0, 0.0)));
        let response = response.on_hover_text(format!("{}   {}", action.label(), actions.hotkeys.shortcut(action)));
        if action == AppAction::Rewind && response.is_pointer_button_down_on() {
            requests.push(MenuRequest::HoldRewind);
        }
        if response.clicked() {
            requests.push(MenuRequest::Perform(action));
        }
    }
}

fn menu_style(style: &mut egui::Style) {
    egui::containers::menu::menu_style(style);
    style.spacing.button_padding = vec2(8.0, 4.0);
    style.spacing.item_spacing = vec2(2.0, 1.0);
    style.visuals.widgets.active.weak_bg_fill = theme::ACCENT_FILL;
    style.wrap_mode = Some(egui::TextWrapMode::Extend);
}

/// With one menu open, pointing at another's title, or moving the focus to it, opens that one instead.
fn slide_between_menus(ctx: &Context, titles: &[Response]) {
    let is_open = |title: &Response| egui::Popup::is_id_open(ctx, egui::Popup::default_response_id(title));
    let has_moved = ctx.input(|input| {
        input.pointer.delta() != egui::Vec2::ZERO && !input.pointer.any_down() && !input.pointer.any_released()
    });
    let wanted = titles.iter().find(|title| (has_moved && title.hovered()) || title.gained_focus());
    if let Some(title) = wanted.filter(|title| !is_open(title) && titles.iter().any(is_open)) {
        egui::Popup::open_id(ctx, egui::Popup::default_response_id(title));
        ctx.request_repaint();
    }
}
