//! The sprites in ROM.

/// Each sprite area, with its name in the ROM's directory.
pub fn areas() -> Vec<(&'static str, Vec<u8>)> {
    let empty = [16_u32, 0, 16, 16].map(u32::to_le_bytes).concat();
    ["wimp_sprites", "wimp_sprites_22", "wimp_tools", "wimp_tools_22"].map(|name| (name, empty.clone())).into()
}
