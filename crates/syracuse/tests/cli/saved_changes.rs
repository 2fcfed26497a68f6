//! `syracuse disc` reads a file as the machine left it.

use syracuse_testkit::noise;

use super::*;

/// Runs the machine on a file, with its overlays kept, and has it save a file called `Saved` in `root`.
fn save_on(bench: &Bench, arguments: &[&str], root: &str) {
    let save = format!("type Create {root}.Saved 10\\n");
    let commands = ["--no-autostart", "--config-dir", "kept", "-e", "run 500ms", "-e", &save, "-e", "run 300ms"];
    let ran = bench.run(&[arguments, &commands].concat());
    assert_eq!(ran.status, Some(0), "{ran:?}");
}

fn only_overlay(bench: &Bench) -> String {
    let [name] = &names_in(&bench.path("kept/overlays"))[..] else { panic!("there should be one overlay") };
    format!("kept/overlays/{name}")
}

#[test]
fn an_overlay_is_read_with_its_file_or_alone() {
    for (file, root) in [("disc.hfe", "ADFS::0.$"), ("disc.zip", "HostFS::disc.$"), ("disc.hdf", "ADFS::4.$")] {
        let bench = Bench::new();
        bench.file("source/First,ffd", "first");
        assert_eq!(bench.disc(&["create", file, "source"]).status, Some(0));
        let mut permissions = fs::metadata(bench.path(file)).unwrap().permissions();
        permissions.set_readonly(file == "disc.hdf");
        fs::set_permissions(bench.path(file), permissions).unwrap();
        save_on(&bench, &[file], root);
        let overlay = only_overlay(&bench);
        let stored = fs::read(bench.path(&overlay)).unwrap();

        let extracted = |folder: &str, arguments: &[&str]| {
            let ran = bench.disc(&[&["extract", "--config-dir", "kept"], arguments, &[folder]].concat());
            assert_eq!(ran.status, Some(0), "{file}: {ran:?}");
            (names_in(&bench.path(folder)), ran.errors)
        };
        let (names, told) = extracted("changed", &[file]);
        assert_eq!(names, ["First,ffd", "Saved,ffd"], "{file}");
        assert!(told.contains("with the saved changes in"), "{told}");
        assert_eq!(extracted("original", &["--original", file]), (vec!["First,ffd".into()], String::new()));
        assert!(extracted("alone", &[&overlay]).0.contains(&"Saved,ffd".into()), "{file}");
        assert_eq!(fs::read(bench.path("alone/Saved,ffd")).unwrap(), [0; 16]);

        assert_eq!(bench.disc(&["create", "copy.adf", file, "--config-dir", "kept"]).status, Some(0));
        assert!(bench.disc(&["ls", "copy.adf"]).output.contains("Saved"), "{file}");
        assert!(fs::read(bench.path(&only_overlay(&bench))).unwrap() == stored);
    }
}

#[test]
fn a_damaged_overlay_is_named_and_left_where_it_is() {
    let bench = Bench::new();
    bench.disc(&["create", "disc.hfe"]);
    save_on(&bench, &["disc.hfe"], "ADFS::0.$");
    let overlay = only_overlay(&bench);
    let mut bytes = fs::read(bench.path(&overlay)).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    bench.file(&overlay, bytes);

    let alone = bench.disc(&["check", &overlay]);
    assert!(alone.status == Some(2) && alone.errors.contains("damaged"), "{alone:?}");
    let listed = bench.disc(&["ls", "disc.hfe", "--config-dir", "kept"]);
    assert!(listed.errors.contains("saved changes are not in use") && !listed.output.contains("Saved"), "{listed:?}");
    assert_eq!(only_overlay(&bench), overlay);
}

#[test]
fn saved_changes_do_not_hide_that_an_image_is_cut_short() {
    for (lost, status) in [(0, 0), (1000, 1)] {
        let (bench, data) = (Bench::new(), noise(1, 300_000));
        bench.file("source/Long,ffd", &data);
        bench.disc(&["create", "whole.hdf", "source", "--format", "ide:5M"]);
        let whole = fs::read(bench.path("whole.hdf")).unwrap();
        let end = 16 + whole.windows(16).rposition(|bytes| bytes == &data[data.len() - 16..]).unwrap();
        bench.file("packed/disc.hdf", &whole[..end - lost]);
        assert_eq!(bench.disc(&["create", "disc.zip", "packed"]).status, Some(0));
        assert_eq!(bench.disc(&["check", "disc.zip"]).status, Some(status));

        // Unused memory is zeros, as is all that the image lacks.
        let save = "type Save ADFS::4.$.Zeros 20000 +8000\\n";
        let commands = ["-e", "run 500ms", "-e", save, "-e", "run 300ms"];
        let ran = bench.run(&[&["disc.zip", "--no-autostart", "--config-dir", "kept"], &commands[..]].concat());
        assert_eq!(ran.errors.contains("disc.zip is cut short"), lost > 0, "{ran:?}");
        let checked = bench.disc(&["check", "disc.zip", "--config-dir", "kept"]);
        let verdict = if lost == 0 { "no faults in 2 files" } else { "$.Long: it lies past the end of the disc image" };
        assert_eq!((checked.status, checked.output), (Some(status), format!("disc.zip: {verdict}\n")));
    }
}
