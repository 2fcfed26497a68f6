//! A newcomer's first ten minutes, from the `.deb` and an empty home folder, with no terminal.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Desktop, Picture, Running, find_file, pause, wait_for};
use crate::chores::{self, Result};
use crate::setup;

/// Places in the window at its first size, which shows a mode 13 picture three times as large under the menus.
const PICTURE: [usize; 4] = [0, 30, 960, 798];
const SCORE: [usize; 4] = [0, 54, 200, 78];
/// Filled by the launch pad until the ship has climbed away from it.
const UNDER_THE_SHIP: [usize; 4] = [340, 360, 580, 630];
const INVITATION: [usize; 4] = [0, 660, 960, 790];
const BUTTON_GREEN: [u8; 3] = [0x23, 0x78, 0x3E];

#[derive(clap::Args)]
pub struct Args {
    /// The package to try [default: the one that `cargo xtask dist` made]
    #[arg(long, value_name = "FILE")]
    deb: Option<PathBuf>,
    /// Install it on this system with dpkg, and remove it afterwards, in place of unpacking it under target/walk
    #[arg(long)]
    install: bool,
}

struct Walk {
    app: Option<Running>,
    desktop: Desktop,
    /// Where the package's `usr` is.
    root: PathBuf,
    steps: u32,
}

pub fn run(args: &Args) -> Result {
    let deb = args.deb.clone().or_else(|| find_file(&chores::target().join("dist"), &|name| name.ends_with(".deb")));
    let deb = deb.ok_or("there is no .deb to try; run cargo xtask dist first")?;
    let downloads = [chores::corpus_file("lander/!Lander.zip")?, chores::corpus_file("roms/riscos-3.10.rom")?];
    let desktop = Desktop::start("walk", "1280x1000")?;
    let root = if args.install { PathBuf::from("/") } else { desktop.folder.join("root") };
    if args.install {
        chores::run(setup::as_root("dpkg")?.arg("--install").arg(&deb))?;
    } else {
        chores::run(Command::new("dpkg-deb").arg("--extract").arg(&deb).arg(&root))?;
    }
    let mut walk = Walk { app: None, desktop, root, steps: 0 };
    let outcome = walk.go(&downloads[0], &downloads[1]);
    if outcome.is_err() {
        walk.step("failed")?;
    }
    if args.install {
        chores::run(setup::as_root("dpkg")?.args(["--remove", "syracuse"]))?;
    }
    outcome
}

fn is_land([red, green, blue]: [u8; 3]) -> bool {
    green > 60 && green > blue.saturating_add(30) && green >= red
}

fn is_flame([red, green, blue]: [u8; 3]) -> bool {
    red > 200 && red >= green && blue < 140
}

fn is_grey([red, green, blue]: [u8; 3]) -> bool {
    red > 90 && red == green && green == blue
}

fn score(picture: &Picture) -> Vec<bool> {
    picture.area(SCORE).map(|(_, colour)| colour != [0; 3]).collect()
}

impl Walk {
    fn step(&mut self, name: &str) -> Result {
        self.steps += 1;
        println!("{}", self.desktop.screenshot(&format!("{:02}-{name}", self.steps))?.display());
        Ok(())
    }

    fn see(&self, window: &str, what: &str, test: impl Fn(&Picture) -> bool) -> Result<Picture> {
        wait_for(what, || self.desktop.look(window).ok().filter(&test))
    }

    fn keys(&self, keys: &str) -> Result {
        self.desktop.xdotool(&format!("key --delay 150 {keys}")).map(drop)
    }

    /// Starts the app as the applications menu does: from its desktop entry.
    fn launch(&mut self) -> Result<String> {
        let entry = fs::read_to_string(self.root.join("usr/share/applications/syracuse.desktop"))?;
        let line = entry.lines().find_map(|line| line.strip_prefix("Exec=")).ok_or("the desktop entry has no Exec")?;
        let mut words = line.split(' ').filter(|word| !word.starts_with('%'));
        let mut command = self.desktop.command(words.next().unwrap_or_default());
        command.args(words).env("PATH", format!("{}:/usr/bin:/bin", self.root.join("usr/bin").display()));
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
        chores::copy(file, &download)?;
        self.desktop.front_window("zenity")?;
        pause(1.5);
        self.keys("ctrl+l")?;
        self.desktop.xdotool_with(&["type", "--delay", "40", &download.to_string_lossy()])?;
        pause(1.0);
        self.step("file-dialog")?;
        self.keys("Return")
    }

    fn kept(&self, what: &str, test: impl Fn(&str) -> bool) -> Result {
        wait_for(what, || find_file(&self.desktop.home().join(".config"), &test)).map(drop)
    }

    fn go(&mut self, lander: &Path, rom: &Path) -> Result {
        let window = self.launch()?;
        self.see(&window, "the demo", |picture| picture.count(PICTURE, |colour| colour != [0; 3]) > 250_000)?;
        self.step("first-start")?;
        self.press_the_green_button(&window)?;
        self.answer_file_dialog(lander)?;
        self.desktop.front_window("Lander")?;
        let is_playing = |picture: &Picture| picture.count(PICTURE, is_land) > 20_000 && score(picture).contains(&true);
        let on_the_pad = self.see(&window, "Lander's landscape", is_playing)?;
        self.step("lander")?;

        let last_score = self.fly(&window, &on_the_pad)?;
        self.keys("ctrl+shift+s")?;
        self.kept("the saved state", |name| name.starts_with("slot-1"))?;
        pause(0.5);
        self.step("state-saved")?;
        self.quit()?;

        let window = self.launch()?;
        self.see(&window, "the offer to resume", |picture| {
            picture.count(INVITATION, |colour| colour == BUTTON_GREEN) > 1000
        })?;
        self.step("second-start")?;
        self.press_the_green_button(&window)?;
        self.desktop.front_window("Lander")?;
        self.see(&window, "the score that was left", |picture| score(picture) == last_score)?;
        self.step("resumed")?;
        self.desktop.click(&window, [480, 400])?;
        self.desktop.xdotool("mousedown 3")?;
        self.see(&window, "a score that has moved on", |picture| is_playing(picture) && score(picture) != last_score)?;
        self.desktop.xdotool("mouseup 3")?;
        self.keys("ctrl+shift+p ctrl+shift+l")?;
        self.see(&window, "the score that was saved", |picture| score(picture) == last_score)?;
        self.step("state-loaded")?;

        // File, then its fifth item, by keyboard alone.
        self.keys("ctrl+shift+a Return Down Down Down Down Down")?;
        self.step("file-menu")?;
        self.keys("Return")?;
        self.answer_file_dialog(rom)?;
        self.kept("the installed ROM", |name| name.ends_with(".rom"))?;
        self.desktop.front_window("Syracuse")?;
        self.see(&window, "the RISC OS desktop", |picture| picture.count(PICTURE, is_grey) > 600_000)?;
        pause(4.0);
        self.step("desktop")?;
        self.quit()
    }

    /// Takes off, fires, and pauses in the air. Returns how the score then looks: each bullet costs a point.
    fn fly(&mut self, window: &str, on_the_pad: &Picture) -> Result<Vec<bool>> {
        self.desktop.click(window, [480, 400])?;
        self.desktop.xdotool("mousedown 1 sleep 1.5 mousemove_relative -- 20 -16 mousedown 3 sleep 1 mouseup 3")?;
        let is_aloft = |picture: &Picture| picture.count(UNDER_THE_SHIP, |colour| colour == [0; 3]) > 60_000;
        self.see(window, "the ship in the sky, on its exhaust", |picture| {
            is_aloft(picture) && picture.count(UNDER_THE_SHIP, is_flame) > 100
        })?;
        self.step("flying")?;
        self.keys("ctrl+shift+p")?;
        self.desktop.xdotool("mouseup 1")?;
        let has_fired = |picture: &Picture| score(picture) != score(on_the_pad);
        pause(1.0);
        Ok(score(&self.see(window, "a lower score", has_fired)?))
    }
}
