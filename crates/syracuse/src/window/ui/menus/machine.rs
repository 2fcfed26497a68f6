//! The Machine menu.

use syracuse_session::Start;

use super::menu::Menu;
use super::request::MenuRequest;
use crate::window::prefs::hotkeys::AppAction;
use crate::window::ui::settings::pages;

const REWIND_SECONDS: u64 = 5;

pub struct MachineMenu<'a> {
    pub fast_loading: &'a mut bool,
    pub is_cpu_unlimited: bool,
    /// A file is open, and not only the demo or the bare machine.
    pub has_title: bool,
    pub has_acorn_rom: bool,
}

impl MachineMenu<'_> {
    pub fn show(self, menu: &mut Menu<'_>) {
        menu.action(AppAction::Pause);
        menu.action(AppAction::NextFrame);
        menu.action(AppAction::Turbo);
        let shortcut = format!("hold {}", menu.actions.hotkeys.shortcut(AppAction::Rewind));
        let rewind = menu.entry(&format!("Rewind {REWIND_SECONDS} seconds"), false, &shortcut);
        menu.ask_if_clicked(&rewind, MenuRequest::RewindSeconds(REWIND_SECONDS));
        menu.separator();
        menu.toggle("Fast-forward disc loading", self.fast_loading);
        let is_unlimited = self.is_cpu_unlimited;
        menu.ticked_item("Unlimited processor speed", is_unlimited, MenuRequest::SetUnlimitedCpu(!is_unlimited));
        menu.action(AppAction::Mute);
        menu.separator();
        menu.action(AppAction::Reset);
        menu.item("Switch off and on", MenuRequest::Restart);
        if self.has_title {
            menu.item("Restart with another program…", MenuRequest::RestartTo(Start::Ask));
            menu.item("Restart and show the disc's files", MenuRequest::RestartTo(Start::Desktop));
            menu.item("Restart without starting the program", MenuRequest::RestartTo(Start::Nothing));
        }
        if self.has_acorn_rom {
            menu.item("Restart on the built-in system", MenuRequest::RestartOnBuiltin);
        }
        menu.separator();
        menu.item("Start the built-in desktop", MenuRequest::StartBuiltinDesktop);
        menu.item("Start the RISC OS desktop", MenuRequest::StartDesktop);
        menu.item("Start the bundled demo", MenuRequest::StartDemo);
        menu.separator();
        menu.item("Model, memory and ROM…", MenuRequest::OpenSettings(pages::machine::PAGE));
    }
}
