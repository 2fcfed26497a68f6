//! MEMC, VIDC and IOC.

use egui::{Color32, ColorImage, Grid, Sense, TextureHandle, Ui};
use syracuse_debug::{Section, ioc_sections, memc_sections, vidc_sections};
use syracuse_machine::Machine;

use super::picture::{colour, show_image};
use crate::window::debugger::desk::Desk;
use crate::window::debugger::widgets::{self, CHANGED, CODE, FAINT, NAME, cell};

fn show_sections(ui: &mut Ui, sections: &[Section]) {
    ui.vertical(|ui| {
        widgets::tighten(ui);
        for Section { title, rows, .. } in sections {
            cell(ui, title, NAME);
            Grid::new(title.split(':').next()).min_col_width(0.0).spacing([12.0, 0.0]).show(ui, |ui| {
                for row in rows {
                    let is_idle = row.iter().any(|text| text == "masked");
                    for text in row {
                        cell(
                            ui,
                            text,
                            if text == "requesting" {
                                CHANGED
                            } else if is_idle {
                                FAINT
                            } else {
                                CODE
                            },
                        );
                    }
                    ui.end_row();
                }
            });
            ui.add_space(8.0);
        }
    });
}

fn show_columns(ui: &mut Ui, sections: &[Section]) {
    ui.horizontal_top(|ui| {
        for column in sections.chunks(2) {
            show_sections(ui, column);
            ui.add_space(24.0);
        }
    });
}

pub fn memc(ui: &mut Ui, desk: &Desk) {
    show_columns(ui, &memc_sections(desk.machine));
}

pub fn ioc(ui: &mut Ui, desk: &Desk) {
    show_columns(ui, &ioc_sections(desk.machine));
}

#[derive(Default)]
pub struct VidcPanel {
    texture: Option<TextureHandle>,
}

impl VidcPanel {
    pub fn show(&mut self, ui: &mut Ui, desk: &Desk) {
        let machine = desk.machine;
        let room = egui::vec2(ui.available_width() * 0.42, ui.available_height() - 30.0);
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                self.frame_so_far(ui, machine, room);
                palette(ui, machine);
            });
            show_sections(ui, &vidc_sections(machine));
        });
    }

    /// What is left of the last frame is dimmed, and a cross marks the beam.
    fn frame_so_far(&mut self, ui: &mut Ui, machine: &Machine, room: egui::Vec2) {
        let (frame, (x, line)) = (machine.frame_so_far(), machine.beam());
        let (across, down) = (machine.vidc().horizontal(), machine.vidc().vertical());
        let share = |at: u32, start: u32, end: u32| {
            (at.saturating_sub(start) as f32 / end.saturating_sub(start).max(1) as f32).min(1.0)
        };
        let beam = egui::vec2(
            share(x, across.border_start, across.border_end),
            share(line, down.border_start, down.border_end),
        );
        let image = ColorImage::from_rgba_premultiplied(
            [frame.width as usize, frame.height as usize],
            bytemuck::cast_slice(&frame.pixels),
        );
        let aspect = frame.pixel_aspect.0 as f32 / frame.pixel_aspect.1.max(1) as f32;
        let rect = show_image(ui, &mut self.texture, image, aspect, room).rect;
        let beam = rect.lerp_inside(beam);
        ui.painter().rect_filled(rect.with_min_y(beam.y), 0.0, Color32::from_black_alpha(150));
        ui.painter().hline(rect.x_range(), beam.y, (1.0, CHANGED));
        ui.painter().vline(beam.x, beam.y - 5.0..=beam.y + 5.0, (1.0, CHANGED));
    }
}

/// The sixteen entries, the border's colour and the cursor's three.
fn palette(ui: &mut Ui, machine: &Machine) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for register in 0..20 {
            if matches!(register, 16 | 17) {
                ui.add_space(6.0);
            }
            let entry = machine.vidc().register(register);
            let (rect, response) = ui.allocate_exact_size(egui::vec2(14.0, 18.0), Sense::hover());
            ui.painter().rect(rect, 0.0, colour(entry), (1.0, Color32::from_gray(70)), egui::StrokeKind::Inside);
            let name = syracuse_debug::register_name(syracuse_machine::Chip::Vidc, 4 * register as u32);
            response.on_hover_text(format!("{name}: &{:03X}", entry & 0xFFF));
        }
    });
}
