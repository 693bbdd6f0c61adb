//! The name, the type and the place of declaration of each variable.

use std::collections::HashMap;

use chat_template_runtime::Types;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::analysis::{Flow, Typing, VarSet};
use crate::ir::{Node, Program, Var};

/// A node, by its address.
type Id = *const Node;

pub(super) struct Variables {
    names: HashMap<Var, Ident>,
    typing: Typing,
    /// Fields of the struct `Shared`, rather than locals.
    shared: VarSet,
    stores: Vec<usize>,
    /// The locals to declare just before each node.
    declarations: HashMap<Id, Vec<Var>>,
}

/// A Rust spelling of a template's name. A suffix keeps it from being a keyword.
pub(super) fn spelling(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("_").to_ascii_lowercase();
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) { name } else { format!("v{name}") }
}

/// Where a variable is mentioned: the path to its first mention, and how much all paths share.
struct Extent {
    first: Vec<Id>,
    common: usize,
    is_in_sequence: bool,
}

#[derive(Default)]
struct Survey {
    path: Vec<Id>,
    sequences: Vec<bool>,
    extents: Vec<(Var, Extent)>,
    places: HashMap<Var, usize>,
    /// Declared by a `for` or as a parameter.
    bound: VarSet,
}

impl Survey {
    fn mention(&mut self, var: Var) {
        let Self { path, sequences, extents, places, .. } = self;
        let place = *places.entry(var).or_insert_with(|| {
            extents.push((
                var,
                Extent { first: path.clone(), common: path.len(), is_in_sequence: false },
            ));
            extents.len() - 1
        });
        let extent = &mut extents[place].1;
        let pairs = extent.first[..extent.common].iter().zip(&*path);
        extent.common = pairs.take_while(|(a, b)| a == b).count().max(1);
        extent.is_in_sequence = sequences[extent.common - 1];
    }

    fn walk(&mut self, node: &Node, stores: &mut [usize]) {
        self.path.push(node);
        self.sequences.push(matches!(node, Node::Seq(_)));
        let mut site = None;
        match node {
            Node::Get(var) => self.mention(*var),
            Node::Set(var, _) => {
                stores[*var] += 1;
                self.mention(*var);
            }
            Node::For(each, _) => {
                for var in [each.index, each.item] {
                    self.bound.insert(var);
                    self.mention(var);
                }
                site = each.site.as_ref();
            }
            Node::Site(found, _) => site = Some(&**found),
            _ => {}
        }
        if let Some(site) = site {
            site.outputs.iter().for_each(|&var| stores[var] += 1);
            site.inputs
                .iter()
                .chain(&site.positions)
                .chain(&site.outputs)
                .for_each(|&var| self.mention(var));
        }
        node.children().iter().for_each(|child| self.walk(child, stores));
        self.path.pop();
        self.sequences.pop();
    }
}

impl Variables {
    pub(super) fn new(program: &Program, flow: &Flow) -> Self {
        let (mut survey, mut stores) = (Survey::default(), vec![0; program.names.len()]);
        program.bodies().for_each(|body| survey.walk(body, &mut stores));
        let parameters = program.functions.iter().flat_map(|function| &function.parameters);
        parameters.clone().for_each(|&var| survey.bound.insert(var));

        let (mut names, mut counts) = (HashMap::new(), HashMap::<String, usize>::new());
        for &var in survey.extents.iter().map(|(var, _)| var).chain(parameters) {
            names.entry(var).or_insert_with(|| {
                let name = spelling(&program.names[var]);
                let count = counts.entry(name.clone()).or_default();
                *count += 1;
                format_ident!("{name}_{count}")
            });
        }
        let mut declarations = HashMap::<Id, Vec<Var>>::new();
        for (var, Extent { first, common, is_in_sequence }) in survey.extents {
            if !survey.bound.contains(var) && !flow.shared.contains(var) {
                declarations
                    .entry(first[common - usize::from(!is_in_sequence)])
                    .or_default()
                    .push(var);
            }
        }
        Self {
            names,
            typing: Typing::new(program),
            shared: flow.shared.clone(),
            stores,
            declarations,
        }
    }

    pub(super) fn is_bool(&self, var: Var) -> bool {
        self.typing.variable(var) == Types::BOOL
    }

    pub(super) fn is_text(&self, node: &Node) -> bool {
        self.typing.is(node, Types::STR | Types::MARKUP)
    }

    pub(super) fn name(&self, var: Var) -> &Ident {
        &self.names[&var]
    }

    pub(super) fn is_shared(&self, var: Var) -> bool {
        self.shared.contains(var)
    }

    /// The variable, to read or to set.
    pub(super) fn place(&self, var: Var) -> TokenStream {
        let name = self.name(var);
        if self.is_shared(var) { quote!(shared.#name) } else { quote!(#name) }
    }

    fn rust_type(&self, var: Var) -> TokenStream {
        if self.is_bool(var) { quote!(bool) } else { quote!(Value) }
    }

    pub(super) fn parameter(&self, var: Var) -> TokenStream {
        let (name, rust_type) = (self.name(var), self.rust_type(var));
        quote!(#name: #rust_type)
    }

    /// Declares `shared`, which holds the variables that more than one function uses.
    pub(super) fn shared(&self) -> TokenStream {
        let fields = self.shared.iter().map(|var| self.parameter(var));
        quote! {
            #[derive(Default)]
            struct Shared { #(#fields),* }
            let shared = &mut Shared::default();
        }
    }

    /// The locals to declare just before `node`. Each is given out once.
    pub(super) fn take_declarations(&mut self, node: &Node) -> Vec<Var> {
        self.declarations.remove(&std::ptr::from_ref(node)).unwrap_or_default()
    }

    /// `let`, with the variable's first value if that is known here.
    pub(super) fn declare(&self, var: Var, value: Option<TokenStream>) -> TokenStream {
        let name = self.name(var);
        let mutable = (value.is_none() || self.stores[var] > 1).then(|| quote!(mut));
        let unset = || if self.is_bool(var) { quote!(false) } else { quote!(Value::UNDEFINED) };
        let value = value.unwrap_or_else(unset);
        quote!(let #mutable #name = #value;)
    }
}
