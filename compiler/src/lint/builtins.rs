//! What Python and minijinja have built in. What we have is in the runtime's table.

use chat_template_runtime::ops::Role;

/// Jinja's global functions, and those that transformers adds.
pub(super) const FUNCTIONS: &[&str] = &[
    "cycler",
    "dict",
    "joiner",
    "lipsum",
    "namespace",
    "raise_exception",
    "range",
    "strftime_now",
];

/// The methods that change a list or a dict.
pub(super) const MUTATORS: &[&str] = &[
    "append",
    "clear",
    "extend",
    "insert",
    "pop",
    "popitem",
    "remove",
    "reverse",
    "setdefault",
    "sort",
    "update",
];

/// The attributes of a dict that may also be its keys.
pub(super) const DICT_METHODS: &[&str] = &["copy", "fromkeys", "get", "items", "keys", "values"];

/// Whether Python has this name, of those that the runtime's table may lack.
pub(super) fn is_exotic(role: Role, name: &str) -> bool {
    let names = match role {
        Role::Filter => "random striptags urlencode urlize xmlattr",
        Role::Method => {
            "as_integer_ratio bit_count bit_length conjugate encode from_bytes fromhex \
             hex is_integer isdisjoint maketrans striptags to_bytes translate unescape"
        }
        Role::Function => "lipsum",
        Role::Test | Role::Operator => "",
    };
    names.split(' ').any(|known| known == name)
}

/// The arguments that minijinja takes, besides the subject.
#[derive(Clone, Copy)]
pub(super) struct Accepts {
    pub(super) positional: usize,
    /// Separated by spaces, or [`ANY_KEYWORD`].
    keywords: &'static str,
}

const ANY_KEYWORD: &str = "*";
const MANY: usize = usize::MAX;

impl Accepts {
    pub(super) fn keyword(self, name: &str) -> bool {
        self.keywords == ANY_KEYWORD || self.keywords.split(' ').any(|known| known == name)
    }
}

/// Names, the most positional arguments, and keywords.
type Rows = &'static [(&'static str, usize, &'static str)];

const FILTERS: Rows = &[
    ("abs capitalize count e escape first items last length list lower reverse safe", 0, ""),
    ("string title upper urlencode", 0, ""),
    ("attr trim", 1, ""),
    ("batch d default slice", 2, ""),
    ("dictsort", 0, "by case_sensitive reverse"),
    ("float", 1, "default"),
    ("groupby", 1, "attribute case_sensitive default"),
    ("indent", 3, "blank first width"),
    ("int", 2, "base default"),
    ("join", 2, "attribute d"),
    ("max min unique", 0, "attribute case_sensitive"),
    ("replace", 3, "count"),
    ("round", 2, "method precision"),
    ("sort", 0, "attribute case_sensitive reverse"),
    ("sum", 2, "attribute start"),
    // transformers' own, whose first parameter is not that of minijinja's.
    ("tojson", 0, ANY_KEYWORD),
    ("format map reject rejectattr select selectattr", MANY, ANY_KEYWORD),
];

const TESTS: Rows = &[
    ("boolean defined escaped even false filter float integer iterable lower mapping none", 0, ""),
    ("number odd sequence string test true undefined upper", 0, ""),
    ("!= < <= == > >= divisibleby eq equalto ge greaterthan gt in le lessthan lt ne sameas", 1, ""),
];

const METHODS: Rows = &[
    ("capitalize isalnum isalpha isascii isdigit islower isnumeric isspace isupper items", 0, ""),
    ("keys lower title upper values", 0, ""),
    ("count endswith find join lstrip rfind rstrip splitlines startswith strip", 1, ""),
    ("get split", 2, ""),
    ("replace", 3, ""),
    ("format", MANY, ANY_KEYWORD),
];

const GLOBALS: Rows = &[
    ("dict namespace", 1, ANY_KEYWORD),
    ("raise_exception", 1, "message"),
    ("range", 3, ""),
    ("strftime_now", 1, "format"),
];

/// What minijinja 3.1, with pycompat and transformers' helpers, takes for one of Python's names.
pub(super) fn in_minijinja(role: Role, name: &str) -> Option<Accepts> {
    let rows = match role {
        Role::Filter => FILTERS,
        Role::Test => TESTS,
        Role::Method => METHODS,
        Role::Function => GLOBALS,
        Role::Operator => &[],
    };
    let row = rows.iter().find(|(names, ..)| names.split(' ').any(|known| known == name));
    row.map(|&(_, positional, keywords)| Accepts { positional, keywords })
}

/// What to write for a name that templates often use and Python or minijinja lacks.
pub(super) fn rewrite(role: Role, name: &str) -> Option<&'static str> {
    Some(match (role, name) {
        (Role::Filter, "from_json" | "fromjson") => {
            "remove it: a tool call's `arguments` are decoded before the template runs"
        }
        (Role::Filter, "to_json" | "json") => "write `tojson`",
        (Role::Filter, "split" | "strip" | "startswith" | "endswith") => "call it as a method",
        (Role::Test, "startingwith" | "endingwith") => "call `.startswith(..)` or `.endswith(..)`",
        (Role::Test, "list" | "array") => "write `is iterable`, and rule out strings and mappings",
        (Role::Test, "dict" | "object") => "write `is mapping`",
        (Role::Method, "rsplit" | "partition" | "rpartition") => "use `.split(..)`",
        (Role::Method, "removeprefix" | "removesuffix") => {
            "test with `.startswith(..)` or `.endswith(..)`, and slice"
        }
        (Role::Method, "index" | "rindex") => {
            "use `.find(..)` or `.rfind(..)` on a string, or a loop on a list"
        }
        (Role::Function, "cycler") => "use `loop.cycle(..)`",
        (Role::Function, "joiner") => "use the `join` filter, or `loop.first`",
        _ => return None,
    })
}
