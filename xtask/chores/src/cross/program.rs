//! What another host's build must do from its command line.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::Stdio;

use sha2::{Digest, Sha256};
use syracuse_testkit::lander::{
    CURRENT_SCORE, ENTRY, FRAMES, PLAY_AREA_BYTES, PLAY_AREAS, ROCKS_FROM, SCORE_WITH_ROCKS, SWITCH_SCREEN_BANK,
};
use xtask::shell::{self, Result};

use super::Build;

/// Plays Lander on both systems, and compares its frames with the hashes that the corpus checks expect.
pub(super) fn check_lander(build: &Build, lander: &Path, rom: &Path) -> Result {
    let (mut script, mut arrivals) = (vec![format!("until {ENTRY}")], 0);
    for (arrival, ..) in FRAMES {
        script.push(format!("until {SWITCH_SCREEN_BANK} {}", arrival - std::mem::replace(&mut arrivals, arrival)));
        script.extend(PLAY_AREAS.map(|address| format!("dump {address} {PLAY_AREA_BYTES} {arrival}-{address}.bin")));
        script.extend((arrival == ROCKS_FROM).then(|| format!("poke {CURRENT_SCORE} {SCORE_WITH_ROCKS}")));
    }
    for (system, rom) in [("the built-in system", Path::new("builtin")), ("RISC OS", rom)] {
        let mut command = build.command();
        command.args(["--headless", "--engine", "fast", "--rom"]).args([rom, lander]);
        shell::output(command.args(script.iter().flat_map(|line| ["-e", line])))?;
        for (arrival, expected, _) in FRAMES {
            let mut hasher = Sha256::new();
            for address in PLAY_AREAS {
                let dump = build.folder.join(format!("{arrival}-{address}.bin"));
                hasher.update(fs::read(&dump)?);
                fs::remove_file(dump)?;
            }
            let hash = format!("{:x}", hasher.finalize());
            if !hash.starts_with(expected) {
                return Err(format!("on {system}, Lander's frame {arrival} is {hash:.16}, not {expected}").into());
            }
        }
        println!("Lander gives its {} hashes on {system}", FRAMES.len());
    }
    Ok(())
}

/// Saves to a floppy and a hard disc, while a second instance reads both and is kept from writing.
pub(super) fn check_saving(build: &Build) -> Result {
    shell::write(&build.folder.join("files/Note"), "Hello")?;
    fs::create_dir(build.folder.join("out"))?;
    for (disc, format, drive) in [("disc.adf", "e", 0), ("disc.hdf", "ide:5M", 4)] {
        shell::output(build.command().args(["disc", "create", disc, "files", "--format", format]))?;
        let make = |name: &str| format!("run 500ms\ntype CDir ADFS::{drive}.$.{name}\\n\nrun 2s\n");
        let start = |errors: Stdio| {
            let mut command = build.command();
            command.args(["--headless", "--no-autostart", disc, "--hostfs", "out"]);
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(errors).spawn()
        };
        let mut first = start(Stdio::inherit())?;
        let mut orders = first.stdin.take().ok_or("the program takes no input")?;
        writeln!(orders, "{}print 1", make("Before"))?;
        BufReader::new(first.stdout.as_mut().ok_or("the program has no output")?).read_line(&mut String::new())?;

        let mut second = start(Stdio::piped())?;
        let copy = format!("type Copy ADFS::{drive}.$.Note HostFS::out.$.Note{drive} ~C\\n\nrun 2s\n");
        second.stdin.take().ok_or("the program takes no input")?.write_all((make("Second") + &copy).as_bytes())?;
        let said = String::from_utf8(second.wait_with_output()?.stderr)?;

        orders.write_all(make("After").as_bytes())?;
        drop(orders);
        let status = first.wait()?;
        shell::output(build.command().args(["disc", "check", disc]))?;
        let listing = shell::text_output(build.command().args(["disc", "ls", disc]))?;
        let holds = ["$.Before", "$.After", "$.Second"].map(|name| listing.contains(name));
        let was_read = fs::read(build.folder.join(format!("out/Note{drive}"))).is_ok_and(|note| note == b"Hello");
        if !status.success() || holds != [true, true, false] || !was_read || !said.contains("in use by another") {
            return Err(format!("{disc} was not shared rightly. The second instance said:\n{said}\n{listing}").into());
        }
        println!("{disc} is saved, and a second instance reads it but leaves it alone");
    }
    Ok(())
}
