//! Parameters, calls and returns, against their signatures.

use super::shapes::is_data;
use super::{Operation, Verdict, Verifier, require};
use crate::ir::{Function, Operand, Parameter, Properties, Type, op};

impl Verifier<'_> {
    pub(super) fn signature(&self, operation: &Operation) -> Verdict {
        let Some(function) = self.function else { return Err("cannot be part of a constant".into()) };
        let own = &self.header.prototype(function).signature;
        match operation.opcode {
            op::ARGUMENTS => self.values(&own.parameters, &mut operation.results.iter().copied(), "parameter", false),
            op::RET => {
                self.values(result_of(&own.result), &mut self.types_of(operation.sources), "returned value", false)
            }
            _ => self.call(function, operation),
        }
    }

    fn types_of<'o>(&'o self, operands: &'o [Operand]) -> impl ExactSizeIterator<Item = Type> + 'o {
        operands.iter().map(|&operand| self.ty(operand))
    }

    fn call(&self, function: &Function, operation: &Operation) -> Verdict {
        let [callee, Operand::Signature(id), ref arguments @ ..] = *operation.sources else { return Ok(()) };
        require!(self.is_address(callee), "needs a pointer to a function, not {}", self.name(self.ty(callee)));
        let signature = function.signature(id);
        let intrinsic = match callee {
            Operand::Global(_, id, _) if self.header[id].name.starts_with("llvm.") => self.header[id].prototype(),
            _ => None,
        };
        if let Some(declared) = intrinsic.map(|prototype| &prototype.signature) {
            let agree = declared.parameters.iter().zip(&signature.parameters).all(|(left, right)| left.ty == right.ty);
            let (wanted, count) = (declared.parameters.len(), signature.parameters.len());
            let enough = count == wanted || count > wanted && declared.variadic_after.is_some();
            require!(
                agree && enough && declared.result.ty == signature.result.ty,
                "does not match the intrinsic's declaration"
            );
        }
        self.values(&signature.parameters, &mut self.types_of(arguments), "argument", intrinsic.is_some())?;
        self.values(result_of(&signature.result), &mut operation.results.iter().copied(), "result", intrinsic.is_some())
    }

    /// Only an intrinsic may take tokens and metadata.
    fn values(
        &self,
        wanted: &[Parameter],
        given: &mut dyn ExactSizeIterator<Item = Type>,
        noun: &str,
        intrinsic: bool,
    ) -> Verdict {
        let count = given.len();
        // In machine IR an aggregate may have fallen into its leaves, and a leaf into as many pieces as the target needs.
        let leaves =
            || wanted.iter().map(|parameter| self.header.leaf_count(parameter.ty)).fold(0, u64::saturating_add);
        let count_fits = count == wanted.len()
            || self.machine && count as u64 == leaves()
            || self.is(Properties::LEGALIZED) && count as u64 > leaves().min(wanted.len() as u64) && leaves() > 0;
        require!(
            count_fits,
            "has {count} {noun}{}, but the signature has {}",
            if count == 1 { "" } else { "s" },
            wanted.len()
        );
        for (index, ty) in given.enumerate() {
            require!(is_data(ty) || intrinsic, "cannot have {} as the type of its {noun}", self.name(ty));
            require!(
                self.machine || ty == wanted[index].ty,
                "has {} as the type of its {noun}, but the signature says {}",
                self.name(ty),
                self.name(wanted[index].ty)
            );
        }
        Ok(())
    }
}

/// No value for `void`, and otherwise one.
fn result_of(result: &Parameter) -> &[Parameter] {
    if result.ty == Type::VOID { &[] } else { std::slice::from_ref(result) }
}
