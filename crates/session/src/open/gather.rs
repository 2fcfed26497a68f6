//! Getting from the host all that a start depends on: the files, the folders, the settings, the ROM and the time.

use std::path::{Path, PathBuf};

use syracuse_machine::Config;
use syracuse_media::file_type;
use syracuse_media::tree::Tree;
use syracuse_media::volume::READ;
use syracuse_timeline::State;
use time::OffsetDateTime;

use super::files::GivenFiles;
use super::fitting::fit_hard_discs;
use super::launch::{DiscLocation, ProgramSource};
use crate::discs::Discs;
use crate::report::{Error, Message, Result};
use crate::settings::{AcornRom, DEMO, MachineSettings, Options, RomChoice, Start, Title, rom};
use crate::states::{find_archives, find_rom, names_medium};

/// As many as HostFS has icons for.
const MOST_VOLUMES: usize = 16;

/// The files that a title was opened with.
pub(crate) struct Software {
    /// The discs, archives and folders that were opened, the title's first.
    pub files: Vec<PathBuf>,
    /// The discs that came unasked, as the rest of the title's set.
    pub rest_of_set: Vec<PathBuf>,
    /// Of what the title's file held when it was opened.
    pub content_hash: String,
}

pub(super) struct Gathered {
    pub discs: Discs,
    pub title: Title,
    pub software: Software,
    /// Where to look for a program, in order.
    pub sources: Vec<ProgramSource>,
    /// For each drive in turn, its disc's place in the set of floppies.
    pub drives: Vec<usize>,
    /// Every layer of choices, laid together.
    pub settings: MachineSettings,
    /// `None` for the built-in system.
    pub rom: Option<AcornRom>,
    /// A state or a recording that was among the files.
    pub state: Option<(PathBuf, Box<State>)>,
    /// The host's time of day, in seconds since 1970. A repeatable run has none.
    pub local_time: Option<i64>,
    /// They are looked in after all of `sources`.
    shared_folders: Vec<ProgramSource>,
}

impl Gathered {
    /// `preferred` comes before the settings, though not before what the options ask for.
    pub(super) fn new(options: &Options, preferred: &MachineSettings) -> Result<Self> {
        let now =
            options.profile.as_ref().map(|_| OffsetDateTime::now_local().unwrap_or_else(|_| OffsetDateTime::now_utc()));
        let utc_offset: i64 = now.map_or(0, |now| now.offset().whole_seconds().into());
        let mut discs = Discs::new(options, utc_offset);
        let mut shared_folders =
            options.hostfs.iter().map(|folder| share(&mut discs, folder)).collect::<Result<Vec<_>>>()?;
        let mut given = GivenFiles::default();
        given.add_files(&mut discs, options)?;
        let archives = given.state.as_ref().map(|(path, state)| find_archives(options, &discs, path, state));
        for path in archives.unwrap_or_default() {
            given.add(&mut discs, &path, options)?;
        }

        let (title, content_hash) = given.title(options);
        let mut settings = options.machine.clone().over(preferred.clone().over(options.chosen_machine(&title)));
        shared_folders.extend(share_chosen_folder(&mut discs, options, &settings)?);
        let mut rom = match given.rom.take() {
            Some(rom) if options.machine.rom.is_none() => Some(rom),
            _ => chosen_rom(options, &settings, &mut discs.messages)?,
        };
        if let Some((path, state)) = &given.state {
            rom = find_rom(options, rom, state).map_err(|problem| Error::file(path, problem))?;
            settings = MachineSettings { model: Some(state.config().model), ..MachineSettings::default() };
        }

        let rest_of_set = given.rest_of_set(options);
        Ok(Self {
            discs,
            title,
            software: Software { files: given.software, rest_of_set, content_hash },
            sources: given.sources,
            drives: given.drives,
            settings,
            rom,
            state: given.state,
            local_time: now.map(|now| now.unix_timestamp() + utc_offset),
            shared_folders,
        })
    }

    /// Gives each hard disc a drive in `config` or else a HostFS volume, and then adds the demo's disc if it is wanted.
    pub(super) fn fit_discs(&mut self, options: &Options, config: &mut Config) -> Result<()> {
        fit_hard_discs(&mut self.discs, &mut self.sources, config, self.rom.is_none());
        let has_demo = self.wants_demo(options);
        if has_demo {
            self.add_demo();
        }
        if self.title.path.is_none() {
            let bare_name =
                if self.rom.is_some() || options.start == Start::Desktop { "Desktop" } else { "Command line" };
            let (name, hash) = if has_demo { ("Demo", DEMO) } else { (bare_name, "desktop") };
            self.title = Title { name: name.into(), hash: hash.into(), path: None };
        }
        if self.discs.host.volumes.len() > MOST_VOLUMES {
            return Err(Error::Other(format!(
                "HostFS shows at most {MOST_VOLUMES} archives and folders; leave some out"
            )));
        }
        self.sources.append(&mut self.shared_folders);
        Ok(())
    }

    fn wants_demo(&self, options: &Options) -> bool {
        let has_nothing_else = self.software.files.is_empty() && self.state.is_none() && self.rom.is_none();
        let is_in_state = self.state.as_ref().is_some_and(|(_, state)| names_medium(state, DEMO));
        // At the console it would hold up a job whose file has been left out, since it never ends.
        let is_the_default = has_nothing_else && options.start == Start::Auto && !options.console;
        options.start == Start::Demo || is_in_state || is_the_default
    }

    fn add_demo(&mut self) {
        let mut tree = Tree::new("Demo");
        let (load, exec) = file_type::stamp(file_type::ABSOLUTE, 0);
        tree.insert(&["Demo".to_owned()], load, exec, READ, syracuse_demo::PROGRAM.to_vec())
            .expect("an empty disc has room for the demo");
        let place = DiscLocation::Volume(self.discs.add_demo(tree, DEMO));
        self.sources.insert(0, ProgramSource { file: "the demo".into(), place, is_passive: false });
    }
}

fn share(discs: &mut Discs, folder: &Path) -> Result<ProgramSource> {
    let (number, _) = discs.add_folder(folder, false)?;
    Ok(ProgramSource { file: folder.to_owned(), place: DiscLocation::Volume(number), is_passive: true })
}

/// The folder that the settings name. A remembered one that has gone must not stop the machine from starting.
fn share_chosen_folder(
    discs: &mut Discs,
    options: &Options,
    settings: &MachineSettings,
) -> Result<Option<ProgramSource>> {
    let is_another = |folder: &&PathBuf| !folder.as_os_str().is_empty() && !options.hostfs.contains(folder);
    let Some(folder) = settings.hostfs.as_ref().filter(is_another) else { return Ok(None) };
    match share(discs, folder) {
        Err(error) if options.machine.hostfs.is_none() => {
            discs.messages.push(Message::Warning(error.to_string()));
            Ok(None)
        }
        shared => shared.map(Some),
    }
}

/// A remembered ROM that has gone must not stop the machine from starting.
fn chosen_rom(options: &Options, settings: &MachineSettings, messages: &mut Vec<Message>) -> Result<Option<AcornRom>> {
    let Some(RomChoice::Path(path)) = &settings.rom else { return Ok(None) };
    match rom::load(path) {
        Err(error) if options.machine.rom.is_none() => {
            messages.push(Message::Warning(format!("{error}. The built-in system is running instead")));
            Ok(None)
        }
        loaded => loaded.map(Some),
    }
}
