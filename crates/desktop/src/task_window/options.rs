//! The parameters of `*TaskWindow`.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Result, text, words};

use super::protocol::USUAL_NAME;

const KEYWORDS: &str = "command,wimpslot,name,ctrl/S,display/S,quit/S,task/K,txt/K";
const HANDLE_DIGITS: usize = 8;

/// The task that shows a child's output.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parent {
    pub task: u32,
    /// The parent's own number for this child.
    pub text: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Options {
    pub command: String,
    pub slot: Option<u32>,
    pub name: String,
    pub passes_control_codes: bool,
    pub opens_at_once: bool,
    /// There is to be no prompt after the command.
    pub quits: bool,
    pub parent: Option<Parent>,
}

impl Options {
    pub fn parse(tail: &str) -> Result<Self> {
        if let Some(parent) = bare_handles(tail) {
            return Ok(Self { name: USUAL_NAME.into(), parent: Some(parent), ..Self::default() });
        }
        let values = text::read_keywords(KEYWORDS, tail)?;
        let [command, slot, name, ctrl, display, quit, task, text] = std::array::from_fn(|index| values[index]);
        let number = |value: Option<&str>| value.map_or(Ok(0), |value| text::parse_number(value, 10));
        let parent = Parent { task: number(task)?, text: number(text)? };
        Ok(Self {
            command: command.map(unquoted).unwrap_or_default(),
            slot: slot.map(text::parse_size).transpose()?,
            name: name.map_or(USUAL_NAME.into(), unquoted),
            passes_control_codes: ctrl.is_some(),
            opens_at_once: display.is_some(),
            quits: quit.is_some(),
            parent: (parent.task != 0).then_some(parent),
        })
    }
}

/// The form in which a parent answers TaskWindow_NewTask: two numbers of eight hexadecimal digits.
pub fn bare_handles(tail: &str) -> Option<Parent> {
    let handle = |word: &str| text::parse_number(word, 16).ok().filter(|_| word.len() == HANDLE_DIGITS);
    let [task, text] = words(tail)[..] else { return None };
    Some(Parent { task: handle(task)?, text: handle(text)? })
}

fn unquoted(value: &str) -> String {
    let inside = value.strip_prefix('"').and_then(|value| value.strip_suffix('"'));
    inside.map_or(value.into(), |text| text.replace("\"\"", "\""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_slot_and_the_name_need_no_keywords() {
        let options = Options::parse(r#""Echo ""a""" 64K "My job" -quit -task &1F -txt 7"#).unwrap();
        assert_eq!((options.command.as_str(), options.name.as_str()), (r#"Echo "a""#, "My job"));
        assert_eq!((options.slot, options.parent), (Some(65536), Some(Parent { task: 31, text: 7 })));
        assert!(options.quits && !options.opens_at_once);
    }

    #[test]
    fn only_eight_digits_make_a_handle() {
        assert_eq!(bare_handles("0000001F 0000000a "), Some(Parent { task: 31, text: 10 }));
        assert_eq!(bare_handles("ADD 64"), None);
    }
}
