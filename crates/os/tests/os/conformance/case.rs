//! One case of a `.calls` file, and whether a result is the one that it records.

use super::script::NOTHING_DRAWN;
use super::system::NEVER_RETURNED;

const BUILT_IN_MARK: &str = "built-in =>";

pub struct Case<'a> {
    pub line_number: usize,
    pub calls: &'a str,
    pub looks: &'a str,
    /// What RISC OS 3.10 gives.
    result: &'a str,
    /// What the built-in system gives, where that is known to differ.
    built_in_result: Option<&'a str>,
}

pub fn parse(text: &str) -> Vec<Case<'_>> {
    let mut cases: Vec<Case> = Vec::new();
    for (line_number, line) in (1..).zip(text.lines()) {
        if let Some(result) = line.trim_start().strip_prefix(BUILT_IN_MARK) {
            cases.last_mut().expect("a known difference follows its case").built_in_result = Some(result.trim());
        } else if !line.is_empty() && !line.starts_with('#') {
            let (question, result) = line.split_once(" => ").unwrap_or((line, ""));
            let (calls, looks) = question.split_once(" | ").unwrap_or((question, ""));
            cases.push(Case { line_number, calls, looks, result, built_in_result: None });
        }
    }
    cases
}

impl Case<'_> {
    /// What is wrong, if anything, when RISC OS gives `found`.
    pub fn fault_on_risc_os(&self, found: &str) -> Option<&'static str> {
        self.fault_in_itself().or((found != self.result).then_some("that is not the recorded result"))
    }

    /// What is wrong, if anything, when the built-in system gives `found`.
    pub fn fault_on_built_in(&self, found: &str) -> Option<&'static str> {
        self.fault_in_itself().or(match self.built_in_result {
            None if found == self.result => None,
            None => Some("RISC OS gives another result"),
            Some(known) if found == known => None,
            Some(_) if found == self.result => Some("the systems now agree: remove the `built-in` line"),
            Some(_) => Some("that is not the known difference"),
        })
    }

    fn fault_in_itself(&self) -> Option<&'static str> {
        if self.result.contains(NOTHING_DRAWN) {
            Some("the case draws nothing, so it proves nothing")
        } else if self.result.starts_with(NEVER_RETURNED) {
            Some("the case hangs RISC OS, so those after it prove nothing")
        } else if self.built_in_result == Some(self.result) {
            Some("the two recorded results are the same: remove the `built-in` line")
        } else {
            None
        }
    }
}

#[test]
fn a_known_difference_holds_each_system_to_its_own_result() {
    let cases = parse("OS_Byte 0 1 | r1 => r1=6\n    built-in => r1=7");
    let results = ["r1=6", "r1=7", "r1=8"];
    assert_eq!(results.map(|found| cases[0].fault_on_risc_os(found).is_none()), [true, false, false]);
    assert_eq!(results.map(|found| cases[0].fault_on_built_in(found).is_none()), [false, true, false]);
}

#[test]
fn a_case_that_proves_nothing_never_passes() {
    for (text, found) in [("VDU 0 | screen => nothing-drawn", NOTHING_DRAWN), ("VDU 0 => C=1\nbuilt-in => C=1", "C=1")]
    {
        let cases = parse(text);
        assert!(cases[0].fault_on_risc_os(found).is_some() && cases[0].fault_on_built_in(found).is_some(), "{text}");
    }
}
