//! SWIs, and the blocks that an app keeps in the RMA.

use syracuse_kernel::layout::psr;
use syracuse_kernel::{Error, Module, Registers, Result};
use syracuse_riscos::swi;

use super::System;
use super::arguments::{Argument, Arguments};
use super::block::Block;
use super::records::Apps;

/// Room for all of one call's strings and blocks.
const WORKSPACE_SIZE: usize = 1020;
/// An error block is 256 bytes at most.
const LONGEST_MESSAGE: usize = 251;

// Wimp_ReportError's flags, which are also its answers.
const OK: u32 = 1;
const CANCEL: u32 = 2;
const TITLE_IS_BARE: u32 = 1 << 4;

/// What a call gave back.
pub struct Reply {
    pub r: Registers,
    /// N, Z, C and V, as in R15.
    pub flags: u32,
    /// The call's `Buffer`, if it had one.
    pub buffer: Block,
}

impl Reply {
    pub fn carry(&self) -> bool {
        self.flags & psr::C != 0
    }
}

impl System {
    /// Calls a SWI with a tuple for R0 upwards. Its strings and blocks last only until the next call.
    pub fn swi(&self, number: u32, arguments: impl Arguments) -> impl Future<Output = Result<Reply>> + Send {
        self.swi_with_list(number, arguments.into_list())
    }

    async fn swi_with_list(&self, number: u32, arguments: Vec<Argument>) -> Result<Reply> {
        let workspace = self.workspace();
        let (mut r, mut contents, mut buffer) = (Vec::new(), Block::new(), None);
        for argument in arguments {
            let address = workspace.wrapping_add(contents.size() as u32);
            match &argument {
                Argument::Word(word) => r.push(*word),
                Argument::In(block) | Argument::Out(block) => {
                    r.push(address);
                    contents = contents.bytes(block.as_bytes()).aligned();
                }
            }
            if let Argument::Out(block) = argument {
                buffer = Some((address, block.size() as u32));
            }
        }
        if contents.size() > WORKSPACE_SIZE {
            return Err(Error::buffer_overflow());
        }
        let call = self.call(move |os| {
            os.write_bytes(workspace, contents.as_bytes())?;
            os.call_swi(number, &r);
            Ok(())
        });
        let mut reply = call.await?;
        if let Some((address, size)) = buffer {
            reply.buffer = self.read(address, size).await?;
        }
        Ok(reply)
    }

    /// Where the first string or block among a SWI's arguments is put, for a block that points into itself.
    pub fn first_block_address(&self) -> u32 {
        self.workspace()
    }

    pub(crate) async fn claim_workspace(&self) -> Result {
        let workspace = self.claim(WORKSPACE_SIZE as u32).await?;
        self.mailbox().workspace = workspace;
        Ok(())
    }

    /// A block of the RMA, which is freed with the task at the latest.
    pub async fn claim(&self, size: u32) -> Result<u32> {
        self.now(move |os| Apps::claim(os, size)).await
    }

    /// Claims a block, and fills it.
    pub async fn keep(&self, contents: impl Into<Block>) -> Result<u32> {
        let contents = contents.into();
        let address = self.claim(contents.size() as u32).await?;
        self.write(address, contents).await?;
        Ok(address)
    }

    pub async fn free(&self, block: u32) -> Result {
        self.now(move |os| Apps::free(os, block)).await
    }

    /// Text up to any control character.
    pub async fn read_string(&self, address: u32) -> Result<String> {
        self.now(move |os| os.read_string(address)).await
    }

    /// What Wimp_Initialise gave this task.
    pub async fn task_handle(&self) -> Result<u32> {
        self.now(|os| Ok(Apps::of(os).handle_in(os.task_id()))).await
    }

    /// In centiseconds.
    pub async fn time(&self) -> Result<u32> {
        Ok(self.swi(swi::OS_ReadMonotonicTime, ()).await?.r[0])
    }

    /// Shows an error box, if even that can be done.
    pub async fn report(&self, error: &Error) {
        self.swi(swi::Wimp_ReportError, (error_block(error.number, &error.message), OK, self.name)).await.ok();
    }

    /// Asks a question in an error box, and says whether the answer was OK.
    pub async fn confirm(&self, question: &str) -> Result<bool> {
        let flags = OK | CANCEL | TITLE_IS_BARE;
        Ok(self.swi(swi::Wimp_ReportError, (error_block(0, question), flags, self.name)).await?.r[1] == OK)
    }
}

fn error_block(number: u32, message: &str) -> Block {
    let message: String = message.chars().take(LONGEST_MESSAGE).collect();
    Block::new().word(number).text(&message)
}
