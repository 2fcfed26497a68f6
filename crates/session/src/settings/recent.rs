//! The titles that have been opened, newest first.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::file::SettingsFile;
use super::machine_section::MachineSection;
use super::profile::{Profile, Title};
use crate::report::{Error, Picture, Result};
use crate::store;

/// How many titles are offered.
const SHOWN: usize = 24;
/// How many are remembered, so that a disc keeps its settings and states when the guest has written to it.
const KEPT: usize = 500;

#[derive(Clone, Debug)]
pub struct Recent {
    pub title: Title,
    pub thumbnail: Option<Picture>,
    pub can_resume: bool,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct List {
    titles: Vec<Record>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Record {
    name: String,
    /// Empty for the demo and the bare machine.
    path: PathBuf,
    hash: String,
    /// The hash of what the file held when it was last closed.
    content: String,
    /// It has been taken off the list, but is still the way to its settings and states.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    hidden: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    resume: Option<ResumeSetup>,
    /// The one of its several programs that the user chose.
    #[serde(skip_serializing_if = "Option::is_none")]
    program: Option<String>,
}

/// What was open with a title when its state to resume from was kept.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ResumeSetup {
    pub files: Vec<PathBuf>,
    /// The program that was chosen, or nothing at all for none.
    pub start: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub folders: Vec<PathBuf>,
    /// Its model and ROM.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub machine: Option<MachineSection>,
}

impl ResumeSetup {
    /// In place of a program: the desktop was asked for.
    pub const DESKTOP: &str = "*Desktop";
}

impl List {
    fn read(file: &SettingsFile, warnings: &mut Vec<String>) -> Self {
        let mut list = file.apply("recent", Self::default(), warnings);
        // The first release wrote Windows paths in their long form.
        list.titles.iter_mut().for_each(|record| record.path = dunce::simplified(&record.path).to_owned());
        list
    }
}

impl Record {
    fn title(self) -> Title {
        Title { name: self.name, hash: self.hash, path: Some(self.path).filter(|path| !path.as_os_str().is_empty()) }
    }
}

pub(crate) fn decode_thumbnail(png: &[u8]) -> Option<Picture> {
    let mut decoder = png::Decoder::new(std::io::Cursor::new(png));
    decoder.set_transformations(png::Transformations::normalize_to_color8() | png::Transformations::ALPHA);
    let mut reader = decoder.read_info().ok()?;
    let mut rgba = vec![0; reader.output_buffer_size().filter(|&size| size <= 16 << 20)?];
    let info = reader.next_frame(&mut rgba).ok().filter(|info| info.color_type == png::ColorType::Rgba)?;
    Some(Picture { width: info.width, height: info.height, rgba })
}

impl Profile {
    fn records(&self) -> Vec<Record> {
        let path = self.folder.join("recent.toml");
        self.with_file(&path, |file, warnings| List::read(&file, warnings)).titles
    }

    fn change_records(&self, change: impl FnOnce(&mut Vec<Record>)) -> Result<()> {
        self.with_file(&self.folder.join("recent.toml"), |file, warnings| {
            let mut list = List::read(&file, warnings);
            change(&mut list.titles);
            list.titles.truncate(KEPT);
            file.write("recent", &list)
        })
    }

    fn as_recent(&self, title: Title) -> Recent {
        let thumbnail = fs::read(self.thumbnail_path(&title)).ok().and_then(|png| decode_thumbnail(&png));
        Recent { can_resume: self.resume_path(&title).is_file(), thumbnail, title }
    }

    pub fn recent(&self) -> Vec<Recent> {
        let shown = self.records().into_iter().filter(|record| !record.hidden).take(SHOWN);
        shown.map(|record| self.as_recent(record.title())).collect()
    }

    /// The files of the titles on the list, and those that were open with them.
    pub(crate) fn known_files(&self) -> Vec<PathBuf> {
        let files = |record: Record| record.resume.into_iter().flat_map(|setup| setup.files).chain([record.path]);
        self.records().into_iter().take(SHOWN).flat_map(files).filter(|file| !file.as_os_str().is_empty()).collect()
    }

    /// Tells what is remembered of the file at a path, if it has ever been opened. The list is read only once.
    pub fn remembered(&self) -> impl Fn(&Path) -> Option<Recent> {
        let records = self.records();
        move |path| {
            let path = dunce::canonicalize(path).ok()?;
            records.iter().find(|record| record.path == path).map(|record| self.as_recent(record.clone().title()))
        }
    }

    /// Takes a title off the list. Its settings and states stay.
    pub fn forget_recent(&self, title: &Title) {
        if let Err(error) = self.change_record(title, |record| record.hidden = true) {
            self.warn(error.to_string());
        }
    }

    fn change_record(&self, title: &Title, change: impl FnOnce(&mut Record)) -> Result<()> {
        self.change_records(|records| _ = records.iter_mut().find(|record| record.hash == title.hash).map(change))
    }

    pub(crate) fn resume_setup(&self, path: &Path) -> Option<ResumeSetup> {
        let path = dunce::canonicalize(path).ok()?;
        self.records().into_iter().find(|record| record.path == path)?.resume
    }

    pub(crate) fn resume_setup_of_bare(&self, title: &Title) -> Option<ResumeSetup> {
        self.records().into_iter().find(|record| record.hash == title.hash)?.resume
    }

    pub(crate) fn chosen_program(&self, title: &Title) -> Option<String> {
        self.records().into_iter().find(|record| record.hash == title.hash)?.program
    }

    /// Makes a [`Program`](crate::Program)'s path the one that a title starts from now on.
    pub fn set_chosen_program(&self, title: &Title, path: &str) -> Result<()> {
        self.change_record(title, |record| record.program = Some(path.to_owned()))
    }

    pub(crate) fn set_resume_setup(&self, title: &Title, setup: ResumeSetup) -> Result<()> {
        self.change_record(title, |record| record.resume = Some(setup))
    }

    /// The hash under which a title with this content was first known, if it has been.
    pub(crate) fn first_hash(&self, content: &str, path: &Path, is_writable: bool) -> Option<String> {
        let records = self.records();
        let same_content = records.iter().find(|record| record.content == content || record.hash == content);
        // A disc that was being written when the process was killed has content that was never noted.
        let same_place = || records.iter().find(|record| is_writable && record.path == path);
        same_content.or_else(same_place).map(|record| record.hash.clone())
    }

    pub(crate) fn remember(&self, title: &Title, content: &str) -> Result<()> {
        let path = title.path.clone().unwrap_or_default();
        // TOML has no way to hold a path that is not text.
        if path.to_str().is_none() {
            return Ok(());
        }
        let (name, hash, content) = (title.name.clone(), title.hash.clone(), content.to_owned());
        self.change_records(|records| {
            let old = records.iter().find(|old| old.hash == hash).cloned().unwrap_or_default();
            let record = Record { name, path, hash, content, hidden: false, ..old };
            records.retain(|old| old.hash != record.hash && (title.path.is_none() || old.path != record.path));
            records.insert(0, record);
        })
    }

    pub(crate) fn set_thumbnail(&self, title: &Title, png: &[u8]) -> Result<()> {
        let path = self.thumbnail_path(title);
        store::write_with_folder(&path, png).map_err(|error| Error::writing(&path, &error))
    }

    fn thumbnail_path(&self, title: &Title) -> PathBuf {
        self.title_folder(title).join("thumbnail.png")
    }

    pub(crate) fn resume_path(&self, title: &Title) -> PathBuf {
        self.title_folder(title).join("resume.systate")
    }

    pub(crate) fn slot_path(&self, title: &Title, slot: u8) -> PathBuf {
        self.title_folder(title).join(format!("slot-{slot}.systate"))
    }
}
