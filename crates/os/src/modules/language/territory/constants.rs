//! Tables and strings that calls point to. Each is put in the RMA when it is first wanted.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use syracuse_kernel::memory::claim_rma;
use syracuse_kernel::{Calls, Module, Os, Result};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Constants(Vec<(ByteBuf, u32)>);

impl Module for Constants {
    const TITLE: &str = "territories' constants";

    fn register(_: &mut Calls) {}
}

/// The address of bytes that a call points to, which stay where they are.
pub fn constant(os: &mut Os, bytes: &[u8]) -> Result<u32> {
    if let Some(&(_, address)) = Constants::of(os).0.iter().find(|(known, _)| known[..] == *bytes) {
        return Ok(address);
    }
    let address = claim_rma(os, bytes.len() as u32)?;
    os.write_bytes(address, bytes)?;
    Constants::of_mut(os).0.push((bytes.to_vec().into(), address));
    Ok(address)
}
