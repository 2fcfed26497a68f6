//! What every panel is given, and what it can ask for.

use egui::{Id, Key, Label, Response, RichText, Sense, TextEdit, TextStyle, Ui};
use syracuse_debug::{Breakpoint, Debugger, SourcePlace};
use syracuse_machine::Machine;

use super::file::DebuggerFile;
use super::state::{DeskState, Line, PanelRequest};
use super::tab::Tab;
use super::widgets::{FAULT, NAME, asks_for_menu, character_width, entry, mono, row_height, select};

const MARGIN: f32 = 14.0;

/// What a panel is given for one paint.
pub struct Desk<'a> {
    pub debugger: &'a Debugger,
    pub machine: &'a Machine,
    pub state: &'a mut DeskState,
}

/// Draws a row's breakpoints, and returns whether they have been clicked.
fn margin(ui: &mut Ui, present: &[&Breakpoint], label: impl Fn() -> String) -> bool {
    let (rect, response) = ui.allocate_exact_size(egui::vec2(MARGIN, row_height(ui)), Sense::CLICK);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, label()));
    if present.iter().any(|breakpoint| breakpoint.enabled) {
        ui.painter().circle_filled(rect.center(), 4.5, FAULT);
    } else if !present.is_empty() || response.hovered() {
        ui.painter().circle_stroke(rect.center(), 4.0, (1.0, FAULT));
    }
    response.clicked()
}

impl<'a> Desk<'a> {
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

    pub fn show_line(&mut self, line: Line) {
        self.state.wanted_line = Some(line);
        self.state.wanted_tab = Some(Tab::Source);
    }

    /// Makes one of the calls in progress the one whose code and variables are shown.
    pub fn choose_frame(&mut self, index: usize) {
        let Some(frame) = self.state.frames.get(index) else { return };
        let (pc, line) = (frame.pc, frame.place.as_ref().map(Line::of));
        self.state.frame = index;
        self.show_code(pc);
        if let Some(line) = line.filter(|_| self.state.steps_by_lines) {
            self.show_line(line);
        }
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

    fn breakpoints_at(&self, address: u32) -> Vec<&'a Breakpoint> {
        self.debugger.breakpoints().iter().filter(|breakpoint| breakpoint.addresses().contains(&address)).collect()
    }

    /// Those that were set on the line, and those that were set on its code in any other way.
    fn breakpoints_on(&self, line: &Line) -> Vec<&'a Breakpoint> {
        let symbols = self.debugger.symbols();
        let is_here = |&address: &u32| {
            let place = symbols.place_containing(address);
            place.is_some_and(|place| place.line == line.number && symbols.files()[place.file].path == line.path)
        };
        let is_on_it = |breakpoint: &&Breakpoint| match &breakpoint.place {
            Some(place) => Line::of(place) == *line,
            None => breakpoint.addresses().iter().any(is_here),
        };
        self.debugger.breakpoints().iter().filter(is_on_it).collect()
    }

    /// Deletes the breakpoints that are there or, if there are none, sets one.
    fn toggle(&mut self, present: &[&Breakpoint], place: &str) {
        if present.is_empty() {
            self.command(format!("break {place}"));
        }
        present.iter().for_each(|breakpoint| self.command(format!("delete {}", breakpoint.number)));
    }

    pub fn toggle_breakpoint(&mut self, address: u32) {
        let label = self.debugger.symbols().label(address);
        let label = label.filter(|label| self.debugger.evaluate(self.machine, label) == Ok(address));
        self.toggle(&self.breakpoints_at(address), &label.map_or_else(|| format!("&{address:X}"), str::to_owned));
    }

    pub fn toggle_line_breakpoint(&mut self, line: &Line) {
        self.toggle(&self.breakpoints_on(line), &self.spelling_of(line));
    }

    /// `main.s:30`, or BASIC's `line 120`.
    pub fn describe(&self, line: &Line) -> String {
        let symbols = self.debugger.symbols();
        if let Some(file) = symbols.files().iter().position(|file| file.path == line.path) {
            return symbols.describe_line(SourcePlace { file, line: line.number });
        }
        let text = self.debugger.source_text(self.machine, &line.path);
        let number = text.and_then(|text| text.rows.get((line.number as usize).checked_sub(1)?)?.number);
        number.map(|number| format!("line {number}")).unwrap_or_default()
    }

    /// A line as a command takes it, with no more of its file's path than is needed.
    pub fn spelling_of(&self, line: &Line) -> String {
        let symbols = self.debugger.symbols();
        let name = match symbols.files().iter().position(|file| file.path == line.path) {
            Some(file) => symbols.file_name(file),
            None => line.path.display().to_string(),
        };
        let is_plain = name.chars().all(|character| character.is_alphanumeric() || "._-/".contains(character));
        if is_plain { format!("{name}:{}", line.number) } else { format!("\"{name}\":{}", line.number) }
    }

    /// The margin beside an instruction, which shows its breakpoint and toggles it.
    pub fn gutter(&mut self, ui: &mut Ui, address: Option<u32>) {
        let Some(address) = address else {
            ui.allocate_space(egui::vec2(MARGIN, row_height(ui)));
            return;
        };
        if margin(ui, &self.breakpoints_at(address), || format!("Break at &{address:X}")) {
            self.toggle_breakpoint(address);
        }
    }

    /// The same, beside a line of source.
    pub fn line_gutter(&mut self, ui: &mut Ui, line: &Line) {
        if margin(ui, &self.breakpoints_on(line), || format!("Break at line {}.", line.number)) {
            self.toggle_line_breakpoint(line);
        }
    }

    /// A check box for each stop that the program's description offers by name.
    pub fn named_stops(&mut self, ui: &mut Ui) {
        let mut stops = self.debugger.named_stops().peekable();
        if stops.peek().is_none() {
            return;
        }
        ui.horizontal_wrapped(|ui| {
            ui.label("Stop when");
            for stop in stops {
                let place = format!("\"{}\"", stop.name);
                let is_it = |breakpoint: &&Breakpoint| breakpoint.command.contains(&place);
                let present: Vec<_> = self.debugger.breakpoints().iter().filter(is_it).collect();
                if ui.checkbox(&mut !present.is_empty(), &stop.name).on_hover_text(&stop.text).changed() {
                    self.toggle(&present, &place);
                }
            }
        });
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

    /// A value that a click opens for editing. Returns its label, unless it is open, and any new text.
    fn value_field(&mut self, ui: &mut Ui, shown: RichText, id: Id) -> (Option<Response>, Option<String>) {
        if self.is_editing(id) {
            return (None, self.edit(ui, character_width(ui) * shown.text().len().clamp(3, 60) as f32));
        }
        let text = shown.text().trim().to_owned();
        let response = ui.add(Label::new(shown.monospace()).extend().sense(Sense::click()));
        if response.clicked() && !asks_for_menu(&response) {
            self.start_editing(ui, id, text);
        }
        (Some(response.on_hover_cursor(egui::CursorIcon::Text)), None)
    }

    /// A value that a click opens for editing. The new text goes after `command`.
    pub fn editable(&mut self, ui: &mut Ui, shown: RichText, command: &str) -> Option<Response> {
        let (label, value) = self.value_field(ui, shown, Id::new(command));
        if let Some(value) = value {
            self.command(format!("{command} {value}"));
        }
        label
    }

    /// As [`editable`](Self::editable), but the new text is returned.
    pub fn edited(&mut self, ui: &mut Ui, shown: RichText, id: Id) -> Option<String> {
        self.value_field(ui, shown, id).1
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
