//! How the editor counts lines and spells paths.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};

use crate::adapter::target::Target;
use crate::adapter::wire::Arguments;
use crate::error::{Result, refuse};

const ESCAPED_IN_URI: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

#[derive(Default)]
pub(crate) struct Client {
    pub is_initialised: bool,
    counts_lines_from_0: bool,
    counts_columns_from_0: bool,
    uses_uris: bool,
    /// It can be told that what it shows is out of date.
    pub takes_invalidation: bool,
    /// The paths that the editor has used. It may reach them through links, and must be given them as it knows them.
    spellings: BTreeSet<PathBuf>,
    /// How each source has been described, since that takes several looks at the host's files.
    described: BTreeMap<PathBuf, Value>,
    /// The sources whose text must come from us. A reference is an index, plus 1.
    referenced: Vec<PathBuf>,
}

impl Client {
    pub(crate) fn initialised(arguments: &Arguments) -> Result<Self> {
        let uses_uris = match arguments.optional::<String>("pathFormat")?.as_deref() {
            None | Some("path") => false,
            Some("uri") => true,
            Some(other) => refuse!("'pathFormat' is '{other}': give \"path\" or \"uri\""),
        };
        Ok(Self {
            is_initialised: true,
            counts_lines_from_0: arguments.optional("linesStartAt1")? == Some(false),
            counts_columns_from_0: arguments.optional("columnsStartAt1")? == Some(false),
            uses_uris,
            takes_invalidation: arguments.flag("supportsInvalidatedEvent")?,
            ..Self::default()
        })
    }

    /// Ours count from 1.
    pub(crate) fn our_line(&self, theirs: u32) -> u32 {
        theirs.saturating_add(self.counts_lines_from_0.into())
    }

    pub(crate) fn their_line(&self, ours: u32) -> u32 {
        ours.saturating_sub(self.counts_lines_from_0.into())
    }

    pub(crate) fn our_column(&self, theirs: u32) -> u32 {
        theirs.saturating_add(self.counts_columns_from_0.into())
    }

    pub(crate) fn their_column(&self, ours: u32) -> u32 {
        ours.saturating_sub(self.counts_columns_from_0.into())
    }

    /// Reads a path or a `file:` URI, and remembers how it was spelt.
    pub(crate) fn read_path(&mut self, text: &str) -> PathBuf {
        let path = path_of_uri(text).unwrap_or_else(|| text.into());
        if path.is_absolute() && self.spellings.insert(path.clone()) {
            self.described.clear();
        }
        path
    }

    /// The file that a `Source` of the protocol means.
    pub(crate) fn read_source(&mut self, source: &Arguments) -> Result<PathBuf> {
        let reference = source.optional("sourceReference")?.unwrap_or(0);
        match source.optional::<String>("path")? {
            Some(path) => Ok(self.read_path(&path)),
            None if reference > 0 => self.referenced_source(reference),
            None => refuse!("'source' has no path"),
        }
    }

    pub(crate) fn referenced_source(&self, reference: usize) -> Result<PathBuf> {
        match self.referenced.get(reference.wrapping_sub(1)) {
            Some(path) => Ok(path.clone()),
            None => refuse!("there is no source with the reference {reference}"),
        }
    }

    /// The `Source` for a file that the editor can open as it is.
    pub(crate) fn plain_source(&self, path: &Path) -> Value {
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
        let is_uri = self.uses_uris && path.is_absolute();
        json!({"name": name, "path": if is_uri { uri_of_path(path) } else { path.to_string_lossy().into_owned() }})
    }

    /// The `Source` for one of the program's files, with a reference if the editor could not show it unaided.
    pub(crate) fn source(&mut self, target: &dyn Target, path: &Path) -> Value {
        if let Some(known) = self.described.get(path) {
            return known.clone();
        }
        let text = target.debugger().source_text(target.timeline().machine(), path);
        let is_in_memory =
            text.as_ref().is_some_and(|text| !text.is_on_host && text.rows.iter().any(|row| row.number.is_some()));
        let spelt = self.spelling(target, path).filter(|_| !is_in_memory);
        let mut source = self.plain_source(spelt.as_deref().unwrap_or(path));
        if spelt.is_none() && text.is_some_and(|text| !text.rows.is_empty()) {
            let index = self.referenced.iter().position(|known| known == path).unwrap_or(self.referenced.len());
            self.referenced.extend((index == self.referenced.len()).then(|| path.to_owned()));
            source["sourceReference"] = (index + 1).into();
        }
        self.described.insert(path.to_owned(), source.clone());
        source
    }

    pub(crate) fn forget_sources(&mut self) {
        self.described.clear();
    }

    /// The editor's own path to a file, or its path to the nearest folder above the file and then the rest.
    /// A file that the symbols did not find has only the end of its path, which one of the editor's may share.
    fn spelling(&self, target: &dyn Target, path: &Path) -> Option<PathBuf> {
        let Some(real) = target.real_path(path) else {
            return self.spellings.iter().find(|known| path.is_relative() && known.ends_with(path)).cloned();
        };
        let known: BTreeSet<&Path> = self.spellings.iter().flat_map(|known| known.ancestors()).collect();
        let ways =
            known.into_iter().filter_map(|start| Some((start, real.strip_prefix(target.real_path(start)?).ok()?)));
        let nearest = ways.min_by_key(|(_, rest)| rest.components().count());
        Some(nearest.map_or(real.clone(), |(start, rest)| start.components().chain(rest.components()).collect()))
    }
}

fn path_of_uri(text: &str) -> Option<PathBuf> {
    let rest = text.strip_prefix("file:")?;
    let rest = rest
        .strip_prefix("//localhost/")
        .or(rest.strip_prefix("///"))
        .map_or(rest.to_owned(), |path| format!("/{path}"));
    let path = percent_decode_str(&rest).decode_utf8_lossy();
    let starts_with_drive = cfg!(windows) && path.starts_with('/') && path.get(2..3) == Some(":");
    Some(path[usize::from(starts_with_drive)..].into())
}

fn uri_of_path(path: &Path) -> String {
    let text = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let start = match text.bytes().take_while(|byte| *byte == b'/').count() {
        0 => "file:///",
        1 => "file://",
        _ => "file:",
    };
    format!("{start}{}", utf8_percent_encode(&text, ESCAPED_IN_URI))
}
