//! IR to Rust: a function for each macro, a local for each variable, and direct calls of the
//! runtime's operations.

mod expression;
mod statement;
mod variables;

use chat_template_runtime::Info;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use self::variables::Variables;
use crate::analysis::Flow;
use crate::ir::{Literals, Program};

struct Emitter<'e> {
    program: &'e Program,
    flow: &'e Flow,
    variables: Variables,
    literals: Literals,
}

/// The items that make the type `name` a template. `root` is the path of `chat_template`.
pub(crate) fn emit(
    program: &Program,
    info: &Info,
    name: &Ident,
    root: &TokenStream,
) -> TokenStream {
    let flow = Flow::new(program);
    let variables = Variables::new(program, &flow);
    let mut emitter = Emitter { program, flow: &flow, variables, literals: Literals::default() };
    let functions: Vec<_> =
        flow.calls(&program.body).iter().map(|it| emitter.function(it)).collect();
    let is_shared = !functions.is_empty() || flow.shared.iter().next().is_some();
    let shared = is_shared.then(|| emitter.variables.shared());
    let body = emitter.statement(&program.body);
    let verdict = format_ident!("{}", format!("{:?}", info.verdict));
    let info = describe(info, &emitter.literals.text, &verdict);
    quote! {
        impl #name {
            /// What a new message may change in the prompt, as proved at build time.
            #[allow(dead_code)]
            pub const VERDICT: #root::Verdict = #root::Verdict::#verdict;
        }

        #[automatically_derived]
        #[allow(unused, unreachable_code, clippy::all, clippy::pedantic, clippy::nursery)]
        impl #root::Template for #name {
            #[inline]
            fn info(&self) -> &#root::__private::Info {
                use #root::__private::*;
                #info
                &INFO
            }

            fn run(&self, cx: &mut #root::__private::Context<'_>) -> #root::__private::Result<()> {
                use #root::__private::*;
                #shared
                #(#functions)*
                #body
                Ok(())
            }
        }
    }
}

fn describe(info: &Info, literals: &str, verdict: &Ident) -> TokenStream {
    let mut sources: Vec<_> = info.variants.iter().map(|variant| &*variant.source).collect();
    sources.dedup();
    let source_names = [0, sources.len() - 1].map(|index| format_ident!("SOURCE_{index}"));
    let variants = info.variants.iter().zip(&source_names).map(|(variant, source)| {
        let (name, bits) = (&*variant.name, Literal::u64_unsuffixed(variant.profile.to_bits()));
        quote!(Variant {
            name: Borrowed(#name),
            source: Borrowed(#source),
            profile: Profile::from_bits(#bits),
        })
    });
    let constants = &*info.constants;
    let (tokens, sites) = (info.special_tokens.iter().map(|name| &**name), number(info.sites));
    quote! {
        #(const #source_names: &str = #sources;)*
        static INFO: Info = Info {
            literals: Borrowed(#literals),
            variants: [#(#variants),*],
            special_tokens: Borrowed(&[#(Borrowed(#tokens)),*]),
            verdict: Verdict::#verdict,
            sites: #sites,
            constants: Borrowed(#constants),
        };
    }
}

fn number(value: usize) -> Literal {
    Literal::usize_unsuffixed(value)
}

/// Passes a failure on, with its line.
fn at(line: u32) -> TokenStream {
    let line = Literal::u32_unsuffixed(line);
    quote!(.at(#line)?)
}

impl Emitter<'_> {
    fn function_name(&self, function: usize) -> Ident {
        format_ident!(
            "{}_fn{function}",
            variables::spelling(&self.program.functions[function].name)
        )
    }

    fn function(&mut self, index: usize) -> TokenStream {
        let (function, name) = (&self.program.functions[index], self.function_name(index));
        let parameters: Vec<_> =
            function.parameters.iter().map(|&var| self.variables.parameter(var)).collect();
        let body = self.statement(&function.body);
        quote! {
            fn #name(#(#parameters,)* shared: &mut Shared, cx: &mut Context<'_>) -> Result<()> {
                #body
                Ok(())
            }
        }
    }
}
