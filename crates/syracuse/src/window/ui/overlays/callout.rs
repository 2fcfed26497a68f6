//! A card that points at a program's new icon, since a newcomer sees nothing happen when one starts.

use std::time::{Duration, Instant};

use egui::{Align2, Area, Context, Id, Label, Order, Rect, RichText, Shape, Stroke, pos2, vec2};

use crate::window::ui::common::theme;

const LIFETIME: Duration = Duration::from_secs(12);
const ARROW: f32 = 12.0;

pub struct Callout {
    name: String,
    /// The middle of the icon's top edge, in thousandths of the screen from its bottom left.
    place: [u16; 2],
    /// Set when it is first seen.
    until: Option<Instant>,
}

impl Callout {
    pub fn new(name: String, place: [u16; 2]) -> Self {
        Self { name, place, until: None }
    }

    /// `display` is where the machine's screen is in the window. Returns whether it is still wanted.
    pub fn show(&mut self, ctx: &Context, display: Rect, has_middle_button: bool) -> bool {
        let now = Instant::now();
        let until = *self.until.get_or_insert(now + LIFETIME);
        if now >= until || ctx.input(|input| input.pointer.any_pressed()) {
            return false;
        }
        ctx.request_repaint_after(until - now);
        let [across, up] = self.place.map(|thousandths| f32::from(thousandths) / 1000.0);
        let tip = pos2(display.left() + across * display.width(), display.bottom() - up * display.height());
        let button = if has_middle_button { "middle" } else { "right" };
        let area = Area::new(Id::new("callout")).order(Order::Middle).interactable(false).pivot(Align2::CENTER_BOTTOM);
        area.fixed_pos(tip - vec2(0.0, ARROW)).constrain_to(display.shrink(4.0)).show(ctx, |ui| {
            theme::card().show(ui, |ui| {
                ui.add(Label::new(RichText::new(format!("{} is on the icon bar", self.name)).size(15.0)).extend());
                let advice = format!("Click its icon, or {button}-click it for its menu.");
                ui.add(Label::new(RichText::new(advice).color(theme::MUTED)).extend());
            });
            let corners = vec![tip + vec2(-ARROW, -ARROW), tip + vec2(ARROW, -ARROW), tip];
            ctx.layer_painter(ui.layer_id()).add(Shape::convex_polygon(corners, theme::ACCENT, Stroke::NONE));
        });
        true
    }
}
