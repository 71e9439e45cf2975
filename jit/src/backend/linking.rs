//! The addresses in machine code that depend on where it is placed.

use cranelift_codegen::binemit::Reloc;
use cranelift_codegen::ir::{ExternalName, Function, LibCall, UserExternalName};
use cranelift_codegen::isa::TargetIsa;
use cranelift_codegen::{FinalizedMachReloc, FinalizedRelocTarget};
use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    /// The start of the code that has the link.
    Itself,
    Address(u64),
}

impl Target {
    pub fn name(self) -> UserExternalName {
        let address = if let Target::Address(address) = self { address } else { 0 };
        UserExternalName::new((address >> u32::BITS) as u32, address as u32)
    }

    fn named(name: &UserExternalName) -> Target {
        match u64::from(name.namespace) << u32::BITS | u64::from(name.index) {
            0 => Target::Itself,
            address => Target::Address(address),
        }
    }
}

/// Whether one instruction anywhere in `space` can call `address`.
pub fn is_within_reach(isa: &dyn TargetIsa, space: &Range<u64>, address: u64) -> bool {
    let reach = if isa.name() == "x64" { 1 << 30 } else { 1 << 26 };
    address.abs_diff(space.start).max(address.abs_diff(space.end)) < reach
}

/// What Cranelift calls on a processor that cannot round.
fn library_function(call: LibCall) -> Option<extern "C" fn(f64) -> f64> {
    extern "C" fn floor(float: f64) -> f64 {
        float.floor()
    }
    extern "C" fn ceil(float: f64) -> f64 {
        float.ceil()
    }
    extern "C" fn truncate(float: f64) -> f64 {
        float.trunc()
    }
    match call {
        LibCall::FloorF64 => Some(floor),
        LibCall::CeilF64 => Some(ceil),
        LibCall::TruncF64 => Some(truncate),
        _ => None,
    }
}

pub struct Link {
    offset: usize,
    kind: Reloc,
    target: Target,
    addend: i64,
}

impl Link {
    pub fn new(relocation: &FinalizedMachReloc, function: &Function) -> Option<Link> {
        let target = match relocation.target {
            FinalizedRelocTarget::ExternalName(ExternalName::User(name)) => {
                Target::named(&function.params.user_named_funcs()[name])
            }
            FinalizedRelocTarget::ExternalName(ExternalName::LibCall(call)) => {
                Target::Address(library_function(call)? as usize as u64)
            }
            _ => return None,
        };
        Some(Link { offset: relocation.offset as usize, kind: relocation.kind, target, addend: relocation.addend })
    }

    /// Completes `bytes`, which will lie at `start`. `None` if this link cannot be made.
    pub fn apply(&self, bytes: &mut [u8], start: u64) -> Option<()> {
        let base = if let Target::Address(address) = self.target { address } else { start };
        let target = base.wrapping_add_signed(self.addend);
        let (distance, bytes) = (target.wrapping_sub(start + self.offset as u64) as i64, &mut bytes[self.offset..]);
        match self.kind {
            Reloc::Abs8 => *bytes.first_chunk_mut()? = target.to_le_bytes(),
            Reloc::X86CallPCRel4 => *bytes.first_chunk_mut()? = i32::try_from(distance).ok()?.to_le_bytes(),
            Reloc::Arm64Call => {
                const FIELD: u32 = (1 << 26) - 1;
                let words = Some(distance / 4).filter(|words| words.unsigned_abs() <= u64::from(FIELD / 2))?;
                let instruction = bytes.first_chunk_mut()?;
                *instruction = (u32::from_le_bytes(*instruction) | words as u32 & FIELD).to_le_bytes();
            }
            _ => return None,
        }
        Some(())
    }
}
