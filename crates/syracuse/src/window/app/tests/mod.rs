//! The whole app, on the built-in system, driven through its controls with no window or device.

mod dead_ends;
mod keys;
mod leaving;
mod reloading;
mod remembering;
mod sets;
mod typing;

use std::time::{Duration, Instant};

use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use syracuse_machine::{Key, Model, Time};
use syracuse_session::{MachineSettings, Options, Profile, RomChoice, Session};
use tempfile::TempDir;
use winit::keyboard::{KeyCode, ModifiersState};

use super::App;
use crate::window::emulator::{Devices, Motion};
use crate::window::input::keys::HostKey;
use crate::window::prefs::hotkeys::{AppAction, Chord};
use crate::window::prefs::{Filter, Prefs};
use crate::window::ui::dialogs::Dialog;

struct Rig {
    harness: Harness<'static, Option<App>>,
    folder: TempDir,
}

impl Rig {
    fn new() -> Self {
        Self::in_folder(tempfile::tempdir().unwrap())
    }

    fn in_folder(folder: TempDir) -> Self {
        let profile = Profile::open(Some(folder.path()));
        let show = move |ctx: &egui::Context, app: &mut Option<App>| {
            let start = || {
                let options = Options { profile: Some(profile.clone()), keep_resume: true, ..Options::default() };
                App::new(Session::open(options).unwrap(), profile.clone(), Vec::new(), ctx.clone(), Devices::None)
            };
            app.get_or_insert_with(start).ui(ctx);
        };
        let harness = Harness::builder().with_size([1000.0, 820.0]).with_max_steps(u64::MAX).build_state(show, None);
        let mut rig = Self { harness, folder };
        rig.until(|app| app.status.gauges.motion != Motion::Paused || !app.dialogs.is_empty());
        rig
    }

    fn app(&mut self) -> &mut App {
        self.harness.state_mut().as_mut().unwrap()
    }

    /// The limit is only against hanging: the emulation thread answers in its own time.
    #[track_caller]
    fn until(&mut self, is_done: impl Fn(&mut App) -> bool) {
        let started = Instant::now();
        while !is_done(self.app()) {
            assert!(started.elapsed() < Duration::from_secs(120), "it never happened");
            std::thread::sleep(Duration::from_millis(10));
            self.harness.step();
        }
        self.harness.run_steps(3);
    }

    #[track_caller]
    fn click(&mut self, labels: &[&str]) {
        for label in labels {
            let exact = self.harness.query_all_by_label(label).last();
            exact.unwrap_or_else(|| self.harness.get_by_label_contains(label)).click();
            self.harness.run_steps(4);
        }
    }

    fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    fn press(&mut self, code: KeyCode, legend: egui::Key, modifiers: ModifiersState) -> bool {
        let used = self.app().key(&HostKey {
            code,
            legend: Some(legend),
            text: None,
            pressed: true,
            repeat: false,
            modifiers,
        });
        self.harness.run_steps(3);
        used
    }

    fn hotkey(&mut self, legend: egui::Key) {
        assert!(self.press(KeyCode::F35, legend, Chord::usual(legend).modifiers));
    }

    /// Quits, and starts again with the same settings.
    fn restart(mut self) -> Self {
        self.harness.state_mut().take().unwrap().close().unwrap();
        Self::in_folder(self.folder)
    }

    /// Opens the files, and waits at the `*` prompt.
    fn open_idle(&mut self, files: Vec<std::path::PathBuf>) {
        let mut options = self.app().fresh_options(files);
        options.start = syracuse_session::Start::Nothing;
        self.app().open(options);
        self.until(|app| app.details.options.start == syracuse_session::Start::Nothing);
    }

    /// Waits until the emulation thread has done all that it has been sent, and taken another turn.
    fn settle(&mut self) {
        for _ in 0..2 {
            let (done, is_done) = std::sync::mpsc::channel();
            self.app().emulator.act(move |_| done.send(()).unwrap());
            is_done.recv().unwrap();
            drop(self.app().emulator.shared().session());
        }
    }

    fn drop_files(&mut self, files: &[&std::path::Path]) {
        let dropped = files.iter().map(|file| egui::DroppedFile { path: Some(file.into()), ..Default::default() });
        self.harness.input_mut().dropped_files.extend(dropped);
        self.harness.step();
    }

    fn now(&mut self) -> Time {
        self.app().emulator.shared().session().machine().now()
    }

    /// Waits until the window has heard of all that it has asked for.
    fn catch_up(&mut self) {
        self.settle();
        self.harness.run_steps(4);
    }

    fn pause(&mut self) {
        self.app().emulator.act(|session| session.debugger_mut().pause());
        self.catch_up();
    }

    fn profile(&self) -> Profile {
        Profile::open(Some(self.folder.path()))
    }

    /// A ROM that counts for ever.
    fn own_rom(&self) -> std::path::PathBuf {
        let mut rom = syracuse_asm::assemble("again ADD r0, r0, #1\n B again", 0).unwrap().bytes;
        rom.resize(512 << 10, 0);
        std::fs::write(self.folder.path().join("own.rom"), rom).unwrap();
        self.folder.path().join("own.rom")
    }

    /// A program that loops for ever.
    fn program(&self, name: &str) -> std::path::PathBuf {
        let path = self.folder.path().join("games").join(format!("{name},ff8"));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, [&0xEAFF_FFFE_u32.to_le_bytes(), name.as_bytes()].concat()).unwrap();
        path
    }
}

#[test]
fn the_first_start_runs_the_demo_under_an_invitation() {
    let mut rig = Rig::new();
    rig.until(|app| {
        app.status.frame.as_ref().is_some_and(|(frame, _)| frame.pixels.iter().any(|&pixel| pixel != frame.pixels[0]))
    });
    assert!(rig.shows("Drop a disc") && rig.shows("A3000 · 4 MB"));
    rig.click(&["The machine's screen"]);
    assert!(rig.app().mouse.captured && rig.shows("frees the mouse") && !rig.shows("Drop a disc"));
    rig.hotkey(egui::Key::M);
    assert!(!rig.app().mouse.captured);
}

#[test]
fn a_choice_from_a_menu_is_saved_and_unknown_keys_survive() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("settings.toml");
    std::fs::write(&file, "[picture]\nborder = true\nhologram = 3\n").unwrap();
    let mut rig = Rig::in_folder(folder);
    rig.click(&["View", "CRT"]);
    let saved = Prefs::load(&rig.profile(), None).picture;
    assert_eq!((saved.filter, saved.border), (Filter::Crt, true));
    assert!(std::fs::read_to_string(file).unwrap().contains("hologram = 3"));
}

#[test]
fn damaged_settings_are_reported_in_the_window_and_kept() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("settings.toml"), "[picture\nprecious").unwrap();
    let mut rig = Rig::in_folder(folder);
    assert!(rig.shows("settings.toml"));
    rig.click(&["View", "CRT"]);
    let mut files = std::fs::read_dir(rig.folder.path()).unwrap().flatten();
    assert!(files.any(|file| std::fs::read(file.path()).is_ok_and(|bytes| bytes == b"[picture\nprecious")));
}

#[test]
fn a_setting_can_be_kept_for_one_title() {
    let mut rig = Rig::new();
    let first = rig.program("First");
    let second = rig.program("Second");
    let open = |rig: &mut Rig, path: &std::path::Path, name: &str| {
        rig.app().open_files(vec![path.to_owned()]);
        rig.until(|app| app.details.title.name == name);
        rig.app().prefs.picture.filter
    };
    open(&mut rig, &first, "First");
    rig.click(&["File", "Settings…", "Picture", "First has its own settings", "Smooth", "Close"]);
    assert_eq!(open(&mut rig, &second, "Second"), Filter::Sharp);
    assert_eq!(open(&mut rig, &first, "First"), Filter::Smooth);
    assert!(rig.app().prefs_store.title_only);
    rig.click(&["File", "Settings…", "First has its own settings", "Close"]);
    assert_eq!(rig.app().prefs.picture.filter, Filter::Sharp);
    open(&mut rig, &second, "Second");
    assert_eq!(open(&mut rig, &first, "First"), Filter::Sharp);
}

/// Restarts the machine with what `choose` sets in the settings window, and checks it against one started with `typed`.
#[track_caller]
fn assert_same_as_typed(rig: &mut Rig, choose: impl Fn(&mut Rig), typed: &MachineSettings, span: Time) {
    let state_after_span = |session: &mut Session| {
        session.debugger_mut().resume();
        session.run(span).unwrap();
        assert!(session.machine().now() >= span);
        (session.machine().save(), session.machine().rom().to_vec(), session.machine().frame().clone())
    };
    // Held at power-on, so that both run from the same moment.
    rig.app().prefs.app.pause_in_background = true;
    rig.app().set_focused(false);
    rig.click(&["Machine", "Model, memory and ROM…"]);
    choose(rig);
    rig.click(&["Apply and restart"]);
    rig.until(|app| !app.views.settings.is_open);
    let shared = rig.app().emulator.shared();
    let changed = state_after_span(&mut shared.session());
    let clock = rig.app().details.config.unix_time;

    let elsewhere = tempfile::tempdir().unwrap();
    let profile = Some(Profile::open(Some(elsewhere.path())));
    let options = Options { machine: typed.clone(), profile, time_of_day: Some(clock), ..Options::default() };
    assert!(changed == state_after_span(&mut Session::open(options).unwrap()));
}

#[test]
fn a_model_and_memory_chosen_in_the_window_give_the_machine_that_the_command_line_does() {
    let mut rig = Rig::new();
    let typed = MachineSettings { model: Some(Model::A3020), ram: Some(2 << 20), ..MachineSettings::default() };
    let choose = |rig: &mut Rig| {
        rig.harness.get_by_value("A3000: the classic; best for most games").click();
        rig.harness.run_steps(3);
        rig.click(&["A3020: ", "2 MB"]);
    };
    assert_same_as_typed(&mut rig, choose, &typed, Time::from_secs(1));
    assert_eq!(rig.profile().machine(None).model, Some(Model::A3020));
}

fn change_rom_and_back(rom: &std::path::Path, span: Time) {
    let mut rig = Rig::new();
    let mut typed = MachineSettings::default();
    let installed = rig.app().profile.install_rom(rom).unwrap();
    for (name, rom) in [(&*installed.name, RomChoice::Path(rom.to_owned())), ("Built-in system", RomChoice::Builtin)] {
        typed.rom = Some(rom);
        let choose = |rig: &mut Rig| {
            rig.click(&["ROM"]);
            rig.harness.get_by_role_and_label(egui::accesskit::Role::RadioButton, name).click();
            rig.harness.run_steps(4);
        };
        assert_same_as_typed(&mut rig, choose, &typed, span);
    }
}

#[test]
fn a_rom_chosen_in_the_window_gives_the_machine_that_the_command_line_does() {
    let folder = tempfile::tempdir().unwrap();
    let mut rom = syracuse_asm::assemble("again ADD r0, r0, #1\n B again", 0).unwrap().bytes;
    rom.resize(512 << 10, 0);
    std::fs::write(folder.path().join("own.rom"), rom).unwrap();
    change_rom_and_back(&folder.path().join("own.rom"), Time::from_millis(200));
}

#[test]
#[ignore = "needs the corpus"]
fn risc_os_chosen_in_the_window_reaches_the_desktop_that_the_command_line_does() {
    change_rom_and_back(&syracuse_testkit::corpus(syracuse_testkit::RISC_OS_ROM), Time::from_secs(20));
}

#[test]
fn a_panic_in_the_emulation_thread_saves_the_disc_and_leaves_the_window_working() {
    let mut rig = Rig::new();
    let disc = rig.folder.path().join("disc.adf");
    syracuse_session::create_disc(&disc, syracuse_media::adfs::Format::E, "Disc").unwrap();
    rig.open_idle(vec![disc.clone()]);
    rig.app().emulator.act(|session| {
        for command in ["run 500ms", "type CDir ADFS::0.$.Precious\\n"] {
            session.command(command).unwrap();
            session.run(session.machine().now() + Time::from_secs(10)).unwrap();
        }
        panic!("on purpose");
    });
    rig.until(|app| !app.dialogs.is_empty());
    assert!(rig.shows("have been saved"));
    assert!(std::fs::read(&disc).unwrap().windows(8).any(|name| name == b"Precious"));
}

#[test]
fn a_dozing_machine_hears_a_key_and_goes_on_drawing() {
    let mut rig = Rig::new();
    rig.open_idle(Vec::new());
    // Long enough for the silence to be noticed.
    rig.until(|app| app.emulator.shared().session().machine().now() > Time::from_millis(4500));
    let lit = |app: &mut App| {
        let (frame, _) = app.status.frame.as_ref().unwrap();
        frame.pixels.iter().filter(|&&pixel| pixel != frame.pixels[0]).count()
    };
    let before = lit(rig.app());
    [Key::W, Key::M, Key::H].into_iter().for_each(|key| rig.app().emulator.tap(key));
    rig.until(|app| lit(app) > before + 60);
}

#[test]
fn a_bad_file_gets_a_dialog_and_the_game_goes_on() {
    let mut rig = Rig::new();
    let file = rig.folder.path().join("empty.adf");
    std::fs::write(&file, "").unwrap();
    rig.drop_files(&[&file]);
    rig.until(|app| !app.dialogs.is_empty());
    assert!(rig.shows("empty.adf could not be opened"));
    rig.harness.key_press(egui::Key::Enter);
    rig.until(|app| app.dialogs.is_empty() && app.status.gauges.motion == Motion::RealTime);
}

#[test]
fn a_folder_of_several_programs_asks_which() {
    let mut rig = Rig::new();
    let programs = [rig.program("Alpha"), rig.program("Beta")];
    rig.app().open_files(vec![programs[0].parent().unwrap().to_owned()]);
    rig.until(|app| matches!(app.dialogs.front(), Some(Dialog::Choose(_))));
    rig.click(&["Beta"]);
    rig.until(
        |app| matches!(&app.details.options.start, syracuse_session::Start::Program(path) if path.ends_with("Beta")),
    );
}

#[test]
fn the_library_lists_a_folder_and_opens_from_it() {
    let mut rig = Rig::new();
    let program = rig.program("Zap");
    std::fs::write(program.with_file_name("notes.txt"), "Not a title").unwrap();
    rig.app().prefs.app.library = program.parent().map(Into::into);
    rig.hotkey(egui::Key::G);
    rig.until(|app| !app.views.library.scan.is_running());
    assert!(!rig.shows("notes"));
    rig.click(&["Zap"]);
    rig.until(|app| app.details.title.name == "Zap" && !app.views.library.is_open);
}

#[test]
fn the_keyboard_alone_works_the_menus_and_then_goes_back_to_the_machine() {
    let mut rig = Rig::new();
    rig.hotkey(egui::Key::A);
    use egui::Key::{ArrowDown, ArrowRight, Enter};
    for key in [ArrowRight, ArrowRight, ArrowRight, ArrowRight, Enter, ArrowDown, ArrowDown, ArrowDown, Enter] {
        assert!(!rig.app().machine_has_keyboard());
        rig.harness.key_press(key);
        rig.harness.run_steps(3);
    }
    assert_eq!(rig.app().prefs.picture.filter, Filter::Smooth);
    assert!(rig.app().machine_has_keyboard());
}

#[test]
fn the_arrow_keys_stay_in_a_list_that_lies_over_other_controls() {
    let mut rig = Rig::new();
    rig.hotkey(egui::Key::Comma);
    rig.harness.get_by_value("A3000: the classic; best for most games").focus();
    rig.harness.run_steps(3);
    use egui::Key::{ArrowDown, ArrowUp, Enter};
    for key in [Enter, ArrowDown, ArrowDown, ArrowDown, ArrowDown, ArrowUp, Enter] {
        rig.harness.key_press(key);
        rig.harness.run_steps(3);
    }
    assert_eq!(rig.app().views.settings.draft.machine.model, Some(Model::ALL[2]));
}

#[test]
fn in_full_screen_an_open_menu_stays_when_the_pointer_leaves_the_bar() {
    let mut rig = Rig::new();
    rig.hotkey(egui::Key::F);
    assert!(!rig.shows("Discs"));
    rig.harness.hover_at(egui::pos2(20.0, 0.0));
    rig.harness.run_steps(3);
    rig.click(&["File"]);
    rig.harness.get_by_label_contains("Quit").hover();
    rig.harness.run_steps(5);
    assert!(rig.shows("Discs") && rig.shows("Quit"));
}

#[test]
fn the_settings_fit_a_small_window() {
    let mut rig = Rig::new();
    rig.hotkey(egui::Key::Comma);
    for width in [640.0, 540.0, 400.0] {
        rig.harness.set_size([width, 460.0].into());
        rig.harness.run_steps(5);
        for label in ["Model", "4 MB", "Close"] {
            let place = rig.harness.get_by_label(label).rect();
            assert!(place.left() > 0.0 && place.right() < width, "{label} is at {place} in {width}");
        }
        assert!(rig.harness.get_by_label_contains("It was sold with").rect().right() < width);
    }
}

#[test]
fn tab_reaches_every_control_of_every_settings_page() {
    use egui::accesskit::Action::{Click, Focus};
    use egui_kittest::kittest::NodeT;

    let mut rig = Rig::new();
    rig.app().views.invited = false;
    rig.click(&["File", "Settings…"]);
    let top = rig.harness.get_by_label("ROM").rect().top() - 40.0;
    for page in
        ["ROM", "Folder and ports", "Picture", "Sound", "Mouse and keys", "Gamepads", "Hotkeys", "General", "Machine"]
    {
        rig.click(&[page]);
        let controls = rig.harness.query_all_by(|node| {
            !node.is_disabled() && node.data().supports_action(Click) && node.data().supports_action(Focus)
        });
        let mut unreached: Vec<_> = controls
            .filter(|node| node.rect().top() > top && node.accesskit_node().role() != egui::accesskit::Role::Unknown)
            .map(|node| (node.accesskit_node().id(), node.accesskit_node().label()))
            .collect();
        assert!(unreached.len() > 10);
        for _ in 0..unreached.len() * 2 {
            rig.harness.key_press(egui::Key::Tab);
            rig.harness.step();
            let focused = rig.harness.query_by(|node| node.is_focused()).map(|node| node.accesskit_node().id());
            unreached.retain(|control| Some(control.0) != focused);
        }
        assert_eq!(unreached, [], "on the page {page}");
    }
}
