//! How soon a rebuilt program is back at its breakpoint under `--watch`, with and without the window.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use xtask::shell::{self, Result};

use crate::desktop::{Desktop, PATIENCE, Running, pause};

const BUILDS: u32 = 20;
const TARGET: Duration = Duration::from_millis(500);
/// It selects a mode and waits for a frame, as an effect would. Each build has `Mark` somewhere else.
const SOURCE: &str = "
Start   SWI     256+22
        SWI     256+13
        MOV     r5, #Build
        B       Loop
        %       Padding
Loop    MOV     r0, #19
        SWI     OS_Byte
Mark    B       Loop
";

#[derive(clap::Args)]
pub struct Args {
    /// Measure this program, in place of a new release build
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,
    /// Leave out the window, which needs Xvfb
    #[arg(long)]
    headless: bool,
}

pub fn run(args: &Args) -> Result {
    let program = args.program.as_deref().map_or_else(crate::dist::build, shell::existing)?;
    let folder = shell::fresh_folder("bench-reload")?;
    let mut worst = measure("headless", &program, &folder, Command::new(&program).arg("--headless"))?;
    if !args.headless {
        let desktop = Desktop::start("bench-reload-window", "1280x900")?;
        worst = worst.max(measure("in the window", &program, &desktop.home(), &mut desktop.command(&program))?);
    }
    if worst > TARGET { Err(format!("the worst is over the target of {TARGET:?}").into()) } else { Ok(()) }
}

/// Builds grow and shrink by turns, since a file that has shrunk is given longer in which to be finished.
fn build(program: &Path, folder: &Path, number: u32) -> Result {
    let definitions = [format!("-DBuild={number}"), format!("-DPadding={}", 4 + number % 4 * 64)];
    let mut assembler = Command::new(program);
    assembler.current_dir(folder).args(["asm", "effect.s", "-o", "Effect,ff8", "--listing", "Effect.lst"]);
    shell::run(assembler.args(definitions))
}

/// Prints the times from the end of each build to its breakpoint, and returns the longest.
fn measure(name: &str, program: &Path, folder: &Path, command: &mut Command) -> Result<Duration> {
    shell::write(&folder.join("effect.s"), SOURCE)?;
    build(program, folder, 0)?;
    let is_headless = command.get_args().next().is_some();
    command.current_dir(folder).args(["Effect,ff8", "--watch"]);
    if !is_headless {
        // Only a script's results reach the window's standard output, so there a script waits for each build in turn.
        let waits = (0..=BUILDS).flat_map(|number| {
            [format!("break Mark if r5=={number}"), "continue".into(), "print r5".into(), "delete all".into()]
        });
        command.args(waits.flat_map(|line| ["-e".to_owned(), line]));
    }
    let mut app = Running(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?);
    let mut input = app.0.stdin.take().ok_or("the program takes no input")?;
    if is_headless {
        writeln!(input, "break Mark log {{r5}}\nbreak Mark\ncontinue")?;
    }
    let lines = BufReader::new(app.0.stdout.take().ok_or("the program has no output")?).lines();
    let (sender, heard) = mpsc::channel();
    std::thread::spawn(move || {
        lines.map_while(|line| line.ok()).try_for_each(|line| sender.send((line, Instant::now())))
    });
    let arrival_of = |number: u32| loop {
        match heard.recv_timeout(PATIENCE) {
            Ok((line, at)) if line == format!("&{number:08X}") => return Ok(at),
            Ok(_) => {}
            Err(_) => return Err(format!("build {number} never came to its breakpoint")),
        }
    };

    arrival_of(0)?;
    let mut times = Vec::new();
    let mut random = fastrand::Rng::with_seed(1);
    for number in 1..=BUILDS {
        // At every phase of the watch's looking.
        pause(0.5 + 0.1 * random.f32());
        build(program, folder, number)?;
        let built = Instant::now();
        times.push(arrival_of(number)? - built);
    }
    times.sort();
    let (median, worst) = (times[times.len() / 2], times[times.len() - 1]);
    println!(
        "{name}: a rebuilt program is back at its breakpoint in {} ms (median of {BUILDS}), {} ms at worst",
        median.as_millis(),
        worst.as_millis()
    );
    Ok(worst)
}
