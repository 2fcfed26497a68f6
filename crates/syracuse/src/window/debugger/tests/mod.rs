//! The panels, worked by keys and mouse, most of them on the bundled demo.

mod languages;
mod questions;

use std::path::PathBuf;

use egui::accesskit::Role;
use egui::{Key, Modifiers};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use syracuse_machine::Time;
use syracuse_session::{Options, Session};

use super::tab::{TABS, Tab};
use super::{DebuggerRequest, Panels};

struct Debugged {
    panels: Panels,
    session: Session,
    has_keyboard: bool,
    /// What the panels have asked of the app.
    asked: Vec<DebuggerRequest>,
}

struct User(Harness<'static, Debugged>);

impl User {
    /// With the demo paused at the top of its main loop, in full flight.
    fn new() -> Self {
        let mut user = Self::of(Vec::new());
        user.0.state_mut().session.command("records demo").unwrap();
        user.enter("until MainLoop 50");
        user
    }

    /// With the machine paused at power-on.
    fn of(files: Vec<PathBuf>) -> Self {
        let session = Session::open(Options { files, ..Options::default() }).unwrap();
        let window = Debugged { panels: Panels::default(), session, has_keyboard: true, asked: Vec::new() };
        let show = |ui: &mut egui::Ui, Debugged { panels, session, has_keyboard, asked }: &mut Debugged| {
            crate::window::ui::common::widgets::steer_in_menus(ui.ctx());
            asked.extend(panels.show(ui, session, *has_keyboard, &mut |_| {}));
        };
        Self(Harness::builder().with_size([1440.0, 860.0]).build_ui_state(show, window))
    }

    /// Draws a few frames, and runs the machine until it stops.
    fn settle(&mut self) {
        self.0.run_steps(2);
        let Debugged { session, panels, .. } = self.0.state_mut();
        session.run(session.machine().now() + Time::from_secs(60)).unwrap();
        panels.add_output(session.debugger_mut().take_output());
        self.0.run_steps(2);
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.settle();
    }

    fn write(&mut self, text: &str) {
        self.0.event(egui::Event::Text(text.to_owned()));
        self.0.step();
    }

    /// Types into whichever field has the focus: at first, the console's.
    fn enter(&mut self, text: &str) {
        self.write(text);
        self.press(Modifiers::NONE, Key::Enter);
    }

    fn fill_in(&mut self, hint: &str, text: &str) {
        let is_it = |node: &egui_kittest::kittest::AccessKitNode| {
            node.role() == Role::TextInput
                && node.placeholder().is_some_and(|placeholder| placeholder.starts_with(hint))
        };
        self.0.get_by(is_it).click();
        self.0.step();
        self.enter(text);
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.0.get_all_by_label_contains(label).next().unwrap().click();
        self.settle();
    }

    #[track_caller]
    fn click_exactly(&mut self, label: &str) {
        self.0.get_all_by_label(label).next().unwrap().click();
        self.settle();
    }

    fn open(&mut self, tab: Tab) {
        self.0.state_mut().panels.state.wanted_tab = Some(tab);
        self.settle();
    }

    fn sees(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    fn value(&self, expression: &str) -> u32 {
        self.0.state().session.evaluate(expression).unwrap()
    }

    #[track_caller]
    fn is_at(&self, place: &str) {
        assert_eq!(self.value("pc"), self.value(place), "not at {place}");
    }
}

#[test]
fn the_hotkeys_step_and_stop() {
    let mut user = User::new();
    for (modifiers, key, place) in [
        (Modifiers::NONE, Key::F10, "MainLoop+4"),
        (Modifiers::NONE, Key::F11, "RunGame"),
        (Modifiers::CTRL, Key::F11, "MainLoop+4"),
        (Modifiers::NONE, Key::F7, "RunGame"),
        (Modifiers::SHIFT, Key::F11, "MainLoop+8"),
        (Modifiers::NONE, Key::F9, "MainLoop+8"),
    ] {
        user.press(modifiers, key);
        user.is_at(place);
    }
    let frame = user.value("[frameCount]");
    for (modifiers, expected) in [(Modifiers::NONE, frame + 1), (Modifiers::CTRL, frame)] {
        user.press(modifiers, Key::F5);
        user.is_at("MainLoop+8");
        assert_eq!(user.value("[frameCount]"), expected);
    }
    user.click("BL      MoveParticles");
    user.press(Modifiers::CTRL, Key::F10);
    user.is_at("MainLoop+28");

    user.0.state_mut().has_keyboard = false;
    user.press(Modifiers::NONE, Key::F11);
    user.is_at("MainLoop+28");
}

#[test]
fn a_ship_is_saved_by_going_back_and_moving_the_rock() {
    let mut user = User::new();
    user.fill_in("Go to address", "RockHitsShip");
    user.click(&format!("Break at &{:X}", user.value("RockHitsShip")));
    user.click("Continue");
    user.is_at("RockHitsShip");
    while user.value("pc") != user.value("CompareRockX") {
        user.press(Modifiers::CTRL, Key::F11);
    }
    user.click(&format!("&{:08X}", user.value("r0")));
    user.enter("r0+2*Tile");
    assert!(user.value("r0") != user.value("[r11]"));
    user.fill_in("Command", "continue to MainLoop");
    user.is_at("MainLoop");
    assert_eq!(user.value("[shipWrecked]"), 0);
}

#[test]
fn values_are_edited_where_they_are_shown() {
    let mut user = User::new();
    let session = &user.0.state().session;
    let x = session.debugger().table(session.machine(), "Particles").unwrap().rows[0].cells[0].clone();
    user.click(&x);
    user.enter("-1.5");
    assert_eq!(user.value("[particles]"), 0xFE80_0000);

    user.open(Tab::Memory);
    user.fill_in("Find words", "&FE800000");
    assert!(user.sees(&format!("&{:08X} particles", user.value("particles"))));
    user.click("&FE800000");
    user.write("7");
    user.press(Modifiers::NONE, Key::Escape);
    user.click("&FE800000");
    user.enter("Tile");
    assert_eq!(user.value("[particles]"), 1 << 24);

    user.0.get_by_label_contains("BL      FlyShip").click_secondary();
    user.settle();
    user.click("Assemble here");
    user.enter("MOV r0,#1");
    assert_eq!(user.value("[MainLoop+8]"), 0xE3A0_0001);
}

#[test]
fn the_keyboard_alone_reaches_every_control_of_every_panel() {
    use egui::accesskit::Action::{Click, Focus};

    let mut user = User::new();
    // Few enough rows to go through quickly.
    user.0.set_size([1440.0, 560.0].into());
    user.enter("break LoseLife");
    for _ in TABS {
        user.press(Modifiers::CTRL, Key::Tab);
        let tab = user.0.state().panels.state.keyboard_tab.unwrap();
        let panel = egui::Id::new(("panel", tab as usize));
        assert!(user.0.ctx.memory(|memory| memory.has_focus(panel)), "{tab:?} did not get the keyboard");
        let area = user.0.ctx.read_response(panel).unwrap().rect;
        let controls = user.0.query_all_by(|node| node.data().supports_action(Click) && node.role() != Role::Unknown);
        let mut unreached = Vec::new();
        let mut for_the_mouse = Vec::new();
        for node in controls.filter(|node| area.contains_rect(node.rect())).map(|node| node.accesskit_node()) {
            match node.data().supports_action(Focus) {
                true => unreached.push(node.id()),
                false => for_the_mouse.push((node.role(), node.label().unwrap_or_default())),
            }
        }
        // F9 does the margin's job, the Memory panel's field a picture's, and the paging keys a scroll bar's.
        for_the_mouse.retain(|(role, label)| {
            !label.starts_with("Break at") && ![Role::Image, Role::Label, Role::ScrollBar].contains(role)
        });
        assert_eq!(for_the_mouse, [], "in {tab:?}");
        for _ in 0..400 {
            if !unreached.is_empty() {
                user.0.key_press(Key::Tab);
                user.0.step();
                let focused = user.0.query_by(|node| node.is_focused()).map(|node| node.accesskit_node().id());
                unreached.retain(|&control| Some(control) != focused);
            }
        }
        assert_eq!(unreached, [], "in {tab:?}");
        user.0.ctx.memory_mut(|memory| memory.request_focus(panel));
    }
}

#[test]
fn the_keyboard_scrolls_a_panel_and_opens_a_menu_in_it() {
    let mut user = User::new();
    for _ in 0..2 {
        user.press(Modifiers::CTRL, Key::Tab);
    }
    assert!(user.sees("0008000"));
    user.press(Modifiers::NONE, Key::PageDown);
    assert!(!user.sees("0008000"));

    user.0.get_by_label_contains("BL      FlyShip").focus();
    user.settle();
    user.press(Modifiers::SHIFT, Key::Enter);
    for key in [Key::ArrowDown, Key::Enter] {
        assert!(user.sees("Run to here"));
        user.press(Modifiers::NONE, key);
    }
    user.is_at("MainLoop+8");
    assert!(user.sees("> set pc"));
    assert!(!user.sees("Run to here"));
}

#[test]
fn the_console_completes_recalls_and_reports() {
    let mut user = User::new();
    for text in ["pri", "RockRe"] {
        user.write(text);
        user.press(Modifiers::NONE, Key::Tab);
    }
    user.enter("+1");
    assert!(user.sees("> print RockReach+1") && user.sees("&00800001"));
    user.press(Modifiers::NONE, Key::ArrowUp);
    user.enter("/0");
    assert!(user.sees("> print RockReach+1/0") && user.sees("division by zero"));
}

#[test]
fn every_panel_shows_the_machine_and_leaves_it_alone() {
    let mut user = User::new();
    user.enter("profile start");
    user.enter("until MainLoop");
    user.enter("until NextParticle");
    let before = user.0.state().session.machine().save();
    for (tab, title) in TABS {
        user.open(tab);
        let expected = match tab {
            Tab::Screen => continue,
            Tab::Disassembly => "NextParticle:",
            Tab::Source => "BLE     DeleteParticle",
            Tab::Registers => "fiq",
            Tab::Variables => "variables of a BASIC program",
            Tab::Search => "New search",
            Tab::Symbols => "Symbols: ",
            Tab::Stopwatches => "Times the code",
            Tab::Stack => "MainLoop+&1C",
            Tab::Watches => {
                user.fill_in("Add an", "Tile*3+5");
                "&03000005"
            }
            Tab::Breakpoints => {
                user.fill_in("Address or", "LoseLife");
                "0 hits"
            }
            Tab::Console => "Breakpoint 1 set: break LoseLife",
            Tab::Tables => "bounces",
            Tab::Memory => "0008000",
            Tab::Picture => "Hidden bank",
            Tab::Timeline => "IRQ",
            Tab::Profiler => "DMA took",
            Tab::Memc => "Vinit",
            Tab::Vidc => "320 x 256, 8 bits a pixel",
            Tab::Ioc => "19999",
        };
        assert!(user.sees(expected), "{title} does not show {expected}");
    }
    assert!(user.0.state().session.machine().save() == before);
}
