//! BASIC programs that `*Run` would not start as they stand: listings in plain text, and tokens with no file type.

mod recognise;

pub(crate) use syracuse_basic::listing::tokenise;
use syracuse_media::file_type;
use syracuse_media::volume::{Entry, Volume};
use syracuse_riscos::basic::Program;

use self::recognise::why_not;

/// The type that some editors give a listing.
const BASIC_TEXT: u16 = 0xFD1;
/// The ends of listings' names, as RISC OS shows them.
const EXTENSIONS: [&str; 3] = ["/bas", "/bbc", "/basic"];
/// A file is judged by this much of its start.
pub(super) const SAMPLE_BYTES: usize = 4096;

/// How a file holds a program.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Tokens,
    Text,
}

fn has_extension(name: &str) -> bool {
    let name = name.to_lowercase();
    EXTENSIONS.iter().any(|extension| name.ends_with(extension))
}

/// Whether a file's name or type says that it is a listing.
pub(crate) fn is_named_as_one(entry: &Entry) -> bool {
    entry.file_type() == Some(BASIC_TEXT) || has_extension(&entry.name) && may_be_basic(entry)
}

/// Whether a file's type leaves it open that it is BASIC.
pub(super) fn may_be_basic(entry: &Entry) -> bool {
    let is_vague = match entry.file_type() {
        Some(file_type) => [file_type::TEXT, file_type::DATA, file_type::BASIC, BASIC_TEXT].contains(&file_type),
        None => entry.load == 0 && entry.exec == 0,
    };
    is_vague && !entry.is_directory
}

/// How a file that starts with `bytes` holds BASIC, if it does.
pub(super) fn form_of(entry: &Entry, bytes: &[u8]) -> Option<Form> {
    if !may_be_basic(entry) {
        return None;
    }
    let sample = &bytes[..bytes.len().min(SAMPLE_BYTES)];
    if starts_as_tokens(sample) {
        return Some(Form::Tokens);
    }
    let text = syracuse_text::decode_checked(sample).ok()?;
    recognise::is_listing(&text, is_named_as_one(entry)).then_some(Form::Text)
}

/// As [`form_of`], for a file on a disc.
pub(crate) fn form_on(volume: &mut dyn Volume, path: &[String], entry: &Entry) -> Option<Form> {
    if !may_be_basic(entry) {
        return None;
    }
    form_of(entry, &volume.read(path, 0, SAMPLE_BYTES as u32).ok()?)
}

/// What to tell someone whose text is named as a listing, and is none.
pub(crate) fn not_one(text: &str) -> String {
    format!("it is not a BBC BASIC listing: {}", why_not(text))
}

/// What to tell someone who opened a file of no known kind, if they may have taken it for a listing.
pub(crate) fn refusal(name: &str, sample: &[u8]) -> Option<String> {
    if starts_as_windows_tokens(sample) {
        return Some("it is tokenised for BBC BASIC for Windows or SDL; save it from there as text".into());
    }
    let is_plain = |text: &str| text.chars().all(|it| !it.is_ascii_control() || it.is_ascii_whitespace());
    match syracuse_text::decode_checked(sample) {
        Ok(text) if has_extension(name) => Some(not_one(&text)),
        Ok(text) if is_plain(&text) && !text.trim().is_empty() => {
            Some(format!("it is not a disc image, an archive, a ROM or a BBC BASIC listing: {}", why_not(&text)))
        }
        Err(not_text) if has_extension(name) => Some(not_text.to_string()),
        _ => None,
    }
}

/// Whether a sample is a program with a line in it, or lines of one that runs on past the sample.
fn starts_as_tokens(sample: &[u8]) -> bool {
    if let Some(program) = Program::parse(sample) {
        return !program.lines.is_empty();
    }
    let mut rest = sample;
    while let [b'\r', _, _, length @ 4..=0xFF, ..] = *rest {
        rest = rest.get(usize::from(length)..).unwrap_or_default();
    }
    // A text may start with a carriage return too, but has none at every length's end.
    sample.len() == SAMPLE_BYTES && rest.len() < 4
}

/// There, a line starts with its length and ends with a carriage return, and a length of zero ends the program.
fn starts_as_windows_tokens(sample: &[u8]) -> bool {
    let mut rest = sample;
    while let Some((line, after)) = rest.first().and_then(|length| rest.split_at_checked(usize::from(*length))) {
        if !line.ends_with(b"\r") {
            return rest.len() < sample.len() && rest.starts_with(b"\0\xFF\xFF");
        }
        rest = after;
    }
    sample.len() == SAMPLE_BYTES
}
