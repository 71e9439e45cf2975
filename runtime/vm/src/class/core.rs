//! The classes and modules that the VM itself names. They have fixed ids.

use super::{Allocator, ClassId, Module, ModuleKind, constants};
use crate::{Array, Hash, Id, Str, Value, heap};

enum Place {
    Root,
    Below(ClassId),
    Module,
}

macro_rules! core_classes {
    ($($constant:ident = $path:literal: $place:expr,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Order { $($constant),* }

        $(pub const $constant: ClassId = ClassId(Order::$constant as u32 + 1);)*

        const CORE_CLASSES: &[(&str, Place)] = {
            use Place::*;
            &[$(($path, $place)),*]
        };
    };
}

core_classes! {
    BASIC_OBJECT = "BasicObject": Root,
    OBJECT = "Object": Below(BASIC_OBJECT),
    MODULE = "Module": Below(OBJECT),
    CLASS = "Class": Below(MODULE),
    REFINEMENT = "Refinement": Below(MODULE),
    KERNEL = "Kernel": Module,
    COMPARABLE = "Comparable": Module,
    ENUMERABLE = "Enumerable": Module,
    PRIMITIVE = "Primitive": Module,
    NIL_CLASS = "NilClass": Below(OBJECT),
    TRUE_CLASS = "TrueClass": Below(OBJECT),
    FALSE_CLASS = "FalseClass": Below(OBJECT),
    NUMERIC = "Numeric": Below(OBJECT),
    INTEGER = "Integer": Below(NUMERIC),
    FLOAT = "Float": Below(NUMERIC),
    RATIONAL = "Rational": Below(NUMERIC),
    COMPLEX = "Complex": Below(NUMERIC),
    MATH = "Math": Module,
    RANDOM = "Random": Below(OBJECT),
    STRING = "String": Below(OBJECT),
    SYMBOL = "Symbol": Below(OBJECT),
    ENCODING = "Encoding": Below(OBJECT),
    REGEXP = "Regexp": Below(OBJECT),
    MATCH_DATA = "MatchData": Below(OBJECT),
    ARRAY = "Array": Below(OBJECT),
    HASH = "Hash": Below(OBJECT),
    RANGE = "Range": Below(OBJECT),
    STRUCT = "Struct": Below(OBJECT),
    DATA = "Data": Below(OBJECT),
    ENUMERATOR = "Enumerator": Below(OBJECT),
    SET = "Set": Below(OBJECT),
    PROC = "Proc": Below(OBJECT),
    METHOD = "Method": Below(OBJECT),
    UNBOUND_METHOD = "UnboundMethod": Below(OBJECT),
    BINDING = "Binding": Below(OBJECT),
    IO = "IO": Below(OBJECT),
    FILE = "File": Below(IO),
    DIR = "Dir": Below(OBJECT),
    TIME = "Time": Below(OBJECT),
    THREAD = "Thread": Below(OBJECT),
    FIBER = "Fiber": Below(OBJECT),
    PROCESS = "Process": Module,
    EXCEPTION = "Exception": Below(OBJECT),
    NO_MEMORY_ERROR = "NoMemoryError": Below(EXCEPTION),
    SCRIPT_ERROR = "ScriptError": Below(EXCEPTION),
    LOAD_ERROR = "LoadError": Below(SCRIPT_ERROR),
    NOT_IMPLEMENTED_ERROR = "NotImplementedError": Below(SCRIPT_ERROR),
    SYNTAX_ERROR = "SyntaxError": Below(SCRIPT_ERROR),
    SECURITY_ERROR = "SecurityError": Below(EXCEPTION),
    SIGNAL_EXCEPTION = "SignalException": Below(EXCEPTION),
    INTERRUPT = "Interrupt": Below(SIGNAL_EXCEPTION),
    SYSTEM_EXIT = "SystemExit": Below(EXCEPTION),
    SYSTEM_STACK_ERROR = "SystemStackError": Below(EXCEPTION),
    STANDARD_ERROR = "StandardError": Below(EXCEPTION),
    ARGUMENT_ERROR = "ArgumentError": Below(STANDARD_ERROR),
    UNCAUGHT_THROW_ERROR = "UncaughtThrowError": Below(ARGUMENT_ERROR),
    ENCODING_ERROR = "EncodingError": Below(STANDARD_ERROR),
    COMPATIBILITY_ERROR = "Encoding::CompatibilityError": Below(ENCODING_ERROR),
    FIBER_ERROR = "FiberError": Below(STANDARD_ERROR),
    IO_ERROR = "IOError": Below(STANDARD_ERROR),
    EOF_ERROR = "EOFError": Below(IO_ERROR),
    INDEX_ERROR = "IndexError": Below(STANDARD_ERROR),
    KEY_ERROR = "KeyError": Below(INDEX_ERROR),
    STOP_ITERATION = "StopIteration": Below(INDEX_ERROR),
    CLOSED_QUEUE_ERROR = "ClosedQueueError": Below(STOP_ITERATION),
    LOCAL_JUMP_ERROR = "LocalJumpError": Below(STANDARD_ERROR),
    NAME_ERROR = "NameError": Below(STANDARD_ERROR),
    NO_METHOD_ERROR = "NoMethodError": Below(NAME_ERROR),
    RANGE_ERROR = "RangeError": Below(STANDARD_ERROR),
    FLOAT_DOMAIN_ERROR = "FloatDomainError": Below(RANGE_ERROR),
    REGEXP_ERROR = "RegexpError": Below(STANDARD_ERROR),
    RUNTIME_ERROR = "RuntimeError": Below(STANDARD_ERROR),
    FROZEN_ERROR = "FrozenError": Below(RUNTIME_ERROR),
    SYSTEM_CALL_ERROR = "SystemCallError": Below(STANDARD_ERROR),
    THREAD_ERROR = "ThreadError": Below(STANDARD_ERROR),
    TYPE_ERROR = "TypeError": Below(STANDARD_ERROR),
    ZERO_DIVISION_ERROR = "ZeroDivisionError": Below(STANDARD_ERROR),
    NO_MATCHING_PATTERN_ERROR = "NoMatchingPatternError": Below(STANDARD_ERROR),
    NO_MATCHING_PATTERN_KEY_ERROR = "NoMatchingPatternKeyError": Below(NO_MATCHING_PATTERN_ERROR),
}

pub(super) const LAST_CORE_CLASS: ClassId = ClassId(CORE_CLASSES.len() as u32);

pub(crate) fn boot() {
    let make = |(_, place): &(&str, Place)| match place {
        Place::Root => Module::bare(CLASS, ModuleKind::Class, None),
        Place::Below(superclass) => Module::bare(CLASS, ModuleKind::Class, Some(**superclass)),
        Place::Module => Module::bare(MODULE, ModuleKind::Module, None),
    };
    let modules: Vec<Module> = CORE_CLASSES.iter().map(make).map(heap::keep_forever).collect();
    for (&module, (path, _)) in modules.iter().zip(CORE_CLASSES) {
        if module.is_class() {
            module.metaclass();
        }
        if module == *PRIMITIVE { module.edit().name = Some(Str::ascii(path)) } else { install(path, module) }
    }
    let enumerables = [ARRAY, HASH, RANGE, STRUCT, ENUMERATOR, SET, IO, DIR].map(|class| (class, ENUMERABLE));
    let comparables = [NUMERIC, STRING, SYMBOL, TIME].map(|class| (class, COMPARABLE));
    for (class, module) in [(OBJECT, KERNEL)].into_iter().chain(enumerables).chain(comparables) {
        class.edit().chain.push(module);
        module.bookkeeping().includers.push(class);
    }
    ARRAY.set_allocator(Allocator::Custom(|class| Ok(Array::with_class(class).value())));
    HASH.set_allocator(Allocator::Custom(|class| Ok(Hash::with_class(class).value())));
    STRING.set_allocator(Allocator::Custom(|class| Ok(Str::with_class(class).value())));
    for class in [NIL_CLASS, TRUE_CLASS, FALSE_CLASS, INTEGER, FLOAT, SYMBOL, PROC, MODULE] {
        class.set_allocator(Allocator::Undefined);
    }
    BASIC_OBJECT.set_allocator(Allocator::Plain);
}

fn split_path(path: &str) -> (Option<Module>, Id) {
    match memchr::memrchr(b':', path.as_bytes()) {
        Some(colon) => (find(&path[..colon - 1]), Id::new(&path[colon + 1..])),
        None => (Some(*OBJECT), Id::new(path)),
    }
}

fn install(path: &str, module: Module) {
    let (outer, name) = split_path(path);
    module.edit().name = Some(Str::ascii(path).deduplicate());
    module.edit().is_inside_primitive = outer.is_some_and(Module::is_primitive);
    constants::define(outer.unwrap_or_else(|| panic!("no module encloses {path}")), name, module.value());
}

/// The class or module at a path such as `File::Stat`, without autoloading.
pub fn find(path: &str) -> Option<Module> {
    if path == "Primitive" {
        return Some(*PRIMITIVE);
    }
    let (outer, name) = split_path(path);
    if outer == Some(*PRIMITIVE) {
        return Some(primitive_area(name));
    }
    constants::own_value(outer?, name)?.cast()
}

/// `Primitive::Area`, a module of helpers for built-in Ruby. It exists from its first mention.
pub fn primitive_area(name: Id) -> Module {
    constants::own_value(*PRIMITIVE, name).and_then(Value::cast).unwrap_or_else(|| {
        let area = heap::keep_forever(Module::new_module(*MODULE));
        install(&format!("Primitive::{name}"), area);
        area
    })
}

impl Module {
    /// Whether programs cannot see it: `Primitive`, an `internal` class, something inside those, or their singleton class.
    pub fn is_primitive(self) -> bool {
        let subject = self.attached().and_then(Value::cast::<Module>).unwrap_or(self);
        subject == *PRIMITIVE || subject.data().is_inside_primitive
    }
}

/// A class or module that the core library has defined.
pub fn expect(path: &str) -> Module {
    find(path).unwrap_or_else(|| panic!("{path} is not defined"))
}

/// Finds or makes a class of the core library. No hook runs, and it is never collected.
pub fn define(path: &str, superclass: impl Into<Module>) -> Module {
    define_with(path, || Module::new_class(superclass.into()))
}

/// Finds or makes a module of the core library.
pub fn define_module(path: &str) -> Module {
    define_with(path, || Module::new_module(*MODULE))
}

fn define_with(path: &str, make: impl FnOnce() -> Module) -> Module {
    find(path).unwrap_or_else(|| {
        let module = heap::keep_forever(make());
        install(path, module);
        module
    })
}
