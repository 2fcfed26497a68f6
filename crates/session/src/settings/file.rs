//! A settings file: TOML that people may edit, in which our writing changes only the keys that we know.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::Serialize;
use serde::de::DeserializeOwned;
use syracuse_debug::nearest;
use syracuse_media::text;
use toml::{Table, Value};
use toml_edit::{DocumentMut, Item, TableLike};

use super::section::{self, same_key};
use crate::report::{Error, Result, cause, shown};
use crate::store;

const VERSION: i64 = 1;

pub(crate) struct SettingsFile {
    path: PathBuf,
    document: DocumentMut,
    /// The file is there but could be neither read nor moved, so it must not be replaced.
    untouchable: bool,
}

/// The error says where and how the file is damaged.
fn parse(bytes: &[u8]) -> Result<DocumentMut, String> {
    let text = text::decode(bytes);
    // Even at the end, where a crash leaves them in place of what was written.
    if text.contains('\0') {
        return Err(format!("({})", text::NotText));
    }
    text.parse().map_err(|error: toml_edit::TomlError| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        let line = before.matches('\n').count() + 1;
        format!("at line {line} ({})", text::printable(error.message()))
    })
}

impl SettingsFile {
    /// A file that is missing reads as empty; so does a damaged one, once it has been kept aside and reported.
    pub(super) fn read(path: &Path, warnings: &mut Vec<String>) -> Self {
        let mut file = Self { path: path.to_owned(), document: DocumentMut::new(), untouchable: false };
        let bytes = match fs::read(path) {
            Ok(bytes) => bytes,
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                return file;
            }
            Err(error) => {
                warnings.push(format!("{} cannot be read ({}): using the defaults", shown(path), cause(&error)));
                file.untouchable = true;
                return file;
            }
        };
        match parse(&bytes) {
            Ok(document) => file.document = document,
            Err(damage) => {
                let fault = format!("{} is damaged {damage}", shown(path));
                warnings.push(match store::keep_aside(path, "damaged") {
                    Ok(aside) => format!("{fault}: it is kept as {}, and the defaults are in use", shown(&aside)),
                    Err(_) => {
                        file.untouchable = true;
                        format!("{fault}: it is left as it is, and the defaults are in use")
                    }
                });
            }
        }
        file
    }

    /// Reads a section as a `T` over `base`, leaving out and reporting each key that is unknown or has a bad value.
    pub(crate) fn apply<T: DeserializeOwned + Serialize>(&self, name: &str, base: T, warnings: &mut Vec<String>) -> T {
        let whole: Table = self.document.to_string().parse().unwrap_or_default();
        let mut written: Option<Table> = None;
        let mut mistakes: Vec<String> = Vec::new();
        for (heading, value) in whole {
            let Value::Table(table) = value else {
                if section::has_key::<T>(&heading) {
                    mistakes.push(format!("{heading} is in no section, so it is ignored; put it under [{name}]"));
                }
                continue;
            };
            if same_key(&heading, name) {
                written.get_or_insert(table);
            } else if nearest(&heading, [name].into_iter()).is_some() {
                mistakes.push(format!("[{heading}] is not a section, so it is ignored; did you mean [{name}]?"));
            }
        }
        let value = section::read(name, written.unwrap_or_default(), base, &mut mistakes);
        let located = |mistake: &String| text::printable(&format!("{}: {mistake}", self.path.display()));
        warnings.extend(mistakes.iter().map(located));
        value
    }

    /// Makes a section hold `value`. What a `T` does not know of, and comments, stay as they are.
    pub(crate) fn write<T: DeserializeOwned + Serialize + Default>(mut self, name: &str, value: &T) -> Result<()> {
        if self.untouchable {
            return Err(Error::file(&self.path, "it cannot be read, so it is not overwritten; mend it or remove it"));
        }
        let unfit = |error| Error::file(&self.path, format!("the {name} settings cannot be stored: {error}"));
        let known = Table::try_from(self.apply(name, T::default(), &mut Vec::new())).map_err(unfit)?;
        let fresh = toml::to_string(value).map_err(unfit)?.parse::<DocumentMut>().unwrap_or_default();

        let root = self.document.as_table_mut();
        if !root.iter().any(|(key, _)| same_key(key, "version")) {
            root.insert("version", toml_edit::value(VERSION));
        }
        let key = root.iter().map(|(key, _)| key).find(|key| same_key(key, name)).unwrap_or(name).to_owned();
        if !root.get(&key).is_some_and(Item::is_table_like) {
            root.insert(&key, toml_edit::table());
        }
        if let Some(section) = root[&key].as_table_like_mut() {
            merge(section, fresh.as_table(), &known);
        }
        let text = self.document.to_string();
        store::write_with_folder(&self.path, text.as_bytes()).map_err(|error| Error::writing(&self.path, &error))
    }
}

/// Brings `fresh` into `stored`, dropping the `known` keys that `fresh` no longer has.
fn merge(stored: &mut dyn TableLike, fresh: &dyn TableLike, known: &Table) {
    let keys: Vec<String> = stored.iter().map(|(key, _)| key.to_owned()).collect();
    for key in &keys {
        if known.keys().any(|known| same_key(known, key)) && !fresh.iter().any(|(fresh, _)| same_key(fresh, key)) {
            stored.remove(key);
        }
    }
    for (key, item) in fresh.iter() {
        let old = keys.iter().find(|stored| same_key(stored, key)).and_then(|key| stored.get_mut(key));
        match (old, item) {
            (Some(Item::Value(old)), Item::Value(new)) => {
                let comments = old.decor().clone();
                *old = new.clone();
                *old.decor_mut() = comments;
            }
            (Some(old), _) => match (old.as_table_like_mut(), item.as_table_like()) {
                (Some(old), Some(new)) => {
                    merge(old, new, known.get(key).and_then(Value::as_table).unwrap_or(&Table::new()));
                }
                _ => *old = unplaced(item),
            },
            (None, _) => drop(stored.insert(key, unplaced(item))),
        }
    }
}

/// A copy of an item whose tables have forgotten where they stood in their own document.
fn unplaced(item: &Item) -> Item {
    let copy =
        |table: &toml_edit::Table| table.iter().map(|(key, item)| (key, unplaced(item))).collect::<toml_edit::Table>();
    match item {
        Item::Table(table) => Item::Table(copy(table)),
        Item::ArrayOfTables(tables) => Item::ArrayOfTables(tables.iter().map(copy).collect()),
        _ => item.clone(),
    }
}
