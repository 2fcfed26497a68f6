//! A request, and reading its arguments.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::error::{Error, Result, refuse};

/// No editor has more breakpoints than this in one file.
const LONGEST_LIST: usize = 4096;

#[derive(Clone, Debug)]
pub struct Request {
    pub(crate) seq: i64,
    pub(crate) command: String,
    pub arguments: Arguments,
}

/// An object of named values. One that is `null` counts as absent, and unknown names are ignored.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arguments(pub(crate) Map<String, Value>);

impl Request {
    pub(crate) fn parse(message: &Value) -> Result<Self> {
        let Value::Object(fields) = message else { refuse!("a message must be a JSON object") };
        let fields = Arguments(fields.clone());
        if fields.required::<String>("type")? != "request" {
            refuse!("only requests are taken: 'type' must be \"request\"");
        }
        Ok(Self {
            seq: fields.required("seq")?,
            command: fields.required("command")?,
            arguments: fields.object("arguments")?,
        })
    }

    /// Just enough of a message that is not fit to be obeyed for it to be answered.
    pub(crate) fn salvaged(message: &Value) -> Self {
        Self {
            seq: message["seq"].as_i64().unwrap_or(0),
            command: message["command"].as_str().unwrap_or_default().to_owned(),
            arguments: Arguments::default(),
        }
    }

    pub(crate) fn to_message(&self) -> Value {
        serde_json::json!({"seq": self.seq, "type": "request", "command": self.command, "arguments": self.arguments.0})
    }
}

impl Arguments {
    pub fn optional<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let Some(value) = self.0.get(name).filter(|value| !value.is_null()) else { return Ok(None) };
        T::deserialize(value).map(Some).map_err(|error| Error::refused(format_args!("'{name}' is wrong: {error}")))
    }

    pub fn required<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        self.optional(name)?.ok_or_else(|| Error::refused(format_args!("'{name}' is missing")))
    }

    /// False if it is absent.
    pub fn flag(&self, name: &str) -> Result<bool> {
        Ok(self.optional(name)?.unwrap_or(false))
    }

    /// A list of strings, or one by itself.
    pub fn strings(&self, name: &str) -> Result<Vec<String>> {
        match self.0.get(name) {
            Some(Value::String(only)) => Ok(vec![only.clone()]),
            _ => Ok(self.optional(name)?.unwrap_or_default()),
        }
    }

    pub(crate) fn object(&self, name: &str) -> Result<Self> {
        // Lua and Lisp cannot tell an empty object from an empty list.
        if self.0.get(name).and_then(Value::as_array).is_some_and(Vec::is_empty) {
            return Ok(Self::default());
        }
        Ok(Self(self.optional(name)?.unwrap_or_default()))
    }

    pub(crate) fn objects(&self, name: &str) -> Result<Vec<Self>> {
        Ok(self.list(name)?.into_iter().map(Self).collect())
    }

    pub(crate) fn list<T: DeserializeOwned>(&self, name: &str) -> Result<Vec<T>> {
        let list: Vec<T> = self.optional(name)?.unwrap_or_default();
        if list.len() > LONGEST_LIST {
            refuse!("'{name}' has {} entries: give at most {LONGEST_LIST}", list.len());
        }
        Ok(list)
    }

    /// A number of things that are asked for.
    pub(crate) fn count(&self, name: &str, most: u32) -> Result<Option<u32>> {
        match self.optional::<u64>(name)? {
            Some(count) if count > most.into() => refuse!("'{name}' is {count}: ask for at most {most} at a time"),
            count => Ok(count.map(|count| count as u32)),
        }
    }
}
