//! Which of a program's bytes are data.

use std::ops::Range;

use super::Symbols;

/// A label on data.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Datum {
    pub name: String,
    pub address: u32,
    /// In bytes, up to the next label or code.
    pub size: u32,
    /// The size of each item: 1, 2 or 4.
    pub width: u32,
}

/// Data whose items are all of one size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::symbols) struct Stretch {
    end: u32,
    width: u32,
}

impl Symbols {
    /// `width` is the size of each item: 1, 2 or 4.
    pub(crate) fn add_data(&mut self, range: Range<u32>, width: u32) {
        if range.is_empty() {
            return;
        }
        match self.data.range_mut(..=range.start).next_back() {
            Some((_, before)) if before.end >= range.start && before.width == width => {
                before.end = before.end.max(range.end);
            }
            _ => _ = self.data.insert(range.start, Stretch { end: range.end, width }),
        }
    }

    pub(in crate::symbols) fn merge_data(&mut self, newer: &Self) {
        self.data.retain(|start, old| {
            let is_overlaid = newer.data.range(..old.end).next_back().is_some_and(|(_, new)| new.end > *start);
            !is_overlaid && !newer.source.overlaps(&(*start..old.end))
        });
        self.data.extend(&newer.data);
    }

    /// Each label that is on data, in order of address.
    pub fn data(&self) -> Vec<Datum> {
        let next_labels = self.labels.keys().skip(1).copied().chain([u32::MAX]);
        let datum = |((&address, name), next_label): ((&u32, &String), u32)| {
            let (_, first) = self.data.range(..=address).next_back().filter(|(_, first)| first.end > address)?;
            let mut end = first.end;
            while let Some(further) = self.data.get(&end).filter(|_| end < next_label) {
                end = further.end;
            }
            let size = self.sizes.get(&address).copied().unwrap_or(end.min(next_label) - address);
            Some(Datum { name: name.clone(), address, size, width: first.width })
        };
        self.labels.iter().zip(next_labels).filter_map(datum).collect()
    }
}
