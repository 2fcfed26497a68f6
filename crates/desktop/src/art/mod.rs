//! Our own sprites, which are made from the character pictures in `sheets` and put in ROM.

mod area;
mod picture;
mod sheet;

use std::sync::LazyLock;

pub use self::picture::{Picture, Pixels};
use self::sheet::Sheet;

static POOL: LazyLock<Sheet> = LazyLock::new(|| {
    Sheet::read(&[
        include_str!("sheets/files.txt"),
        include_str!("sheets/small_files.txt"),
        include_str!("sheets/devices.txt"),
        include_str!("sheets/controls.txt"),
        include_str!("sheets/pointers.txt"),
    ])
});

static TOOLS: LazyLock<Sheet> = LazyLock::new(|| Sheet::read(&[include_str!("sheets/tools.txt")]));

/// Each sprite area, with its name in the ROM's directory.
pub fn areas() -> Vec<(&'static str, Vec<u8>)> {
    vec![
        ("wimp_sprites", area::pack(&POOL, Pixels::Tall)),
        ("wimp_sprites_22", area::pack(&POOL, Pixels::Square)),
        ("wimp_tools", area::pack(&TOOLS, Pixels::Tall)),
        ("wimp_tools_22", area::pack(&TOOLS, Pixels::Square)),
    ]
}

/// One of the pool's pictures, or a part of one.
pub fn picture(name: &str, pixels: Pixels) -> &'static Picture {
    POOL.entry(name).picture(pixels)
}
