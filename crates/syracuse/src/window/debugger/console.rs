//! The command language, with history and completion.

use std::collections::VecDeque;

use egui::{Color32, Id, Key, Label, Modifiers, ScrollArea, TextEdit, TextStyle, Ui};
use syracuse_debug::Debugger;
use syracuse_session::{Error, Script, ScriptLine, Session};

use super::desk::Desk;
use super::state::PanelRequest;
use super::widgets::{self, CODE, FAINT, FAULT, mono};

const MOST_LINES: usize = 1000;
const MOST_SUGGESTIONS: usize = 40;

#[derive(Default)]
pub(super) struct ConsolePanel {
    lines: VecDeque<(String, Color32)>,
    input: String,
    history: Vec<String>,
    /// A `repeat` that awaits its `end`.
    block: Option<Script>,
    /// How far back in the history the input came from.
    recalled: usize,
    /// It has had the keyboard since the debugger was last entered.
    pub has_had_focus: bool,
}

impl ConsolePanel {
    fn add(&mut self, line: String, colour: Color32) {
        if self.lines.len() == MOST_LINES {
            self.lines.pop_front();
        }
        self.lines.push_back((line, colour));
    }

    pub(super) fn add_output(&mut self, line: String) {
        self.add(line, CODE);
    }

    /// Stepping twenty times is shown once.
    pub(super) fn add_command(&mut self, line: &str) {
        let echo = (format!("> {line}"), FAINT);
        if self.lines.back() != Some(&echo) {
            self.add(echo.0, echo.1);
        }
    }

    pub(super) fn add_error(&mut self, line: &str) {
        self.add(line.to_owned(), FAULT);
    }

    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk, has_keyboard: bool) {
        let height = (ui.available_height() - ui.spacing().interact_size.y - 8.0).max(0.0);
        ScrollArea::vertical().auto_shrink(false).max_height(height).stick_to_bottom(true).show(ui, |ui| {
            widgets::tighten(ui);
            self.lines.iter().for_each(|(line, colour)| _ = ui.add(Label::new(mono(line, *colour)).wrap()));
        });
        let id = Id::new("console");
        // With nothing to complete, Tab moves on as it does elsewhere.
        let completes = !self.input.is_empty();
        if ui.memory(|memory| memory.has_focus(id)) {
            self.has_had_focus = true;
            self.special_keys(ui, id, desk.debugger);
        }
        let field = TextEdit::singleline(&mut self.input).id(id).font(TextStyle::Monospace).lock_focus(completes);
        let hint = match self.block {
            Some(_) => "Command to repeat: end starts them, Escape gives up",
            None => "Command: help lists them, Tab completes",
        };
        let response = ui.add(field.hint_text(hint).desired_width(f32::INFINITY));
        let has_given_up =
            response.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape)) && self.block.take().is_some();
        let is_entered = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if is_entered && !self.input.trim().is_empty() {
            let line = std::mem::take(&mut self.input);
            self.history.retain(|earlier| *earlier != line);
            self.history.push(line.clone());
            self.recalled = 0;
            self.enter(desk, line);
        }
        // A menu or a dialog that is closing may take it back, so it is asked for until it stays.
        if (!self.has_had_focus && has_keyboard) || is_entered || has_given_up {
            response.request_focus();
        }
    }

    /// A command is done at once, even while another is running. A `repeat` is gathered, and then runs as a script.
    fn enter(&self, desk: &mut Desk, line: String) {
        let starts_block = line.split_whitespace().next().is_some_and(|word| word.eq_ignore_ascii_case("repeat"));
        if starts_block || self.block.is_some() {
            desk.ask(PanelRequest::LineOfBlock(line))
        } else {
            desk.command(line)
        }
    }

    /// Answers [`PanelRequest::LineOfBlock`], and returns the block once it is whole.
    pub(super) fn gather(&mut self, line: String, session: &mut Session) -> Result<Option<Script>, Error> {
        self.add(format!("{} {line}", if self.block.is_some() { "…" } else { ">" }), FAINT);
        // A script takes no line while a command is running.
        if session.debugger().is_busy() {
            session.debugger_mut().pause();
        }
        let mut script = self.block.take().unwrap_or_default();
        script.push(ScriptLine { origin: line.clone(), text: line });
        script.advance(session).map_err(|failure| failure.error)?;
        if script.is_in_block() {
            self.block = Some(script);
            return Ok(None);
        }
        Ok(Some(script))
    }

    fn special_keys(&mut self, ui: &Ui, id: Id, debugger: &Debugger) {
        let is_pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        if !self.input.is_empty() && is_pressed(Key::Tab) {
            self.complete(debugger);
        } else if is_pressed(Key::ArrowUp) {
            self.recall((self.recalled + 1).min(self.history.len()));
        } else if is_pressed(Key::ArrowDown) {
            self.recall(self.recalled.saturating_sub(1));
        } else {
            return;
        }
        let end = self.input.chars().count();
        widgets::select(ui, id, end, end);
    }

    fn recall(&mut self, steps_back: usize) {
        self.recalled = steps_back;
        self.input = self.history.get(self.history.len() - steps_back).cloned().unwrap_or_default();
    }

    /// Extends the last word as far as its candidates agree, and lists them if they differ.
    fn complete(&mut self, debugger: &Debugger) {
        let stem = self.input.trim_end_matches(|character: char| character.is_alphanumeric() || character == '_');
        let is_command = !self.input.trim_start().contains(' ');
        let (stem, word) = self.input.split_at(if is_command { 0 } else { stem.len() });
        let names: Vec<&str> = match is_command {
            true => syracuse_debug::command_names().map(|name| -> &str { name }).collect(),
            false => debugger.symbols().names().chain(debugger.table_names()).collect(),
        };
        let fits =
            |name: &&str| name.get(..word.trim().len()).is_some_and(|start| start.eq_ignore_ascii_case(word.trim()));
        let candidates: Vec<&str> = names.into_iter().filter(fits).collect();
        let Some(first) = candidates.first() else { return };
        let agreed = |(index, character): &(usize, char)| {
            candidates.iter().all(|name| name.get(*index..).is_some_and(|rest| rest.starts_with(*character)))
        };
        let common: String = first.char_indices().take_while(agreed).map(|(_, character)| character).collect();
        let ending = if candidates.len() == 1 && is_command { " " } else { "" };
        if common.len() >= word.trim().len() {
            self.input = format!("{stem}{common}{ending}");
        }
        if candidates.len() > 1 {
            self.add(candidates[..candidates.len().min(MOST_SUGGESTIONS)].join("  "), FAINT);
        }
    }
}
