//! The result of a command.

use std::fmt::Display;
use std::path::Path;

use serde_json::{Value, json};

use crate::terminal::UNUSABLE;

/// `check` found something wrong.
pub(super) const FAULTY: u8 = 1;

/// What a command has to say, in both forms.
pub(super) struct Findings {
    pub lines: Vec<String>,
    pub json: Value,
    /// What it could not do. These go to standard error.
    pub problems: Vec<String>,
    pub status: u8,
}

impl Findings {
    pub(super) fn new(file: &Path, lines: Vec<String>, mut json: Value, problems: Vec<String>) -> Findings {
        json["file"] = json!(file.to_string_lossy());
        json["problems"] = json!(problems);
        Findings { lines, json, status: if problems.is_empty() { 0 } else { UNUSABLE }, problems }
    }
}

pub(super) fn about(path: &Path, cause: impl Display) -> String {
    format!("{}: {cause}", path.display())
}
