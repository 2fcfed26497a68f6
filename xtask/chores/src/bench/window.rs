//! What the window costs and how quickly it answers, measured from outside.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use xtask::setup::{self, Need};
use xtask::shell::{self, Result};

use crate::corpus;
use crate::desktop::{Desktop, PATIENCE, Running, pause, wait_for};
use crate::soak;

const WATCHED_FOR: Duration = Duration::from_secs(15);
const KEY_CHANGES: u32 = 60;
/// The guest's first sight of a key is its reading of IOC's serial register.
const REPORT_KEYS: [&str; 4] = ["-e", "watch &3200004 read log key", "-e", "run 1000s"];

#[derive(clap::Args)]
pub struct Args {
    /// Measure this program, in place of a new release build
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,
}

struct Bench {
    desktop: Desktop,
    program: PathBuf,
}

pub fn run(args: &Args) -> Result {
    setup::install(Need::VirtualSpeaker)?;
    let (lander, rom) = (corpus::file("lander/!Lander.zip")?, corpus::file("roms/riscos-3.10.rom")?);
    let (lander, on_rom) = (lander.as_os_str(), ["--rom".as_ref(), rom.as_os_str()]);
    let program = args.program.as_deref().map_or_else(crate::dist::build, shell::existing)?;
    let mut desktop = Desktop::start("bench-window", "800x700")?;
    soak::start_sound_server(&mut desktop)?;
    shell::write(&desktop.home().join(".config/syracuse/settings.toml"), soak::SMALL_WINDOW)?;
    let bench = Bench { desktop, program };

    let (app, window) = bench.start(&[])?;
    bench.print_load("the demo", &app, "sleep 1")?;
    bench.desktop.xdotool("key ctrl+shift+p sleep 3")?;
    bench.print_load("paused", &app, "sleep 1")?;
    bench.desktop.xdotool(&format!("key ctrl+shift+p sleep 1 windowminimize {window} sleep 3"))?;
    bench.print_load("minimised", &app, "sleep 1")?;
    drop(app);
    for (name, arguments) in [("Lander", &[lander][..]), ("Lander on RISC OS", &[lander, on_rom[0], on_rom[1]])] {
        let (app, window) = bench.start(arguments)?;
        bench.desktop.click(&window, [320, 250])?;
        bench.print_load(&format!("{name}, in flight"), &app, FLYING)?;
    }
    bench.print_load("the idle desktop", &bench.start(&on_rom)?.0, "sleep 1")?;
    bench.print_key_delay("the demo", &[])?;
    bench.print_key_delay("Lander", &[lander])?;
    bench.print_key_delay("the idle desktop", &on_rom)?;

    let log = fs::read_to_string(bench.desktop.folder.join("syracuse.log"))?;
    log.lines().filter_map(|line| line.split_once("first frame")).for_each(|(_, rest)| println!("first frame{rest}"));
    Ok(())
}

const FLYING: &str = "mousedown 1 sleep 0.3 mousemove_relative 12 6 mousedown 3 sleep 0.3 mouseup 1 mousemove_relative -- -12 -6 \
     sleep 0.3 mouseup 3";

/// Each thread's processor time and name.
fn processor_times(app: &Running) -> Result<BTreeMap<PathBuf, (Duration, String)>> {
    let read = |thread: PathBuf| {
        let nanoseconds = fs::read_to_string(thread.join("schedstat")).ok()?.split(' ').next()?.parse().ok()?;
        let name = fs::read_to_string(thread.join("comm")).ok()?.trim().to_owned();
        Some((thread, (Duration::from_nanos(nanoseconds), name)))
    };
    Ok(fs::read_dir(format!("/proc/{}/task", app.0.id()))?.flatten().filter_map(|thread| read(thread.path())).collect())
}

impl Bench {
    /// Starts the app, and gives what it opens time to load.
    fn start(&self, arguments: &[&OsStr]) -> Result<(Running, String)> {
        let app = self.desktop.spawn(self.desktop.command(&self.program).args(arguments), "syracuse.log")?;
        let window = self.desktop.front_window("Syracuse")?;
        pause(8.0);
        Ok((app, window))
    }

    fn print_load(&self, name: &str, app: &Running, meanwhile: &str) -> Result {
        let (started, before) = (Instant::now(), processor_times(app)?);
        while started.elapsed() < WATCHED_FOR {
            self.desktop.xdotool(meanwhile)?;
        }
        let (elapsed, after) = (started.elapsed(), processor_times(app)?);
        let (mut thread, mut all) = (0.0, 0.0);
        for (id, (time, name)) in after {
            let used = time.saturating_sub(before.get(&id).map_or(Duration::ZERO, |(time, _)| *time));
            let share = used.div_duration_f64(elapsed) * 100.0;
            (thread, all) = (if name == "emulation" { share } else { thread }, all + share);
        }
        println!("{name}: {thread:.2}% of a core in the emulation thread, {all:.2}% in all");
        Ok(())
    }

    /// From asking xdotool for a key to hearing that the guest has read it, so a little more than the truth.
    fn print_key_delay(&self, name: &str, arguments: &[&OsStr]) -> Result {
        let mut command = self.desktop.command(&self.program);
        let mut app =
            Running(command.args(arguments).args(REPORT_KEYS).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?);
        let lines = BufReader::new(app.0.stdout.take().ok_or("the app has no output")?).lines();
        let (sender, readings) = mpsc::channel();
        std::thread::spawn(move || lines.map_while(|line| line.ok()).try_for_each(|_| sender.send(Instant::now())));
        self.desktop.xdotool("mousemove 0 0")?;
        self.desktop.front_window("Syracuse")?;
        pause(8.0);
        wait_for("the guest to settle", || readings.try_iter().last().is_none().then_some(()))?;

        let mut hand = Running(self.desktop.command("xdotool").arg("-").stdin(Stdio::piped()).spawn()?);
        let mut orders = hand.0.stdin.take().ok_or("xdotool takes no input")?;
        let mut delays = Vec::new();
        let mut random = fastrand::Rng::with_seed(1);
        for change in 0..KEY_CHANGES {
            // At every phase of the frame, and long enough after the last for an idle machine to doze.
            pause(0.35 + 0.1 * random.f32());
            readings.try_iter().for_each(drop);
            let sent = Instant::now();
            orders.write_all(if change % 2 == 0 { b"keydown Shift_L\n" } else { b"keyup Shift_L\n" })?;
            let read = readings.recv_timeout(PATIENCE).map_err(|_| "the guest did not see a key")?;
            delays.push((read - sent).as_secs_f64() * 1000.0);
        }
        delays.sort_by(f64::total_cmp);
        let (median, longest) = (delays[delays.len() / 2], delays[delays.len() - 1]);
        println!(
            "{name}: a key reaches the guest in {median:.1} ms (median of {KEY_CHANGES}), {longest:.1} ms at worst"
        );
        Ok(())
    }
}
