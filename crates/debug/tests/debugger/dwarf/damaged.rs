//! Files that no compiler made.

use object::ObjectSection;

use super::*;

#[test]
fn types_and_expressions_that_go_round_in_circles_come_to_an_end() {
    let rig = start("tangled.elf");
    let machine = rig.timeline.machine();
    for global in rig.debugger.globals(machine) {
        assert!(global.value.len() < 1000 && global.type_name.len() < 1000, "{global:?}");
        assert!(!global.type_name.contains('\x1B'));
    }
    let (damaged, unknown) = ("<the debugging information is damaged>", "<a type that cannot be shown>");
    check_values(&rig, &[("looping", damaged), ("baseless", damaged), ("in_circle", unknown), ("untyped", unknown)]);
    let elements = rig.debugger.members(machine, 0, "in_vast", 0..u32::MAX).unwrap();
    assert_eq!(listed(&elements[10_000..]), "... = 4294957295 more");
}

#[test]
fn a_file_that_asks_for_endless_work_is_refused_and_changes_nothing() {
    let mut rig = start("ship.elf");
    for (name, cause) in
        [("holds-itself", "holds itself"), ("explodes", "far too large"), ("deep", "nested too deeply")]
    {
        let path = fixture(&format!("tangled-{name}.elf"));
        let said = rig.attempt(&format!("symbols {}", path.display())).unwrap_err().to_string();
        assert!(said.contains(cause) && said.contains(name) && said.contains("build it again"), "{said}");
        check_values(&rig, &[("player.fuel", "100")]);
    }
}

/// Where the file's DWARF and its tables are.
fn parts_of(elf: &[u8]) -> Vec<std::ops::Range<usize>> {
    let file = object::read::elf::ElfFile32::<object::Endianness>::parse(elf).unwrap();
    let described = file.sections().filter(|section| section.address() == 0);
    let places = described.filter_map(|section| section.file_range()).filter(|(_, size)| *size > 0);
    places.map(|(start, size)| start as usize..(start + size) as usize).chain(Some(0..elf.len())).collect()
}

#[test]
fn a_changed_file_is_refused_or_can_be_looked_at() {
    let (mut loaded, mut refused) = (0, 0);
    for name in UNOPTIMISED.into_iter().chain(OPTIMISED) {
        let mut rig = stopped_at(name, "twice");
        let sound = std::fs::read(fixture(name)).unwrap();
        let parts = parts_of(&sound);
        for seed in syracuse_testkit::seeds(60) {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut elf = sound.clone();
            let part = random.choice(&parts).unwrap();
            for _ in 0..random.usize(1..4) {
                let at = random.usize(part.clone());
                let (byte, run) = if random.u8(..4) == 0 { (0xFF, random.usize(1..10)) } else { (random.u8(..), 1) };
                elf[at..part.end.min(at + run)].fill(byte);
            }
            rig.write("changed.elf", elf);
            rig.script("symbols clear");
            if rig.attempt("symbols @changed.elf").is_err() {
                refused += 1;
                continue;
            }
            loaded += 1;
            for line in ["globals", "locals", "locals frame 1", "stack", "show box", "show *row + flags.tilt", "where"]
            {
                rig.attempt(line).ok();
            }
            assert!(!rig.debugger.take_output().concat().contains(char::is_control));
        }
    }
    assert!(loaded > 20 && refused > 20, "{loaded} loaded and {refused} refused");
}
