//! A desktop of our own, with an empty home folder, on which to use the app from outside as a person does.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use xtask::setup::{self, Need};
use xtask::shell::{self, Result};

/// Generous, so that a busy machine makes a run slow and not wrong.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// A program that ends when this is dropped.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        if matches!(self.0.try_wait(), Ok(None)) {
            // Not a kill, so that Xvfb removes its socket.
            let _ = Command::new("kill").arg(self.0.id().to_string()).status();
            let _ = self.0.wait();
        }
    }
}

pub fn pause(seconds: f32) {
    sleep(Duration::from_secs_f32(seconds));
}

pub fn wait_for<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> Result<T> {
    let started = Instant::now();
    loop {
        match look() {
            Some(found) => return Ok(found),
            None if started.elapsed() > PATIENCE => return Err(format!("gave up waiting for {what}").into()),
            None => pause(0.25),
        }
    }
}

pub struct Desktop {
    /// Screenshots, logs and the home folder.
    pub folder: PathBuf,
    display: String,
    /// In the order in which they must end.
    pub servers: Vec<Running>,
}

impl Desktop {
    pub fn start(name: &str, screen: &str) -> Result<Self> {
        if !cfg!(target_os = "linux") {
            return Err("this needs Linux, for Xvfb".into());
        }
        setup::install(Need::Window)?;
        setup::install(Need::VirtualDesktop)?;
        let folder = shell::fresh_folder(name)?;
        fs::create_dir(folder.join("home"))?;
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", &format!("{screen}x24")]);
        let mut xvfb = Running(xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?);
        let mut number = String::new();
        BufReader::new(xvfb.0.stdout.as_mut().ok_or("Xvfb has no output")?).read_line(&mut number)?;
        let mut desktop = Self { folder, display: format!(":{}", number.trim()), servers: vec![xvfb] };
        let manager = desktop.spawn(&mut desktop.command("openbox"), "openbox.log")?;
        desktop.servers.insert(0, manager);
        wait_for("the window manager", || desktop.xdotool("get_num_desktops").ok())?;
        Ok(desktop)
    }

    pub fn home(&self) -> PathBuf {
        self.folder.join("home")
    }

    /// A program that sees this desktop and nothing of the user's own.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path))).current_dir(self.home());
        command.env("HOME", self.home()).env("DISPLAY", &self.display).env("LANG", "C.UTF-8");
        command.env("DBUS_SESSION_BUS_ADDRESS", "disabled:").env("RUST_LOG", "syracuse=info");
        command
    }

    pub fn spawn(&self, command: &mut Command, log: &str) -> Result<Running> {
        let log = File::options().create(true).append(true).open(self.folder.join(log))?;
        let child = command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log).spawn();
        Ok(Running(child.map_err(|error| format!("{} cannot be run: {error}", command.get_program().display()))?))
    }

    pub fn xdotool_with(&self, arguments: &[&str]) -> Result<String> {
        let output = self.command("xdotool").args(arguments).output()?;
        if !output.status.success() {
            return Err(format!("xdotool {} failed", arguments.join(" ")).into());
        }
        Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    pub fn xdotool(&self, line: &str) -> Result<String> {
        self.xdotool_with(&line.split(' ').collect::<Vec<_>>())
    }

    /// Waits until the window in front has `title` in its own, and returns it.
    pub fn front_window(&self, title: &str) -> Result<String> {
        wait_for(&format!("a window called {title:?}"), || {
            let window = self.xdotool("getactivewindow").ok()?;
            self.xdotool(&format!("getwindowname {window}")).ok()?.contains(title).then_some(window)
        })
    }

    pub fn click(&self, window: &str, [x, y]: [usize; 2]) -> Result {
        self.xdotool(&format!("mousemove --window {window} {x} {y} sleep 0.2 click 1 sleep 0.3")).map(drop)
    }

    pub fn screenshot(&self, name: &str) -> Result<PathBuf> {
        let path = self.folder.join(format!("{name}.png"));
        shell::run(self.command("import").args(["-silent", "-window", "root"]).arg(&path))?;
        Ok(path)
    }

    /// Waits until a window's picture passes `test`.
    pub fn see(&self, window: &str, what: &str, test: impl Fn(&Picture) -> bool) -> Result<Picture> {
        wait_for(what, || self.look(window).ok().filter(&test))
    }

    pub fn look(&self, window: &str) -> Result<Picture> {
        let ppm = shell::output(self.command("import").args(["-silent", "-window", window, "-depth", "8", "ppm:-"]))?;
        let mut fields = ppm.splitn(5, u8::is_ascii_whitespace).skip(1);
        let width = std::str::from_utf8(fields.next().unwrap_or_default())?.parse()?;
        Ok(Picture { width, pixels: fields.nth(2).unwrap_or_default().as_chunks().0.to_vec() })
    }
}

pub struct Picture {
    width: usize,
    pixels: Vec<[u8; 3]>,
}

impl Picture {
    fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    /// The pixels of a rectangle, with their places.
    pub fn area(&self, [left, top, right, bottom]: [usize; 4]) -> impl Iterator<Item = ([usize; 2], [u8; 3])> {
        let places =
            (top..bottom.min(self.height())).flat_map(move |y| (left..right.min(self.width)).map(move |x| [x, y]));
        places.map(|[x, y]| ([x, y], self.pixels[y * self.width + x]))
    }

    pub fn count(&self, area: [usize; 4], test: impl Fn([u8; 3]) -> bool) -> usize {
        self.area(area).filter(|&(_, colour)| test(colour)).count()
    }
}

pub fn find_file(folder: &Path, test: &impl Fn(&str) -> bool) -> Option<PathBuf> {
    fs::read_dir(folder).ok()?.flatten().find_map(|entry| {
        let is_it = entry.file_name().to_str().is_some_and(test);
        if is_it { Some(entry.path()) } else { find_file(&entry.path(), test) }
    })
}
