//! Where in its line an instruction is, for error reports. Code keeps only lines, so the file is compiled again.

use ruby_prism::{Location, Node, Visit};
use std::ops::Range;
use tancho_frontend::{Insn, Iseq, IseqKind, Options};
use tancho_vm::backtrace::Line;
use tancho_vm::{Array, Gc, Id, Str, Value, id, ruby};

/// The method or constant that an instruction names.
fn name_in(insn: &Insn) -> Option<Id> {
    match insn {
        Insn::Call { call, .. } => Some(call.name),
        Insn::Binary { op, .. } => Some(Id::new(op.method_name())),
        Insn::Unary { op, .. } => Some(Id::new(op.method_name())),
        Insn::SetIndex { .. } => Some(id!("[]=")),
        Insn::GetConst { name, .. } | Insn::GetScopedConst { name, .. } => Some(*name),
        _ => None,
    }
}

/// The counters of `Coverage` move instructions, but leave these in their order.
fn names(iseq: &Iseq) -> impl Iterator<Item = (usize, Id)> {
    iseq.insns.iter().enumerate().filter_map(|(pc, insn)| Some((pc, name_in(insn)?)))
}

fn is_same_body(old: &Iseq, new: &Iseq) -> bool {
    (old.kind, old.first_line, &old.locals) == (new.kind, new.first_line, &new.locals)
        && names(old).map(|(_, name)| name).eq(names(new).map(|(_, name)| name))
}

/// The offset in `text` of an instruction, and the name in it, unless that is in doubt.
fn find_instruction(iseq: &Iseq, pc: usize, text: &[u8]) -> Option<(u32, Id)> {
    let ordinal = names(iseq).position(|(at, _)| at == pc)?;
    let options = Options { offsets_for_lines: true, ..tancho_objects::program::default_options() };
    let program = tancho_frontend::compile(text, &options).ok()?;
    let (mut pending, mut found) = (vec![&program.iseq], Vec::new());
    while let Some(other) = pending.pop() {
        pending.extend(&other.children);
        found.extend(is_same_body(iseq, other).then_some(other));
    }
    let [same] = found[..] else { return None };
    names(same).nth(ordinal).map(|(pc, name)| (same.lines[pc] as u32, name))
}

fn range(location: Location) -> Range<u32> {
    location.start()..location.end()
}

/// The name with the operator before it, unless that is on another line.
fn with_operator(operator: Option<Location>, name: Range<u32>, text: &[u8]) -> Range<u32> {
    let is_on_line = |start: &u32| !text[*start as usize..name.start as usize].contains(&b'\n');
    operator.map(|operator| operator.start()).filter(is_on_line).unwrap_or(name.start)..name.end
}

/// The name and the arguments of `node`, if it is what the instruction at `offset` came from.
fn parts(node: &Node, offset: u32, name: &[u8], text: &[u8]) -> Option<(Range<u32>, Option<Range<u32>>)> {
    let of_update =
        |operator: Location, value: Node| (operator.start()..operator.end() - 1, Some(range(value.location())));
    if let Some(call) = node.as_call_node() {
        let message =
            call.message_loc().filter(|message| message.start() == offset && call.name().as_slice() == name)?;
        let end = call.equal_loc().map_or(message.end(), |equal| equal.end());
        let arguments = call.arguments().map(|arguments| range(arguments.location()));
        Some((with_operator(call.call_operator_loc(), offset..end, text), arguments))
    } else if node.location().start() != offset {
        None
    } else if let Some(constant) = node.as_constant_read_node() {
        (constant.name().as_slice() == name).then(|| (range(node.location()), None))
    } else if let Some(path) = node.as_constant_path_node() {
        (path.name()?.as_slice() == name)
            .then(|| (with_operator(Some(path.delimiter_loc()), range(path.name_loc()), text), None))
    } else if let Some(write) = node.as_local_variable_operator_write_node() {
        Some(of_update(write.binary_operator_loc(), write.value()))
    } else if let Some(write) = node.as_instance_variable_operator_write_node() {
        Some(of_update(write.binary_operator_loc(), write.value()))
    } else if let Some(write) = node.as_index_operator_write_node() {
        let index = (write.opening_loc().start()..write.closing_loc().end(), None);
        Some(if name.starts_with(b"[]") { index } else { of_update(write.binary_operator_loc(), write.value()) })
    } else {
        let write = node.as_call_operator_write_node()?;
        let attribute = (with_operator(write.call_operator_loc(), range(write.message_loc()?), text), None);
        Some(if write.binary_operator().as_slice() == name {
            of_update(write.binary_operator_loc(), write.value())
        } else {
            attribute
        })
    }
}

/// What names `node`, if it is the definition of `iseq`.
fn heading(node: &Node, iseq: &Iseq, text: &[u8]) -> Option<Range<u32>> {
    let heading = match iseq.kind {
        IseqKind::Method => {
            let method = node
                .as_def_node()
                .filter(|method| iseq.name.is_some_and(|name| *name.bytes() == *method.name().as_slice()))?;
            with_operator(method.operator_loc(), range(method.name_loc()), text)
        }
        _ => range(
            node.as_lambda_node()
                .map(|lambda| lambda.operator_loc())
                .or_else(|| Some(node.as_block_node()?.opening_loc()))?,
        ),
    };
    (node.location().start_line() == iseq.first_line).then_some(heading)
}

struct Search<F>(F, Vec<Range<u32>>);

impl<'pr, F: Fn(&Node<'pr>) -> Option<Range<u32>>> Visit<'pr> for Search<F> {
    fn visit_branch_node_enter(&mut self, node: Node<'pr>) {
        self.1.extend(self.0(&node));
    }

    fn visit_leaf_node_enter(&mut self, node: Node<'pr>) {
        self.visit_branch_node_enter(node);
    }
}

/// What `pick` finds in the innermost node for which it finds anything.
fn search(text: &[u8], pick: impl Fn(&Node) -> Option<Range<u32>>) -> Option<Range<u32>> {
    tancho_frontend::with_large_stack(|_| {
        let (tree, mut search) = (ruby_prism::parse(text), Search(pick, Vec::new()));
        search.visit(&tree.node());
        search.1.pop()
    })
}

/// The first byte of `text`, and the one after the last, of the `:name` or `:args` at a backtrace's location.
#[ruby("Primitive::Spots.locate")]
fn locate(_: Value, location: Gc<Line>, text: Str, part: Id) -> Option<Array> {
    let ((code, pc), text) = (location.place()?, text.bytes());
    let spot = if pc as usize >= code.iseq.insns.len() {
        search(text, |node| heading(node, &code.iseq, text))?
    } else {
        let (offset, name) = find_instruction(&code.iseq, pc as usize, text)?;
        let (name, wants_name) = (name.bytes(), part == id!("name"));
        search(text, |node| {
            parts(node, offset, &name, text).and_then(|(name, args)| if wants_name { Some(name) } else { args })
        })?
    };
    Some(Array::pair(spot.start, spot.end))
}
