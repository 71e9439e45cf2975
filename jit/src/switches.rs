//! Switching optimisations off one by one, to find which of them gives a wrong result.

#[derive(Clone, Copy)]
pub enum Optimization {
    ValueNumbers,
    Ranges,
    Memory,
    VirtualObjects,
    Inlining,
    Intrinsics,
    Peeling,
}

/// In the order of `Optimization`.
const NAMES: [&str; 7] = ["value-numbers", "ranges", "memory", "virtual-objects", "inlining", "intrinsics", "peeling"];

/// All are on by default.
#[derive(Clone, Copy, Default)]
pub struct Switches {
    off: u8,
}

impl Switches {
    /// All but those named in a list with commas.
    pub fn without(list: &str) -> Result<Switches, String> {
        list.split(',').try_fold(Switches::default(), |switches, name| {
            match NAMES.iter().position(|&known| known == name) {
                Some(index) => Ok(Switches { off: switches.off | 1 << index }),
                None => Err(format!("--jit-without needs some of {}, not '{name}'", NAMES.join(", "))),
            }
        })
    }

    pub fn is_on(self, optimization: Optimization) -> bool {
        self.off & 1 << optimization as u8 == 0
    }
}
