//! A window of sprites, each at its own size over its name.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use syracuse_kernel::Result;
use syracuse_kernel::memory::Area as MemoryArea;
use syracuse_riscos::reason::sprite_op;
use syracuse_riscos::{charset, swi};

use super::sprite_file::{self, Header, MISSING_WORD};
use super::writing::write;
use crate::apps::runtime::kit::{Area, CHARACTER_HEIGHT, Point, Rect, text_width};
use crate::apps::runtime::{Block, Buffer, System};

const GAP: i32 = 24;
const CAPTION_HEIGHT: i32 = CHARACTER_HEIGHT + 8;
const LEAST_SIZE: Point = Point::new(480, 160);

// Mode variables.
const X_EIG: u32 = 4;
const Y_EIG: u32 = 5;
const LOG2_BITS_PER_PIXEL: u32 = 9;
const LOG2_BITS_PER_CHARACTER: u32 = 10;
/// As a mode or a palette.
const CURRENT: u32 = u32::MAX;
/// Added to OS_SpriteOp's reason: R2 is the sprite's address.
const BY_ADDRESS: u32 = 512;
/// The same, in ColourTrans_SelectTable's flags.
const IS_ADDRESS: u32 = 1;
const USE_MASK: u32 = 8;
const TABLE_SIZE: usize = 256;

#[derive(Clone, Serialize, Deserialize)]
pub struct Sheet {
    /// The sprite area, in the RMA.
    area: u32,
    file_size: u32,
    cells: Arc<Vec<Cell>>,
    extent: Rect,
}

#[derive(Clone, Serialize, Deserialize)]
struct Cell {
    /// With its caption.
    bounds: Rect,
    caption: String,
    /// There is none if this machine does not know the sprite's mode.
    picture: Option<Picture>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Picture {
    offset: u32,
    width: i32,
    shape: PixelShape,
    /// It has no palette and at most 16 colours, which then stand for the Wimp's.
    has_wimp_colours: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct PixelShape {
    /// In OS units.
    width: u32,
    height: u32,
    log2_bits: u32,
    /// More than that in the modes that store each pixel twice.
    log2_stored_bits: u32,
}

async fn pixel_shape(system: &System, mode: u32) -> Result<Option<PixelShape>> {
    let mut values = [X_EIG, Y_EIG, LOG2_BITS_PER_PIXEL, LOG2_BITS_PER_CHARACTER];
    for value in &mut values {
        let reply = system.swi(swi::OS_ReadModeVariable, (mode, *value)).await?;
        if reply.carry() {
            return Ok(None);
        }
        *value = reply.r[2].min(5);
    }
    let [x_eig, y_eig, log2_bits, log2_stored_bits] = values;
    Ok(Some(PixelShape { width: 1 << x_eig, height: 1 << y_eig, log2_bits, log2_stored_bits }))
}

impl Cell {
    /// One whose top left corner is at the origin.
    fn new(header: Header, shape: Option<PixelShape>) -> Self {
        let picture = shape.map(|shape| Picture {
            offset: header.offset,
            width: ((header.bits_wide >> shape.log2_stored_bits) * shape.width) as i32,
            shape,
            has_wimp_colours: !header.has_palette && shape.log2_bits < 3,
        });
        let caption = if picture.is_some() { header.name } else { format!("{} (unknown mode)", header.name) };
        let width = picture.map_or(0, |picture| picture.width).max(text_width(&caption));
        let height = shape.map_or(0, |shape| header.height * shape.height) as i32;
        Self { bounds: Rect::sized(0, 0, width, height + CAPTION_HEIGHT), caption, picture }
    }
}

/// Puts cells in rows of about this width, with the captions of each row in line. Gives the size of it all.
fn lay_out(mut cells: &mut [Cell], width: i32) -> Point {
    let mut size = Point::new(0, GAP);
    while !cells.is_empty() {
        let mut right = GAP;
        let fitting = cells.iter().take_while(|cell| {
            right += cell.bounds.width() + GAP;
            right <= width
        });
        let count = fitting.count().max(1);
        let (row, rest) = cells.split_at_mut(count);
        size.y += row.iter().map(|cell| cell.bounds.height()).max().unwrap_or(0);
        let mut left = GAP;
        for Cell { bounds, .. } in row {
            *bounds = bounds.moved(Point::new(left, bounds.height() - size.y));
            left = bounds.x1 + GAP;
        }
        size = Point::new(size.x.max(left), size.y + GAP);
        cells = rest;
    }
    size
}

impl Sheet {
    /// For a window that can be as large as `room`.
    pub async fn new(system: &System, file: Block, room: Point) -> Result<Self> {
        let (mut shapes, mut cells) = (BTreeMap::new(), Vec::new());
        for header in sprite_file::headers(&file)? {
            if u8::try_from(header.mode).is_ok() && !shapes.contains_key(&header.mode) {
                shapes.insert(header.mode, pixel_shape(system, header.mode).await?);
            }
            let shape = shapes.get(&header.mode).copied().flatten();
            cells.push(Cell::new(header, shape));
        }
        if cells.is_empty() {
            let caption = "There are no sprites".to_owned();
            let bounds = Rect::sized(0, 0, text_width(&caption), CAPTION_HEIGHT);
            cells.push(Cell { bounds, caption, picture: None });
        }
        let size = lay_out(&mut cells, room.x);
        let extent = Rect::sized(0, 0, size.x.max(LEAST_SIZE.x), size.y.max(LEAST_SIZE.y));
        let file_size = file.size() as u32;
        let area = system.keep(Block::from([file_size + MISSING_WORD]).bytes(file.as_bytes())).await?;
        Ok(Self { area, file_size, cells: Arc::new(cells), extent })
    }

    pub fn extent(&self) -> Rect {
        self.extent
    }

    pub fn file_size(&self) -> u32 {
        self.file_size
    }

    pub async fn file(&self, system: &System) -> Result<Block> {
        system.read(self.area.wrapping_add(MISSING_WORD), self.file_size).await
    }

    /// Gives its memory back to the RMA, and what the RMA can then spare to the desktop.
    pub async fn free(&self, system: &System) -> Result {
        system.free(self.area).await?;
        // It is an error if less than all of that can go, but the rest goes.
        system.swi(swi::OS_ChangeDynamicArea, (MemoryArea::Rma as u32, self.file_size.wrapping_neg())).await.ok();
        Ok(())
    }

    pub async fn draw(&self, system: &System, area: Area) -> Result {
        let Some(screen) = pixel_shape(system, CURRENT).await? else { return Ok(()) };
        for Cell { bounds, caption, picture } in self.cells.iter().filter(|cell| cell.bounds.overlaps(area.clip)) {
            let centred = |width: i32, height: i32| {
                Point::new(bounds.x0, bounds.y0) + Point::new(bounds.width().wrapping_sub(width) / 2, height)
            };
            write(system, area, centred(text_width(caption), CHARACTER_HEIGHT), &charset::bytes(caption)).await?;
            if let Some(picture) = *picture {
                self.plot(system, picture, area.origin + centred(picture.width, CAPTION_HEIGHT), screen).await?;
            }
        }
        Ok(())
    }

    async fn plot(&self, system: &System, picture: Picture, at: Point, screen: PixelShape) -> Result {
        let (area, sprite, table) = (self.area, self.area.wrapping_add(picture.offset), Buffer::of(TABLE_SIZE));
        let reply = match picture.has_wimp_colours {
            true => system.swi(swi::Wimp_ReadPixTrans, (BY_ADDRESS, area, sprite, 0, 0, 0, 0, table)).await?,
            false => {
                system.swi(swi::ColourTrans_SelectTable, (area, sprite, CURRENT, CURRENT, table, IS_ADDRESS)).await?
            }
        };
        let factors = [picture.shape.width, picture.shape.height, screen.width, screen.height];
        let r = (BY_ADDRESS + sprite_op::PUT_SCALED, area, sprite, at.x, at.y, USE_MASK, factors, reply.buffer);
        system.swi(swi::OS_SpriteOp, r).await.map(drop)
    }
}
