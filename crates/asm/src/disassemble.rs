//! Words to text that assembles back to the same words.

use syracuse_arm::decode::{
    Alu, AluOp, BlockTransfer, Indexing, Instruction, Multiply, Operand, Reg, Swap, Transfer, decode,
};

use crate::names::{self, rotated_immediate};
use syracuse_riscos::swi;

const PC: Reg = 15;
const SP: Reg = 13;

/// The instruction `word` at `address`, in Acorn's syntax.
pub fn disassemble(word: u32, address: u32) -> String {
    disassemble_with(word, address, &|_| None)
}

/// The same, with `name_of` giving a name to the target of a branch, `ADR` or PC-relative transfer.
///
/// A word that no instruction assembles to is shown as `DCD`, with what the processor makes of it in a comment.
pub fn disassemble_with(word: u32, address: u32, name_of: &dyn Fn(u32) -> Option<String>) -> String {
    let Some(InstructionText { stem, suffix, operands, exact }) = InstructionWord { word, address, name_of }.text()
    else {
        return format!("DCD     &{word:08X} ; undefined");
    };
    let condition = if word >> 28 == names::ALWAYS { "" } else { names::CONDITIONS[word as usize >> 28] };
    let mnemonic = format!("{stem}{condition}{suffix}");
    if exact { format!("{mnemonic:7} {operands}") } else { format!("DCD     &{word:08X} ; {mnemonic} {operands}") }
}

struct InstructionText {
    stem: &'static str,
    suffix: String,
    operands: String,
    /// False if the word has bits set that the text does not show.
    exact: bool,
}

impl InstructionText {
    fn new(stem: &'static str, suffix: impl Into<String>, operands: String) -> Self {
        Self { stem, suffix: suffix.into(), operands, exact: true }
    }

    fn exact_if(self, condition: bool) -> Self {
        Self { exact: self.exact && condition, ..self }
    }
}

fn reg(number: Reg) -> &'static str {
    ["r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "r12", "sp", "lr", "pc"][number as usize]
}

fn number(value: u32) -> String {
    if value < 256 { value.to_string() } else { format!("&{value:X}") }
}

fn letter(present: bool, text: &'static str) -> &'static str {
    if present { text } else { "" }
}

fn register_operand(operand: Operand) -> String {
    match operand {
        Operand::Immediate { value, rotation }
            if rotated_immediate(value).map(|f| f >> 8) != Some(u32::from(rotation / 2)) =>
        {
            format!("#{}, {rotation}", value.rotate_left(rotation.into()))
        }
        Operand::Immediate { value, .. } => format!("#{}", number(value)),
        Operand::Shifted { rm, amount: 0, .. } => reg(rm).into(),
        Operand::Shifted { rm, shift, amount } => format!("{}, {} #{amount}", reg(rm), names::SHIFTS[shift as usize]),
        Operand::Rrx { rm } => format!("{}, RRX", reg(rm)),
        Operand::ShiftedByRegister { rm, shift, rs } => {
            format!("{}, {} {}", reg(rm), names::SHIFTS[shift as usize], reg(rs))
        }
    }
}

fn register_list(registers: u16) -> String {
    let mut parts = Vec::new();
    let mut left = u32::from(registers);
    while left != 0 {
        let first = left.trailing_zeros();
        // The registers with names of their own stay out of ranges.
        let run = ((left & 0x1FFF) >> first).trailing_ones();
        let count = if run > 2 { run } else { 1 };
        parts.push(if count > 1 { format!("r{first}-r{}", first + count - 1) } else { reg(first as Reg).into() });
        left &= !0 << (first + count);
    }
    parts.join(", ")
}

struct InstructionWord<'a> {
    word: u32,
    address: u32,
    name_of: &'a dyn Fn(u32) -> Option<String>,
}

impl InstructionWord<'_> {
    fn field(&self, position: u32, bits: u32) -> usize {
        (self.word >> position & ((1 << bits) - 1)) as usize
    }

    fn name(&self, target: u32) -> String {
        (self.name_of)(target).unwrap_or_else(|| format!("&{target:X}"))
    }

    fn relative_to_pc(&self, up: bool, distance: u32) -> String {
        self.name(self.address.wrapping_add(8).wrapping_add(if up { distance } else { distance.wrapping_neg() }))
    }

    fn text(&self) -> Option<InstructionText> {
        Some(match decode(self.word) {
            Instruction::Alu(alu) => self.alu(alu),
            Instruction::Multiply(Multiply { accumulate, set_flags, rd, rn, rs, rm }) => {
                let operands = format!("{}, {}, {}", reg(rd), reg(rm), reg(rs));
                match accumulate {
                    true => InstructionText::new("MLA", letter(set_flags, "S"), format!("{operands}, {}", reg(rn))),
                    false => InstructionText::new("MUL", letter(set_flags, "S"), operands).exact_if(rn == 0),
                }
            }
            Instruction::Swap(Swap { byte, rd, rm, rn }) => {
                InstructionText::new("SWP", letter(byte, "B"), format!("{}, {}, [{}]", reg(rd), reg(rm), reg(rn)))
            }
            Instruction::Transfer(Transfer { load, byte, indexing, rd, rn, offset }) => {
                let suffix = [letter(byte, "B"), letter(indexing.write_back && !indexing.pre, "T")].concat();
                let operands = format!("{}, {}", reg(rd), self.addressing(rn, indexing, offset));
                InstructionText::new(if load { "LDR" } else { "STR" }, suffix, operands)
            }
            Instruction::BlockTransfer(BlockTransfer { load, psr_or_user, indexing, rn, registers }) => {
                let mode = self.field(23, 2);
                let stack = names::STORE_STACK_MODES[if load { 3 - mode } else { mode }];
                let (write_back, hat) = (letter(indexing.write_back, "!"), letter(psr_or_user, "^"));
                let operands = format!("{}{write_back}, {{{}}}{hat}", reg(rn), register_list(registers));
                let suffix = if rn == SP { stack } else { names::BLOCK_MODES[mode] };
                InstructionText::new(if load { "LDM" } else { "STM" }, suffix, operands).exact_if(registers != 0)
            }
            Instruction::Branch { link, offset } => {
                let target = self.address.wrapping_add(8).wrapping_add_signed(offset) & 0x03FF_FFFC;
                InstructionText::new(if link { "BL" } else { "B" }, "", self.name(target))
            }
            Instruction::Swi { number } => {
                InstructionText::new("SWI", "", swi::name(number).unwrap_or_else(|| format!("&{number:X}")))
            }
            Instruction::CoprocessorTransfer { coprocessor, load, long, indexing, crd, rn, offset } => {
                let address = self.addressing(rn, indexing, Operand::Immediate { value: offset, rotation: 0 });
                let (length, fd) = (usize::from(long) * 2 + usize::from(crd >> 3), crd & 7);
                let (stems, suffix, operands) = match coprocessor {
                    1 => (["STF", "LDF"], names::FPA_PRECISIONS[length], format!("f{fd}")),
                    2 => (["SFM", "LFM"], "", format!("f{fd}, {}", (length + 3) % 4 + 1)),
                    _ => (["STC", "LDC"], letter(long, "L"), format!("p{coprocessor}, c{crd}")),
                };
                InstructionText::new(stems[usize::from(load)], suffix, format!("{operands}, {address}"))
                    .exact_if(indexing.pre || indexing.write_back)
            }
            Instruction::CoprocessorOperation { coprocessor, opcode, crd, crn, crm, info } => {
                self.fpa_operation().filter(|_| coprocessor == 1).unwrap_or_else(|| {
                    InstructionText::new("CDP", "", format!("p{coprocessor}, {opcode}, c{crd}, c{crn}, c{crm}, {info}"))
                })
            }
            Instruction::CoprocessorRegister { coprocessor, to_arm, opcode, rd, crn, crm, info } => {
                self.fpa_register_transfer(rd).filter(|_| coprocessor == 1).unwrap_or_else(|| {
                    let operands = format!("p{coprocessor}, {opcode}, {}, c{crn}, c{crm}, {info}", reg(rd));
                    InstructionText::new(if to_arm { "MRC" } else { "MCR" }, "", operands)
                })
            }
            Instruction::Undefined => return None,
        })
    }

    fn alu(&self, Alu { op, set_flags, rd, rn, operand }: Alu) -> InstructionText {
        if let (AluOp::Add | AluOp::Sub, false, PC, Operand::Immediate { value, .. }) = (op, set_flags, rn, operand)
            && rotated_immediate(value) == Some(self.word & 0xFFF)
            && (u32::from(op == AluOp::Sub)..1 << 26).contains(&value)
        {
            return InstructionText::new(
                "ADR",
                "",
                format!("{}, {}", reg(rd), self.relative_to_pc(op == AluOp::Add, value)),
            );
        }
        let (stem, operand) = (names::ALU[op as usize], register_operand(operand));
        if op.is_comparison() {
            let note = letter(!set_flags, " (S bit clear)");
            InstructionText::new(stem, letter(rd == PC, "P"), format!("{}, {operand}{note}", reg(rn)))
                .exact_if(set_flags && (rd == 0 || rd == PC))
        } else if op.reads_rn() {
            InstructionText::new(stem, letter(set_flags, "S"), format!("{}, {}, {operand}", reg(rd), reg(rn)))
        } else {
            InstructionText::new(stem, letter(set_flags, "S"), format!("{}, {operand}", reg(rd))).exact_if(rn == 0)
        }
    }

    fn addressing(&self, rn: Reg, Indexing { pre, up, write_back }: Indexing, offset: Operand) -> String {
        let (base, minus, bang) = (reg(rn), letter(!up, "-"), letter(write_back, "!"));
        let offset = match offset {
            Operand::Immediate { value, .. } if pre && rn == PC && !write_back && (up || value != 0) => {
                return self.relative_to_pc(up, value);
            }
            Operand::Immediate { value: 0, .. } if pre && up => return format!("[{base}]{bang}"),
            Operand::Immediate { value, .. } => format!("#{minus}{}", number(value)),
            register => format!("{minus}{}", register_operand(register)),
        };
        if pre { format!("[{base}, {offset}]{bang}") } else { format!("[{base}], {offset}") }
    }

    fn fpa_operand(&self) -> String {
        match self.field(0, 4) {
            fm @ 0..8 => format!("f{fm}"),
            constant => format!("#{}", names::FPA_CONSTANTS[constant - 8]),
        }
    }

    /// The precision and rounding mode.
    fn fpa_suffix(&self) -> Option<String> {
        let precision = names::FPA_PRECISIONS[..3].get(self.field(19, 1) * 2 + self.field(7, 1))?;
        Some([*precision, names::FPA_ROUNDINGS[self.field(5, 2)]].concat())
    }

    fn fpa_operation(&self) -> Option<InstructionText> {
        let (opcode, fn_, fd, operand) = (self.field(20, 4), self.field(16, 3), self.field(12, 3), self.fpa_operand());
        Some(if self.field(15, 1) == 0 {
            InstructionText::new(
                names::FPA_DYADIC.get(opcode)?,
                self.fpa_suffix()?,
                format!("f{fd}, f{fn_}, {operand}"),
            )
        } else {
            InstructionText::new(names::FPA_MONADIC[opcode], self.fpa_suffix()?, format!("f{fd}, {operand}"))
                .exact_if(fn_ == 0)
        })
    }

    fn fpa_register_transfer(&self, rd: Reg) -> Option<InstructionText> {
        let (fn_, operand) = (self.field(16, 3), self.fpa_operand());
        let (text, unused) = match self.field(20, 4) {
            0 => (InstructionText::new("FLT", self.fpa_suffix()?, format!("f{fn_}, {}", reg(rd))), 0x0_000F),
            1 => (
                InstructionText::new("FIX", names::FPA_ROUNDINGS[self.field(5, 2)], format!("{}, {operand}", reg(rd))),
                0xF_0080,
            ),
            opcode @ 2..=5 => (InstructionText::new(names::FPA_STATUS[opcode - 2], "", reg(rd).into()), 0xF_00EF),
            opcode @ (9 | 11 | 13 | 15) if rd == PC => {
                let stem = if opcode & 2 == 0 { "CMF" } else { "CNF" };
                (InstructionText::new(stem, letter(opcode & 4 != 0, "E"), format!("f{fn_}, {operand}")), 0x8_00E0)
            }
            _ => return None,
        };
        Some(text.exact_if(self.word & unused == 0))
    }
}
