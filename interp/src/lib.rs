//! The direct-threaded interpreter.
