//! Finding a ROM, and a machine that it runs on.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use syracuse_machine::{Model, OsVersion};
use syracuse_media::{names, rom};

use crate::report::{Error, Result};

/// The most files that a folder of ROM parts is searched through.
const MOST_PARTS: usize = 64;
/// A zip may hold several sets.
const LARGEST_FILE: u64 = 64 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RomInfo {
    pub name: String,
    /// `None` for the built-in system.
    pub path: Option<PathBuf>,
    /// It is a known release, or any version of ArcLibre.
    pub recognised: bool,
    /// The models that it runs on, best first.
    pub models: Vec<Model>,
}

impl RomInfo {
    /// `None` is the built-in system.
    pub(crate) fn of(rom: Option<&AcornRom>) -> Self {
        rom.map_or_else(Self::builtin, |rom| rom.info.clone())
    }

    fn builtin() -> Self {
        Self { name: "the built-in system".into(), path: None, recognised: true, models: Model::ALL.into() }
    }

    /// The model to use when none is asked for.
    pub(crate) fn best_model(&self) -> Model {
        let usual = Model::default();
        if self.models.contains(&usual) { usual } else { self.models.first().copied().unwrap_or(usual) }
    }

    /// Refuses a model that the ROM is known not to run on.
    pub(crate) fn check(&self, model: Model) -> Result<()> {
        match &self.path {
            Some(path) if !self.models.is_empty() && !self.models.contains(&model) => {
                let problem = format!("{} does not run on the {model}; choose {}", self.name, model_list(&self.models));
                Err(Error::file(path, problem))
            }
            _ => Ok(()),
        }
    }
}

/// Such as "the A5000 or A4 (on the command line: --model a5000)".
pub(crate) fn model_list(models: &[Model]) -> String {
    let mut names: Vec<String> = models.iter().map(Model::to_string).collect();
    let last = names.pop().unwrap_or_default();
    let list = if names.is_empty() { last } else { format!("{} or {last}", names.join(", ")) };
    format!("the {list} (on the command line: --model {})", models.first().copied().unwrap_or_default().name())
}

/// One of Acorn's ROMs, or anything else that the user has put in their sockets.
#[derive(Clone)]
pub(crate) struct AcornRom {
    pub bytes: Arc<[u8]>,
    pub info: RomInfo,
    pub os: OsVersion,
}

impl AcornRom {
    pub(crate) fn new(rom: rom::Rom, path: &Path) -> Self {
        let models = rom.models().iter().filter_map(|name| name.parse().ok()).collect();
        let os = match rom.version {
            Some(..200) => OsVersion::Arthur,
            Some(200..300) => OsVersion::RiscOs2,
            _ => OsVersion::RiscOs3,
        };
        let info = RomInfo { recognised: rom.is_recognised(), name: rom.name, path: Some(path.to_owned()), models };
        Self { bytes: rom.bytes, info, os }
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let failed = |error| Error::reading(path, &error);
    let metadata = fs::metadata(path).map_err(failed)?;
    if !metadata.is_file() || metadata.len() > LARGEST_FILE {
        return Err(Error::file(path, "this is not a ROM; give an image, a zip or a folder of its parts"));
    }
    let mut bytes = Vec::new();
    File::open(path).and_then(|mut file| file.read_to_end(&mut bytes)).map_err(failed)?;
    Ok(bytes)
}

/// Reads the ROM whose parts are a folder's files.
pub(crate) fn load_folder(path: &Path) -> Result<AcornRom> {
    let mut paths: Vec<PathBuf> = fs::read_dir(path)
        .map_err(|error| Error::reading(path, &error))?
        .flatten()
        .filter(|entry| !names::is_litter(&entry.file_name().to_string_lossy()))
        .map(|entry| entry.path())
        .filter(|path| path.metadata().is_ok_and(|file| file.is_file() && file.len() <= rom::MAX_SIZE))
        .collect();
    if paths.len() > MOST_PARTS {
        return Err(Error::file(
            path,
            "it holds too many files to be a ROM set; give a folder with just the ROM's parts",
        ));
    }
    paths.sort();
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let parts = paths.iter().map(|part| Ok((name(part), read(part)?))).collect::<Result<_>>()?;
    syracuse_media::rom_from_parts(parts).map(|rom| AcornRom::new(rom, path)).map_err(|error| Error::file(path, error))
}

/// Reads an image, a zip or a folder of parts.
pub(crate) fn load(path: &Path) -> Result<AcornRom> {
    if path.is_dir() {
        return load_folder(path);
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    syracuse_media::open_rom(&name, read(path)?)
        .map(|rom| AcornRom::new(rom, path))
        .map_err(|error| Error::file(path, error))
}

/// The models that pass a test, those that are best to suggest first.
pub(crate) fn models_with(test: impl Fn(Model) -> bool) -> Vec<Model> {
    let mut models: Vec<Model> = Model::ALL.into_iter().filter(|&model| test(model)).collect();
    models.sort_by_key(|&model| !matches!(model, Model::A5000 | Model::A440_1));
    models
}
