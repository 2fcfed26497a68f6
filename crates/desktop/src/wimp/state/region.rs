//! Parts of the screen, as lists of rectangles that do not overlap.

use serde::{Deserialize, Serialize};

use super::geometry::{Point, Rect};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Region(pub Vec<Rect>);

/// What is left of `whole` round `hole`, which lies inside it.
fn around(whole: Rect, hole: Rect) -> impl Iterator<Item = Rect> {
    let above = Rect { y0: hole.y1, ..whole };
    let left = Rect { x0: whole.x0, x1: hole.x0, ..hole };
    let right = Rect { x0: hole.x1, x1: whole.x1, ..hole };
    let below = Rect { y1: hole.y0, ..whole };
    [above, left, right, below].into_iter().filter(|part| !part.is_empty())
}

/// The rectangle that two make, if they share a whole edge.
fn joined(a: Rect, b: Rect) -> Option<Rect> {
    let in_column = (a.x0, a.x1) == (b.x0, b.x1) && (a.y1 == b.y0 || b.y1 == a.y0);
    let in_row = (a.y0, a.y1) == (b.y0, b.y1) && (a.x1 == b.x0 || b.x1 == a.x0);
    let both = Rect { x0: a.x0.min(b.x0), y0: a.y0.min(b.y0), x1: a.x1.max(b.x1), y1: a.y1.max(b.y1) };
    (in_column || in_row).then_some(both)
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

    pub fn remove(&mut self, area: Rect) {
        for whole in std::mem::take(&mut self.0) {
            match whole.overlap(area) {
                Some(hole) => self.0.extend(around(whole, hole)),
                None => self.0.push(whole),
            }
        }
    }

    pub fn add(&mut self, mut area: Rect) {
        if area.is_empty() {
            return;
        }
        self.remove(area);
        while let Some((index, both)) = self.0.iter().enumerate().find_map(|(n, &it)| Some((n, joined(it, area)?))) {
            self.0.remove(index);
            area = both;
        }
        self.0.push(area);
    }

    pub fn add_all(&mut self, other: &Self) {
        other.0.iter().for_each(|&area| self.add(area));
    }

    pub fn without(mut self, other: &Self) -> Self {
        other.0.iter().for_each(|&area| self.remove(area));
        self
    }

    pub fn within(&self, area: Rect) -> Self {
        Self(self.0.iter().filter_map(|part| part.overlap(area)).collect())
    }

    pub fn shared_with(&self, other: &Self) -> Self {
        let mut shared = Self::default();
        other.0.iter().for_each(|&area| shared.add_all(&self.within(area)));
        shared
    }

    pub fn moved(&self, by: Point) -> Self {
        Self(self.0.iter().map(|part| part.moved(by)).collect())
    }
}
