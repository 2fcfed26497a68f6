//! Writes in a window that is being redrawn.

use syracuse_kernel::Result;
use syracuse_riscos::swi;

use crate::apps::runtime::kit::{Area, CHARACTER_WIDTH, Point};
use crate::apps::runtime::{Block, System};

/// VDU 25 and the code that moves the graphics cursor.
const MOVE: [u8; 2] = [25, 4];
/// No screen has room for more.
pub const MOST_COLUMNS: usize = 256;

/// Writes as much of a row as is in the area, in the present colour. `at` is its top left corner in the work area.
pub async fn write(system: &System, area: Area, at: Point, row: &[u8]) -> Result {
    let columns_to = |x: i32| (x.saturating_sub(at.x).max(0) / CHARACTER_WIDTH) as usize;
    let first = columns_to(area.clip.x0);
    let end = row.len().min(columns_to(area.clip.x1) + 1).min(first + MOST_COLUMNS);
    let Some(part) = row.get(first..end).filter(|part| !part.is_empty()) else { return Ok(()) };
    // A character hangs from the pixel at the cursor, so that must be within the row.
    let start = area.origin + at + Point::new(first as i32 * CHARACTER_WIDTH, -1);
    let [x, y] = [start.x, start.y].map(|coordinate| (coordinate as i16).to_le_bytes());
    let codes = Block::new().bytes(&MOVE).bytes(&x).bytes(&y).bytes(part);
    let length = codes.size() as u32;
    system.swi(swi::OS_WriteN, (codes, length)).await.map(drop)
}
