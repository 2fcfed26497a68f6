//! The FilerAction_ SWIs, which send a job to its task as messages.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Error, Module, Os, Result};
use syracuse_riscos::{charset, error, swi};

use crate::apps::filer::protocol;
use crate::apps::runtime::Block;
use crate::apps::runtime::kit::{Message, message, reason};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct FilerSwis {
    /// Names wait here, with spaces between, until they fill a message.
    names: String,
}

impl Module for FilerSwis {
    const TITLE: &str = "FilerSWIs";
    const VERSION: Option<&str> = Some("0.03");

    fn register(calls: &mut Calls) {
        calls.swi(swi::FilerAction_SendSelectedDirectory, send_directory);
        calls.swi(swi::FilerAction_SendSelectedFile, send_file);
        calls.swi(swi::FilerAction_SendStartOperation, start_operation);
        calls.rest_of_chunk(swi::FilerAction_SendStartOperation, |_| {
            Err(Error::swi_out_of_range(error::SWI_OUT_OF_RANGE, Self::TITLE))
        });
    }
}

/// To the task in R0.
fn send(os: &mut Os, action: u32, data: Block) -> Result {
    let block = os.scratch_string(&charset::text(Message::new(action, data).encode()?.as_bytes()));
    os.call_swi(swi::Wimp_SendMessage, &[reason::MESSAGE, block, os.reg(0)]);
    Ok(())
}

fn send_directory(os: &mut Os) -> Result {
    FilerSwis::of_mut(os).names.clear();
    send(os, protocol::SELECTION_DIRECTORY, os.read_string(os.reg(1))?.as_str().into())
}

fn send_names(os: &mut Os) -> Result {
    let names = std::mem::take(&mut FilerSwis::of_mut(os).names);
    send(os, protocol::ADD_SELECTION, names.as_str().into())
}

fn send_file(os: &mut Os) -> Result {
    for name in os.read_string(os.reg(1))?.split(' ').filter(|name| !name.is_empty()) {
        // There is a space before it, and a zero after.
        if FilerSwis::of(os).names.chars().count() + name.chars().count() + 2 > message::MOST_DATA {
            send_names(os)?;
        }
        let names = &mut FilerSwis::of_mut(os).names;
        if !names.is_empty() {
            names.push(' ');
        }
        names.push_str(name);
    }
    Ok(())
}

fn start_operation(os: &mut Os) -> Result {
    let [_, operation, options, address, length, ..] = os.frame.r;
    if length as usize > message::MOST_DATA {
        return Err(Error::buffer_overflow());
    }
    let data = Block::from([operation, options]).bytes(&os.read_bytes(address, length)?);
    send_names(os)?;
    send(os, protocol::ACTION, data)
}
