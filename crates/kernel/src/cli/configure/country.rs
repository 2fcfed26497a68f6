//! The configured country, whose names come from whichever modules answer Service_International.

use serde::{Deserialize, Serialize};
use syracuse_riscos::{charset, cmos, error, service};

use super::setting::Field;
use crate::{Continuation, Error, Os, Result, modules};

const COUNTRY: Field = Field(cmos::COUNTRY, 0xFF);

#[derive(Clone, Serialize, Deserialize)]
pub enum Country {
    /// The modules have been asked for a country's number.
    Numbered,
    /// It is the turn of its line in `*Status`.
    Wanted,
    /// The modules have been asked for its name.
    Named,
}

pub fn set(os: &mut Os, value: &str) -> Result {
    const NAME_TO_NUMBER: u32 = 0;
    let name = os.scratch_string(value);
    modules::service_call(os, &[0, service::INTERNATIONAL, NAME_TO_NUMBER, name]);
    os.then(Country::Numbered);
    Ok(())
}

pub fn show(os: &mut Os) {
    os.then(Country::Wanted);
}

impl Continuation for Country {
    const NAME: &str = "configured country";

    fn resume(self, os: &mut Os) -> Result {
        const NUMBER_TO_NAME: u32 = 2;
        const LONGEST_NAME: u32 = 32;
        let [_, unclaimed, _, _, r4, length, ..] = os.returned().r;
        match self {
            Self::Numbered if unclaimed != 0 => return Err(Error::new(error::UNKNOWN_COUNTRY, "Unknown country")),
            Self::Numbered => COUNTRY.write(os, r4),
            Self::Wanted => {
                let buffer = os.scratch_string(&" ".repeat(LONGEST_NAME as usize));
                let r = [0, service::INTERNATIONAL, NUMBER_TO_NAME, COUNTRY.read(os), buffer, LONGEST_NAME];
                modules::service_call(os, &r);
                os.then(Self::Named);
            }
            Self::Named if unclaimed != 0 => os.print(&format!("Country    {}\n", COUNTRY.read(os))),
            Self::Named => {
                let name = charset::text(&os.read_bytes(r4, length.min(LONGEST_NAME))?);
                os.print(&format!("Country    {name}\n"));
            }
        }
        Ok(())
    }
}
