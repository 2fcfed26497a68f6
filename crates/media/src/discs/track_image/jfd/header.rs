//! What version 2.04 of JFD added after the title: flags, and an Obey file that starts the disc under ADFFS.
//!
//! The flags that hide the hourglass and remap the screen are left aside, as they are for later machines.

use super::{CHANGE_TABLES, TABLES};
use crate::bytes::{slice, word};
use crate::floppy::Advice;
use crate::text;

const FLAGS: usize = 304;
const SCRIPT_LENGTH: usize = 312;
/// Far longer than a script needs to be.
const LONGEST_SCRIPT: usize = 16 << 10;
/// No title is deeper than this.
const DEEPEST: usize = 8;

const WRITE_PROTECTED: u32 = 1 << 0;
const PROTECT_CMOS: u32 = 1 << 2;
const PROTECT_MODULES: u32 = 1 << 3;
const SHIFT_BREAK: u32 = 1 << 5;
// What the title is known to run on.
const ARM3: u32 = 1 << 8;
const ARM250: u32 = 1 << 9;
const PROCESSORS: u32 = 0x3F << 8;
const RISC_OS_2: u32 = 1 << 16;
const RISC_OS_3_1: u32 = 1 << 17;
const SYSTEMS: u32 = 0x7F << 16;

/// Commands whose argument is the program.
const LAUNCHERS: [&str; 7] = ["run", "desktop", "filer_run", "wimptask", "obey", "exec", "basic"];

/// A word of the header, which ends where the tables start. Zero in a version that lacks it.
fn field(bytes: &[u8], at: usize) -> u32 {
    if word(bytes, TABLES) as usize >= at + 4 { word(bytes, at) } else { 0 }
}

pub(super) fn is_write_protected(bytes: &[u8]) -> bool {
    field(bytes, FLAGS) & WRITE_PROTECTED != 0
}

pub(super) fn advice(bytes: &[u8]) -> Advice {
    let flags = field(bytes, FLAGS);
    // With none of a group's flags set, nobody has filled them in.
    let fails_on = |one: u32, group: u32| flags & group != 0 && flags & one == 0;
    Advice {
        needs_shift_break: flags & SHIFT_BREAK != 0,
        changes_cmos: flags & (PROTECT_CMOS | PROTECT_MODULES) != 0,
        fails_on_arm3: fails_on(ARM3, PROCESSORS),
        fails_on_arm250: fails_on(ARM250, PROCESSORS),
        fails_on_risc_os_2: fails_on(RISC_OS_2, SYSTEMS),
        fails_on_risc_os_3: fails_on(RISC_OS_3_1, SYSTEMS),
        programs: script(bytes).map(|script| programs(&text::decode(script))).unwrap_or_default(),
    }
}

/// It follows the data. The description does not say whether later changes go before it or after.
fn script(bytes: &[u8]) -> Option<&[u8]> {
    let length = Some(field(bytes, SCRIPT_LENGTH) as usize).filter(|&length| length <= LONGEST_SCRIPT)?;
    let ends = [word(bytes, CHANGE_TABLES) as usize, bytes.len()];
    let mut places = ends.into_iter().filter_map(|end| slice(bytes, end.checked_sub(length)?, length));
    places.find(|script| script.iter().all(|&byte| byte >= b' ' || b"\t\n\r".contains(&byte)))
}

/// The script cannot be run, as it is full of ADFFS's own commands, but it shows which program is the title.
fn programs(script: &str) -> Vec<Vec<String>> {
    let (mut directory, mut programs) = (Vec::new(), Vec::new());
    for line in script.lines().map(|line| line.trim_start_matches([' ', '\t', '*', '/'])) {
        let mut words = line.split([' ', '\t']).filter(|word| !word.is_empty() && !word.starts_with('-'));
        let Some(command) = words.next().filter(|word| !word.starts_with('|')) else { continue };
        match command.to_ascii_lowercase().as_str() {
            "dir" => directory = words.next().and_then(|path| resolve(&directory, path)).unwrap_or_default(),
            launcher if LAUNCHERS.contains(&launcher) => {
                programs.extend(words.next().and_then(|path| resolve(&directory, path)));
            }
            _ => programs.extend(resolve(&directory, command)),
        }
    }
    programs
}

fn resolve(directory: &[String], path: &str) -> Option<Vec<String>> {
    const LONGEST_NAME: usize = 10;
    let mut names = directory.to_vec();
    for name in path.trim_matches('"').split('.') {
        match name {
            // `ADFS::0`, `:0` and `$` all lead to the root.
            _ if name.ends_with('$') || name.contains("::") || name.starts_with(':') => names.clear(),
            "@" => {}
            "^" => drop(names.pop()),
            _ => names.push(name.rsplit(':').next()?.to_owned()),
        }
    }
    (names.len() <= DEEPEST && names.iter().all(|name| name.chars().count() <= LONGEST_NAME)).then_some(names)
}
