//! What is kept for the next start, and what is not.

use syracuse_machine::{Engine, Input};
use syracuse_media::adfs::Format;
use syracuse_session::{Start, create_disc};

use super::*;
use crate::window::app::Purpose;

fn disc(desk: &Desk, name: &str, format: Format) -> std::path::PathBuf {
    let path = desk.folder.path().join(name);
    create_disc(&path, format, "Disc").unwrap();
    path
}

#[test]
fn every_rebound_hotkey_is_there_at_the_next_start() {
    let mut desk = Desk::new();
    for modifiers in [ModifiersState::ALT, ModifiersState::SUPER] {
        let chords = egui::Key::ALL.iter().filter(|key| key.name().len() == 1).map(|&key| Chord { modifiers, key });
        let bound: Vec<_> = Action::ALL.iter().zip(chords).collect();
        bound.iter().for_each(|&(action, chord)| action.bind(Some(chord), &mut desk.app().prefs.hotkeys));
        desk = desk.restart();
        for (action, chord) in bound {
            assert_eq!(action.chord(&desk.app().prefs.hotkeys), Some(chord), "{action:?}");
        }
    }
}

#[test]
fn a_machine_that_does_not_start_is_not_remembered() {
    let mut desk = Desk::new();
    desk.open_idle(vec![disc(&desk, "high.adf", Format::F)]);
    desk.hotkey(egui::Key::Comma);
    desk.app().views.settings.machine.model = Some(Model::A310);
    desk.harness.run_steps(2);
    desk.click(&["Apply and restart"]);
    desk.until(|app| !app.dialogs.is_empty());
    assert!(desk.shows("high-density"));
    assert_eq!(desk.profile().machine(None), MachineSettings::default());
}

#[test]
fn never_writing_holds_at_the_next_start() {
    let mut desk = Desk::new();
    desk.click(&["File", "Settings…", "Folder and ports", "Never write to the files that I open", "Apply and restart"]);
    desk.until(|app| !app.views.settings.is_open);
    let mut desk = desk.restart();
    desk.open_idle(vec![disc(&desk, "disc.adf", Format::E)]);
    assert!(desk.app().details.discs[0].write_protected);
}

#[test]
fn a_title_can_do_without_the_folder_that_others_share() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("Shared")).unwrap();
    let settings = format!("[machine]\nhostfs = '{}'", folder.path().join("Shared").display());
    std::fs::write(folder.path().join("settings.toml"), settings).unwrap();
    let mut desk = Desk::in_folder(folder);
    let program = desk.program("Solo");
    desk.open_idle(vec![program.clone()]);
    desk.click(&["File", "Settings…", "Solo has its own settings"]);
    desk.app().views.settings.machine.hostfs = None;
    desk.harness.run_steps(2);
    desk.click(&["Apply and restart"]);
    desk.until(|app| !app.views.settings.is_open);
    for (files, is_shared) in [(vec![program], false), (Vec::new(), true)] {
        let mut options = desk.app().fresh_options(files);
        options.start = Start::Nothing;
        let mut session = Session::open(options).unwrap();
        for command in ["run 500ms", "type CDir HostFS::Shared.$.Made\\n", "run 300ms"] {
            session.command(command).unwrap();
            session.run(Time::NEVER).unwrap();
        }
        assert_eq!(desk.folder.path().join("Shared/Made").exists(), is_shared);
    }
}

#[test]
#[cfg_attr(windows, ignore = "Windows lets nobody remove the folder of an image that is in use")]
fn where_changes_went_on_quitting_is_told_once_at_the_next_start() {
    let mut desk = Desk::new();
    let stick = desk.folder.path().join("stick");
    std::fs::create_dir(&stick).unwrap();
    desk.open_idle(vec![disc(&desk, "stick/disc.adf", Format::E)]);
    std::fs::remove_dir_all(stick).unwrap();
    desk.app().emulator.act(|session| session.debugger_mut().type_text("  CDir ADFS::0.$.Made\n").unwrap());
    desk.until(|app| matches!(app.dialogs.front(), Some(Dialog::Unsaved(_))));
    let desk = desk.restart();
    assert!(desk.shows("When Syracuse last closed") && desk.shows("disc (restored).adf"));
    assert!(!desk.restart().shows("When Syracuse last closed"));
}

#[test]
fn a_state_does_not_bring_back_an_unlimited_processor() {
    let mut desk = Desk::new();
    desk.app().emulator.job("", |session| {
        session.input(Input::TurboCpu(150));
        session.save_slot(1).and_then(|()| session.load_slot(1)).map(|()| None)
    });
    desk.settle();
    desk.until(|app| app.emulator.shared().session().machine().config().turbo_cpu == 1);
}

#[test]
fn the_command_lines_unlimited_processor_is_not_saved() {
    let mut desk = Desk::new();
    desk.app().is_cpu_limit_lifted = true;
    desk.click(&["Machine", "Fast-forward disc loading"]);
    assert!(desk.app().sent_controls.as_ref().unwrap().speed.unlimited_cpu);
    let speed = Prefs::load(&desk.profile(), None).speed;
    assert!(!speed.fast_loading && !speed.unlimited_cpu);
}

#[test]
fn a_chosen_speed_and_engine_outlast_a_restart_and_a_file_can_be_detached() {
    let mut desk = Desk::new();
    desk.open_idle(vec![desk.program("Zap"), disc(&desk, "spare.adf", Format::E)]);
    desk.click(&["Debug", "Engine", "Reference"]);
    desk.until(|app| app.details.engine == Engine::Reference);
    desk.click(&["File", "Settings…"]);
    desk.app().views.settings.machine.turbo_cpu = Some(2);
    desk.harness.run_steps(2);
    desk.click(&["Apply and restart"]);
    desk.until(|app| !app.views.settings.is_open);
    desk.click(&["Discs", "Detach a file", "spare.adf "]);
    desk.until(|app| app.details.discs.is_empty());
    let details = &desk.app().details;
    assert_eq!((details.engine, details.config.turbo_cpu), (Engine::Reference, 2));
    assert_eq!(desk.profile().machine(None).turbo_cpu, Some(2));
}

#[test]
fn a_doubtful_file_is_used_only_if_the_user_insists() {
    let mut desk = Desk::new();
    let (empty, junk) = (desk.folder.path().join("Empty"), desk.folder.path().join("photo.raw"));
    std::fs::create_dir(&empty).unwrap();
    desk.app().open_files(vec![empty]);
    desk.until(|app| !app.dialogs.is_empty());
    assert!(desk.shows("the folder is empty") && !desk.shows("--"));
    desk.click(&["Open it anyway"]);
    desk.until(|app| app.details.title.name == "Empty");

    std::fs::write(&junk, (0..512 << 10).map(|at: u32| (at / 4099) as u8).collect::<Vec<_>>()).unwrap();
    for (answer, installed) in [(&["Cancel", "Not now"][..], 0), (&["Install it anyway"], 1)] {
        desk.app().picked(Purpose::InstallRom, vec![junk.clone()]);
        desk.harness.run_steps(3);
        desk.click(answer);
        assert_eq!(desk.profile().roms().len(), installed);
    }
}
