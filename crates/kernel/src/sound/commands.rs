//! The `*` commands for sound.

use syracuse_riscos::{error, swi};

use super::channels;
use super::channels::{SoundChannels, attached_slot, name_address, voice_in};
use crate::{Command, Error, Module, Os, Result, command, first_word, text, words};

pub const COMMANDS: &[Command] = &[
    command("Audio", "On|Off", (1, 1), "Switches the sound system on or off.", |os, tail| {
        switch(os, swi::Sound_Enable, tail)
    }),
    command(
        "ChannelVoice",
        "<channel> <voice number>|<voice name>",
        (2, 2),
        "Attaches a voice to a channel.",
        |os, tail| {
            let (channel, voice) = first_word(tail);
            let slot = text::parse_number(voice, 10).or_else(|_| channels::slot_named(os, voice.trim_end()))?;
            channels::attach(os, text::parse_number(channel, 10)?, slot).map(drop)
        },
    ),
    command("QSound", "<channel> <amplitude> <pitch> <duration> <beats>", (5, 5), "Queues a note.", |os, tail| {
        let n = numbers(tail)?;
        os.call_swi(swi::Sound_QSchedule, &[n[4], 0, n[0] & 0xFFFF | n[1] << 16, n[2] & 0xFFFF | n[3] << 16]);
        Ok(())
    }),
    command("Sound", "<channel> <amplitude> <pitch> <duration>", (4, 4), "Plays a note.", |os, tail| {
        call(os, swi::Sound_Control, tail)
    }),
    command("Speaker", "On|Off", (1, 1), "Switches the loudspeaker on or off.", |os, tail| {
        switch(os, swi::Sound_Speaker, tail)
    }),
    command(
        "Stereo",
        "<channel> <position>",
        (2, 2),
        "Places a channel from -127, on the left, to 127.",
        |os, tail| call(os, swi::Sound_Stereo, tail),
    ),
    command("Tempo", "<tempo>", (1, 1), "Sets the beats a centisecond, in 4096ths.", |os, tail| {
        call(os, swi::Sound_QTempo, tail)
    }),
    command("Tuning", "<change>", (1, 1), "Moves the tuning by 4096ths of an octave; 0 restores it.", |os, tail| {
        let change = numbers(tail)?[0];
        SoundChannels::of_mut(os).retune(change);
        Ok(())
    }),
    command("Voices", "", (0, 0), "Lists the voices.", voices),
    command("Volume", "<volume>", (1, 1), "Sets the volume, from 1 to 127.", |os, tail| {
        call(os, swi::Sound_Volume, tail)
    }),
];

fn bad_parameter() -> Error {
    Error::new(error::BAD_SOUND_PARAMETER, "Bad sound command parameter")
}

fn numbers(tail: &str) -> Result<Vec<u32>> {
    let signed = |word: &str| match word.strip_prefix('-') {
        Some(digits) => text::parse_number(digits, 10).map(u32::wrapping_neg),
        None => text::parse_number(word, 10),
    };
    words(tail).into_iter().map(signed).collect()
}

fn call(os: &mut Os, swi: u32, tail: &str) -> Result {
    os.call_swi(swi, &numbers(tail)?);
    Ok(())
}

fn switch(os: &mut Os, swi: u32, tail: &str) -> Result {
    let state = ["off", "on"].iter().position(|word| word.eq_ignore_ascii_case(tail.trim_end()));
    os.call_swi(swi, &[state.ok_or_else(bad_parameter)? as u32 + 1]);
    Ok(())
}

fn voices(os: &mut Os, _: &str) -> Result {
    let mut text = String::from("Channels Voice Name\n");
    for (slot, voice) in (1..=32).filter_map(|slot| Some((slot, voice_in(os, slot)?))) {
        let mark =
            |channel: u32| if attached_slot(os, channel) == slot { char::from(b'1' + channel as u8) } else { ' ' };
        let name = os.read_string(name_address(os, voice))?;
        text += &format!("{} {slot:5} {name}\n", (0..8).map(mark).collect::<String>());
    }
    os.print(&text);
    Ok(())
}
