//! Serving an editor, by the Debug Adapter Protocol.

use super::Session;

#[derive(Default)]
pub(super) struct AdapterLink {}

impl Session {
    pub(super) fn serve_adapter(&mut self) {}
}
