//! A long game in the window, with sound going to a private PulseAudio server that keeps real time.

use std::fs;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use xtask::setup::{self, Need};
use xtask::shell::{self, Result};

use crate::desktop::{Desktop, pause, wait_for};

/// The rewind history fills over the first minutes, so growth is measured over the last half of the run.
const ALLOWED_GROWTH_KB: u64 = 8 << 10;
/// With no graphics card, a large window would take much of the processor.
pub const SMALL_WINDOW: &str = "[app]\nsize = [640, 512]\n";

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, default_value_t = 60)]
    minutes: u64,
    /// Run this program, in place of a new release build
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,
    /// What to play [default: the bundled demo, which has sound]
    file: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result {
    setup::install(Need::VirtualSpeaker)?;
    let program = args.program.as_deref().map_or_else(crate::dist::build, shell::existing)?;
    let file = args.file.as_deref().map(shell::existing).transpose()?;
    let mut desktop = Desktop::start("soak", "800x700")?;
    start_sound_server(&mut desktop)?;
    shell::write(&desktop.home().join(".config/syracuse/settings.toml"), SMALL_WINDOW)?;
    let mut app = desktop.spawn(desktop.command(program).args(file), "syracuse.log")?;
    let window = desktop.front_window("Syracuse")?;
    pause(3.0);
    desktop.click(&window, [320, 250])?;

    let (started, mut memory) = (Instant::now(), Vec::new());
    let stalls = watch_for_stalls();
    for minute in 1..=args.minutes {
        while started.elapsed() < Duration::from_secs(minute * 60) {
            desktop
                .xdotool("mousedown 1 sleep 0.7 mouseup 1 mousemove_relative 40 20 mousedown 3 sleep 1 mouseup 3")?;
            desktop.xdotool("mousemove_relative -- -40 -20 key z sleep 1")?;
        }
        if let Some(status) = app.0.try_wait()? {
            return Err(format!("the app ended after {minute} minutes ({status})").into());
        }
        // The system may take back the pages of the program's files, which would hide growth.
        memory.push(memory_kb(app.0.id(), "RssAnon:")?);
        println!(
            "minute {minute}: resident_mb={} own_mb={} longest_host_stall_ms={} {}",
            memory_kb(app.0.id(), "VmRSS:")? >> 10,
            memory[memory.len() - 1] >> 10,
            stalls.try_iter().max().unwrap_or_default().as_millis(),
            health(&desktop)?.last().map_or("", String::as_str)
        );
    }
    println!("{}", desktop.screenshot("end")?.display());
    judge(&health(&desktop)?, &memory)
}

/// How late a thread that only sleeps is woken. It tells a gap that is the computer's from one that is the app's.
fn watch_for_stalls() -> Receiver<Duration> {
    const NAP: Duration = Duration::from_millis(3);
    let (sender, stalls) = mpsc::channel();
    std::thread::spawn(move || {
        let mut last = Instant::now();
        while sender.send(std::mem::replace(&mut last, Instant::now()).elapsed().saturating_sub(NAP)).is_ok() {
            std::thread::sleep(NAP);
        }
    });
    stalls
}

pub fn start_sound_server(desktop: &mut Desktop) -> Result {
    let socket = desktop.folder.join("pulse");
    let mut server = desktop.command("pulseaudio");
    server.args([
        "-n",
        "--daemonize=no",
        "--exit-idle-time=-1",
        "--use-pid-file=no",
        "-L",
        "module-null-sink rate=48000 norewinds=1",
        "-L",
    ]);
    server.arg(format!("module-native-protocol-unix auth-anonymous=1 socket={}", socket.display()));
    let server = desktop.spawn(&mut server, "pulseaudio.log")?;
    desktop.servers.insert(0, server);
    wait_for("the sound server", || socket.exists().then_some(()))?;
    shell::write(
        &desktop.home().join(".config/pulse/client.conf"),
        format!("default-server = unix:{}\nautospawn = no\n", socket.display()),
    )?;
    shell::write(&desktop.home().join(".asoundrc"), "pcm.!default { type pulse }\n")
}

fn memory_kb(process: u32, kind: &str) -> Result<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status"))?;
    let line = status.lines().find_map(|line| line.strip_prefix(kind)).ok_or("the system does not tell its memory")?;
    Ok(line.trim().trim_end_matches(" kB").parse()?)
}

/// The line of figures that the app logs every ten seconds.
fn health(desktop: &Desktop) -> Result<Vec<String>> {
    let log = fs::read_to_string(desktop.folder.join("syracuse.log"))?;
    Ok(log.lines().filter_map(|line| Some(line.split_once("health: ")?.1.to_owned())).collect())
}

fn judge(health: &[String], memory: &[u64]) -> Result {
    let series = |name: &str| -> Vec<f64> {
        let figure =
            |line: &String| line.split(' ').find_map(|field| field.strip_prefix(name)?.strip_prefix('=')?.parse().ok());
        health.iter().filter_map(figure).collect()
    };
    let median = |name| {
        let mut figures = series(name);
        figures.sort_by(f64::total_cmp);
        figures.get(figures.len() / 2).copied().unwrap_or(0.0)
    };
    let (early, late) = memory.split_at(memory.len() / 2);
    let peak = |samples: &[u64]| samples.iter().copied().max();
    let growth = peak(late).zip(peak(early)).map_or(0, |(late, early)| late.saturating_sub(early));
    let (underruns, latency) = (series("underruns").last().copied().unwrap_or(0.0), median("sound_latency_ms"));
    let (speed, frames) = (median("speed"), median("emulated_fps"));
    println!(
        "median speed {speed}, {frames} frames a second, {} new pictures shown a second",
        median("new_pictures_per_s")
    );
    let longest = series("sound_latency_ms").into_iter().fold(0.0, f64::max);
    println!("{underruns} underruns, median sound latency {latency} ms, memory grew {growth} KB in the second half");
    println!("longest sound latency {longest} ms");
    let faults = [
        (!(0.99..=1.01).contains(&speed), "the machine did not keep real time"),
        (latency == 0.0, "no sound was played"),
        (longest >= 50.0, "the sound was late"),
        (underruns > 0.0, "the sound ran dry"),
        (growth > ALLOWED_GROWTH_KB, "memory kept growing"),
    ];
    let faults: Vec<_> = faults.into_iter().filter_map(|(is_so, fault)| is_so.then_some(fault)).collect();
    if faults.is_empty() { Ok(()) } else { Err(faults.join("; ").into()) }
}
