//! The language of the `.calls` files.
//!
//! A line is `CALL [: CALL]... [| LOOK...] [=> RESULT]`, and `N times` before it repeats its calls. The result is what
//! RISC OS 3.10 gives. Where the built-in system is known to differ, the next line is `built-in => RESULT`.
//!
//! - A call is a SWI's name and its registers, `VDU` and bytes (`n;` is two), `MODE n`, `Poke ADDRESS BLOCK`, or a
//!   `*` command, which takes the rest of the calls' text. `Assemble FILE ADDRESS` puts `FILE.s` of this folder
//!   in memory, and makes names of its labels.
//! - A value is a number, `low..high` for a seeded random one, a name with an optional `+n`, `"text"`, `[words]` or
//!   `<bytes>`. The names are the program's labels, `buffer` (wiped for each line), `area`, and those set by a look.
//! - A look is `r0` to `r9`, `C`, `name=r0`, `text:PLACE`, `bytes:PLACE:N`, `words:PLACE:N`, `hash:PLACE:N`,
//!   `screen`, `variables`, `cursors`, `timing`, `palette:N` or `pointer`. With none, the result is the registers and
//!   flags that the last call changed. An error or a command's output is always the result.
//! - `screen` is a hash of the screen, which the line must have changed; a `MODE` or a `VDU 16` before its last call
//!   does not count. `screen-as-is` is the same hash, for a line that is not meant to draw.
//!
//! The random numbers are `fastrand`'s, so a version of it with other numbers means recording their results again.

use std::collections::BTreeMap;

use fastrand::Rng;
use sha2::{Digest, Sha256};
use syracuse_machine::vidc::register;

use super::system::{Outcome, System};

const BUFFER: u32 = 0x1_0000;
const ARGUMENTS: u32 = 0x1_1000;
const SCRATCH: u32 = 0x1_2000;
const AREA: u32 = 0x2_0000;
const OVERFLOW: u32 = 1 << 28;
const CARRY: u32 = 1 << 29;

/// What the `screen` look gives in place of a hash.
pub const NOTHING_DRAWN: &str = "nothing-drawn";

pub struct Player {
    pub system: System,
    names: BTreeMap<String, u32>,
    random: Rng,
    /// What a `screen` look must differ from.
    screen_before: Vec<u8>,
    next_argument: u32,
}

fn swi(name: &str) -> u32 {
    let number = name.strip_prefix('&').and_then(|hex| u32::from_str_radix(hex, 16).ok());
    number.or(syracuse_riscos::swi::number(name)).unwrap_or_else(|| panic!("no SWI is called {name}"))
}

fn hash(bytes: &[u8]) -> String {
    Sha256::digest(bytes)[..4].iter().map(|byte| format!("{byte:02x}")).collect()
}

fn number(value: u32) -> String {
    if (-4096..4096).contains(&(value as i32)) { (value as i32).to_string() } else { format!("&{value:X}") }
}

fn list(values: impl IntoIterator<Item = u32>) -> String {
    values.into_iter().map(number).collect::<Vec<_>>().join(",")
}

fn quoted(bytes: &[u8]) -> String {
    format!("\"{}\"", bytes.escape_ascii()).replace("\\'", "'").replace("\\n\\r", "\\n")
}

/// Splits at the spaces that are outside quotes. Within them, `\q` stands for a quote.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    let ends_word = move |c| {
        is_quoted ^= c == '"';
        c == ' ' && !is_quoted
    };
    text.split(ends_word).filter(|word| !word.is_empty())
}

impl Player {
    pub fn new(system: System) -> Self {
        let names = [("buffer".into(), BUFFER), ("area".into(), AREA)].into();
        Self { system, names, random: Rng::with_seed(1), screen_before: Vec::new(), next_argument: ARGUMENTS }
    }

    fn block(&mut self, word: &str) -> Option<Vec<u8>> {
        let inside = word.get(1..word.len() - 1)?;
        Some(match word.as_bytes()[0] {
            b'"' => (inside.replace("\\q", "\"").replace("\\r", "\r") + "\0").into_bytes(),
            b'[' => inside.split(',').flat_map(|item| self.value(item).to_le_bytes()).collect(),
            b'<' => self.bytes(inside),
            _ => return None,
        })
    }

    fn bytes(&mut self, text: &str) -> Vec<u8> {
        let bytes_of = |item: &str| {
            let value = self.value(item.trim_end_matches([',', ';'])).to_le_bytes();
            value[..if item.ends_with(';') { 2 } else { 1 }].to_vec()
        };
        text.split_inclusive([',', ';']).flat_map(bytes_of).collect()
    }

    fn place(&mut self, bytes: &[u8]) -> u32 {
        let address = self.next_argument;
        self.system.write(address, bytes);
        self.next_argument += (bytes.len() as u32).next_multiple_of(4);
        address
    }

    fn value(&mut self, word: &str) -> u32 {
        if let Some(bytes) = self.block(word) {
            self.place(&bytes)
        } else if let Some((low, high)) = word.split_once("..") {
            let (low, high) = (self.value(low), self.value(high));
            low.wrapping_add(self.random.u32(0..=high.wrapping_sub(low)))
        } else if let Some((name, offset)) = word.split_once('+') {
            self.value(name).wrapping_add(self.value(offset))
        } else if let Some(hex) = word.strip_prefix('&') {
            u32::from_str_radix(hex, 16).unwrap()
        } else {
            let number = word.parse::<i32>().ok().map(|number| number as u32);
            number.or(self.names.get(word).copied()).unwrap_or_else(|| self.system.label(word))
        }
    }

    /// Gives the registers that went in, and what came out.
    fn call(&mut self, text: &str) -> Result<([u32; 10], Outcome), String> {
        self.next_argument = ARGUMENTS;
        let (name, rest) = text.split_once(' ').unwrap_or((text, ""));
        let (number, values) = match name {
            _ if name.starts_with('*') => (swi("OS_CLI"), vec![self.place(format!("{}\0", &text[1..]).as_bytes())]),
            "MODE" => return self.call(&format!("VDU 22,{rest},23,1,0;0;0;0;")),
            "VDU" => {
                let bytes = self.bytes(&rest.replace(' ', ""));
                (swi("OS_WriteN"), vec![self.place(&bytes), bytes.len() as u32])
            }
            "Assemble" => {
                let (file, address) = rest.split_once(' ').unwrap();
                let address = self.value(address);
                self.assemble(file, address);
                return self.call("VDU 0");
            }
            "Poke" => {
                let (address, block) = rest.split_once(' ').unwrap();
                let (address, bytes) = (self.value(address), self.block(block).unwrap());
                self.system.write(address, &bytes);
                return self.call("VDU 0");
            }
            _ => (swi(name), words(rest).map(|word| self.value(word)).collect()),
        };
        let r = std::array::from_fn(|n| values.get(n).copied().unwrap_or(0));
        Ok((r, self.system.call(number, r, name.starts_with('*') || name == "OS_PrettyPrint")?))
    }

    fn assemble(&mut self, file: &str, address: u32) {
        let source = std::fs::read_to_string(super::source(&format!("tests/os/conformance/{file}.s"))).unwrap();
        let program = syracuse_asm::assemble(&source, address).unwrap_or_else(|errors| panic!("{errors}"));
        self.system.write(address, &program.bytes);
        self.names.extend(program.symbols.iter().map(|symbol| (symbol.name.clone(), symbol.value)));
    }

    fn text_at(&self, address: u32) -> Vec<u8> {
        self.system.bytes(address, 256).into_iter().take_while(|byte| !matches!(byte, 0 | 0xEE)).collect()
    }

    fn vdu_variables(&mut self, numbers: impl IntoIterator<Item = u32>) -> Vec<u32> {
        let list: Vec<u8> = numbers.into_iter().chain([u32::MAX]).flat_map(u32::to_le_bytes).collect();
        self.system.write(SCRATCH, &list);
        self.call(&format!("OS_ReadVduVariables {SCRATCH} {SCRATCH}")).unwrap();
        (0..list.len() as u32 / 4 - 1).map(|index| self.system.word(SCRATCH + 4 * index)).collect()
    }

    fn screen(&mut self) -> Vec<u8> {
        let [start, line_length, last_y] = self.vdu_variables([148, 6, 12])[..] else { unreachable!() };
        self.system.bytes(start, line_length * (last_y + 1))
    }

    fn look(&mut self, look: &str, outcome: &Outcome) -> Option<String> {
        let register = |name: &str| Some(outcome.r[name.strip_prefix('r')?.parse::<usize>().ok()?]);
        if let Some((name, source)) = look.split_once('=') {
            self.names.insert(name.into(), register(source).unwrap());
            return None;
        } else if let Some(value) = register(look) {
            return Some(format!("{look}={}", number(value)));
        }
        let parts: Vec<&str> = look.split(':').collect();
        let [address, count] =
            [1, 2].map(|n| parts.get(n).map_or(0, |it| register(it).unwrap_or_else(|| self.value(it))));
        let vidc = self.system.machine.vidc().clone();
        let registers = |numbers: &mut dyn Iterator<Item = usize>| list(numbers.map(|number| vidc.register(number)));
        Some(match parts[0] {
            "C" => format!("C={}", u8::from(outcome.flags & CARRY != 0)),
            "text" => quoted(&self.text_at(address)),
            "bytes" => format!("<{}>", list(self.system.bytes(address, count).into_iter().map(u32::from))),
            "words" => format!("[{}]", list((0..count).map(|index| self.system.word(address + 4 * index)))),
            "hash" => hash(&self.system.bytes(address, count)),
            "screen" if self.screen() == self.screen_before => NOTHING_DRAWN.into(),
            "screen" | "screen-as-is" => hash(&self.screen()),
            "variables" => {
                list(self.vdu_variables((0..=12).chain(128..=145).chain(151..=160).chain(162..=165).chain([256, 257])))
            }
            "cursors" => list(self.vdu_variables(136..=145)),
            "timing" => {
                let mut numbers = (register::HCR..=register::HBER).chain(register::VCR..=register::VBER);
                let control = vidc.register(register::CR) & 0xFF;
                let fields = list(numbers.by_ref().map(|number| vidc.register(number) >> 14 & 0x3FF));
                format!("{fields} &{control:X} {}kHz", vidc.clock_hz() / 1000)
            }
            "palette" => {
                registers(&mut (0..address as usize).chain(register::BORDER_COLOUR..register::CURSOR_COLOUR + 3))
            }
            "pointer" => registers(&mut [register::HCSR, register::VCSR, register::VCER].into_iter()),
            _ => panic!("no look is called {look}"),
        })
    }

    /// Plays a line of a `.calls` file. Its random numbers depend on its own text alone.
    pub fn play_line(&mut self, calls: &str, looks: &str) -> String {
        self.system.write(BUFFER, &[0xEE; 1024]);
        let digest = Sha256::digest(calls);
        self.random.seed(u64::from_le_bytes(*digest.first_chunk().unwrap()));
        self.play(calls, looks)
    }

    /// Makes the calls in turn, and gives what the last did; or describes the first that failed.
    fn call_all(&mut self, text: &str, must_draw: bool) -> Result<([u32; 10], Outcome), String> {
        let repeated = text.split_once(" times ").and_then(|(count, calls)| Some((count.parse().ok()?, calls)));
        let (count, text) = repeated.unwrap_or((1, text));
        let calls: Vec<&str> = if text.starts_with('*') { vec![text] } else { text.split(" : ").collect() };
        let mut last = None;
        let mut is_fresh_screen = true;
        for call in calls.repeat(count) {
            if must_draw && is_fresh_screen {
                self.screen_before = self.screen();
            }
            let (before, outcome) = self.call(call)?;
            if outcome.flags & OVERFLOW != 0 {
                let block = outcome.r[0];
                return Err(format!("error &{:X} {}", self.system.word(block), quoted(&self.text_at(block + 4))));
            }
            is_fresh_screen = call.starts_with("MODE ") || call.starts_with("VDU 16");
            last = Some((before, outcome));
        }
        Ok(last.unwrap())
    }

    /// Makes the calls, and describes the result.
    pub fn play(&mut self, calls: &str, looks: &str) -> String {
        let must_draw = words(looks).any(|look| look == "screen");
        let (before, outcome) = match self.call_all(calls, must_draw) {
            Ok(last) => last,
            Err(failure) => return failure,
        };
        let mut results: Vec<String> = words(looks).filter_map(|look| self.look(look, &outcome)).collect();
        if looks.is_empty() {
            let changed = (0..10).filter(|&n| before[n] != outcome.r[n]);
            results.extend(changed.map(|n| format!("r{n}={}", number(outcome.r[n]))));
            results.extend((outcome.flags & CARRY != 0).then(|| "C=1".into()));
        }
        results.extend((!outcome.output.is_empty()).then(|| quoted(&outcome.output)));
        results.join(" ")
    }
}
