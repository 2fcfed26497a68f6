//! How the cost of copying files grows with their number: ten times the files should take about ten times the CPU time.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use xtask::shell::{self, Result};

use crate::corpus;

const GROWTH: usize = 10;
/// An ADFS directory holds 77.
const FILES_IN_DIRECTORY: usize = 70;
const DIRECTORIES_IN_DIRECTORY: usize = 20;
/// In screen memory, where no other code is.
const FINISH: &str = "1ffff00";
const ENDLESS_LOOP: u32 = 0xEAFF_FFFE;
/// The unit of the times in Linux's `/proc`.
const TICKS_PER_SECOND: f64 = 100.0;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The smaller number of files
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u16).range(1..=6000))]
    files: u16,
    /// The median of this many turns is shown
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    rounds: u8,
    /// Measure this build in place of a new release build
    #[arg(long)]
    program: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
enum Work {
    Create,
    CopyToDisc,
    CopyToFolder,
}

struct Bench {
    program: PathBuf,
    folder: PathBuf,
}

/// The CPU time of all the children that have ended.
fn children_seconds() -> Result<f64> {
    let stat = fs::read_to_string("/proc/self/stat").map_err(|_| "this benchmark needs Linux's /proc")?;
    // The user and system times of children are the 14th and 15th fields after the program's name.
    let fields = stat.rsplit(')').next().unwrap_or_default().split_whitespace().skip(13).take(2);
    Ok(fields.map(str::parse::<f64>).sum::<std::result::Result<f64, _>>()? / TICKS_PER_SECOND)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

impl Bench {
    fn syracuse(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.current_dir(&self.folder);
        command
    }

    /// A host folder takes them all in one directory, which is the hard case for it. Gives the source's name.
    fn source(&self, work: Work, files: usize) -> Result<String> {
        let is_flat = work == Work::CopyToFolder;
        let name = format!("{}{files}", if is_flat { "Flat" } else { "Tree" });
        let source = self.folder.join(&name);
        if source.exists() {
            return Ok(name);
        }
        fs::create_dir_all(source.join("Files"))?;
        for number in 0..files {
            let directory = number / FILES_IN_DIRECTORY;
            let place =
                if is_flat { ".".into() } else { format!("D{}/E{directory}", directory / DIRECTORIES_IN_DIRECTORY) };
            let path = source.join("Files").join(place).join(format!("F{number},ffd"));
            shell::write(&path, vec![number as u8; 1 + number * 997 % 8000])?;
        }
        let target = if is_flat { "HostFS::Out" } else { "ADFS::4" };
        let script = format!("Copy <Obey$Dir>.Files {target}.$.Files R~C~V\nRun <Obey$Dir>.Finish\n");
        shell::write(&source.join("Go,feb"), script)?;
        shell::write(&source.join(format!("Finish,{FINISH}-{FINISH}")), ENDLESS_LOOP.to_le_bytes())?;
        Ok(name)
    }

    fn clear_targets(&self) -> Result {
        let out = self.folder.join("Out");
        if out.exists() {
            fs::remove_dir_all(&out)?;
        }
        fs::create_dir_all(out)?;
        for entry in fs::read_dir(&self.folder)?.flatten() {
            if entry.file_name().to_string_lossy().starts_with("disc") {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }

    fn files_copied(&self, work: Work) -> Result<usize> {
        if work == Work::CopyToFolder {
            return Ok(fs::read_dir(self.folder.join("Out/Files"))?.count());
        }
        let verdict = shell::output(self.syracuse().args(["disc", "check", "disc.hdf", "--json"]))?;
        let files = serde_json::from_slice::<serde_json::Value>(&verdict)?["volumes"][0]["files"].as_u64();
        Ok(files.ok_or("`disc check` counted no files")? as usize)
    }

    /// The CPU time of one whole run of the program.
    fn seconds(&self, work: Work, rom: &Path, files: usize) -> Result<f64> {
        let source = self.source(work, files)?;
        self.clear_targets()?;
        let mut command = self.syracuse();
        command.args(["disc", "create", "disc.hdf", "--format", "ide:400M"]);
        if work == Work::Create {
            command.arg(format!("{source}/Files"));
        } else {
            shell::output(&mut command)?;
            command = self.syracuse();
            command.args(["--headless", "--model", "a5000", "--start", "Go", &source, "--rom"]).arg(rom);
            command.args(if work == Work::CopyToDisc { &["disc.hdf"][..] } else { &["--hostfs", "Out"] });
            command.args(["-e", &format!("until &{FINISH} within 36000s")]);
        }
        let before = children_seconds()?;
        shell::output(&mut command)?;
        let seconds = children_seconds()? - before;
        match self.files_copied(work)? {
            copied if copied == files => Ok(seconds),
            copied => Err(format!("only {copied} of {files} files were copied").into()),
        }
    }

    /// The times for few files and for many, less the cost of starting with none. Short runs are repeated, so that the
    /// clock's coarse ticks matter no more to them than to the long one.
    fn round(&self, work: Work, rom: &Path, files: usize) -> Result<(f64, f64)> {
        let mean = |files| -> Result<f64> {
            Ok((0..GROWTH).map(|_| self.seconds(work, rom, files)).sum::<Result<f64>>()? / GROWTH as f64)
        };
        let start = mean(0)?;
        Ok((mean(files)? - start, self.seconds(work, rom, GROWTH * files)? - start))
    }
}

pub(crate) fn run(args: &Args) -> Result {
    let program = match &args.program {
        Some(program) => shell::existing(program)?,
        None => {
            shell::run(shell::cargo().args(["build", "--release", "--no-default-features"]))?;
            shell::target().join("release/syracuse")
        }
    };
    let (bench, files) = (Bench { program, folder: shell::fresh_folder("bench-files")? }, usize::from(args.files));
    let mut systems = vec![("built-in", PathBuf::from("builtin"))];
    match corpus::file("roms/riscos-3.10.rom") {
        Ok(rom) => systems.push(("RISC OS 3.10", rom)),
        Err(error) => eprintln!("only the built-in system is measured: {error}"),
    }
    let mut rows = vec![(Work::Create, "`disc create`".to_owned(), PathBuf::new())];
    for (work, target) in [(Work::CopyToDisc, "a hard disc"), (Work::CopyToFolder, "a host folder")] {
        rows.extend(systems.iter().map(|(system, rom)| (work, format!("`*Copy` to {target}, {system}"), rom.clone())));
    }
    println!("| Work | {files} files, CPU s | {} files, CPU s | Ratio |\n|---|---:|---:|---:|", GROWTH * files);
    for (work, name, rom) in rows {
        let rounds = (0..args.rounds).map(|_| bench.round(work, &rom, files)).collect::<Result<Vec<_>>>()?;
        let ratio = median(rounds.iter().map(|(few, many)| many / few).collect());
        let (few, many): (Vec<_>, Vec<_>) = rounds.into_iter().unzip();
        println!("| {name} | {:.2} | {:.2} | {ratio:.1} |", median(few), median(many));
    }
    Ok(fs::remove_dir_all(&bench.folder)?)
}
