//! What the options do to a request before the template sees it.
//!
//! A row of `tests/data/repairs.jsonl` has a `request`, and either a `template` or the `quirks` to
//! give `picky.jinja`. `server` holds the server's variables. It expects one of:
//!
//! - `prompt`, with `repairs` as `MESSAGE:Kind` words. Strict options must give the same, or else
//!   fail at the path in `strict`.
//! - `refused`, the path of the error.
//! - `raised`, the template's own message.

use chat_template::{ErrorKind, Loaded, Options, Renderer, Repair, RepairKind};
use chat_template_testkit::cases::{self, Case, Outcome};

const PICKY: &str = include_str!("picky.jinja");

fn load(source: &str) -> Loaded {
    Loaded::from_source(source).unwrap()
}

fn picky(quirks: &str) -> Loaded {
    load(&format!("{{% set quirks = {quirks} %}}{PICKY}"))
}

fn check_rows(rows: &str, check: impl Fn(&Case) -> Result<(), String>) {
    let rows = cases::parse(rows);
    assert!(!rows.is_empty());
    let fault = |case: &Case| check(case).err().map(|fault| format!("{}: {fault}", case.name));
    cases::assert_none(&rows.iter().filter_map(fault).collect::<Vec<_>>());
}

fn outcome(renderer: &mut Renderer<&Loaded>, body: &[u8]) -> Outcome {
    match renderer.render_json(body) {
        Ok(prompt) => Outcome::Prompt(prompt.to_owned()),
        Err(error) if error.kind() == ErrorKind::Raised => {
            Outcome::Raised(error.message().to_owned())
        }
        Err(error) => Outcome::Failed(error.to_string()),
    }
}

#[test]
fn verbatim_options_do_what_transformers_does() {
    check_rows(include_str!("../data/verbatim.jsonl"), |case| {
        let template = load(&case.template());
        let mut renderer = Renderer::with_options(&template, Options::verbatim());
        case.outcome().check(&outcome(&mut renderer, case.request()))
    });
}

#[test]
fn requests_from_openai_clients_render() {
    check_rows(include_str!("../data/openai.jsonl"), |case| {
        let template = load(&case.template());
        case.outcome().check(&outcome(&mut Renderer::new(&template), case.request()))
    });
}

#[test]
fn each_repair_is_made_and_recorded() {
    check_rows(include_str!("../data/repairs.jsonl"), |case| {
        let template = case.raw("quirks").map_or_else(|| load(&case.template()), picky);
        let refused = case.text("refused");
        check_repair(case, &template, Options::default(), refused.clone())?;
        check_repair(case, &template, Options::strict(), case.text("strict").or(refused))
            .map_err(|fault| format!("under strict options: {fault}"))
    });
}

fn check_repair(
    case: &Case,
    template: &Loaded,
    options: Options,
    refused: Option<String>,
) -> Result<(), String> {
    let options = options.variables_json(case.raw("server").unwrap_or("{}").as_bytes()).unwrap();
    let mut renderer = Renderer::with_options(template, options);
    let parsed = renderer.parse(case.request());
    if let Some(path) = refused {
        return match parsed {
            Err(error) if error.kind() == ErrorKind::Request && error.path() == Some(&path) => {
                Ok(())
            }
            other => Err(format!("expected an error at {path}, found {:?}", other.err())),
        };
    }
    case.outcome().check(&outcome(&mut renderer, case.request()))?;
    let word = |repair: &Repair| match repair.message() {
        Some(index) => format!("{index}:{:?}", repair.kind()),
        None => format!("{:?}", repair.kind()),
    };
    let repairs = parsed.unwrap().repairs().iter().map(word).collect::<Vec<_>>().join(" ");
    if repairs == case.text("repairs").unwrap_or_default() {
        Ok(())
    } else {
        Err(format!("repairs are {repairs:?}"))
    }
}

#[test]
fn a_repair_says_what_and_where() {
    let body = br#"{"messages":[{"role":"user","content":"q"},{"role":"system","content":"s"}]}"#;
    let request = Renderer::new(picky("['drops_late']")).parse(body).unwrap();
    let [repair] = request.repairs() else { panic!("{:?}", request.repairs()) };
    assert_eq!((repair.kind(), repair.kind().is_lossy()), (RepairKind::SystemAsUser, true));
    assert_eq!(
        repair.to_string(),
        "messages[1]: the template takes no system message here, so it becomes user text"
    );
}

#[test]
fn a_parsed_request_is_repaired_for_the_renderer_that_gets_it() {
    let body = br#"{"messages":[{"role":"developer","content":"d"}],
        "chat_template_kwargs":{"bos_token":"x"}}"#;
    let (lenient, fussy) = (picky("[]"), picky("['no_developer']"));
    let request = Renderer::new(&lenient).parse(body).unwrap();
    assert_eq!(Renderer::new(&fussy).render(&request), Ok("system:d;"));
    assert_eq!(Renderer::with_options(&fussy, Options::verbatim()).render(&request), Ok(""));
    let guarded = Options::default().variable("bos_token", "<s>");
    let error = Renderer::with_options(&lenient, guarded).render(&request).unwrap_err();
    assert_eq!(error.path(), Some("chat_template_kwargs.bos_token"));
}

#[test]
fn warm_repairs_allocate_nothing() {
    let template = picky(
        "['only_strings', 'no_system', 'no_developer', 'alternates', 'names', 'nine_ids', 'efforts']",
    );
    let body = br#"{"reasoning_effort":"medium","functions":[{"name":"f"}],"messages":[
        {"role":"developer","content":"d"},
        {"role":"user","content":[{"type":"text","text":"a"},{"type":"text","text":"b"}]},
        {"role":"assistant","content":null,"reasoning":"r","tool_calls":[
            {"id":"1","function":{"name":"f","arguments":"{\"a\":\"\\n\"}"}},
            {"id":"2","function":{"name":"g","arguments":"{\"cut"}}]},
        {"role":"tool","tool_call_id":"2","content":"t"}]}"#;
    let mut renderer = Renderer::new(template);
    let cold = renderer.render_json(body).unwrap().to_owned();
    let counts = allocation_counter::measure(|| assert_eq!(renderer.render_json(body), Ok(&*cold)));
    assert_eq!(counts.count_total, 0);
}

#[test]
fn a_fixed_variable_is_not_something_to_repair_towards() {
    let source = "{{ bos_token }}{{ reasoning_effort }}{% for m in messages %}{{ m.content + '' }}{% endfor %}";
    let loader = Loaded::builder().fixed("reasoning_effort", "high").fixed("bos_token", "^");
    let mut renderer = Renderer::new(loader.source(source).unwrap());
    let body = |effort| {
        let message = r#"{"role": "user", "content": [{"type": "text", "text": "Hi"}]}"#;
        format!(r#"{{"reasoning_effort": "{effort}", "messages": [{message}]}}"#)
    };
    assert_eq!(renderer.render_json(body("high").as_bytes()), Ok("^highHi"));
    let error = renderer.render_json(body("low").as_bytes()).unwrap_err();
    assert_eq!(
        error.to_string(),
        "reasoning_effort: `reasoning_effort` is fixed to 'high' on this server"
    );
}
