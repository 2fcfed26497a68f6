//! What the caller may ask of the opening of an archive.

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub password: Option<String>,
    /// Give an archive's own files, without looking for discs, ROMs or archives among them.
    pub outer_only: bool,
    /// Open an archive in which some files are damaged: reading those is what fails.
    pub allow_damage: bool,
    /// The bytes that there are for an archive's files. One that plainly holds far more is refused unread.
    pub room: Option<u64>,
}
