//! What the counters of a source stand for, when it is compiled for `Coverage`.

use std::cell::Cell;

/// Which counters to compile in. By default there are none.
#[derive(Clone, Copy, Default, PartialEq, Debug)]
pub struct CoverageMode {
    pub lines: bool,
    /// Lines note only their first run.
    pub oneshot: bool,
    pub branches: bool,
    pub methods: bool,
}

/// The first line and column, and the last line and column. Columns count bytes.
pub type Extent = [i32; 4];

/// A construct with several ways on, such as `if`.
#[derive(Debug)]
pub struct Branching {
    pub kind: &'static str,
    pub extent: Extent,
    /// Their counters are consecutive.
    pub arms: Vec<(&'static str, Extent)>,
    pub first_counter: u32,
}

#[derive(Default, Debug)]
pub struct Coverage {
    pub last_line: i32,
    /// Each line that has code, with its counter.
    pub lines: foldhash::HashMap<i32, u32>,
    /// In the order in which CRuby numbers them.
    pub branchings: Vec<Branching>,
    /// The methods and blocks, by the operand of `RuntimeOp::CountCall`.
    pub bodies: Vec<Extent>,
    /// They do not move once the source is compiled.
    pub counters: Vec<Cell<u64>>,
}
