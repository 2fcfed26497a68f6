//! Multibyte characters, each of which is one byte.

use syracuse_kernel::{Calls, Result};

use crate::client::{Client, EOF, routines};

pub fn register(calls: &mut Calls) {
    routines! { calls,
        "mblen" => |client| decode(client, 0, client.reg(0), client.reg(1)),
        "mbtowc" => |client| decode(client, client.reg(0), client.reg(1), client.reg(2)),
        "wctomb" => wctomb,
        "mbstowcs" => mbstowcs,
        "wcstombs" => wcstombs,
    }
}

fn decode(client: &mut Client, wide: u32, string: u32, most: u32) -> Result {
    if string == 0 || most == 0 {
        return client.answer(if string == 0 { 0 } else { EOF });
    }
    let byte = client.os.read_byte(string)?;
    if wide != 0 {
        client.os.write_word(wide, byte.into())?;
    }
    client.answer((byte != 0).into())
}

fn wctomb(client: &mut Client) -> Result {
    let [string, wide] = client.args();
    match u8::try_from(wide) {
        _ if string == 0 => client.answer(0),
        Ok(byte) => client.os.write_byte(string, byte).and_then(|()| client.answer(1)),
        Err(_) => client.answer(EOF),
    }
}

fn mbstowcs(client: &mut Client) -> Result {
    let [wide, string, most] = client.args();
    let bytes = client.string_within(string, most)?;
    let words: Vec<u32> = bytes.iter().map(|&byte| byte.into()).chain([0]).take(most as usize).collect();
    client.os.write_words(wide, &words)?;
    client.charge(60, 30, words.len());
    client.answer(bytes.len() as u32)
}

fn wcstombs(client: &mut Client) -> Result {
    let [string, wide, most] = client.args();
    for count in 0..most {
        let Ok(byte) = u8::try_from(client.field(wide, count * 4)?) else { return client.answer(EOF) };
        client.os.write_byte(string.wrapping_add(count), byte)?;
        client.os.charge(30);
        if byte == 0 {
            return client.answer(count);
        }
    }
    client.answer(most)
}
