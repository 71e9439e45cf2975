//! The attribute that declares a builtin method.

use proc_macro::TokenStream;
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::{Error, Expr, ExprLit, FnArg, ItemFn, Lit, Token, parse::Parser};

/// Makes a function a Ruby method: `#[ruby("String#center")]`, or `#[ruby("File.open")]` for a singleton method.
///
/// Further names are aliases. The options are `private`, `module_function`, `arity = N`, `library = "name"` (defined
/// when that library loads), `intrinsic = ArrayOp::Size` (see `tancho_vm::intrinsic`), and the effects `frame`,
/// `locals`, `locals_unless_block`, `forwards`, `refinements` and `frameless` (see `tancho_vm::builtin::Effects`).
///
/// The first parameter is the receiver. It and the arguments have types that implement `FromValue`.
/// `Option<T>` is an optional argument, `&[Value]` the rest, `Keywords` the keywords and `Block` the block.
/// `Args` is the rest, keywords and block together, to be passed on.
#[proc_macro_attribute]
pub fn ruby(options: TokenStream, item: TokenStream) -> TokenStream {
    let declaration = declare(options, item.clone()).unwrap_or_else(Error::into_compile_error);
    [item, declaration.into()].into_iter().collect()
}

const EFFECTS: [&str; 6] = ["frame", "locals", "locals_unless_block", "forwards", "refinements", "frameless"];

#[derive(Default)]
struct Options {
    names: Vec<String>,
    flags: Vec<String>,
    arity: Option<Expr>,
    library: Option<Expr>,
    intrinsic: Option<Expr>,
    effects: Vec<syn::Ident>,
}

fn parse_options(tokens: TokenStream) -> syn::Result<Options> {
    let mut options = Options::default();
    for option in Punctuated::<Expr, Token![,]>::parse_terminated.parse(tokens)? {
        let word = |expr: &Expr| expr.to_token_stream().to_string();
        match option {
            Expr::Lit(ExprLit { lit: Lit::Str(name), .. }) if name.value().contains(['#', '.']) => {
                options.names.push(name.value())
            }
            Expr::Assign(assign) if word(&assign.left) == "arity" => options.arity = Some(*assign.right),
            Expr::Assign(assign) if word(&assign.left) == "library" => options.library = Some(*assign.right),
            Expr::Assign(assign) if word(&assign.left) == "intrinsic" => options.intrinsic = Some(*assign.right),
            effect if EFFECTS.contains(&&*word(&effect)) => {
                options.effects.push(quote::format_ident!("{}", word(&effect).to_uppercase()))
            }
            flag if ["private", "module_function"].contains(&&*word(&flag)) => options.flags.push(word(&flag)),
            other => return Err(Error::new_spanned(other, "expected \"Class#name\", \"Class.name\" or an option")),
        }
    }
    Ok(options)
}

fn declare(options: TokenStream, item: TokenStream) -> syn::Result<proc_macro2::TokenStream> {
    let Options { names, flags, arity, library, intrinsic, effects } = parse_options(options)?;
    let signature = syn::parse::<ItemFn>(item)?.sig;
    if signature.inputs.is_empty() {
        return Err(Error::new_spanned(signature, "the first parameter is the receiver"));
    }
    let convert = quote!(tancho_vm::builtin::FromValue::from_value);
    let or_throw = |result| quote!(match #result { Ok(value) => value, Err(_) => return tancho_vm::Value::THROWN });
    let mut values = vec![or_throw(quote!(#convert(this)))];
    let (mut required, mut position, mut unlimited) = (0usize, 0usize, false);
    let mut keyword_use = quote!(Positional);
    for input in signature.inputs.iter().skip(1) {
        let FnArg::Typed(input) = input else { continue };
        let text = input.ty.to_token_stream().to_string().replace(' ', "");
        let rest = quote!(args.get(#position..).unwrap_or_default());
        values.push(match text.as_str() {
            "Block" => quote!(block.cast()),
            "Keywords" => {
                keyword_use = quote!(Separate);
                quote!(tancho_vm::Keywords(keywords.cast()))
            }
            "&[Value]" => {
                unlimited = true;
                rest
            }
            "Args" => {
                (unlimited, keyword_use) = (true, quote!(Forwarded));
                quote!(tancho_vm::Args::forwarded(#rest, keywords, block))
            }
            _ => {
                let (at, optional) = (position, text.starts_with("Option<"));
                if unlimited || (!optional && required < position) {
                    return Err(Error::new_spanned(
                        input,
                        "required arguments come first, then optional ones, then the rest",
                    ));
                }
                position += 1;
                required += !optional as usize;
                let value = or_throw(quote!(#convert(args[#at])));
                if optional { quote!(if #at < count { Some(#value) } else { None }) } else { value }
            }
        });
    }
    let max_args = if unlimited { usize::MAX } else { position };
    let fixed = max_args == required && keyword_use.to_string() == "Positional";
    let default_arity = if fixed { required as i32 } else { -1 };
    let arity = arity.map_or(quote!(#default_arity), ToTokens::into_token_stream);
    let library = library.map_or(quote!(""), ToTokens::into_token_stream);
    let intrinsic = intrinsic.map_or(quote!(None), |op| quote!(Some(tancho_vm::intrinsic::#op.intrinsic())));
    let [private, module_function] = ["private", "module_function"].map(|flag| flags.iter().any(|given| given == flag));
    let function = &signature.ident;
    let entry = quote::format_ident!("{}_entry", function);
    Ok(quote! {
        const _: () = {
            #[allow(unused_variables)]
            unsafe extern "C" fn #entry(
                this: tancho_vm::Value, args: *const tancho_vm::Value, count: usize,
                block: tancho_vm::Value, keywords: tancho_vm::Value,
            ) -> tancho_vm::Value {
                // SAFETY: callers pass `count` arguments, having checked the arity.
                let args = unsafe {
                    std::hint::assert_unchecked((#required..=#max_args).contains(&count));
                    std::slice::from_raw_parts(args, count)
                };
                tancho_vm::builtin::IntoResult::into_raw(self::#function(#(#values),*))
            }

            #[tancho_vm::linkme::distributed_slice(tancho_vm::builtin::BUILTINS)]
            #[linkme(crate = tancho_vm::linkme)]
            static BUILTIN: tancho_vm::builtin::Builtin = tancho_vm::builtin::Builtin {
                names: &[#(#names),*],
                entry: #entry,
                min_args: #required,
                max_args: #max_args,
                arity: #arity,
                keywords: tancho_vm::builtin::KeywordUse::#keyword_use,
                private: #private,
                module_function: #module_function,
                effects: tancho_vm::builtin::Effects::NONE #(.with(tancho_vm::builtin::Effects::#effects))*,
                intrinsic: #intrinsic,
                library: #library,
            };
        };
    })
}
