//! What every panel is given, and the small widgets that they share.

use egui::text::{CCursor, CCursorRange};
use egui::{Color32, Id, Key, Label, Popup, Response, RichText, Sense, TextEdit, TextStyle, Ui};
use syracuse_debug::Debugger;
use syracuse_machine::Machine;
use syracuse_timeline::Timeline;

use super::file::DebuggerFile;
use super::tab::Tab;

pub const CHANGED: Color32 = Color32::from_rgb(255, 190, 70);
pub const FAULT: Color32 = Color32::from_rgb(255, 110, 100);
pub const NAME: Color32 = Color32::from_rgb(120, 190, 255);
pub const CODE: Color32 = Color32::from_gray(220);
pub const FAINT: Color32 = Color32::from_gray(135);
pub const AT_PC: Color32 = Color32::from_rgb(80, 72, 20);
pub const SELECTED: Color32 = Color32::from_rgb(35, 55, 85);

#[derive(Default)]
pub struct DeskState {
    /// To be carried out once the panels are drawn.
    pub commands: Vec<String>,
    /// What the last command said was wrong.
    pub error: Option<String>,
    pub wanted_tab: Option<Tab>,
    /// The user wants to choose one.
    pub wanted_file: Option<DebuggerFile>,
    /// The panel that the keyboard was last in, and whether it has yet to be taken there.
    pub keyboard_tab: Option<Tab>,
    pub moves_keyboard: bool,
    /// The selected instruction, which F9 and "run to cursor" use.
    pub cursor: Option<u32>,
    pub wanted_code: Option<u32>,
    pub wanted_memory: Option<u32>,
    /// The machine's instruction count and PC, as last seen.
    pub moment: (u64, u32),
    /// The one value that is being edited, and its text so far.
    editing: Option<(Id, String)>,
    /// Its field has yet to be drawn, and can only take the focus once it is.
    wants_focus: bool,
}

impl DeskState {
    pub fn follow(&mut self, debugger: &Debugger, machine: &Machine) {
        let moment = (machine.instructions(), machine.cpu().pc());
        if std::mem::replace(&mut self.moment, moment) != moment && !debugger.is_running() {
            self.cursor = None;
        }
    }
}

pub struct Desk<'a> {
    pub debugger: &'a mut Debugger,
    pub timeline: &'a mut Timeline,
    pub shared: &'a mut DeskState,
}

impl Desk<'_> {
    pub fn command(&mut self, line: impl Into<String>) {
        self.shared.commands.push(line.into());
    }

    /// A field for a file's name, and a button that asks for the file in a dialog.
    pub fn loader(&mut self, ui: &mut Ui, file: DebuggerFile, path: &mut String, hint: &str, width: f32) {
        if ui.button("Load…").clicked() {
            self.shared.wanted_file = Some(file);
        }
        if entry(ui, path, hint, width) {
            self.command(file.command(path.trim().trim_matches('"')));
        }
    }

    pub fn show_code(&mut self, address: u32) {
        self.shared.wanted_code = Some(address);
        self.shared.wanted_tab = Some(Tab::Disassembly);
    }

    pub fn show_memory(&mut self, address: u32) {
        self.shared.wanted_memory = Some(address);
        self.shared.wanted_tab = Some(Tab::Memory);
    }

    /// The value of what the user typed; if it has none, the toolbar says why.
    pub fn evaluate(&mut self, text: &str) -> Option<u32> {
        let value = self.debugger.evaluate(self.timeline.machine(), text);
        self.shared.error = value.as_ref().err().map(ToString::to_string);
        value.ok()
    }

    pub fn toggle_breakpoint(&mut self, address: u32) {
        let here = self.debugger.breakpoints().iter().filter(|breakpoint| breakpoint.address() == Some(address));
        let deletions: Vec<_> = here.map(|breakpoint| format!("delete {}", breakpoint.number)).collect();
        if deletions.is_empty() {
            let label = self
                .debugger
                .symbols()
                .label(address)
                .filter(|label| self.debugger.evaluate(self.timeline.machine(), label) == Ok(address));
            self.command(label.map_or_else(|| format!("break &{address:X}"), |label| format!("break {label}")));
        }
        self.shared.commands.extend(deletions);
    }

    /// The margin beside an instruction, which shows its breakpoint and toggles it.
    pub fn gutter(&mut self, ui: &mut Ui, address: Option<u32>) {
        let (rect, response) = ui.allocate_exact_size(egui::vec2(14.0, row_height(ui)), Sense::CLICK);
        let Some(address) = address else { return };
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Break at &{address:X}"))
        });
        let set = self.debugger.breakpoints().iter().find(|breakpoint| breakpoint.address() == Some(address));
        match set.map(|breakpoint| breakpoint.enabled) {
            Some(true) => _ = ui.painter().circle_filled(rect.center(), 4.5, FAULT),
            None if !response.hovered() => {}
            _ => _ = ui.painter().circle_stroke(rect.center(), 4.0, (1.0, FAULT)),
        }
        if response.clicked() {
            self.toggle_breakpoint(address);
        }
    }

    /// Opens a value for editing, with all of its text selected.
    pub fn start_editing(&mut self, ui: &Ui, id: Id, text: String) {
        select(ui, id, 0, text.chars().count());
        self.shared.editing = Some((id, text));
        self.shared.wants_focus = true;
        ui.ctx().request_repaint();
    }

    pub fn is_editing(&self, id: Id) -> bool {
        self.shared.editing.as_ref().is_some_and(|(editing, _)| *editing == id)
    }

    /// The field of the value that is being edited. Return gives its text; leaving it any other way gives up.
    pub fn edit(&mut self, ui: &mut Ui, width: f32) -> Option<String> {
        let (id, text) = self.shared.editing.as_mut()?;
        if std::mem::take(&mut self.shared.wants_focus) {
            ui.memory_mut(|memory| memory.request_focus(*id));
        }
        let field = TextEdit::singleline(text).id(*id).font(TextStyle::Monospace).margin(0.0).desired_width(width);
        if ui.add(field).has_focus() {
            return None;
        }
        let (_, text) = self.shared.editing.take()?;
        (ui.input(|input| input.key_pressed(Key::Enter)) && !text.trim().is_empty()).then_some(text)
    }

    /// A value that a click opens for editing. The new text goes after `command`.
    pub fn editable(&mut self, ui: &mut Ui, shown: RichText, command: &str) -> Option<Response> {
        let (id, text) = (Id::new(command), shown.text().trim().to_owned());
        if self.is_editing(id) {
            if let Some(value) = self.edit(ui, character_width(ui) * shown.text().len().max(3) as f32) {
                self.command(format!("{command} {value}"));
            }
            return None;
        }
        let response = ui.add(Label::new(shown.monospace()).extend().sense(Sense::click()));
        if response.clicked() && !asks_for_menu(&response) {
            self.start_editing(ui, id, text);
        }
        Some(response.on_hover_cursor(egui::CursorIcon::Text))
    }

    /// The items of the menu on a word of memory.
    pub fn word_menu(&mut self, ui: &mut Ui, address: u32) {
        for (title, command) in [
            ("Who last wrote this?", format!("who &{address:X}")),
            ("Go back to the last write", format!("who &{address:X} go")),
            ("Stop when it changes", format!("watch &{address:X} change")),
            ("Stop when it is read", format!("watch &{address:X} read")),
        ] {
            if ui.button(title).clicked() {
                self.command(command);
                self.shared.wanted_tab = Some(Tab::Console);
            }
        }
    }

    /// An address that leads to the disassembly.
    pub fn code_link(&mut self, ui: &mut Ui, text: String, address: u32) {
        if ui.link(mono(text, NAME)).clicked() {
            self.show_code(address);
        }
    }
}

fn asks_for_menu(response: &Response) -> bool {
    response.has_focus() && response.ctx.input(|input| input.modifiers.shift && input.key_pressed(Key::Enter))
}

/// The menu that a right click opens, or Shift+Return.
pub fn context_menu(response: &Response, items: impl FnOnce(&mut Ui)) {
    let (ctx, mut popup) = (&response.ctx, Popup::context_menu(response));
    let (id, is_opening) = (popup.get_id(), asks_for_menu(response));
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
