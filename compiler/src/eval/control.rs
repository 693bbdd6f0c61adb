//! Runs sequences, loops, calls and sites.

use chat_template_runtime::{AtLine, Context, Cursor, Value};

use super::{BREAK, Builder, CONTINUE, Code, Function, pop, push, steps};
use crate::ir::{Loop, Node, Site, Var};

/// Copies variables above the others in `cx.frames`, and returns where the copies start.
fn push_variables(vars: &[Var], cx: &mut Context<'_>) -> usize {
    let start = cx.frames.len();
    vars.iter().for_each(|&var| cx.frames.push(cx.frames[var]));
    start
}

/// Sets the outputs of a site that was skipped.
fn restore(site: &Site, cx: &mut Context<'_>) {
    for (index, &var) in site.outputs.iter().enumerate() {
        cx.frames[var] = cx.saved()[index];
    }
}

impl Builder<'_> {
    pub(super) fn sequence(&mut self, nodes: &[Node]) -> Code {
        let mut codes = self.all(nodes);
        let Some(last) = codes.pop() else { return Code::Const(Value::NONE) };
        Code::new(move |program, cx| {
            for code in &codes {
                let outcome = code.run(program, cx)?;
                if outcome == BREAK || outcome == CONTINUE {
                    return Ok(outcome);
                }
            }
            last.run(program, cx)
        })
    }

    pub(super) fn for_loop(&mut self, each: &Loop, parts: &[Node; 2]) -> Code {
        let Loop { index, item, site, place } = each.clone();
        let steps = 1 + steps(&parts[1]);
        let [sequence, body] = parts.each_ref().map(|part| self.code(part));
        Code::new(move |program, cx| {
            let mut cursor = Cursor::new(sequence.run(program, cx)?, cx);
            let site = site.as_ref().filter(|_| cx.is_recording());
            if let Some(site) = site {
                let start = push_variables(&site.inputs, cx);
                push_variables(&site.positions, cx);
                let resumed = pop(start, cx, |values, cx| {
                    let (inputs, positions) = values.split_at(site.inputs.len());
                    cursor.resume(site.id, inputs, positions, cx)
                });
                if resumed {
                    restore(site, cx);
                }
            }
            loop {
                if let Some(site) = site {
                    let start = push_variables(&site.outputs, cx);
                    pop(start, cx, |outputs, cx| cursor.checkpoint(outputs, cx));
                }
                let Some(next) = cursor.next(cx) else { break };
                (cx.frames[index], cx.frames[item]) = next;
                cx.spend(steps).and_then(|()| cx.check_output()).at(place.line)?;
                if body.run(program, cx)? == BREAK {
                    break;
                }
            }
            cursor.finish(cx).at(place.line).map(|()| Value::NONE)
        })
    }

    pub(super) fn site(&mut self, site: &Site, body: &Node) -> Code {
        let (site, body) = (site.clone(), self.code(body));
        Code::new(move |program, cx| {
            if !cx.is_recording() {
                return body.run(program, cx);
            }
            let start = push_variables(&site.inputs, cx);
            if pop(start, cx, |inputs, cx| cx.skip(site.id, inputs)) {
                restore(&site, cx);
            } else {
                body.run(program, cx)?;
                pop(push_variables(&site.outputs, cx), cx, |outputs, cx| cx.record(outputs));
            }
            Ok(Value::NONE)
        })
    }

    pub(super) fn call(&mut self, function: usize, arguments: &[Node], line: u32) -> Code {
        let arguments = self.all(arguments);
        Code::new(move |program, cx| {
            let Function { parameters, locals, body, steps } = &program.functions[function];
            let given = push(&arguments, program, cx)?;
            let saved = push_variables(locals, cx);
            for (offset, &var) in parameters.iter().enumerate() {
                cx.frames[var] = cx.frames[given + offset];
            }
            cx.spend(1 + steps).and_then(|()| cx.enter()).at(line)?;
            body.run(program, cx)?;
            cx.leave();
            for (offset, &var) in locals.iter().enumerate() {
                cx.frames[var] = cx.frames[saved + offset];
            }
            cx.frames.truncate(given);
            Ok(Value::NONE)
        })
    }
}
