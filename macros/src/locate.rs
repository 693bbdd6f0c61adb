//! Finds the template's file, and the crate that generated code calls.

use std::env;
use std::path::{Path, PathBuf};

use proc_macro_crate::{FoundCrate, crate_name};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

/// The folder of the crate that is being compiled.
pub(crate) fn crate_folder() -> PathBuf {
    let folder = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    folder.or_else(|| env::current_dir().ok()).unwrap_or_default()
}

/// The first place that has `path`, or a message with the places tried.
pub(crate) fn template(
    path: &str,
    crate_folder: &Path,
    rust_file: Option<PathBuf>,
) -> Result<PathBuf, String> {
    // Joining leaves an absolute path as it is.
    let mut places = vec![crate_folder.join("templates").join(path), crate_folder.join(path)];
    let rust_file = rust_file.and_then(|file| std::path::absolute(file).ok());
    places.extend(rust_file.as_deref().and_then(Path::parent).map(|folder| folder.join(path)));
    places.dedup();
    places.iter().find(|place| place.exists()).cloned().ok_or_else(|| {
        let tried = Vec::from_iter(places.iter().map(|place| place.display().to_string()));
        format!("cannot find `{path}`; tried:\n  {}", tried.join("\n  "))
    })
}

/// The path of `chat-template`, by the name that the crate being compiled gives it.
pub(crate) fn library() -> TokenStream {
    match crate_name("chat-template") {
        Ok(FoundCrate::Name(name)) => {
            let name = format_ident!("{name}");
            quote!(::#name)
        }
        Ok(FoundCrate::Itself) | Err(_) => quote!(::chat_template),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_file_lists_each_place_in_order() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
        let message =
            template("absent", folder, Some(folder.join("src").join("lib.rs"))).unwrap_err();
        let tried = Vec::from_iter(message.lines().skip(1).map(|line| Path::new(line.trim())));
        assert_eq!(tried, ["templates/absent", "absent", "src/absent"].map(|end| folder.join(end)));
    }
}
