//! Text that the built-in system and the HostFS card must both give.

pub const BOOT_FILE: &str = "!Boot";

/// The command that starts a `!Boot`. One with no type on the host is text, and holds lines to type.
pub fn boot_command(path: &str, is_text: bool) -> String {
    format!("{} {path}", if is_text { "Exec" } else { "Run" })
}

/// What `*Free` prints.
pub fn free_space(free: u64, total: u64) -> String {
    let used = total.saturating_sub(free);
    format!("Bytes free &{free:08X} = {free:9}\nBytes used &{used:08X} = {used:9}\n")
}
