//! Who calls whom. All functions share one register file and one private array, and there is no stack. So each gets
//! its share of them above those of all that it calls, which recursion would make impossible.

use cranelift_entity::SecondaryMap;

use super::instructions as il;
use super::memory::through_aliases;
use crate::diagnostic::{Problem, Result};
use crate::ir::{Function, GlobalId, Header, IndexSet, Inst, Operand};

/// Functions go by their index in the module.
pub struct CallGraph {
    pub index_of: SecondaryMap<GlobalId, Option<usize>>,
    pub callees: Vec<Vec<usize>>,
    pub is_called: Vec<bool>,
    /// Each function after all that it calls.
    pub bottom_up: Vec<usize>,
}

impl CallGraph {
    pub fn new(header: &Header, functions: &[Function]) -> Result<CallGraph> {
        let mut index_of = SecondaryMap::new();
        functions.iter().enumerate().for_each(|(index, function)| index_of[function.global] = Some(index));
        let is_called = vec![false; functions.len()];
        let mut graph = CallGraph { index_of, callees: Vec::new(), is_called, bottom_up: Vec::new() };
        for function in functions {
            let calls = function.find_all(il::CALL).into_iter();
            let callees: Vec<usize> = calls.map(|call| graph.callee(header, function, call)).collect::<Result<_>>()?;
            callees.iter().for_each(|&callee| graph.is_called[callee] = true);
            graph.callees.push(callees);
        }
        graph.sort().map_err(|(caller, call)| {
            let function = &functions[caller];
            let callee = &header[functions[graph.callees[caller][call]].global].name;
            let message = format!("this call of `{callee}` is recursive, and AMD IL has no recursion");
            let location = function.location(function.find_all(il::CALL)[call]);
            Problem::error(location, message).with_help("write the recursion as a loop")
        })?;
        Ok(graph)
    }

    pub fn callee(&self, header: &Header, function: &Function, call: Inst) -> Result<usize> {
        let index = match function.source(call, 0) {
            Operand::Global(_, global, 0) => self.index_of[through_aliases(header, global).0],
            _ => None,
        };
        index.ok_or_else(|| Problem::error(function.location(call), "the callee is no function of this module"))
    }

    /// A depth-first search. It fails with the caller and the number of a call that closes a cycle.
    fn sort(&mut self) -> std::result::Result<(), (usize, usize)> {
        let count = self.callees.len();
        let (mut is_seen, mut is_done) = (vec![false; count], vec![false; count]);
        for root in 0..count {
            let mut path = Vec::from_iter((!std::mem::replace(&mut is_seen[root], true)).then_some((root, 0)));
            while let Some((caller, call)) = path.pop() {
                let Some(&callee) = self.callees[caller].get(call) else {
                    is_done[caller] = true;
                    self.bottom_up.push(caller);
                    continue;
                };
                path.push((caller, call + 1));
                if !std::mem::replace(&mut is_seen[callee], true) {
                    path.push((callee, 0));
                } else if !is_done[callee] {
                    return Err((caller, call));
                }
            }
        }
        Ok(())
    }

    /// A function and all that it calls, directly or not.
    pub fn reached_from(&self, function: usize) -> IndexSet<usize> {
        let (mut reached, mut visited) = (IndexSet::from_iter([function]), 0);
        while let Some(&caller) = reached.get_index(visited) {
            reached.extend(&self.callees[caller]);
            visited += 1;
        }
        reached
    }

    /// Stacks the functions' shares of something. `place` gets a function and the lowest start that it may have, and
    /// gives the end of its share.
    pub fn stack(&self, floor: u64, place: &mut dyn FnMut(usize, u64) -> u64) -> Vec<u64> {
        let mut ends = vec![floor; self.callees.len()];
        for &function in &self.bottom_up {
            let start = self.callees[function].iter().map(|&callee| ends[callee]).fold(floor, u64::max);
            ends[function] = place(function, start);
        }
        ends
    }
}
