//! `syracuse disc`: lists, extracts, creates and checks disc images and archives.

mod changes;
mod contents;
mod create;
mod extract;
mod findings;
mod input;
mod notes;
mod partitions;
mod report;

use std::io::{self, Write};
use std::process::ExitCode;

use serde_json::json;
use syracuse_media::text::printable;

use self::findings::Findings;
use self::input::InputArgs;
use crate::terminal::{UNUSABLE, say};

#[derive(clap::Args)]
pub(crate) struct DiscArgs {
    #[command(subcommand)]
    command: DiscCommand,
    /// Print the result as JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum DiscCommand {
    /// List every file on a disc image or in an archive
    #[command(visible_alias = "list")]
    Ls(InputArgs),
    /// Copy the files out to a folder, with their types as `,xxx` suffixes
    Extract(extract::ExtractArgs),
    /// Make a formatted floppy, hard disc or zip file, blank or with files on it
    Create(create::CreateArgs),
    /// Check the catalogue and read every file; the exit status is 1 if anything is wrong
    Check(InputArgs),
}

pub(crate) fn run(args: DiscArgs) -> ExitCode {
    let findings = match args.command {
        DiscCommand::Ls(input) => report::list(&input),
        DiscCommand::Extract(args) => extract::extract(&args),
        DiscCommand::Create(args) => create::create(&args),
        DiscCommand::Check(input) => report::check(&input),
    };
    let findings = findings.unwrap_or_else(|problem| Findings {
        lines: Vec::new(),
        json: json!({ "problems": [problem] }),
        problems: vec![problem],
        status: UNUSABLE,
    });
    findings.problems.iter().for_each(|problem| say(printable(problem)));
    let text = match args.json {
        true => ascii_only(&format!("{:#}\n", findings.json)),
        false => findings.lines.iter().map(|line| printable(line) + "\n").collect(),
    };
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            say(format_args!("cannot write the result: {error}"));
            UNUSABLE.into()
        }
        _ => findings.status.into(),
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
