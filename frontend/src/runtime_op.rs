//! The operations behind `Insn::Runtime`. Each comment starts with the arguments.

use crate::Id;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub enum RuntimeOp {
    /// (array, items...) Appends to a fresh Array, and returns it.
    ArrayPush,
    /// (array, other) Appends an Array to a fresh Array, and returns the latter.
    ArrayConcat,
    /// (array) A fresh copy.
    ArrayCopy,
    /// (array) A fresh Array without the first `before` and the last `after` items.
    ArrayMiddle { before: u16, after: u16 },
    /// (array) Target `index` of the `after` that follow a splat, in a multiple assignment.
    ArrayPost { before: u16, after: u16, index: u16 },
    /// (hash, key, value, ...) Stores into a fresh Hash, and returns it.
    HashInsert,
    /// (hash, other) `**other` into a fresh Hash, and returns the latter. `other` may be nil.
    HashMerge,
    /// (value) The lone operand of `**`: nil and Hashes stay, anything else gets `to_hash`.
    ToHash,
    /// (string) The Symbol.
    Intern,
    /// (string) Notes where a literal is, for `--debug-frozen-string-literal`, and returns it.
    NoteOrigin { line: i32, frozen: bool },
    /// (parts...) A Regexp from string literals and results of `Stringify`. `flags` as in `Literal::Regexp`.
    NewRegexp { flags: u32 },

    /// (value) Sets a constant in the lexical scope.
    SetConst(Id),
    /// (scope, value)
    SetScopedConst(Id),
    /// ()
    GetClassVariable(Id),
    /// (value)
    SetClassVariable(Id),
    /// () `$1`, `$2`, ...
    NthRef(u32),
    /// () A named group of `$~`, or nil if there is no match.
    NamedRef(Id),
    /// () State that lasts as long as the method's activation, such as a flip-flop's. Nil at first.
    /// The key is unique in the process.
    GetFrameState(#[serde(serialize_with = "crate::cache::encoding::refuse")] u32),
    /// (value)
    SetFrameState(u32),
    /// () Runs the block `child` the first time, and gives that result ever after: `/#{}/o` and `END`.
    Once { child: u32 },
    /// () Starts the main script, or an `eval`, that has locals: hands its environment to the Binding that gains them.
    ExposeScope,
    /// (proc) Registers an `END` block.
    AtExit,

    /// () Returns the name.
    DefineMethod { name: Id, child: u32 },
    /// (object) Returns the name.
    DefineSingletonMethod { name: Id, child: u32 },
    /// (object, for a singleton method) Defines `Iseq::deferred[index]`, and returns the name.
    DefineDeferred { name: Id, index: u32 },
    /// (scope if `scoped`, superclass if `inherits`) Opens the class and runs its body.
    DefineClass { name: Id, child: u32, scoped: bool, inherits: bool },
    /// (scope if `scoped`)
    DefineModule { name: Id, child: u32, scoped: bool },
    /// (object) `class << object`.
    OpenSingletonClass { child: u32 },
    /// `internal` in built-in Ruby: programs cannot see the definitions that follow.
    BeginInternal,
    /// (new_symbol, old_symbol)
    AliasMethod,
    /// (symbol)
    UndefMethod,
    /// ()
    AliasGlobal { new: Id, old: Id },

    /// () The `Defined*` operations give true or false.
    DefinedIvar(Id),
    /// ()
    DefinedGlobal(Id),
    /// ()
    DefinedClassVariable(Id),
    /// ()
    DefinedConst(Id),
    /// (scope)
    DefinedScopedConst(Id),
    /// (receiver) `explicit`: the call has a receiver, so visibility counts.
    DefinedMethod { name: Id, explicit: bool },
    /// ()
    DefinedSuper,

    /// (exception, patterns...) Whether a `rescue` list matches. No patterns means StandardError.
    RescueMatches,
    /// (exception, array) `rescue *array`.
    RescueMatchesAny,
    /// (subject, array) `when *array`. With (array) alone, whether any item is truthy.
    WhenMatchesAny,
    /// (previous) Sets `$!` back, on leaving a `rescue` clause.
    RestoreError,

    /// () Adds one to a counter of `Source::coverage`.
    Count(u32),
    /// () Sets such a counter, if it is zero.
    CountOnce(u32),
    /// () Counts a call of the running method, which is one of `Coverage::bodies`.
    CountCall(u32),
}
