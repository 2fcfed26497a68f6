//! What a file is, or is named as, so far as that decides who may replace it.

use std::io::{self, Read, Seek};
use std::path::Path;

use syracuse_media::{Error, Media, text};
use syracuse_timeline::State;

/// Enough for every signature, and to tell text from other bytes.
const HEAD_SIZE: u64 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Disc,
    Archive,
    Rom,
    /// A save state or a recording.
    State,
    /// An overlay, or any other file that we keep for ourselves.
    SavedChanges,
    Png,
    Wav,
    Avi,
    /// Of SWIs or files.
    Log,
    Trace,
    Profile,
    Symbols,
    Listing,
    Text,
    /// Text with a syntax, such as CSV or HTML. Only a guest writes it.
    Markup,
    /// A format that nothing of ours writes.
    Foreign,
    /// The length of a disc image, or the first bytes of an archive, with nothing else to bear that out.
    Doubtful,
    Unknown,
}

/// Extensions, and RISC OS types as suffixes.
const NAMES: [(Format, &str); 11] = [
    (Format::Disc, "adf adl adm ads adz apd hdf hd4 hd5 hfe jfd scp ipf ssd dsd fcd fce"),
    (Format::Archive, "zip arc spk spark gz tgz tar 7z rar xz txz bz2 tbz tbz2 zst z ddc 3fb a91 68e fca d96"),
    (Format::Rom, "rom"),
    (Format::State, "systate syrec"),
    (Format::SavedChanges, "overlay history"),
    (Format::Png, "png"),
    (Format::Wav, "wav"),
    (Format::Avi, "avi"),
    (Format::Text, "txt log md lst sym folded"),
    (Format::Markup, "htm html json xml csv toml"),
    (
        Format::Foreign,
        "jpg jpeg gif bmp tif tiff webp svg mp3 flac ogg aif aiff m4a mp4 mkv mov webm \
         pdf doc docx odt xls xlsx iso elf exe",
    ),
];

const SIGNATURES: [(Format, usize, &[u8]); 10] = [
    (Format::Archive, 0, b"Rar!\x1A\x07"),
    (Format::Png, 0, b"\x89PNG\r\n\x1A\n"),
    (Format::Wav, 8, b"WAVEfmt "),
    (Format::Avi, 8, b"AVI LIST"),
    (Format::Foreign, 0, b"\x7FELF"),
    (Format::Foreign, 0, b"%PDF-"),
    (Format::Foreign, 0, b"GIF87a"),
    (Format::Foreign, 0, b"GIF89a"),
    (Format::Foreign, 6, b"JFIF\0"),
    (Format::Foreign, 6, b"Exif\0"),
];

impl Format {
    pub(super) fn of_name(path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let Some((_, ending)) = name.rsplit_once(['.', ',']) else { return Self::Unknown };
        let listed = NAMES.iter().find(|(_, endings)| endings.split(' ').any(|listed| listed == ending));
        listed.map_or(Self::Unknown, |(format, _)| *format)
    }

    pub(super) fn of_contents(mut file: impl Read + Seek) -> io::Result<Self> {
        let mut head = Vec::new();
        file.rewind()?;
        file.by_ref().take(HEAD_SIZE).read_to_end(&mut head)?;
        if State::is_state(&head) {
            return Ok(Self::State);
        }
        for (format, place, signature) in SIGNATURES {
            if head.get(place..).is_some_and(|rest| rest.starts_with(signature)) {
                return Ok(format);
            }
        }
        Ok(match (Self::of_media(file), Self::of_any_text(&head)) {
            (Some(Self::Doubtful) | None, Some(format)) => format,
            (Some(format), _) => format,
            (None, None) if head.starts_with(b"Syracuse ") => Self::SavedChanges,
            (None, None) => Self::Unknown,
        })
    }

    fn of_media(file: impl Read + Seek) -> Option<Self> {
        let options = syracuse_media::Options { outer_only: true, ..Default::default() };
        // With a disc's extension, an image that has no catalogue is told by its size.
        match syracuse_media::open("image.adf", file, &options) {
            Ok(Media::Floppies(discs)) => {
                let is_told_by_size = |disc: &syracuse_media::Disc| {
                    disc.rewritable && syracuse_media::mount(disc.floppy.clone()).is_err()
                };
                Some(if discs.iter().all(is_told_by_size) { Self::Doubtful } else { Self::Disc })
            }
            Ok(Media::Rom(_)) => Some(Self::Rom),
            Ok(Media::Files(_)) | Err(Error::PasswordNeeded) => Some(Self::Archive),
            Ok(_) => Some(Self::Disc),
            Err(Error::Unrecognised | Error::Empty) => None,
            Err(_) => Some(Self::Doubtful),
        }
    }

    /// UTF-16 with no byte-order mark is not read, but it is someone's text all the same.
    fn of_any_text(head: &[u8]) -> Option<Self> {
        let marked = [b"\xFF\xFE", b"\xFE\xFF"].map(|mark| text::decode(&[mark, head].concat()));
        // Any bytes at all make some text when they are taken in pairs, but it is seldom mostly ASCII.
        let is_likely = |text: &&String| text.chars().filter(char::is_ascii).count() * 2 > text.chars().count();
        Self::of_text(&text::decode(head)).or_else(|| Self::of_text(marked.iter().find(is_likely)?))
    }

    fn of_text(text: &str) -> Option<Self> {
        let is_binary = |character: char| character.is_ascii_control() && !character.is_ascii_whitespace();
        // Without a line end, a run of one letter is more likely part of a screen.
        let has_words = text.contains(['\n', '\r']) || text.trim().contains(' ');
        if text.contains(is_binary) || !has_words {
            return None;
        }
        let mut lines = text.lines();
        let first = lines.next().unwrap_or_default();
        let second = lines.next().unwrap_or_default();
        Some(if is_traced_instruction(first) || (first.ends_with(':') && is_traced_instruction(second)) {
            Self::Trace
        } else if is_logged_call(first) {
            Self::Log
        } else if is_folded_stack(first) {
            Self::Profile
        } else if is_symbol(first) {
            Self::Symbols
        } else if first.starts_with("; file ") && is_listed_line(second) {
            Self::Listing
        } else {
            Self::Text
        })
    }

    pub(super) fn is_text(self) -> bool {
        matches!(self, Self::Text | Self::Trace | Self::Log | Self::Profile | Self::Symbols | Self::Listing)
    }

    pub(super) fn description(self) -> &'static str {
        match self {
            Self::Disc => "a disc image",
            Self::Archive => "an archive",
            Self::Rom => "a ROM",
            Self::State => "a save state or a recording",
            Self::SavedChanges => "a disc's saved changes",
            Self::Png => "a PNG picture",
            Self::Wav => "a WAV sound",
            Self::Avi => "an AVI video",
            Self::Log => "a log of SWIs or files",
            Self::Trace => "a trace",
            Self::Profile => "a profile",
            Self::Symbols => "a list of symbols",
            Self::Listing => "a listing",
            Self::Text => "a text file",
            Self::Doubtful => "perhaps a disc image or an archive",
            Self::Markup | Self::Foreign | Self::Unknown => "a file of another kind",
        }
    }
}

fn is_number(text: &str) -> bool {
    text.parse::<u64>().is_ok()
}

fn is_hex_word(text: &str) -> bool {
    text.len() == 8 && u32::from_str_radix(text, 16).is_ok()
}

/// `0.100000125 00008000 E3A00001 MOV r0,#1`
fn is_traced_instruction(line: &str) -> bool {
    let fields: Vec<&str> = line.splitn(4, ' ').collect();
    matches!(fields[..], [time, address, code, _] if time.parse::<f64>().is_ok() && is_hex_word(address) && is_hex_word(code))
}

/// `0.100000 swi OS_Byte 19`, or `file` in the place of `swi`.
fn is_logged_call(line: &str) -> bool {
    let fields: Vec<&str> = line.splitn(3, ' ').collect();
    matches!(fields[..], [time, "swi" | "file", _] if time.parse::<f64>().is_ok())
}

/// `(outermost);Outer;Inner 1200`
fn is_folded_stack(line: &str) -> bool {
    line.starts_with("(outermost)") && line.rsplit_once(' ').is_some_and(|(_, cycles)| is_number(cycles))
}

/// `Start = &00008000`
fn is_symbol(line: &str) -> bool {
    line.split_once(" = &").is_some_and(|(_, value)| is_hex_word(value.trim_end_matches(" ; constant")))
}

/// An address and a word, or blanks in their place, and then a line's number.
fn is_listed_line(line: &str) -> bool {
    const CODE_WIDTH: usize = 18;
    let Some((code, rest)) = line.split_at_checked(CODE_WIDTH) else { return false };
    code.split_whitespace().all(is_hex_word) && rest.split_whitespace().next().is_some_and(is_number)
}
