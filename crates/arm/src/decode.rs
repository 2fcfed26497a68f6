//! The one instruction decoder, shared by the interpreter, the fast engine and the disassembler.
//!
//! It covers the VL86C010 (ARM2) and the VL86C020 (ARM3).

/// A register number, 0 to 15.
pub type Reg = u8;

/// The top four bits of every instruction, in encoding order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum Condition { Eq, Ne, Cs, Cc, Mi, Pl, Vs, Vc, Hi, Ls, Ge, Lt, Gt, Le, Al, Nv }

impl Condition {
    #[inline(always)]
    pub const fn of(word: u32) -> Self {
        use Condition::*;
        [Eq, Ne, Cs, Cc, Mi, Pl, Vs, Vc, Hi, Ls, Ge, Lt, Gt, Le, Al, Nv][(word >> 28) as usize]
    }

    /// Whether the condition holds for the flags in the top four bits of `psr`.
    #[inline(always)]
    pub const fn passes(self, psr: u32) -> bool {
        // Bit n of each mask stands for the flags NZCV = n.
        const N: u16 = 0xFF00;
        const Z: u16 = 0xF0F0;
        const C: u16 = 0xCCCC;
        const V: u16 = 0xAAAA;
        const HI: u16 = C & !Z;
        const LT: u16 = N ^ V;
        const LE: u16 = Z | LT;
        const TRUTH: [u16; 16] = [Z, !Z, C, !C, N, !N, V, !V, HI, !HI, !LT, LT, !LE, LE, !0, 0];
        TRUTH[self as usize] >> (psr >> 28) & 1 != 0
    }
}

/// A data-processing operation, in encoding order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum AluOp { And, Eor, Sub, Rsb, Add, Adc, Sbc, Rsc, Tst, Teq, Cmp, Cmn, Orr, Mov, Bic, Mvn }

impl AluOp {
    /// TST, TEQ, CMP and CMN write no register.
    #[inline(always)]
    pub const fn is_comparison(self) -> bool {
        matches!(self, Self::Tst | Self::Teq | Self::Cmp | Self::Cmn)
    }

    /// Logical operations take their carry from the shifter and leave V alone.
    #[inline(always)]
    pub const fn is_logical(self) -> bool {
        matches!(self, Self::And | Self::Eor | Self::Tst | Self::Teq | Self::Orr | Self::Mov | Self::Bic | Self::Mvn)
    }

    #[inline(always)]
    pub const fn reads_rn(self) -> bool {
        !matches!(self, Self::Mov | Self::Mvn)
    }
}

/// The barrel shifter's operations, in encoding order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum Shift { Lsl, Lsr, Asr, Ror }

/// The second operand of a data-processing instruction, or the offset of a transfer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// `value` has already been rotated right by `rotation` bits.
    Immediate {
        value: u32,
        rotation: u8,
    },
    /// `amount` is the real one: 0 to 31 for LSL, 1 to 32 for LSR and ASR, 1 to 31 for ROR.
    Shifted {
        rm: Reg,
        shift: Shift,
        amount: u8,
    },
    Rrx {
        rm: Reg,
    },
    ShiftedByRegister {
        rm: Reg,
        shift: Shift,
        rs: Reg,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alu {
    pub op: AluOp,
    pub set_flags: bool,
    pub rd: Reg,
    pub rn: Reg,
    pub operand: Operand,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Multiply {
    pub accumulate: bool,
    pub set_flags: bool,
    pub rd: Reg,
    pub rn: Reg,
    pub rs: Reg,
    pub rm: Reg,
}

/// The P, U and W bits of a transfer, as encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Indexing {
    pub pre: bool,
    pub up: bool,
    /// In a post-indexed LDR or STR, which always writes back, this is the T suffix.
    pub write_back: bool,
}

/// LDR and STR.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transfer {
    pub load: bool,
    pub byte: bool,
    pub indexing: Indexing,
    pub rd: Reg,
    pub rn: Reg,
    pub offset: Operand,
}

/// LDM and STM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockTransfer {
    pub load: bool,
    /// The `^` suffix.
    pub psr_or_user: bool,
    pub indexing: Indexing,
    pub rn: Reg,
    pub registers: u16,
}

/// SWP, on the ARM250 and ARM3.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Swap {
    pub byte: bool,
    pub rd: Reg,
    pub rm: Reg,
    pub rn: Reg,
}

/// An instruction without its condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instruction {
    Alu(Alu),
    Multiply(Multiply),
    Swap(Swap),
    Transfer(Transfer),
    BlockTransfer(BlockTransfer),
    /// `offset` is in bytes from the instruction's address plus 8.
    Branch {
        link: bool,
        offset: i32,
    },
    /// LDC and STC. `offset` is in bytes.
    CoprocessorTransfer {
        coprocessor: u8,
        load: bool,
        long: bool,
        indexing: Indexing,
        crd: Reg,
        rn: Reg,
        offset: u32,
    },
    /// CDP.
    CoprocessorOperation {
        coprocessor: u8,
        opcode: u8,
        crd: Reg,
        crn: Reg,
        crm: Reg,
        info: u8,
    },
    /// MRC (`to_arm`) and MCR.
    CoprocessorRegister {
        coprocessor: u8,
        to_arm: bool,
        opcode: u8,
        rd: Reg,
        crn: Reg,
        crm: Reg,
        info: u8,
    },
    Swi {
        number: u32,
    },
    Undefined,
}

#[inline(always)]
const fn bit(word: u32, n: u32) -> bool {
    word >> n & 1 != 0
}

#[inline(always)]
const fn nibble(word: u32, n: u32) -> u8 {
    (word >> n & 15) as u8
}

#[inline(always)]
const fn register_operand(word: u32) -> Operand {
    let rm = nibble(word, 0);
    let shift = match word >> 5 & 3 {
        0 => Shift::Lsl,
        1 => Shift::Lsr,
        2 => Shift::Asr,
        _ => Shift::Ror,
    };
    if bit(word, 4) {
        return Operand::ShiftedByRegister { rm, shift, rs: nibble(word, 8) };
    }
    match (shift, (word >> 7 & 31) as u8) {
        (Shift::Ror, 0) => Operand::Rrx { rm },
        (Shift::Lsr | Shift::Asr, 0) => Operand::Shifted { rm, shift, amount: 32 },
        (_, amount) => Operand::Shifted { rm, shift, amount },
    }
}

#[inline(always)]
const fn alu(word: u32, operand: Operand) -> Instruction {
    use AluOp::*;
    let op =
        [And, Eor, Sub, Rsb, Add, Adc, Sbc, Rsc, Tst, Teq, Cmp, Cmn, Orr, Mov, Bic, Mvn][nibble(word, 21) as usize];
    Instruction::Alu(Alu { op, set_flags: bit(word, 20), rd: nibble(word, 12), rn: nibble(word, 16), operand })
}

/// Decodes any word. The condition is read apart, by [`Condition::of`].
#[inline(always)]
pub const fn decode(word: u32) -> Instruction {
    let (rn, rd, rs, rm) = (nibble(word, 16), nibble(word, 12), nibble(word, 8), nibble(word, 0));
    let indexing = Indexing { pre: bit(word, 24), up: bit(word, 23), write_back: bit(word, 21) };
    let (load, byte) = (bit(word, 20), bit(word, 22));
    let (coprocessor, info) = (rs, (word >> 5 & 7) as u8);
    match word >> 25 & 7 {
        0 if word & 0x90 != 0x90 => alu(word, register_operand(word)),
        0 if word & 0x01C0_0060 == 0 => {
            Instruction::Multiply(Multiply { accumulate: bit(word, 21), set_flags: load, rd: rn, rn: rd, rs, rm })
        }
        0 if word & 0x01B0_0F60 == 0x0100_0000 => Instruction::Swap(Swap { byte, rd, rm, rn }),
        0 => Instruction::Undefined,
        1 => alu(word, Operand::Immediate { value: (word & 0xFF).rotate_right(rs as u32 * 2), rotation: rs * 2 }),
        2 => {
            let offset = Operand::Immediate { value: word & 0xFFF, rotation: 0 };
            Instruction::Transfer(Transfer { load, byte, indexing, rd, rn, offset })
        }
        3 if bit(word, 4) => Instruction::Undefined,
        3 => Instruction::Transfer(Transfer { load, byte, indexing, rd, rn, offset: register_operand(word) }),
        4 => {
            Instruction::BlockTransfer(BlockTransfer { load, psr_or_user: byte, indexing, rn, registers: word as u16 })
        }
        5 => Instruction::Branch { link: bit(word, 24), offset: (word << 8) as i32 >> 6 },
        6 => {
            let offset = (word & 0xFF) * 4;
            Instruction::CoprocessorTransfer { coprocessor, load, long: byte, indexing, crd: rd, rn, offset }
        }
        _ if bit(word, 24) => Instruction::Swi { number: word & 0x00FF_FFFF },
        _ if bit(word, 4) => {
            let opcode = (word >> 21 & 7) as u8;
            Instruction::CoprocessorRegister { coprocessor, to_arm: load, opcode, rd, crn: rn, crm: rm, info }
        }
        _ => {
            Instruction::CoprocessorOperation { coprocessor, opcode: nibble(word, 20), crd: rd, crn: rn, crm: rm, info }
        }
    }
}
