//! `disc extract`. Everything is made through a handle on the folder, so no name and no link can lead out of it.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use cap_std::fs::{Dir, OpenOptions};
use serde_json::json;
use syracuse_media::inf::Inf;
use syracuse_media::names;
use syracuse_media::volume::Entry;
use syracuse_session::{Replacement, UserFiles, Writer};

use super::contents::{self, BOOT_FILE, InputContents, MountedVolume, UnmountedVolume, path_text};
use super::findings::{Findings, about};
use super::input::InputArgs;
use super::notes::{self, ReadingCommand};
use super::report;

#[derive(clap::Args)]
pub(super) struct ExtractArgs {
    #[command(flatten)]
    input: InputArgs,
    /// Where the files go; it is made if need be. Each disc of a set gets a folder inside it
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// Keep names, addresses and access in `.inf` files, rather than in suffixes
    #[arg(long)]
    inf: bool,
    /// Replace files that are already there, but no image, archive, ROM or state with something else
    #[arg(long)]
    force: bool,
}

struct Extraction<'a> {
    args: &'a ExtractArgs,
    root: Dir,
    user_files: UserFiles,
    written: Vec<String>,
    problems: Vec<String>,
}

pub(super) fn extract(args: &ExtractArgs) -> Result<Findings, String> {
    let (contents, notes) = contents::open(&args.input)?;
    let authority = cap_std::ambient_authority();
    let root = Dir::create_ambient_dir_all(&args.folder, authority)
        .and_then(|()| Dir::open_ambient_dir(&args.folder, authority))
        .map_err(|error| about(&args.folder, error))?;
    let user_files = UserFiles::protecting(vec![args.input.file.clone()]);
    let mut extraction = Extraction { args, root, user_files, written: Vec::new(), problems: Vec::new() };
    match contents {
        InputContents::Rom(rom) => {
            let name = PathBuf::from(format!("{}.rom", rom.name));
            extraction.file(&name, &rom.bytes, None).map_err(|error| about(&args.folder.join(&name), error))?;
        }
        InputContents::Volumes(sources) => {
            let is_set = sources.len() > 1;
            let mut taken = HashSet::new();
            for (number, source) in (1..).zip(sources) {
                let label = source.label.clone();
                let stem = label.rsplit_once('.').map_or(&label[..], |split| split.0);
                let mut name = names::to_host(&names::from_host(stem).0);
                while !taken.insert(name.to_lowercase()) {
                    name += &format!("~{number}");
                }
                if let Err(problem) = extraction.volume(source, Path::new(if is_set { name.as_str() } else { "" })) {
                    extraction.problems.push(format!("{label}: {problem}"));
                }
            }
        }
    }
    let Extraction { written, problems, .. } = extraction;
    let line = format!("Extracted {} to {}", report::count(written.len(), "file"), args.folder.display());
    let json = json!({ "folder": args.folder.to_string_lossy(), "files": written });
    let findings = Findings::new(&args.input.file, vec![line], json, problems);
    Ok(notes::add(findings, ReadingCommand::Extract, &args.input.file, &notes))
}

impl Extraction<'_> {
    fn volume(&mut self, source: UnmountedVolume, base: &Path) -> Result<(), String> {
        let label = source.label.clone();
        let mut mounted = source.mount(false).map_err(|error| error.to_string())?;
        let (objects, faults) = mounted.objects();
        mounted.check_total(&objects)?;
        self.problems.extend(faults.iter().map(|fault| format!("{label}: {fault}")));
        if !base.as_os_str().is_empty() {
            self.directory(base).map_err(|error| about(base, error))?;
        }
        for (path, entry) in &objects {
            if let Err(problem) = self.object(&mut mounted, base, path, entry) {
                self.problems.push(format!("{label}: {}: {problem}", path_text(path)));
            }
        }
        Ok(())
    }

    fn object(
        &mut self,
        mounted: &mut MountedVolume,
        base: &Path,
        path: &[String],
        entry: &Entry,
    ) -> Result<(), String> {
        let parents = &path[..path.len() - 1];
        let parent = parents.iter().fold(base.to_owned(), |folder, name| folder.join(self.directory_name(name)));
        let name = if entry.is_directory { self.directory_name(&entry.name) } else { self.file_name(entry) };
        let target = parent.join(&name);
        let failed = |path: &Path, error| about(&self.args.folder.join(path), error);
        let mut data = Vec::new();
        if entry.is_directory {
            self.directory(&target).map_err(|error| failed(&target, error))?;
        } else {
            data = mounted.volume.read(path, 0, u32::MAX).map_err(|error| error.to_string())?;
            self.file(&target, &data, entry.date()).map_err(|error| failed(&target, error))?;
        }
        if self.args.inf {
            let target = parent.join(format!("{name}.inf"));
            let inf = inf_for(mounted, path, entry, &data);
            self.inf_file(&target, &name, &inf).map_err(|error| failed(&target, error))?;
        }
        Ok(())
    }

    /// It does not replace a text that merely ends in `.inf`.
    fn inf_file(&mut self, path: &Path, subject: &str, inf: &Inf) -> io::Result<()> {
        if self.args.force && self.root.metadata(path).is_ok_and(|old| old.is_file() && old.len() > 0) {
            let mut old = Vec::new();
            self.root.open(path)?.take(Inf::MAX_BYTES + 1).read_to_end(&mut old)?;
            if Inf::parse(&old, subject).is_none() {
                let problem = "it is not an Acorn .inf file, so it is not replaced; choose another folder";
                return Err(io::Error::other(problem));
            }
        }
        self.file(path, inf.to_string().as_bytes(), None)
    }

    fn file_name(&self, entry: &Entry) -> String {
        if self.args.inf { names::bare_host_name(entry) } else { names::host_name(entry) }
    }

    /// A directory called `x/inf` must not take the place of the `.inf` file for `x`.
    fn directory_name(&self, name: &str) -> String {
        let host_name = names::unlike_litter(names::to_host(name));
        match names::inf_subject(&host_name) {
            Some(stem) if self.args.inf => format!("{stem}%2E{}", &host_name[stem.len() + 1..]),
            _ => host_name,
        }
    }

    fn directory(&self, path: &Path) -> io::Result<()> {
        let is_there = self.root.symlink_metadata(path).is_ok_and(|metadata| metadata.is_dir());
        if is_there { Ok(()) } else { self.root.create_dir(path) }
    }

    /// A file that is replaced is unlinked rather than written through, since it may be a link.
    fn file(&mut self, path: &Path, data: &[u8], date: Option<u64>) -> io::Result<()> {
        let is_there = self.root.symlink_metadata(path).is_ok();
        if is_there && !self.args.force {
            return Err(io::Error::other("it is already there; use --force or another folder"));
        }
        if is_there {
            self.user_files.place(&self.args.folder.join(path), Writer::Extracted, data)?;
            let replacement = Replacement::within(&self.root, path)?;
            fill(replacement.file(), data, date)?;
            replacement.commit_unsynced()?;
        } else {
            let file = self.root.open_with(path, OpenOptions::new().write(true).create_new(true))?;
            fill(&file.into_std(), data, date)?;
        }
        self.written.push(path.to_string_lossy().into_owned());
        Ok(())
    }
}

fn fill(mut file: &File, data: &[u8], date: Option<u64>) -> io::Result<()> {
    file.write_all(data)?;
    if let Some(seconds) = date.and_then(|date| u64::try_from(syracuse_riscos::date::to_unix(date)).ok()) {
        // Some filing systems keep no dates.
        let _ = file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds));
    }
    Ok(())
}

/// Every field that came with the object is kept, and a disc's boot option goes with its `!Boot`.
fn inf_for(mounted: &mut MountedVolume, path: &[String], entry: &Entry, data: &[u8]) -> Inf {
    let mut inf = mounted.volume.inf(path).unwrap_or_default();
    // Where two had one name, such as DFS's `$.Menu` and `B.Menu`, the entry's is not the original.
    let name = inf.name().unwrap_or_else(|| entry.name.clone());
    inf.update(&Entry { name, ..entry.clone() });
    inf.forget_wrong_checksums(data);
    if let (Some(option), [name]) = (mounted.boot_option, path)
        && name.eq_ignore_ascii_case(BOOT_FILE)
    {
        inf.set_boot_option(option);
    }
    inf
}
