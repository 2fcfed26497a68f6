//! The icon in each system's container.

#[path = "../../../../crates/syracuse/src/window/icon.rs"]
mod art;

use icns::{IconFamily, IconType, Image, PixelFormat};
use xtask::shell::Result;

pub fn png(size: u32) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size, size);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(&art::rgba(size as usize))?;
    Ok(bytes)
}

/// macOS's icon file.
pub fn icns() -> Result<Vec<u8>> {
    let mut family = IconFamily::new();
    for kind in [
        IconType::RGBA32_16x16_2x,
        IconType::RGBA32_32x32_2x,
        IconType::RGBA32_128x128,
        IconType::RGBA32_256x256,
        IconType::RGBA32_512x512,
        IconType::RGBA32_512x512_2x,
    ] {
        let size = kind.pixel_width();
        let image = Image::from_data(PixelFormat::RGBA, size, size, art::rgba(size as usize))?;
        family.add_icon_with_type(&image, kind)?;
    }
    let mut bytes = Vec::new();
    family.write(&mut bytes)?;
    Ok(bytes)
}

/// A compiled Windows resource file, which Microsoft's linker takes as it is.
pub fn windows_resources() -> Result<Vec<u8>> {
    const RT_ICON: u16 = 3;
    const RT_GROUP_ICON: u16 = 14;
    const SIZES: [u32; 3] = [32, 64, 256];
    let halves = |values: &[u16]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>();
    let resource = |kind: u16, id: u16, body: &[u8]| {
        let lengths = [(body.len() as u32).to_le_bytes(), 32u32.to_le_bytes()].concat();
        let mut bytes = [&lengths, &halves(&[0xFFFF, kind, 0xFFFF, id]), &[0; 16][..], body].concat();
        bytes.resize(bytes.len().next_multiple_of(4), 0);
        bytes
    };
    // An empty first resource marks the file as 32-bit.
    let mut file = resource(0, 0, &[]);
    let mut group = halves(&[0, 1, SIZES.len() as u16]);
    for (id, size) in (1..).zip(SIZES) {
        let image = png(size)?;
        file.extend(resource(RT_ICON, id, &image));
        // A side of 256 is written as 0.
        group.extend([size as u8, size as u8, 0, 0]);
        group.extend([halves(&[1, 32]), (image.len() as u32).to_le_bytes().to_vec(), halves(&[id])].concat());
    }
    file.extend(resource(RT_GROUP_ICON, 1, &group));
    Ok(file)
}
