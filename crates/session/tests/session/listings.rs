//! BASIC programs that are opened as text, or without their type.

use std::io::Write;

use syracuse_riscos::basic::Program;
use syracuse_session::{FileKind, identify};

use super::acorn::on_acorn;
use super::*;

/// It saves what it has worked out in the folder called `out`, as `made`.
const LISTING: &str = "#!/usr/bin/env basic
REM A test
\tF=OPENOUT\"HostFS::out.$.made\"

FOR I=1 TO 2
\tBPUT#F,\"£\"+STR$(I);
NEXT:CLOSE#F";
const MADE: &[u8] = b"\xA31\xA32";

fn made(bench: &Bench, mut options: Options) -> Vec<u8> {
    fs::create_dir_all(bench.path("out")).unwrap();
    options.hostfs.push(bench.path("out"));
    let time = if options.machine.rom.is_some() { "run 15s" } else { "run 500ms" };
    let mut session = Session::open(options).unwrap();
    run(&mut session, time);
    assert_eq!(close(session).len(), 0);
    let made = fs::read(bench.path("out/made,ffd")).unwrap_or_default();
    fs::remove_dir_all(bench.path("out")).unwrap();
    made
}

fn zipped(name: &str, bytes: &[u8]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(bytes).unwrap();
    zip.finish().unwrap().into_inner()
}

fn check_every_form(on: fn(Options) -> Options) {
    let bench = Bench::new();
    let latin_1 = syracuse_riscos::charset::bytes;
    let utf_16: Vec<u8> = format!("\u{FEFF}{LISTING}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let numbered: String = LISTING.lines().zip(0..).skip(1).map(|(line, at)| format!("{at} {line}\n\r")).collect();
    let (tokens, _) = Program::from_text(&latin_1(&numbered.replace('\t', " "))).unwrap();
    let tokens = [&tokens.to_bytes()[..], b"code after the end"].concat();
    bench.file("Folder/ReadMe", "Run the program.");
    for (name, bytes, opened) in [
        ("plain.bas", LISTING.into(), "plain.bas"),
        ("windows.txt", LISTING.replace('\n', "\r\n").into_bytes(), "windows.txt"),
        ("wide.adf", utf_16.clone(), "wide.adf"),
        ("Spooled,ffb", latin_1(&numbered), "Spooled,ffb"),
        ("Tokens", tokens.clone(), "Tokens"),
        ("Folder/My 100% game", utf_16, "Folder"),
        ("Untyped/Tokens.dat", tokens, "Untyped"),
        ("packed.zip", zipped("src/game.bas", LISTING.as_bytes()), "packed.zip"),
    ] {
        let file = bench.file(name, &bytes);
        assert_eq!(made(&bench, on(options(&[&bench.path(opened)]))), MADE, "{name}");
        assert_eq!(fs::read(file).unwrap(), bytes, "{name}");
    }
    assert_eq!(fs::read_dir(bench.path("Folder")).unwrap().count(), 2);
}

#[test]
fn a_listing_runs_however_it_was_saved() {
    check_every_form(|options| options);
}

#[test]
#[ignore = "needs the corpus"]
fn a_listing_runs_on_risc_os_however_it_was_saved() {
    check_every_form(on_acorn);
}

#[test]
fn several_listings_are_offered_and_one_may_be_named() {
    let bench = Bench::new();
    bench.file("Both/one.bas", "PRINT 1");
    bench.file("Both/two.bas", LISTING);
    let mut options = options(&[&bench.path("Both")]);
    let Err(syracuse_session::Error::Choose { programs, .. }) = Session::open(options.clone()) else { panic!() };
    assert_eq!(programs.iter().map(|program| &program.path).collect::<Vec<_>>(), ["two/bas", "one/bas"]);
    options.start = Start::Program("two.bas".into());
    assert_eq!(made(&bench, options), MADE);
}

#[test]
fn a_text_that_cannot_run_is_refused_by_its_line() {
    let bench = Bench::new();
    let long = format!("CLS\r\n\r\nPRINT\"{}\"", "-".repeat(300));
    for (name, text, opened, words) in [
        ("long.bas", long.as_str(), "long.bas", "long.bas: line 3 comes to 303 bytes, and BASIC allows 251; split"),
        ("In/sub/long", &long, "In", "In: sub.long: line 3 comes to 303 bytes"),
        ("big.bas", "10 CLS\n70000 END", "big.bas", "big.bas: line 2 has a line number above 65279"),
        ("small.bas", "\ncls\nend", "small.bas", "small.bas: it is not a BBC BASIC listing: line 2 is not a statement"),
        ("Low/small.bas", "cls", "Low", "Low: small/bas: it is not a BBC BASIC listing: line 1 is not a statement"),
        ("notes", "Dear Sir", "notes", "a ROM or a BBC BASIC listing: line 1 is not a statement"),
        ("other.bbc", "\x05\x0A\0A\r\0\u{FF}\u{FF}", "other.bbc", "tokenised for BBC BASIC for Windows"),
        ("wide.bas", "C\0L\0S\0", "wide.bas", "wide.bas: it has zero bytes"),
    ] {
        bench.file(name, syracuse_riscos::charset::bytes(text));
        let error = Session::open(options(&[&bench.path(opened)])).err().unwrap().to_string();
        assert!(error.contains(words), "{error}");
    }
    assert_eq!(identify(&bench.path("long.bas")).unwrap(), FileKind::Program);
}
