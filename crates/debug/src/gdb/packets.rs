//! Cutting what a client sends into packets, and keeping those that are malformed from the protocol's library, which
//! would end the session at some and act on others.

/// Far more than any client is told that it may send.
const LONGEST_PACKET: usize = 1 << 16;
const LONGEST_READ: usize = 1 << 16;
const INTERRUPT: u8 = 3;
/// In binary data, it comes before a byte that would otherwise mean something.
const ESCAPE: u8 = b'}';

#[derive(Debug, PartialEq)]
pub(super) enum Message {
    /// What lies between `$` and `#`.
    Packet(Vec<u8>),
    /// A packet whose checksum is wrong.
    Damaged,
    Interrupt,
    /// A byte that has no place in the protocol.
    Foreign,
}

#[derive(Default)]
pub(super) struct Reader {
    /// All since the `$`, while in a packet.
    packet: Option<Vec<u8>>,
}

impl Reader {
    pub(super) fn take(&mut self, byte: u8) -> Option<Message> {
        match (&mut self.packet, byte) {
            // This is never part of a packet, so the last one was cut short.
            (_, b'$') => self.packet = Some(Vec::new()),
            (None, INTERRUPT) => return Some(Message::Interrupt),
            // The connection loses nothing, so there is never a need to send again.
            (None, b'+' | b'-') => {}
            (None, _) => return Some(Message::Foreign),
            (Some(packet), _) => {
                packet.push(byte);
                let message = match &packet[..] {
                    [body @ .., b'#', high, low] if unhex(&[*high, *low]) == Some(vec![checksum(body)]) => {
                        Message::Packet(body.to_vec())
                    }
                    [.., b'#', _, _] => Message::Damaged,
                    _ if packet.len() > LONGEST_PACKET => Message::Damaged,
                    _ => return None,
                };
                self.packet = None;
                return Some(message);
            }
        }
        None
    }
}

fn checksum(body: &[u8]) -> u8 {
    body.iter().fold(0, |sum, byte| sum.wrapping_add(*byte))
}

pub(super) fn framed(body: &[u8]) -> Vec<u8> {
    [b"$", body, format!("#{:02x}", checksum(body)).as_bytes()].concat()
}

/// A line for GDB to print.
pub(super) fn console_line(line: &str) -> Vec<u8> {
    /// GDB's own buffer need be no larger than a few hundred bytes.
    const PIECE: usize = 128;
    let hex = |piece: &[u8]| piece.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    format!("{line}\n")
        .as_bytes()
        .chunks(PIECE)
        .flat_map(|piece| framed(format!("O{}", hex(piece)).as_bytes()))
        .collect()
}

pub(super) fn unhex(digits: &[u8]) -> Option<Vec<u8>> {
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    let (pairs, []) = digits.as_chunks::<2>() else { return None };
    pairs.iter().map(|[high, low]| Some((digit(high)? << 4 | digit(low)?) as u8)).collect()
}

/// Whether a packet that reads or changes the machine has as much data as it says, and nothing else.
pub(super) fn is_consistent(body: &[u8]) -> bool {
    let after = |mark: u8| body.iter().position(|byte| *byte == mark).map(|index| &body[index + 1..]);
    let length = after(b',').and_then(|rest| {
        let digits = rest.split(|byte| *byte == b':').next()?;
        usize::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    });
    let fits = |size: Option<usize>| size.is_some() && size == length;
    match body.first() {
        Some(b'm') => length.is_some_and(|length| length <= LONGEST_READ),
        Some(b'M') => fits(after(b':').and_then(unhex).map(|data| data.len())),
        Some(b'X') => fits(after(b':').map(|data| data.iter().filter(|byte| **byte != ESCAPE).count())),
        Some(b'G') => unhex(&body[1..]).is_some(),
        Some(b'P') => after(b'=').and_then(unhex).is_some_and(|value| value.len() == 4),
        _ => true,
    }
}
