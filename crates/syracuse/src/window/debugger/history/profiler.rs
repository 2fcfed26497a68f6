//! Where the cycles went.

use egui::{Color32, ScrollArea, Sense, Ui};
use syracuse_debug::Cost;

use crate::window::debugger::desk::Desk;
use crate::window::debugger::widgets::{self, CODE, FAINT, NAME, cell};

const PROCESSOR: Color32 = Color32::from_rgb(70, 130, 200);
const DMA: Color32 = Color32::from_rgb(220, 130, 60);
const BAR_WIDTH: f32 = 110.0;

#[derive(Default)]
pub struct ProfilerPanel {
    by_instruction: bool,
    path: String,
}

struct CostLine {
    cost: Cost,
    /// The figures that only routines, or only instructions, have.
    detail: String,
    name: String,
    address: Option<u32>,
}

impl ProfilerPanel {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        ui.horizontal(|ui| {
            let is_running = desk.debugger.profiler().is_running();
            if ui.button(if is_running { "Stop profiling" } else { "Start profiling" }).clicked() {
                desk.command(if is_running { "profile stop" } else { "profile start" });
            }
            ui.selectable_value(&mut self.by_instruction, false, "By routine");
            ui.selectable_value(&mut self.by_instruction, true, "By instruction");
            if widgets::entry(ui, &mut self.path, "File for a flame graph", 220.0) | ui.button("Export").clicked() {
                desk.command(format!("profile save \"{}\"", self.path.trim().trim_matches('"')));
            }
        });
        let total = desk.debugger.profiler().total();
        let cycle = syracuse_debug::memory_cycle(desk.machine).0;
        if total.instructions == 0 {
            ui.weak("Start profiling, then let the machine run.");
            return;
        }
        let percent = |part: u64| 100.0 * part as f64 / total.time.0 as f64;
        let lines = self.lines(desk, percent);
        widgets::tighten(ui);
        let summary = format!("{} instructions in {} cycles", total.instructions, total.time.0 / cycle);
        widgets::row(ui, None, |ui| {
            cell(ui, summary, CODE);
            cell(ui, format!("DMA took {:.1}%", percent(total.dma.0)), DMA);
        });
        widgets::row(ui, None, |ui| {
            ui.allocate_space(egui::vec2(BAR_WIDTH, 0.0));
            let detail = if self.by_instruction { "executed" } else { "   calls with callees" };
            cell(ui, format!(" share     cycles        DMA {detail}"), NAME);
        });
        let dearest = lines.first().map_or(1, |line| line.cost.time.0.max(1)) as f32;
        ScrollArea::both().auto_shrink(false).show_rows(ui, widgets::row_height(ui), lines.len(), |ui, rows| {
            for CostLine { cost, detail, name, address } in &lines[rows] {
                widgets::row(ui, None, |ui| {
                    let (bar, _) =
                        ui.allocate_exact_size(egui::vec2(BAR_WIDTH, widgets::row_height(ui) - 4.0), Sense::hover());
                    for (time, colour) in [(cost.time, DMA), (cost.time - cost.dma, PROCESSOR)] {
                        ui.painter().rect_filled(
                            bar.with_max_x(bar.left() + BAR_WIDTH * time.0 as f32 / dearest),
                            0.0,
                            colour,
                        );
                    }
                    let share = percent(cost.time.0);
                    let cycles = cost.time.0 / cycle;
                    let dma = cost.dma.0 / cycle;
                    cell(ui, format!("{share:>5.1}% {cycles:>10} {dma:>10} {detail}"), CODE);
                    match address {
                        Some(address) => desk.code_link(ui, name.clone(), *address),
                        None => _ = cell(ui, name, FAINT),
                    }
                });
            }
        });
    }

    fn lines(&self, desk: &Desk, percent: impl Fn(u64) -> f64) -> Vec<CostLine> {
        const MOST_LINES: usize = 500;
        let profile = desk.debugger.profiler();
        let symbols = desk.debugger.symbols();
        if self.by_instruction {
            let line = |(address, cost): (u32, Cost)| {
                let text = desk.debugger.code_line(desk.machine, address).map(|line| line.text).unwrap_or_default();
                let name = format!("{}  {text}", symbols.place(address));
                CostLine { cost, detail: format!("{:>8}", cost.instructions), name, address: Some(address) }
            };
            return profile.instructions().into_iter().take(MOST_LINES).map(line).collect();
        }
        let lines = profile.routines().into_iter().take(MOST_LINES).map(|routine| CostLine {
            cost: routine.own,
            detail: format!("{:>8} {:>11.1}%", routine.calls, percent(routine.total.time.0)),
            name: routine.name(symbols),
            address: routine.address,
        });
        lines.collect()
    }
}
