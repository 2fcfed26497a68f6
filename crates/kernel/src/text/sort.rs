//! OS_HeapSort, as a merge sort that can stop at each comparison for the caller's routine.

use serde::{Deserialize, Serialize};
use syracuse_riscos::swi;

use crate::{Calls, Continuation, Error, Os, Result, Routine, registers};

// The flags in R1.
const REORDER_OBJECTS: u32 = 1 << 31;
const BUILD_POINTERS: u32 = 1 << 30;
const FLAGS: u32 = 7 << 29;
const MOST_ITEMS: u32 = 1 << 18;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sort {
    /// Sorted runs of `width` items, being merged in pairs into `merged`.
    items: Vec<u32>,
    merged: Vec<u32>,
    width: u32,
    /// How many of each run of the current pair have been taken.
    taken: [u32; 2],
}

impl Sort {
    /// The next two items to compare, or `None` once all are in order.
    fn next_pair(&mut self) -> Option<[u32; 2]> {
        let count = self.items.len();
        loop {
            let (width, [left, right]) = (self.width.max(1) as usize, self.taken.map(|taken| taken as usize));
            if width >= count {
                return None;
            }
            let start = self.merged.len().saturating_sub(left + right);
            let run = |from: usize, to: usize| self.items.get(from..to.min(count)).unwrap_or_default();
            let (first, second) = (run(start + left, start + width), run(start + width + right, start + 2 * width));
            if let (Some(&a), Some(&b)) = (first.first(), second.first()) {
                return Some([a, b]);
            }
            self.merged.extend(first.iter().chain(second));
            self.taken = [0; 2];
            if self.merged.len() >= count {
                self.merged.truncate(count);
                self.items = std::mem::take(&mut self.merged);
                self.width = width as u32 * 2;
            }
        }
    }
}

pub fn register(calls: &mut Calls) {
    calls.swi(swi::OS_HeapSort, start);
    calls.continuation::<Sort>();
}

fn start(os: &mut Os) -> Result {
    let [count, array, kind, _, objects, size, ..] = os.frame.r;
    if count > MOST_ITEMS {
        return Err(Error::bad_parameters());
    }
    let item = |n: u32| match array & (BUILD_POINTERS | REORDER_OBJECTS) {
        0 => os.read_word((array & !FLAGS) + n * 4),
        _ => Ok(objects.wrapping_add(n.wrapping_mul(size))),
    };
    let mut items = (0..count).map(item).collect::<Result<Vec<_>>>()?;
    if kind > 5 {
        return ask(os, Sort { items, merged: Vec::new(), width: 1, taken: [0; 2] });
    }
    let key = |item: u32| -> Result<(i64, String)> {
        Ok(match kind {
            0 => (item.into(), String::new()),
            1 => ((item as i32).into(), String::new()),
            2 => (os.read_word(item)?.into(), String::new()),
            3 => ((os.read_word(item)? as i32).into(), String::new()),
            _ => {
                let text: String = os.read_string(item)?.chars().take(256).collect();
                (0, if kind == 4 { text.to_ascii_lowercase() } else { text })
            }
        })
    };
    let mut keyed = items.iter().map(|&item| Ok((key(item)?, item))).collect::<Result<Vec<_>>>()?;
    keyed.sort();
    items = keyed.into_iter().map(|(_, item)| item).collect();
    os.charge(count * 40 * count.max(1).ilog2());
    finish(os, &items)
}

fn ask(os: &mut Os, mut sort: Sort) -> Result {
    let Some([first, second]) = sort.next_pair() else { return finish(os, &sort.items) };
    os.enter(os.gate(Routine { address: os.reg(2), r12: os.reg(3) }, registers(&[second, first])));
    os.then(sort);
    Ok(())
}

impl Continuation for Sort {
    const NAME: &str = "sort";

    /// The routine has said, by "less than", whether the second of the pair comes first.
    fn resume(mut self, os: &mut Os) -> Result {
        let flags = os.returned().flags;
        let side = usize::from(flags >> 31 != flags >> 28 & 1);
        if let Some(pair) = self.next_pair() {
            self.merged.push(pair[side]);
            self.taken[side] += 1;
        }
        ask(os, self)
    }
}

fn finish(os: &mut Os, items: &[u32]) -> Result {
    let [_, array, _, _, objects, size, ..] = os.frame.r;
    if array & REORDER_OBJECTS != 0 {
        os.read_bytes(objects, size.saturating_mul(items.len() as u32))?;
        let sorted = items.iter().map(|&object| os.read_bytes(object, size)).collect::<Result<Vec<_>>>()?;
        os.write_bytes(objects, &sorted.concat())?;
    }
    os.write_words(array & !FLAGS, items)
}
