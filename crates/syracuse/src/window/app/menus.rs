//! Giving each menu what it shows, and carrying out what it asks for.

use egui::Ui;
use syracuse_machine::Time;
use syracuse_session::{RomChoice, Start};

use super::App;
use crate::window::emulator::Motion;
use crate::window::prefs::hotkeys::AppAction;
use crate::window::ui::common::widgets;
use crate::window::ui::dialogs::Dialog;
use crate::window::ui::menus::machine::MachineMenu;
use crate::window::ui::menus::states::StatesMenu;
use crate::window::ui::menus::{self, ActionStates, Menu, MenuBar, MenuName, MenuRequest};

impl App {
    pub(super) fn show_menu_bar(&mut self, ui: &mut Ui) {
        let actions = self.action_states();
        let mut focus = self.views.menu_focus;
        let requests =
            MenuBar { actions: &actions, focus: &mut focus }.show(ui, |name, menu| self.fill_menu(name, menu));
        self.views.menu_focus = focus;
        for request in requests {
            self.obey_menu(request);
        }
        // A menu's title must not look as if it still had the keys.
        if self.machine_has_keyboard() {
            widgets::drop_focus(ui.ctx());
        }
    }

    fn action_states(&self) -> ActionStates {
        let switches = [
            (AppAction::Pause, self.status.gauges.motion == Motion::Paused),
            (AppAction::Library, self.views.library.is_open),
            (AppAction::Turbo, self.pace.turbo),
            (AppAction::Record, self.status.gauges.filming),
            (AppAction::FullScreen, self.display.full_screen),
            (AppAction::Mute, self.prefs.sound.mute),
            (AppAction::Keypad, self.keyboard.map.laptop_keypad),
            (AppAction::Watch, self.details.options.watch),
            (AppAction::Debugger, self.debugger.is_open),
        ];
        let ticked = switches.into_iter().filter_map(|(action, is_on)| is_on.then_some(action)).collect();
        ActionStates { hotkeys: self.prefs.hotkeys.clone(), ticked }
    }

    fn fill_menu(&mut self, name: MenuName, menu: &mut Menu<'_>) {
        let Self { details, prefs, views, .. } = self;
        match name {
            MenuName::File => menus::file::show(menu, || views.recent.tiles(&self.profile, &self.ctx)),
            MenuName::Machine => MachineMenu {
                is_cpu_unlimited: self.pace.speed(&prefs.speed).unlimited_cpu,
                fast_loading: &mut prefs.speed.fast_loading,
                has_title: details.own_title().is_some(),
                has_acorn_rom: details.has_acorn_rom(),
            }
            .show(menu),
            MenuName::Discs => {
                menus::discs::show(menu, &details.discs, &details.options.files, &mut prefs.sound.drive_noise)
            }
            MenuName::States => StatesMenu {
                slots: &details.slots,
                pictures: &mut views.slot_pictures,
                chosen_slot: self.slot,
                can_undo_load: details.can_undo_load,
                is_recording: self.status.gauges.recording_input,
                is_replaying: self.status.gauges.replaying,
            }
            .show(menu),
            MenuName::View => menus::view::show(menu, &mut prefs.picture, &mut prefs.app.status_bar),
            MenuName::Input => menus::input::show(menu, &mut prefs.input),
            MenuName::Debug => {
                menus::debug::show(menu, details);
                if self.debugger.is_open {
                    menu.separator();
                    self.debugger.menu(menu.ui, &self.emulator);
                }
            }
            MenuName::Help => menus::help::show(menu),
        }
    }

    fn obey_menu(&mut self, request: MenuRequest) {
        match request {
            MenuRequest::Perform(action) => self.perform(action),
            MenuRequest::Pick(purpose) => self.pick(purpose),
            MenuRequest::OpenSettings(page) => self.views.settings.open(page, &self.details, &self.profile),
            MenuRequest::OpenRecent(request) => self.obey_tile(request),

            MenuRequest::RewindSeconds(seconds) => self.emulator.rewind(Time::from_secs(seconds)),
            MenuRequest::HoldRewind => self.pace.is_rewind_button_held = true,
            MenuRequest::SetUnlimitedCpu(is_on) => self.pace.set_unlimited_cpu(is_on, &mut self.prefs.speed),
            MenuRequest::Restart => self.restart_with(|_| {}),
            MenuRequest::RestartTo(start) => self.restart_with(|options| options.start = start),
            MenuRequest::RestartOnBuiltin => {
                self.restart_with(|options| options.machine.rom = Some(RomChoice::Builtin))
            }
            MenuRequest::StartDesktop => self.start_desktop(),
            MenuRequest::StartBuiltinDesktop => self.start_builtin(Start::Desktop),
            MenuRequest::StartDemo => self.start_builtin(Start::Demo),

            MenuRequest::Insert { drive, disc } => self.emulator.insert(drive, disc),
            MenuRequest::Eject { drive } => self.emulator.eject(drive),
            MenuRequest::WriteProtect { disc, is_protected } => self.emulator.set_write_protected(disc, is_protected),
            MenuRequest::Detach(file) => self.restart_without_file(file),

            MenuRequest::ChooseSlot { number, age } => {
                self.slot = number;
                self.note(format!("Saving and loading now use slot {number} ({age})"));
            }
            MenuRequest::GoBackTo { slot, age } => {
                self.load_slot(slot, format!("This is the machine that you left {age}"))
            }
            MenuRequest::StopRecordingInput => self.emulator.stop_recording_input(),
            MenuRequest::StopReplaying => self.emulator.stop_replaying(),

            MenuRequest::Tap(key) => self.emulator.tap(key),
            MenuRequest::PressBreakWith(modifier) => self.emulator.press_break_with(modifier),

            MenuRequest::SetEngine(engine) if engine == self.details.engine => {}
            MenuRequest::SetEngine(engine) => self.emulator.set_engine(engine),
            MenuRequest::ToggleGdb => self.emulator.toggle_gdb(),
            MenuRequest::ToggleEditor => self.emulator.toggle_editor(),

            MenuRequest::ShowHelp => {
                self.ask(Dialog::Help { hotkeys: self.prefs.hotkeys.clone(), takes_drops: self.display.takes_drops })
            }
            MenuRequest::ShowAbout => self.ask(Dialog::About { settings_folder: self.profile.folder().to_owned() }),
        }
    }
}
