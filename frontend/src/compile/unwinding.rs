//! Loops and jumps. A jump runs the cleanup of each construct that it leaves.

use super::arguments::argument_nodes;
use super::assembler::RegionId;
use super::collection::is_single;
use super::*;
use ruby_prism::ArgumentsNode;

#[derive(Clone, Copy)]
pub struct Loop {
    exit: Label,
    next: Label,
    redo: Label,
    result: Dst,
}

pub enum Construct<'pr> {
    Loop(Loop),
    /// Code whose `ensure` body is still to run.
    Ensured(Node<'pr>),
    /// A `rescue` clause, or an `ensure` body that runs during unwinding.
    Handling {
        previous_error: Reg,
        retry: Option<Label>,
    },
}

/// A construct that the current code is inside.
pub struct Control<'pr> {
    construct: Construct<'pr>,
    /// The region around the construct.
    region: RegionId,
}

impl<'pr> Compiler<'pr> {
    pub(super) fn protected(&mut self, kind: HandlerKind, reg: Reg, target: Label, body: impl FnOnce(&mut Self)) {
        let region = self.scope.code.region;
        self.scope.code.open_region(kind, reg, target);
        body(self);
        self.scope.code.region = region;
    }

    pub(super) fn inside(&mut self, construct: Construct<'pr>, body: impl FnOnce(&mut Self)) {
        self.scope.controls.push(Control { construct, region: self.scope.code.region });
        body(self);
        self.scope.controls.pop();
    }

    /// Leaves all but the outermost `kept` constructs, and then emits `jump`.
    fn leave(&mut self, kept: usize, jump: impl FnOnce(&mut Self)) {
        let region = self.scope.code.region;
        let mut left = Vec::new();
        while self.scope.controls.len() > kept
            && let Some(control) = self.scope.controls.pop()
        {
            self.scope.code.region = control.region;
            match &control.construct {
                Construct::Loop(_) => {}
                Construct::Ensured(body) => self.apart(|this| this.expression(body, None)),
                Construct::Handling { previous_error, .. } => self.restore_error(*previous_error),
            }
            left.push(control);
        }
        jump(self);
        self.scope.controls.extend(left.into_iter().rev());
        self.scope.code.region = region;
    }

    pub(super) fn restore_error(&mut self, previous: Reg) {
        self.runtime(None, RuntimeOp::RestoreError, &[previous]);
    }

    /// Repeats `body` while the truthiness of `predicate` is `sense`.
    pub(super) fn repeat(
        &mut self,
        node: &Node<'pr>,
        predicate: &Node<'pr>,
        sense: bool,
        body: Option<StatementsNode<'pr>>,
        body_first: bool,
        dst: Dst,
    ) {
        let result = dst.map(|_| self.scratch(dst));
        let (head, finished) = (self.label_here(), self.label());
        let labels = Loop { exit: self.label(), next: self.label(), redo: self.label(), result };
        self.inside(Construct::Loop(labels), |this| {
            let arm = this.loop_arm(node, body.as_ref());
            let in_predicate = this.declaring(|this| {
                if !body_first {
                    this.as_if_after(body.as_ref(), |this| this.branch(predicate, !sense, finished));
                }
            });
            this.bind(labels.redo);
            this.count_arm(arm, 0);
            this.statements(body, None);
            this.number_last(in_predicate);
            this.bind(labels.next);
            if body_first {
                this.branch(predicate, !sense, finished);
            }
            this.jump(head);
        });
        self.bind(finished);
        self.load(result, Immediate::Nil);
        self.bind(labels.exit);
        if let Some(result) = result {
            self.copy(dst, result);
        }
    }

    /// The innermost loop, and how many constructs a jump within it keeps.
    fn innermost_loop(&self) -> Option<(usize, Loop)> {
        self.scope.controls.iter().enumerate().rev().find_map(|(index, control)| match control.construct {
            Construct::Loop(labels) => Some((index + 1, labels)),
            _ => None,
        })
    }

    fn jump_value(&mut self, arguments: Option<ArgumentsNode<'pr>>) -> Reg {
        match &argument_nodes(arguments)[..] {
            [] => self.immediate(Immediate::Nil),
            // An `ensure` body may assign the local that is being returned.
            [value] if is_single(value) && !self.scope.controls.is_empty() => self.fresh_value(value),
            [value] if is_single(value) || value.as_keyword_hash_node().is_some() => self.value(value),
            values => {
                let array = self.temporary();
                self.array(values, Some(array));
                array
            }
        }
    }

    fn leave_frame(&mut self, src: Reg) {
        self.leave(0, |this| this.emit(Insn::Return { src }));
    }

    pub(super) fn return_statement(&mut self, arguments: Option<ArgumentsNode<'pr>>) {
        if self.scope.kind == IseqKind::Top && arguments.is_some() {
            let line = self.lines.line_at(self.position);
            self.warnings.push(Warning {
                line,
                message: "argument of top-level return is ignored".into(),
                verbose: false,
            });
        }
        let src = self.jump_value(arguments);
        self.return_value(src);
    }

    pub(super) fn return_value(&mut self, src: Reg) {
        if self.scope.is_lambda || matches!(self.scope.kind, IseqKind::Method | IseqKind::Top) {
            self.leave_frame(src);
        } else if self.scope.kind == IseqKind::SingletonClass {
            self.scope.has_return = true;
            let items = [src, self.immediate(Immediate::True)].into();
            let result = self.emit_value(|dst| Insn::NewArray { dst, items });
            self.leave_frame(result);
        } else {
            self.emit(Insn::BlockReturn { src });
        }
    }

    fn check_block_exit(&mut self, keyword: &str) {
        match self.scope.kind {
            IseqKind::Block => {}
            IseqKind::Eval => self.fail(&format!("Can't escape from eval with {keyword}")),
            _ => self.fail(&format!("Invalid {keyword}")),
        }
    }

    pub(super) fn break_statement(&mut self, arguments: Option<ArgumentsNode<'pr>>) {
        if let Some((kept, labels)) = self.innermost_loop() {
            let value = (arguments.is_some() || labels.result.is_some()).then(|| self.jump_value(arguments));
            return self.leave(kept, |this| {
                if let Some(value) = value {
                    this.copy(labels.result, value);
                }
                this.jump(labels.exit);
            });
        }
        self.check_block_exit("break");
        let src = self.jump_value(arguments);
        if self.scope.is_lambda {
            self.leave_frame(src);
        } else {
            self.scope.has_break = true;
            self.emit(Insn::Break { src });
        }
    }

    pub(super) fn next_statement(&mut self, arguments: Option<ArgumentsNode<'pr>>) {
        if let Some((kept, labels)) = self.innermost_loop() {
            if arguments.is_some() {
                self.jump_value(arguments);
            }
            return self.leave(kept, |this| this.jump(labels.next));
        }
        self.check_block_exit("next");
        let src = self.jump_value(arguments);
        self.move_to_end();
        self.leave_frame(src);
    }

    pub(super) fn redo_statement(&mut self) {
        let in_loop = self.innermost_loop().map(|(kept, labels)| (kept, labels.redo));
        match in_loop.or(self.scope.body_start.map(|start| (0, start))) {
            Some((kept, target)) => self.leave(kept, |this| this.jump(target)),
            None => {
                self.check_block_exit("redo");
                self.fail("Invalid redo");
            }
        }
    }

    pub(super) fn retry_statement(&mut self) {
        let clause =
            self.scope.controls.iter().enumerate().rev().find_map(|(index, control)| match control.construct {
                Construct::Handling { retry, .. } => Some((index, retry?)),
                _ => None,
            });
        match clause {
            Some((kept, target)) => self.leave(kept, |this| this.jump(target)),
            None => self.fail("Invalid retry"),
        }
    }
}
