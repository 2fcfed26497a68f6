//! Floppies and hard discs under RISC OS 3.10's own ADFS.

use syracuse_machine::{Config, HardDiscGeometry, Model, Monitor};
use syracuse_media::adfs::{self, Adfs};
use syracuse_media::floppy::{self, Floppy, Format};
use syracuse_media::hard_disc::SparseImage;
use syracuse_media::volume::Volume;
use syracuse_testkit::read_corpus;

use crate::acorn_rom::RiscOs;

/// The start of the ROM stands in for a file's contents.
const LENGTH: usize = 0x12345;

fn at_prompt(model: Model) -> RiscOs {
    RiscOs::at_prompt(Config::new(model), Vec::new())
}

fn save(os: &mut RiscOs, name: &str) {
    os.quietly(&format!("*Save {name} 3800000 +{LENGTH:X}"));
}

fn assert_loads(os: &mut RiscOs, name: &str) {
    let mut loaded = vec![0; LENGTH];
    assert!(os.machine.poke_bytes(0x10000, &loaded));
    os.quietly(&format!("*Load {name} 10000"));
    assert!(os.machine.peek_bytes(0x10000, &mut loaded));
    assert!(loaded == os.machine.rom()[..LENGTH], "{name} on {}", os.machine.config().model);
}

fn disc_holding(format: adfs::Format, name: &str, data: &[u8]) -> Floppy {
    let mut disc = adfs::format(Floppy::blank(floppy::Format::of_adfs(format).unwrap()), format, "Twin").unwrap();
    disc.save(&[name.to_owned()], 0, 0, data).unwrap();
    disc.into_storage()
}

#[test]
#[ignore = "needs the corpus"]
fn an_unformatted_floppy_is_formatted_and_keeps_a_file_over_a_restart() {
    for (model, letters, format) in [
        (Model::A3000, "E", Format::Adfs800),
        (Model::A310, "L", Format::AdfsL),
        (Model::A540, "DOS/M", Format::Dos720),
        (Model::A5000, "F", Format::AdfsF),
        (Model::A3020, "D", Format::Adfs800),
        (Model::A3010, "DOS/Q", Format::Dos1440),
    ] {
        let mut os = at_prompt(model);
        assert_eq!(os.command("Cat"), "Drive empty");
        os.insert(0, Floppy::default());
        os.command(&format!("Format 0 {letters} Y"));
        save(&mut os, "File");
        let mut os = os.restart();
        assert_eq!(os.machine.board().floppy(0).unwrap().format(), Some(format));
        assert_loads(&mut os, "File");
        if matches!(letters, "E" | "F") {
            assert!(os.command("CheckMap").ends_with("Map good"));
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn real_discs_are_catalogued_in_every_drive_that_adfs_has() {
    for (model, drives) in [(Model::A3000, 4), (Model::A5000, 2), (Model::A4000, 2)] {
        let mut os = at_prompt(model);
        for drive in 0..drives {
            let (file, name) = [("demos/horizon.adf", "!Horizon"), ("media/bbc-master.adl", "Beebgfx")][drive % 2];
            os.insert(drive as u8, Floppy::from_image(&read_corpus(file)).unwrap());
            let catalogue = os.command(&format!("Cat :{drive}"));
            assert!(catalogue.contains(name), "{model}: {catalogue}");
            os.machine.input(syracuse_machine::Input::EjectFloppy { drive: drive as u8 });
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_swap_is_noticed_between_discs_of_one_name_and_the_tab_is_heeded() {
    for model in [Model::A3000, Model::A5000] {
        let mut os = at_prompt(model);
        os.insert(0, disc_holding(adfs::Format::E, "First", b"1"));
        save(&mut os, ":0.Saved");
        assert!(os.command("Cat :0").contains("First"));
        let first = os.machine.board().floppy(0).unwrap().clone();
        let mut second = disc_holding(adfs::Format::E, "Second", b"2");
        second.set_write_protected(true);
        os.insert(0, second);
        let catalogue = os.command("Cat :0");
        assert!(catalogue.contains("Second") && !catalogue.contains("First"), "{model}: {catalogue}");
        assert!(os.command("Save :0.Refused 8000 +10").contains("rotected"));
        os.machine.board_mut().floppy_mut(0).unwrap().set_write_protected(false);
        save(&mut os, ":0.Later");
        let second = os.machine.board().floppy(0).unwrap().clone();
        for (disc, names) in [(first, ["First", "Saved"]), (second, ["Later", "Second"])] {
            let mut disc = Adfs::open(disc).unwrap();
            assert_eq!(disc.check(), Vec::<String>::new());
            assert_eq!(disc.list(&[]).unwrap().iter().map(|entry| &entry.name).collect::<Vec<_>>(), names);
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_processor_keeps_up_with_a_floppy_in_the_deepest_modes() {
    for (model, format) in [(Model::A310, adfs::Format::E), (Model::A3010, adfs::Format::F)] {
        let mut config = Config::new(model);
        config.monitor = Monitor::Multisync;
        let mut os = RiscOs::at_prompt(config, Vec::new());
        os.quietly("Configure ScreenSize 320K");
        let mut os = os.restart();
        os.command("BASIC");
        os.insert(0, disc_holding(format, "File", &os.machine.rom()[..LENGTH]));
        for mode in [15, 27, 28] {
            assert_eq!(os.command(&format!("MODE {mode}:P.MODE")), mode.to_string());
            assert_loads(&mut os, "File");
            save(&mut os, "File");
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn blank_hard_discs_take_files_survive_a_restart_and_have_good_maps() {
    let ide = |megabytes| (adfs::Format::Ide { megabytes }, 16, 63, 512);
    let st506 = |megabytes, heads| (adfs::Format::St506 { megabytes }, heads, 32, 256);
    for (model, discs) in [
        (Model::A5000, vec![ide(40), ide(512)]),
        (Model::A3010, vec![ide(40)]),
        (Model::A440_1, vec![st506(20, 4), st506(52, 8)]),
        (Model::A3000, vec![st506(20, 4)]),
    ] {
        let (mut config, mut images) = (Config::new(model), Vec::new());
        for (fitted, &(format, heads, sectors, sector_size)) in config.hard_discs.iter_mut().zip(&discs) {
            let cylinders = format.size() as u32 / (heads * sectors * sector_size);
            *fitted = Some(HardDiscGeometry { cylinders, heads, sectors, sector_size });
            let name = format!("Hard{}", images.len());
            images.push(adfs::format(SparseImage::new(format.size()), format, &name).unwrap().into_storage());
        }
        let (mut os, drives) = (RiscOs::at_prompt(config, images), 4..4 + discs.len());
        for drive in drives.clone() {
            os.quietly(&format!("CDir :{drive}.Dir"));
            save(&mut os, &format!(":{drive}.Dir.File"));
        }
        let mut os = os.restart();
        for drive in drives {
            assert_loads(&mut os, &format!(":{drive}.Dir.File"));
            assert!(os.command(&format!("CheckMap :{drive}")).ends_with("Map good"));
        }
        for image in os.hard_discs.0 {
            let file = Adfs::open(image).unwrap().read(&["Dir".into(), "File".into()], 0, u32::MAX).unwrap();
            assert!(file == os.machine.rom()[..LENGTH]);
        }
    }
}
