//! The filing SWIs, and the start after a reset.

use serde::{Deserialize, Serialize};
use syracuse_machine::FileEvent;
use syracuse_riscos::reason::os_gbpb;
use syracuse_riscos::{error, os_byte, swi};

use super::guest::{self, Added};
use super::names::disc::Disc;
use super::names::path;
use super::names::place::Found;
use super::names::system::{SystemId, all_systems};
use super::objects::bulk::Bulk;
use super::objects::stream_calls::{self, Errand};
use super::objects::{access, catalogue, changes, object, os_file};
use super::{boot, commands, control, directories, missing_disc, systems};
use crate::runtime::Entrance;
use crate::{Calls, Continuation, Error, Module, Os, Result, modules};

/// The service calls that ask for a filing system by its number, and that ask them all to declare themselves again.
const START_UP_SYSTEM: u32 = 0x12;
const REDECLARE: u32 = 0x40;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct FileSwitch;

impl Module for FileSwitch {
    const TITLE: &str = "FileSwitch";
    const VERSION: Option<&str> = Some("2.08");

    fn register(calls: &mut Calls) {
        let swis =
            [swi::OS_File, swi::OS_Find, swi::OS_Args, swi::OS_BGet, swi::OS_BPut, swi::OS_GBPB, swi::OS_FSControl];
        for number in swis {
            calls.swi(number, move |os| Call::Swi(number).resume(os));
        }
        calls.os_byte(os_byte::IS_END_OF_FILE, |os| Call::TestForEnd.resume(os));
        calls.os_byte(os_byte::OPT, |os| Call::SetOption.resume(os));
        calls.service_call(START_UP_SYSTEM, |os| {
            if let Some(system) = SystemId::numbered(os, os.returned().r[2]) {
                directories::select(os, &system);
            }
        });
        calls.commands(commands::COMMANDS);
        calls.continuation::<Call>();
        calls.continuation::<commands::Line>();
        calls.continuation::<commands::Called>();
        calls.continuation::<Errand>();
        calls.continuation::<Bulk>();
        calls.continuation::<commands::Typing>();
        calls.continuation::<access::Setting>();
        calls.continuation::<changes::LateUpCall>();
        missing_disc::register(calls);
    }

    fn reinitialise(os: &mut Os) -> Result {
        let added = Added::of_mut(os);
        added.systems.clear();
        added.image_systems.clear();
        modules::service_call(os, &[0, REDECLARE]);
        Ok(())
    }

    fn start(os: &mut Os) -> Result {
        os.host.notify(None, FileEvent::Reset);
        select_first_disc(os);
        Ok(())
    }
}

/// A call that may have to wait for guest code.
#[derive(Clone, Copy, Serialize, Deserialize)]
enum Call {
    Swi(u32),
    /// Some other part's.
    AnySwi(u32),
    TestForEnd,
    SetOption,
}

impl Continuation for Call {
    const NAME: &str = "filing call";

    fn resume(self, os: &mut Os) -> Result {
        guest::attempt(os, self, |os, _| self.run(os)).map(drop)
    }
}

impl Call {
    fn run(self, os: &mut Os) -> Result {
        if let Self::Swi(swi::OS_File | swi::OS_Find | swi::OS_FSControl) = self {
            guest::put_upcalls_first(os);
        }
        match self {
            Self::Swi(swi::OS_File) => os_file::os_file(os),
            Self::Swi(swi::OS_Find) => stream_calls::os_find(os),
            Self::Swi(swi::OS_Args) => stream_calls::os_args(os),
            Self::Swi(swi::OS_BGet) => stream_calls::os_bget(os),
            Self::Swi(swi::OS_BPut) => stream_calls::os_bput(os),
            Self::Swi(swi::OS_GBPB) => os_gbpb(os),
            Self::Swi(_) => control::os_fs_control(os),
            Self::AnySwi(number) => os.serve(Entrance::Swi(number)).unwrap_or(Ok(())),
            Self::TestForEnd => stream_calls::test_for_end(os),
            Self::SetOption => systems::set_option(os, os.reg(1) & 0xFF, os.reg(2) & 0xFF),
        }
    }
}

/// Runs whatever answers a SWI, so that any files that it reads may be on a filing system that a module has added, or
/// on a disc that must be asked for.
pub fn serve_swi(os: &mut Os, number: u32) -> Option<Result> {
    if !Added::of(os).is_empty() {
        return os.registry.service(Entrance::Swi(number)).map(|_| Call::AnySwi(number).resume(os));
    }
    // An attempt is too dear for every SWI, so one is made only when it turns out to be needed.
    let (r, scheduled) = (os.frame.r, os.frame.scheduled.len());
    match os.serve(Entrance::Swi(number))? {
        Err(error) if is_for_want_of_disc(os, &error) && !os.rom.is_first_release() => {
            os.frame.r = r;
            os.frame.scheduled.truncate(scheduled);
            Some(Call::AnySwi(number).resume(os))
        }
        outcome => Some(outcome),
    }
}

fn is_for_want_of_disc(os: &Os, error: &Error) -> bool {
    let [number, system, ..] = error.number.to_le_bytes();
    matches!(number.into(), error::DISC_NOT_FOUND | error::DISC_NOT_PRESENT)
        && SystemId::numbered(os, system.into()).is_some_and(|system| Disc::unnamed(&system, 0).is_removable(os))
}

/// Takes the best drive that has a disc, trying the configured filing system's first before them all.
fn select_first_disc(os: &mut Os) {
    let mut choices = Vec::new();
    for system in all_systems(os) {
        for id in system.ids(os) {
            choices.extend(system.start_drives().iter().map(|&(rank, drive)| (rank, id.clone(), drive)));
        }
    }
    choices.sort_by_key(|&(rank, ..)| rank);
    let Some(usual) = choices.first().cloned() else { return };
    let configured = boot::configured_system(os);
    if let Some(index) = choices.iter().position(|(_, system, _)| Some(system) == configured.as_ref()) {
        choices[..=index].rotate_right(1);
    }
    let found = choices.into_iter().find(|(_, system, drive)| Disc::in_drive(os, system, *drive).is_ok());
    let (_, system, drive) = found.unwrap_or(usual);
    directories::set_default_drive(os, &system, drive);
    directories::select(os, &system);
}

fn os_gbpb(os: &mut Os) -> Result {
    match os.reg(0) & 0xFF {
        os_gbpb::WRITE_AT..=os_gbpb::READ => stream_calls::transfer(os),
        os_gbpb::READ_DISC_NAME..=os_gbpb::READ_LIBRARY_NAME => catalogue::read_special_name(os),
        os_gbpb::READ_COUNTED_NAMES..=os_gbpb::READ_ENTRIES_WITH_TYPES => catalogue::read_entries(os),
        _ => Err(Error::new(error::BAD_GBPB_REASON, "Bad OSGBPB call")),
    }
}

/// Looks for a name just as it is, with no path variable.
pub fn find_exactly(os: &mut Os, name: &str) -> Result<Option<Found>> {
    path::search(os, name, "")
}

/// Looks a name up, after GSTrans, with each prefix in a path variable such as `Run$Path`.
pub fn find(os: &mut Os, name: &str, path_variable: &str) -> Result<Option<Found>> {
    path::require_name(os, name)?;
    let prefixes = path::prefixes(os, path_variable)?;
    let found = path::search(os, name, &prefixes)?;
    if found.is_none() {
        object::note_absence(os, name);
    }
    Ok(found)
}

/// Writes a whole file of the given type.
pub fn save_typed(os: &mut Os, name: &str, file_type: u32, data: &[u8]) -> Result {
    let addresses = object::stamp(os, file_type);
    object::save(os, name, addresses, 0, data)
}
