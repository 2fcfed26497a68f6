//! `disc create` accounts for every file, refuses early, and makes what RISC OS would have made.

use std::fs::{self, File};

use syracuse_testkit::noise;

use crate::{Bench, names_in, random};

fn corpus(name: &str) -> String {
    syracuse_testkit::corpus(name).display().to_string()
}

impl Bench {
    /// A file of zeros that takes no room on the host.
    fn hollow_file(&self, name: &str, length: u64) {
        self.file(name, "");
        File::options().write(true).open(self.path(name)).unwrap().set_len(length).unwrap();
    }

    /// Takes RISC OS 3.10 to a `*` prompt, and gives each text that it types that many seconds.
    fn on_risc_os(&self, model: &str, files: &[&str], typing: &[(&str, u32)]) {
        let mut steps = ["run 10s", "key F12", "run 500ms"].map(String::from).to_vec();
        steps.extend(typing.iter().flat_map(|(text, seconds)| [format!("type {text}\\n"), format!("run {seconds}s")]));
        let rom = corpus(syracuse_testkit::RISC_OS_ROM);
        let mut arguments = [&["--no-autostart", "--model", model, "--rom", &rom], files].concat();
        arguments.extend(steps.iter().flat_map(|step| ["-e", step]));
        let ran = self.run(&arguments);
        assert_eq!(ran.status, Some(0), "{ran:?}");
    }
}

#[cfg(unix)]
#[test]
fn what_is_left_out_is_named_and_only_litter_leaves_the_status_alone() {
    let bench = Bench::new();
    bench.file("src/small", "a");
    bench.file("src/.DS_Store", "b");
    let ran = bench.disc(&["create", "a.zip", "src"]);
    assert!(ran.status == Some(0) && ran.errors.contains("src/.DS_Store: left out"), "{ran:?}");

    bench.file("outside", "c");
    std::os::unix::fs::symlink("../outside", bench.path("src/link")).unwrap();
    bench.hollow_file("src/big", 2 << 30);
    let ran = bench.disc(&["create", "b.zip", "src"]);
    assert_eq!((ran.status, ran.output.as_str()), (Some(2), "Made b.zip: zip, 1 file\n"));
    assert!(["src/link: left out", "src/big: left out"].iter().all(|text| ran.errors.contains(text)), "{ran:?}");
}

#[test]
fn an_archives_links_are_named() {
    let header = |name: &str, kind: u8| {
        let mut block = [0; 512];
        block[..name.len()].copy_from_slice(name.as_bytes());
        block[100..156].copy_from_slice(b"0000644\x000000000\x000000000\x0000000000000\x0000000000000\0        ");
        block[156..158].copy_from_slice(&[kind, b'x']);
        block[257..265].copy_from_slice(b"ustar\x0000");
        let sum: u32 = block.iter().map(|&byte| u32::from(byte)).sum();
        block[148..155].copy_from_slice(format!("{sum:06o}\0").as_bytes());
        block
    };
    let bench = Bench::new();
    bench.file("a.tar", [header("file", b'0'), header("link", b'2'), [0; 512], [0; 512]].concat());
    let ran = bench.disc(&["create", "a.adf", "a.tar"]);
    assert_eq!((ran.status, ran.output.as_str()), (Some(0), "Made a.adf: ADFS E, 1 file\n"));
    assert!(ran.errors.contains("link: left out, because it is a link"), "{ran:?}");
}

#[test]
fn a_source_that_cannot_fit_is_refused_by_its_listing() {
    let bench = Bench::new();
    (0..3).for_each(|number| bench.hollow_file(&format!("large/F{number}"), 1 << 30));
    (0..78).for_each(|number| bench.file(&format!("many/In/F{number:02}"), ""));
    bench.hollow_file("lone", 5 << 30);
    for (image, source, refusal) in [
        ("a.adf", "large", "F0: disc full; choose a larger --format"),
        ("a.hdf", "lone", "$.lone: disc full"),
        ("a.zip", "large", "F0: too large"),
        ("a.hdf", "many", "F77: directory full"),
    ] {
        let ran = bench.disc(&["create", image, source]);
        assert!(ran.status == Some(2) && ran.errors.contains(refusal), "{ran:?}");
    }
    assert_eq!(names_in(&bench.path("")), ["large", "lone", "many"]);
}

#[test]
fn a_file_is_stored_whole_however_long_and_sources_may_share_a_directory() {
    let bench = Bench::new();
    let mut data = vec![7; 65 << 20];
    data.extend(noise(1, 1001));
    bench.file("Long,ffd", &data);
    bench.file("a/Dir/One", "1");
    bench.file("b/Dir/Two", "2");
    assert_eq!(bench.disc(&["create", "a.hdf", "Long,ffd", "a", "b"]).output, "Made a.hdf: ADFS new map, 3 files\n");
    assert_eq!(bench.disc(&["extract", "a.hdf", "out"]).status, Some(0));
    assert!(fs::read(bench.path("out/Long,ffd")).unwrap() == data);
    assert_eq!(names_in(&bench.path("out/Dir")), ["One", "Two"]);
    assert!(bench.disc(&["create", "b.adf", "a", "a"]).errors.contains("$.Dir.One: already exists"));
}

impl Bench {
    /// The first line of `disc ls`, and the paths.
    fn catalogue(&self, image: &str) -> (String, Vec<String>) {
        let listing = self.disc(&["ls", image]).output;
        let (heading, entries) = listing.split_once('\n').unwrap();
        (heading.into(), entries.lines().map(|line| line.rsplit(' ').next().unwrap().into()).collect())
    }

    fn create(&self, arguments: &[&str]) -> String {
        let ran = self.disc(&[&["create"], arguments].concat());
        assert_eq!(ran.status, Some(0), "{ran:?}");
        ran.errors
    }
}

#[test]
fn a_folder_that_just_fits_is_not_refused_at_a_glance() {
    let bench = Bench::new();
    for number in 0..77 {
        bench.file(&format!("full/F{number}"), "");
        bench.file(&format!("full/F{number}.inf"), format!("F{number} 1900 8023"));
    }
    bench.file("full/.DS_Store", "");
    bench.file("full/Gone/.syracuse-deleted", "");
    for _ in 0..2 {
        let ran = bench.disc(&["create", "full/A.adf", "full", "--force"]);
        assert_eq!(ran.output, "Made full/A.adf: ADFS E, 77 files\n", "{ran:?}");
    }
}

#[test]
fn directories_with_long_names_take_many_files_from_several_sources() {
    let bench = Bench::new();
    for number in 0..400 {
        let source = ["a", "b"][number % 2];
        let directory = ["", "Shared/", "Shared/Inner/"][number % 3];
        bench.file(&format!("{source}/{directory}File_number_{number}"), noise(number as u64, number * 4));
    }
    for format in ["E+", "F+"] {
        bench.create(&["a.adf", "a", "b", "--format", format, "--force"]);
        assert_eq!(bench.disc(&["check", "a.adf"]).output, "a.adf: no faults in 400 files\n");
        bench.disc(&["extract", "a.adf", format]);
        for number in 0..400 {
            let directory = ["", "Shared/", "Shared/Inner/"][number % 3];
            let data = fs::read(bench.path(&format!("{format}/{directory}File_number_{number}"))).unwrap();
            assert!(data == noise(number as u64, number * 4), "{number}");
        }
    }
    assert!(bench.disc(&["create", "b.adf", "a", "a", "--format", "F+"]).errors.contains("already exists"));
}

#[test]
fn an_image_that_is_made_in_its_source_holds_neither_itself_nor_the_one_before() {
    for image in ["a/in.adf", "a/Dir/in.hdf", "a/in.zip"] {
        let bench = Bench::new();
        bench.file("a/Dir/File", "x");
        assert_eq!(bench.create(&[image, "a"]), "");
        assert_eq!(bench.catalogue(image).1, ["$.Dir", "$.Dir.File"]);
        assert!(bench.create(&[image, "./a", "--force"]).contains("it is the file that is being replaced"));
        assert_eq!(bench.catalogue(image).1, ["$.Dir", "$.Dir.File"]);
    }
}

#[test]
fn a_copy_of_one_disc_has_its_name_and_boot_option_and_its_format_if_need_be() {
    let bench = Bench::new();
    bench.file("small/!Boot,feb", "x");
    bench.hollow_file("large/File", 1 << 20);
    bench.create(&["d.adf", "small", "--format", "D", "--name", "My Disc", "--boot", "off"]);
    bench.create(&["f.adf", "large", "--format", "F", "--name", "a,fff", "--boot", "load"]);
    bench.create(&["h.hdf", "small", "--format", "st506:20M", "--name", "HD", "--boot", "exec"]);
    for (arguments, start, end) in [
        (&["new.adf", "d.adf"][..], "ADFS E floppy \"My\u{A0}Disc\"", "800K, boot option off"),
        (&["new.adf", "f.adf"], "ADFS F floppy \"a,fff\"", "1600K, boot option load"),
        (&["new.hdf", "h.hdf"], "IDE hard disc \"HD\"", "102312K, boot option exec"),
        (&["new.adf", "h.hdf", "--name", "Mine", "--boot", "run"], "E floppy \"Mine\"", "boot option run"),
        (&["new.hdf", "d.adf", "f.adf"], "IDE hard disc \"new\"", "boot option run"),
    ] {
        bench.create(&[arguments, &["--force"]].concat());
        let heading = bench.catalogue(arguments[0]).0.replace('\u{A0}', " ");
        assert!(heading.contains(&start.replace('\u{A0}', " ")) && heading.ends_with(end), "{heading}");
    }
}

#[test]
fn a_restored_disc_is_made_whole_as_it_was() {
    for format in ["ide:20M", "st506:5M"] {
        let bench = Bench::new();
        bench.create(&["d.hdf", "--format", format, "--name", "HD", "--boot", "exec"]);
        let save = ["--no-autostart", "-e", "run 500ms", "-e", "type Create ADFS::4.$.File 10\\n", "-e", "run 300ms"];
        bench.run(&["d.hdf", "--no-autostart", "-e", "run 500ms", "-e", "save-state early"]);
        bench.run(&[&["d.hdf"], &save[..]].concat());
        bench.run(&[&["early", "d.hdf"], &save[..]].concat());

        bench.create(&["whole.hdf", "d (restored).hdf"]);
        let (heading, paths) = bench.catalogue("d (restored).hdf");
        assert_eq!(paths, ["$.File"]);
        assert_eq!(bench.catalogue("whole.hdf"), (heading.replace("d (restored)", "whole"), paths));
    }
}

#[test]
fn a_inf_file_that_is_given_with_its_file_is_not_stored() {
    let bench = Bench::new();
    for (name, text) in [("F", "x"), ("F.inf", "F 1900 8023"), ("G", "y"), ("G.inf", "G 1900 8023")] {
        bench.file(name, text);
    }
    bench.create(&["a.adf", "F.inf", "./F", "G.inf"]);
    assert_eq!(bench.catalogue("a.adf").1, ["$.F", "$.G/inf"]);
    assert!(bench.disc(&["ls", "a.adf"]).output.contains("&00001900 &00008023"));
}

#[test]
fn a_tag_that_makes_a_name_too_long_is_dropped_and_a_bad_name_is_the_hosts() {
    let bench = Bench::new();
    bench.file("a/R&D.old/50%.txt", "half");
    let told = bench.create(&["a.adf", "a"]);
    assert!(told.contains("50%.txt is stored as $.R_D/old.50_/txt"), "{told}");
    bench.disc(&["extract", "a.adf", "out"]);
    assert_eq!(fs::read(bench.path("out/R_D.old/50_.txt")).unwrap(), b"half");

    bench.create(&["a.zip", "a"]);
    bench.create(&["zipped.adf", "a.zip"]);
    assert_eq!(bench.catalogue("zipped.adf").1, bench.catalogue("a.adf").1);

    bench.file("a/R&D.old/50_.txt", "other");
    let ran = bench.disc(&["create", "b.adf", "a"]);
    assert!(ran.status == Some(2) && ran.errors.contains("50%.txt would be $.R_D/old.50_~"), "{ran:?}");
}

/// Files of every size, in directories of three levels, that come to about `total` bytes.
fn make_source(bench: &Bench, name: &str, seed: u64, total: u64) {
    let (mut numbers, mut left) = (random(seed), total);
    let mut below = |limit: u64| numbers.next().unwrap() % limit;
    for number in 0..150 {
        let directory = ["", "A/", "A/In/", "B/", "TenLetters/", "Z/Deep/"][below(6) as usize];
        let most = [1, 300, 1100, 3000, 9000, total / 40, total / 8][below(7) as usize];
        let length = below(most).min(left);
        left -= length;
        bench.file(&format!("{name}/{directory}f{number},ffd"), noise(number, length as usize));
    }
}

/// Blanks what follows from a disc's history: its ID, and the check bytes that depend on that.
fn without_identity(mut image: Vec<u8>, new_map: Option<(usize, usize, usize)>) -> Vec<u8> {
    let Some((start, zone_size, zones)) = new_map else {
        for at in [0x1FB, 0x1FC, 0x1FF] {
            image[at] = 0;
        }
        if image[0x401..0x405] == *b"Nick" {
            // The unused half of the map's sector.
            image[0x200..0x400].fill(0);
        }
        return image;
    };
    for (index, zone) in image[start..].chunks_mut(zone_size).take(2 * zones).enumerate() {
        zone[0] = 0;
        zone[3] = 0;
        if index % zones == 0 {
            zone[24..26].fill(0);
        }
    }
    image
}

/// A format, its extension, the bytes to put on it, and any new map's address, zone size and number of zones.
type Case = (&'static str, &'static str, u64, Option<(usize, usize, usize)>);

#[test]
#[ignore = "needs the corpus"]
fn floppies_are_byte_for_byte_those_that_risc_os_formats_and_fills() {
    compare_with_risc_os(&[
        ("L", "adl", 560_000, None),
        ("D", "adf", 650_000, None),
        ("E", "adf", 600_000, Some((0, 1024, 1))),
        ("F", "adf", 1_400_000, Some((0xC6800, 1024, 4))),
    ]);
}

#[test]
#[ignore = "needs the corpus"]
fn hard_discs_are_byte_for_byte_those_that_risc_os_fills() {
    compare_with_risc_os(&[
        ("st506:5M", "hdf", 4_000_000, Some((0x258000, 256, 11))),
        ("ide:20M", "hdf", 18_000_000, Some((0x9B0000, 512, 11))),
    ]);
}

fn compare_with_risc_os(cases: &[Case]) {
    for (seed, &(format, extension, total, new_map)) in (1..).zip(cases) {
        let bench = Bench::new();
        make_source(&bench, "in", seed, total);
        let (ours, theirs) = (format!("ours.{extension}"), format!("theirs.{extension}"));
        assert_eq!(bench.disc(&["create", &ours, "in", "--format", format, "--name", "Fresh"]).status, Some(0));
        let ours = fs::read(bench.path(&ours)).unwrap();

        let (model, files) =
            (if format.starts_with("st506") { "a440-1" } else { "a5000" }, [&theirs, "--hostfs", "in"]);
        if extension == "hdf" {
            // The ROM has no formatter for hard discs.
            bench.disc(&["create", &theirs, "--format", format, "--name", "Fresh"]);
            bench.on_risc_os(model, &files, &[("Copy HostFS::in.$.* ADFS::4.$.* R~C~V", 100)]);
        } else {
            bench.file(&theirs, vec![0; ours.len()]);
            let command = format!("Format 0 {format} Fresh Y");
            bench.on_risc_os(model, &files, &[(&command, 130)]);
            // Until it is opened again, a formatted disc is bit cells, and every save has to decode them all.
            bench.on_risc_os(model, &files, &[("Copy HostFS::in.$.* ADFS::0.$.* R~C~V", 400)]);
        }
        let [ours, theirs] =
            [ours, fs::read(bench.path(&theirs)).unwrap()].map(|image| without_identity(image, new_map));
        let differences: Vec<usize> = (0..ours.len()).filter(|&at| ours[at] != theirs[at]).collect();
        assert!(
            differences.is_empty(),
            "{format}: {} from {:X?}",
            differences.len(),
            &differences[..differences.len().min(12)]
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn hform_formats_a_blank_image_in_a_shape_of_its_own() {
    for (map, description) in [("N", "ADFS new map"), ("O", "ADFS old map")] {
        let bench = Bench::new();
        bench.hollow_file("new.hdf", 20 << 20);
        // Drive 4 is a 20 MB NEC, with four heads, no defects and no soak test.
        let mut typing = vec![("ADFS::0.$.!HDForm", 10), ("", 10), ("4", 1), (map, 1)];
        typing.extend([("", 1); 6]);
        typing.extend([("0", 1), ("N", 1), ("Y", 120), ("", 10)]);
        bench.on_risc_os("a440-1", &[&corpus("media/ide-tools.zip"), "new.hdf"], &typing);
        bench.on_risc_os("a440-1", &["new.hdf"], &[("Save ADFS::4.$.Rom 3800000 +40000", 10)]);

        let listing = bench.disc(&["ls", "new.hdf"]).output;
        assert!(listing.contains(description) && listing.contains("of 19584K"), "{listing}");
        assert_eq!(bench.disc(&["check", "new.hdf"]).output, "new.hdf: no faults in 1 file\n");
    }
}
