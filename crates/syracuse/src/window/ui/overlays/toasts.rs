//! Short messages that show over the picture for a while.

use std::time::{Duration, Instant};

use egui::{Align2, Area, Color32, Id, Order, Rect, RichText, Ui, vec2};

use crate::window::remark::{Offer, Remark, Tone};
use crate::window::ui::common::{theme, widgets, words};

const MAX_SHOWN: usize = 4;
/// On top of the time to read it, for one that has a button.
const DECIDING_TIME: Duration = Duration::from_secs(5);

struct Toast {
    remark: Remark,
    /// Set when it is first seen, which in a minimised window may be much later.
    until: Option<Instant>,
}

impl Toast {
    fn lifetime(&self) -> Duration {
        let reading_time = Duration::from_millis(2000 + 45 * self.remark.text.len().min(300) as u64);
        if self.remark.offer.is_some() { reading_time + DECIDING_TIME } else { reading_time }
    }

    /// Returns whether its offer has been taken up.
    fn show(&self, ui: &mut Ui) -> bool {
        let (sign, colour) = sign(self.remark.tone);
        let line = ui.horizontal_top(|ui| {
            ui.label(RichText::new(sign).color(colour));
            let message = ui.vertical(|ui| {
                ui.add(egui::Label::new(&self.remark.text).wrap());
                self.remark.offer.as_ref().is_some_and(|offer| widgets::button(ui, offer.label()).clicked())
            });
            message.inner
        });
        line.inner
    }
}

fn sign(tone: Tone) -> (&'static str, Color32) {
    match tone {
        Tone::Done => ("✔", theme::ACCENT),
        Tone::News => ("ℹ", theme::MUTED),
        Tone::Warning => ("⚠", theme::AMBER),
    }
}

#[derive(Default)]
pub struct Toasts(Vec<Toast>);

impl Toasts {
    pub fn add(&mut self, remark: Remark) {
        let remark = Remark { text: words::for_the_window(&remark.text), ..remark };
        self.withdraw(&remark.text);
        // An older offer was about a machine that has moved on.
        if remark.offer.is_some() {
            self.withdraw_offers();
        }
        self.0.push(Toast { remark, until: None });
        self.0.drain(..self.0.len().saturating_sub(MAX_SHOWN));
    }

    pub fn withdraw(&mut self, text: &str) {
        self.0.retain(|toast| toast.remark.text != text);
    }

    pub fn withdraw_offers(&mut self) {
        self.0.retain(|toast| toast.remark.offer.is_none());
    }

    /// Returns the offer that has been taken up.
    pub fn show(&mut self, ctx: &egui::Context, stage: Rect) -> Option<Offer> {
        let now = Instant::now();
        self.0.retain(|toast| toast.until.is_none_or(|until| until > now));
        let mut taken = None;
        let mut corner = stage.left_bottom() + vec2(12.0, -12.0);
        // In front of a dialog, but never in the way of a menu.
        let order = if egui::Popup::is_any_open(ctx) { Order::Middle } else { Order::Tooltip };
        for (number, toast) in self.0.iter_mut().enumerate().rev() {
            let lifetime = toast.lifetime();
            ctx.request_repaint_after(*toast.until.get_or_insert(now + lifetime) - now);
            let area = Area::new(Id::new(("toast", &toast.remark.text))).interactable(toast.remark.offer.is_some());
            let shown = area.order(order).pivot(Align2::LEFT_BOTTOM).fade_in(false).fixed_pos(corner).show(ctx, |ui| {
                ui.set_max_width((stage.width() - 24.0).clamp(100.0, 480.0));
                theme::card().show(ui, |ui| toast.show(ui)).inner
            });
            corner.y = shown.response.rect.top() - 6.0;
            taken = taken.or(shown.inner.then_some(number));
        }
        self.0.remove(taken?).remark.offer
    }
}
