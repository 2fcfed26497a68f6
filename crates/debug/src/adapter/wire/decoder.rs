//! Cutting a stream of bytes into messages, and finding the next message after a broken one.

use serde_json::Value;

/// Room for a write to a few megabytes of memory.
const LONGEST_BODY: usize = 16 << 20;
const LONGEST_HEADER: usize = 4096;
const LENGTH_FIELD: &[u8] = b"content-length:";

/// What was wrong with a message.
#[derive(Debug, PartialEq)]
pub(super) struct Flaw {
    pub cause: String,
    /// Its body, if that could be read all the same. It must not be obeyed.
    pub body: Option<Value>,
}

#[derive(Clone, Copy, Default)]
enum Awaited {
    #[default]
    Header,
    /// Its first `searched` bytes hold no other message's header.
    Body { length: usize, searched: usize },
    /// The next `Content-Length`, after a flaw.
    FreshStart,
}

#[derive(Default)]
pub(super) struct Decoder {
    bytes: Vec<u8>,
    /// How many of them have been dealt with.
    used: usize,
    awaited: Awaited,
}

impl Decoder {
    pub(super) fn push(&mut self, bytes: &[u8]) {
        self.bytes.drain(..std::mem::take(&mut self.used));
        self.bytes.extend_from_slice(bytes);
    }

    fn unused(&self) -> &[u8] {
        &self.bytes[self.used..]
    }

    /// `None` if more bytes are needed.
    pub(super) fn next_message(&mut self) -> Option<Result<Value, Flaw>> {
        loop {
            match self.awaited {
                Awaited::FreshStart => self.skip_to_header()?,
                Awaited::Header => match self.header()? {
                    Ok(length) => self.awaited = Awaited::Body { length, searched: 0 },
                    Err(cause) => return Some(Err(self.flaw(cause, None))),
                },
                Awaited::Body { length, searched } => return self.body(length, searched),
            }
        }
    }

    /// For when nothing has come for a while: a body that is whole, though shorter than was said, will get no longer.
    pub(super) fn give_up_on_whole_body(&mut self) -> Option<Flaw> {
        let Awaited::Body { length, .. } = self.awaited else { return None };
        serde_json::from_slice::<Value>(self.unused()).ok()?;
        Some(self.short_body(length, self.unused().len()))
    }

    /// For when nothing more will come.
    pub(super) fn finish(&mut self) -> Option<Flaw> {
        match self.awaited {
            Awaited::Body { length, .. } => Some(self.short_body(length, self.unused().len())),
            Awaited::Header if !self.unused().trim_ascii().is_empty() => {
                Some(self.flaw("the input ends inside a header".to_owned(), None))
            }
            Awaited::Header | Awaited::FreshStart => None,
        }
    }

    fn flaw(&mut self, cause: String, body: Option<Value>) -> Flaw {
        self.awaited = Awaited::FreshStart;
        Flaw { cause, body }
    }

    fn skip_to_header(&mut self) -> Option<()> {
        let Some(start) = find_length_field(self.unused()) else {
            self.used += self.unused().len().saturating_sub(LENGTH_FIELD.len());
            return None;
        };
        self.used += start;
        self.awaited = Awaited::Header;
        Some(())
    }

    /// Takes a whole header and gives its length, or takes as far as what is wrong with it.
    fn header(&mut self) -> Option<Result<usize, String>> {
        self.used = self.bytes.len() - self.unused().trim_ascii_start().len();
        let mut length = None;
        let mut at = self.used;
        loop {
            let room = &self.bytes[at..self.bytes.len().min(self.used + LONGEST_HEADER)];
            let line = room.split_inclusive(|byte| *byte == b'\n').next().unwrap_or_default();
            let is_whole = line.ends_with(b"\n");
            let name = line.trim_ascii_end().split(|byte| *byte == b':').next().unwrap_or_default();
            let is_field = name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte));
            let outcome = if !is_field || is_whole && !name.is_empty() && !line.contains(&b':') {
                Err("a header must be lines such as 'Content-Length: 119', and then an empty line".to_owned())
            } else if !is_whole && at + line.len() < self.used + LONGEST_HEADER {
                return None;
            } else if !is_whole {
                Err(format!("the header is longer than {LONGEST_HEADER} bytes"))
            } else if line.trim_ascii().is_empty() {
                at += line.len();
                length.unwrap_or_else(|| Err("the header has no Content-Length".to_owned()))
            } else {
                if find_length_field(line) == Some(0) {
                    length = Some(body_length(&line[LENGTH_FIELD.len()..]));
                }
                at += line.len();
                continue;
            };
            // At least one byte goes, so that the same flaw is not met again.
            self.used = at.max(self.used + 1);
            return Some(outcome);
        }
    }

    fn body(&mut self, length: usize, searched: usize) -> Option<Result<Value, Flaw>> {
        let so_far = &self.unused()[..length.min(self.unused().len())];
        if let Some(next_header) = header_inside(so_far, searched) {
            return Some(Err(self.short_body(length, next_header)));
        } else if so_far.len() < length {
            self.awaited = Awaited::Body { length, searched: so_far.len() };
            return None;
        }
        let parsed = match std::str::from_utf8(so_far) {
            Ok(text) => serde_json::from_str(text).map_err(|error| format!("is not JSON ({error})")),
            Err(_) => Err("is not UTF-8".to_owned()),
        };
        Some(match parsed {
            Ok(message) => {
                self.used += length;
                self.awaited = Awaited::Header;
                Ok(message)
            }
            Err(fault) => {
                let body = leading_value(self.unused());
                // If the length was a little too great, the next header starts inside this body.
                self.used += length.saturating_sub(LENGTH_FIELD.len() + 16);
                Err(self.flaw(format!("the body of {length} bytes {fault}; check it, and its Content-Length"), body))
            }
        })
    }

    fn short_body(&mut self, length: usize, actual: usize) -> Flaw {
        let body = leading_value(&self.unused()[..actual]);
        self.used += actual;
        self.flaw(format!("Content-Length is {length}, but the body has only {actual} bytes"), body)
    }
}

fn find_length_field(bytes: &[u8]) -> Option<usize> {
    bytes.windows(LENGTH_FIELD.len()).position(|window| window.eq_ignore_ascii_case(LENGTH_FIELD))
}

fn body_length(text: &[u8]) -> Result<usize, String> {
    let digits = text.trim_ascii();
    if digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) {
        return Err("Content-Length must be a number of bytes".to_owned());
    }
    let length = String::from_utf8_lossy(digits).parse().ok().filter(|length| *length <= LONGEST_BODY);
    length.ok_or_else(|| format!("Content-Length is more than the limit of {LONGEST_BODY} bytes"))
}

/// Where a line that ends after `from` has a `Content-Length` and its number as its end. No JSON has such a line.
fn header_inside(body: &[u8], from: usize) -> Option<usize> {
    const LONGEST_FIELD: usize = 40;
    (from..body.len()).filter(|end| body[*end] == b'\n').find_map(|end| {
        let start = end.saturating_sub(LONGEST_FIELD);
        let field = start + find_length_field(&body[start..end])?;
        body_length(&body[field + LENGTH_FIELD.len()..end]).is_ok().then_some(field)
    })
}

/// The JSON that the bytes start with, if it is short, so that a refusal can say which request it answers.
fn leading_value(bytes: &[u8]) -> Option<Value> {
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_HEADER)]);
    serde_json::Deserializer::from_str(&text).into_iter().next()?.ok()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const GOOD: &[u8] = b"Content-Length: 9\r\n\r\n{\"seq\":7}";

    fn decode(bytes: &[u8], piece: usize) -> Vec<Result<Value, String>> {
        let mut decoder = Decoder::default();
        let mut found = Vec::new();
        for piece in bytes.chunks(piece) {
            decoder.push(piece);
            found.extend(std::iter::from_fn(|| decoder.next_message()));
        }
        found.extend(decoder.finish().map(Err));
        found.into_iter().map(|message| message.map_err(|flaw| flaw.cause)).collect()
    }

    #[test]
    fn headers_may_differ_in_case_line_ends_and_fields() {
        let others = "\r\ncontent-length:9\nContent-Type: application/json\n\n{\"seq\":7}\r\n";
        for piece in [1, 5, 1000] {
            let found = decode(&[GOOD, others.as_bytes(), GOOD].concat(), piece);
            assert_eq!(found, vec![Ok(json!({"seq": 7})); 3]);
        }
    }

    #[test]
    fn each_flaw_is_named_once_and_the_next_message_is_found() {
        let endless = [b'a'; 3 * LONGEST_HEADER];
        let flawed: [(&[u8], &str); 13] = [
            (b"hello\r\n", "a header must be"),
            (b"{\"seq\":1}", "a header must be"),
            (b"Content-Length: 9\r\n{\"seq\":1}", "a header must be"),
            (b"Content-Type: json\r\n\r\n{\"seq\":1}", "no Content-Length"),
            (b"Content-Length: -9\r\n\r\n{\"seq\":1}", "must be a number"),
            (b"Content-Length: 99999999999999999999999\r\n\r\n{}", "the limit"),
            (b"Content-Length: 0\r\n\r\n", "not JSON"),
            (b"Content-Length: 5\r\n\r\n{\"seq\":1}", "not JSON"),
            (b"Content-Length: 14\r\n\r\n{\"seq\":1}", "not JSON"),
            (b"Content-Length: 27\r\n\r\n{\"seq\":1}", "not JSON"),
            (b"Content-Length: 5000\r\n\r\n{\"seq\":1}", "only 9 bytes"),
            (b"Content-Length: 3\r\n\r\n\"\xFF\"", "not UTF-8"),
            (&endless, "longer than"),
        ];
        for (bytes, cause) in flawed {
            for piece in [1, 7, 100_000] {
                let found = decode(&[GOOD, bytes, GOOD].concat(), piece);
                let [Ok(_), Err(said), Ok(next)] = &found[..] else { panic!("{cause}: {found:?}") };
                assert!(said.contains(cause), "{cause}: {said}");
                assert_eq!(next["seq"], 7);
            }
        }
    }
}
