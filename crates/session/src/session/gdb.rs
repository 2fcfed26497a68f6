//! Serving GDB.

use syracuse_debug::{GdbServer, GdbStatus};

use super::Session;
use crate::report::{Error, Result, cause};

impl Session {
    /// Serves GDB's remote protocol on the loopback address, and returns the port, which 0 leaves to the host.
    pub fn listen_for_gdb(&mut self, port: u16) -> Result<u16> {
        let server = GdbServer::listen(port).map_err(|error| {
            Error::Other(format!("port {port} cannot be used for GDB: {}; choose another", cause(&error)))
        })?;
        Ok(self.gdb.insert((server, GdbStatus::Waiting)).0.port())
    }

    /// Returns false, and goes on, while a client is attached.
    pub fn stop_serving_gdb(&mut self) -> bool {
        self.gdb.take_if(|(_, status)| *status != GdbStatus::Attached);
        self.gdb.is_none()
    }

    pub fn gdb_status(&self) -> Option<GdbStatus> {
        self.gdb.as_ref().map(|(_, status)| *status)
    }

    pub(super) fn serve_gdb(&mut self) {
        if let Some((server, status)) = &mut self.gdb {
            *status = server.poll(&mut self.debugger, &mut self.timeline);
        }
    }
}
