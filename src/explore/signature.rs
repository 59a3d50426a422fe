//! What the page needs to offer a form for a function's arguments.

use super::Session;
use crate::ir::{Function, IndexSet, Operand, Type, Value, op};
use crate::syntax::print_type;

shown! {
    #[derive(Default)]
    pub struct Signature {
        pub kernel: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub returns: Option<String>,
        pub parameters: Vec<Parameter>,
    }

    pub struct Parameter {
        pub name: String,
        /// A launch's type, such as `f32`, or else the IR's. For a pointer, the best guess at its elements.
        pub r#type: String,
        pub pointer: bool,
    }
}

const LAUNCH_TYPES: [(Type, &str); 7] = [
    (Type::I1, "i8"),
    (Type::I8, "i8"),
    (Type::I16, "i16"),
    (Type::I32, "i32"),
    (Type::I64, "i64"),
    (Type::F32, "f32"),
    (Type::F64, "f64"),
];

fn launch_type(ty: Type) -> Option<&'static str> {
    LAUNCH_TYPES.iter().find(|known| known.0 == ty).map(|known| known.1)
}

impl Session {
    pub fn signature(&self, unit: i32) -> Signature {
        let Some((history, unit)) = self.unit(unit) else { return Signature::default() };
        let Some(origin) = history.origin(unit) else { return Signature::default() };
        let (function, header) = (&origin.function, history.header(origin.point));
        let signature = &header.prototype(function).signature;
        let spell = |ty| launch_type(ty).map_or_else(|| print_type(header, ty), str::to_owned);
        let parameters = signature.parameters.iter().enumerate().map(|(index, parameter)| {
            // In machine IR the parameters no longer line up with the signature.
            let value = function.parameters().get(index).and_then(|it| it.value()).filter(|_| !function.is_machine());
            let pointer = parameter.ty.is_pointer();
            let pointee = || value.and_then(|value| accessed_type(function, value)).unwrap_or("i32").to_owned();
            let name = value.map_or_else(|| format!("%{index}"), |value| function.show(value).to_string());
            Parameter { name, r#type: if pointer { pointee() } else { spell(parameter.ty) }, pointer }
        });
        let returns = (signature.result.ty != Type::VOID).then(|| spell(signature.result.ty));
        Signature { kernel: super::is_kernel(history, function.global), returns, parameters: parameters.collect() }
    }
}

/// The type of the nearest access through a pointer, or through one made from it.
fn accessed_type(function: &Function, pointer: Value) -> Option<&'static str> {
    let mut pointers: IndexSet<Value> = IndexSet::from_iter([pointer]);
    let mut next = 0;
    while let Some(&pointer) = pointers.get_index(next) {
        next += 1;
        for (inst, index) in function.uses(pointer) {
            let accessed = match (function.opcode(inst), index) {
                (op::LOAD, 0) | (op::ATOMICRMW, 1) => function.result_type(inst),
                (op::STORE, 1) => function.ty(function.source(inst, 0)),
                // Unoptimised code keeps each parameter in a stack slot, and loads it from there.
                (op::STORE, 0) => {
                    let slot = function.source(inst, 1).value().into_iter();
                    pointers
                        .extend(slot.flat_map(|slot| function.users(slot)).filter_map(|load| function.result(load)));
                    continue;
                }
                _ => {
                    pointers.extend(
                        function.result(inst).filter(|&result| function.ty(Operand::Value(result)).is_pointer()),
                    );
                    continue;
                }
            };
            if let Some(name) = launch_type(accessed.element()) {
                return Some(name);
            }
        }
    }
    None
}
