//! Giving the screen, the library, the settings and the dialogs what they show, and carrying out what they ask for.

use egui::{Context, Rect, Ui};
use syracuse_machine::JoystickInterface;
use syracuse_session::RomChoice;

use super::App;
use super::parts::titles::RecentTitles;
use crate::window::debugger::DebuggerRequest;
use crate::window::emulator::EmulatorCommand;
use crate::window::prefs::MouseMode;
use crate::window::prefs::hotkeys::AppAction;
use crate::window::ui::common::purpose::FilePurpose;
use crate::window::ui::dialogs::DialogAnswer;
use crate::window::ui::library::{LibraryRequest, LibraryView, TileRequest};
use crate::window::ui::overlays::invitation::{Invitation, InvitationRequest};
use crate::window::ui::screen::{MouseState, ScreenRequest, ScreenView};
use crate::window::ui::settings::{PageData, SettingsRequest, SettingsWindow};
use crate::window::ui::status_bar::StatusBar;

impl App {
    /// Whether the guest's pointer follows the host's. If not, a click captures the mouse.
    fn pointer_follows(&self) -> bool {
        match self.prefs.input.mouse {
            MouseMode::Auto => self.status.frame.as_ref().is_some_and(|(frame, _)| frame.cursor.is_some()),
            MouseMode::Follow => true,
            MouseMode::Capture => false,
        }
    }

    fn mouse_state(&self) -> MouseState {
        if self.mouse.captured {
            MouseState::Captured
        } else if self.pointer_follows() {
            MouseState::Following
        } else {
            MouseState::Free
        }
    }

    pub(super) fn show_status_bar(&self, ui: &mut Ui) {
        let bar = StatusBar {
            gauges: &self.status.gauges,
            config: &self.details.config,
            rom_name: &self.details.rom.name,
            discs: &self.details.discs,
            hotkeys: &self.prefs.hotkeys,
            mouse: self.mouse_state(),
            is_muted: self.prefs.sound.mute,
            has_laptop_keypad: self.keyboard.map.laptop_keypad,
        };
        bar.show(ui);
    }

    /// The machine's picture: alone, or as one of the debugger's panels.
    pub(super) fn show_machine(&mut self, ui: &mut Ui) {
        let screen = ScreenView {
            status: &self.status,
            prefs: &self.prefs.picture,
            has_gpu: self.display.has_gpu,
            refresh: self.display.refresh,
            mouse: self.mouse_state(),
            is_dragging: self.mouse.holds_a_button(),
            is_covered: self.is_covered(),
            is_outlined: self.debugger.is_open && self.keyboard.on_picture,
        };
        let panels_have_keyboard = !self.keyboard.on_picture && !self.is_behind_a_view();
        let mut requests = Vec::new();
        let mut picture = |ui: &mut Ui| requests.extend(screen.show(ui, &mut self.views.screen));
        let mut from_debugger = Vec::new();
        if self.debugger.is_open {
            from_debugger = self.debugger.show(ui, &self.emulator, panels_have_keyboard, &mut picture);
        } else {
            picture(ui);
        }
        self.health.count_new_frames(self.views.screen.take_new_frames());
        for request in requests {
            self.obey_screen(request);
        }
        for request in from_debugger {
            match request {
                DebuggerRequest::PickFile(file) => self.pick(FilePurpose::Debugger(file)),
                DebuggerRequest::RunScript(script) => self.emulator.send(EmulatorCommand::RunScript(script)),
                DebuggerRequest::StopScript => self.emulator.send(EmulatorCommand::StopScript),
                DebuggerRequest::Quit => self.quit(0),
            }
        }
    }

    fn obey_screen(&mut self, request: ScreenRequest) {
        match request {
            ScreenRequest::Follow(target) => self.emulator.send(EmulatorCommand::Follow(target)),
            ScreenRequest::MoveMouse(counts) => self.emulator.move_mouse(counts),
            ScreenRequest::TurnWheel(unit, delta) => self.turn_wheel(unit, delta),
            ScreenRequest::Button { button, pressed, shift } => {
                if pressed {
                    self.views.invited = false;
                }
                self.mouse_button(button, pressed, shift);
            }
            ScreenRequest::SetFocus(has_focus) => self.keyboard.on_picture = has_focus,
            ScreenRequest::CaptureMouse => self.capture_mouse(),
        }
    }

    pub(super) fn show_invitation(&mut self, ctx: &Context, room: Rect) {
        let invitation = Invitation {
            resumable: self.views.resumable.as_ref(),
            takes_drops: self.display.takes_drops,
            pointer_follows: self.pointer_follows(),
        };
        let Some(request) = invitation.show(ctx, room) else { return };
        match request {
            InvitationRequest::Resume(title) => self.resume(&title),
            InvitationRequest::OpenFile => self.perform(AppAction::Open),
            InvitationRequest::OpenLibrary => self.perform(AppAction::Library),
            InvitationRequest::Hide => self.views.invited = false,
        }
    }

    pub(super) fn show_library(&mut self, ui: &mut Ui) {
        let state = &mut self.views.library;
        state.scan.follow(self.prefs.app.library.as_ref(), &self.profile, ui.ctx());
        let mut library = LibraryView {
            search: &mut state.search,
            recent: &self.views.recent.tiles(&self.profile, ui.ctx()),
            folder: self.prefs.app.library.as_deref(),
            found: &state.scan.tiles,
            is_scanning: state.scan.is_running(),
            has_keyboard: self.dialogs.is_empty() && !self.views.settings.is_open && !self.file_dialog.is_open(),
        };
        let Some(request) = library.show(ui) else { return };
        match request {
            LibraryRequest::Tile(request) => self.obey_tile(request),
            LibraryRequest::ChooseFolder => self.pick(FilePurpose::Library),
            LibraryRequest::Close => self.views.library.is_open = false,
        }
    }

    pub(super) fn obey_tile(&mut self, request: TileRequest) {
        match request {
            TileRequest::Open(path) => self.open_files(vec![path]),
            TileRequest::Resume(title) => self.resume(&title),
            TileRequest::Forget(title) => {
                self.profile.forget_recent(&title);
                self.views.recent = RecentTitles::default();
            }
        }
    }

    pub(super) fn show_settings(&mut self, ctx: &Context) {
        let state = &mut self.views.settings;
        let mut window = SettingsWindow {
            needs_restart: state.needs_restart(),
            page: &mut state.page,
            title: self.details.own_title().map(|title| title.name.as_str()),
            title_only: self.prefs_store.title_only,
            has_keyboard: self.dialogs.is_empty(),
            data: PageData {
                is_cpu_unlimited: self.pace.speed(&self.prefs.speed).unlimited_cpu,
                prefs: &mut self.prefs,
                draft: &mut state.draft,
                rebinding: &mut state.rebinding,
                gauges: &self.status.gauges,
                installed_roms: &state.installed_roms,
                rom_in_use: &self.details.rom,
                missing_rom: state.missing_rom.as_deref(),
                settings_folder: self.profile.folder(),
                has_gpu: self.display.has_gpu,
                has_joystick: self.details.config.joystick != JoystickInterface::None,
            },
        };
        let Some(request) = window.show(ctx) else { return };
        match request {
            SettingsRequest::Pick(purpose) => self.pick(purpose),
            SettingsRequest::SetUnlimitedCpu(is_on) => self.pace.set_unlimited_cpu(is_on, &mut self.prefs.speed),
            SettingsRequest::SetTitleOnly(title_only) => self.set_title_only(title_only),
            SettingsRequest::Apply => self.restart_with_draft(),
            SettingsRequest::Close => self.views.settings.close(),
        }
    }

    /// Gives the open title settings of its own, or takes them away.
    fn set_title_only(&mut self, title_only: bool) {
        self.store_prefs();
        self.prefs_store.title_only = title_only;
        let Some(title) = self.details.own_title().filter(|_| !title_only) else { return };
        if let Err(error) = self.profile.drop_own_settings(title) {
            self.warn(error.to_string());
        }
        self.load_prefs();
    }

    pub(super) fn show_dialog(&mut self, ctx: &Context) {
        let Some(answer) = self.dialogs.front_mut().and_then(|dialog| dialog.show(ctx)) else { return };
        self.dialogs.pop_front();
        ctx.request_repaint();
        match answer {
            DialogAnswer::Dismiss => {}
            DialogAnswer::Open(options) => self.open(*options),
            DialogAnswer::OpenAndRemember(options, program) => {
                self.next_machine.tried_program = Some(program);
                self.open(*options);
            }
            DialogAnswer::Restart => self.restart_with(|_| {}),
            DialogAnswer::RestartOnRom(path) => {
                self.restart_with(|options| options.machine.rom = Some(RomChoice::Path(path)))
            }
            DialogAnswer::CarryOn => self.emulator.carry_on(),
            DialogAnswer::EnterDebugger => self.enter_debugger(),
            DialogAnswer::RescueChanges => self.pick(FilePurpose::RescueChanges),
            DialogAnswer::ChooseRom(question) => {
                self.next_machine.rom_question = Some(question);
                self.pick(FilePurpose::InstallRom);
            }
            DialogAnswer::InstallRom(path, question) => self.install_rom(&path, question),
            DialogAnswer::AskForRom(question) => self.ask_for_rom(question),
        }
    }
}
