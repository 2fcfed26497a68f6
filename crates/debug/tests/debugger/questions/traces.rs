use super::refusal;
use crate::rig::Rig;

/// The time and the address of each instruction that is traced in a stretch with interrupts in it.
fn traced(filter: &str) -> (Rig, Vec<(String, u32)>) {
    let mut rig = Rig::new();
    rig.script(&format!("run 1f\nuntil Loop\ntrace @trace.txt {filter}\nrun 11ms\ntrace stop"));
    let text = String::from_utf8(rig.read("trace.txt")).unwrap();
    let fields = text.lines().filter(|line| !line.ends_with(':')).map(|line| line.split(' ').collect::<Vec<_>>());
    let instructions =
        fields.map(|fields| (fields[0].to_owned(), u32::from_str_radix(fields[1], 16).unwrap())).collect();
    (rig, instructions)
}

#[test]
fn a_filter_picks_just_its_part_of_the_whole_trace() {
    let (rig, whole) = traced("");
    let [irq, ticks, outer, after_outer, inner, seldom] =
        ["Irq", "Ticks", "Outer", "AfterOuter", "Inner", "Seldom"].map(|label| rig.value(label));
    let check = |filter: &str, is_wanted: &mut dyn FnMut(u32) -> bool| {
        let wanted: Vec<_> = whole.iter().filter(|(_, address)| is_wanted(*address)).cloned().collect();
        let (filtered, found) = traced(filter);
        assert!(!wanted.is_empty() && found == wanted, "{filter}: {} for {}", found.len(), wanted.len());
        assert_eq!(filtered.everything(), rig.everything());
    };
    check("in Inner Seldom", &mut |address| (inner..seldom).contains(&address));
    check("in Inner &2000000", &mut |address| (inner..0x200_0000).contains(&address));
    check("mode irq", &mut |address| address == 0x18 || (irq..ticks).contains(&address));
    check("in Loop Seldom mode svc if pc == Inner", &mut |address| address == inner);
    let mut is_inside = false;
    check("in Outer", &mut |address| {
        is_inside = address == outer || (is_inside && address != after_outer);
        is_inside
    });
}

#[test]
fn a_name_with_a_filters_words_in_it_is_still_a_name() {
    let mut rig = Rig::new();
    for name in ["work in progress", "v1.2 in mode 13.txt", "a.txt if b.txt"] {
        rig.script(&format!("trace @{name}\nstep 3\ntrace stop"));
        assert!(!rig.read(name).is_empty());
    }
    rig.script("trace \"@my trace\" in Inner\nuntil Loop 3\ntrace stop");
    assert!(rig.read("my trace").starts_with(b"Inner:\n"));
    assert!(refusal(&mut rig, "trace @new.txt in Inner 16").contains("not its length"));
    assert!(!rig.path("new.txt").exists());
    rig.script("trace @new.txt if [&1000000]");
    assert!(rig.attempt("step").unwrap_err().to_string().contains("its condition failed"));
}

#[test]
fn a_filter_that_has_become_part_of_the_name_is_pointed_out() {
    let mut rig = Rig::new();
    for (name, is_doubted) in [("out in Inner", true), ("t if r0==1", true), ("a in b.txt", false), ("my run", false)] {
        rig.script(&format!("trace @{name}\ntrace stop"));
        let warnings = rig.debugger.take_warnings();
        assert_eq!(warnings.iter().any(|warning| warning.contains("no filter")), is_doubted, "{name}: {warnings:?}");
    }
}
