//! Finding where a program keeps a number, by how the number changes.

use std::fmt;
use std::ops::Range;

use syracuse_machine::Machine;

use super::values::ValueKind;
use crate::error::{Result, refuse};

/// MEMC's smallest page, so each is wholly mapped or not at all.
const PAGE: u32 = 4096;

/// A test of a value as it is now, most often against what it was at the last test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal(i64),
    Above(i64),
    Below(i64),
    Changed,
    Same,
    Rose,
    Fell,
    RoseBy(u32),
    FellBy(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Candidate {
    pub address: u32,
    /// At the last comparison.
    pub value: i64,
}

/// A page that still has candidates.
struct Page {
    address: u32,
    bytes: Vec<u8>,
    offsets: Vec<u16>,
}

pub struct MemorySearch {
    kind: ValueKind,
    pages: Vec<Page>,
    /// As they were before the last comparison.
    earlier_pages: Option<Vec<Page>>,
    steps: Vec<String>,
}

fn read_page(machine: &Machine, address: u32) -> Option<&[u8]> {
    machine.bytes_in_one_page(address, PAGE as usize)
}

impl Comparison {
    /// A counter may wrap round, so a rise or fall by an amount is taken within the value's bits.
    fn holds(self, old: i64, new: i64, mask: i64) -> bool {
        match self {
            Self::Equal(number) => (new - number) & mask == 0,
            Self::Above(number) => new > number,
            Self::Below(number) => new < number,
            Self::Changed => new != old,
            Self::Same => new == old,
            Self::Rose => new > old,
            Self::Fell => new < old,
            Self::RoseBy(amount) => (new - old) & mask == i64::from(amount),
            Self::FellBy(amount) => (old - new) & mask == i64::from(amount),
        }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Equal(number) => write!(formatter, "equal {number}"),
            Self::Above(number) => write!(formatter, "above {number}"),
            Self::Below(number) => write!(formatter, "below {number}"),
            Self::Changed => write!(formatter, "changed"),
            Self::Same => write!(formatter, "same"),
            Self::Rose => write!(formatter, "rose"),
            Self::Fell => write!(formatter, "fell"),
            Self::RoseBy(amount) => write!(formatter, "rose by {amount}"),
            Self::FellBy(amount) => write!(formatter, "fell by {amount}"),
        }
    }
}

impl MemorySearch {
    /// Every aligned value in the range's mapped memory is a candidate.
    pub(crate) fn start(machine: &Machine, range: Range<u32>, kind: ValueKind) -> Result<Self> {
        let width = kind.width.bytes();
        let page_at = |address: u32| {
            let bytes = read_page(machine, address)?.to_vec();
            let first = (range.start.saturating_sub(address) as usize).next_multiple_of(width);
            let end = (range.end - address).min(PAGE) as usize / width * width;
            let offsets: Vec<u16> = (first as u16..end as u16).step_by(width).collect();
            (!offsets.is_empty()).then_some(Page { address, bytes, offsets })
        };
        let pages: Vec<Page> =
            (range.start & !(PAGE - 1)..range.end).step_by(PAGE as usize).filter_map(page_at).collect();
        if pages.is_empty() {
            refuse!("no memory is mapped from &{:X} to &{:X}; 'memc' shows what is", range.start, range.end);
        }
        Ok(Self { kind, pages, earlier_pages: None, steps: Vec::new() })
    }

    pub fn kind(&self) -> ValueKind {
        self.kind
    }

    pub fn count(&self) -> usize {
        self.pages.iter().map(|page| page.offsets.len()).sum()
    }

    /// The comparisons so far, as they are typed.
    pub fn steps(&self) -> &[String] {
        &self.steps
    }

    /// In order of address.
    pub fn candidates(&self) -> impl Iterator<Item = Candidate> {
        self.pages.iter().flat_map(move |page| {
            page.offsets.iter().map(move |&offset| Candidate {
                address: page.address + u32::from(offset),
                value: self.kind.decode(&page.bytes[offset.into()..]),
            })
        })
    }

    /// Keeps the candidates that pass. One whose page has gone does not.
    pub(crate) fn narrow(&mut self, machine: &Machine, comparison: Comparison) -> Result<()> {
        let kind = self.kind;
        match comparison {
            Comparison::Equal(number) => _ = kind.width.encode(number)?,
            Comparison::RoseBy(amount) | Comparison::FellBy(amount) => _ = kind.width.encode(i64::from(amount))?,
            Comparison::Above(..0) | Comparison::Below(..=0) if !kind.is_signed => {
                refuse!("this search has no negative values: start one that is 'signed'");
            }
            _ => {}
        }
        let mask = (1 << (8 * kind.width.bytes())) - 1;
        let narrowed = |page: &Page| {
            let now = read_page(machine, page.address)?;
            let passes = |offset: &u16| {
                let offset = usize::from(*offset);
                comparison.holds(kind.decode(&page.bytes[offset..]), kind.decode(&now[offset..]), mask)
            };
            let offsets: Vec<u16> = page.offsets.iter().copied().filter(passes).collect();
            (!offsets.is_empty()).then(|| Page { address: page.address, bytes: now.to_vec(), offsets })
        };
        let pages = self.pages.iter().filter_map(narrowed).collect();
        self.earlier_pages = Some(std::mem::replace(&mut self.pages, pages));
        self.steps.push(comparison.to_string());
        Ok(())
    }

    pub fn can_undo(&self) -> bool {
        self.earlier_pages.is_some()
    }

    pub(crate) fn undo(&mut self) -> Result<()> {
        let Some(pages) = self.earlier_pages.take() else {
            refuse!("there is nothing to undo: only the last comparison can be taken back");
        };
        self.pages = pages;
        self.steps.pop();
        Ok(())
    }

    /// What `search.figure` is in an expression.
    pub(super) fn figure(&self, figure: &str) -> Result<u64> {
        match (figure, self.candidates().next()) {
            ("count", _) => Ok(self.count() as u64),
            ("first", Some(first)) => Ok(first.address.into()),
            ("first", None) => refuse!("the search has no candidates left: use 'search undo', or start again"),
            _ => refuse!("a search has no '{figure}': choose count or first"),
        }
    }
}
