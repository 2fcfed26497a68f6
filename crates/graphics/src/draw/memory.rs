//! Paths in guest memory.

use syracuse_kernel::vdu::{Point, point};
use syracuse_kernel::{Os, Result};

use super::errors;
use crate::geometry::{Budget, Element, code, to_words};
use crate::services::{read_signed, write_signed};

/// The end marker, and the word after it that holds the room left.
const END_SIZE: u32 = 8;

/// The elements of a path, and the address of each.
pub fn read(os: &Os, mut address: u32, budget: &mut Budget) -> Result<(Vec<Element>, Vec<u32>)> {
    let (mut path, mut addresses) = (Vec::new(), Vec::new());
    let mut is_in_subpath = false;
    loop {
        budget.element()?;
        let after_code = address.wrapping_add(4);
        let mut element = match os.read_word(address)?.cast_signed() {
            code::END => return Ok((path, addresses)),
            code::CONTINUE => {
                address = os.read_word(after_code)?;
                continue;
            }
            code::MOVE => Element::Move(Point::default()),
            code::THIN_MOVE => Element::ThinMove(Point::default()),
            code::CLOSE_WITH_GAP => Element::CloseWithGap,
            code::CLOSE_WITH_LINE => Element::CloseWithLine,
            code::CURVE => Element::Curve(Default::default()),
            code::GAP => Element::Gap(Point::default()),
            code::LINE => Element::Line(Point::default()),
            _ => return Err(errors::bad_element()),
        };
        if !is_in_subpath && !element.starts_subpath() {
            return Err(errors::out_of_order());
        }
        is_in_subpath = !element.closes_subpath();
        addresses.push(address);
        address = after_code;
        for p in element.points_mut() {
            let [x, y] = read_signed(os, address)?;
            *p = point(x, y);
            address = address.wrapping_add(8);
        }
        path.push(element);
    }
}

/// The size of a buffer that would just hold a path.
pub fn size(path: &[Element]) -> u32 {
    4 * to_words(path).len() as u32 + END_SIZE
}

/// Adds a path at the end marker at `address`, and gives the address of the new marker.
pub fn append(os: &mut Os, address: u32, path: &[Element]) -> Result<u32> {
    let mut words = to_words(path);
    let length = 4 * words.len() as u32;
    let room = os.read_word(address.wrapping_add(4))?.checked_sub(length).ok_or_else(errors::output_full)?;
    words.extend([code::END, room.cast_signed()]);
    write_signed(os, address, &words)?;
    Ok(address.wrapping_add(length))
}

/// Puts each element back where it came from.
pub fn replace(os: &mut Os, path: &[Element], addresses: &[u32]) -> Result {
    path.iter().zip(addresses).try_for_each(|(&element, &address)| write_signed(os, address, &to_words(&[element])))
}
