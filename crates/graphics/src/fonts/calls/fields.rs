//! Font_FindField and Font_ApplyFields.

use syracuse_kernel::{Os, Result};
use syracuse_riscos::charset;

use crate::fonts::state::identifier::{Field, fields};

pub fn find_field(os: &mut Os) -> Result {
    let [_, address, qualifier, ..] = os.frame.r;
    let text = os.read_string(address)?;
    match fields(&text).iter().find(|field| u32::from(field.qualifier) == qualifier) {
        Some(field) => os.set_reg(1, address.wrapping_add(field.position as u32)),
        None => os.set_reg(2, 0),
    }
    Ok(())
}

/// What does not fit in the buffer is left out.
pub fn apply_fields(os: &mut Os) -> Result {
    let [original, changes, buffer, size, ..] = os.frame.r;
    let (original, changes) = (os.read_string(original)?, os.read_string(changes)?);
    let (original, changes) = (fields(&original), fields(&changes));
    let is_same = |a: &Field, b: &Field| a.qualifier == b.qualifier;
    let kept = original.iter().map(|old| changes.iter().find(|new| is_same(new, old)).unwrap_or(old));
    let added = changes.iter().filter(|new| !original.iter().any(|old| is_same(new, old)));

    let mut text = String::new();
    for field in kept.chain(added).filter(|field| !field.value.is_empty()) {
        if field.position > 0 || !text.is_empty() {
            text.extend(['\\', field.qualifier]);
        }
        text += field.value;
    }
    let mut bytes = charset::bytes(&text);
    let length = bytes.len() as u32;
    if buffer == 0 {
        os.set_reg(3, length);
        return Ok(());
    }
    os.set_reg(3, size.saturating_sub(length));
    bytes.push(0);
    bytes.truncate(size as usize);
    os.write_bytes(buffer, &bytes)
}
