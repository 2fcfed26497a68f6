//! Lander in every wrapping that people have it in. Each must draw the same frames.

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use syracuse_machine::Model;
use syracuse_media::adfs::{self, Format};
use syracuse_media::floppy::Floppy;
use syracuse_media::volume::copy_all;
use syracuse_session::HostFolder;

use super::driver::{Corpus, System};
use super::{Check, Result, lander};

/// Makes the file to open in a folder.
type Wrap = fn(&Corpus, &Path) -> Result<PathBuf>;

const WRAPPINGS: [(&str, Wrap); 14] = [
    ("adf", |corpus, folder| put(folder, "lander.adf", &adf(corpus)?)),
    ("no-extension", |corpus, folder| put(folder, "lander", &adf(corpus)?)),
    ("capitals", |corpus, folder| put(folder, "LANDER.ADF", &adf(corpus)?)),
    ("gzip", |corpus, folder| put(folder, "lander.adf.gz", &gzip(&adf(corpus)?)?)),
    ("zip", |corpus, folder| put(folder, "lander.zip", &zip("lander.adf", &adf(corpus)?)?)),
    ("cut-short", |corpus, folder| put(folder, "lander.adf", cut_short(&adf(corpus)?))),
    ("hfe", |corpus, folder| put(folder, "lander.hfe", &syracuse_media::to_hfe(&Floppy::from_image(&adf(corpus)?)?))),
    ("d-format", |corpus, folder| put(folder, "lander.adf", &image(corpus, Format::D)?)),
    ("l-format", |corpus, folder| {
        put(folder, "lander.adl", &Floppy::from_image(&image(corpus, Format::L)?)?.to_image().unwrap_or_default())
    }),
    ("application-zip", |corpus, folder| copy(corpus, "lander/!Lander.zip", folder)),
    ("game-zip", |corpus, folder| copy(corpus, "lander/Game.zip", folder)),
    ("folder", |corpus, folder| copy(corpus, "lander/rebuilt/!Lander", folder)),
    ("folder-above", |corpus, folder| copy(corpus, "lander/rebuilt", folder)),
    ("inf", |corpus, folder| Ok(copy(corpus, "lander/inf", folder)?.join("GameCode"))),
];

fn put(folder: &Path, name: &str, bytes: &[u8]) -> Result<PathBuf> {
    fs::write(folder.join(name), bytes)?;
    Ok(folder.join(name))
}

fn copy(corpus: &Corpus, name: &str, folder: &Path) -> Result<PathBuf> {
    copy_into(&corpus.file(name), folder)
}

/// Copies a file or a whole folder, and gives the copy's path.
pub(super) fn copy_into(from: &Path, folder: &Path) -> Result<PathBuf> {
    let to = folder.join(from.file_name().unwrap_or_default());
    if from.is_dir() {
        fs::create_dir(&to)?;
        for entry in fs::read_dir(from)? {
            copy_into(&entry?.path(), &to)?;
        }
    } else {
        fs::copy(from, &to)?;
    }
    Ok(to)
}

fn image(corpus: &Corpus, format: Format) -> Result<Vec<u8>> {
    let mut files = HostFolder::open(&corpus.file("lander/rebuilt/!Lander"), "Lander")?;
    let mut disc = adfs::format(vec![0; format.size() as usize], format, "Lander")?;
    copy_all(&mut files, &mut disc).map_err(|(path, error)| format!("{}: {error}", path.join(".")))?;
    Ok(disc.into_storage())
}

fn adf(corpus: &Corpus) -> Result<Vec<u8>> {
    image(corpus, Format::E)
}

fn cut_short(image: &[u8]) -> &[u8] {
    &image[..image.iter().rposition(|&byte| byte != 0).map_or(0, |last| (last + 1).next_multiple_of(1024))]
}

fn gzip(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}

fn zip(name: &str, bytes: &[u8]) -> Result<Vec<u8>> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    writer.start_file(name, zip::write::SimpleFileOptions::default())?;
    writer.write_all(bytes)?;
    Ok(writer.finish()?.into_inner())
}

pub(super) fn checks() -> Vec<Check> {
    let check = |system: System, (name, wrap): (&str, Wrap)| {
        Check::new(format!("packaging/{name}/{}", system.name()), move |corpus| {
            let folder = tempfile::Builder::new().prefix("Jeux d'été ").tempdir()?;
            lander::frames(corpus, &wrap(corpus, folder.path())?, Model::A3000, system)
        })
    };
    System::BOTH.into_iter().flat_map(|system| WRAPPINGS.map(|wrapping| check(system, wrapping))).collect()
}
