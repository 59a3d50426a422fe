//! Types, values and constants, as text.

use std::fmt;

use crate::random::Random;

#[derive(Clone, PartialEq)]
pub enum Ty {
    Int(u32),
    Float(u32),
    Vector(u32, Box<Ty>),
    Array(u32, Box<Ty>),
    Struct(Vec<Ty>),
}

pub const I1: Ty = Ty::Int(1);
pub const I8: Ty = Ty::Int(8);
pub const I32: Ty = Ty::Int(32);

impl fmt::Display for Ty {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Ty::Int(width) => write!(out, "i{width}"),
            Ty::Float(width) => out.write_str(["half", "float", "double"][*width as usize / 32]),
            Ty::Vector(lanes, element) => write!(out, "<{lanes} x {element}>"),
            Ty::Array(length, element) => write!(out, "[{length} x {element}]"),
            Ty::Struct(fields) => write!(out, "{{ {} }}", list(fields)),
        }
    }
}

pub fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl Ty {
    pub fn element(&self) -> &Ty {
        if let Ty::Vector(_, element) = self { element } else { self }
    }

    pub fn lanes(&self) -> Option<u32> {
        if let Ty::Vector(lanes, _) = self { Some(*lanes) } else { None }
    }

    /// The width of an element; 0 for an aggregate.
    pub fn width(&self) -> u32 {
        if let Ty::Int(width) | Ty::Float(width) = self.element() { *width } else { 0 }
    }

    pub fn bits(&self) -> u32 {
        self.width() * self.lanes().unwrap_or(1)
    }

    pub fn is_int(&self) -> bool {
        matches!(self.element(), Ty::Int(_))
    }

    pub fn is_float(&self) -> bool {
        matches!(self.element(), Ty::Float(_))
    }

    /// Whether every bit of its image in memory is a bit of the value.
    pub fn fills_bytes(&self) -> bool {
        self.width() > 0 && self.width().is_multiple_of(8) && (self.lanes().is_none() || self.width().is_power_of_two())
    }

    pub fn vector(&self, lanes: u32) -> Ty {
        Ty::Vector(lanes, Box::new(self.element().clone()))
    }

    /// The same shape with another element.
    pub fn with(&self, element: Ty) -> Ty {
        self.lanes().map_or(element.clone(), |lanes| element.vector(lanes))
    }

    /// The members of an aggregate.
    pub fn members(&self) -> Vec<Ty> {
        match self {
            Ty::Array(length, element) => vec![(**element).clone(); *length as usize],
            Ty::Struct(fields) => fields.clone(),
            _ => Vec::new(),
        }
    }

    /// As the name of an intrinsic spells it.
    pub fn suffix(&self) -> String {
        let lanes = self.lanes().map_or(String::new(), |lanes| format!("v{lanes}"));
        format!("{lanes}{}{}", if self.is_float() { 'f' } else { 'i' }, self.width())
    }

    /// A scalar constant, or a splat of it.
    pub fn literal(&self, text: impl fmt::Display) -> Value {
        let text = if self.lanes().is_some() { format!("splat ({} {text})", self.element()) } else { text.to_string() };
        Value { ty: self.clone(), text }
    }

    /// The number, wrapped to the width of an integer type. A float must hold it exactly.
    pub fn number(&self, number: impl Into<i128>) -> Value {
        let (number, unused) = (number.into(), 128u32.saturating_sub(self.width()));
        match self.element() {
            Ty::Int(1) => self.literal(number & 1 != 0),
            Ty::Int(_) => self.literal(number << unused >> unused),
            Ty::Float(_) => self.literal(format!("{number}.0")),
            _ => Value { ty: self.clone(), text: "zeroinitializer".into() },
        }
    }

    /// A constant, most often one at which a rewrite or an encoding changes.
    pub fn constant(&self, random: &mut Random) -> Value {
        let mut each = |members: Vec<Ty>| list(members.iter().map(|member| member.constant(random)));
        let text = match self {
            Ty::Struct(_) => format!("{{ {} }}", each(self.members())),
            Ty::Array(..) => format!("[{}]", each(self.members())),
            Ty::Vector(lanes, element) => {
                let lanes = format!("<{}>", each(vec![(**element).clone(); *lanes as usize]));
                if random.percent(50) { lanes } else { self.literal(element.constant(random).text).text }
            }
            Ty::Int(width) => return self.number(integer(random, *width)),
            Ty::Float(width) => float(random, *width),
        };
        Value { ty: self.clone(), text }
    }
}

fn integer(random: &mut Random, width: u32) -> i128 {
    let bit = 1i128 << random.below(width.min(127));
    let sign = 1i128 << (width - 1).min(126);
    match random.below(12) {
        0..=2 => random.pick(&[0, 0, 1, 1, -1, 2]),
        3 | 4 => i128::from(random.below(300)) - 100,
        5 => bit,
        6 => bit - 1,
        7 => random.pick(&[-bit, !bit, bit + 1]),
        8 => random.pick(&[sign, sign - 1, 0xFF, 0xFFFF, 0xFFFF_FFFF, 0xFF00, -0x8000, 0x7FFF, 1 << 32]),
        9 => (bit - 1) << random.below(width.min(64)),
        _ => i128::from(random.word()) << 64 | i128::from(random.word()),
    }
}

fn float(random: &mut Random, width: u32) -> String {
    let number = match random.below(8) {
        0 | 1 => random.pick(&[0.0, -0.0, 1.0, -1.0, 2.0, 0.5, f64::INFINITY, f64::NEG_INFINITY]),
        2 if random.percent(30) => return "0x7FF8000000000000".into(),
        2 | 3 if width == 32 => f64::from(random.word() as i32 as f32 / 65536.0),
        2 | 3 if width == 64 => random.word() as i64 as f64 / 1e12,
        _ => (f64::from(random.below(2048)) - 1024.0) / 8.0,
    };
    format!("0x{:016X}", number.to_bits())
}

/// An operand. It prints with its type.
#[derive(Clone)]
pub struct Value {
    pub ty: Ty,
    pub text: String,
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", self.ty, self.text)
    }
}
