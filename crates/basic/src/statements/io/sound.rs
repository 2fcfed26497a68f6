//! SOUND, and the statements that go with it.

use syracuse_riscos::basic::token;
use syracuse_riscos::{os_word, swi};

use crate::expressions::{Compiler, integer, integers, text};
use crate::fault::Result;
use crate::runtime::{Interpreter, workspace};

// Sound_Enable's reasons.
const OFF: u32 = 1;
const ON: u32 = 2;
/// Sound_QSchedule's R1, for a call to Sound_ControlPacked.
const ORDINARY_SOUND: u32 = 0;
const ENVELOPE_PARAMETERS: usize = 14;

pub fn sound(c: &mut Compiler) -> Result {
    if let Some((_, reason)) = [(token::ON, ON), (token::OFF, OFF)].into_iter().find(|&(word, _)| c.eat(word)) {
        c.push(reason);
        return c.end().map(|()| c.swi(swi::Sound_Enable, 1));
    }
    integers(c, 4)?;
    let has_beat = c.eat(b',');
    if has_beat {
        integer(c)?;
    }
    c.end()?;
    c.step(if has_beat {
        |basic| {
            let (beat, [first, second]) = (basic.pop_word()?, pop_packed(basic)?);
            basic.call_swi(swi::Sound_QSchedule, &[beat, ORDINARY_SOUND, first, second])
        }
    } else {
        |basic| {
            let packed = pop_packed(basic)?.map(u32::to_le_bytes);
            basic.write(workspace::CONTROL_BLOCK, packed.as_flattened())?;
            basic.call_swi(swi::OS_Word, &[os_word::SOUND.into(), workspace::CONTROL_BLOCK])
        }
    });
    Ok(())
}

/// The channel and the amplitude; the pitch and the duration.
fn pop_packed(basic: &mut Interpreter) -> Result<[u32; 2]> {
    let [channel, amplitude, pitch, duration] = basic.pop_integers()?.map(|number| number as u32);
    Ok([channel & 0xFFFF | amplitude << 16, pitch & 0xFFFF | duration << 16])
}

pub fn envelope(c: &mut Compiler) -> Result {
    integers(c, ENVELOPE_PARAMETERS)?;
    c.end()?;
    c.step(|basic| {
        let parameters = basic.pop_integers::<ENVELOPE_PARAMETERS>()?.map(|number| number as u8);
        basic.write(workspace::CONTROL_BLOCK, &parameters)?;
        basic.call_swi(swi::OS_Word, &[os_word::ENVELOPE.into(), workspace::CONTROL_BLOCK])
    });
    Ok(())
}

/// A statement that only hands its numbers to a SWI.
pub fn with_numbers(c: &mut Compiler, number: u32, count: u32) -> Result {
    integers(c, count as usize)?;
    c.end().map(|()| c.swi(number, count))
}

pub fn voice(c: &mut Compiler) -> Result {
    integer(c)?;
    c.comma()?;
    text(c)?;
    c.end()?;
    c.step(|basic| {
        let (name, channel) = (basic.pop_text()?, basic.pop_word()?);
        let name = basic.hand_over_with_zero(&name)?;
        basic.call_swi(swi::Sound_AttachNamedVoice, &[channel, name])
    });
    Ok(())
}
