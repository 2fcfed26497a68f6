//! Numbers to text and back.

use syracuse_riscos::{charset, error, swi};

use crate::{Calls, Error, Os, Result};

/// Makes text of the low bits of a word.
type Conversion = fn(u32, u32) -> String;

/// Each of these is the first of four SWIs, for one to four bytes.
const SIZED_CONVERSIONS: [(u32, Conversion); 5] = [
    (swi::OS_ConvertCardinal1, |value, bits| cardinal(value, bits).to_string()),
    (swi::OS_ConvertInteger1, |value, bits| integer(value, bits).to_string()),
    (swi::OS_ConvertBinary1, |value, bits| format!("{value:032b}")[32 - bits as usize..].to_owned()),
    (swi::OS_ConvertSpacedCardinal1, |value, bits| spaced(cardinal(value, bits))),
    (swi::OS_ConvertSpacedInteger1, |value, bits| spaced_with_sign(integer(value, bits))),
];

pub fn register(calls: &mut Calls) {
    calls.swi(swi::OS_ReadUnsigned, read_unsigned);
    calls.swi(swi::OS_BinaryToDecimal, binary_to_decimal);
    calls.swi(swi::OS_CRC, crc);
    calls.swi(swi::OS_ConvertFixedNetStation, |os| net_station(os, true));
    calls.swi(swi::OS_ConvertNetStation, |os| net_station(os, false));
    calls.swi(swi::OS_ConvertFixedFileSize, |os| give_converted(os, &file_size(os.reg(0), true)));
    calls.swi(swi::OS_ConvertFileSize, |os| give_converted(os, &file_size(os.reg(0), false)));
    for (number, digits) in (swi::OS_ConvertHex1..).zip([1, 2, 4, 6, 8]) {
        calls.swi(number, move |os| give_converted(os, &format!("{:08X}", os.reg(0))[8 - digits..]));
    }
    for (first, convert) in SIZED_CONVERSIONS {
        for (number, bits) in (first..).zip([8, 16, 24, 32]) {
            calls.swi(number, move |os| give_converted(os, &convert(os.reg(0), bits)));
        }
    }
}

pub fn bad_number() -> Error {
    Error::new(error::BAD_NUMBER, "Bad number")
}

pub fn number_too_big() -> Error {
    Error::new(error::NUMBER_TOO_BIG, "Number too big")
}

/// Reads digits in `base`, `&hex` or `base_digits`, and gives the number and how many bytes it took.
pub fn unsigned(text: &[u8], base: u32) -> Result<(u32, usize)> {
    let digits = |start: usize, base: u32| {
        let digits: Vec<u32> = text[start..].iter().map_while(|&byte| char::from(byte).to_digit(base)).collect();
        let value = digits.iter().try_fold(0_u32, |value, &digit| value.checked_mul(base)?.checked_add(digit));
        if digits.is_empty() {
            Err(bad_number())
        } else {
            Ok((value.ok_or_else(number_too_big)?, start + digits.len()))
        }
    };
    let start = text.iter().take_while(|&&byte| byte == b' ').count();
    if text.get(start) == Some(&b'&') {
        return digits(start + 1, 16);
    }
    match digits(start, 10) {
        Ok((named @ 2..=36, end)) if text.get(end) == Some(&b'_') => digits(end + 1, named),
        Ok((_, end)) if text.get(end) == Some(&b'_') => Err(Error::new(error::BAD_BASE, "Bad base")),
        _ => digits(start, if (2..=36).contains(&base) { base } else { 10 }),
    }
}

/// A whole parameter as OS_ReadUnsigned takes it: digits in `base`, `&hex` or `base_digits`.
pub fn parse_number(text: &str, base: u32) -> Result<u32> {
    let bytes = charset::bytes(text.trim_end());
    unsigned(&bytes, base).and_then(|(value, end)| if end == bytes.len() { Ok(value) } else { Err(bad_number()) })
}

/// A number of bytes, or of kilobytes with K after it. It is held to what a signed word can say.
pub fn parse_size(text: &str) -> Result<u32> {
    let (number, unit) = text.strip_suffix(['k', 'K']).map_or((text, 1), |number| (number, 1024));
    Ok(parse_number(number, 10)?.saturating_mul(unit).min(i32::MAX as u32))
}

/// Ends a conversion into the buffer in R1 and R2: R0 is its start, R1 its zero and R2 the room left.
pub fn give_converted(os: &mut Os, text: &str) -> Result {
    let [_, buffer, size, ..] = os.frame.r;
    let end = os.write_string(buffer, size, text)?;
    os.set_regs(&[buffer, end, size - (end - buffer)]);
    os.charge(60 * text.len() as u32);
    Ok(())
}

pub fn read_unsigned(os: &mut Os) -> Result {
    const MUST_END: u32 = 1 << 31;
    const BYTE: u32 = 1 << 30;
    const LIMITED: u32 = 1 << 29;
    let [flags, address, limit, ..] = os.frame.r;
    let text = charset::bytes(&os.read_string(address)?);
    os.set_reg(2, 0);
    let (value, end) = unsigned(&text, flags & 0xFF)?;
    if flags & MUST_END != 0 && text.get(end).is_some_and(|&byte| byte != b' ') {
        return Err(bad_number());
    }
    if flags & BYTE != 0 && value > 255 || flags & LIMITED != 0 && value > limit {
        return Err(number_too_big());
    }
    os.set_regs(&[flags, address + end as u32, value]);
    Ok(())
}

pub fn binary_to_decimal(os: &mut Os) -> Result {
    let digits = (os.reg(0) as i32).to_string();
    if digits.len() as u32 > os.reg(2) {
        return Err(Error::buffer_overflow());
    }
    os.write_bytes(os.reg(1), digits.as_bytes())?;
    os.set_reg(2, digits.len() as u32);
    os.charge(200);
    Ok(())
}

fn cardinal(value: u32, bits: u32) -> u32 {
    value << (32 - bits) >> (32 - bits)
}

fn integer(value: u32, bits: u32) -> i32 {
    (value << (32 - bits)) as i32 >> (32 - bits)
}

fn net_station(os: &mut Os, is_fixed: bool) -> Result {
    let [station, net] = os.read_words(os.reg(0))?;
    if net > 255 {
        return Err(Error::new(error::BAD_NETWORK, "Bad network number"));
    } else if !(1..=255).contains(&station) {
        return Err(Error::new(error::BAD_STATION, "Bad station number"));
    }
    let text = match (is_fixed, net) {
        (true, 0) => format!("{station:7}"),
        (true, _) => format!("{net:3}.{station:03}"),
        (false, 0) => station.to_string(),
        (false, _) => format!("{net}.{station}"),
    };
    give_converted(os, &text)
}

fn spaced_with_sign(value: i32) -> String {
    format!("{}{}", if value < 0 { "-" } else { "" }, spaced(value.unsigned_abs()))
}

fn spaced(value: u32) -> String {
    if value < 1000 { value.to_string() } else { format!("{} {:03}", spaced(value / 1000), value % 1000) }
}

fn file_size(bytes: u32, fixed: bool) -> String {
    const PREFIXES: [&str; 3] = ["", "K", "M"];
    let (mut size, mut scale) = (u64::from(bytes), 0);
    while size >= 4096 && scale + 1 < PREFIXES.len() {
        size = (size + 512) / 1024;
        scale += 1;
    }
    let (prefix, unit) = (PREFIXES[scale], if size == 1 { "byte" } else { "bytes" });
    if fixed { format!("{size:4} {prefix:1}{unit:5}") } else { format!("{size} {prefix}{unit}") }
}

/// OS_CRC, over the bytes from R1 up to R2 in steps of R3.
pub fn crc(os: &mut Os) -> Result {
    let [mut crc, start, end, step, ..] = os.frame.r;
    let (mut address, span) = (start, end.wrapping_sub(start) as i32);
    let count = span.checked_div(step as i32).filter(|&count| count >= 0).ok_or_else(Error::bad_parameters)?;
    for _ in 0..count {
        crc = (0..8).fold(crc ^ u32::from(os.read_byte(address)?), |crc, _| (crc >> 1) ^ ((crc & 1) * 0xA001));
        address = address.wrapping_add(step);
    }
    os.charge((count as u32).saturating_mul(40));
    os.set_reg(0, crc);
    Ok(())
}
