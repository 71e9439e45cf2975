//! Kernel, Module, Proc, Exception and the rest of the object model.
