//! One instruction's text, and the parts that many kinds of instruction share.

use syracuse_kernel::layout::psr;

const CONDITIONS: [&str; 16] =
    ["EQ", "NE", "CS", "CC", "MI", "PL", "VS", "VC", "HI", "LS", "GE", "LT", "GT", "LE", "", "NV"];
const NEVER: u32 = 15;
pub const PC: u32 = 15;
/// R15 is this far beyond the instruction that reads it.
const PIPELINE: u32 = 8;

#[derive(Clone, Copy)]
pub struct Word {
    pub bits: u32,
    pub address: u32,
}

#[derive(Default)]
pub struct Line {
    pub stem: &'static str,
    /// What follows the condition.
    pub suffix: String,
    pub operands: String,
    pub remark: Option<String>,
    pub warning: Option<&'static str>,
}

impl Line {
    pub fn new(stem: &'static str, suffix: impl Into<String>, operands: String) -> Self {
        Self { stem, suffix: suffix.into(), operands, ..Self::default() }
    }

    pub fn text(self, word: Word) -> String {
        let condition = word.field(28, 4);
        let mnemonic = format!("{}{}{}", self.stem, CONDITIONS[condition as usize], self.suffix);
        let warning = if condition == NEVER { Some("Use of NV") } else { self.warning };
        let mut text = format!("{mnemonic:7} {}", self.operands);
        for comment in self.remark.into_iter().chain(warning.map(|warning| format!("*** {warning}"))) {
            text = format!("{text:25}  ; {comment}");
        }
        text
    }
}

pub fn register(number: u32) -> String {
    if number == PC { "PC".into() } else { format!("R{number}") }
}

impl Word {
    pub fn field(self, lowest: u32, width: u32) -> u32 {
        self.bits >> lowest & ((1 << width) - 1)
    }

    pub fn has(self, bit: u32) -> bool {
        self.field(bit, 1) != 0
    }

    /// `text` if the bit is set.
    pub fn letter(self, bit: u32, text: &'static str) -> &'static str {
        if self.has(bit) { text } else { "" }
    }

    pub fn register(self, lowest: u32) -> String {
        register(self.field(lowest, 4))
    }

    pub fn pc(self) -> u32 {
        self.address.wrapping_add(PIPELINE)
    }

    pub fn has_pc_as_base(self) -> bool {
        self.field(16, 4) == PC
    }

    /// Where a transfer's offset from R15 leads.
    pub fn relative_address(self, offset: u32) -> String {
        let target = if self.has(23) { self.pc().wrapping_add(offset) } else { self.pc().wrapping_sub(offset) };
        format!("&{:08X}", target & (psr::PC | 3))
    }

    /// A transfer's base and offset. The sign goes between the `prefix` and the `offset`.
    pub fn indexed(self, prefix: &str, offset: &str) -> String {
        let base = self.register(16);
        let sign = if self.has(23) { "" } else { "-" };
        match self.has(24) {
            true => format!("[{base},{prefix}{sign}{offset}]{}", self.letter(21, "!")),
            false => format!("[{base}],{prefix}{sign}{offset}"),
        }
    }
}
