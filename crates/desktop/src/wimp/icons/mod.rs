//! Icons as programs and the keyboard change them, and templates.

pub mod calls;
pub mod caret;
mod editing;
pub mod keys;
mod refresh;
pub mod templates;

use syracuse_kernel::Calls;

pub fn register(calls: &mut Calls) {
    calls.continuation::<caret::Measuring>();
    calls.continuation::<keys::Deletion>();
    calls.continuation::<templates::FindingFonts>();
}
