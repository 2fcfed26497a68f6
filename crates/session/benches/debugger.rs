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
/// Those, and the bare machine.
const CONTESTANTS: usize = SETUPS.len() + 1;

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

/// The bare machine, or one of [`SETUPS`].
enum Contestant {
    Bare(Box<Machine>),
    Debugged(Box<(Debugger, Timeline)>),
}

impl Contestant {
    fn new(number: usize, machine: Machine, unreached: u32) -> Result<Self> {
        let Some((_, commands)) = SETUPS.get(number) else { return Ok(Self::Bare(Box::new(machine))) };
        let (mut debugger, mut timeline) = (Debugger::default(), Timeline::new(machine));
        timeline.set_history_budget(HISTORY_BUDGET);
        for command in *commands {
            execute(&command.replace("UNREACHED", &unreached.to_string()), &mut debugger, &mut timeline, &NoFiles)?;
        }
        debugger.resume();
        Ok(Self::Debugged(Box::new((debugger, timeline))))
    }

    fn machine(&self) -> &Machine {
        match self {
            Self::Bare(machine) => machine,
            Self::Debugged(debugged) => debugged.1.machine(),
        }
    }

    fn run(&mut self, end: Time) -> Result {
        match self {
            Self::Bare(machine) => _ = machine.run(&mut NoHost, Limit::time(end)),
            Self::Debugged(debugged) => debugged.0.run(&mut debugged.1, &mut NoHost, end)?,
        }
        Ok(())
    }
}

/// Runs all from `start`, adds to each one's time, and returns them with their numbers. `first` is made and run first.
fn heat(start: &Machine, unreached: u32, first: usize, times: &mut [Duration]) -> Result<Vec<(usize, Contestant)>> {
    let mut contestants = Vec::new();
    for number in (first..first + CONTESTANTS).map(|number| number % CONTESTANTS) {
        contestants.push((number, Contestant::new(number, start.clone(), unreached)?));
    }
    for turn in 1..=TURNS {
        for (number, contestant) in &mut contestants {
            times[*number] += timed(|| contestant.run(start.now() + TURN * turn))?;
        }
    }
    let ending = contestants[0].1.machine().save();
    if contestants.iter().any(|(_, contestant)| contestant.machine().save() != ending) {
        return Err("the runs differ, with the debugger and without".into());
    }
    Ok(contestants)
}

fn measure(name: &str, options: Options, unreached: &str) -> Result {
    let (start, unreached) = started(options, unreached)?;
    let mut times = [Duration::ZERO; CONTESTANTS];
    // Those that are made first run up to 4% slower, whatever they are, so each has a heat in each place.
    for first in 1..CONTESTANTS {
        heat(&start, unreached, first, &mut times)?;
    }
    let mut contestants = heat(&start, unreached, 0, &mut times)?;

    let bare_time = times[SETUPS.len()].as_secs_f64();
    let speed = (TURN * TURNS * CONTESTANTS as u64).as_secs_f64() / bare_time;
    println!("{name}: the bare machine runs at {speed:.0} times real speed");
    for ((title, _), time) in SETUPS.iter().zip(times) {
        println!("  {title:<36}{:>+7.1}% time", 100.0 * (time.as_secs_f64() / bare_time - 1.0));
    }
    let (_, Contestant::Debugged(rewinding)) = &mut contestants[1] else { return Err("rewind is not on".into()) };
    let (debugger, timeline) = &mut **rewinding;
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
