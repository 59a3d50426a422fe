//! The error for a name that does not exist, with the one that was probably meant.

use crate::diagnostic::{Location, Problem};

/// `otherwise` is the help when no known name is close.
pub fn unknown(message: String, name: &str, known: &[&str], otherwise: &str) -> Box<Problem> {
    let help = nearest(name, known).map_or_else(|| otherwise.to_owned(), |near| format!("did you mean `{near}`?"));
    Problem::error(Location::UNKNOWN, message).with_help(help)
}

fn nearest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let name = name.to_ascii_lowercase();
    let distances = known.iter().map(|&other| (strsim::osa_distance(&name, other), other));
    let (distance, closest) = distances.min_by_key(|&(distance, _)| distance)?;
    if distance <= name.len().div_ceil(3) {
        return Some(closest);
    }
    known.iter().copied().find(|other| name.len() >= 3 && other.contains(&name))
}
