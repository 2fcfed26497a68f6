//! What a real machine's owner would have set up for a program: somewhere for scrap files, `System$Path`, a RAM disc
//! and enough screen. The files for this are on the Scrap disc, so nothing is written to the user's own.

use syracuse_console::Wishes;
use syracuse_hostfs::{Autostart, Surroundings};
use syracuse_machine::{Cmos, Config};
use syracuse_media::file_type;
use syracuse_os::Boot;
use syracuse_riscos::{charset, cmos};

use super::launch::{Action, Launch};
use crate::discs::{Discs, ScrapDisc};

/// Two banks of an 80K mode, which is what RISC OS starts with until the desktop takes some back.
const USUAL_SCREEN: u32 = 160 << 10;
/// With no more memory than this, an application may need all that the desktop has saved.
const SMALL_MACHINE: u32 = 1 << 20;
/// It holds a floppy's files.
const LARGEST_RAM_DISC: u32 = 1 << 20;

const SCRAP_DIRECTORY: &str = "ScrapDir";
const EMPTY_SYSTEM: &str = "!System";
const TOKENISED: &str = "Tokenised";
const LOADABLE: &str = "Loadable";
const START_SCRIPT: &str = "Start";
/// The VDU codes that the desktop leaves in force: its mode, and that a character in the last column does not yet start
/// a new line.
const VDU_STATE: &str = "VDU";
const SELECT_MODE: u8 = 22;
const SCROLL_PROTECT: [u8; 10] = [23, 16, 1, 0xFE, 0, 0, 0, 0, 0, 0];
/// A utility that obeys its command tail and ignores any error, so that a faulty `!Boot` stops nothing.
const TRY: &str = "Try";
const TRY_CODE: [u32; 3] = [
    0xE1A0_0001, // MOV  r0, r1
    0xEF02_0005, // SWI  XOS_CLI
    0xE1B0_F00E, // MOVS pc, lr
];

/// Sets the sizes that the program needs, where the user has not configured more.
pub(super) fn configure(cmos: &mut Cmos, launch: &Launch, config: &Config, is_builtin: bool) {
    // A memory controller has at most 128 pages, of 8K to 32K.
    let page = (config.ram / 128).clamp(8 << 10, 32 << 10);
    let mut raise = |location: usize, bytes: u32| cmos[location] = cmos[location].max(bytes.div_ceil(page) as u8);
    if let Some(screen) = asked_screen(launch, config) {
        raise(cmos::SCREEN_PAGES, screen);
    }
    // The built-in system makes one when it is first used.
    if launch.needs.ram_disc && !is_builtin {
        let share = if config.ram > SMALL_MACHINE { config.ram / 4 } else { config.ram / 8 };
        raise(cmos::RAM_DISC_PAGES, share.min(LARGEST_RAM_DISC));
    }
}

/// What the program asks for, if that is more than usual and leaves it room.
fn asked_screen(launch: &Launch, config: &Config) -> Option<u32> {
    Some(launch.needs.screen).filter(|&screen| screen > USUAL_SCREEN && screen <= config.ram / 3)
}

/// A launch as `*` commands, and the disc that they need.
struct Commands {
    scrap: ScrapDisc,
    variables: Vec<(String, String)>,
    boots: Vec<String>,
    program: String,
}

/// Makes the directory for scrap files, and gives the variables that lead to it.
fn add_scrap_directory(scrap: &mut ScrapDisc) -> Vec<(String, String)> {
    let directory = scrap.add_directory(&[SCRAP_DIRECTORY]);
    vec![("Wimp$Scrap".to_owned(), format!("{directory}.ScrapFile")), ("Wimp$ScrapDir".to_owned(), directory)]
}

fn add_empty_system(scrap: &mut ScrapDisc) -> String {
    let system = scrap.add_directory(&[EMPTY_SYSTEM]);
    scrap.add_directory(&[EMPTY_SYSTEM, "Modules"]);
    system
}

impl Commands {
    fn new(launch: &Launch, discs: &Discs) -> Self {
        let mut scrap = ScrapDisc::next_of(discs);
        let mut variables = add_scrap_directory(&mut scrap);
        let empty_system = add_empty_system(&mut scrap);
        let try_it = scrap.add_file(&[TRY], file_type::UTILITY, TRY_CODE.map(u32::to_le_bytes).concat());

        let system_path = format!("{}.", launch.system.as_ref().unwrap_or(&empty_system));
        // The `!Boot` of a `!System` does its work only if the path is still unset.
        if !launch.boots.iter().any(|boot| boot.starts_with(&system_path)) {
            variables.push(("System$Path".to_owned(), system_path));
        }
        if launch.is_whole_system {
            variables.clear();
        }
        let Launch { path, arguments, .. } = launch;
        let program = match &launch.action {
            Action::Run => format!("Run {path} {arguments}"),
            Action::Exec => format!("Exec {path}"),
            Action::Basic => format!("BASIC -quit {path} {arguments}"),
            Action::Listing(program) => {
                scrap.add_directory(&[TOKENISED]);
                let copy = scrap.add_file(&[TOKENISED, &launch.target.entry.name], file_type::BASIC, program.clone());
                format!("Run {copy} {arguments}")
            }
            Action::Elf(image) => {
                scrap.add_directory(&[LOADABLE]);
                let path = [LOADABLE, &launch.target.entry.name];
                format!("Run {} {arguments}", scrap.add_code(&path, image.load, image.exec, image.bytes.clone()))
            }
        };
        let boots = launch.boots.iter().map(|boot| format!("Run {try_it} Run {boot}")).collect();
        Self { scrap, variables, boots, program: program.trim_end().to_owned() }
    }
}

/// What the HostFS card is to do on an Acorn ROM: at each reset, and once the desktop is up.
pub(super) fn for_card(
    launch: Launch,
    discs: &mut Discs,
    config: &Config,
    wishes: Wishes,
) -> (Surroundings, Vec<Autostart>) {
    let Commands { scrap, variables, boots, program } = Commands::new(&launch, discs);
    let mut surroundings = Surroundings {
        grows_screen: launch.needs.switches_banks,
        follows_boot: launch.is_boot,
        wishes,
        ..Surroundings::default()
    };
    if launch.is_boot && launch.is_whole_system {
        return (surroundings, Vec::new());
    }
    surroundings.hidden_disc = Some(scrap.mount(discs) as u8);
    surroundings.variables = variables;
    if launch.is_boot {
        return (surroundings, Vec::new());
    }
    let is_bare = launch.memory.is_some();
    let gets_usual_screen = is_bare || config.ram > SMALL_MACHINE && !launch.needs.sizes_own_screen;
    let screen = asked_screen(&launch, config).unwrap_or(if gets_usual_screen { USUAL_SCREEN } else { 0 });
    let step = |command: String| Autostart { directory: launch.directory.clone(), command, ..Autostart::default() };
    // The desktop would wait for a key after one that printed anything.
    let redirection = if wishes.is_console { " { > null: }" } else { "" };
    let mut steps: Vec<Autostart> = boots.into_iter().map(|boot| step(boot + redirection)).collect();
    steps.push(Autostart { screen, memory: launch.memory.unwrap_or(0), is_followed: true, ..step(program) });
    (surroundings, steps)
}

fn open_window(directory: &str) -> String {
    format!("Filer_OpenDir {directory}")
}

/// The same, to show directories and start no program.
pub(super) fn desktop_for_card(directories: Vec<String>) -> (Surroundings, Vec<Autostart>) {
    let step = |directory: String| Autostart { command: open_window(&directory), directory, ..Autostart::default() };
    (Surroundings::default(), directories.into_iter().map(step).collect())
}

/// What the built-in system is to do at each reset. `mode` is the desktop's.
pub(super) fn for_builtin(launch: Launch, discs: &mut Discs, mode: u8, wishes: Wishes) -> Boot {
    let Commands { mut scrap, variables, boots, program } = Commands::new(&launch, discs);
    if launch.is_boot && launch.is_whole_system {
        return Boot { directory: Some(launch.directory), wishes, ..Boot::program(program) };
    }
    let mut lines = settings(&variables);
    if !launch.is_boot {
        let codes = [&[SELECT_MODE, mode][..], &SCROLL_PROTECT].concat();
        lines.push(format!("Print {}", scrap.add_file(&[VDU_STATE], file_type::DATA, codes)));
        // Applications refuse to start outside the desktop, which comes as soon as one of them calls on it.
        lines.push("Set Wimp$State desktop".into());
    }
    for boot in boots {
        lines.extend([boot, format!("Dir {}", launch.directory)]);
    }
    // The line is known by how it reads once it has been in a file.
    let awaited = charset::text(&charset::bytes(&program));
    lines.push(program);
    let command = start_script(&lines, scrap, discs);
    Boot { directory: Some(launch.directory), command: Some(command), program: Some(awaited), wishes }
}

/// The same, for the desktop with some directories' windows open.
pub(super) fn desktop_for_builtin(directories: &[String], discs: &mut Discs) -> Boot {
    let mut scrap = ScrapDisc::next_of(discs);
    // `System$Path` is left for a `!System` to set when the Filer sees one.
    let mut lines = settings(&add_scrap_directory(&mut scrap));
    lines.extend(directories.iter().map(|directory| open_window(directory)));
    lines.push("Desktop".into());
    Boot::command(start_script(&lines, scrap, discs))
}

fn settings(variables: &[(String, String)]) -> Vec<String> {
    variables.iter().map(|(name, value)| format!("Set {name} {value}")).collect()
}

/// Puts an Obey file on the Scrap disc, mounts that, and gives the command that runs it.
fn start_script(lines: &[String], mut scrap: ScrapDisc, discs: &mut Discs) -> String {
    let script = lines.join("\n").replace('%', "%%");
    let script = scrap.add_file(&[START_SCRIPT], file_type::OBEY, charset::bytes(&script));
    scrap.mount(discs);
    format!("Obey {script}")
}
