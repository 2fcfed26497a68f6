//! What a request works on, and the things that many of them do.

use serde_json::{Value, json};
use syracuse_machine::Machine;

use super::state::{Client, State};
use super::target::{BuildReport, Target};
use super::wire::Connection;
use crate::debugger::Debugger;
use crate::error::{Error, Result};
use crate::symbols::Symbols;

/// The machine has one processor, and so the editor sees one thread.
pub(super) const THREAD: u32 = 1;

pub(super) struct Context<'a> {
    pub connection: &'a mut Connection,
    pub state: &'a mut State,
    pub target: &'a mut dyn Target,
}

impl Context<'_> {
    pub(super) fn debugger(&self) -> &Debugger {
        self.target.debugger()
    }

    pub(super) fn debugger_mut(&mut self) -> &mut Debugger {
        self.target.debugger_and_timeline().0
    }

    pub(super) fn machine(&self) -> &Machine {
        self.target.timeline().machine()
    }

    pub(super) fn symbols(&self) -> &Symbols {
        self.debugger().symbols()
    }

    /// A line for the debug console.
    pub(super) fn remark(&mut self, text: &str) {
        remark(self.connection, "console", text);
    }

    /// Does a line of the command language, and returns what it printed, which goes nowhere else.
    pub(super) fn command(&mut self, line: &str) -> Result<Vec<String>> {
        let unseen = self.debugger_mut().copy_new_output();
        unseen.iter().for_each(|line| self.remark(line));
        let for_the_owner = self.debugger_mut().take_output();
        let outcome = self.target.command(line);
        let debugger = self.debugger_mut();
        let printed = debugger.take_output();
        for_the_owner.into_iter().for_each(|line| debugger.print(line));
        debugger.copy_new_output();
        self.state.progress.is_ending |= outcome.map_err(Error::Refused)?;
        Ok(printed)
    }

    /// The fields by which a frame, an instruction or a breakpoint gives its line.
    pub(super) fn add_place(&mut self, object: &mut Value, field: &str, path: &std::path::Path, line: u32) {
        object[field] = self.state.client.source(self.target, path);
        object["line"] = self.state.client.their_line(line).into();
    }
}

pub(super) fn remark(connection: &mut Connection, category: &str, text: &str) {
    connection.event("output", json!({"category": category, "output": format!("{text}\n")}));
}

/// Shows errors and warnings, each as a link to its line.
pub(super) fn report_build(connection: &mut Connection, client: &Client, report: &BuildReport) {
    for diagnostic in &report.diagnostics {
        let mut body = json!({"category": "stderr", "output": format!("{}\n", diagnostic.text)});
        if let Some((path, line, column)) = &diagnostic.place {
            body["source"] = client.plain_source(path);
            body["line"] = client.their_line(*line).into();
            body["column"] = client.their_column(*column).into();
        }
        connection.event("output", body);
    }
}

/// An address as the protocol writes it.
pub(super) fn memory_reference(address: u32) -> String {
    format!("0x{address:08X}")
}
