//! The SWIs and commands that work on the sprite pools.

use syracuse_kernel::vdu::{self, Sprite};
use syracuse_kernel::{Error, Module, Os, Result, files, first_word, memory, modules};
use syracuse_riscos::reason::sprite_op;
use syracuse_riscos::{error, service};

use super::plotting::{self, Look};
use super::pool::{self, BY_NAME, BY_POINTER, SYSTEM_AREA};
use crate::wimp::screen::colours;
use crate::wimp::state::window::WIMP_POOL;
use crate::wimp::state::{Wimp, errors};

/// Wimp_BaseOfSprites.
pub fn base_of_sprites(os: &mut Os) -> Result {
    let areas = [pool::area_in_rom(os), pool::area_in_rma(os)?];
    os.set_regs(&areas);
    Ok(())
}

/// The pools belong to every task, so most ways of changing a sprite are barred.
fn is_allowed(reason: u32) -> bool {
    use sprite_op::*;
    const AFTER_GET_AT: u32 = GET_AT + 1;
    matches!(
        reason,
        LOAD_SCREEN
            | READ_AREA
            | SAVE_FILE
            | READ_NAME
            | AFTER_GET_AT..=SELECT
            | PUT
            | PUT_AT
            | SET_POINTER..=READ_PIXEL
            | READ_MASK
            | PLOT_MASK..OUTPUT_TO_SPRITE
            | READ_SAVE_AREA_SIZE
    )
}

/// On RISC OS some reasons are another module's, which puts its name to the error.
fn missing(reason: u32) -> Error {
    use sprite_op::*;
    let is_extension = matches!(
        reason,
        SET_POINTER | PALETTE | PLOT_MASK_SCALED..=PUT_GREY_SCALED | PLOT_MASK_TRANSFORMED..=CHANGE_COLUMNS
    );
    Error::new(
        error::NO_SUCH_SPRITE,
        format!("{}Sprite doesn't exist", if is_extension { "SpriteExtend: " } else { "" }),
    )
}

/// Wimp_SpriteOp: on the pool in the RMA, and then on the one in ROM.
pub fn wimp_sprite_op(os: &mut Os) -> Result {
    let mut r = os.frame.r;
    let reason = r[0] & 0xFF;
    if reason == sprite_op::MERGE_FILE {
        let file = pool::read_file(os, &files::read_name(os, r[2])?)?;
        return merge(os, &file);
    } else if !is_allowed(reason) {
        return Err(errors::bad_r0());
    }
    r[0] = reason | BY_NAME;
    r[1] = pool::area_in_rma(os)?;
    if reason >= sprite_op::SELECT && reason != sprite_op::PAINT_CHARACTER {
        let name = os.read_string(r[2])?;
        let mut areas = [r[1], pool::area_in_rom(os)].into_iter();
        r[1] = areas.find(|&area| pool::address_in(os, area, &name).is_some()).ok_or_else(|| missing(reason))?;
    }
    let results = vdu::sprite_op(os, &r)?;
    os.frame.r[3..].copy_from_slice(&results[3..]);
    os.set_regs(&[r[0], WIMP_POOL]);
    Ok(())
}

/// Wimp_ReadPixTrans.
pub fn read_pixel_translation(os: &mut Os) -> Result {
    let [code, area, name, .., factors_block, table_block, _, _] = os.frame.r;
    let found = match code {
        BY_POINTER.. => pool::at(os, name, None),
        BY_NAME.. => pool::find(os, area, &os.read_string(name)?, None),
        _ => pool::find(os, SYSTEM_AREA, &os.read_string(name)?, None),
    };
    let found = found.ok_or_else(|| missing(sprite_op::SELECT))?;
    let sprite = Sprite::at(os, found.address)?;
    if factors_block != 0 {
        os.write_words(factors_block, &plotting::factors(os, &sprite, false))?;
    }
    if table_block != 0 {
        let mut table = plotting::translation(os, &sprite, Look::default())?;
        // Callers make room for no more.
        table.truncate(colours::COUNT);
        os.write_bytes(table_block, &table)?;
    }
    Ok(())
}

/// Reads the file for this mode's pixels, or else the plain one.
fn read_file_for_mode(os: &mut Os, name: &str) -> Result<Vec<u8>> {
    let special = format!("{name}{}", pool::suffix(os));
    let exists = matches!(files::find(os, &special, "File$Path"), Ok(Some(_)));
    pool::read_file(os, if exists { &special } else { name })
}

fn merge(os: &mut Os, file: &[u8]) -> Result {
    let area = pool::merged(os, Wimp::of(os).screen.sprites, file)?;
    Wimp::of_mut(os).screen.sprites = area;
    modules::service_call(os, &[0, service::WIMP_SPRITES_MOVED, pool::area_in_rom(os), area]);
    Ok(())
}

/// `*IconSprites`.
pub fn icon_sprites(os: &mut Os, tail: &str) -> Result {
    // The first release took any parameters, so the command line has not counted them.
    let (name, rest) = first_word(tail);
    if name.is_empty() || !rest.trim().is_empty() {
        return Err(Error::new(error::SYNTAX, "Syntax: *IconSprites <filename>"));
    }
    let file = read_file_for_mode(os, name)?;
    merge(os, &file)
}

/// `*ToolSprites`. With no file, the tools in ROM come back.
pub fn tool_sprites(os: &mut Os, tail: &str) -> Result {
    let file = (!tail.is_empty()).then(|| read_file_for_mode(os, first_word(tail).0)).transpose()?;
    let area = file.map_or(Ok(0), |file| pool::merged(os, 0, &file))?;
    let old = std::mem::replace(&mut Wimp::of_mut(os).screen.tool_sprites, area);
    if old == 0 { Ok(()) } else { memory::free_rma(os, old) }
}
