//! Memory: the input and the output, scratch bytes in each address space, and typed variables.

use crate::builder::Builder;
use crate::types::{I8, I32, Ty, Value};

/// The size of a work-item's input, and of each scratch object.
pub const BYTES: u32 = 128;
pub const OUTPUT_BYTES: u32 = 512;

/// Memory that holds a value in every byte or field.
#[derive(Clone)]
pub struct Object {
    /// With its type, as in `ptr addrspace(1) %in`.
    pub pointer: String,
    pub kind: Kind,
}

#[derive(Clone, PartialEq)]
pub enum Kind {
    /// [`BYTES`] bytes, aligned to 16, that may be read as any type.
    Constant,
    Scratch,
    /// Read and written only by its fields, so that its layout does not matter.
    Variable(Ty),
}

/// The type of a pointer that is written with it.
pub fn type_of(pointer: &str) -> &str {
    pointer.rsplit_once(' ').unwrap().0
}

fn natural_alignment(ty: &Ty) -> u32 {
    (ty.bits() / 8).next_power_of_two().min(16)
}

impl Builder<'_> {
    pub fn offset(&mut self, pointer: &str, ty: &Ty, index: &Value) -> String {
        if index.text == "0" {
            return pointer.into();
        }
        format!("{} {}", type_of(pointer), self.define(format!("getelementptr inbounds {ty}, {pointer}, {index}")))
    }

    pub fn input(&mut self, ty: &Ty) -> Value {
        let position = self.random.below(1 << 16);
        self.input_at(ty, position)
    }

    /// A value made of the input's bits. It draws no random numbers, so the shrinker may use it.
    pub fn input_at(&mut self, ty: &Ty, position: u32) -> Value {
        if ty.fills_bytes() && ty.bits() / 8 <= BYTES / 2 {
            let align = natural_alignment(ty);
            let address =
                self.offset(&self.objects[0].pointer.clone(), &I8, &I32.number(position * align % (BYTES / 2)));
            let value = self.emit(ty, format!("load {ty}, {address}, align {align}"));
            return self.without_nan(&value);
        }
        if let Ty::Int(width) = ty {
            let whole = self.input_at(&Ty::Int(width.next_power_of_two().max(8)), position);
            return self.cast("trunc", &whole, ty);
        }
        let members = ty.lanes().map_or(ty.members(), |lanes| vec![ty.element().clone(); lanes as usize]);
        members.iter().zip(0..).fold(Value { ty: ty.clone(), text: "poison".into() }, |whole, (member, index)| {
            let member = self.input_at(member, position + index);
            let [opcode, index_type] =
                if ty.lanes().is_some() { ["insertelement", "i32 "] } else { ["insertvalue", ""] };
            self.emit(ty, format!("{opcode} {whole}, {member}, {index_type}{index}"))
        })
    }

    /// Writes a value to the output.
    pub fn observe(&mut self, value: &Value) {
        let ty = &value.ty;
        if ty.width() == 0 {
            for (index, member) in ty.members().iter().enumerate() {
                let member = self.emit(member, format!("extractvalue {value}, {index}"));
                self.observe(&member);
            }
        } else if !ty.fills_bytes() {
            let extension = self.random.one_of("zext sext");
            let wider = self.cast(extension, value, &ty.with(Ty::Int(ty.width().next_power_of_two().max(8))));
            self.observe(&wider);
        } else if let Some(lanes) = ty.lanes().filter(|_| ty.bits() / 8 > BYTES) {
            (0..lanes).for_each(|lane| Some(self.lane(value, lane)).iter().for_each(|lane| self.observe(lane)));
        } else {
            let (value, align) = (self.without_nan(value), natural_alignment(ty));
            let offset = self.random.below((OUTPUT_BYTES - ty.bits() / 8) / align + 1) * align;
            let address = self.offset(&format!("{} %out", self.plan.buffer_type()), &I8, &I32.number(offset));
            self.line(format!("store {value}, {address}, align {align}"));
        }
    }

    pub fn pick_object(&mut self, fits: impl Fn(&Kind) -> bool) -> Option<Object> {
        let objects: Vec<Object> = self.objects.iter().filter(|object| fits(&object.kind)).cloned().collect();
        (!objects.is_empty()).then(|| self.random.pick(&objects))
    }

    /// An address of `size` bytes within an object's bytes, and its alignment.
    fn somewhere_in(&mut self, object: &Object, size: u32, align: u32, depth: u32) -> String {
        let mut pointer = object.pointer.clone();
        let (stride, mut room) = (Ty::Array(align, Box::new(I8)), (BYTES - size) / align);
        if room > 1 && self.random.percent(15) {
            let (condition, moved) = (self.value(&Ty::Int(1), depth), self.offset(&pointer, &stride, &I32.number(1)));
            pointer =
                format!("{} {}", type_of(&pointer), self.define(format!("select {condition}, {pointer}, {moved}")));
            room -= 1;
        }
        if self.random.percent(10) {
            pointer = self.disguise(pointer);
        }
        let constant = self.random.below(room + 1);
        let mut index = self.index(room - constant + 1, depth);
        if self.random.percent(50) {
            pointer = self.offset(&pointer, &stride, &index);
            return self.offset(&pointer, &stride, &I32.number(constant));
        }
        if index.text.starts_with('%') {
            index = self.with_number("add nuw nsw", &index, constant);
        }
        let extension = self.random.one_of("zext sext");
        let index = if self.random.percent(40) { self.cast(extension, &index, &Ty::Int(64)) } else { index };
        self.offset(&pointer, &stride, &index)
    }

    /// Where a value of this type can be accessed, as the end of a load or a store spells it.
    fn place(&mut self, ty: &Ty, writes: bool, depth: u32) -> Option<String> {
        let is_raw = ty.fills_bytes() && ty.bits() / 8 <= BYTES / 2;
        let object = self.pick_object(|kind| match kind {
            Kind::Variable(whole) => whole == ty || whole.members().contains(ty),
            _ => is_raw && (*kind == Kind::Scratch || !writes),
        })?;
        let Kind::Variable(whole) = &object.kind else {
            let align = if self.random.percent(80) { natural_alignment(ty) } else { 1 << self.random.below(3) };
            return Some(format!("{}, align {align}", self.somewhere_in(&object, ty.bits() / 8, align, depth)));
        };
        let fitting: Vec<u32> =
            (0..).zip(whole.members()).filter(|field| field.1 == *ty).map(|field| field.0).collect();
        let index = match whole {
            _ if whole == ty => return Some(object.pointer),
            Ty::Array(length, _) => self.index(*length, depth),
            _ => I32.number(self.random.pick(&fitting)),
        };
        let field = self.define(format!("getelementptr inbounds {whole}, {}, i32 0, {index}", object.pointer));
        Some(format!("{} {field}", type_of(&object.pointer)))
    }

    fn volatile(&mut self) -> &'static str {
        if self.random.percent(5) { "volatile " } else { "" }
    }

    pub fn load(&mut self, ty: &Ty, depth: u32) -> Option<Value> {
        let (place, volatile) = (self.place(ty, false, depth)?, self.volatile());
        let value = self.emit(ty, format!("load {volatile}{ty}, {place}"));
        Some(if place.contains("align") { self.without_nan(&value) } else { value })
    }

    pub fn store(&mut self, value: &Value, depth: u32) {
        let Some(place) = self.place(&value.ty, true, depth) else { return self.observe(value) };
        let value = if place.contains("align") { self.without_nan(value) } else { value.clone() };
        let volatile = self.volatile();
        self.line(format!("store {volatile}{value}, {place}"));
    }

    pub fn atomic(&mut self, ty: &Ty, depth: u32) -> Option<Value> {
        let Ty::Int(width) = *ty else { return None };
        let object = self.objects[1..].iter().rfind(|object| object.pointer.contains("%atomic"))?.clone();
        if !self.plan.dialect.atomic_widths.contains(&width) {
            return None;
        }
        let (address, value) = (self.somewhere_in(&object, width / 8, width / 8, depth), self.operand(ty, depth));
        let ordering = self.random.one_of("monotonic acquire seq_cst");
        if self.random.percent(75) {
            let operation = self.random.one_of("xchg add sub and nand or xor max min umax umin");
            return Some(
                self.emit(ty, format!("atomicrmw {operation} {address}, {value} {ordering}, align {}", width / 8)),
            );
        }
        let current = self.emit(ty, format!("load {ty}, {address}, align {}", width / 8));
        let expected = if self.random.percent(60) { current } else { self.value(ty, depth) };
        let pair =
            self.define(format!("cmpxchg {address}, {expected}, {value} {ordering} monotonic, align {}", width / 8));
        let old = self.emit(ty, format!("extractvalue {{ {ty}, i1 }} {pair}, 0"));
        let succeeded = self.emit(&Ty::Int(1), format!("extractvalue {{ {ty}, i1 }} {pair}, 1"));
        Some(self.select(&succeeded, &value, &old))
    }

    /// `llvm.memcpy`, `llvm.memmove` or `llvm.memset`. `from` is a pointer, or the byte to fill with.
    pub fn block_operation(&mut self, name: &str, to: &str, from: &str, length: &Value, align: u32) {
        let space = |pointer: &str| format!(".p{}", type_of(pointer).chars().find(char::is_ascii_digit).unwrap_or('0'));
        let aligned =
            |pointer: &str| format!("{} align {align}{}", type_of(pointer), &pointer[type_of(pointer).len()..]);
        let (suffix, source) =
            if name == "memset" { (String::new(), from.into()) } else { (space(from), aligned(from)) };
        let name = format!("@llvm.{name}{}{suffix}.i32", space(to));
        self.declarations.insert(format!("declare void {name}({}, {}, i32, i1)", type_of(to), type_of(from)));
        self.line(format!("call void {name}({}, {source}, {length}, i1 false)", aligned(to)));
    }

    pub fn move_bytes(&mut self, depth: u32) {
        let Some(to) = self.pick_object(|kind| *kind == Kind::Scratch) else { return };
        let from = self.pick_object(|kind| !matches!(kind, Kind::Variable(_))).unwrap();
        let (size, align) = (self.random.pick(&[3, 8, 13, 16, 32, 40, 100]), 1 << self.random.below(5));
        let length = if self.random.percent(70) { I32.number(size) } else { self.index(size + 1, depth) };
        let target = self.somewhere_in(&to, size, align, depth);
        if self.random.percent(30) {
            let byte = self.operand(&I8, depth).to_string();
            return self.block_operation("memset", &target, &byte, &length, align);
        }
        let source = self.somewhere_in(&from, size, align, depth);
        self.block_operation(
            if from.kind == Kind::Constant { "memcpy" } else { "memmove" },
            &target,
            &source,
            &length,
            align,
        );
    }

    /// Makes the bytes behind a pointer a scratch object.
    pub fn add_scratch(&mut self, pointer: String) {
        self.block_operation("memcpy", &pointer, &self.objects[0].pointer.clone(), &I32.number(BYTES), 16);
        self.objects.push(Object { pointer, kind: Kind::Scratch });
    }

    pub fn add_variable(&mut self, ty: &Ty) {
        let pointer = format!("ptr {}", self.define(format!("alloca {ty}")));
        let value = self.value(ty, 0);
        self.line(format!("store {value}, {pointer}"));
        self.objects.push(Object { pointer, kind: Kind::Variable(ty.clone()) });
    }

    /// Adds up a scratch object's words, or rewrites them, in the kind of loop that walks a pointer.
    pub fn sweep(&mut self, depth: u32) {
        let Some(object) = self.pick_object(|kind| *kind == Kind::Scratch) else { return };
        let ty = Ty::Int(8 << self.random.below(4));
        let (skipped, writes) = (self.random.below(4), self.random.percent(50));
        let total = self.counted_loop(&ty, depth, |this, counter, total| {
            let index = this.with_number("add nsw", counter, skipped);
            let address = this.offset(&object.pointer, &ty, &index);
            let word = this.emit(&ty, format!("load {ty}, {address}, align {}", ty.width() / 8));
            this.values.push(word.clone());
            if writes {
                let new = this.value(&ty, depth);
                this.line(format!("store {new}, {address}, align {}", ty.width() / 8));
            }
            this.binary("add", total, &word)
        });
        self.observe(&total);
    }
}
