//! The general engine: Oniguruma, behind a safe interface.

use super::{Charset, Direction, Outcome, Query, spelling};
use crate::syntax::{Node, Parsed};
use onig_sys as onig;
use std::ptr;

pub struct Oniguruma {
    regex: onig::OnigRegex,
    region: *mut onig::OnigRegion,
    limits: *mut onig::OnigMatchParam,
}

impl Oniguruma {
    pub fn compile(root: &Node, charset: Charset) -> Parsed<Oniguruma> {
        let source = spelling::spell(root, charset);
        let source = source.as_ptr_range();
        let mut regex = ptr::null_mut();
        let mut detail = onig::OnigErrorInfo { enc: ptr::null_mut(), par: ptr::null_mut(), par_end: ptr::null_mut() };
        // SAFETY: every pointer is to a live local or static, and the message buffer has the documented size.
        unsafe {
            onig::onig_initialize(ptr::null_mut(), 0);
            onig::onig_initialize_encoding(charset.0);
            onig::onig_set_retry_limit_in_match(0);
            let syntax = &raw mut onig::OnigSyntaxRuby;
            // The parser has checked look-behinds, and case folding may still vary their length.
            (*syntax).behavior |= onig::ONIG_SYN_VARIABLE_LEN_LOOK_BEHIND;
            let status = onig::onig_new(&mut regex, source.start, source.end, 0, charset.0, syntax, &mut detail);
            if status != 0 {
                let mut message = [0u8; onig::ONIG_MAX_ERROR_MESSAGE_LEN as usize];
                let len = onig::onig_error_code_to_str(message.as_mut_ptr(), status, &mut detail);
                return Err(String::from_utf8_lossy(&message[..len as usize]).into());
            }
            Ok(Oniguruma { regex, region: onig::onig_region_new(), limits: onig::onig_new_match_param() })
        }
    }

    /// Gives up after backtracking `budget` times.
    pub fn run(&mut self, query: Query, budget: u64, slots: &mut [u32]) -> Outcome {
        let Oniguruma { regex, region, limits } = *self;
        let std::ops::Range { start, end } = query.text.as_ptr_range();
        let at = query.text[query.position..].as_ptr();
        // SAFETY: the pointers are within the text, which is valid in the pattern's encoding.
        let status = unsafe {
            onig::onig_set_retry_limit_in_search_of_match_param(limits, budget as _);
            match query.direction {
                Direction::Forward => onig::onig_search_with_param(regex, start, end, at, end, region, 0, limits),
                Direction::Backward => onig::onig_search_with_param(regex, start, end, at, start, region, 0, limits),
                Direction::Anchored => onig::onig_match_with_param(regex, start, end, at, region, 0, limits),
            }
        };
        match status {
            0.. => {}
            onig::ONIG_MISMATCH => return Outcome::Failed,
            onig::ONIGERR_RETRY_LIMIT_IN_SEARCH_OVER => return Outcome::OverBudget,
            _ => return Outcome::OutOfMemory,
        }
        // SAFETY: a match fills `num_regs` entries of both arrays.
        let (starts, ends) = unsafe {
            let count = (*region).num_regs as usize;
            (std::slice::from_raw_parts((*region).beg, count), std::slice::from_raw_parts((*region).end, count))
        };
        for ((pair, &start), &end) in slots.chunks_exact_mut(2).zip(starts).zip(ends) {
            pair.copy_from_slice(&[start as u32, end as u32]);
        }
        Outcome::Matched
    }
}

impl Drop for Oniguruma {
    fn drop(&mut self) {
        // SAFETY: this value owns all three.
        unsafe {
            onig::onig_free(self.regex);
            onig::onig_region_free(self.region, 1);
            onig::onig_free_match_param(self.limits);
        }
    }
}
