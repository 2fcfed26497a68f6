//! Watchpoints, conditions and `who`, with C's variables by name.

use super::{fixture, start, stopped_at, variable};

#[test]
fn a_global_is_watched_whole_and_its_condition_is_of_its_value() {
    let mut rig = start("kinds.elf");
    assert!(rig.script("watch grid").contains("set"));
    rig.script("asm main STR r1,[r0,#20]\nset r0 grid\nset r1 9");
    assert!(rig.script("run 1i").contains("grid written"));

    let mut rig = start("kinds.elf");
    let logged = rig.script("watch count if count > 1000 log {count}\nuntil spin");
    assert_eq!(logged.lines().nth(1), Some("2024"), "{logged}");
    assert!(!logged.contains('&'), "{logged}");
}

#[test]
fn a_write_to_the_next_byte_is_not_a_variable_s() {
    let mut rig = start("kinds.elf");
    rig.script("watch tiny\nwatch level\nasm main STRB r1,[r0]\nset r0 level");
    let stopped = rig.script("run 1i");
    assert!(stopped.contains("level written") && !stopped.contains("tiny"), "{stopped}");
    assert!(rig.script("who letter").contains("No instruction wrote letter"));
}

#[test]
fn a_local_hides_a_global_and_is_watched_only_while_it_lasts() {
    let mut rig = start("kinds.elf");
    let logged = rig.script("until kinds.c:56\nwatch shadowed log {shadowed}\nuntil kinds.c:73 5");
    assert_eq!(logged.lines().skip(1).collect::<Vec<_>>(), ["80"]);

    let mut rig = stopped_at("kinds.elf", "inner");
    rig.script("watch depth\nwatch mark\nwatch far\nwatch shadowed");
    assert!(!rig.script("run 1ms").contains("written"));
}

#[test]
fn a_condition_with_a_register_still_means_a_variable_s_value() {
    let mut rig = start("kinds.elf");
    assert!(rig.script("break function spin if sp != 0 && negative == -7\nrun 10ms").contains("Breakpoint 1 at"));
    let mut rig = start("kinds.elf");
    assert!(rig.script("break spin if [shadowed] == 1\nrun 10ms").contains("Breakpoint 1 at"));
}

#[test]
fn a_part_of_a_global_is_followed_into_a_new_build() {
    let mut rig = start("kinds.elf");
    let old = variable(&rig, "grid[1][1]").address;
    rig.script(&format!("watch grid[1][1]\nsymbols clear\nsymbols {}", fixture("kinds-O2.elf").display()));
    let new = variable(&rig, "grid[1][1]").address;
    assert_ne!(old, new);
    rig.script(&format!("asm pc STR r1,[r0]\nset r0 {}", new.unwrap()));
    assert!(rig.script("run 1i").contains("grid[1][1] written"));
}
