//! `syracuse disc` and the machine account for every member of an archive.

use std::fs;

use crate::Bench;

/// A member with no data is a symbolic link.
fn tar(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = Vec::new();
    for (name, data) in members {
        let mut block = [0; 512];
        block[..name.len()].copy_from_slice(name.as_bytes());
        let fields = format!("0000644 0000000 0000000 {:011o} 00000000000         ", data.len());
        block[100..156].copy_from_slice(fields.as_bytes());
        block[156] = if data.is_empty() { b'2' } else { b'0' };
        let sum: u32 = block.iter().map(|&byte| u32::from(byte)).sum();
        block[148..155].copy_from_slice(format!("{sum:06o}\0").as_bytes());
        archive.extend([&block, *data].concat());
        archive.resize(archive.len().next_multiple_of(512), 0);
    }
    [archive, vec![0; 1024]].concat()
}

impl Bench {
    fn blank_image(&self) -> Vec<u8> {
        self.disc(&["create", "blank.ads"]);
        fs::read(self.path("blank.ads")).unwrap()
    }

    #[track_caller]
    fn disc_says(&self, arguments: &[&str], status: i32, words: &str) {
        let ran = self.disc(arguments);
        assert!(ran.status == Some(status) && (ran.errors.contains(words) || ran.output.contains(words)), "{ran:?}");
    }
}

#[test]
fn a_damaged_disc_of_a_set_is_a_fault() {
    let bench = Bench::new();
    let image = bench.blank_image();
    bench.file("set.tar", &tar(&[("D1.ads", &image), ("D2.ads", &image)])[..200_000]);
    bench.disc_says(&["check", "set.tar"], 1, "set.tar: D2.ads: the tar archive is cut short");
    bench.disc_says(&["check", "set.tar", "--json"], 1, "\"ok\": false");
    for arguments in [&["ls", "set.tar"][..], &["extract", "set.tar", "out"], &["create", "a.adf", "set.tar"]] {
        bench.disc_says(arguments, 2, "D2.ads");
    }
    let ran = bench.run(&["set.tar", "-e", "run 1ms"]);
    assert!(ran.status == Some(0) && ran.errors.contains("set.tar: the tar archive is cut short"), "{ran:?}");
}

#[test]
fn what_is_passed_over_is_named() {
    let bench = Bench::new();
    bench.file("a.tar", tar(&[("g.ads", &bench.blank_image()), ("Manual", b"x"), ("link", b"")]));
    for arguments in [&["ls", "a.tar"][..], &["extract", "a.tar", "out"], &["create", "a.adf", "a.tar"]] {
        bench.disc_says(
            arguments,
            0,
            "Manual: left out, because it lies beside a disc or a ROM (on the command line: `syracuse disc extract --outer`",
        );
    }
    bench.disc_says(&["extract", "a.tar", "outer", "--outer"], 0, "link: left out, because it is a link");
}

#[test]
fn namesakes_stop_create_as_they_do_in_a_folder() {
    let bench = Bench::new();
    bench.file("a.tar", tar(&[("Foo", b"1"), ("foo", b"1"), ("Src/a", b"2"), ("src/b", b"3")]));
    bench.disc_says(&["create", "a.adf", "a.tar"], 2, "the same RISC OS names as others beside them: foo, src;");
    assert!(!bench.path("a.adf").exists());
    bench.disc_says(&["extract", "a.tar", "out"], 0, "foo: shown as foo~");
    bench.disc_says(&["create", "a.adf", "out"], 0, "4 files");
}

#[test]
fn a_screen_is_stored_as_a_file() {
    let bench = Bench::new();
    bench.file("Screen,ff9", vec![7; 160 << 10]);
    bench.disc_says(&["create", "a.adf", "Screen,ff9"], 0, "1 file");
}
