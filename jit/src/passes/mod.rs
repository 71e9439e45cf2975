//! What is left to do once the graph is built. Most optimisation happens while building it.

mod dead_code;
mod homes;
mod polls;
mod stack_check;

use crate::ir::{self, Graph};

type Pass = fn(&mut Graph);

/// Runs each pass. If `verifies`, checks the graph before the first and after each.
pub fn run(graph: &mut Graph, verifies: bool) -> Result<(), String> {
    let passes: [(&str, Pass); 5] = [
        ("building", |_| {}),
        ("stack check removal", stack_check::remove_if_unneeded),
        ("poll removal", polls::remove_from_short_loops),
        ("dead code removal", dead_code::remove),
        ("assigning homes", homes::assign),
    ];
    for (name, pass) in passes {
        pass(graph);
        if verifies {
            ir::verify(graph).map_err(|fault| format!("after {name}: {fault}"))?;
        }
    }
    Ok(())
}
