//! From the arguments of `launch` to a command line.

use std::error::Error;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use syracuse_debug::adapter::{Arguments, Build, Editor, Plan};
use syracuse_media::text::printable;
use tempfile::TempDir;

use super::assembly::{Assembly, is_source};
use crate::cli::{CommandLine, Invocation};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub(super) struct Launch {
    pub invocation: Invocation,
    pub plan: Plan,
    /// Besides those that lie beside the program.
    pub symbols: Vec<PathBuf>,
    pub has_window: bool,
    /// Where the program was assembled, if it was given no place.
    pub folder: Option<TempDir>,
}

impl Launch {
    pub(super) fn prepare(editor: &mut Editor, arguments: &Arguments) -> Result<Self> {
        let mut plan = Plan::for_launch(arguments)?;
        let wants_window = arguments.flag("window")?;
        let mut words = option_words(editor, arguments)?;
        let program_arguments = arguments.strings("args")?;
        let symbols: Vec<PathBuf> = arguments.strings("symbols")?.iter().map(|path| editor.path(path)).collect();
        let output = arguments.optional::<String>("output")?.map(|path| editor.path(&path));
        let program = arguments.optional::<String>("program")?.filter(|path| !path.is_empty());
        if program.is_none() && words.is_empty() {
            return Err("'program' is missing: give the file to run".into());
        }
        if let Some(folder) = arguments.optional::<String>("cwd")?.filter(|folder| !folder.is_empty()) {
            enter(editor, &folder)?;
        }

        let mut folder = None;
        if let Some(program) = program {
            let mut program = absolute(editor, &program)?;
            if is_source(&program) {
                let output = match output {
                    Some(output) => output,
                    None => folder.insert(tempfile::tempdir()?).path().join(program_name(&program)),
                };
                let source = std::mem::replace(&mut program, std::path::absolute(output)?);
                plan.build = Some(Box::new(Assembly::new(source, program.clone())));
            }
            words.insert(0, program.into());
        }
        words.splice(..0, (!wants_window).then(|| "--headless".into()));
        let mut invocation =
            CommandLine::for_editor(words).map_err(|cause| format!("the launch's options: {cause}"))?;
        invocation.options.arguments = program_arguments;
        plan.is_watching = invocation.options.watch;
        // The editor's breakpoints are to be set before these are done, and their results are for its console.
        plan.first_commands = invocation.commands.drain(..).map(|line| line.text).collect();
        plan.build.as_deref_mut().map_or(Ok(()), |build| build_first(editor, build))?;
        // Only a run with a window has the user's profile.
        let has_window = invocation.options.profile.is_some();
        Ok(Self { invocation, plan, symbols, has_window, folder })
    }
}

/// The arguments that stand for options, and then `options` itself.
fn option_words(editor: &mut Editor, arguments: &Arguments) -> Result<Vec<OsString>> {
    let option = |name: &str, value: &Path| OsString::from_iter([format!("--{name}=").as_ref(), value.as_os_str()]);
    let mut words = Vec::new();
    for name in ["rom", "model", "start"] {
        let value = arguments.optional::<String>(name)?.filter(|value| !value.is_empty());
        words.extend(value.map(|value| option(name, &editor.path(&value))));
    }
    words.extend(arguments.strings("hostfs")?.iter().map(|folder| option("hostfs", &editor.path(folder))));
    words.extend(arguments.flag("watch")?.then(|| "--watch".into()));
    words.extend(arguments.strings("options")?.into_iter().map(OsString::from));
    Ok(words)
}

/// The editor is then known to spell the file's folder in this way.
fn absolute(editor: &mut Editor, text: &str) -> Result<PathBuf> {
    let path = std::path::absolute(editor.path(text))?;
    Ok(editor.path(&path.to_string_lossy()))
}

/// Relative paths, in the launch and in commands, are from this folder.
fn enter(editor: &mut Editor, text: &str) -> Result<()> {
    let folder = absolute(editor, text)?;
    let refusal = |error: std::io::Error| format!("{}: 'cwd' cannot be entered: {}", printable(text), error.kind());
    Ok(std::env::set_current_dir(folder).map_err(refusal)?)
}

/// `game.s` makes `game,ff8`.
fn program_name(source: &Path) -> String {
    let name = source.file_name().unwrap_or_default().to_string_lossy();
    let stem = name.split(['.', ',']).find(|part| !part.is_empty()).unwrap_or("Program");
    format!("{stem},ff8")
}

fn build_first(editor: &mut Editor, build: &mut dyn Build) -> Result<()> {
    let report = build.build();
    editor.report_build(&report);
    report.failure().map_or(Ok(()), |cause| Err(cause.into()))
}
