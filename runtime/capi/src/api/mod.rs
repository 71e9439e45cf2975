//! The functions of the API that are hot, or that need the VM's insides. Each `pub fn rb_*` is exported to C.

pub mod array;
pub mod block;
pub mod call;
pub mod class;
pub mod data;
pub mod debug;
pub mod encoding;
pub mod exception;
pub mod hash;
pub mod number;
pub mod object;
pub mod record;
pub mod regexp;
pub mod sampling;
pub mod string;
pub mod symbol;
pub mod thread;
pub mod variables;
