//! The keyboard and the screen, as a stream.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Result};
use syracuse_riscos::swi;

use super::stream::{Stream, flag};
use crate::client::{Client, Job, register_job};

const END_OF_FILE: u8 = 4;
const BELL: u8 = 7;
const BACKSPACE: u8 = 8;
const DELETE_LINE: u8 = 21;
const DELETE: u8 = 127;
const NEW_LINE: &[u8] = b"\n\r";

pub fn register(calls: &mut Calls) {
    register_job::<KeyRead>(calls);
}

/// In text, a control code that might upset the screen is spelt out.
pub fn show(client: &mut Client, stream: &Stream, bytes: &[u8]) {
    let mut shown = Vec::with_capacity(bytes.len());
    for &byte in bytes {
        match byte {
            _ if stream.has(flag::BINARY) => shown.push(byte),
            b'\n' => shown.extend(NEW_LINE),
            BELL | b'\t'..=b'\r' | b' '.. => shown.push(byte),
            _ => shown.extend([b'|', byte + b'@']),
        }
    }
    client.os.print_bytes(shown);
}

/// Fills an empty buffer with a line, or for a binary stream with one key.
pub fn read_keys(client: &mut Client, stream: u32) -> Result {
    client.swi(swi::OS_ReadC, &[], KeyRead { stream, length: 0 })
}

#[derive(Clone, Serialize, Deserialize)]
struct KeyRead {
    stream: u32,
    /// Of the line so far.
    length: u32,
}

impl Job for KeyRead {
    const NAME: &str = "C key read";

    fn run(mut self, client: &mut Client) -> Result {
        let mut stream = Stream::at(client, self.stream)?;
        let (key, is_escape) = (client.os.returned().r[0] as u8, client.os.returned().carry);
        if client.swi_failed()? {
            return stream.set_flags(client, flag::ERROR);
        }
        if is_escape {
            // Nothing has been read, and the signal follows.
            return Ok(());
        }
        self.length = self.length.min(stream.buffer_size);
        let next = stream.buffer + self.length;
        let is_finished = match key {
            _ if stream.has(flag::BINARY) => self.keep(client, next, key).map(|()| true)?,
            END_OF_FILE => {
                stream.flags |= if self.length == 0 { flag::END } else { 0 };
                true
            }
            BACKSPACE | DELETE | DELETE_LINE => {
                let count = if key == DELETE_LINE { self.length } else { self.length.min(1) };
                client.os.print_bytes(vec![DELETE; count as usize]);
                self.length -= count;
                false
            }
            _ => {
                let byte = if key == b'\r' { b'\n' } else { key };
                show(client, &stream, &[byte]);
                self.keep(client, next, byte)?;
                byte == b'\n' || self.length >= stream.buffer_size
            }
        };
        if !is_finished {
            return client.swi(swi::OS_ReadC, &[], self);
        }
        stream.readable = self.length;
        stream.save(client)
    }
}

impl KeyRead {
    fn keep(&mut self, client: &mut Client, address: u32, byte: u8) -> Result {
        self.length += 1;
        client.os.write_byte(address, byte)
    }
}
