//! Someone who writes on the plain desktop, with a British and then a German keyboard.

use std::fs;
use std::path::Path;
use std::process::Command;

use xtask::shell::{self, Result};

use super::{Picture, Walk, find_file, pause, wait_for};

const BRITISH: &str = "\"it costs £5\" #@~\\";
/// By X's key codes: z y ö ä ü ß, Shift with ö, and then the acute accent before e.
const GERMAN: (&str, &str) = ("29 52 47 48 34 20 shift+47 21 26", "zyöäüßÖé");
/// On the icon bar, and then in the window that it opens.
const HOSTFS_ICON: [usize; 2] = [443, 750];
const FILER: [usize; 4] = [100, 250, 500, 450];

impl Walk {
    pub(super) fn as_typist(&mut self, rom: &Path) -> Result {
        let folder = self.desktop.home().join("Host");
        (0..200).try_for_each(|number| shell::write(&folder.join(format!("File{number:03}")), ""))?;
        self.use_keyboard("gb")?;
        let with_rom = |command: &mut Command| _ = command.arg("--rom").arg(rom).arg("--hostfs").arg(&folder);
        let window = self.launch_with(with_rom)?;
        self.see_the_desktop(&window)?;
        self.turn_the_wheel(&window)?;

        self.keys("F12")?;
        pause(1.0);
        self.type_text("Build HostFS::Host.$.Letter\n")?;
        self.type_text(BRITISH)?;
        pause(2.0);
        self.step("typed")?;
        self.quit()?;

        // With no ROM and no folder named, and half a line unsaved.
        self.use_keyboard("de")?;
        let window = self.launch()?;
        self.press_the_green_button(&window)?;
        pause(3.0);
        self.keys(GERMAN.0)?;
        pause(2.0);
        self.step("resumed-and-typed-on")?;
        self.keys("Return")?;
        pause(1.0);
        self.keys("Escape")?;
        let letter = wait_for("the letter", || {
            fs::read(find_file(&folder, &|name| name.starts_with("Letter"))?).ok().filter(|bytes| !bytes.is_empty())
        })?;
        let letter: String = letter.trim_ascii().iter().map(|&byte| char::from(byte)).collect();
        self.use_keyboard("us")?;
        if letter != [BRITISH, GERMAN.1].concat() {
            return Err(format!("{BRITISH}{} arrived as {letter}", GERMAN.1).into());
        }
        self.quit()
    }

    fn use_keyboard(&self, layout: &str) -> Result {
        shell::run(self.desktop.command("setxkbmap").arg(layout))
    }

    fn type_text(&self, text: &str) -> Result {
        self.desktop.xdotool_with(&["type", "--delay", "60", &text.replace('\n', "\r")]).map(drop)
    }

    fn turn_the_wheel(&mut self, window: &str) -> Result {
        let files = |picture: &Picture| picture.area(FILER).collect::<Vec<_>>();
        self.desktop.click(window, HOSTFS_ICON)?;
        pause(4.0);
        self.desktop.xdotool(&format!("mousemove --window {window} {} {} sleep 1", FILER[2] + 30, FILER[1] + 50))?;
        let top = files(&self.desktop.look(window)?);
        self.desktop.xdotool("click --repeat 3 --delay 100 5")?;
        self.see(window, "files further down", |picture| files(picture) != top)?;
        pause(1.0);
        self.step("scrolled")?;
        self.desktop.xdotool("click --repeat 4 --delay 100 4")?;
        self.see(window, "the first files again", |picture| files(picture) == top).map(drop)
    }
}
