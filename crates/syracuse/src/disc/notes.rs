//! What `ls`, `extract` and `check` say of the members of an archive that are not given as they are.

use std::path::Path;

use serde_json::json;
use syracuse_media::text::printable;
use syracuse_media::{Note, NoteKind};

use super::{FAULTY, Outcome, UNUSABLE, about};
use crate::cli::say;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Command {
    Ls,
    Extract,
    Check,
}

pub(super) fn add(mut outcome: Outcome, command: Command, file: &Path, notes: &[Note]) -> Outcome {
    let (mut faults, mut remarks) = (Vec::new(), Vec::new());
    for note in notes {
        let lines = match (&note.kind, command) {
            (NoteKind::Damaged(_), _) | (NoteKind::Unreadable(_), Command::Ls) => &mut faults,
            (NoteKind::LeftPacked(_), _)
            | (NoteKind::PassedOver | NoteKind::Namesake(_), Command::Ls | Command::Extract)
            | (NoteKind::Dropped, Command::Extract) => &mut remarks,
            // `extract` and `check` read every file, and so come upon the unreadable themselves.
            _ => continue,
        };
        lines.push(about(file, note));
    }
    remarks.iter().for_each(|remark| say(printable(remark)));
    outcome.json["notes"] = json!(remarks);
    if faults.is_empty() {
        return outcome;
    }
    if command == Command::Check {
        (outcome.json["ok"], outcome.json["problems"]) = (json!(false), json!(faults));
        outcome.lines.extend(faults);
        return Outcome { status: FAULTY, ..outcome };
    }
    outcome.problems.extend(faults);
    outcome.json["problems"] = json!(outcome.problems);
    Outcome { status: UNUSABLE, ..outcome }
}
