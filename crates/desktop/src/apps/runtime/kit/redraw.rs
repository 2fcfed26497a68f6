//! The loop in which a window is drawn.

use syracuse_kernel::Result;
use syracuse_riscos::swi;

use super::geometry::{Point, Rect};
use super::window::Placement;
use crate::apps::runtime::system::{Block, Buffer, System};

const BLOCK_SIZE: usize = 44;

/// One rectangle to draw.
#[derive(Clone, Copy)]
pub struct Area {
    /// Where the work area's origin is on the screen.
    pub origin: Point,
    /// In the work area.
    pub clip: Rect,
}

/// `while let Some(area) = redraw.next(system).await?` must be run to its end.
pub struct Redraw {
    number: u32,
    block: Block,
}

impl Redraw {
    /// For `Event::Redraw`.
    pub fn of(window: u32) -> Self {
        Self { number: swi::Wimp_RedrawWindow, block: [window].into() }
    }

    /// For drawing over part of the work area at once, without clearing it.
    pub fn update(window: u32, part: Rect) -> Self {
        Self { number: swi::Wimp_UpdateWindow, block: Block::from([window]).numbers(&part.numbers()) }
    }

    pub async fn next(&mut self, system: &System) -> Result<Option<Area>> {
        let reply = system.swi(self.number, (0, Buffer::holding(self.block.clone(), BLOCK_SIZE))).await?;
        self.number = swi::Wimp_GetRectangle;
        self.block = reply.buffer;
        let origin = Placement::decode(&self.block).origin();
        let clip = Rect::read(&self.block, 28).moved(Point::default() - origin);
        Ok((reply.r[0] != 0).then_some(Area { origin, clip }))
    }
}
