//! Telling files apart, and starting what is in them.

use syracuse_machine::Model;
use syracuse_media::volume::copy_all;
use syracuse_session::{Error, FileKind, HostFolder, RomChoice, identify};

use super::*;

const MARK: u32 = 0x1_0000;

/// A program that leaves `number` at [`MARK`]. With its OS_Exit in the fifth word, it looks like an AIF image.
fn program(number: u8) -> Vec<u8> {
    let source = format!(" MOV r0, #{number}\n MOV r1, #{MARK}\n STR r0, [r1]\nhere B here\n SWI OS_Exit\n");
    syracuse_asm::assemble(&source, 0x8000).unwrap().bytes
}

fn application(bench: &Bench, path: &str, number: u8) -> PathBuf {
    bench.file(&format!("{path}/!Run,feb"), "WimpSlot -min 256K\nRun <Obey$Dir>.!RunImage\n");
    bench.file(&format!("{path}/!RunImage,ff8"), program(number));
    bench.path(path)
}

fn disc_of(bench: &Bench, folder: &Path, name: &str, boot_option: u8) -> PathBuf {
    let mut disc = syracuse_media::adfs::format(vec![0; Format::E.size() as usize], Format::E, "Disc").unwrap();
    copy_all(&mut HostFolder::open(folder, "Files").unwrap(), &mut disc).unwrap();
    disc.set_boot_option(boot_option).unwrap();
    bench.file(name, disc.into_storage())
}

fn started(options: Options) -> Option<u32> {
    let mut session = Session::open(options).unwrap();
    run(&mut session, "run 1s");
    session.machine().peek(MARK)
}

#[test]
fn the_program_starts_however_it_is_held() {
    let bench = Bench::new();
    let folder = application(&bench, "Above/!Game", 7);
    let image = disc_of(&bench, &folder, "GAME", 0);
    bench.file("inf/Code.INF", "\u{FEFF}$.Code\t008000\t008000\r\n");
    bench.file("named/a.bin.inf", "\"My%20game\" 00008000 00008000 00000000 19 CRC32=0");
    bench.file("notes/a.out.inf", "Add a face");
    let held = [
        (bench.file("named/a.bin", program(7)), FileKind::Program),
        (bench.file("notes/a.out", program(7)), FileKind::Program),
        (folder.clone(), FileKind::Folder),
        (bench.path("Above"), FileKind::Folder),
        (folder.join("!Run,feb"), FileKind::Folder),
        (bench.file("cut.adf", &fs::read(&image).unwrap()[..20 << 10]), FileKind::Floppy),
        (image, FileKind::Floppy),
        (bench.file("Code,FF8", program(7)), FileKind::Program),
        (bench.file("Code,8000-8000", program(7)), FileKind::Program),
        (bench.file("inf/code", program(7)), FileKind::Program),
        (bench.path("inf/Code.INF"), FileKind::Program),
        (bench.file("a.out", program(7)), FileKind::Program),
    ];
    for (path, kind) in held {
        assert_eq!(identify(&path).unwrap(), kind, "{}", path.display());
        assert_eq!(started(options(&[&path])), Some(7), "{}", path.display());
    }
}

#[test]
fn a_program_starts_from_packdir_cfs_and_tar() {
    let (bench, code) = (Bench::new(), program(7));
    let words = |values: &[u32]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>();
    let (length, absolute) = (code.len() as u32, 0xFFFF_F800);
    let packdir = [
        &b"PACK\0\0\0\0\0ADFS::0.$.Game\0"[..],
        &words(&[0, 0, 1, 3]),
        b"Code\0",
        &words(&[absolute, 0, length, 3, 0, u32::MAX]),
        &code,
    ];
    let cfs = [&words(&[length, 0x303, absolute, 0, length << 8 | 2])[..], &code];
    let header = |check: &str| format!("{:\0<124}{length:011o}{:\0<13}{check:\0<364}", "Code,ff8", "");
    let sum: u32 = header("        ").bytes().map(u32::from).sum();
    let mut tar = [header(&format!("{sum:06o}")).as_bytes(), &code].concat();
    tar.resize(2048, 0);
    for (name, bytes) in [("Game,68e", packdir.concat()), ("Game,d96", cfs.concat()), ("game.tar", tar)] {
        let path = bench.file(name, bytes);
        assert_eq!(identify(&path).unwrap(), FileKind::Archive, "{name}");
        assert_eq!(started(options(&[&path])), Some(7), "{name}");
    }
}

#[test]
fn an_image_that_stops_within_a_file_is_refused() {
    let bench = Bench::new();
    bench.file("Files/Data", [1; 9000]);
    let image = fs::read(disc_of(&bench, &bench.path("Files"), "whole.adf", 0)).unwrap();
    let end = image.iter().rposition(|&byte| byte == 1).unwrap() + 1;
    assert!(identify(&bench.file("enough.adf", &image[..end])).is_ok());
    for missing in [1, 2000, 8000] {
        let error = identify(&bench.file("short.adf", &image[..end - missing])).unwrap_err().to_string();
        assert!(error.contains("cut short"), "{error}");
    }
}

#[test]
fn a_disc_that_boots_itself_needs_no_choice() {
    let bench = Bench::new();
    application(&bench, "Disc/!One", 1);
    application(&bench, "Disc/!Two", 2);
    bench.file("Disc/!Boot", "Run !Two\r");
    assert_eq!(started(options(&[&disc_of(&bench, &bench.path("Disc"), "exec.adf", 3)])), Some(2));
}

#[test]
fn several_programs_are_offered_and_any_can_be_named() {
    let bench = Bench::new();
    application(&bench, "Disc/!One", 1);
    application(&bench, "Disc/!Two", 2);
    application(&bench, "Disc/More/!Three", 3);
    let mut options = options(&[&bench.path("Disc")]);
    let Err(Error::Choose { programs, .. }) = Session::open(options.clone()) else { panic!("nothing was offered") };
    assert_eq!(programs.iter().map(|program| &program.path).collect::<Vec<_>>(), ["!One", "!Two", "More.!Three"]);
    for (path, number) in [("!two", 2), ("$.More.!Three", 3), ("!Three", 3), ("HostFS::Disc.$.!One.!RunImage", 1)] {
        options.start = Start::Program(path.into());
        assert_eq!(started(options.clone()), Some(number), "{path}");
    }
    options.start = Start::Program("!Four".into());
    let error = Session::open(options).err().unwrap().to_string();
    assert!(error.contains("no program called !Four; try !One, !Two"), "{error}");
}

#[test]
fn a_high_density_disc_names_the_machines_that_read_it() {
    let bench = Bench::new();
    let mut options = idle(&[&bench.disc("big.adf", Format::F)]);
    let error = Session::open(options.clone()).err().unwrap().to_string();
    assert!(error.contains("A3000 cannot read") && error.contains("A5000, A4, A3010, A3020 or A4000"), "{error}");
    options.profile = bench.profile();
    assert_eq!(Session::open(options).unwrap().machine().config().model, Model::A5000);
}

#[test]
fn a_remembered_rom_that_has_gone_gives_way_to_the_built_in_system() {
    let bench = Bench::new();
    bench.file("profile/settings.toml", "[machine]\nrom = '/nowhere/riscos.rom'\n");
    let mut options = idle(&[]);
    options.profile = bench.profile();
    let mut session = Session::open(options.clone()).unwrap();
    assert!(session.rom().path.is_none() && says(&session.take_messages(), "/nowhere/riscos.rom"));
    options.machine.rom = Some(RomChoice::Path("/nowhere/riscos.rom".into()));
    assert!(Session::open(options).is_err());
}

#[test]
fn reopening_gives_the_machine_that_opening_would_and_survives_a_bad_file() {
    let bench = Bench::new();
    let disc = bench.disc("disc.adf", Format::E);
    let mut other = idle(&[&disc]);
    other.machine.model = Some(Model::A5000);
    other.machine.ram = Some(2 << 20);
    let expected = Session::open(other.clone()).unwrap().machine().save();

    let mut session = at_prompt(idle(&[&disc]));
    let now = session.machine().now();
    assert!(session.reopen(idle(&[&disc, &bench.file("empty", "")])).is_err());
    assert_eq!(session.machine().now(), now);
    assert!(Session::open(idle(&[&disc])).unwrap().discs()[0].write_protected, "the lock was let go");
    session.reopen(other).unwrap();
    assert!(session.machine().save() == expected);
}

#[test]
fn remembered_memory_that_does_not_fit_is_left_out() {
    for (settings, is_reported) in [("ram = '16M'", false), ("ram = '16M'\nmodel = 'a3000'", true)] {
        let (bench, mut options) = (Bench::new(), options(&[]));
        bench.file("profile/settings.toml", format!("[machine]\n{settings}"));
        options.profile = bench.profile();
        let mut session = Session::open(options.clone()).unwrap();
        assert_eq!(session.machine().config().ram, 4 << 20);
        assert_eq!(says(&session.take_messages(), "cannot hold 16M"), is_reported);
        options.machine.ram = Some(16 << 20);
        assert!(Session::open(options).is_err());
    }
}
