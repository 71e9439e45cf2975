//! Values, heap, classes, frames and calls.
