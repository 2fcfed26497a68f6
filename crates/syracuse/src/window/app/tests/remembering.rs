//! What is kept for the next start, and what is not.

use syracuse_machine::{Engine, Input};
use syracuse_media::adfs::Format;
use syracuse_session::{Start, create_disc};

use super::*;
use crate::window::ui::common::purpose::FilePurpose;

fn disc(rig: &Rig, name: &str, format: Format) -> std::path::PathBuf {
    let path = rig.folder.path().join(name);
    create_disc(&path, format, "Disc").unwrap();
    path
}

#[test]
fn every_rebound_hotkey_is_there_at_the_next_start() {
    let mut rig = Rig::new();
    for modifiers in [ModifiersState::ALT, ModifiersState::SUPER] {
        let chords = egui::Key::ALL.iter().filter(|key| key.name().len() == 1).map(|&key| Chord { modifiers, key });
        let bound: Vec<_> = AppAction::ALL.iter().zip(chords).collect();
        bound.iter().for_each(|&(action, chord)| rig.app().prefs.hotkeys.bind(*action, Some(chord)));
        rig = rig.restart();
        for (action, chord) in bound {
            assert_eq!(rig.app().prefs.hotkeys.chord(*action), Some(chord), "{action:?}");
        }
    }
}

#[test]
fn a_machine_that_does_not_start_is_not_remembered() {
    let mut rig = Rig::new();
    rig.open_idle(vec![disc(&rig, "high.adf", Format::F)]);
    rig.hotkey(egui::Key::Comma);
    rig.app().views.settings.draft.machine.model = Some(Model::A310);
    rig.harness.run_steps(2);
    rig.click(&["Apply and restart"]);
    rig.until(|app| !app.dialogs.is_empty());
    assert!(rig.shows("high-density"));
    assert_eq!(rig.profile().machine(None), MachineSettings::default());
}

#[test]
fn never_writing_holds_at_the_next_start() {
    let mut rig = Rig::new();
    rig.click(&["File", "Settings…", "Folder and ports", "Never write to the files that I open", "Apply and restart"]);
    rig.until(|app| !app.views.settings.is_open);
    let mut rig = rig.restart();
    rig.open_idle(vec![disc(&rig, "disc.adf", Format::E)]);
    assert!(rig.app().details.discs[0].write_protected);
}

#[test]
fn a_title_can_do_without_the_folder_that_others_share() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("Shared")).unwrap();
    let settings = format!("[machine]\nhostfs = '{}'", folder.path().join("Shared").display());
    std::fs::write(folder.path().join("settings.toml"), settings).unwrap();
    let mut rig = Rig::in_folder(folder);
    let program = rig.program("Solo");
    rig.open_idle(vec![program.clone()]);
    rig.click(&["File", "Settings…", "Solo has its own settings"]);
    rig.app().views.settings.draft.machine.hostfs = None;
    rig.harness.run_steps(2);
    rig.click(&["Apply and restart"]);
    rig.until(|app| !app.views.settings.is_open);
    for (files, is_shared) in [(vec![program], false), (Vec::new(), true)] {
        let mut options = rig.app().fresh_options(files);
        options.start = Start::Nothing;
        let mut session = Session::open(options).unwrap();
        for command in ["run 500ms", "type CDir HostFS::Shared.$.Made\\n", "run 300ms"] {
            session.command(command).unwrap();
            session.run(Time::NEVER).unwrap();
        }
        assert_eq!(rig.folder.path().join("Shared/Made").exists(), is_shared);
    }
}

#[test]
#[cfg_attr(windows, ignore = "Windows lets nobody remove the folder of an image that is in use")]
fn where_changes_went_on_quitting_is_told_once_at_the_next_start() {
    let mut rig = Rig::new();
    let stick = rig.folder.path().join("stick");
    std::fs::create_dir(&stick).unwrap();
    rig.open_idle(vec![disc(&rig, "stick/disc.adf", Format::E)]);
    std::fs::remove_dir_all(stick).unwrap();
    rig.app().emulator.act(|session| session.timeline_mut().type_text("  CDir ADFS::0.$.Made\n").unwrap());
    rig.until(|app| matches!(app.dialogs.front(), Some(Dialog::Unsaved(_))));
    let rig = rig.restart();
    assert!(rig.shows("When Syracuse last closed") && rig.shows("disc (restored).adf"));
    assert!(!rig.restart().shows("When Syracuse last closed"));
}

#[test]
fn a_state_does_not_bring_back_an_unlimited_processor() {
    let mut rig = Rig::new();
    rig.app().emulator.job("", |session| {
        session.input(Input::TurboCpu(150));
        session.save_slot(1).and_then(|()| session.load_slot(1)).map(|()| None)
    });
    rig.settle();
    rig.until(|app| app.emulator.shared().session().machine().config().turbo_cpu == 1);
}

#[test]
fn the_command_lines_unlimited_processor_is_not_saved() {
    let mut rig = Rig::new();
    rig.app().pace.is_cpu_limit_lifted = true;
    rig.click(&["Machine", "Fast-forward disc loading"]);
    assert!(rig.app().sent_controls.as_ref().unwrap().speed.unlimited_cpu);
    let speed = Prefs::load(&rig.profile(), None).speed;
    assert!(!speed.fast_loading && !speed.unlimited_cpu);
}

#[test]
fn a_chosen_speed_and_engine_outlast_a_restart_and_a_file_can_be_detached() {
    let mut rig = Rig::new();
    rig.open_idle(vec![rig.program("Zap"), disc(&rig, "spare.adf", Format::E)]);
    rig.click(&["Debug", "Engine", "Reference"]);
    rig.until(|app| app.details.engine == Engine::Reference);
    rig.click(&["File", "Settings…"]);
    rig.app().views.settings.draft.machine.turbo_cpu = Some(2);
    rig.harness.run_steps(2);
    rig.click(&["Apply and restart"]);
    rig.until(|app| !app.views.settings.is_open);
    rig.click(&["Discs", "Detach a file", "spare.adf "]);
    rig.until(|app| app.details.discs.is_empty());
    let details = &rig.app().details;
    assert_eq!((details.engine, details.config.turbo_cpu), (Engine::Reference, 2));
    assert_eq!(rig.profile().machine(None).turbo_cpu, Some(2));
}

#[test]
fn a_doubtful_file_is_used_only_if_the_user_insists() {
    let mut rig = Rig::new();
    let empty = rig.folder.path().join("Empty");
    let junk = rig.folder.path().join("photo.raw");
    std::fs::create_dir(&empty).unwrap();
    rig.app().open_files(vec![empty]);
    rig.until(|app| !app.dialogs.is_empty());
    assert!(rig.shows("the folder is empty") && !rig.shows("--"));
    rig.click(&["Open it anyway"]);
    rig.until(|app| app.details.title.name == "Empty");

    std::fs::write(&junk, (0..512 << 10).map(|at: u32| (at / 4099) as u8).collect::<Vec<_>>()).unwrap();
    for (answer, installed) in [(&["Cancel", "Not now"][..], 0), (&["Install it anyway"], 1)] {
        rig.app().picked(FilePurpose::InstallRom, vec![junk.clone()]);
        rig.harness.run_steps(3);
        rig.click(answer);
        assert_eq!(rig.profile().roms().len(), installed);
    }
}
