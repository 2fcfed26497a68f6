//! From the user's files and wishes to the way that a program gets started.

mod action;
mod arguments;
mod started;

use std::path::{Path, PathBuf};

use syracuse_media::adfs::Adfs;
use syracuse_media::floppy::{Advice, Floppy};
use syracuse_media::volume::{Volume, fold};

pub(super) use self::action::Action;
pub(super) use self::arguments::command_tail;
pub(crate) use self::started::StartedFile;
use crate::discs::{Discs, VolumeKind};
use crate::identify::{Candidate, Needs, autostart, company};
use crate::report::{Error, Message, Result, shown};
use crate::settings::Start;
use crate::store::leaf;

const BOOT_OPTION_RUN: u8 = 2;
const BOOT_OPTION_EXEC: u8 = 3;

/// Where the machine has a disc.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DiscLocation {
    /// A disc of the set, and the drive that it gets.
    Floppy {
        index: usize,
        drive: u8,
    },
    /// One of the hard discs, and its ADFS drive.
    HardDisc {
        index: usize,
        drive: u8,
    },
    Volume(usize),
}

/// Somewhere to look for a program.
#[derive(Clone)]
pub(super) struct ProgramSource {
    pub file: PathBuf,
    pub place: DiscLocation,
    /// It is looked in only for a program that has been named.
    pub is_passive: bool,
}

/// A program, and how to start it.
#[derive(Clone)]
pub(super) struct Launch {
    /// The user's file or folder that holds it.
    pub file: PathBuf,
    pub place: DiscLocation,
    pub target: Candidate,
    pub directory: String,
    /// The target's full name.
    pub path: String,
    pub arguments: String,
    pub action: Action,
    /// The full names of the `!Boot` files that the Filer would have run on the way to it.
    pub boots: Vec<String>,
    /// The full name of the `!System` that it came with.
    pub system: Option<String>,
    pub needs: Needs,
    /// The least application space, unless it asks for its own.
    pub memory: Option<u32>,
    /// It is a hard disc's boot sequence, which sets the machine up as its owner wants it.
    pub is_whole_system: bool,
    /// The disc boots itself, before the desktop, as it would with Shift held.
    pub is_boot: bool,
}

/// Refuses a floppy that is neither blank, and so there to be formatted, nor in a format that RISC OS reads.
fn check_readable(file: &Path, floppy: &Floppy) -> Result<()> {
    let is_blank = floppy.to_image().is_none_or(|image| image.windows(2).all(|pair| pair[0] == pair[1]));
    match syracuse_media::mount(floppy.clone()).and_then(|mut disc| disc.list(&[])) {
        Err(fault) if !is_blank => Err(Error::CannotStart {
            file: file.to_owned(),
            problem: format!("the disc cannot be read ({fault})"),
            remedy: "it can be inserted all the same (on the command line: --no-autostart)",
        }),
        _ => Ok(()),
    }
}

/// Looks through the discs for what to start.
pub(super) struct ProgramFinder<'a> {
    discs: &'a mut Discs,
}

impl<'a> ProgramFinder<'a> {
    pub(super) fn on(discs: &'a mut Discs) -> Self {
        Self { discs }
    }

    fn look_in<R>(&mut self, place: DiscLocation, act: impl FnOnce(&mut dyn Volume) -> R) -> Option<R> {
        match place {
            DiscLocation::Floppy { index, .. } => {
                Some(act(&mut *syracuse_media::mount(self.discs.floppies.slots[index].floppy.clone()).ok()?))
            }
            DiscLocation::HardDisc { index, .. } => {
                Some(act(&mut Adfs::open(&mut self.discs.host.hard_discs[index]).ok()?))
            }
            DiscLocation::Volume(number) => self.discs.host.with_volume(number, act).ok(),
        }
    }

    fn boot_option(&mut self, place: DiscLocation) -> Option<u8> {
        match place {
            DiscLocation::Floppy { index, .. } => {
                Some(Adfs::open(self.discs.floppies.slots[index].floppy.clone()).ok()?.boot_option())
            }
            DiscLocation::HardDisc { index, .. } => {
                Some(Adfs::open(&mut self.discs.host.hard_discs[index]).ok()?.boot_option())
            }
            DiscLocation::Volume(_) => None,
        }
    }

    /// What a disc's image says about starting it.
    pub(super) fn advice(&self, place: DiscLocation) -> Advice {
        let DiscLocation::Floppy { index, .. } = place else { return Advice::default() };
        self.discs.floppies.slots[index].floppy.advice.clone()
    }

    pub(super) fn root(&self, place: DiscLocation) -> String {
        match place {
            DiscLocation::Floppy { drive, .. } | DiscLocation::HardDisc { drive, .. } => format!("ADFS::{drive}.$"),
            DiscLocation::Volume(number) => format!("HostFS::{}.$", self.discs.host.volumes[number].name),
        }
    }

    /// `file` is for messages.
    fn launch(&mut self, file: &Path, place: DiscLocation, target: &Candidate, arguments: &str) -> Result<Launch> {
        let root = self.root(place);
        let full = |path: &[String]| path.iter().fold(root.clone(), |full, name| full + "." + name);
        let launch = self.look_in(place, |volume| {
            let action = Action::of(file, volume, target)?;
            let mut needs = Needs::of(volume, target);
            let memory = match &action {
                Action::Listing(program) => {
                    needs.read(program, true);
                    Some(autostart::space_for(program.len() as u32))
                }
                Action::Basic => Some(autostart::space_for(target.entry.length)),
                Action::Elf(image) => Some(autostart::space_for(image.bytes.len() as u32)),
                Action::Run | Action::Exec => target.memory(),
            };
            Ok(Launch {
                file: file.to_owned(),
                place,
                target: target.clone(),
                directory: full(target.directory()),
                path: full(&target.path),
                arguments: arguments.to_owned(),
                action,
                boots: company::boot_files(volume, target).iter().map(|boot| full(&boot.path)).collect(),
                system: company::system_directory(volume, target).map(|system| full(&system.path)),
                needs,
                memory,
                is_whole_system: target.entry.is_directory && fold(&target.entry.name) == fold("!Boot"),
                is_boot: false,
            })
        });
        launch.unwrap_or_else(|| Err(Error::file(file, "the disc can no longer be read; open it again")))
    }

    /// Finds `wanted`: a path from a root, with or without its `$` or its disc, and then any arguments.
    fn named(&mut self, sources: &[ProgramSource], wanted: &str) -> Result<Launch> {
        let (path, arguments) = wanted.trim().split_once(' ').unwrap_or((wanted.trim(), ""));
        let (disc, path) = path.split_once("$.").unwrap_or(("", path));
        let names: Vec<String> = path.split('.').map(str::to_owned).collect();
        // As `game.bas` is written for `game/bas`.
        let with_extension = path.rsplit_once('.').map_or(path.to_owned(), |(stem, end)| format!("{stem}/{end}"));
        let with_extension: Vec<String> = with_extension.split('.').map(str::to_owned).collect();
        let is_named = |source: &&ProgramSource| fold(&self.root(source.place)) == fold(&format!("{disc}$"));
        let first = sources.iter().find(is_named);
        for source in first.into_iter().chain(sources) {
            let find = |volume: &mut dyn Volume| {
                let in_full = autostart::find(volume, &names).or_else(|| autostart::find(volume, &with_extension));
                let by_leaf =
                    || autostart::candidates(volume).into_iter().find(|it| fold(&it.entry.name) == fold(path));
                in_full.or_else(by_leaf).filter(|target| autostart::can_run(volume, target))
            };
            if let Some(target) = self.look_in(source.place, find).flatten() {
                return self.launch(&source.file, source.place, &target, arguments);
            }
        }
        let Some(source) = sources.first() else {
            return Err(Error::Other(format!("there is nowhere to look for {wanted}; give the file that holds it")));
        };
        let others = self.look_in(source.place, autostart::candidates).unwrap_or_default();
        let others: Vec<String> = others.iter().take(8).map(|target| target.path.join(".")).collect();
        let remedy = match others.is_empty() {
            true => " (on the command line: `syracuse disc ls` lists its files)".to_owned(),
            false => format!("; try {}", others.join(", ")),
        };
        Err(Error::file(&source.file, format!("it holds no program called {path}{remedy}")))
    }

    fn automatic(&mut self, file: &Path, place: DiscLocation) -> Result<Option<Launch>> {
        let boot = self.look_in(place, |volume| autostart::find(volume, &["!Boot".to_owned()])).flatten();
        let advice = self.advice(place);
        let is_for_us = |boot: &Candidate| boot.entry.is_directory || autostart::rank(&boot.entry).is_some();
        // A BBC Micro's disc has a boot option too, but its code is for another processor.
        if let (Some(option @ (BOOT_OPTION_RUN | BOOT_OPTION_EXEC)), Some(boot)) = (self.boot_option(place), boot)
            && (option == BOOT_OPTION_EXEC || advice.needs_shift_break || is_for_us(&boot))
        {
            let mut launch = self.launch(file, place, &boot, "")?;
            launch.is_boot = true;
            launch.is_whole_system |= matches!(place, DiscLocation::HardDisc { .. });
            launch.action = if option == BOOT_OPTION_EXEC { Action::Exec } else { Action::Run };
            // Nothing has seen the disc yet.
            launch.boots.clear();
            return Ok(Some(launch));
        }
        if let Some(target) = self.look_in(place, |volume| autostart::last_program(volume, &advice.programs)).flatten()
        {
            return self.launch(file, place, &target, "").map(Some);
        }
        let mut targets = self.look_in(place, autostart::candidates).unwrap_or_default();
        // A hard disc is a place to work, not a title: only one that holds a single application starts it.
        let is_hard_disc = matches!(place, DiscLocation::HardDisc { .. }) || self.is_hard_disc_volume(place);
        if is_hard_disc && !matches!(&targets[..], [only] if only.entry.is_directory) {
            targets.clear();
        }
        match &targets[..] {
            [] => Ok(None),
            [only] => self.launch(file, place, only, "").map(Some),
            _ => Err(self.question(file, place, targets)),
        }
    }

    fn question(&mut self, file: &Path, place: DiscLocation, mut targets: Vec<Candidate>) -> Error {
        let programs = self.look_in(place, |volume| {
            autostart::put_likeliest_first(volume, &mut targets, &leaf(file));
            targets.iter().map(|target| target.describe(volume)).collect()
        });
        Error::Choose { file: file.to_owned(), programs: programs.unwrap_or_default() }
    }

    fn is_hard_disc_volume(&self, place: DiscLocation) -> bool {
        let DiscLocation::Volume(number) = place else { return false };
        matches!(self.discs.host.volumes[number].contents, VolumeKind::HardDisc(index, _) if !self.discs.host.hard_discs[index].layout.is_floppy())
    }

    fn is_empty_folder(&mut self, place: DiscLocation) -> bool {
        let DiscLocation::Volume(number) = place else { return false };
        matches!(self.discs.host.volumes[number].contents, VolumeKind::Folder(_))
            && self.look_in(place, |volume| volume.list(&[]).is_ok_and(|entries| entries.is_empty())) == Some(true)
    }

    pub(super) fn choose(&mut self, sources: &[ProgramSource], start: &Start) -> Result<Option<Launch>> {
        match start {
            Start::Nothing | Start::Desktop => return Ok(None),
            Start::Program(wanted) => return self.named(sources, wanted).map(Some),
            Start::Auto | Start::Ask | Start::Demo => {}
        }
        let mut active = sources.iter().filter(|source| !source.is_passive).peekable();
        let first = active.peek().copied();
        for source in active {
            if *start == Start::Ask
                && let Some(targets) =
                    self.look_in(source.place, autostart::programs_and_listings).filter(|all| !all.is_empty())
            {
                return Err(self.question(&source.file, source.place, targets));
            }
            if let Some(launch) = self.automatic(&source.file, source.place)? {
                return Ok(Some(launch));
            }
        }
        let Some(ProgramSource { file, place, .. }) = first else { return Ok(None) };
        if sources.iter().all(|source| source.is_passive || self.is_empty_folder(source.place)) {
            let remedy = "it can be used as a disc (on the command line: --no-autostart or --hostfs)";
            return Err(Error::CannotStart { file: file.clone(), problem: "the folder is empty".into(), remedy });
        }
        if let DiscLocation::Floppy { index, .. } = *place {
            check_readable(file, &self.discs.floppies.slots[index].floppy)?;
        }
        self.discs.messages.push(Message::Info(format!("{} holds nothing to start", shown(file))));
        Ok(None)
    }
}
