//! The scale factors, and the limits that FontMax sets.

use syracuse_kernel::vdu::{self, Point, point};
use syracuse_kernel::{Module, Os};
use syracuse_riscos::cmos;

use crate::fonts::state::{FontManager, Limits};
use crate::fonts::text::Grid;
use crate::services::give;

const VERSION: u32 = 307;
const CMOS_UNIT: u32 = 4096;

/// In CMOS RAM, FontMax1 to FontMax5 follow FontMax, each exclusive-ORed with its default.
pub fn configured_limits(os: &Os) -> Limits {
    let (bytes, usual) = (os.machine.cmos(), Limits::default());
    let [cache, resizing, smoothing, caching, across, up] =
        std::array::from_fn(|n| u32::from(bytes[cmos::FONT_MAX + n]));
    Limits {
        cache_bytes: cache * CMOS_UNIT,
        resizing: resizing ^ usual.resizing,
        smoothing: smoothing ^ usual.smoothing,
        caching: caching ^ usual.caching,
        subpixel: [across, up],
    }
}

/// The size of the cache and how much of it is used. It takes none of the machine's memory, and grows as it must.
pub fn cache_sizes(os: &Os) -> [u32; 2] {
    let used = FontManager::of(os).bytes_held() as u32;
    [(u32::from(os.machine.cmos()[cmos::FONT_SIZE]) * CMOS_UNIT).max(used.next_multiple_of(CMOS_UNIT)), used]
}

pub fn describe_cache(os: &mut Os) {
    let sizes = cache_sizes(os);
    os.set_reg(0, VERSION);
    os.frame.r[2..4].copy_from_slice(&sizes);
}

pub fn set_limits(os: &mut Os) {
    let [cache_bytes, resizing, smoothing, caching, across, up, ..] = os.frame.r;
    FontManager::of_mut(os).limits = Limits { cache_bytes, resizing, smoothing, caching, subpixel: [across, up] };
}

pub fn read_limits(os: &mut Os) {
    let Limits { cache_bytes, resizing, smoothing, caching, subpixel: [across, up] } = FontManager::of(os).limits;
    os.set_regs(&[cache_bytes, resizing, smoothing, caching, across, up]);
}

pub fn set_scale(os: &mut Os) {
    FontManager::of_mut(os).unit = [os.reg(1), os.reg(2)];
}

pub fn read_scale(os: &mut Os) {
    let unit = FontManager::of(os).unit;
    os.frame.r[1..3].copy_from_slice(&unit);
}

fn point_in_r1(os: &Os) -> Point {
    point(os.reg(1).cast_signed(), os.reg(2).cast_signed())
}

pub fn to_millipoints(os: &mut Os) {
    let p = FontManager::of(os).to_millipoints(point_in_r1(os));
    give(os, 1, &[p.x, p.y]);
}

/// The result is the corner of a pixel. RISC OS loses the top two bits, so that the inside-out box of an empty string
/// comes to have no size, and programs rely on that.
pub fn to_os_units(os: &mut Os) {
    let Point { x, y } = point_in_r1(os);
    let (mode, pixel) = (vdu::drawing_mode(os), Grid::of(os).divide(point(x << 2 >> 2, y << 2 >> 2), 1));
    give(os, 1, &[pixel.x << mode.x_eig, pixel.y << mode.y_eig]);
}
