//! The pointer's shape.

use syracuse_kernel::{Os, Result, vdu};
use syracuse_riscos::reason::sprite_op;
use syracuse_riscos::swi;

use super::pool::{self, BY_POINTER};
use crate::wimp::screen::colours;
use crate::wimp::state::NONE;
use crate::wimp::state::geometry::{Point, point};
use crate::wimp::state::window::WIMP_POOL;

/// The other three are left for programs.
const WIMP_SHAPE: u8 = 1;

/// Gives the pointer the shape of a sprite in the pools, with this pixel active. Says whether there is one.
pub fn set_pointer(os: &mut Os, name: &str, active: Point) -> bool {
    let Some(found) = pool::find(os, WIMP_POOL, name, None) else { return false };
    // These stay unless the sprite has a palette.
    colours::program_pointer(os).ok();
    let [x, y] = active.words();
    vdu::sprite_op(os, &[BY_POINTER | sprite_op::SET_POINTER, 0, found.address, WIMP_SHAPE.into(), x, y]).is_ok()
}

pub fn show_usual_pointer(os: &mut Os) {
    if !set_pointer(os, "ptr_default", point(0, 0)) {
        vdu::select_pointer(os, WIMP_SHAPE);
    }
}

/// Wimp_SetPointerShape.
pub fn set_pointer_shape(os: &mut Os) -> Result {
    const POINTER_WORD: u32 = 21;
    const DEFINE_SHAPE: u8 = 0;
    const PIXELS_IN_A_BYTE: u32 = 4;
    let [shape, data, width, height, x, y, ..] = os.frame.r;
    if data != NONE && shape != 0 {
        let header = [DEFINE_SHAPE, shape as u8, (width / PIXELS_IN_A_BYTE) as u8, height as u8, x as u8, y as u8];
        let bytes = [&header[..], &data.to_le_bytes()].concat();
        let block = os.scratch_string(&" ".repeat(bytes.len()));
        os.write_bytes(block, &bytes)?;
        os.call_swi(swi::OS_Word, &[POINTER_WORD, block]);
    }
    vdu::select_pointer(os, shape as u8);
    Ok(())
}
