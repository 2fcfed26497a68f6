//! Calibration tables and error loadings, and the commands that restore them.

use syracuse_kernel::{Command, Error, Module, Os, Result, command, text, words};
use syracuse_riscos::swi;

use crate::palette::{Calibration, ColourTrans, from_top_bits};
use crate::services::charge;

const BAD_TABLE: u32 = 0xA00;
/// A gun has no more levels than this.
const MOST_ENTRIES: u32 = 256;
const WORDS_IN_A_COMMAND: usize = 16;
const CYCLES_PER_COLOUR: u32 = 1_500;

pub const COMMANDS: &[Command] = &[
    command("ColourTransMap", "<word> ...", (1, Command::ANY), "Adds to a calibration table.", map),
    command("ColourTransMapSize", "<red> <green> <blue>", (3, 3), "Starts a calibration table.", map_size),
    command("ColourTransLoadings", "<red> <green> <blue>", (3, 3), "Weighs the guns for matching.", set_loadings),
];

fn bad_table() -> Error {
    Error::new(BAD_TABLE, "Bad calibration table")
}

/// What holds when nothing has been calibrated.
fn linear() -> Calibration {
    [8, 16, 24].map(|shift| vec![0, 0xFF << shift | 0xFF])
}

fn check_lengths(lengths: [u32; 3]) -> Result<usize> {
    let is_valid = lengths.iter().all(|length| (2..=MOST_ENTRIES).contains(length));
    if is_valid { Ok(lengths.iter().sum::<u32>() as usize) } else { Err(bad_table()) }
}

/// Each gun's levels must rise from 0 to 255.
fn split(lengths: [u32; 3], words: &[u32]) -> Result<Calibration> {
    let mut words = words.iter().copied();
    let table: Calibration = lengths.map(|length| words.by_ref().take(length as usize).collect());
    let is_valid = |entries: &Vec<u32>| {
        let levels: Vec<u8> = entries.iter().map(|&entry| entry as u8).collect();
        matches!(levels[..], [0, .., u8::MAX]) && levels.is_sorted_by(|a, b| a < b)
    };
    if table.iter().all(is_valid) { Ok(table) } else { Err(bad_table()) }
}

fn read_table(os: &Os, address: u32) -> Result<Calibration> {
    let lengths = os.read_words(address)?;
    let offsets = (12..).step_by(4).take(check_lengths(lengths)?);
    let words: Result<Vec<u32>> = offsets.map(|offset| os.read_word(address.wrapping_add(offset))).collect();
    split(lengths, &words?)
}

fn lengths(table: &Calibration) -> [u32; 3] {
    table.each_ref().map(|entries| entries.len() as u32)
}

/// A bad table leaves the screen uncalibrated.
pub fn set(os: &mut Os) -> Result {
    ColourTrans::of_mut(os).calibration = None;
    ColourTrans::of_mut(os).calibration = Some(read_table(os, os.reg(0))?);
    Ok(())
}

pub fn read(os: &mut Os) -> Result {
    let table = ColourTrans::of(os).calibration.as_ref();
    let words = table.map_or_else(Vec::new, |table| [lengths(table).to_vec(), table.concat()].concat());
    if os.reg(0) == 0 {
        os.set_reg(1, 4 * words.len() as u32);
        return Ok(());
    }
    os.write_words(os.reg(0), &words)
}

/// The standard colour that a device's colour gives: the sum of what each of its guns does.
fn standard_colour(table: &Calibration, device: u32) -> u32 {
    const FRACTION_BITS: u32 = 16;
    let mut sums = [0; 3];
    for (entries, level) in table.iter().zip(&device.to_le_bytes()[1..]) {
        let mut pairs = entries.windows(2).map(|pair| (pair[0].to_le_bytes(), pair[1].to_le_bytes()));
        let Some((low, high)) = pairs.find(|(_, high)| high[0] >= *level) else { continue };
        let (way, whole) = (i64::from(*level) - i64::from(low[0]), (i64::from(high[0]) - i64::from(low[0])).max(1));
        for (gun, sum) in (1..).zip(&mut sums) {
            let [low, high] = [low[gun], high[gun]].map(|value| i64::from(value) << FRACTION_BITS);
            *sum += low + (high - low) * way / whole;
        }
    }
    let [red, green, blue] = sums.map(|sum| (sum >> FRACTION_BITS).clamp(0, 255) as u8);
    u32::from_le_bytes([0, red, green, blue])
}

/// How to convert colours by the table at an address or, with none, by the screen's.
fn converter(os: &Os, address: u32) -> Result<impl Fn(u32) -> u32 + use<>> {
    let table = if address == 0 { ColourTrans::of(os).calibration.clone() } else { Some(read_table(os, address)?) };
    Ok(move |device: u32| match &table {
        None => device,
        Some(table) if address == 0 => standard_colour(table, from_top_bits(device)),
        Some(table) => standard_colour(table, device),
    })
}

pub fn convert_colour(os: &mut Os) -> Result {
    charge(os, CYCLES_PER_COLOUR);
    os.set_reg(2, converter(os, os.reg(3))?(os.reg(1)));
    Ok(())
}

pub fn convert_palette(os: &mut Os) -> Result {
    let [count, from, to, table, ..] = os.frame.r;
    let convert = converter(os, table)?;
    let bytes = os.read_bytes(from, count.saturating_mul(4))?;
    let colours: Vec<u32> = bytes.as_chunks().0.iter().map(|&word| convert(u32::from_le_bytes(word))).collect();
    charge(os, CYCLES_PER_COLOUR.saturating_mul(count));
    os.write_words(to, &colours)
}

/// Schedules the writing of a command to the file whose handle is in R1.
fn write_command(os: &mut Os, name: &str, numbers: &[u32]) {
    let parameters: String = numbers.iter().map(|number| format!(" &{number:X}")).collect();
    for byte in format!("{name}{parameters}\n").bytes() {
        os.call_swi(swi::OS_BPut, &[byte.into(), os.reg(1)]);
    }
}

/// The words go last first, as `*ColourTransMap` takes them.
pub fn write_to_file(os: &mut Os) -> Result {
    const EVEN_IF_LINEAR: u32 = 1;
    let fallback = (os.reg(0) & EVEN_IF_LINEAR != 0).then(linear);
    if let Some(table) = ColourTrans::of(os).calibration.clone().or(fallback) {
        write_command(os, "ColourTransMapSize", &lengths(&table));
        let words: Vec<u32> = table.concat().into_iter().rev().collect();
        words.chunks(WORDS_IN_A_COMMAND).for_each(|line| write_command(os, "ColourTransMap", line));
    }
    Ok(())
}

pub fn write_loadings_to_file(os: &mut Os) -> Result {
    let loadings = ColourTrans::of(os).loadings;
    write_command(os, "ColourTransLoadings", &loadings);
    Ok(())
}

fn numbers(tail: &str) -> Result<Vec<u32>> {
    words(tail).into_iter().map(|word| text::parse_number(word, 10)).collect()
}

fn three_numbers(tail: &str) -> Result<[u32; 3]> {
    numbers(tail)?.try_into().map_err(|_| Error::bad_parameters())
}

fn map_size(os: &mut Os, tail: &str) -> Result {
    let lengths = three_numbers(tail)?;
    check_lengths(lengths)?;
    let state = ColourTrans::of_mut(os);
    state.map_lengths = lengths;
    state.map_words.clear();
    Ok(())
}

fn map(os: &mut Os, tail: &str) -> Result {
    let state = ColourTrans::of_mut(os);
    let wanted = check_lengths(state.map_lengths)?;
    state.map_words.extend(numbers(tail)?);
    if state.map_words.len() >= wanted {
        let words: Vec<u32> = state.map_words.drain(..).take(wanted).rev().collect();
        state.calibration = Some(split(std::mem::take(&mut state.map_lengths), &words)?);
    }
    Ok(())
}

fn set_loadings(os: &mut Os, tail: &str) -> Result {
    ColourTrans::of_mut(os).loadings = three_numbers(tail)?;
    Ok(())
}
