//! `syracuse asm`: the assembler as a command.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use syracuse_asm::Assembler;
use syracuse_session::{UserFiles, Writer};

use crate::terminal::{UNUSABLE, say};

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

pub(crate) fn run(args: AsmArgs) -> ExitCode {
    match assemble(&args) {
        Ok(()) => ExitCode::SUCCESS,
        Err(problems) => {
            problems.lines().for_each(say);
            UNUSABLE.into()
        }
    }
}

fn assemble(args: &AsmArgs) -> Result<(), String> {
    if args.output.is_dir() {
        return Err(format!("{}: is a folder; give a name for the file", args.output.display()));
    }
    let mut assembler = Assembler::new().origin(args.origin);
    for (name, value) in &args.define {
        assembler = assembler.define(name, *value);
    }
    let program = assembler.assemble_file(&args.source).map_err(|errors| errors.to_string())?;
    let symbols = args.symbols.clone().unwrap_or_else(|| symbols_beside(&args.output));
    let mut outputs = vec![
        (&args.output, Writer::Code, program.bytes.clone()),
        (&symbols, Writer::Symbols, program.symbol_file().into_bytes()),
    ];
    outputs.extend(args.listing.iter().map(|path| (path, Writer::Listing, program.listing().into_bytes())));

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

        assert!(assemble(&args(&source, &folder.path().join("./a.s"))).unwrap_err().contains("is also a source"));
        std::fs::write(&source, " DCB nothing").unwrap();
        assert!(assemble(&args(&source, &output)).unwrap_err().ends_with("a.s:1:6: `nothing` is not defined"));
        assert_eq!(std::fs::read(&output).unwrap(), b"A");
    }
}
