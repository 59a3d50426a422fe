//! A PTX alias must name its function directly, and not through other aliases.

use cranelift_entity::SecondaryMap;

use crate::diagnostic::{Problem, Result};
use crate::ir::{Global, GlobalId, GlobalKind, Header};
use crate::targets::nvptx::Nvptx;
use crate::targets::nvptx::device::Version;

/// The function behind each alias.
pub type Aliasees = SecondaryMap<GlobalId, Option<GlobalId>>;

pub fn resolve(target: &Nvptx, header: &Header) -> Result<Aliasees> {
    let step = |&id: &GlobalId| match header[id].kind {
        GlobalKind::Alias { aliasee, .. } => {
            header.address_in(aliasee).filter(|address| address.addend == 0).map(|address| address.global)
        }
        _ => None,
    };
    let mut aliasees = Aliasees::new();
    for (id, alias) in header.globals().filter(|(_, global)| matches!(global.kind, GlobalKind::Alias { .. })) {
        target.version.require(Version::ALIASES, alias.location, "an alias")?;
        // A walk ends where an earlier one has been, so a long chain is followed only once.
        let walk = std::iter::successors(Some(id), |at| step(at).filter(|_| aliasees[*at].is_none()));
        let mut path = Vec::from_iter(walk.take(header.global_count()));
        let end = path.pop().map(|last| aliasees[last].unwrap_or(last));
        if alias.linkage.is_weak() || !end.is_some_and(|end| can_be_named(&header[end])) {
            let message = "in PTX an alias can only name a device function of this module, and neither may be weak";
            return Err(Problem::error(alias.location, message));
        }
        path.into_iter().for_each(|passed| aliasees[passed] = end);
    }
    Ok(aliasees)
}

fn can_be_named(global: &Global) -> bool {
    global.prototype().is_some_and(|prototype| prototype.defined && !prototype.signature.convention.is_kernel())
        && !global.linkage.is_weak()
}
