//! The menu bar.

use std::path::Path;

use egui::{Align, Button, Layout, Response, Sense, Ui, vec2};
use syracuse_machine::{Engine, Key};
use syracuse_media::adfs::Format;
use syracuse_session::{RomChoice, Session, Start};

use super::settings::Page;
use super::{Dialog, MenuFocus, RomQuestion};
use crate::window::app::{App, NOT_INSERTED, Purpose};
use crate::window::emulator::{Motion, Outcome};
use crate::window::prefs::hotkeys::Action;
use crate::window::prefs::{Filter, KeyMode, MouseMode, Scaling};
use crate::window::remark::Remark;

pub(super) const BAR_ID: &str = "menu bar";
const ENGINES: [(Engine, &str); 3] =
    [(Engine::Fast, "Fast"), (Engine::Portable, "Portable"), (Engine::Reference, "Reference")];
const GDB_PORT: u16 = 3333;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NewDisc(Format);

impl NewDisc {
    const KINDS: [(Format, &str); 5] = [
        (Format::E, "Floppy, 800 KB (for any machine)…"),
        (Format::F, "Floppy, 1.6 MB (A5000 and later)…"),
        (Format::St506 { megabytes: 40 }, "Hard disc, 40 MB (A440)…"),
        (Format::Ide { megabytes: 100 }, "Hard disc, 100 MB (A5000 and later)…"),
        (Format::Ide { megabytes: 500 }, "Hard disc, 500 MB (A5000 and later)…"),
    ];

    pub fn is_floppy(self) -> bool {
        self.0.floppy().is_some()
    }

    pub fn create(self, path: &Path) -> Result<(), syracuse_session::Error> {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let name: String = stem.chars().filter(char::is_ascii_alphanumeric).take(10).collect();
        syracuse_session::create_disc(path, self.0, if name.len() < 2 { "Disc" } else { &name })
    }
}

/// A menu item with room for a tick at its left.
pub(super) fn entry(ui: &mut Ui, label: &str, ticked: bool, shortcut: &str) -> Response {
    let tick = egui::Atom::custom(ui.next_auto_id(), vec2(14.0, 14.0));
    let response = ui.add(Button::new((tick, label)).shortcut_text(shortcut));
    if ticked {
        let at = response.rect.left_center() + vec2(13.0, 0.0);
        let points = vec![at + vec2(-4.5, 0.0), at + vec2(-1.5, 3.5), at + vec2(4.5, -4.0)];
        ui.painter().line(points, (1.8, super::theme::ACCENT));
    }
    close_on_click(response)
}

/// egui closes a menu for the mouse, but not for the keyboard.
pub(super) fn close_on_click(response: Response) -> Response {
    if response.clicked() {
        egui::Popup::close_all(&response.ctx);
        response.ctx.data_mut(|data| data.insert_temp(egui::Id::new(BAR_ID), true));
    }
    response
}

pub(super) fn item(ui: &mut Ui, label: &str) -> bool {
    entry(ui, label, false, "").clicked()
}

fn toggle(ui: &mut Ui, label: &str, value: &mut bool) {
    *value ^= entry(ui, label, *value, "").clicked();
}

pub(super) fn submenu(ui: &mut Ui, label: &str, content: impl FnOnce(&mut Ui)) {
    ui.menu_button((egui::Atom::custom(ui.next_auto_id(), vec2(14.0, 14.0)), label), content);
}

fn one_of<T: Copy + PartialEq>(ui: &mut Ui, label: &str, value: &mut T, choices: &[(T, &str)]) {
    submenu(ui, label, |ui| {
        for &(choice, label) in choices {
            if entry(ui, label, *value == choice, "").clicked() {
                *value = choice;
            }
        }
    });
}

fn menu_style(style: &mut egui::Style) {
    egui::containers::menu::menu_style(style);
    style.spacing.button_padding = vec2(8.0, 4.0);
    style.spacing.item_spacing = vec2(2.0, 1.0);
    style.visuals.widgets.active.weak_bg_fill = super::theme::ACCENT_FILL;
    style.wrap_mode = Some(egui::TextWrapMode::Extend);
}

impl App {
    pub(super) fn menu_bar(&mut self, ui: &mut Ui) {
        type Menu = fn(&mut App, &mut Ui);
        const MENUS: [(&str, Menu); 8] = [
            ("File", App::file_menu),
            ("Machine", App::machine_menu),
            ("Discs", App::discs_menu),
            ("States", App::states_menu),
            ("View", App::view_menu),
            ("Input", App::input_menu),
            ("Debug", App::debug_menu),
            ("Help", App::help_menu),
        ];
        let bar = ui.interact(ui.max_rect(), egui::Id::new(BAR_ID), Sense::hover());
        let was_open = egui::Popup::is_any_open(ui.ctx());
        ui.add_space(3.0);
        let config = egui::containers::menu::MenuConfig::new().style(menu_style);
        egui::MenuBar::new().style(menu_style).config(config).ui(ui, |ui| {
            let mut titles = Vec::new();
            for (name, menu) in MENUS {
                titles.push(ui.menu_button(name, |ui| menu(self, ui)).response);
            }
            slide_between_menus(ui.ctx(), &titles);
            if self.views.menu_focus == MenuFocus::Wanted {
                self.views.menu_focus = MenuFocus::On;
                titles[0].request_focus();
            }
            if ui.available_width() > 150.0 {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.tool_bar(ui));
            }
        });
        let chose = ui.data_mut(|data| data.remove_temp::<bool>(bar.id)).is_some();
        let left = ui.input(|input| input.pointer.any_pressed() || (input.key_pressed(egui::Key::Escape) && !was_open));
        if chose || left {
            self.views.menu_focus = MenuFocus::Off;
        }
        // A menu's title must not look as if it still had the keys.
        if self.machine_has_keyboard() || chose {
            ui.memory_mut(|memory| memory.focused().into_iter().for_each(|id| memory.surrender_focus(id)));
        }
    }

    fn tool_bar(&mut self, ui: &mut Ui) {
        let is_paused = self.status.gauges.motion == Motion::Paused;
        for (sign, action, is_on) in [
            ("⛶", Action::FullScreen, self.display.full_screen),
            ("⏩", Action::Turbo, self.turbo),
            (if is_paused { "▶" } else { "⏸" }, Action::Pause, false),
            ("⏪", Action::Rewind, false),
        ] {
            let response = ui.add(Button::new(sign).selected(is_on).min_size(vec2(30.0, 0.0)));
            let response = response.on_hover_text(format!("{}   {}", action.label(), self.shortcut(action)));
            self.views.rewind_button_held |= action == Action::Rewind && response.is_pointer_button_down_on();
            if response.clicked() {
                self.perform(action);
            }
        }
    }

    pub(super) fn shortcut(&self, action: Action) -> String {
        action.chord(&self.prefs.hotkeys).map(|chord| chord.to_string()).unwrap_or_default()
    }

    pub(super) fn action(&mut self, ui: &mut Ui, action: Action) {
        let ticked = match action {
            Action::Pause => self.status.gauges.motion == Motion::Paused,
            Action::Library => self.views.library.is_open,
            Action::Turbo => self.turbo,
            Action::Record => self.status.gauges.filming,
            Action::FullScreen => self.display.full_screen,
            Action::Mute => self.prefs.sound.mute,
            Action::Keypad => self.keyboard.map.laptop_keypad,
            Action::Debugger => self.debugger_is_open(),
            _ => false,
        };
        if entry(ui, action.label(), ticked, &self.shortcut(action)).clicked() {
            self.perform(action);
        }
    }

    pub(super) fn picker(&mut self, ui: &mut Ui, label: &str, purpose: Purpose) {
        if item(ui, label) {
            self.pick(purpose);
        }
    }

    fn file_menu(&mut self, ui: &mut Ui) {
        self.action(ui, Action::Open);
        self.picker(ui, "Open a folder…", Purpose::OpenFolder);
        submenu(ui, "Open recent", |ui| self.recent_menu(ui));
        self.action(ui, Action::Library);
        ui.separator();
        self.picker(ui, "Install an Acorn ROM…", Purpose::InstallRom);
        self.action(ui, Action::Settings);
        ui.separator();
        self.action(ui, Action::Screenshot);
        self.action(ui, Action::Record);
        ui.separator();
        self.action(ui, Action::Quit);
    }

    fn recent_menu(&mut self, ui: &mut Ui) {
        let recent = self.views.library.recent(&self.profile, ui.ctx());
        if recent.is_empty() {
            ui.add_enabled(false, Button::new("Nothing yet"));
        }
        for tile in recent.iter().take(8) {
            let picture =
                tile.picture.as_ref().map_or(egui::Atom::custom(ui.next_auto_id(), vec2(50.0, 40.0)), |picture| {
                    egui::Image::new((picture.id(), vec2(50.0, 40.0))).corner_radius(3).into()
                });
            if ui.button((picture, format!(" {}", tile.name))).clicked() {
                self.open_tile(tile);
                self.views.menu_focus = MenuFocus::Off;
                egui::Popup::close_all(ui.ctx());
            }
        }
    }

    fn machine_menu(&mut self, ui: &mut Ui) {
        for action in [Action::Pause, Action::NextFrame, Action::Turbo] {
            self.action(ui, action);
        }
        if entry(ui, "Rewind 5 seconds", false, &format!("hold {}", self.shortcut(Action::Rewind))).clicked() {
            self.emulator.act(|session| _ = session.debugger_mut().rewind(syracuse_machine::Time::from_secs(5)));
        }
        ui.separator();
        toggle(ui, "Fast-forward disc loading", &mut self.prefs.speed.fast_loading);
        self.with_unlimited_cpu(|is_on| toggle(ui, "Unlimited processor speed", is_on));
        self.action(ui, Action::Mute);
        ui.separator();
        self.action(ui, Action::Reset);
        if item(ui, "Switch off and on") {
            self.restart_with(|_| {});
        }
        if self.own_title().is_some() && item(ui, "Restart with another program…") {
            self.restart_with(|options| options.start = Start::Ask);
        }
        if self.own_title().is_some() && item(ui, "Restart without starting the program") {
            self.restart_with(|options| options.start = Start::Nothing);
        }
        if self.details.rom.path.is_some() && item(ui, "Restart on the built-in system") {
            self.restart_with(|options| options.machine.rom = Some(RomChoice::Builtin));
        }
        ui.separator();
        if item(ui, "Start the RISC OS desktop") {
            self.start_desktop();
        }
        if item(ui, "Start the bundled demo") {
            let mut options = self.fresh_options(Vec::new());
            options.start = Start::Demo;
            options.machine.rom = Some(RomChoice::Builtin);
            self.open(options);
        }
        ui.separator();
        if item(ui, "Model, memory and ROM…") {
            self.open_settings(Page::Machine);
        }
    }

    fn start_desktop(&mut self) {
        let usual = self.profile.machine(None).rom.filter(|rom| *rom != RomChoice::Builtin);
        let installed = || self.profile.roms().into_iter().find_map(|rom| rom.path).map(RomChoice::Path);
        match usual.or(self.details.rom.path.clone().map(RomChoice::Path)).or_else(installed) {
            Some(rom) => {
                let mut options = self.fresh_options(Vec::new());
                options.machine.rom = Some(rom);
                self.open(options);
            }
            None => self.ask_for_rom(RomQuestion::default()),
        }
    }

    fn discs_menu(&mut self, ui: &mut Ui) {
        for drive in 0..4 {
            let inserted = self.details.discs.iter().position(|disc| disc.drive == Some(drive));
            let name = inserted.map_or("empty", |index| &self.details.discs[index].name);
            submenu(ui, &format!("Drive {drive}: {name}"), |ui| self.drive_menu(ui, drive, inserted));
        }
        self.action(ui, Action::NextDisc);
        ui.separator();
        self.picker(ui, "Attach a hard disc and restart…", Purpose::AttachHardDisc);
        if !self.details.options.files.is_empty() {
            submenu(ui, "Detach a file and restart", |ui| self.detach_menu(ui));
        }
        if item(ui, "Share a folder…") {
            self.open_settings(Page::Ports);
        }
        submenu(ui, "New blank disc", |ui| {
            for (format, label) in NewDisc::KINDS {
                self.picker(ui, label, Purpose::NewDisc(NewDisc(format)));
            }
        });
        ui.separator();
        toggle(ui, "Drive noise", &mut self.prefs.sound.drive_noise);
    }

    fn detach_menu(&mut self, ui: &mut Ui) {
        for (index, file) in self.details.options.files.clone().into_iter().enumerate() {
            if item(ui, &file.file_name().unwrap_or(file.as_os_str()).to_string_lossy()) {
                self.restart_with(|options| {
                    options.files.remove(index);
                    if index == 0 {
                        options.start = Start::Auto;
                    }
                });
            }
        }
    }

    fn drive_menu(&mut self, ui: &mut Ui, drive: u8, inserted: Option<usize>) {
        self.picker(ui, "Insert a disc image…", Purpose::Insert(drive));
        if let Some(index) = inserted {
            if item(ui, "Eject") {
                self.emulator.act(move |session| session.eject(drive));
            }
            let is_protected = self.details.discs[index].write_protected;
            if entry(ui, "Write-protected", is_protected, "").clicked() {
                self.emulator.act(move |session| session.set_write_protected(index, !is_protected));
            }
        }
        if !self.details.discs.is_empty() {
            ui.separator();
        }
        for (index, disc) in self.details.discs.iter().enumerate() {
            if entry(ui, &disc.name, inserted == Some(index), "").clicked() {
                self.emulator.job(NOT_INSERTED, move |session| session.insert(drive, index).map(|()| None));
            }
        }
    }

    fn view_menu(&mut self, ui: &mut Ui) {
        self.action(ui, Action::FullScreen);
        ui.separator();
        let picture = &mut self.prefs.picture;
        for &(filter, label) in Filter::CHOICES {
            if entry(ui, label, picture.filter == filter, "").clicked() {
                picture.filter = filter;
            }
        }
        ui.separator();
        one_of(ui, "Size", &mut picture.scaling, Scaling::CHOICES);
        toggle(ui, "Show the border", &mut picture.border);
        toggle(ui, "Even motion", &mut picture.even_motion);
        toggle(ui, "Status bar", &mut self.prefs.app.status_bar);
    }

    fn input_menu(&mut self, ui: &mut Ui) {
        self.action(ui, Action::Mouse);
        one_of(ui, "Mouse", &mut self.prefs.input.mouse, MouseMode::CHOICES);
        one_of(ui, "Keys", &mut self.prefs.input.keys, KeyMode::CHOICES);
        ui.separator();
        for action in [Action::Paste, Action::Keypad, Action::Break, Action::Copy] {
            self.action(ui, action);
        }
        submenu(ui, "Press another key", |ui| {
            for (key, label) in [
                (Key::F12, "F12 (the command line)"),
                (Key::PRINT, "Print"),
                (Key::CAPS_LOCK, "Caps Lock"),
                (Key::SCROLL_LOCK, "Scroll Lock"),
                (Key::NUM_LOCK, "Num Lock"),
                (Key::INSERT, "Insert"),
                (Key::POUND, "£"),
                (Key::KEYPAD_HASH, "Keypad #"),
            ] {
                if item(ui, label) {
                    self.tap(key);
                }
            }
            for (modifier, label) in [(Key::LEFT_SHIFT, "Shift+Break"), (Key::LEFT_CTRL, "Ctrl+Break")] {
                if item(ui, label) {
                    self.press_break_with(modifier);
                }
            }
        });
        ui.separator();
        for (page, label) in
            [(Page::Input, "Mouse and keyboard…"), (Page::Gamepads, "Gamepads…"), (Page::Hotkeys, "Hotkeys…")]
        {
            if item(ui, label) {
                self.open_settings(page);
            }
        }
    }

    fn debug_menu(&mut self, ui: &mut Ui) {
        self.action(ui, Action::Debugger);
        let mut engine = self.details.engine;
        one_of(ui, "Engine", &mut engine, &ENGINES);
        if engine != self.details.engine {
            self.emulator.act(move |session| session.set_engine(engine));
        }
        if entry(ui, "Listen for GDB", self.details.serves_gdb, "").clicked() {
            self.emulator.job("GDB cannot be listened for", toggle_gdb);
        }
        if self.debugger_is_open() {
            ui.separator();
            self.with_workbench(|panels, bench| panels.menu(ui, bench));
        }
    }

    fn help_menu(&mut self, ui: &mut Ui) {
        self.action(ui, Action::Menu);
        if item(ui, "Getting started") {
            self.ask(Dialog::Help);
        }
        if item(ui, "About Syracuse") {
            self.ask(Dialog::About);
        }
    }
}

fn toggle_gdb(session: &mut Session) -> Outcome {
    if session.gdb_status().is_some() {
        return Ok((!session.stop_serving_gdb()).then(|| Remark::warning("GDB is connected: detach it first")));
    }
    let port = session.listen_for_gdb(GDB_PORT).or_else(|_| session.listen_for_gdb(0))?;
    Ok(Some(Remark::done(format!("GDB can connect with: target remote 127.0.0.1:{port}"))))
}

/// With one menu open, pointing at another's title, or moving the focus to it, opens that one instead.
fn slide_between_menus(ctx: &egui::Context, titles: &[Response]) {
    let is_open = |title: &Response| egui::Popup::is_id_open(ctx, egui::Popup::default_response_id(title));
    let has_moved = ctx.input(|input| {
        input.pointer.delta() != egui::Vec2::ZERO && !input.pointer.any_down() && !input.pointer.any_released()
    });
    let wanted = titles.iter().find(|title| (has_moved && title.hovered()) || title.gained_focus());
    if let Some(title) = wanted.filter(|title| !is_open(title) && titles.iter().any(is_open)) {
        egui::Popup::open_id(ctx, egui::Popup::default_response_id(title));
        ctx.request_repaint();
    }
}
