//! Reads the Itanium-mangled names of OpenCL's built-ins. LLVM's types do not say whether an integer is signed, so the
//! name is the only place to learn it.

use smallvec::SmallVec;

#[derive(Clone, Debug)]
pub struct Mangled<'a> {
    pub name: &'a str,
    /// As far as they could be read.
    pub parameters: SmallVec<[MangledParameter; 4]>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MangledParameter {
    /// Whether the scalar, the lane or the pointee is an unsigned integer.
    pub unsigned: bool,
    pub pointer: bool,
}

pub fn demangle(symbol: &str) -> Option<Mangled<'_>> {
    let mut reader = Reader { rest: symbol.strip_prefix("_Z")?, seen: SmallVec::new() };
    let name = reader.counted_name()?;
    Some(Mangled { name, parameters: std::iter::from_fn(|| reader.parameter()).collect() })
}

struct Reader<'a> {
    rest: &'a str,
    /// The types that `S_`, `S0_` and so on refer back to.
    seen: SmallVec<[MangledParameter; 8]>,
}

impl<'a> Reader<'a> {
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn up_to_underscore(&mut self) -> Option<&'a str> {
        let (text, rest) = self.rest.split_once('_')?;
        self.rest = rest;
        Some(text)
    }

    /// A length, and then that many characters.
    fn counted_name(&mut self) -> Option<&'a str> {
        let (digits, rest) = self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_digit).count());
        let (name, rest) = rest.split_at_checked(digits.parse().ok()?)?;
        self.rest = rest;
        Some(name)
    }

    /// Whether there were any address spaces, `const`s and the like.
    fn qualifiers(&mut self) -> bool {
        let length = self.rest.len();
        while self.eat("U") && self.counted_name().is_some() {}
        while self.eat("r") || self.eat("V") || self.eat("K") {}
        self.rest.len() < length
    }

    fn parameter(&mut self) -> Option<MangledParameter> {
        // Each wrapper makes a type that can be referred back to; true for a pointer.
        let mut wrappers = SmallVec::<[bool; 4]>::new();
        loop {
            if self.eat("P") || self.eat("R") {
                wrappers.push(true);
            } else if self.qualifiers() || self.eat("Dv") && self.up_to_underscore().is_some() {
                wrappers.push(false);
            } else {
                break;
            }
        }
        let mut parameter = self.innermost()?;
        for &pointer in wrappers.iter().rev() {
            parameter.pointer |= pointer;
            self.seen.push(parameter);
        }
        Some(parameter)
    }

    fn innermost(&mut self) -> Option<MangledParameter> {
        let plain = MangledParameter::default();
        if self.eat("S") {
            let number = self.up_to_underscore()?;
            let index = if number.is_empty() { 0 } else { usize::from_str_radix(number, 36).ok()?.checked_add(1)? };
            return self.seen.get(index).copied();
        }
        if self.eat("Dh") || self.eat("DF16_") || self.eat("DF16b") {
            return Some(plain);
        }
        if self.counted_name().is_some() {
            self.seen.push(plain);
            return Some(plain);
        }
        let letter = self.rest.bytes().next().filter(u8::is_ascii_lowercase)?;
        self.rest = &self.rest[1..];
        Some(MangledParameter { unsigned: b"bhtjmyo".contains(&letter), ..plain })
    }
}

#[cfg(test)]
mod tests {
    use super::demangle;

    fn read(symbol: &str) -> (&str, Vec<(bool, bool)>) {
        let mangled = demangle(symbol).unwrap();
        (mangled.name, mangled.parameters.iter().map(|parameter| (parameter.unsigned, parameter.pointer)).collect())
    }

    #[test]
    fn reads_signedness_through_pointers_vectors_and_back_references() {
        assert_eq!(read("_Z10atomic_maxPU3AS1Vjj"), ("atomic_max", vec![(true, true), (true, false)]));
        assert_eq!(read("_Z1fDv4_hDv4_iS_S0_").1, [(true, false), (false, false), (true, false), (false, false)]);
        assert_eq!(read("_Z11atomic_loadPU3AS4VU7_Atomicj").1, [(true, true)]);
        assert!(demangle("_Z99short").is_none());
    }
}
