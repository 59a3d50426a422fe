//! The body of a function in LLVM IR.

use cranelift_entity::SecondaryMap;

use super::Printer;
use crate::ir::{Align, Attributes, Block, Flags, Function, FunctionFlags, Inst, Operand, Ordering, Scope, Traits};
use crate::ir::{Type, TypeKind, op};
use crate::syntax::spelling::{CALL_FLAGS, flags_allowed, is_binary, is_cast};

impl Printer<'_> {
    pub(super) fn llvm_function(&mut self, function: &Function) {
        if self.is_whole_text() {
            self.find_numbers_out_of_order(function);
        }
        self.function_line(function.global, self.header.prototype(function), Some(function));
        let arguments = function.first(function.entry()).filter(|&first| function.opcode(first) == op::ARGUMENTS);
        self.end_line(arguments, None);
        let mut edges_from: SecondaryMap<Block, usize> = SecondaryMap::new();
        for block in function.blocks() {
            if block != function.entry() {
                self.gap();
            }
            self.local_name(function, block.into());
            self.push(":");
            self.end_line(None, Some(block));
            function.branches_to(block).for_each(|branch| edges_from[function.block_of(branch)] += 1);
            for inst in function.insts(block).filter(|&inst| Some(inst) != arguments) {
                self.push("  ");
                self.llvm_inst(function, inst, &|from| edges_from[from]);
                self.end_line(Some(inst), Some(block));
            }
            function.branches_to(block).for_each(|branch| edges_from[function.block_of(branch)] = 0);
        }
    }

    pub(super) fn llvm_operand(&mut self, function: &Function, operand: Operand) {
        match operand {
            Operand::Value(_) | Operand::Block(_) => {
                self.push("%");
                self.local_name(function, operand);
            }
            _ => self.constant(operand),
        }
    }

    /// With its type, if it has one.
    fn typed_operand(&mut self, function: &Function, operand: Operand) {
        match operand {
            Operand::Imm(index) => return write!(self, "{index}"),
            Operand::Block(_) => self.push("label"),
            _ => self.ty(function.ty(operand)),
        }
        self.push(" ");
        self.llvm_operand(function, operand);
    }

    fn typed_operands(&mut self, function: &Function, operands: &[Operand]) {
        for (index, &operand) in operands.iter().enumerate() {
            self.separate(index);
            self.typed_operand(function, operand);
        }
    }

    /// `edges_from` counts the edges from a block to this instruction's, since a phi repeats its entry for each.
    pub(super) fn llvm_inst(&mut self, function: &Function, inst: Inst, edges_from: &dyn Fn(Block) -> usize) {
        let (opcode, info, attributes) = (function.opcode(inst), function.info(inst), function.attributes(inst));
        if info.spelling.is_empty() || opcode.is_target() {
            return self.machine_inst(function, inst);
        }
        if let Some(&result) = function.defs(inst).first() {
            self.llvm_operand(function, result);
            self.push(" = ");
        }
        if !info.traits.contains(Traits::KEYWORD) {
            return self.intrinsic_call(function, inst);
        }
        if opcode == op::CALL && attributes.flags.contains(Flags::TAIL) {
            self.push(if attributes.flags.contains(Flags::MUST_TAIL) { "musttail " } else { "tail " });
        }
        self.push(info.spelling);
        if matches!(opcode, op::LOAD | op::STORE) && attributes.is_atomic() {
            self.push(" atomic");
        }
        let takes_flags = !matches!(opcode, op::SELECT | op::PHI | op::CALL) || self.is_float_result(function, inst);
        self.llvm_flags(if takes_flags { attributes.flags & flags_allowed(opcode) } else { Flags::empty() });
        if !matches!(opcode, op::UNREACHABLE | op::FENCE) {
            self.push(" ");
        }
        match opcode {
            op::PHI => self.phi(function, inst, edges_from),
            op::CALL => self.call(function, inst),
            _ => self.llvm_sources(function, inst),
        }
        if matches!(opcode, op::ALLOCA | op::LOAD | op::STORE | op::ATOMICRMW | op::CMPXCHG | op::FENCE) {
            self.access(function, inst);
        }
    }

    /// Whether LLVM allows fast-math flags on a call, phi or select with this result.
    pub(super) fn is_float_result(&self, function: &Function, inst: Inst) -> bool {
        function.result_type(inst).kind() == TypeKind::Float
    }

    fn llvm_sources(&mut self, function: &Function, inst: Inst) {
        let (opcode, header) = (function.opcode(inst), self.header);
        let (result, stated) = (header.type_name(function.result_type(inst)), function.attributes(inst).ty);
        match (opcode, function.sources(inst)) {
            (op::RET, []) => self.push("void"),
            (op::SWITCH, [value, default, cases @ ..]) => {
                self.typed_operands(function, &[*value, *default]);
                self.push(" [");
                for case in cases.chunks(2) {
                    self.push(if self.is_whole_text() { "\n    " } else { " " });
                    self.typed_operands(function, case);
                }
                self.push(if self.is_whole_text() { "\n  ]" } else { " ]" });
            }
            (op::BRINDIRECT, [address, blocks @ ..]) => {
                self.typed_operand(function, *address);
                self.push(", [");
                self.typed_operands(function, blocks);
                self.push("]");
            }
            (op::ALLOCA, [Operand::Const(Type::I32, 1)]) => self.ty(stated),
            (op::ALLOCA | op::GEP | op::LOAD, sources) => {
                self.ty(if opcode == op::LOAD { function.result_type(inst) } else { stated });
                self.push(", ");
                self.typed_operands(function, sources);
            }
            (op::SHUFFLE, [left, right, mask @ ..]) => {
                self.typed_operands(function, &[*left, *right]);
                self.shuffle_mask(mask);
            }
            (_, [Operand::Rmw(operation), sources @ ..]) => {
                write!(self, "{} ", operation.name());
                self.typed_operands(function, sources);
            }
            (_, &[Operand::Predicate(predicate), left, right]) => {
                write!(self, "{} ", predicate.name());
                self.pair(function, left, right);
            }
            (_, &[left, right]) if is_binary(opcode) => self.pair(function, left, right),
            (_, &[source, ..]) if is_cast(opcode) || opcode == op::VAARG => {
                self.typed_operand(function, source);
                write!(self, "{} {result}", if opcode == op::VAARG { "," } else { " to" });
            }
            (_, sources) => self.typed_operands(function, sources),
        }
    }

    fn pair(&mut self, function: &Function, left: Operand, right: Operand) {
        self.typed_operand(function, left);
        self.push(", ");
        self.llvm_operand(function, right);
    }

    fn phi(&mut self, function: &Function, phi: Inst, edges_from: &dyn Fn(Block) -> usize) {
        self.ty(function.result_type(phi));
        let entries = function.incoming(phi).flat_map(|entry| std::iter::repeat_n(entry, edges_from(entry.1).max(1)));
        for (index, (value, from)) in entries.enumerate() {
            self.push(if index == 0 { " [ " } else { ", [ " });
            self.llvm_operand(function, value);
            self.push(", ");
            self.llvm_operand(function, from.into());
            self.push(" ]");
        }
    }

    fn call(&mut self, function: &Function, call: Inst) {
        let [callee, Operand::Signature(signature), ref arguments @ ..] = *function.sources(call) else {
            return self.typed_operands(function, function.sources(call));
        };
        let signature = function.signature(signature);
        let space = function.ty(callee).space().filter(|&space| space != self.header.layout().program_space);
        self.convention_and_result(signature, &space.map_or(String::new(), |space| format!("addrspace({space}) ")));
        if let Some(fixed) = signature.variadic_after {
            self.push(" (");
            for parameter in signature.parameters.iter().take(fixed as usize) {
                self.ty(parameter.ty);
                self.push(", ");
            }
            self.push("...)");
        }
        self.push(" ");
        self.llvm_operand(function, callee);
        self.push("(");
        for (index, &argument) in arguments.iter().enumerate() {
            self.separate(index);
            self.parameter(signature.parameters.get(index).copied().unwrap_or(function.ty(argument).into()));
            self.llvm_operand(function, argument);
        }
        self.push(")");
        let own = CALL_FLAGS.iter().filter(|pair| function.flags(call).contains(pair.1)).map(|pair| pair.0);
        let inherited = match callee {
            Operand::Global(_, id, 0) => self.header[id].prototype().map(|prototype| prototype.flags),
            _ => None,
        };
        self.function_flags(own.collect::<FunctionFlags>() - inherited.unwrap_or_default());
    }

    /// The ordering, alignment and attachments of an access.
    fn access(&mut self, function: &Function, inst: Inst) {
        let (opcode, attributes) = (function.opcode(inst), function.attributes(inst));
        if attributes.is_atomic() {
            self.ordering(attributes);
        }
        match attributes.ordering {
            _ if opcode != op::CMPXCHG => {}
            Ordering::SeqCst => self.push(" seq_cst"),
            ordering => self.push(if ordering.acquires() { " acquire" } else { " monotonic" }),
        }
        // With a data layout, a missing alignment would be read as that of the type.
        if opcode != op::FENCE && (attributes.align != Align::UNSTATED || !self.header.layout().text.is_empty()) {
            write!(self, ", align {}", attributes.align.bytes());
        }
        if let (op::ALLOCA, Some(space @ 1..)) = (opcode, function.result_type(inst).space()) {
            write!(self, ", addrspace({space})");
        }
        if opcode == op::LOAD && attributes.flags.contains(Flags::INVARIANT) {
            self.push(", !invariant.load !{}");
        }
        if attributes.flags.contains(Flags::NONTEMPORAL) {
            self.push(", !nontemporal !{i32 1}");
        }
    }

    /// With a space before it.
    pub(super) fn ordering(&mut self, attributes: Attributes) {
        if attributes.scope != Scope::System {
            write!(self, " syncscope(\"{}\")", attributes.scope.name());
        }
        write!(self, " {}", attributes.ordering.name());
    }
}
