//! The user's overlays, and which belongs to which file. Two equal files are two discs; a moved file is the same one.

use std::fs::{self, File};
use std::io::Seek;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::Overlay;
use super::format::{self, Contents, Original};
use crate::report::{Message, shown};
use crate::settings::{Options, Profile};
use crate::store::{self, FileId, LockedFile, Unwritable, leaf};

/// The name of an overlay in use ends with this many hex digits.
const KEY_LENGTH: usize = 16;
/// How many characters of the original's name go before those digits.
const LONGEST_LABEL: usize = 40;

#[derive(Default)]
pub(crate) struct Shelf {
    folder: Option<PathBuf>,
    /// Where the user has asked for changes that belong nowhere else to go.
    spare: Option<PathBuf>,
    /// If there is no `folder`, changes last only for the run, and do not go to the temporary folder.
    forgets: bool,
    is_only_read: bool,
}

/// An overlay on the shelf.
struct Listed {
    path: PathBuf,
    original: Original,
    saved: SystemTime,
}

/// Why an overlay is taken to belong to a file, with the strongest reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    /// The overlay was made for this file, which is still at the same path.
    Same,
    Moved,
    /// An equal file has taken its place: a backup has been put back, say.
    InItsPlace,
    /// The overlay's file has vanished, and this equal file is newer: it may have been moved from another volume.
    Heir,
}

/// The name that version 1 gave to an overlay: a hash of the text that identified its original.
pub(crate) fn key_1(identity: &str) -> String {
    store::sha256(identity.as_bytes())[..32].to_owned()
}

fn file_name(original: &Original) -> String {
    let label = leaf(Path::new(&original.path));
    let label: String =
        label.chars().filter(|c| c.is_alphanumeric() || "-_.".contains(*c)).take(LONGEST_LABEL).collect();
    let key = store::sha256(format!("{original:?}").as_bytes());
    format!("{}-{}.overlay", label.trim_start_matches('.'), &key[..KEY_LENGTH])
}

/// The name of an overlay in use ends with its key. One that was kept aside ends with a remark or a number.
fn is_in_use(path: &Path) -> bool {
    let name = leaf(path);
    let key = name.strip_suffix(".overlay").and_then(|stem| stem.rsplit('-').next());
    key.is_some_and(|key| key.len() == KEY_LENGTH && key.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

impl Listed {
    fn claim_of(&self, file: &Original) -> Option<Claim> {
        let Original { path, id, hash, part } = &self.original;
        if (hash, part) != (&file.hash, &file.part) {
            return None;
        }
        let then = Path::new(path);
        let is_near = || id.find_in(store::folder_of(then)).is_some();
        match (*id == file.id, *path == file.path) {
            (true, true) => Some(Claim::Same),
            // Two names that are both there are two discs.
            (true, false) => (FileId::at(then) != Some(*id)).then_some(Claim::Moved),
            (false, true) => (!is_near()).then_some(Claim::InItsPlace),
            (false, false) => {
                let has_vanished = !path.is_empty() && !then.exists() && !is_near();
                (has_vanished && !file.id.is_older_than(self.saved)).then_some(Claim::Heir)
            }
        }
    }

    /// If the user may expect this overlay to apply to `file`, though it does not, describes the file it was made for.
    fn reason_not_to_use(&self, file: &Original) -> Option<String> {
        let Original { path, id, hash, part } = &self.original;
        let then = Path::new(path);
        if *part != file.part {
            None
        } else if *hash != file.hash {
            (*path == file.path || *id == file.id).then(|| "an earlier version of it".to_owned())
        } else {
            let has_vanished = !path.is_empty() && !then.exists() && id.find_in(store::folder_of(then)).is_none();
            has_vanished.then(|| format!("an equal file that was at {}", shown(then)))
        }
    }
}

fn not_in_use(file: &Path, made_to: &str, overlay: &Path) -> Message {
    Message::Warning(format!(
        "{}: the changes made to {made_to} are not in use; they are kept in {} (on the command line: \
         `syracuse disc extract` gets them out, and you may then delete it)",
        shown(file),
        shown(overlay)
    ))
}

fn inherited(file: &Original, equal: &Original) -> Message {
    Message::Info(format!(
        "{} starts with the saved changes of an equal file that was at {}",
        shown(Path::new(&file.path)),
        shown(Path::new(&equal.path))
    ))
}

impl Shelf {
    pub(crate) fn new(options: &Options) -> Self {
        let profile = options.profile.as_ref();
        Self {
            folder: profile.map(Profile::overlays_folder).or(options.overlays.clone()),
            spare: profile.map(|profile| profile.folder().join("rescued")).or(options.overlays.clone()),
            forgets: options.read_only,
            is_only_read: false,
        }
    }

    /// A shelf that only reads: it locks, moves and writes nothing.
    pub(crate) fn to_read(folder: Option<&Path>) -> Self {
        Self { folder: folder.map(Path::to_owned), spare: None, forgets: true, is_only_read: true }
    }

    /// Whether the user wants changes that cannot go into their file to outlast the run.
    pub(crate) fn keeps_changes(&self) -> bool {
        self.folder.is_some() || !self.forgets
    }

    pub(crate) fn spare_folder(&self) -> PathBuf {
        self.spare.clone().unwrap_or_else(std::env::temp_dir)
    }

    fn paths(&self) -> impl Iterator<Item = PathBuf> {
        let entries = self.folder.iter().filter_map(|folder| fs::read_dir(folder).ok()).flatten().flatten();
        entries.map(|entry| entry.path()).filter(|path| path.is_file())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.paths().next().is_none()
    }

    /// Newest first.
    fn list(&self) -> Vec<Listed> {
        let listed = |path: PathBuf| {
            let mut file = File::open(&path).ok()?;
            let saved = file.metadata().and_then(|metadata| metadata.modified()).ok()?;
            Some(Listed { original: format::read_original(&mut file)?, path, saved })
        };
        let mut all: Vec<Listed> = self.paths().filter(|path| is_in_use(path)).filter_map(listed).collect();
        all.sort_by_key(|listed| std::cmp::Reverse(listed.saved));
        all
    }

    fn path_1(&self, key_1: &str) -> Option<PathBuf> {
        let path = self.folder.as_ref()?.join(format!("{key_1}.overlay"));
        path.is_file().then_some(path)
    }

    /// The file of an original's overlay, if it has one.
    pub(crate) fn find(&self, original: &Original, key_1: &str) -> Option<PathBuf> {
        let own = self.list().into_iter().find(|listed| listed.claim_of(original).is_some());
        own.map(|listed| listed.path).or_else(|| self.path_1(key_1))
    }

    /// In version 1 a hard disc's overlay was for one date of its image. Those for one image have keys that start alike.
    pub(crate) fn outdated_in_version_1(&self, image: &Path, key_1: &str) -> Vec<Message> {
        let is_outdated = |path: &PathBuf| {
            let name = leaf(path);
            name.starts_with(&key_1[..key_1.len() / 2]) && name.ends_with(".overlay") && !name.starts_with(key_1)
        };
        let tell = |path: PathBuf| {
            Message::Warning(format!(
                "{} has been modified, so the changes made over an earlier version of it are not in use; \
                 give it back its contents and date to have them again, or delete {}",
                shown(image),
                shown(&path)
            ))
        };
        self.paths().filter(is_outdated).map(tell).collect()
    }

    /// An original's overlay, unless changes are to be forgotten, and what that holds so far.
    pub(crate) fn open(
        &self,
        original: Original,
        key_1: &str,
        messages: &mut Vec<Message>,
    ) -> (Option<Overlay>, Option<Contents>) {
        let Some(folder) = &self.folder else {
            let mut overlay = Overlay::new(std::env::temp_dir().join(leaf(Path::new(&original.path))), None, None);
            overlay.is_temporary = true;
            return (Some(overlay).filter(|_| !self.forgets), None);
        };
        let all = self.list();
        let claims = all.iter().filter_map(|listed| Some((listed.claim_of(&original)?, listed)));
        let claim = claims.min_by_key(|(claim, _)| *claim);
        let own_path = folder.join(file_name(&original));
        let mut overlay = Overlay::new(own_path.clone(), None, Some(original.clone()));

        let contents = if let Some((claim, listed)) = claim {
            let (mut file, contents) = self.read(&listed.path, messages);
            // The overlay's own file may turn up again, so a different file gets only a copy of the changes.
            let is_another_file = claim >= Claim::InItsPlace;
            if contents.is_some() && !is_another_file {
                overlay.take_over(listed.path.clone(), file.take());
            }
            if let Some(contents) = contents.as_ref().filter(|_| claim != Claim::Same && !self.is_only_read) {
                // If this fails, the claim is simply made again next time.
                let is_saved = overlay.save(contents, messages).is_ok();
                if is_saved && is_another_file {
                    // `retire` needs the lock that we hold.
                    drop(file);
                    retire(listed, contents);
                    messages.push(inherited(&original, &listed.original));
                }
            }
            contents
        } else if let Some(path) = self.unlisted(&own_path, &all) {
            let (file, contents) = self.read(&path, messages);
            if file.is_some() || contents.is_some() {
                overlay.take_over(path, file);
            }
            contents
        } else if let Some(path) = self.path_1(key_1) {
            // In version 1 equal files shared one overlay. The first of them to be written takes it over.
            let contents = self.read(&path, messages).1;
            overlay.replaces = contents.is_some().then_some(path);
            contents
        } else {
            let unused = all.iter().find_map(|listed| Some((listed.reason_not_to_use(&original)?, &listed.path)));
            messages.extend(unused.map(|(made_to, path)| not_in_use(Path::new(&original.path), &made_to, path)));
            None
        };
        if self.is_only_read && contents.is_some() {
            let from = overlay.replaces.as_deref().or(claim.map(|(_, listed)| listed.path.as_path()));
            messages.push(Message::Info(format!("with the saved changes in {}", shown(from.unwrap_or(&own_path)))));
        }
        (Some(overlay).filter(|_| !self.is_only_read), contents)
    }

    /// An overlay that does not say whose it is, being damaged or from a newer version, and is named as ours would be.
    fn unlisted(&self, own_path: &Path, listed: &[Listed]) -> Option<PathBuf> {
        let label = |path: &Path| leaf(path).rsplit_once('-').map(|(label, _)| label.to_owned());
        let is_unlisted = |path: &Path| is_in_use(path) && listed.iter().all(|listed| listed.path != path);
        self.paths().find(|path| path == own_path || (label(path) == label(own_path) && is_unlisted(path)))
    }

    /// Locks an overlay if it can, and reads it. One that cannot be used is moved out of the way.
    fn read(&self, path: &Path, messages: &mut Vec<Message>) -> (Option<LockedFile>, Option<Contents>) {
        let locked = if self.is_only_read { Err(Unwritable::InUse) } else { LockedFile::open(path) };
        let may_move = !matches!(locked, Err(Unwritable::InUse));
        let locked = locked.ok();
        let file = locked.as_ref().map_or_else(|| File::open(path), |locked| locked.file().try_clone());
        let read = |mut file: File| match file.rewind().and_then(|()| file.metadata()) {
            // The process was killed after it made the file and before it wrote to it.
            Ok(metadata) if metadata.len() == 0 => Ok(None),
            _ => format::read(file).map(Some),
        };
        match file.map_or(Err("cannot be read"), read) {
            Ok(contents) => (locked, contents),
            Err(fault) => {
                // Windows will not move a file that we hold.
                drop(locked);
                let aside = if may_move { store::keep_aside(path, "damaged").ok() } else { None };
                let kept = shown(aside.as_deref().unwrap_or(path));
                messages.push(Message::Warning(format!("the title's saved changes are not in use: {kept} {fault}")));
                (None, None)
            }
        }
    }
}

/// Blanks the path that an overlay records, so that only the file it was made for can claim it from now on.
fn retire(listed: &Listed, contents: &Contents) {
    let original = Original { path: String::new(), ..listed.original.clone() };
    if let Ok(mut file) = LockedFile::open(&listed.path) {
        let _ = file.replace(&format::to_bytes(Some(&original), contents));
    }
}
