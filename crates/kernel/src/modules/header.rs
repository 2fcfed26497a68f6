//! What a module's header says. It is read afresh each time, because a packed module rewrites its own.

use syracuse_riscos::swi;

use super::list::Instance;
use crate::Os;

/// The header's offsets, by their place in it.
#[derive(Clone, Copy)]
pub enum Field {
    Start = 0,
    Initialise = 4,
    Finalise = 8,
    Service = 12,
    Title = 16,
    Help = 20,
    Commands = 24,
    SwiHandler = 32,
    SwiNames = 36,
}

const SWI_CHUNK: u32 = 28;
/// No module is bigger than the RMA can be.
const LARGEST: u32 = 4 << 20;
const MOST_COMMANDS: usize = 512;

/// An entry in a module's table of commands.
pub struct ModuleCommand {
    pub name: String,
    pub code: Option<u32>,
    pub parameters: (u8, u8),
    /// Bit n says that parameter n goes through GSTrans first.
    pub translated: u8,
    /// It is a command of a filing system's, or a keyword of *Configure.
    pub is_special: bool,
    pub is_keyword: bool,
    pub syntax: Option<u32>,
    pub help: Option<u32>,
    /// Code that gives its help, in place of a text.
    pub help_code: Option<u32>,
}

/// Whether the offsets that every module has lie within it.
pub fn is_plausible(code: &[u8]) -> bool {
    let words = code.as_chunks::<4>().0.iter().map(|&word| u32::from_le_bytes(word));
    code.len() >= 28 && words.take(7).skip(1).all(|offset| (offset as usize) < code.len())
}

impl Instance {
    fn at(self, offset: u32) -> Option<u32> {
        (1..LARGEST).contains(&offset).then(|| self.base.wrapping_add(offset))
    }

    /// The address that a field leads to.
    pub fn field(self, os: &Os, field: Field) -> Option<u32> {
        let word = os.system_word(self.base.wrapping_add(field as u32));
        match field {
            // A start field that is no offset is an instruction.
            Field::Start if word >= LARGEST => Some(self.base),
            _ => self.at(word),
        }
    }

    fn text(self, os: &Os, field: Field) -> Option<String> {
        os.read_until(self.field(os, field)?, |byte| byte == 0).ok()
    }

    pub fn title(self, os: &Os) -> String {
        self.text(os, Field::Title).unwrap_or_else(|| "<Untitled>".into())
    }

    pub fn help(self, os: &Os) -> String {
        self.text(os, Field::Help).unwrap_or_else(|| self.title(os))
    }

    /// The first number from the help string's third tab stop on, as [`parse_version`] gives it.
    pub fn version(self, os: &Os) -> u32 {
        let help = self.help(os);
        let mut column = 0;
        let start = help.char_indices().find(|&(_, c)| {
            let is_version = column >= 16 && c.is_ascii_digit();
            column = if c == '\t' { column / 8 * 8 + 8 } else { column + 1 };
            is_version
        });
        let after_tab = || help.split_once('\t').map_or("", |(_, rest)| rest.trim_start());
        parse_version(start.map_or_else(after_tab, |(start, _)| &help[start..]))
    }

    /// Older modules end their header before this field, so only a likely value counts.
    pub fn swi_chunk(self, os: &Os) -> Option<u32> {
        let chunk = os.system_word(self.base.wrapping_add(SWI_CHUNK));
        (chunk != 0 && chunk & 0xFF00_003F == 0).then_some(chunk & !swi::X)
    }

    /// The prefix, and then the name of each SWI.
    pub fn swi_names(self, os: &Os) -> Vec<String> {
        let mut address = self.field(os, Field::SwiNames);
        let names = std::iter::from_fn(|| {
            let name = os.read_string(address?).ok().filter(|name| !name.is_empty())?;
            address = address.map(|address| address + name.chars().count() as u32 + 1);
            Some(name)
        });
        names.take(65).collect()
    }

    pub fn commands(self, os: &Os) -> Vec<ModuleCommand> {
        let mut address = self.field(os, Field::Commands);
        let commands = std::iter::from_fn(|| {
            let name = os.read_string(address?).ok().filter(|name| !name.is_empty())?;
            let words = (address? + name.chars().count() as u32 + 1).next_multiple_of(4);
            let [code, information, syntax, help] = os.read_words(words).ok()?;
            address = Some(words + 16);
            let [fewest, translated, most, flags] = information.to_le_bytes();
            let help_is_code = flags & 0x20 != 0;
            Some(ModuleCommand {
                name,
                code: self.at(code),
                parameters: (fewest, most),
                translated,
                is_special: flags & 0xC0 != 0,
                is_keyword: flags & 0x40 != 0,
                syntax: self.at(syntax),
                help: self.at(help).filter(|_| !help_is_code),
                help_code: self.at(help).filter(|_| help_is_code),
            })
        });
        commands.take(MOST_COMMANDS).collect()
    }
}

/// A version number in binary-coded decimal, with four digits after the point: 3.1 is &31000.
pub fn parse_version(text: &str) -> u32 {
    let digits = |text: &str| text.chars().map_while(|c| c.to_digit(10)).take(4).collect::<Vec<_>>();
    let whole = digits(text);
    let mut fraction = text[whole.len()..].strip_prefix('.').map(digits).unwrap_or_default();
    fraction.resize(4, 0);
    whole.into_iter().chain(fraction).fold(0, |version, digit| version << 4 | digit)
}

#[cfg(test)]
mod tests {
    use super::parse_version;

    #[test]
    fn versions_compare_as_decimals() {
        assert_eq!(parse_version("3.10 (30 Apr 1992)"), 0x31000);
        assert!(parse_version("3.10") < parse_version("3.5"));
        assert_eq!(parse_version("0"), 0);
    }
}
