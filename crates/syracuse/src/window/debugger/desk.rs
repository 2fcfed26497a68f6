//! What every panel is given, and what it can ask for.

use egui::{Id, Key, Label, Response, RichText, Sense, TextEdit, TextStyle, Ui};
use syracuse_debug::Debugger;
use syracuse_machine::Machine;

use super::file::DebuggerFile;
use super::tab::Tab;
use super::widgets::{FAULT, NAME, asks_for_menu, character_width, entry, mono, row_height, select};

#[derive(Clone, Debug, PartialEq)]
pub enum PanelRequest {
    /// A line of the debugger's language.
    Command(String),
    Pause,
    Resume,
    PickFile(DebuggerFile),
}

/// What the panels have in common.
#[derive(Default)]
pub struct DeskState {
    /// To be carried out once the panels are drawn.
    pub requests: Vec<PanelRequest>,
    /// What the last command said was wrong.
    pub error: Option<String>,
    pub wanted_tab: Option<Tab>,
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

/// What a panel is given for one paint.
pub struct Desk<'a> {
    pub debugger: &'a Debugger,
    pub machine: &'a Machine,
    pub state: &'a mut DeskState,
}

impl Desk<'_> {
    pub fn ask(&mut self, request: PanelRequest) {
        self.state.requests.push(request);
    }

    pub fn command(&mut self, line: impl Into<String>) {
        self.ask(PanelRequest::Command(line.into()));
    }

    /// A field for a file's name, and a button that asks for the file in a dialog.
    pub fn loader(&mut self, ui: &mut Ui, file: DebuggerFile, path: &mut String, hint: &str, width: f32) {
        if ui.button("Load…").clicked() {
            self.ask(PanelRequest::PickFile(file));
        }
        if entry(ui, path, hint, width) {
            self.command(file.command(path.trim().trim_matches('"')));
        }
    }

    pub fn show_code(&mut self, address: u32) {
        self.state.wanted_code = Some(address);
        self.state.wanted_tab = Some(Tab::Disassembly);
    }

    pub fn show_memory(&mut self, address: u32) {
        self.state.wanted_memory = Some(address);
        self.state.wanted_tab = Some(Tab::Memory);
    }

    /// The value of what the user typed; if it has none, the toolbar says why.
    pub fn evaluate(&mut self, text: &str) -> Option<u32> {
        let value = self.debugger.evaluate(self.machine, text);
        self.state.error = value.as_ref().err().map(ToString::to_string);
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
                .filter(|label| self.debugger.evaluate(self.machine, label) == Ok(address));
            self.command(label.map_or_else(|| format!("break &{address:X}"), |label| format!("break {label}")));
        }
        self.state.requests.extend(deletions.into_iter().map(PanelRequest::Command));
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
        self.state.editing = Some((id, text));
        self.state.wants_focus = true;
        ui.ctx().request_repaint();
    }

    pub fn is_editing(&self, id: Id) -> bool {
        self.state.editing.as_ref().is_some_and(|(editing, _)| *editing == id)
    }

    /// The field of the value that is being edited. Return gives its text; leaving it any other way gives up.
    pub fn edit(&mut self, ui: &mut Ui, width: f32) -> Option<String> {
        let (id, text) = self.state.editing.as_mut()?;
        if std::mem::take(&mut self.state.wants_focus) {
            ui.memory_mut(|memory| memory.request_focus(*id));
        }
        let field = TextEdit::singleline(text).id(*id).font(TextStyle::Monospace).margin(0.0).desired_width(width);
        if ui.add(field).has_focus() {
            return None;
        }
        let (_, text) = self.state.editing.take()?;
        (ui.input(|input| input.key_pressed(Key::Enter)) && !text.trim().is_empty()).then_some(text)
    }

    /// A value that a click opens for editing. The new text goes after `command`.
    pub fn editable(&mut self, ui: &mut Ui, shown: RichText, command: &str) -> Option<Response> {
        let id = Id::new(command);
        let text = shown.text().trim().to_owned();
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
                self.state.wanted_tab = Some(Tab::Console);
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
