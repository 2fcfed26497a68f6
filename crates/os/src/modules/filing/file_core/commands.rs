//! FileCore's commands. They apply to the filing system that is current, or that the command names.

use std::fmt::Write;

use serde::{Deserialize, Serialize};
use syracuse_kernel::files::{self, Disc, Drives, SystemId, guest};
use syracuse_kernel::{Command, Continuation, Error, Os, Result, command, first_word, text};
use syracuse_media::adfs::Usage;
use syracuse_media::volume::walk_past_damage;
use syracuse_riscos::{charset, error};

use super::disc::{cannot_map_out, with_catalogue, with_storage};
use super::transfer::{DRIVES, disc_error};

/// `*Drive` is remembered for ADFS when the current filing system has no numbered drives, as when a disc's program
/// has been put in a host folder.
const ADFS: SystemId = SystemId::new(8, "ADFS");

#[rustfmt::skip]
pub const COMMANDS: &[Command] = &[
    command("Backup", "<source drive> <destination drive> [Q]", (2, 3), "Copies a whole floppy to another.",
        super::backup::start),
    command("CheckMap", "[<disc>]", (0, 1), "Checks a disc's map against its directories.",
        |os, tail| Action::CheckMap.start(os, tail)),
    command("Compact", "[<disc>]", (0, 1), "Gathers a disc's free space.", |os, tail| Action::Compact.start(os, tail)),
    command("Defect", "<disc> <address>", (2, 2), "Maps a bad sector out, or says what is using it.",
        |os, tail| Action::Defect.start(os, tail)),
    command("Drive", "<drive>", (1, 1), "Sets the drive that is used while no directory is set.", set_drive),
    command("Map", "[<disc>]", (0, 1), "Lists a disc's free spaces.", |os, tail| Action::Map.start(os, tail)),
    command("NameDisc", "<disc> <name>", (2, 2), "Gives a disc a name.", |os, tail| Action::Name.start(os, tail)),
    command("NameDisk", "<disc> <name>", (2, 2), "Gives a disc a name.", |os, tail| Action::Name.start(os, tail)),
    command("Verify", "[<disc>]", (0, 1), "Checks that all of a disc can be read.",
        |os, tail| Action::Verify.start(os, tail)),
];

/// FileCore ends its lines the other way round.
fn say(os: &mut Os, text: &str) {
    os.print_bytes(charset::bytes(&text.replace('\n', "\r\n")));
}

/// The filing system that the commands mean.
pub fn system(os: &Os) -> SystemId {
    let system = files::implied_system(os);
    let has_drives = system.driver(os).is_ok_and(|driver| matches!(driver.drives(), Drives::Numbered { .. }));
    if has_drives { system } else { ADFS }
}

pub fn drive_number(system: &SystemId, word: &str, limit: u8) -> Result<u8> {
    word.trim_start_matches(':').parse().ok().filter(|&drive| drive < limit).ok_or_else(|| system.bad_drive())
}

fn set_drive(os: &mut Os, tail: &str) -> Result {
    let system = &system(os);
    files::set_default_drive(os, system, drive_number(system, first_word(tail).0, DRIVES)?);
    Ok(())
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Action {
    CheckMap,
    Compact,
    Defect,
    Map,
    Name,
    Verify,
}

impl Action {
    fn start(self, os: &mut Os, tail: &str) -> Result {
        Line { action: self, system: system(os), tail: tail.into() }.resume(os)
    }
}

/// A command about one disc, whose driver may be guest code.
#[derive(Clone, Serialize, Deserialize)]
pub struct Line {
    action: Action,
    system: SystemId,
    tail: String,
}

impl Continuation for Line {
    const NAME: &str = "FileCore command";

    fn resume(self, os: &mut Os) -> Result {
        guest::attempt(os, self, |os, line| line.run(os)).map(drop)
    }
}

impl Line {
    fn run(&self, os: &mut Os) -> Result {
        let (name, rest) = first_word(&self.tail);
        let parameter = first_word(rest).0;
        let disc = match (self.action, drive_number(&self.system, name, DRIVES)) {
            // A disc need have no catalogue to be verified.
            (Action::Verify, Ok(drive)) => Disc::unnamed(&self.system, drive),
            _ => files::disc_named(os, &self.system, name)?.located(os)?,
        };
        match self.action {
            Action::CheckMap => check_map(os, &disc),
            Action::Compact => with_catalogue(os, &disc, |disc| disc.compact()),
            Action::Defect => defect(os, &disc, text::parse_number(parameter, 16)?),
            Action::Map => map(os, &disc),
            Action::Name => files::name_disc(os, &disc, parameter),
            Action::Verify => {
                with_storage(os, &disc, |_| Ok(()))?;
                say(os, "Verifying ...\n");
                os.then(Verify { disc, offset: 0, has_failed: false });
                Ok(())
            }
        }
    }
}

fn map(os: &mut Os, disc: &Disc) -> Result {
    const IN_A_LINE: usize = 4;
    let (spaces, is_new) =
        with_catalogue(os, disc, |disc| Ok((disc.free_spaces()?, [disc.has_new_map(), disc.has_new_directories()])))?;
    let [map, directories] = is_new.map(|is_new| if is_new { "new" } else { "old" });
    say(os, &format!("(   start,  length) {map} map, {directories} directories\n"));
    let mut text = String::new();
    for line in spaces.chunks(IN_A_LINE) {
        for space in line {
            let _ = write!(text, "({:8X},{:8X}) ", space.start, space.end - space.start);
        }
        text.truncate(text.len() - usize::from(line.len() == IN_A_LINE));
        text.push('\n');
    }
    os.print(&text);
    Ok(())
}

/// Each name is shown while it is looked at, and then rubbed out.
fn check_map(os: &mut Os, disc: &Disc) -> Result {
    const BAD_MAP: u32 = 0xA9;
    let checked =
        with_catalogue(os, disc, |disc| Ok(disc.has_new_map().then(|| (walk_past_damage(disc).0, disc.check()))))?;
    let Some((objects, faults)) = checked else {
        say(os, "Old Map\n");
        return Ok(());
    };
    let (mut text, mut shown) = (String::from("$"), Vec::new());
    for path in objects.into_iter().map(|(path, _)| path).chain([Vec::new()]) {
        for name in shown.drain(path.len().saturating_sub(1).min(shown.len())..) {
            text += &"\x7F".repeat(name);
        }
        if let Some(name) = path.last() {
            shown.push(name.chars().count() + 1);
            let _ = write!(text, ".{}", name.replace(char::is_control, "?"));
        }
    }
    text.push('\x7F');
    if let Some(fault) = faults.first() {
        return Err(disc.system.error(BAD_MAP, format!("Bad free space map: {fault}")));
    }
    say(os, &(text + "Map good\n"));
    Ok(())
}

fn defect(os: &mut Os, disc: &Disc, address: u32) -> Result {
    let size = with_storage(os, disc, |storage| Ok(storage.size()))?;
    if u64::from(address) >= size {
        return Err(Error::new(error::NUMBER_TOO_BIG, "Number too big"));
    }
    if let Usage::Object { path, offset, .. } = with_catalogue(os, disc, |disc| disc.usage(address.into()))? {
        say(os, &format!("$.{} has defect at offset {offset:X}\n", path.join(".")));
    } else if !with_catalogue(os, disc, |disc| disc.add_defect(address.into()))? {
        return Err(cannot_map_out(&disc.system));
    }
    Ok(())
}

/// A piece is read at a time, so that the machine runs, and Escape works, meanwhile.
#[derive(Clone, Serialize, Deserialize)]
pub struct Verify {
    disc: Disc,
    offset: u32,
    has_failed: bool,
}

impl Verify {
    /// Says whether there is more.
    fn read_piece(&mut self, os: &mut Os) -> Result<bool> {
        const PIECE: u64 = 32 << 10;
        const SECTOR: usize = 1024;
        const UNREADABLE: u8 = 0x10;
        let start = u64::from(self.offset);
        let (bad, end, size) = with_storage(os, &self.disc, |mut storage| {
            let size = storage.size().min(u32::MAX.into());
            let end = size.min(start + PIECE).max(start);
            let mut fails = |from: u64, to: u64| storage.read_at(from, &mut vec![0; (to - from) as usize]).is_err();
            let suspects = if fails(start, end) { start..end } else { end..end };
            let bad: Vec<u64> = suspects.step_by(SECTOR).filter(|&at| fails(at, end.min(at + SECTOR as u64))).collect();
            Ok((bad, end, size))
        })?;
        if guest::is_postponed(os) {
            return Err(guest::postponement());
        }
        for &offset in &bad {
            say(os, &(disc_error(&self.disc.system, UNREADABLE, self.disc.drive, offset as u32).message + "\n"));
        }
        os.charge(PIECE as u32 / 2);
        self.has_failed |= !bad.is_empty() || size == 0;
        self.offset = end as u32;
        Ok(end < size)
    }
}

impl Continuation for Verify {
    const NAME: &str = "verify";

    fn resume(self, os: &mut Os) -> Result {
        if os.escape_pending() {
            return Err(Error::escape());
        }
        let mut has_more = false;
        match guest::attempt(os, self, |os, verify| verify.read_piece(os).map(|more| has_more = more))? {
            Some(rest) if has_more => os.then(rest),
            Some(done) => say(os, if done.has_failed { "Verify failed\n" } else { "Verified OK\n" }),
            None => {}
        }
        Ok(())
    }
}
