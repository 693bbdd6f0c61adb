//! The attribute's arguments.

use chat_template_compiler::{Fixed, LevelError, Levels, Settings};
use syn::ext::IdentExt;
use syn::meta::ParseNestedMeta;
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Error, Ident, Lit, LitStr, Path, Result, Token};

pub(crate) struct Arguments {
    pub(crate) path: LitStr,
    pub(crate) name: Option<String>,
    pub(crate) crate_path: Option<Path>,
    pub(crate) settings: Settings,
}

impl Parse for Arguments {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let path = input.parse().map_err(|error| {
            Error::new(
                error.span(),
                "expected the template's path, as in `#[chat_template(\"model.jinja\")]`",
            )
        })?;
        let mut arguments =
            Self { path, name: None, crate_path: None, settings: Settings::default() };
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
            syn::meta::parser(|meta| arguments.add(&meta)).parse2(input.parse()?)?;
        }
        Ok(arguments)
    }
}

impl Arguments {
    fn add(&mut self, meta: &ParseNestedMeta<'_>) -> Result<()> {
        match word(meta)?.as_str() {
            "append_only" => self.settings.append_only = true,
            "allow" => self.set_levels(meta, Levels::allow)?,
            "deny" => self.set_levels(meta, Levels::deny)?,
            "fixed" => meta.parse_nested_meta(|variable| self.fix(&variable))?,
            "name" if self.name.is_none() => {
                self.name = Some(meta.value()?.parse::<LitStr>()?.value())
            }
            "crate" if self.crate_path.is_none() => {
                self.crate_path = Some(meta.value()?.call(Path::parse_mod_style)?)
            }
            repeated @ ("name" | "crate") => {
                return Err(meta.error(format!("`{repeated}` is given twice")));
            }
            _ => {
                return Err(meta
                    .error("expected `allow`, `append_only`, `crate`, `deny`, `fixed` or `name`"));
            }
        }
        Ok(())
    }

    fn set_levels(
        &mut self,
        list: &ParseNestedMeta<'_>,
        set: fn(&mut Levels, &str) -> std::result::Result<(), LevelError>,
    ) -> Result<()> {
        list.parse_nested_meta(|id| {
            set(&mut self.settings.levels, &word(&id)?).map_err(|error| id.error(error))
        })
    }

    fn fix(&mut self, variable: &ParseNestedMeta<'_>) -> Result<()> {
        let name = word(variable)?;
        if self.settings.fixed.iter().any(|(earlier, _)| *earlier == name) {
            return Err(variable.error(format!("`{name}` is fixed twice")));
        }
        self.settings.fixed.push((name, literal(variable.value()?)?));
        Ok(())
    }
}

fn word(meta: &ParseNestedMeta<'_>) -> Result<String> {
    Ok(meta.path.require_ident()?.unraw().to_string())
}

fn literal(input: ParseStream<'_>) -> Result<Fixed> {
    let wrong = input.error("expected a string, a number, `true`, `false` or `none`");
    if let Some(name) = input.parse::<Option<Ident>>()? {
        return if name == "none" || name == "None" { Ok(Fixed::None) } else { Err(wrong) };
    }
    match input.parse() {
        Ok(Lit::Str(text)) => Ok(Fixed::Str(text.value())),
        Ok(Lit::Bool(flag)) => Ok(Fixed::Bool(flag.value)),
        Ok(Lit::Int(number)) => number.base10_parse().map(Fixed::Int),
        Ok(Lit::Float(number)) => number.base10_parse().map(Fixed::Float),
        _ => Err(wrong),
    }
}
