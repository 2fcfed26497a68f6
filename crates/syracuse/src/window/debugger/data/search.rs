//! Finding where a program keeps a value, by how it changes, and freezing it.

use egui::{Button, ScrollArea, Ui};
use syracuse_debug::{Candidate, MemorySearch, Width};

use crate::window::debugger::desk::Desk;
use crate::window::debugger::widgets::{self, CHANGED, CODE, FAINT, NAME, cell, mono};

const WIDTHS: [(&str, &str); 3] = [("Words", "word"), ("Halves", "half"), ("Bytes", "byte")];
const MOST_SHOWN: usize = 200;

/// What a comparison does with the number that has been typed.
#[derive(Clone, Copy, PartialEq)]
enum Number {
    Needed,
    /// It is by how much, if it is given.
    Optional,
    Unused,
}

const COMPARISONS: [(&str, &str, Number); 7] = [
    ("Equal", "equal", Number::Needed),
    ("Above", "above", Number::Needed),
    ("Below", "below", Number::Needed),
    ("Rose", "rose", Number::Optional),
    ("Fell", "fell", Number::Optional),
    ("Changed", "changed", Number::Unused),
    ("Same", "same", Number::Unused),
];

#[derive(Default)]
pub struct SearchPanel {
    width: usize,
    is_signed: bool,
    range: String,
    number: String,
}

impl SearchPanel {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        ui.horizontal(|ui| self.offer_start(ui, desk));
        let search = desk.debugger.instruments().search();
        match search {
            Some(search) => _ = ui.horizontal(|ui| self.offer_comparisons(ui, desk, search)),
            None => _ = ui.weak("Start a search, let the value change, say how, and repeat until few places are left."),
        }
        widgets::tighten(ui);
        ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            show_frozen(ui, desk);
            let Some(search) = search else { return };
            search.candidates().take(MOST_SHOWN).for_each(|candidate| show_candidate(ui, desk, search, candidate));
            if search.count() > MOST_SHOWN {
                cell(ui, format!("and {} more", search.count() - MOST_SHOWN), FAINT);
            }
        });
    }

    fn offer_start(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let is_clicked = ui.button("New search").clicked();
        for (index, (title, _)) in WIDTHS.into_iter().enumerate() {
            ui.selectable_value(&mut self.width, index, title);
        }
        ui.checkbox(&mut self.is_signed, "Signed");
        if widgets::entry(ui, &mut self.range, "Only at: address, length", 220.0) || is_clicked {
            let range = self.range.replace(',', " ");
            let sign = if self.is_signed { "signed" } else { "" };
            let words = ["search start", range.trim(), WIDTHS[self.width].1, sign];
            desk.command(words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" "));
        }
    }

    fn offer_comparisons(&mut self, ui: &mut Ui, desk: &mut Desk, search: &MemorySearch) {
        let is_entered = widgets::entry(ui, &mut self.number, "Value, or by", 110.0);
        let number = self.number.replace(' ', "");
        if is_entered {
            desk.command(format!("search equal {number}"));
        }
        for (title, word, use_of_number) in COMPARISONS {
            if ui.add_enabled(use_of_number != Number::Needed || !number.is_empty(), Button::new(title)).clicked() {
                desk.command(match use_of_number {
                    Number::Needed => format!("search {word} {number}"),
                    Number::Optional if !number.is_empty() => format!("search {word} by {number}"),
                    Number::Optional | Number::Unused => format!("search {word}"),
                });
            }
        }
        if ui.add_enabled(search.can_undo(), Button::new("Undo")).clicked() {
            desk.command("search undo");
        }
        ui.weak(format!("Places: {}", search.count())).on_hover_text(search.steps().join(", "));
    }
}

fn show_address(ui: &mut Ui, desk: &mut Desk, address: u32) {
    let link = ui.link(mono(format!("{address:07X}"), NAME));
    if link.clicked() && !widgets::asks_for_menu(&link) {
        desk.show_memory(address);
    }
    widgets::context_menu(&link, |ui| desk.word_menu(ui, address & !3));
}

fn show_frozen(ui: &mut Ui, desk: &mut Desk) {
    for frozen in desk.machine.frozen() {
        let value = frozen.bytes.iter().rev().fold(0u64, |value, &byte| value << 8 | u64::from(byte));
        let width = match frozen.bytes.len() {
            1 => "byte",
            2 => "half",
            _ => "word",
        };
        widgets::row(ui, None, |ui| {
            if ui.link(mono("Thaw  ", CHANGED)).clicked() {
                desk.command(format!("unfreeze &{:X}", frozen.address));
            }
            show_address(ui, desk, frozen.address);
            if let Some(value) =
                desk.edited(ui, mono(format!("{value:>11}"), CHANGED), egui::Id::new(("frozen", frozen.address)))
            {
                desk.command(format!("freeze &{:X} ({value}) {width}", frozen.address));
            }
            cell(ui, format!("frozen {}", desk.debugger.symbols().describe(frozen.address).unwrap_or_default()), FAINT);
        });
    }
}

fn show_candidate(ui: &mut Ui, desk: &mut Desk, search: &MemorySearch, Candidate { address, value }: Candidate) {
    let width = match search.kind().width {
        Width::Byte => "byte",
        Width::Half => "half",
        Width::Word => "word",
    };
    let now = search.kind().read(desk.machine, address);
    widgets::row(ui, None, |ui| {
        if ui.link(mono("Freeze", NAME)).clicked() {
            desk.command(format!("freeze &{address:X} {width}"));
        }
        show_address(ui, desk, address);
        let text = now.map_or_else(|| "not mapped".to_owned(), |now| now.to_string());
        cell(ui, format!("{text:>11}"), if now == Some(value) { CODE } else { CHANGED });
        cell(ui, format!("was {value:<11} {}", desk.debugger.symbols().describe(address).unwrap_or_default()), FAINT);
    });
}
