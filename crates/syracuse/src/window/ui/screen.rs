//! The machine's picture, the mouse over it, and what floats in front.

use std::sync::Arc;
use std::time::Duration;

use egui::{Align2, Area, Color32, CursorIcon, Event, Id, Order, PaintCallback, Rect, RichText, Sense, Ui};
use syracuse_machine::Frame;

use super::{theme, widgets};
use crate::window::app::App;
use crate::window::emulator::pacing::duration;
use crate::window::emulator::{Command, Motion};
use crate::window::picture::{self, Crop, PicturePaint};
use crate::window::prefs::hotkeys::Action;
use crate::window::prefs::{Filter, MouseMode};

const HINT_TIME: Duration = Duration::from_secs(4);
/// Of the picture's height. The icon bar is 132 of the 960 units in the shortest desktop modes.
const ICON_BAR_SHARE: f32 = 0.15;
const CAPTION_SHARE: f32 = 0.07;

impl App {
    /// The part of the stage in which things may float. It leaves the desktop's icon bar, or a caption, showing.
    pub(super) fn floating_room(&self, stage: Rect) -> Rect {
        let picture = self.views.picture_place.filter(|_| !self.views.library.is_open && !self.debugger_is_open());
        let Some(picture) = picture else { return stage };
        let share = if self.details.rom.path.is_some() { ICON_BAR_SHARE } else { CAPTION_SHARE };
        // A tall window has room under the picture, but what is there is easily missed.
        stage.with_max_y(picture.bottom() - picture.height() * share)
    }

    /// Whether the guest's pointer follows the host's. If not, a click captures the mouse.
    pub(super) fn pointer_follows(&self) -> bool {
        match self.prefs.input.mouse {
            MouseMode::Auto => self.status.frame.as_ref().is_some_and(|(frame, _)| frame.cursor.is_some()),
            MouseMode::Follow => true,
            MouseMode::Capture => false,
        }
    }

    pub(super) fn screen(&mut self, ui: &mut Ui) {
        let (area, response) = ui.allocate_exact_size(ui.available_size_before_wrap(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, "The machine's screen"));
        ui.painter().rect_filled(area, 0.0, Color32::BLACK);
        let Some((frame, made)) = self.status.frame.clone() else { return };
        let Some(crop) = Crop::of(&frame, self.prefs.picture.border) else { return };
        if self.views.shown_frame.replace(made) != Some(made) {
            self.display.frames_shown += 1;
        }
        let scale = ui.pixels_per_point();
        let shown =
            picture::place(crop.size(), picture::pixel_aspect(&frame), self.prefs.picture.scaling, area * scale)
                / scale;
        self.views.picture_place = Some(shown);
        let blend = self.blend(&frame, made.elapsed());
        if blend.is_some() {
            ui.ctx().request_repaint();
        }
        if !self.mouse.captured {
            self.free_mouse(ui, response.contains_pointer(), crop, shown, frame.cursor.is_some());
        }
        let paint = PicturePaint { frame, blend, crop, filter: self.prefs.picture.filter };
        ui.painter().add(PaintCallback { rect: shown, callback: Arc::new(paint) });
        if self.debugger_is_open() && self.keyboard.on_picture {
            ui.painter().rect_stroke(area, 0.0, (2.0, theme::ACCENT), egui::StrokeKind::Inside);
        }
    }

    fn blend(&self, frame: &Frame, age: Duration) -> Option<(Arc<Frame>, f32)> {
        let (period, refresh) = (duration(frame.period), self.display.refresh);
        let is_wanted = self.prefs.picture.even_motion && self.display.has_gpu && picture::judders(period, refresh);
        // Blending goes on a little past its need, to keep painting in step with the display.
        let is_moving = self.status.gauges.motion == Motion::RealTime && age < period * 2;
        let previous = self.status.previous_frame.as_ref().filter(|_| is_wanted && is_moving)?;
        let is_alike = (previous.width, previous.pixels.len()) == (frame.width, frame.pixels.len());
        is_alike.then(|| (previous.clone(), picture::newer_share(age, refresh)))
    }

    /// The mouse while it is not captured.
    fn free_mouse(&mut self, ui: &Ui, is_over: bool, crop: Crop, shown: Rect, guest_has_pointer: bool) {
        let is_ours = !self.is_covered() && (is_over || self.machine_holds_a_button());
        let follows = self.pointer_follows();
        let pointer = ui.ctx().pointer_latest_pos().filter(|_| is_ours && follows);
        let is_curved = self.prefs.picture.filter == Filter::Crt && self.display.has_gpu;
        let flattened = pointer.map(|pointer| if is_curved { picture::flatten(shown, pointer) } else { pointer });
        let target = flattened.map(|pointer| crop.pixel_at(shown, pointer));
        let last = std::mem::replace(&mut self.mouse.followed_to, target);
        match (last, target) {
            _ if last == target => {}
            // With no pointer to steer by, the best that can be done is to pass on the movement.
            (Some(last), Some(target)) if !guest_has_pointer => {
                self.emulator.move_mouse((target - last) / crop.size() * 512.0);
            }
            _ => self.emulator.send(Command::Follow(target)),
        }
        let is_live = self.status.gauges.motion != Motion::Paused;
        if guest_has_pointer && is_live && pointer.is_some_and(|pointer| shown.contains(pointer)) {
            ui.ctx().set_cursor_icon(CursorIcon::None);
        }
        for event in ui.input(|input| input.events.clone()) {
            if let Event::MouseWheel { unit, delta, .. } = event
                && is_ours
                && guest_has_pointer
            {
                self.turn_wheel(unit, delta);
            }
            let Event::PointerButton { button, pressed, modifiers, .. } = event else { continue };
            if pressed {
                self.keyboard.on_picture = is_ours;
            }
            if !pressed || (is_ours && follows) {
                self.views.invited &= !pressed;
                self.mouse_button(button, pressed, modifiers.shift);
            } else if is_ours && is_live {
                self.capture_mouse();
            }
        }
    }

    pub(super) fn overlays(&mut self, ctx: &egui::Context, stage: Rect) {
        let room = self.floating_room(stage);
        let banner = |id: &str, pivot: Align2, text: RichText| {
            let area = Area::new(Id::new(id)).order(Order::Middle).interactable(false).pivot(pivot);
            area.fixed_pos(pivot.pos_in_rect(&room.shrink(12.0))).show(ctx, |ui| {
                theme::card().show(ui, |ui| ui.add(egui::Label::new(text).extend()));
            });
        };
        if ctx.input(|input| !input.raw.hovered_files.is_empty()) {
            ctx.layer_painter(egui::LayerId::background()).rect_filled(stage, 0.0, Color32::from_black_alpha(150));
            let words = if self.is_playing_a_title() { "Drop to open, or to insert a floppy" } else { "Drop to open" };
            banner("drop", Align2::CENTER_CENTER, RichText::new(words).heading());
        }
        let hint_left = self.views.captured_at.and_then(|at| HINT_TIME.checked_sub(at.elapsed()));
        if let Some(left) = hint_left.filter(|_| self.mouse.captured) {
            ctx.request_repaint_after(left);
            banner("mouse hint", Align2::CENTER_BOTTOM, RichText::new(self.how_to_free_the_mouse()));
        }
        if self.views.library.is_open || self.debugger_is_open() {
            return;
        }
        let sign = match self.status.gauges.motion {
            Motion::Paused if self.status.frame.is_some() && !self.file_dialog.is_open() && self.dialogs.is_empty() => {
                "⏸ Paused"
            }
            Motion::Turbo => "⏩ Turbo",
            Motion::Rewinding => "⏪ Rewinding",
            _ => "",
        };
        if !sign.is_empty() {
            banner("motion", Align2::RIGHT_BOTTOM, RichText::new(sign));
        }
        if self.views.invited && !self.views.settings.is_open {
            let area = Area::new(Id::new("invitation")).pivot(Align2::CENTER_BOTTOM);
            area.fixed_pos(room.center_bottom()).show(ctx, |ui| {
                theme::card().show(ui, |ui| self.invitation(ui));
            });
        }
    }

    pub(super) fn how_to_free_the_mouse(&self) -> String {
        match Action::Mouse.chord(&self.prefs.hotkeys) {
            Some(chord) => format!("{chord} frees the mouse"),
            None => "Switch to another window to free the mouse".to_owned(),
        }
    }

    fn invitation(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            if ui.ctx().content_rect().width() > 700.0 {
                ui.add(self.views.logo(ui.ctx(), 40.0));
                ui.vertical(|ui| {
                    let words = match self.display.takes_drops {
                        true => "Drop a disc, archive or folder here to play it",
                        false => "Open a disc, archive or program to play it",
                    };
                    ui.add(egui::Label::new(RichText::new(words).size(15.0)).extend());
                    let aside = if self.pointer_follows() {
                        "Or look around the desktop."
                    } else {
                        "Or click the picture and fly."
                    };
                    ui.label(RichText::new(aside).color(theme::MUTED));
                });
                ui.add_space(10.0);
            }
            let resumable = self.views.last_played.clone().filter(|recent| recent.can_resume);
            if let Some(recent) = &resumable {
                let name: String = recent.title.name.chars().take(20).collect();
                if widgets::primary_button(ui, &format!("Resume {name}")).clicked() {
                    self.resume(&recent.title);
                }
            }
            let open = if resumable.is_some() { widgets::button } else { widgets::primary_button };
            if open(ui, "Open a file…").clicked() {
                self.perform(Action::Open);
            }
            if widgets::button(ui, "Library").clicked() {
                self.perform(Action::Library);
            }
            self.views.invited &= !ui.add(egui::Button::new("🗙").frame(false)).on_hover_text("Hide this").clicked();
        });
    }
}
