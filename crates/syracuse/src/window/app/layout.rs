//! One paint of the window: which views are shown, where, and in what order.

use egui::{CentralPanel, Color32, Context, Frame, Margin, Rect, TopBottomPanel};

use super::App;
use crate::window::emulator::Motion;
use crate::window::ui::common::{theme, widgets};
use crate::window::ui::menus::{MenuBar, MenuFocus};
use crate::window::ui::overlays::banners;

const MENU_BAR_HEIGHT: f32 = 30.0;
const STATUS_BAR_HEIGHT: f32 = 26.0;
/// Of the invitation, or of the hint about the mouse.
const CARD_HEIGHT: f32 = 60.0;

impl App {
    pub fn bars_height(&self) -> f32 {
        MENU_BAR_HEIGHT + if self.prefs.app.status_bar { STATUS_BAR_HEIGHT } else { 0.0 }
    }

    pub fn ui(&mut self, ctx: &Context) {
        widgets::steer_in_menus(ctx);
        self.update();
        self.status = self.emulator.status();
        let dropped: Vec<_> =
            ctx.input(|input| input.raw.dropped_files.iter().filter_map(|file| file.path.clone()).collect());
        // Our own file dialog takes a drop as its choice.
        if !dropped.is_empty() && !self.file_dialog.is_open() {
            self.take_dropped(dropped);
        }

        self.show_bars(ctx);
        // All that the bars leave.
        let stage = ctx.available_rect();
        let fill = if self.picture_has_the_stage() { Color32::BLACK } else { theme::PAGE };
        CentralPanel::default().frame(Frame::new().fill(fill)).show(ctx, |ui| match self.views.library.is_open {
            true => self.show_library(ui),
            false => self.show_machine(ui),
        });
        self.show_overlays(ctx, stage);
        self.show_modals(ctx);
        self.show_toasts(ctx, stage);
        self.update();
    }

    fn picture_has_the_stage(&self) -> bool {
        !self.views.library.is_open && !self.debugger.is_open
    }

    fn show_bars(&mut self, ctx: &Context) {
        let frame = Frame::new().fill(theme::BAR).inner_margin(Margin::symmetric(8, 0));
        let bar = |panel: TopBottomPanel, height| panel.exact_height(height).frame(frame).show_separator_line(false);
        let shows_bars = !self.display.full_screen || !self.picture_has_the_stage();
        self.pace.is_rewind_button_held = false;
        if shows_bars || self.wants_menus_in_full_screen(ctx) {
            bar(TopBottomPanel::top("menus"), MENU_BAR_HEIGHT).show(ctx, |ui| self.show_menu_bar(ui));
        }
        if shows_bars && self.prefs.app.status_bar {
            bar(TopBottomPanel::bottom("status"), STATUS_BAR_HEIGHT).show(ctx, |ui| self.show_status_bar(ui));
        }
    }

    fn wants_menus_in_full_screen(&self, ctx: &Context) -> bool {
        let is_pointed_at = MenuBar::is_pointed_at(ctx) && !self.mouse.captured;
        self.views.menu_focus != MenuFocus::Off || egui::Popup::is_any_open(ctx) || is_pointed_at
    }

    /// The part of the stage in which things may float.
    fn floating_room(&self, stage: Rect) -> Rect {
        if self.picture_has_the_stage() {
            self.views.screen.floating_room(stage, self.details.has_acorn_rom() || self.views.screen.shows_pointer())
        } else {
            stage
        }
    }

    fn show_overlays(&mut self, ctx: &Context, stage: Rect) {
        let room = self.floating_room(stage);
        if ctx.input(|input| !input.raw.hovered_files.is_empty()) {
            banners::drop_target(ctx, stage, room, self.is_playing_a_title());
        }
        if let Some(time_left) = self.mouse.hint_time_left() {
            ctx.request_repaint_after(time_left);
            banners::mouse_hint(ctx, room, &self.prefs.hotkeys);
        }
        if !self.picture_has_the_stage() {
            return;
        }
        let motion = self.status.gauges.motion;
        // A machine that has yet to start, or that waits for an answer, was not paused by the user.
        let is_waiting = self.status.frame.is_none() || self.file_dialog.is_open() || !self.dialogs.is_empty();
        if motion != Motion::Paused || !is_waiting {
            banners::motion(ctx, room, motion);
        }
        if self.views.invited && !self.views.settings.is_open {
            self.show_invitation(ctx, room);
        }
        if let Some(display) = self.views.screen.display_area() {
            self.views.callout.take_if(|callout| !callout.show(ctx, display, !self.prefs.input.trackpad));
        }
    }

    fn show_modals(&mut self, ctx: &Context) {
        if let Some((purpose, paths)) = self.file_dialog.update(ctx) {
            self.picked(purpose, paths);
            // The key that answered it must not answer what it leads to as well.
            ctx.input_mut(|input| input.events.clear());
        }
        if self.file_dialog.is_open() {
            return;
        }
        if self.views.settings.is_open {
            self.show_settings(ctx);
        }
        self.show_dialog(ctx);
    }

    fn show_toasts(&mut self, ctx: &Context, stage: Rect) {
        let mut room = self.floating_room(stage);
        if self.views.invited || self.mouse.captured {
            room.max.y -= CARD_HEIGHT;
        }
        if let Some(offer) = self.views.toasts.show(ctx, room) {
            self.take_up(offer);
        }
    }
}
