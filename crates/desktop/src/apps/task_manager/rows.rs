//! What the task display says.

use serde::{Deserialize, Serialize};
use syracuse_kernel::Result;
use syracuse_kernel::memory::{self, Area};
use syracuse_riscos::reason::os_module;
use syracuse_riscos::swi;

use super::task_calls::{Task, tasks};
use crate::apps::runtime::System;

/// For Wimp_SlotSize.
pub const UNCHANGED: i32 = -1;

const AREAS: [(&str, Area); 6] = [
    ("Screen memory", Area::Screen),
    ("System heap", Area::SystemHeap),
    ("Module area", Area::Rma),
    ("Font cache", Area::FontCache),
    ("System sprites", Area::Sprites),
    ("RAM disc", Area::RamDisc),
];

/// What dragging a bar changes.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Resizable {
    /// That of the task with this handle.
    Slot(u32),
    Next,
    /// What is left beside the next slot.
    Free,
    /// By its number.
    Area(u32),
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub label: String,
    pub is_heading: bool,
    pub task: Option<u32>,
    pub size: Option<u32>,
    pub resizable: Option<Resizable>,
}

impl Row {
    fn heading(label: &str) -> Self {
        Self { label: label.into(), is_heading: true, ..Self::default() }
    }

    fn sized(label: &str, size: u32, resizable: Option<Resizable>) -> Self {
        Self { label: label.into(), size: Some(size), resizable, ..Self::default() }
    }

    fn of_task(task: &Task) -> Self {
        Self {
            label: task.name.clone(),
            is_heading: false,
            task: Some(task.handle),
            size: (task.slot != 0).then_some(task.slot),
            resizable: task.is_resizable.then_some(Resizable::Slot(task.handle)),
        }
    }
}

pub async fn present_rows(system: &System) -> Result<Vec<Row>> {
    let [_, next, pool, ..] = system.swi(swi::Wimp_SlotSize, (UNCHANGED, UNCHANGED)).await?.r;
    let [_, _, largest, spare, ..] = system.swi(swi::OS_Module, (os_module::DESCRIBE_RMA,)).await?.r;
    let (tasks, sizes, total) = system
        .now(|os| Ok((tasks(os), AREAS.map(|(_, area)| memory::area_size(os, area)), os.machine.config().ram)))
        .await?;
    let (applications, modules): (Vec<Task>, Vec<Task>) = tasks.into_iter().partition(|task| task.slot != 0);
    let in_use: u32 = applications.iter().map(|task| task.slot).sum();

    let mut rows = vec![Row::heading("Applications")];
    rows.extend(applications.iter().map(Row::of_task));
    rows.push(Row::sized("Next", next.min(pool), Some(Resizable::Next)));
    rows.push(Row::sized("Free", pool.saturating_sub(next), Some(Resizable::Free)));
    rows.push(Row::heading("Module tasks"));
    rows.extend(modules.iter().map(Row::of_task));
    rows.push(Row::sized("Free in module area", spare, None));
    rows.push(Row::sized("Largest block", largest, None));
    rows.push(Row::heading("System memory"));
    for ((label, area), size) in AREAS.into_iter().zip(sizes) {
        rows.push(Row::sized(label, size, Some(Resizable::Area(area as u32))));
    }
    let accounted_for = sizes.into_iter().chain([in_use, pool]).fold(0, u32::saturating_add);
    rows.push(Row::sized("System workspace", total.saturating_sub(accounted_for), None));
    rows.push(Row::sized("Applications (used)", in_use, None));
    rows.push(Row::sized("Applications (free)", pool, None));
    rows.push(Row::sized("Total", total, None));
    Ok(rows)
}
