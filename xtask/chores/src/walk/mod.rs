//! The `.deb` used from outside, with an empty home folder and no terminal, and a screenshot of every step.

mod graphics;
mod newcomer;
mod typist;
mod wayland;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use xtask::setup;
use xtask::shell::{self, Result};

use crate::corpus;
use crate::desktop::{Desktop, Picture, Running, find_file, pause, wait_for};

/// Places in the window at its first size, which shows a mode 13 picture three times as large under the menus.
const PICTURE: [usize; 4] = [0, 30, 960, 798];
const INVITATION: [usize; 4] = [0, 600, 960, 790];
const BUTTON_GREEN: [u8; 3] = [0x23, 0x78, 0x3E];

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    /// The first ten minutes: Lander, states, resuming and installing a ROM
    Newcomer,
    /// British and German keyboards, the wheel, and a desktop that outlasts quitting
    Typist,
    /// 400 resizes and the CRT look, on Vulkan and on OpenGL
    Graphics,
    /// In and out of full screen under Weston, with and without a graphics card
    Wayland,
}

#[derive(clap::Args)]
pub struct Args {
    /// The parts to walk [default: all]
    parts: Vec<Part>,
    /// The package to try [default: the one that `cargo xtask dist` made]
    #[arg(long, value_name = "FILE")]
    deb: Option<PathBuf>,
    /// Install it on this system with dpkg, and remove it afterwards, in place of unpacking it under target/walk
    #[arg(long)]
    install: bool,
    /// Try this program, in place of a package
    #[arg(long, value_name = "FILE", conflicts_with_all = ["deb", "install"])]
    program: Option<PathBuf>,
}

struct Walk {
    app: Option<Running>,
    desktop: Desktop,
    /// Where the package's `usr` is.
    root: PathBuf,
    steps: u32,
}

/// Puts the program and its desktop entry under `root`.
fn unpack(args: &Args, root: &Path) -> Result {
    if let Some(program) = &args.program {
        let entry = shell::root().join("assets/linux/syracuse.desktop");
        shell::copy(&entry, &root.join("usr/share/applications/syracuse.desktop"))?;
        return shell::copy(program, &root.join("usr/bin/syracuse"));
    }
    let deb = args.deb.clone().or_else(|| find_file(&shell::target().join("dist"), &|name| name.ends_with(".deb")));
    let deb = deb.ok_or("there is no .deb to try; run cargo xtask dist first")?;
    if args.install {
        shell::run(setup::as_root("dpkg")?.arg("--install").arg(&deb))
    } else {
        shell::run(Command::new("dpkg-deb").arg("--extract").arg(&deb).arg(root))
    }
}

pub fn run(args: &Args) -> Result {
    let (lander, rom) = (corpus::file("lander/!Lander.zip")?, corpus::file("roms/riscos-3.10.rom")?);
    let desktop = Desktop::start("walk", "1280x1000")?;
    let root = if args.install { PathBuf::from("/") } else { desktop.folder.join("root") };
    unpack(args, &root)?;
    let mut walk = Walk { app: None, desktop, root, steps: 0 };
    let all = [Part::Newcomer, Part::Typist, Part::Graphics, Part::Wayland];
    let mut parts = all.into_iter().filter(|part| args.parts.is_empty() || args.parts.contains(part));
    let outcome = parts.try_for_each(|part| {
        let _ = fs::remove_dir_all(walk.desktop.home().join(".config"));
        match part {
            Part::Newcomer => walk.as_newcomer(&lander, &rom),
            Part::Typist => walk.as_typist(&rom),
            Part::Graphics => walk.on_each_driver(&rom),
            Part::Wayland => walk.under_wayland(),
        }
    });
    if outcome.is_err() {
        walk.step("failed")?;
    }
    if args.install {
        shell::run(setup::as_root("dpkg")?.args(["--remove", "syracuse"]))?;
    }
    outcome
}

fn is_grey([red, green, blue]: [u8; 3]) -> bool {
    red > 90 && red == green && green == blue
}

impl Walk {
    fn step(&mut self, name: &str) -> Result {
        self.steps += 1;
        println!("{}", self.desktop.screenshot(&format!("{:02}-{name}", self.steps))?.display());
        Ok(())
    }

    fn see(&self, window: &str, what: &str, test: impl Fn(&Picture) -> bool) -> Result<Picture> {
        self.desktop.see(window, what, test)
    }

    fn keys(&self, keys: &str) -> Result {
        self.desktop.xdotool(&format!("key --delay 150 {keys}")).map(drop)
    }

    /// Starts the app as the applications menu does: from its desktop entry.
    fn launch(&mut self) -> Result<String> {
        self.launch_with(|_| {})
    }

    fn launch_with(&mut self, change: impl FnOnce(&mut Command)) -> Result<String> {
        let entry = fs::read_to_string(self.root.join("usr/share/applications/syracuse.desktop"))?;
        let line = entry.lines().find_map(|line| line.strip_prefix("Exec=")).ok_or("the desktop entry has no Exec")?;
        let mut words = line.split(' ').filter(|word| !word.starts_with('%'));
        let mut command = self.desktop.command(words.next().unwrap_or_default());
        command.args(words).env("PATH", format!("{}:/usr/bin:/bin", self.root.join("usr/bin").display()));
        change(&mut command);
        self.app = Some(self.desktop.spawn(&mut command, "syracuse.log")?);
        self.desktop.front_window("Syracuse")
    }

    fn quit(&mut self) -> Result {
        self.keys("ctrl+shift+q")?;
        let status = wait_for("the app to end", || self.app.as_mut()?.0.try_wait().ok()?)?;
        if status.success() { Ok(()) } else { Err(format!("the app ended badly ({status})").into()) }
    }

    fn press_the_green_button(&self, window: &str) -> Result {
        let is_green = |colour| colour == BUTTON_GREEN;
        let picture = self.see(window, "the invitation", |picture| picture.count(INVITATION, is_green) > 1000)?;
        let (corner, _) = picture.area(INVITATION).find(|&(_, colour)| is_green(colour)).ok_or("no button")?;
        self.desktop.click(window, [corner[0] + 20, corner[1] + 12])
    }

    fn answer_file_dialog(&mut self, file: &Path) -> Result {
        let download = self.desktop.home().join("Downloads").join(file.file_name().unwrap_or_default());
        shell::copy(file, &download)?;
        pause(1.5);
        self.keys("ctrl+l")?;
        pause(1.0);
        self.desktop.xdotool_with(&["type", "--delay", "40", &download.to_string_lossy()])?;
        pause(1.0);
        self.step("file-dialog")?;
        self.keys("Return")
    }

    fn kept(&self, what: &str, test: impl Fn(&str) -> bool) -> Result {
        wait_for(what, || find_file(&self.desktop.home().join(".config"), &test)).map(drop)
    }

    fn see_the_desktop(&self, window: &str) -> Result {
        self.see(window, "the RISC OS desktop", |picture| picture.count(PICTURE, is_grey) > 550_000)?;
        // Its banner is still up.
        pause(4.0);
        Ok(())
    }
}
