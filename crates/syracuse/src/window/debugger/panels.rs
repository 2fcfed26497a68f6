//! The dock that holds the panels, and carries out what they ask for.

use std::path::Path;

use egui::{Id, Key, Modifiers, RichText, Sense, Ui, WidgetText};
use egui_dock::{DockArea, DockState, NodeIndex, Style, TabViewer};
use syracuse_debug::Debugger;
use syracuse_session::{Flow, Script, Session};
use syracuse_timeline::Timeline;

use super::code::{breakpoints, disassembly, registers, source, stack, symbols, variables, watches};
use super::data::{chips, memory, picture, search, tables};
use super::desk::Desk;
use super::file::DebuggerFile;
use super::history::{profiler, stopwatches, timeline};
use super::state::{DeskState, PanelRequest};
use super::tab::{TABS, Tab};
use super::widgets::{self};
use super::{console, toolbar};

pub enum DebuggerRequest {
    PickFile(DebuggerFile),
    RunScript(Script),
    StopScript,
    Quit,
}

pub struct Panels {
    dock: DockState<Tab>,
    pub(super) state: DeskState,
    views: PanelStates,
    /// The panels for C and BASIC have been brought to the front. That is done once, and then left to the user.
    has_met_language: bool,
    /// What the Debug menu's items have asked of the app.
    from_menu: Vec<DebuggerRequest>,
}

/// What each panel remembers between frames.
#[derive(Default)]
struct PanelStates {
    disassembly: disassembly::DisassemblyPanel,
    source: source::SourcePanel,
    registers: registers::RegistersPanel,
    variables: variables::VariablesPanel,
    symbols: symbols::SymbolsPanel,
    search: search::SearchPanel,
    stopwatches: stopwatches::StopwatchesPanel,
    watches: watches::WatchesPanel,
    breakpoints: breakpoints::BreakpointsPanel,
    console: console::ConsolePanel,
    tables: tables::TablesPanel,
    memory: memory::MemoryPanel,
    picture: picture::PicturePanel,
    timeline: timeline::TimelinePanel,
    profiler: profiler::ProfilerPanel,
    vidc: chips::VidcPanel,
}

impl Default for Panels {
    fn default() -> Self {
        Self {
            dock: first_layout(),
            state: DeskState::default(),
            views: PanelStates::default(),
            has_met_language: false,
            from_menu: Vec::new(),
        }
    }
}

fn first_layout() -> DockState<Tab> {
    use Tab::*;
    let mut dock = DockState::new(vec![Screen]);
    let tree = dock.main_surface_mut();
    let [top, bottom] = tree.split_below(
        NodeIndex::root(),
        0.58,
        vec![Tables, Memory, Search, Symbols, Picture, Timeline, Profiler, Stopwatches, Memc, Vidc, Ioc],
    );
    let [_, code] = tree.split_right(top, 0.3, vec![Disassembly, Source]);
    tree.split_right(code, 0.63, vec![Registers, Variables, Stack, Watches]);
    tree.split_right(bottom, 0.67, vec![Console, Breakpoints]);
    dock
}

/// Ctrl+Tab takes the keyboard to the next panel, and with Shift to the one before.
fn cycle_panels(ui: &Ui, state: &mut DeskState) {
    for (modifiers, step) in [(Modifiers::CTRL | Modifiers::SHIFT, TABS.len() - 1), (Modifiers::CTRL, 1)] {
        if ui.input_mut(|input| input.consume_key(modifiers, Key::Tab)) {
            let next = TABS[(state.keyboard_tab.map_or(0, |tab| tab as usize) + step) % TABS.len()].0;
            state.wanted_tab = Some(next);
            state.keyboard_tab = Some(next);
            state.moves_keyboard = true;
        }
    }
}

/// Makes the panel itself a stop for the keyboard, just before its controls, and lets the paging keys scroll it.
fn welcome_keyboard(ui: &Ui, tab: Tab, state: &mut DeskState) {
    let panel = ui.interact(ui.clip_rect().shrink(2.0), Id::new(("panel", tab as usize)), Sense::FOCUSABLE);
    if state.moves_keyboard && state.keyboard_tab == Some(tab) {
        state.moves_keyboard = false;
        panel.request_focus();
    } else if !state.moves_keyboard && widgets::has_keyboard(ui) {
        state.keyboard_tab = Some(tab);
    }
    if panel.has_focus() {
        ui.painter().rect_stroke(panel.rect, 0.0, (1.0, widgets::NAME), egui::StrokeKind::Outside);
    }
    let pages = widgets::pages(ui);
    if pages != 0.0 && !matches!(tab, Tab::Disassembly | Tab::Memory) {
        ui.scroll_with_delta(egui::vec2(0.0, -pages * ui.clip_rect().height() * 0.7));
    }
}

impl Panels {
    pub fn focus_console(&mut self) {
        self.state.wanted_tab = Some(Tab::Console);
        self.views.console.has_had_focus = false;
    }

    /// What commands and stops have printed.
    pub fn add_output(&mut self, lines: Vec<String>) {
        lines.into_iter().for_each(|line| self.views.console.add_output(line));
    }

    /// Answers [`DebuggerRequest::PickFile`].
    pub fn load(&mut self, file: DebuggerFile, path: &Path) {
        self.state.requests.push(PanelRequest::Command(file.command(&path.to_string_lossy())));
    }

    /// Fills the space between the menu bar and the status bar. `picture` fills the Screen panel, and `has_keyboard` is
    /// false while the keys go to the machine.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        has_keyboard: bool,
        picture: &mut dyn FnMut(&mut Ui),
    ) -> Vec<DebuggerRequest> {
        let (debugger, timeline) = session.debugger_and_timeline();
        debugger.recognise_program(timeline.machine());
        debugger.follow_symbols(timeline.machine());
        self.state.follow(debugger, timeline.machine());
        self.views.registers.follow(debugger, timeline.machine());
        let is_on_a_line = self.state.has_language && self.state.line_of_frame().is_some();
        if is_on_a_line && !std::mem::replace(&mut self.has_met_language, true) {
            self.bring_forward(Tab::Source);
            self.bring_forward(Tab::Variables);
        }

        let mut desk = Desk { debugger, machine: timeline.machine(), state: &mut self.state };
        if has_keyboard {
            toolbar::hotkeys(ui, &mut desk);
            cycle_panels(ui, desk.state);
        }
        toolbar::show(ui, &mut desk);
        let mut viewer =
            Viewer { debugger, timeline, state: &mut self.state, views: &mut self.views, picture, has_keyboard };
        DockArea::new(&mut self.dock)
            .style(Style::from_egui(ui.style()))
            .show_leaf_collapse_buttons(false)
            .show_leaf_close_all_buttons(false)
            .show_close_buttons(false)
            .show_inside(ui, &mut viewer);
        self.carry_out(ui, session)
    }

    /// The Debug menu's items while the debugger is open.
    pub fn menu(&mut self, ui: &mut Ui, session: &mut Session) {
        toolbar::menu(
            ui,
            &mut Desk { debugger: session.debugger(), machine: session.machine(), state: &mut self.state },
        );
        ui.separator();
        ui.menu_button("Panels", |ui| {
            for (tab, title) in TABS {
                let place = self.dock.find_tab(&tab);
                if ui.checkbox(&mut place.is_some(), title).changed() {
                    match place {
                        Some(place) => _ = self.dock.remove_tab(place),
                        None => self.state.wanted_tab = Some(tab),
                    }
                }
            }
        });
        if ui.button("Reset the layout").clicked() {
            self.dock = first_layout();
        }
        self.from_menu = self.carry_out(ui, session);
    }

    /// Does what the panels asked for while they were drawn, and returns what only the app can do.
    fn carry_out(&mut self, ui: &Ui, session: &mut Session) -> Vec<DebuggerRequest> {
        let mut for_the_app = std::mem::take(&mut self.from_menu);
        for request in std::mem::take(&mut self.state.requests) {
            match request {
                PanelRequest::Command(line) => for_the_app.extend(self.run_command(&line, session)),
                PanelRequest::LineOfBlock(line) => {
                    let outcome = self.views.console.gather(line, session);
                    self.report(outcome.as_ref().err());
                    for_the_app.extend(outcome.ok().flatten().map(DebuggerRequest::RunScript));
                }
                PanelRequest::Assign { frame, variable, value } => {
                    self.views.console.add_command(&format!("let {variable} = {value}"));
                    let (debugger, timeline) = session.debugger_and_timeline();
                    self.report(debugger.assign(timeline, frame, &variable, &value).err());
                }
                PanelRequest::Pause => {
                    session.debugger_mut().pause();
                    for_the_app.push(DebuggerRequest::StopScript);
                }
                PanelRequest::Resume => {
                    session.debugger_mut().resume();
                    // A script that never runs the machine shows no Pause button.
                    for_the_app.push(DebuggerRequest::StopScript);
                }
                PanelRequest::PickFile(file) => for_the_app.push(DebuggerRequest::PickFile(file)),
            }
            ui.ctx().request_repaint();
        }
        if let Some(tab) = self.state.wanted_tab.take() {
            self.bring_forward(tab);
            ui.ctx().request_repaint();
        }
        for_the_app
    }

    fn bring_forward(&mut self, tab: Tab) {
        match self.dock.find_tab(&tab) {
            Some(place) => self.dock.set_active_tab(place),
            None => self.dock.push_to_focused_leaf(tab),
        }
    }

    fn run_command(&mut self, line: &str, session: &mut Session) -> Option<DebuggerRequest> {
        self.views.console.add_command(line);
        let outcome = session.command(line);
        self.add_output(session.debugger_mut().take_output());
        self.report(outcome.as_ref().err());
        matches!(outcome, Ok(Flow::Quit)).then_some(DebuggerRequest::Quit)
    }

    fn report(&mut self, error: Option<impl ToString>) {
        self.state.error = error.map(|error| error.to_string());
        if let Some(error) = &self.state.error {
            self.views.console.add_error(error);
        }
    }
}

struct Viewer<'a> {
    debugger: &'a Debugger,
    timeline: &'a mut Timeline,
    state: &'a mut DeskState,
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
        let views = &mut *self.views;
        if *tab == Tab::Timeline {
            views.timeline.follow(self.timeline, self.debugger.is_running());
        }
        let desk = &mut Desk { debugger: self.debugger, machine: self.timeline.machine(), state: self.state };
        ui.style_mut().interaction.selectable_labels = matches!(tab, Tab::Console);
        welcome_keyboard(ui, *tab, desk.state);
        match tab {
            Tab::Screen => (self.picture)(ui),
            Tab::Disassembly => views.disassembly.show(ui, desk),
            Tab::Source => views.source.show(ui, desk),
            Tab::Registers => views.registers.show(ui, desk),
            Tab::Variables => views.variables.show(ui, desk),
            Tab::Search => views.search.show(ui, desk),
            Tab::Symbols => views.symbols.show(ui, desk),
            Tab::Stopwatches => views.stopwatches.show(ui, desk),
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
            Tab::Registers
                | Tab::Stack
                | Tab::Watches
                | Tab::Breakpoints
                | Tab::Stopwatches
                | Tab::Memc
                | Tab::Vidc
                | Tab::Ioc
        ); 2]
    }
}
