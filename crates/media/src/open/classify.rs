//! Tells what a file is by its first bytes.

use crate::archive::acorn::{arcfs, cfs, packdir, spark, squash};
use crate::archive::host::{seven_zip, tar, zip};
use crate::archive::stream::Stream;
use crate::discs::track_image::TrackImage;
use crate::floppy::{self, ImageError};
use crate::hard_disc::{self, Layout};
use crate::names::{self, Suffix};
use crate::{Error, file_type, rom};

/// Enough for every signature.
pub(crate) const HEAD_SIZE: usize = hard_disc::HEAD_SIZE;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    HardDisc(Layout),
    Stream(Stream),
    Archive(Packer),
    Tracks(TrackImage),
    Sectors,
    /// Of a size that a ROM has.
    MaybeRom,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Packer {
    Zip,
    Spark,
    ArcFs,
    PackDir,
    Squash,
    Cfs,
    Tar,
    SevenZip,
}

impl Kind {
    /// Whether a file's type says that it is something else, and its first bytes could well be chance.
    pub fn may_be_chance(self, name: &str, file_type: Option<u16>) -> bool {
        let is_named = |extensions: &[&str]| has_extension(name, extensions);
        match self {
            Kind::Archive(Packer::Spark) => {
                file_type != Some(file_type::ARCHIVE) && !is_named(&["arc", "spk", "spark"])
            }
            Kind::Archive(Packer::Cfs) => file_type != Some(file_type::CFS),
            Kind::Tracks(_) => !is_named(&["hfe", "scp", "apd", "jfd"]),
            _ => false,
        }
    }
}

fn has_extension(name: &str, extensions: &[&str]) -> bool {
    let extension = names::split_suffix(name).0.rsplit_once('.').unwrap_or_default().1;
    extensions.iter().any(|usual| usual.eq_ignore_ascii_case(extension))
}

/// Whether a host name's extension or suffix says that it is a floppy's image.
pub(crate) fn is_named_as_disc(name: &str) -> bool {
    const EXTENSIONS: [&str; 17] = [
        "adf", "adl", "adm", "ads", "add", "ade", "adz", "img", "ima", "dsk", "raw", "fcd", "fce", "hfe", "scp", "apd",
        "jfd",
    ];
    /// A DOS disc's, a FileCore hard disc's and a FileCore floppy's.
    const TYPES: [u16; 3] = [0xFC8, 0xFCD, 0xFCE];
    match names::addressing(name) {
        Suffix::Type(number) if TYPES.contains(&number) => true,
        Suffix::Type(number) => !is_runnable(number) && has_extension(name, &EXTENSIONS),
        Suffix::Addresses { .. } => false,
    }
}

/// Whether a host name leaves it open that the file is an archive or an image: it has no type, or one that says so.
pub(crate) fn may_be_container(name: &str) -> bool {
    /// Zip, tar, gzip, PackDir and Squash.
    const TYPES: [u16; 8] = [0xA91, 0xC46, 0xF89, 0x68E, 0xFCA, file_type::ARCHIVE, file_type::CFS, file_type::TEXT];
    let is_typed = |name| matches!(names::addressing(name), Suffix::Type(number) if TYPES.contains(&number));
    let stem = names::split_suffix(name).0;
    is_typed(name) || stem.contains('.') && is_typed(stem) || is_named_as_disc(name)
}

/// What a file is, by its first bytes and its length. Its host name counts only where those leave a doubt.
pub(crate) fn classify(name: &str, head: &[u8], length: u64) -> Result<Kind, Error> {
    let signed = match head {
        // A tar archive starts with a name, which may be anything.
        _ if tar::is_tar(head) => Some(Kind::Archive(Packer::Tar)),
        _ if zip::is_zip(head) => Some(Kind::Archive(Packer::Zip)),
        _ if seven_zip::is_seven_zip(head) => Some(Kind::Archive(Packer::SevenZip)),
        _ if arcfs::is_arcfs(head) => Some(Kind::Archive(Packer::ArcFs)),
        _ if packdir::is_packdir(head) => Some(Kind::Archive(Packer::PackDir)),
        _ if squash::is_squash(head) => Some(Kind::Archive(Packer::Squash)),
        _ if cfs::is_cfs(head) => Some(Kind::Archive(Packer::Cfs)),
        _ if spark::is_spark(head) => Some(Kind::Archive(Packer::Spark)),
        _ => Stream::of(head).map(Kind::Stream).or(TrackImage::of(head).map(Kind::Tracks)),
    };
    let has_catalogue = floppy::Format::of_image(head).is_ok();
    match signed {
        // These marks are so slight that a map can begin with them.
        Some(Kind::Archive(Packer::Spark | Packer::Cfs)) if has_catalogue && floppy_size(length) => {
            return Ok(Kind::Sectors);
        }
        Some(kind) => return Ok(kind),
        None => {}
    }
    if let Some(layout) = Layout::of(head).or_else(|| Layout::of_blank(names::split_suffix(name).0, head, length)) {
        return Ok(Kind::HardDisc(layout));
    }
    // A size alone says little: a screen in mode 15 is as long as an S disc.
    let is_named = is_named_as_disc(name);
    let is_amiga = floppy::Format::of_image(head).is_err_and(|error| error == ImageError::Amiga);
    if is_amiga || !has_catalogue && is_named && [901_120, 1_802_240].contains(&length) {
        Err(Error::Foreign(ImageError::Amiga.to_string()))
    } else if has_catalogue && length <= 4 << 20 {
        Ok(Kind::Sectors)
    } else if let Some(error) = known_stranger(name, head, length) {
        Err(error)
    } else if floppy_size(length) && is_named {
        Ok(Kind::Sectors)
    } else if rom::may_be_part(length) || rom::starts_like_risc_os_3(head) && length <= rom::MAX_SIZE {
        Ok(Kind::MaybeRom)
    } else {
        Err(Error::Unrecognised)
    }
}

pub(crate) fn floppy_size(length: u64) -> bool {
    [160, 320, 360, 640, 720, 800, 1440, 1600].map(|kilobytes| kilobytes << 10).contains(&length)
}

pub(crate) fn is_runnable(number: u16) -> bool {
    use file_type::{ABSOLUTE, BASIC, MODULE, OBEY, UTILITY};
    matches!(number, ABSOLUTE | BASIC | MODULE | OBEY | UTILITY)
}

/// Formats that people may well hold, and that we do not read.
fn known_stranger(name: &str, head: &[u8], length: u64) -> Option<Error> {
    const UNPACK: &str = "unpack it with another tool, and open what it holds";
    const STRANGERS: [(usize, &[u8], &str, &str); 3] = [
        (0, b"Rar!\x1A\x07", "a RAR archive", UNPACK),
        (0, b"MComprHD", "MAME's CHD image", "turn it into a raw image with chdman"),
        (0, b"CAPS\0", "an IPF image", "convert it to HFE or SCP"),
    ];
    let found = STRANGERS.iter().find(|(at, mark, ..)| head.get(*at..).is_some_and(|rest| rest.starts_with(mark)));
    // Its catalogue takes two sectors.
    let is_dfs = has_extension(name, &["ssd", "dsd"]) && length >= 512;
    let dfs = || Error::Foreign("this is a BBC Micro's DFS disc image: open it in a BBC Micro emulator".into());
    let unsupported = found.map(|(.., what, remedy)| format!("it is {what}, which is not supported; {remedy}"));
    unsupported.map(Error::Unsupported).or_else(|| is_dfs.then(dfs))
}
