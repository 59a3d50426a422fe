//! `printf`'s formats.

use super::{OUTPUT_LIMIT, string};
use crate::interpret::memory::Access;
use crate::interpret::{Cpu, Run, fault};
use crate::ir::{Type, bit_mask, sign_extend};

pub enum Arguments<'a> {
    Values(&'a [u64]),
    /// The address of CUDA's buffer, where each lies at its own alignment.
    Buffer(u64),
}

impl Arguments<'_> {
    fn take(&mut self, cpu: &mut Cpu, width: u32) -> Run<u64> {
        match self {
            Arguments::Values(values) => match values.split_off_first() {
                Some(value) => Ok(value & bit_mask(width)),
                None => fault("the format asks for more arguments than the call has"),
            },
            Arguments::Buffer(next) => {
                let size = u64::from(width.max(32) / 8);
                let address = next.wrapping_add(size - 1) & !(size - 1);
                *next = address.wrapping_add(size);
                Ok(cpu.load(Access::bytes(address, size))?.get(0, width))
            }
        }
    }
}

/// What stands between a `%` and its letter.
#[derive(Default)]
struct Specification {
    flags: Vec<u8>,
    width: usize,
    precision: Option<usize>,
    /// The width of an integer argument.
    bits: u32,
}

pub fn format(cpu: &mut Cpu, template: u64, mut arguments: Arguments) -> Run<Vec<u8>> {
    let template = string(cpu, template, u64::MAX)?;
    let (mut rest, mut text) = (&template[..], Vec::new());
    while let Some(&byte) = rest.split_off_first() {
        if byte != b'%' {
            text.push(byte);
            continue;
        }
        let specification = Specification::read(cpu, &mut rest, &mut arguments)?;
        let letter = rest.split_off_first().copied().unwrap_or(b'%');
        text.extend(specification.convert(cpu, letter, &mut arguments)?);
        if text.len() > OUTPUT_LIMIT {
            return fault("the formatted text is too long");
        }
    }
    cpu.charge(64 * text.len() as u64);
    Ok(text)
}

fn take_while<'a>(text: &mut &'a [u8], letters: &[u8]) -> &'a [u8] {
    let taken;
    (taken, *text) = text.split_at(text.iter().take_while(|byte| letters.contains(byte)).count());
    taken
}

impl Specification {
    fn read(cpu: &mut Cpu, text: &mut &[u8], arguments: &mut Arguments) -> Run<Specification> {
        let mut flags = take_while(text, b"-+ #0").to_vec();
        let mut number = |text: &mut &[u8]| -> Run<i64> {
            Ok(match take_while(text, b"*0123456789") {
                b"*" => sign_extend(arguments.take(cpu, 32)?, 32).clamp(-9999, 9999),
                digits => digits.iter().fold(0, |number, digit| (number * 10 + i64::from(digit & 15)).min(9999)),
            })
        };
        let width = number(text)?;
        flags.extend((width < 0).then_some(b'-'));
        let precision = if take_while(text, b".").is_empty() { None } else { number(text)?.try_into().ok() };
        let bits = match take_while(text, b"hljztL") {
            b"hh" => 8,
            b"h" => 16,
            b"" => 32,
            b"ll" | b"j" => 64,
            _ => cpu.header().bits_of(Type::PTR),
        };
        Ok(Specification { flags, width: width.unsigned_abs() as usize, precision, bits })
    }

    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    fn sign(&self, negative: bool) -> &'static str {
        let signs = [(negative, "-"), (self.has(b'+'), "+"), (self.has(b' '), " ")];
        signs.iter().find(|sign| sign.0).map_or("", |sign| sign.1)
    }

    fn convert(&self, cpu: &mut Cpu, letter: u8, arguments: &mut Arguments) -> Run<Vec<u8>> {
        let pointer_bits = cpu.header().bits_of(Type::PTR);
        let (prefix, body, pads_with_zeros) = match letter.to_ascii_lowercase() {
            b'%' => return Ok(vec![b'%']),
            b'c' => return Ok(self.pad("", &[arguments.take(cpu, 8)? as u8], false)),
            b's' => {
                let address = arguments.take(cpu, pointer_bits)?;
                return Ok(self.pad(
                    "",
                    &string(cpu, address, self.precision.map_or(u64::MAX, |it| it as u64))?,
                    false,
                ));
            }
            b'p' => ("0x", format!("{:x}", arguments.take(cpu, pointer_bits)?), false),
            kind @ (b'd' | b'i' | b'u' | b'x' | b'o') => {
                let (prefix, digits) = self.integer(kind, arguments.take(cpu, self.bits)?);
                (prefix, digits, self.precision.is_none())
            }
            kind @ (b'f' | b'e' | b'g' | b'a') => {
                let number = f64::from_bits(arguments.take(cpu, 64)?);
                (self.sign(number.is_sign_negative()), self.float(kind, number.abs()), number.is_finite())
            }
            _ => return fault(format!("the format `%{}` is not supported", char::from(letter))),
        };
        let mut text = self.pad(prefix, body.as_bytes(), pads_with_zeros);
        if letter.is_ascii_uppercase() {
            text.make_ascii_uppercase();
        }
        Ok(text)
    }

    fn pad(&self, prefix: &str, body: &[u8], may_use_zeros: bool) -> Vec<u8> {
        let (prefix, missing) = (prefix.as_bytes(), self.width.saturating_sub(prefix.len() + body.len()));
        match (self.has(b'-'), self.has(b'0') && may_use_zeros) {
            (true, _) => [prefix, body, &vec![b' '; missing]].concat(),
            (_, true) => [prefix, &vec![b'0'; missing], body].concat(),
            _ => [&vec![b' '; missing], prefix, body].concat(),
        }
    }

    fn integer(&self, kind: u8, bits: u64) -> (&'static str, String) {
        let (signed, marked, digits) =
            (sign_extend(bits, self.bits), self.has(b'#') && bits != 0, self.precision.unwrap_or(1));
        let (prefix, text) = match kind {
            b'x' => (if marked { "0x" } else { "" }, format!("{bits:0digits$x}")),
            b'o' => (if marked { "0" } else { "" }, format!("{bits:0digits$o}")),
            b'u' => ("", format!("{bits:0digits$}")),
            _ => (self.sign(signed < 0), format!("{:0digits$}", signed.unsigned_abs())),
        };
        (prefix, if bits == 0 && digits == 0 { String::new() } else { text })
    }

    fn float(&self, kind: u8, magnitude: f64) -> String {
        let precision = self.precision.unwrap_or(6);
        let scientific = |digits: usize| {
            let text = format!("{magnitude:.digits$e}");
            text.split_once('e')
                .map_or((text.clone(), 0), |(head, tail)| (head.to_owned(), tail.parse().unwrap_or(0i64)))
        };
        let with_exponent = |head: &str, exponent: i64| format!("{head}e{exponent:+03}");
        let trimmed = |text: &str| match text.contains('.') && !self.has(b'#') {
            true => text.trim_end_matches('0').trim_end_matches('.').to_owned(),
            false => text.to_owned(),
        };
        match kind {
            _ if !magnitude.is_finite() => magnitude.to_string().to_ascii_lowercase(),
            b'f' => format!("{magnitude:.precision$}"),
            b'e' => {
                let (head, exponent) = scientific(precision);
                with_exponent(&head, exponent)
            }
            b'g' => match scientific(precision.max(1) - 1) {
                (head, exponent) if exponent < -4 || exponent >= precision.max(1) as i64 => {
                    with_exponent(&trimmed(&head), exponent)
                }
                (_, exponent) => trimmed(&format!("{magnitude:.*}", (precision.max(1) as i64 - 1 - exponent) as usize)),
            },
            _ if magnitude == 0.0 => "0x0p+0".into(),
            _ => {
                let (fraction, exponent) = libm::frexp(magnitude);
                format!("0x{}p{:+}", trimmed(&format!("1.{:013x}", fraction.to_bits() & bit_mask(52))), exponent - 1)
            }
        }
    }
}
