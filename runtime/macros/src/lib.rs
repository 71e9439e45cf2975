//! The attribute that declares a builtin method.
