//! Says what each packet holds, and why the next instruction is not in it.

use super::PACKET;
use super::node::Hazard;
use super::packet::{Packet, Shortage};
use super::schedule::Obstacle;
use crate::ir::{Editor, Function, Inst, Operand};
use crate::passes::machine::queries::counted;
use crate::pipeline::target::Units;
use crate::targets::hexagon::registers::units_of;

pub fn explain_packet(edit: &mut Editor, packet: &Packet, ending: Option<(Inst, Obstacle)>) {
    let Some(first) = packet.members.first().filter(|_| edit.is_tracing()).map(|first| first.node.inst) else { return };
    let mut message = format!("A packet of {}.", counted(packet.words.into(), "word", "words"));
    for member in &packet.members {
        let name = edit.isa.info(member.node.opcode).name;
        let forms = [
            (member.new_predicate, "tests a predicate from this packet"),
            (member.new_value, "stores a value from this packet"),
            (member.rebased_by != 0, "adds the step of its base to its offset"),
        ];
        forms.iter().filter(|form| form.0).for_each(|form| message += &format!(" {name} {}.", form.1));
    }
    message += &match ending {
        Some((next, obstacle)) => {
            format!(" {} starts the next, because {}.", edit.info(next).name, reason(edit, obstacle))
        }
        None => " The block ends here.".to_owned(),
    };
    edit.derive_from(first).remark(PACKET.id, true, Some(first), message);
}

fn reason(function: &Function, obstacle: Obstacle) -> String {
    let result = |inst: Inst, units: Units| {
        let def = function.defs(inst).iter().copied().find(|&def| units_of(&[def]) & units != 0);
        function.show(def.unwrap_or(Operand::Register(super::registers::LR)))
    };
    match obstacle {
        Obstacle::Depends(on, hazard) => {
            let name = function.info(on).name;
            match hazard {
                Hazard::Reads(units) => format!("it needs {}, which {name} writes in this one", result(on, units)),
                Hazard::Overwrites(units) => format!("it writes {}, as {name} does in this one", result(on, units)),
                Hazard::Memory => format!("it must wait until {name} has been to memory"),
                Hazard::Call => "it must wait for the call to return".to_owned(),
            }
        }
        Obstacle::Lacks(Shortage::Slots(slots)) => {
            let numbers: Vec<String> = crate::analysis::set_bits(slots.into()).map(|slot| slot.to_string()).collect();
            format!("it can run only in slot {}, and there is no room left there", numbers.join(" or "))
        }
        Obstacle::Lacks(Shortage::Words) => "a packet has only four words".to_owned(),
        Obstacle::Lacks(Shortage::Extender) => {
            "a packet has only four words, and a constant extender takes one".to_owned()
        }
        Obstacle::Lacks(Shortage::Solo) => "one of them must have a packet to itself".to_owned(),
        Obstacle::Lacks(Shortage::Stores) => "one of them allows no other store in its packet".to_owned(),
        Obstacle::Lacks(Shortage::Branches) => {
            "a call, a branch or the end of a loop cannot share a packet with the other".to_owned()
        }
    }
}
