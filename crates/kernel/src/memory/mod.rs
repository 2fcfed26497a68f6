//! Memory: who has which pages, and the calls that move them.

mod areas;
mod calls;
mod heap;
mod pages;
mod rma;
mod slots;

pub use self::areas::{Area, RamDiscShrinking, area_size, free_memory};
pub use self::areas::{
    ScreenNeeded, ScreenResized, application_end, dynamic_area, grow_area, grow_screen, screen_size, shrink_area,
};
pub use self::calls::{Memory, SOUND_DMA, update_memc};
pub use self::heap::Heap;
pub use self::pages::{page_size, physical};
pub use self::rma::{claim_rma, free_rma, in_rma};
pub use self::slots::{NEXT_SLOT, choose_slot, limit_slot};
pub use self::slots::{bring_slot_back, free_slot, provide_slot, put_slot_aside};
