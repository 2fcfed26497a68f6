//! Small pieces that several views share.

use egui::{Align, Button, Color32, ColorImage, Layout, Response, RichText, TextureHandle, TextureOptions, Ui, vec2};
use syracuse_session::Picture;

use super::theme;
use crate::window::icon;

const LABEL_WIDTH: f32 = 130.0;
const CONTROL_WIDTH: f32 = 290.0;

pub fn button(ui: &mut Ui, text: &str) -> Response {
    ui.add(Button::new(text).min_size(vec2(84.0, 30.0)))
}

pub fn primary_button(ui: &mut Ui, text: &str) -> Response {
    ui.add(Button::new(RichText::new(text).color(Color32::WHITE)).fill(theme::ACCENT_FILL).min_size(vec2(84.0, 30.0)))
}

/// Gives the keyboard somewhere to start from.
pub fn focus_if_none(response: Response) -> Response {
    if response.ctx.memory(|memory| memory.focused().is_none()) && !egui::Popup::is_any_open(&response.ctx) {
        response.request_focus();
    }
    response
}

pub fn hint(ui: &mut Ui, text: impl Into<String>) {
    ui.add(egui::Label::new(RichText::new(text).small().color(theme::MUTED)).wrap());
}

/// A labelled setting, with a line of explanation under it. Where there is no room beside it, the label goes above.
pub fn row(ui: &mut Ui, label: &str, explanation: &str, control: impl FnOnce(&mut Ui)) {
    let is_narrow = ui.available_width() < LABEL_WIDTH + CONTROL_WIDTH + 20.0;
    let layout = if is_narrow { Layout::top_down(Align::Min) } else { Layout::left_to_right(Align::Min) };
    ui.allocate_ui_with_layout(vec2(ui.available_width(), 24.0), layout, |ui| {
        ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, 24.0), Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_width(LABEL_WIDTH);
            ui.label(label);
        });
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing = vec2(4.0, 3.0);
            let before = ui.cursor();
            control(ui);
            if !explanation.is_empty() {
                hint(ui, explanation);
            }
            follow_focus(ui, before.with_max_y(ui.min_rect().bottom()));
        });
    });
    ui.add_space(6.0);
}

/// Scrolls to `area` when the keyboard's focus has just come into it.
pub fn follow_focus(ui: &Ui, area: egui::Rect) {
    let focused = ui.memory(|memory| memory.focused()).and_then(|id| ui.ctx().read_response(id));
    if focused.is_some_and(|focused| focused.gained_focus() && area.contains(focused.rect.center())) {
        ui.scroll_to_rect(area, None);
    }
}

/// Makes the up and down arrows go round an open menu or list. egui would send them to the nearest control, even one
/// that lies under the menu. Call it before anything is laid out.
pub fn steer_in_menus(ctx: &egui::Context) {
    let [up, down] = [egui::Key::ArrowUp, egui::Key::ArrowDown].map(|key| ctx.input(|input| input.key_pressed(key)));
    if up == down || !egui::Popup::is_any_open(ctx) {
        return;
    }
    let (focused, modal, top) = ctx.memory(|memory| {
        (memory.focused(), memory.top_modal_layer(), memory.areas().top_layer_id(egui::Order::Foreground))
    });
    let next = ctx.viewport(|viewport| {
        let widgets = &viewport.prev_pass.widgets;
        let own = focused.and_then(|id| widgets.get(id)).map(|widget| widget.layer_id);
        let is_menu = |layer: &egui::LayerId| layer.order == egui::Order::Foreground && Some(*layer) != modal;
        let menu = own.filter(is_menu).or(top.filter(is_menu))?;
        // The menu's own background can take the focus too.
        let is_item = |widget: &&egui::WidgetRect| {
            widget.enabled && widget.sense.is_focusable() && widget.id != menu.id.with("move")
        };
        let items: Vec<_> = widgets.get_layer(menu).filter(is_item).map(|widget| widget.id).collect();
        let last = items.len().checked_sub(1)?;
        let at = items.iter().position(|&id| Some(id) == focused).unwrap_or(if down { last } else { 0 });
        Some(items[(at + if down { 1 } else { last }) % items.len()])
    });
    if let Some(next) = next {
        ctx.memory_mut(|memory| {
            memory.move_focus(egui::FocusDirection::None);
            memory.request_focus(next);
        });
    }
}

/// A strip of buttons, one of them chosen.
pub fn choice<T: Copy + PartialEq>(ui: &mut Ui, value: &mut T, choices: &[(T, impl AsRef<str>)]) {
    ui.horizontal_wrapped(|ui| {
        for (choice, label) in choices {
            if ui.add(Button::new(label.as_ref()).selected(value == choice)).clicked() {
                *value = *choice;
            }
        }
    });
}

pub fn drop_down<T: Clone + PartialEq>(ui: &mut Ui, id: &str, value: &mut T, choices: &[(T, impl AsRef<str>)]) {
    let chosen = choices.iter().find(|(choice, _)| choice == value).map_or("", |(_, label)| label.as_ref());
    let list = egui::ComboBox::from_id_salt(id).selected_text(chosen).truncate();
    list.width(ui.available_width().min(CONTROL_WIDTH)).height(330.0).show_ui(ui, |ui| {
        for (choice, label) in choices {
            let item = ui.selectable_value(value, choice.clone(), label.as_ref());
            if item.gained_focus() {
                item.scroll_to_me(None);
            }
            if item.clicked() {
                ui.close();
            }
        }
    });
}

pub fn texture(ctx: &egui::Context, picture: &Picture, options: TextureOptions) -> Option<TextureHandle> {
    let size = [picture.width as usize, picture.height as usize];
    let is_valid = size.iter().all(|side| (1..=2048).contains(side)) && picture.rgba.len() == size[0] * size[1] * 4;
    is_valid.then(|| ctx.load_texture("picture", ColorImage::from_rgba_unmultiplied(size, &picture.rgba), options))
}

pub fn logo(ctx: &egui::Context, points: f32) -> egui::Image<'static> {
    const PIXELS: usize = 128;
    let id = egui::Id::new("logo");
    let texture = ctx.data(|data| data.get_temp::<TextureHandle>(id)).unwrap_or_else(|| {
        let image = ColorImage::from_rgba_unmultiplied([PIXELS; 2], &icon::rgba(PIXELS));
        let texture = ctx.load_texture("logo", image, TextureOptions::LINEAR);
        ctx.data_mut(|data| data.insert_temp(id, texture.clone()));
        texture
    });
    egui::Image::new((texture.id(), egui::Vec2::splat(points)))
}

pub fn link_to_a_free_rom(ui: &mut Ui) {
    const ARCLIBRE_RELEASES: &str = "https://github.com/acorn-playground/arclibre/releases";
    ui.hyperlink_to("Get ArcLibre, a free ROM that stands in for RISC OS 3.1", ARCLIBRE_RELEASES);
}

/// Takes the keyboard's focus from whichever control has it.
pub fn drop_focus(ctx: &egui::Context) {
    ctx.memory_mut(|memory| {
        if let Some(id) = memory.focused() {
            memory.surrender_focus(id);
        }
    });
}
