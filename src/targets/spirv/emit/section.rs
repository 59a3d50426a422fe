//! A run of instructions, written as words and as the text that `spirv-as` reads.

use std::fmt::Write;

use crate::ir::{Operand, Type};

pub type Id = u32;

/// A member of one of SPIR-V's enumerations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word {
    pub number: u32,
    pub name: &'static str,
}

/// `word!(Capability::Int8)`
macro_rules! word {
    (Op::$name:ident) => {
        $crate::targets::spirv::emit::Word { number: spirv::Op::$name as u32, name: concat!("Op", stringify!($name)) }
    };
    ($kind:ident::$name:ident) => {
        $crate::targets::spirv::emit::Word { number: spirv::$kind::$name as u32, name: stringify!($name) }
    };
}
pub(crate) use word;

#[derive(Clone, Copy, Debug)]
pub enum Arg<'a> {
    Id(Id),
    Literal(u32),
    /// The bits of a scalar, in one or two words.
    Number(Type, u64),
    Word(Word),
    /// Bits, with the name of each from the lowest up.
    Mask(u32, &'static [&'static str]),
    Text(&'a str),
}

pub type Args<'a> = smallvec::SmallVec<[Arg<'a>; 8]>;

/// The most words that one instruction can have.
pub const MAX_WORDS: usize = 0xFFFF;

#[derive(Debug, Default)]
pub struct Section {
    pub words: Vec<u32>,
    /// `None` if only the binary is wanted.
    pub text: Option<String>,
    /// An instruction had too many words.
    pub overflowed: bool,
}

impl Section {
    pub fn new(with_text: bool) -> Section {
        Section { text: with_text.then(String::new), ..Section::default() }
    }

    /// An instruction without a result.
    pub fn state(&mut self, opcode: Word, args: &[Arg]) {
        self.put(opcode, None, None, args);
    }

    pub fn put(&mut self, opcode: Word, ty: Option<Id>, result: Option<Id>, args: &[Arg]) {
        let start = self.words.len();
        self.words.push(opcode.number);
        self.words.extend(ty.into_iter().chain(result));
        args.iter().for_each(|arg| arg.encode(&mut self.words));
        let count = self.words.len() - start;
        self.overflowed |= count > MAX_WORDS;
        self.words[start] |= (count as u32) << 16;
        if let Some(text) = &mut self.text {
            spell_instruction(text, opcode, ty, result, args);
        }
    }

    pub fn text_length(&self) -> usize {
        self.text.as_ref().map_or(0, String::len)
    }
}

/// Opcodes line up in one column, with the results to their left.
fn spell_instruction(text: &mut String, opcode: Word, ty: Option<Id>, result: Option<Id>, args: &[Arg]) {
    const MARGIN: &str = "          ";
    match result {
        Some(result) => {
            text.push_str(&MARGIN[..5usize.saturating_sub(result.max(1).ilog10() as usize)]);
            Arg::Id(result).spell(text);
            text.push_str(" = ");
        }
        None => text.push_str(MARGIN),
    }
    text.push_str(opcode.name);
    for arg in ty.map(Arg::Id).iter().chain(args) {
        text.push(' ');
        arg.spell(text);
    }
    text.push('\n');
}

impl Arg<'_> {
    pub fn encode(self, words: &mut Vec<u32>) {
        match self {
            Arg::Id(number) | Arg::Literal(number) | Arg::Mask(number, _) => words.push(number),
            Arg::Word(word) => words.push(word.number),
            Arg::Number(ty, bits) => {
                words.extend(&[bits as u32, (bits >> 32) as u32][..1 + usize::from(ty.bits() > 32)])
            }
            Arg::Text(text) => {
                let byte = |index| text.as_bytes().get(index).copied().unwrap_or(0);
                let word = |start: usize| u32::from_le_bytes([0, 1, 2, 3].map(|offset| byte(start + offset)));
                words.extend((0..=text.len()).step_by(4).map(word));
            }
        }
    }

    fn spell(self, text: &mut String) {
        match self {
            Arg::Id(id) => {
                text.push('%');
                text.push_str(itoa::Buffer::new().format(id));
            }
            Arg::Literal(number) => text.push_str(itoa::Buffer::new().format(number)),
            Arg::Number(ty, bits) if ty.is_float() => spell_float(text, ty, bits),
            Arg::Number(_, bits) => text.push_str(itoa::Buffer::new().format(bits)),
            Arg::Word(word) => text.push_str(word.name),
            Arg::Mask(0, _) => text.push_str("None"),
            Arg::Mask(bits, names) => {
                let set = names.iter().enumerate().filter(|(bit, _)| bits >> bit & 1 != 0);
                set.for_each(|(_, name)| text.extend([name, "|"]));
                text.pop();
            }
            Arg::Text(string) => {
                text.extend(["\"", &string.replace('\\', "\\\\").replace('"', "\\\""), "\""]);
            }
        }
    }
}

/// In decimal where that reads back exactly. Else in hexadecimal, where the exponent past the largest one stands for
/// infinity and NaN.
fn spell_float(text: &mut String, ty: Type, bits: u64) {
    let fraction_bits = ty.float_format().map_or(0, |format| format.fraction_bits());
    let exponent_bits = ty.bits() - 1 - fraction_bits;
    let (fraction, field) = (bits & ((1 << fraction_bits) - 1), bits >> fraction_bits & ((1 << exponent_bits) - 1));
    let is_ordinary = field != (1 << exponent_bits) - 1 && (field != 0 || fraction == 0);
    let _ = match Operand::Const(ty, bits).as_float() {
        Some(number) if is_ordinary && ty == Type::F32 => write!(text, "{:?}", number as f32),
        Some(number) if is_ordinary => write!(text, "{number:?}"),
        _ => {
            let shift = if field == 0 { fraction_bits - fraction.ilog2() } else { 0 };
            let exponent = field.max(1) as i32 - ((1 << (exponent_bits - 1)) - 1) - shift as i32;
            let digits = fraction_bits.div_ceil(4) as usize;
            let fraction = (fraction << shift & ((1 << fraction_bits) - 1)) << (digits as u32 * 4 - fraction_bits);
            let sign = if bits >> (ty.bits() - 1) != 0 { "-" } else { "" };
            write!(text, "{sign}0x1.{fraction:0digits$x}p{exponent:+}")
        }
    };
}
