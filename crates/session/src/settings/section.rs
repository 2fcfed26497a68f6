//! Reading one section of a settings file as people write it: in any letter case, and with mistakes.

use std::cell::Cell;

use serde::de::value::MapDeserializer;
use serde::de::{DeserializeOwned, Error as _, IntoDeserializer, Visitor};
use serde::{Deserializer, Serialize, forward_to_deserialize_any};
use syracuse_debug::nearest;
use toml::de::Error;
use toml::{Table, Value};

/// People write `Model` or `turbo-cpu` for `model` and `turbo_cpu`.
fn plain(key: &str) -> String {
    key.to_lowercase().replace('-', "_")
}

pub(super) fn same_key(a: &str, b: &str) -> bool {
    plain(a) == plain(b)
}

/// Reads what is `written` in the section `name` as a `T`, over `base`. Each key that is unknown, or whose value is of
/// no use, is left out and described in `mistakes`.
pub(super) fn read<T: DeserializeOwned + Serialize>(
    name: &str,
    written: Table,
    base: T,
    mistakes: &mut Vec<String>,
) -> T {
    let Ok(below) = Table::try_from(&base) else { return base };
    let mut written = with_right_keys(name, written, keys_of::<T>(), mistakes);
    loop {
        match read_over(&written, &below) {
            Ok(value) => return value,
            Err(key) => {
                let Some(value) = written.remove(&key) else { return base };
                mistakes.push(format!("{name}.{key} cannot be {value}, so it is ignored"));
            }
        }
    }
}

/// Spells each key as it is in `known`, and drops the others. A map has no list, and takes any key.
fn with_right_keys(name: &str, written: Table, known: Option<&[&str]>, mistakes: &mut Vec<String>) -> Table {
    let Some(known) = known else { return written.into_iter().map(|(key, value)| (plain(&key), value)).collect() };
    let mut table = Table::new();
    for (key, value) in written {
        if let Some(&right) = known.iter().find(|known| same_key(known, &key)) {
            table.insert(right.to_owned(), value);
            continue;
        }
        let hint = match nearest(&key, known.iter().copied()) {
            Some(meant) => format!("did you mean {meant}?"),
            None => format!("choose from {}", known.join(", ")),
        };
        mistakes.push(format!("{name}.{key} is not a setting, so it is ignored; {hint}"));
    }
    table
}

/// The error is the key at which the reading stopped.
fn read_over<T: DeserializeOwned>(written: &Table, below: &Table) -> Result<T, String> {
    let last_key = Cell::new("");
    let inherited = below.iter().filter(|(key, _)| !written.contains_key(*key));
    let entries = inherited.chain(written).map(|(key, value)| {
        last_key.set(key);
        (key.as_str(), Setting(value.clone()))
    });
    T::deserialize(MapDeserializer::new(entries)).map_err(|_| last_key.get().to_owned())
}

pub(super) fn has_key<T: DeserializeOwned>(key: &str) -> bool {
    keys_of::<T>().is_some_and(|keys| keys.iter().any(|known| same_key(known, key)))
}

/// The keys of a structure, which serde tells to whatever is to supply it. `None` for a map.
fn keys_of<T: DeserializeOwned>() -> Option<&'static [&'static str]> {
    let mut keys = None;
    let _ = T::deserialize(KeyProbe(&mut keys));
    keys
}

/// Supplies nothing, and notes the keys that it is asked for.
struct KeyProbe<'a>(&'a mut Option<&'static [&'static str]>);

impl<'de> Deserializer<'de> for KeyProbe<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(Error::custom("there is no value"))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        *self.0 = Some(keys);
        self.deserialize_any(visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

/// A value that names a choice in any letter case.
struct Setting(Value);

impl IntoDeserializer<'_, Error> for Setting {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for Setting {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.0.deserialize_any(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        choices: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let choice = self.0.as_str().and_then(|word| choices.iter().find(|choice| same_key(choice, word)));
        choice.map_or(self.0, |&choice| choice.into()).deserialize_enum(name, choices, visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct seq tuple
        tuple_struct map struct identifier ignored_any
    }
}
