//! The lines of the log of files, with each handle known by its file's name.

use std::collections::BTreeMap;

use syracuse_machine::{FileUse, Time};

use super::guest_text::quoted;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Direction {
    Read,
    Write,
}

#[derive(Default)]
pub(super) struct FileLines {
    names: BTreeMap<u32, String>,
    /// Bytes that have gone one at a time, by handle, with the time of the last. They share a line.
    single_bytes: BTreeMap<(u32, Direction), (u64, Time)>,
    lines: Vec<(Time, String)>,
}

fn bytes(count: u64) -> String {
    format!("{count} byte{}", if count == 1 { "" } else { "s" })
}

impl FileLines {
    pub(super) fn take(&mut self) -> Vec<(Time, String)> {
        std::mem::take(&mut self.lines)
    }

    pub(super) fn finish(mut self) -> Vec<(Time, String)> {
        let last = self.single_bytes.values().map(|(_, time)| *time).max();
        self.sum_up_single_bytes(last.unwrap_or_default());
        self.lines
    }

    pub(super) fn jumped(&mut self, is_another_run: bool) {
        self.single_bytes.clear();
        if is_another_run {
            self.names.clear();
        }
    }

    pub(super) fn add(&mut self, text: String, time: Time) {
        self.sum_up_single_bytes(time);
        self.lines.push((time, text));
    }

    /// One that was opened before the log began has only its number.
    pub(super) fn describe_handle(&self, handle: u32) -> String {
        match self.names.get(&handle) {
            Some(name) => format!("{} (handle {handle})", quoted(name)),
            None => format!("handle {handle}"),
        }
    }

    pub(super) fn add_use(&mut self, file_use: &FileUse, time: Time) {
        self.sum_up_single_bytes(time);
        let text = match file_use {
            FileUse::Loaded { name, length } => format!("loaded {}, {}", quoted(name), bytes((*length).into())),
            FileUse::Saved { name, length } => format!("saved {}, {}", quoted(name), bytes((*length).into())),
            FileUse::Created { name } => format!("created {}", quoted(name)),
            FileUse::CreatedDirectory { name } => format!("created directory {}", quoted(name)),
            FileUse::Opened { name, handle, reason } => {
                self.names.insert(*handle, name.clone());
                let purpose = ["input", "input", "output", "update"][(*reason as usize >> 6) % 4];
                format!("opened {} for {purpose}", self.describe_handle(*handle))
            }
            FileUse::Closed { handle: 0 } => {
                self.names.clear();
                "closed all files".to_owned()
            }
            FileUse::Closed { handle } => {
                let text = format!("closed {}", self.describe_handle(*handle));
                self.names.remove(handle);
                text
            }
            FileUse::Deleted { name } => format!("deleted {}", quoted(name)),
            FileUse::Renamed { from, to } => format!("renamed {} as {}", quoted(from), quoted(to)),
            FileUse::NotFound { name } => format!("not found {}", quoted(name)),
            FileUse::Failed { error, .. } if error.ends_with("' not found") => return,
            FileUse::Failed { command, error } => format!("failed to do {}: {}", quoted(command), quoted(error)),
        };
        self.lines.push((time, text));
    }

    pub(super) fn add_transfer(&mut self, handle: u32, direction: Direction, count: u32, time: Time) {
        self.add(self.describe_transfer(handle, direction, count.into()), time);
    }

    pub(super) fn add_single_byte(&mut self, handle: u32, direction: Direction, time: Time) {
        let (count, last) = self.single_bytes.entry((handle, direction)).or_default();
        *count += 1;
        *last = time;
    }

    fn describe_transfer(&self, handle: u32, direction: Direction, count: u64) -> String {
        match direction {
            Direction::Read => format!("read {} from {}", bytes(count), self.describe_handle(handle)),
            Direction::Write => format!("wrote {} to {}", bytes(count), self.describe_handle(handle)),
        }
    }

    fn sum_up_single_bytes(&mut self, time: Time) {
        let mut runs: Vec<_> = std::mem::take(&mut self.single_bytes).into_iter().collect();
        runs.sort_by_key(|(_, (_, time))| *time);
        for ((handle, direction), (count, _)) in runs {
            self.lines.push((time, self.describe_transfer(handle, direction, count)));
        }
    }
}
