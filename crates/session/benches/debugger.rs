//! What the debugger costs: its share of the machine's speed, and how long its slowest operations take.

use std::time::Duration;

use cpu_time::ThreadTime;
use syracuse_debug::{Debugger, NoFiles, execute};
use syracuse_machine::{Limit, Machine, NoHost, Stops, Time};
use syracuse_session::{Options, Session};
use syracuse_testkit::{RISC_OS_ROM, corpus};
use syracuse_timeline::{Labels, State, Timeline};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The window's, for a machine of 4 MB.
const HISTORY_BUDGET: usize = 40 << 20;
/// The contestants take turns of this long, so that a change in the host's speed falls on all alike.
const TURN: Time = Time::from_secs(2);
const TURNS: u64 = 60;
const TRIES: usize = 20;

/// Each is the debugger with more turned on; `UNREACHED` is an instruction among the hot ones that never runs.
const SETUPS: [(&str, &[&str]); 4] = [
    ("nothing set, rewind off", &["history off"]),
    ("rewind on", &[]),
    ("a breakpoint not hit, rewind off", &["history off", "break UNREACHED"]),
    ("a watchpoint not hit, rewind off", &["history off", "watch UNREACHED"]),
];

fn main() -> Result {
    measure("The demo", Options::default(), "CloseScreen")?;
    let lander = corpus("lander/rebuilt/!Lander");
    if !lander.exists() {
        println!("Lander is left out: {} is missing; set SYRACUSE_CORPUS to the corpus's folder", lander.display());
        return Ok(());
    }
    let mut options = Options { files: vec![lander], read_only: true, ..Default::default() };
    options.machine.rom = Some(corpus(RISC_OS_ROM).into());
    measure("Lander on RISC OS 3.10", options, "GameOver")
}

fn timed(work: impl FnOnce() -> Result) -> Result<Duration> {
    let started = ThreadTime::now();
    work().map(|()| started.elapsed())
}

/// The program in its main loop, and the address of a routine that it will not reach.
fn started(options: Options, unreached: &str) -> Result<(Machine, u32)> {
    let mut session = Session::open(options)?;
    session.command("until MainLoop 20")?;
    session.run(Time::NEVER)?;
    let mut machine = session.machine().clone();
    machine.set_stops(Stops::default());
    Ok((machine, session.evaluate(unreached)?))
}

fn measure(name: &str, options: Options, unreached: &str) -> Result {
    let (mut bare, unreached) = started(options, unreached)?;
    let mut debuggers = Vec::new();
    for (_, commands) in SETUPS {
        let mut debugger = Debugger::default();
        let mut timeline = Timeline::new(bare.clone());
        timeline.set_history_budget(HISTORY_BUDGET);
        for command in commands {
            execute(&command.replace("UNREACHED", &unreached.to_string()), &mut debugger, &mut timeline, &NoFiles)?;
        }
        debugger.resume();
        debuggers.push((debugger, timeline, Duration::ZERO));
    }
    let mut bare_time = Duration::ZERO;
    for turn in 0..TURNS {
        let end = bare.now() + TURN;
        // A different one goes first each time.
        for place in 0..=SETUPS.len() {
            match debuggers.get_mut((place + turn as usize) % (SETUPS.len() + 1)) {
                Some((debugger, timeline, time)) => *time += timed(|| Ok(debugger.run(timeline, &mut NoHost, end)?))?,
                None => bare_time += timed(|| Ok(_ = bare.run(&mut NoHost, Limit::time(end))))?,
            }
        }
    }
    println!(
        "{name}: the bare machine runs at {:.0} times real speed",
        (TURN * TURNS).as_secs_f64() / bare_time.as_secs_f64()
    );
    for ((title, _), (_, timeline, time)) in SETUPS.iter().zip(&debuggers) {
        if timeline.machine().save() != bare.save() {
            return Err(format!("with {title}, the run differs from the bare machine's").into());
        }
        println!("  {title:<36}{:>+7.1}% time", 100.0 * (time.as_secs_f64() / bare_time.as_secs_f64() - 1.0));
    }
    let (debugger, timeline, _) = &mut debuggers[1];
    let (span, bytes) = timeline.history();
    println!("  {:<36}{:>7.1} s in {:.0} MB", "history", span.as_secs_f64(), bytes as f64 / 1e6);
    operations(debugger, timeline)
}

fn operations(debugger: &mut Debugger, timeline: &mut Timeline) -> Result {
    let mut times =
        [("back, after running", vec![]), ("back again", vec![]), ("save a state", vec![]), ("load a state", vec![])];
    let mut file = Vec::new();
    for attempt in 0..TRIES {
        debugger.resume();
        let end = timeline.machine().now() + TURN + Time::from_millis(137) * attempt as u64;
        debugger.run(timeline, &mut NoHost, end)?;
        for (_, times) in &mut times[..2] {
            times.push(timed(|| Ok(_ = execute("back", debugger, timeline, &NoFiles)?))?);
        }
    }
    for _ in 0..TRIES {
        times[2].1.push(timed(|| {
            file = timeline.save_state(Labels::default()).to_bytes();
            Ok(())
        })?);
        times[3].1.push(timed(|| Ok(timeline.load_state(&State::from_bytes(&file)?)?))?);
    }
    for (title, mut times) in times {
        times.sort();
        let [median, worst] = [times[TRIES / 2], times[TRIES - 1]].map(|time| time.as_secs_f64() * 1e3);
        println!("  {title:<36}{median:>7.1} ms, at worst {worst:.1}");
    }
    println!("  {:<36}{:>7} KB", "a state", file.len() / 1000);
    Ok(())
}
