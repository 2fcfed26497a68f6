//! RISC OS names on a host, and host names in RISC OS.
//!
//! The conventions are those that other emulators' HostFS and most archives share: `.` and `/` swap, as do `?<>` and
//! `#$^`; a hard space is a space; and a `,xxx` or `,load-exec` suffix, or a `.inf` file, holds the addresses. Whatever
//! else a host could not store, or would take for more than a name, is written `%XX`.

mod extensions;
pub mod tags;

use crate::file_type;
use crate::files::entry::Entry;
use crate::text::hexadecimal;
use unicode_normalization::UnicodeNormalization;

/// What the end of a host name says about the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suffix {
    Type(u16),
    Addresses { load: u32, exec: u32 },
}

impl Suffix {
    /// The load and execution addresses of a file last changed at `date`.
    pub fn addresses(self, date: u64) -> (u32, u32) {
        match self {
            Suffix::Type(number) => file_type::stamp(number, date),
            Suffix::Addresses { load, exec } => (load, exec),
        }
    }
}

/// RISC OS's characters, then the host's.
const SWAPS: [(&str, &str); 2] = [("/?<>\u{A0}", ".#$^ "), syracuse_riscos::charset::ADDITIONS];

fn swaps() -> impl Iterator<Item = (char, char)> {
    SWAPS.iter().flat_map(|(ours, hosts)| ours.chars().zip(hosts.chars()))
}

/// The host's character for one of RISC OS's.
fn swap_to_host(c: char) -> char {
    // Most of a name is spared the search.
    if c.is_ascii_alphanumeric() {
        return c;
    }
    swaps().find(|swap| swap.0 == c).map_or(c, |swap| swap.1)
}

fn is_valid_char(c: char) -> bool {
    matches!(c, '!'..='~' | '\u{80}'..='\u{FF}') && !"\"#$%&*.:@\\^|".contains(c)
}

/// Whether RISC OS can spell this name in a path.
pub fn is_valid(name: &str) -> bool {
    (1..=255).contains(&name.chars().count()) && name.chars().all(is_valid_char)
}

/// The RISC OS name for a host's file, always a valid one, and what its suffix says.
pub fn from_host(host_name: &str) -> (String, Option<Suffix>) {
    let (stem, suffix) = split_suffix(host_name);
    let name: String = letters_from_host(stem).into_iter().map(|letter| letter.unwrap_or('_')).take(255).collect();
    (if name.is_empty() { "_".into() } else { name }, suffix)
}

/// RISC OS's letter for each of a host name's, or as an error the host's own where RISC OS has none.
pub fn letters_from_host(stem: &str) -> Vec<Result<char, char>> {
    // macOS keeps accents apart from their letters.
    let stem: String = stem.chars().take(1024).nfc().collect();
    let (mut letters, mut rest) = (Vec::new(), stem.as_str());
    while let Some(first) = rest.chars().next() {
        let escaped = rest.strip_prefix('%').and_then(|digits| hexadecimal(digits.get(..2)?));
        let c = escaped.map_or(first, |code| char::from(code as u8));
        rest = &rest[if escaped.is_some() { 3 } else { first.len_utf8() }..];
        let swapped = || swaps().find(|swap| swap.1 == c).map(|swap| swap.0);
        letters.push(if is_valid_char(c) { Ok(c) } else { swapped().ok_or(c) });
    }
    letters
}

/// What a host name says of a file's type or addresses: by its suffix, or else by its extension, or else that it is text.
pub fn addressing(host_name: &str) -> Suffix {
    let (stem, suffix) = split_suffix(host_name);
    suffix.unwrap_or_else(|| Suffix::Type(extensions::file_type(stem).unwrap_or(file_type::TEXT)))
}

/// Parts `name,feb` or `name,8000-A614` at its comma.
pub fn split_suffix(host_name: &str) -> (&str, Option<Suffix>) {
    let split = host_name.rsplit_once(',').filter(|(stem, _)| !stem.is_empty()).and_then(|(stem, suffix)| {
        let suffix = match suffix.split_once('-') {
            Some((load, exec)) => Suffix::Addresses { load: hexadecimal(load)?, exec: hexadecimal(exec)? },
            None if suffix.len() == 3 => Suffix::Type(hexadecimal(suffix)? as u16),
            None => return None,
        };
        Some((stem, Some(suffix)))
    });
    split.unwrap_or((host_name, None))
}

/// One path component that means only itself on every platform. [`from_host`] gives a valid name back.
pub fn to_host(name: &str) -> String {
    let swapped: String = name.chars().map(swap_to_host).collect();
    let false_suffix = split_suffix(&swapped).1.and(swapped.rfind(','));
    let is_device = is_windows_device(&swapped);
    let mut host_name = String::new();
    for (at, c) in swapped.char_indices() {
        // Windows drops a final dot or space; escaping them also defuses `.` and `..`.
        let dropped = at + 1 == swapped.len() && matches!(c, '.' | ' ');
        if c > '\u{FF}' && !swaps().any(|swap| swap.1 == c) {
            host_name.push('_');
        } else if c.is_control()
            || "\"%*:\\|".contains(c)
            || dropped
            || false_suffix == Some(at)
            || is_device && at == 0
        {
            host_name += &format!("%{:02X}", u32::from(c));
        } else {
            host_name.push(c);
        }
    }
    if host_name.is_empty() { "_".into() } else { host_name }
}

fn is_windows_device(host_name: &str) -> bool {
    let stem = host_name.split('.').next().unwrap_or_default().trim_end_matches(' ').to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or_else(|| stem.strip_prefix("LPT"));
    matches!(stem.as_str(), "CON" | "PRN" | "AUX" | "NUL" | "CONIN$" | "CONOUT$" | "CLOCK$")
        || port.is_some_and(|number| number.chars().count() == 1 && "0123456789¹²³".contains(number))
}

/// Another spelling of a host name, which [`from_host`] takes for the same.
pub fn with_first_escaped(host_name: &str) -> String {
    let mut rest = host_name.chars();
    let first = rest.next().filter(|&first| first != '%');
    let ours = first.map(|first| swaps().find(|swap| swap.1 == first).map_or(first, |swap| swap.0));
    ours.map_or_else(|| host_name.to_owned(), |ours| format!("%{:02X}{}", u32::from(ours), rest.as_str()))
}

/// The `,xxx` or `,load-exec` that holds an object's type or addresses. A directory has none.
pub fn suffix_text(entry: &Entry) -> String {
    match entry.file_type() {
        _ if entry.is_directory => String::new(),
        Some(number) => format!(",{number:03x}"),
        None => format!(",{:x}-{:x}", entry.load, entry.exec),
    }
}

/// The name under which a host keeps this object with its type or addresses. Text seldom needs a suffix.
pub fn host_name(entry: &Entry) -> String {
    let name = to_host(&entry.name);
    let passes_for_text =
        addressing(&name) == Suffix::Type(file_type::TEXT) && !is_litter(&name) && inf_subject(&name).is_none();
    let is_bare = passes_for_text && entry.file_type() == Some(file_type::TEXT);
    unlike_litter(if is_bare { name } else { name + &suffix_text(entry) })
}

/// The name under which a host keeps an object whose type and addresses are held elsewhere. It has a suffix only if it
/// would otherwise pass for litter or for a `.inf` file.
pub fn bare_host_name(entry: &Entry) -> String {
    let name = to_host(&entry.name);
    if is_litter(&name) || inf_subject(&name).is_some() { host_name(entry) } else { name }
}

/// The same name, spelled so that it is not dropped when it is read back.
pub fn unlike_litter(host_name: String) -> String {
    if is_litter(&host_name) { with_first_escaped(&host_name) } else { host_name }
}

/// Whether macOS or Windows left this behind.
pub fn is_litter(host_name: &str) -> bool {
    const LITTER: [&str; 14] = [
        "__MACOSX",
        ".DS_Store",
        ".AppleDouble",
        ".Spotlight-V100",
        ".Trashes",
        ".fseventsd",
        ".TemporaryItems",
        ".localized",
        "Icon\r",
        "Thumbs.db",
        "ehthumbs.db",
        "desktop.ini",
        "$RECYCLE.BIN",
        "System Volume Information",
    ];
    host_name.starts_with("._")
        || host_name.ends_with(":Zone.Identifier")
        || LITTER.iter().any(|litter| litter.eq_ignore_ascii_case(host_name))
}

/// The host name of the file that a `.inf` file describes.
pub fn inf_subject(host_name: &str) -> Option<&str> {
    let (subject, extension) = host_name.rsplit_once('.')?;
    (!subject.is_empty() && extension.eq_ignore_ascii_case("inf")).then_some(subject)
}

/// A RISC OS name or path for a person to read: Acorn's own characters in Unicode, and nothing that a terminal obeys.
pub fn display(name: &str) -> String {
    let unicode = |c: char| if c.is_ascii() { c } else { swap_to_host(c) };
    crate::text::printable(&name.chars().map(unicode).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn host_names_give_names_and_suffixes() {
        assert_eq!(from_host("!Run,FEB"), ("!Run".into(), Some(Suffix::Type(0xFEB))));
        assert_eq!(
            from_host("Code,8000-A614"),
            ("Code".into(), Some(Suffix::Addresses { load: 0x8000, exec: 0xA614 }))
        );
        assert_eq!(from_host("cafe\u{301} 1,5.txt"), ("café\u{A0}1,5/txt".into(), None));
        assert_eq!(from_host("^:日™").0, ">__\u{8D}");
        assert_eq!(from_host(",fff"), (",fff".into(), None));
    }

    #[test]
    fn dangerous_names_are_defused() {
        for (name, host) in [
            ("//", ".%2E"),
            ("..", ".%2E"),
            ("/", "%2E"),
            ("../x", "...x"),
            ("C:\\x", "C%3A%5Cx"),
            ("nul/txt", "%6Eul.txt"),
            ("COM¹", "%43OM¹"),
            ("a\x1Bb", "a%1Bb"),
            ("a,ff8", "a%2Cff8"),
            ("", "_"),
        ] {
            assert_eq!(to_host(name), host);
        }
    }

    #[test]
    fn text_keeps_its_suffix_where_a_bare_name_would_be_hidden() {
        let text = |name: &str| host_name(&Entry { name: name.into(), load: 0xFFFF_FF00, ..Entry::default() });
        assert_eq!(["ReadMe", "x/inf", "Thumbs/db"].map(text), ["ReadMe", "x.inf,fff", "Thumbs.db,fff"]);
        assert_eq!(["a/txt", "a/png"].map(text), ["a.txt", "a.png,fff"]);
    }

    #[test]
    fn an_extension_gives_a_type_unless_there_is_a_suffix() {
        let types = [0xB60, 0xF89, 0xFFD, 0xFFF, 0xFFF, 0xFFF].map(Suffix::Type);
        assert_eq!(["a.PNG", "a.tar.gz", "a.png,ffd", "a.txt", ".png", "png"].map(addressing), types);
    }

    #[test]
    fn an_escaped_name_is_the_same_name() {
        for host_name in ["Thumbs.db", "._x", "€1", "é", " a", "%43ON"] {
            assert_eq!(from_host(&with_first_escaped(host_name)), from_host(host_name));
        }
        assert_eq!(with_first_escaped("._x"), "%2F_x");
    }
}
