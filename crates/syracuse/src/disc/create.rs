//! `disc create`. The image is made under a temporary name, so a failure leaves nothing behind.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde_json::json;
use syracuse_media::adfs::{self, Format};
use syracuse_media::floppy::Floppy;
use syracuse_media::names;
use syracuse_media::tree::Tree;
use syracuse_media::volume::{Entry, Fault, READ, Storage, Volume, VolumeError, WRITE, copy_all, walk};
use syracuse_media::{Error, Options, file_type, to_hfe, to_zip};
use syracuse_session::HostFolder;

use super::contents::{self, Contents, ImageFile, path_text};
use super::label::{self, Label};
use super::report::{BOOT_OPTIONS, count};
use super::target::Target;
use super::{Outcome, about};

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
    let mut sources = args.sources.iter().map(|path| open_source(path, args)).collect::<Result<Vec<_>, _>>()?;
    let mut out = target.draft().map_err(|error| failed(&error))?;

    let (description, files) = match (extension.as_str(), format.floppy()) {
        ("zip", _) => {
            let mut tree = Tree::new("zip");
            let files = fill(&mut tree, &mut sources).map_err(|fault| failed(&explain(fault)))?;
            let bytes = to_zip(&mut tree).map_err(|fault| failed(&explain(fault)))?;
            out.write_all(&bytes).map_err(|error| failed(&error))?;
            ("zip", files)
        }
        (_, Some(tracks)) => {
            let mut sectors = vec![0; format.size() as usize];
            let made = make_disc(&mut sectors, format, args, &mut sources).map_err(|cause| failed(&cause))?;
            let floppy = Floppy::from_sectors(tracks, &sectors);
            let bytes = if extension == "hfe" { to_hfe(&floppy) } else { floppy.to_image().unwrap_or(sectors) };
            out.write_all(&bytes).map_err(|error| failed(&error))?;
            made
        }
        (_, None) => {
            let file = out.as_file().set_len(format.size()).and_then(|()| out.as_file().try_clone());
            let image = ImageFile { file: file.map_err(|error| failed(&error))?, start: 0, size: format.size() };
            make_disc(image, format, args, &mut sources).map_err(|cause| failed(&cause))?
        }
    };
    let size = out.as_file().sync_all().and_then(|()| out.as_file().metadata()).map_err(|error| failed(&error))?.len();
    target.publish(out).map_err(|error| failed(&error))?;
    let line = format!("Made {}: {description}, {}", args.file.display(), count(files, "file"));
    Ok(Outcome::new(&args.file, vec![line], json!({ "format": description, "size": size, "files": files }), Vec::new()))
}

/// Gives the format's name and the number of files.
fn make_disc(
    storage: impl Storage,
    format: Format,
    args: &Args,
    sources: &mut [Box<dyn Volume>],
) -> Result<(&'static str, usize), String> {
    let label = Label::of(&args.sources, sources);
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
    let files = fill(&mut disc, sources).map_err(explain)?;
    let suited = match disc.entry(&["!Boot".into()]).map(|boot| boot.file_type()) {
        Ok(Some(file_type::COMMAND | file_type::TEXT)) => "exec",
        Ok(_) => "run",
        Err(_) => "off",
    };
    let stated = label.boot_option.map(|option| BOOT_OPTIONS[usize::from(option)]);
    let chosen = args.boot.as_deref().or(stated).unwrap_or(suited);
    let option = (0..).zip(BOOT_OPTIONS).find(|(_, name)| *name == chosen).map_or(0, |(number, _)| number);
    disc.set_boot_option(option).map_err(|error| error.to_string())?;
    Ok((disc.description(), files))
}

/// No source may replace another's file.
fn fill(target: &mut dyn Volume, sources: &mut [Box<dyn Volume>]) -> Result<usize, Fault> {
    let mut files = 0;
    for source in sources {
        let objects = walk(source.as_mut()).map_err(|error| (Vec::new(), error))?;
        for (path, _) in objects.into_iter().filter(|(_, entry)| !entry.is_directory) {
            if target.entry(&path).is_ok() {
                return Err((path, VolumeError::AlreadyExists));
            }
            files += 1;
        }
        copy_all(source.as_mut(), target)?;
    }
    Ok(files)
}

fn explain((path, error): Fault) -> String {
    let remedy = match error {
        VolumeError::BadName => "; an ADFS name has at most ten characters, so rename it or make a .zip",
        VolumeError::DiscFull => "; choose a larger --format",
        VolumeError::DirectoryFull => {
            "; an ADFS directory holds 77 objects (47 on S, M and L), so split it or make a .zip"
        }
        VolumeError::AlreadyExists => " in an earlier source",
        _ => "",
    };
    format!("{}: {error}{remedy}", path_text(&path))
}

fn open_source(path: &Path, args: &Args) -> Result<Box<dyn Volume>, String> {
    if path.is_dir() {
        let mut folder = HostFolder::open(path, "Source").map_err(|error| about(path, error))?;
        let namesakes: Vec<String> = folder.namesakes().iter().map(|name| name.display().to_string()).collect();
        if !namesakes.is_empty() {
            let names = namesakes.join(", ");
            return Err(about(
                path,
                format!("these have the same RISC OS names as others beside them: {names}; rename them"),
            ));
        }
        for (name, reason) in folder.unshown() {
            eprintln!("{}", about(&path.join(name), format!("left out, because {reason}")));
        }
        return Ok(Box::new(folder));
    }
    let mut options = Options::default();
    options.password.clone_from(&args.password);
    match args.changes.with(&options, |changes| contents::open_with(path, &options, changes)) {
        Ok(Contents::Volumes(mut set)) if set.len() == 1 => {
            set.remove(0).mount(false).map(|mounted| mounted.volume).map_err(|error| about(path, error))
        }
        Ok(Contents::Volumes(_)) => Err(about(path, "it holds several discs; extract them first")),
        Ok(Contents::Rom(_)) | Err(Error::Unrecognised | Error::Empty) => {
            Ok(Box::new(single_file(path).map_err(|error| about(path, error))?))
        }
        Err(error) => Err(about(path, error)),
    }
}

fn single_file(path: &Path) -> Result<Tree, Box<dyn std::error::Error>> {
    let host_name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = names::from_host(&host_name).0;
    let age = path.metadata()?.modified()?.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    let date = file_type::date_from_unix(age.as_secs() as i64);
    let (load, exec) = names::addressing(&host_name).addresses(date);
    let mut entry = Entry { name, load, exec, attributes: READ | WRITE, ..Entry::default() };
    label::beside(path).unwrap_or_default().apply(&mut entry);
    let mut tree = Tree::new("Source");
    tree.insert(&[entry.name], entry.load, entry.exec, entry.attributes, std::fs::read(path)?)?;
    Ok(tree)
}
