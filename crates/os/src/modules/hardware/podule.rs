//! The expansion card manager. On this system every slot is empty, since HostFS needs no card.

use serde::{Deserialize, Serialize};
use syracuse_kernel::layout::PODULE_SLOTS;
use syracuse_kernel::{Calls, Command, Error, Module, Os, Result, command, first_word, text};
use syracuse_riscos::{error, swi};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Podule;

impl Module for Podule {
    const TITLE: &str = "Podule";
    const VERSION: Option<&str> = Some("1.26");

    fn register(calls: &mut Calls) {
        for number in swi::Podule_ReadID..=swi::Podule_HardwareAddresses {
            calls.swi(number, |os| Err(Error::no_podule(os.reg(3))));
        }
        calls.swi(swi::Podule_ReturnNumber, |os| os.set_regs(&[PODULE_SLOTS, 0]));
        calls.rest_of_chunk(swi::Podule_ReturnNumber, |_| {
            Err(Error::swi_out_of_range(error::SWI_OUT_OF_RANGE, Self::TITLE))
        });
        calls.commands(COMMANDS);
    }
}

const COMMANDS: &[Command] = &[
    command("Podules", "", (0, 0), "Lists the expansion cards.", |os, _| {
        for slot in 0..PODULE_SLOTS {
            os.print_bytes(format!("Podule {slot}: {}\r\n", Error::no_podule(slot).message).into_bytes());
        }
        Ok(())
    }),
    command("PoduleLoad", "<podule number> <filename> [<offset>]", (2, 3), "Copies a file to a card.", refuse),
    command("PoduleSave", "<podule number> <filename> <size> [<offset>]", (3, 4), "Saves a card's ROM.", refuse),
];

fn refuse(_: &mut Os, tail: &str) -> Result {
    Err(Error::no_podule(text::parse_number(first_word(tail).0, 10)?))
}
