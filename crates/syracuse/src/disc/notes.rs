//! What `ls`, `extract` and `check` say of the members of an archive that are not given as they are.

use std::path::Path;

use serde_json::json;
use syracuse_media::text::printable;
use syracuse_media::{Note, NoteKind};

use super::outcome::{FAULTY, Outcome, about};
use crate::terminal::{UNUSABLE, say};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reader {
    Ls,
    Extract,
    Check,
}

pub(super) fn add(mut outcome: Outcome, command: Reader, file: &Path, notes: &[Note]) -> Outcome {
    let (mut faults, mut remarks) = (Vec::new(), Vec::new());
    for note in notes {
        let lines = match (&note.kind, command) {
            (NoteKind::Damaged(_), _) | (NoteKind::Unreadable(_), Reader::Ls) => &mut faults,
            (NoteKind::LeftPacked(_), _)
            | (NoteKind::PassedOver | NoteKind::Namesake(_), Reader::Ls | Reader::Extract)
            | (NoteKind::Dropped, Reader::Extract) => &mut remarks,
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
    if command == Reader::Check {
        outcome.json["ok"] = json!(false);
        outcome.json["problems"] = json!(faults);
        outcome.lines.extend(faults);
        return Outcome { status: FAULTY, ..outcome };
    }
    outcome.problems.extend(faults);
    outcome.json["problems"] = json!(outcome.problems);
    Outcome { status: UNUSABLE, ..outcome }
}
