//! A kernel's wrapper, which declares its resources and fetches its arguments, and the metadata that tells the
//! runtime about both.

use super::super::instructions as il;
use super::super::memory::{ARRAY_BYTES, CONSTANT, Home, LOCAL, PRIVATE, REGION};
use super::super::registers::{Lanes, lane_count, passing};
use super::layout::FIRST_ADDRESS;
use super::{FIRST_FUNCTION, Writer, printable};
use crate::diagnostic::{Problem, Result};
use crate::ir::{AddressSpace, Align, Function, Metadata, Operand, Parameter, ParameterFlags, Type};
use crate::passes::generic::pieces;

/// The size of the LDS and of the GDS.
const SHARE_BYTES: u64 = 32 << 10;
const LARGEST_GROUP: u64 = 256;
/// A wavefront, which R7xx declares where the kernel asks for no size.
const DEFAULT_GROUP: [u64; 3] = [64, 1, 1];

#[derive(Clone, Copy)]
struct Argument {
    parameter: Parameter,
    /// Where it lies in `cb1`, and how many bytes it has.
    offset: u64,
    size: u64,
    /// For a struct passed by value, the private address of its copy.
    copy: Option<u64>,
}

/// What a launch of one kernel needs.
struct Needs {
    arguments: Vec<Argument>,
    argument_bytes: u64,
    private_bytes: u64,
    local_bytes: u64,
    region_bytes: u64,
    group_size: Option<[u64; 3]>,
}

impl Needs {
    fn takes_pointer_to(&self, space: AddressSpace) -> bool {
        self.arguments.iter().any(|argument| argument.parameter.ty == Type::pointer(space))
    }
}

impl Writer<'_> {
    fn home(&self, space: AddressSpace) -> Home {
        self.target.home(self.header, space)
    }

    pub(super) fn kernel(&mut self, function: &Function, number: usize) -> Result<()> {
        let global = &self.header[function.global];
        let (name, needs) = (printable(&global.name), self.needs(function));
        self.check(&needs).map_err(|why| Problem::error(global.location, format!("the kernel `{name}` {why}")))?;
        writeln!(self.out, "func {number} ; __OpenCL_{name}_kernel");
        self.declare(&needs);
        self.find_position(&needs);
        self.relocate();
        self.fetch_arguments(function, &needs);
        writeln!(self.out, "call {} ; {name}\nret\nendfunc ; __OpenCL_{name}_kernel", FIRST_FUNCTION + self.current);
        writeln!(self.out, ";ARGSTART:__OpenCL_{name}_kernel\n;version:3:1:111\n;device:{}", self.target.cpu);
        writeln!(self.out, ";uniqueid:{number}");
        self.describe(&needs);
        writeln!(self.out, ";ARGEND:__OpenCL_{name}_kernel");
        Ok(())
    }

    fn needs(&self, function: &Function) -> Needs {
        let (header, layout) = (self.header, self.layout);
        let mut needs = Needs {
            arguments: Vec::new(),
            argument_bytes: 0,
            private_bytes: layout.frame_ends[self.current],
            local_bytes: layout.local_ends[self.current],
            region_bytes: layout.region.size,
            group_size: self.required_group_size(function),
        };
        for &parameter in &header.prototype(function).signature.parameters {
            let is_struct = parameter.flags.contains(ParameterFlags::BYVAL);
            let size = header.store_size(if is_struct { parameter.pointee } else { parameter.ty });
            let align = parameter.align.max(Align::natural(16));
            let copy = is_struct.then(|| align.round_up(needs.private_bytes.max(FIRST_ADDRESS)));
            needs.arguments.push(Argument { parameter, offset: needs.argument_bytes, size, copy });
            let slots = size.max(1).next_multiple_of(16);
            needs.private_bytes = copy.map_or(needs.private_bytes, |start| start.saturating_add(slots));
            needs.argument_bytes = needs.argument_bytes.saturating_add(slots);
        }
        // The runtime puts a buffer after these bytes, and its address must not be null.
        let floor = |space| if needs.takes_pointer_to(space) { FIRST_ADDRESS } else { 0 };
        let local = if layout.has_open_array { SHARE_BYTES } else { floor(LOCAL) };
        Needs {
            local_bytes: needs.local_bytes.max(local),
            region_bytes: needs.region_bytes.max(floor(REGION)),
            ..needs
        }
    }

    fn required_group_size(&self, function: &Function) -> Option<[u64; 3]> {
        let (_, node) =
            self.header[function.global].metadata.iter().find(|entry| &*entry.0 == "reqd_work_group_size")?;
        let extent = |entry: &Metadata| if let Metadata::Constant(it) = entry { it.as_unsigned() } else { None };
        Some([0, 1, 2].map(|index| self.header.metadata[*node].get(index).and_then(extent).unwrap_or(1)))
    }

    fn check(&self, needs: &Needs) -> std::result::Result<(), String> {
        let limit = |space, bytes| if matches!(self.home(space), Home::Uav(_)) { 1 << 30 } else { bytes };
        let amounts = [
            (needs.private_bytes, limit(PRIVATE, ARRAY_BYTES), "private memory"),
            (needs.local_bytes, limit(LOCAL, SHARE_BYTES), "local memory"),
            (needs.region_bytes, SHARE_BYTES, "region memory"),
            (needs.argument_bytes, ARRAY_BYTES, "arguments"),
        ];
        if let Some((bytes, most, what)) = amounts.into_iter().find(|amount| amount.0 > amount.1) {
            return Err(format!("needs {bytes} bytes of {what}, but there is room for only {most}"));
        }
        if needs.arguments.iter().any(|it| it.parameter.ty == Type::pointer(PRIVATE) && it.copy.is_none()) {
            return Err("takes a pointer to private memory, which the host cannot give it".into());
        }
        match needs.region_bytes > 0 && self.home(REGION) == Home::Nowhere {
            true => Err("needs region memory, which this device lacks and which has no software form".into()),
            false => Ok(()),
        }
    }

    fn declare(&mut self, needs: &Needs) {
        let device = self.target.device;
        match needs.group_size.or(device.is_r7xx.then_some(DEFAULT_GROUP)) {
            Some([x, y, z]) => writeln!(self.out, "dcl_num_thread_per_group {x}, {y}, {z}"),
            None => writeln!(self.out, "dcl_max_thread_per_group {LARGEST_GROUP}"),
        }
        writeln!(self.out, "dcl_raw_uav_id({})", device.raw_uav());
        if !device.is_r7xx {
            self.out.push("dcl_arena_uav_id(8)\n");
        }
        let size = |space, bytes, whole| if needs.takes_pointer_to(space) { whole } else { bytes };
        let elements = |bytes: u64| bytes.div_ceil(16);
        let declarations = [
            (LOCAL, "dcl_lds_id(1) ", size(LOCAL, needs.local_bytes, SHARE_BYTES), ""),
            (REGION, "dcl_gds_id(1) ", size(REGION, needs.region_bytes, SHARE_BYTES), ""),
            (PRIVATE, "dcl_indexed_temp_array x1[", elements(needs.private_bytes), "]"),
            (CONSTANT, "dcl_cb cb2[", elements(size(CONSTANT, self.layout.constants.size, ARRAY_BYTES)), "]"),
        ];
        for (space, before, amount, after) in declarations {
            if amount > 0 && !matches!(self.home(space), Home::Uav(_)) {
                writeln!(self.out, "{before}{amount}{after}");
            }
        }
        if needs.argument_bytes > 0 {
            writeln!(self.out, "dcl_cb cb1[{}]", elements(needs.argument_bytes));
        }
    }

    /// Fills r1021 to r1023 with the global, local and group ids, and T1 and T2 with the bases of emulated memory.
    fn find_position(&mut self, needs: &Needs) {
        self.out.push(if self.target.device.is_r7xx {
            "umod r1023.x___, vThreadGrpIdFlat.x, cb0[2].x\nudiv r0.x___, vThreadGrpIdFlat.x, cb0[2].x\n\
             umod r1023._y__, r0.x, cb0[2].y\nudiv r1023.__z_, r0.x, cb0[2].y\n"
        } else {
            "mov r1023.xyz_, vThreadGrpId.xyzz\n"
        });
        self.out.push(
            "mov r1022.xyz_, vTidInGrp.xyzz\nimad r1021.xyz_, r1023.xyzz, cb0[1].xyzz, r1022.xyzz\n\
             iadd r1021.xyz_, r1021.xyzz, cb0[6].xyzz\niadd r1023.xyz_, r1023.xyzz, cb0[7].xyzz\n",
        );
        if needs.private_bytes > 0 && self.home(PRIVATE) != Home::Array {
            self.out.push("imad r1018.x___, vAbsTidFlat.x, cb0[3].y, cb0[3].x\n");
        }
        if needs.local_bytes > 0 && self.home(LOCAL) != Home::Lds {
            self.out.push("imad r1017.x___, vThreadGrpIdFlat.x, cb0[4].y, cb0[4].x\n");
        }
    }

    fn fetch_arguments(&mut self, function: &Function, needs: &Needs) {
        let taken = function.all_insts().find(|&inst| function.opcode(inst) == il::ARGUMENTS);
        let types = taken.map_or(&[][..], |inst| function.defs(inst)).iter().map(|&def| function.ty(def));
        let mut registers = passing(types);
        for argument in &needs.arguments {
            if let Some((start, lanes)) = argument.copy.zip(argument.copy.and_then(|_| registers.next())) {
                self.copy_struct(function, argument, start, lanes);
                continue;
            }
            for leaf in self.header.leaves(argument.parameter.ty) {
                for piece in pieces(self.target, self.header.layout().pointer_as_int(leaf.ty)) {
                    let Some(lanes) = registers.next() else { return };
                    let start = 8 * (argument.offset + leaf.offset) + u64::from(piece.bit_offset);
                    let width = piece.ty.element_bits().min(32);
                    for lane in (0..lane_count(piece.ty)).filter(|lane| lane * width < piece.bits) {
                        self.fetch_lane(lanes.number, lanes.first + lane, start + u64::from(lane * width));
                    }
                }
            }
        }
    }

    /// Brings the bits of `cb1` from `bit` on into a lane. What follows them may stay, as upper bits.
    fn fetch_lane(&mut self, register: u32, lane: u32, bit: u64) {
        write!(self.out, "{} r{register}", if bit.is_multiple_of(32) { "mov" } else { "ushr" });
        self.mask(lane, 1);
        write!(self.out, ", cb1[{}]", bit / 128);
        self.swizzle(&[bit as u32 / 32]);
        if !bit.is_multiple_of(32) {
            let count = self.literal([bit as u32 % 32; 4]);
            write!(self.out, ", l{count}.x");
        }
        self.out.push("\n");
    }

    fn copy_struct(&mut self, function: &Function, argument: &Argument, start: u64, pointer: Lanes) {
        for offset in (0..argument.size).step_by(16) {
            let (to, from, uav) = (start + offset, (argument.offset + offset) / 16, self.target.device.raw_uav());
            if self.home(PRIVATE) == Home::Array {
                writeln!(self.out, "mov x1[{}], cb1[{from}]", to / 16);
            } else {
                let to = self.literal([to as u32; 4]);
                writeln!(self.out, "iadd r0.x___, r1018.x, l{to}.x\nuav_raw_store_id({uav}) mem0, r0.x, cb1[{from}]");
            }
        }
        self.copy(function, pointer.register().into(), Operand::Const(Type::I32, start));
    }

    fn describe(&mut self, needs: &Needs) {
        let amounts = [
            (PRIVATE, "private", needs.private_bytes),
            (LOCAL, "local", needs.local_bytes),
            (REGION, "region", needs.region_bytes),
        ];
        for (space, name, bytes) in amounts {
            let prefix = if matches!(self.home(space), Home::Uav(_)) { "" } else { "hw" };
            writeln!(self.out, ";memory:{prefix}{name}:{bytes}");
        }
        if let Some([x, y, z]) = needs.group_size {
            writeln!(self.out, ";cws:{x}:{y}:{z}");
        }
        for (index, argument) in needs.arguments.iter().enumerate() {
            self.describe_argument(index, argument);
        }
        let callees = self.graph.reached_from(self.current);
        write!(self.out, ";function:{}", callees.len());
        callees.iter().for_each(|index| write!(self.out, ":{}", FIRST_FUNCTION + index));
        writeln!(self.out, "\n;uavid:{}", self.target.device.raw_uav());
    }

    /// A pointer has no pointee type, so it is described as one to bytes.
    fn describe_argument(&mut self, index: usize, argument: &Argument) {
        let (ty, offset, uav) = (argument.parameter.ty, argument.offset, self.target.device.raw_uav());
        if let Some(space) = ty.space().filter(|_| ty.is_pointer() && argument.copy.is_none()) {
            let (kind, id) = match (space, self.home(space)) {
                (_, Home::Array) => ("hc", 2),
                (_, Home::Lds) => ("hl", 1),
                (_, Home::Gds) => ("hr", 1),
                (CONSTANT, _) => ("c", uav),
                (LOCAL, _) => ("l", uav),
                _ => ("uav", uav),
            };
            let (align, rights) = (argument.parameter.align.bytes(), if space == CONSTANT { "RO" } else { "RW" });
            return writeln!(self.out, ";pointer:arg{index}:i8:1:1:{offset}:{kind}:{id}:{align}:{rights}:0:0");
        }
        match ty.element() {
            Type::I1 | Type::I8 | Type::I16 | Type::I32 | Type::I64 | Type::F32 | Type::F64 => {
                writeln!(self.out, ";value:arg{index}:{}:{}:1:{offset}", ty.element(), ty.lanes());
            }
            _ => writeln!(self.out, ";value:arg{index}:struct:{}:1:{offset}", argument.size),
        }
    }
}
