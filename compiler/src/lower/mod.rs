//! Syntax tree to IR, with the meaning that Jinja's own compiler gives each construct.

mod call;
mod closures;
mod context;
mod expression;
mod lazy;
mod limits;
mod loops;
mod macros;
mod scope;
mod splat;
mod statement;
mod survey;

use context::Context;
use scope::Frame;
use survey::Survey;

use crate::diagnostic::{Finding, Lint};
use crate::ir::{Node, Place, Program, Var};
use crate::model::Model;
use crate::settings::Settings;
use crate::syntax::ast::{Block, Span};

struct Lowering<'t> {
    model: &'t Model,
    program: Program,
    context: Context<'t>,
    /// Which of the model's templates is being lowered.
    source: usize,
    survey: Survey<'t>,
    frames: Vec<Frame<'t>>,
    /// The functions being lowered, innermost last.
    functions: Vec<usize>,
    depth: usize,
    /// The nodes made for calls of macros, which can be many more than the source has.
    counted: usize,
    /// For each function, its variables and where it was defined.
    definitions: Vec<closures::Lowered>,
    findings: Vec<(usize, Finding)>,
}

/// Lowers the trees of a model's templates. Each finding comes with its template's index.
pub(crate) fn lower<'t>(
    model: &'t Model,
    trees: &'t [Block],
    settings: &'t Settings,
) -> Result<Program, Vec<(usize, Finding)>> {
    let mut lowering = Lowering {
        model,
        program: Program::default(),
        context: Context::new(model, settings),
        source: 0,
        survey: Survey::default(),
        frames: Vec::new(),
        functions: Vec::new(),
        depth: 0,
        counted: 0,
        definitions: Vec::new(),
        findings: Vec::new(),
    };
    let mut body = Node::NOTHING;
    for (source, tree) in trees.iter().enumerate() {
        lowering.source = source;
        lowering.survey = Survey::new(tree, &mut lowering.program);
        if lowering.is_too_large() {
            break;
        }
        let template = lowering.scoped(tree);
        let has_tools = Node::op("has_tools", [Node::NONE], Place::default());
        body = if source == 0 { template } else { Node::choose(has_tools, template, body) };
    }
    lowering.program.body = Node::seq(lowering.context.prologue.drain(..).chain([body]));
    lowering.check_size();
    if lowering.findings.is_empty() {
        lowering.close_functions();
        lowering.check_size();
    }
    if lowering.findings.is_empty() { Ok(lowering.program) } else { Err(lowering.findings) }
}

impl Lowering<'_> {
    fn place(&self, span: Span) -> Place {
        Place { source: self.source, span, line: self.model.templates[self.source].line(span) }
    }

    /// Reports something that cannot be given Python's meaning.
    fn refuse(&mut self, place: Place, message: &str, help: &str) -> Node {
        let finding = Finding::new(Lint::Unsupported, place.span, message).help(help);
        self.findings.push((place.source, finding));
        Node::NONE
    }

    /// Adds code to `setup` that keeps `value` in a new variable.
    fn keep(&mut self, name: &str, value: Node, setup: &mut Vec<Node>) -> Var {
        let var = self.program.declare(name);
        setup.push(Node::set(var, value));
        var
    }
}
