//! The VM's data structures against simple models, under seeded random operations and frequent collections.
//!
//! A process has one VM, so one test runs them all. `TANCHO_SEED` picks other operations.

mod control_groups;
mod hash;
mod heap;
mod shapes;
mod small_blocks;
mod strings;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use std::fmt::Debug;
use tancho_vm::{Hooks, context, vm};

/// Runs `model` on lists of operations. A failure gives the shortest list that still fails.
fn check<T: Debug>(operation: impl Strategy<Value = T>, model: fn(&[T])) -> Result<(), String> {
    let seed = std::env::var("TANCHO_SEED").map_or(0, |seed| seed.parse::<u64>().expect("a number"));
    let random = TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(4));
    let config = Config { cases: 200, failure_persistence: None, ..Config::default() };
    let run = |operations: Vec<T>| {
        model(&operations);
        Ok(())
    };
    let operations = prop::collection::vec(operation, 0..150);
    TestRunner::new_with_rng(config, random).run(&operations, run).map_err(|failure| failure.to_string())
}

#[test]
fn data_structures_behave_like_their_models() {
    tancho_vm::boot(Hooks {
        interpret: |_, _, _, _| unreachable!("no Ruby code runs"),
        changed: |_| {},
        serve_interrupt: || Ok(()),
        flush_output: || {},
    });
    let (sender, results) = std::sync::mpsc::channel();
    context::run_main(move || {
        vm().heap.verifies = true;
        vm().heap.set_stress(97);
        _ = sender.send([
            ("Hash", check(hash::operation(), hash::model)),
            ("strings", check(strings::operation(), strings::model)),
            ("shapes", check(shapes::operation(), shapes::model)),
            ("the heap", check(heap::operation(), heap::model)),
            ("small blocks", check(small_blocks::operation(), small_blocks::model)),
            ("destructors", heap::check_that_garbage_was_dropped()),
        ]);
    });
    for (subject, result) in results.recv().expect("the VM ran to the end") {
        assert_eq!(result, Ok(()), "{subject}");
    }
}
