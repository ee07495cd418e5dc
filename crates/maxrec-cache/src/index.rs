//! Finds the translation that holds for a request and a guest, before anything is translated.
//!
//! Nothing states a program's length, so its code cannot be hashed. A radix tree leads to the program instead, by the
//! words at which the known programs differ. There, a hash of what its variants have read leads to the variant.

use std::sync::Arc;

use maxrec::{Guest, Profile, Record, Refusal, Request, Stage};
use maxrec_pipeline::Module;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// What a translation has given.
#[derive(Clone)]
pub(crate) enum Outcome {
    Translated(Arc<Module>),
    Refused(Arc<Refusal>),
}

impl Outcome {
    fn record(&self) -> &Record {
        match self {
            Self::Translated(module) => &module.record,
            Self::Refused(refusal) => refusal.record(),
        }
    }

    fn words(&self) -> &[[u8; 8]] {
        self.record().code().as_chunks().0
    }

    fn holds(&self, request: &Request, guest: &dyn Guest, profile: &Profile) -> bool {
        match self {
            Self::Translated(module) => module.record.holds(request, guest, profile),
            Self::Refused(refusal) => refusal.holds(request, guest, profile),
        }
    }

    pub(crate) fn result(&self) -> Result<Arc<Module>, maxrec::Error> {
        match self {
            Self::Translated(module) => Ok(module.clone()),
            Self::Refused(refusal) => Err(refusal.error().clone()),
        }
    }
}

/// The programs that share their first `depth` words.
#[derive(Default)]
struct Node {
    depth: usize,
    /// One of them, which has those words. A root has none.
    sample: Option<Outcome>,
    has_children: bool,
    /// The variants of the program that ends here.
    groups: SmallVec<[Group; 1]>,
}

/// The variants of a program that have read the same things.
struct Group {
    first: Outcome,
    has_more: bool,
}

pub(crate) struct Index {
    /// The first are the roots, one for each stage.
    nodes: Vec<Node>,
    /// By the parent, and the word at the parent's depth.
    children: FxHashMap<(usize, [u8; 8]), usize>,
    /// By the node and [`Record::variant`], for groups of several.
    variants: FxHashMap<(usize, u64), SmallVec<[Outcome; 1]>>,
}

impl Default for Index {
    fn default() -> Self {
        Self {
            nodes: Stage::ALL.map(|_| Node::default()).into(),
            children: Default::default(),
            variants: Default::default(),
        }
    }
}

impl Index {
    pub(crate) fn find(&self, request: &Request, guest: &dyn Guest, profile: &Profile) -> Option<&Outcome> {
        let mut at = request.stage as usize;
        loop {
            let node = &self.nodes[at];
            let found = node.groups.iter().find_map(|Group { first, has_more }| {
                let candidates = match has_more {
                    true => self.variants.get(&(at, first.record().variant_for(request, guest)))?,
                    false => std::slice::from_ref(first),
                };
                candidates.iter().find(|outcome| outcome.holds(request, guest, profile))
            });
            if found.is_some() || !node.has_children {
                return found;
            }
            let (mut word, address) = ([0; 8], request.address.checked_add(8 * node.depth as u32)?);
            (guest.read_code(address, &mut word) >= word.len()).then_some(())?;
            at = *self.children.get(&(at, word))?;
        }
    }

    pub(crate) fn insert(&mut self, outcome: Outcome) {
        let at = self.node_for(&outcome);
        let groups = &mut self.nodes[at].groups;
        let Some(group) = groups.iter_mut().find(|group| group.first.record().reads_same(outcome.record())) else {
            return groups.push(Group { first: outcome, has_more: false });
        };
        let first = (!std::mem::replace(&mut group.has_more, true)).then(|| group.first.clone());
        for outcome in first.into_iter().chain([outcome]) {
            self.variants.entry((at, outcome.record().variant())).or_default().push(outcome);
        }
    }

    /// The node at which a program ends, which is made if need be.
    fn node_for(&mut self, outcome: &Outcome) -> usize {
        let (words, mut at) = (outcome.words(), outcome.record().request().stage as usize);
        while let Some(&word) = words.get(self.nodes[at].depth) {
            let Some(&child) = self.children.get(&(at, word)) else {
                return self.add_child(at, word, words.len(), outcome);
            };
            let (start, Node { depth, sample, .. }) = (self.nodes[at].depth, &self.nodes[child]);
            let known = sample.as_ref().map_or(&[][..], |sample| &sample.words()[..*depth]);
            let shared = start + known.iter().zip(words).skip(start).take_while(|(a, b)| a == b).count();
            at = match known.get(shared).copied() {
                None => child,
                Some(next) => {
                    let fork = self.add_child(at, word, shared, outcome);
                    self.nodes[fork].has_children = true;
                    self.children.insert((fork, next), child);
                    fork
                }
            };
        }
        at
    }

    fn add_child(&mut self, parent: usize, word: [u8; 8], depth: usize, sample: &Outcome) -> usize {
        let child = self.nodes.len();
        self.nodes.push(Node { depth, sample: Some(sample.clone()), ..Node::default() });
        self.nodes[parent].has_children = true;
        self.children.insert((parent, word), child);
        child
    }
}
