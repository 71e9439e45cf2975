//! The files for which `RUBY_ENGINE == "ruby"` means "has the C API". They alone read that constant as "ruby".

use super::paths::folder_before;
use super::search::Request;
use std::rc::Rc;
use tancho_frontend::{Insn, Iseq, Literal, encoding_index};
use tancho_vm::{Throw, id};

/// Without it an `extconf.rb` may build nothing, and these gems look for another Ruby's own back end.
const ASKING_FOR_THE_C_API: [&str; 3] = ["extconf.rb", "lib/ffi.rb", "lib/prism.rb"];

pub fn is_adapted(path: &[u8]) -> bool {
    let is_named = |name: &&str| path == name.as_bytes() || folder_before(path, name.as_bytes()).is_some();
    // A borrowed Fiddle is built for CRuby. Told the truth, it turns to its back end on the ffi gem.
    ASKING_FOR_THE_C_API.iter().any(is_named) || (is_named(&"lib/fiddle.rb") && is_built_for_tancho(b"fiddle.so"))
}

fn is_built_for_tancho(extension: &[u8]) -> bool {
    let found = Request::new(extension).and_then(|request| request.find()).map_err(Throw::take);
    found.ok().flatten().is_some_and(|feature| super::extension::is_ours(&feature.name))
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
