//! `!nvvm.annotations`: a list of `!{global, "key", number, "key", number…}`.

use rustc_hash::FxHashMap;

use crate::ir::{GlobalId, Header, Metadata, Operand};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Image {
    Texture,
    Surface,
    Sampler,
}

impl Image {
    /// The type that declares one.
    pub fn directive(self) -> &'static str {
        [".texref", ".surfref", ".samplerref"][self as usize]
    }
}

#[derive(Debug, Default)]
pub struct Annotations(FxHashMap<GlobalId, Vec<(Box<str>, u64)>>);

impl Annotations {
    pub fn of(header: &Header) -> Annotations {
        let mut annotations = Annotations::default();
        let lists = header.named_metadata.iter().filter(|(name, _)| name == "nvvm.annotations");
        for &node in lists.flat_map(|(_, nodes)| nodes) {
            let [Metadata::Constant(Operand::Global(_, global, _)), pairs @ ..] = &header.metadata[node][..] else {
                continue;
            };
            for pair in pairs.chunks_exact(2) {
                if let [Metadata::String(key), Metadata::Constant(Operand::Const(_, number))] = pair {
                    annotations.0.entry(*global).or_default().push((key.clone(), *number));
                }
            }
        }
        annotations
    }

    fn values<'a>(&'a self, global: GlobalId, key: &'a str) -> impl Iterator<Item = u64> + 'a {
        self.0.get(&global).into_iter().flatten().filter(move |entry| &*entry.0 == key).map(|entry| entry.1)
    }

    pub fn get(&self, global: GlobalId, key: &str) -> Option<u64> {
        self.values(global, key).next()
    }

    pub fn variable_image(&self, global: GlobalId) -> Option<Image> {
        let kinds = [("texture", Image::Texture), ("surface", Image::Surface), ("sampler", Image::Sampler)];
        kinds.into_iter().find(|(key, _)| self.get(global, key).is_some()).map(|kind| kind.1)
    }

    pub fn parameter_image(&self, function: GlobalId, index: usize) -> Option<Image> {
        let kinds = [
            ("rdoimage", Image::Texture),
            ("wroimage", Image::Surface),
            ("rdwrimage", Image::Surface),
            ("sampler", Image::Sampler),
        ];
        kinds
            .into_iter()
            .find(|(key, _)| self.values(function, key).any(|number| number == index as u64))
            .map(|kind| kind.1)
    }
}
