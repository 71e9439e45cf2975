//! A Range is a plain object whose first hidden variables are `%begin`, `%end` and `%exclusive`.

use crate::object::{self, Shape};
use crate::{R, Value, bail, class, id, send, try_send};

#[derive(Clone, Copy)]
pub struct Range {
    pub first: Value,
    pub last: Value,
    pub exclusive: bool,
}

impl Range {
    /// The shape of a range literal.
    pub fn shape() -> Shape {
        crate::shared!(static SHAPE: Shape = {
            let names = [id!("%begin"), id!("%end"), id!("%exclusive")];
            names.into_iter().try_fold(Shape::root(names.len()), Shape::with).expect("room for the first shapes")
        });
        SHAPE.with(|shape| *shape)
    }

    /// `first..last`, checking that the ends can be compared.
    pub fn build(self) -> R {
        let Range { first, last, .. } = self;
        let plain = (first.is_fixnum() && last.is_fixnum()) || first.is_nil() || last.is_nil();
        if !plain && send(first, id!("<=>"), &[last])?.is_nil() {
            bail!(ARGUMENT_ERROR, "bad value for range");
        }
        let slots = [first, last, self.exclusive.into()];
        let range = object::allocate(class::RANGE, Shape::root(slots.len()));
        // SAFETY: the shape has these three inline slots.
        unsafe {
            object::Slot::Inline(1).address(range).cast::<[Value; 3]>().write(slots);
            object::set_layout(range, Range::shape().layout());
        }
        Ok(range.freeze())
    }

    /// The parts of an initialised Range.
    #[inline]
    pub fn of(value: Value) -> Option<Range> {
        let [first, last, exclusive] = if value.shape()? == Range::shape() {
            // SAFETY: the shape has these three inline slots.
            unsafe { object::Slot::Inline(1).address(value).cast::<[Value; 3]>().read() }
        } else {
            [value.find_ivar(id!("%begin"))?, value.ivar(id!("%end")), value.find_ivar(id!("%exclusive"))?]
        };
        (value.class_id() == class::RANGE || value.is_a(class::RANGE)).then_some(Range {
            first,
            last,
            exclusive: exclusive.is_truthy(),
        })
    }

    /// The parts of a Range, or of an object that stands in for one as an index.
    #[inline]
    pub fn like(value: Value) -> R<Option<Range>> {
        match Range::of(value) {
            None if value.is_heap() => Range::by_asking(value),
            known => Ok(known),
        }
    }

    #[cold]
    fn by_asking(value: Value) -> R<Option<Range>> {
        if value.is::<crate::Str>() || value.is_a(class::NUMERIC) || value.is_a(class::ENUMERATOR) {
            return Ok(None);
        }
        let Some(first) = try_send(value, id!("begin"), &[])? else { return Ok(None) };
        let Some(last) = try_send(value, id!("end"), &[])? else { return Ok(None) };
        Ok(try_send(value, id!("exclude_end?"), &[])?.map(|it| Range { first, last, exclusive: it.is_truthy() }))
    }

    /// The start and count that this range selects in a sequence of `len` items, as `[]` reads it.
    pub fn within(self, len: usize) -> R<Option<(usize, usize)>> {
        let span = self.span(len)?.filter(|&(start, _)| start <= len);
        Ok(span.map(|(start, count)| (start, count.min(len - start))))
    }

    /// Like `within`, but neither end is held to `len`. `None` if the start is before the beginning.
    #[inline]
    pub fn span(self, len: usize) -> R<Option<(usize, usize)>> {
        let resolve = |index: i64| if index < 0 { index + len as i64 } else { index };
        let start = resolve(self.first.non_nil().map_or(Ok(0), Value::to_i64)?);
        let end = match self.last.non_nil() {
            Some(last) => resolve(last.to_i64()?).saturating_add(!self.exclusive as i64),
            None => len as i64,
        };
        Ok((start >= 0).then(|| (start as usize, end.saturating_sub(start).max(0) as usize)))
    }
}
