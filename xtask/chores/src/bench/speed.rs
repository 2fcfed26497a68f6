//! Speed, as emulated seconds for each second of the host's processor, from runs that take turns.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use xtask::shell::{self, Result};

use crate::corpus;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Only these workloads
    #[arg(value_parser = WORKLOADS.map(|workload| workload.name))]
    workloads: Vec<String>,
    /// Another emulator, which is given Syracuse's own arguments and must print its `stats` lines; may be repeated
    #[arg(long, value_name = "NAME=COMMAND")]
    peer: Vec<String>,
    #[arg(long, value_delimiter = ',', default_value = "a3000,a5000")]
    models: Vec<String>,
    /// Ratios are the first one's speed over each other's
    #[arg(long, value_delimiter = ',', default_value = "fast,reference")]
    engines: Vec<String>,
    /// The median of this many turns is shown
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    rounds: u8,
    /// Measure this build in place of a new release build
    #[arg(long)]
    program: Option<PathBuf>,
}

/// All start from power-on with one disc in drive 0, and are typed in, which any emulator can follow.
/// What lies between the two `stats` is measured.
#[derive(Clone, Copy)]
struct Workload {
    name: &'static str,
    script: &'static str,
}

const TO_PROMPT: &str = "run 20s;key F12;run 1s";
/// The loop lasts 41 seconds on an A3000, and is repeated so that it fills the time on faster machines.
const BASIC_LOOP: &str = "PROMPT;type BASIC\\n;run 1s;type MODE 13:S%=0\\n;\
                          type REPEAT:FOR I%=1 TO 300000:S%=(S%*31+I%) AND 65535:NEXT:UNTIL 0\\n;stats;run 40s;stats";
/// The names of the workloads that run with no Acorn ROM start with this.
const BUILT_IN: &str = "built-in-";
const WORKLOADS: [Workload; 9] = [
    Workload {
        name: "lander",
        // A score of 4000 makes rocks fall. A burst of thrust, and then hovering, keeps the ship in the air.
        script: "PROMPT;type Run ADFS::0.$.!Lander\\n;until &A614;until &9D3C 10;poke &12324 4000;\
                 mouse select down;run 700ms;mouse select up;mouse menu down;stats;run 30s;stats",
    },
    Workload { name: "boot", script: "stats;run 15s;stats" },
    Workload { name: "desktop", script: "run 20s;stats;run 20s;stats" },
    Workload { name: "basic", script: BASIC_LOOP },
    Workload { name: "built-in-basic", script: BASIC_LOOP },
    Workload { name: "built-in-desktop", script: "run 1s;type Desktop\\n;run 5s;stats;run 20s;stats" },
    Workload { name: "raster", script: "PROMPT;type Run ADFS::0.$.Raster\\n;run 15s;stats;run 20s;stats" },
    Workload { name: "demo", script: "PROMPT;type Run ADFS::0.$.Demo\\n;run 6s;stats;run 20s;stats" },
    Workload { name: "loop", script: "PROMPT;type Run ADFS::0.$.Loop\\n;run 3s;stats;run 20s;stats" },
];

const TIGHT_LOOP: &str = "Loop ADD r0, r0, r1\n EOR r1, r1, r0, ROR #7\n SUBS r2, r2, #1\n B Loop\n";

struct Contender {
    name: String,
    command: Vec<String>,
    is_peer: bool,
}

fn make_disc(program: &Path, folder: &Path) -> Result<PathBuf> {
    let files = folder.join("files");
    shell::copy(&corpus::file("lander/rebuilt/!Lander")?, &files.join("!Lander"))?;
    shell::write(&folder.join("loop.s"), TIGHT_LOOP)?;
    for (source, name) in [(shell::root().join("assets/demo/demo.s"), "Demo,ff8"), (folder.join("loop.s"), "Loop,ff8")]
    {
        let mut assemble = Command::new(program);
        assemble.arg("asm").arg(source).arg("-o").arg(files.join(name)).arg("--symbols").arg(folder.join("symbols"));
        shell::output(&mut assemble)?;
    }
    let unpacked = folder.join("raster");
    let archive = corpus::file("demos/cracktro,ddc")?;
    shell::output(Command::new(program).args(["disc", "extract"]).arg(archive).arg(&unpacked))?;
    let application = std::fs::read_dir(&unpacked)?.flatten().find(|entry| entry.path().is_dir());
    shell::copy(&application.ok_or("the raster demo has no application")?.path(), &files.join("!Raster"))?;
    shell::write(&files.join("Raster,feb"), "Run ADFS::0.$.!Raster\n")?;

    let disc = folder.join("bench.adf");
    shell::output(Command::new(program).args(["disc", "create", "--name", "Bench"]).arg(&disc).arg(&files))?;
    Ok(disc)
}

fn number(stats: &str, name: &str) -> Option<f64> {
    stats.split_once(&format!("\"{name}\":"))?.1.split([',', '}']).next()?.trim().parse().ok()
}

/// `None` where a peer cannot run the workload.
fn speed(contender: &Contender, workload: Workload, model: &str, disc: &Path) -> Result<Option<f64>> {
    let mut command = Command::new(&contender.command[0]);
    let rom =
        if workload.name.starts_with(BUILT_IN) { "builtin".into() } else { corpus::file("roms/riscos-3.10.rom")? };
    command.args(&contender.command[1..]).arg(disc).arg("--rom").arg(rom);
    command.args(["--headless", "--read-only", "--no-autostart", "--model", model]);
    for line in workload.script.replace("PROMPT", TO_PROMPT).split(';') {
        command.args(["-e", line]);
    }
    let output = command.stderr(Stdio::inherit()).output().map_err(|error| format!("{}: {error}", contender.name))?;
    let text = String::from_utf8_lossy(&output.stdout);
    let totals = |line| number(line, "emulated_seconds").zip(number(line, "host_cpu_seconds"));
    match text.lines().filter_map(totals).collect::<Vec<_>>()[..] {
        [before, after] if output.status.success() => Ok(Some((after.0 - before.0) / (after.1 - before.1))),
        _ if contender.is_peer => Ok(None),
        _ => Err(format!("{} failed on {} ({})", contender.name, workload.name, output.status).into()),
    }
}

fn median(values: impl Iterator<Item = Option<f64>>) -> String {
    let mut values: Vec<f64> = values.flatten().collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).map_or_else(|| "-".to_owned(), |value| format!("{value:.1}"))
}

fn contenders(args: &Args, program: &Path) -> Result<Vec<Contender>> {
    let engine = |name: &String| {
        let command = vec![program.to_string_lossy().into_owned(), "--engine".to_owned(), name.clone()];
        Ok(Contender { name: name.clone(), command, is_peer: false })
    };
    let peer = |given: &String| match given.split_once('=') {
        Some((name, command)) if !command.trim().is_empty() => {
            let command = command.split_whitespace().map(str::to_owned).collect();
            Ok(Contender { name: name.to_owned(), command, is_peer: true })
        }
        _ => Err(format!("--peer {given}: write NAME=COMMAND").into()),
    };
    args.engines.iter().map(engine).chain(args.peer.iter().map(peer)).collect()
}

pub(crate) fn run(args: &Args) -> Result {
    let program = match &args.program {
        Some(program) => shell::existing(program)?,
        None => {
            shell::run(shell::cargo().args(["build", "--release", "--no-default-features"]))?;
            shell::target().join("release/syracuse")
        }
    };
    let contenders = contenders(args, &program)?;
    let disc = make_disc(&program, &shell::fresh_folder("bench")?)?;
    let names = contenders.iter().map(|contender| contender.name.clone());
    let ratios = contenders[1..].iter().map(|other| format!("{} / {}", contenders[0].name, other.name));
    let headings: Vec<String> = names.chain(ratios).collect();
    println!("| Workload | Model | {} |\n|---|---|{}", headings.join(" | "), "---:|".repeat(headings.len()));
    let chosen =
        |workload: &Workload| args.workloads.is_empty() || args.workloads.iter().any(|name| name == workload.name);
    for model in &args.models {
        for workload in WORKLOADS.into_iter().filter(chosen) {
            let turn = |_| contenders.iter().map(|contender| speed(contender, workload, model, &disc)).collect();
            let rounds: Vec<Vec<Option<f64>>> = (0..args.rounds).map(turn).collect::<Result<_>>()?;
            let speeds = (0..contenders.len()).map(|n| median(rounds.iter().map(|round| round[n])));
            let ratios = (1..contenders.len()).map(|n| median(rounds.iter().map(|round| Some(round[0]? / round[n]?))));
            println!("| {} | {model} | {} |", workload.name, speeds.chain(ratios).collect::<Vec<_>>().join(" | "));
        }
    }
    Ok(())
}
