//! The registers of every mode, with what the last step changed.

use egui::{Grid, Ui};
use syracuse_debug::Debugger;
use syracuse_machine::Machine;
use syracuse_machine::Mode;

use crate::window::debugger::desk::Desk;
use crate::window::debugger::widgets::{self, CHANGED, CODE, FAINT, NAME, cell, mono};

const MODES: [&str; 4] = ["usr", "fiq", "irq", "svc"];

#[derive(Clone, Copy, Default, PartialEq)]
struct RegisterValues {
    by_mode: [[u32; 15]; 4],
    pc: u32,
    psr: u32,
}

#[derive(Default)]
pub struct RegistersPanel {
    /// At this pause and at the one before.
    stops: Option<[RegisterValues; 2]>,
}

impl RegisterValues {
    fn of(machine: &Machine) -> Self {
        let cpu = machine.cpu();
        let by_mode = Mode::ALL.map(|mode| std::array::from_fn(|number| cpu.banked_reg(mode, number)));
        Self { by_mode, pc: cpu.pc(), psr: cpu.psr() }
    }
}

impl RegistersPanel {
    /// Called whether or not the panel is showing.
    pub fn follow(&mut self, debugger: &Debugger, machine: &Machine) {
        let now = RegisterValues::of(machine);
        let [last, _] = *self.stops.get_or_insert([now; 2]);
        if !debugger.is_running() && now != last {
            self.stops = Some([now, last]);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let now = RegisterValues::of(desk.machine);
        let before = self.stops.filter(|_| !desk.debugger.is_running()).map_or(now, |stops| stops[1]);
        let mode = now.psr as usize & 3;
        let value = |mode: usize, number: usize| {
            let value = now.by_mode[mode][number];
            mono(format!("&{value:08X}"), if value == before.by_mode[mode][number] { CODE } else { CHANGED })
        };
        widgets::tighten(ui);
        for number in 0..15 {
            let word = now.by_mode[mode][number];
            widgets::row(ui, None, |ui| {
                cell(ui, format!("R{number:<2}"), FAINT);
                if let Some(response) = desk.editable(ui, value(mode, number), &format!("set r{number}")) {
                    widgets::context_menu(&response, |ui| {
                        if ui.button("Show in memory").clicked() {
                            desk.show_memory(word);
                        }
                        if ui.button("Show as code").clicked() {
                            desk.show_code(word & 0x03FF_FFFC);
                        }
                    });
                }
                let address = if number == 14 { word & 0x03FF_FFFC } else { word };
                match desk.debugger.symbols().describe(address).filter(|name| number == 14 || !name.contains('+')) {
                    Some(name) => cell(ui, name, NAME),
                    None => cell(ui, word.cast_signed().to_string(), FAINT),
                };
            });
        }
        widgets::row(ui, None, |ui| {
            cell(ui, "PC ", FAINT);
            desk.editable(ui, mono(format!("&{:08X}", now.pc), CODE), "set pc");
            cell(ui, desk.debugger.symbols().describe(now.pc).unwrap_or_default(), NAME);
        });
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            for (index, flag) in ["N", "Z", "C", "V", "I", "F"].into_iter().enumerate() {
                let bit = 1 << (31 - index);
                let colour = if (now.psr ^ before.psr) & bit == 0 { CODE } else { CHANGED };
                if ui.selectable_label(now.psr & bit != 0, mono(flag, colour)).clicked() {
                    desk.command(format!("set psr psr^&{bit:X}"));
                }
            }
            cell(ui, MODES[mode], if (now.psr ^ before.psr) & 3 == 0 { CODE } else { CHANGED });
        });
        ui.add_space(4.0);
        Grid::new("banks").min_col_width(0.0).show(ui, |ui| {
            cell(ui, "", FAINT);
            MODES.into_iter().for_each(|name| _ = cell(ui, name, if name == MODES[mode] { NAME } else { FAINT }));
            ui.end_row();
            for number in 8..15 {
                cell(ui, format!("R{number}"), FAINT);
                // Only FIQ mode has its own R8 to R12.
                for (mode, name) in MODES.into_iter().enumerate().take(if number < 13 { 2 } else { 4 }) {
                    desk.editable(ui, value(mode, number), &format!("set r{number}_{name}"));
                }
                ui.end_row();
            }
        });
    }
}
