use super::commands;
use crate::{Bench, finish, names_in};

const NESTED: &str = "\
define sum 0
repeat 2 as row from 1   # rows
    repeat row+1
        define sum sum+10*row+i
        echo {row},{i:02} {other}
    end
END
repeat 0
    echo never
end
print sum
";

#[test]
fn a_block_is_the_same_from_a_file_from_options_and_from_standard_input() {
    let bench = Bench::new();
    bench.file("script", NESTED.replace('\n', "\r\n"));
    let from_options = commands(&bench, &[], &NESTED.lines().collect::<Vec<_>>());
    for ran in [bench.run(&["--script", "script"]), from_options, finish(&mut bench.headless(&[]), NESTED.as_bytes())] {
        let wanted = "1,00 {other}\n1,01 {other}\n2,00 {other}\n2,01 {other}\n2,02 {other}\n&00000054\n";
        assert_eq!((ran.status, &*ran.output), (Some(0), wanted), "{ran:?}");
    }
}

#[test]
fn one_line_numbers_screenshots() {
    let bench = Bench::new();
    let script = [
        "repeat 3 from 9 step frame; screenshot shot{i:03}.png # each; of them",
        "assert frame == 3",
        "repeat 2 as y echo a\\;b; repeat 2 echo {y}{i}",
    ];
    let ran = commands(&bench, &[], &script);
    assert_eq!((ran.status, &*ran.output), (Some(0), "a;b\n00\n01\na;b\n10\n11\n"), "{ran:?}");
    assert_eq!(names_in(&bench.path("")), ["shot009.png", "shot010.png", "shot011.png"]);
}

#[test]
fn a_huge_count_starts_at_once_and_a_failure_gives_the_counter() {
    let ran = commands(&Bench::new(), &[], &["repeat 4000000000 as outer repeat 4000000000 assert i < 3"]);
    assert!(ran.status == Some(1) && ran.errors.contains("(outer = 0, i = 3): assertion failed"), "{ran:?}");
}

#[test]
fn a_bad_repeat_does_none_of_its_commands() {
    let bench = Bench::new();
    let too_deep = "repeat 1 ".repeat(40) + "echo a";
    for (script, part) in [
        (&["repeat 2", "echo a"][..], "has no 'end'"),
        (&["end"], "no 'repeat'"),
        (&["repeat"], "the count is missing"),
        (&["repeat 2 echo a; ehco b"], "no command 'ehco'"),
        (&["repeat 2-3 echo a"], "is -1"),
        (&["repeat 2 as pc echo a"], "has a meaning"),
        (&["repeat 2 define i 1"], "counter"),
        (&[&too_deep], "nested"),
    ] {
        let ran = commands(&bench, &[], script);
        assert!(ran.status == Some(2) && ran.errors.contains(part) && ran.output.is_empty(), "{script:?}: {ran:?}");
    }
    let ran = finish(&mut bench.headless(&[]), b"repeat 2\necho a\n");
    assert!(ran.status == Some(2) && ran.errors.contains("line 1: this 'repeat' has no 'end'"), "{ran:?}");
}

#[cfg(unix)]
#[test]
fn an_endless_repeat_can_be_interrupted() {
    use std::io::{BufRead, BufReader};

    let bench = Bench::new();
    let mut child =
        bench.headless(&["-e", "echo begun", "-e", "repeat 4000000000 repeat 4000000000 define a i"]).spawn().unwrap();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    assert!(bench.prepare("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success());
    assert!(!child.wait().unwrap().success());
}
