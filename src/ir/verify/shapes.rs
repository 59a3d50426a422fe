//! Checks operands against the letters of a shape, which [`op`](crate::ir::op) and each target's classes explain.

use super::{Operation, Verdict, Verifier, require};
use crate::ir::{Function, Inst, Operand, Properties, Type, TypeKind, op};

/// The letters on one side of a shape's `=`.
#[derive(Clone, Copy)]
struct Letters {
    before: &'static [u8],
    repeated: Option<u8>,
    after: &'static [u8],
}

impl Letters {
    #[inline]
    fn new(letters: &'static [u8]) -> Letters {
        match letters.iter().position(|&letter| letter == b'*') {
            Some(star) => {
                Letters { before: &letters[..star - 1], repeated: Some(letters[star - 1]), after: &letters[star + 1..] }
            }
            None => Letters { before: letters.strip_suffix(b"!").unwrap_or(letters), repeated: None, after: &[] },
        }
    }

    /// The results' letters and the sources'.
    #[inline]
    fn of(shape: &'static str) -> (Letters, Letters) {
        let shape = shape.as_bytes();
        let equals = shape.iter().position(|&letter| letter == b'=').unwrap_or(0);
        (Letters::new(&shape[..equals]), Letters::new(&shape[equals + 1..]))
    }

    #[inline]
    fn check_count(self, count: usize, noun: &str) -> Verdict {
        let fixed = self.before.len() + self.after.len();
        if count == fixed || count > fixed && self.repeated.is_some() {
            return Ok(());
        }
        let at_least = if self.repeated.is_some() { "at least " } else { "" };
        Err(format!("needs {at_least}{fixed} {noun}{}, not {count}", if fixed == 1 { "" } else { "s" }))
    }

    /// The letter of one of `count` operands.
    #[inline]
    fn at(self, index: usize, count: usize) -> u8 {
        let from_after = || (index + self.after.len()).checked_sub(count).map(|index| self.after[index]);
        self.before.get(index).copied().or_else(from_after).or(self.repeated).unwrap_or(b'?')
    }
}

const CAPITALS: &[u8; 5] = b"TIFJG";

/// The types that the capital letters of a shape stand for in one instruction.
#[derive(Default)]
struct Bindings {
    types: [Type; 5],
    first: Type,
}

pub(super) fn is_data(ty: Type) -> bool {
    !matches!(ty.kind(), TypeKind::Void | TypeKind::Label | TypeKind::Metadata | TypeKind::Token)
}

pub(super) fn same_lanes(left: Type, right: Type) -> bool {
    left.lanes() == right.lanes() && left.is_vector() == right.is_vector()
}

impl Verifier<'_> {
    pub(super) fn shared_shape(&self, operation: &Operation) -> Verdict {
        let (result_letters, source_letters) = Letters::of(op::ROWS[usize::from(operation.opcode.0)].shape);
        let pair;
        let results = match *operation.results {
            [both] if result_letters.before.len() == 2 => {
                let is_pair = both.kind() == TypeKind::Struct && self.header.types.member_count(both) == 2;
                require!(is_pair, "gives a struct of two members, not {}", self.name(both));
                pair = [0, 1].map(|index| self.header.types.member(both, index).unwrap_or(Type::VOID));
                &pair[..]
            }
            _ => operation.results,
        };
        let sources = operation.sources;
        result_letters.check_count(results.len(), "result")?;
        source_letters.check_count(sources.len(), "operand")?;

        // `e` and `b` depend on a capital letter, which may stand later.
        let mut bindings = Bindings::default();
        for capitals in [true, false] {
            for (index, &ty) in results.iter().enumerate() {
                let letter = result_letters.at(index, results.len());
                if CAPITALS.contains(&letter) == capitals {
                    let fits = self.fits(letter, Operand::Undef(ty), ty, &mut bindings);
                    require!(fits, "needs {}, not {}", self.wanted(letter, &bindings), self.name(ty));
                }
            }
            for (index, &source) in sources.iter().enumerate() {
                let letter = source_letters.at(index, sources.len());
                if CAPITALS.contains(&letter) == capitals && !self.fits(letter, source, self.ty(source), &mut bindings)
                {
                    return Err(self.mismatch(&self.wanted(letter, &bindings), "operand", index, source));
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn fits(&self, letter: u8, operand: Operand, ty: Type, bindings: &mut Bindings) -> bool {
        let kind_fits = match letter {
            b'T' => is_data(ty),
            b'I' | b'J' => ty.kind() == TypeKind::Int,
            b'F' | b'G' => ty.kind() == TypeKind::Float,
            b'e' => return ty == bindings.first.element(),
            b'b' => return ty == bindings.first.with_element(Type::I1),
            b'p' => return self.is_address(operand),
            b'n' => return ty.is_int(),
            b'c' => return ty == Type::I1,
            b'y' => return ty == Type::I8 || ty.is_int() && self.is(Properties::LEGALIZED),
            b'w' => return ty == Type::I32,
            b'B' => return operand.block().is_some(),
            b'P' => return operand.predicate().is_some(),
            b'R' => return matches!(operand, Operand::Rmw(_)),
            b'S' => return matches!(operand, Operand::Signature(_)),
            b'#' => return operand.imm().is_some(),
            b's' => return matches!(operand, Operand::Slot(..)),
            _ => return true,
        };
        let bound = &mut bindings.types[CAPITALS.iter().position(|&capital| capital == letter).unwrap_or(0)];
        if *bound != Type::VOID || !kind_fits {
            // Once selected, a register is only as many bits.
            return *bound == ty && kind_fits || self.is(Properties::SELECTED) && letter == b'T';
        }
        if bindings.first == Type::VOID {
            bindings.first = ty;
        } else if !same_lanes(ty, bindings.first) {
            return false;
        }
        *bound = ty;
        true
    }

    pub(super) fn is_address(&self, operand: Operand) -> bool {
        let ty = self.ty(operand);
        ty.is_pointer() || self.machine && (ty.is_int() || matches!(operand, Operand::Slot(..) | Operand::Symbol(_)))
    }

    /// What a letter asks for, in words.
    fn wanted(&self, letter: u8, bindings: &Bindings) -> String {
        let bound = CAPITALS.iter().position(|&capital| capital == letter).map(|index| bindings.types[index]);
        let lanes = if bindings.first == Type::VOID { "" } else { " with as many lanes as the result" };
        match letter {
            _ if let Some(ty) = bound.filter(|&ty| ty != Type::VOID) => self.name(ty),
            b'I' | b'J' => format!("an integer{lanes}"),
            b'F' | b'G' => format!("a float{lanes}"),
            b'e' => self.name(bindings.first.element()),
            b'b' => self.name(bindings.first.with_element(Type::I1)),
            b'c' => self.name(Type::I1),
            b'y' => self.name(Type::I8),
            b'w' => self.name(Type::I32),
            b'p' => "a pointer".into(),
            b'n' => "a scalar integer".into(),
            b'B' => "a block".into(),
            b'P' => "a predicate".into(),
            b'R' => "an atomic operation".into(),
            b'S' => "a signature".into(),
            b'#' => "a number without a type".into(),
            b's' => "a frame object".into(),
            _ => "a value".into(),
        }
    }

    #[cold]
    pub(super) fn mismatch(&self, wanted: &str, noun: &str, index: usize, operand: Operand) -> String {
        let found = match self.ty(operand) {
            Type::VOID => String::new(),
            ty if operand.is_constant() => format!(", not a constant of type {}", self.name(ty)),
            ty => format!(", not {}", self.name(ty)),
        };
        format!("needs {wanted} as {noun} {}{found}", index + 1)
    }

    pub(super) fn target_shape(&self, function: &Function, inst: Inst) -> Verdict {
        let (result_letters, source_letters) = Letters::of(function.info(inst).shape);
        let defs = function.defs(inst);
        for (letters, operands, noun) in
            [(result_letters, defs, "result"), (source_letters, function.sources(inst), "operand")]
        {
            letters.check_count(operands.len(), noun)?;
            for (index, &operand) in operands.iter().enumerate() {
                let mut letter = letters.at(index, operands.len());
                if letter.is_ascii_digit() {
                    let tied = usize::from(letter - b'0');
                    let agrees = defs.get(tied) == Some(&operand) || !function.is(Properties::TWO_ADDRESS);
                    require!(agrees, "needs the register of result {} as operand {} too", tied + 1, index + 1);
                    letter = result_letters.at(tied, defs.len());
                }
                let Some(class) = function.isa.classes.iter().find(|class| class.letter == letter) else {
                    return Err(format!("has the letter `{}` in its shape, which names no class", char::from(letter)));
                };
                if !(class.accepts)(operand, function.ty(operand)) {
                    return Err(self.mismatch(class.description, noun, index, operand));
                }
            }
        }
        Ok(())
    }
}
