//! Array, Hash, Range, Struct and their kin.
