//! The card, driven as FileSwitch drives the module. Acorn's own ROM does so in the session's tests.

use syracuse_machine::{Config, FileRequest, Model, Reply, Request};
use syracuse_media::tree::Tree;
use syracuse_media::volume::{Volume, VolumeError};

use super::*;

/// In physical memory, which needs no page tables.
const WORKSPACE: u32 = 0x200_0000;
const NAME: u32 = 0x200_1000;
const BUFFER: u32 = 0x200_2000;

struct OneDisc(Tree);

impl Host for OneDisc {
    fn call(&mut self, request: Request<'_>) -> Result<Reply, VolumeError> {
        let (Request::File { volume: 0, request }, tree) = (request, &mut self.0) else {
            return Err(VolumeError::NoDisc);
        };
        match request {
            FileRequest::Name => Ok(Reply::Name(tree.name())),
            FileRequest::Entry { path } => tree.entry(path).map(Reply::Entry),
            FileRequest::List { path, start, count } => {
                Ok(Reply::Entries(tree.list(path)?.into_iter().skip(start as usize).take(count as usize).collect()))
            }
            FileRequest::Read { path, offset, length } => tree.read(path, offset, length).map(Reply::Data),
            FileRequest::Write { path, offset, data } => {
                tree.write(path, offset.min(1 << 16), data).map(|()| Reply::Done)
            }
            _ => Err(VolumeError::ReadOnly),
        }
    }
}

struct Rig {
    card: HostFs,
    machine: Machine,
    host: OneDisc,
}

impl Rig {
    fn new() -> Self {
        let mut tree = Tree::new("Work");
        for name in ["One", "Three", "Two"] {
            tree.insert(&["Dir".into(), name.into()], 0x8000, 0x8004, 3, name.into()).unwrap();
        }
        let machine = Machine::new(Config::new(Model::A3000), vec![0; 512 << 10].into(), [0; 240]).unwrap();
        Self { card: HostFs::default(), machine, host: OneDisc(tree) }
    }

    /// Gives R0 to R6, or the error's number.
    fn call(&mut self, request: u8, name: &str, registers: &[u32]) -> Result<[u32; 7], u32> {
        self.machine.poke_bytes(NAME, &request::terminated(name));
        self.machine.cpu_mut().set_reg(12, WORKSPACE);
        registers.iter().zip(0..).for_each(|(&value, number)| self.machine.cpu_mut().set_reg(number, value));
        assert!(self.card.write(0, request.into()));
        self.card.serve(&mut self.machine, &mut self.host);
        let answer: [u32; 7] = std::array::from_fn(|number| self.machine.cpu().reg(number as _));
        if self.machine.cpu().reg(10) == 0 { Ok(answer) } else { Err(self.machine.peek(answer[0]).unwrap()) }
    }

    fn buffer<const N: usize>(&self) -> [u8; N] {
        let mut bytes = [0; N];
        self.machine.peek_bytes(BUFFER, &mut bytes);
        bytes
    }
}

#[test]
fn the_chunk_directory_leads_to_the_module() {
    let card = HostFs { revision: Revision::Fourth, ..HostFs::default() };
    let word =
        |at: u32| u32::from_le_bytes(std::array::from_fn(|byte| card.read((at + byte as u32) * 4, Time::ZERO) as u8));
    assert_eq!(word(16), 0x81 | (MODULE.len() as u32) << 8);
    let module = word(20);
    assert_eq!(word(module + word(module + 16)).to_le_bytes(), *b"Host");
}

#[test]
fn the_released_modules_have_not_changed() {
    use sha2::{Digest, Sha256};
    let hash = |module| Sha256::digest(module).iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    assert_eq!(hash(FIRST_MODULE), "7bb9451c37b0061bc03b7f4597c9b2912ad8edfb05f22e4bf0b4a4774146fb1f");
    assert_eq!(hash(SECOND_MODULE), "9b4e5373b5df83845ad48e40bc3e539e5544ca61b2b797696006378ba2167e95");
    assert_eq!(hash(THIRD_MODULE), "0636dd55f961e666c975c44a246be2129d26f3037c6384365eb7a1de369e6ec9");
}

#[test]
fn a_directory_is_read_in_as_many_parts_as_the_buffer_needs() {
    let mut rig = Rig::new();
    let answer = rig.call(REQUEST_FUNC, ":work.$.Dir", &[14, NAME, BUFFER, 99, 0, 12]).unwrap();
    assert_eq!((answer[3], answer[4], &rig.buffer()), (2, 2, b"One\0Three\0"));
    let answer = rig.call(REQUEST_FUNC, "$.^.^.Dir", &[14, NAME, BUFFER, 99, 2, 12]).unwrap();
    assert_eq!((answer[3], answer[4], &rig.buffer()), (1, u32::MAX, b"Two\0"));
    assert_eq!(rig.call(REQUEST_FUNC, ":Other.$", &[14, NAME, BUFFER, 99, 0, 12]), Err(0x1_99D4));
}

#[test]
fn an_open_file_outlasts_a_snapshot_and_cannot_be_deleted() {
    let mut rig = Rig::new();
    let [_, handle, _, extent, allocated, ..] = rig.call(REQUEST_OPEN, "$.Dir.Three", &[0, NAME]).unwrap();
    assert_eq!((extent, allocated), (5, 1024));
    let saved = rig.card.save();
    rig.card.reset();
    rig.card.load(&saved).unwrap();
    rig.call(REQUEST_GET_BYTES, "", &[0, handle, BUFFER, 1024, 0]).unwrap();
    assert_eq!(&rig.buffer(), b"Three\0");
    assert_eq!(rig.call(REQUEST_PUT_BYTES, "", &[0, handle, BUFFER, 1024, 0]), Err(0x1_99C1));
    assert_eq!(rig.call(REQUEST_FILE, "$.dir.THREE", &[6, NAME]), Err(0x1_99C2));
}

#[test]
fn wild_requests_get_an_answer_or_one_of_our_errors() {
    let mut rig = Rig::new();
    let values = [0, 1, 2, 3, 5, 7, 8, 14, 19, 23, 255, 1024, NAME, NAME, BUFFER, 0x23F_FFFE, 0x7FFF_FFFF, u32::MAX];
    let mut random = fastrand::Rng::with_seed(1);
    let mut below = |limit: usize| random.usize(..limit);

    for _ in 0..5000 {
        let registers: [u32; 7] = std::array::from_fn(|_| values[below(values.len())]);
        let name = ["$.Dir.One", "$.Dir", "", ":", "^.^", ":Work.%.&.x"][below(6)];
        if let Err(number) = rig.call(1 + below(10) as u8, name, &registers) {
            assert_eq!(number >> 8, 0x199);
        }
    }
}
