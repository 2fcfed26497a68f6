//! The Debug menu. An open debugger adds items of its own below these.

use syracuse_machine::Engine;

use super::menu::Menu;
use super::request::MenuRequest;
use crate::window::prefs::hotkeys::AppAction;

const ENGINES: [(Engine, &str); 3] =
    [(Engine::Fast, "Fast"), (Engine::Portable, "Portable"), (Engine::Reference, "Reference")];

pub fn show(menu: &mut Menu<'_>, engine_in_use: Engine, serves_gdb: bool) {
    menu.action(AppAction::Debugger);
    menu.submenu("Engine", |menu| {
        for (engine, label) in ENGINES {
            menu.ticked_item(label, engine == engine_in_use, MenuRequest::SetEngine(engine));
        }
    });
    menu.ticked_item("Listen for GDB", serves_gdb, MenuRequest::ToggleGdb);
}
