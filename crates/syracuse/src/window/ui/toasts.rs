//! Short messages that show over the picture for a while.

use std::time::{Duration, Instant};

use egui::{Align2, Area, Id, Order, Rect, RichText, vec2};

use super::theme;

const MAX_SHOWN: usize = 4;

struct Toast {
    text: String,
    is_warning: bool,
    /// Set when it is first seen, which in a minimised window may be much later.
    until: Option<Instant>,
}

#[derive(Default)]
pub(in crate::window) struct Toasts(Vec<Toast>);

impl Toasts {
    pub(in crate::window) fn add(&mut self, text: String, is_warning: bool) {
        let text = super::widgets::capitalised(&text);
        self.withdraw(&text);
        self.0.push(Toast { text, is_warning, until: None });
        self.0.drain(..self.0.len().saturating_sub(MAX_SHOWN));
    }

    pub(in crate::window) fn withdraw(&mut self, text: &str) {
        self.0.retain(|toast| toast.text != text);
    }

    pub(super) fn show(&mut self, ctx: &egui::Context, stage: Rect) {
        let now = Instant::now();
        self.0.retain(|toast| toast.until.is_none_or(|until| until > now));
        if self.0.is_empty() {
            return;
        }
        let area = Area::new(Id::new("toasts")).order(Order::Tooltip).interactable(false).fade_in(false);
        area.pivot(Align2::LEFT_BOTTOM).fixed_pos(stage.left_bottom() + vec2(12.0, -12.0)).show(ctx, |ui| {
            ui.set_max_width((stage.width() - 24.0).clamp(100.0, 480.0));
            for toast in &mut self.0 {
                let reading_time = Duration::from_millis(2000 + 45 * toast.text.len().min(300) as u64);
                ctx.request_repaint_after(*toast.until.get_or_insert(now + reading_time) - now);
                theme::card().show(ui, |ui| {
                    ui.horizontal_top(|ui| {
                        let (sign, colour) =
                            if toast.is_warning { ("⚠", theme::AMBER) } else { ("✔", theme::ACCENT) };
                        ui.label(RichText::new(sign).color(colour));
                        ui.add(egui::Label::new(&toast.text).wrap());
                    });
                });
            }
        });
    }
}
