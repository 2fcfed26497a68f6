//! How much a file may ask of us. Each is far above what real software needs; docs/discs.md lists them.

/// Files and directories in one archive or disc, nested archives included.
pub(crate) const ENTRIES: usize = 65_535;
/// Directories inside directories.
pub(crate) const DEPTH: usize = 64;
/// Memory for the paths of everything in one archive or disc.
pub(crate) const PATH_BYTES: usize = 24 << 20;
/// The `.inf` files in one archive: 256 bytes for each file that could have one.
pub(crate) const INF_BYTES: u64 = 8 << 20;
/// One unpacked file: four times the largest Archimedes' memory.
pub(crate) const FILE_BYTES: u64 = 64 << 20;
/// All the files of one archive, unpacked: the largest hard disc that RISC OS 3.1 can use, twice over.
pub(crate) const TREE_BYTES: u64 = 1 << 30;
/// An archive or a flux image as it lies on the host.
pub(crate) const SOURCE_BYTES: u64 = 512 << 20;
/// All the floppy images, ROMs and archives that are unpacked from inside one file.
pub(crate) const NESTED_BYTES: u64 = 64 << 20;
/// A hard disc image inside an archive: RISC OS 3.1's largest, with some padding.
pub(crate) const PACKED_HARD_DISC_BYTES: u64 = 520 << 20;
/// How many files of an archive are looked into.
pub(crate) const PROBES: usize = 4096;
/// Archives inside archives.
pub(crate) const NESTING: usize = 8;
/// What is kept in memory from tar and 7-Zip archives, which cannot be read in part. Blank stretches are not counted.
pub(crate) const HELD_BYTES: u64 = 256 << 20;
/// The history that a decompressor keeps: the largest of xz's and 7-Zip's presets, and a little for its tables.
pub(crate) const DICTIONARY_BYTES: u64 = 260 << 20;
/// What is unpacked in vain from files inside an archive that then fail to open, not counting the costliest.
pub(crate) const WASTED_BYTES: u64 = 128 << 20;
