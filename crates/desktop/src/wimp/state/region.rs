//! Parts of the screen, as lists of rectangles that do not overlap.
//!
//! Tasks see these lists as they redraw, so rectangles are cut, joined and ordered just as RISC OS is seen to do it.

use serde::{Deserialize, Serialize};

use super::geometry::{Point, Rect};

/// Joining takes time that grows with the square of a list's length, so a longer list than this is left unjoined.
const MOST_JOINED: usize = 128;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Region(pub Vec<Rect>);

/// What `whole` has below `hole`, above it, to its left and to its right. Some may be empty.
fn around(whole: Rect, hole: Rect) -> [Rect; 4] {
    let band = Rect { y0: whole.y0.max(hole.y0), y1: whole.y1.min(hole.y1), ..whole };
    [
        Rect { y1: whole.y1.min(hole.y0), ..whole },
        Rect { y0: whole.y0.max(hole.y1), ..whole },
        Rect { x1: whole.x1.min(hole.x0), ..band },
        Rect { x0: whole.x0.max(hole.x1), ..band },
    ]
}

/// The rectangle that two make, if they share a whole edge.
fn joined(a: Rect, b: Rect) -> Option<Rect> {
    let in_column = (a.x0, a.x1) == (b.x0, b.x1) && (a.y1 == b.y0 || b.y1 == a.y0);
    let in_row = (a.y0, a.y1) == (b.y0, b.y1) && (a.x1 == b.x0 || b.x1 == a.x0);
    (in_column || in_row).then(|| Rect {
        x0: a.x0.min(b.x0),
        y0: a.y0.min(b.y0),
        x1: a.x1.max(b.x1),
        y1: a.y1.max(b.y1),
    })
}

impl Region {
    pub fn of(area: Rect) -> Self {
        Self(if area.is_empty() { Vec::new() } else { vec![area] })
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn touches(&self, area: Rect) -> bool {
        self.0.iter().any(|part| part.overlap(area).is_some())
    }

    /// Puts at the end a rectangle that overlaps none of the others, joined to all that it can be.
    fn push(&mut self, mut area: Rect) {
        if area.is_empty() {
            return;
        }
        while self.0.len() < MOST_JOINED
            && let Some((index, both)) = self.0.iter().enumerate().find_map(|(n, &it)| Some((n, joined(it, area)?)))
        {
            self.0.remove(index);
            area = both;
        }
        self.0.push(area);
    }

    /// A rectangle that is only level with the hole is cut too, and its pieces may find new partners.
    pub fn remove(&mut self, hole: Rect) {
        if hole.is_empty() {
            return;
        }
        let is_long = self.0.len() >= MOST_JOINED;
        for whole in std::mem::take(&mut self.0) {
            if is_long && whole.overlap(hole).is_none() {
                self.0.push(whole);
            } else {
                around(whole, hole).into_iter().for_each(|piece| self.push(piece));
            }
        }
    }

    pub fn add(&mut self, area: Rect) {
        self.remove(area);
        self.push(area);
    }

    pub fn add_all(&mut self, other: &Self) {
        other.0.iter().for_each(|&area| self.add(area));
    }

    pub fn remove_all(&mut self, other: &Self) {
        other.0.iter().for_each(|&area| self.remove(area));
    }

    pub fn without(mut self, other: &Self) -> Self {
        self.remove_all(other);
        self
    }

    pub fn within(&self, area: Rect) -> Self {
        let mut inside = Self::default();
        self.0.iter().filter_map(|part| part.overlap(area)).for_each(|piece| inside.push(piece));
        inside
    }

    /// In the order of this region's rectangles.
    pub fn shared_with(&self, other: &Self) -> Self {
        let mut shared = Self::default();
        self.0.iter().flat_map(|&area| other.within(area).0).for_each(|piece| shared.push(piece));
        shared
    }

    pub fn moved(&self, by: Point) -> Self {
        Self(self.0.iter().map(|part| part.moved(by)).collect())
    }
}
