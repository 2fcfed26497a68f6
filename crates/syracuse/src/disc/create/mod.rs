//! `disc create`. The image is made under a temporary name, so a failure leaves nothing behind.

mod fill;
mod label;
mod room;
mod short_names;
mod source;
mod target;

use std::io::Write;
use std::path::PathBuf;

use serde_json::json;
use syracuse_media::adfs::{self, Format};
use syracuse_media::floppy::{self, Floppy};
use syracuse_media::text::printable;
use syracuse_media::tree::Tree;
use syracuse_media::volume::{Fault, Storage, Volume, VolumeError};
use syracuse_media::{Options, file_type, names, to_hfe, to_zip};
use syracuse_session::Replacement;

use self::fill::FillPlan;
use self::label::Label;
use self::room::Room;
use self::source::{FileSource, LeftOut, SourceDisc};
use self::target::{OldImage, TargetImage};
use crate::disc::contents::{FileStorage, path_text};
use crate::disc::findings::{Findings, about};
use crate::disc::report::{BOOT_OPTIONS, count};
use crate::terminal::say;

#[derive(clap::Args)]
pub(super) struct CreateArgs {
    /// The image to make: .adf, .adl, .adm, .ads, .hfe, .hdf or .zip
    file: PathBuf,
    /// Folders, archives and disc images whose files go in the root, or single files. An application's folder goes in whole
    sources: Vec<PathBuf>,
    /// S, M, L, D, E, F, E+, F+, ide[:SIZE] or st506[:SIZE], with a size such as 50M [default: by the extension, else E; or a restored disc's own]
    #[arg(long)]
    format: Option<Format>,
    /// The disc's name, of up to ten characters [default: a lone source disc's, or a source's title, else from the file's]
    #[arg(long)]
    name: Option<String>,
    /// What Shift-Break does with !Boot [default: as a lone source disc or a source's .inf says, else run if there is one, exec if it is a command file]
    #[arg(long, value_parser = BOOT_OPTIONS)]
    boot: Option<String>,
    /// The password of a garbled source
    #[arg(long)]
    password: Option<String>,
    /// Replace a file that is already there
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    changes: crate::disc::changes::ChangesArgs,
}

pub(super) fn create(args: &CreateArgs) -> Result<Findings, String> {
    let failed = |cause: &dyn std::fmt::Display| about(&args.file, cause);
    let extension = args.file.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let stated = args.format.or(match extension.as_str() {
        "ads" => Some(Format::S),
        "adm" => Some(Format::M),
        "adl" => Some(Format::L),
        _ => None,
    });
    let usual = stated.unwrap_or(if extension == "hdf" { Format::Ide { megabytes: 100 } } else { Format::E });
    let target = TargetImage::new(&args.file, &extension, usual, args.force).map_err(|error| failed(&error))?;
    let format = (extension != "zip").then_some(usual);

    let old_target = OldImage::at(&args.file);
    for folder in args.sources.iter().filter(|path| path.is_dir()) {
        let room = Room::of(format).map_err(|error| failed(&error))?;
        room.try_folder(folder, &old_target).map_err(|(name, error)| failed(&explain(&name, &error, format)))?;
    }
    let mut options = Options::default();
    options.password.clone_from(&args.password);
    options.room = format.map(|format| format.size());
    let sources = FileSource::open_all(&args.sources, &options, &args.changes, &old_target)?;
    let (format, second_choice) = match (&sources[..], format) {
        ([FileSource { disc: Some(disc), .. }], Some(usual)) if stated.is_none() => formats_for(disc, usual),
        _ => (format, None),
    };

    let mut job = Creation { args, extension: &extension, target: &target, sources };
    let made = job.make(format).or_else(|cause| second_choice.map_or(Err(cause), |format| job.make(Some(format))));
    let Made { draft, description, files, left_out } = made.map_err(|cause| failed(&cause))?;
    let synced = draft.file().sync_all().and_then(|()| draft.file().metadata());
    let size = synced.map_err(|error| failed(&error))?.len();
    let renamed: Vec<String> = job.sources.iter_mut().flat_map(FileSource::renamed).collect();
    // Windows cannot replace a file that is open, as a source may be.
    drop(job);
    target.publish(draft).map_err(|error| failed(&error))?;

    let line = format!("Made {}: {description}, {}", args.file.display(), count(files, "file"));
    let lines: Vec<&str> = left_out.iter().map(|note| note.line.as_str()).collect();
    let json = json!({ "format": description, "size": size, "files": files, "left_out": lines, "renamed": renamed });
    let (expected, missed): (Vec<_>, Vec<_>) = left_out.into_iter().partition(|note| note.is_expected);
    expected.iter().map(|note| &note.line).chain(&renamed).for_each(|line| say(printable(line)));
    Ok(Findings::new(&args.file, vec![line], json, missed.into_iter().map(|note| note.line).collect()))
}

/// The format for a copy of one disc, and any to fall back on. An image's own comes second, since scripts rely on
/// the usual one to convert or enlarge it.
fn formats_for(disc: &SourceDisc, usual: Format) -> (Option<Format>, Option<Format>) {
    if disc.format == usual || disc.format.is_floppy() != usual.is_floppy() {
        (Some(usual), None)
    } else if disc.is_own_file {
        (Some(disc.format), None)
    } else {
        (Some(usual), Some(disc.format))
    }
}

struct Creation<'a> {
    args: &'a CreateArgs,
    extension: &'a str,
    target: &'a TargetImage<'a>,
    sources: Vec<FileSource>,
}

struct Made {
    draft: Replacement,
    /// The format's name.
    description: &'static str,
    files: usize,
    left_out: Vec<LeftOut>,
}

impl Creation<'_> {
    /// Makes a disc, or with no format a zip.
    fn make(&mut self, format: Option<Format>) -> Result<Made, String> {
        let room = Room::of(format).map_err(|error| error.to_string())?;
        let plan = FillPlan::new(&mut self.sources, room).map_err(|fault| self.explain(fault, format))?;
        let left_out = self.sources.iter_mut().map(FileSource::left_out).collect::<Result<Vec<_>, _>>()?;
        // The temporary file is made after the sources are listed, since it may be inside one of them.
        let mut draft = self.target.draft().map_err(|error| error.to_string())?;
        let description = match format {
            Some(format) => self.write_disc(&mut draft, format, &plan)?,
            None => {
                let mut tree = Tree::new("zip");
                let bytes = plan.fill_tree(&mut tree, &mut self.sources).and_then(|()| to_zip(&mut tree));
                let bytes = bytes.map_err(|fault| self.explain(fault, None))?;
                draft.write_all(&bytes).map_err(|error| error.to_string())?;
                "zip"
            }
        };
        Ok(Made { draft, description, files: plan.files(), left_out: left_out.into_iter().flatten().collect() })
    }

    /// Gives the format's name.
    fn write_disc(&mut self, draft: &mut Replacement, format: Format, plan: &FillPlan) -> Result<&'static str, String> {
        let Some(tracks) = floppy::Format::of_adfs(format) else {
            let file = draft.file().set_len(format.size()).and_then(|()| draft.file().try_clone());
            let file = file.map_err(|error| error.to_string())?;
            return self.make_disc(FileStorage { file, start: 0, size: format.size() }, format, plan);
        };
        let mut sectors = vec![0; format.size() as usize];
        let description = self.make_disc(&mut sectors, format, plan)?;
        let floppy = Floppy::from_sectors(tracks, &sectors);
        let bytes = if self.extension == "hfe" { to_hfe(&floppy) } else { floppy.to_image().unwrap_or(sectors) };
        draft.write_all(&bytes).map_err(|error| error.to_string())?;
        Ok(description)
    }

    fn make_disc(&mut self, storage: impl Storage, format: Format, plan: &FillPlan) -> Result<&'static str, String> {
        let label = Label::of(&mut self.sources);
        let mut disc = adfs::format(storage, format, &disc_name(self.args, &label)).map_err(|error| match error {
            VolumeError::BadName => "a disc's name has from one to ten characters".into(),
            error => error.to_string(),
        })?;
        plan.fill_disc(&mut disc, &mut self.sources).map_err(|fault| self.explain(fault, Some(format)))?;
        let option = boot_option(self.args, &label, &mut disc);
        disc.set_boot_option(option).map_err(|error| error.to_string())?;
        Ok(disc.description())
    }

    /// A bad name must be changed on the host, where it may be spelled quite differently.
    fn explain(&mut self, (path, error): Fault, format: Option<Format>) -> String {
        let mut name = path_text(&path);
        if error == VolumeError::BadName
            && let Some(own) = self.sources.iter_mut().find_map(|source| source.describe(&path))
            && !own.starts_with(&name)
        {
            name = format!("{own} would be {name}");
        }
        explain(&name, &error, format)
    }
}

fn disc_name(args: &CreateArgs, label: &Label) -> String {
    let spelled = |name: &str| names::letters_from_host(name).into_iter().map(|letter| letter.unwrap_or('_')).collect();
    args.name.as_deref().map(spelled).or_else(|| label.name.clone()).unwrap_or_else(|| {
        let stem = args.file.file_stem().unwrap_or_default().to_string_lossy();
        let name: String = stem.chars().filter(char::is_ascii_alphanumeric).take(10).collect();
        // One character would be taken for a drive's number.
        if name.len() > 1 { name } else { format!("Disc{name}") }
    })
}

fn boot_option(args: &CreateArgs, label: &Label, disc: &mut dyn Volume) -> u8 {
    let suited = match disc.entry(&["!Boot".into()]).map(|boot| boot.file_type()) {
        Ok(Some(file_type::COMMAND | file_type::TEXT)) => "exec",
        Ok(_) => "run",
        Err(_) => "off",
    };
    let stated = label.boot_option.map(|option| BOOT_OPTIONS[usize::from(option)]);
    let chosen = args.boot.as_deref().or(stated).unwrap_or(suited);
    (0..).zip(BOOT_OPTIONS).find(|(_, name)| *name == chosen).map_or(0, |(number, _)| number)
}

/// With no format, the target is a zip.
fn explain(name: &str, error: &VolumeError, format: Option<Format>) -> String {
    let remedy = match error {
        VolumeError::DiscFull if format.is_none() => {
            return format!("{name}: too large; a zip takes 64 MB a file and 1 GB in all, so make an .hdf");
        }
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
    format!("{name}: {error}{remedy}")
}
