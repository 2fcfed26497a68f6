//! The command line.

mod invocation;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum, ValueHint};
use syracuse_machine::{Engine, JoystickInterface, Model, Monitor};
use syracuse_media::text::{decode_checked, printable};
use syracuse_session::{MachineSettings, Options, Profile, RomChoice, ScriptLine, SerialPort, Start};

pub(crate) use self::invocation::{Handover, Invocation};
use crate::terminal::UNUSABLE;

/// What a bare `--turbo-cpu` gives a headless run, which must not depend on the host's speed, and starts a window at.
const USUAL_TURBO: u32 = 16;
const LONGEST_SCRIPT: u64 = 64 << 20;

const MACHINE: &str = "The machine";
const FILES: &str = "Files";
const SCRIPTING: &str = "Scripting and debugging";

#[derive(Parser)]
#[command(name = "syracuse", version, about = "An Acorn Archimedes emulator")]
#[command(args_conflicts_with_subcommands = true, args_override_self = true, disable_help_subcommand = true)]
#[command(after_help = "Exit status: 0 done; 1 an assert failed or an until ran out; \
    2 bad arguments, a bad command or a file that cannot be used.")]
pub(crate) struct CommandLine {
    #[command(subcommand)]
    tool: Option<Tool>,

    /// A disc image, an archive, a folder, a program, a BASIC listing, a ROM, a save state or a recording. Its program
    /// starts by itself
    #[arg(value_name = "FILE", value_hint = ValueHint::AnyPath)]
    files: Vec<PathBuf>,
    /// With --console, the program's arguments; otherwise more FILEs
    #[arg(last = true, value_name = "ARGUMENT")]
    last_words: Vec<OsString>,

    /// Which Archimedes [default: a3000]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = models(), help_heading = MACHINE)]
    model: Option<Model>,
    /// 512K, 1M, 2M, 4M, 8M or 16M [default: 4M]
    #[arg(long, value_name = "SIZE", value_parser = ram, help_heading = MACHINE)]
    ram: Option<u32>,
    /// An image, a zip or a folder of parts, or "builtin" [default: the ROM that you installed, else builtin]
    #[arg(long, value_name = "PATH", value_hint = ValueHint::AnyPath, help_heading = MACHINE)]
    rom: Option<PathBuf>,
    /// Fit a 25 MHz ARM3 in place of the ARM2
    #[arg(long, help_heading = MACHINE)]
    arm3: bool,
    /// Fit the FPA10 floating-point accelerator
    #[arg(long, help_heading = MACHINE)]
    fpa: bool,
    /// The monitor [default: standard]
    #[arg(long, value_name = "TYPE", ignore_case = true, value_parser = named(&MachineSettings::MONITORS), help_heading = MACHINE)]
    monitor: Option<Monitor>,
    /// The joystick interface [default: a3010 on that model, else none]
    #[arg(long, value_name = "TYPE", ignore_case = true, value_parser = named(&MachineSettings::JOYSTICKS), help_heading = MACHINE)]
    joystick: Option<JoystickInterface>,
    /// Run the processor as fast as the host allows, or N times as fast, while timers, video and sound keep time
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=256), help_heading = MACHINE)]
    turbo_cpu: Option<Option<u32>>,
    /// Leave out the board's low-pass filter on the sound
    #[arg(long, help_heading = MACHINE)]
    no_sound_filter: bool,
    /// Add what is sent to the printer port to a file
    #[arg(long, value_name = "FILE", help_heading = MACHINE)]
    printer: Option<PathBuf>,
    /// Add what is sent to the serial port to a file, or with "pty" connect the port to a pseudo-terminal
    #[arg(long, value_name = "FILE", help_heading = MACHINE)]
    serial: Option<PathBuf>,

    /// Show a host folder as a RISC OS disc; may be repeated
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = FILES)]
    hostfs: Vec<PathBuf>,
    /// The program inside FILE to start, as a RISC OS path
    #[arg(long, value_name = "PATH", conflicts_with_all = ["no_autostart", "demo", "desktop"], help_heading = FILES)]
    start: Option<String>,
    /// Start no program
    #[arg(long, conflicts_with = "demo", help_heading = FILES)]
    no_autostart: bool,
    /// Start the desktop, with FILE's window open, and no program
    #[arg(long, conflicts_with_all = ["no_autostart", "demo"], help_heading = FILES)]
    desktop: bool,
    /// Start the bundled demo, whatever the ROM
    #[arg(long, help_heading = FILES)]
    demo: bool,
    /// Never write to a FILE
    #[arg(long, help_heading = FILES)]
    read_only: bool,
    /// The password of a garbled archive
    #[arg(long, value_name = "TEXT", help_heading = FILES)]
    password: Option<String>,
    /// Keep settings, states and overlays here, in place of the platform's folder
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = FILES)]
    config_dir: Option<PathBuf>,

    /// No window, sound device, speed limit or settings: the same commands always give the same run
    #[arg(long, help_heading = SCRIPTING)]
    headless: bool,
    /// Run the program as a command: it prints to standard output, reads standard input and gives the exit status
    #[arg(long, conflicts_with_all = ["no_autostart", "desktop"], help_heading = SCRIPTING)]
    console: bool,
    /// Start again whenever a FILE or its symbols change, keeping the breakpoints
    #[arg(long, help_heading = SCRIPTING)]
    watch: bool,
    /// Run a file of debugger commands; may be repeated, and mixed with -e
    #[arg(long, value_name = "FILE", help_heading = SCRIPTING)]
    script: Vec<PathBuf>,
    /// Run a debugger command, such as 'run 5s'; 'help' lists them
    #[arg(short = 'e', value_name = "COMMAND", help_heading = SCRIPTING)]
    command: Vec<String>,
    /// Record all input from power-on, to be replayed by opening the recording
    #[arg(long, value_name = "FILE", help_heading = SCRIPTING)]
    record_input: Option<PathBuf>,
    /// How the processor is run; the results are the same [default: fast]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = named(&ENGINES), help_heading = SCRIPTING)]
    engine: Option<Engine>,
    /// Serve GDB's remote protocol on this port of the loopback address
    #[arg(long, value_name = "PORT", help_heading = SCRIPTING)]
    gdb: Option<u16>,
    /// Let an editor attach, by the Debug Adapter Protocol, on this port of the loopback address
    #[arg(long, value_name = "PORT", conflicts_with_all = ["console", "gdb"], help_heading = SCRIPTING)]
    dap: Option<u16>,
}

#[derive(Subcommand)]
pub(crate) enum Tool {
    /// Assemble ARM source into a program and its symbols
    Asm(crate::asm::AsmArgs),
    /// Be an editor's debugger, by the Debug Adapter Protocol on standard input and output
    Dap,
    /// List, extract, create and check disc images and archives
    Disc(crate::disc::DiscArgs),
    /// Print the manual page or a shell's completions
    #[command(hide = true)]
    Generate { what: Generated },
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Generated {
    Man,
    Bash,
    Zsh,
    Fish,
}

const ENGINES: [(&str, Engine); 3] =
    [("reference", Engine::Reference), ("portable", Engine::Portable), ("fast", Engine::Fast)];

fn named<T: Copy + Send + Sync + 'static>(names: &[(&'static str, T)]) -> impl TypedValueParser<Value = T> + use<T> {
    let names = names.to_vec();
    PossibleValuesParser::new(names.iter().map(|&(name, _)| name)).try_map(move |text| {
        names.iter().find(|(name, _)| name.eq_ignore_ascii_case(&text)).map(|&(_, value)| value).ok_or("unknown name")
    })
}

fn models() -> impl TypedValueParser<Value = Model> {
    named(&Model::ALL.map(|model| (model.name(), model)))
}

fn ram(text: &str) -> Result<u32, &'static str> {
    MachineSettings::parse_ram(text).ok_or("choose 512K, 1M, 2M, 4M, 8M or 16M")
}

pub(crate) enum CommandLineJob {
    Tool(Tool),
    Headless(Invocation),
    Window(Invocation),
}

fn read_script(path: &std::path::Path) -> Result<Vec<ScriptLine>, String> {
    use std::io::Read;

    let name = printable(&path.to_string_lossy());
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(LONGEST_SCRIPT).read_to_end(&mut bytes));
    match read {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            return Err(format!("{name}: there is no such script; check the name"));
        }
        Err(error) => return Err(format!("{name}: the script cannot be read: {}; check the name", error.kind())),
        Ok(length) if length as u64 == LONGEST_SCRIPT => {
            return Err(format!("{name}: this is too long to be a script"));
        }
        Ok(_) => {}
    }
    let line = |(text, number): (&str, usize)| ScriptLine { origin: format!("{name}:{number}"), text: text.to_owned() };
    let script = decode_checked(&bytes).map_err(|cause| format!("{name}: {cause}"))?;
    Ok(script.lines().zip(1..).map(line).collect())
}

impl CommandLine {
    /// Exits, as clap does, after `--help` and on bad arguments.
    pub(crate) fn job() -> Result<CommandLineJob, String> {
        let matches = Self::command().get_matches();
        let mut cli = Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        if let Some(tool) = cli.tool.take() {
            return Ok(CommandLineJob::Tool(tool));
        }
        cli.headless |= cli.console;
        let job = if cli.headless { CommandLineJob::Headless } else { CommandLineJob::Window };
        cli.invocation(&matches).map(job)
    }

    /// The machine that an editor's launch asks for with these words.
    pub(crate) fn for_editor(words: Vec<OsString>) -> Result<Invocation, String> {
        let explain = |error: clap::Error| {
            let text = if error.use_stderr() { error.to_string() } else { "they start no machine".to_owned() };
            let lines: Vec<_> = text.lines().map(str::trim).take_while(|line| !line.is_empty()).collect();
            printable(lines.join(" ").trim_start_matches("error: "))
        };
        let matches = Self::command().no_binary_name(true).try_get_matches_from(words).map_err(explain)?;
        let cli = Self::from_arg_matches(&matches).map_err(explain)?;
        if cli.tool.is_some() || cli.console || cli.dap.is_some() || cli.gdb.is_some() {
            return Err("a tool, --console, --dap and --gdb cannot be used from an editor; leave that out".to_owned());
        }
        let mut invocation = cli.invocation(&matches)?;
        invocation.options.hears_output = true;
        Ok(invocation)
    }

    fn invocation(mut self, matches: &ArgMatches) -> Result<Invocation, String> {
        Ok(Invocation {
            commands: self.commands(matches)?,
            is_unscripted: self.script.is_empty() && self.command.is_empty(),
            unlimited_cpu: self.turbo_cpu == Some(None),
            gdb: self.gdb,
            dap: self.dap,
            editor: None,
            record_input: self.record_input.take(),
            options: self.options(),
        })
    }

    /// The scripts' lines and the `-e` commands, in the order in which they were given.
    fn commands(&self, matches: &ArgMatches) -> Result<Vec<ScriptLine>, String> {
        let places = |id| matches.indices_of(id).into_iter().flatten();
        let mut parts = Vec::new();
        for (place, path) in places("script").zip(&self.script) {
            parts.push((place, read_script(path)?));
        }
        for (place, text) in places("command").zip(&self.command) {
            let line = |text: &str| ScriptLine { origin: format!("-e '{}'", printable(text)), text: text.to_owned() };
            parts.push((place, text.lines().map(line).collect()));
        }
        parts.sort_by_key(|&(place, _)| place);
        Ok(parts.into_iter().flat_map(|(_, lines)| lines).collect())
    }

    fn options(self) -> Options {
        let mut options = Options::default();
        let machine = &mut options.machine;
        machine.model = self.model;
        machine.ram = self.ram;
        machine.rom = self.rom.map(RomChoice::from);
        machine.arm3 = self.arm3.then_some(true);
        machine.fpa = self.fpa.then_some(true);
        machine.monitor = self.monitor;
        machine.joystick = self.joystick;
        machine.turbo_cpu = self.turbo_cpu.map(|multiple| multiple.unwrap_or(USUAL_TURBO));
        machine.sound_filter = self.no_sound_filter.then_some(false);
        options.start = match self.start {
            Some(path) => Start::Program(path),
            None if self.no_autostart => Start::Nothing,
            None if self.desktop => Start::Desktop,
            None if self.demo => Start::Demo,
            None => Start::Auto,
        };
        options.files = self.files;
        let mut last_words = self.last_words.into_iter();
        // With nothing to start before it, `--` is there to let a FILE's name start with a dash.
        let lacks_program = options.files.is_empty() && options.start == Start::Auto;
        let more_files = if self.console { usize::from(lacks_program) } else { usize::MAX };
        options.files.extend(last_words.by_ref().take(more_files).map(PathBuf::from));
        options.arguments = last_words.map(|word| word.to_string_lossy().into_owned()).collect();
        options.hostfs = self.hostfs;
        options.password = self.password;
        options.read_only = self.read_only;
        options.hears_output = self.console || self.dap.is_some();
        options.console = self.console;
        options.watch = self.watch;
        options.engine = self.engine;
        options.printer = self.printer;
        options.serial = self
            .serial
            .map(|path| if path.as_os_str() == "pty" { SerialPort::Terminal } else { SerialPort::File(path) });
        if self.headless {
            options.overlays = self.config_dir.map(|folder| folder.join("overlays"));
        } else {
            options.profile = Some(Profile::open(self.config_dir.as_deref()));
        }
        options
    }
}

pub(crate) fn generate(what: Generated) -> ExitCode {
    let mut text = Vec::new();
    let mut complete = |shell| clap_complete::generate(shell, &mut CommandLine::command(), "syracuse", &mut text);
    match what {
        Generated::Man => {
            clap_mangen::Man::new(CommandLine::command()).render(&mut text).expect("memory takes any bytes")
        }
        Generated::Bash => complete(clap_complete::Shell::Bash),
        Generated::Zsh => complete(clap_complete::Shell::Zsh),
        Generated::Fish => complete(clap_complete::Shell::Fish),
    }
    io::stdout().write_all(&text).map_or(ExitCode::from(UNUSABLE), |()| ExitCode::SUCCESS)
}
