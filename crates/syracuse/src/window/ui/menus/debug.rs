//! The Debug menu. An open debugger adds items of its own below these.

use syracuse_machine::Engine;

use super::menu::Menu;
use super::request::MenuRequest;
use crate::window::emulator::Details;
use crate::window::prefs::hotkeys::AppAction;

const ENGINES: [(Engine, &str); 3] =
    [(Engine::Fast, "Fast"), (Engine::Portable, "Portable"), (Engine::Reference, "Reference")];

pub fn show(menu: &mut Menu<'_>, details: &Details) {
    menu.action(AppAction::Debugger);
    menu.action(AppAction::Reload);
    menu.action(AppAction::Watch);
    menu.submenu("Engine", |menu| {
        for (engine, label) in ENGINES {
            menu.ticked_item(label, engine == details.engine, MenuRequest::SetEngine(engine));
        }
    });
    menu.ticked_item("Listen for GDB", details.serves_gdb, MenuRequest::ToggleGdb);
    menu.ticked_item("Listen for an editor", details.serves_editor, MenuRequest::ToggleEditor);
}
