//! `*Country`, `*Alphabet`, `*Keyboard`, and the lists of their names.

use serde::{Deserialize, Serialize};
use syracuse_kernel::{Calls, Command, Continuation, Error, Os, Result, command};
use syracuse_riscos::{charset, error, swi};

use super::selection::{Choice, select};
use super::service::{ALPHABET_NAME, ALPHABET_NUMBER, COUNTRY_NAME, COUNTRY_NUMBER, ask, was_claimed};

const UNKNOWN_ALPHABET: u32 = 0x640;
const UNKNOWN_KEYBOARD: u32 = 0x642;
const LONGEST_NAME: u32 = 40;
/// No country or alphabet has a higher number.
const LAST_NUMBER: u8 = 126;

const COMMANDS: &[Command] = &[
    command("Alphabet", "[<country name> | <alphabet name>]", (0, 1), "Sets or shows the alphabet.", |os, name| {
        set_or_show(os, Choice::Alphabet, name)
    }),
    command("Country", "[<country name>]", (0, 1), "Sets or shows the country.", |os, name| {
        set_or_show(os, Choice::Country, name)
    }),
    command("Keyboard", "[<country name>]", (0, 1), "Sets or shows the keyboard's country.", |os, name| {
        set_or_show(os, Choice::Keyboard, name)
    }),
    command("Alphabets", "", (0, 0), "Lists the alphabets.", |os, _| list(os, Choice::Alphabet, "Alphabets:\n")),
    command("Countries", "", (0, 0), "Lists the countries.", |os, _| list(os, Choice::Country, "Countries:\n")),
];

pub fn register(calls: &mut Calls) {
    calls.commands(COMMANDS);
    calls.continuation::<Step>();
}

/// What has just been done.
#[derive(Clone, Serialize, Deserialize)]
enum Step {
    SoughtAsCountry(Choice),
    SoughtAsAlphabet,
    Selected(Choice),
    NamedCurrent,
    /// The names so far, with tabs between them.
    NamedForList {
        choice: Choice,
        number: u8,
        names: String,
    },
}

fn set_or_show(os: &mut Os, choice: Choice, name: &str) -> Result {
    if name.is_empty() {
        ask_name(os, choice, choice.current(os));
        os.then(Step::NamedCurrent);
    } else {
        let name = os.scratch_string(name);
        ask(os, COUNTRY_NUMBER, &[name]);
        os.then(Step::SoughtAsCountry(choice));
    }
    Ok(())
}

fn list(os: &mut Os, choice: Choice, heading: &str) -> Result {
    os.print(heading);
    ask_name(os, choice, 0);
    os.then(Step::NamedForList { choice, number: 0, names: String::new() });
    Ok(())
}

fn ask_name(os: &mut Os, choice: Choice, number: u8) {
    let reason = if choice == Choice::Alphabet { ALPHABET_NAME } else { COUNTRY_NAME };
    let buffer = os.scratch_string(&" ".repeat(LONGEST_NAME as usize));
    ask(os, reason, &[number.into(), buffer, LONGEST_NAME]);
}

fn name_given(os: &Os) -> Result<Option<String>> {
    let [_, _, _, _, buffer, length, ..] = os.returned().r;
    was_claimed(os).then(|| Ok(charset::text(&os.read_bytes(buffer, length.min(LONGEST_NAME))?))).transpose()
}

fn unknown(choice: Choice) -> Error {
    match choice {
        Choice::Alphabet => Error::new(UNKNOWN_ALPHABET, "Unknown alphabet"),
        Choice::Country => Error::new(error::UNKNOWN_COUNTRY, "Unknown country"),
        Choice::Keyboard => Error::new(UNKNOWN_KEYBOARD, "Unknown keyboard"),
    }
}

fn select_number_given(os: &mut Os, choice: Choice) -> Result {
    if !was_claimed(os) {
        return Err(unknown(choice));
    }
    select(os, choice, os.returned().r[4]);
    os.then(Step::Selected(choice));
    Ok(())
}

impl Continuation for Step {
    const NAME: &str = "international command";

    fn resume(self, os: &mut Os) -> Result {
        match self {
            Self::SoughtAsCountry(Choice::Alphabet) if !was_claimed(os) => {
                ask(os, ALPHABET_NUMBER, &[os.returned().r[3]]);
                os.then(Self::SoughtAsAlphabet);
            }
            Self::SoughtAsCountry(choice) => select_number_given(os, choice)?,
            Self::SoughtAsAlphabet => select_number_given(os, Choice::Alphabet)?,
            Self::Selected(choice) if os.returned().r[1] == 0 => return Err(unknown(choice)),
            Self::Selected(_) => {}
            Self::NamedCurrent => os.print(&(name_given(os)?.unwrap_or("Unknown".into()) + "\n")),
            Self::NamedForList { choice, number, mut names } => {
                names.extend(name_given(os)?.map(|name| name + "\t"));
                if number < LAST_NUMBER {
                    ask_name(os, choice, number + 1);
                    os.then(Self::NamedForList { choice, number: number + 1, names });
                } else {
                    let text = os.scratch_string(names.trim_end());
                    os.call_swi(swi::OS_PrettyPrint, &[text]);
                    os.print("\n");
                }
            }
        }
        Ok(())
    }
}
