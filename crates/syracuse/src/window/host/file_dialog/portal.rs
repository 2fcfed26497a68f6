//! Whether a Linux desktop has a file dialog to lend.
//!
//! Without a portal rfd would start zenity, which has no title or parent and outlives the window.

use std::time::Duration;

use rustbus::connection::{Error, Timeout};
use rustbus::{MessageBuilder, MessageType, RpcConn};

/// The bus may have to start the portal first.
const PATIENCE: Timeout = Timeout::Duration(Duration::from_secs(5));

pub(super) fn has_file_chooser() -> bool {
    ask_for_version().inspect_err(|error| log::info!("no desktop portal: {error}")).unwrap_or(false)
}

fn ask_for_version() -> Result<bool, Error> {
    let mut bus = RpcConn::session_conn(PATIENCE)?;
    let call = MessageBuilder::new().call("Get").with_interface("org.freedesktop.DBus.Properties");
    let mut call = call.on("/org/freedesktop/portal/desktop").at("org.freedesktop.portal.Desktop").build();
    call.body.push_param2("org.freedesktop.portal.FileChooser", "version")?;
    let serial = bus.send_message(&mut call)?.write_all().map_err(|(context, error)| {
        context.force_finish();
        error
    })?;
    Ok(matches!(bus.wait_response(serial, PATIENCE)?.typ, MessageType::Reply))
}
