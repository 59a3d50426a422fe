//! Inline assembly. Its operands get physical registers here, so the text is final and the allocator sees only copies.

use super::super::constants::{materialize, number};
use super::super::emit::symbols;
use super::super::instructions::*;
use super::super::registers::{self, HIGH, LOW, units};
use super::build::*;
use crate::ir::{Constant, Editor, Function, Inst, Operand, Operands, Register, Type, op};
use crate::pipeline::{Context, Rule};

pub const RULES: &[Rule] = &[Rule::lowering(
    "inline-assembly",
    &[op::CALL],
    inline_assembly,
    "Each operand of the assembly gets a register of its own, which the text then names.",
)];

/// What `$n` stands for.
#[derive(Clone, Copy)]
enum Binding {
    Register(Register),
    /// Memory at the address in a register.
    Memory(Register),
    Constant(Operand),
}

#[derive(Default)]
struct Plan {
    bindings: Vec<Binding>,
    taken: u64,
    clobbers: Operands,
    inputs: Vec<(Register, Operand)>,
    outputs: Vec<(Register, Operand)>,
}

/// The register in `{r0}`, `{r1:0}` or `{lr}`.
fn named_register(code: &str) -> Option<Register> {
    let name = code.strip_prefix('{')?.strip_suffix('}')?.to_ascii_lowercase();
    let alias =
        [("sp", registers::SP), ("fp", registers::FP), ("lr", registers::LR)].into_iter().find(|alias| alias.0 == name);
    match name.split_once(':') {
        Some((_, low)) => registers::find(&format!("d{}", low.parse::<u32>().ok()? / 2)),
        None => alias.map(|alias| alias.1).or(registers::find(&name).filter(|&register| !registers::is_new(register))),
    }
}

impl Plan {
    fn free_register(&mut self, ty: Type) -> Option<Register> {
        let nth = |number| if ty.bits() == 64 { registers::pair(number / 2) } else { registers::word(number) };
        let register = (0..registers::CALLEE_SAVED.end).map(nth).find(|&register| units(register) & self.taken == 0)?;
        self.taken |= units(register);
        Some(register)
    }

    fn register_for(&mut self, code: &str, ty: Type) -> Option<Register> {
        let register = match (named_register(code), code.parse::<usize>()) {
            (Some(register), _) => register,
            (_, Ok(output)) if let Binding::Register(register) = *self.bindings.get(output)? => register,
            _ if code.contains(['r', 'g', 'X']) && !code.contains('{') => self.free_register(ty)?,
            _ => return None,
        };
        (registers::type_of(register).bits() == ty.bits().max(32) && !registers::is_control(register))
            .then_some(register)
    }

    fn bind_input(&mut self, function: &Function, code: &str, value: Operand) -> Option<Binding> {
        if code.contains(['i', 'n', 's']) && !code.contains('{') && long(function, value).is_some() {
            return Some(Binding::Constant(value));
        }
        let is_memory = code.starts_with('*') && code.contains(['m', 'o']);
        let register =
            if is_memory { self.free_register(Type::I32)? } else { self.register_for(code, function.ty(value))? };
        self.inputs.push((register, value));
        Some(if is_memory { Binding::Memory(register) } else { Binding::Register(register) })
    }

    /// Fails with the constraint that it cannot meet.
    fn of<'a>(function: &Function, call: Inst, constraints: &'a str) -> Result<Plan, &'a str> {
        let (mut results, mut arguments) =
            (function.defs(call).iter().copied(), function.sources(call)[2..].iter().copied());
        let constraints = constraints.split(',').filter(|constraint| !constraint.is_empty());
        let code_of = |constraint: &'a str| constraint.trim_start_matches(['~', '=', '&', '%']);
        let taken = constraints
            .clone()
            .filter_map(|constraint| named_register(code_of(constraint)))
            .fold(0, |all, one| all | units(one));
        let mut plan = Plan { taken, ..Plan::default() };
        for constraint in constraints {
            let code = code_of(constraint);
            if constraint.starts_with('~') {
                plan.clobbers
                    .extend(named_register(code).filter(|&register| register != registers::SP).map(Operand::from));
                continue;
            }
            let binding = if !constraint.starts_with('=') || code.starts_with('*') && code.contains(['m', 'o']) {
                arguments.next().and_then(|value| plan.bind_input(function, code, value))
            } else {
                results
                    .next()
                    .filter(|_| !code.starts_with('*'))
                    .and_then(|result| plan.bind_output(function, code, result))
            };
            plan.bindings.push(binding.ok_or(constraint)?);
        }
        if results.next().is_some() || arguments.next().is_some() { Err("r") } else { Ok(plan) }
    }

    fn bind_output(&mut self, function: &Function, code: &str, result: Operand) -> Option<Binding> {
        let register = self.register_for(code, function.ty(result))?;
        self.outputs.push((register, result));
        Some(Binding::Register(register))
    }

    /// Replaces `$n`, `${n}` and `${n:modifier}`.
    fn substitute(&self, function: &Function, cx: &Context, template: &str) -> Option<String> {
        let (mut text, mut rest) = (String::new(), template);
        while let Some((before, after)) = rest.split_once('$') {
            text.push_str(before);
            let (reference, after) = match after.strip_prefix('{') {
                Some(braced) => braced.split_once('}')?,
                None if after.starts_with(['$', '(', ')', '|']) => after.split_at(1),
                None => after.split_at(after.bytes().take_while(u8::is_ascii_digit).count()),
            };
            rest = after;
            match reference.split_once(':').unwrap_or((reference, "")) {
                ("$" | "|", _) => text.push_str(reference),
                ("(", _) => text.push('{'),
                (")", _) => text.push('}'),
                (index, modifier) => {
                    write_binding(function, cx, *self.bindings.get(index.parse::<usize>().ok()?)?, modifier, &mut text)?
                }
            }
        }
        Some(text + rest)
    }
}

fn write_binding(function: &Function, cx: &Context, binding: Binding, modifier: &str, text: &mut String) -> Option<()> {
    match (binding, modifier) {
        (Binding::Register(pair), "L" | "H") if registers::is_pair(pair) => {
            registers::write(registers::half(pair, if modifier == "L" { LOW } else { HIGH }), text);
        }
        (Binding::Constant(_), "I") => text.push('i'),
        (_, "I") => {}
        (Binding::Register(register) | Binding::Memory(register), "") => registers::write(register, text),
        (Binding::Constant(Operand::Global(_, global, offset)), "" | "c") => {
            symbols::write_address(cx.header, global, offset.into(), text)
        }
        (Binding::Constant(constant), "" | "c") => text.push_str(&number(function, constant)?.to_string()),
        _ => return None,
    }
    Some(())
}

fn inline_assembly(edit: &mut Editor, cx: &Context, inst: Inst) -> Option<()> {
    let Constant::InlineAsm { text, constraints, .. } = edit.constants.get(edit.source(inst, 0))?.clone() else {
        return None;
    };
    let plan = match Plan::of(edit, inst, &constraints) {
        Ok(plan) => plan,
        Err(constraint) => {
            let problem = edit.error(inst, format!("the inline assembly constraint `{constraint}` cannot be met"));
            return edit.refuse(problem.with_help("Hexagon takes `r`, `i`, `n`, `m`, a named register and an output's number, for values of up to 64 bits"));
        }
    };
    let Some(text) = plan.substitute(edit, cx, &text) else {
        return edit
            .refuse(edit.error(inst, "the inline assembly names an operand or a modifier that it does not have"));
    };
    let text = Constant::InlineAsm { text: text.into(), constraints: "".into(), side_effects: true };
    let mut sources = Operands::from_slice(&[edit.constant(Type::I32, text)]);
    let widen = |&(_, value): &(Register, Operand)| {
        if edit.ty(value) == Type::I1 { edit.resize(op::ZEXT, value, Type::I32) } else { value }
    };
    let values: Operands = plan.inputs.iter().map(widen).collect();
    for (&(register, _), value) in plan.inputs.iter().zip(values) {
        materialize(edit, register.into(), if value.is_undefined() { Operand::zero(edit.ty(register)) } else { value });
        sources.push(register.into());
    }
    let mut defs: Operands = plan.outputs.iter().map(|output| output.0.into()).collect();
    defs.extend(plan.clobbers.iter().copied());
    edit.rewrite_whole(inst, INLINEASM, &defs, &sources);
    edit.set_attributes(inst, Default::default());
    edit.after(inst);
    for (register, result) in plan.outputs {
        let value = edit.build(op::COPY, edit.ty(register), &[register.into()]);
        edit.emit(if edit.ty(result) == Type::I1 { op::TRUNC } else { op::COPY }, &[result], &[value]);
    }
    Some(())
}
