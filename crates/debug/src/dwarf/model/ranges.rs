//! Looking things up by address.

use std::collections::BTreeMap;
use std::ops::Range;

/// Values for ranges of addresses that do not overlap. Of two that start together, the first stays.
#[derive(Debug)]
pub struct RangeMap<T>(BTreeMap<u32, (u32, T)>);

impl<T> Default for RangeMap<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> RangeMap<T> {
    pub fn insert(&mut self, range: Range<u32>, value: T) {
        if !range.is_empty() {
            self.0.entry(range.start).or_insert((range.end, value));
        }
    }

    pub fn get(&self, address: u32) -> Option<&T> {
        let (_, (end, value)) = self.0.range(..=address).next_back()?;
        (address < *end).then_some(value)
    }

    /// Whether one of the ranges holds all of this one.
    pub fn covers(&self, range: &Range<u32>) -> bool {
        self.0.range(..=range.start).next_back().is_some_and(|(_, (end, _))| range.end <= *end)
    }
}
