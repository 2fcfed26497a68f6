//! The dock that holds the panels, and carries out what they ask for.

use std::path::Path;

use egui::{Id, Key, Modifiers, RichText, Sense, Ui, WidgetText};
use egui_dock::{DockArea, DockState, NodeIndex, Style, TabViewer};
use syracuse_session::Session;

use super::code::{breakpoints, disassembly, registers, source, stack, watches};
use super::data::{chips, memory, picture, tables};
use super::desk::{self, Desk, DeskState};
use super::file::DebuggerFile;
use super::history::{profiler, timeline};
use super::tab::{TABS, Tab};
use super::workbench::Workbench;
use super::{console, toolbar};

pub struct Panels {
    /// The console has been told to.
    pub wants_to_quit: bool,
    dock: DockState<Tab>,
    pub(super) shared: DeskState,
    views: PanelStates,
}

/// What each panel remembers between frames.
#[derive(Default)]
struct PanelStates {
    disassembly: disassembly::Disassembly,
    source: source::Source,
    registers: registers::Registers,
    watches: watches::Watches,
    breakpoints: breakpoints::Breakpoints,
    console: console::Console,
    tables: tables::Tables,
    memory: memory::Memory,
    picture: picture::Picture,
    timeline: timeline::Timeline,
    profiler: profiler::Profiler,
    vidc: chips::Vidc,
}

impl Default for Panels {
    fn default() -> Self {
        Self { wants_to_quit: false, dock: first_layout(), shared: DeskState::default(), views: PanelStates::default() }
    }
}

fn first_layout() -> DockState<Tab> {
    use Tab::*;
    let mut dock = DockState::new(vec![Screen]);
    let tree = dock.main_surface_mut();
    let [top, bottom] =
        tree.split_below(NodeIndex::root(), 0.58, vec![Tables, Memory, Picture, Timeline, Profiler, Memc, Vidc, Ioc]);
    let [_, code] = tree.split_right(top, 0.3, vec![Disassembly, Source]);
    tree.split_right(code, 0.63, vec![Registers, Stack, Watches]);
    tree.split_right(bottom, 0.67, vec![Console, Breakpoints]);
    dock
}

/// Ctrl+Tab takes the keyboard to the next panel, and with Shift to the one before.
fn cycle_panels(ui: &Ui, shared: &mut DeskState) {
    for (modifiers, step) in [(Modifiers::CTRL | Modifiers::SHIFT, TABS.len() - 1), (Modifiers::CTRL, 1)] {
        if ui.input_mut(|input| input.consume_key(modifiers, Key::Tab)) {
            let next = TABS[(shared.keyboard_tab.map_or(0, |tab| tab as usize) + step) % TABS.len()].0;
            shared.wanted_tab = Some(next);
            shared.keyboard_tab = Some(next);
            shared.moves_keyboard = true;
        }
    }
}

/// Makes the panel itself a stop for the keyboard, just before its controls, and lets the paging keys scroll it.
fn welcome_keyboard(ui: &Ui, tab: Tab, shared: &mut DeskState) {
    let panel = ui.interact(ui.clip_rect().shrink(2.0), Id::new(("panel", tab as usize)), Sense::FOCUSABLE);
    if shared.moves_keyboard && shared.keyboard_tab == Some(tab) {
        shared.moves_keyboard = false;
        panel.request_focus();
    } else if !shared.moves_keyboard && desk::has_keyboard(ui) {
        shared.keyboard_tab = Some(tab);
    }
    if panel.has_focus() {
        ui.painter().rect_stroke(panel.rect, 0.0, (1.0, desk::NAME), egui::StrokeKind::Outside);
    }
    let pages = desk::pages(ui);
    if pages != 0.0 && !matches!(tab, Tab::Disassembly | Tab::Memory) {
        ui.scroll_with_delta(egui::vec2(0.0, -pages * ui.clip_rect().height() * 0.7));
    }
}

impl Panels {
    pub fn focus_console(&mut self) {
        self.shared.wanted_tab = Some(Tab::Console);
        self.views.console.has_had_focus = false;
    }

    /// The kind of file that the user has asked to choose. The answer goes to [`load`](Self::load).
    pub fn take_wanted_file(&mut self) -> Option<DebuggerFile> {
        self.shared.wanted_file.take()
    }

    pub fn load(&mut self, file: DebuggerFile, path: &Path) {
        self.shared.commands.push(file.command(&path.to_string_lossy()));
    }

    /// Fills the space between the menu bar and the status bar.
    pub fn show(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        bench.output.drain(..).for_each(|line| self.views.console.add_output(line));
        let (debugger, timeline) = bench.session.debugger_and_timeline();
        debugger.recognise_program(timeline.machine());
        self.shared.follow(debugger, timeline.machine());
        self.views.registers.follow(debugger, timeline.machine());

        let mut desk = Desk { debugger, timeline, shared: &mut self.shared };
        if bench.has_keyboard {
            toolbar::hotkeys(ui, &mut desk);
            cycle_panels(ui, desk.shared);
        }
        toolbar::show(ui, &mut desk);
        DockArea::new(&mut self.dock)
            .style(Style::from_egui(ui.style()))
            .show_leaf_collapse_buttons(false)
            .show_leaf_close_all_buttons(false)
            .show_close_buttons(false)
            .show_inside(
                ui,
                &mut Viewer { desk, views: &mut self.views, picture: bench.picture, has_keyboard: bench.has_keyboard },
            );
        self.carry_out(ui, bench.session);
    }

    /// The Debug menu's items while the debugger is open.
    pub fn menu(&mut self, ui: &mut Ui, session: &mut Session) {
        let (debugger, timeline) = session.debugger_and_timeline();
        toolbar::menu(ui, &mut Desk { debugger, timeline, shared: &mut self.shared });
        ui.separator();
        ui.menu_button("Panels", |ui| {
            for (tab, title) in TABS {
                let place = self.dock.find_tab(&tab);
                if ui.checkbox(&mut place.is_some(), title).changed() {
                    match place {
                        Some(place) => _ = self.dock.remove_tab(place),
                        None => self.shared.wanted_tab = Some(tab),
                    }
                }
            }
        });
        if ui.button("Reset the layout").clicked() {
            self.dock = first_layout();
        }
        self.carry_out(ui, session);
    }

    /// Does what the panels asked for while they were drawn.
    fn carry_out(&mut self, ui: &Ui, session: &mut Session) {
        for line in std::mem::take(&mut self.shared.commands) {
            self.views.console.add_command(&line);
            let outcome = session.command(&line);
            self.wants_to_quit |= matches!(outcome, Ok(syracuse_session::Flow::Quit));
            self.shared.error = outcome.err().map(|error| error.to_string());
            session.debugger_mut().take_output().into_iter().for_each(|line| self.views.console.add_output(line));
            self.shared.error.iter().for_each(|error| self.views.console.add_error(error));
            ui.ctx().request_repaint();
        }
        if let Some(tab) = self.shared.wanted_tab.take() {
            match self.dock.find_tab(&tab) {
                Some(place) => self.dock.set_active_tab(place),
                None => self.dock.push_to_focused_leaf(tab),
            }
            ui.ctx().request_repaint();
        }
    }
}

struct Viewer<'a> {
    desk: Desk<'a>,
    views: &'a mut PanelStates,
    picture: &'a mut dyn FnMut(&mut Ui),
    has_keyboard: bool,
}

impl TabViewer for Viewer<'_> {
    type Tab = Tab;

    fn title(&mut self, tab: &mut Tab) -> WidgetText {
        RichText::new(TABS[*tab as usize].1).into()
    }

    fn ui(&mut self, ui: &mut Ui, tab: &mut Tab) {
        let (desk, views) = (&mut self.desk, &mut *self.views);
        ui.style_mut().interaction.selectable_labels = matches!(tab, Tab::Console);
        welcome_keyboard(ui, *tab, desk.shared);
        match tab {
            Tab::Screen => (self.picture)(ui),
            Tab::Disassembly => views.disassembly.show(ui, desk),
            Tab::Source => views.source.show(ui, desk),
            Tab::Registers => views.registers.show(ui, desk),
            Tab::Stack => stack::show(ui, desk),
            Tab::Watches => views.watches.show(ui, desk),
            Tab::Breakpoints => views.breakpoints.show(ui, desk),
            Tab::Console => views.console.show(ui, desk, self.has_keyboard),
            Tab::Tables => views.tables.show(ui, desk),
            Tab::Memory => views.memory.show(ui, desk),
            Tab::Picture => views.picture.show(ui, desk),
            Tab::Timeline => views.timeline.show(ui, desk),
            Tab::Profiler => views.profiler.show(ui, desk),
            Tab::Memc => chips::memc(ui, desk),
            Tab::Vidc => views.vidc.show(ui, desk),
            Tab::Ioc => chips::ioc(ui, desk),
        }
    }

    /// The other panels scroll by themselves, under a heading that stays put.
    fn scroll_bars(&self, tab: &Tab) -> [bool; 2] {
        [matches!(
            tab,
            Tab::Registers | Tab::Stack | Tab::Watches | Tab::Breakpoints | Tab::Memc | Tab::Vidc | Tab::Ioc
        ); 2]
    }
}
