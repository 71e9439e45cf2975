//! Calls of the runtime and of other compiled code.

use super::{FLAGS, Lowering, WORD, type_of};
use crate::backend::linking::{self, Target};
use crate::backend::{Note, words};
use crate::insight::HelperCall;
use crate::ir::{Call, Callee, Repr};
use crate::runtime::NativeFrame;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{
    AbiParam, ExtFuncData, ExternalName, Inst, InstBuilder, SigRef, Signature, Type, Value as Clif,
};
use cranelift_codegen::isa::CallConv;
use std::mem::offset_of;
use tancho_vm::{Code, Gc, Vm};

impl Lowering<'_> {
    /// Tells the profiler that a helper, which has no activation, is entered or has returned.
    fn mark_helper(&mut self, is_entered: bool) {
        if self.graph.is_sampled {
            let origin = self.notes.iter().rev().find_map(Note::origin).filter(|_| is_entered);
            let mark = origin.map_or(HelperCall::NONE, |origin| HelperCall::new(self.graph.unit, origin));
            let (mark, slot) = (self.address(mark.0), self.address(HelperCall::slot_address()));
            self.out.ins().store(FLAGS, mark, slot, 0);
        }
    }

    fn signature(&mut self, signature: Signature) -> SigRef {
        self.signatures.iter().find(|known| known.0 == signature).map(|known| known.1).unwrap_or_else(|| {
            let imported = self.out.import_signature(signature.clone());
            self.signatures.push((signature, imported));
            imported
        })
    }

    /// Calls one of the runtime's slow paths, keeping every register, and gives its result.
    pub fn slow_path(&mut self, (name, address): (&str, u64), argument: Clif) -> Clif {
        self.remark(format_args!("{name}"));
        let args = [self.out.ins().stack_addr(I64, self.frame, 0), argument, self.address(address)];
        self.mark_helper(true);
        self.call_target(Target::Address(self.graph.code_space.start), words(args.len(), CallConv::PreserveAll), &args);
        self.mark_helper(false);
        let (offset, zero) = (offset_of!(NativeFrame, result) as i32, self.address(0));
        let result = self.out.ins().stack_load(I64, I64, self.frame, offset);
        // The word is seldom written, so it would keep its object alive through many later calls.
        self.out.ins().stack_store(I64, zero, self.frame, offset);
        result
    }

    pub fn pack(&mut self, values: &[Clif]) -> Clif {
        let start = self.graph.homes.count as usize * WORD;
        for (index, &value) in values.iter().enumerate() {
            self.out.ins().stack_store(I64, value, self.words, (start + index * WORD) as i32);
        }
        self.out.ins().stack_addr(I64, self.words, start as i32)
    }

    pub fn signature_of(&self, args: &[Clif], result: Type) -> Signature {
        let params = args.iter().map(|&arg| AbiParam::new(self.out.func.dfg.value_type(arg))).collect();
        Signature { params, returns: vec![AbiParam::new(result)], call_conv: self.convention }
    }

    pub fn call_target(&mut self, target: Target, signature: Signature, args: &[Clif]) -> Inst {
        let signature = self.signature(signature);
        if let Target::Address(address) = target
            && !linking::is_within_reach(self.isa, &self.graph.code_space, address)
        {
            let address = self.address(address);
            return self.out.ins().call_indirect(signature, address, args);
        }
        let known = self.functions.iter().find(|known| (known.0, known.1) == (target, signature)).map(|known| known.2);
        let function = known.unwrap_or_else(|| {
            let name = ExternalName::user(self.out.func.declare_imported_user_function(target.name()));
            let function = self.out.import_function(ExtFuncData { name, signature, colocated: true, patchable: false });
            self.functions.push((target, signature, function));
            function
        });
        self.out.ins().call(function, args)
    }

    pub fn call(&mut self, call: &Call, mut args: Vec<Clif>, result: Repr) -> Clif {
        let frame = self.out.ins().stack_addr(I64, self.frame, 0);
        if call.site != 0 {
            let site = self.address(call.site);
            self.out.ins().stack_store(I64, site, self.frame, offset_of!(NativeFrame, frame.link.place) as i32);
        }
        let mut signature = self.signature_of(&args, type_of(result));
        let target = match call.callee {
            Callee::Pure(address) => Ok(Target::Address(address)),
            Callee::Leaf(address)
            | Callee::Deferred(address)
            | Callee::Runtime(address)
            | Callee::Clobbering(address) => {
                // The collector walks the chain, so even a leaf must not see a frame that has returned.
                let caller = offset_of!(NativeFrame, frame.link.caller) as i32;
                let innermost =
                    if call.site == 0 { self.out.ins().stack_load(I64, I64, self.frame, caller) } else { frame };
                let vm = self.address(self.graph.vm);
                self.out.ins().store(FLAGS, innermost, vm, offset_of!(Vm, frame) as i32);
                Ok(Target::Address(address))
            }
            Callee::Code => {
                let code = std::mem::replace(&mut args[0], frame);
                self.out.ins().stack_store(I64, code, self.frame, offset_of!(NativeFrame, frame.callee) as i32);
                Err(self.out.ins().load(I64, FLAGS, code, (Gc::<Code>::DATA_OFFSET + offset_of!(Code, entry)) as i32))
            }
            // Parameters that the code does not have are left as they are, which the C convention allows.
            Callee::Itself => {
                args[0] = frame;
                Ok(Target::Itself)
            }
        };
        if matches!(call.callee, Callee::Clobbering(_)) && self.isa.name() == "x64" {
            // It passes words as C does, and keeps no register.
            signature.call_conv = CallConv::Winch;
        }
        let is_helper = matches!(call.callee, Callee::Pure(_) | Callee::Leaf(_) | Callee::Deferred(_));
        is_helper.then(|| self.mark_helper(true));
        self.remark(format_args!("{}", if call.callee == Callee::Itself { "this unit" } else { &call.name }));
        let instruction = match target {
            Ok(target) => self.call_target(target, signature, &args),
            Err(entry) => {
                let signature = self.signature(signature);
                self.out.ins().call_indirect(signature, entry, &args)
            }
        };
        let returned = self.out.inst_results(instruction)[0];
        is_helper.then(|| self.mark_helper(false));
        self.start_stretch();
        returned
    }
}
