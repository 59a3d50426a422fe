//! Address spaces. Each target numbers the same few kinds of memory in its own way.

pub type AddressSpace = u16;

/// A kind of memory, whatever its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Memory {
    /// A pointer that may lead into any of the others.
    Generic,
    Global,
    /// One copy for each work-group: CUDA's shared memory, OpenCL's local memory.
    Shared,
    Constant,
    /// One copy for each work-item: the stack.
    Private,
    /// Kernel parameters.
    Parameter,
    /// AMD's memory shared by the whole device.
    Region,
}

/// A numbering. Where a number is listed twice, its first entry says what it means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AddressSpaces(pub &'static [(Memory, AddressSpace)]);

impl AddressSpaces {
    /// One memory for everything, as on a CPU.
    pub const FLAT: AddressSpaces = AddressSpaces(&[
        (Memory::Generic, 0),
        (Memory::Global, 0),
        (Memory::Constant, 0),
        (Memory::Private, 0),
        (Memory::Shared, 3),
    ]);
    pub const NVVM: AddressSpaces = AddressSpaces(&[
        (Memory::Generic, 0),
        (Memory::Global, 1),
        (Memory::Shared, 3),
        (Memory::Constant, 4),
        (Memory::Private, 5),
        (Memory::Parameter, 101),
    ]);
    pub const OPENCL: AddressSpaces = AddressSpaces(&[
        (Memory::Private, 0),
        (Memory::Global, 1),
        (Memory::Constant, 2),
        (Memory::Shared, 3),
        (Memory::Generic, 4),
    ]);
    /// AMD IL has no generic pointers. They get the number that it gives to no memory.
    pub const AMDIL: AddressSpaces = AddressSpaces(&[
        (Memory::Private, 0),
        (Memory::Global, 1),
        (Memory::Constant, 2),
        (Memory::Shared, 3),
        (Memory::Region, 4),
        (Memory::Generic, 5),
    ]);

    pub fn memory(self, space: AddressSpace) -> Option<Memory> {
        self.0.iter().find(|entry| entry.1 == space).map(|entry| entry.0)
    }

    pub fn number(self, memory: Memory) -> Option<AddressSpace> {
        self.0.iter().find(|entry| entry.0 == memory).map(|entry| entry.1)
    }
}
