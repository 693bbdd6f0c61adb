//! Matches the arguments of a call to an operation's parameters, as Python does.

/// Parameters in Python's notation, with `?` for a default: `"self, /, sep?, *args, **kwargs"`.
///
/// An operation gets [`Value::OMITTED`](crate::Value::OMITTED) for a parameter that was left out,
/// a tuple for `*args` and a dict for `**kwargs`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signature(pub &'static str);

impl Signature {
    /// Each parameter as it is written.
    pub fn parameters(self) -> impl Iterator<Item = &'static str> {
        self.0.split(", ").filter(|part| !matches!(*part, "" | "/" | "*"))
    }

    /// The parameter that takes the positional argument at `index`. It may be `*args`.
    pub fn positional(self, index: usize) -> Option<usize> {
        let mut parts = self.0.split(", ").filter(|part| !matches!(*part, "" | "/")).enumerate();
        let (place, part) = parts.find(|&(place, part)| place == index || part.starts_with('*'))?;
        (part != "*" && !part.starts_with("**")).then_some(place)
    }

    /// The parameter that takes the keyword argument `name`. It may be `**kwargs`.
    pub fn keyword(self, name: &str) -> Option<usize> {
        let unnamed = self.0.split(", ").position(|part| part == "/").unwrap_or(0);
        let takes = |part: &str| part.trim_end_matches('?') == name || part.starts_with("**");
        self.parameters().skip(unnamed).position(takes).map(|place| place + unnamed)
    }

    /// Whether a call must give this parameter, as [`Signature::parameters`] spells it.
    pub fn is_required(parameter: &str) -> bool {
        !parameter.ends_with('?') && !parameter.starts_with('*')
    }
}
