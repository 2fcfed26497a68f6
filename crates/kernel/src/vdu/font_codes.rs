//! The font manager's part of the VDU stream. It owns UKVDU23V and UKPLOTV, and takes the text that follows its codes.

use serde::{Deserialize, Serialize};
use syracuse_riscos::{charset, vector};

use super::canvas::state::Vdu;
use super::stream;
use crate::{Calls, Module, Os, Result, interrupts};

const MISCELLANEOUS: u8 = 23;
const PLOT: u8 = 25;
// After VDU 23.
const SET_FONT_COLOURS: u8 = 25;
const DEFINE_FONT: u8 = 26;
// After VDU 25.
const FIRST_FONT_PLOT: u8 = 208;
const LAST_FONT_PLOT: u8 = 215;

/// A hook: a byte that the drivers were not given, because of [`divert_text`].
pub struct DivertedByte(pub u8);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Diversion {
    is_on: bool,
}

impl Module for Diversion {
    const TITLE: &str = "VDU diversion";

    fn register(_: &mut Calls) {}
}

/// Starts or stops sending the VDU stream to the [`DivertedByte`] hook.
pub fn divert_text(os: &mut Os, is_on: bool) {
    Diversion::of_mut(os).is_on = is_on;
}

/// The end of OS_WriteC. The drivers only call a vector that a program has claimed, so its owner is called from here.
pub fn write_char(os: &mut Os, byte: u8) -> Result {
    if Diversion::of(os).is_on {
        return os.run_hooks(DivertedByte(byte));
    }
    let context = &Vdu::of(os).context;
    let is_for_fonts = matches!(
        context.queue[..],
        [MISCELLANEOUS, SET_FONT_COLOURS | DEFINE_FONT, ..] | [PLOT, FIRST_FONT_PLOT..=LAST_FONT_PLOT, ..]
    );
    if !is_for_fonts || context.is_disabled || stream::bytes_awaited(&context.queue) > 1 {
        return stream::write_char(os, byte);
    }
    let sequence = [&context.queue[..], &[byte]].concat();
    stream::write_char(os, byte)?;
    let vector = if sequence[0] == PLOT { vector::UNKNOWN_PLOT } else { vector::UNKNOWN_VDU_23 };
    if !interrupts::vector_is_claimed(os, vector) {
        let queue = os.scratch_string(&charset::text(&sequence[1..]));
        interrupts::call_vector(os, vector, &[sequence[1].into(), queue]);
    }
    Ok(())
}
