//! The RISC OS name that a host file asks for, and the host names that a RISC OS file could have.

use std::ffi::{OsStr, OsString};

use sha2::{Digest, Sha256};
use syracuse_media::file_type;
use syracuse_media::names::{self, Suffix};
use syracuse_media::volume::{Entry, fold};

/// Seen on RISC OS 3.10: `*Ex` and `*Info` fail at a name of 52 characters, and `*Copy` and `*Wipe` skip one of 68.
pub(super) const LONGEST_NAME: usize = 48;
/// What comes before a tag.
const TAG_MARK: char = '~';
const TAG_LENGTH: usize = 4;
/// Without the letters that look like digits.
const TAG_LETTERS: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
/// With its slash.
const LONGEST_EXTENSION: usize = 6;

/// A host name as text. One that is not UTF-8 was probably copied byte for byte from a RISC OS disc.
pub(crate) fn text_of(host_name: &OsStr) -> String {
    match host_name.to_str() {
        Some(text) => text.to_owned(),
        None => host_name.as_encoded_bytes().iter().map(|&byte| char::from(byte)).collect(),
    }
}

pub(super) fn suffix_of(host_name: &OsStr) -> Option<Suffix> {
    names::split_suffix(&text_of(host_name)).1
}

/// A host name without its `,xxx` or `,load-exec`.
pub(super) fn stem_of(host_name: &OsStr) -> OsString {
    let text = text_of(host_name);
    let stem = names::split_suffix(&text).0;
    #[cfg(unix)]
    if host_name.to_str().is_none() {
        let bytes = &host_name.as_encoded_bytes()[..stem.chars().count()];
        return <OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).to_owned();
    }
    stem.into()
}

/// The name that a host file has unless a neighbour has it first. It depends on nothing but the host name.
pub(super) fn own_name(host_name: &OsStr) -> String {
    fitted(&full_name(host_name))
}

/// A name as it is shown, which is with a tag in place of its end if it is too long. Either form finds the object.
pub(super) fn fitted(name: &str) -> String {
    if name.chars().count() <= LONGEST_NAME { name.to_owned() } else { tagged(name, fold(name).as_bytes()) }
}

/// A host name that RISC OS cannot hold is spelled as nearly as it can be, with a tag to tell it from others like it.
pub(super) fn full_name(host_name: &OsStr) -> String {
    let text = text_of(host_name);
    let stem = names::split_suffix(&text).0;
    let mut name = String::new();
    let mut is_exact = true;
    for letter in names::letters_from_host(stem) {
        match letter {
            Ok(letter) => name.push(letter),
            Err(foreign) => {
                name += &in_latin_letters(foreign);
                is_exact = false;
            }
        }
    }
    // RISC OS would take `<this>` for a variable, and act on whatever file that named.
    if stem.split_once('<').is_some_and(|(_, rest)| rest.contains('>')) {
        name = name.replace(['<', '>'], "_");
        is_exact = false;
    }
    if is_exact { name } else { tagged(&name, stem.as_bytes()) }
}

fn in_latin_letters(foreign: char) -> String {
    let spelling: String = any_ascii::any_ascii_char(foreign).chars().filter(char::is_ascii_alphanumeric).collect();
    if spelling.is_empty() { "_".into() } else { spelling }
}

/// A name with a tag that is made from `seed`, before its extension. It is cut short before the tag if it must be.
pub(super) fn tagged(name: &str, seed: &[u8]) -> String {
    let hash = Sha256::digest(seed);
    let letter = |byte: &u8| char::from(TAG_LETTERS[usize::from(*byte) % TAG_LETTERS.len()]);
    let tag: String = hash.iter().take(TAG_LENGTH).map(letter).collect();
    format!("{}{tag}{}", start_of_tagged(name), split_extension(name).1)
}

/// How every [`tagged`] form of a name starts.
pub(super) fn start_of_tagged(name: &str) -> String {
    let (start, extension) = split_extension(name);
    let room = LONGEST_NAME - TAG_MARK.len_utf8() - TAG_LENGTH - extension.chars().count();
    start.chars().take(room).chain([TAG_MARK]).collect()
}

/// `notes/txt` becomes `notes~word/txt`.
pub(super) fn marked(name: &str, word: &str) -> String {
    let (start, extension) = split_extension(name);
    format!("{start}{TAG_MARK}{word}{extension}")
}

fn split_extension(name: &str) -> (&str, &str) {
    let is_extension = |&at: &usize| at > 0 && name.len() - at <= LONGEST_EXTENSION;
    name.split_at(name.rfind('/').filter(is_extension).unwrap_or(name.len()))
}

/// Whether a host name, with no `.inf` file, gives a file its type or addresses.
pub(super) fn gives_addresses(host_name: &OsStr, entry: &Entry) -> bool {
    match names::addressing(&text_of(host_name)) {
        Suffix::Type(number) => entry.file_type() == Some(number),
        Suffix::Addresses { load, exec } => (load, exec) == (entry.load, entry.exec),
    }
}

/// Whether a host name has a suffix that disagrees with a file's type or addresses.
pub(super) fn has_false_suffix(host_name: &OsStr, entry: &Entry) -> bool {
    suffix_of(host_name).is_some() && !gives_addresses(host_name, entry)
}

/// Whether a host name's suffix only repeats what its extension says, as in `logo.png,b60`.
pub(super) fn has_needless_suffix(host_name: &OsStr) -> bool {
    let by_extension = names::addressing(&text_of(&stem_of(host_name)));
    by_extension != Suffix::Type(file_type::TEXT) && suffix_of(host_name) == Some(by_extension)
}

/// Host names to try for an object, the best first. The `hints` are tried as they are, and then with a new suffix.
pub(super) fn host_names(entry: &Entry, hints: &[OsString]) -> Vec<OsString> {
    let plain = names::to_host(&entry.name);
    // The same name spelled another way, for when something that RISC OS cannot see has the usual one.
    let escaped = names::with_first_escaped(&plain);
    let mut host_names = hints.to_vec();
    for hint in hints.iter().cloned().chain([plain.into(), escaped.into()]) {
        let stem = stem_of(&hint);
        let mut suffixed = stem.clone();
        suffixed.push(names::suffix_text(entry));
        host_names.extend([hint, stem, suffixed]);
    }
    host_names.dedup();
    host_names
}
