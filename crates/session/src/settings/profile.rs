//! The user's folder: settings, installed ROMs, CMOS, overlays, save states and the recent list.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::file::SettingsFile;
use super::machine::{MachineSettings, RomChoice};
use super::machine_section::MachineSection;
use super::rom::RomInfo;
use crate::report::{Error, Result};
use crate::settings::rom;
use crate::store;

/// Something that can be opened, known by its content.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Title {
    pub name: String,
    /// Sixteen hex digits of the content's hash when it was first opened.
    pub hash: String,
    /// `None` for the bundled demo and the bare machine.
    pub path: Option<PathBuf>,
}

/// The folder in which a user's settings and states are kept.
///
/// Every call reads or writes the files, so clones and other instances see each other's changes.
#[derive(Clone, Debug)]
pub struct Profile {
    pub(super) folder: Arc<Path>,
    /// Held across each read and rewrite of a file.
    warnings: Arc<Mutex<Warnings>>,
}

#[derive(Debug, Default)]
struct Warnings {
    all: Vec<String>,
    taken: usize,
}

/// What stands for the bundled demo's hash, which changes from one version to the next.
pub(crate) const DEMO: &str = "demo";

impl Profile {
    /// Uses `config_dir`, or else the platform's folder. Nothing is created until there is something to keep.
    pub fn open(config_dir: Option<&Path>) -> Self {
        let platform = || directories::ProjectDirs::from("", "", "Syracuse").map(|dirs| dirs.config_dir().to_owned());
        let folder = config_dir.map(Path::to_owned).or_else(platform).unwrap_or_else(|| ".syracuse".into());
        Self { folder: std::path::absolute(&folder).unwrap_or(folder).into(), warnings: Arc::default() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn overlays_folder(&self) -> PathBuf {
        self.folder.join("overlays")
    }

    /// What has been found wrong in the folder since the last call. Each fault is told once.
    pub fn take_warnings(&self) -> Vec<String> {
        let mut warnings = self.lock();
        let fresh = warnings.all[warnings.taken..].to_vec();
        warnings.taken = warnings.all.len();
        fresh
    }

    pub(super) fn warn(&self, warning: String) {
        self.lock().all.push(warning);
    }

    fn lock(&self) -> MutexGuard<'_, Warnings> {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn with_file<R>(&self, path: &Path, act: impl FnOnce(SettingsFile, &mut Vec<String>) -> R) -> R {
        let mut warnings = self.lock();
        let mut found = Vec::new();
        let result = act(SettingsFile::read(path, &mut found), &mut found);
        found.retain(|warning| !warnings.all.contains(warning));
        warnings.all.extend(found);
        result
    }

    pub(crate) fn title_folder(&self, title: &Title) -> PathBuf {
        let name: String = title.hash.chars().filter(char::is_ascii_alphanumeric).collect();
        self.folder.join("titles").join(name)
    }

    fn settings_path(&self, title: Option<&Title>) -> PathBuf {
        title.map_or_else(|| self.folder.to_path_buf(), |title| self.title_folder(title)).join("settings.toml")
    }

    fn layer<T: DeserializeOwned + Serialize>(&self, name: &str, title: Option<&Title>, base: T) -> T {
        self.with_file(&self.settings_path(title), |file, warnings| file.apply(name, base, warnings))
    }

    /// A section of the settings, with the title's keys over the global ones.
    pub fn section<T: DeserializeOwned + Serialize + Default>(&self, name: &str, title: Option<&Title>) -> T {
        let global = self.layer(name, None, T::default());
        if title.is_some() { self.layer(name, title, global) } else { global }
    }

    /// Saves a section, for one title or for all. Comments and unknown keys survive.
    pub fn set_section<T>(&self, name: &str, title: Option<&Title>, value: &T) -> Result<()>
    where
        T: DeserializeOwned + Serialize + Default,
    {
        self.with_file(&self.settings_path(title), |file, _| file.write(name, value))
    }

    pub fn has_own_settings(&self, title: &Title) -> bool {
        self.settings_path(Some(title)).exists()
    }

    /// Leaves a title with the global settings. Its own are kept beside, since they may have been written by hand.
    pub fn drop_own_settings(&self, title: &Title) -> Result<()> {
        let path = self.settings_path(Some(title));
        if !path.exists() {
            return Ok(());
        }
        store::keep_aside(&path, "old").map(drop).map_err(|error| Error::writing(&path, &error))
    }

    /// The machine chosen for one title, or for all: that layer alone.
    pub fn machine(&self, title: Option<&Title>) -> MachineSettings {
        self.layer("machine", title, MachineSection::default()).0
    }

    pub fn set_machine(&self, title: Option<&Title>, settings: &MachineSettings) -> Result<()> {
        self.set_section("machine", title, &MachineSection(settings.clone()))
    }

    /// The ROMs in the `roms` folder, by name.
    pub fn roms(&self) -> Vec<RomInfo> {
        let paths = fs::read_dir(self.folder.join("roms")).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut roms: Vec<RomInfo> = paths.filter_map(|path| rom::load(&path).ok()).map(|rom| rom.info).collect();
        roms.sort_by(|a, b| (&a.name, &a.path).cmp(&(&b.name, &b.path)));
        roms
    }

    /// Copies a ROM set into the `roms` folder as one image, and makes it the default.
    pub fn install_rom(&self, source: &Path) -> Result<RomInfo> {
        let rom = rom::load(source)?;
        let words = rom.info.name.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '.');
        let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").to_lowercase();
        let path = self.folder.join("roms").join(format!("{name}-{}.rom", &store::sha256(&rom.bytes)[..8]));
        store::write_with_folder(&path, &rom.bytes).map_err(|error| Error::writing(&path, &error))?;
        let settings = MachineSettings { rom: Some(RomChoice::Path(path.clone())), ..self.machine(None) };
        self.set_machine(None, &settings)?;
        Ok(RomInfo { path: Some(path), ..rom.info })
    }
}
