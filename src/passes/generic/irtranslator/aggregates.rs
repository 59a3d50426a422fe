//! Structs and arrays as values. Each becomes the list of its leaves.

use super::{LEAVES, Translator};
use crate::diagnostic::Result;
use crate::ir::{Inst, Operand, Operands, Traits, Type, TypeKind, Value, explain, op};

/// The most leaves that the results, or the sources, of one instruction may have.
const MAX_LEAVES: u64 = 16_384;

impl Translator<'_, '_> {
    pub(super) fn leaves_of(&mut self, operand: Operand) -> Result<Operands> {
        let mut leaves = Operands::new();
        self.push_leaves(operand, &mut leaves)?;
        Ok(leaves)
    }

    fn push_leaves(&mut self, operand: Operand, leaves: &mut Operands) -> Result<()> {
        let (header, ty) = (self.cx.header, self.edit.ty(operand));
        match operand {
            _ if !ty.is_aggregate() => leaves.push(self.constant(operand)?),
            _ if header.leaf_count(ty) == 0 => {}
            Operand::Value(_) if !self.is_split(ty) => {
                for (leaf, path) in header.leaves(ty).into_iter().zip(header.leaf_paths(ty)) {
                    leaves.push(self.edit.build(op::EXTRACT_VALUE, leaf.ty, &[&[operand], &path[..]].concat()));
                }
            }
            Operand::Value(value) => {
                leaves.extend_from_slice(
                    &self.leaves[self.first_leaf[value] as usize..][..header.leaf_count(ty) as usize],
                );
            }
            _ => {
                for index in 0..header.types.member_count(ty) {
                    let member_type = header.types.member(ty, index).unwrap_or(Type::VOID);
                    let member = self.edit.constants.member(operand, index, member_type);
                    let unsplittable = || {
                        crate::diagnostic::Problem::error(
                            self.edit.current_location(),
                            "a constant expression of aggregate type is not supported",
                        )
                    };
                    self.push_leaves(member.ok_or_else(unsplittable)?, leaves)?;
                }
            }
        }
        Ok(())
    }

    fn set_leaves(&mut self, aggregate: Value, leaves: &[Operand]) {
        self.first_leaf[aggregate] = self.leaves.len() as u32;
        self.leaves.extend_from_slice(leaves);
    }

    /// The results that take the place of `def`.
    fn new_leaves(&mut self, def: Operand) -> Operands {
        let Some(aggregate) = def.value().filter(|&value| self.edit.ty(value).is_aggregate()) else {
            return Operands::from_slice(&[def]);
        };
        let leaves = self.cx.header.leaves(self.edit.ty(def));
        let values: Operands =
            leaves.iter().map(|leaf| self.edit.new_value(self.machine_type(leaf.ty)).into()).collect();
        self.set_leaves(aggregate, &values);
        values
    }

    fn check_size(&self, inst: Inst) -> Result<()> {
        let count = |operands: &[Operand]| {
            let counts = operands.iter().map(|&operand| self.cx.header.leaf_count(self.edit.ty(operand)));
            counts.fold(0, u64::saturating_add)
        };
        if count(self.edit.defs(inst)).max(count(self.edit.sources(inst))) <= MAX_LEAVES {
            return Ok(());
        }
        let message = format!("aggregate values with more than {MAX_LEAVES} members are not supported");
        Err(self.edit.error(inst, message).with_help("keep the aggregate in memory and pass a pointer to it"))
    }

    pub(super) fn split_phi(&mut self, phi: Inst) -> Result<()> {
        let result = self.edit.defs(phi)[0];
        if self.is_split(self.edit.ty(result)) {
            if self.cx.header.leaf_count(self.edit.ty(result)) > MAX_LEAVES {
                self.check_size(phi)?;
            }
            for leaf in self.new_leaves(result) {
                self.edit.emit(op::PHI, &[leaf], &[]);
            }
        }
        Ok(())
    }

    pub(super) fn split(&mut self, inst: Inst) -> Result<()> {
        self.check_size(inst)?;
        let (opcode, attributes) = (self.edit.opcode(inst), self.edit.attributes(inst));
        let sources = Operands::from_slice(self.edit.sources(inst));
        match opcode {
            op::EXTRACT_VALUE | op::INSERT_VALUE => self.access_member(inst, &sources)?,
            op::LOAD | op::STORE => {
                let values = if opcode == op::LOAD {
                    self.new_leaves(self.edit.defs(inst)[0])
                } else {
                    self.leaves_of(sources[0])?
                };
                for (leaf, value) in self.cx.header.leaves(attributes.ty).into_iter().zip(values) {
                    let address = self.edit.offset_address(sources[sources.len() - 1], leaf.offset as i64);
                    let access = attributes.piece(self.edit.ty(value), leaf.offset);
                    match opcode {
                        op::LOAD => self.edit.emit_with(opcode, &[value], &[address], access),
                        _ => self.edit.emit_with(opcode, &[], &[value, address], access),
                    };
                }
                self.edit.remove(inst);
            }
            op::SELECT | op::FREEZE => {
                let columns: Vec<Operands> =
                    sources.iter().map(|&source| self.leaves_of(source)).collect::<Result<_>>()?;
                for (index, result) in self.new_leaves(self.edit.defs(inst)[0]).into_iter().enumerate() {
                    // A select's condition is the same for every leaf.
                    let row: Operands = columns.iter().map(|column| column[index.min(column.len() - 1)]).collect();
                    self.edit.emit(opcode, &[result], &row);
                }
                self.edit.remove(inst);
            }
            op::VAARG => return Err(self.edit.error(inst, "`va_arg` of a struct or array is not supported")),
            _ => {
                let defs = Operands::from_slice(self.edit.defs(inst));
                let (mut results, mut leaves) = (Operands::new(), Operands::new());
                for def in defs {
                    if self.is_split(self.edit.ty(def)) {
                        results.extend(self.new_leaves(def))
                    } else {
                        results.push(def)
                    }
                }
                for source in sources {
                    if self.is_split(self.edit.ty(source)) {
                        self.push_leaves(source, &mut leaves)?
                    } else {
                        leaves.push(source)
                    }
                }
                self.edit.rewrite_whole(inst, opcode, &results, &leaves);
            }
        }
        explain!(self.edit, LEAVES.id, "{}", LEAVES.explanation);
        Ok(())
    }

    /// `extractvalue` and `insertvalue` only pick from a list of leaves, so they leave no instruction behind.
    fn access_member(&mut self, inst: Inst, sources: &[Operand]) -> Result<()> {
        let header = self.cx.header;
        let (mut ty, mut start) = (self.edit.ty(sources[0]), 0);
        for index in sources.iter().filter_map(|source| source.imm()).map(|index| index as u64) {
            let count_of = |member| header.types.member(ty, member).map_or(0, |member| header.leaf_count(member));
            start += if ty.kind() == TypeKind::Array { count_of(0) * index } else { (0..index).map(count_of).sum() };
            ty = header.types.member(ty, index).unwrap_or(Type::VOID);
        }
        let member = start as usize..(start + header.leaf_count(ty)) as usize;
        let mut leaves = self.leaves_of(sources[0])?;
        let result = self.edit.result(inst).expect("it has a result");
        if self.edit.opcode(inst) == op::INSERT_VALUE {
            leaves[member].copy_from_slice(&self.leaves_of(sources[1])?);
            self.set_leaves(result, &leaves);
        } else if self.is_split(ty) {
            self.set_leaves(result, &leaves[member]);
        } else {
            let mut whole = Operand::Poison(ty);
            for (&leaf, path) in leaves[member].iter().zip(header.leaf_paths(ty)) {
                let sources = [&[whole, leaf], &path[..]].concat();
                whole = if path.is_empty() { leaf } else { self.edit.build(op::INSERT_VALUE, ty, &sources) };
            }
            self.edit.replace(inst, whole);
            return Ok(());
        }
        self.edit.remove(inst);
        Ok(())
    }

    /// Where aggregates stay, an operation such as `cmpxchg` still gets its two results apart.
    pub(super) fn separate_results(&mut self, inst: Inst) {
        let info = self.edit.info(inst);
        let has_two_results = info.shape.find('=') == Some(2) && !info.shape.starts_with("?*");
        let Some(pair) = self.edit.result(inst).filter(|_| has_two_results && !info.traits.contains(Traits::CALL))
        else {
            return;
        };
        let (results, sources) = (self.new_leaves(pair.into()), Operands::from_slice(self.edit.sources(inst)));
        self.edit.rewrite_whole(inst, self.edit.opcode(inst), &results, &sources);
        for user in Vec::from_iter(self.edit.users(pair)) {
            if let (op::EXTRACT_VALUE, Some([_, Operand::Imm(index)])) =
                (self.edit.opcode(user), self.edit.unpack(user))
            {
                self.edit.replace(user, results[index as usize]);
            }
        }
        if self.edit.use_count(pair) > 0 {
            let ty = self.edit.ty(pair);
            let half =
                self.edit.after(inst).build(op::INSERT_VALUE, ty, &[Operand::Undef(ty), results[0], Operand::Imm(0)]);
            self.edit.emit(op::INSERT_VALUE, &[pair.into()], &[half, results[1], Operand::Imm(1)]);
        }
    }
}
