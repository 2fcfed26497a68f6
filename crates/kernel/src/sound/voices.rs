//! The built-in voices. They have the names and the character of Acorn's, and waveforms of our own.

use super::channels::{ACTIVE, block};
use crate::layout::SOUND_BUFFER_SIZE;
use crate::runtime::Exit;
use crate::{Os, Result};

/// A voice's recipe.
struct Timbre {
    /// Out of 256: how much is a sawtooth, and how much noise. The rest is a rounded wave.
    edge: i32,
    noise: i32,
    /// Out of 256: what is left of the level after each buffer.
    sustain: u32,
}

/// In the order of their headers in the ROM: the beep, four strings and four drums.
const TIMBRES: [Timbre; 9] = [
    Timbre { edge: 0, noise: 0, sustain: 256 },
    Timbre { edge: 48, noise: 0, sustain: 252 },
    Timbre { edge: 112, noise: 0, sustain: 250 },
    Timbre { edge: 176, noise: 8, sustain: 252 },
    Timbre { edge: 232, noise: 16, sustain: 248 },
    Timbre { edge: 0, noise: 96, sustain: 208 },
    Timbre { edge: 32, noise: 160, sustain: 220 },
    Timbre { edge: 0, noise: 224, sustain: 230 },
    Timbre { edge: 0, noise: 256, sustain: 250 },
];

const LEVEL: u32 = block::WORKSPACE;
const NOISE: u32 = block::WORKSPACE + 4;
const FULL_LEVEL: u32 = 1 << 16;
const TWO_FLUSHES: u32 = 2;

/// A voice's entries: R0 is its header, R9 the channel's block, and R12 to R10 the buffer, in steps of R11.
pub fn generate(os: &mut Os, gate_on: bool) -> Result {
    // The trap is a single step of a routine in the ROM, which carries on after it.
    os.frame.link = os.machine.cpu().pc() | os.machine.cpu().psr();
    os.frame.exit = Exit::Quietly;
    let block = os.reg(9) & 0x03FF_FFFF;
    if gate_on {
        return os.write_words(block + LEVEL, &[FULL_LEVEL, 1]);
    }
    let timbre = &TIMBRES[(os.reg(0).wrapping_sub(os.rom.voices) / os.rom.voice_size) as usize % TIMBRES.len()];
    let [end, channels, start] = os.frame.high;
    let [control, pitch, _, fills_left, level, mut noise] = os.read_words(block)?;
    let attenuation = (127 - (control & 0x7F) as u8) * 2;
    // The last buffer fades out, so that the note ends without a click.
    let (level, is_last) = (level.min(FULL_LEVEL), fills_left as i32 <= 0);
    let next_level = if is_last { 0 } else { level * timbre.sustain / 256 };
    let samples = end.wrapping_sub(start).min(SOUND_BUFFER_SIZE) / channels.max(1);

    let mut phase = (pitch >> 16) as u16;
    for index in 0..samples {
        let wrapped;
        (phase, wrapped) = phase.overflowing_add(pitch as u16);
        // Noise changes several times a cycle, so that it follows the pitch.
        if wrapped || phase & 0xFFF < pitch as u16 {
            noise = noise.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        }
        let sawtooth = i32::from(phase as i16) / 8;
        let rounded = sawtooth * (4096 - sawtooth.abs()) / 1025;
        let tone = 256 - timbre.edge - timbre.noise;
        let wave = (rounded * tone + sawtooth * timbre.edge + (noise as i32 >> 19) * timbre.noise) / 256;
        let now = (level * (samples - index) + next_level * index) / samples;
        let linear = (wave * now as i32 / FULL_LEVEL as i32).clamp(-4095, 4095);
        let code = os.system_byte(os.rom.sound_log_table + (linear as u32 & 0x1FFF));
        os.write_byte(start.wrapping_add(index * channels), code.saturating_sub(attenuation))?;
    }
    os.charge(samples * 12);
    os.write_word(block + block::PITCH, u32::from(phase) << 16 | pitch & 0xFFFF)?;
    os.write_word(block + block::FILLS_LEFT, fills_left.wrapping_sub(1))?;
    os.write_word(block + LEVEL, next_level)?;
    os.write_word(block + NOISE, noise)?;
    os.set_reg(0, if next_level == 0 { TWO_FLUSHES } else { ACTIVE.into() });
    Ok(())
}
