use super::refusal;
use crate::rig::Rig;

/// The offsets in `Spare` that are left after it has gone from one row of words to another.
fn left(kind: &str, before: &str, after: &str, comparison: &str) -> Vec<u32> {
    let mut rig = Rig::new();
    rig.script(&format!("poke Spare {before}\nsearch start Spare 16 {kind}\npoke Spare {after}\nsearch {comparison}"));
    let search = rig.debugger.instruments().search().unwrap();
    search.candidates().map(|candidate| candidate.address - rig.value("Spare")).collect()
}

#[test]
fn each_comparison_keeps_what_it_should() {
    for (kind, comparison, kept) in [
        ("", "changed", &[4, 8, 12][..]),
        ("", "same", &[0]),
        ("", "rose", &[4, 12]),
        ("signed", "rose", &[4]),
        ("signed", "fell", &[8, 12]),
        ("", "rose by 3", &[4]),
        ("", "fell by 1", &[12]),
        ("", "equal -1", &[12]),
        ("", "above 5", &[4, 8, 12]),
        ("word signed", "below 0", &[12]),
        ("half", "changed", &[4, 8, 12, 14]),
        ("byte", "fell by 1", &[9, 12, 13, 14, 15]),
        ("byte", "equal 255", &[12, 13, 14, 15]),
    ] {
        assert_eq!(left(kind, "5 5 &200 0", "5 8 &100 -1", comparison), kept, "{kind} {comparison}");
    }
}

#[test]
fn a_counter_is_found_in_all_of_memory() {
    let mut rig = Rig::new();
    assert_eq!(rig.script("until Loop 3\nsearch start"), "16384 candidates");
    let found = rig.script(
        "until Loop 7\nsearch rose by 7\nsearch same\nassert search.first == Count || search.count == 2\nsearch list",
    );
    assert!(found.contains(" Count  "), "{found}");
    assert!(rig.script("search changed").starts_with("No candidates"));
    assert!(refusal(&mut rig, "print search.first").contains("undo"));
    assert!(rig.script("search undo").contains(" Count  "));
    assert_eq!(rig.debugger.instruments().search().unwrap().steps(), ["rose by 7", "same"]);
}

#[test]
fn mistakes_leave_the_search_as_it_was() {
    let mut rig = Rig::new();
    assert!(refusal(&mut rig, "search changed").contains("search start"));
    rig.script("search start Spare+1 8 half");
    for (line, part) in [
        ("search equal 70000", "does not fit"),
        ("search below 0", "signed"),
        ("search rose by -1", "negative"),
        ("search start &1000000 64", "no memory"),
        ("search start &3200000 64", "not RAM"),
        ("search grew", "not a comparison"),
    ] {
        assert!(refusal(&mut rig, line).contains(part), "{line}");
        assert_eq!(rig.value("search.count"), 3);
    }
}
