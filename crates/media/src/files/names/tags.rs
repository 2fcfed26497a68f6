//! Tags, which keep apart the host names that RISC OS would spell alike. Folders and archives share them.

use sha2::{Digest, Sha256};

/// Seen on RISC OS 3.10: `*Ex` and `*Info` fail at a name of 52 characters, and `*Copy` and `*Wipe` skip one of 68.
pub const LONGEST_NAME: usize = 48;
/// What comes before a tag.
const TAG_MARK: char = '~';
const TAG_LENGTH: usize = 4;
/// Without the letters that look like digits.
const TAG_LETTERS: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
/// With its slash.
const LONGEST_EXTENSION: usize = 6;

/// A host name that RISC OS cannot hold is spelled as nearly as it can be, with a tag to tell it from others like it.
pub fn spelled(host_name: &str) -> String {
    let stem = super::split_suffix(host_name).0;
    let mut name = String::new();
    let mut is_exact = true;
    for letter in super::letters_from_host(stem) {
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
pub fn tagged(name: &str, seed: &[u8]) -> String {
    let hash = Sha256::digest(seed);
    let letter = |byte: &u8| char::from(TAG_LETTERS[usize::from(*byte) % TAG_LETTERS.len()]);
    let tag: String = hash.iter().take(TAG_LENGTH).map(letter).collect();
    format!("{}{tag}{}", start_of_tagged(name), split_extension(name).1)
}

/// A name without its tag, if it has what looks like one.
pub fn untagged(name: &str) -> Option<String> {
    let (stem, extension) = split_extension(name);
    let (start, tag) = stem.rsplit_once(TAG_MARK)?;
    let is_tag = tag.len() == TAG_LENGTH && tag.bytes().all(|letter| TAG_LETTERS.contains(&letter));
    is_tag.then(|| format!("{start}{extension}"))
}

/// How every [`tagged`] form of a name starts.
pub fn start_of_tagged(name: &str) -> String {
    let (start, extension) = split_extension(name);
    let room = LONGEST_NAME - TAG_MARK.len_utf8() - TAG_LENGTH - extension.chars().count();
    start.chars().take(room).chain([TAG_MARK]).collect()
}

/// `notes/txt` becomes `notes~word/txt`.
pub fn marked(name: &str, word: &str) -> String {
    let (start, extension) = split_extension(name);
    format!("{start}{TAG_MARK}{word}{extension}")
}

fn split_extension(name: &str) -> (&str, &str) {
    let is_extension = |&at: &usize| at > 0 && name.len() - at <= LONGEST_EXTENSION;
    name.split_at(name.rfind('/').filter(is_extension).unwrap_or(name.len()))
}
