//! Random expressions and programs, which mostly make sense and always end.

use fastrand::Rng;
use syracuse_testkit::Pick;

/// Gives values to all that the expressions use.
pub const SET_UP: [&str; 6] = [
    "1000DEF FNn(x,y%)=x*2-y%",
    "1010DEF FNs(s$):LOCAL t$:t$=RIGHT$(s$,3):=t$+LEFT$(s$,2)",
    "1020DEF PROCr(RETURN x,y%):x+=y%:a%=y%:ENDPROC",
    "1030DATA 3,-1.5,77,1E5,0",
    "1DIM i%(4),r(4),s$(4),m% 40:FOR I%=0 TO 36 STEP 4:m%!I%=I%*99991:NEXT:i%()=3,-7,100000,0,&7FFFFFFF:r()=.5,-2.25,1E10,0,1/3",
    "2s$()=\"\",\"a\",\"Hello\",\"12.5\",\"zz top\":A%=5:a%=-3:b%=70000:a=2.5:b=-1E-3:a$=\"abc\":b$=\"3.25x\":I%=RND(-7)",
];

fn constant(random: &mut Rng) -> String {
    match random.u8(..9) {
        0..=2 => random.u32(..10).to_string(),
        3 => (random.u32(..) >> random.u32(..32)).to_string(),
        4 => format!("&{:X}", random.u32(..) >> random.u32(..32)),
        5 | 6 => format!("{}.{}", random.u32(..100), random.u32(..10_000)),
        7 => format!("{}.{}E{}", random.u32(..10), random.u32(..), random.i32(-20..20)),
        _ => random.pick(&["PI", "TRUE", "FALSE", "%1011", "2147483647", "0.1"]).into(),
    }
}

fn numeric_variable(random: &mut Rng) -> String {
    let index = random.u32(..5);
    match random.u8(..8) {
        0 => format!("i%({index})"),
        1 => format!("r({index})"),
        2 => format!("m%{}{}", random.pick(&['?', '!']), random.u32(..32)),
        _ => random.pick(&["A%", "a%", "b%", "a", "b"]).into(),
    }
}

fn text_variable(random: &mut Rng) -> String {
    if random.bool() { format!("s$({})", random.u32(..5)) } else { random.pick(&["a$", "b$"]).into() }
}

const COMPARISONS: [&str; 6] = ["=", "<>", "<", ">", "<=", ">="];

pub fn number(random: &mut Rng, depth: u32) -> String {
    if depth == 0 {
        return if random.bool() { constant(random) } else { numeric_variable(random) };
    }
    let (a, b) = (number(random, depth - 1), number(random, depth / 2));
    match random.u8(..20) {
        0..=6 => format!("{a}{}{b}", random.pick(&["+", "-", "*", "/"])),
        7 | 8 => format!("{a} {} {b}", random.pick(&["DIV", "MOD", "AND", "OR", "EOR"])),
        9 => format!("({a}{}{b})", random.pick(&COMPARISONS)),
        10 => format!("({a}{}{})", random.pick(&["<<", ">>", ">>>"]), random.u32(..40)),
        11 => format!("({a})^{}", random.i32(-4..7)),
        12 | 13 => format!("{}({a})", random.pick(&["-", "ABS", "SGN", "INT", "NOT", "SQR", "DEG", "RAD", "RND", ""])),
        14 => format!("{}({})", random.pick(&["LEN", "ASC", "VAL"]), text(random, depth - 1)),
        15 => format!("({}{}{})", text(random, depth - 1), random.pick(&COMPARISONS), text(random, 0)),
        16 => format!("INSTR({},{},{})", text(random, depth - 1), text(random, 0), random.i32(-1..6)),
        17 => format!("FNn({a},{b})"),
        18 => random.pick(&["SUM(i%())", "SUM(r())", "MOD(r())", "SUMLEN(s$())", "RND", "RND(1)", "COUNT"]).into(),
        _ => format!("EVAL(\"{}\")", a.replace('"', "\"\"")),
    }
}

pub fn text(random: &mut Rng, depth: u32) -> String {
    if depth == 0 {
        return if random.bool() { text_variable(random) } else { random.pick(&["\"\"", "\"l\"", "\"-4E2\""]).into() };
    }
    let (a, count) = (text(random, depth - 1), random.i32(-1..7));
    match random.u8(..9) {
        0 | 1 => format!("{a}+{}", text(random, depth / 2)),
        2 => format!("{}({a},{count})", random.pick(&["LEFT$", "RIGHT$", "MID$"])),
        3 => format!("MID$({a},{count},{})", random.i32(-1..5)),
        4 => format!("{}({a})", random.pick(&["LEFT$", "RIGHT$", "FNs"])),
        5 => format!("STRING$({count},{a})"),
        6 => format!("CHR$({})", random.u8(32..127)),
        _ => format!("STR${}({})", random.pick(&["", "", "~"]), number(random, depth - 1)),
    }
}

fn format(random: &mut Rng) -> String {
    format!("@%=&{:X}{:02X}{:02X}{:02X}", random.u8(..2), random.u8(..3), random.u8(..12), random.u8(..14))
}

/// A line that prints one expression.
pub fn print_line(random: &mut Rng) -> String {
    let value = if random.u8(..4) == 0 { text(random, 3) } else { number(random, 3) };
    let setting = if random.u8(..4) == 0 { format(random) } else { "@%=&A0A".into() };
    format!("{setting}:PRINT {value}")
}

fn simple_statement(random: &mut Rng) -> String {
    match random.u8(..13) {
        0..=2 => format!("{}{}{}", numeric_variable(random), random.pick(&["=", "+=", "-="]), number(random, 2)),
        3 => format!("{}{}{}", text_variable(random), random.pick(&["=", "+="]), text(random, 2)),
        4 => format!("SWAP {},{}", numeric_variable(random), numeric_variable(random)),
        5 => {
            let part = random.pick(&["LEFT$", "MID$", "RIGHT$"]);
            format!("{part}({},{})={}", text_variable(random), random.i32(-1..7), text(random, 1))
        }
        6 => format!("PROCr({},{})", numeric_variable(random), number(random, 1)),
        7 => format!("READ {}", numeric_variable(random)),
        8 => format!(
            "{0}()={0}(){1}({2})",
            random.pick(&["i%", "r"]),
            random.pick(&['+', '-', '*', '/']),
            number(random, 1)
        ),
        9 => format!("PRINT TAB({}){}SPC{};", random.u32(..20), text(random, 1), random.u32(..3)),
        _ => format!("PRINT {}{}{}", number(random, 2), random.pick(&[",", ";", "'", ";~"]), number(random, 1)),
    }
}

fn block(random: &mut Rng, depth: u32, lines: &mut Vec<String>) {
    for _ in 0..random.u32(1..4) {
        let counter = format!("n{depth}{}", random.pick(&["%", ""]));
        let (first, middle, last) = match if depth == 0 { 0 } else { random.u8(..9) } {
            1 => (
                format!("FOR {counter}=1 TO {} STEP {}", random.i32(-3..4), random.pick(&["1", "-1", "1.5"])),
                None,
                "NEXT".into(),
            ),
            2 => (format!("{counter}=0:REPEAT {counter}+=1"), None, format!("UNTIL {counter}>=2")),
            3 => (format!("{counter}={}:WHILE {counter}<2:{counter}+=1", random.u8(..3)), None, "ENDWHILE".into()),
            4 => (format!("IF {} THEN", number(random, 1)), Some("ELSE".into()), "ENDIF".into()),
            5 => {
                lines.push(format!("CASE {} OF", number(random, 0)));
                (
                    format!("WHEN {},{}:", number(random, 0), number(random, 0)),
                    Some("OTHERWISE".into()),
                    "ENDCASE".into(),
                )
            }
            6 => {
                let (yes, no) = (simple_statement(random), simple_statement(random));
                lines.push(format!("IF {} THEN {yes} ELSE {no}", number(random, 1)));
                continue;
            }
            _ => {
                lines.push(simple_statement(random));
                continue;
            }
        };
        for opening in [Some(first), middle].into_iter().flatten() {
            lines.push(opening);
            block(random, depth - 1, lines);
        }
        lines.push(last);
    }
}

/// The numbered lines of a program that goes between those of [`SET_UP`].
pub fn program(random: &mut Rng) -> Vec<String> {
    let mut lines = vec!["ON ERROR PRINT ERR;\"/\";ERL;REPORT$:END".into(), format(random)];
    block(random, 2, &mut lines);
    lines.push("PRINT A%,a%,b%,a,b,a$,b$,SUM(r()),SUM(s$()),END-LOMEM:END".into());
    lines.iter().zip(10..).map(|(line, number)| format!("{number}{line}")).collect()
}
