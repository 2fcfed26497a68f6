//! GSTrans: text with `|` codes, `<numbers>`, `<variables>` and quotes.

use syracuse_riscos::{charset, error, swi};

use super::convert;
use super::variables::unexpanded_variable;
use crate::{Calls, Error, Os, Result};

// The flags that the calls take in R2.
pub const SPACE_ENDS: u32 = 1 << 29;
pub const KEEP_BARS: u32 = 1 << 30;
pub const KEEP_QUOTES: u32 = 1 << 31;
const FLAGS: u32 = SPACE_ENDS | KEEP_BARS | KEEP_QUOTES;

/// Macro variables may name each other, so depth, length and work are all limited.
const DEEPEST: u32 = 16;
const LONGEST: usize = 8192;
const MOST_LOOKUPS: u32 = 1024;

pub fn register(calls: &mut Calls) {
    calls.swi(swi::OS_GSInit, init);
    calls.swi(swi::OS_GSRead, read);
    calls.swi(swi::OS_GSTrans, translate_swi);
}

fn bad_string() -> Error {
    Error::new(error::BAD_STRING, "Bad string")
}

struct Translator<'a, 'b> {
    os: &'a Os<'b>,
    output: Vec<u8>,
    lookups: u32,
}

impl Translator<'_, '_> {
    /// Gives how much of `text` was used, leaving out whatever ended it.
    fn translate(&mut self, text: &[u8], flags: u32, depth: u32) -> Result<usize> {
        let mut at = if depth == 0 { text.iter().take_while(|&&byte| byte == b' ').count() } else { 0 };
        let quoted = flags & KEEP_QUOTES == 0 && text.get(at) == Some(&b'"');
        at += usize::from(quoted);
        let mut top_bit = 0;
        while let Some(&byte) = text.get(at) {
            if depth > DEEPEST || self.output.len() > LONGEST || self.lookups > MOST_LOOKUPS {
                return Err(Error::buffer_overflow());
            }
            at += 1;
            let character = match byte {
                b' ' if !quoted && flags & SPACE_ENDS != 0 => return Ok(at - 1),
                b'"' if quoted && text.get(at) != Some(&b'"') => return Ok(at),
                b'"' if quoted => {
                    at += 1;
                    byte
                }
                b'|' if flags & KEEP_BARS == 0 => {
                    at += 1;
                    match *text.get(at - 1).ok_or_else(bad_string)? {
                        b'!' => {
                            top_bit = 0x80;
                            continue;
                        }
                        b'?' => 127,
                        b'`' => 31,
                        code @ (b'@'..=b'{' | b'}' | b'~') => code & 31,
                        code => code,
                    }
                }
                b'<' => match self.angle_brackets(&text[at..], depth)? {
                    Some(length) => {
                        at += length;
                        continue;
                    }
                    None => byte,
                },
                _ => byte,
            };
            self.output.push(character | std::mem::take(&mut top_bit));
        }
        if quoted { Err(bad_string()) } else { Ok(at) }
    }

    /// Expands what follows a `<`, if it is a name and a `>`, and gives the length of those.
    fn angle_brackets(&mut self, text: &[u8], depth: u32) -> Result<Option<usize>> {
        let length = text.iter().position(|&byte| byte == b'>' || byte <= b' ');
        let Some(length) = length.filter(|&length| length > 0 && text[length] == b'>') else { return Ok(None) };
        let name = &text[..length];
        self.lookups += 1;
        match (convert::unsigned(name, 10), unexpanded_variable(self.os, &charset::text(name))) {
            (Ok((code, end)), _) if end == length => self.output.push(code as u8),
            (_, Some((text, true))) => drop(self.translate(&charset::bytes(&text), KEEP_QUOTES, depth + 1)?),
            (_, Some((text, false))) => self.output.extend(charset::bytes(&text)),
            (_, None) => {}
        }
        Ok(Some(length + 1))
    }
}

/// Gives the translation, and how much of `text` it came from.
pub fn translate(os: &Os, text: &[u8], flags: u32) -> Result<(Vec<u8>, usize)> {
    let mut translator = Translator { os, output: Vec::new(), lookups: 0 };
    let used = translator.translate(text, flags, 0)?;
    Ok((translator.output, used))
}

/// OS_GSTrans, without its treatment of quotes.
pub fn gs_trans(os: &Os, text: &str) -> Result<String> {
    gs_trans_with(os, text, KEEP_QUOTES)
}

pub fn gs_trans_with(os: &Os, text: &str, flags: u32) -> Result<String> {
    translate(os, &charset::bytes(text), flags).map(|(bytes, _)| charset::text(&bytes))
}

/// Translates the line at R0, and gives the address after whatever ended it.
fn translate_r0(os: &Os) -> Result<(Vec<u8>, u32)> {
    let (text, used) = translate(os, &os.read_line(os.reg(0))?, os.reg(2) & FLAGS)?;
    Ok((text, os.reg(0) + used as u32 + 1))
}

fn translate_swi(os: &mut Os) -> Result {
    let (text, end) = translate_r0(os)?;
    let (buffer, size) = (os.reg(1), (os.reg(2) & !FLAGS) as usize);
    let length = text.len().min(size);
    os.write_bytes(buffer, &text[..length])?;
    if length < size {
        os.write_byte(buffer.wrapping_add(length as u32), os.read_byte(end - 1).unwrap_or(0))?;
    }
    os.set_regs(&[end, buffer, length as u32]);
    os.set_carry(text.len() > size);
    os.charge(40 * length as u32);
    Ok(())
}

/// OS_GSInit. R0 stays at the start of the text, and R2 counts the characters read beside its flags.
pub fn init(os: &mut Os) -> Result {
    let line = os.read_line(os.reg(0))?;
    let spaces = line.iter().take_while(|&&byte| byte == b' ').count();
    let start = os.reg(0) + spaces as u32;
    os.set_regs(&[start, os.read_byte(start)?.into(), os.reg(2) & FLAGS]);
    os.set_zero_flag(spaces == line.len());
    Ok(())
}

pub fn read(os: &mut Os) -> Result {
    let (text, end) = translate_r0(os)?;
    let next = text.get((os.reg(2) & !FLAGS) as usize);
    match next {
        Some(&byte) => os.set_regs(&[os.reg(0), byte.into(), os.reg(2) + 1]),
        None => os.set_regs(&[end, os.read_byte(end - 1).unwrap_or(0).into()]),
    }
    os.set_carry(next.is_none());
    Ok(())
}
