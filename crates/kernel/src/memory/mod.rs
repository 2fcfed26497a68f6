//! Memory: who has which pages, and the calls that move them.

mod areas;
mod calls;
mod heap;
mod pages;
mod rma;
mod slots;

pub use self::areas::{Area, RamDiscShrinking, application_end, area_size, free_memory, grow_area, shrink_area};
pub(crate) use self::areas::{ScreenNeeded, ScreenResized, dynamic_area, grow_screen, screen_size};
pub use self::calls::Memory;
pub(crate) use self::calls::{SOUND_DMA, update_memc};
pub use self::heap::Heap;
pub use self::pages::{page_size, physical};
pub(crate) use self::rma::in_rma;
pub use self::rma::{claim_rma, free_rma};
pub use self::slots::{
    NEXT_SLOT, choose_slot, has_reserve, is_slot_in_use, limit_slot, provide_slot, slot_size_of, with_slot_of,
};
pub(crate) use self::slots::{bring_slot_back, free_slot, put_slot_aside};
