//! `syracuse asm`: the assembler as a command.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::process::ExitCode;

use syracuse_asm::{Assembler, Errors, Program};
use syracuse_session::{UserFiles, Writer};

use crate::terminal::{UNUSABLE, say};

const APPLICATION_BASE: u32 = 0x8000;

#[derive(clap::Args)]
pub(crate) struct AsmArgs {
    /// ARM source in Acorn's syntax
    source: PathBuf,
    /// Where to write the code; a name ending ,ff8 runs as an application
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Where to write the symbols [default: FILE.sym, without any ,xxx suffix]
    #[arg(long, value_name = "FILE")]
    symbols: Option<PathBuf>,
    /// Also write a listing, with which the debugger steps through the source
    #[arg(long, value_name = "FILE")]
    listing: Option<PathBuf>,
    /// The address of the first byte, unless the source opens with ORG
    #[arg(long, value_name = "ADDRESS", default_value = "&8000", value_parser = number)]
    origin: u32,
    /// Define a constant, as 1 if no value is given
    #[arg(short = 'D', long, value_name = "NAME[=VALUE]", value_parser = definition)]
    define: Vec<(String, u32)>,
}

/// Why nothing was written.
#[derive(Debug)]
pub(crate) enum Failure {
    Source(Errors),
    Other(String),
}

pub(crate) fn run(args: AsmArgs) -> ExitCode {
    match assemble(&args) {
        Ok(program) => {
            program.warnings.iter().for_each(report);
            return ExitCode::SUCCESS;
        }
        Err(Failure::Source(errors)) => errors.0.iter().for_each(report),
        Err(Failure::Other(problem)) => say(problem),
    }
    UNUSABLE.into()
}

/// Editors look for the file's name at the very start of the line.
fn report(diagnostic: impl Display) {
    let _ = writeln!(io::stderr(), "{diagnostic}");
}

/// Does as the command does by default, with a listing beside the symbols, but prints nothing.
pub(crate) fn build(source: &Path, output: &Path) -> Result<Program, Failure> {
    let listing = Some(symbols_beside(output).with_extension("lst"));
    let (source, output) = (source.to_owned(), output.to_owned());
    assemble(&AsmArgs { source, output, symbols: None, listing, origin: APPLICATION_BASE, define: Vec::new() })
}

fn assemble(args: &AsmArgs) -> Result<Program, Failure> {
    if args.output.is_dir() {
        return Err(Failure::Other(format!("{}: is a folder; give a name for the file", args.output.display())));
    }
    let mut assembler = Assembler::new().origin(args.origin);
    for (name, value) in &args.define {
        assembler = assembler.define(name, *value);
    }
    let program = assembler.assemble_file(&args.source).map_err(Failure::Source)?;
    write(&program, args).map_err(Failure::Other)?;
    Ok(program)
}

fn write(program: &Program, args: &AsmArgs) -> Result<(), String> {
    let symbols = args.symbols.clone().unwrap_or_else(|| symbols_beside(&args.output));
    let mut outputs = vec![
        (&args.output, Writer::Code, program.bytes.clone()),
        (&symbols, Writer::Symbols, program.symbol_file().into_bytes()),
    ];
    if let Some(path) = &args.listing {
        let listing = program.listing() + &note_of_sources(path, &args.source);
        outputs.push((path, Writer::Listing, listing.into_bytes()));
    }

    let mut taken: Vec<_> = program.inputs.iter().map(|path| resolved(path)).collect();
    for (path, ..) in &outputs {
        if taken.contains(&resolved(path)) {
            return Err(format!("{}: is also a source or another output; choose another name", path.display()));
        }
        taken.push(resolved(path));
    }
    // All are checked before any is written, so that a refusal leaves the last build whole.
    let files = UserFiles::protecting(program.inputs.clone());
    let failed = |path: &Path, error| format!("{}: {error}", path.display());
    for (path, writer, bytes) in &outputs {
        files.check(path, *writer, bytes).map_err(|error| failed(path, error))?;
    }
    for (path, writer, bytes) in &outputs {
        files.replace(path, *writer, bytes).map_err(|error| failed(path, error))?;
    }
    Ok(())
}

/// The listing's last line, which leads from its folder to that of the source, if they differ.
fn note_of_sources(listing: &Path, source: &Path) -> String {
    let folder_of = |file: &Path| {
        let file = std::path::absolute(file).unwrap_or_default();
        resolved(file.parent().unwrap_or(&file))
    };
    let (from, to) = (folder_of(listing), folder_of(source));
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let upwards = from.components().skip(shared).map(|_| Component::ParentDir);
    let way: PathBuf = if shared == 0 { to } else { upwards.chain(to.components().skip(shared)).collect() };
    if way.as_os_str().is_empty() { String::new() } else { format!("; sources {}\n", way.display()) }
}

/// `Game,ff8` and `game.bin` give `Game.sym` and `game.sym`.
fn symbols_beside(output: &Path) -> PathBuf {
    let name = output.file_name().unwrap_or_default().to_string_lossy();
    output.with_file_name(name.rsplit_once(',').map_or(&*name, |(stem, _)| stem)).with_extension("sym")
}

/// The path with its links followed, whether or not the file is there yet.
fn resolved(path: &Path) -> PathBuf {
    let in_folder = || Some(std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.to_owned())
}

fn number(text: &str) -> Result<u32, String> {
    let hex = text.strip_prefix('&').or_else(|| text.strip_prefix("0x"));
    let parsed = hex.map_or_else(|| text.parse(), |digits| u32::from_str_radix(digits, 16));
    parsed.map_err(|_| "expected a 32-bit number in decimal, &hex or 0xhex".to_owned())
}

fn definition(text: &str) -> Result<(String, u32), String> {
    let (name, value) = text.split_once('=').unwrap_or((text, "1"));
    Ok((name.to_owned(), number(value)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn args(source: &Path, output: &Path) -> AsmArgs {
        let define = vec![definition("n=&41").unwrap()];
        AsmArgs { source: source.into(), output: output.into(), symbols: None, listing: None, origin: 0x8000, define }
    }

    #[test]
    fn writes_code_and_symbols_but_never_over_its_source() {
        let folder = tempfile::tempdir().unwrap();
        let source = folder.path().join("a.s");
        let output = folder.path().join("Prog,ff8");
        std::fs::write(&source, "start DCB n").unwrap();
        assemble(&args(&source, &output)).unwrap();
        assert_eq!(std::fs::read(&output).unwrap(), b"A");
        assert!(std::fs::read_to_string(folder.path().join("Prog.sym")).unwrap().contains("start = &00008000"));

        let failure = assemble(&args(&source, &folder.path().join("./a.s"))).unwrap_err();
        assert!(matches!(failure, Failure::Other(problem) if problem.contains("is also a source")));
        std::fs::write(&source, " DCB nothing").unwrap();
        let Err(Failure::Source(errors)) = assemble(&args(&source, &output)) else { panic!("it assembled") };
        assert!(errors.to_string().ends_with("a.s:1:6: `nothing` is not defined"));
        assert_eq!(std::fs::read(&output).unwrap(), b"A");
    }
}
