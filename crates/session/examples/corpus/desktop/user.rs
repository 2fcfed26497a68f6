//! The steps of a script. `titles.txt` describes them.

use std::fs;
use std::path::PathBuf;

use super::super::Result;
use super::super::driver::{Driver, System};
use super::picture::Picture;

/// RISC OS takes about this long to reach the program, which the built-in system starts at once.
const BOOT: &str = "run 14s";
/// How many OS units the pointer goes for each of the mouse's counts, unless a program has changed that.
const MOUSE_STEP: i32 = 3;
/// Of the icon bar's columns, the fewest that an icon takes.
const NARROWEST_ICON: usize = 12;

pub(super) struct User {
    driver: Driver,
    system: System,
    folder: PathBuf,
    /// Where the pointer was last sent, if that is still known.
    at: Option<[i32; 2]>,
    step: i32,
    /// The width of what is on the icon bar, as `icons` noted it.
    icons: usize,
    pub pictures: Vec<Picture>,
    /// Saved files whose contents are the system's own.
    pub own_files: Vec<String>,
}

impl User {
    pub(super) fn new(mut driver: Driver, system: System, folder: PathBuf) -> Result<Self> {
        driver.0.timeline_mut().set_history_budget(0);
        if system == System::RiscOs {
            driver.run(BOOT)?;
        }
        Ok(Self {
            driver,
            system,
            folder,
            at: None,
            step: MOUSE_STEP,
            icons: 0,
            pictures: Vec::new(),
            own_files: Vec::new(),
        })
    }

    pub(super) fn picture(&self) -> Picture {
        Picture::of(self.driver.machine().frame())
    }

    fn run(&mut self, commands: &[&str]) -> Result {
        commands.iter().try_for_each(|command| self.driver.run(command))
    }

    fn coordinate(&self, word: &str, axis: usize) -> Result<i32> {
        let (on_risc_os, on_builtin) = word.split_once('|').unwrap_or((word, word));
        let word = if self.system == System::RiscOs { on_risc_os } else { on_builtin };
        Ok(word.parse::<i32>()? + if word.starts_with(['+', '-']) { self.at.unwrap_or_default()[axis] } else { 0 })
    }

    fn point_at(&mut self, place: &[&str]) -> Result {
        let [x, y] = place else { return Ok(()) };
        if self.at.is_none() {
            self.run(&["mouse move -1300 -1100", "run 600ms"])?;
        }
        let (from, to) = (self.at.unwrap_or_default(), [self.coordinate(x, 0)?, self.coordinate(y, 1)?]);
        let [dx, dy] = [0, 1].map(|axis| to[axis] / self.step - from[axis] / self.step);
        self.at = Some(to);
        self.run(&[&format!("mouse move {dx} {dy}"), "run 800ms"])
    }

    fn click(&mut self, button: &str, place: &[&str]) -> Result {
        self.point_at(place)?;
        self.run(&[&format!("mouse {button} down"), "run 100ms", &format!("mouse {button} up"), "run 1500ms"])
    }

    fn look(&mut self, picture: Picture) -> Result {
        if !picture.has_windows() || self.pictures.last().is_some_and(|last| !picture.differs_from(last)) {
            return Err("nothing new is showing".into());
        }
        self.pictures.push(picture);
        Ok(())
    }

    fn star(&mut self, command: &str) -> Result {
        self.at = None;
        self.run(&["key F12", "run 1s", &format!("type {command}\\n"), "run 2s", "key Return", "run 3s"])
    }

    fn expect_gone(&mut self) -> Result {
        self.run(&["run 2s"])?;
        let picture = self.picture();
        let has_icon = picture.icon_bar_width() + NARROWEST_ICON > self.icons;
        if picture.has_windows() || has_icon { Err("the application is still there".into()) } else { Ok(()) }
    }

    fn expect_windows(&self, are_wanted: bool) -> Result {
        if self.picture().has_windows() == are_wanted { Ok(()) } else { Err("that is not what is showing".into()) }
    }

    fn expect_file(&self, name: &str) -> Result {
        let is_named = |entry: &fs::DirEntry| entry.file_name().to_string_lossy().split(',').next() == Some(name);
        let file = fs::read_dir(&self.folder)?.flatten().find(is_named).ok_or("there is no such file")?;
        if file.metadata()?.len() == 0 { Err("it is empty".into()) } else { Ok(()) }
    }

    pub(super) fn take(&mut self, step: &str) -> Result {
        let (verb, rest) = step.split_once(' ').unwrap_or((step, ""));
        let words: Vec<&str> = rest.split_whitespace().collect();
        match (verb, &words[..]) {
            ("at", place) => self.point_at(place),
            ("click", place) => self.click("select", place),
            ("menu" | "adjust", place) => self.click(verb, place),
            ("drag", place) => {
                self.run(&["mouse select down", "run 900ms"])?;
                self.point_at(place)?;
                self.run(&["mouse select up", "run 3s"])
            }
            ("step", [units]) => {
                (self.step, self.at) = (units.parse()?, None);
                Ok(())
            }
            ("star", _) => self.star(rest),
            ("files", []) => self.star("Filer_OpenDir HostFS::Work.$ 20 960"),
            ("write", [name, ..]) => {
                Ok(fs::write(self.folder.join(name), rest[name.len()..].trim().replace('|', "\n"))?)
            }
            ("fill", [name, length]) => {
                let bytes: Vec<u8> = (0..length.parse::<u32>()?).map(|index| 0x80 | (index / 64) as u8).collect();
                Ok(fs::write(self.folder.join(name), bytes)?)
            }
            ("look", []) => self.look(self.picture()),
            ("look", ["here"]) => self.look(self.picture().centred_on(self.at.unwrap_or_default()[0])),
            ("look", ["own"]) => self.expect_windows(true),
            ("closed", []) => self.expect_windows(false),
            ("saved", [name]) => self.expect_file(name),
            ("saved", [name, "own"]) => {
                self.own_files.push((*name).to_owned());
                self.expect_file(name)
            }
            ("icons", []) => {
                self.icons = self.picture().icon_bar_width();
                Ok(())
            }
            ("gone", []) => self.expect_gone(),
            _ => self.run(&[step]),
        }
    }
}
