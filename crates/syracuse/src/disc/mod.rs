//! `syracuse disc`: lists, extracts, creates and checks disc images and archives.

mod changes;
mod contents;
mod create;
mod extract;
mod fill;
mod label;
mod notes;
mod partitions;
mod report;
mod room;
mod short_names;
mod source;
mod target;

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::{Value, json};
use syracuse_media::text::printable;

use crate::cli::{UNUSABLE, say};

/// `check` found something wrong.
const FAULTY: u8 = 1;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
    /// Print the result as JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List every file on a disc image or in an archive
    #[command(visible_alias = "list")]
    Ls(Input),
    /// Copy the files out to a folder, with their types as `,xxx` suffixes
    Extract(extract::Args),
    /// Make a formatted floppy, hard disc or zip file, blank or with files on it
    Create(create::Args),
    /// Check the catalogue and read every file; the exit status is 1 if anything is wrong
    Check(Input),
}

#[derive(clap::Args)]
struct Input {
    /// A disc image, an archive or a ROM set
    file: PathBuf,
    /// The password of a garbled or encrypted archive
    #[arg(long)]
    password: Option<String>,
    /// Take an archive's own files, without opening the disc images or archives among them
    #[arg(long)]
    outer: bool,
    #[command(flatten)]
    changes: changes::Args,
}

/// What a command has to say, in both forms.
struct Outcome {
    lines: Vec<String>,
    json: Value,
    /// What it could not do. These go to standard error.
    problems: Vec<String>,
    status: u8,
}

impl Outcome {
    fn new(file: &Path, lines: Vec<String>, mut json: Value, problems: Vec<String>) -> Outcome {
        json["file"] = json!(file.to_string_lossy());
        json["problems"] = json!(problems);
        Outcome { lines, json, status: if problems.is_empty() { 0 } else { UNUSABLE }, problems }
    }
}

fn about(path: &Path, cause: impl Display) -> String {
    format!("{}: {cause}", path.display())
}

pub(crate) fn run(args: Args) -> ExitCode {
    let outcome = match args.action {
        Action::Ls(input) => report::list(&input),
        Action::Extract(args) => extract::extract(&args),
        Action::Create(args) => create::create(&args),
        Action::Check(input) => report::check(&input),
    };
    let outcome = outcome.unwrap_or_else(|problem| Outcome {
        lines: Vec::new(),
        json: json!({ "problems": [problem] }),
        problems: vec![problem],
        status: UNUSABLE,
    });
    outcome.problems.iter().for_each(|problem| say(printable(problem)));
    let text = match args.json {
        true => ascii_only(&format!("{:#}\n", outcome.json)),
        false => outcome.lines.iter().map(|line| printable(line) + "\n").collect(),
    };
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            say(format_args!("cannot write the result: {error}"));
            UNUSABLE.into()
        }
        _ => outcome.status.into(),
    }
}

/// JSON may hold raw characters past ASCII that a terminal would obey.
fn ascii_only(json: &str) -> String {
    let mut text = String::with_capacity(json.len());
    for unit in json.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ ..0x7F) => text.push(byte.into()),
            _ => text += &format!("\\u{unit:04x}"),
        }
    }
    text
}
