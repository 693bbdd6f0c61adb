//! Finds the `reasoning_effort` that a template takes.

use super::profile::{Profile, Quirk};

/// The names in use, each with its level. Of two equally near, the earlier is chosen: more
/// thought rather than less.
pub(super) const EFFORTS: [(&str, u8); 9] = [
    ("max", 6),
    ("xhigh", 5),
    ("high", 4),
    ("medium", 3),
    ("low", 2),
    ("minimal", 1),
    ("none", 0),
    ("no_think", 0),
    ("off", 0),
];

/// The name to use instead of `name`, and whether it means the same level. `None` if the template
/// takes `name`, or if nothing is known to be near it.
pub(super) fn substitute(name: &str, profile: Profile) -> Option<(&'static str, bool)> {
    let refused = |index| profile.has(Quirk::NoEffort(index));
    let asked = EFFORTS.iter().position(|effort| effort.0 == name).filter(|&at| refused(at))?;
    let level = EFFORTS[asked].1;
    let taken = (0..EFFORTS.len()).filter(|&at| !refused(at)).map(|at| EFFORTS[at]);
    // Turning thought off is the last resort for a client that asked for some.
    let nearest =
        taken.min_by_key(|effort| (effort.1 == 0 && level > 0, effort.1.abs_diff(level)))?;
    Some((nearest.0, nearest.1 == level))
}
