//! Emits nodes that run for their effect.

use proc_macro2::TokenStream;
use quote::quote;

use super::expression::As;
use super::{Emitter, at, number};
use crate::analysis::Flow;
use crate::ir::{Loop, Node, Site, Var};

impl Emitter<'_> {
    pub(super) fn statement(&mut self, node: &Node) -> TokenStream {
        let mut declared = self.variables.take_declarations(node);
        let starts = |var: &Var| matches!(node, Node::Set(set, value) if set == var && !Flow::mentions(value).contains(*var));
        let started = declared.iter().position(starts).map(|at| declared.remove(at));
        let mut code: TokenStream =
            declared.iter().map(|&var| self.variables.declare(var, None)).collect();
        code.extend(match started {
            Some(var) => {
                let value = self.expression(&node.children()[0], self.type_of(var));
                self.variables.declare(var, Some(value))
            }
            None => self.effect(node),
        });
        code
    }

    fn effect(&mut self, node: &Node) -> TokenStream {
        match node {
            Node::Seq(nodes) => nodes.iter().map(|node| self.statement(node)).collect(),
            Node::Set(var, value) => {
                let value = self.expression(value, self.type_of(*var));
                let place = self.variables.place(*var);
                quote!(#place = #value;)
            }
            Node::If(parts) => self.branches(parts),
            Node::Print(value, place) => self.print(value, place.line),
            Node::For(each, parts) => self.for_loop(each, parts),
            Node::Break => quote!(break;),
            Node::Continue => quote!(continue;),
            Node::Call(function, arguments, place) => self.call(*function, arguments, place.line),
            Node::Generation(body) => {
                let body = self.statement(body);
                quote!({ let start = cx.position(); #body cx.end_generation(start); })
            }
            Node::Site(site, body) => self.site(site, body),
            Node::Const(_) | Node::Get(_) | Node::Op(..) | Node::Capture(_) => {
                let value = self.expression(node, As::Value);
                quote!(#value;)
            }
        }
    }

    fn branches(&mut self, [condition, then, otherwise]: &[Node; 3]) -> TokenStream {
        let condition = self.expression(condition, As::Bool);
        let (is_chain, is_inverted) = (matches!(otherwise, Node::If(_)), then.is_nothing());
        let [then, otherwise] = [then, otherwise].map(|branch| self.statement(branch));
        if otherwise.is_empty() {
            quote!(if #condition { #then })
        } else if is_inverted {
            quote!(if !(#condition) { #otherwise })
        } else if is_chain
            && otherwise.clone().into_iter().next().is_some_and(|it| it.to_string() == "if")
        {
            quote!(if #condition { #then } else #otherwise)
        } else {
            quote!(if #condition { #then } else { #otherwise })
        }
    }

    fn print(&mut self, value: &Node, line: u32) -> TokenStream {
        if let Some(text) = value.as_str() {
            // An encoder looks among the literals for the markers that the template writes.
            self.literals.start(&text.into());
            return quote!(cx.literal(#text););
        }
        let declared = self.variables.take_declarations(value);
        let declarations: TokenStream =
            declared.iter().map(|&it| self.variables.declare(it, None)).collect();
        let call = match value.as_writer() {
            Some((op, arguments)) => self.invoke(op, arguments, line),
            None if self.variables.is_text(value) => {
                let value = self.expression(value, As::Value);
                quote!(write(#value, cx))
            }
            None => self.invoke(crate::ir::operator("print"), std::slice::from_ref(value), line),
        };
        quote!(#declarations #call;)
    }

    fn call(&mut self, function: usize, arguments: &[Node], line: u32) -> TokenStream {
        let given = self.program.functions[function].parameters.iter().zip(arguments);
        let arguments: Vec<_> =
            given.map(|(&var, it)| self.expression(it, self.type_of(var))).collect();
        let (name, at) = (self.function_name(function), at(line));
        let call = quote!(#name(#(#arguments,)* shared, cx)?;);
        if self.flow.is_recursive(function) {
            quote!(cx.enter()#at; #call cx.leave();)
        } else {
            call
        }
    }

    fn values(&self, vars: &[Var]) -> TokenStream {
        let values = vars.iter().map(|&var| self.read(var, As::Value));
        quote!(&[#(#values),*])
    }

    /// Sets the outputs of a site that was skipped.
    fn restore(&self, site: &Site) -> TokenStream {
        let restore = |(index, &var): (usize, &Var)| {
            let (index, place) = (number(index), self.variables.place(var));
            let value = As::Value.to(self.type_of(var), quote!(cx.saved()[#index]));
            quote!(#place = #value;)
        };
        site.outputs.iter().enumerate().map(restore).collect()
    }

    fn site(&mut self, site: &Site, body: &Node) -> TokenStream {
        let (id, inputs, outputs) =
            (number(site.id), self.values(&site.inputs), self.values(&site.outputs));
        let (restore, body) = (self.restore(site), self.statement(body));
        quote! {
            if cx.is_recording() && cx.skip(#id, #inputs) {
                #restore
            } else {
                #body
                if cx.is_recording() {
                    cx.record(#outputs);
                }
            }
        }
    }

    fn for_loop(&mut self, each: &Loop, [sequence, body]: &[Node; 2]) -> TokenStream {
        let sequence = self.expression(sequence, As::Value);
        let [index, item] = [each.index, each.item].map(|var| self.variables.name(var).clone());
        let shared =
            [each.index, each.item].into_iter().filter(|&var| self.variables.is_shared(var));
        let shared: Vec<_> = shared.map(|var| self.variables.name(var).clone()).collect();
        let (body, at) = (self.statement(body), at(each.place.line));
        let body = quote!(#(shared.#shared = #shared;)* #body);
        let passes = match &each.site {
            None => quote!(while let Some((#index, #item)) = cursor.next(cx) { #body }),
            Some(site) => {
                let [inputs, positions, outputs] =
                    [&site.inputs, &site.positions, &site.outputs].map(|vars| self.values(vars));
                let (id, restore) = (number(site.id), self.restore(site));
                quote! {
                    if cx.is_recording() && cursor.resume(#id, #inputs, #positions, cx) {
                        #restore
                    }
                    loop {
                        if cx.is_recording() {
                            cursor.checkpoint(#outputs, cx);
                        }
                        let Some((#index, #item)) = cursor.next(cx) else { break };
                        #body
                    }
                }
            }
        };
        quote!({
            let mut cursor = Cursor::new(#sequence, cx);
            #passes
            cursor.finish(cx)#at;
        })
    }
}
