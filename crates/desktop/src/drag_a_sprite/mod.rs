//! DragASprite, which has the Wimp drag a sprite in place of a dashed box.
//!
//! The Wimp moves the caller's box, and calls our routines to draw it. As on RISC OS 3.10, it is for the caller to look
//! at the CMOS bit that asks for solid drags.

mod layout;
mod picture;

use serde::{Deserialize, Serialize};
use syracuse_kernel::vdu::{self, Sprite, SpriteArea};
use syracuse_kernel::{Calls, Continuation, Error, Module, Os, Result, memory};
use syracuse_riscos::{error, swi};

use self::layout::{Area, Bounds, Flags};
use self::picture::Picture;

// In place of a sprite area's address.
const SYSTEM_AREA: u32 = 0;
const WIMP_POOL: u32 = 1;

// Wimp_DragBox's types, and what it takes in place of a block.
const DASHED_BOX: u32 = 5;
const DRAWN_BOX: u32 = 8;
const CANCEL: u32 = u32::MAX;

/// Room for the blocks of the calls that we make, of which the longest is a table of 256 colours and four factors.
const BLOCK_SIZE: u32 = 256 + 16;
const FACTORS: u32 = 256;
const BY_POINTER: u32 = 0x200;
const LONGEST_NAME: u32 = 12;
/// As ColourTrans's mode or palette.
const CURRENT: u32 = u32::MAX;
/// Asks ColourTrans_SelectTable for a sprite's own colours, and says that it is given by its address.
const SPRITE_AT_ADDRESS: u32 = 1;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct DragASprite {
    /// In the RMA, from the start of a drag until DragASprite_Stop.
    block: Option<u32>,
    picture: Option<Picture>,
}

impl Module for DragASprite {
    const TITLE: &str = "DragASprite";
    const VERSION: Option<&str> = Some("0.03");

    fn register(calls: &mut Calls) {
        calls.swi(swi::DragASprite_Start, start);
        calls.swi(swi::DragASprite_Stop, stop);
        calls.rest_of_chunk(swi::DragASprite_Stop, |_| Err(Error::swi_out_of_range(error::NO_SUCH_SWI, Self::TITLE)));
        calls.trap("trap_draw_dragged_sprite", |os| repaint(os, true));
        calls.trap("trap_remove_dragged_sprite", |os| repaint(os, false));
        calls.continuation::<Start>();
        calls.continuation::<Release>();
    }

    fn finalise(os: &mut Os) -> Result {
        if Self::of(os).block.is_some() {
            stop(os);
        }
        Ok(())
    }

    fn is_valid(&self) -> bool {
        self.picture.as_ref().is_none_or(Picture::is_valid)
    }
}

fn start(os: &mut Os) -> Result {
    let [flags, _, _, dragged, ..] = os.frame.r;
    let drag = Drag { flags: Flags(flags), dragged: Area::read(os, dragged)?, block: 0 };
    if DragASprite::of(os).block.is_some() {
        stop(os);
    }
    os.call_swi(swi::Wimp_BaseOfSprites, &[]);
    os.then(Start::FindSprite(drag));
    Ok(())
}

/// Ends any drag, whoever began it.
fn stop(os: &mut Os) {
    os.try_swi(swi::Wimp_DragBox, &[0, CANCEL]);
    os.then(Release);
}

#[derive(Clone, Serialize, Deserialize)]
struct Release;

impl Continuation for Release {
    const NAME: &str = "DragASprite_Stop";

    fn resume(self, os: &mut Os) -> Result {
        let DragASprite { block, picture } = std::mem::take(DragASprite::of_mut(os));
        block.into_iter().chain(picture.map(|it| it.memory)).try_for_each(|block| memory::free_rma(os, block))
    }
}

/// R0 to R3 are the box. The Wimp's routine to move it is the one that draws it, since that rubs out the last.
fn repaint(os: &mut Os, is_shown: bool) -> Result {
    let Some(mut picture) = DragASprite::of_mut(os).picture.take() else { return Ok(()) };
    let corner = [os.reg(0) as i32, os.reg(1) as i32];
    let outcome = picture.remove(os).and_then(|()| if is_shown { picture.draw(os, corner) } else { Ok(()) });
    DragASprite::of_mut(os).picture = Some(picture);
    outcome
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Drag {
    flags: Flags,
    dragged: Area,
    block: u32,
}

/// The steps of DragASprite_Start. Each but the first takes the answer to a call that the one before has made.
#[derive(Clone, Serialize, Deserialize)]
enum Start {
    FindSprite(Drag),
    TakeShadowColour(Drag, u32),
    TakeColours(Drag, u32, u8),
    TakePointer(Drag),
    TakeWindow(Drag),
}

impl Continuation for Start {
    const NAME: &str = "DragASprite_Start";

    fn resume(self, os: &mut Os) -> Result {
        let has_failed = os.frame.returned.error.take().is_some();
        match self {
            Self::FindSprite(drag) => begin(os, drag),
            Self::TakeShadowColour(drag, ..) | Self::TakeColours(drag, ..) if has_failed => drag_dashed_box(os, drag),
            Self::TakeShadowColour(drag, sprite) => ask_for_colours(os, drag, sprite),
            Self::TakeColours(drag, sprite, shadow) => take_picture(os, drag, sprite, shadow),
            Self::TakePointer(drag) => {
                const WINDOW: u32 = 12;
                os.write_word(drag.block, os.read_word(drag.block.wrapping_add(WINDOW))?)?;
                os.try_swi(swi::Wimp_GetWindowState, &[0, drag.block]);
                os.then(Self::TakeWindow(drag));
                Ok(())
            }
            Self::TakeWindow(drag) if has_failed => drag_picture(os, drag, Area::screen(os)),
            Self::TakeWindow(drag) => drag_picture(os, drag, Area::read(os, drag.block.wrapping_add(4))?),
        }
    }
}

fn begin(os: &mut Os, mut drag: Drag) -> Result {
    drag.block = memory::claim_rma(os, BLOCK_SIZE)?;
    DragASprite::of_mut(os).block = Some(drag.block);
    let Some(sprite) = find_sprite(os) else { return drag_dashed_box(os, drag) };
    os.try_swi(swi::ColourTrans_ReturnColourNumber, &[0]);
    os.then(Start::TakeShadowColour(drag, sprite));
    Ok(())
}

/// The address of the sprite that the caller has named. Wimp_BaseOfSprites has just returned.
fn find_sprite(os: &mut Os) -> Option<u32> {
    let [rom, ram, ..] = os.returned().r;
    let areas = match os.reg(1) {
        SYSTEM_AREA => vec![SpriteArea::system(os).ok()?.address],
        WIMP_POOL => vec![ram, rom],
        address => vec![address],
    };
    let bytes = (0..LONGEST_NAME).map_while(|offset| os.read_byte(os.reg(2).wrapping_add(offset)).ok());
    let name = vdu::sprite_name(&bytes.map(char::from).collect::<String>());
    let (address, _) = areas.into_iter().find_map(|area| SpriteArea::at(os, area).ok()?.find(os, &name).ok()?)?;
    Sprite::at(os, address).is_ok().then_some(address)
}

/// A sprite of up to sixteen colours is in the Wimp's, unless it has a palette.
fn ask_for_colours(os: &mut Os, drag: Drag, address: u32) -> Result {
    let shadow = os.returned().r[0] as u8;
    let sprite = Sprite::at(os, address)?;
    let (any_area, table) = (drag.block, drag.block);
    if sprite.palette(os)?.is_empty() && sprite.mode.log2_bpp < 3 {
        let factors = drag.block.wrapping_add(FACTORS);
        os.try_swi(swi::Wimp_ReadPixTrans, &[BY_POINTER, any_area, address, 0, 0, 0, factors, table]);
    } else {
        os.try_swi(swi::ColourTrans_SelectTable, &[any_area, address, CURRENT, CURRENT, table, SPRITE_AT_ADDRESS]);
    }
    os.then(Start::TakeColours(drag, address, shadow));
    Ok(())
}

fn take_picture(os: &mut Os, drag: Drag, sprite: u32, shadow: u8) -> Result {
    let table = os.read_bytes(drag.block, FACTORS)?;
    let shadow = drag.flags.has_shadow().then_some(shadow);
    let Ok(mut picture) = Picture::copy(os, sprite, table, shadow) else { return drag_dashed_box(os, drag) };
    picture.offset = drag.flags.place(picture.size, drag.dragged);
    DragASprite::of_mut(os).picture = Some(picture);
    match drag.flags.bounds() {
        Bounds::Screen => drag_picture(os, drag, Area::screen(os)),
        Bounds::Given => drag_picture(os, drag, Area::read(os, os.reg(4))?),
        Bounds::Window => {
            os.call_swi(swi::Wimp_GetPointerInfo, &[0, drag.block]);
            os.then(Start::TakePointer(drag));
            Ok(())
        }
    }
}

fn drag_picture(os: &mut Os, drag: Drag, bounds: Area) -> Result {
    let Some(picture) = &DragASprite::of(os).picture else { return Ok(()) };
    let kept_within = match drag.flags.bounds_pointer() {
        true => Area::pointer(os),
        false => drag.dragged.part(picture.offset, picture.size),
    };
    let parent = bounds.widened(kept_within, drag.dragged);
    let [draw, remove] = [os.rom.entry("draw_dragged_sprite")?, os.rom.entry("remove_dragged_sprite")?];
    drag_box(os, drag, DRAWN_BOX, parent, &[0, draw, remove, draw])
}

/// For a sprite that cannot be found or copied. The flags count for nothing.
fn drag_dashed_box(os: &mut Os, drag: Drag) -> Result {
    drag_box(os, drag, DASHED_BOX, Area::screen(os), &[])
}

fn drag_box(os: &mut Os, drag: Drag, kind: u32, parent: Area, routines: &[u32]) -> Result {
    os.write_words(drag.block, &[&[0, kind][..], &drag.dragged.words(), &parent.words(), routines].concat())?;
    os.call_swi(swi::Wimp_DragBox, &[0, drag.block]);
    Ok(())
}
