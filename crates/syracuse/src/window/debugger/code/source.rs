//! The program's source: from a listing, from DWARF, or BASIC's own.

use std::ops::Range;
use std::path::{Path, PathBuf};

use egui::{ComboBox, Label, ScrollArea, Sense, Ui};
use syracuse_debug::{SourcePlace, SourceRow, SourceText, Symbols};
use syracuse_media::text::printable;

use crate::window::debugger::desk::Desk;
use crate::window::debugger::file::DebuggerFile;
use crate::window::debugger::state::Line;
use crate::window::debugger::widgets::{self, AT_CALL, AT_PC, CODE, FAINT, SELECTED, cell, mono};

/// How a line that holds only a comment starts, in assembler, C and BASIC.
const COMMENT_MARKS: [&str; 4] = [";", "//", "/*", "REM"];

#[derive(Default)]
pub struct SourcePanel {
    path_to_load: String,
    shown: Option<PathBuf>,
    stays_put: bool,
    /// The line that was last brought into view, and the moment.
    followed: Option<(Line, (u64, u32))>,
    /// A line that is yet to be brought into view.
    wanted_line: Option<u32>,
    visible: Range<usize>,
}

/// The rows of one file.
enum Rows<'a> {
    /// One of the symbols' files, which may be long, so its rows are made only as they come into view.
    Listed(&'a Symbols, usize),
    Basic(SourceText),
}

impl<'a> Rows<'a> {
    fn of(desk: &Desk<'a>, path: &Path) -> Option<Self> {
        let symbols = desk.debugger.symbols();
        match symbols.files().iter().position(|file| file.path == path) {
            Some(file) => Some(Self::Listed(symbols, file)),
            None => desk.debugger.source_text(desk.machine, path).map(Self::Basic),
        }
    }

    fn count(&self) -> usize {
        match self {
            Self::Listed(symbols, file) => symbols.files()[*file].lines.len(),
            Self::Basic(text) => text.rows.len(),
        }
    }

    /// A row, and what goes before it.
    fn get(&self, index: usize) -> (SourceRow, String) {
        match self {
            Self::Listed(symbols, file) => {
                let line = index as u32 + 1;
                let address = symbols.address_of_line(SourcePlace { file: *file, line });
                let text = symbols.files()[*file].lines[index].clone();
                let place = address.map(|address| format!("{address:07X}")).unwrap_or_default();
                (
                    SourceRow { text, number: None, address, can_break: address.is_some() },
                    format!("{place:7} {line:>5}"),
                )
            }
            Self::Basic(text) => {
                let mut row = text.rows[index].clone();
                let number = row.number.map(|number| number.to_string()).unwrap_or_default();
                // The numbers go in the margin, whether or not the listing has them.
                if let Some(rest) = row.text.trim_start().strip_prefix(&number).filter(|_| !number.is_empty()) {
                    row.text = rest.to_owned();
                }
                (row, format!("{number:>5}"))
            }
        }
    }
}

fn name_of(desk: &Desk, path: &Path) -> String {
    let symbols = desk.debugger.symbols();
    match symbols.files().iter().position(|file| file.path == path) {
        Some(file) => symbols.file_name(file),
        None => printable(&path.file_name().unwrap_or_default().to_string_lossy()),
    }
}

fn is_comment(text: &str) -> bool {
    COMMENT_MARKS.iter().any(|mark| text.trim_start().starts_with(mark))
}

impl SourcePanel {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        desk.state.shows_source = true;
        self.follow(desk);
        let files = desk.debugger.source_files(desk.machine);
        let here = desk.state.line_of_frame().map(|line| &line.path);
        if self.shown.as_ref().is_none_or(|shown| !files.contains(shown) && Some(shown) != here) {
            self.shown = here.or(files.first()).cloned();
        }
        ui.horizontal(|ui| {
            self.choose_file(ui, desk, &files);
            desk.loader(ui, DebuggerFile::Symbols, &mut self.path_to_load, "Listing or ELF file", 200.0);
        });
        let Some(path) = self.shown.clone() else {
            ui.weak("Load a listing, from vasm or from syracuse asm, or an ELF file, to step through its source.");
            return;
        };
        let Some(rows) = Rows::of(desk, &path).filter(|rows| rows.count() > 0) else {
            ui.weak(printable(&format!("{} was not found. Put it beside the program, and reload.", path.display())));
            return;
        };

        widgets::tighten(ui);
        let height = widgets::row_height(ui);
        let mut area = ScrollArea::both().id_salt(&path).auto_shrink(false);
        let is_in_view = |row: &usize| (self.visible.start + 2..self.visible.end.saturating_sub(3)).contains(row);
        if let Some(row) = self.wanted_line.take().map(|line| line as usize - 1).filter(|row| !is_in_view(row)) {
            area = area.vertical_scroll_offset((row as f32 * height - ui.available_height() / 3.0).max(0.0));
        }
        area.show_rows(ui, height, rows.count(), |ui, indexes| {
            self.visible = indexes.clone();
            for index in indexes {
                let (row, heading) = rows.get(index);
                show_row(ui, desk, Line { path: path.clone(), number: index as u32 + 1 }, &heading, &row);
            }
        });
    }

    /// Turns to the chosen frame's line when that moves, and to any line that another panel has asked for.
    fn follow(&mut self, desk: &mut Desk) {
        let here = desk.state.line_of_frame().cloned().map(|line| (line, desk.state.moment));
        let has_moved = !self.stays_put && std::mem::replace(&mut self.followed, here.clone()) != here;
        let wanted = desk.state.wanted_line.take().or(here.filter(|_| has_moved).map(|(line, _)| line));
        if let Some(Line { path, number }) = wanted {
            if self.shown.as_ref() != Some(&path) {
                self.visible = 0..0;
            }
            self.shown = Some(path);
            self.wanted_line = Some(number.max(1));
        }
    }

    fn choose_file(&mut self, ui: &mut Ui, desk: &Desk, files: &[PathBuf]) {
        let Some(shown) = self.shown.as_ref().map(|shown| name_of(desk, shown)) else { return };
        ComboBox::from_id_salt("source file").selected_text(shown).show_ui(ui, |ui| {
            for path in files {
                ui.selectable_value(&mut self.shown, Some(path.clone()), name_of(desk, path));
            }
        });
        let mut follows = !self.stays_put;
        if ui.checkbox(&mut follows, "Follow PC").changed() {
            self.stays_put = !follows;
            self.followed = None;
        }
    }
}

fn show_row(ui: &mut Ui, desk: &mut Desk, line: Line, heading: &str, row: &SourceRow) {
    let background = match desk.state.line_of_frame() == Some(&line) {
        true => Some(if desk.state.frame == 0 { AT_PC } else { AT_CALL }),
        false => (desk.state.cursor_line.as_ref() == Some(&line)).then_some(SELECTED),
    };
    widgets::row(ui, background, |ui| {
        desk.line_gutter(ui, &line);
        cell(ui, heading, FAINT);
        let colour = if is_comment(&row.text) { FAINT } else { CODE };
        if ui.add(Label::new(mono(&row.text, colour)).extend().sense(Sense::click())).clicked() {
            desk.state.cursor = row.address.filter(|address| address.is_multiple_of(4));
            desk.state.cursor_line = Some(line);
        }
    });
}
