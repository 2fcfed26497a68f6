//! Code around PC, or anywhere.

use egui::text::LayoutJob;
use egui::{Id, Label, Sense, TextFormat, TextStyle, Ui};
use syracuse_debug::CodeLine;

use crate::window::debugger::desk::Desk;
use crate::window::debugger::widgets::{self, AT_PC, CHANGED, CODE, FAINT, NAME, SELECTED, cell};

const PC_MASK: u32 = 0x03FF_FFFC;

#[derive(Default)]
pub struct DisassemblyPanel {
    top: u32,
    /// How many instructions fitted last time.
    shown: u32,
    /// The moment at which PC was last brought into view.
    followed: Option<(u64, u32)>,
    stays_put: bool,
    scroll: f32,
    destination: String,
}

impl DisassemblyPanel {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let pc = desk.machine.cpu().pc();
        ui.horizontal(|ui| {
            if widgets::entry(ui, &mut self.destination, "Go to address or symbol", 200.0) {
                desk.state.wanted_code = desk.evaluate(&self.destination).inspect(|_| self.destination.clear());
            }
            if ui.button("PC").clicked() {
                desk.state.wanted_code = Some(pc);
            }
            let mut follows = !self.stays_put;
            ui.checkbox(&mut follows, "Follow PC");
            self.stays_put = !follows;
        });
        let rows = (ui.available_height() / widgets::row_height(ui)) as u32;
        let above = |address: u32| address.saturating_sub(rows / 3 * 4) & PC_MASK;
        let is_settled = !desk.debugger.is_running() || self.followed.is_none();
        if is_settled && self.followed.replace(desk.state.moment) != Some(desk.state.moment) {
            let is_in_view = (self.top + 8..self.top + self.shown.saturating_sub(3) * 4).contains(&pc);
            self.top = if self.stays_put || is_in_view { self.top } else { above(pc) };
        }
        if let Some(address) = desk.state.wanted_code.take() {
            self.top = above(address);
            desk.state.cursor = Some(address & PC_MASK);
        }
        self.top = self.top.saturating_add_signed(4 * widgets::scrolled_rows(ui, &mut self.scroll)).min(PC_MASK);

        widgets::tighten(ui);
        let mut rows_left = rows;
        let mut address = self.top;
        while rows_left > 0 && address <= PC_MASK {
            if let Some(label) = desk.debugger.symbols().label(address).map(|label| format!("{label}:")) {
                widgets::row(ui, None, |ui| {
                    desk.gutter(ui, None);
                    cell(ui, label, NAME);
                });
                rows_left -= 1;
            }
            let marks = [(Some(pc), AT_PC), (desk.state.cursor, SELECTED)];
            let background = marks.into_iter().find(|mark| mark.0 == Some(address)).map(|mark| mark.1);
            widgets::row(ui, background, |ui| instruction(ui, desk, address));
            rows_left = rows_left.saturating_sub(1);
            address += 4;
        }
        self.shown = (address - self.top) / 4;
    }
}

fn instruction(ui: &mut Ui, desk: &mut Desk, address: u32) {
    desk.gutter(ui, Some(address));
    let Some(line) = desk.debugger.code_line(desk.machine, address) else {
        cell(ui, format!("{address:07X} (not mapped)"), FAINT);
        return;
    };
    let id = Id::new(("assemble", address));
    if desk.is_editing(id) {
        cell(ui, format!("{address:07X} {:08X}", line.word), FAINT);
        if let Some(text) = desk.edit(ui, ui.available_width()) {
            desk.command(format!("asm &{address:X} {text}"));
        }
        return;
    }
    let response = ui.add(Label::new(layout(ui, desk, &line)).extend().sense(Sense::click()));
    if response.clicked() || response.secondary_clicked() {
        desk.state.cursor = Some(address);
        desk.state.cursor_line = None;
    }
    let mut should_edit = response.double_clicked();
    widgets::context_menu(&response, |ui| {
        if ui.button("Run to here").clicked() {
            desk.command(format!("continue to &{address:X}"));
        }
        if ui.button("Set PC here").clicked() {
            desk.command(format!("set pc &{address:X}"));
        }
        should_edit |= ui.button("Assemble here").clicked();
        if let Some(target) = line.target
            && ui.button("Follow the branch").clicked()
        {
            desk.show_code(target);
        }
        if ui.button("Show in memory").clicked() {
            desk.show_memory(address);
        }
    });
    if should_edit {
        desk.start_editing(ui, id, line.text.split(';').next().unwrap_or_default().trim_end().to_owned());
    }
}

fn layout(ui: &Ui, desk: &Desk, line: &CodeLine) -> LayoutJob {
    let debugger = desk.debugger;
    let mut job = LayoutJob::default();
    let font = TextStyle::Monospace.resolve(ui.style());
    let mut add = |text: &str, colour| job.append(text, 0.0, TextFormat::simple(font.clone(), colour));
    add(&format!("{:07X} {:08X} {:<9} ", line.address, line.word, line.cycles), FAINT);
    add(&line.text, if line.target.is_some() { NAME } else { CODE });
    if let Some(target) = line.target.filter(|target| debugger.symbols().label(*target).is_none())
        && let Some(near) = debugger.symbols().describe(target)
    {
        add(&format!("  {near}"), FAINT);
    }
    if line.address == desk.machine.cpu().pc() && !line.passes {
        add("  (will be skipped)", CHANGED);
    }
    if let Some(cost) = debugger.profiler().instruction(line.address) {
        add(&format!("  {} cycles", cost.time.0 / syracuse_debug::memory_cycle(desk.machine).0), CHANGED);
    }
    job
}
