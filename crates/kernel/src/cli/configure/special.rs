//! The options that have rules of their own.

use syracuse_riscos::{cmos, error};

use super::setting::{Field, Manner, Refusal, strip_kilobytes};
use crate::files::SystemId;
use crate::runtime::after_keyword;
use crate::{Error, Os, Result, first_word, text, words};

const BAUD: Field = Field(cmos::PRINTER_AND_BAUD, 0x1C);
const IGNORES_NOTHING: Field = Field(cmos::PRINTER_AND_BAUD, cmos::NO_IGNORE);
const IGNORED: Field = Field(cmos::PRINTER_IGNORE, 0xFF);
const MODE: Field = Field(cmos::WIMP_MODE, 0xFF);
const MODE_IS_AUTOMATIC: Field = Field(cmos::SYSTEM_FLAGS, 0x10);
const CACHE_IS_OFF: Field = Field(cmos::SYSTEM_FLAGS, cmos::CACHE_OFF);
const MONITOR: Field = Field(cmos::SYNC_AND_MONITOR, 0x7C);
const SYNC: Field = Field(cmos::SYNC_AND_MONITOR, 0x01);
const SYNC_IS_AUTOMATIC: Field = Field(cmos::SYNC_AND_MONITOR, 0x80);
const MOUSE_STEP: Field = Field(cmos::MOUSE_STEP, 0xFF);
const VERTICAL_SHIFT: Field = Field(cmos::MODE_AND_TV, 0xE0);
const NO_INTERLACE: Field = Field(cmos::MODE_AND_TV, 0x10);
const FILING_SYSTEM: Field = Field(cmos::FILING_SYSTEM, 0xFF);
const TRUNCATES: Field = Field(cmos::FILE_SWITCH, 0x01);
const QUARTER_HOURS: Field = Field(cmos::TIME_ZONE, 0xFF);
const FILE_BUFFERS: Field = Field(cmos::ADFS_BUFFERS, 0xFF);
const DIRECTORY_CACHE: Field = Field(cmos::DIRECTORY_CACHE, 0xFF);
const DRIVE: Field = Field(cmos::DRIVE_AND_CAPS, 0x07);
pub const FLOPPIES: Field = Field(cmos::ADFS_DRIVES, 0x07);
const FONT_MAX: Field = Field(cmos::FONT_MAX, 0xFF);
const SPEAKER: Field = Field(cmos::SOUND, 0x80);
const VOLUME: Field = Field(cmos::SOUND, 0x70);
const VOICE: Field = Field(cmos::SOUND, 0x0F);

/// Milliseconds, by their two-bit codes.
const STEP_DELAYS: [u32; 4] = [6, 12, 2, 3];
const ADFS: u8 = 8;

fn is_automatic(value: &str) -> bool {
    after_keyword(value, "Auto") == Some("")
}

fn number_or_automatic(number: u32, is_automatic: bool) -> String {
    if is_automatic { "Auto".into() } else { number.to_string() }
}

fn parse_switch(value: &str) -> Result<bool> {
    let state = ["off", "on"].iter().position(|word| word.eq_ignore_ascii_case(value));
    Ok(state.ok_or_else(|| Error::new(error::BAD_COMMAND, "Bad command"))? == 1)
}

fn switch(is_on: bool) -> String {
    if is_on { "on" } else { "off" }.into()
}

/// Rate 0 is another name for rate 7.
pub fn set_baud(os: &mut Os, value: &str) -> Result {
    let rate = Manner::Kernel.number(value, 8)?;
    BAUD.write(os, if rate == 0 { 7 } else { rate } - 1);
    Ok(())
}

pub fn baud(os: &Os) -> String {
    (BAUD.read(os) + 1).to_string()
}

pub fn set_ignore(os: &mut Os, value: &str) -> Result {
    let character = text::parse_number(first_word(value).0, 10).unwrap_or(0);
    if character > IGNORED.most() {
        return Err(Refusal::TooBig.error());
    }
    IGNORED.write(os, character);
    IGNORES_NOTHING.write(os, value.is_empty().into());
    Ok(())
}

pub fn show_ignore(os: &mut Os) {
    match IGNORES_NOTHING.read(os) {
        0 => os.print(&format!("Ignore     {}\n", IGNORED.read(os))),
        _ => os.print("No Ignore\n"),
    }
}

pub fn set_mode(os: &mut Os, value: &str) -> Result {
    MODE.write(os, if is_automatic(value) { 0 } else { Manner::Kernel.number(value, MODE.most())? });
    MODE_IS_AUTOMATIC.write(os, is_automatic(value).into());
    Ok(())
}

pub fn mode(os: &Os) -> String {
    number_or_automatic(MODE.read(os), MODE_IS_AUTOMATIC.read(os) != 0)
}

pub fn set_monitor(os: &mut Os, value: &str) -> Result {
    MONITOR.write(os, if is_automatic(value) { MONITOR.most() } else { Manner::Kernel.number(value, 15)? });
    Ok(())
}

pub fn monitor(os: &Os) -> String {
    number_or_automatic(MONITOR.read(os), MONITOR.read(os) == MONITOR.most())
}

pub fn set_sync(os: &mut Os, value: &str) -> Result {
    SYNC.write(os, if is_automatic(value) { 1 } else { Manner::Kernel.number(value, 1)? });
    SYNC_IS_AUTOMATIC.write(os, is_automatic(value).into());
    Ok(())
}

pub fn sync(os: &Os) -> String {
    number_or_automatic(SYNC.read(os), SYNC_IS_AUTOMATIC.read(os) != 0)
}

pub fn set_mouse_step(os: &mut Os, value: &str) -> Result {
    match Manner::Kernel.number(value, i8::MAX as u32)? {
        0 => return Err(Refusal::BadOption.error()),
        step => MOUSE_STEP.write(os, step),
    }
    Ok(())
}

pub fn mouse_step(os: &Os) -> String {
    (MOUSE_STEP.read(os) as i8).to_string()
}

/// The shift is from -4 to 3, as a byte.
pub fn set_television(os: &mut Os, value: &str) -> Result {
    let numbers = value.split([' ', ',']).filter(|word| !word.is_empty());
    let numbers = numbers.map(|word| text::parse_number(word, 10).ok()).collect::<Option<Vec<_>>>();
    let (shift, no_interlace) = match numbers.as_deref() {
        Some([]) => (0, 0),
        Some(&[shift]) => (shift, 0),
        Some(&[shift, no_interlace]) => (shift, no_interlace),
        _ => return Err(Refusal::TooMany.error()),
    };
    if !matches!(shift, 0..4 | 252..256) {
        return Err(Refusal::BadOption.error());
    } else if no_interlace > 1 {
        return Err(Refusal::TooBig.error());
    }
    VERTICAL_SHIFT.write(os, shift % 8);
    NO_INTERLACE.write(os, no_interlace);
    Ok(())
}

pub fn television(os: &Os) -> String {
    let shift = (VERTICAL_SHIFT.read(os) << 5) as i8 >> 5;
    format!("{},{}", shift as u8, NO_INTERLACE.read(os))
}

pub fn set_filing_system(os: &mut Os, value: &str) -> Result {
    let number = if value.starts_with(|c: char| c.is_ascii_alphabetic()) {
        let absent = || Error::new(error::NO_SUCH_FILING_SYSTEM, format!("Filing system {value}: not present"));
        SystemId::named(os, value).ok_or_else(absent)?.number()
    } else {
        Manner::Module.number(value, FILING_SYSTEM.most())?
    };
    FILING_SYSTEM.write(os, number);
    Ok(())
}

pub fn filing_system(os: &Os) -> String {
    let number = FILING_SYSTEM.read(os);
    SystemId::numbered(os, number).map_or(number.to_string(), |system| system.name().into())
}

pub fn set_truncation(os: &mut Os, value: &str) -> Result {
    parse_switch(value).map(|is_on| TRUNCATES.write(os, is_on.into()))
}

pub fn show_truncation(os: &mut Os) {
    os.print_bytes(format!("Truncate   {}\r\n", switch(TRUNCATES.read(os) != 0)).into_bytes());
}

pub fn set_cache(os: &mut Os, value: &str) -> Result {
    parse_switch(value).map(|is_on| CACHE_IS_OFF.write(os, (!is_on).into()))
}

pub fn cache(os: &Os) -> String {
    switch(CACHE_IS_OFF.read(os) == 0)
}

pub fn set_time_zone(os: &mut Os, value: &str) -> Result {
    let offset = value.strip_prefix(['+', '-']).unwrap_or(value);
    let (hours, minutes) = offset.split_once(':').unwrap_or((offset, "0"));
    let quarters = Manner::Module.number(hours, 13)? * 4 + Manner::Module.number(minutes, 59)? / 15;
    QUARTER_HOURS.write(os, if value.starts_with('-') { quarters.wrapping_neg() } else { quarters });
    Ok(())
}

pub fn time_zone(os: &Os) -> String {
    let quarters = QUARTER_HOURS.read(os) as i8;
    let (sign, size) = (if quarters < 0 { '-' } else { '+' }, quarters.unsigned_abs());
    format!("{sign}{}:{}", size / 4, size % 4 * 15)
}

pub fn set_file_buffers(os: &mut Os, value: &str) -> Result {
    Manner::Lenient.number(value, FILE_BUFFERS.most()).map(|count| FILE_BUFFERS.write(os, count))
}

/// One stands for the usual number.
pub fn file_buffers(os: &Os) -> String {
    let count = FILE_BUFFERS.read(os);
    if count == 1 { 16 } else { count }.to_string()
}

pub fn set_directory_cache(os: &mut Os, value: &str) -> Result {
    let kilobytes = Manner::Lenient.number(strip_kilobytes(value).0, DIRECTORY_CACHE.most())?;
    DIRECTORY_CACHE.write(os, kilobytes);
    Ok(())
}

/// Zero stands for the usual size.
pub fn directory_cache(os: &Os) -> String {
    let kilobytes = DIRECTORY_CACHE.read(os);
    format!("{}K", if kilobytes == 0 { 16 } else { kilobytes })
}

pub fn set_drive(os: &mut Os, value: &str) -> Result {
    let bad_drive = |_| Error::new(error::of_filing_system(ADFS, error::BAD_DRIVE), "Bad drive");
    DRIVE.write(os, Manner::Lenient.number(value, DRIVE.most()).map_err(bad_drive)?);
    Ok(())
}

pub fn drive(os: &Os) -> String {
    DRIVE.read(os).to_string()
}

fn step_of(drive: u32) -> Field {
    Field(cmos::STEP_RATES, 3 << (drive * 2))
}

/// The delay is the shortest that is long enough.
pub fn set_step(os: &mut Os, value: &str) -> Result {
    let (delay, drive) = first_word(value);
    let delay = Manner::Module.number(delay, 12)?;
    let code =
        (0..).zip(STEP_DELAYS).filter(|&(_, its)| its >= delay).min_by_key(|&(_, its)| its).unwrap_or_default().0;
    let only = (!drive.is_empty()).then(|| Manner::Module.number(drive, 3)).transpose()?;
    only.map_or(0..=3, |drive| drive..=drive).for_each(|drive| step_of(drive).write(os, code));
    Ok(())
}

pub fn step(os: &Os) -> String {
    let delay = |drive| STEP_DELAYS[step_of(drive).read(os) as usize].to_string();
    (0..FLOPPIES.read(os).min(4)).map(delay).collect::<Vec<_>>().join(" ")
}

pub fn set_font_max(os: &mut Os, value: &str) -> Result {
    let (number, is_kilobytes) = strip_kilobytes(value);
    let in_a_unit = if is_kilobytes { 4 } else { 1 };
    FONT_MAX.write(os, Manner::Kernel.number(number, (FONT_MAX.most() + 1) * in_a_unit - 1)? / in_a_unit);
    Ok(())
}

pub fn font_max(os: &Os) -> String {
    format!("{}k", FONT_MAX.read(os) * 4)
}

pub fn set_sound(os: &mut Os, value: &str) -> Result {
    let values = words(value);
    let number = |place: usize, most| Manner::Module.number(values.get(place).unwrap_or(&""), most);
    let (speaker, volume, voice) = (number(0, u32::MAX)?, number(1, VOLUME.most())?, number(2, VOICE.most() + 1)?);
    VOICE.write(os, voice.checked_sub(1).ok_or_else(|| Refusal::BadOption.error())?);
    VOLUME.write(os, volume);
    SPEAKER.write(os, speaker % 2);
    Ok(())
}

pub fn sound(os: &Os) -> String {
    format!("{} {} {}", SPEAKER.read(os), VOLUME.read(os), VOICE.read(os) + 1)
}
