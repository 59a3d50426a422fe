//! What to run, and on what: the entry point, the shape of the grid and the arguments.

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Location, Problem, Result};
use crate::ir::eval::float;
use crate::ir::{Function, Module, Type, bit_mask, sign_extend};

/// A call of one function by every work-item of a grid.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default)]
#[non_exhaustive]
pub struct Launch {
    /// The function's name, without the `@`.
    pub entry: String,
    /// The number of work-groups along each of up to three dimensions. Missing ones are 1.
    pub groups: Vec<u64>,
    /// The number of work-items in a group, likewise.
    #[serde(alias = "groupSize")]
    pub group_size: Vec<u64>,
    pub args: Vec<Argument>,
    /// The relative error that floats may have between one step of the pipeline and another.
    pub tolerance: f64,
    /// How many instructions may run, if not the default.
    #[serde(alias = "maxSteps")]
    pub max_steps: Option<u64>,
}

/// A scalar, or a buffer that the function gets a pointer to.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Argument {
    /// `i1` to `i64`, `u1` to `u64`, `f16`, `bf16`, `f32` or `f64`.
    #[serde(rename = "type")]
    pub ty: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<Number>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub buffer: Option<Vec<Number>>,
}

/// What JSON cannot hold exactly is text: 64-bit integers, `nan`, `inf` and `-inf`.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(untagged, expecting = "a number, or a string that holds one")]
#[non_exhaustive]
pub enum Number {
    Integer(i64),
    Unsigned(u64),
    Float(f64),
    Text(String),
}

impl std::fmt::Display for Number {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Number::Integer(number) => number.fmt(out),
            Number::Unsigned(number) => number.fmt(out),
            Number::Float(number) => number.fmt(out),
            Number::Text(text) => text.fmt(out),
        }
    }
}

pub(super) fn refuse<T>(message: String) -> Result<T> {
    Err(Problem::error(Location::UNKNOWN, message))
}

/// The type of an argument or of a buffer's elements.
#[derive(Clone, Copy)]
pub(super) struct Element {
    pub ty: Type,
    pub signed: bool,
}

const LONGEST_LIST: usize = 1 << 20;

const FLOATS: [(&str, Type); 4] = [("f16", Type::F16), ("bf16", Type::BF16), ("f32", Type::F32), ("f64", Type::F64)];

impl Element {
    pub fn parse(name: &str) -> Result<Element> {
        let width = name.strip_prefix(['i', 'u']).and_then(|digits| digits.parse().ok());
        match (FLOATS.iter().find(|float| float.0 == name), width) {
            (Some(&(_, ty)), _) => Ok(Element { ty, signed: true }),
            (_, Some(width @ 1..=64)) => Ok(Element { ty: Type::int(width), signed: name.starts_with('i') }),
            _ => refuse(format!("`{name}` is not a launch type: use i8 to i64, u8 to u64, f16, f32 or f64")),
        }
    }

    /// How a launch spells an IR type, if it can.
    pub fn name(ty: Type) -> Option<String> {
        let float = FLOATS.iter().find(|float| float.1 == ty).map(|float| float.0.to_owned());
        float.or_else(|| (ty.is_int() && ty.bits() <= 64).then(|| ty.to_string()))
    }

    pub fn size(self) -> usize {
        self.ty.bits().div_ceil(8).next_power_of_two() as usize
    }

    /// An integer may be written signed or unsigned, whatever its type's letter.
    pub fn encode(self, number: &Number) -> Result<u64> {
        let (text, width) = (number.to_string(), self.ty.bits());
        let text = text.trim();
        let bits = if self.ty.is_float() {
            text.parse().ok().and_then(|number| float::encode(self.ty, number).ok())
        } else {
            let integer = text.strip_prefix("0x").map_or_else(|| text.parse(), |hex| i128::from_str_radix(hex, 16));
            let integer = integer.ok().or_else(|| text.parse::<bool>().ok().map(i128::from));
            integer.filter(|number| (-(1 << (width - 1))..1 << width).contains(number)).map(|number| number as u64)
        };
        bits.map_or_else(
            || refuse(format!("`{text}` is not a value of type {}", self.ty)),
            |bits| Ok(bits & bit_mask(width)),
        )
    }

    pub fn decode(self, bits: u64) -> Number {
        let width = self.ty.bits();
        let integer = if self.signed && width > 1 { sign_extend(bits, width).into() } else { i128::from(bits) };
        match float::decode(self.ty, bits) {
            Ok(number) if !number.is_finite() => Number::Text(number.to_string().to_ascii_lowercase()),
            // The shortest decimal that reads back as the same `float`.
            Ok(number) if width <= 32 => Number::Float((number as f32).to_string().parse().unwrap_or(number)),
            Ok(number) => Number::Float(number),
            Err(_) if width > 32 => Number::Text(integer.to_string()),
            Err(_) => Number::Integer(integer as i64),
        }
    }
}

impl Launch {
    pub(crate) fn from_json(json: &[u8]) -> Result<Launch> {
        let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
        serde_json::from_slice(json).or_else(|error| refuse(format!("bad launch: {error}")))
    }

    /// A plain call, with arguments such as `3,-4,1.5` that take the types of the parameters. A list in brackets, such
    /// as `[1,2,3]`, is a buffer of `i32`, of `f32` if it has a fraction in it, or of the type before it: `u8[1,2]`.
    /// In a list, `0*64` is 64 zeros.
    pub(crate) fn call(module: &Module, entry: &str, arguments: &str) -> Result<Launch> {
        let mut launch = Launch { entry: entry.to_owned(), ..Launch::default() };
        let parameters = &module.header.prototype(launch.function(module)?).signature.parameters;
        let mut depth = 0;
        let is_separator = |letter| {
            depth += i32::from(letter == '[') - i32::from(letter == ']');
            letter == ',' && depth == 0
        };
        let number = |text: &str| Number::Text(text.trim().to_owned());
        for (index, text) in arguments.split(is_separator).map(str::trim).filter(|text| !text.is_empty()).enumerate() {
            launch.args.push(match text.strip_suffix(']').and_then(|text| text.split_once('[')) {
                Some((ty, list)) => {
                    let guess = if list.contains('.') { "f32" } else { "i32" };
                    let mut buffer = Vec::new();
                    for item in list.split_terminator(',') {
                        let (item, count) = item.split_once('*').unwrap_or((item, "1"));
                        match count.trim().parse::<usize>() {
                            Ok(count) if count.saturating_add(buffer.len()) <= LONGEST_LIST => {
                                buffer.resize(buffer.len() + count, number(item));
                            }
                            _ => return refuse(format!("`{count}` is not a count of at most {LONGEST_LIST}")),
                        }
                    }
                    let buffer = Some(buffer);
                    Argument { ty: if ty.is_empty() { guess } else { ty.trim() }.to_owned(), value: None, buffer }
                }
                None => {
                    let ty = parameters.get(index).and_then(|parameter| Element::name(parameter.ty));
                    Argument { ty: ty.unwrap_or("i64".into()), value: Some(number(text)), buffer: None }
                }
            });
        }
        Ok(launch)
    }

    /// The entry point. It is found after a pass has respelled its name, too. Without a name it is `main`, or the only
    /// kernel, or the only function.
    pub(super) fn function<'a>(&self, module: &'a Module) -> Result<&'a Function> {
        let name = |function: &Function| &*module.header[function.global].name;
        let letters = |name: &str| name.chars().filter(char::is_ascii_alphanumeric).collect::<String>();
        let only = |wanted: &dyn Fn(&Function) -> bool| {
            let mut found = module.functions.iter().filter(|function| wanted(function));
            found.next().filter(|_| found.next().is_none())
        };
        let found = match self.entry.trim_start_matches('@') {
            "" => only(&|function| name(function) == "main")
                .or_else(|| only(&|function| module.header.prototype(function).signature.convention.is_kernel()))
                .or_else(|| only(&|_| true)),
            entry => only(&|function| name(function) == entry)
                .or_else(|| only(&|function| letters(name(function)) == letters(entry))),
        };
        found.ok_or_else(|| {
            let names: Vec<&str> = module.functions.iter().take(8).map(name).collect();
            let message = match &self.entry[..] {
                "" => "say which function to run".to_owned(),
                entry => format!("the module defines no function `{entry}`"),
            };
            let help =
                if names.is_empty() { "it defines none".into() } else { format!("it defines {}", names.join(", ")) };
            Problem::error(Location::UNKNOWN, message).with_help(help)
        })
    }
}
