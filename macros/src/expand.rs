//! Arguments and a struct in, that struct and its `Template` impl out.

use std::path::Path;

use chat_template_compiler::{Model, compile};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Data, DeriveInput, Error, Fields, Ident, Result};

use crate::arguments::Arguments;
use crate::locate;

pub(crate) fn expand(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let added = match unit_struct(item.clone()) {
        Ok(name) => implement(arguments, &name),
        Err(error) => error.into_compile_error(),
    };
    quote!(#item #added)
}

fn unit_struct(item: TokenStream) -> Result<Ident> {
    let message = "`#[chat_template]` goes on a unit struct, as in `struct Qwen36;`";
    let input: DeriveInput =
        syn::parse2(item).map_err(|error| Error::new(error.span(), message))?;
    match input.data {
        Data::Struct(data)
            if matches!(data.fields, Fields::Unit) && input.generics.params.is_empty() =>
        {
            Ok(input.ident)
        }
        _ => Err(Error::new(input.ident.span(), message)),
    }
}

fn implement(arguments: TokenStream, name: &Ident) -> TokenStream {
    let arguments = match syn::parse2::<Arguments>(arguments) {
        Ok(arguments) => arguments,
        Err(error) => return failure(error, name, &locate::library()),
    };
    let library =
        arguments.crate_path.as_ref().map_or_else(locate::library, ToTokens::to_token_stream);
    generate(&arguments, name, &library).unwrap_or_else(|message| {
        failure(Error::new(arguments.path.span(), message), name, &library)
    })
}

fn generate(
    arguments: &Arguments,
    name: &Ident,
    library: &TokenStream,
) -> std::result::Result<TokenStream, String> {
    let folder = locate::crate_folder();
    let path = locate::template(
        &arguments.path.value(),
        &folder,
        arguments.path.span().unwrap().local_file(),
    )?;
    let mut model =
        Model::read(path, arguments.name.as_deref()).map_err(|error| error.to_string())?;
    for source in &mut model.templates {
        // The name ends up in the binary, which should not depend on where it was built.
        if let Ok(relative) = Path::new(&source.name).strip_prefix(&folder) {
            source.name = relative.display().to_string();
        }
    }
    let compiled = compile(&model, &arguments.settings).map_err(|report| {
        let report = report.only_denied();
        format!("cannot compile `{}`\n\n{report}", arguments.path.value())
    })?;
    let code = compiled.emit(name, library);
    // Cargo rebuilds the crate when a file that it includes changes.
    let files = model.files.iter().map(|file| file.to_string_lossy());
    Ok(quote! {
        #code
        #(const _: &[u8] = ::core::include_bytes!(#files);)*
    })
}

/// The error, and an impl that keeps each use of the struct from being another.
fn failure(error: Error, name: &Ident, library: &TokenStream) -> TokenStream {
    let error = error.into_compile_error();
    quote! {
        #error
        const _: () = {
            use #library::__private::{Context, Info, Result, Verdict};

            impl #name {
                /// What a new message may change in the prompt.
                pub const VERDICT: Verdict = Verdict::RewritesHistory;
            }

            impl #library::Template for #name {
                fn info(&self) -> &Info {
                    ::core::unreachable!()
                }

                fn run(&self, _: &mut Context<'_>) -> Result<()> {
                    ::core::unreachable!()
                }
            }
        };
    }
}
