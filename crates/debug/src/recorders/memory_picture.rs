//! Any memory as a picture, in the palette that VIDC has now.

use syracuse_machine::Machine;

const PHYSICAL_RAM: u32 = 0x0200_0000;
const TRANSPARENT: [u8; 4] = [0; 4];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MemoryPicture {
    pub start: u32,
    pub width: u32,
    pub height: u32,
    /// Bits a pixel: 1, 2, 4 or 8.
    pub depth: u32,
}

impl MemoryPicture {
    /// The screen bank that is being displayed.
    pub fn shown(machine: &Machine) -> Self {
        let across = machine.vidc().horizontal();
        let down = machine.vidc().vertical();
        Self {
            start: PHYSICAL_RAM + machine.memc().pointers.vinit,
            width: across.display_end.saturating_sub(across.display_start).max(1),
            height: down.display_end.saturating_sub(down.display_start).max(1),
            depth: machine.vidc().bits_per_pixel(),
        }
    }

    /// The bank before the shown one or, if that is the first, the one after it.
    pub fn hidden(machine: &Machine) -> Self {
        let shown = Self::shown(machine);
        let pointers = &machine.memc().pointers;
        let size = shown.row_bytes() * shown.height;
        let start = if pointers.vinit >= pointers.vstart + size { shown.start - size } else { shown.start + size };
        Self { start, ..shown }
    }

    pub fn row_bytes(&self) -> u32 {
        (self.width * self.depth).div_ceil(8)
    }

    /// Red, green, blue and alpha bytes. A row that is not all mapped is transparent.
    pub fn rgba(&self, machine: &Machine) -> Vec<u8> {
        let palette: [[u8; 4]; 256] = std::array::from_fn(|value| self.colour(machine, value));
        let mut rgba = Vec::with_capacity(4 * (self.width * self.height) as usize);
        let mut bytes = vec![0; self.row_bytes() as usize];
        for y in 0..self.height {
            let is_mapped = machine.peek_bytes(self.start.saturating_add(y * self.row_bytes()), &mut bytes);
            for bit in (0..self.width).map(|x| x * self.depth) {
                let value = usize::from(bytes[bit as usize / 8]) >> (bit % 8) & ((1 << self.depth) - 1);
                rgba.extend_from_slice(if is_mapped { &palette[value] } else { &TRANSPARENT });
            }
        }
        rgba
    }

    fn colour(&self, machine: &Machine, value: usize) -> [u8; 4] {
        let mut entry = machine.vidc().register(value & 15);
        if self.depth == 8 {
            // The top four bits replace the top bits of red, green (two) and blue.
            let top = value as u32 >> 4;
            entry = entry & 0x737 | (top & 1) << 3 | (top & 6) << 5 | (top & 8) << 8;
        }
        let [red, green, blue] = [0, 4, 8].map(|shift| (entry >> shift & 15) as u8 * 17);
        [red, green, blue, u8::MAX]
    }

    pub(crate) fn png(&self, machine: &Machine) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width, self.height);
        encoder.set_color(png::ColorType::Rgba);
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(&self.rgba(machine)))
            .expect("a picture of a non-zero size encodes into memory");
        file
    }
}
