//! The RISC OS name that a host file asks for, and the host names that a RISC OS file could have.

use std::ffi::{OsStr, OsString};

use syracuse_media::file_type;
pub(crate) use syracuse_media::names::tags::{LONGEST_NAME, marked, start_of_tagged, tagged};
use syracuse_media::names::{self, Suffix};
use syracuse_media::volume::{Entry, fold};

use crate::store::text_of;

pub(crate) fn suffix_of(host_name: &OsStr) -> Option<Suffix> {
    names::split_suffix(&text_of(host_name)).1
}

/// A host name without its `,xxx` or `,load-exec`.
pub(crate) fn stem_of(host_name: &OsStr) -> OsString {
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
pub(crate) fn own_name(host_name: &OsStr) -> String {
    fitted(&full_name(host_name))
}

/// A name as it is shown, which is with a tag in place of its end if it is too long. Either form finds the object.
pub(crate) fn fitted(name: &str) -> String {
    if name.chars().count() <= LONGEST_NAME { name.to_owned() } else { tagged(name, fold(name).as_bytes()) }
}

/// However long it is.
pub(crate) fn full_name(host_name: &OsStr) -> String {
    names::tags::spelled(&text_of(host_name))
}

/// Whether a host name, with no `.inf` file, gives a file its type or addresses.
pub(crate) fn gives_addresses(host_name: &OsStr, entry: &Entry) -> bool {
    match names::addressing(&text_of(host_name)) {
        Suffix::Type(number) => entry.file_type() == Some(number),
        Suffix::Addresses { load, exec } => (load, exec) == (entry.load, entry.exec),
    }
}

/// Whether a host name has a suffix that disagrees with a file's type or addresses.
pub(crate) fn has_false_suffix(host_name: &OsStr, entry: &Entry) -> bool {
    suffix_of(host_name).is_some() && !gives_addresses(host_name, entry)
}

/// Whether a host name's suffix only repeats what its extension says, as in `logo.png,b60`.
pub(crate) fn has_needless_suffix(host_name: &OsStr) -> bool {
    let by_extension = names::addressing(&text_of(&stem_of(host_name)));
    by_extension != Suffix::Type(file_type::TEXT) && suffix_of(host_name) == Some(by_extension)
}

/// Host names to try for an object, the best first. The `hints` are tried as they are, and then with a new suffix.
pub(crate) fn host_names(entry: &Entry, hints: &[OsString]) -> Vec<OsString> {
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
