//! What the panels have in common, and what they can ask for.

use std::path::PathBuf;

use egui::Id;
use syracuse_debug::{Debugger, Frame, Language};
use syracuse_machine::Machine;

use super::file::DebuggerFile;
use super::tab::Tab;

#[derive(Debug)]
pub enum PanelRequest {
    /// A line of the debugger's language.
    Command(String),
    /// A `repeat`, or a line between that and its `end`.
    LineOfBlock(String),
    /// As `let` does, in any frame.
    Assign {
        frame: usize,
        variable: String,
        value: String,
    },
    Pause,
    Resume,
    PickFile(DebuggerFile),
}

/// A line of source.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub path: PathBuf,
    /// From 1.
    pub number: u32,
}

impl Line {
    pub fn of((path, number): &(PathBuf, u32)) -> Self {
        Self { path: path.clone(), number: *number }
    }
}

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
    /// The selected instruction or line, which F9 and "run to cursor" use.
    pub cursor: Option<u32>,
    pub cursor_line: Option<Line>,
    pub wanted_code: Option<u32>,
    pub wanted_line: Option<Line>,
    pub wanted_memory: Option<u32>,
    /// The machine's instruction count and PC, as last seen.
    pub moment: (u64, u32),

    /// The calls in progress, innermost first. There are none while the machine runs.
    pub frames: Vec<Frame>,
    /// The one whose line and variables are shown.
    pub frame: usize,
    frame_line: Option<Line>,
    /// These two are as of the last stop. The language is C or BASIC, which have variables.
    pub is_in_basic: bool,
    pub has_language: bool,
    /// The Source panel has been drawn in this paint, so it is in front.
    pub shows_source: bool,
    /// The step keys go by lines, and not by instructions.
    pub steps_by_lines: bool,

    /// The one value that is being edited, and its text so far.
    pub(super) editing: Option<(Id, String)>,
    /// Its field has yet to be drawn, and can only take the focus once it is.
    pub(super) wants_focus: bool,
}

impl DeskState {
    /// For the start of each paint.
    pub fn follow(&mut self, debugger: &Debugger, machine: &Machine) {
        let moment = (machine.instructions(), machine.cpu().pc());
        let has_moved = std::mem::replace(&mut self.moment, moment) != moment;
        let source_is_in_front = std::mem::take(&mut self.shows_source);
        if debugger.is_running() {
            self.frames.clear();
            self.frame = 0;
            self.frame_line = None;
            return;
        }
        self.frames = debugger.frames(machine);
        if has_moved || self.frame >= self.frames.len() {
            self.frame = 0;
        }
        if has_moved {
            self.cursor = None;
            self.cursor_line = None;
        }
        self.frame_line = self.frames.get(self.frame).and_then(|frame| frame.place.as_ref()).map(Line::of);
        self.is_in_basic = debugger.is_in_basic(machine);
        self.has_language = self.frames.get(self.frame).is_some_and(|frame| frame.language != Language::Machine);
        let has_source = self.frames.iter().any(|frame| frame.place.is_some());
        self.steps_by_lines = self.is_in_basic || (source_is_in_front && has_source);
    }

    pub fn line_of_frame(&self) -> Option<&Line> {
        self.frame_line.as_ref()
    }

    /// A name for the chosen frame that lasts for as long as its call does.
    pub fn scope(&self) -> String {
        let name = self.frames.get(self.frame).map_or("", |frame| &frame.name);
        format!("{name} {}", self.frames.len() - self.frame)
    }
}
