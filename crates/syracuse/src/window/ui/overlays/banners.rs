//! A few words over the picture, which take no clicks.

use egui::{Align2, Area, Color32, Context, Id, LayerId, Order, Rect, RichText};

use crate::window::emulator::Motion;
use crate::window::prefs::hotkeys::Hotkeys;
use crate::window::ui::common::{theme, words};

/// Dims the stage while a file is dragged over the window.
pub fn drop_target(ctx: &Context, stage: Rect, room: Rect, takes_floppies: bool) {
    ctx.layer_painter(LayerId::background()).rect_filled(stage, 0.0, Color32::from_black_alpha(150));
    let text = if takes_floppies { "Drop to open, or to insert a floppy" } else { "Drop to open" };
    banner(ctx, room, "drop", Align2::CENTER_CENTER, RichText::new(text).heading());
}

pub fn mouse_hint(ctx: &Context, room: Rect, hotkeys: &Hotkeys) {
    banner(ctx, room, "mouse hint", Align2::CENTER_BOTTOM, RichText::new(words::how_to_free_the_mouse(hotkeys)));
}

/// Says that the machine is not running in the usual way.
pub fn motion(ctx: &Context, room: Rect, motion: Motion) {
    let sign = match motion {
        Motion::Paused => "⏸ Paused",
        Motion::Turbo => "⏩ Turbo",
        Motion::Rewinding => "⏪ Rewinding",
        Motion::RealTime | Motion::Loading => return,
    };
    banner(ctx, room, "motion", Align2::RIGHT_BOTTOM, RichText::new(sign));
}

fn banner(ctx: &Context, room: Rect, id: &str, pivot: Align2, text: RichText) {
    let area = Area::new(Id::new(id)).order(Order::Middle).interactable(false).pivot(pivot);
    area.fixed_pos(pivot.pos_in_rect(&room.shrink(12.0))).show(ctx, |ui| {
        theme::card().show(ui, |ui| ui.add(egui::Label::new(text).extend()));
    });
}
