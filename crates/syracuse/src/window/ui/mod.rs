//! What the window shows, drawn with egui.

mod dialogs;
mod library;
mod machine_page;
mod menus;
mod rom_question;
mod screen;
mod settings;
mod states_menu;
mod status_bar;
mod theme;
mod toasts;
mod widgets;

use std::collections::HashMap;
use std::time::Instant;

use egui::{CentralPanel, Color32, Frame, Margin, TextureHandle, TopBottomPanel, Ui};
use syracuse_session::{Profile, Recent};

pub(super) use self::dialogs::Dialog;
use self::library::Library;
pub(super) use self::menus::NewDisc;
pub(super) use self::rom_question::RomQuestion;
use self::settings::Settings;
pub(super) use self::theme::apply_theme;
use self::toasts::Toasts;
pub(super) use self::widgets::steer_in_menus;
use super::app::{App, Purpose};
use super::debugger::Workbench;
use super::emulator::Command;
use super::prefs::Prefs;

const MENU_BAR_HEIGHT: f32 = 30.0;
const STATUS_BAR_HEIGHT: f32 = 26.0;
const CARD_HEIGHT: f32 = 60.0;

pub(super) fn bars_height(prefs: &Prefs) -> f32 {
    MENU_BAR_HEIGHT + if prefs.app.status_bar { STATUS_BAR_HEIGHT } else { 0.0 }
}

/// Whether the keyboard is working the menus.
#[derive(Clone, Copy, Default, PartialEq)]
enum MenuFocus {
    #[default]
    Off,
    Wanted,
    On,
}

/// The state of everything on view.
#[derive(Default)]
pub(super) struct Views {
    pub toasts: Toasts,
    pub library: Library,
    pub settings: Settings,
    pub debugger_open: bool,
    /// The first start's invitation is showing.
    pub invited: bool,
    pub rewind_button_held: bool,
    /// What led to the file dialog for a ROM, to be asked again unless that brings one.
    pub rom_question: Option<RomQuestion>,
    pub slot_pictures: HashMap<u8, TextureHandle>,
    pub panels: super::debugger::Panels,
    menu_focus: MenuFocus,
    last_played: Option<Recent>,
    captured_at: Option<Instant>,
    /// When the frame that was last shown was made.
    shown_frame: Option<Instant>,
    /// Where it was shown.
    picture_place: Option<egui::Rect>,
    logo: Option<TextureHandle>,
}

impl Views {
    pub(super) fn new(profile: &Profile, invited: bool) -> Self {
        let last_played = if invited { profile.recent().into_iter().next() } else { None };
        Self { invited, last_played, ..Self::default() }
    }

    pub(super) fn covers_machine(&self) -> bool {
        self.library.is_open || self.settings.is_open || self.menu_focus != MenuFocus::Off
    }

    pub(super) fn machine_opened(&mut self) {
        self.invited = false;
        self.library.is_open = false;
        self.settings.is_open = false;
        self.toasts.withdraw_offers();
    }

    pub(super) fn toggle_menu_focus(&mut self) {
        self.menu_focus = if self.menu_focus == MenuFocus::Off { MenuFocus::Wanted } else { MenuFocus::Off };
    }

    pub(super) fn hint_at_freeing_the_mouse(&mut self) {
        self.captured_at = Some(Instant::now());
    }

    fn logo(&mut self, ctx: &egui::Context, points: f32) -> egui::Image<'static> {
        let load = || {
            let image = egui::ColorImage::from_rgba_unmultiplied([128; 2], &super::icon::rgba(128));
            ctx.load_texture("logo", image, egui::TextureOptions::LINEAR)
        };
        egui::Image::new((self.logo.get_or_insert_with(load).id(), egui::Vec2::splat(points)))
    }
}

impl App {
    pub(super) fn ui(&mut self, ctx: &egui::Context) {
        steer_in_menus(ctx);
        self.update();
        self.status = self.emulator.status();
        let dropped: Vec<_> =
            ctx.input(|input| input.raw.dropped_files.iter().filter_map(|file| file.path.clone()).collect());
        // Our own file dialog takes a drop as its choice.
        if !dropped.is_empty() && !self.file_dialog.is_open() {
            self.take_dropped(dropped);
        }

        let bar = Frame::new().fill(theme::BAR).inner_margin(Margin::symmetric(8, 0));
        let shows_bars = !self.display.full_screen || self.debugger_is_open() || self.views.library.is_open;
        self.views.rewind_button_held = false;
        if shows_bars || self.wants_menus_in_full_screen(ctx) {
            let panel =
                TopBottomPanel::top("menus").exact_height(MENU_BAR_HEIGHT).frame(bar).show_separator_line(false);
            panel.show(ctx, |ui| self.menu_bar(ui));
        }
        if shows_bars && self.prefs.app.status_bar {
            let panel =
                TopBottomPanel::bottom("status").exact_height(STATUS_BAR_HEIGHT).frame(bar).show_separator_line(false);
            panel.show(ctx, |ui| self.status_bar(ui));
        }
        let stage = ctx.available_rect();
        let fill = if self.views.library.is_open || self.debugger_is_open() { theme::PAGE } else { Color32::BLACK };
        CentralPanel::default().frame(Frame::new().fill(fill)).show(ctx, |ui| {
            if self.views.library.is_open {
                self.library(ui);
            } else if self.debugger_is_open() {
                self.with_workbench(|panels, bench| panels.show(ui, bench));
            } else {
                self.screen(ui);
            }
        });
        self.overlays(ctx, stage);
        if let Some((purpose, paths)) = self.file_dialog.update(ctx) {
            self.picked(purpose, paths);
            // The key that answered it must not answer what it leads to as well.
            ctx.input_mut(|input| input.events.clear());
        }
        if !self.file_dialog.is_open() {
            self.settings(ctx);
            self.dialog(ctx);
        }
        // Clear of the invitation, or of the hint about the mouse.
        let taken = if self.views.invited || self.mouse.captured { CARD_HEIGHT } else { 0.0 };
        let room = self.floating_room(stage);
        if let Some(offer) = self.views.toasts.show(ctx, room.with_max_y(room.max.y - taken)) {
            self.take_up(offer);
        }
        self.update();
    }

    fn wants_menus_in_full_screen(&self, ctx: &egui::Context) -> bool {
        let at_the_top = ctx.pointer_hover_pos().is_some_and(|pointer| pointer.y < 2.0)
            || ctx.read_response(egui::Id::new(menus::BAR_ID)).is_some_and(|bar| bar.contains_pointer());
        self.views.menu_focus != MenuFocus::Off || egui::Popup::is_any_open(ctx) || (at_the_top && !self.mouse.captured)
    }

    fn with_workbench(&mut self, work: impl FnOnce(&mut super::debugger::Panels, &mut Workbench<'_>)) {
        let shared = self.emulator.shared();
        let is_covered = !self.dialogs.is_empty() || self.file_dialog.is_open() || self.views.covers_machine();
        let has_keyboard = !self.keyboard.on_picture && !is_covered;
        let (mut panels, mut output) = (std::mem::take(&mut self.views.panels), std::mem::take(&mut self.output));
        let mut picture = |ui: &mut Ui| self.screen(ui);
        work(
            &mut panels,
            &mut Workbench { session: &mut shared.session(), output: &mut output, picture: &mut picture, has_keyboard },
        );
        if let Some(file) = panels.take_wanted_file() {
            self.pick(Purpose::Debugger(file));
        }
        if panels.wants_to_quit {
            self.quit(0);
        }
        self.views.panels = panels;
        self.output = output;
        self.emulator.send(Command::Wake);
    }
}
