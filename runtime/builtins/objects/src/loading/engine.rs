//! The files for which `RUBY_ENGINE == "ruby"` means "has the C API". They alone read that constant as "ruby".

use super::paths::folder_before;
use std::rc::Rc;
use tancho_frontend::{Insn, Iseq, Literal, encoding_index};
use tancho_vm::id;

/// Without it an `extconf.rb` may build nothing, and these gems look for another Ruby's own back end.
const ASKING_FOR_THE_C_API: [&str; 4] = ["extconf.rb", "lib/ffi.rb", "lib/fiddle.rb", "lib/prism.rb"];

pub fn is_adapted(path: &[u8]) -> bool {
    ASKING_FOR_THE_C_API.iter().any(|name| path == name.as_bytes() || folder_before(path, name.as_bytes()).is_some())
}

/// Call it on such a file when it has just been compiled.
pub fn answer_ruby(iseq: &mut Rc<Iseq>) {
    let Some(Iseq { insns, literals, children, .. }) = Rc::get_mut(iseq) else { return };
    for insn in insns {
        if let Insn::GetConst { dst, name } = *insn
            && name == id!("RUBY_ENGINE")
        {
            *insn = Insn::LoadLiteral { dst, literal: literals.len() as u32 };
            literals.push(Literal::String { bytes: (*b"ruby").into(), encoding: encoding_index::US_ASCII });
        }
    }
    children.iter_mut().for_each(answer_ruby);
}
