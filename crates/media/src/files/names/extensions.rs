//! The RISC OS types of the extensions that are usual on a host.

/// Each type with its extensions. `docs/hostfs.md` has the same table.
const TYPES: [(u16, &[&str]); 30] = [
    (0xB60, &["png"]),
    (0xC85, &["jpg", "jpeg"]),
    (0x695, &["gif"]),
    (0x69C, &["bmp"]),
    (0xFF0, &["tif", "tiff"]),
    (0xAAD, &["svg"]),
    (0xFF9, &["spr"]),
    (0xAFF, &["aff", "draw"]),
    (0xDEA, &["dxf"]),
    (0xADF, &["pdf"]),
    (0xFF5, &["ps", "eps"]),
    (0xFAF, &["htm", "html"]),
    (0xF79, &["css"]),
    (0xF81, &["js"]),
    (0xF80, &["xml"]),
    (0xDFE, &["csv"]),
    (0xC32, &["rtf"]),
    (0xAE6, &["doc"]),
    (0xBA6, &["xls"]),
    (0xFB1, &["wav"]),
    (0xFD4, &["mid", "midi"]),
    (0xCB6, &["mod"]),
    (0x1AD, &["mp3"]),
    (0xFB2, &["avi"]),
    (0xBF8, &["mpg", "mpeg"]),
    (0xA91, &["zip"]),
    (0xDDC, &["arc", "spk"]),
    (0xC46, &["tar"]),
    (0xF89, &["gz", "tgz"]),
    (0xFFD, &["bin", "dat"]),
];

pub(super) fn file_type(host_name: &str) -> Option<u16> {
    let (_, extension) = host_name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty())?;
    let has_it = |extensions: &[&str]| extensions.iter().any(|known| known.eq_ignore_ascii_case(extension));
    TYPES.iter().find(|(_, extensions)| has_it(extensions)).map(|(number, _)| *number)
}
