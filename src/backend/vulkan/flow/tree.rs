//! A tree that grows by leaves and finds ancestors in logarithmic time.

/// A tree whose members are numbers. The root is 0.
pub struct Tree(Vec<Member>);

#[derive(Clone, Copy, Default)]
struct Member {
    parent: usize,
    /// A jump pointer to a more distant ancestor. The distances form a skew-binary number system.
    skip: usize,
    depth: usize,
}

impl Tree {
    /// Makes room for the members below `size`.
    pub fn new(size: usize) -> Self {
        Self(vec![Member::default(); size])
    }

    /// The dominator tree of a graph whose only edges to lower numbers close loops.
    pub fn of_dominators<'a>(predecessors: impl ExactSizeIterator<Item = &'a [usize]>) -> Self {
        let mut tree = Self::new(predecessors.len());
        for (node, sources) in predecessors.enumerate().skip(1) {
            let earlier = sources.iter().copied().filter(|&source| source < node);
            tree.attach(node, tree.common_ancestor(earlier).unwrap_or(0));
        }
        tree
    }

    pub fn attach(&mut self, leaf: usize, parent: usize) {
        let above = self.0[parent];
        let next = self.0[above.skip];
        let is_even = above.depth - next.depth == next.depth - self.0[next.skip].depth;
        let skip = if is_even { next.skip } else { parent };
        self.0[leaf] = Member { parent, skip, depth: above.depth + 1 };
    }

    pub fn parent(&self, member: usize) -> usize {
        self.0[member].parent
    }

    /// Every member counts as its own ancestor.
    pub fn is_ancestor(&self, ancestor: usize, member: usize) -> bool {
        self.climb(member, self.0[ancestor].depth) == ancestor
    }

    /// The child of `ancestor` that `member` descends from.
    pub fn child_toward(&self, ancestor: usize, member: usize) -> Option<usize> {
        (member != ancestor).then(|| self.climb(member, self.0[ancestor].depth + 1))
    }

    pub fn common_ancestor(&self, members: impl IntoIterator<Item = usize>) -> Option<usize> {
        members.into_iter().reduce(|a, b| {
            let (mut a, mut b) = (self.climb(a, self.0[b].depth), self.climb(b, self.0[a].depth));
            while a != b {
                let (x, y) = (self.0[a], self.0[b]);
                (a, b) = if x.skip == y.skip { (x.parent, y.parent) } else { (x.skip, y.skip) };
            }
            a
        })
    }

    fn climb(&self, mut member: usize, depth: usize) -> usize {
        while self.0[member].depth > depth {
            let Member { parent, skip, .. } = self.0[member];
            member = if self.0[skip].depth >= depth { skip } else { parent };
        }
        member
    }
}
