//! What a program needs its machine to be configured with, going by what its own files say.

use std::collections::{BTreeSet, VecDeque};
use std::sync::LazyLock;

use regex_lite::Regex;
use syracuse_media::file_type;
use syracuse_media::volume::{Volume, fold};
use syracuse_riscos::charset;

use super::autostart::Candidate;

/// The search stops after this much, so that a start is never slow.
const MOST_BYTES: u32 = 1 << 20;
const MOST_ENTRIES: usize = 2000;
/// So that one long file does not hide the loaders after it.
const MOST_BYTES_OF_A_FILE: u32 = 256 << 10;
/// A shorter run of printable characters says nothing, and machine code is full of them.
const SHORTEST_PHRASE: usize = 4;
/// In kilobytes, from one bank of the desktop's usual mode to all that the video controller can reach.
const SCREEN_SIZES: std::ops::RangeInclusive<u32> = 80..=480;

/// For text in lower case.
fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the patterns are constant")
}

/// A path on the RAM disc, or a command that selects it or makes it.
static RAM_DISC: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(^|[ "*/,])ram:[^ ]|["*]ram:?("|$)|^ram$|-ram-|\bram ?dis[ck]"#));
/// As in "*Configure ScreenSize 320K" or "needs 320K of screen memory".
static SCREEN_SIZE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"screen ?(?:size|memory|ram)[a-z =:]{0,20}(\d+) ?k|(\d+) ?k(?:b|bytes)? (?:of )?screen ?(?:size|mem|ram)")
});
static SIZING_COMMAND: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[ *]*screensize +\d"));
/// OS_Byte 112 or 113.
static BANK_CALL: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(fx|[,#=]) *(11[23]|&7[01])\b"#));

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Needs {
    pub ram_disc: bool,
    /// The bytes of screen memory that it asks its user for, or zero.
    pub screen: u32,
    /// It sets the screen's size itself, with the MemAlloc module's command.
    pub sizes_own_screen: bool,
    /// It has BASIC that picks screen banks, which is how a program comes to need more screen without asking.
    pub switches_banks: bool,
}

impl Needs {
    /// Reads a program, all that it holds if it is an application, and whatever beside those they mention.
    pub(crate) fn of(volume: &mut dyn Volume, program: &Candidate) -> Self {
        let mut needs = Self::default();
        let mut neighbours = contents(volume, &program.path[..program.path.len().saturating_sub(1)]);
        neighbours.truncate(MOST_ENTRIES);
        neighbours.retain(|other| fold(&other.entry.name) != fold(&program.entry.name));
        let mut waiting = VecDeque::from([program.clone()]);
        let mut bytes_left = MOST_BYTES;
        for _ in 0..MOST_ENTRIES {
            let Some(next) = waiting.pop_front() else { break };
            if next.entry.is_directory {
                waiting.extend(contents(volume, &next.path));
            } else if next.path == program.path || speaks_for_program(&next) {
                let bytes = volume.read(&next.path, 0, bytes_left.min(MOST_BYTES_OF_A_FILE)).unwrap_or_default();
                bytes_left = bytes_left.saturating_sub(bytes.len() as u32);
                let is_basic = next.entry.file_type() == Some(file_type::BASIC);
                let words = needs.read(&bytes, is_basic);
                waiting.extend(neighbours.extract_if(.., |other| words.contains(&fold(&other.entry.name))));
            }
        }
        needs
    }

    /// Takes note of what a file says, and gives the words in it that may be names of others.
    pub(crate) fn read(&mut self, bytes: &[u8], is_basic: bool) -> BTreeSet<String> {
        let phrases = bytes.split(|byte| !(b' '..=b'~').contains(byte));
        let mut words = BTreeSet::new();
        for phrase in phrases.filter(|phrase| phrase.len() >= SHORTEST_PHRASE).map(charset::text) {
            let phrase = phrase.to_ascii_lowercase();
            // The plain searches spare most phrases the patterns, which are slow.
            self.ram_disc |= phrase.contains("ram") && RAM_DISC.is_match(&phrase);
            self.switches_banks |= is_basic && phrase.contains(['1', '7']) && BANK_CALL.is_match(&phrase);
            if phrase.contains("screen") {
                self.read_of_screen(&phrase);
            }
            words.extend(phrase.split([' ', '"', '.', ':', '*', '/']).map(fold));
        }
        words
    }

    fn read_of_screen(&mut self, phrase: &str) {
        self.sizes_own_screen |= SIZING_COMMAND.is_match(phrase);
        for found in SCREEN_SIZE.captures_iter(phrase) {
            let kilobytes = found.get(1).or(found.get(2)).and_then(|digits| digits.as_str().parse().ok());
            let kilobytes = kilobytes.filter(|size| SCREEN_SIZES.contains(size)).unwrap_or(0);
            self.screen = self.screen.max(kilobytes << 10);
        }
    }
}

/// A module's help tells of all that it could do for any program, as MemAlloc's does of the RAM disc.
fn speaks_for_program(file: &Candidate) -> bool {
    file.is_typed_as_program() && file.entry.file_type() != Some(file_type::MODULE)
}

fn contents(volume: &mut dyn Volume, directory: &[String]) -> Vec<Candidate> {
    let entries = volume.list(directory).unwrap_or_default();
    entries.into_iter().map(|entry| Candidate::within(directory, entry)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn needs(text: &str) -> Needs {
        let mut needs = Needs::default();
        needs.read(text.as_bytes(), true);
        needs
    }

    #[test]
    fn a_ram_disc_is_needed_by_what_names_it() {
        for line in ["Copy a RAM:a", "*RAM", "*Dir ram::0.$", "OSCLI\"Save RAM:\"+n$", "Set up a RAM disk"] {
            assert!(needs(line).ram_disc, "{line}");
        }
        for line in ["PROGRAM:Game", "Needs 2MB RAM: sorry", "a program disc", "Free RAM"] {
            assert!(!needs(line).ram_disc, "{line}");
        }
    }

    #[test]
    fn a_program_speaks_through_the_files_that_it_names_but_not_through_modules() {
        let mut tree = syracuse_media::tree::Tree::new("Test");
        for (name, file_type, text) in [
            ("Start", file_type::OBEY, "RMLoad Tool\nRun Main"),
            ("Tool", file_type::MODULE, "Sets the size of the RAM disc"),
            ("Main", file_type::BASIC, "*FX 112,2"),
            ("Other", file_type::BASIC, "Needs 320K of screen memory"),
        ] {
            let (load, exec) = file_type::stamp(file_type, 0);
            tree.insert(&[name.to_owned()], load, exec, 3, text.into()).unwrap();
        }
        let start = super::super::autostart::find(&mut tree, &["Start".to_owned()]).unwrap();
        assert_eq!(Needs::of(&mut tree, &start), Needs { switches_banks: true, ..Needs::default() });
    }

    #[test]
    fn a_screen_size_is_read_from_a_message() {
        for line in ["*Configure ScreenSize 320K", "Needs 320Kb of screen memory", "Set screen size to at least 320 K"]
        {
            assert_eq!(needs(line).screen, 320 << 10, "{line}");
        }
        for line in ["ScreenSize 4000K", "a 320K screen dump", "ScreenSize 99999999999K"] {
            assert_eq!(needs(line).screen, 0, "{line}");
        }
    }
}
