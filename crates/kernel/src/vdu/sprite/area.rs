//! Sprite areas and the sprites in them, as they lie in guest memory.

use syracuse_riscos::{charset, cmos, error};

use crate::vdu::canvas::state::Vdu;
use crate::vdu::geometry::points::Point;
use crate::vdu::video::mode::Mode;
use crate::{Error, Module, Os, Result, memory};

pub const HEADER_SIZE: u32 = 44;
pub const AREA_HEADER_SIZE: u32 = 16;
/// No sprite is larger than the largest memory.
pub const LARGEST: u64 = 16 << 20;
const SYSTEM_SPRITE_AREA: u32 = 3;
const USUAL_SYSTEM_SIZE: u32 = 64 << 10;

pub type Name = [u8; 12];

pub fn does_not_exist() -> Error {
    Error::new(error::NO_SUCH_SPRITE, "Sprite doesn't exist")
}

pub fn no_room() -> Error {
    Error::new(error::SPRITE_AREA_FULL, "Not enough memory in sprite area")
}

pub fn bad_sprite() -> Error {
    Error::new(error::BAD_SPRITE_FILE, "Bad sprite file")
}

pub fn bad_mode() -> Error {
    Error::new(error::BAD_SPRITE_MODE, "Invalid sprite mode")
}

/// Names are kept in lower case.
pub fn name(text: &str) -> Name {
    let mut name = [0; 12];
    let bytes = charset::bytes(text).into_iter().take_while(|&byte| byte > b' ');
    name.iter_mut().zip(bytes).for_each(|(slot, byte)| *slot = byte.to_ascii_lowercase());
    name
}

pub fn name_text(name: &Name) -> String {
    charset::text(name.split(|&byte| byte <= b' ').next().unwrap_or_default())
}

/// A sprite's header.
#[derive(Clone, Copy)]
pub struct Sprite {
    pub address: u32,
    pub size: u32,
    pub name: Name,
    pub line_length: u32,
    pub height: u32,
    pub first_bit: u32,
    pub last_bit: u32,
    /// Offsets from the header; they are equal if there is no mask.
    pub image: u32,
    pub mask: u32,
    pub mode_number: u32,
    pub mode: Mode,
}

impl Sprite {
    pub fn at(os: &Os, address: u32) -> Result<Self> {
        let [size, _, _, _, last_word, last_line, first_bit, last_bit, image, mask, mode_number] =
            os.read_words(address)?;
        let (line_length, height) = (last_word.wrapping_add(1).saturating_mul(4), last_line.wrapping_add(1));
        let end = u64::from(image.max(mask)) + u64::from(line_length) * u64::from(height);
        if end > LARGEST || line_length > 1 << 16 || height > 1 << 16 || image < HEADER_SIZE {
            return Err(bad_sprite());
        }
        // A sprite that runs off the end of memory must not size any work.
        os.read_byte(address + end as u32 - 1)?;
        let mut name = [0; 12];
        os.read_into(address + 4, &mut name)?;
        let mode = Vdu::of(os).known_mode(mode_number).filter(|_| mode_number < 256).ok_or_else(bad_mode)?;
        let (first_bit, last_bit) = ((first_bit & 31) >> mode.log2_bpc << mode.log2_bpc, last_bit & 31);
        Ok(Self { address, size, name, line_length, height, first_bit, last_bit, image, mask, mode_number, mode })
    }

    /// The same bits, taken as pixels of another depth.
    pub fn seen_as(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }

    pub fn width(&self) -> u32 {
        (self.line_length * 8 + self.last_bit).saturating_sub(31 + self.first_bit) >> self.mode.log2_bpc
    }

    pub fn has_mask(&self) -> bool {
        self.mask != self.image
    }

    /// The address of a line of the image or the mask, counted from the bottom.
    fn line_address(&self, plane: u32, y: u32) -> u32 {
        self.address + plane + (self.height - 1 - y) * self.line_length
    }

    /// The first bit of a pixel in its line.
    fn bit(&self, x: u32) -> usize {
        (self.first_bit + (x << self.mode.log2_bpc)) as usize
    }

    pub fn line(&self, os: &Os, plane: u32, y: u32) -> Result<Vec<u8>> {
        let bytes = os.read_bytes(self.line_address(plane, y), self.line_length)?;
        let bits = (0..self.width()).map(|x| self.bit(x));
        Ok(bits.map(|bit| bytes[bit / 8] >> (bit % 8) & self.mode.pixel_mask() as u8).collect())
    }

    /// Every line, from the bottom.
    pub fn lines(&self, os: &Os, plane: u32) -> Result<Vec<Vec<u8>>> {
        (0..self.height).map(|y| self.line(os, plane, y)).collect()
    }

    /// The word that holds a pixel, and the pixel's place in it.
    fn locate(&self, plane: u32, p: Point) -> Result<(u32, usize)> {
        if p.x as u32 >= self.width() || p.y as u32 >= self.height {
            return Err(bad_row_or_column());
        }
        let bit = self.bit(p.x as u32);
        Ok((self.line_address(plane, p.y as u32) + bit as u32 / 32 * 4, bit % 32))
    }

    pub fn pixel(&self, os: &Os, plane: u32, p: Point) -> Result<u32> {
        let (address, shift) = self.locate(plane, p)?;
        Ok(os.read_word(address)? >> shift & self.mode.pixel_mask())
    }

    pub fn set_pixel(&self, os: &mut Os, plane: u32, p: Point, value: u32) -> Result {
        let (address, shift) = self.locate(plane, p)?;
        let mask = ((1 << (1 << self.mode.log2_bpc)) - 1) << shift;
        os.write_word(address, os.read_word(address)? & !mask | self.mode.solid(value) & mask)
    }

    /// Two words for each colour.
    pub fn palette(&self, os: &Os) -> Result<Vec<u8>> {
        os.read_bytes(self.address + HEADER_SIZE, self.image.min(self.mask).saturating_sub(HEADER_SIZE))
    }
}

pub fn bad_row_or_column() -> Error {
    Error::new(error::BAD_ROW_OR_COLUMN, "Invalid row or column")
}

/// An area's control block. All but `address` are offsets from it.
#[derive(Clone, Copy)]
pub struct SpriteArea {
    pub address: u32,
    pub size: u32,
    pub count: u32,
    pub first: u32,
    pub free: u32,
}

impl SpriteArea {
    pub fn at(os: &Os, address: u32) -> Result<Self> {
        let [size, count, first, free] = os.read_words(address)?;
        Ok(Self { address, size, count, first, free })
    }

    pub fn system(os: &mut Os) -> Result<Self> {
        // Programs that use the area expect their user to have configured one, so it is made when first wanted.
        if memory::area_size(os, memory::Area::Sprites) == 0 {
            let configured = u32::from(os.machine.cmos()[cmos::SPRITE_PAGES]) * memory::page_size(os);
            memory::grow_area(os, memory::Area::Sprites, configured.max(USUAL_SYSTEM_SIZE)).ok();
        }
        let area = memory::dynamic_area(os, SYSTEM_SPRITE_AREA).filter(|&(_, size)| size >= AREA_HEADER_SIZE);
        let (address, size) = area.ok_or_else(|| Error::new(error::NO_SPRITE_MEMORY, "No sprite memory"))?;
        let mut area = Self { size, ..Self::at(os, address)? };
        if area.first != AREA_HEADER_SIZE || !(area.first..=size).contains(&area.free) {
            area.count = 0;
            area.first = AREA_HEADER_SIZE;
            area.free = AREA_HEADER_SIZE;
        }
        area.store(os)?;
        Ok(area)
    }

    pub fn store(&self, os: &mut Os) -> Result {
        os.write_words(self.address, &[self.size, self.count, self.first, self.free])
    }

    /// The address, size and name of each sprite.
    pub fn contents(&self, os: &Os) -> Result<Vec<(u32, u32, Name)>> {
        let (mut sprites, mut offset) = (Vec::new(), self.first);
        while offset < self.free && sprites.len() < self.count as usize {
            let address = self.address.wrapping_add(offset);
            let size = os.read_word(address)?;
            if size < HEADER_SIZE || size > self.free - offset {
                return Err(bad_sprite());
            }
            let mut name: Name = [0; 12];
            os.read_into(address + 4, &mut name)?;
            sprites.push((address, size, self::name(&name_text(&name))));
            offset += size;
        }
        Ok(sprites)
    }

    /// The address and size of a sprite.
    pub fn find(&self, os: &Os, name: &Name) -> Result<Option<(u32, u32)>> {
        Ok(self.contents(os)?.into_iter().find(|sprite| sprite.2 == *name).map(|(address, size, _)| (address, size)))
    }

    /// Puts `bytes` in place of `old_size` bytes at `address`, moving the later sprites. Either may be nothing.
    pub fn splice(&mut self, os: &mut Os, address: u32, old_size: u32, bytes: &[u8]) -> Result {
        let offset = address.wrapping_sub(self.address);
        let later = self.free.checked_sub(offset).and_then(|rest| rest.checked_sub(old_size)).ok_or_else(bad_sprite)?;
        let free = (self.free - old_size).checked_add(bytes.len() as u32).filter(|&free| free <= self.size);
        self.free = free.ok_or_else(no_room)?;
        let later = os.read_bytes(address.wrapping_add(old_size), later)?;
        os.write_bytes(address, &[bytes, &later].concat())?;
        os.charge((bytes.len() + later.len()) as u32);
        self.count = self.count.wrapping_add(u32::from(!bytes.is_empty())).wrapping_sub(u32::from(old_size != 0));
        self.store(os)
    }

    /// Adds a sprite at the end, after deleting any of the same name. Gives its address.
    pub fn add(&mut self, os: &mut Os, name: &Name, bytes: &[u8]) -> Result<u32> {
        let old = self.find(os, name)?;
        if u64::from(self.free) + bytes.len() as u64 > u64::from(self.size) + u64::from(old.map_or(0, |old| old.1)) {
            return Err(no_room());
        } else if let Some((address, size)) = old {
            self.splice(os, address, size, &[])?;
        }
        let address = self.address.wrapping_add(self.free);
        self.splice(os, address, 0, bytes)?;
        Ok(address)
    }
}

/// A sprite taken apart, to be changed and put back.
pub struct Picture {
    pub name: Name,
    pub mode_number: u32,
    pub mode: Mode,
    pub first_bit: u32,
    pub width: u32,
    pub palette: Vec<u8>,
    /// The image, then the mask if there is one: lines from the bottom, a byte for each pixel.
    pub planes: Vec<Vec<Vec<u8>>>,
}

impl Picture {
    pub fn of(os: &mut Os, sprite: &Sprite) -> Result<Self> {
        let mut planes = vec![sprite.lines(os, sprite.image)?];
        if sprite.has_mask() {
            planes.push(sprite.lines(os, sprite.mask)?);
        }
        let Sprite { name, mode_number, mode, first_bit, .. } = *sprite;
        Ok(Self { name, mode_number, mode, first_bit, width: sprite.width(), palette: sprite.palette(os)?, planes })
    }

    pub fn height(&self) -> u32 {
        self.planes[0].len() as u32
    }

    /// Whether a plane of this size could fit in `room` bytes: to be asked before making one.
    pub fn could_fit(mode: &Mode, width: u32, height: u32, room: u32) -> bool {
        let line_length = (u64::from(width) << mode.log2_bpc).div_ceil(32) * 4;
        line_length <= 1 << 16 && height <= 1 << 16 && line_length * u64::from(height) <= LARGEST.min(room.into())
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let (bits, log2_bpc) = (self.first_bit + (self.width << self.mode.log2_bpc), self.mode.log2_bpc);
        let words = bits.div_ceil(32);
        let (image, plane_size) = (HEADER_SIZE + self.palette.len() as u32, 4 * words * self.height());
        let size = image + plane_size * self.planes.len() as u32;
        let (last_word, last_line) = (words.wrapping_sub(1), self.height().wrapping_sub(1));
        let header = [
            last_word,
            last_line,
            self.first_bit,
            bits.wrapping_sub(1) & 31,
            image,
            size - plane_size,
            self.mode_number,
        ];
        let mut bytes = [&size.to_le_bytes()[..], &self.name].concat();
        bytes.extend(header.into_iter().flat_map(u32::to_le_bytes).chain(self.palette.iter().copied()));
        for line in self.planes.iter().flat_map(|plane| plane.iter().rev()) {
            let mut packed = vec![0_u32; words as usize];
            for (bit, &pixel) in (self.first_bit as usize..).step_by(1 << log2_bpc).zip(line) {
                packed[bit / 32] |= (self.mode.solid(pixel.into()) & ((1 << (1 << log2_bpc)) - 1)) << (bit % 32);
            }
            bytes.extend(packed.into_iter().flat_map(u32::to_le_bytes));
        }
        bytes
    }
}
