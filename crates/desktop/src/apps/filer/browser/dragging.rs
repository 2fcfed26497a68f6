//! Drags: a rubber band that selects, and a selection that is taken to another window.

use serde::{Deserialize, Serialize};
use syracuse_kernel::Result;

use super::Browser;
use crate::apps::filer::directory::{Directory, large_sprite};
use crate::apps::filer::files::{Entry, path};
use crate::apps::filer::protocol::{self, Operation};
use crate::apps::runtime::kit::{Click, Drag, ICON_BAR, Message, NO_ICON, Rect, Transfer, is_shift_down, message};
use crate::apps::runtime::{Block, System};

const BACKDROP: u32 = u32::MAX;
const UNKNOWN_SIZE: u32 = u32::MAX;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Dragging {
    window: u32,
    drag: Drag,
    purpose: Purpose,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Purpose {
    Select { toggles: bool },
    Carry { began_shifted: bool },
}

impl Browser {
    pub(super) async fn start_drag(&mut self, system: &System, click: Click, item: Option<Entry>) -> Result {
        let Some(directory) = self.directory_mut(click.window) else { return Ok(()) };
        let placement = directory.window.placement(system).await?;
        let (drag, purpose) = match item {
            None => {
                let drag = Drag::rubber_band(system, click.at, placement.visible).await?;
                (drag, Purpose::Select { toggles: click.buttons.is_adjust() })
            }
            Some(item) => {
                if !directory.is_selected(&item.name) {
                    directory.toggle(system, &[item]).await?;
                }
                let (layout, selection) = (directory.layout(), directory.selection());
                let cells = selection.iter().map(|(index, _)| layout.cell(*index));
                let outline = cells.reduce(Rect::union).unwrap_or_default().moved(placement.origin());
                let drag = match selection.as_slice() {
                    [(index, only)] => {
                        let bounds = layout.parts(*index, &only.name).sprite.moved(placement.origin());
                        Drag::sprite(system, &large_sprite(system, only).await, bounds).await?
                    }
                    _ => Drag::outline(system, clipped(outline, placement.visible)).await?,
                };
                (drag, Purpose::Carry { began_shifted: is_shift_down(system).await? })
            }
        };
        self.dragging = Some(Dragging { window: click.window, drag, purpose });
        Ok(())
    }

    pub(super) async fn end_drag(&mut self, system: &System, area: Rect) -> Result {
        let Some(Dragging { window, drag, purpose }) = self.dragging.take() else { return Ok(()) };
        let pointer = drag.end(system).await?;
        let destination = self.directory(pointer.window).map(|directory| directory.path.clone());
        let is_nowhere = pointer.window == BACKDROP || pointer.window == ICON_BAR && pointer.icon == NO_ICON;
        let Some(directory) = self.directory_mut(window) else { return Ok(()) };
        match (purpose, destination) {
            (Purpose::Select { toggles }, _) => {
                let items = directory.items_in(system, area.ordered()).await?;
                if toggles {
                    directory.toggle(system, &items).await
                } else {
                    directory.select_only(system, &items).await
                }
            }
            _ if pointer.window == window || is_nowhere => Ok(()),
            (Purpose::Carry { began_shifted }, Some(to)) => {
                let is_move = began_shifted || is_shift_down(system).await?;
                let (from, selection) = (directory.path.clone(), directory.selection());
                let items: Vec<Entry> = selection.into_iter().map(|(_, entry)| entry).collect();
                directory.select_only(system, &[]).await?;
                self.start_job(
                    system,
                    &from,
                    &items,
                    if is_move { Operation::Move(to) } else { Operation::Copy(to) },
                    0,
                )
                .await
            }
            (Purpose::Carry { .. }, None) => {
                offer_selection(system, directory, pointer, area).await?;
                directory.select_only(system, &[]).await
            }
        }
    }
}

fn clipped(area: Rect, to: Rect) -> Rect {
    Rect::new(area.x0.max(to.x0), area.y0.max(to.y0), area.x1.min(to.x1), area.y1.min(to.y1))
}

/// Tells another task how the selection is laid out, and then asks it to load each item.
async fn offer_selection(system: &System, directory: &Directory, pointer: Click, area: Rect) -> Result {
    let (layout, selection) = (directory.layout(), directory.selection());
    let places = selection.iter().map(|(index, _)| layout.place(*index));
    let span = places.map(|(column, row)| Rect::new(column, row, column, row)).reduce(Rect::union).unwrap_or_default();
    let sizes = Block::new().numbers(&area.numbers()).numbers(&[layout.cell_width(), layout.cell_height()]);
    let shape = Message::new(protocol::SELECTION, sizes.word(directory.view.bits()).numbers(&span.numbers()));
    shape.tell_icon(system, pointer.window, pointer.icon).await?;
    for (index, entry) in &selection {
        let name = path::child(&directory.path, &entry.name)?;
        let mut data = Transfer::to(pointer, UNKNOWN_SIZE, entry.file_type(), &name).block().aligned();
        if data.size() + 8 <= message::MOST_DATA {
            data = data.numbers(&<[i32; 2]>::from(layout.place(*index)));
        }
        Message::new(message::DATA_LOAD, data).send_to_icon(system, pointer.window, pointer.icon).await?;
    }
    Ok(())
}
