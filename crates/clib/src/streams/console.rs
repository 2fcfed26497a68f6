//! The keyboard and the screen, as a stream.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Result, console};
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
            _ => shown.extend(spelt_out(byte)),
        }
    }
    client.os.print_bytes(shown);
}

fn spelt_out(control: u8) -> [u8; 2] {
    [b'|', control + b'@']
}

/// Fills an empty buffer with a line, or for a binary stream with one key.
pub fn read_keys(client: &mut Client, stream: u32) -> Result {
    if !Stream::at(client, stream)?.has(flag::BINARY) {
        console::expect_stream_key(client.os);
    }
    client.swi(swi::OS_ReadC, &[], KeyRead { stream })
}

#[derive(Clone, Serialize, Deserialize)]
struct KeyRead {
    stream: u32,
}

impl Job for KeyRead {
    const NAME: &str = "C key read";

    fn run(self, client: &mut Client) -> Result {
        let mut stream = Stream::at(client, self.stream)?;
        let (key, is_escape) = (client.os.returned().r[0] as u8, client.os.returned().carry);
        if client.swi_failed()? {
            return stream.fail(client);
        }
        if is_escape {
            // The signal follows, and the line so far is kept for the next read.
            return Ok(());
        }
        stream.length = stream.length.min(stream.buffer_size);
        if edit(client, &mut stream, key)? {
            stream.readable = std::mem::take(&mut stream.length);
        } else {
            read_keys(client, stream.address)?;
        }
        stream.save(client)
    }
}

/// Applies a key to the line, and says whether that is finished.
fn edit(client: &mut Client, stream: &mut Stream, key: u8) -> Result<bool> {
    match key {
        _ if stream.has(flag::BINARY) => keep(client, stream, key).map(|()| true),
        END_OF_FILE => {
            stream.reach_end();
            Ok(true)
        }
        BACKSPACE | DELETE => rub_out(client, stream, stream.length.min(1)).map(|()| false),
        DELETE_LINE => rub_out(client, stream, stream.length).map(|()| false),
        b'\r' | b'\n' => {
            client.os.print_bytes(NEW_LINE.to_vec());
            keep(client, stream, b'\n').map(|()| true)
        }
        _ => {
            client.os.print_bytes(if key < b' ' && key != BELL { spelt_out(key).to_vec() } else { vec![key] });
            keep(client, stream, key)?;
            Ok(stream.length >= stream.buffer_size)
        }
    }
}

fn keep(client: &mut Client, stream: &mut Stream, byte: u8) -> Result {
    client.os.write_byte(stream.buffer + stream.length, byte)?;
    stream.length += 1;
    Ok(())
}

/// A control code has taken two places on the screen.
fn rub_out(client: &mut Client, stream: &mut Stream, count: u32) -> Result {
    stream.length -= count;
    let bytes = client.os.read_bytes(stream.buffer + stream.length, count)?;
    let width = bytes.len() + bytes.iter().filter(|&&byte| byte < b' ').count();
    client.os.print_bytes(vec![DELETE; width]);
    Ok(())
}
