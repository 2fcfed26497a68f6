//! What `ls`, `extract` and `check` say of the members of an archive that are not given as they are.

use std::path::Path;

use serde_json::json;
use syracuse_media::text::printable;
use syracuse_media::{Note, NoteKind};

use super::findings::{FAULTY, Findings, about};
use crate::terminal::{UNUSABLE, say};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ReadingCommand {
    Ls,
    Extract,
    Check,
}

pub(super) fn add(mut findings: Findings, command: ReadingCommand, file: &Path, notes: &[Note]) -> Findings {
    let mut faults = Vec::new();
    let mut remarks = Vec::new();
    for note in notes {
        let lines = match (&note.kind, command) {
            (NoteKind::Damaged(_), _) | (NoteKind::Unreadable(_), ReadingCommand::Ls) => &mut faults,
            (NoteKind::LeftPacked(_), _)
            | (NoteKind::PassedOver | NoteKind::Namesake(_), ReadingCommand::Ls | ReadingCommand::Extract)
            | (NoteKind::Dropped, ReadingCommand::Extract) => &mut remarks,
            // `extract` and `check` read every file, and so come upon the unreadable themselves.
            _ => continue,
        };
        lines.push(about(file, note));
    }
    remarks.iter().for_each(|remark| say(printable(remark)));
    findings.json["notes"] = json!(remarks);
    if faults.is_empty() {
        return findings;
    }
    if command == ReadingCommand::Check {
        findings.json["ok"] = json!(false);
        findings.json["problems"] = json!(faults);
        findings.lines.extend(faults);
        return Findings { status: FAULTY, ..findings };
    }
    findings.problems.extend(faults);
    findings.json["problems"] = json!(findings.problems);
    Findings { status: UNUSABLE, ..findings }
}
