//! The colours and small widgets that the panels share.

use egui::text::{CCursor, CCursorRange};
use egui::{Color32, Id, Key, Label, Popup, Response, RichText, TextEdit, TextStyle, Ui};

pub const CHANGED: Color32 = Color32::from_rgb(255, 190, 70);
pub const FAULT: Color32 = Color32::from_rgb(255, 110, 100);
pub const NAME: Color32 = Color32::from_rgb(120, 190, 255);
pub const CODE: Color32 = Color32::from_gray(220);
pub const FAINT: Color32 = Color32::from_gray(135);
pub const AT_PC: Color32 = Color32::from_rgb(80, 72, 20);
/// The line of a call that is in progress.
pub const AT_CALL: Color32 = Color32::from_rgb(35, 75, 45);
pub const SELECTED: Color32 = Color32::from_rgb(35, 55, 85);

pub fn asks_for_menu(response: &Response) -> bool {
    response.has_focus() && response.ctx.input(|input| input.modifiers.shift && input.key_pressed(Key::Enter))
}

/// The menu that a right click opens, or Shift+Return.
pub fn context_menu(response: &Response, items: impl FnOnce(&mut Ui)) {
    let ctx = &response.ctx;
    let mut popup = Popup::context_menu(response);
    let id = popup.get_id();
    let is_opening = asks_for_menu(response);
    if is_opening {
        popup = popup.open_memory(egui::SetOpenCommand::Bool(true));
    }
    let is_by_keyboard = !response.secondary_clicked() && (is_opening || Popup::position_of_id(ctx, id).is_none());
    if is_by_keyboard {
        popup = popup.anchor(response.rect);
    }
    let items = |ui: &mut Ui| {
        if is_by_keyboard && !is_opening && !ui.is_sizing_pass() && response.has_focus() {
            let first_item = ui.next_auto_id();
            ui.memory_mut(|memory| memory.request_focus(first_item));
        }
        items(ui);
    };
    // egui closes a menu for the mouse, but not for the keyboard.
    let has_chosen = !is_opening && ctx.input(|input| input.key_pressed(Key::Enter) || input.key_pressed(Key::Space));
    if popup.show(items).is_some() && has_chosen {
        Popup::close_id(ctx, id);
        response.request_focus();
    }
}

/// Whether the control that has the keyboard is in this panel.
pub fn has_keyboard(ui: &Ui) -> bool {
    let focused = ui.memory(|memory| memory.focused()).and_then(|id| ui.ctx().read_response(id));
    focused.is_some_and(|focused| ui.clip_rect().contains(focused.rect.left_center()))
}

/// The pages down that the paging keys ask of this panel, which has the pointer or the keyboard.
pub fn pages(ui: &Ui) -> f32 {
    let presses = |key| ui.input(|input| input.num_presses(key)) as f32;
    let pages = presses(Key::PageDown) - presses(Key::PageUp);
    if pages != 0.0 && (ui.rect_contains_pointer(ui.max_rect()) || has_keyboard(ui)) { pages } else { 0.0 }
}

pub fn mono(text: impl Into<String>, colour: Color32) -> RichText {
    RichText::new(text).monospace().color(colour)
}

pub fn cell(ui: &mut Ui, text: impl Into<String>, colour: Color32) -> Response {
    ui.add(Label::new(mono(text, colour)).extend())
}

pub fn row_height(ui: &Ui) -> f32 {
    ui.text_style_height(&TextStyle::Monospace).ceil() + 1.0
}

pub fn character_width(ui: &Ui) -> f32 {
    let font = TextStyle::Monospace.resolve(ui.style());
    ui.fonts_mut(|fonts| fonts.glyph_width(&font, '0'))
}

/// Packs rows of text as tightly as a terminal does.
pub fn tighten(ui: &mut Ui) {
    ui.spacing_mut().item_spacing = egui::vec2(character_width(ui), 0.0);
    ui.spacing_mut().interact_size.y = row_height(ui);
}

/// One row, over a background if it has one.
pub fn row(ui: &mut Ui, background: Option<Color32>, contents: impl FnOnce(&mut Ui)) {
    if let Some(colour) = background {
        let top = ui.cursor().top();
        ui.painter().rect_filled(
            egui::Rect::from_x_y_ranges(ui.clip_rect().x_range(), top..=top + row_height(ui)),
            0.0,
            colour,
        );
    }
    ui.horizontal(contents);
}

/// A one-line field that says whether Return was pressed in it.
pub fn entry(ui: &mut Ui, text: &mut String, hint: &str, width: f32) -> bool {
    let response = ui.add(TextEdit::singleline(text).font(TextStyle::Monospace).hint_text(hint).desired_width(width));
    response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) && !text.trim().is_empty()
}

pub fn select(ui: &Ui, id: Id, from: usize, to: usize) {
    let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(from), CCursor::new(to))));
    state.store(ui.ctx(), id);
}

/// How many rows the wheel and the paging keys have moved an endless list; `remainder` keeps the part of a row.
pub fn scrolled_rows(ui: &Ui, remainder: &mut f32) -> i32 {
    *remainder += pages(ui) * (ui.available_height() - row_height(ui));
    if ui.rect_contains_pointer(ui.max_rect()) {
        *remainder -= ui.input(|input| input.smooth_scroll_delta.y);
    }
    let rows = (*remainder / row_height(ui)).trunc();
    *remainder -= rows * row_height(ui);
    rows as i32
}
