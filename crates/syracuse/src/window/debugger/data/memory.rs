//! Memory as words and text, with editing and search.

use egui::Ui;

use crate::window::debugger::desk::Desk;
use crate::window::debugger::widgets::{self, CHANGED, CODE, FAINT, NAME, cell, mono};

const END: u32 = 1 << 26;
/// The characters that a word takes in both forms, and that the address takes.
const WORD_WIDTH: f32 = 14.0;
const MARGIN_WIDTH: f32 = 10.0;

pub struct MemoryPanel {
    top: u32,
    /// The word that was last gone to or found.
    marked: Option<u32>,
    scroll: f32,
    destination: String,
    pattern: String,
}

impl Default for MemoryPanel {
    fn default() -> Self {
        Self { top: 0x8000, marked: None, scroll: 0.0, destination: String::new(), pattern: String::new() }
    }
}

impl MemoryPanel {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        ui.horizontal(|ui| {
            if widgets::entry(ui, &mut self.destination, "Go to an expression", 200.0) {
                desk.state.wanted_memory = desk.evaluate(&self.destination).inspect(|_| self.destination.clear());
            }
            if widgets::entry(ui, &mut self.pattern, "Find words or \"text\"", 220.0) | ui.button("Find next").clicked()
            {
                desk.state.wanted_memory = self.find(desk);
            }
            self.marked.map(|address| cell(ui, desk.debugger.symbols().place(address), NAME));
        });
        let fits_eight = ui.available_width() / widgets::character_width(ui) >= MARGIN_WIDTH + 8.0 * WORD_WIDTH - 2.0;
        let row_bytes = if fits_eight { 32 } else { 16 };
        if let Some(address) = desk.state.wanted_memory.take() {
            self.top = address & !15;
            self.marked = Some(address);
        }
        self.top =
            self.top.saturating_add_signed(widgets::scrolled_rows(ui, &mut self.scroll) * row_bytes).min(END - 32);
        widgets::tighten(ui);
        let rows = (ui.available_height() / widgets::row_height(ui)) as usize;
        for start in (self.top..END).step_by(row_bytes as usize).take(rows) {
            widgets::row(ui, None, |ui| self.row(ui, desk, start..(start + row_bytes as u32).min(END)));
        }
    }

    fn row(&self, ui: &mut Ui, desk: &mut Desk, addresses: std::ops::Range<u32>) {
        cell(ui, format!("{:07X}", addresses.start), FAINT);
        let mut text = String::new();
        for address in addresses.step_by(4) {
            let Some(word) = desk.machine.peek(address) else {
                cell(ui, " --------", FAINT);
                text += "    ";
                continue;
            };
            text.extend(word.to_le_bytes().map(|byte| if (32..127).contains(&byte) { char::from(byte) } else { '.' }));
            let colour = if self.marked.is_some_and(|marked| marked & !3 == address) { CHANGED } else { CODE };
            if let Some(response) =
                desk.editable(ui, mono(format!("&{word:08X}"), colour), &format!("poke &{address:X}"))
            {
                widgets::context_menu(&response, |ui| desk.word_menu(ui, address));
            }
        }
        cell(ui, text, FAINT);
    }

    /// Searches on from the mark, and round to it again.
    fn find(&self, desk: &mut Desk) -> Option<u32> {
        let pattern: Vec<u8> = match self.pattern.trim().strip_prefix('"') {
            Some(text) => text.trim_end_matches('"').chars().map(|character| character as u8).collect(),
            None => {
                let words: Option<Vec<u32>> = self.pattern.split_whitespace().map(|word| desk.evaluate(word)).collect();
                words?.into_iter().flat_map(u32::to_le_bytes).collect()
            }
        };
        let from = |start: u32| syracuse_debug::find_bytes(desk.machine, &pattern, start, END, 1).pop();
        let found = from(self.marked.map_or(self.top, |marked| marked.saturating_add(1))).or_else(|| from(0));
        desk.state.error = found.is_none().then(|| format!("{} is nowhere in memory", self.pattern.trim()));
        found
    }
}
