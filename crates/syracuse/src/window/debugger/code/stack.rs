//! The calls that led here. The one that is chosen is shown by Source, Variables and Watches.

use egui::Ui;

use crate::window::debugger::desk::Desk;
use crate::window::debugger::state::Line;
use crate::window::debugger::widgets::{self, FAINT, NAME, SELECTED, cell, mono};

/// A runaway recursion has thousands.
const MOST_SHOWN: usize = 100;

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    widgets::tighten(ui);
    if desk.debugger.is_running() {
        ui.weak("The calls are shown while the machine is stopped.");
        return;
    }
    let mut chosen = None;
    for (index, frame) in desk.state.frames.iter().enumerate().take(MOST_SHOWN) {
        widgets::row(ui, (index == desk.state.frame).then_some(SELECTED), |ui| {
            cell(ui, format!("{index:>2}"), FAINT);
            if ui.link(mono(&frame.name, NAME)).clicked() {
                chosen = Some(index);
            }
            if let Some(place) = &frame.place {
                cell(ui, desk.describe(&Line::of(place)), FAINT);
            }
            if !desk.state.is_in_basic {
                cell(ui, desk.debugger.symbols().place(frame.pc), FAINT);
            }
        });
    }
    if desk.state.frames.len() > MOST_SHOWN {
        cell(ui, format!("and {} more", desk.state.frames.len() - MOST_SHOWN), FAINT);
    }
    if let Some(index) = chosen {
        desk.choose_frame(index);
    }
}
