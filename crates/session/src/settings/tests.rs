use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use syracuse_machine::{Model, Monitor};
use tempfile::TempDir;

use super::*;

const VERSION_1: &str = include_str!("../../tests/fixtures/settings-1.toml");

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Sound {
    volume: u8,
    muted: bool,
    device: Option<String>,
    keys: BTreeMap<String, String>,
}

fn profile(settings: impl AsRef<[u8]>) -> (TempDir, Profile) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("settings.toml"), settings).unwrap();
    let profile = Profile::open(Some(folder.path()));
    (folder, profile)
}

fn text_of(profile: &Profile) -> String {
    fs::read_to_string(profile.folder().join("settings.toml")).unwrap()
}

#[test]
fn settings_read_alike_however_they_were_saved() {
    let expected = MachineSettings {
        model: Some(Model::A440_1),
        ram: Some(8 << 20),
        rom: Some(RomChoice::Builtin),
        monitor: Some(Monitor::Multisync),
        turbo_cpu: Some(4),
        ..MachineSettings::default()
    };
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let variants = [
        VERSION_1.into(),
        VERSION_1.replace('\n', "\r\n").into(),
        format!("\u{FEFF}{VERSION_1}").into(),
        utf16(&format!("\u{FEFF}{VERSION_1}"), u16::to_le_bytes),
        utf16(&format!("\u{FEFF}{VERSION_1}"), u16::to_be_bytes),
        VERSION_1.replace(" = ", "\t=\t").replace('\n', " \n\n\t").into(),
        VERSION_1.to_uppercase().into(),
        VERSION_1.replace("turbo_cpu", "turbo-cpu").into(),
    ];
    for (number, variant) in variants.into_iter().enumerate() {
        let (_folder, profile) = profile(variant);
        assert_eq!(profile.machine(None), expected, "variant {number}");
        assert_eq!(profile.take_warnings(), [""; 0]);
    }
}

#[test]
fn unknown_keys_and_comments_survive_a_save() {
    let (_folder, profile) = profile(
        "# Mine\nfuture = 1\n[sound]\nVolume = 3 # quiet\necho = true\ndevice = 'old'\n[sound.keys]\nup = 'A'\n[other]\nx = 2\n",
    );
    let keys = BTreeMap::from([("down".into(), "Z".into())]);
    let sound = Sound { volume: 9, muted: true, device: None, keys };
    profile.set_section("sound", None, &sound).unwrap();
    let text = text_of(&profile);
    for kept in ["# Mine", "future = 1", "Volume = 9 # quiet", "echo = true", "[other]\nx = 2", "version = 1"] {
        assert!(text.contains(kept), "{kept} is not in {text}");
    }
    assert_eq!(profile.section::<Sound>("sound", None), sound);
}

#[test]
fn a_damaged_file_is_kept_aside_and_reported() {
    let damaged = "[machine]\nmodel = \"a5000\nram = '8M'\n";
    let (folder, profile) = profile(damaged);
    assert_eq!(profile.machine(None), MachineSettings::default());
    profile.set_section("sound", None, &Sound::default()).unwrap();
    assert_eq!(fs::read_to_string(folder.path().join("settings.toml.damaged")).unwrap(), damaged);
    let warnings = profile.take_warnings();
    assert!(
        matches!(&warnings[..], [only] if only.contains("line 2") && only.contains("settings.toml.damaged")),
        "{warnings:?}"
    );
}

#[test]
fn one_bad_value_spoils_no_other() {
    let (_folder, profile) = profile("[machine]\nmodel = 'a9000'\nram = '2M'\n");
    for _ in 0..2 {
        assert_eq!(profile.machine(None), MachineSettings { ram: Some(2 << 20), ..MachineSettings::default() });
    }
    assert!(matches!(&profile.take_warnings()[..], [only] if only.contains("machine.model cannot be \"a9000\"")));
}

#[test]
fn a_title_overrides_only_what_it_names() {
    let (folder, profile) = profile("[sound]\nvolume = 3\nmuted = true\n");
    let title = Title { hash: "0123".into(), ..Title::default() };
    fs::create_dir_all(folder.path().join("titles/0123")).unwrap();
    fs::write(folder.path().join("titles/0123/settings.toml"), "[sound]\nvolume = 7\n").unwrap();
    assert_eq!(profile.section::<Sound>("sound", Some(&title)), Sound { volume: 7, muted: true, ..Sound::default() });
    assert_eq!(profile.section::<Sound>("sound", None).volume, 3);
}

#[test]
fn a_title_is_known_again_when_moved_or_written_to() {
    let (_folder, profile) = profile("");
    let title = |hash: &str, path: &str| Title { name: "Game".into(), hash: hash.into(), path: Some(path.into()) };
    profile.remember(&title("aaaa", "/discs/game.adf"), "bbbb").unwrap();
    profile.remember(&title("cccc", "/discs/other.adf"), "cccc").unwrap();
    assert_eq!(profile.first_hash("bbbb", Path::new("/moved/game.adf"), true).unwrap(), "aaaa");
    assert_eq!(profile.first_hash("dddd", Path::new("/discs/game.adf"), true).unwrap(), "aaaa");
    assert_eq!(profile.first_hash("dddd", Path::new("/discs/game.adf"), false), None);
    profile.forget_recent(&title("cccc", ""));
    assert_eq!(
        profile.recent().into_iter().map(|recent| recent.title).collect::<Vec<_>>(),
        [title("aaaa", "/discs/game.adf")]
    );
    profile.forget_recent(&title("aaaa", ""));
    assert!(profile.recent().is_empty());
    assert_eq!(profile.first_hash("bbbb", Path::new("/moved/game.adf"), true).unwrap(), "aaaa");
}

#[test]
fn a_recent_list_of_version_1_is_read_whole_and_written_alike() {
    const RECENT_1: &str = include_str!("../../tests/fixtures/recent-1.toml");
    let (folder, profile) = profile("");
    let path = folder.path().join("recent.toml");
    fs::write(&path, RECENT_1).unwrap();
    let game = Title { name: "Game".into(), hash: "0123456789abcdef".into(), path: Some("/discs/game.adf".into()) };
    assert_eq!(
        profile.recent().into_iter().map(|recent| recent.title).collect::<Vec<_>>(),
        std::slice::from_ref(&game)
    );
    assert_eq!(profile.first_hash("1111111111111111", Path::new("/moved.zip"), false).unwrap(), "1111111111111111");
    assert!(profile.known_files().contains(&"/discs/hard.hdf".into()));

    profile.remember(&game, "fedcba9876543210").unwrap();
    let table = |text: &str| text.parse::<toml::Table>().unwrap();
    assert_eq!(table(&fs::read_to_string(&path).unwrap()), table(RECENT_1));
    assert_eq!(profile.take_warnings(), [""; 0]);
}

#[test]
fn a_misspelt_key_is_reported_with_the_nearest_and_kept() {
    let written = "[machine]\nmodle = 'a5000'\nram = '2M'\ncolour = 3\n[suond]\nvolume = 3\n";
    let (_folder, profile) = profile(written);
    let settings = profile.machine(None);
    assert_eq!(settings, MachineSettings { ram: Some(2 << 20), ..MachineSettings::default() });
    assert_eq!(profile.section::<Sound>("sound", None), Sound::default());

    let warnings = profile.take_warnings();
    assert_eq!(warnings.len(), 3, "{warnings:?}");
    for (wrong, right) in [
        ("machine.modle", "did you mean model?"),
        ("machine.colour", "model, ram, rom"),
        ("[suond]", "did you mean [sound]?"),
    ] {
        let tells = |warning: &String| [wrong, right, "settings.toml"].iter().all(|part| warning.contains(part));
        assert!(warnings.iter().any(tells), "{wrong}: {warnings:?}");
    }

    profile.set_machine(None, &settings).unwrap();
    for kept in ["modle = 'a5000'", "colour = 3", "[suond]\nvolume = 3"] {
        assert!(text_of(&profile).contains(kept), "{kept}");
    }
}

#[test]
fn a_choice_is_read_in_any_case_and_a_bad_one_leaves_the_layer_below() {
    #[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
    #[serde(rename_all = "kebab-case")]
    enum Stick {
        #[default]
        Auto,
        ArrowKeys,
    }
    #[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
    #[serde(default, rename_all = "kebab-case")]
    struct Pad {
        left_stick: Stick,
    }
    let (folder, profile) = profile("[pad]\nLeft_Stick = 'Arrow-Keys'\n");
    let title = Title { hash: "0123".into(), ..Title::default() };
    fs::create_dir_all(folder.path().join("titles/0123")).unwrap();
    fs::write(folder.path().join("titles/0123/settings.toml"), "[pad]\nleft-stick = 'wheel'\n").unwrap();
    assert_eq!(profile.section::<Pad>("pad", Some(&title)), Pad { left_stick: Stick::ArrowKeys });
    assert!(matches!(&profile.take_warnings()[..], [only] if only.contains("pad.left-stick cannot be \"wheel\"")));
}

#[test]
fn a_key_above_its_heading_is_reported() {
    let (_folder, profile) = profile("version = 1\nmodel = 'a5000'\n");
    assert_eq!(profile.machine(None), MachineSettings::default());
    let warnings = profile.take_warnings();
    assert!(warnings.len() == 1 && warnings[0].contains("put it under [machine]"), "{warnings:?}");
}

#[test]
fn a_file_that_a_crash_has_filled_with_zeros_is_reported_as_damaged() {
    for written in ["\0\0\0\0", "[machine]\nram = '2M'\n\0\0\0\0"] {
        let (_folder, profile) = profile(written);
        assert_eq!(profile.machine(None), MachineSettings::default());
        let warnings = profile.take_warnings();
        assert!(warnings.len() == 1 && warnings[0].contains("it is kept as"), "{warnings:?}");
    }
}
