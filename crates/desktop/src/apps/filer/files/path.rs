//! Full names, taken apart and put together.

use syracuse_kernel::{Error, Result};
use syracuse_riscos::error;

/// Two of these must fit one call's strings.
const LONGEST: usize = 360;

pub fn checked(path: String) -> Result<String> {
    if path.chars().count() > LONGEST {
        return Err(Error::new(error::PATH_TOO_LONG, "The name is too long"));
    }
    Ok(path)
}

pub fn join(directory: &str, leaf: &str) -> Result<String> {
    checked(format!("{directory}.{leaf}"))
}

/// The full name of an object that a disc or another task has named. A name is refused if FileSwitch or the command
/// line would take it for something else: two words, a wildcard, a variable or another directory.
pub fn child(directory: &str, name: &str) -> Result<String> {
    let path = join(directory, name)?;
    let is_special = |character: char| character <= ' ' || "\"#$%&*.:@\\^|\x7F".contains(character);
    let has_variable = path.split_once('<').is_some_and(|(_, rest)| rest.contains('>'));
    if name.is_empty() || name.contains(is_special) || has_variable {
        let name = name.replace(char::is_control, "?");
        return Err(Error::new(error::BAD_FILE_NAME, format!("The name '{name}' cannot be used")));
    }
    Ok(path)
}

/// The filing system and disc of a full name.
pub fn disc(path: &str) -> &str {
    path.split_once('$').map_or(path, |(disc, _)| disc)
}

/// A bare name is taken to be in the directory.
pub fn relative_to(directory: &str, name: &str) -> Result<String> {
    let is_full = name.contains(':') || name.starts_with('<');
    if is_full { checked(name.into()) } else { join(directory, name) }
}

pub fn leaf(path: &str) -> &str {
    path.rsplit(['.', ':']).next().unwrap_or_default()
}

/// A root has none.
pub fn parent(path: &str) -> Option<&str> {
    path.rsplit_once('.').filter(|_| !path.ends_with('$')).map(|(parent, _)| parent)
}

/// What is the same for every way of capitalising a name.
pub fn folded(path: &str) -> String {
    path.to_lowercase()
}

pub fn is_same(one: &str, other: &str) -> bool {
    folded(one) == folded(other)
}

/// Whether a path is that of a directory, or of something anywhere below it.
pub fn is_within(path: &str, directory: &str) -> bool {
    folded(path).strip_prefix(&folded(directory)).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// In the pattern, `#` stands for any character and `*` for any run of them.
pub fn matches(pattern: &str, name: &str) -> bool {
    let name: Vec<char> = folded(name).chars().collect();
    // For each length, whether the pattern so far can match that much of the name.
    let mut fits: Vec<bool> = (0..=name.len()).map(|length| length == 0).collect();
    for wanted in folded(pattern).chars() {
        fits = if wanted == '*' {
            let shortest = fits.iter().position(|&fit| fit).unwrap_or(usize::MAX);
            (0..=name.len()).map(|length| length >= shortest).collect()
        } else {
            let longer = fits.iter().zip(&name).map(|(&fit, &found)| fit && (wanted == '#' || wanted == found));
            std::iter::once(false).chain(longer).collect()
        };
    }
    fits.last() == Some(&true)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_root_has_no_parent() {
        assert_eq!(["ADFS::Disc.$.A", "ADFS::Disc.$", "Resources:$"].map(parent), [Some("ADFS::Disc.$"), None, None]);
    }

    #[test]
    fn a_longer_name_is_not_within_a_shorter() {
        assert_eq!(["$.ab", "$.AB.c", "$.abc"].map(|path| is_within(path, "$.Ab")), [true, true, false]);
    }

    #[test]
    fn wildcards_match_without_regard_to_case() {
        let patterns = ["readme", "r*", "*d#e", "*", "read", "#readme", "*x*"];
        assert_eq!(patterns.map(|pattern| matches(pattern, "ReadMe")), [true, true, true, true, false, false, false]);
    }
}
