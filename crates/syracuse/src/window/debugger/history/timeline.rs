//! A frame's register writes and interrupts, where they fell on the raster.

use egui::{Color32, Rect, ScrollArea, Sense, Ui};
use syracuse_debug::register_name;
use syracuse_machine::{Chip, ChipWrite, Exception, LogEntry, Logged, Machine, Time};
use syracuse_timeline::Timeline;

use crate::window::debugger::desk::Desk;
use crate::window::debugger::widgets::{self, CHANGED, FAINT, SELECTED, cell};

/// While the machine runs, its last frame is replayed for this panel no oftener than this.
const REFRESH: Time = Time::from_millis(250);

const KINDS: [(&str, Color32); 5] = [
    ("VIDC", Color32::from_rgb(110, 220, 120)),
    ("MEMC", Color32::from_rgb(120, 190, 255)),
    ("I/O", Color32::from_rgb(215, 150, 255)),
    ("Interrupts", Color32::from_rgb(255, 110, 100)),
    ("SWIs and traps", Color32::from_rgb(230, 220, 130)),
];

// Indexes into `KINDS`.
const VIDC: usize = 0;
const MEMC: usize = 1;
const IO: usize = 2;
const INTERRUPT: usize = 3;
const TRAP: usize = 4;

struct RasterEvent {
    /// Pixel and line.
    place: (u32, u32),
    kind: usize,
    text: String,
    pc: u32,
}

#[derive(Default)]
pub struct TimelinePanel {
    events: Vec<RasterEvent>,
    /// The time, and the count of jumps through time, that they were found at.
    taken_at: Option<(Time, u64)>,
    hidden: [bool; KINDS.len()],
}

impl RasterEvent {
    fn new(entry: &LogEntry) -> Self {
        let (kind, text) = match entry.what {
            Logged::Write(ChipWrite { chip, register, value }) => {
                let kind = match chip {
                    Chip::Vidc => VIDC,
                    Chip::Memc | Chip::Cam => MEMC,
                    _ => IO,
                };
                (kind, format!("{} = &{value:X}", register_name(chip, register)))
            }
            Logged::Exception(Exception::Irq) => (INTERRUPT, "IRQ".to_owned()),
            Logged::Exception(Exception::Fiq) => (INTERRUPT, "FIQ".to_owned()),
            Logged::Exception(Exception::Swi) => (TRAP, "SWI".to_owned()),
            Logged::Exception(other) => (TRAP, format!("{other:?}")),
        };
        Self { place: (entry.pixel, entry.line), kind, text, pc: entry.pc }
    }
}

impl TimelinePanel {
    /// Replays the last frame, if the machine has moved on since that was last done.
    pub fn follow(&mut self, timeline: &mut Timeline, is_running: bool) {
        let now = timeline.machine().now();
        let patience = if is_running { REFRESH.0 } else { 0 };
        if self.taken_at.is_none_or(|(time, jumps)| time.0.abs_diff(now.0) > patience || jumps != timeline.jumps()) {
            self.events = timeline.frame_log().iter().map(RasterEvent::new).collect();
            self.taken_at = Some((now, timeline.jumps()));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        ui.horizontal(|ui| {
            for (kind, ((name, colour), hidden)) in KINDS.into_iter().zip(&mut self.hidden).enumerate() {
                let count = self.events.iter().filter(|event| event.kind == kind).count();
                *hidden ^= ui
                    .checkbox(&mut !*hidden, egui::RichText::new(format!("{name} ({count})")).color(colour))
                    .changed();
            }
        });
        let events: Vec<&RasterEvent> = self.events.iter().filter(|event| !self.hidden[event.kind]).collect();
        ui.horizontal_top(|ui| {
            let pointed_at = raster(ui, desk.machine, &events);
            ui.vertical(|ui| list(ui, desk, &events, pointed_at));
        });
    }
}

/// Draws the whole scan, blanking included, and returns the event under the pointer.
fn raster(ui: &mut Ui, machine: &Machine, events: &[&RasterEvent]) -> Option<usize> {
    let (across, down) = (machine.vidc().horizontal(), machine.vidc().vertical());
    let (response, painter) = ui.allocate_painter(ui.available_size() * egui::vec2(0.4, 1.0), Sense::hover());
    let at =
        |(x, y): (u32, u32)| response.rect.lerp_inside([x as f32 / across.total as f32, y as f32 / down.total as f32]);
    let area = |from, to| Rect::from_min_max(at(from), at(to));
    painter.rect_filled(response.rect, 0.0, Color32::from_gray(10));
    painter.rect_filled(
        area((across.border_start, down.border_start), (across.border_end, down.border_end)),
        0.0,
        Color32::from_gray(38),
    );
    painter.rect_filled(
        area((across.display_start, down.display_start), (across.display_end, down.display_end)),
        0.0,
        Color32::from_gray(58),
    );
    painter.hline(response.rect.x_range(), at(machine.beam()).y, (1.0, CHANGED));
    painter.circle_stroke(at(machine.beam()), 4.0, (1.0, CHANGED));
    for event in events {
        painter.rect_filled(Rect::from_center_size(at(event.place), egui::vec2(4.0, 4.0)), 0.0, KINDS[event.kind].1);
    }
    let pointer = response.hover_pos()?;
    let distance = |index: &usize| at(events[*index].place).distance(pointer) as u32;
    let nearest = (0..events.len()).min_by_key(distance).filter(|index| distance(index) < 12)?;
    response.on_hover_text_at_pointer(format!("Line {}: {}", events[nearest].place.1, events[nearest].text));
    Some(nearest)
}

fn list(ui: &mut Ui, desk: &mut Desk, events: &[&RasterEvent], pointed_at: Option<usize>) {
    widgets::tighten(ui);
    cell(ui, format!("line pixel {:<26} from", "event"), FAINT);
    let height = widgets::row_height(ui);
    let mut area = ScrollArea::both().auto_shrink(false);
    if let Some(index) = pointed_at {
        area = area.vertical_scroll_offset(index.saturating_sub(3) as f32 * height);
    }
    area.show_rows(ui, height, events.len(), |ui, rows| {
        for index in rows {
            let RasterEvent { place: (x, line), kind, text, pc } = events[index];
            widgets::row(ui, (pointed_at == Some(index)).then_some(SELECTED), |ui| {
                cell(ui, format!("{line:>4} {x:>5}"), FAINT);
                cell(ui, format!("{text:<26}"), KINDS[*kind].1);
                let name = desk.debugger.symbols().describe(*pc).unwrap_or_else(|| format!("&{pc:X}"));
                desk.code_link(ui, name, *pc);
            });
        }
    });
}
