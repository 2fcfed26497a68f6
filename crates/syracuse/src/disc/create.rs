//! `disc create`. The image is made under a temporary name, so a failure leaves nothing behind.

use std::io::Write;
use std::path::PathBuf;

use serde_json::json;
use syracuse_media::adfs::{self, Format};
use syracuse_media::floppy::Floppy;
use syracuse_media::text::printable;
use syracuse_media::tree::Tree;
use syracuse_media::volume::{Fault, Storage, Volume, VolumeError};
use syracuse_media::{Options, file_type, names, to_hfe, to_zip};

use super::contents::{ImageFile, path_text};
use super::fill::Plan;
use super::label::Label;
use super::report::{BOOT_OPTIONS, count};
use super::source::{LeftOut, Source};
use super::target::Target;
use super::{Outcome, about};
use crate::cli::say;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The image to make: .adf, .adl, .adm, .ads, .hfe, .hdf or .zip
    file: PathBuf,
    /// Folders, archives and disc images whose files go in the root, or single files. An application's folder goes in whole
    sources: Vec<PathBuf>,
    /// S, M, L, D, E, F, E+, F+, ide[:SIZE] or st506[:SIZE], with a size such as 50M [default: by the extension, else E]
    #[arg(long)]
    format: Option<Format>,
    /// The disc's name, of up to ten characters [default: a source's title, else from the file's]
    #[arg(long)]
    name: Option<String>,
    /// What Shift-Break does with !Boot [default: as a source's .inf says, else run if there is one, exec if it is a command file]
    #[arg(long, value_parser = BOOT_OPTIONS)]
    boot: Option<String>,
    /// The password of a garbled source
    #[arg(long)]
    password: Option<String>,
    /// Replace a file that is already there
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    changes: super::changes::Args,
}

pub(super) fn create(args: &Args) -> Result<Outcome, String> {
    let failed = |cause: &dyn std::fmt::Display| about(&args.file, cause);
    let extension = args.file.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let format = args.format.unwrap_or(match extension.as_str() {
        "ads" => Format::S,
        "adm" => Format::M,
        "adl" => Format::L,
        "hdf" => Format::Ide { megabytes: 100 },
        _ => Format::E,
    });
    let target = Target::new(&args.file, &extension, format, args.force).map_err(|error| failed(&error))?;
    let mut options = Options::default();
    options.password.clone_from(&args.password);
    let sources = args.sources.iter().map(|path| Source::open(path, &options, &args.changes));
    let sources = sources.collect::<Result<Vec<_>, _>>()?;
    let mut out = target.draft().map_err(|error| failed(&error))?;

    let Made { description, files, left_out } = match (extension.as_str(), format.floppy()) {
        ("zip", _) => {
            let (bytes, made) = make_zip(sources).map_err(|cause| failed(&cause))?;
            out.write_all(&bytes).map_err(|error| failed(&error))?;
            made
        }
        (_, Some(tracks)) => {
            let mut sectors = vec![0; format.size() as usize];
            let made = make_disc(&mut sectors, format, args, sources).map_err(|cause| failed(&cause))?;
            let floppy = Floppy::from_sectors(tracks, &sectors);
            let bytes = if extension == "hfe" { to_hfe(&floppy) } else { floppy.to_image().unwrap_or(sectors) };
            out.write_all(&bytes).map_err(|error| failed(&error))?;
            made
        }
        (_, None) => {
            let file = out.as_file().set_len(format.size()).and_then(|()| out.as_file().try_clone());
            let image = ImageFile { file: file.map_err(|error| failed(&error))?, start: 0, size: format.size() };
            make_disc(image, format, args, sources).map_err(|cause| failed(&cause))?
        }
    };
    let size = out.as_file().sync_all().and_then(|()| out.as_file().metadata()).map_err(|error| failed(&error))?.len();
    target.publish(out).map_err(|error| failed(&error))?;
    let line = format!("Made {}: {description}, {}", args.file.display(), count(files, "file"));
    let lines: Vec<&str> = left_out.iter().map(|note| note.line.as_str()).collect();
    let json = json!({ "format": description, "size": size, "files": files, "left_out": lines });
    let (expected, missed): (Vec<_>, Vec<_>) = left_out.into_iter().partition(|note| note.is_expected);
    expected.iter().for_each(|note| say(printable(&note.line)));
    Ok(Outcome::new(&args.file, vec![line], json, missed.into_iter().map(|note| note.line).collect()))
}

struct Made {
    /// The format's name.
    description: &'static str,
    files: usize,
    left_out: Vec<LeftOut>,
}

fn make_disc(storage: impl Storage, format: Format, args: &Args, mut sources: Vec<Source>) -> Result<Made, String> {
    let label = Label::of(&mut sources);
    let name = match args.name.as_ref().map(|name| names::from_host(name).0).or(label.name) {
        Some(name) => name,
        None => {
            let stem = args.file.file_stem().unwrap_or_default().to_string_lossy();
            let name: String = stem.chars().filter(char::is_ascii_alphanumeric).take(10).collect();
            // One character would be taken for a drive's number.
            if name.len() > 1 { name } else { format!("Disc{name}") }
        }
    };
    let mut disc = adfs::format(storage, format, &name).map_err(|error| match error {
        VolumeError::BadName => "a disc's name has from one to ten characters".into(),
        error => error.to_string(),
    })?;
    let mut plan = Plan::for_disc(&mut disc, sources).map_err(explain)?;
    let made = Made { description: disc.description(), files: plan.files(), left_out: plan.left_out()? };
    let filled =
        plan.carry_out(&mut disc, |disc, path, entry| disc.reserve(path, entry.load, entry.exec, entry.length));
    filled.map_err(explain)?;
    let suited = match disc.entry(&["!Boot".into()]).map(|boot| boot.file_type()) {
        Ok(Some(file_type::COMMAND | file_type::TEXT)) => "exec",
        Ok(_) => "run",
        Err(_) => "off",
    };
    let stated = label.boot_option.map(|option| BOOT_OPTIONS[usize::from(option)]);
    let chosen = args.boot.as_deref().or(stated).unwrap_or(suited);
    let option = (0..).zip(BOOT_OPTIONS).find(|(_, name)| *name == chosen).map_or(0, |(number, _)| number);
    disc.set_boot_option(option).map_err(|error| error.to_string())?;
    Ok(made)
}

fn make_zip(sources: Vec<Source>) -> Result<(Vec<u8>, Made), String> {
    let mut tree = Tree::new("zip");
    let mut plan = Plan::for_tree(&mut tree, sources).map_err(explain_for_zip)?;
    let made = Made { description: "zip", files: plan.files(), left_out: plan.left_out()? };
    let filled = plan.carry_out(&mut tree, |tree, path, entry| tree.save(path, entry.load, entry.exec, &[]));
    Ok((filled.and_then(|()| to_zip(&mut tree)).map_err(explain_for_zip)?, made))
}

fn explain_for_zip((path, error): Fault) -> String {
    match error {
        VolumeError::DiscFull => {
            format!("{}: too large; a zip takes 64 MB a file and 1 GB in all, so make an .hdf", path_text(&path))
        }
        error => explain((path, error)),
    }
}

fn explain((path, error): Fault) -> String {
    let remedy = match error {
        VolumeError::BadName => {
            "; an ADFS name has at most ten characters (ASCII on S, M and L), so rename it or make a .zip"
        }
        VolumeError::DiscFull => "; choose a larger --format",
        VolumeError::DirectoryFull => {
            "; an ADFS directory holds 77 objects (47 on S, M and L), so split it or make a .zip"
        }
        VolumeError::AlreadyExists => " in an earlier source",
        _ => "",
    };
    format!("{}: {error}{remedy}", path_text(&path))
}
