//! BASIC keeps nothing outside the machine.

use syracuse_machine::{Limit, Machine, NoHost, Stops, Time};

use super::terminal::{System, Terminal};

/// It waits in the middle of expressions, calls, EVAL, SYS, machine code and a handler, and changes its own text.
const PROGRAM: [&str; 9] = [
    "10DIM C% 99,a(3):P%=C%:[OPT 2:ADD R0,R0,R1:MOV PC,R14:]",
    "20FOR I%=1 TO 12:A%=I%:B%=RND(9)",
    "30ON ERROR LOCAL PRINT REPORT$:NEXT:END",
    "40PRINT \"<\"+FNf(I% MOD 4,a())+STR$(1+EVAL(\"POS*USR C%\"))+\">\";7",
    "50SYS \"OS_ConvertHex4\",I%,STRING$(9,\" \"),9 TO a$:PRINT a$,1/(I% MOD 5)",
    "60L%=PAGE:REPEAT L%+=1:UNTIL (!L% >>> 8)=&373B22 OR L%>TOP:IF L%<TOP L%?3=ASC\"8\"",
    "70NEXT:END",
    "80DEF FNf(n%,b()):LOCAL s$:s$=STR$(n%/3):b()+=n%:IF n%=0 THEN =s$",
    "90=s$+FNf(n%-1,b())+STR$(SUM b()+VPOS)",
];

fn restored(machine: &Machine) -> Machine {
    machine.restore(&machine.save()).unwrap()
}

#[test]
fn a_state_saved_at_any_moment_runs_on_exactly() {
    let mut terminal = Terminal::new(System::BuiltIn);
    PROGRAM.iter().for_each(|line| assert_eq!(terminal.type_line(line), ">"));
    let mut whole = terminal.clone();
    let output = whole.type_line("RUN");
    assert!(
        output.contains(">7\n0001") && output.contains(">8\n0002") && output.contains("Division by zero"),
        "{output}"
    );

    terminal.give("RUN");
    terminal.machine.set_stops(Stops::default());
    let end = whole.machine.now() + Time::from_millis(10);
    let mut unbroken = terminal.clone();
    unbroken.machine.run(&mut NoHost, Limit::time(end));
    assert!(unbroken.output().ends_with(&output));

    let mut random = fastrand::Rng::with_seed(1);
    while terminal.machine.now() < end {
        let next = terminal.machine.now() + Time::from_micros(random.u64(1..8000));
        terminal.machine.run(&mut NoHost, Limit::time(next.min(end)));
        // A copy has none of the compiled statements either, and is quicker to make.
        terminal.machine = if random.u8(..8) == 0 { restored(&terminal.machine) } else { terminal.machine.clone() };
    }
    assert_eq!(terminal.output(), unbroken.output());
    assert_eq!(terminal.machine.instructions(), unbroken.machine.instructions());
    assert!(terminal.machine.ram() == unbroken.machine.ram());
}
